"""Finds the pieces that have been renamed in an exported sheet, and renames them in the pack."""

from dataclasses import replace
from pathlib import Path

from wondersmith.dsl.program.pieces import Piece
from wondersmith.editor.authoring import renaming
from wondersmith.editor.sheets.destinations import Destination
from wondersmith.editor.sheets.entries import ROW_ID, TWIN, Entry
from wondersmith.editor.sheets.merging import differences, updated
from wondersmith.editor.sheets.values import name_key


def find(rows: list[Entry], own: list[Entry]) -> dict[Entry, Entry]:
    """Each renamed block of the pack, with its row."""
    blocks = {entry.row_id: entry for entry in own if not entry.verb}
    marked = [
        (row.cells[ROW_ID].text.removesuffix(TWIN), row)
        for row in rows
        if ROW_ID in row.cells and not row.verb
    ]
    # A row that was copied to start a new piece has its original's id too.
    kept = {id for id, row in marked if id in blocks and _same_name(row, blocks[id])}
    found: dict[Entry, Entry] = {}
    for id, row in marked:
        if id in blocks and id not in kept and row.kind is blocks[id].kind:
            found.setdefault(blocks[id], row)
    # So does a row that was pasted over another's, where both pieces still have a row by name.
    present = {row.was for row in rows if row not in found.values()}
    found = {block: row for block, row in found.items() if block not in present}
    # A sheet that has been imported before has the ids of names that are gone.
    stale = [row for id, row in marked if id and id not in blocks and not row.was]
    missing = [block for block in blocks.values() if block not in present and block not in found]
    for row in stale if len(stale) * len(missing) < 10_000 else ():
        alike = [block for block in missing if block not in found and _same_but_name(block, row)]
        found |= dict.fromkeys(alike if len(alike) == 1 else [], row)
    return found


def _same_name(row: Entry, block: Entry) -> bool:
    return name_key(row.name) == name_key(block.name)


def _same_but_name(block: Entry, row: Entry) -> bool:
    if block.kind is not row.kind:
        return False
    return not any(differences(block, replace(updated(block, row), name=block.name)))


def applied(renames: dict[Entry, Entry], rows: list[Entry], into: Destination) -> Destination:
    """The pack with the new names, in its chains, rules and tests too."""
    pieces = {piece.line: piece for piece in into.program.defined}
    names: dict[Piece, str] = {pieces[block.line]: row.name for block, row in renames.items()}
    left = {row.was.line: row for row in rows if row.was and row not in renames.values()}
    for piece, name in names.items():
        for side in renaming.sides(piece):
            if names.get(side, name) != name or side.line in left:
                row = next(row for row in renames.values() if row.name == name)
                cause = f"'{piece.title}' and '{side.title}' share a name. Rename both alike."
                raise row.cells["name"].fault("rename", cause)
    texts = renaming.rename_all(into.program, names)
    return replace(into, texts={**into.texts, **{Path(f): text for f, text in texts.items()}})
