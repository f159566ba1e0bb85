"""Keeps a piece's form and its text in step."""

import re
from collections.abc import Mapping
from dataclasses import replace

from wondersmith.dsl.documents.pieces import Document, to_document, to_text
from wondersmith.dsl.documents.revising import append_block, revise
from wondersmith.dsl.errors import Place, listing
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.builder import quote
from wondersmith.dsl.syntax.tree import Line
from wondersmith.editor.workspace import blocks, catalogue
from wondersmith.editor.workspace.forms.menus import Menus, written
from wondersmith.editor.workspace.forms.pieces import PieceForm
from wondersmith.editor.workspace.pieces import home_of
from wondersmith.editor.workspace.project import Project, own_texts

# Lines on which a piece's name is prose, not a reference.
_PROSE = re.compile(r"\s*(#|(pack|test|says?)\b|(text|flavour|note|aliases|about|credits|uses) *:)")
_TOKENS = re.compile(r'"(?:\\.|[^"\\])*"|#.*|\w+')


class Editing:
    """The form of one piece. For another pack's piece, it writes a `change` into this pack."""

    def __init__(self, project: Project, program: Program, piece: Piece) -> None:
        self._project = project
        self.form = PieceForm(Menus(program), piece.kind, to_document(piece))
        self._written = self.form.document()
        self._follow(program, piece)
        #: What says which piece a `change` is about, and so cannot be changed by it.
        self.fixed = set() if self.defines else set(blocks.identity(piece))

    def is_about(self, program: Program, piece: Piece) -> bool:
        """False for another piece, or once the text was changed by anything but this form."""
        return self._texts == own_texts(program) and self.key == catalogue.key_of(piece)

    def is_mentioned(self) -> bool:
        """Whether other lines name the piece. They follow when it is renamed."""
        return self._renamed(self._texts, f"{self._piece.name}?") != self._texts

    def unwritable(self) -> list[str]:
        """What the form has emptied and a `change` cannot: giving none means keeping them."""
        new, lists = self.form.document(), ["effects", *self.form.parts]
        return [] if self.defines else [k for k in lists if k in self._written and k not in new]

    def apply(self) -> None:
        """Write whatever was changed in the form."""
        old = self._written
        new = self.form.document() | {key: old[key] for key in self.unwritable()}
        if new == old:
            return
        texts = self._renamed(self._texts, new["name"])
        place = self._rewrite(texts, old, new)
        self._project.apply(texts, seen=self._texts, label=self._label(old, new))
        self._written = new
        program = self._project.drafted()
        if own_texts(program) == texts:
            found = blocks.piece_at(program, place.file, place.line) if self.defines else None
            if piece := found or catalogue.find(program, self.key):
                self._follow(program, piece)

    def _follow(self, program: Program, piece: Piece) -> None:
        self._piece, self._texts = piece, own_texts(program)
        self._block = blocks.own_block(program, piece)
        self.defines = self._block is not None and self._block is piece.line
        self.key = catalogue.key_of(piece)

    def _rewrite(self, texts: dict[str, str], old: Document, new: Document) -> Place:
        block, kind = self._block, self._piece.kind
        if not self.defines:
            old, new = self._as_change(old, new)
        if block is None:
            file = str(self._project.store.locate(home_of(self._project, kind)))
            texts[file] = append_block(texts.get(file, ""), to_text(new, kind, "change"))
            return Place(file)
        texts[block.place.file] = revise(texts[block.place.file], block, kind, old, new)
        return block.place

    def _as_change(self, old: Document, new: Document) -> tuple[Document, Document]:
        """A `change` holds only what it already held, and what differs now."""
        piece = self._piece
        defaults = {name: plain.to_json(f.default) for name, f in piece.kind.fields.items()}
        old, new = defaults | old, defaults | new
        held = {self._aspect(line) for line in self._block.children} if self._block else set()
        before = {key: value for key, value in old.items() if key in held}
        after = {key: value for key, value in new.items() if key in held or value != old.get(key)}
        return blocks.identity(piece) | before, blocks.identity(piece) | after

    def _aspect(self, line: Line) -> str:
        """The key of a document that a line under the block belongs to."""
        piece = self._piece
        if line in piece.effects.lines:
            return "effects"
        here = (n for n, place in piece.given.items() if place[:2] == line.place[:2])
        return next(here, line.node.name.key if isinstance(line.node, tree.Field) else "")

    def _renamed(self, texts: Mapping[str, str], name: str) -> dict[str, str]:
        """The pack's texts, with every reference to the piece under another name."""
        piece = self._piece
        if name == piece.name or len(piece.namesakes) > 1:
            return dict(texts)
        titles = {piece.name, *(part.title for part in piece.walk())}
        spelt = {quote(t).lower(): quote(name + t.removeprefix(piece.name)) for t in titles}
        if piece.kind.word:
            spelt[plain.bare(piece)] = written(replace(piece, name=name, title=name))

        def follow(row: str) -> str:
            # A row at the margin names a piece of its own, unless it changes or removes one.
            if _PROSE.match(row) or re.match(r'\w+ +"', row):
                return row
            return _TOKENS.sub(lambda found: spelt.get(found[0].lower(), found[0]), row)

        return {
            file: "\n".join(map(follow, text.split("\n"))) if file.endswith(".wonder") else text
            for file, text in texts.items()
        }

    def _label(self, old: Document, new: Document) -> str:
        if old["name"] != new["name"]:
            return f"Renamed a {self._piece.kind.name}"
        changed = (key.replace("_", " ") for key in old | new if old.get(key) != new.get(key))
        return f"Changed the {listing(changed)} of {self._piece.title}"
