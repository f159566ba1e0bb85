"""Decides what the strong bot has yet to learn about some packs, and sees that it does."""

import os
from collections import deque
from collections.abc import Generator
from contextlib import closing
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from wondersmith.dsl.engine.playouts.batch import WEIGHT_UNIT, Weights
from wondersmith.dsl.engine.playouts.features import Template, key
from wondersmith.dsl.engine.quantities import Quantities
from wondersmith.dsl.program.program import Program
from wondersmith.editor.bots import weights as knowledge
from wondersmith.editor.bots.learner import Rates
from wondersmith.editor.bots.novelty import house_rules, own_packs, pieces_of
from wondersmith.editor.bots.selfplay import Schedule, practise, shunned
from wondersmith.editor.bots.weights import Knowledge
from wondersmith.editor.workers import HERE, Workers

#: Games of self-play for new pieces, for new rules, and for a game that is new altogether.
FOR_PIECES, FOR_RULES, FOR_A_GAME = 1024, 2048, 8192
#: An untrained bot likes points, and likes to build.
UNTRAINED = knowledge.add(
    Weights(
        np.array([key(Template.POINTS), key(Template.BUILDS)], np.uint32),
        np.array([0.4 * WEIGHT_UNIT, 0.8 * WEIGHT_UNIT], np.int32),
    )
)
_BEGINNING, _REFINING = Rates(0.08, 0.08, 0.05), Rates(0.03, 0.08, 0.03)
_NEW_PIECES, _NEW_RULES = Rates(0.004, 0.2, 0.02), Rates(0.04, 0.2, 0.02)

_known: WeakKeyDictionary[Program, Knowledge] = WeakKeyDictionary()


class Progress(NamedTuple):
    done: int
    total: int
    knowledge: Knowledge


def known(program: Program) -> Knowledge | None:
    """What the bot knows of the packs, if it has nothing more to learn. This plays no games."""
    if program not in _known:
        if own_packs(program) and (recalled := knowledge.recall(program)):
            _known[program] = recalled
        elif os.environ.get("WONDERSMITH_LESSONS") == "off" or not _is_news(program):
            _known[program] = _grounding(program)
    return _known.get(program)


def without_a_lesson(program: Program) -> Weights:
    """The best weights that can be had at once."""
    return (known(program) or _grounding(program)).weights


def _grounding(program: Program) -> Knowledge:
    start = knowledge.grounding(program)
    return start._replace(weights=start.weights or UNTRAINED)


def _is_news(program: Program) -> bool:
    own = own_packs(program)
    return bool(own and (pieces_of(program, own) or house_rules(program, own)))


def learn(program: Program, workers: Workers = HERE) -> Weights:
    """The weights for these packs, after a lesson if they are new to the bot."""
    (last,) = deque(lesson(program, workers), maxlen=1)
    return last.knowledge.weights


def lesson(program: Program, workers: Workers = HERE) -> Generator[Progress]:
    """`learn`, a round of games at a time. The last value holds the result."""
    if already := known(program):
        yield Progress(0, 0, already)
        return
    start, own = _grounding(program), own_packs(program)
    if start.weights is UNTRAINED:
        yield from _study(program, start, Schedule(FOR_A_GAME, _BEGINNING), workers, course=True)
        return
    boards = Quantities.of(program).board_kinds
    pieces = [piece for piece in pieces_of(program, own) if piece.kind not in boards]
    games, rates = (
        (FOR_RULES, _NEW_RULES) if house_rules(program, own) else (FOR_PIECES, _NEW_PIECES)
    )
    forced = shunned(program, pieces, start.weights, workers)
    schedule = Schedule(games, rates, strangers=0, forced=forced)
    yield from _study(program, start, schedule, workers, course=False)


def course(program: Program, games: int, seed: int, workers: Workers) -> Generator[Progress]:
    """Learn a designer's packs at length. Lessons on their later versions start from the result."""
    start = _grounding(program)
    rates = _BEGINNING if start.weights is UNTRAINED else _REFINING
    yield from _study(
        program, start, Schedule(games, rates, seed + start.games), workers, course=True
    )


def _study(
    program: Program, start: Knowledge, schedule: Schedule, workers: Workers, *, course: bool
) -> Generator[Progress]:
    yield Progress(0, schedule.games, start)
    with closing(practise(program, start.weights, schedule, workers)) as rounds:
        for done, weights in rounds:
            learnt = Knowledge(weights, start.games + done)
            if done == schedule.games:
                learnt = _known[program] = knowledge.keep(program, learnt, course=course)
            yield Progress(done, schedule.games, learnt)


def to_ship(
    program: Program, games: int, seed: int, workers: Workers, so_far: Knowledge | None = None
) -> Generator[Progress]:
    """Learn what the last pack adds to those that it uses: afresh, or going on from `so_far`."""
    below = knowledge.shipped(pack for pack in program.packs if pack is not program.targets[-1])
    added, played = so_far or Knowledge(Weights())
    start = knowledge.add(below, added)
    schedule = Schedule(games, _REFINING if start else _BEGINNING, seed + played)
    with closing(practise(program, start or UNTRAINED, schedule, workers)) as rounds:
        for done, weights in rounds:
            # Only the last is kept, and taking the difference is slow.
            weights = knowledge.difference(weights, below) if done == games else added
            yield Progress(done, games, Knowledge(weights, played + done))
