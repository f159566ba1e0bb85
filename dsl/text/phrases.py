"""Values and conditions in English, from the `says` of the words and rules that they name."""

import re
from collections import Counter
from collections.abc import Mapping

from wondersmith.dsl.errors import listing
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.bags import Bag, Units
from wondersmith.dsl.program.behaviour import Signature
from wondersmith.dsl.program.code import Ask, Const, Expr, Gather, Local, Op, Per, Read
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.types import NUMBER, PLAYER
from wondersmith.dsl.text import english

_INFIX = {
    "+": "plus",
    "-": "minus",
    "*": "times",
    "/": "divided by",
    "and": "and",
    "or": "or",
    "without": "other than",
}
_COMPARED = {"==": "", "<": "below ", "<=": "at most ", ">": "above ", ">=": "at least "}
_HELD = {"==": "exactly", "<": "fewer than", "<=": "at most", ">": "more than", ">=": "at least"}
_RIVALLED = {
    "==": "as many {} as",
    "<": "fewer {} than",
    "<=": "no more {} than",
    ">": "more {} than",
    ">=": "at least as many {} as",
}
_UNSAID = ("bag", "bags", "distinct", "one_of", "certain")
# A group with more members than this is called by its name.
_LONGEST_LIST = 4


def noun(piece: Piece) -> str:
    """What one of a word is called."""
    return english.singular(_says(piece))


def _says(piece: Piece) -> str:
    if not piece.kind.word:
        return piece.title
    return str(piece["says"] or piece.title + _family_name(piece))


def _family_name(piece: Piece) -> str:
    """Where its fellows all say "ripe pear(s)" and "sour pear(s)", a new word is a pear too."""
    said = [(each.name, each["says"]) for each in piece.kind.pieces if each["says"]]
    endings = {says.removeprefix(name) for name, says in said}
    return str(endings.pop()) if len(said) > 1 and len(endings) == 1 and not piece.members else ""


def phrase(value: Expr) -> str:
    """A value inside a sentence. Any "(s)" is left for the whole sentence to settle."""
    match value:
        case Const():
            return _constant(value.value)
        case Local(name="me"):
            return "you"
        case Local(name="this"):
            return f"this {value.type}" if value.type.kind else "this"
        case Local():
            telling = len(value.name) > 1 and value.type.name not in ("piece", "player")
            return f"that {value.name if telling else value.type}".replace("_", " ")
        case Per(each=Const(value=1)):
            return f"the number of {english.plural(_things(value))} {_held_by(value, True)}"
        case Per():
            return f"{phrase(value.each)} {counting(value)}"
        case Ask() | Read():
            return _asked(value)
        case Gather(loops=(first, *_)):
            where = f" where {phrase(first.condition)}" if first.condition else ""
            return phrase(first.source) + where
        case Op():
            return _operation(value)
    raise AssertionError(value)


def _constant(value: object) -> str:
    match value:
        case Piece():
            return _says(value)
        case Bag():
            return bag_in_words(value)
        case (Piece(), *_):
            return either(tuple(each for each in value if isinstance(each, Piece)), "and")
        case int() if not isinstance(value, bool):
            return str(value).replace("-", "−")
    return plain.describe(value)


def either(pieces: tuple[Piece, ...], conjunction: str = "or") -> str:
    if len(pieces) > 1 and (group := plain.group_of(pieces)):
        return _says(group)
    return english.sharing_their_noun(list(dict.fromkeys(map(_says, pieces))), conjunction)


def bag_in_words(bag: Bag) -> str:
    terms = _units(bag.fixed)
    for choice, count in Counter(bag.choices).items():
        group = plain.group_of_choice(choice)
        if group and (count > 1 or len(choice) > _LONGEST_LIST):
            one = english.singular(_says(group)).removeprefix("any ").removesuffix("s")
            terms.append(english.agree(f"{count} {one}(s)"))
        else:
            options = listing((listing(_units(units)) or "nothing" for units in choice), "or")
            terms.append(options if count == 1 else f"{options}, {count} times")
    return listing(terms) or "nothing"


