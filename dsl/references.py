"""Where each name is defined and used, as the checker resolved it. Text is never matched.

A target is whatever a name can mean: a `Pack`, a `Piece`, a `Kind`, a `Field`, a rule, variable,
word, procedure, decision or action, or a `Local`. A line with an error may have only some of its
names resolved, so a caller that must find every use should first look at `program.errors`.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from wondersmith.dsl.program.pieces import Piece, fold
from wondersmith.dsl.program.program import Mention, Program, Target
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.builder import quote
from wondersmith.dsl.syntax.lines import LINE_BREAK, index_of_column


class Span(NamedTuple):
    """The characters `[start:end]` of a line of a file, as it is saved. Lines count from 1."""

    file: str
    line: int
    start: int
    end: int


@dataclass(frozen=True)
class Reference:
    #: With its quotation marks, if it has any.
    span: Span
    #: What stands there, without quotation marks or escapes.
    written: str
    #: Several, where the name means every piece that bears it.
    targets: tuple[Target, ...]
    defines: bool
    quoted: bool
    #: False in a JSON file, and in a text inside a text: the span is then only nearby.
    exact: bool

    def renamed(self, old: str, new: str) -> str:
        """What should stand in the span once the name `old` is `new`."""
        if not self.quoted:
            return new.lower().replace(" ", "_")
        # A title goes on after the name: "Tower A", or "Tower A floor 2" for a piece inside it.
        words, length = self.written.split(), len(fold(old).split())
        titled = fold(" ".join(words[:length])) == fold(old)
        return quote(" ".join([new, *words[length:]]) if titled else new)


class References:
    """An index of one program's names."""

    def __init__(self, program: Program) -> None:
        self._texts = {file: text for pack in program.packs for file, text in pack.files.items()}
        self._mentions: dict[str, list[Mention]] = defaultdict(list)
        for mention in program.mentions.values():
            if mention.targets:
                self._mentions[mention.line.place.file].append(mention)
        self._by_file: dict[str, list[Reference]] = {}

    @cached_property
    def _by_target(self) -> dict[Target, dict[Reference, None]]:
        found: dict[Target, dict[Reference, None]] = defaultdict(dict)
        for reference in (each for file in self._texts for each in self.in_file(file)):
            for target in reference.targets:
                for named in (target, *_holders(target, reference.written)):
                    found[named][reference] = None
        return found

    def to(self, *targets: Target) -> list[Reference]:
        """Every span that names one of the targets, their definitions included."""
        found = {each for target in targets for each in self._by_target.get(target, ())}
        return sorted(found, key=lambda each: each.span)

    def definition(self, target: Target) -> Reference | None:
        """None for what has no name of its own in any file, such as a nameless nested piece."""
        return next((r for r in self.to(target) if r.defines and target in r.targets), None)

    def in_file(self, file: str) -> list[Reference]:
        """In the order of the text. `file` is a key of `Pack.files`."""
        if file not in self._by_file:
            rows = LINE_BREAK.split(self._texts.get(file, ""))
            found = (_located(each, rows) for each in self._mentions[file])
            by_span = {(each.span, each.exact or each.targets): each for each in found}
            self._by_file[file] = sorted(by_span.values(), key=lambda each: each.span)
        return self._by_file[file]

    def at(self, file: str, line: int, index: int) -> Reference | None:
        """The name that a cursor is in, or just after."""
        on_line = (each for each in self.in_file(file) if each.exact and each.span.line == line)
        return next((r for r in on_line if r.span.start <= index <= r.span.end), None)


def replaced(text: str, edits: Mapping[Span, str]) -> str:
    """One file's text with some of its spans replaced. Its line breaks stay as they are."""
    starts = [0, *(found.end() for found in LINE_BREAK.finditer(text))]
    for span in sorted(edits, reverse=True):
        at = starts[span.line - 1]
        text = text[: at + span.start] + edits[span] + text[at + span.end :]
    return text


def _holders(target: Target, written: str) -> list[Piece]:
    """A nested piece's title starts with the name of the piece that holds it."""
    if isinstance(target, Piece) and target.parent and fold(written) != fold(target.name):
        return [target.parent, *_holders(target.parent, written)]
    return []


def _located(mention: Mention, rows: list[str]) -> Reference:
    line, node = mention.line, mention.node
    literal = re.match(r'"(?:\\.|[^"\\])*"', line.text[node.at :])
    written = node.written if isinstance(node, tree.Name) else node.value
    length = len(literal[0] if literal else written)
    place = line.locate(node.at)
    row = rows[place.line - 1]
    if line.pinned:
        start = end = max(place.column - 1, 0)
    else:
        start = index_of_column(row, place.column)
        end = index_of_column(row, place.column + length - 1) + 1
    span = Span(place.file, place.line, start, end)
    return Reference(span, written, mention.targets, mention.defines, bool(literal), start < end)
