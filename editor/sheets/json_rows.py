"""JSON that is not a pack but a list of objects, each of which is a row."""

from collections.abc import Iterator
from typing import Any

from wondersmith.editor.sheets.grid import MOST_CELLS, Budget, Cell, Sheet, too_large

_PACK_KEYS = {"pack", "pieces", "uses", "rules", "format"}


def read(document: Any, file: str) -> list[Sheet] | None:
    """A sheet for the list, or for each of an object's lists. None if it is meant as a pack."""
    if isinstance(document, list):
        lists = {"": document}
    elif isinstance(document, dict) and not _PACK_KEYS & document.keys():
        lists = {name: each for name, each in document.items() if _holds_objects(each)}
    else:
        return None
    budget = Budget(file)
    return [_sheet(Sheet(file, name), objects, budget) for name, objects in lists.items()] or None


def _holds_objects(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(each, dict) for each in value)


def _sheet(sheet: Sheet, objects: list[Any], budget: Budget) -> Sheet:
    """The keys are row 1, as they would be in a spreadsheet."""
    for number, each in enumerate(objects, 1):
        if not isinstance(each, dict):
            cause = f'Item {number} of the list is not an object such as {{"name": "Kiln"}}.'
            raise Cell(sheet.file, sheet.name).fault("json", cause)
    rows = [dict(_cells(each)) for each in objects]
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    if len(rows) * len(headings) > MOST_CELLS:
        raise too_large(sheet.file)
    budget.keep(sheet, 1, headings)
    for number, row in enumerate(rows, 2):
        budget.keep(sheet, number, [row.get(heading, "") for heading in headings])
        sheet.absent |= {(number, at) for at, key in enumerate(headings, 1) if key not in row}
    return sheet


def _cells(row: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for key, value in row.items():
        if _holds_objects(value) and not key.lower().startswith(("effect", "cost")):
            for number, part in enumerate(value, 1):
                inner = _cells(part if isinstance(part, dict) else {"effects": part})
                yield from ((f"{key.removesuffix('s')} {number} {k}", text) for k, text in inner)
        else:
            yield key, _text(value)


def _text(value: Any) -> str:
    """A list is a line for each item, and `{"wood": 2}` is "2 wood"."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return "\n".join(map(_text, value))
    if isinstance(value, dict):
        return "\n".join(
            f"{each} {key}" if type(each) is int else f"{key} {_text(each)}"
            for key, each in value.items()
            if each
        )
    return "" if value is None else str(value)