def _units(units: Units) -> list[str]:
    return [
        _several(count, piece) if count != 1 or _countable(piece) else noun(piece)
        for piece, count in units
    ]


def _countable(piece: Piece) -> bool:
    return bool(piece.get("plural")) or "(s)" in _says(piece)


def _several(count: int, piece: Piece) -> str:
    many = piece.get("plural") if count != 1 and not piece.get("says") else ""
    return english.agree(f"{count} {many or _says(piece)}")


def _asked(value: Ask | Read) -> str:
    asked, values = _question(value)
    says = value.rule.says if isinstance(value, Ask) else ""
    named = dict(zip((p.name for p in asked.parameters), values, strict=True))
    about_you = "your" in says.split()
    says = with_subject(says, named)
    says = english.agree(re.sub(r"\{(\w+)\}", lambda slot: phrase(named[slot[1]]), says))
    if not asked.per_player:
        of = f" of {listing(map(phrase, values))}" if values else ""
        return says or f"the {called(asked)}{of}"
    owner, name = english.possessive(phrase(values[0])), asked.name.replace("_", " ")
    return re.sub(r"\byour\b", lambda _: owner, says) if about_you else says or f"{owner} {name}"


def called(declared: Signature) -> str:
    """A name in words, with a capital if its pack's own sentences give it one: "an Era ends"."""
    name = declared.name.replace("_", " ")
    lines = (child for line in declared.pack.lines for child in line.children)
    proper = re.compile(rf"[a-z] {re.escape(name.capitalize())}\b")
    said = (line.own_text for line in lines if line.word == "says")
    return name.capitalize() if any(map(proper.search, said)) else name


def _question(value: Ask | Read) -> tuple[Signature, tuple[Expr, ...]]:
    return (value.rule, value.arguments) if isinstance(value, Ask) else (value.variable, value.keys)


def _operation(value: Op) -> str:
    match value.name, value.arguments:
        case ("list" | "join", _):
            return listing(map(phrase, members(value)))
        case ("field", (subject, _)):
            return f"{english.possessive(phrase(subject))} {field_name(value)}"
        case (name, (first, second)) if name in _COMPARED or name == "in":
            return _held(name, first, second) or f"{phrase(first)} {comparison(name, second)}"
        case (name, (first, second)) if name in _INFIX:
            return f"{phrase(first)} {_INFIX[name]} {phrase(second)}"
        case ("not", (inner,)):
            denied, found = re.subn(r"\b(is|are)\b", r"\1 not", phrase(inner), count=1)
            return denied if found else f"it is not so that {denied}"
        case ("holds" | "holds_any" | "overlap", (among, item)):
            return f"{phrase(among)} holds {phrase(item)}"
        case ("count" | "bag_size", (items,)):
            return f"the number of {items.type.element}s in {phrase(items)}"
        case ("any" | "all" as name, (Gather(loops=(loop, *_)) as tests,)):
            each = f"{'some' if name == 'any' else 'every'} {loop.local.type}"
            return f"for {each} in {phrase(tests)}, {phrase(tests.item)}"
        case ("truth" | "present", (inner,)):
            return f"{phrase(inner)} is not empty"
        case ("ahead", (player, seats)):
            return english.agree(f"the player {phrase(seats)} seat(s) after {phrase(player)}")
        case (name, ()):
            return f"the {name.replace('_', ' ')}"
        case ("negate", (inner,)):
            return f"minus {phrase(inner)}"
        case (name, (inner,)) if name in _UNSAID:
            return phrase(inner)
    return f"the {value.name.replace('_', ' ')} of {listing(map(phrase, value.arguments))}"


def members(value: Expr) -> list[Expr]:
    """The values that `+` or commas have joined into a list."""
    if isinstance(value, Op) and value.name in ("list", "join"):
        return [each for argument in value.arguments for each in members(argument)]
    return [value]


