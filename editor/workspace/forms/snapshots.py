"""Lets a form that is read anew take over the widgets of an earlier one, and so their focus."""

from collections.abc import Iterator
from typing import Any

from wondersmith.editor.workspace.forms.controls import Control, Item

#: JSON. For each item, by its path in the form: its serial, and its value if it is a control.
Snapshot = dict[str, tuple[int, Any]]


def take(form: Item) -> Snapshot:
    return {
        path: (item.serial, item.value if isinstance(item, Control) else None)
        for path, item in _walk(form)
    }


def restore(form: Item, snapshot: Snapshot) -> set[Item]:
    """Give their old serials to the items that say what they said, and return those."""
    kept = set()
    for path, item in _walk(form):
        if path not in snapshot:
            continue
        serial, value = snapshot[path]
        if isinstance(item, Control):
            if not item.says(value):
                continue
            item.value = value
        item.serial = serial
        kept.add(item)
    return kept


def _walk(item: Item, path: str = "") -> Iterator[tuple[str, Item]]:
    path = f"{path}:{type(item).__name__}"
    yield path, item
    for name, inner in item.inner().items():
        yield from _walk(inner, f"{path}/{name}")
