"""Works out what a file would do to a pack, and checks the result, before anything is written."""

import json
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from wondersmith.dsl import limits
from wondersmith.dsl.documents.pieces import block_text
from wondersmith.dsl.errors import Diagnostic, Place, WondersmithError, fault
from wondersmith.dsl.loader import inspect
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.storage.files import decode, with_line_ends_of, write_together
from wondersmith.dsl.storage.json_text import read_value
from wondersmith.dsl.syntax.formatter import format_text
from wondersmith.editor.authoring.findings import folded
from wondersmith.editor.sheets import delimited, merging, overrides, rewriting, workbooks
from wondersmith.editor.sheets.columns import Headings
from wondersmith.editor.sheets.destinations import Destination, header_text
from wondersmith.editor.sheets.entries import Blocks, Entry
from wondersmith.editor.sheets.grid import MOST_BYTES, Cell, Finding, Sheet
from wondersmith.editor.sheets.merging import Change, Outcome
from wondersmith.editor.sheets.reading import Reader
from wondersmith.editor.sheets.rewriting import Origins
from wondersmith.editor.sheets.source_map import Tracer
from wondersmith.editor.sheets.values import Values

#: The codes of warnings that something in the file was left out or may be misread.
LOSSES = ("unknown-column", "not-a-piece", "no-headings", "hidden", "encoding", "left-out")

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Options:
    #: Delete the pack's pieces that the file lacks, among the kinds that it has.
    prune: bool = False
    #: Of rows about another pack's pieces, keep only what differs.
    only_changes: bool = False
    #: The code page of a CSV file, where the guess is wrong.
    encoding: str = ""


@dataclass
class Plan:
    """An import that has not happened yet."""

    sheets: list[Sheet] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    #: Those about a cell are `Finding`s.
    diagnostics: list[Diagnostic] = field(default_factory=list)
    #: The new text of each file that changes.
    texts: dict[str, str] = field(default_factory=dict)
    #: The pack as it would be, and in it the pieces that are added or changed.
    program: Program | None = None
    pieces: list[Piece] = field(default_factory=list)

    @property
    def errors(self) -> list[Diagnostic]:
        """What bars the import. A deck that is short at some player counts does not."""
        return [d for d in self.diagnostics if d.severity == "error" and not d.players]

    @property
    def summary(self) -> str:
        counts = Counter(change.outcome for change in self.changes)
        return ", ".join(f"{counts[o]} {o}" for o in get_args(Outcome) if counts[o]) or "no pieces"

    def write(self) -> None:
        if self.errors:
            raise WondersmithError(*self.errors)
        paths = {Path(file): text for file, text in self.texts.items()}
        write_together({path: with_line_ends_of(path, text) for path, text in paths.items()})


def plan(data: bytes, file: str, into: Destination, options: Options | None = None) -> Plan:
    """What importing `data` would do. Every fault goes in `diagnostics`; none is raised."""
    result, options = Plan(), options or Options()
    try:
        if len(data) > MOST_BYTES:
            message = f"The file is larger than the limit of {MOST_BYTES:,} bytes."
            raise fault("limit", message, Place(file))
        if Path(file).suffix.lower() == ".json":
            _from_json(result, decode(data, file), file, into, options)
        else:
            _from_sheets(result, data, file, into, options)
    except WondersmithError as error:
        result.diagnostics += error.diagnostics
    found = sorted(dict.fromkeys(result.diagnostics), key=lambda d: (d.severity, d.place[:3]))
    result.diagnostics = found[: limits.DIAGNOSTICS]
    if result.errors:
        result.texts = {}
    return result


