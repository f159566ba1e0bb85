"""Reads a designer's own account of their pack, from `booklet.md` in its folder."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from wondersmith.dsl.errors import Diagnostic, Place, did_you_mean
from wondersmith.dsl.program.pieces import Pack, fold
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.storage.archives import BOOKLET
from wondersmith.dsl.storage.files import read_text
from wondersmith.dsl.text.messages import PLACEHOLDER, say_text
from wondersmith.editor.printing.booklet.document import Block, Heading, Line, Part, Parts, Span

MOST_BYTES = 200_000
# Links, pictures and HTML stay as the text that was typed.
_MARKDOWN = MarkdownIt("zero").enable(["heading", "lheading", "list", "emphasis", "escape"])
_EXPLAINS = re.compile(r"explains *:(.*)", re.IGNORECASE)
_PRINTS = re.compile(
    r"prints *: *(\d{1,3}) *[x×]? (?P<name>[^(]+)(?:\((?P<shows>.*)\)\.?)?", re.IGNORECASE
)
_PARTS = {fold(part): part for part in Part} | {
    "set up": Part.SETUP,
    "set-up": Part.SETUP,
    "turn": Part.TURN,
    "a turn": Part.TURN,
}


class Supply(NamedTuple):
    """Tokens that the prose asks for, such as those which stand for a pack's own variable."""

    name: str
    copies: int
    shows: str
    place: Place


@dataclass
class Prose:
    parts: Parts = field(default_factory=dict)
    #: The names of the rules that the prose stands for, each with the line that says so.
    explains: dict[str, Place] = field(default_factory=dict)
    #: The names that stand in braces, for the engine to fill in.
    figures: dict[str, Place] = field(default_factory=dict)
    #: What is said of single pieces, by their folded names.
    notes: dict[str, list[Block]] = field(default_factory=dict)
    supplies: list[Supply] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)


def path_of(pack: Pack) -> Path | None:
    """Where the pack's prose is, or would be."""
    if pack.folder is None:
        return None
    found = (path for path in pack.folder.glob("*.*") if path.name.lower() == BOOKLET)
    path = next(found, pack.folder / BOOKLET)
    return None if path.is_symlink() else path


def read(program: Program, pack: Pack) -> Prose:
    path, prose = path_of(pack), Prose()
    if path is None or not path.is_file():
        return prose
    text = read_text(path, MOST_BYTES)
    lines = text.split("\n")

    def place(index: int) -> Place:
        return Place(str(path), index + 1, source=lines[index].strip())

    for index, written in enumerate(lines):
        if found := _EXPLAINS.fullmatch(written.strip()):
            prose.explains |= dict.fromkeys(re.findall(r"\w+", found[1].lower()), place(index))
        elif found := _PRINTS.fullmatch(written.strip()):
            name = found["name"].strip(" .")
            prose.supplies.append(Supply(name, int(found[1]), found["shows"] or "", place(index)))
        prose.figures |= dict.fromkeys(PLACEHOLDER.findall(written), place(index))
        if found:
            lines[index] = ""

    chapter: Part | str = Part.INTRODUCTION
    # The level of the heading that began the chapter. A deeper heading stays inside it.
    level, piece = "h6", ""
    for node in SyntaxTreeNode(_MARKDOWN.parse("\n".join(lines))).children:
        title = node.children[0].content if node.type == "heading" else ""
        if known := _PARTS.get(fold(title).rstrip(":")):
            chapter, level, piece = known, node.tag, ""
        elif title and fold(title) == fold(pack.name) and not prose.parts:
            continue
        elif title and node.tag <= level:
            chapter, level, piece = say_text(title), node.tag, ""
        elif title and chapter is Part.PIECES:
            piece = fold(title)
            prose.warnings += _unknown_piece(program, title, place(node.map[0] if node.map else 0))
        elif piece:
            prose.notes.setdefault(piece, []).extend(_blocks(node, "–"))
        else:
            blocks = [Heading(say_text(title))] if title else _blocks(node)
            prose.parts.setdefault(chapter, []).extend(blocks)
    return prose


def _unknown_piece(program: Program, name: str, place: Place) -> Iterator[Diagnostic]:
    names = {piece.name for piece in program.defined}
    if fold(name) not in map(fold, names):
        message = f"There is no piece '{name}', so this is not printed.{did_you_mean(name, names)}"
        yield Diagnostic("stale", message, place, "warning")


def _blocks(node: SyntaxTreeNode, marker: str = "") -> list[Block]:
    if node.type == "inline":
        source = say_text(" ".join(node.content.split()))
        [inline] = SyntaxTreeNode(_MARKDOWN.parseInline(source)).children
        return [Line(tuple(_spans(inline, Span(""))), marker=marker)] if source else []
    blocks: list[Block] = []
    for index, child in enumerate(node.children):
        markers = {"bullet_list": "•", "ordered_list": f"{child.info}."}
        blocks += _blocks(child, markers.get(node.type, "" if index else marker))
    return blocks


def _spans(node: SyntaxTreeNode, outer: Span) -> list[Span]:
    if not node.children:
        return [outer._replace(text=node.content)]
    styled = {"strong": Span("", "strong"), "em": Span("", "em")}.get(node.type, outer)
    return [span for child in node.children for span in _spans(child, styled)]
