"""Values as people and JSON write them."""

from collections import Counter
from typing import Any

from wondersmith.dsl.errors import listing
from wondersmith.dsl.program.bags import Bag, Choice, Units
from wondersmith.dsl.program.pieces import Piece


def bare(piece: Piece, count: int = 1) -> str:
    """A word as the language writes it, after the number `count`."""
    plural = piece.get("plural") if count != 1 and piece.kind.word else ""
    return str(plural or piece.name).lower().replace(" ", "_")


def group_of(pieces: tuple[Piece, ...]) -> Piece | None:
    """The word that stands for exactly these pieces, if there is one."""
    groups = pieces[0].kind.groups if pieces else []
    return next((group for group in groups if set(group.members) == set(pieces)), None)


def group_of_choice(choice: Choice) -> Piece | None:
    singles = tuple(units[0][0] for units in choice if len(units) == 1 and units[0][1] == 1)
    return group_of(singles) if len(singles) == len(choice) else None


def bag_text(bag: Bag) -> str:
    """Text that the language reads back as `bag`."""
    terms = _terms(bag.fixed)
    for choice, count in Counter(bag.choices).items():
        options = " or ".join(" + ".join(_terms(units)) or "nothing" for units in choice)
        if group := group_of_choice(choice):
            terms.append(f"{count} {bare(group, count)}")
        elif not bag.fixed and len(bag.choices) == 1:
            terms.append(options)
        else:
            terms.append(f"({options})" if count == 1 else f"{count} * ({options})")
    return " + ".join(terms)


def _terms(units: Units) -> list[str]:
    return [
        f"{count} {bare(piece, count)}" if count != 1 or piece.get("plural") else bare(piece)
        for piece, count in units
    ]


def to_json(value: Any) -> Any:
    if isinstance(value, Piece):
        return value.title
    if isinstance(value, Bag):
        return bag_text(value)
    if isinstance(value, tuple):
        return [to_json(item) for item in value]
    return value


def describe(value: Any) -> str:
    """A value inside a sentence."""
    if isinstance(value, tuple):
        return listing(map(describe, value)) or "nothing"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None or (isinstance(value, Bag) and not value):
        return "nothing"
    return str(to_json(value))
