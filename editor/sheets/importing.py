"""Works out what a file would do to a pack, and checks the result, before anything is written."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from wondersmith.dsl import limits
from wondersmith.dsl.documents.pieces import block_text
from wondersmith.dsl.errors import Diagnostic, Place, WondersmithError, fault, listing
from wondersmith.dsl.loader import inspect
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.storage.files import decode, with_line_ends_of, write_together
from wondersmith.dsl.storage.json_text import read_value
from wondersmith.dsl.syntax.formatter import format_text
from wondersmith.editor.authoring.findings import folded
from wondersmith.editor.sheets import (
    answers,
    delimited,
    json_rows,
    merging,
    overrides,
    renames,
    rewriting,
    workbooks,
)
from wondersmith.editor.sheets.answers import HEADINGS, Answer, Question, Questions
from wondersmith.editor.sheets.destinations import Destination, header_text
from wondersmith.editor.sheets.entries import Blocks, Entry
from wondersmith.editor.sheets.grid import MOST_BYTES, Cell, Finding, Sheet
from wondersmith.editor.sheets.known import Known
from wondersmith.editor.sheets.merging import Change, Outcome, whose
from wondersmith.editor.sheets.notes import Notes
from wondersmith.editor.sheets.reading import Reader
from wondersmith.editor.sheets.rewriting import Origins
from wondersmith.editor.sheets.source_map import Tracer
from wondersmith.editor.sheets.values import Values, name_key

#: The codes of warnings that something in the file was left out or may be misread.
LOSSES = (
    *("unknown-column", "not-a-piece", "no-headings", "hidden", "encoding", "left-out"),
    *("joined", "copy"),
)

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_MOST_NAMED = 3
#: The checker stops at its limit of errors, so prose that it faults is found in rounds.
_MOST_ROUNDS = 5


@dataclass(frozen=True)
class Options:
    #: Delete the pack's pieces that the file lacks, among the kinds that it has.
    prune: bool = False
    #: Of rows about another pack's pieces, keep only what differs.
    only_changes: bool = False
    #: The code page of a CSV file, where the guess is wrong.
    encoding: str = ""
    #: These overrule the answers that are kept with the pack, and are kept with them.
    answers: tuple[Answer, ...] = ()


@dataclass
class Plan:
    """An import that has not happened yet."""

    sheets: list[Sheet] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    #: Those about a cell are `Finding`s.
    diagnostics: list[Diagnostic] = field(default_factory=list)
    #: The new text of each file that changes.
    texts: dict[str, str] = field(default_factory=dict)
    #: The pack as it would be, and in it the pieces that are added or changed. While there are
    #: questions, it has what can be read without their answers.
    program: Program | None = None
    pieces: list[Piece] = field(default_factory=list)
    #: Each thing in the file that needs an answer, whether or not it has one yet.
    questions: list[Question] = field(default_factory=list)
    #: The pack's file of answers and its new text, if that changes.
    answers: dict[Path, str] = field(default_factory=dict)

    @property
    def errors(self) -> list[Diagnostic]:
        """What bars the import. A deck that is short at some player counts does not."""
        return [d for d in self.diagnostics if d.severity == "error" and not d.players]

    @property
    def summary(self) -> str:
        """What is replaced or taken away, and then how many pieces have each outcome."""
        taken: dict[str, list[str]] = {"replaces": [], "removes": [], "deletes": [], "takes": []}
        for change in self.changes:
            if piece := change.overrides:
                taken["removes" if change.entry.verb == "remove" else "replaces"] += [whose(piece)]
            elif change.outcome == "deleted":
                taken["deletes"].append(change.subject)
            if change.losses:
                taken["takes"].append(f"{_some(list(change.losses))} from {change.entry.title}")
        counts = Counter(change.outcome for change in self.changes if not change.overrides)
        counted = ", ".join(f"{counts[o]} {o}" for o in get_args(Outcome) if counts[o])
        said = [f"{verb} {_some(what)}" for verb, what in taken.items() if what]
        return "; ".join(filter(None, [*said, counted])) or "no pieces"

    def write(self) -> None:
        if self.errors:
            raise WondersmithError(*self.errors)
        paths = {Path(file): text for file, text in self.texts.items()} | self.answers
        write_together({path: with_line_ends_of(path, text) for path, text in paths.items()})

    def keep_answers(self) -> None:
        """The part of `write` that is left where the editor changes the pack's own files."""
        write_together({path: with_line_ends_of(path, text) for path, text in self.answers.items()})


def _some(items: list[str]) -> str:
    more = len(items) - _MOST_NAMED
    return listing(items[:_MOST_NAMED] + [f"{more} more"] * (more > 0))


def plan(data: bytes, file: str, into: Destination, options: Options | None = None) -> Plan:
    """What importing `data` would do. Every fault goes in `diagnostics`; none is raised."""
    result, options = Plan(), options or Options()
    try:
        if len(data) > MOST_BYTES:
            message = f"The file is larger than the limit of {MOST_BYTES:,} bytes."
            raise fault("limit", message, Place(file))
        if Path(file).suffix.lower() != ".json":
            _load_sheets(result, data, file, into, options)
            _from_sheets(result, into, options)
        else:
            text = decode(data, file)
            document = read_value(text, file).value
            if sheets := json_rows.read(document, file):
                result.sheets = sheets
                _from_sheets(result, into, options)
            else:
                _from_json(result, text, document, file, into, options)
    except WondersmithError as error:
        result.diagnostics += error.diagnostics
    found = sorted(dict.fromkeys(result.diagnostics), key=lambda d: (d.severity, d.place[:3]))
    result.diagnostics = found[: limits.DIAGNOSTICS]
    if result.errors:
        result.texts, result.answers = {}, {}
    return result


