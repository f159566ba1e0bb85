"""Finds a sheet's headings, settles each column by those beside it, and asks about the rest."""

import re
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import NamedTuple

from wondersmith.dsl.errors import listing
from wondersmith.editor.sheets.answers import HEADINGS, IGNORE, Question, Questions, suggesting
from wondersmith.editor.sheets.columns import (
    FRAME,
    JOINED,
    LONGEST_HEADING,
    UNSETTLED,
    Headings,
    Meaning,
)
from wondersmith.editor.sheets.grid import Finding, Sheet
from wondersmith.editor.sheets.values import is_blank, tidy

_ROWS_ABOVE, _MOST_COLUMNS, _MOST_SAMPLES = 100, 1_000, 20


class Column(NamedTuple):
    number: int
    heading: str
    meaning: Meaning


class Header(NamedTuple):
    #: The last row of headings.
    row: int
    width: int
    columns: list[Column]

    @property
    def names_pieces(self) -> bool:
        return any(_names(column.meaning) for column in self.columns)


def _names(meaning: Meaning) -> bool:
    return meaning.key in ("name", "parent") and not meaning.part


class Headers:
    def __init__(self, headings: Headings, questions: Questions, findings: list[Finding]) -> None:
        self._headings, self._questions, self._findings = headings, questions, findings

    def merit(self, row: list[str]) -> tuple[int, int]:
        """How much a row looks like headings: those known if one names the piece, then any."""
        texts = {text.strip() for text in row[:_MOST_COLUMNS]} - {""}
        meanings = set(filter(None, map(self._headings.meaning, texts)))
        # A piece's own row may hold the name of a kind, a number, and an effect word.
        keys = (*FRAME, *self._headings.fields)
        certain = [m for m in meanings if m.part or (not m.kind and not m.unit and m.key in keys)]
        known = len(meanings) if certain and any(map(_names, meanings)) else 0
        return known, sum(not text[0].isdigit() for text in texts) + len(certain)

    def find(self, sheet: Sheet, *, guess: bool) -> Header | None:
        """Titles may stand above the headings. With `guess`, none of them need be known."""
        top = {n: self.merit(row) for n, row in islice(sheet.rows.items(), _ROWS_ABOVE)}
        row = max(top, key=lambda number: top[number][0], default=0)
        if row and not top[row][0]:
            row = _first_full_row(sheet) if guess else 0
        if not row:
            return None
        row, texts = self._tiers(sheet, row)
        found = {at: self._headings.meaning(text) for at, text in enumerate(texts, 1)}
        columns = [Column(at, texts[at - 1], meaning) for at, meaning in found.items() if meaning]
        if any(column.meaning == Meaning("name") for column in columns):
            columns = [c for c in columns if c.meaning.key != "name" or not _of_kind(c.meaning)]
        columns = list(self._settled(sheet, row, columns))
        columns = list(self._distinct(sheet, row, columns))
        self._ask(sheet, row, texts, found)
        return Header(row, len(texts), columns)

    def _tiers(self, sheet: Sheet, row: int) -> tuple[int, list[str]]:
        """The headings, where one such as "Cost" may stand over several such as "Wood"."""
        for upper in (row - 1, row):
            above, below = (_texts(sheet, number) for number in (upper, upper + 1))
            texts, group, spread = [], "", False
            for over, under in zip_longest(above, below, fillvalue=""):
                group = over or group
                both = self._headings.meaning(f"{group} {under}") if group and under else None
                if both and (both.unit or both.part) and group != under:
                    texts.append(f"{group} {under}")
                    spread = spread or not over
                else:
                    texts.append(under or over)
            meanings = filter(None, map(self._headings.meaning, texts))
            if spread and any(map(_names, meanings)):
                return upper + 1, texts
        return row, _texts(sheet, row)

    def _settled(self, sheet: Sheet, row: int, columns: list[Column]) -> Iterator[Column]:
        """A column headed by a word alone, such as "wood", is a cost or an effect."""
        for column in columns:
            if column.meaning.key != UNSETTLED:
                yield column
                continue
            unit, part = column.meaning.unit, column.meaning.part
            field, giving = self._headings.cost_of(unit), self._headings.effects.giving(unit)
            assert field
            assert giving
            cost = column.meaning._replace(key=field.name)
            effect = column.meaning._replace(key=giving.word, unit=giving.unit)
            beside = [each for each in columns if each.meaning.part == part and each != column]
            if meaning := self._by_neighbours(sheet, row, column, beside, cost, effect):
                yield column._replace(meaning=meaning)
            elif samples := _samples(sheet, row, column.number):
                stem = f"{cost.kind.name} {part} " if cost.kind else ""
                choices = [stem + cost.label, f"{stem}gives {unit}", IGNORE]
                wording = f"Is the column '{column.heading}' a {field.name}, or an effect?"
                question = Question(HEADINGS, column.heading, wording, choices)
                self._questions.ask(question, sheet.cell(row, column.number), samples)

    def _by_neighbours(
        self,
        sheet: Sheet,
        row: int,
        column: Column,
        beside: list[Column],
        cost: Meaning,
        effect: Meaning,
    ) -> Meaning | None:
        labels = {each.meaning.label for each in beside}
        if (cost.label in labels) != (effect.label in labels):
            return effect if cost.label in labels else cost
        bare = {c.number: c.meaning.unit for c in (column, *beside) if c.meaning.key == UNSETTLED}
        runs = _runs(bare)
        run = next(each for each in runs if column.number in each)
        if any(f"{cost.key} {bare[number]}" in labels for number in run):
            return effect
        effects = self._headings.effects
        # Coins have an effect word of their own, where the other resources share one.
        alone = len(run) == 1 and not effect.unit
        if whole := next((each for each in beside if each.meaning.label == cost.key), None):
            texts = " ".join(_samples(sheet, row, whole.number))
            units = (effects.giving(word) for word in re.findall(r"[^\W\d]+", texts))
            return effect if alone or any(each and each.unit for each in units) else None
        if any(each.meaning.key == cost.key for each in beside):
            return None
        if len(runs) > 1:
            first = {bare[number] for number in runs[0]}
            if len(first) < 2 or not all(first & {bare[n] for n in each} for each in runs):
                return None if len(run) < 2 or len(runs) > 2 or min(map(len, runs)) > 1 else cost
            return cost if run is runs[0] else effect
        if len(run) == 1:
            return None
        has_effects = any(c.meaning.key in ("effects", *self._headings.words) for c in beside)
        has_coins = any((g := effects.giving(unit)) and not g.unit for unit in bare.values())
        return cost if has_effects or has_coins else None

    def _distinct(self, sheet: Sheet, row: int, columns: list[Column]) -> Iterator[Column]:
        alike: dict[tuple[str, int], list[Column]] = {}
        for column in sorted(columns, key=lambda each: each.meaning.loose):
            alike.setdefault((column.meaning.label, column.meaning.part), []).append(column)
        for column in columns:
            label, first = column.meaning.label, alike[column.meaning.label, column.meaning.part]
            cell = sheet.cell(row, column.number, column.heading)
            if label == IGNORE:
                continue
            if column is first[0] or label in JOINED or column.meaning.joins:
                yield column
            elif column.meaning.or_kind and self._lists_kinds(sheet, row, column):
                yield column._replace(meaning=Meaning("kind"))
            elif column.meaning.loose:
                cause = f"The column '{first[0].heading}' gives '{label}', so this one is left out."
                self._findings.append(cell.finding("unknown-column", cause, "warning"))
            elif column is first[1]:
                letters = listing(sheet.cell(row, each.number).letters for each in first[:5])
                cause = f"Columns {letters} each give '{label}'. Keep one."
                self._findings.append(cell.finding("duplicate", cause))

    def _lists_kinds(self, sheet: Sheet, row: int, column: Column) -> bool:
        return all(map(self._headings.thing_kind, _samples(sheet, row, column.number)))

    def _ask(
        self, sheet: Sheet, row: int, texts: list[str], meanings: dict[int, Meaning | None]
    ) -> None:
        choices = self._headings.choices()
        for number, heading in enumerate(texts, 1):
            answer = self._questions.given(HEADINGS, heading)
            if (meanings[number] and not answer) or not (samples := _samples(sheet, row, number)):
                continue
            cell = sheet.cell(row, number)
            if not heading:
                cause = "This column has no heading, so it is left out."
                self._findings.append(cell.finding("unknown-column", cause, "warning"))
                continue
            wording = suggesting(f"No piece has a field '{heading}'.", heading, choices[1:])
            question = Question(HEADINGS, heading, wording, choices, needed=False)
            self._questions.ask(question, cell, samples)
            if answer and not meanings[number]:
                cause = f"The map calls this column '{answer}', which no piece has."
                self._findings.append(cell.finding("map", suggesting(cause, answer, choices)))


