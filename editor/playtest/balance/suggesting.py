"""Looks for the value of one number that would make a piece fair."""

import re
from collections.abc import Callable, Generator, Iterator
from typing import NamedTuple

from wondersmith.dsl.errors import Place, WondersmithError
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.syntax.tree import Line
from wondersmith.editor.playtest.balance.report import Suggestion
from wondersmith.editor.playtest.balance.sampling import Arena, Sample, gather
from wondersmith.editor.playtest.balance.subjects import key_of, last_packs
from wondersmith.editor.playtest.balance.verdicts import Band, Verdict
from wondersmith.editor.playtest.estimates import Mean
from wondersmith.editor.workers import Recipe, Workers

_KNOBS, _TRIES = 3, 3
#: A number that moves the worth by less than this for each step is not worth turning.
_FLAT = 0.05
#: A number that stands outside names and quotation marks, and before any condition or comment.
_NUMBER = re.compile(r'"(?:\\.|[^"\\])*"|(?:\bif\b|#|;).*|(?<![\w.])(?P<number>\d+)\b')


class Knob(NamedTuple):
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

    def turned(self, value: int) -> str:
        return f"{self.row[: self.span[0]]}{value}{self.row[self.span[1] :]}"


def knobs(piece: Piece, files: dict[str, str]) -> list[Knob]:
    """The amounts in a piece's effects, then those in its costs; the largest first."""
    found: list[Knob] = []
    for part in piece.walk():
        for line in _leaves(part.effects.lines):
            found += _knobs_at(line.place, line.own_text.split("\n")[0], files, 1)[:1]
        for name, place in part.given.items():
            if part.kind.fields[name].type.name == "bag":
                found += _knobs_at(place, name, files, -0.5)
    return sorted(found, key=lambda knob: (knob.slope < 0, -knob.value))


def _leaves(lines: list[Line]) -> Iterator[Line]:
    for line in lines:
        yield from _leaves(line.children) if line.children else [line]


def _knobs_at(place: Place, opening: str, files: dict[str, str], slope: float) -> list[Knob]:
    rows = files.get(place.file, "").split("\n")
    row = rows[place.line - 1] if 0 < place.line <= len(rows) else ""
    start = row.lower().find(opening.lower())
    spans = (found.span() for found in _NUMBER.finditer(row, start) if found["number"])
    return [Knob(place.file, place.line, row, span, slope) for span in spans if start >= 0]


def suggest(
    arena: Arena,
    piece: Piece,
    sample: Sample,
    band: Band,
    judge: Callable[[Mean], Verdict],
    workers: Workers,
) -> Generator[float, None, Suggestion | None]:
    """Follows the secant towards the peers' mean, on the seeds that the piece was measured on.

    Failing a value that is shown to be fair, it offers the nearest that is measured within range.
    """
    files = {file: text for pack in last_packs(arena.program) for file, text in pack.files.items()}
    recipe, near = Recipe.of(arena.program), []
    for knob in knobs(piece, files)[:_KNOBS]:
        value, worth, slope = knob.value, sample.mean.value, knob.slope
        tried = {value}
        for _ in range(_TRIES):
            guess = min(max(0, round(value + (band.middle - worth) / slope)), 10 * knob.value + 20)
            if guess in tried:
                break
            tried.add(guess)
            rows = files[knob.file].split("\n")
            rows[knob.line - 1] = knob.turned(guess)
            try:
                program = recipe.edited(knob.file, "\n".join(rows)).load()
            except WondersmithError:
                break
            trial = Sample(sample.precision, sample.share)
            yield from gather(arena._replace(program=program), {key_of(piece): trial}, workers)
            if not (measured := trial.mean.interval()):
                break
            change = knob.row, knob.turned(guess), knob.value, guess
            found = Suggestion(knob.file, knob.line, *change, measured, judge(trial.mean))
            if found.verdict == "fair":
                return found
            near += [found] if band.low <= measured.value <= band.high else []
            slope, value, worth = (measured.value - worth) / (guess - value), guess, measured.value
            if abs(slope) < _FLAT:
                break
        if near:
            break
    return min(near, key=lambda each: abs(each.worth.value - band.middle), default=None)
