"""Turns the rows of sheets into entries, noting every cell that cannot be read."""

import re
from collections.abc import Collection, Iterator, Sequence

from wondersmith.dsl.errors import did_you_mean, listing
from wondersmith.dsl.program.pieces import Kind, fold
from wondersmith.editor.sheets import chains, copies
from wondersmith.editor.sheets.answers import HEADINGS, NAMES, Question, Questions
from wondersmith.editor.sheets.columns import FRAME, JOINED, PLAYERS, Headings
from wondersmith.editor.sheets.completing import Completer
from wondersmith.editor.sheets.delimited import unshielded
from wondersmith.editor.sheets.destinations import Destination
from wondersmith.editor.sheets.entries import ROW_ID, VERBS, Blocks, Entry, holders
from wondersmith.editor.sheets.filling import Filler
from wondersmith.editor.sheets.grid import Cell, Sheet
from wondersmith.editor.sheets.growth import within_limits
from wondersmith.editor.sheets.headers import Column, Header, Headers
from wondersmith.editor.sheets.known import Known, telling
from wondersmith.editor.sheets.nesting import nest
from wondersmith.editor.sheets.notes import Notes
from wondersmith.editor.sheets.values import (
    UnclearError,
    Values,
    as_name,
    is_blank,
    name_key,
    tidy,
    whole_number,
)

_NO_HEADINGS = "No row of headings was found. It needs a column 'name', and one for each field."
_FAILED = re.compile(r"#(DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|ERROR!)$")

Cells = dict[Column, Cell]


