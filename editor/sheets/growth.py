"""Refuses rows that would take a pack past a limit, before the slow work of checking them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from wondersmith.dsl import limits
from wondersmith.editor.sheets.columns import PLAYERS
from wondersmith.editor.sheets.entries import Entry
from wondersmith.editor.sheets.known import Known
from wondersmith.editor.sheets.values import is_blank


def within_limits(rows: Iterable[Entry], known: Known) -> Iterator[Entry]:
    """Each count is a lower bound, so that no sheet which fits is refused."""
    pieces, size = known.count, 0
    versions: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for row in rows:
        if row.name and not known.named(row.name):
            is_first = row.name not in versions
            versions[row.name].add(tuple(c.text for k, c in row.cells.items() if k != PLAYERS))
            parts = (p for p in row.parts if not all(is_blank(c.text) for c in p.cells.values()))
            pieces += is_first + sum(1 for _ in parts)
            size += _least_size(row) if is_first else 0
            for what, count, limit in (
                ("pieces", pieces, limits.PIECES),
                ("pieces of one name", len(versions[row.name]), limits.NAMESAKES),
                ("bytes of text", size, limits.FILE_BYTES),
            ):
                if count > limit:
                    cause = f"This would make more {what} than the limit of {limit:,}."
                    raise row.row.fault("limit", cause)
        yield row


def _least_size(row: Entry) -> int:
    size = len(f'{row.kind.name} "{row.name}"\n\n')
    for key, cell in row.cells.items():
        field = row.kind.fields.get(key)
        if field and cell.text and field.type.name == "text":
            size += len(f"  {key}: {cell.text}\n")
        elif cell.text and (key == "effects" or (field and field.required)):
            size += len(f"  {key}: 1\n")
    return size
