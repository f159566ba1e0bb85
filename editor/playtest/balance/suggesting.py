"""Looks for the value of one number that would make a piece fair."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from wondersmith.dsl.errors import Place, WondersmithError
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.syntax.tree import Line
from wondersmith.editor.bots.failures import Failures
from wondersmith.editor.playtest.balance.baseline import Setting
from wondersmith.editor.playtest.balance.case import Case
from wondersmith.editor.playtest.balance.measuring import Measuring, Steps
from wondersmith.editor.playtest.balance.report import Finding, Suggestion
from wondersmith.editor.playtest.balance.subjects import by_key, last_packs
from wondersmith.editor.workers.program_text import ProgramText

_AMOUNTS, _TRIES = 3, 4
#: A number that moves the worth by less than this for each step is not worth changing.
_FLAT = 0.05
#: A fair value within so many points of the peers' mean ends the search.
_NEAR = 0.6
#: A number that stands outside names and quotation marks, and before any condition or comment.
_NUMBER = re.compile(r'"(?:\\.|[^"\\])*"|(?:\bif\b|#|;).*|(?<![\w.])(?P<number>\d+)\b')


class Amount(NamedTuple):
    """A number in the pack's text."""

    file: str
    line: int
    row: str
    span: tuple[int, int]
    #: A first guess at the points of lead that one more of it brings.
    slope: float

    @property
    def value(self) -> int:
        return int(self.row[slice(*self.span)])

    def changed_to(self, value: int) -> str:
        return f"{self.row[: self.span[0]]}{value}{self.row[self.span[1] :]}"


def amounts(piece: Piece, files: dict[str, str]) -> list[Amount]:
    """The amounts in a piece's effects, then those in its costs; the largest first."""
    found: list[Amount] = []
    for part in piece.walk():
        for line in _leaves(part.effects.lines):
            found += _amounts_at(line.place, line.own_text.split("\n")[0], files, 1)[:1]
        for name, place in part.given.items():
            if part.kind.fields[name].type.name == "bag":
                found += _amounts_at(place, name, files, -0.5)
    return sorted(found, key=lambda amount: (amount.slope < 0, -amount.value))


def _leaves(lines: list[Line]) -> Iterator[Line]:
    for line in lines:
        yield from _leaves(line.children) if line.children else [line]


def _amounts_at(place: Place, opening: str, files: dict[str, str], slope: float) -> list[Amount]:
    rows = files.get(place.file, "").split("\n")
    row = rows[place.line - 1] if 0 < place.line <= len(rows) else ""
    start = row.lower().find(opening.lower())
    spans = (found.span() for found in _NUMBER.finditer(row, start) if found["number"])
    return [Amount(place.file, place.line, row, span, slope) for span in spans if start >= 0]


def suggest(table: Measuring, case: Case) -> Steps[Suggestion | None]:
    """Follows the secant towards the peers' mean.

    Each value is judged just as a new run would judge it, and the fair one that comes nearest
    to that mean is offered.
    """
    program, band, sample = table.setting.program, case.band, case.sample
    assert band and sample
    files = {file: text for pack in last_packs(program) for file, text in pack.files.items()}
    for amount in amounts(case.piece, files)[:_AMOUNTS]:
        value, worth, slope = amount.value, sample.mean.value, amount.slope
        tried, fair = {value}, list[Suggestion]()
        for _ in range(_TRIES):
            step = (band.middle - worth) / slope
            guess = value + (round(step) or (1 if step > 0 else -1))
            guess = min(max(0, guess), 10 * amount.value + 20)
            if guess in tried:
                break
            tried.add(guess)
            rows = files[amount.file].split("\n")
            rows[amount.line - 1] = amount.changed_to(guess)
            found = yield from _judged(table, case, amount.file, "\n".join(rows))
            if not (found and found.worth):
                break
            if found.verdict == "fair":
                change = amount.row, amount.changed_to(guess), amount.value, guess
                fair.append(Suggestion(amount.file, amount.line, *change, found.worth, "fair"))
                if abs(found.worth.value - band.middle) <= _NEAR:
                    break
            slope, value, worth = (
                (found.worth.value - worth) / (guess - value),
                guess,
                found.worth.value,
            )
            if abs(slope) < _FLAT:
                break
        if fair:
            return min(fair, key=lambda each: abs(each.worth.value - band.middle))
    return None


def _judged(table: Measuring, case: Case, file: str, text: str) -> Steps[Finding | None]:
    """The piece, with a file's text replaced. None if that makes the pack faulty."""
    try:
        program = ProgramText.of(table.setting.program).edited(file, text).load()
        table = replace(table, setting=Setting(program, None), failures=Failures())
        trial = table.case(by_key(program)[case.key])
        with closing(table.measure([trial])) as steps:
            for _, progress in steps:
                yield f"Trying other values for {case.piece.title}", progress
        table.failures.raise_any()
    except WondersmithError:
        return None
    return trial.finding()
