"""What pieces, and sums of them, are called. Any "(s)" is left for the sentence to settle."""

import re
from collections import Counter

from wondersmith.dsl.errors import listing
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.bags import Bag, Choice, Units
from wondersmith.dsl.program.behaviour import Signature
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.text import english
from wondersmith.dsl.text.messages import say, say_generated, say_list

# A group with more members than this is called by its name.
_LONGEST_LIST = 4


def in_words(name: str) -> str:
    return name.replace("_", " ")


def called(declared: Signature) -> str:
    """A name in words, with a capital if its pack's own sentences give it one: "an Era ends"."""
    name = in_words(declared.name)
    lines = (child for line in declared.pack.lines for child in line.children)
    proper = re.compile(rf"[a-z] {re.escape(name.capitalize())}\b")
    said = (line.own_text for line in lines if line.word == "says")
    return name.capitalize() if any(map(proper.search, said)) else name


def noun(piece: Piece) -> str:
    """A piece's title, or what a word `says`."""
    if not piece.kind.word:
        return piece.title
    name = in_words(piece.title)
    if piece["says"]:
        return str(piece["says"])
    if piece["plural"]:
        return english.countable(name, in_words(piece["plural"]))
    said = [] if piece.members else [each for each in piece.kind.pieces if each["says"]]
    endings = {each["says"].removeprefix(each.name) for each in said}
    # Where its fellows all say "ripe pear(s)" and "sour pear(s)", a new word is a pear too.
    if len(said) > 1 and len(endings) == 1:
        return name + str(endings.pop())
    counted = said and all(english.is_countable(each["says"]) for each in said)
    return english.as_countable(name) if counted or re.search("[^su]s$", name) else name


def either(pieces: tuple[Piece, ...], conjunction: str = "or") -> str:
    if len(pieces) > 1 and (group := plain.group_of(pieces)):
        return noun(group)
    return english.sharing_their_noun(list(dict.fromkeys(map(noun, pieces))), conjunction)


def bag_in_words(bag: Bag, *, numbered: bool = False) -> str:
    """With `numbered`, even a single unit that takes no plural has its number: "1 hay"."""
    return listing(_terms(bag, numbered)) or "nothing"


def price(bag: Bag) -> str:
    """A bag as a list that stands alone, in the language that is in use."""
    return say_list(map(say_generated, _terms(bag, numbered=False))) or say("nothing")


def _terms(bag: Bag, numbered: bool) -> list[str]:
    terms = _units(bag.fixed, numbered)
    choices = Counter(bag.choices)
    among_others = bool(terms) or len(choices) > 1
    for choice, count in choices.items():
        group = plain.group_of_choice(choice)
        if group and (count > 1 or numbered or len(choice) > _LONGEST_LIST):
            terms.append(f"{count} {member_of(group)}")
        else:
            options = _options(choice, numbered, among_others)
            terms.append(options if count == 1 else f"{options} ({count} times)")
    return terms


def member_of(group: Piece) -> str:
    """One of "dry crops" or of "any crop" is a "dry crop(s)" or a "crop(s)"."""
    name = noun(group).removeprefix("any ")
    return name if english.is_countable(name) else english.as_countable(name)


def _options(choice: Choice, numbered: bool, among_others: bool) -> str:
    options = [listing(_units(units, numbered)) or "nothing" for units in choice]
    if any(len(units) > 1 for units in choice):
        return "either " + ", or ".join(options)
    return "either " * among_others + listing(options, "or")


def _units(units: Units, numbered: bool) -> list[str]:
    named = ((noun(piece), count) for piece, count in units)
    return [
        f"{count} {name}" if count != 1 or numbered or english.is_countable(name) else name
        for name, count in named
    ]