class Reader:
    """One reading of a file's sheets, for one pack."""

    def __init__(self, into: Destination, questions: Questions) -> None:
        self.questions, self.notes = questions, Notes()
        self.values = Values(into.program, questions)
        self.known = Known(into.program, into.pack, Blocks(into.program, Values(into.program)))
        self._headings = Headings(into.program, self.values, questions)
        self.headers = Headers(self._headings, questions, self.notes.findings)
        self.filler = Filler(self._headings, self.values, questions, self.notes)
        self._taken: set[Entry] = set()

    def entries(self, sheets: Sequence[Sheet], prose: Collection[Cell] = ()) -> list[Entry]:
        """The pieces that are not nested, each with its parts. The cells in `prose` are no code."""
        found = (row for sheet, header in self._headed(sheets) for row in self._rows(sheet, header))
        rows = list(within_limits(found, self.known))
        self.values.new_names = {name_key(row.name): row.name for row in rows if row.name}
        self.values.new_words = {name_key(row.name) for row in rows if row.kind.word}
        self.filler.fill([entry for row in rows for entry in (row, *row.parts)], prose)
        rows = self.known.without_done(rows)
        self.notes.findings += self.known.identify([row for row in rows if not row.kind.nested])
        rows = copies.merged(rows, self.notes)
        rows = nest(rows, self.notes.findings, self.values.renamed)
        copies.count(rows, self.questions, self.notes)
        completer = Completer(self._headings, self.values, self.questions, self.notes)
        for row in rows:
            completer.complete(row)
        rows += chains.reverse(rows, self.known, self.values, self.notes)
        return self._ready(rows)

    def _headed(self, sheets: Sequence[Sheet]) -> Iterator[tuple[Sheet, Header]]:
        headers = [self.headers.find(sheet, guess=False) for sheet in sheets]
        if not any(headers):
            headers = [self.headers.find(sheet, guess=True) for sheet in sheets]
        usable = [header if header and header.names_pieces else None for header in headers]
        if not any(usable):
            if not self._require_headings():
                raise sheets[0].cell().fault("no-headings", _NO_HEADINGS)
            return
        for sheet, header in zip(sheets, usable, strict=True):
            if header:
                yield sheet, header
            elif sheet.rows:
                cause = f"This sheet is left out. {_NO_HEADINGS}"
                self.notes.warn(sheet.cell(), "no-headings", cause)

    def _require_headings(self) -> bool:
        """Something is missing, and may be under an unknown heading, if there is one."""
        unknown = [each for each in self.questions if each.topic == HEADINGS and not each.answer]
        for question in unknown:
            question.needed = True
        return bool(unknown)

    def _ready(self, rows: list[Entry]) -> list[Entry]:
        """The rows that do not wait for an answer, so that those can be shown meanwhile."""

        def waits(row: Entry) -> bool:
            required = (key for key, field in row.kind.fields.items() if field.required)
            missing = [] if row.verb or row.was else [k for k in required if k not in row.values]
            asked = self.filler.unanswered[row]
            return any(
                k in asked or (k not in row.cells and self._require_headings()) for k in missing
            )

        waiting = {row for row in rows if waits(row)}
        ready = [row for row in rows if row not in waiting]
        chains.unlink(ready, {row.name for row in waiting})
        return ready

    def _rows(self, sheet: Sheet, header: Header) -> Iterator[Entry]:
        headings, usual = sheet.rows[header.row], self._usual_kinds(sheet, header)
        above: Entry | None = None
        for number, texts in sheet.rows.items():
            if number <= header.row or texts == headings:
                continue
            beyond = (at for at, text in enumerate(texts, 1) if at > header.width and text.strip())
            if stray := next(beyond, 0):
                self._stray(sheet.cell(number, stray))
                if not sheet.name:
                    continue
            columns = (c for c in header.columns if (number, c.number) not in sheet.absent)
            cells = {column: self._cell(sheet, number, column) for column in columns}
            if above and self._continues(above, sheet, cells):
                continue
            with self.notes.about(sheet.cell(number)):
                if entry := self._entry(sheet.cell(number), cells, usual, above):
                    above = above if entry.kind.nested else entry
                    yield entry

    def _stray(self, cell: Cell) -> None:
        if cell.sheet:
            self.notes.warn(cell, "unknown-column", "This cell has no heading, so it is left out.")
            return
        with self.notes.about(cell):
            raise UnclearError(
                "This row has more cells than there are headings. A cell that holds a comma or"
                " other separator needs quotation marks around it."
            )

    def _cell(self, sheet: Sheet, number: int, column: Column) -> Cell:
        cell = sheet.cell(number, column.number, column.heading)
        if not cell.text:
            return cell
        failed = f"The formula here has failed, with {cell.text}." * bool(_FAILED.match(cell.text))
        if cause := failed or sheet.spoilt.get((number, column.number)):
            with self.notes.about(cell):
                raise UnclearError(cause)
            return cell._replace(text="?" if column.meaning.key == "name" else "")
        # The margin of the first effect says how the others are nested.
        margin = re.match(r"[ \t]*", cell.text) if column.meaning.key == "effects" else None
        text = unshielded(tidy(cell.text))
        return cell._replace(text=margin[0] + text if margin and "\n" in text else text)

    def _continues(self, above: Entry, sheet: Sheet, cells: Cells) -> bool:
        """Join to a piece a row that its merged name spans, or that has only more effects."""
        own = _by_label(cells)
        if "name" not in own or any(c.meaning.kind and c.meaning.key != "name" for c in cells):
            return False
        name = own["name"]
        merged = (name.row, name.column) in sheet.merged
        more = {
            key: cell
            for key, cell in own.items()
            if not is_blank(cell.text) and (cell.row, cell.column) not in sheet.merged
        }
        if merged:
            same = (k for k, cell in above.cells.items() if k in more and more[k].text == cell.text)
            more = {key: more[key] for key in more.keys() - (set(same) - {PLAYERS})}
        elif name.text or not more or holders(above.kind) or name.row - 1 not in sheet.rows:
            return False
        lists = ("list", "bag") if merged else ("list",)
        for key in more:
            field = above.kind.fields.get(key)
            adds = field.type.name in lists if field else key in self._headings.words
            if not (adds or key in JOINED or (merged and is_blank(above.cells[key].text))):
                return False
        for key, cell in more.items():
            above.cells[key] = _joined(above.cells.get(key), cell)
        if not merged:
            cause = f"This row has no name, so it is read as more of '{above.name}'."
            self.notes.warn(sheet.cell(name.row), "joined", cause)
        return True

    def _usual_kinds(self, sheet: Sheet, header: Header) -> list[Kind]:
        """What a row may be if it does not say: by the headings, the tab's name, or the fields."""
        meanings = [column.meaning for column in header.columns]
        named = [each.kind for each in meanings if each.key == "name" and not each.part]
        if kind := next(filter(None, [*named, self._headings.kind(sheet.name)]), None):
            return [kind]
        keys = {each.key for each in meanings if not each.part}
        parts = {each.kind for each in meanings}
        fits = {
            kind: len(keys & kind.fields.keys()) + 2 * len(parts & holders(kind).keys())
            for kind in self._headings.kinds.values()
            if not kind.nested and not kind.word
        }
        return [kind for kind, fit in fits.items() if fit == max(fits.values())]

    def _entry(
        self, row: Cell, cells: Cells, usual: list[Kind], above: Entry | None
    ) -> Entry | None:
        filled = [cell for cell in cells.values() if not is_blank(cell.text)]
        own = self._own(cells)
        said, name = own.get("kind", row), own.get("name", row)
        if not filled:
            return None
        # Under columns for its parts, a piece needs more than a name.
        is_bare = filled == [name] and any(column.meaning.part for column in cells)
        is_remark = len(filled) == 1 and self._is_remark(filled[0], own, usual)
        if is_bare or is_remark or _is_total(filled):
            cause = f"'{filled[0].text[:60]}' does not describe a piece, so this row is left out."
            self.notes.warn(row, "not-a-piece", cause)
            return None
        with self.notes.about(said):
            verb, kind = self._kind(own, usual, above)
            entry = Entry(kind, as_name(name.text), verb, row=row, cells=own)
            entry.parts = [*_beside(entry, cells), *self._numbered(entry, cells, above)]
            with self.notes.about(name):
                if not entry.name and not kind.nested:
                    raise UnclearError(f"This {kind.name} has no name.")
                if other := not verb and self.questions.given(NAMES, entry.name):
                    wording = f"Another name for '{entry.name}'"
                    self.questions.ask(Question(NAMES, entry.name, wording, [], False), name)
                    entry.name = self.values.renamed[name_key(entry.name)] = as_name(other)
                return entry
        return None

    def _own(self, cells: Cells) -> dict[str, Cell]:
        """The cells about the row's own piece, each as its answer has it, if there is one."""
        own = _by_label({c: cell for c, cell in cells.items() if not c.meaning.part})
        for column in (each for each in cells if each.meaning.or_kind and not each.meaning.part):
            text = cells[column].text
            answered = self.questions.given("kind", text) or self.questions.standard("kind", text)
            if (answered or self._headings.thing_kind(text)) and "kind" not in own:
                own["kind"] = own.pop(column.meaning.key)
        for key, cell in list(own.items()):
            if cell.text and key not in ("name", "effects"):
                self.filler.answered(own, key)
        return own

    def _is_remark(self, only: Cell, own: dict[str, Cell], usual: list[Kind]) -> bool:
        """A subtitle or a footnote, and not a piece that needs no more than its kind or name."""
        if only is own.get("kind"):
            kind = self._headings.kind(only.text)
            return not (kind and kind.nested)
        if only is not own.get("name"):
            return only not in (own.get("number"), own.get("parent"))
        needy = all(any(field.required for field in kind.fields.values()) for kind in usual)
        return needy and not any(not each.piece for each in self.known.named(only.text))

    def _kind(
        self, own: dict[str, Cell], usual: list[Kind], above: Entry | None
    ) -> tuple[str, Kind]:
        text = fold(own["kind"].text) if "kind" in own else ""
        first, _, rest = text.partition(" ")
        verb, word = (first, rest) if first in VERBS else ("", text)
        known = self._headings.kinds
        if is_blank(word):
            found = self._known_kind(own, usual, above)
            if found is None and len(usual) != 1:
                options = listing([kind.name for kind in usual] or known, "or")
                raise UnclearError(f"Say in a column 'kind' what this row is: {options}.")
            return (verb or found[0], found[1]) if found else (verb, usual[0])
        kind = self._headings.kind(word)
        if kind is None:
            hint = did_you_mean(word, known) or " Does the pack use the one that has this kind?"
            wording = f"There is no kind of piece '{word[:60]}'.{hint}"
            self.filler.wait_for(
                Question("kind", own["kind"].text, wording, list(known)), own["kind"]
            )
        if verb and kind.nested:
            raise UnclearError(f"A {kind.name} is changed with the piece that it is part of.")
        return verb, kind

    def _known_kind(
        self, own: dict[str, Cell], usual: list[Kind], above: Entry | None
    ) -> tuple[str, Kind] | None:
        """The verb and kind of a row that gives neither, by what the packs have of its name."""
        filled = {key.partition(" ")[0] for key, cell in own.items() if cell.text}
        if filled & {"parent", "number"} and not any(kind.nested for kind in usual):
            parent = self.known.named(own["parent"].text) if "parent" in own else []
            outer = [*(each.kind for each in parent), *([above.kind] if above else [])]
            inner = next(filter(None, map(holders, outer)), {})
            if len(inner) == 1 and not (
                "number" in own and self._headings.kind(own["number"].heading)
            ):
                return "", next(iter(inner))
        fields = filled - {*FRAME} - self._headings.words
        said = filled - {*FRAME} | filled & {"effects"}
        name = own["name"].text if "name" in own else ""
        fitting = [
            each
            for each in (*self.known.layers(name), *self.known.named(name))
            if fields <= each.kind.fields.keys()
            and (said == each.values.keys() & own.keys() or not (each.verb or each.kind.word))
            and (
                each.kind in usual
                or len(usual) > 1
                or not each.piece
                or ROW_ID in own
                or not fields
            )
        ]
        found = next(
            (each for each in fitting if each not in self._taken), next(iter(fitting), None)
        )
        self._taken.update(filter(None, [found]))
        return (found.verb, found.kind) if found else None

    def _numbered(self, entry: Entry, cells: Cells, above: Entry | None) -> Iterator[Entry]:
        """The part that a row is about, where a column such as "Stage" gives its number."""
        for column, cell in cells.items():
            kind = column.meaning.kind
            if column.meaning.key != "number" or kind not in holders(entry.kind) or not kind:
                continue
            del entry.cells["number"]
            if not entry.name and above:
                entry.name = above.name
            for key in telling(entry.kind) if above and above.name == entry.name else ():
                if above and key in above.cells and not entry.cells.get(key, cell).text:
                    entry.cells[key] = above.cells[key]
            text = fold(cell.text).removeprefix(kind.name).strip()
            if is_blank(text) or not (position := whole_number(text)):
                continue
            loose = {each.meaning.label for each in cells if each.meaning.loose}
            effects = {"effects", *self._headings.words - loose}
            keys = [k for k in entry.cells if k.partition(" ")[0] in {*kind.fields, *effects}]
            own = {key: entry.cells.pop(key) for key in keys}
            yield Entry(kind, row=entry.row, cells=own, position=position)


