"""A booklet's content, apart from how it is set on paper or on a page."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, NamedTuple

from wondersmith.dsl.errors import Diagnostic
from wondersmith.dsl.text.messages import say
from wondersmith.editor.printing.face import Face, Signs


class Part(StrEnum):
    """Where a rule is told. The value is the heading that a designer writes for it."""

    INTRODUCTION = "Introduction"
    SETUP = "Setup"
    AGE_START = "Start of an Age"
    TURN = "Each turn"
    AGE_END = "End of an Age"
    TOKENS = "Tokens"
    HOUSE_RULES = "House rules"
    SCORING = "Scoring"
    PIECES = "Pieces"
    AID = "Player aid"

    @property
    def heading(self) -> str:
        return {
            Part.INTRODUCTION: lambda: say("Introduction"),
            Part.SETUP: lambda: say("Setup"),
            Part.AGE_START: lambda: say("Start of an Age"),
            Part.TURN: lambda: say("Each turn"),
            Part.AGE_END: lambda: say("End of an Age"),
            Part.TOKENS: lambda: say("Tokens"),
            Part.HOUSE_RULES: lambda: say("House rules"),
            Part.SCORING: lambda: say("Scoring"),
            Part.PIECES: lambda: say("Pieces"),
            Part.AID: lambda: say("Player aid"),
        }[self]()


class Span(NamedTuple):
    text: str
    style: Literal["", "strong", "em"] = ""


@dataclass(frozen=True)
class Line:
    """A paragraph, or an item of a list."""

    spans: tuple[Span, ...]
    signs: Signs = ()
    #: A bullet or a number.
    marker: str = ""
    #: Its signs stand in a column wide enough for several.
    wide: bool = False
    #: It is not so in the games that the pack builds on.
    new: bool = field(default=False, compare=False)

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


def line(text: str, lead: str = "", signs: Signs = (), marker: str = "") -> Line:
    """`lead` is a name that stands in bold before the text."""
    bold = (Span(f"{lead}. " if text else lead, "strong"),) if lead else ()
    return Line((*bold, Span(text)), signs, marker)


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Table:
    head: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    new: bool = field(default=False, compare=False)


Block = Line | Heading | Table
#: Blocks by the part of the rules that they belong to, or by a heading of the designer's own.
Parts = dict[Part | str, list[Block]]


class Chapter(NamedTuple):
    title: str
    blocks: list[Block]


@dataclass
class Booklet:
    title: str
    #: The author, the version and so on, in one line.
    byline: str
    rules: list[Chapter]
    #: Every piece in words. It starts on a page of its own.
    pieces: list[Chapter]
    #: What is printed besides the pieces: tokens, the player aid and the score pad.
    extras: list[Face]
    warnings: list[Diagnostic]

    def lines(self) -> Iterator[Line]:
        blocks = (block for chapter in (*self.rules, *self.pieces) for block in chapter.blocks)
        return (block for block in blocks if isinstance(block, Line))
