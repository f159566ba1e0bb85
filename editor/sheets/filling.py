"""Reads the cells that each hold a whole field, or a piece's effects."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import NoReturn

from wondersmith.dsl.program.pieces import Field, fold
from wondersmith.editor.sheets.answers import (
    AS_TEXT,
    EFFECTS,
    EVERY,
    IGNORE,
    PROSE,
    Question,
    Questions,
    UnansweredError,
)
from wondersmith.editor.sheets.columns import FRAME, Headings
from wondersmith.editor.sheets.effects import UnknownTermsError
from wondersmith.editor.sheets.entries import Entry
from wondersmith.editor.sheets.grid import Cell
from wondersmith.editor.sheets.notes import Notes
from wondersmith.editor.sheets.values import UnclearError, Values, is_blank

_MOST_NUMBERS = 12


class Filler:
    def __init__(
        self, headings: Headings, values: Values, questions: Questions, notes: Notes
    ) -> None:
        self._headings, self._values, self._effects = headings, values, headings.effects
        self._questions, self._notes = questions, notes
        #: The keys of each entry that wait for an answer.
        self.unanswered: dict[Entry, set[str]] = defaultdict(set)
        #: The cells that were read as code, and are prose if the checker faults them.
        self.doubtful: set[Cell] = set()

    def answered(self, cells: dict[str, Cell], key: str) -> None:
        """Put a whole cell's answer in its place. "3; colour: purple" fills in another too."""
        cell, field = cells[key], self._headings.fields.get(key)
        given = self._questions.given(key, cell.text)
        if (answer := given or self._questions.standard(key, cell.text)) in ("", IGNORE):
            return
        if given:
            choices = _choices(field) if field else list(self._headings.kinds)
            wording = f"What is the {key} '{cell.text}'?"
            self._questions.ask(Question(key, cell.text, wording, choices), cell)
        value, *more = answer.split(";")
        if field and field.type.kind and field.type.kind.word and not self._values.piece(value):
            cause = f"The map calls '{cell.text}' '{value}', and there is no such {key}."
            raise UnclearError(f"{cause} The choices are: {', '.join(_choices(field))}.")
        cells[key] = cell._replace(text=value.strip())
        for other, _, text in (each.strip().partition(":") for each in more):
            if other not in cells or is_blank(cells[other].text):
                cells[other] = cell._replace(text=text.strip())

    def wait_for(self, question: Question, cell: Cell) -> NoReturn:
        if self._questions.ask(question, cell) not in ("", IGNORE):
            raise UnclearError(question.wording)
        raise UnansweredError

    def fill(self, entries: list[Entry], prose: Collection[Cell]) -> None:
        """Effects come last, so that a word in both them and a cost is asked about once."""
        for entry in entries:
            for key, cell in list(entry.cells.items()):
                with self._notes.about(cell):
                    self._field(entry, key, cell)
        for entry in entries:
            if (effects := entry.cells.get("effects")) and not is_blank(effects.text):
                with self._notes.about(effects):
                    self._read_effects(entry, effects, effects in prose)

    def _field(self, entry: Entry, key: str, cell: Cell) -> None:
        word = key.partition(" ")[0]
        field = entry.kind.fields.get(word)
        if is_blank(cell.text, field.type if field else None):
            return
        if field is None or field.nested:
            if word not in FRAME and word not in self._headings.words:
                cause = f"A {entry.kind.name} has no '{word}', so this cell is left out."
                self._notes.warn(cell, "unknown-column", cause)
        elif key == word:
            try:
                entry.values[key] = self._value(cell, field)
            except UnansweredError:
                self.unanswered[entry].add(key)
                del entry.cells[key]
            drop_if_empty(entry, field)

    def _value(self, cell: Cell, field: Field) -> object:
        try:
            return self._values.read(self._values.translated(cell, field), field)
        except UnclearError as error:
            # It may be a word of another language, for a number or for yes.
            is_wordy = re.fullmatch(r"[^\W\d][\w .]{0,30}", cell.text)
            if field.type.name not in ("number", "truth") or not is_wordy:
                raise
            self.wait_for(Question(field.name, cell.text, str(error), _choices(field)), cell)

    def _read_effects(self, entry: Entry, cell: Cell, is_prose: bool) -> None:
        text, answer = cell.text, self._questions.given(EFFECTS, cell.text)
        if answer not in ("", AS_TEXT, IGNORE) and not self._effects.giving(answer):
            text, is_prose = answer, False
        try:
            if is_prose:
                self._prose(entry, cell)
            elif lines := self._effects.read(
                self._values.with_new_names(text), cell, self._questions
            ):
                entry.values["effects"] = lines
                self.doubtful.update([cell] if self._effects.is_prose(text) else [])
        except UnknownTermsError as error:
            self._unknown(entry, cell, error.questions)
        except UnclearError:
            if not self._effects.is_prose(text):
                raise
            self._prose(entry, cell)

    def _unknown(self, entry: Entry, cell: Cell, questions: list[Question]) -> None:
        as_text = self._prose_answer(cell) == AS_TEXT
        for question in questions:
            kinds = (self._questions.get(kind.name, question.text) for kind in self._effects.givers)
            question = next(filter(None, kinds), None) or question
            question.needed = question.needed and not (as_text and question.topic == EFFECTS)
            as_text |= self._questions.ask(question, cell) == AS_TEXT
        del entry.cells["effects"]
        if as_text:
            self._as_text(entry, cell)

    def _prose_answer(self, cell: Cell) -> str:
        return self._questions.given(PROSE, cell.heading) or self._questions.given(PROSE, EVERY)

    def _prose(self, entry: Entry, cell: Cell) -> None:
        """The piece keeps any effects that it has been given since the last import."""
        del entry.cells["effects"]
        wording = (
            f"Some cells under '{cell.heading}' are prose. As text, they are printed but not"
            " simulated."
        )
        question = Question(PROSE, cell.heading, wording, [AS_TEXT, IGNORE])
        question.answer = self._prose_answer(cell)
        if self._questions.ask(question, cell) == AS_TEXT:
            self._as_text(entry, cell)
        elif question.answer not in ("", IGNORE):
            raise UnclearError(f"The map may call prose '{AS_TEXT}' or '{IGNORE}', and no other.")

    def _as_text(self, entry: Entry, cell: Cell) -> None:
        entry.values["text"] = "\n".join(filter(None, [entry.values.get("text"), cell.text]))
        entry.cells["text"] = cell
        self._notes.warn(cell, "prose", "This is kept as text, which is not simulated.")


def drop_if_empty(entry: Entry, field: Field) -> None:
    """ "Free" says no more than an empty cell, unless it changes what was there."""
    said_nothing = entry.values.get(field.name, True) in ("", [], None) and not field.required
    if said_nothing and not field.default and not field.own and not entry.verb:
        del entry.values[field.name]


def _choices(field: Field) -> list[str]:
    if field.type.name == "truth":
        return ["yes", "no"]
    if kind := field.type.element.kind:
        return [*(fold(piece.name).replace(" ", "_") for piece in kind.pieces), IGNORE]
    least = field.least or 0
    return [str(n) for n in range(least, min(field.most or 99, least + _MOST_NUMBERS) + 1)]
