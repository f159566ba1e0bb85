"""Rows about pieces that another pack already has."""

from dataclasses import replace

from wondersmith.dsl.program import plain
from wondersmith.editor.sheets.entries import Entry
from wondersmith.editor.sheets.known import Known, telling
from wondersmith.editor.sheets.merging import differences, part_differences, updated
from wondersmith.editor.sheets.notes import Notes


def as_changes(rows: list[Entry], known: Known, notes: Notes, *, only_changes: bool) -> list[Entry]:
    """A row about a piece of a pack that is used becomes a `change` of it, and not its twin."""
    changes = [entry for entry in known.own if entry.verb == "change"]
    earlier = {was: entry for entry in changes for was in known.in_play(entry)}
    entries, restated, seen = [], [], set()
    for row in rows:
        was = row.was
        if row.verb == "remove":
            kept = {key: value for key, value in row.values.items() if key in telling(row.kind)}
            entries.append(replace(row, values=kept, parts=[]))
        elif row.verb:
            entries += _change(row, known)
        elif not (was and was.piece) or was in seen:
            entries.append(row)
        else:
            seen.add(was)
            block = earlier.get(was)
            # A change of several namesakes is left as it is.
            block = block if block and len(known.in_play(block)) == 1 else None
            if change := _restated(row, was, block, only_changes):
                entries.append(change)
                restated.append((row, was.piece))
            if was.values.get("effects") and not updated(was, row).values.get("effects"):
                cause = f"A change cannot take every effect from '{was.title}', so they stay."
                notes.warn(row.cells.get("effects", row.row), "change", cause)
    for row, piece in restated[:1]:
        more = f" So do {len(restated) - 1} more rows." if len(restated) > 1 else ""
        cause = f"'{piece.pack.name}' has '{piece.title}' already, so this row changes it.{more}"
        notes.warn(row.row, "change", cause)
    return entries


def _change(row: Entry, known: Known) -> list[Entry]:
    """A `change` replaces all the parts or none, so it must hold what the sheet leaves unsaid."""
    if row.was and row.parts:
        return [replace(row, parts=updated(row.was, row).parts)]
    is_own = any(each.verb == "change" for each in known.named(row.name))
    return [row] if row.values or row.parts or is_own else []


def _restated(row: Entry, was: Entry, block: Entry | None, only_changes: bool) -> Entry | None:
    """The `change` that makes `was` what the row says. `block` is the pack's own change so far."""
    after, fields = updated(was, row), row.kind.fields
    if not after.values.get("effects") and "effects" in was.values:
        after.values["effects"] = was.values["effects"]
    if not any(differences(was, after)) and (block or only_changes):
        return block and replace(block, row=row.row, line=None)
    keys = {k for k in {*was.values, *after.values} if was.values.get(k) != after.values.get(k)}
    keys |= after.values.keys() & telling(row.kind)
    if not only_changes:
        keys |= after.values.keys() & row.values.keys()
    emptied = {key: plain.to_json(fields[key].default) for key in keys - after.values.keys()}
    values = {
        key: row.values.get(key) or after.values[key] for key in keys & after.values.keys()
    } | emptied
    is_told = any(part_differences(was, after)) or (row.parts and not only_changes)
    parts = after.parts if is_told else []
    if block:
        values = block.values | values
    # A `change` needs a line under it.
    values = values or ({} if parts else {"note": ""})
    name = block.name if block else was.name
    return replace(row, name=name, verb="change", values=values, parts=parts)
