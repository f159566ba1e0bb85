"""Columns such as "Chains to", which name the pieces that should name this one."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from wondersmith.dsl.errors import did_you_mean
from wondersmith.editor.sheets.columns import REVERSED
from wondersmith.editor.sheets.entries import Entry
from wondersmith.editor.sheets.filling import drop_if_empty
from wondersmith.editor.sheets.grid import Cell
from wondersmith.editor.sheets.known import Known, telling
from wondersmith.editor.sheets.notes import Notes
from wondersmith.editor.sheets.values import UnclearError, Values, is_blank, name_key


def reverse(rows: list[Entry], known: Known, values: Values, notes: Notes) -> list[Entry]:
    """Write each link in the piece that it leads to. Gives rows for those that the sheet lacks."""
    labels = {label for row in rows for label in row.cells if label.endswith(f" {REVERSED}")}
    named: dict[str, list[Entry]] = defaultdict(list)
    for row in rows:
        named[name_key(row.name)].append(row)
    more: list[Entry] = []
    for label in sorted(labels):
        key = label.partition(" ")[0]
        sources = [row for row in rows if label in row.cells and key in row.kind.fields]
        links: dict[Entry, list[str]] = {row: [] for row in sources if not row.verb}
        for row in sources:
            cell = row.cells[label]
            with notes.about(cell):
                for name in (
                    [] if is_blank(cell.text) else values.read(cell.text, row.kind.fields[key])
                ):
                    if not named[name_key(name)]:
                        named[name_key(name)] = _outside(name, row, cell, known, rows)
                        more += named[name_key(name)]
                    for target in (each for each in named[name_key(name)] if each.kind is row.kind):
                        links.setdefault(target, []).append(row.name)
                        target.cells.setdefault(label, cell._replace(text=""))
        spoken = {name_key(row.name) for row in sources}
        for target, names in links.items():
            _link(target, key, names, spoken, target.cells[label])
    return more


def _outside(name: str, row: Entry, cell: Cell, known: Known, rows: list[Entry]) -> list[Entry]:
    """A row that says nothing yet, for each piece of that name in the packs."""
    found = [each for each in known.named(name) if each.kind is row.kind and not each.verb]
    if not found:
        hint = did_you_mean(name, (each.name for each in (*rows, *known.own, *known.others)))
        raise UnclearError(f"There is no {row.kind.name} '{name}'.{hint}")
    rows = []
    for was in found:
        values = {key: was.values[key] for key in telling(was.kind) if key in was.values}
        rows.append(replace(was, values=values, parts=[], line=None, piece=None, was=was))
        rows[-1].row, rows[-1].cells = row.row, {"name": cell}
    return rows


def _link(target: Entry, key: str, names: list[str], spoken: set[str], cell: Cell) -> None:
    """A link from a piece that the sheet has no row for stays."""
    new = {name_key(name): name for name in names}
    if key in target.values or (key in target.cells and not target.verb):
        kept = target.values.get(key, [])
    else:
        old = target.was.values.get(key, []) if target.was else []
        kept = [name for name in old if name_key(name) in new or name_key(name) not in spoken]
    present = set(map(name_key, kept))
    target.values[key] = [*kept, *(name for each, name in new.items() if each not in present)]
    target.cells.setdefault(key, cell)
    drop_if_empty(target, target.kind.fields[key])


def unlink(rows: list[Entry], names: Collection[str]) -> None:
    """Take these names out of every list of pieces."""
    for row in rows if names else ():
        for key, field in row.kind.fields.items():
            if field.type.name == "list" and field.type.element.kind and key in row.values:
                row.values[key] = [each for each in row.values[key] if each not in names]