def _of_kind(meaning: Meaning) -> bool:
    return meaning.kind is not None and not meaning.part


def _first_full_row(sheet: Sheet) -> int:
    """The first row that is about as wide as the widest, if it is one of words."""
    rows = islice(sheet.rows.items(), _ROWS_ABOVE)
    filled = {number: [text.strip() for text in row if text.strip()] for number, row in rows}
    widest = max(map(len, filled.values()))
    number, texts = next((n, row) for n, row in filled.items() if len(row) * 3 >= widest * 2)
    wordy = widest > 1 and not any(map(str.isdecimal, texts[:3]))
    return number if wordy and number != max(filled) else 0


def _texts(sheet: Sheet, row: int) -> list[str]:
    texts = sheet.rows.get(row, [])[:_MOST_COLUMNS]
    return [" ".join(tidy(text).split())[:LONGEST_HEADING] for text in texts]


def _samples(sheet: Sheet, row: int, column: int) -> list[str]:
    """The first cells under a heading that are filled."""
    cells = (
        texts[column - 1] for n, texts in sheet.rows.items() if n > row and texts[column - 1 :]
    )
    return list(islice((text for text in cells if not is_blank(text.strip())), _MOST_SAMPLES))


def _runs(units: dict[int, str]) -> list[list[int]]:
    """Columns that stand side by side, up to a unit that comes again."""
    runs: list[list[int]] = []
    for number in sorted(units):
        if runs and number == runs[-1][-1] + 1 and units[number] not in map(units.get, runs[-1]):
            runs[-1].append(number)
        else:
            runs.append([number])
    return runs
