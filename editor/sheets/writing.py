"""Lays a pack's pieces out as rows, and says what no row can hold."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wondersmith.dsl.errors import Diagnostic, Place, listing
from wondersmith.dsl.program.pieces import Kind, Pack, Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.tree import Line
from wondersmith.dsl.text import english
from wondersmith.editor.sheets.entries import ROW_ID, TWIN, Blocks, Entry, entry_of
from wondersmith.editor.sheets.grid import Table
from wondersmith.editor.sheets.values import Values, to_cell

Row = dict[str, str | int]

_MOST_NAMED = 3


def tables(program: Program, pack: Pack, *, one: bool) -> tuple[list[Table], list[Diagnostic]]:
    """A table for each kind, or `one` for all; and a warning of what they leave out."""
    blocks = Blocks(program, Values(program))
    changed = {entry_of(p).identity[1:]: p for p in program.pieces_of(pack) if p.pack is not pack}
    entries = [_plainly(entry, changed, blocks) for entry in blocks.of(pack)]
    others = {entry_of(p).identity for p in program.pieces if p.pack is not pack and p.line}
    defined = {piece.line for piece in program.defined}
    twins = {entry for entry in entries if entry.line in defined and entry.identity in others}
    ids = {entry: entry.row_id + TWIN * (entry in twins) for entry in entries}
    held = {entry.line for entry in entries}
    warnings = list(_left_out(pack, [line for line in pack.lines if line not in held]))
    kinds = dict.fromkeys(entry.kind for entry in entries) or [_usual_kind(program)]
    # Things before words, and the pack's own order within each kind.
    ordered = sorted(kinds, key=lambda kind: (kind.word, program.kinds.index(kind)))
    groups = {kind: [entry for entry in entries if entry.kind is kind] for kind in ordered}
    if one:
        every = [entry for group in groups.values() for entry in group]
        return [_table(pack.name, ordered, every, ids)], warnings
    return [_table(kind.name, [kind], group, ids) for kind, group in groups.items()], warnings


def _usual_kind(program: Program) -> Kind:
    """A pack without pieces gives an empty sheet to fill in."""
    things = [k for k in program.kinds[1:] if not k.word and not k.nested] or program.kinds
    return max(things, key=lambda kind: len(kind.pieces))


def _plainly(entry: Entry, changed: dict[tuple[str, ...], Piece], blocks: Blocks) -> Entry:
    """A `change` that says all there is to say of another pack's piece is an ordinary row."""
    piece = changed.get(entry.identity[1:]) if entry.verb == "change" else None
    original = blocks.read(piece.line) if piece and piece.line else None
    if not (piece and original) or original.identity[1:] != entry.identity[1:]:
        return entry
    if entry_of(piece).document().keys() - entry.document().keys():
        return entry
    return replace(entry, verb="", values={k: v for k, v in entry.values.items() if v != ""})


def _table(
    name: str, kinds: Sequence[Kind], entries: Sequence[Entry], ids: dict[Entry, str]
) -> Table:
    found = [pair for entry in entries for pair in _rows(entry, entry.title, {ROW_ID: ids[entry]})]
    rows = [row for _, row in found]
    used = {heading for row in rows for heading in row}
    every_kind = dict.fromkeys([*kinds, *(kind for kind, _ in found)])
    fields = [field for kind in every_kind for field in kind.fields.values() if not field.nested]
    # A thing's own fields are always offered; those of words and of every piece, only when used.
    offered = {f.name for k in every_kind if not k.word for f in k.fields.values() if f.pack.rank}
    own = [f.name for f in fields if f.name in offered]
    rest = [f.name for f in fields if f.name in used]
    links = ["parent", "number"] if "parent" in used else []
    headings = list(dict.fromkeys(["kind", "name", *links, *own, "effects", *rest, ROW_ID]))
    choices = {
        field.name: [word.title for word in field.type.kind.pieces]
        for field in fields
        if field.type.kind and field.type.kind.word
    }
    body = [[row.get(heading, "") for heading in headings] for row in rows]
    return Table(name, [list(headings), *body], choices)


def _rows(entry: Entry, title: str, link: Row) -> Iterator[tuple[Kind, Row]]:
    row: Row = {"kind": f"{entry.verb} {entry.kind.name}".strip(), "name": entry.name, **link}
    for key, value in entry.values.items():
        field = entry.kind.fields.get(key)
        row[key] = to_cell(value, field.type) if field else "\n".join(value)
    yield entry.kind, row
    numbers: Counter[Kind] = Counter()
    for part in entry.parts:
        numbers[part.kind] += 1
        number = numbers[part.kind]
        yield from _rows(part, part.title_under(title, number), {"parent": title, "number": number})


def _left_out(pack: Pack, lines: list[Line]) -> Iterator[Diagnostic]:
    names: dict[str, list[str]] = {}
    for line in lines:
        if line.word != "pack":
            sort, name = _sort_and_name(line)
            names.setdefault(sort, []).append(name)
    lost = [_some(sort, each) for sort, each in names.items()]
    if details := [*pack.about, *pack.game]:
        lost.append(f"the pack's {listing(details)}")
    if lost:
        message = (
            f"A sheet holds only pieces, so it leaves out {'; '.join(lost)}."
            " Import it into this pack to keep them, or share the pack as a .zip or .json."
        )
        yield Diagnostic("left-out", message, Place(pack.place.file), "warning")


def _sort_and_name(line: Line) -> tuple[str, str]:
    match line.node:
        case tree.Command(value=tree.Text(value=name) | tree.Name(written=name)):
            return line.word, name
        case tree.Declaration(sort=sort, name=name):
            return "variable" if sort == "var" else sort, name.written
        case tree.Amend(rule=rule):
            return "amendment", rule.name.written
        case tree.Trigger(event=event):
            return "trigger", event.name.written
    return "change", line.text


def _some(sort: str, names: list[str]) -> str:
    distinct = list(dict.fromkeys(names))
    shown = [f"'{name}'" for name in distinct[:_MOST_NAMED]] + ["…"] * (len(distinct) > _MOST_NAMED)
    return f"{english.agree(f'{len(names)} {sort}(s)')} ({', '.join(shown)})"
