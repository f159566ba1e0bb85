"""Improves the strong bot's weights by playing it against itself: REINFORCE, with Adam."""

from __future__ import annotations

import math
import random
from collections.abc import Generator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.engine.quantities import Quantities
from wondersmith.dsl.errors import WondersmithError
from wondersmith.dsl.program.program import Program
from wondersmith.editor.bots.features import Candidate, candidates
from wondersmith.editor.bots.match import make
from wondersmith.editor.bots.outcomes import leads, seed_of
from wondersmith.editor.bots.players import StrongBot, Weights
from wondersmith.editor.workers import Workers

Floats = NDArray[np.float64]
Whole = NDArray[np.intp]

#: Games between two updates of the weights, and games in one task.
BATCH, _TASK = 32, 8
_DECISIONS_IN_A_STEP, _FEWEST_STEPS = 256, 6
#: The share of pieces that go unrecognised in a game, so that the bot learns to judge new ones.
_STRANGERS = 0.1


@dataclass(frozen=True)
class Syllabus:
    games: int
    #: Adam's step and the bonus for keeping an open mind. Both fall to a tenth as it goes.
    rate: float
    entropy: float
    #: A step of its own for each feature whose name holds one of these texts.
    focus: Mapping[str, float] = field(default_factory=dict)
    strangers: float = _STRANGERS
    seed: int = 0


def practise(
    program: Program, start: Weights, syllabus: Syllabus, workers: Workers
) -> Generator[tuple[int, Weights]]:
    """After each batch: how many games are done, and the weights."""
    learner = _Learner(start, syllabus)
    weights = start
    for first in range(0, syllabus.games, BATCH):
        last = min(syllabus.games, first + BATCH)
        tasks = [
            _Task(weights, syllabus.seed, syllabus.strangers, range(at, min(last, at + _TASK)))
            for at in range(first, last, _TASK)
        ]
        with closing(workers.map(_play, program, tasks)) as logs:
            learner.study([log for log in logs if log.chosen], 1 - 0.9 * first / syllabus.games)
        weights = learner.weights()
        yield last, weights


class _Task(NamedTuple):
    weights: Weights
    seed: int
    strangers: float
    numbers: range


@dataclass
class _Log:
    """Decisions, laid flat: each has candidates, and each candidate has features."""

    names: dict[str, int] = field(default_factory=dict)
    features: list[int] = field(default_factory=list)
    values: list[float] = field(default_factory=list)
    features_of_each: list[int] = field(default_factory=list)
    candidates_of_each: list[int] = field(default_factory=list)
    chosen: list[int] = field(default_factory=list)
    #: How much the lead of whoever decided grew from then to the end.
    gains: list[float] = field(default_factory=list)

    def add(self, among: list[Candidate], chosen: int, gain: float) -> None:
        names = self.names
        for features in (each.features for each in among):
            self.features += [names.setdefault(name, len(names)) for name in features]
            self.values += features.values()
            self.features_of_each.append(len(features))
        self.candidates_of_each.append(len(among))
        self.chosen.append(chosen)
        self.gains.append(gain)


def _play(program: Program, task: _Task) -> _Log:
    log = _Log()
    for number in task.numbers:
        try:
            _play_one(program, task, seed_of("practice", task.seed, number), log)
        except WondersmithError:
            continue  # It teaches nothing. `simulate` is there to report it.
    return log


def _play_one(program: Program, task: _Task, seed: int, log: _Log) -> None:
    chance, bot = random.Random(seed), StrongBot(task.weights)
    # Small tables come up more often: they are the commonest, and the quickest.
    game = Game(program, min(chance.choices(program.playable_counts, k=2)), seed)
    quantities = Quantities.of(program)
    sides = quantities.sides(game.players)
    strangers = {piece for piece in program.pieces if chance.random() < task.strangers}
    decided = []
    while not game.over:
        lead, moves = leads(game.score().totals, sides), []
        for seat in game.waiting:
            among = candidates(game, seat, strangers)
            merits = bot.merits(among)
            most = max(merits)
            (chosen,) = chance.choices(range(len(among)), [math.exp(m - most) for m in merits])
            moves.append(among[chosen].move)
            if len(among) > 1 and (player := quantities.decider(game, seat)) in lead:
                decided.append((among, chosen, player, lead[player]))
        make(game, moves)
    final = leads(game.score().totals, sides)
    for among, chosen, player, then in decided:
        log.add(among, chosen, final[player] - then)


