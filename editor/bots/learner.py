"""Turns logs of self-play into better weights: an actor and a critic, both linear.

The critic foretells a player's final lead from the position. The actor follows the gradient of the
advantage that the critic finds (GAE). Sums are of numbers rounded to powers of two, so they are
exact in any order, and both engines' logs teach the same.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from wondersmith.dsl.engine.playouts.batch import (
    FEATURE_UNIT,
    WEIGHT_UNIT,
    Integers,
    Keys,
    Log,
    Weights,
)
from wondersmith.editor.bots.outcomes import Floats

#: How far credit reaches back, from one of a player's decisions to the one before.
_LAMBDA = 0.9
#: A critic's weight is in points, and so takes larger steps than the actor's.
_CRITIC_RATE = 0.1
_EAGER_RATE = 4.0
#: A gradient that is small beside this takes a small step, so a rare feature is not swung about.
_FLOOR = 4.0


@dataclass(frozen=True)
class Rates:
    #: The step for a feature that has a weight already, and for one that is new.
    known: float
    new: float
    #: The bonus for keeping every move possible.
    entropy: float


class Learner:
    def __init__(self, start: Weights, rates: Rates, eager: Iterable[int] = ()) -> None:
        """The keys of `start` are in order. The `eager` ones may have far to go."""
        self._keys, self._rates = start.keys, rates
        #: For each key: its weight, its step, the sum of its gradients' squares, and their number.
        self._table = np.zeros((len(start), 4))
        self._table[:, 0], self._table[:, 1] = start.values / WEIGHT_UNIT, rates.known
        places = self._places(np.unique(np.fromiter(eager, np.uint32)))
        self._table[places, 1] = _EAGER_RATE

    def weights(self) -> Weights:
        return Weights(self._keys, np.rint(self._table[:, 0] * WEIGHT_UNIT).astype(np.int32))

    def _places(self, keys: Keys) -> NDArray[np.intp]:
        """Where each of these sorted keys stands in the table, which grows to hold them."""
        places = np.searchsorted(self._keys, keys)
        new = np.append(self._keys, 0)[places] != keys
        if new.any():
            self._keys = np.insert(self._keys, places[new], keys[new])
            self._table = np.insert(self._table, places[new], [0, self._rates.new, 0, 0], axis=0)
        moved: NDArray[np.intp] = places + np.cumsum(new) - new
        return moved

    def step(self, logs: list[Log], leads: Floats, pace: float) -> None:
        """`leads` are by game and player. `pace` scales the steps and the bonus."""
        keys, features = _matrix(logs)
        games, players, counts, chosen = np.concatenate([log.decisions for log in logs]).T
        places = self._places(keys)
        table = self._table[places]
        sums = features @ (np.rint(table[:, 0] * WEIGHT_UNIT) / WEIGHT_UNIT)
        # Each decision's rows: its position, then its candidates.
        positions = np.cumsum(counts + 1) - counts - 1
        advantages = _advantages(games * leads.shape[1] + players, sums[positions], leads.ravel())
        scaled = advantages / (advantages.std() or 1)
        pulls = np.zeros((len(sums), 2))
        pulls[:, 0] = _actor_pulls(sums, positions, chosen, scaled, self._rates.entropy * pace)
        pulls[positions, 1] = scaled
        actor, critic = (features.T @ (np.rint(pulls * 65536) / 65536)).T
        gradient, used = actor + critic, (actor != 0) | (critic != 0)
        table[used, 2:] *= 0.995
        table[:, 2] += gradient**2
        table[:, 3] += used
        size = np.sqrt(table[:, 2] / np.maximum(table[:, 3], 1)) + _FLOOR
        rates = np.where(critic != 0, np.maximum(table[:, 1], _CRITIC_RATE), table[:, 1])
        table[:, 0] += pace * rates * gradient / size
        self._table[places] = table


def _matrix(logs: list[Log]) -> tuple[Keys, sparse.csr_array]:
    """All the keys in order, and the rows of features with a column for each."""
    keys, places = np.unique(np.concatenate([log.keys for log in logs]), return_inverse=True)
    each = np.split(places.astype(np.int32), np.cumsum([len(log.keys) for log in logs]))
    parts = [
        sparse.csr_array(
            (log.values / FEATURE_UNIT, columns[log.columns], np.insert(log.ends, 0, 0)),
            (len(log.ends), len(keys)),
        )
        for log, columns in zip(logs, each, strict=False)
    ]
    return keys, sparse.vstack(parts, "csr") if parts[1:] else parts[0]


def _advantages(owners: Integers, foretold: Floats, leads: Floats) -> Floats:
    """How much better each decision turned out than was foretold. `owners` index `leads`."""
    order = np.argsort(owners, kind="stable")
    owners, foretold = owners[order], foretold[order]
    to_come = np.searchsorted(owners, owners, "right") - 1 - np.arange(len(owners))
    found = np.where(to_come, np.roll(foretold, -1), leads[owners]) - foretold
    for left in range(1, to_come.max() + 1):
        at = np.flatnonzero(to_come == left)
        found[at] += _LAMBDA * found[at + 1]
    return found[np.argsort(order)]


def _actor_pulls(
    merits: Floats, positions: Integers, chosen: Integers, advantages: Floats, entropy: float
) -> Floats:
    """By row: the gradient, in its merit, of the advantage and of the choices' entropy."""
    sizes = np.diff(positions, append=len(merits))

    def by_decision(combine: np.ufunc, values: Floats) -> Floats:
        return np.repeat(combine.reduceat(values, positions), sizes)

    merits = merits.copy()
    merits[positions] = -1e9
    merits -= by_decision(np.maximum, merits)
    logs = merits - np.log(by_decision(np.add, np.exp(merits)))
    chances = np.exp(logs)
    surprise = logs - by_decision(np.add, chances * logs)
    pulls: Floats = -chances * (np.repeat(advantages, sizes) + entropy * surprise)
    pulls[positions + 1 + chosen] += advantages
    return pulls
