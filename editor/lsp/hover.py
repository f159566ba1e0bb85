"""What a name means, and what a piece or one of its lines says to players."""

import re
from collections.abc import Iterator

from wondersmith.dsl.program.behaviour import Effect, Procedure, Rule
from wondersmith.dsl.program.code import Local
from wondersmith.dsl.program.inspection import all_lines
from wondersmith.dsl.program.pieces import Declared, Pack, Piece
from wondersmith.dsl.program.plain import describe
from wondersmith.dsl.program.program import Program, Target
from wondersmith.dsl.references import Reference
from wondersmith.dsl.syntax.builder import quote
from wondersmith.dsl.text import wording
from wondersmith.editor.lsp.packs import Loaded
from wondersmith.editor.workspace.forms.menus import gist

#: A name that many pieces bear shows only the first few.
_MOST = 4


def markdown(loaded: Loaded, name: Reference) -> str:
    definitions = (loaded.references.definition(each) for each in name.targets[:_MOST])
    # What a piece implies, such as its chain symbol, is defined by that piece's own name.
    meant = (d.targets[0] if d else t for d, t in zip(definitions, name.targets, strict=False))
    sections = ["\n\n".join(filter(None, _about(each))) for each in dict.fromkeys(meant)]
    if isinstance(name.targets[0], Effect | Procedure | Rule) and not name.defines:
        sections[:0] = filter(None, [_plain(_sentence(loaded.program, name))])
    return "\n\n---\n\n".join(sections)


def _sentence(program: Program, name: Reference) -> str:
    """What the line says to players, if the name is what that line uses."""
    for effects in program.all_effects():
        for line in all_lines(effects.printed):
            if line.line.place[:2] == name.span[:2] and line.subject is name.targets[0]:
                (worded,) = wording.lines([line])
                return "" if worded.fault else worded.text
    return ""


def _about(target: Target) -> Iterator[str]:
    match target:
        case Local():
            yield _code(f"{target.name}: {target.type}")
        case Pack():
            yield _code(f"pack {quote(target.name)}")
            yield _plain(target.about.get("about", ""))
        case Piece():
            yield from _piece(target)
        case Declared():
            yield _code(target.place.source.strip())
            yield _plain(target.doc)
            if isinstance(target, Effect | Procedure | Rule) and target.says:
                yield _plain(f"Reads: “{gist(target)}”")


def _piece(piece: Piece) -> Iterator[str]:
    fields = (name for name in piece.given if not piece.kind.fields[name].nested)
    lines = [f"  {name}: {describe(piece[name])}" for name in fields if name != "text"]
    yield _code("\n".join([f"{piece.kind.name} {quote(piece.title)}", *lines]))
    yield _plain(piece.line.doc if piece.line else "")
    for part in piece.walk():
        said = part["text"] or " ".join(wording.sentences(part))
        label = "" if part is piece else f"{part.kind.name.capitalize()} {part.number}: "
        yield _plain(said and label + said)
    if piece.removed_by:
        yield _plain(f"Removed by {piece.removed_by.name}.")


def _code(text: str) -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}wonder\n{text}\n{fence}"


def _plain(text: str) -> str:
    """A pack's text stays text: it makes no link, picture or heading."""
    return re.sub(r"[\\`*_\[\]<>#|~&]", r"\\\g<0>", " ".join(text.split()))
