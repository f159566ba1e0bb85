"""A cell of effects, in the language or as players write it: "+1 Wood", "Gain 2 shields"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wondersmith.dsl.documents.pieces import block_text, effect_rows
from wondersmith.dsl.program.pieces import Kind, fold
from wondersmith.dsl.program.plain import bare
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.syntax.formatter import format_text
from wondersmith.dsl.syntax.parser import parse
from wondersmith.editor.sheets.answers import (
    AS_TEXT,
    EFFECTS,
    IGNORE,
    Question,
    Questions,
    suggesting,
)
from wondersmith.editor.sheets.grid import Cell
from wondersmith.editor.sheets.values import NOTHING, QUOTED, WORD, UnclearError, Values, letters

#: What may stand before the thing that a piece gives.
_STEMS = ("gain", "get", "take", "receive", "provide", "produce", "score", "add", "grant")
VERBS = (*_STEMS, *(f"{stem}s" for stem in _STEMS), "gives", "worth", "produced", "gained")

_BULLET = re.compile(r"^( *)[•·*-] +")
_VERB = re.compile(rf"(?i)^(?:{'|'.join(VERBS)}):? +")
_COUNTED = re.compile(
    r"(?i)\+? ?(?:(\d{1,9}) ?(?:[x×*] |×)? ?)?(\D+?)(?:(?: [x×*] ?|:? ?)(\d{1,9}))?"
)
_AND = re.compile(r"(?i)[,&]|(?<=\S) ?\+| and ")
_OR = re.compile(r"(?i)/| or ")
_PER = re.compile(r"(?i) (?:per|for each|for every) ")
_LONGEST_TERM = 3


class Giving(NamedTuple):
    """The effect that gives a thing, and the thing if the effect could give others."""

    word: str
    unit: str = ""

    def amount(self, count: int) -> str:
        return f"{count} {self.unit}".strip() if count != 1 or not self.unit else self.unit


class Effects:
    def __init__(self, program: Program, values: Values) -> None:
        self._values = values
        words = [word for word in program.words if not word.private]
        self._words = {word.name: word for word in words}
        #: What a line of the language may start with.
        self.starts = {each.name for each in (*program.words, *program.procedures)}
        #: The first effect that takes a bag of each kind of word, and those that take a number.
        self.givers: dict[Kind, str] = {}
        self._amounts: set[str] = set()
        for word in words:
            first = word.parameters[0] if len(word.parameters) == 1 else None
            if first and first.type.name == "bag" and (kind := first.type.element.kind):
                self.givers.setdefault(kind, word.name)
            elif first and first.type.name == "number":
                self._amounts.add(word.name)
        #: A game declares its plainest effects first.
        self.commonest = [word.name for word in words[:5]]

    def giving(self, thing: str) -> Giving | None:
        """ "VP" is given by `points`, and "wood" by `produce wood`."""
        for key in self._values.spellings(fold(thing).replace(" ", "_")):
            if key in self._amounts or f"{key}s" in self._amounts:
                return Giving(key if key in self._amounts else f"{key}s")
        for kind, word in self.givers.items():
            # "Science: tablet", "tablet symbol"
            inner = re.sub(rf"^{word}:? | (?:{word}|{kind.name})s?$", "", fold(thing))
            if piece := self._values.piece(inner, kind.type):
                return Giving(word, bare(piece))
        return None

    def things(self) -> list[str]:
        """The plainest things that a piece can give."""
        units = (kind.pieces for kind, word in self.givers.items() if word in self.commonest)
        words = (bare(piece) for pieces in units for piece in pieces)
        amounts = [word for word in self.commonest if word in self._amounts]
        return [*amounts, *(word for word in words if f"{word}s" not in amounts)]

    def with_units(self) -> list[str]:
        return [f"gives {thing}" for thing in self.things()]

    def read(self, text: str, cell: Cell, questions: Questions) -> list[str]:
        """Each effect in the standard layout. Raises UnclearError, or UnknownTermsError."""
        rows = effect_rows(text)
        if all(map(_BULLET.match, rows)):
            rows = [_BULLET.sub(r"\1", row) for row in rows]
        if len(rows) == 1 and fold(rows[0]) in NOTHING:
            return []
        terms = _Terms(self, self._values, cell, questions)
        # Among nested lines, only one that starts with a number is surely not the language.
        nested = any(row[0].isspace() for row in rows)
        code = "\n".join(
            row if nested and not re.match(r" *\+?\d", row) else self._in_language(row, terms)
            for row in rows
        ).lstrip()
        if terms.unknown:
            raise UnknownTermsError(terms.unknown)
        parsed = parse(code, "")
        if problems := parsed.diagnostics:
            source = problems[0].place.source.strip()[:80]
            raise UnclearError(f"In '{source}': {problems[0].message}")
        return [_lowered(format_text(block_text(line))).rstrip() for line in parsed.lines]

    def listed(self, text: str, cell: Cell, questions: Questions) -> list[str]:
        """The effects of a cell that only lists things, such as "wood/clay"; or else none."""
        terms = _Terms(self, self._values, cell, questions)
        is_list = not _PER.search(text) and terms.clause(text) != text
        return self.read(text, cell, questions) if is_list or terms.unknown else []

    def is_prose(self, text: str) -> bool:
        """Whether a cell that is not sound as code is a sentence, and not a slip."""
        words = re.findall(WORD, text)
        if len(words) < 2 or re.search(r"\n\s", text):
            return False
        is_code = text[0].islower() and (words[0] in self.starts or re.match(r"\w+ \d", text))
        return not is_code or (text.endswith(".") and len(words) > _LONGEST_TERM)

    def _in_language(self, row: str, terms: "_Terms") -> str:
        if re.search('["“„]', row):
            return row
        margin = row[: len(row) - len(row.lstrip())]
        clauses = [" ".join(each.split()) for each in row.rstrip(";. ").split(";")]
        # "1 coin per red and 2 points per red"
        apart = re.split(r"(?i)(?:,| and| \+|&) (?=\+?\d+ ?[a-z])", clauses[0])
        if re.match(r"\+?\d|[A-Z]", clauses[0]) and all(map(_PER.search, apart)):
            clauses[:1] = apart
        return margin + "; ".join(filter(None, (self._clause(each, terms) for each in clauses)))

    def _clause(self, clause: str, terms: "_Terms") -> str:
        first = clause.partition(" ")[0]
        if first not in self.starts and fold(clause).replace(" ", "_") in self.starts:
            return clause.replace(" ", "_")
        if first in self.starts and not (first in VERBS and self._misuses(first, clause)):
            return clause
        return terms.clause(clause) if len(clause) < 200 else clause

    def _misuses(self, verb: str, clause: str) -> bool:
        """ "gain 2 shields" is not the word `gain`, which counts coins."""
        found = re.fullmatch(r"\w+ \+?(?:\d+x? )?([a-zA-Z ]+)", _PER.split(clause)[0])
        giving = self.giving(found[1]) if found else None
        parameters = self._words[verb].parameters if verb in self._words else []
        if not giving or not parameters:
            return giving is not None
        fits = found and self._values.piece(found[1], parameters[0].type.element)
        return not fits and giving.word != f"{parameters[0].unit}s"


class UnknownTermsError(Exception):
    """A cell is a list of counted things, and these questions ask what some of them are."""

    def __init__(self, questions: list[Question]) -> None:
        self.questions = questions


class _Terms:
    """Reads one cell's clauses as lists of counted things."""

    def __init__(self, effects: Effects, values: Values, cell: Cell, questions: Questions) -> None:
        self._effects, self._values, self._cell, self._questions = effects, values, cell, questions
        self.unknown: list[Question] = []

    def clause(self, clause: str) -> str:
        """In the language; or as it is, if it is no such list."""
        if (line := self._answer(clause)) and " " in line:
            return line
        things, *per = _PER.split(_VERB.sub("", clause), maxsplit=1)
        if per and not re.search(r"\d", things):
            return clause
        parts = [[each.strip() for each in _OR.split(part)] for part in _AND.split(things)]
        found = [[_COUNTED.fullmatch(each) for each in part] for part in parts if any(part)]
        if not found or not all(each and self._is_term(each) for part in found for each in part):
            return clause
        if per and len(found) > 1:  # It may count for all of them, or only for the last.
            return clause
        sums: dict[str, list[str]] = {}
        for part in found:
            options = [list(self._given(each)) for each in part if each]
            words = {giving.word for option in options for giving, _ in option}
            if len(options) > 1 and (len(words) > 1 or not all(g.unit for g, _ in options[0])):
                return clause
            for word in sorted(words):
                amounts = ([g.amount(n) for g, n in option if g.word == word] for option in options)
                either = " or ".join(" + ".join(each) for each in amounts)
                wrap = len(options) > 1 and len(found) > 1
                sums.setdefault(word, []).append(f"({either})" if wrap else either)
        tail = f" per {self._counted(per[0])}" if per else ""
        return "; ".join(f"{word} {' + '.join(each)}{tail}" for word, each in sums.items())

    def _counted(self, text: str) -> str:
        """What follows "per", where "brown cards" is `brown`."""
        things, within, places = text.partition(" in ")
        piece = self._values.piece(things)
        things = bare(piece) if piece and piece.kind.word else things
        return things + within + (self._answer(places) or places)

    def _is_term(self, found: re.Match[str]) -> bool:
        thing = found[2].strip()
        if self._effects.giving(thing) or self._answer(thing):
            return not (found[1] and found[3])
        words = re.findall(WORD, thing)
        # "Science tablet" and "Discount raw from left" are the language, with a capital.
        if found[3] or not words or (fold(words[0]) in self._effects.starts and not found[1]):
            return False
        return " ".join(words) == thing and len(words) <= (_LONGEST_TERM if found[1] else 1)

    def _answer(self, thing: str) -> str:
        answer = self._questions.given(EFFECTS, thing) or self._questions.standard(EFFECTS, thing)
        kinds = (kind.name for kind in self._effects.givers)
        return answer or next(filter(None, (self._questions.given(k, thing) for k in kinds)), "")

    def _given(self, found: re.Match[str]) -> Iterator[tuple[Giving, int]]:
        thing, count = found[2].strip(), int(found[1] or found[3] or 1)
        known = self._effects.giving(thing) or self._answer(thing)
        for each in [thing] if known else letters(thing, self._answer):
            answer = self._answer(each)
            giving = self._effects.giving(answer or each)
            choices = [*self._effects.things(), AS_TEXT, IGNORE]
            wording = suggesting(f"There is no effect '{each}'.", each, choices[:-2])
            question = Question(EFFECTS, each, wording, choices)
            if self._questions.given(EFFECTS, each):
                self._questions.ask(question, self._cell)
            if giving:
                yield giving, count
            elif answer in ("", AS_TEXT):
                self.unknown.append(question)
            elif answer != IGNORE:
                raise UnclearError(f"The map calls '{each}' '{answer}', which nothing gives.")


def _lowered(code: str) -> str:
    return re.sub(rf'{QUOTED}|[^"]+', lambda x: x[0] if x[0][0] == '"' else x[0].lower(), code)