def _from_sheets(result: Plan, data: bytes, file: str, into: Destination, options: Options) -> None:
    values = Values(into.program)
    headings = Headings(into.program, values)
    if data.startswith(_OLD_EXCEL):
        message = "This is an old Excel file, or has a password. Save it as plain .xlsx or .csv."
        raise fault("unreadable", message, Place(file))
    if data.startswith(b"PK\x03\x04"):
        result.sheets, hidden = workbooks.read(data, file)
        cause = "This sheet is hidden, so it is left out."
        result.diagnostics += [
            Cell(file, tab).finding("hidden", cause, "warning") for tab in hidden
        ]
    else:
        text, result.diagnostics = delimited.text_of(data, file, options.encoding)
        result.sheets = [delimited.read(text, file, headings.count_in)]
    reader = Reader(headings, values)
    rows = reader.entries(result.sheets or [Sheet(file)])
    result.diagnostics += reader.findings
    if not rows and not result.errors:
        cause = "There are no pieces under the headings."
        result.diagnostics.append(Cell(file).finding("empty", cause, "warning"))
    _merge(result, rows, into, options, Blocks(into.program, values))


def _from_json(result: Plan, text: str, file: str, into: Destination, options: Options) -> None:
    document = read_value(text, file).value
    if isinstance(document, dict) and document and not {"uses", "setup"} & document.keys():
        # On the first line, so that every other keeps its number.
        text = text.replace("{", f'{{"uses": {json.dumps([p.name for p in into.pack.uses])},', 1)
    source = inspect([*into.beside, Path(file)], {Path(file): text})
    source.require_sound()
    pack, written = source.targets[-1], Blocks(source, Values(source))
    entries = {line: written.read(line) for line in pack.lines if line.word != "pack"}
    rows = [entry for entry in entries.values() if entry]
    if into.is_new:
        texts = [e.text() if e else f"{block_text(line)}\n" for line, e in entries.items()]
        header = header_text(pack.name, pack.uses, pack.about, pack.game)
        result.changes = [Change("added", None, row) for row in rows]
        result.texts = {str(into.path): "\n".join([header, *texts])}
        _check(result, into, {}, written)
        return
    if len(rows) < len(entries):
        message = "Only pieces are imported into a pack that exists. Its rules and tests stay."
        result.diagnostics.append(Diagnostic("left-out", message, Place(file), "warning"))
    blocks = Blocks(into.program, Values(into.program))
    _merge(result, [blocks.adopt(row) for row in rows], into, options, blocks)


def _merge(
    result: Plan, rows: list[Entry], into: Destination, options: Options, blocks: Blocks
) -> None:
    own = list(blocks.of(into.pack))
    rows, notes = overrides.as_changes(rows, own, into, only_changes=options.only_changes)
    result.diagnostics += notes
    result.changes = merging.compare(own, rows, prune=options.prune)
    texts, origins = rewriting.rewrite(into.pack.files, result.changes, into.home_of)
    result.texts = (into.pack.files if into.is_new else {}) | texts
    _check(result, into, origins, blocks)


def _check(result: Plan, into: Destination, origins: Origins, blocks: Blocks) -> None:
    for file, text in result.texts.items():
        if len(text.encode()) > limits.FILE_BYTES:
            message = f"This would be larger than the limit of {limits.FILE_BYTES:,} bytes."
            raise fault("limit", message, Place(file))
    program = into.checked(result.texts)
    tracer = Tracer(origins, into.pack.files | result.texts, blocks)
    found = [tracer.traced(each) for each in folded(program.diagnostics)]
    if unread := {each.place for each in result.errors}:
        # What could not be read is missing from the text, and that is not a second fault.
        cells = (each for each in found if isinstance(each, Finding) and each.cell.column)
        found = [each for each in cells if each.severity == "error" and each.place not in unread]
    result.diagnostics += found
    if result.errors:
        return
    result.program = program
    fresh = {change.new for change in result.changes if change.outcome in ("added", "changed")}
    result.pieces = [piece for piece in program.pieces if origins.get(piece.blame[:2]) in fresh]
    if into.is_new:
        [(file, text)] = result.texts.items()
        result.texts = {file: format_text(text, file, program.respelt.get(file))}
