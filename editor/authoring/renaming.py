"""Gives a piece or a declaration another name, wherever the checker found it named.

It changes no file, and needs no open project: the editor and the language server both call it.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import lru_cache

from wondersmith.dsl.errors import Place, fault
from wondersmith.dsl.program.pieces import Declared, Piece, fold
from wondersmith.dsl.program.program import Program, Target
from wondersmith.dsl.references import Reference, References, Span, replaced


def edits(program: Program, target: Target, name: str) -> dict[Span, str]:
    """What must stand in each span for `target` to be called `name`. Raises WondersmithError."""
    name, references = name.strip(), _references(program)
    definition = references.definition(target)
    if definition is None or definition.span.file not in _editable(program):
        raise fault("read-only", "Only what your own pack defines can be renamed.")
    if not name:
        raise fault("missing", "A name cannot be empty.")
    old = definition.written.strip()
    for error in program.errors:
        # Its names may be unresolved. A definition's own line is resolved whatever its errors.
        if error.place[:2] != definition.span[:2] and _holds(error.place.source, old):
            message = f"'{old}' may be named on a line that has an error. Mend that first."
            raise fault("broken", message, error.place)
    group = {*definition.targets, *(sides(target) if isinstance(target, Piece) else ())}
    return {each.span: each.renamed(old, name) for each in _only_to(program, group)}


def rename(program: Program, target: Target, name: str) -> dict[str, str]:
    """The new text of each file that names `target`."""
    return _rewritten(program, edits(program, target, name))


def rename_all(program: Program, names: Mapping[Piece, str]) -> dict[str, str]:
    """`rename`, for several pieces at once."""
    found = (edits(program, piece, name) for piece, name in names.items())
    return _rewritten(program, {span: text for each in found for span, text in each.items()})


def retitle(program: Program, piece: Piece, title: str) -> dict[str, str]:
    """The files that name a piece by its title, once a field has made that `title`."""
    return _rewritten(
        program,
        {
            each.span: each.renamed(piece.title, title)
            for each in _only_to(program, {piece})
            if not each.defines and f"{fold(each.written)} ".startswith(f"{fold(piece.title)} ")
        },
    )


def sides(piece: Piece) -> list[Piece]:
    """The piece, and those of its pack that differ from it only in what follows their name."""
    return [
        each
        for each in sorted(piece.namesakes, key=lambda each: each.serial)
        if each is piece
        or (
            each.pack is piece.pack
            and each.title != piece.title
            and all(each[name] == piece[name] for name in piece.kind.known_by)
        )
    ]


def require_same_meaning(before: Program, after: Program) -> None:
    """Refuse a new name that has taken over a line which meant something else."""
    old, new = _references(before), _references(after)
    for file in _editable(before):
        now = {place: _meaning(each) for place, each in _uses(new, file).items()}
        for place, was in _uses(old, file).items():
            if now.get(place) != _meaning(was):
                message = f"With that name, '{was.written}' would mean something else here."
                raise fault("duplicate", message, Place(file, was.span.line))


@lru_cache(maxsize=2)
def _references(program: Program) -> References:
    return References(program)


def _editable(program: Program) -> dict[str, str]:
    return {
        f: text for pack in program.packs if not pack.built_in for f, text in pack.files.items()
    }


def _holds(line: str, name: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(fold(name))}(?!\w)", fold(line)))


def _only_to(program: Program, group: Collection[Target]) -> list[Reference]:
    """A name that also means a piece outside the group stays, and means that piece."""
    inside = {part for each in group if isinstance(each, Piece) for part in each.walk()}
    return [
        each
        for each in _references(program).to(*group)
        if each.defines or all(t in group or t in inside for t in each.targets)
    ]


def _rewritten(program: Program, spans: Mapping[Span, str]) -> dict[str, str]:
    texts = _editable(program)
    by_file: dict[str, dict[Span, str]] = defaultdict(dict)
    for span, text in spans.items():
        if span.start == span.end:
            message = "It is also named here, where only you can rename it. Edit that as text."
            raise fault("read-only", message, Place(span.file, span.line))
        by_file[span.file][span] = text
    return {file: replaced(texts[file], found) for file, found in by_file.items()}


def _uses(references: References, file: str) -> dict[tuple[int, int], Reference]:
    """By line and position in it, which no renaming changes."""
    counts: dict[int, int] = defaultdict(int)
    uses = {}
    for each in references.in_file(file):
        if not each.defines:
            counts[each.span.line] += 1
            uses[each.span.line, counts[each.span.line]] = each
    return uses


def _meaning(reference: Reference) -> object:
    first = reference.targets[0]
    shared = len(reference.targets) > 1
    if isinstance(first, Declared):
        return type(first), first.pack.name, None if shared else first.place[:2]
    return type(first)
