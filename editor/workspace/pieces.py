"""Starts, copies, removes and restores pieces, by editing the open pack's text."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import count
from typing import NamedTuple

from wondersmith.dsl.documents.pieces import Document, to_document, to_text
from wondersmith.dsl.documents.revising import append_block, delete_block, revise
from wondersmith.dsl.errors import fault
from wondersmith.dsl.program.pieces import Kind, Piece, fold
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.program.types import TEXT
from wondersmith.dsl.syntax.tree import Line
from wondersmith.editor.authoring import renaming
from wondersmith.editor.workspace import blocks, catalogue
from wondersmith.editor.workspace.forms.pieces import blank, part_kind
from wondersmith.editor.workspace.project import Outcome, Project, own_texts

#: What is true of an original and would mislead on its copy.
_NOT_COPIED = ("aliases", "provisional")
#: For a kind of which no piece has two sides yet.
_SIDES = ["A", "B"]


class Added(NamedTuple):
    piece: Piece | None
    outcome: Outcome


def start(project: Project, kind_name: str) -> Added:
    """A piece that is fit to play, with whatever it or the game cannot do without."""
    program = project.drafted()
    kind = next(each for each in catalogue.kinds(program) if each.name == kind_name)
    fields = kind.fields.values()
    name = _free_name(program, f"New {kind.name.replace('_', ' ')}")
    # An empty board or die breaks its game's rules, so those begin like the first there is.
    if kind.pieces and any(
        field.nested or (field.required and field.type.item) for field in fields
    ):
        return copy(project, (catalogue.typical(kind) or kind.pieces)[0], name)
    texts, document = own_texts(program), blank(kind) | {"name": name}
    for field in fields:
        needed = field.type.kind
        if field.required and needed and needed.word and not needed.pieces:
            document[field.name] = word = _free_name(program, f"My {needed.name}")
            _append(project, texts, blank(needed) | {"name": word}, needed)
    _append(project, texts, document, kind)
    return _add(project, program, texts, kind, name)


def copy(project: Project, piece: Piece, name: str = "") -> Added:
    program = project.drafted()
    texts, name = own_texts(program), name or _free_name(program, f"{piece.name} copy")
    _append(project, texts, _copied(program, piece) | {"name": name}, piece.kind)
    for holder, key, field in _holders_of_one_each(program, piece.kind):
        parts = to_document(holder)[key]
        like = next(part for part in parts if part[field] == piece.title)
        change = blocks.identity(holder) | {key: [*parts, like | {field: name}]}
        _append(project, texts, change, holder.kind, "change")
    return _add(project, program, texts, piece.kind, name)


def lacks_other_side(program: Program, piece: Piece) -> bool:
    """For a piece of the pack's own whose title ends in a text, such as a wonder's side."""
    titled = [piece.kind.fields[name].type for name in piece.kind.titled_by] == [TEXT]
    own = piece.line and not piece.line.pinned and piece.pack in program.targets
    return bool(titled and own and len(renaming.sides(piece)) == 1)


def add_other_side(project: Project, piece: Piece) -> Added:
    """A copy, directly below the piece. The two are told apart as the game's own pairs are."""
    program, kind, block = project.drafted(), piece.kind, piece.line
    assert block
    (field,) = kind.titled_by
    pairs = [[side[field] for side in renaming.sides(each)] for each in kind.pieces]
    pairs = [pair for pair in [*pairs, _SIDES] if len(pair) == 2]
    pair = next((pair for pair in pairs if piece[field] in pair), pairs[0])
    own = piece[field] or pair[0]
    other = pair[0] if own == pair[1] else pair[1]
    texts, document = own_texts(program), to_document(piece)
    if not piece[field]:
        texts |= renaming.retitle(program, piece, f"{piece.name} {own}")
    rows = texts[file := block.place.file].split("\n")
    added = to_text(_copied(program, piece) | {field: other}, kind).splitlines()
    rows[block.last_line : block.last_line] = ["", *added]
    texts[file] = revise("\n".join(rows), block, kind, document, document | {field: own})
    return _add(project, program, texts, kind, f"{piece.name} {other}")


def remove(project: Project, piece: Piece) -> Outcome:
    """Delete a piece of the pack's own; take another pack's out of the game."""
    program = project.drafted()
    seen, changes = own_texts(program), blocks.layers(program, piece, "change")
    if piece.pack in program.targets and piece.line:
        texts = _without(seen, [*changes, piece.line])
    else:
        texts = _without(seen, changes)
        _append(project, texts, blocks.identity(piece), piece.kind, "remove")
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


def _free_name(program: Program, name: str) -> str:
    taken = {fold(piece.name) for piece in program.defined}
    names = (f"{name} {n}" if n > 1 else name for n in count(1))
    return next(each for each in names if fold(each) not in taken)


def _copied(program: Program, piece: Piece) -> Document:
    document = {key: value for key, value in to_document(piece).items() if key not in _NOT_COPIED}
    if piece.pack not in program.targets:
        document.pop("picture", None)  # It lies in the other pack's folder.
    return document


def _holders_of_one_each(program: Program, kind: Kind) -> Iterator[tuple[Piece, str, str]]:
    """Pieces with one part for every piece of a kind, as a shipyard has a track for each fleet.

    Gives each with the field that lists those parts, and the field by which a part names its piece.
    """
    for holder in program.pieces if len(kind.pieces) > 1 else ():
        for key in (name for name, field in holder.kind.fields.items() if field.nested):
            for name, field in part_kind(holder.kind.fields[key]).fields.items():
                named = (part[name] for part in holder[key])
                if field.type.kind is kind and Counter(named) == Counter(kind.pieces):
                    yield holder, key, name


def _append(
    project: Project, texts: dict[str, str], document: Document, kind: Kind, verb: str = ""
) -> None:
    file = str(project.store.locate(home_of(project, kind)))
    texts[file] = append_block(texts.get(file, ""), to_text(document, kind, verb))


def _add(project: Project, seen: Program, texts: dict[str, str], kind: Kind, name: str) -> Added:
    outcome = project.apply(texts, seen=own_texts(seen), label=f"Added {name}")
    pieces = project.drafted().pieces
    found = (p for p in pieces if p.kind.name == kind.name and name in (p.name, p.title))
    return Added(next(found, None), outcome)


def _without(texts: Mapping[str, str], lines: list[Line]) -> dict[str, str]:
    left = dict(texts)
    for line in sorted(lines, key=lambda line: -line.place.line):
        left[line.place.file] = delete_block(left[line.place.file], line)
    return left