class _Learner:
    def __init__(self, start: Weights, syllabus: Syllabus) -> None:
        self._syllabus = syllabus
        self._index: dict[str, int] = {}
        #: For each feature: its weight, its step, and Adam's two averages.
        self._table: Floats = np.zeros((4, 0))
        self._steps = 0
        self._shuffler = random.Random(syllabus.seed)
        at = self._admit(list(start))
        self._table[0, at] = list(start.values())

    def weights(self) -> Weights:
        return dict(zip(self._index, self._table[0].tolist(), strict=True))

    def _admit(self, names: list[str]) -> Whole:
        """Where each of these features stands in the table, which grows to hold them."""
        index, focus = self._index, self._syllabus.focus
        new = [name for name in names if name not in index]
        index |= {name: at for at, name in enumerate(new, len(index))}
        columns = np.zeros((4, len(new)))
        columns[1] = [
            next((focus[text] for text in focus if text in name), self._syllabus.rate)
            for name in new
        ]
        self._table = np.hstack([self._table, columns])
        return np.array([index[name] for name in names], dtype=np.intp)

    def study(self, logs: list[_Log], pace: float) -> None:
        if not logs:
            return
        features = np.concatenate([self._admit([*log.names])[log.features] for log in logs])
        batch = _Batch(logs, features)
        order = list(range(len(batch.advantages)))
        self._shuffler.shuffle(order)
        steps = max(_FEWEST_STEPS, math.ceil(len(order) / _DECISIONS_IN_A_STEP))
        for part in np.array_split(np.array(order, dtype=np.intp), steps):
            self._step(batch.gradient(self._table[0], part, self._syllabus.entropy * pace), pace)

    def _step(self, gradient: Floats, pace: float) -> None:
        weights, rates, mean, square = self._table
        self._steps += 1
        mean += 0.1 * (gradient - mean)
        square += 0.001 * (gradient**2 - square)
        size = np.sqrt(square / (1 - 0.999**self._steps)) + 0.01
        weights += pace * rates * mean / (1 - 0.9**self._steps) / size


class _Batch:
    def __init__(self, logs: list[_Log], features: Whole) -> None:
        self._features = features
        self._values = np.concatenate([log.values for log in logs])
        sizes = np.concatenate([log.features_of_each for log in logs])
        counts = np.concatenate([log.candidates_of_each for log in logs])
        #: The candidate that each feature is of, and the decision that each candidate is of.
        self._candidate = np.repeat(np.arange(len(sizes)), sizes)
        self._decision = np.repeat(np.arange(len(counts)), counts)
        self._firsts = np.cumsum(counts) - counts
        self._taken = np.zeros(len(sizes))
        self._taken[self._firsts + np.concatenate([log.chosen for log in logs])] = 1
        gains = np.concatenate([log.gains for log in logs])
        self.advantages = (gains - gains.mean()) / (gains.std() or 1)

    def gradient(self, weights: Floats, decisions: Whole, entropy: float) -> Floats:
        """Of some decisions' advantage, and of the entropy of their choices."""
        terms = weights[self._features] * self._values
        merits = np.bincount(self._candidate, terms, len(self._taken))
        merits = merits - np.maximum.reduceat(merits, self._firsts)[self._decision]
        logs = merits - np.log(self._each_decision(np.exp(merits)))
        chances = np.exp(logs)
        pull = self.advantages[self._decision] * (self._taken - chances)
        pull -= entropy * chances * (logs - self._each_decision(chances * logs))
        pull *= np.isin(self._decision, decisions)
        pulls = pull[self._candidate] * self._values
        return np.bincount(self._features, pulls, len(weights)).astype(np.float64)

    def _each_decision(self, values: Floats) -> Floats:
        """For each candidate, the sum over its decision."""
        sums: Floats = np.add.reduceat(values, self._firsts)[self._decision]
        return sums
