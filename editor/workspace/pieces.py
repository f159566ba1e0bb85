"""Starts, copies, removes and restores pieces, by editing the open pack's text."""

from collections import Counter
from collections.abc import Mapping
from itertools import count

from wondersmith.dsl.documents.pieces import Document, to_document, to_text
from wondersmith.dsl.documents.revising import append_block, delete_block
from wondersmith.dsl.errors import fault
from wondersmith.dsl.program.pieces import Kind, Piece, fold
from wondersmith.dsl.syntax.tree import Line
from wondersmith.editor.workspace import blocks
from wondersmith.editor.workspace.forms.pieces import blank
from wondersmith.editor.workspace.project import Outcome, Project, own_texts

#: What is true of an original and would mislead on its copy.
_NOT_COPIED = ("aliases", "provisional")


def start(project: Project, kind: Kind) -> Piece | None:
    """A piece that is fit to play, with any word that it cannot do without."""
    name, fields = f"New {kind.name.replace('_', ' ')}", kind.fields.values()
    # An empty board or die breaks its game's rules, so those begin like the first there is.
    if kind.pieces and any(
        field.nested or (field.required and field.type.item) for field in fields
    ):
        return copy(project, kind.pieces[0], name)
    for field in fields:
        needed = field.type.kind
        if field.required and needed and needed.word and not needed.pieces:
            _add(project, needed, blank(needed), f"My {needed.name}")
            kind = project.drafted().kind(kind.name)
    return _add(project, kind, blank(kind), name)


def copy(project: Project, piece: Piece, name: str = "") -> Piece | None:
    document = {key: value for key, value in to_document(piece).items() if key not in _NOT_COPIED}
    if piece.pack not in project.drafted().targets:
        document.pop("picture", None)  # It lies in the other pack's folder.
    return _add(project, piece.kind, document, name or f"{piece.name} copy")


def remove(project: Project, piece: Piece) -> Outcome:
    """Delete a piece of the pack's own; take another pack's out of the game."""
    program = project.drafted()
    seen, changes = own_texts(program), blocks.layers(program, piece, "change")
    if piece.pack in program.targets and piece.line:
        texts = _without(seen, [*changes, piece.line])
    else:
        texts = _without(seen, changes)
        file = str(project.store.locate(home_of(project, piece.kind)))
        block = to_text(blocks.identity(piece), piece.kind, "remove")
        texts[file] = append_block(texts.get(file, ""), block)
    return project.apply(texts, seen=seen, label=f"Removed {piece.title}")


def restore(project: Project, piece: Piece) -> Outcome:
    """Make another pack's piece what that pack says, dropping this one's changes and removal."""
    program = project.drafted()
    own = [*blocks.layers(program, piece, "change"), *blocks.layers(program, piece, "remove")]
    if not own:
        message = f"'{piece.title}' is reached by a rule with a condition. Edit that as text."
        raise fault("no-block", message, piece.blame)
    seen = own_texts(program)
    return project.apply(_without(seen, own), seen=seen, label=f"Restored {piece.title}")


def home_of(project: Project, kind: Kind) -> str:
    """The file for a new block: beside the pack's other pieces of that kind, or by its header."""
    program = project.drafted()
    pack = program.targets[-1]
    places = [p.place for p in program.defined if p.pack is pack and p.kind.name == kind.name]
    names = Counter(project.name_of(place) for place in places or [pack.place])
    fitting = (name for name, _ in names.most_common() if name and name.endswith(".wonder"))
    return next(fitting, project.store.path.name if project.store.single else "pieces.wonder")


def _add(project: Project, kind: Kind, document: Document, name: str) -> Piece | None:
    taken = {fold(piece.name) for piece in project.drafted().defined}
    names = (f"{name} {n}" if n > 1 else name for n in count(1))
    name = next(each for each in names if fold(each) not in taken)
    block = to_text(document | {"name": name}, kind)
    project.append(home_of(project, kind), block, label=f"Added {name}")
    return next(
        (
            piece
            for piece in project.drafted().pieces
            if (piece.kind.name, piece.name) == (kind.name, name)
        ),
        None,
    )


def _without(texts: Mapping[str, str], lines: list[Line]) -> dict[str, str]:
    left = dict(texts)
    for line in sorted(lines, key=lambda line: -line.place.line):
        left[line.place.file] = delete_block(left[line.place.file], line)
    return left
