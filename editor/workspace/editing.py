"""Keeps a piece's form and its text in step."""

from contextlib import suppress

from wondersmith.dsl.documents.pieces import Document, to_document, to_text
from wondersmith.dsl.documents.revising import append_block, delete_block, revise
from wondersmith.dsl.errors import Diagnostic, WondersmithError, fault, listing
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.pieces import Piece, fold
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.tree import Line
from wondersmith.editor.authoring import renaming
from wondersmith.editor.workspace import blocks
from wondersmith.editor.workspace.forms import snapshots
from wondersmith.editor.workspace.forms.menus import Menus
from wondersmith.editor.workspace.forms.pieces import PieceForm
from wondersmith.editor.workspace.identity import Identities
from wondersmith.editor.workspace.pieces import home_of
from wondersmith.editor.workspace.project import Outcome, Project, own_texts
from wondersmith.editor.workspace.store import LOCK


class Editing:
    """The form of one piece. For another pack's piece, it writes a `change` into this pack."""

    def __init__(
        self, project: Project, piece: Piece, identities: Identities | None = None
    ) -> None:
        """`piece` is of the pack as it is drafted."""
        self._project, self._identities = project, identities or Identities({})
        program = project.drafted()
        self._identities.follow(program)
        self.id = self._identities.of(program, piece)
        self.form = PieceForm(Menus(program), piece.kind, to_document(piece))
        #: Why the name in the form was not taken.
        self.refusal: Diagnostic | None = None
        self._written = self.form.document()
        #: What the last step was about, and its number: more of the same is a part of it.
        self._last: tuple[str, int | None] = "", None
        self._first_name = piece.name
        self._look_at(program, piece)

    @property
    def clashed(self) -> bool:
        """Whether the form shows a version that waits in a clash."""
        return self._project.is_set_aside(self._texts)

    @property
    def unwritten(self) -> str:
        """What the form shows and no text holds yet."""
        if self.refusal:
            return f"The new name is not taken. {self.refusal.message}"
        if self.form.is_unfinished():
            return "A trigger or a choice is saved once something stands under it."
        if emptied := self.unwritable():
            return f"Until you add some {listing(emptied)}, the piece keeps those that it had."
        return "" if self.form.document() == self._written else "The last edit was not stored."

    def unwritable(self) -> list[str]:
        """What the form has emptied and a `change` cannot: giving none means keeping them."""
        new, lists = self.form.document(), ["effects", *self.form.parts]
        return [] if self.defines else [k for k in lists if k in self._written and k not in new]

    def apply(self) -> Outcome:
        """Write whatever was changed in the form. A new name is a step of its own, the last."""
        with LOCK:
            fields, name = self._write_fields(), self._write_name()
        return name or fields or Outcome("unchanged")

    def refresh(self) -> bool:
        """Take in edits from elsewhere. Controls that still say the same stay the same widgets.

        False if the piece is gone.
        """
        program = self._project.drafted()
        if own_texts(program) == self._texts or self.clashed:
            return True
        self._identities.follow(program)
        if (piece := self._identities.find(program, self.id)) is None:
            return False
        old, document = self.form, to_document(piece)
        same_name = piece.name == self._written["name"]
        same = document | {"name": self.piece.name} == to_document(self.piece)
        if not (same and same_name and (old.is_unfinished() or self.unwritable())):
            self.form = PieceForm(Menus(program), piece.kind, document)
            self._written = self.form.document()
            kept = snapshots.restore(self.form, snapshots.take(old))
            self.form.folded |= {n for n in old.folded if self.form.fields.get(n) in kept}
            if same_name:
                self.form.name = old.name
        self._look_at(program, piece)
        return True

    def under_name(self, name: str) -> tuple[Program, Piece] | None:
        """The pack and the piece as they would be with a name that is still being typed."""
        with suppress(WondersmithError):
            _, program, piece = self._renamed(name)
            return program, piece
        return None

    def _look_at(self, program: Program, piece: Piece) -> None:
        self.program, self.piece, self._texts = program, piece, own_texts(program)
        self._block = blocks.own_block(program, piece)
        self.defines = self._block is not None and self._block is piece.line
        own = piece.pack in program.targets
        #: What says which piece a `change` is about, and so cannot be changed by it.
        self.fixed = (
            set() if self.defines else set(blocks.identity(piece)) - ({"name"} if own else set())
        )

    def _write_fields(self) -> Outcome | None:
        old = self._written
        new = self.form.document() | {key: old[key] for key in ("name", *self.unwritable())}
        changed = [key for key in old | new if old.get(key) != new.get(key)]
        if not changed:
            return None
        texts = self._defined(old, new) if self.defines else self._changed(old, new, changed)
        what = listing(key.replace("_", " ") for key in changed)
        outcome = self._step(texts, self._texts, what, f"Changed the {what} of {self.piece.title}")
        self._written = new
        program = self._project.preview(self._texts | texts)
        if piece := self._identities.find(program, self.id):
            self._look_at(program, piece)
        return outcome

    def _write_name(self) -> Outcome | None:
        name, self.refusal = self.form.name.value.strip(), None
        if name == self._written["name"]:
            return None
        before = self._project.drafted()
        try:
            texts, after, _ = self._renamed(name)
            renaming.require_same_meaning(before, after)
        except WondersmithError as error:
            self.refusal = error.diagnostics[0]
            return None
        if not self._continues("name"):
            self._first_name = self._written["name"]
        label = f"Renamed the {self.piece.kind.name.replace('_', ' ')} {self._first_name} to {name}"
        outcome = self._step(texts, own_texts(before), "name", label)
        self._written |= {"name": name}
        self.refresh()
        return outcome

    def _renamed(self, name: str) -> tuple[dict[str, str], Program, Piece]:
        """Made from the pack as it is now, since another tab may have named the piece since."""
        project, before = self._project, self._project.drafted()
        piece = self._identities.find(before, self.id)
        if piece is None or self.clashed:
            raise fault("clash", "First settle the two versions.")
        texts = renaming.rename(before, piece, name)
        after = project.preview(texts)
        if errors := project.new_errors(after, lambda: before):
            raise WondersmithError(*errors)
        renamed = next(p for p in after.pieces if p.line and p.place[:2] == piece.place[:2])
        return texts, after, renamed

    def _continues(self, subject: str) -> bool:
        return self._last == (subject, self._project.store.history.joinable())

    def _step(
        self, texts: dict[str, str], seen: dict[str, str], subject: str, label: str
    ) -> Outcome:
        joins = self._last[1] if self._last[0] == subject else None
        outcome = self._project.apply(texts, seen=seen, label=label, joins=joins)
        self._last = subject, outcome.step
        return outcome

    def _defined(self, old: Document, new: Document) -> dict[str, str]:
        piece, block = self.piece, self._block
        assert block
        title = " ".join([piece.name, *(str(new[n]) for n in piece.kind.titled_by if new.get(n))])
        same_title = fold(title) == fold(piece.title)
        texts = {} if same_title else renaming.retitle(self.program, piece, title)
        file = block.place.file
        return texts | {
            file: revise(texts.get(file, self._texts[file]), block, piece.kind, old, new)
        }

    def _changed(self, old: Document, new: Document, changed: list[str]) -> dict[str, str]:
        """A `change` holds what it held and what differs now, but not what has been set back."""
        piece, block = self.piece, self._block
        defaults = {name: plain.to_json(f.default) for name, f in piece.kind.fields.items()}
        held = {self._aspect(line) for line in block.children} if block else set()
        before = {key: value for key, value in (defaults | old).items() if key in held}
        after = {key: value for key, value in (defaults | new).items() if key in {*held, *changed}}
        texts = self._as_change(before, after)
        if block is None:
            return texts
        original, edited = (defaults | self._document(t) for t in (self._as_change({}, {}), texts))
        set_back = {key for key in changed if original.get(key) == edited.get(key)}
        return self._as_change(before, {k: v for k, v in after.items() if k not in set_back})

    def _as_change(self, before: Document, after: Document) -> dict[str, str]:
        block, kind, identity = self._block, self.piece.kind, blocks.identity(self.piece)
        if block is None:
            file = str(self._project.store.locate(home_of(self._project, kind)))
            change = to_text(identity | after, kind, "change")
            return {file: append_block(self._texts.get(file, ""), change)}
        file = block.place.file
        if after.keys() <= identity.keys():
            return {file: delete_block(self._texts[file], block)}
        return {file: revise(self._texts[file], block, kind, identity | before, identity | after)}

    def _document(self, texts: dict[str, str]) -> Document:
        program = self._project.preview(self._texts | texts)
        piece = self._identities.find(program, self.id)
        return to_document(piece) if piece else {}

    def _aspect(self, line: Line) -> str:
        """The key of a document that a line under the block belongs to."""
        piece = self.piece
        if line in piece.effects.lines:
            return "effects"
        here = (n for n, place in piece.given.items() if place[:2] == line.place[:2])
        return next(here, line.node.name.key if isinstance(line.node, tree.Field) else "")
