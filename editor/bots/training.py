"""Decides what the strong bot has yet to learn about some packs, and sees that it does."""

import os
from collections import deque
from collections.abc import Generator
from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from wondersmith.dsl.program.program import Program
from wondersmith.editor.bots import weights as knowledge
from wondersmith.editor.bots.features import BUILDS, PLAYS, POINTS
from wondersmith.editor.bots.novelty import house_rules, own_packs, pieces_of
from wondersmith.editor.bots.players import Weights
from wondersmith.editor.bots.weights import Knowledge
from wondersmith.editor.workers import HERE, Workers

if TYPE_CHECKING:
    from wondersmith.editor.bots.selfplay import Syllabus

#: Games of self-play for new pieces, for new rules, and for a game that is new altogether.
FOR_PIECES, FOR_RULES, FOR_A_GAME = 256, 384, 1024
#: An untrained bot likes points, and likes to build.
_UNTRAINED: Weights = {POINTS: 0.4, BUILDS: 0.8}
#: Adam's step and the bonus for an open mind.
_BEGINNING, _REFINING = (0.02, 0.1), (0.014, 0.05)
#: Adam's step for liking a new piece, and for what goes with a new board.
_LIKING, _SUITING = 0.2, 0.03

_known: WeakKeyDictionary[Program, Knowledge] = WeakKeyDictionary()


class Progress(NamedTuple):
    done: int
    total: int
    knowledge: Knowledge


def known(program: Program) -> Knowledge | None:
    """What the bot knows of the packs, if it has nothing more to learn. This plays no games."""
    if program not in _known:
        if not own_packs(program):
            _known[program] = Knowledge(knowledge.shipped(program.packs) or _UNTRAINED)
        elif recalled := knowledge.recall(program):
            _known[program] = recalled
        elif os.environ.get("WONDERSMITH_LESSONS") == "off" or not _is_news(program):
            start = knowledge.grounding(program)
            _known[program] = start._replace(weights=start.weights or _UNTRAINED)
    return _known.get(program)


def _is_news(program: Program) -> bool:
    own = own_packs(program)
    return bool(pieces_of(program, own) or house_rules(program, own))


def learn(program: Program, workers: Workers = HERE) -> Weights:
    """The weights for these packs, after a lesson if they are new to the bot."""
    (last,) = deque(lesson(program, workers), maxlen=1)
    return last.knowledge.weights


def lesson(program: Program, workers: Workers = HERE) -> Generator[Progress]:
    """`learn`, a batch of games at a time. The last value holds the result."""
    if already := known(program):
        yield Progress(0, 0, already)
        return
    from wondersmith.editor.bots.exploration import unsettled
    from wondersmith.editor.bots.selfplay import Syllabus

    start, own = knowledge.grounding(program), own_packs(program)
    if not start.weights:
        yield from _study(
            program, Knowledge(_UNTRAINED), Syllabus(FOR_A_GAME, *_BEGINNING), workers, True
        )
        return
    titles = [piece.title for piece in pieces_of(program, own)]
    # The pieces that a course has covered are no novelty.
    titles = [t for t in titles if not (start.games and f"{PLAYS}{t}|" in start.weights)]
    focus = {f"{PLAYS}{t}|": _LIKING for t in titles} | {f"|{t}": _SUITING for t in titles}
    games, rate = (FOR_RULES, 0.01) if house_rules(program, own) else (FOR_PIECES, 0.002)
    syllabus = Syllabus(games, rate, entropy=0.03, focus=focus, strangers=0)
    yield Progress(0, games, start)
    start = start._replace(weights=unsettled(program, start.weights, titles, games // 12, workers))
    yield from _study(program, start, syllabus, workers, False)


def course(program: Program, games: int, seed: int, workers: Workers) -> Generator[Progress]:
    """Learn a designer's packs at length. Lessons on their later versions start from the result."""
    from wondersmith.editor.bots.selfplay import Syllabus

    start = knowledge.grounding(program)
    syllabus = Syllabus(
        games, *(_REFINING if start.weights else _BEGINNING), seed=seed + start.games
    )
    start = start._replace(weights=start.weights or _UNTRAINED)
    yield from _study(program, start, syllabus, workers, True)


def _study(
    program: Program, start: Knowledge, syllabus: "Syllabus", workers: Workers, lasting: bool
) -> Generator[Progress]:
    from wondersmith.editor.bots.selfplay import practise

    yield Progress(0, syllabus.games, start)
    with closing(practise(program, start.weights, syllabus, workers)) as batches:
        for done, weights in batches:
            learnt = Knowledge(weights, start.games + done)
            if done == syllabus.games:
                learnt = _known[program] = knowledge.keep(program, learnt, course=lasting)
            yield Progress(done, syllabus.games, learnt)


def to_ship(
    program: Program, games: int, seed: int, workers: Workers, so_far: Knowledge | None = None
) -> Generator[Progress]:
    """Learn what the last pack adds to those that it uses: afresh, or going on from `so_far`."""
    from wondersmith.editor.bots.selfplay import Syllabus, practise

    below = knowledge.shipped(pack for pack in program.packs if pack is not program.targets[-1])
    played = so_far.games if so_far else 0
    start = knowledge.add(below, so_far.weights if so_far else {})
    syllabus = Syllabus(games, *(_REFINING if start else _BEGINNING), seed=seed + played)
    with closing(practise(program, start or _UNTRAINED, syllabus, workers)) as batches:
        for done, weights in batches:
            learnt = Knowledge(knowledge.difference(weights, below), played + done)
            yield Progress(done, games, learnt)
