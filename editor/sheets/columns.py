"""What a heading means."""

import re
from typing import NamedTuple

from wondersmith.dsl.program.pieces import Field, Kind, fold
from wondersmith.dsl.program.plain import bare
from wondersmith.dsl.program.program import Program
from wondersmith.editor.sheets.answers import HEADINGS, IGNORE, Questions
from wondersmith.editor.sheets.effects import VERBS, Effects
from wondersmith.editor.sheets.entries import ROW_ID, holders
from wondersmith.editor.sheets.values import Values, tidy

#: The columns that are not fields. No kind may have a field of one of these names.
FRAME = ("kind", "name", "parent", "number", "effects", ROW_ID)
#: Several columns may give these, each a line.
JOINED = ("effects", "note")
#: The fields by which a game says how many of a piece there are.
PLAYERS, COPIES = "players", "copies"
#: The unit of a column that lists the pieces whose field names this one: "chains to".
REVERSED = "reversed"
#: The key of a column that is headed by a word alone, which may be a cost or an effect.
UNSETTLED = "?"
LONGEST_HEADING = 80

_SYNONYMS = {
    "name": "title",
    "parent": "part_of",
    "effects": "ability abilities provides gives grants benefit benefits reward rewards power",
    "note": "comment comments remark remarks",
    "text": "description rules_text card_text",
    "flavour": "flavour_text flavor_text",
    PLAYERS: "number_of_players num_players minimum_players player_counts min_player_count",
    COPIES: "count quantity qty number_of_copies num_copies card_count",
}
_STANDARD = {other: key for key, others in _SYNONYMS.items() for other in others.split()}


class Meaning(NamedTuple):
    #: One of `FRAME`, a field, or an effect word.
    key: str
    #: The kind that the heading names, as in "Wonder name" or "Stage 2 cost".
    kind: Kind | None = None
    #: Which of the row's nested pieces the column is about; 0 for the row's own piece.
    part: int = 0
    #: What the cells count, if the heading says: a word, or a number of players. Or `REVERSED`.
    unit: str = ""
    #: A cell may name the row's kind instead, as under "Type".
    or_kind: bool = False
    #: The heading is only another name for the key, and yields to the key itself.
    loose: bool = False
    #: Several such columns add up, as "Cost 1" and "Cost 2" do.
    joins: bool = False

    @property
    def label(self) -> str:
        """The standard heading. It is the key of the column's cells in an entry."""
        return f"{self.key} {self.unit}".strip()


def key_of(text: str) -> str:
    """ "Free-With (any)" is `free_with`."""
    words = re.sub(r"\([^()]*\)", " ", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)))
    return "_".join(re.findall(r"[^\W\d]+|\d+", words))


