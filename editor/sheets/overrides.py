"""Rows about pieces that another pack already has."""

from dataclasses import replace

from wondersmith.dsl.program import plain
from wondersmith.dsl.program.pieces import Piece, fold
from wondersmith.editor.sheets.destinations import Destination
from wondersmith.editor.sheets.entries import Entry, entry_of
from wondersmith.editor.sheets.grid import Finding
from wondersmith.editor.sheets.merging import part_differences, updated


def as_changes(
    rows: list[Entry], own: list[Entry], into: Destination, *, only_changes: bool
) -> tuple[list[Entry], list[Finding]]:
    """A row about a piece of a pack that is used becomes a `change` of it, and not its twin."""
    program, pack = into.program, into.pack
    others = {entry_of(p).identity: p for p in program.pieces if p.pack is not pack and p.line}
    defined = {entry.identity for entry in own}
    removed = {row.identity[1:] for row in rows if row.verb == "remove"}
    entries, notes, restated = [], [], []
    for row in rows:
        _, kind, title, *telling = row.identity
        vague = {(kind, name, *[""] * len(telling)) for name in (title, fold(row.name))}
        gone = row.identity in defined or removed & {row.identity[1:], *vague}
        if gone or (piece := others.pop(row.identity, None)) is None:
            entries.append(row)
        elif change := _restated(row, piece, only_changes and pack not in piece.changed_by):
            entries.append(change)
            restated.append((row, piece))
            if "effects" in row.cells and "effects" not in row.values and piece.effects.lines:
                cause = f"A change cannot take every effect from '{piece.title}', so they stay."
                notes.append(row.cells["effects"].finding("change", cause, "warning"))
    for row, piece in restated[:1]:
        more = f" So do {len(restated) - 1} more rows." if len(restated) > 1 else ""
        cause = f"'{piece.pack.name}' has '{piece.title}' already, so this row changes it.{more}"
        notes.append(row.row.finding("change", cause, "warning"))
    return entries, notes


def _restated(row: Entry, piece: Piece, only_changes: bool) -> Entry | None:
    before, kind = entry_of(piece), row.kind
    emptied = (kind.fields[key] for key in before.values if key in row.cells and key != "effects")
    values = {field.name: plain.to_json(field.default) for field in emptied} | row.values
    change = replace(row, verb="change", values=values)
    if not only_changes:
        # A `change` needs a line under it.
        return change if values or row.parts else replace(change, values={"note": ""})
    kept = updated(before, row)
    change.values = {k: v for k, v in values.items() if kept.values.get(k) != before.values.get(k)}
    if not any(part_differences(before, kept)):
        change.parts = []
    if not change.values and not change.parts:
        return None
    telling = (key for key in (*kind.known_by, *kind.titled_by) if key in values)
    change.values |= {key: values[key] for key in telling}
    return change
