"""A file's text, and places in it as the protocol counts them."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lsprotocol import types
from pygls.workspace import PositionCodec

from wondersmith.dsl.errors import Place
from wondersmith.dsl.references import Span
from wondersmith.dsl.syntax.lines import LINE_BREAK, index_of_column

_WORD = re.compile(r'["“][^"”]*["”]?|\w+|.')


@dataclass(frozen=True)
class Document:
    """Our lines count from 1 and our indexes are of characters. The protocol's do neither."""

    uri: str
    path: Path
    text: str
    codec: PositionCodec

    @cached_property
    def rows(self) -> list[str]:
        # Not `splitlines`, which also breaks at characters that editors show within a line.
        return LINE_BREAK.split(self.text)

    def row(self, line: int) -> str:
        return self.rows[line - 1] if 0 < line <= len(self.rows) else ""

    def cursor(self, position: types.Position) -> tuple[int, int]:
        """A position's line and index."""
        row = [self.row(position.line + 1) + "\n"]
        found = self.codec.position_from_client_units(row, types.Position(0, position.character))
        return position.line + 1, min(found.character, len(row[0]) - 1)

    def position(self, line: int, index: int | None = None) -> types.Position:
        """Without an index, the end of the line."""
        return types.Position(line - 1, self.codec.client_num_units(self.row(line)[:index]))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.line, span.start), self.position(span.line, span.end))

    def whole(self) -> types.Range:
        return types.Range(self.position(1, 0), self.position(len(self.rows)))

    def range_at(self, place: Place) -> types.Range:
        """The word at a place; the whole line, if the place is the line's start."""
        line = min(max(place.line, 1), len(self.rows))
        row = self.row(line).rstrip()
        margin = len(row) - len(row.lstrip())
        start = max(min(index_of_column(row, place.column), len(row) - 1), margin)
        word = _WORD.match(row, start) if start > margin else None
        return self.range(Span(place.file, line, start, word.end() if word else len(row)))