def _is_total(filled: list[Cell]) -> bool:
    sums = all(re.fullmatch(r"[\d.,]+", cell.text) for cell in filled[1:])
    return sums and fold(filled[0].text).strip(":") in ("total", "totals", "sum")


def _joined(earlier: Cell | None, cell: Cell) -> Cell:
    if earlier is None or is_blank(earlier.text):
        return cell
    return earlier if is_blank(cell.text) else earlier._replace(text=f"{earlier.text}\n{cell.text}")


def _by_label(cells: Cells) -> dict[str, Cell]:
    found: dict[str, Cell] = {}
    for column, cell in cells.items():
        label = column.meaning.label
        found[label] = _joined(found.get(label), cell)
    return found


def _beside(entry: Entry, cells: Cells) -> Iterator[Entry]:
    """The parts that stand in their piece's own row, under headings such as "Stage 2 cost"."""
    parts: dict[tuple[int, Kind], Cells] = {}
    for column, cell in cells.items():
        if column.meaning.part and column.meaning.kind:
            parts.setdefault((column.meaning.part, column.meaning.kind), {})[column] = cell
    for (position, kind), columns in parts.items():
        own = _by_label(columns)
        if kind in holders(entry.kind):
            name = as_name(own["name"].text) if "name" in own else ""
            yield Entry(kind, name, row=entry.row, cells=own, position=position)
        elif not all(is_blank(cell.text) for cell in own.values()):
            raise UnclearError(f"A {entry.kind.name} has no {kind.name}s.")
