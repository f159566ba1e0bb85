"""Puts the rows of nested pieces, such as a wonder's stages, inside the pieces they belong to."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby

from wondersmith.dsl import limits
from wondersmith.dsl.errors import did_you_mean
from wondersmith.dsl.program.pieces import Kind
from wondersmith.editor.sheets.entries import Entry, holders
from wondersmith.editor.sheets.grid import Finding
from wondersmith.editor.sheets.values import is_blank, name_key

_MOST_ORPHANS = 20


def nest(rows: list[Entry], findings: list[Finding], renamed: Mapping[str, str]) -> list[Entry]:
    """A part joins the piece that `parent` names, or else the nearest fitting one above."""
    whole = [row for row in rows if not row.kind.nested]
    waiting = {row: at for at, row in enumerate(rows) if row.kind.nested}
    above: dict[Kind, Entry] = {}
    for row in rows:
        if row in waiting and row.kind in above and not _parent_name(row):
            above[row.kind].parts.append(row)
            del waiting[row]
        elif not row.kind.nested:
            above = {}
        above |= dict.fromkeys(holders(row.kind), row)
    positions = {row: at for at, row in enumerate(rows)}
    level = [(row, row.title) for row in whole]
    for _ in range(limits.NESTING):
        _adopt(level, waiting, positions, renamed)
        level = [pair for entry, title in level for pair in _in_order(entry, title, findings)]
    for part, _ in level:
        raise part.row.fault("limit", f"Parts nest deeper than the limit of {limits.NESTING}.")
    for part in list(waiting)[:_MOST_ORPHANS]:
        findings.append(
            part.cells.get("parent", part.row).finding("parent", _orphaned(part, whole))
        )
    return whole


def _adopt(
    level: list[tuple[Entry, str]],
    waiting: dict[Entry, int],
    at: dict[Entry, int],
    renamed: Mapping[str, str],
) -> None:
    homes: dict[tuple[Kind, str], list[Entry]] = {}
    for entry, title in level:
        for kind in holders(entry.kind):
            homes.setdefault((kind, name_key(title)), []).append(entry)
    for part in list(waiting) if homes else ():
        words = name_key(_parent_name(part)).split()
        # The parent may have been renamed in its own row, and not here.
        halves = ((" ".join(words[:n]), words[n:]) for n in range(len(words), 0, -1))
        titles = [[renamed[name], *rest] for name, rest in halves if name in renamed] + [words]
        found = (homes.get((part.kind, name_key(" ".join(title)))) for title in titles)
        if named := next(filter(None, found), None):
            earlier = (each for each in reversed(named) if at.get(each, 0) < at[part])
            next(earlier, named[0]).parts.append(part)
            del waiting[part]


def _in_order(entry: Entry, title: str, findings: list[Finding]) -> Iterator[tuple[Entry, str]]:
    """Parts keep their order by `number`, however the rows have been sorted."""
    numbers: dict[Entry, float] = {}
    last = 0.0
    for part in sorted(entry.parts, key=lambda part: part.row.row):
        cell = part.cells.get("number", part.row)
        if re.fullmatch(r"[0-9]{1,6}([.,][0-9]{1,6})?", cell.text):
            last = float(cell.text.replace(",", "."))
        elif not is_blank(cell.text):
            findings.append(cell.finding("unclear", f"'{cell.text[:60]}' is not a number."))
        numbers[part] = part.position or last
    # Rows that start at stage 2 say nothing of stage 1.
    if entry.was and min(numbers.values(), default=0) > 1:
        for part, number in numbers.items():
            part.position = int(number)
    entry.parts = sorted(numbers, key=lambda part: (part.kind.name, numbers[part]))
    for _, parts in groupby(entry.parts, lambda part: part.kind):
        yield from ((part, part.title_under(title, n)) for n, part in enumerate(parts, 1))


def _parent_name(part: Entry) -> str:
    return part.cells["parent"].text if "parent" in part.cells else ""


def _orphaned(part: Entry, whole: list[Entry]) -> str:
    if name := _parent_name(part)[:80]:
        hint = did_you_mean(name, (e.title for e in whole if part.kind in holders(e.kind)))
        return f"No row called '{name}' can hold this {part.kind.name}.{hint}"
    return (
        f"A {part.kind.name} is part of another piece. Put it under that row, or name its 'parent'."
    )
