"""Reads the columns that give only a part of something, and keeps the rest of it as it was."""

import re
from collections import defaultdict
from itertools import zip_longest

from wondersmith.dsl.program.pieces import Field, fold
from wondersmith.editor.sheets.answers import SEVERAL, Question, Questions, UnansweredError
from wondersmith.editor.sheets.columns import Headings
from wondersmith.editor.sheets.effects import UnknownTermsError
from wondersmith.editor.sheets.entries import Entry, holders
from wondersmith.editor.sheets.filling import drop_if_empty
from wondersmith.editor.sheets.grid import Cell
from wondersmith.editor.sheets.notes import Notes
from wondersmith.editor.sheets.values import TRUTHS, UnclearError, Values, count_in, is_blank

#: An effect that a column of numbers could not have said.
_QUALIFIED = re.compile(r"\n| (per|if|once|for|from|to) ")


class Completer:
    def __init__(
        self, headings: Headings, values: Values, questions: Questions, notes: Notes
    ) -> None:
        self._headings, self._values = headings, values
        self._questions, self._notes = questions, notes

    def complete(self, entry: Entry) -> None:
        columns: dict[str, dict[str, Cell]] = defaultdict(dict)
        for label, cell in entry.cells.items():
            key, _, unit = label.partition(" ")
            columns[key][unit] = cell
        for key, cells in columns.items():
            # In a `change`, an empty cell says nothing.
            if entry.verb and all(is_blank(cell.text) for cell in cells.values()):
                continue
            field = entry.kind.fields.get(key)
            if field and field.type.name == "bag" and cells.keys() - {""}:
                self._bag(entry, field, cells)
            elif not field and key in self._headings.words:
                with self._notes.about(next(iter(cells.values()))):
                    self._effect(entry, key, cells, "effects" not in columns)
        self._parts(entry)

    def _counts(self, cells: dict[str, Cell]) -> dict[str, int]:
        counts = dict.fromkeys(filter(None, cells), 0)
        for unit in counts:
            with self._notes.about(cells[unit]):
                counts[unit] = count_in(cells[unit].text)
        return counts

    def _bag(self, entry: Entry, field: Field, cells: dict[str, Cell]) -> None:
        source = entry if "" in cells else entry.was
        old = source.values.get(field.name, "") if source else ""
        counts = self._counts(cells)
        if "" in cells:
            counts = {unit: count for unit, count in counts.items() if count}
        cell = entry.cells.setdefault(field.name, next(iter(cells.values())))
        with self._notes.about(cell):
            text = self._with_counts(old, counts) or "nothing"
            entry.values[field.name] = old if text == old else self._values.read(text, field)
            drop_if_empty(entry, field)

    def _with_counts(self, bag: str, counts: dict[str, int]) -> str:
        """A bag with these numbers of these units, and its other units as they were."""

        def units(text: str) -> set[str]:
            pieces = map(self._values.piece, re.findall(r"[^\W\d]+", text))
            return {fold(piece.name).replace(" ", "_") for piece in pieces if piece}

        given = {unit: count for unit, count in counts.items() if count}
        terms = [f"{count} {unit}" if count > 1 else unit for unit, count in given.items()]
        if " or " in bag:
            # Columns of numbers cannot show a choice, so one of the same units is kept.
            return bag if given.keys() in (set(), units(bag)) else " + ".join(terms)
        kept = [term for term in bag.split(" + ") if term and not units(term) & counts.keys()]
        new = [*kept, *terms]
        return bag if sorted(new) == sorted(bag.split(" + ")) else " + ".join(new)

    def _effect(self, entry: Entry, word: str, cells: dict[str, Cell], keeps: bool) -> None:
        """A column such as 'points' speaks only for the effects that start with that word."""
        old = entry.was.values.get("effects", []) if keeps and entry.was else []
        lines = list(entry.values.get("effects", old))
        ours = [each for each in lines if keeps and each.split()[0].lower() == word]
        plain = [each for each in ours if not _QUALIFIED.search(each)]
        new = self._lines(word, cells[""]) if "" in cells else []
        if counts := self._counts(cells):
            before = plain[0].partition(" ")[2] if plain else ""
            bag = self._with_counts(before, counts)
            if bag != before and sum(map(bool, counts.values())) > 1:
                bag = bag.replace(" + ", self._joint(word, cells))
            new += [f"{word} {bag}"] * bool(bag)
            plain = plain[:1]
        gone = ours if new and not (plain or counts) else plain + [e for e in new if e in ours]
        at = lines.index(gone[0]) if gone else len(lines)
        rest = [each for each in lines[at:] if each not in gone]
        entry.values["effects"] = [*(each for each in lines[:at] if each not in gone), *new, *rest]

    def _joint(self, word: str, cells: dict[str, Cell]) -> str:
        wording = f"Where a row has several things to {word}, is it one and another, or a choice?"
        filled = [cell for cell in cells.values() if not is_blank(cell.text) and cell.text != "0"]
        sample = ", ".join(f"{cell.heading} {cell.text}" for cell in filled)
        question = Question(word, SEVERAL, wording, ["and", "or"])
        if not (answer := self._questions.ask(question, filled[0], [sample])):
            raise UnansweredError
        return " or " if answer == "or" else " + "

    def _lines(self, word: str, cell: Cell) -> list[str]:
        """A cell in a column that an effect word heads."""
        effects, lines = self._headings.effects, []
        for text in cell.text.split("\n"):
            text = re.sub(r"^\+?([0-9]+)(?:[.,]0+)?(?:e\+0+)?$", r"\1", text.strip())
            if is_blank(text) or TRUTHS.get(fold(text)) is False or fold(text) == "none":
                continue
            if TRUTHS.get(fold(text)) and text != "1":
                lines.append(f"{word} 1" if effects.giving(word) else word)
                continue
            try:
                said = effects.listed(text, cell, self._questions)
            except UnknownTermsError as error:
                for question in error.questions:
                    self._questions.ask(question, cell)
                raise UnansweredError from None
            lines += said or effects.read(f"{word} {text}", cell, self._questions)
        return lines

    def _parts(self, entry: Entry) -> None:
        parts: list[Entry] = []
        for holder in holders(entry.kind).values():
            olds, news = entry.was.parts_in(holder) if entry.was else [], entry.parts_in(holder)
            if any(part.position for part in news):
                news = self._placed(entry, olds, news)
            for old, new in zip_longest(olds, news):
                if new and new is not old:
                    new.was = old
                    self.complete(new)
            parts += news
        entry.parts = parts

    def _placed(self, entry: Entry, olds: list[Entry], news: list[Entry]) -> list[Entry]:
        """Numbered parts take their places among those that the sheet does not mention."""
        places = dict(enumerate(olds, 1))
        given: set[int] = set()
        for part in sorted(news, key=lambda part: part.position):
            if all(is_blank(cell.text) for cell in part.cells.values()) and not part.values:
                is_whole = "effects" in part.cells and len(part.cells) > 1
                if is_whole and not entry.verb:
                    places.pop(part.position, None)
                continue
            with self._notes.about(part.row):
                if part.position in given:
                    raise UnclearError(
                        f"'{entry.title}' has two of {part.kind.name} {part.position}."
                    )
                places[part.position] = part
                given.add(part.position)
        return [places[position] for position in sorted(places)]
