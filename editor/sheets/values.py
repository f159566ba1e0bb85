"""A field's value as a cell, and a cell as people type it back to a value."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from wondersmith.dsl import limits
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.pieces import Field, Piece, fold
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.program.types import PIECE, Type
from wondersmith.dsl.syntax.builder import quote
from wondersmith.editor.sheets.answers import (
    BARE_NUMBER,
    IGNORE,
    Question,
    Questions,
    UnansweredError,
    suggesting,
)
from wondersmith.editor.sheets.grid import Cell

_NO_TEXT = '""'
_BLANK = {"", "-", "–", "—", "n/a"}
NOTHING = {"nothing", "none"}
_FREE = {*NOTHING, "free", "no cost", "0"}
TRUTHS = dict.fromkeys(["yes", "y", "true", "1", "x", "✓", "✔"], True)
TRUTHS |= dict.fromkeys(["no", "n", "false", "0"], False)
# What players call these fields and effects. A pack's own word of that name comes first.
_NICKNAMES = {
    **dict.fromkeys(["vp", "vps", "victory_point", "victory_points"], "points"),
    **dict.fromkeys(["min_players", "player_count"], "players"),
    **dict.fromkeys(["chain_from", "chains_from"], "free_with"),
}
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"]
# A terminal's colour codes, control characters, and marks of no width.
_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u2060\ufeff\ufffe\uffff]"
)
_LINE_BREAK = re.compile(r"\r\n?|[\v\f\u2028\u2029]")
_STRAIGHT = str.maketrans("‘’ʼ“”„", "'''\"\"\"")
QUOTED = r'"(?:\\.|[^"\\])*"'
#: Letters, or one sign that may stand for a thing, such as "$".
WORD = r"[^\W\d]+(?:['’][^\W\d]+)*|[$€£¢\u2600-\u27bf\U0001f000-\U0001faff]"
_JOINTS = ("or", "and", "x", "nothing")
# What "3-5" or "3/5" has become, once a spreadsheet has saved it as CSV.
_DATE = re.compile(
    r"\d\d?[-. ]+(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*"
    r"|\d\d?[-./]\d\d?[-./]\d{4}|\d{4}-\d\d-\d\d"
)
_WHOLE = re.compile(r"([-+]?[0-9]{1,18})(?:[.,]0+)?(?:e\+?0+)?")
_TERM = re.compile(r"(?:([0-9]{1,9})(?:\.0+)? ?(?:[x*] )?)?([^\W\d]\w*)(?: ?[x*] ?([0-9]{1,9}))? ?")


class UnclearError(Exception):
    """Why a cell does not give a value."""


def tidy(text: str) -> str:
    """Text without what cannot be seen in a spreadsheet."""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", _LINE_BREAK.sub("\n", text))).strip()


def as_name(text: str) -> str:
    return " ".join(text.translate(_STRAIGHT).split())


def name_key(name: str) -> str:
    """Names that agree in this are one name, however a spreadsheet has saved them."""
    return fold(as_name(tidy(name)))


def letters(word: str, answer_to: Callable[[str], str]) -> list[str]:
    """The letters of a code such as "WWS"; or the word whole, if it may be a word."""
    unspoken = not re.search("[aeiouy]", fold(word)) or re.search(r"^(.)\1|(.)\2\2", word)
    is_code = unspoken or (word.isupper() and len(word) <= 3) or all(map(answer_to, word))
    return list(word) if word.isascii() and word.isalpha() and is_code else [word]


def is_blank(text: str, type: Type | None = None) -> bool:
    """A dash stands for an empty cell, except where it could be meant as text."""
    return not text if type and type.element.name == "text" else text.lower() in _BLANK


def to_cell(value: Any, type: Type) -> str | int:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        items = [_item(to_cell(item, type.element)) if item != "" else _NO_TEXT for item in value]
        return items[0] if len(items) == 1 else ", ".join(map(str, items)) or "nothing"
    if value in ("", None):
        return _NO_TEXT if type.name == "text" else "nothing"
    return value if isinstance(value, int) else str(value)


def _item(item: str | int) -> str | int:
    unclear = isinstance(item, str) and (
        re.search(r'[,;|\n"“”]', item) or fold(item) in NOTHING | _BLANK
    )
    return quote(str(item)) if unclear else item


class Values:
    """Reads cells. With `questions` it asks about unknown words; names are left to the checker."""

    def __init__(self, program: Program, questions: Questions | None = None) -> None:
        self._spellings, self._questions = program.spellings, questions
        self._pieces: dict[str, list[Piece]] = defaultdict(list)
        for piece in program.defined:
            said = re.sub(r"\(s\)$", "", piece.get("says", "")) if piece.kind.word else ""
            for name in {piece.title, piece.get("plural"), said} - {"", None}:
                self._pieces[name_key(name)].append(piece)
        for pieces in self._pieces.values():
            pieces.sort(key=lambda piece: not piece.kind.word)
        #: The names that the sheet itself brings, as it spells them, and those that are words.
        self.new_words: set[str] = set()
        self.new_names: dict[str, str] = {}
        #: What the sheet calls pieces that have another name in the pack.
        self.renamed: dict[str, str] = {}

    def spellings(self, key: str) -> Iterator[str]:
        stems = (key, key.removesuffix("s"), f"{key}s")
        yield from stems
        joined = (stem.replace(" ", "_") for stem in stems)
        yield from (self._spellings[stem] for stem in joined if stem in self._spellings)
        yield _NICKNAMES.get(key, key)

    def piece(self, name: str, type: Type = PIECE) -> Piece | None:
        key = name_key(self.renamed.get(name_key(name), name))
        named = (
            piece for each in self.spellings(key) for piece in self._pieces.get(fold(each), ())
        )
        return next((piece for piece in named if type.accepts(piece.kind.type)), None)

    def with_new_names(self, code: str) -> str:
        """Effects that name a piece which the sheet has renamed."""

        def renamed(found: re.Match[str]) -> str:
            name = self.renamed.get(name_key(_unquoted(found[0])))
            if name is None or found[0][0] == '"':
                return quote(name) if name else found[0]
            is_word = name_key(name) in self.new_words
            return name.lower().replace(" ", "_") if is_word else found[0]

        return re.sub(rf"{QUOTED}|\w+", renamed, code) if self.renamed else code

    def translated(self, cell: Cell, field: Field) -> str:
        """A cell in the game's own words. Raises UnansweredError."""
        kind, text = field.type.element.kind, cell.text
        if not (kind and kind.word) or '"' in text or len(text) > limits.LINE_LENGTH:
            return text
        if fold(text).strip(".") in _FREE or re.fullmatch(r"0[.,]0+", text):
            return text
        unknown: list[str] = []

        def meant(word: str) -> str:
            unknown.extend([word] * (not (answer := self._ask(word, cell, field.type))))
            return "" if answer == IGNORE else answer

        def in_words(found: re.Match[str]) -> str:
            if piece := self._piece(found[0], kind.type):
                return plain.bare(piece)
            words = re.findall(WORD, found[0])
            if self._knows(found[0], kind.type):
                return found[0].replace(" ", "_")
            if self._answer_to(kind.name, found[0]):
                words = [found[0]]
            after_count = text[: found.start()].rstrip()[-1:].isdigit()
            return f" {' '.join(one(w, after_count and not at) for at, w in enumerate(words))} "

        def one(word: str, after_count: bool) -> str:
            # In French, "2 or" is gold.
            dangling = fold(word) == "or" and re.search(r"(?i)\bor *(?:$|[,;+])", text)
            if (fold(word) in _JOINTS and not dangling) or self._knows(word, kind.type):
                return (
                    word if (piece := self._piece(word, kind.type)) is None else plain.bare(piece)
                )
            whole = dangling or self._answer_to(kind.name, word)
            codes = [word] if whole else letters(word, lambda c: self._answer_to(kind.name, c))
            if word.isupper() and word.isascii() and not whole and not cell.heading.isupper():
                codes = list(word)
            if len(codes) > 1 and after_count:
                codes = [word]
            return " + ".join(filter(None, map(meant, codes)))

        if field.type.name == "piece":
            name = text.removesuffix(".")
            text = name if self._knows(name, kind.type) else meant(name)
        elif field.type.name == "bag" and re.fullmatch(r"\d+(?:[.,]0+)?", text):
            text = f"{re.split('[.,]', text)[0]} {meant(BARE_NUMBER)}"
        elif not self._knows(text, kind.type):
            text = re.sub(rf"(?:{WORD})(?: (?:{WORD}))*", in_words, text).strip()
        if unknown:
            raise UnansweredError
        return text

    def _answer_to(self, topic: str, word: str) -> str:
        assert self._questions
        return self._questions.given(topic, word) or self._questions.standard(topic, word)

    def _ask(self, word: str, cell: Cell, type: Type) -> str:
        kind = type.element.kind
        assert kind
        assert self._questions
        if standard := self._questions.standard(kind.name, word):
            return self._questions.given(kind.name, word) or standard
        choices = [plain.bare(piece) for piece in (*kind.pieces, *kind.groups)]
        wording = suggesting(f"There is no {kind.name} '{word[:60]}'.", word, choices)
        if word == BARE_NUMBER:
            wording = f"{cell.text} of what? No {kind.name} follows the number."
        choices += ["or", "and"] * (type.name != "piece") + [IGNORE]
        return self._questions.ask(Question(kind.name, word, wording, choices), cell)

    def read(self, text: str, field: Field) -> Any:
        """The value as a document holds it. Raises UnclearError."""
        type = field.type
        if type.name == "text":
            return "" if text == _NO_TEXT else text
        if len(text) > limits.LINE_LENGTH:
            raise UnclearError(f"This is longer than the limit of {limits.LINE_LENGTH:,} letters.")
        if type.element.name != "text" and not self._knows(text, type.element):
            text = text.removesuffix(".") or text
        if type.name == "bag":
            return self._bag(text.translate(_STRAIGHT), type.element)
        if type.name == "list":
            return [] if fold(text) in NOTHING else self._list(text, field)
        return self._single(text, type, field.name)

    def _single(self, text: str, type: Type, label: str) -> Any:
        if type.name == "number":
            return whole_number(re.sub(rf"^{re.escape(fold(label))} ?", "", fold(text)))
        if type.name == "truth":
            if fold(text) not in TRUTHS:
                raise UnclearError(f"'{text}' is neither yes nor no.")
            return TRUTHS[fold(text)]
        if type.name == "text":
            return _unquoted(text)
        name = as_name(_unquoted(text))
        if piece := self._piece(name, type):
            return piece.title
        name = self.renamed.get(name_key(name), name)
        return None if fold(text) in NOTHING else self.new_names.get(name_key(name), name)

    def _piece(self, name: str, type: Type) -> Piece | None:
        """A name that the sheet brings is not taken for a like one in the packs."""
        key = name_key(self.renamed.get(name_key(name), name))
        is_new = self._is_brought(key, type) and key not in self._pieces
        return None if is_new else self.piece(name, type)

    def _is_brought(self, key: str, type: Type) -> bool:
        if type.kind and type.kind.word:
            return bool({key, key.removesuffix("s")} & self.new_words)
        return key in self.new_names

    def _knows(self, name: str, type: Type) -> bool:
        key = name_key(self.renamed.get(name_key(name), name))
        return self._is_brought(key, type) or self.piece(name, type) is not None

    def _list(self, text: str, field: Field) -> list[Any]:
        type = field.type.element
        if type.name == "number":
            return _numbers(text, field)
        if type.name == "piece" and self._knows(text, type):
            items = [text]
        else:
            found = re.findall(rf"\s*({QUOTED}|[“„][^“”]*[“”]|[^,;|\n]+)", text)
            items = [each for item in found if item.strip() for each in self._apart(item, type)]
        return [self._single(item.strip(), type, field.name) for item in items]

    def _apart(self, item: str, type: Type) -> list[str]:
        """ "Altar or Baths" is two names, unless it is one."""
        if type.name == "piece" and not self._knows(_unquoted(item.strip()), type):
            for joint in (r"(?i) (?:or|and) |[/+&]", " "):
                names = [name for name in re.split(joint, item) if name.strip()]
                if names and all(self._knows(_unquoted(name.strip()), type) for name in names):
                    return names
        return [item]

    def _bag(self, text: str, type: Type) -> str:
        if fold(text) in _FREE or re.fullmatch(r"0[.,]0+", text):
            return ""
        if '"' in text:
            inner = _unquoted(text)
            piece = self._piece(inner, type)
            named = inner == text or (not piece.kind.word if piece else self._knows(inner, type))
            return text if named else self._bag(inner, type)
        if re.fullmatch(r"[\d., ]+", text):
            words = type.kind.pieces if type.kind else []
            example = f", as in '2 {plain.bare(words[0], 2)}'" if words else ""
            raise UnclearError(f"{text} of what? Name the {type} after the number{example}.")
        if re.search(r"\d[.,]0*[1-9]", text):
            raise UnclearError(f"'{text}' has a number that is not whole.")
        text = text.lower().replace("×", " x ").replace("/", " or ")
        terms = [" ".join(term.split()) for term in re.split(r"[,;&\n]|\band\b", text)]
        terms = [term for term in terms if term]
        if re.search(r"\bor\b|\(", text):
            wrap = len(terms) > 1
            return " + ".join(f"({term})" if wrap and " or " in term else term for term in terms)
        counts: Counter[Piece | str] = Counter()
        for term in filter(None, map(str.strip, "+".join(terms).split("+"))):
            for word, count in self._counted(term, type):
                counts[word] += count
        return " + ".join(_term(word, count) for word, count in counts.items())

    def _counted(self, term: str, type: Type) -> Iterator[tuple[Piece | str, int]]:
        """The words of "2 stone", "stone x2" or "2 stone 1 coin"."""
        name = term.lstrip("0123456789 ")
        if " " in name and self._knows(name, type):
            term = term.replace(name, name.replace(" ", "_"))
        at, term = 0, re.sub(r"(?<=\d)x ", " ", term)
        while at < len(term):
            found = _TERM.match(term, at)
            if not found or (found[1] and found[3]):
                raise UnclearError(
                    f"'{term}' is not a count and a {type}, joined to others by '+'."
                )
            yield self._piece(found[2], type) or found[2], int(found[1] or found[3] or 1)
            at = found.end()


