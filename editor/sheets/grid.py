"""A sheet as rows of text, whatever file it came from, and faults that point at its cells."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from wondersmith.dsl import limits
from wondersmith.dsl.errors import Diagnostic, Place, WondersmithError, fault

MOST_BYTES = 20_000_000
MOST_UNPACKED_BYTES = 50_000_000
MOST_CELLS = 1_000_000
MOST_ROWS = limits.PIECES
MOST_TEXT = limits.FILE_BYTES


class Cell(NamedTuple):
    """Row and column count from 1, as a spreadsheet shows them; 0 means all of them."""

    file: str
    sheet: str = ""
    row: int = 0
    column: int = 0
    heading: str = ""
    text: str = ""

    @property
    def letters(self) -> str:
        letters, rest = "", self.column
        while rest:
            rest, last = divmod(rest - 1, 26)
            letters = chr(ord("A") + last) + letters
        return letters

    def __str__(self) -> str:
        column = f"column {self.letters}" + (f" ({self.heading[:40]})" if self.heading else "")
        named = {f"sheet '{self.sheet}'": self.sheet, f"row {self.row}": self.row}
        words = ", ".join(part for part, known in (named | {column: self.column}).items() if known)
        return words[:1].upper() + words[1:]

    def finding(
        self, code: str, cause: str, severity: Literal["error", "warning"] = "error"
    ) -> "Finding":
        message = f"{self}: {cause}" if str(self) else cause
        place = Place(self.file, self.row, self.column)
        return Finding(code, message, place, severity, cell=self, cause=cause)

    def fault(self, code: str, cause: str) -> WondersmithError:
        return WondersmithError(self.finding(code, cause))


@dataclass(frozen=True, kw_only=True)
class Finding(Diagnostic):
    """A diagnostic about a sheet. Its message is the cell's address and then the cause."""

    cell: Cell
    cause: str


@dataclass
class Sheet:
    file: str
    #: The name on its tab. A CSV file has none.
    name: str = ""
    #: The rows that are not empty, by number.
    rows: dict[int, list[str]] = field(default_factory=dict)
    #: By row and column: why a cell's text is not what was typed into it.
    spoilt: dict[tuple[int, int], str] = field(default_factory=dict)
    #: The cells that are merged with the one above, and so repeat it.
    merged: set[tuple[int, int]] = field(default_factory=set)
    #: The cells that are not even empty, as when an object in JSON lacks a key.
    absent: set[tuple[int, int]] = field(default_factory=set)

    def cell(self, row: int = 0, column: int = 0, heading: str = "") -> Cell:
        texts = self.rows.get(row, [])
        text = texts[column - 1] if 0 < column <= len(texts) else ""
        return Cell(self.file, self.name, row, column, heading, text)


@dataclass
class Budget:
    """Stops the reading of a file as soon as it is past a limit."""

    file: str
    cells: int = 0
    rows: int = 0
    text: int = 0

    def keep(self, sheet: Sheet, number: int, row: list[str]) -> None:
        """Count a row, and add it to the sheet unless it is empty."""
        self.cells += len(row)
        self.text += sum(map(len, row))
        if any(map(str.strip, row)):
            self.rows += 1
            sheet.rows[number] = row
        if self.cells > MOST_CELLS or self.rows > MOST_ROWS or self.text > MOST_TEXT:
            raise too_large(self.file)


def merge_down(sheet: Sheet, column: int, top: int, bottom: int, budget: Budget) -> None:
    """A cell that is merged down a column speaks for every row that it spans."""
    text = sheet.cell(top, column).text
    below = range(top + 1, min(bottom, next(reversed(sheet.rows), 0)) + 1)
    budget.cells += len(below)
    if budget.cells > MOST_CELLS:
        raise too_large(sheet.file)
    for number in (each for each in below if text and each in sheet.rows):
        row = sheet.rows[number]
        budget.text += len(text)
        budget.keep(sheet, 0, [""] * (column - len(row)))
        row += [""] * (column - len(row))
        row[column - 1] = text
        sheet.merged.add((number, column))


def turned_to_date(text: str) -> str:
    return (
        f"The spreadsheet has turned this into a date or a time ({text})."
        " Type it again, with an apostrophe before it."
    )


def too_large(file: str) -> WondersmithError:
    message = (
        f"This spreadsheet is past the limit of {MOST_ROWS:,} rows, {MOST_CELLS:,} cells"
        f" or {MOST_TEXT:,} characters."
    )
    return fault("limit", message, Place(file))


class Table(NamedTuple):
    """A sheet to be written. The first row is the headings."""

    name: str
    rows: Sequence[Sequence[str | float]]
    #: By heading: the values that a spreadsheet may offer in a menu.
    choices: dict[str, list[str]]
