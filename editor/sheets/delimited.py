"""CSV and TSV files, with whichever separator they were saved."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from wondersmith.dsl.errors import Diagnostic, Place
from wondersmith.dsl.storage.files import CODE_PAGES, decode, encoding_of
from wondersmith.editor.sheets.grid import MOST_CELLS, Budget, Sheet, Table, too_large

_SEPARATORS = ",;\t|"
_SAMPLE_CHARACTERS, _SAMPLE_ROWS = 20_000, 100
# A spreadsheet would take these for formulas or their errors. An apostrophe is its mark of text.
_FORMULA = re.compile(r"'*(?:[=+\-@]|#[A-Z/0]+[!?]?$)")
_END = "\0"


def text_of(data: bytes, file: str, encoding: str) -> tuple[str, list[Diagnostic]]:
    """The text, with a warning if its letters rest on a guess."""
    text, page = decode(data, file, encoding), "" if encoding else encoding_of(data)
    words = (word for word in re.findall(r"\w+", text) if not word.isascii())
    if page not in CODE_PAGES or not (example := next(words, "")):
        return text, []
    message = (
        f"This file is not Unicode. It was read as {CODE_PAGES[page]} ({page}), which gives"
        f" '{example[:40]}'. If that is wrong, save it as 'CSV UTF-8', or name its encoding."
    )
    return text, [Diagnostic("encoding", message, Place(file), "warning")]


def read(text: str, file: str, merit_of: Callable[[list[str]], tuple[int, int]]) -> Sheet:
    """The separator is the one that gives the most headings in one row."""

    def merit(separator: str) -> tuple[int, int]:
        best = (0, 0)
        with suppress(csv.Error):
            for row in islice(_rows(text[:_SAMPLE_CHARACTERS], separator), _SAMPLE_ROWS):
                best = max(best, merit_of(row))
        return best

    separator = max(_SEPARATORS, key=merit)
    if text.count(separator) + text.count("\n") > MOST_CELLS:
        raise too_large(file)
    sheet, budget, number = Sheet(file), Budget(file), 0
    unclosed = "A quotation mark opens a cell here, and none closes it."
    try:
        # Only an open quotation can swallow the mark that is put after the end.
        for number, row in enumerate(_rows(f"{text}\n{_END}", separator), 1):
            if row == [_END]:
                break
            if row and row[-1].endswith(_END):
                raise sheet.cell(number, len(row)).fault("syntax", unclosed)
            budget.keep(sheet, number, row)
    except csv.Error:
        cause = f"A cell is longer than the limit of {csv.field_size_limit():,} characters."
        raise sheet.cell(number + 1).fault("limit", f"{cause} Is a quotation left open?") from None
    return sheet


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def write(table: Table, separator: str) -> bytes:
    """UTF-8, with the byte-order mark that Excel needs to show accents, if there are any."""
    output = io.StringIO()
    rows = ([shielded(c) if isinstance(c, str) else c for c in row] for row in table.rows)
    csv.writer(output, delimiter=separator).writerows(rows)
    text = output.getvalue()
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def shielded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unshielded(text: str) -> str:
    return text.removeprefix("'") if _FORMULA.match(text) else text
