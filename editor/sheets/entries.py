"""What one row says: a piece, or a change or removal of one. A block of a pack says the same."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from wondersmith.dsl.documents.pieces import Document, block_text, to_text
from wondersmith.dsl.errors import fault
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.pieces import Field, Kind, Pack, Piece, fold
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.tree import Line
from wondersmith.editor.sheets.grid import Cell
from wondersmith.editor.sheets.values import UnclearError, Values, name_key

VERBS = ("change", "remove")
#: The column by which an exported row is known once its name has been changed.
ROW_ID = "row_id"
#: Ends the id of a piece that stands beside another pack's of the same name, and is not that one.
TWIN = "-twin"


@dataclass(eq=False)
class Entry:
    kind: Kind
    name: str = ""
    #: One of `VERBS`, or nothing for a definition.
    verb: str = ""
    #: The fields that are given, as JSON values, and `effects`.
    values: dict[str, Any] = field(default_factory=dict)
    parts: list["Entry"] = field(default_factory=list)
    #: The block that it was read from, if it comes from a pack.
    line: Line | None = None
    #: The row that it was read from, if it comes from a sheet.
    row: Cell = field(default=Cell(""))
    #: A cell for each column that the sheet has. What has no column is not the sheet's to alter.
    cells: dict[str, Cell] = field(default_factory=dict)
    #: What the packs have of this piece already, if it comes from a sheet.
    was: "Entry | None" = None
    #: The piece in play, if that is another pack's.
    piece: Piece | None = None
    #: A part's place among its like, where the sheet may give only some of them.
    position: int = 0

    @property
    def identity(self) -> tuple[str, ...]:
        """Pieces that agree in this are the same piece."""
        telling = (fold(str(self.values.get(key, ""))) for key in self.kind.known_by)
        return self.verb, self.kind.name, name_key(self.title), *telling

    @property
    def row_id(self) -> str:
        """It starts with letters, so that no spreadsheet takes it for a number."""
        return "id-" + hashlib.sha256(repr(self.identity[1:]).encode()).hexdigest()[:8]

    @property
    def title(self) -> str:
        suffixes = (self.values.get(key) for key in self.kind.titled_by)
        return " ".join([self.name, *(str(suffix) for suffix in suffixes if suffix)])

    def title_under(self, parent: str, number: int) -> str:
        return f"{parent} {self.title if self.name else f'{self.kind.name} {number}'}"

    def parts_in(self, holder: Field) -> list["Entry"]:
        return [part for part in self.parts if part.kind is holder.type.element.kind]

    def text(self) -> str:
        return to_text(self.document(), self.kind, self.verb)

    def document(self) -> Document:
        document: Document = {"kind": self.kind.name} | ({"name": self.name} if self.name else {})
        keys = (key for key in [*self.kind.fields, "effects"] if key in self.values)
        document |= {key: self.values[key] for key in keys}
        for holder in holders(self.kind).values():
            if parts := self.parts_in(holder):
                document[holder.name] = [part.document() for part in parts]
        return document


def holders(kind: Kind) -> dict[Kind, Field]:
    """The kinds that stand inside this one, each with the field that lists them."""
    return {
        f.type.element.kind: f for f in kind.fields.values() if f.nested and f.type.element.kind
    }


def entry_of(piece: Piece) -> Entry:
    """A piece as it is in play."""
    given = (name for name in piece.given if not piece.kind.fields[name].nested)
    values = {name: plain.to_json(piece[name]) for name in given}
    if piece.effects.lines:
        values["effects"] = [block_text(line) for line in piece.effects.lines]
    return Entry(piece.kind, piece.name, "", values, [entry_of(part) for part in piece.parts])


class Blocks:
    """Reads a pack's blocks as they are written, before any later change to them."""

    def __init__(self, program: Program, values: Values) -> None:
        self._values = values
        self._kinds = {kind.name: kind for kind in program.kinds}
        self._pieces = {part.line: part for piece in program.defined for part in piece.walk()}

    def of(self, pack: Pack) -> Iterator[Entry]:
        return (entry for line in pack.lines if (entry := self.read(line)))

    def read(self, line: Line) -> Entry | None:
        """None for a block that no row can hold: a rule, a test, a change by condition."""
        if piece := self._pieces.get(line):
            return self._filled(Entry(piece.kind, piece.name), line)
        match line.node:
            case tree.Layer(verb=verb, kind=word, target=tree.Text(value=name)):
                keys = (key for key in self._values.spellings(word.key) if key in self._kinds)
                if (key := next(keys, None)) and not line.clause.condition:
                    return self._filled(Entry(self._kinds[key], name.strip(), verb), line)
        return None

    def adopt(self, entry: Entry) -> Entry:
        """An entry of another load of the packs, in terms of this one's kinds."""
        assert entry.line
        if (kind := self._kinds.get(entry.kind.name)) is None:
            message = f"This pack has no kind of piece '{entry.kind.name}'."
            raise fault("unknown-name", message, entry.line.place)
        return self._filled(Entry(kind, entry.name, entry.verb), entry.line)

    def field_of(self, line: Line, kind: Kind) -> Field | None:
        keys = (
            self._values.spellings(line.node.name.key) if isinstance(line.node, tree.Field) else ()
        )
        return next((kind.fields[key] for key in keys if key in kind.fields), None)

    def _filled(self, entry: Entry, block: Line) -> Entry:
        entry.line = block
        nested = {kind.name: kind for kind in holders(entry.kind)}
        for line in block.children:
            if field := self.field_of(line, entry.kind):
                entry.values[field.name] = self._value(line, field, self._pieces.get(block))
            elif isinstance(line.node, tree.Command) and line.word in nested:
                name = (
                    line.node.value.value.strip() if isinstance(line.node.value, tree.Text) else ""
                )
                entry.parts.append(self._filled(Entry(nested[line.word], name), line))
            else:
                entry.values.setdefault("effects", []).append(block_text(line))
        return entry

    def _value(self, line: Line, field: Field, piece: Piece | None) -> Any:
        assert isinstance(line.node, tree.Field)
        node, source = line.node.value, block_text(line).partition(":")[2].strip()
        if node is None or source.lower() == "nothing":
            return plain.to_json(field.type.empty)
        if isinstance(node, tree.Text) and field.type.name == "text":
            return node.value
        if field.type.name == "list":
            source = re.sub(r"^\[(.*)\]$", r"\1", source) or "nothing"
        simple = field.type.element.name != "number" or re.fullmatch(r"[-\d, .]+|nothing", source)
        with suppress(UnclearError):
            if simple:
                return self._values.read(source, field)
        # It is a sum, which only the checker can work out.
        return plain.to_json(piece[field.name]) if piece else source