def _reader(into: Destination, options: Options) -> Reader:
    kept = answers.read(into.map_file) if into.map_file.exists() else []
    return Reader(into, Questions([*kept, *options.answers], answers.of_game(into.pack)))


def _load_sheets(result: Plan, data: bytes, file: str, into: Destination, options: Options) -> None:
    if data.startswith(_OLD_EXCEL):
        message = "This is an old Excel file, or has a password. Save it as plain .xlsx or .csv."
        raise fault("unreadable", message, Place(file))
    if data.startswith(b"PK\x03\x04"):
        sheets, hidden = workbooks.read(data, file)
        result.sheets = sheets or [Sheet(file)]
        cause = "This sheet is hidden, so it is left out."
        result.diagnostics = [Cell(file, tab).finding("hidden", cause, "warning") for tab in hidden]
    else:
        text, result.diagnostics = delimited.text_of(data, file, options.encoding)
        result.sheets = [delimited.read(text, file, _reader(into, options).headers.merit)]


def _from_sheets(result: Plan, into: Destination, options: Options) -> None:
    reader, loading = _reader(into, options), result.diagnostics
    rows, prose = reader.entries(result.sheets), set[Cell]()
    found = renames.find(rows, reader.known.own)
    renamed = renames.applied(found, rows, into) if found else into
    names = {row.row: block.name for block, row in found.items()}
    # Where a row still has the old name, a cell with that name means that row.
    borne = {name_key(row.name) for row in rows}
    followed = {name_key(old.name): row.name for old, row in found.items()}
    followed = {old: new for old, new in followed.items() if old not in borne}
    for round in range(_MOST_ROUNDS):
        if names or round:
            reader = _reader(renamed, options)
            reader.values.renamed |= followed
            rows = reader.entries(result.sheets, prose)
        result.diagnostics, result.questions = list(loading), list(reader.questions)
        _merge(result, rows, renamed, options, reader.known, reader.notes)
        faulty = {each.cell for each in result.errors if isinstance(each, Finding)}
        if not faulty & reader.filler.doubtful:
            break
        prose |= faulty & reader.filler.doubtful
    _tell_renames(result, names, into, renamed)
    _tell_questions(result, into, options)
    if not rows and not result.errors:
        cause = "There are no pieces under the headings."
        result.diagnostics.append(Cell(result.sheets[0].file).finding("empty", cause, "warning"))


def _tell_renames(result: Plan, names: dict[Cell, str], old: Destination, new: Destination) -> None:
    for change in result.changes:
        if change.new and change.old and (name := names.get(change.new.row)):
            change.outcome = "changed"
            change.details = (f"name: {name} → {change.new.name}", *change.details)
    files = old.files
    result.texts = {f: text for f, text in new.files.items() if text != files[f]} | result.texts
    if names and result.program:
        titles = {change.entry.title for change in result.changes if change.entry.row in names}
        shown = {*result.pieces, *(p for p in result.program.pieces if p.title in titles)}
        result.pieces = [piece for piece in result.program.pieces if piece in shown]


def _tell_questions(result: Plan, into: Destination, options: Options) -> None:
    if error := answers.unanswered(result.questions, into.map_file):
        result.diagnostics.append(error)
        return
    for each in result.questions:
        if each.topic == HEADINGS and not each.answer:
            cause = (
                f"{each.wording} The column is left out. To read it, say what it is on the"
                f" editor's Share page, or under [{HEADINGS}] in {into.map_file.name}."
            )
            result.diagnostics.append(each.cells[0].finding("unknown-column", cause, "warning"))
    kept = answers.read(into.map_file) if into.map_file.exists() else []
    if new := [each for each in options.answers if each.meaning and each not in kept]:
        result.answers = {into.map_file: answers.text_with(into.map_file, new)}


def _from_json(
    result: Plan, text: str, document: Any, file: str, into: Destination, options: Options
) -> None:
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
    known = Known(into.program, into.pack, Blocks(into.program, Values(into.program)))
    rows = [known.blocks.adopt(row) for row in rows]
    result.diagnostics += known.identify(rows)
    _merge(result, rows, into, options, known, Notes())


def _merge(
    result: Plan, rows: list[Entry], into: Destination, options: Options, known: Known, notes: Notes
) -> None:
    rows = overrides.as_changes(rows, known, notes, only_changes=options.only_changes)
    result.diagnostics += notes.findings
    result.changes = merging.compare(known.own, rows, prune=options.prune)
    texts, origins = rewriting.rewrite(into.pack.files, result.changes, into.home_of)
    result.texts = (into.pack.files if into.is_new else {}) | texts
    _check(result, into, origins, known.blocks)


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
    # A column that is missing is one fault, and not one for each row.
    columns = {re.sub(r"^.* needs (?=.* in a column)", "", d.message): d for d in reversed(found)}
    result.diagnostics += reversed(columns.values())
    if result.errors:
        return
    result.program = program
    fresh = {change.new for change in result.changes if change.outcome in ("added", "changed")}
    result.pieces = [piece for piece in program.pieces if origins.get(piece.blame[:2]) in fresh]
    if into.is_new:
        [(file, text)] = result.texts.items()
        result.texts = {file: format_text(text, file, program.respelt.get(file))}
