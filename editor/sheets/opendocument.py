"""ODS files, as LibreOffice saves them."""

from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from wondersmith.editor.sheets.grid import (
    MOST_CELLS,
    MOST_TEXT,
    Budget,
    Sheet,
    merge_down,
    too_large,
    turned_to_date,
)

CONTENT = "content.xml"
_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)


def read(content: bytes, file: str) -> tuple[list[Sheet], list[str]]:
    """The sheets that are shown, and the names of those that are hidden."""
    root, budget = ElementTree.fromstring(content), Budget(file)
    unseen = {
        style.get(f"{_STYLE}name")
        for style in root.iter(f"{_STYLE}style")
        if any(each.get(f"{_TABLE}display") == "false" for each in style)
    }
    sheets, hidden = [], []
    for table in root.iterfind(f"*/{_OFFICE}spreadsheet/{_TABLE}table"):
        name = table.get(f"{_TABLE}name", "Sheet")
        if table.get(f"{_TABLE}style-name") in unseen:
            hidden.append(name)
        else:
            sheets.append(_sheet(table, Sheet(file, name), budget))
    return sheets, hidden


def _sheet(table: Element, sheet: Sheet, budget: Budget) -> Sheet:
    number, merged = 1, []
    for row in table.iter(f"{_TABLE}table-row"):
        # Empty rows and cells are repeated to the sheet's very edge, so only filled ones are made.
        cells, times = list(_filled(row, sheet.file)), _count(row, "number-rows-repeated")
        for at in range(number, number + times) if cells else ():
            texts = [""] * cells[-1][0]
            for column, cell, text in cells:
                texts[column - 1] = text
                if cell.get(f"{_OFFICE}value-type") in ("date", "time"):
                    sheet.spoilt[at, column] = turned_to_date(text)
                if (span := _count(cell, "number-rows-spanned")) > 1:
                    merged.append((column, at, at + span - 1))
            budget.keep(sheet, at, texts)
        number += times
    for column, top, bottom in merged:
        merge_down(sheet, column, top, bottom, budget)
    return sheet


def _filled(row: Element, file: str) -> Iterator[tuple[int, Element, str]]:
    column = 1
    for cell in row:
        times = _count(cell, "number-columns-repeated")
        if cell.tag == f"{_TABLE}table-cell" and (text := _text(cell)):
            if column + times > MOST_CELLS or times * len(text) > MOST_TEXT:
                raise too_large(file)
            yield from ((at, cell, text) for at in range(column, column + times))
        column += times


def _count(element: Element, attribute: str) -> int:
    return max(int(element.get(f"{_TABLE}{attribute}", 1)), 1)


def _text(cell: Element) -> str:
    sort = cell.get(f"{_OFFICE}value-type")
    if sort == "boolean":
        return "yes" if cell.get(f"{_OFFICE}boolean-value") == "true" else "no"
    if sort in ("float", "currency", "percentage"):
        return f"{float(cell.get(f'{_OFFICE}value', 0)):.12g}"
    return "\n".join(map(_paragraph, cell.iterfind(f"{_TEXT}p")))


def _paragraph(element: Element) -> str:
    spaces = " " * min(int(element.get(f"{_TEXT}c", 1)), 100)
    marks = {f"{_TEXT}s": spaces, f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
    inner = "".join(_paragraph(child) + (child.tail or "") for child in element)
    return marks.get(element.tag, element.text or "") + inner