def field_name(value: Op) -> str:
    subject, slot = value.arguments
    fields = subject.type.kind.fields.values() if subject.type.kind else ()
    names = (f.name for f in fields if isinstance(slot, Const) and f.slot == slot.value)
    return next(names, "value").replace("_", " ")


def comparison(operator: str, value: Expr) -> str:
    """The second half of a comparison: "is at least 2", "is ripe or sour"."""
    match value:
        case Const(value=Piece() as piece):
            return f"is {piece.title}"
        case Const(value=tuple(items)) if items:
            return f"is {listing(dict.fromkeys(map(plain.describe, items)), 'or')}"
    return f"is {_COMPARED.get(operator, 'among ')}{phrase(value)}"


def _held(operator: str, first: Expr, second: Expr) -> str:
    """A comparison of what a player has: "you have at least 2 pears"."""
    mine, theirs = _holding(first), _holding(second)
    if mine is None or operator not in _HELD:
        return ""
    players, things = mine
    if theirs and theirs[1] == things:
        rest = f"{_RIVALLED[operator].format(english.plural(things))} {_names(theirs[0])}"
    elif isinstance(second, Const) and (operator, second.value) in (("==", 0), ("<", 1)):
        rest = f"no {english.plural(things)}"
    else:
        rest = english.agree(f"{_HELD[operator]} {phrase(second)} {things}")
    return doing(players, f"have {rest}")


def _holding(value: Expr) -> tuple[list[Expr], str] | None:
    """Who has the things that a number counts, and what those are called."""
    me = Local(PLAYER, "me")
    if isinstance(value, Per) and isinstance(value.each, Const) and value.each.value == 1:
        return _places(value) or [me], _things(value)
    if isinstance(value, Ask | Read) and value.type is NUMBER:
        asked, values = _question(value)
        if asked.per_player and len(values) == 1:
            says = value.rule.says if isinstance(value, Ask) else ""
            things = says.removeprefix("your ") or asked.name.replace("_", " ")
            return [values[0]], re.sub(r"(?<=[^s])s$", "(s)", things)
    return None


def _names(players: list[Expr]) -> str:
    return listing(map(phrase, players))


def is_one_other(players: list[Expr]) -> bool:
    """Whether a verb after these players takes an "s"."""
    name = _names(players)
    lone = len(players) == 1 and players[0].type is PLAYER and name != "you"
    return lone or name.startswith(("every", "each", "any"))


def doing(players: list[Expr], verb: str) -> str:
    return f"{_names(players)} {english.third_person(verb) if is_one_other(players) else verb}"


def with_subject(template: str, values: Mapping[str, Expr]) -> str:
    """Make the verb of "{rivals} lose a pear" follow its subject."""
    leading = re.match(r"\{(\w+)\} (?=[a-z])", template)
    actors = values.get(leading[1]) if leading else None
    if leading and actors and actors.type.element is PLAYER:
        return doing(members(actors), template[leading.end() :])
    return template


def _places(per: Per) -> list[Expr]:
    return [each for place in per.places for each in members(place)]


def _thing(size: int, piece: Piece) -> str:
    if size > 1:
        return _several(size, piece)
    # A word with no `says` may be a plural, such as "pears".
    return _says(piece) if piece.get("says") else re.sub(r"(?<=[^su(])s$", "(s)", _says(piece))


def _things(per: Per) -> str:
    nouns = [
        _thing(size, thing.value) if isinstance(thing, Const) else phrase(thing)
        for size, thing in per.things
    ]
    if per.sets:
        return f"set(s) of {english.plural(english.sharing_their_noun(nouns, 'and'))}"
    return english.sharing_their_noun(nouns, "or")


def counting(per: Per, yours: bool = True) -> str:
    """As in "per pear you have". Unless it is `yours`, each player counts their own."""
    return english.agree(f"per {_things(per)}") + f" {_held_by(per, yours)}"


def _held_by(per: Per, yours: bool) -> str:
    if places := _places(per):
        return doing(places, "have")
    return "you have" if yours else "of their own"