class Headings:
    def __init__(self, program: Program, values: Values, questions: Questions) -> None:
        self._values, self._questions, self.effects = values, questions, Effects(program, values)
        self.kinds = {kind.name: kind for kind in program.kinds[1:]}
        self.words = {word.name for word in program.words if not word.private}
        # The fields of things come before those of words.
        kinds = sorted([*program.kinds[1:], program.kinds[0]], key=lambda kind: kind.word)
        self.fields: dict[str, Field] = {}
        for field in (f for kind in kinds for f in kind.fields.values() if not f.nested):
            self.fields.setdefault(field.name, field)
        self._keys = {key.replace("_", ""): key for key in (*self.fields, *FRAME)}
        self._meanings: dict[str, Meaning | None] = {}
        self._parts = {part.name: part for kind in program.kinds for part in holders(kind)}

    def kind(self, text: str) -> Kind | None:
        keys = self._values.spellings(key_of(text))
        return next((self.kinds[key] for key in keys if key in self.kinds), None)

    def thing_kind(self, text: str) -> Kind | None:
        """Under "Type", "Resource" is a sort of card, and no new word of the language."""
        kind = self.kind(text)
        return kind if kind and not kind.word else None

    def meaning(self, heading: str) -> Meaning | None:
        """By the designer's answer, the packs' own names, or else what players call them."""
        if heading not in self._meanings:
            self._meanings[heading] = self._meaning(heading)
        return self._meanings[heading]

    def _meaning(self, heading: str) -> Meaning | None:
        if len(heading) > LONGEST_HEADING:
            return None
        heading = " ".join(tidy(heading).split())
        if answer := self._questions.given(HEADINGS, heading):
            found = Meaning(IGNORE) if answer == IGNORE else self._read(answer)
            return found and (self._joining(found) or found)
        # A remark in brackets may be the unit: "Cost (coins)".
        whole = self._counting(key_of(re.sub(r"[()]", " ", heading))) if "(" in heading else None
        return whole or self._read(heading)

    def choices(self) -> list[str]:
        """What a heading may be said to mean, the likeliest first."""
        things = [kind for kind in self.kinds.values() if not kind.word]
        own = [f for kind in things for f in kind.fields.values() if not f.nested]
        own.sort(key=lambda field: not field.pack.rank)
        fields = list(dict.fromkeys(field.name for field in own))
        links = [f"{f.name} {REVERSED}" for f in own if _links(f)]
        bags = {f.name: f.type.element.kind for f in own if f.type.name == "bag"}
        units = [f"{key} {bare(w)}" for key, kind in bags.items() if kind for w in kind.pieces]
        counts = [f"{n} {PLAYERS}" for n in range(2, 9) if PLAYERS in fields]
        parts = [
            f"{part} {number} {key}"
            for part, kind in self._parts.items()
            for number in range(1, 5)
            for key in (*(f.name for f in kind.fields.values() if f.pack.rank), "effects")
        ]
        first = [IGNORE, "name", *fields[:4], "effects", *self.effects.commonest, *fields[4:]]
        rest = ["kind", *links, *units, *self.effects.with_units(), *counts, *self._parts, *parts]
        return list(dict.fromkeys([*first, *rest]))

    def cost_of(self, word: str) -> Field | None:
        """The field that a column of this word would be a part of."""
        bags = (f for f in self.fields.values() if f.type.name == "bag" and f.type.element.kind)
        return next((f for f in bags if self._values.piece(word, f.type.element)), None)

    def _read(self, heading: str) -> Meaning | None:
        key = key_of(heading)
        if key.startswith("kind_or_") and (other := self._plain(key.removeprefix("kind_or_"))):
            return other._replace(or_kind=True)
        if not key or (found := self._plain(key)):
            return found if key else None
        if numbered := re.fullmatch(r"(\w+?)_([1-9]\d?|iv|i{1,3})(?:_(\w+))?", key):
            part, within = self._parts.get(numbered[1]), self._plain(numbered[3] or "effects")
            if part and within:
                roman = ["i", "ii", "iii", "iv"]
                number = roman.index(numbered[2]) + 1 if numbered[2] in roman else int(numbered[2])
                return within._replace(kind=part, part=number)
        kind = self.kind(key.removesuffix("_name").removesuffix("_number"))
        if kind and not kind.word:
            return Meaning("number" if kind.nested else "name", kind)
        return None

    def _plain(self, key: str) -> Meaning | None:
        spellings = list(self._values.spellings(key))
        if known := next(filter(None, (self._keys.get(s.replace("_", "")) for s in spellings)), ""):
            return Meaning(known)
        if standard := self._questions.standard(HEADINGS, key):
            found = self._read(standard) if key_of(standard) != key else None
            return found and found._replace(loose=True)
        if _STANDARD.get(key) in self._keys.values():
            return Meaning(_STANDARD[key], loose=True)
        if (giving := self.effects.giving(key)) and (word := self._values.piece(key)):
            if self.cost_of(key):
                return Meaning(UNSETTLED, unit=bare(word))
            return Meaning(giving.word, unit=giving.unit)
        if word_named := next((each for each in spellings if each in self.words), ""):
            return Meaning(word_named)
        if counting := self._counting(key):
            return counting
        numbered = re.fullmatch(r"(\w+)_\d", key)
        first = self._plain(numbered[1]) if numbered else None
        return first and self._joining(first)

    def _joining(self, meaning: Meaning) -> Meaning | None:
        field = self.fields.get(meaning.key)
        adds_up = field and field.type.name in ("bag", "list") and meaning.unit in ("", REVERSED)
        return meaning._replace(joins=True) if adds_up or meaning.key in JOINED else None

    def _counting(self, key: str) -> Meaning | None:
        """ "5p", "Cost wood", "Wood cost", "Produces wood", "Gain coins"."""
        count = re.fullmatch(r"(?:p|pl|players?)_(\d\d?)|(\d\d?)(?:_(?:p|pl|players?))?", key)
        if count and PLAYERS in self.fields:
            return Meaning(PLAYERS, unit=str(int(count[1] or count[2])))
        if (field := self.fields.get(key.removesuffix(f"_{REVERSED}"))) and _links(field):
            return Meaning(field.name, unit=REVERSED)
        (first, _, after), (before, _, last) = key.partition("_"), key.rpartition("_")
        for what, unit in ((first, after.removeprefix("in_")), (last, before)):
            head = self._plain(what) if unit else None
            field = self.fields.get(head.key) if head else None
            if field and field.type.name == "bag":
                if word := self._values.piece(unit, field.type.element):
                    return Meaning(field.name, unit=bare(word))
            elif unit and (giving := self.effects.giving(unit)):
                gives = head and head.key in ("effects", giving.word, *self.effects.commonest)
                if gives or what in VERBS:
                    return Meaning(giving.word, unit=giving.unit)
        return None


def _links(field: Field) -> bool:
    """Whether it lists other pieces."""
    kind = field.type.element.kind
    return field.type.name == "list" and kind is not None and not kind.word
