"""XLSX files, and the limits that every workbook is held to."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from datetime import date, time, timedelta
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter, range_boundaries
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from wondersmith.dsl.errors import Place, WondersmithError, fault
from wondersmith.dsl.storage.archives import members
from wondersmith.editor.sheets import opendocument
from wondersmith.editor.sheets.delimited import shielded
from wondersmith.editor.sheets.grid import (
    MOST_UNPACKED_BYTES,
    Budget,
    Sheet,
    Table,
    merge_down,
    turned_to_date,
)

MOST_SHEETS = 200
MOST_TAGS = 500_000
MOST_ATTRIBUTES = 1_000_000
#: Of the XML that is not cells: styles, menus and the like, which are far slower to read.
MOST_OTHER_TAGS, MOST_OTHER_BYTES = 40_000, 2_000_000
_LAST_ROW = 1_048_576
_SAVE_AGAIN = "Open it in a spreadsheet, and save it as .xlsx or .csv."
_FORMULA = re.compile(rb"<(?:\w+:)?f[ />]")
_XML = re.compile(rb"[\xef\xbb\xbf\xfe\xff\s]*<")
_NOT_A_CELL = re.compile(rb"<(?!/|(?:\w+:)?(?:[cvft]|is|si|row)[\s/>])[^<]*")
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})"')
# XML cannot hold control characters, so Excel writes a carriage return as _x000D_.
_ESCAPED = re.compile(r"_x((?![Dd][89A-Fa-f])[0-9A-Fa-f]{4})_")
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_LONGEST_CELL = 32_767
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_WIDEST, _LONGEST_MENU, _SPARE_ROWS = 48, 255, 200


def read(data: bytes, file: str) -> tuple[list[Sheet], list[str]]:
    """The sheets that are shown, and the names of those that are hidden."""
    parts = members(data, file, MOST_UNPACKED_BYTES)
    # Without their zero bytes, parts in UTF-16 can be searched too. Pictures are never parsed.
    xml = list(filter(_XML.match, (part.replace(b"\0", b"") for part in parts.values())))
    is_open_document = opendocument.CONTENT in parts
    _limit(xml, file, styles=not is_open_document)
    try:
        # An entity could make many tags of few.
        if any(b"<!ENTITY" in part for part in xml):
            raise ValueError
        if is_open_document:
            return opendocument.read(parts[opendocument.CONTENT], file)
        with warnings.catch_warnings(action="ignore"):
            return _read(data, file, parts)
    except WondersmithError:
        raise
    except Exception:  # openpyxl meets a damaged file with whatever error comes to hand.
        message = f"This is not an XLSX or ODS workbook, or it is damaged. {_SAVE_AGAIN}"
        raise fault("unreadable", message, Place(file)) from None


def _limit(xml: list[bytes], file: str, *, styles: bool) -> None:
    """Count, before any is parsed, what the reader's time and memory go by."""
    tags, attributes = (sum(part.count(mark) for part in xml) for mark in b"<=")
    if tags > MOST_TAGS or attributes > MOST_ATTRIBUTES:
        message = (
            f"This workbook is past the limit of {MOST_TAGS:,} XML tags or {MOST_ATTRIBUTES:,}"
            " attributes. Delete its unused rows and columns, or save it as CSV."
        )
        raise fault("limit", message, Place(file))
    if not styles:
        return
    sizes = [found.end() - found.start() for part in xml for found in _NOT_A_CELL.finditer(part)]
    if len(sizes) > MOST_OTHER_TAGS or sum(sizes) > MOST_OTHER_BYTES:
        message = (
            f"This workbook's styles and other settings are past the limit of {MOST_OTHER_TAGS:,}"
            f" XML tags or {MOST_OTHER_BYTES:,} bytes. Copy its cells into a new workbook as"
            " values, or save it as CSV."
        )
        raise fault("limit", message, Place(file))


def _read(data: bytes, file: str, parts: dict[str, bytes]) -> tuple[list[Sheet], list[str]]:
    if sum(part.count(b"sheetId") for part in parts.values()) > MOST_SHEETS:
        raise fault("limit", f"This has more than the limit of {MOST_SHEETS} sheets.", Place(file))
    if any(b"_x005F_" in part for part in parts.values()):
        data = _with_escapes_kept(parts)
    sheets, hidden, budget, formulas = [], [], Budget(file), None
    tabs = _open(data, values=True).worksheets
    if len({tab._worksheet_path for tab in tabs}) < len(tabs):
        raise ValueError  # Tabs that share a part would multiply it past the limits.
    for tab in tabs:
        if tab.sheet_state != "visible":
            hidden.append(tab.title)
            continue
        sheet, xml = Sheet(file, tab.title), parts[tab._worksheet_path]
        uncomputed = set()
        for number, row in _rows(tab):
            texts = [_text(sheet, number, at, cell) for at, cell in enumerate(row, 1)]
            budget.keep(sheet, number, texts)
            # A formula whose result is empty text has the type "str".
            blanks = (c for c in row if c.value is None and c.data_type != "str")
            uncomputed |= {(c.row, c.column) for c in blanks if hasattr(c, "row")}
        if uncomputed and _FORMULA.search(xml):
            formulas = formulas or _open(data, values=False)
            _mark_formulas(sheet, formulas[tab.title], uncomputed)
        sheet.rows = dict(sorted(sheet.rows.items()))
        for merged in _MERGED.findall(xml):
            column, top, _, bottom = (bound or 0 for bound in range_boundaries(merged.decode()))
            merge_down(sheet, column, top, bottom, budget)
        sheets.append(sheet)
    return sheets, hidden


