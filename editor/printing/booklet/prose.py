"""Reads a designer's own account of their pack, from `booklet.md` in its folder."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from wondersmith.dsl.errors import Place
from wondersmith.dsl.program.pieces import Pack, fold
from wondersmith.dsl.storage.archives import BOOKLET
from wondersmith.dsl.storage.files import read_text
from wondersmith.dsl.text.messages import say_text
from wondersmith.editor.printing.booklet.document import Block, Heading, Line, Part, Parts, Span

MOST_BYTES = 200_000
# Links, pictures and HTML stay as the text that was typed.
_MARKDOWN = MarkdownIt("zero").enable(["heading", "lheading", "list", "emphasis", "escape"])
_EXPLAINS = re.compile(r"^[ \t]*explains *:(.*)$", re.IGNORECASE | re.MULTILINE)
_PARTS = {fold(part): part for part in Part} | {
    "set up": Part.SETUP,
    "set-up": Part.SETUP,
    "turn": Part.TURN,
    "a turn": Part.TURN,
}


@dataclass
class Prose:
    parts: Parts = field(default_factory=dict)
    #: The names of the rules that the prose stands for, each with the line that says so.
    explains: dict[str, Place] = field(default_factory=dict)


def path_of(pack: Pack) -> Path | None:
    """Where the pack's prose is, or would be."""
    if pack.folder is None:
        return None
    found = (path for path in pack.folder.glob("*.*") if path.name.lower() == BOOKLET)
    path = next(found, pack.folder / BOOKLET)
    return None if path.is_symlink() else path


def read(pack: Pack) -> Prose:
    path, prose = path_of(pack), Prose()
    if path is None or not path.is_file():
        return prose
    text = read_text(path, MOST_BYTES)
    for found in _EXPLAINS.finditer(text):
        place = Place(str(path), text.count("\n", 0, found.start()) + 1, source=found[0].strip())
        prose.explains |= dict.fromkeys(re.findall(r"\w+", found[1].lower()), place)
    part: Part | str = Part.INTRODUCTION
    # The level of the heading that began the part. A deeper heading stays inside it.
    level = "h6"
    for node in SyntaxTreeNode(_MARKDOWN.parse(_EXPLAINS.sub("", text))).children:
        title = node.children[0].content if node.type == "heading" else ""
        if known := _PARTS.get(fold(title).rstrip(":")):
            part, level = known, node.tag
        elif title and fold(title) == fold(pack.name) and not prose.parts:
            continue
        elif title and node.tag <= level:
            part, level = say_text(title), node.tag
        else:
            blocks = [Heading(say_text(title))] if title else _blocks(node)
            prose.parts.setdefault(part, []).extend(blocks)
    return prose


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
