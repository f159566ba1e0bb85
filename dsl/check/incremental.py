"""Checks the built-in packs once for many loads, and the user's packs on top of a copy of them.

That is sound only while the user's packs leave alone what the built-in lines were read by: the
spellings, the kinds, the words, and which pieces a name means. Where they do not, all the
packs are read together. `WONDERSMITH_OPTIMISE=off` does so always, for tests.
"""

import os
from collections.abc import Callable
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from wondersmith.dsl import limits
from wondersmith.dsl.check.checker import Checker
from wondersmith.dsl.check.names import HopelessError
from wondersmith.dsl.check.snapshots import Snapshot
from wondersmith.dsl.errors import Diagnostic
from wondersmith.dsl.program import effort
from wondersmith.dsl.program.pieces import Pack
from wondersmith.dsl.program.program import Program, loading_work
from wondersmith.dsl.syntax.tree import Line


class Checked(NamedTuple):
    program: Program
    #: False if its faults cut checking short.
    finished: bool


def check(packs: list[Pack], targets: list[Pack], diagnostics: list[Diagnostic]) -> Checked:
    """`diagnostics` are the faults that reading the packs' files has found."""
    built_in = list(takewhile(lambda pack: pack.built_in, packs))
    optimises = os.environ.get("WONDERSMITH_OPTIMISE") != "off"
    if optimises and (checker := _checked(built_in, targets)):
        program = checker.program
        program.packs, program.targets, program.diagnostics = packs, targets, list(diagnostics)
        premises = _premises(checker)
        before = premises()
        checked = _complete(checker, packs[len(built_in) :])
        if premises() == before:
            return checked
    return _complete(Checker(Program(packs, targets, list(diagnostics))), packs)


def _complete(checker: Checker, packs: list[Pack]) -> Checked:
    try:
        with effort.budget(loading_work(packs, limits.READING_WORK)):
            checker.read(packs)
            checker.finish()
    except HopelessError:
        return Checked(checker.program, False)
    return Checked(checker.program, True)


class _Kept:
    """What is known of one list of built-in packs."""

    loads = 0
    snapshot: Snapshot[Checker] | None = None


@lru_cache(maxsize=8)
def _kept(*packs: tuple[bool, tuple[Line, ...]]) -> _Kept:
    """By whether each pack was asked for, and by its lines, which are new whenever its text is."""
    return _Kept()


def _checked(packs: list[Pack], targets: list[Pack]) -> Checker | None:
    """A checker that has read these packs. None if they are at fault."""
    kept = _kept(*((pack in targets, tuple(pack.lines)) for pack in packs))
    if kept.snapshot:
        return kept.snapshot.restore(packs)
    checker = Checker(Program(packs, [pack for pack in targets if pack in packs]))
    try:
        with effort.budget(loading_work(packs, limits.READING_WORK)):
            checker.read(packs)
    except HopelessError:
        return None
    if checker.names.faults or checker.program.diagnostics:
        return None
    kept.loads += 1
    # A command that loads once would gain nothing.
    if kept.loads > 1:
        kept.snapshot = Snapshot(checker, packs)
    return checker


def _premises(checker: Checker) -> Callable[[], object]:
    """A function that gives the state of all that the lines read so far were read by."""
    program, names = checker.program, checker.names
    contested, listed = list(names.contested), list(names.listed)
    kinds, effects, slots = list(program.kinds), list(program.words), len(program.slots)
    words = [piece for piece in program.defined if piece.kind.word]
    return lambda: (
        dict(program.spellings),
        [vars(kind) | {"fields": {**kind.fields}, "pieces": (), "groups": ()} for kind in kinds],
        [effect.once_form for effect in effects],
        [word.values[:slots] for word in words],
        [piece.removed_by for piece in contested],
        [names.named(title) for title in listed],
    )