def _with_escapes_kept(parts: dict[str, bytes]) -> bytes:
    """openpyxl undoes the escape `_x005F_` and no other, but only in capitals."""
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part.replace(b"_x005F_", b"_x005f_"))
    return output.getvalue()


def _open(data: bytes, *, values: bool) -> Any:
    return load_workbook(io.BytesIO(data), read_only=True, data_only=values, keep_links=False)


def _rows(tab: Any) -> Iterator[tuple[int, Sequence[Any]]]:
    tab.reset_dimensions()  # The size that a sheet claims is often wrong.
    for number, row in enumerate(tab.iter_rows(), 1):
        if number > _LAST_ROW:
            raise ValueError
        if row:
            yield number, row


def _text(sheet: Sheet, row: int, column: int, cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, date | time | timedelta):
        value = str(value).removesuffix(" 00:00:00")
        sheet.spoilt[row, column] = turned_to_date(value)
    elif isinstance(value, bool):
        return "yes" if value else "no"
    elif isinstance(value, float):
        return f"{value:.12g}"
    return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), str(value))


def _mark_formulas(sheet: Sheet, tab: Any, uncomputed: set[tuple[int, int]]) -> None:
    for number, row in _rows(tab):
        for column, cell in enumerate(row, 1):
            if cell.data_type == "f" and (number, column) in uncomputed:
                sheet.rows.setdefault(number, [""] * len(row))[column - 1] = str(cell.value)
                sheet.spoilt[number, column] = f"This formula has no saved result. {_SAVE_AGAIN}"


def write(tables: Sequence[Table]) -> bytes:
    book = Workbook()
    book.remove(book.worksheets[0])
    for table in tables:
        # Excel keeps the name "History" for itself, and allows 31 characters.
        tab = book.create_sheet(re.sub("(?i)^history$", r"\g<0>_", table.name[:28]))
        for number, row in enumerate(table.rows, 1):
            for column, value in enumerate(row, 1):
                _put(tab, number, column, value)
        _dress(tab, table)
    output = io.BytesIO()
    book.save(output)
    return output.getvalue()


def _put(tab: Worksheet, row: int, column: int, value: str | float) -> None:
    cell = tab.cell(row, column)
    cell.alignment = Alignment(horizontal="left", vertical="top", wrap_text=True)
    if not isinstance(value, str):
        cell.value = value
        return
    # As text, so that neither "=" nor a "3, 5" typed later is worked out.
    cell.number_format = "@"
    if value:
        text = shielded(value) if value.startswith(("'", "#")) else value
        text = _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
        if len(text.encode("utf-16-le")) // 2 > _LONGEST_CELL:
            message = (
                f"The {tab.cell(1, column).value} of '{tab.cell(row, 2).value}' would not fit in"
                f" Excel's limit of {_LONGEST_CELL:,} characters to a cell. Export it as .csv."
            )
            raise fault("limit", message)
        cell.value = text
        cell.data_type = "s"


def _dress(tab: Worksheet, table: Table) -> None:
    tab.freeze_panes = "C2"
    for at, values in enumerate(zip(*table.rows, strict=True), 1):
        letter, heading = get_column_letter(at), tab.cell(1, at)
        heading.font, heading.fill = Font(bold=True), PatternFill("solid", fgColor="F2ECDF")
        longest = max(len(line) for value in values for line in str(value).split("\n"))
        tab.column_dimensions[letter].width = min(longest, _WIDEST) + 3
        menu = ",".join(table.choices.get(str(values[0]), ()))
        menu = _UNWRITABLE.sub("", menu).replace('"', "")
        if 0 < len(menu) < _LONGEST_MENU:
            offer = DataValidation(type="list", formula1=f'"{menu}"', showErrorMessage=False)
            offer.add(f"{letter}2:{letter}{len(values) + _SPARE_ROWS}")
            tab.add_data_validation(offer)