def _term(word: Piece | str, count: int) -> str:
    if isinstance(word, str):
        return f"{count} {word}" if count != 1 else word
    counted = count != 1 or word.get("plural") or word.members
    return f"{count} {plain.bare(word, count)}" if counted else plain.bare(word)


def _unquoted(text: str) -> str:
    if re.fullmatch(QUOTED, text):
        return re.sub(r'\\([n"\\])', lambda found: found[1].replace("n", "\n"), text[1:-1])
    return text[1:-1] if re.fullmatch("[“„][^“”]*[“”]", text) else text


def whole_number(text: str) -> int:
    if text in _ROMAN:
        return _ROMAN.index(text) + 1
    if whole := _WHOLE.fullmatch(text.replace("−", "-")):
        return int(whole[1])
    raise UnclearError(f"'{text}' is not a whole number.")


def count_in(text: str) -> int:
    """A cell that says how many: a number, or a tick for one."""
    if is_blank(text) or fold(text) in (*TRUTHS, "none"):
        return int(TRUTHS.get(fold(text), False))
    if (count := whole_number(fold(text).strip("x "))) < 0:
        raise UnclearError(f"'{text}' cannot be a count.")
    return count


def _numbers(text: str, field: Field) -> list[int]:
    text = re.sub(r"e\+0+", "", fold(text)).removesuffix(fold(field.name)).strip(" []")
    if _DATE.fullmatch(text):
        raise UnclearError(
            f"The spreadsheet has turned this into a date ({text})."
            " Type it again, with an apostrophe before it."
        )
    if span := re.fullmatch(r"([0-9]{1,3}) ?\.\. ?([0-9]{1,3})", text):
        return list(range(int(span[1]), int(span[2]) + 1))
    if unclear := re.search(r"([0-9]+) ?(?:[-–—]|to) ?([0-9]+)|([0-9]+)\.(0*[1-9][0-9]*)", text):
        first, last = filter(None, unclear.groups())
        raise UnclearError(
            f"'{unclear[0]}' can be read in more than one way. List each number that is meant,"
            f" with a comma and a space between them: '{first}, {last}'."
        )
    if re.fullmatch(r"[0-9]+,00?", text) and (field.least or 0) > 0:
        return [whole_number(text)]
    return [whole_number(item) for item in re.split(r"\band\b|[ ,;/|&+]", text) if item]
