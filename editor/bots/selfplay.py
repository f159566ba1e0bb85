"""Improves the strong bot's weights by playing it against itself."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from wondersmith.dsl.engine.playouts.batch import Batch, Deed, Numbering, Policy, Weights
from wondersmith.dsl.engine.playouts.features import Template, key
from wondersmith.dsl.engine.quantities import Quantities, symbol
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.editor.bots.failures import ALL_FAILED, stop_at_last_game, stop_at_runaway
from wondersmith.editor.bots.learner import Learner, Rates
from wondersmith.editor.bots.outcomes import leads, seeds_of
from wondersmith.editor.workers import Workers

#: Games in one step of the learner, and steps before the players get its weights.
_GAMES_IN_A_STEP, _STEPS_IN_A_ROUND = 32, 8


@dataclass(frozen=True)
class Schedule:
    games: int
    #: They fall to a tenth as it goes.
    rates: Rates
    seed: int = 0
    #: Of 256 pieces, how many go unrecognised in a game, so that the bot learns to judge new ones.
    strangers: int = 24
    #: Pieces that it is made to try, and to do without, in every other step.
    forced: tuple[Piece, ...] = ()


def practise(
    program: Program, start: Weights, schedule: Schedule, workers: Workers
) -> Generator[tuple[int, Weights]]:
    """After each round: how many games are done, and the weights.

    A game that a pack's fault stops teaches nothing. `simulate` is there to report it, unless all
    the games of a round fail: that raises RunStoppedError, as a game that meets a limit does.
    """
    likings = (key(Template.PLAYS, symbol(piece.title)) for piece in schedule.forced)
    learner, weights = Learner(start, schedule.rates, likings), start
    steps = range(0, schedule.games, _GAMES_IN_A_STEP)
    for at in range(0, len(steps), _STEPS_IN_A_ROUND):
        firsts = steps[at : at + _STEPS_IN_A_ROUND]
        batches = (_batch(program, schedule, first, weights) for first in firsts)
        all_failed = True
        with closing(workers.play(program, batches)) as rounds:
            for played in rounds:
                stop_at_runaway(program, played)
                all_failed &= bool(played.results.faults.all())
                sides = Quantities.of(program).sides(played.batch.players)
                lead = leads(played.results.points[:, 0].sum(-1), sides)
                if logs := [log for log in played.results.logs if len(log.decisions)]:
                    learner.step(logs, lead, 1 - 0.9 * firsts[0] / schedule.games)
        if all_failed and len(firsts) == _STEPS_IN_A_ROUND:
            stop_at_last_game(program, played, ALL_FAILED)
        weights = learner.weights()
        yield min(schedule.games, firsts[-1] + _GAMES_IN_A_STEP), weights


def shunned(
    program: Program, pieces: list[Piece], weights: Weights, workers: Workers
) -> tuple[Piece, ...]:
    """Those that the bot seldom builds, though it can.

    Only they are worth forcing. A forced build is on average worse than a chosen one, so forcing
    a piece of ordinary worth would teach the bot never to build it.
    """
    seeds, numbers = seeds_of("shunned", range(64)), Numbering.of(program).numbers
    batch = Batch(program.playable_counts[-1], seeds, [Policy.STRONG], weights, watch=True)
    (played,) = workers.play(program, [batch])
    games = played.results.deeds[:, :, 1]
    seldom = games[:, Deed.BUILT] * 5 <= games[:, Deed.AFFORDABLE]
    return tuple(piece for piece in pieces if seldom[numbers[piece]])


def _batch(program: Program, schedule: Schedule, first: int, weights: Weights) -> Batch:
    numbers = range(first, min(schedule.games, first + _GAMES_IN_A_STEP))
    seeds = seeds_of(("practice", schedule.seed), numbers)
    chance = np.random.default_rng(seeds[0])
    # Small tables come up more often: they are the commonest, and the quickest.
    players = int(min(chance.choice(program.playable_counts, 2)))
    batch = Batch(players, seeds, [Policy.EXPLORING], weights, strangers=schedule.strangers)
    if not (schedule.forced and first // _GAMES_IN_A_STEP % 2):
        return batch
    known = Numbering.of(program).numbers
    pieces = chance.choice([known[piece] for piece in schedule.forced], (len(seeds), 1))
    orders = np.stack([pieces, np.zeros_like(pieces)], -1).astype(np.int32)
    return replace(batch, orders=orders, arms=chance.integers(2, size=pieces.shape, dtype=np.int32))
