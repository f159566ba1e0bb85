"""Values and conditions in English, from the `says` of the words and rules that they name.

No phrase leaves out a part of its value. Where there are no words for one, the phrase names it
as the pack does and notes a gap, so that it is never shown to players.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import NamedTuple

from wondersmith.dsl.errors import listing
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.bags import Bag
from wondersmith.dsl.program.behaviour import Signature
from wondersmith.dsl.program.code import Ask, Const, Expr, Gather, Local, Op, Per, Read
from wondersmith.dsl.program.pieces import Kind, Piece
from wondersmith.dsl.program.types import NUMBER, PLAYER, TEXT, TRUTH
from wondersmith.dsl.text import english, nouns, templates

_ARITHMETIC = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
_JOINING = {"without": "other than", "bag_plus": "and", "bag_minus": "less"}
_OPPOSITE = {"==": "!=", "<": ">=", "<=": ">", ">": "<=", ">=": "<", "in": "not in"}
_COMPARED = {"==": "", "!=": "not ", "<": "below ", "<=": "at most ", ">": "above "}
_COMPARED |= {">=": "at least ", "in": "among ", "not in": "not among "}
_HELD = {"==": "exactly", "<": "fewer than", "<=": "at most", ">": "more than", ">=": "at least"}
_RIVALLED = {
    "==": "exactly as many {} as",
    "<": "fewer {} than",
    "<=": "no more {} than",
    ">": "more {} than",
    ">=": "at least as many {} as",
}
# These change a value's type, and nothing that a player could notice.
_UNSAID = ("bag", "bags")
_OF_ONE = {
    "abs": "the size of {}, ignoring its sign",
    "at_random": "one of {}, picked at random",
    "certain": "{}, leaving out any choices",
    "endless": "any number of {}",
    "first": "the first of {}",
    "last": "the last of {}",
    "max": "the highest of {}",
    "min": "the lowest of {}",
    "negate": "minus {}",
    "number": "the position of {}",
    "seat": "the seat of {}",
    "sum": "the sum of {}",
    "total": "the score of {}",
}
_OF_TWO = {
    "amount": "the amount of {1} in {0}",
    "larger": "the larger of {} and {}",
    "smaller": "the smaller of {} and {}",
    "span": "the numbers from {} to {}",
    "take": "the first {1} of {0}",
}
_ALONE = {"players": "all players", "player_count": "the number of players"}


class Holding(NamedTuple):
    """What a number counts."""

    #: Who has the things. With none, it is whoever the sentence is about.
    players: list[Expr]
    #: As in "per 2 pears", and as in "no pear(s)".
    each: str
    things: str


def members(value: Expr) -> list[Expr]:
    """The values that `+` or commas have joined into a list."""
    if isinstance(value, Op) and value.name in ("list", "join"):
        return [each for argument in value.arguments for each in members(argument)]
    return [value]


def conjuncts(condition: Expr | None) -> list[Expr]:
    if isinstance(condition, Op) and condition.name == "and":
        return [each for side in condition.arguments for each in conjuncts(side)]
    return [condition] if condition else []


def all_of(conditions: Sequence[Expr]) -> Expr | None:
    return reduce(lambda a, b: Op(TRUTH, "and", (a, b)), conditions) if conditions else None


def is_this(value: Expr) -> bool:
    return isinstance(value, Local) and value.name == "this"


def pieces_in(value: Expr) -> tuple[Piece, ...]:
    """The pieces that a constant is, or lists."""
    held = value.value if isinstance(value, Const) else None
    return tuple(p for p in (held if isinstance(held, tuple) else [held]) if isinstance(p, Piece))


def sort_of(local: Local, declared_name: str = "") -> str:
    """What a named value is: a "pear", a "player", or what its declaration calls it."""
    type = local.type.element
    if type.kind:
        return nouns.in_words(type.kind.name)
    return nouns.in_words(declared_name if len(declared_name) > 2 else type.name)


class Phrases:
    """Puts values into words, and remembers what the sentence so far has called each name."""

    def __init__(self, piece: Piece | None = None) -> None:
        self.piece = piece
        #: What could not be put into words.
        self.gaps: list[str] = []
        #: What each local is called, or the value that it stands for.
        self.names: dict[Local, str | Expr] = {}
        self._me = "you"

    def gap(self, what: str, stand_in: str = "") -> str:
        self.gaps.append(what)
        return stand_in

    @contextmanager
    def scope(self) -> Iterator[None]:
        names = dict(self.names)
        yield
        self.names = names

    @contextmanager
    def about_others(self, others: bool = True) -> Iterator[None]:
        """Inside, a value is worked out for each of some other players, and not for "you"."""
        me, self._me = self._me, "they" if others else self._me
        yield
        self._me = me

    def introduce(self, local: Local, sort: str) -> None:
        """From here on it is "that pear", or "the second pear" if there is one already."""
        name = f"that {sort}"
        if f"the second {sort}" in self.names.values():
            self.gap(f"a third {sort}")
        elif earlier := [each for each, called in self.names.items() if called == name]:
            self.names[earlier[0]], name = f"the first {sort}", f"the second {sort}"
        self.names[local] = name

    def stand_in(self, words: str) -> Expr:
        """A value that reads as these words."""
        local = Local(TEXT, "")
        self.names[local] = words
        return local

    # Values

    def value(self, value: Expr) -> str:
        if value.type is TRUTH and not isinstance(value, Const):
            return self.condition(value)
        if holding := self.holding(value):
            return f"the number of {english.plural(holding.things)} {self._held_by(holding)}"
        match value:
            case Const():
                return self._constant(value)
            case Local():
                return self._local(value)
            case Per():
                return f"{self._operand(value.each)} {self._per(self._counted(value))}"
            case Ask() | Read():
                return self.asked(value)
            case Gather():
                return self._gathered(value)
            case Op():
                return self._operation(value)
        raise AssertionError(value)

    def _constant(self, constant: Const) -> str:
        match value := constant.value:
            case Piece() if value is self.piece:
                return self._this()
            case Piece():
                return nouns.noun(value)
            case Bag():
                return nouns.bag_in_words(value)
            case (Piece(), *_):
                return nouns.either(pieces_in(constant), "and")
            case None if constant.type is PLAYER:
                return "the bank"
            case Kind():
                return english.plural_of(nouns.in_words(value.name))
            case str():
                return f"“{value}”"
        return plain.describe(value).replace("-", "−")

    def _this(self) -> str:
        return f"this {nouns.in_words(self.piece.kind.name) if self.piece else 'piece'}"

    def _local(self, local: Local) -> str:
        match self.names.get(local), local.name:
            case str(name), _:
                return name
            case Expr() as value, _:
                return self._operand(value)
            case _, "me":
                return self._me
            case _, "this":
                return self._this()
        return self.gap(f"'{local.name}'", f"that {sort_of(local, local.name)}")

    def asked(self, value: Ask | Read, *, holds: bool = True) -> str:
        asked, values = _question(value)
        if says := value.rule.says if isinstance(value, Ask) else "":
            named = dict(zip((each.name for each in asked.parameters), values, strict=True))
            return self.statement(asked, says if holds else english.negated(says), named)
        others = values[asked.per_player :]
        if others or value.type is TRUTH or not re.fullmatch(r"[^\W\d]{3,}", asked.name):
            self.gap(f"'{asked.name}'")
        owner = english.possessive(self.value(values[0])) if asked.per_player else "the"
        of = f" of {listing(map(self.value, others))}" if others else ""
        pile = " pile" * (isinstance(value, Read) and value.variable.pile and not values)
        return f"{'' if holds else 'it is not so that '}{owner} {nouns.called(asked)}{pile}{of}"

    def statement(self, rule: Signature, says: str, values: Mapping[str, Expr]) -> str:
        """What a rule `says` of these values, with any that it leaves out added at its end."""
        says = templates.with_optional_parts(says, values.__contains__)
        slots = templates.slots(says)
        untold = [name for name, v in values.items() if name not in slots and not is_this(v)]
        owner = rule.parameters[0].name if rule.per_player else ""
        if owner in values and (name := self.value(values[owner])) != "you":
            if owner in untold and re.search(r"\byour?\b", says):
                untold.remove(owner)
                says = re.sub(r"\byour\b", "\0", says, count=1)
                says = re.sub(r"^you(?= )", f"{{{owner}}}", says)
                says = re.sub(r"\byou\b", f"{{{owner}}}", says)
            says = english.of_others(says).replace("\0", english.possessive(name))
        elif owner in untold:
            untold.remove(owner)
        rest = f" for {listing(self.value(values[name]) for name in untold)}" if untold else ""
        return self.filled(says, values) + rest

    def _gathered(self, gather: Gather) -> str:
        """As in "the ripe pears in your basket"."""
        with self.scope():
            listed = self._items(gather)
            if gather.item is gather.loops[-1].local:
                return listed
            return f"{self.value(gather.item)}, for each of {listed}"

    def _items(self, gather: Gather) -> str:
        *outer, loop = gather.loops
        match outer, loop.source:
            case [], source:
                where = f"{'in' if isinstance(source, Read) else 'among'} {self.value(source)}"
            case [first], Read(variable=pile, keys=(key,)) if (
                key is first.local and not first.condition
            ):
                where = f"in the {nouns.called(pile)} of {self.value(first.source)}"
                self.names[first.local] = "its owner"
            case _:
                where = self.gap("a list of lists", f"in {self.value(loop.source)}")
        noun, tests = self.described(loop.local, sort_of(loop.local), conjuncts(loop.condition))
        head, _, whose = noun.partition(" whose ")
        self.introduce(loop.local, sort_of(loop.local))
        only = f" (each only if {self.condition(test)})" if (test := all_of(tests)) else ""
        if where.startswith("among ") and noun == english.countable(sort_of(loop.local)):
            return where.removeprefix("among ") + only
        return f"the {english.plural(head)} {where}{whose and f' whose {whose}'}{only}"

    def _operation(self, value: Op) -> str:
        match value.name, value.arguments:
            case ("list" | "join", _):
                return listing(map(self._operand, members(value))) or "nothing"
            case ("one_of", (Op(name="list" | "join") as options,)):
                return f"either {listing(map(self._operand, members(options)), 'or')}"
            case ("one_of", (options,)):
                return f"one of {self.value(options)}"
            case ("field", (subject, _)):
                return f"{english.possessive(self.value(subject))} {_field_name(value)}"
            case (name, (first, second)) if word := (_ARITHMETIC | _JOINING).get(name):
                left = self.value(first) if _chains(name, first) else self._operand(first)
                return f"{left} {word} {self._operand(second)}" + " (rounded down)" * (name == "/")
            case ("bag_times", (Const(value=Bag() as bag), times)) if unit := _unit(bag):
                number, tail = self.amount(times)
                return f"{number} {unit}{tail}".strip()
            case ("bag_times", (bag, times)):
                return f"{self._operand(bag)}, as many times as {self._operand(times)}"
            case ("distinct", (items,)):
                return f"{self.value(items)}, each counted once"
            case ("count" | "bag_size", (items,)):
                return f"the number of {self._plural(items)}"
            case ("if", (test, then, otherwise)):
                one, other = self._operand(then), self._operand(otherwise)
                return f"{one} if {self.condition(test)}, and otherwise {other}"
            case ("ahead", (player, seats)):
                return f"the player {self._operand(seats)} seat(s) after {self.value(player)}"
            case ("every", (kind,)):
                return f"all {self.value(kind)}"
            case (name, ()) if name in _ALONE:
                return _ALONE[name]
            case (name, (inner,)) if name in _UNSAID:
                return self.value(inner)
            case ("at_random" as name, (inner, _)) | (name, (inner,)) if name in _OF_ONE:
                return _OF_ONE[name].format(self._operand(inner))
            case (name, (first, second)) if name in _OF_TWO:
                return _OF_TWO[name].format(self._operand(first), self._operand(second))
        of = f" of {listing(map(self.value, value.arguments))}" if value.arguments else ""
        return self.gap(f"'{value.name}'", f"the {nouns.in_words(value.name)}{of}")

    def _operand(self, value: Expr) -> str:
        """A value inside another, in brackets if its end would be in doubt."""
        loose = (*_ARITHMETIC, *_JOINING, "if", "bag_times", "distinct")
        rate = isinstance(value, Per) and not self.holding(value)
        enclosed = rate or (isinstance(value, Op) and value.name in loose)
        return f"({self.value(value)})" if enclosed else self.value(value)

    def _plural(self, items: Expr) -> str:
        """A list without its article: "pears in your basket"."""
        things = english.plural_of(nouns.in_words(items.type.element.name))
        if kind := items.type.element.kind:
            things = nouns.in_words(kind.plural)
        listed = self.value(items)
        if isinstance(items, Read) and not listed.endswith(f" {things}"):
            return f"{things} in {listed}"
        return listed.removeprefix("the ")

    def one_of(self, items: Expr, sort: str) -> str:
        """One item of a list: "a pear from your basket", "one of your rivals"."""
        listed = self.value(items)
        if isinstance(items, Read) and not listed.endswith("s"):
            return f"{english.with_article(sort)} from {listed}"
        if re.match(r"(everyone|all \w+)$", listed):
            return f"any {sort}"
        if isinstance(items, Const | Op) and not listed.startswith(("the ", "your ")):
            return f"{english.with_article(sort)} from among {listed}"
        return f"one of {listed}"

    # Counts

    def holding(self, value: Expr) -> Holding | None:
        """What a number counts, if it is just how many things some players have."""
        if isinstance(value, Per) and isinstance(value.each, Const) and value.each.value == 1:
            return self._counted(value)
        if isinstance(value, Ask | Read) and value.type is NUMBER:
            asked, values = _question(value)
            says = value.rule.says if isinstance(value, Ask) else ""
            things = says.removeprefix("your ") or nouns.in_words(asked.name)
            if asked.per_player and len(values) == 1 and re.fullmatch(r"(\w+ )?\w+[^su]s", things):
                noun = english.as_countable(things)
                return Holding([values[0]], english.singular(noun), noun)
        return None

    def _counted(self, per: Per) -> Holding:
        players = [each for place in per.places for each in members(place)]
        named = [(size, self.value(thing)) for size, thing in per.things]
        plural = [english.agree(f"{size} {name}") if size > 1 else name for size, name in named]
        if per.sets:
            things = f"set(s) of {english.plural(english.sharing_their_noun(plural, 'and'))}"
            return Holding(players, english.singular(things), things)
        groups = [f"group(s) of {n}" if n[0].isdigit() else n for n in plural]
        each = english.singular(english.sharing_their_noun(plural, "or"))
        return Holding(players, each, english.sharing_their_noun(groups, "or"))

    def _per(self, holding: Holding) -> str:
        return f"per {holding.each} {self._held_by(holding)}"

    def _held_by(self, holding: Holding) -> str:
        holders = self._names(holding.players) or self._me
        return "of their own" if holders == "they" else self.doing(holding.players, "have")

    def amount(self, value: Expr) -> tuple[str, str]:
        """The number that stands before a noun, and the rest of the sum, which follows it."""
        if isinstance(value, Local) and isinstance(known := self.names.get(value), Expr):
            return self.amount(known)
        if holding := self.holding(value):
            return "1", f" {self._per(holding)}"
        match value:
            case Const():
                return self.value(value), ""
            case Per(each=Const()):
                return self.value(value.each), f" {self._per(self._counted(value))}"
            case Op(name="*", arguments=(Const() as rate, count) | (count, Const() as rate)) if (
                holding := self.holding(count)
            ):
                return self.value(rate), f" {self._per(holding)}"
            case Op(name="+" | "-" as name, arguments=(first, second)):
                number, tail = self.amount(first)
                more = self._operand(second) if _is_sum(second) else self.sum(second)
                if number:
                    return number, f"{tail}, {_ARITHMETIC[name]} {more}"
            case Op(name="smaller" | "larger" as name, arguments=(first, second)):
                first, second = (second, first) if isinstance(first, Const) else (first, second)
                number, tail = self.amount(first)
                limit = "up to" if name == "smaller" else "but at least"
                in_all = " in all" * _is_sum(first)
                return number, f"{tail}, {limit} {self._operand(second)}{in_all}"
        return "", f" equal to {self.value(value)}"

    def sum(self, value: Expr) -> str:
        """An amount of nothing in particular: "2 per pear you have"."""
        return "".join(self.amount(value)).removeprefix(" equal to ")

    def quantity(self, value: Expr) -> str:
        """A number or a bag, with its number even if that is 1: "1 hay"."""
        if isinstance(value, Const) and isinstance(value.value, Bag):
            return nouns.bag_in_words(value.value, numbered=True)
        return self.sum(value) if value.type is NUMBER else self.value(value)

    # Players

    def _names(self, players: list[Expr]) -> str:
        return listing(map(self.value, players))

    def is_one_other(self, players: list[Expr]) -> bool:
        """Whether a verb after these players takes an "s"."""
        name = self._names(players)
        lone = len(players) == 1 and players[0].type is PLAYER and name not in ("you", "they")
        return lone or (len(players) == 1 and name.startswith(("every", "each", "any")))

    def doing(self, players: list[Expr], verb: str) -> str:
        """Players, and a verb phrase that is written as if to "you"."""
        subject = self._names(players) or self._me
        if self.is_one_other(players):
            return f"{subject} {english.third_person(verb)}"
        return f"{subject} {verb if re.match(r'you( |$)', subject) else english.of_others(verb)}"

    def filled(
        self, template: str, values: Mapping[str, Expr], each_their_own: Sequence[str] = ()
    ) -> str:
        """A template with its slots filled, and its verb following a subject that leads it."""
        leading = re.match(r"\{(\w+)\} (?=[a-z])", template)
        actors = values.get(leading[1]) if leading else None
        if leading and actors and actors.type.element is PLAYER:
            template = self.doing(members(actors), template[leading.end() :])
        tails = []

        def slot(found: re.Match[str]) -> str:
            value, counted, rest = values.get(found[1]), found[2] or "", template[found.end() :]
            if value is None:
                return found[0]
            with self.about_others(found[1] in each_their_own):
                if value.type is not NUMBER or (isinstance(value, Local) and not counted):
                    return self._in_slot(value, template[: found.start()], rest) + counted
                number, tail = self.amount(value)
            if counted:
                return number + counted + tail + "," * ("," in tail and rest[:1] == " ")
            tails.append(tail)
            return number

        return " ".join((templates.SLOT.sub(slot, template) + "".join(tails)).split())

    def _in_slot(self, value: Expr, before: str, after: str) -> str:
        if isinstance(value, Const) and isinstance(value.value, Bag):
            numbered = after.startswith((" more", " less", " fewer")) or before.endswith("least ")
            return nouns.bag_in_words(value.value, numbered=numbered)
        text = self.value(value)
        return text.removeprefix("all ") if before.endswith("the ") else text

    # Conditions

    def provided(self, condition: Expr | None) -> str:
        if isinstance(condition, Op) and condition.name == "not":
            return f"unless {self.condition(condition.arguments[0])}"
        return f"if {self.condition(condition)}" if condition else ""

    def condition(self, test: Expr, holds: bool = True) -> str:
        if isinstance(test, Ask | Read):
            return self.asked(test, holds=holds)
        if isinstance(test, Local) and isinstance(known := self.names.get(test), Expr):
            return self.condition(known, holds)
        if isinstance(test, Const):
            return self.gap("a condition that never changes", plain.describe(test.value is holds))
        verb = "is" if holds else "is not"
        if not isinstance(test, Op):
            return self.gap("a yes-or-no value", f"it {verb} so")
        match test.name, test.arguments:
            case ("not", (inner,)):
                return self.condition(inner, not holds)
            case ("and" | "or", _):
                return self._compound(test, holds)
            case ("in", (item, among)) if not pieces_in(among):
                where = "in" if isinstance(among, Read) else "among"
                verb = verb.replace("is", "are") if self.value(item) in ("you", "they") else verb
                return f"{self.value(item)} {verb} {where} {self.value(among)}"
            case (name, (first, second)) if name in _OPPOSITE:
                name = name if holds else _OPPOSITE[name]
                return self._held(name, first, second) or self._compared(name, first, second)
            case ("holds" | "holds_any" | "overlap", (among, item)):
                sought = self._titles(pieces_in(item)) or self.value(item)
                return f"{sought} {verb} in {self.value(among)}"
            case ("is_kind", (item, Const(value=Kind(name=name)))):
                return f"{self.value(item)} {verb} {english.with_article(nouns.in_words(name))}"
            case ("field", (item, _)):
                flag = _field_name(test)
                return f"{self.value(item)} {verb} marked “{flag}”"
            case ("any" | "all" as name, (Gather() as tests,)):
                with self.scope():
                    each = "at least one" if (name == "any") == holds else "each"
                    listed = self._items(tests)
                    return f"for {each} of {listed}, {self.condition(tests.item, holds)}"
            case ("truth", (items,)) if items.type.item:
                return f"there are {'any' if holds else 'no'} {self._plural(items)}"
            case ("truth" | "present", (inner,)):
                return f"{self.value(inner)} {'exists' if holds else 'does not exist'}"
        return f"it {verb} so that {self._operation(test)}"

    def _compound(self, test: Op, holds: bool, *, inside: str = "") -> str:
        word = "and" if (test.name == "and") == holds else "or"
        sides = []
        for side in test.arguments:
            positive = holds
            while isinstance(side, Op) and side.name == "not":
                side, positive = side.arguments[0], not positive
            if isinstance(side, Op) and side.name in ("and", "or"):
                sides.append(self._compound(side, positive, inside=word))
            else:
                sides.append(self.condition(side, positive))
        text = f" {word} ".join(sides)
        return f"({text})" if inside not in ("", word) else text

    def _titles(self, pieces: tuple[Piece, ...]) -> str:
        names = (self._this() if p is self.piece else nouns.in_words(p.title) for p in pieces)
        return listing(dict.fromkeys(names), "or")

    def _compared(self, operator: str, first: Expr, second: Expr) -> str:
        subject = self._operand(first) if isinstance(first, Per) else self.value(first)
        text = self._comparison(operator, second)
        return f"{subject} {'are' + text[2:] if subject in ('you', 'they') else text}"

    def _comparison(self, operator: str, value: Expr) -> str:
        """The second half of a comparison: "is at least 2", "is ripe or sour"."""
        if pieces := pieces_in(value):
            return f"is {'not ' * (operator in ('!=', 'not in'))}{self._titles(pieces)}"
        return f"is {_COMPARED[operator]}{self.value(value)}"

    def _held(self, operator: str, first: Expr, second: Expr) -> str:
        """A comparison of what a player has: "you have at least 2 pears"."""
        mine, theirs = self.holding(first), self.holding(second)
        if mine is None or operator not in _HELD:
            return ""
        things = english.plural(mine.things)
        if theirs and theirs.things == mine.things:
            rest = f"{_RIVALLED[operator].format(things)} {self._names(theirs.players) or self._me}"
            rest += " together" * _are_several(theirs.players)
        elif not isinstance(second, Const):
            return ""
        elif (operator, second.value) in (("==", 0), ("<", 1)):
            rest = f"no {things}"
        else:
            rest = f"{_HELD[operator]} {self.value(second)} {mine.things}"
        subject, _, verb = self.doing(mine.players, "have").rpartition(" ")
        return f"{subject}{' together' * _are_several(mine.players)} {verb} {rest}"

    def described(self, local: Local, sort: str, tests: list[Expr]) -> tuple[str, list[Expr]]:
        """A noun with one test of it folded in, as in "ripe pear(s)"; and the other tests."""
        # The noun itself tells the kind.
        tests = [
            test
            for test in tests
            if not (isinstance(test, Op) and test.name == "is_kind" and test.arguments[0] is local)
        ]
        for test in tests:
            if noun := self._narrowed(local, sort, test):
                return noun, [each for each in tests if each is not test]
        return english.countable(sort), tests

    def _narrowed(self, local: Local, sort: str, test: Expr) -> str:
        match test:
            case Op(name="or", arguments=sides):
                narrowed = [self._narrowed(local, sort, side) for side in sides]
                plain_nouns = all(each and " whose " not in each for each in narrowed)
                return english.sharing_their_noun(narrowed, "or") if plain_nouns else ""
            case Op(name=name, arguments=(Op(name="field") as field, Const() as wanted)) if (
                name in _OPPOSITE and field.arguments[0] is local
            ):
                pieces = pieces_in(wanted)
                if pieces and all(f" {sort}(" in nouns.noun(piece) for piece in pieces):
                    return nouns.either(pieces)
                whose = f"{_field_name(field)} {self._comparison(name, wanted)}"
                return f"{english.countable(sort)} whose {whose}"
        return ""

    def named(self, local: Local, tests: list[Expr]) -> tuple[str, list[Expr]]:
        """What one of the tests says that a value is, or is among; and the other tests."""
        for test in tests:
            match test:
                case Op(name="==" | "in", arguments=(tested, wanted)) if tested is local:
                    pieces = pieces_in(wanted)
                    if pieces and not pieces[0].kind.word:
                        name = self._titles(pieces)
                    elif pieces:
                        name = nouns.either(pieces)
                    elif test.name == "in":
                        name = self.one_of(wanted, sort_of(local))
                    else:
                        name = self.value(wanted)
                    return name, [each for each in tests if each is not test]
        return "", tests


def phrase(value: Expr) -> str:
    """A value or a condition for a designer to read, who may be shown the pack's own names."""
    return english.agree(Phrases().value(value))


def _question(value: Ask | Read) -> tuple[Signature, tuple[Expr, ...]]:
    return (value.rule, value.arguments) if isinstance(value, Ask) else (value.variable, value.keys)


def _field_name(value: Op) -> str:
    subject, slot = value.arguments
    fields = subject.type.kind.fields.values() if subject.type.kind else ()
    names = (f.name for f in fields if isinstance(slot, Const) and f.slot == slot.value)
    return nouns.in_words(next(names, "value"))


def _is_sum(value: Expr) -> bool:
    return isinstance(value, Op) and value.name in ("+", "-")


def _chains(operator: str, first: Expr) -> bool:
    """Whether "a plus b minus c" needs no brackets, being read from the left."""
    return operator in ("+", "-") and _is_sum(first)


def _are_several(players: list[Expr]) -> bool:
    return len(players) > 1 or any(each.type is not PLAYER for each in players)


def _unit(bag: Bag) -> str:
    """What a bag is one of, if it holds a single unit."""
    match bag.fixed, bag.choices:
        case ((piece, 1),), ():
            return nouns.noun(piece)
        case (), (choice,) if group := plain.group_of_choice(choice):
            return nouns.member_of(group)
    return ""
