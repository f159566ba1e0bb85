"""Follows a fault in a pack's new text back to the cell that its line came from."""

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from wondersmith.dsl.errors import Diagnostic
from wondersmith.dsl.syntax.parser import parse
from wondersmith.dsl.syntax.tree import Line
from wondersmith.editor.sheets.entries import Blocks, Entry, holders
from wondersmith.editor.sheets.grid import Cell
from wondersmith.editor.sheets.rewriting import Origins


class Tracer:
    def __init__(self, origins: Origins, texts: Mapping[str, str], blocks: Blocks) -> None:
        self._origins, self._blocks = origins, blocks
        self._lines = {file: parse(texts[file], file).lines for file in {f for f, _ in origins}}

    def traced(self, diagnostic: Diagnostic) -> Diagnostic:
        file, number = diagnostic.place[:2]
        block = _holding(self._lines.get(file, []), number)
        entry = self._origins.get((file, block.place.line)) if block else None
        if not (block and entry and entry.row.row):
            return diagnostic
        entry, cell = self._cell(entry, block, number)
        cause = re.sub(rf"{re.escape(file)}:(\d+)(:\d+)?", self._address(file), diagnostic.message)
        if missing := re.search(r"needs a line '(\w+): \.\.\.', with (.*)", cause):
            cell = entry.cells.get(missing[1], cell)
            column = "here" if cell.column else f"in a column '{missing[1]}'"
            cause = f"{cause[: missing.start()]}needs {missing[2].rstrip('.')} {column}."
        finding = cell.finding(diagnostic.code, cause, diagnostic.severity)
        return replace(finding, players=diagnostic.players)

    def _address(self, file: str) -> Callable[[re.Match[str]], str]:
        def address(found: re.Match[str]) -> str:
            entry = self._origins.get((file, int(found[1])))
            return f"row {entry.row.row}" if entry else found[0]

        return address

    def _cell(self, entry: Entry, block: Line, number: int) -> tuple[Entry, Cell]:
        line = _holding(block.children, number)
        if line is None:
            return entry, entry.row
        if field := self._blocks.field_of(line, entry.kind):
            return entry, entry.cells.get(field.name, entry.row)
        for kind, holder in holders(entry.kind).items():
            alike = [each for each in block.children if each.word == kind.name]
            for each, part in zip(alike, entry.parts_in(holder), strict=False):
                if each is line:
                    return self._cell(part, line, number)
        own = entry.cells.get(line.word)
        return entry, own if own and own.text else entry.cells.get("effects", entry.row)


def _holding(lines: Sequence[Line], number: int) -> Line | None:
    at = bisect_right(lines, number, key=lambda line: line.place.line)
    return lines[at - 1] if at and number <= lines[at - 1].last_line else None
