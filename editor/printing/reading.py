"""Reads a piece's face from its fields and its printed effects."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain
from typing import Any

from wondersmith.dsl.errors import Diagnostic, WondersmithError
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.bags import Bag
from wondersmith.dsl.program.behaviour import Printed
from wondersmith.dsl.program.pieces import Field, Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.text import english, nouns, review, wording
from wondersmith.dsl.text.messages import say, say_list, say_name, say_text
from wondersmith.editor.printing.compound_faces import CompoundReader
from wondersmith.editor.printing.face import FINE_PRINT, Effect, Face, Layout, Link, Sign, Signs
from wondersmith.editor.printing.iconography import IconChooser
from wondersmith.editor.printing.pictures import Picture, find_picture, origin
from wondersmith.editor.printing.styling import styling

_LAYOUTS: dict[str, Layout] = {
    "card": "card",
    "deck_card": "card",
    "island": "island",
    "project": "project",
    "wonder": "wonder",
}
# Fields that are for the designer or for setting up, and that a player never needs.
_UNPRINTED = {"aliases", "always_in", "draw", "note", "promotional", "provisional"}
_PRICE_WORDS = ("price", "price_cut", "costs_nothing")
_MOST_COPIES = 100


class _Fields:
    """A piece's fields. Each one that a layout takes is left out of the notes."""

    def __init__(self, piece: Piece) -> None:
        self._piece = piece
        self._left = {
            name: field
            for name, field in piece.kind.fields.items()
            if not field.nested and name not in _UNPRINTED
        }

    def take(self, types: str, *names: str) -> Any:
        """The value of the first of these fields to have that type, as the language writes it."""
        for name in names:
            field = self._left.get(name)
            if field and types in (str(field.type), field.type.name) and self._piece[name]:
                del self._left[name]
                return self._piece[name]
        return None

    def name(self, *names: str) -> str:
        """The name of the piece or word in the first of these fields, or its text."""
        piece = self.take("piece", *names)
        return piece.name if piece else self.take("text", *names) or ""

    def notes(self) -> Iterator[str]:
        for name, field in self._left.items():
            value = self._piece[name]
            if value is True and (note := _flag_note(name)):
                yield note
            elif _worth_printing(field, value):
                label = english.capitalised(say_name(nouns.in_words(name)))
                yield (
                    label
                    if value is True
                    else say("{field}: {value}", field=label, value=_told(value))
                )


def _flag_note(name: str) -> str:
    """Words for the expansions' yes-or-no fields, whose names would tell a player too little."""
    match name:
        case "costs_age":
            return say("Costs 1, 2 or 3 coins, by the Age")
        case "needs_cities":
            return say("Only with Cities")
        case "needs_leaders":
            return say("Only with Leaders")
    return ""


def _told(value: object) -> str:
    match value:
        case Bag():
            return nouns.price(value)
        case Piece():
            return say_name(value.title)
        case tuple():
            return say_list(map(_told, value))
        case str():
            return say_text(value)
    return plain.describe(value)


def _worth_printing(field: Field, value: object) -> bool:
    return bool(value) or (value == 0 and value is not False and field.default != 0)


def read(program: Program, piece: Piece) -> Face:
    icons = IconChooser(program)
    alone = partial(_read, program, icons)
    face = CompoundReader(program, icons, alone).complete(piece, alone(piece))
    palette, faults = styling(program)
    looks = (fault for name in (face.colour, face.deck) for fault in faults.get(name, ()))
    return replace(
        face, palette=palette, faults=(*face.faults, *dict.fromkeys(icons.faults), *looks)
    )


def _read(program: Program, icons: IconChooser, piece: Piece) -> Face:
    fields = _Fields(piece)
    layout = _layout(piece)
    carded = layout in ("card", "island", "project")
    house_rules = wording.house_rules(program, piece)
    effects = tuple(_effects(icons, piece, house_rules))
    picture, picture_faults = _picture(program, piece, fields.take("text", "picture"))
    cost = fields.take("bag", "cost")
    marks = _cost_marks(piece, effects, house_rules) if carded or piece.parent else ()
    text = say_text(fields.take("text", "text") or "")
    if text and not all(effect.signs for effect in effects):
        # Where icons are lacking the designer's words stand in, and they cover every line.
        effects = (*(effect for effect in effects if effect.signs), Effect(text))
    owner = piece.changed_by[-1] if piece.changed_by else piece.pack
    return Face(
        kind=piece.kind.name.replace("_", " "),
        name=piece.name,
        layout=layout,
        colour=fields.name("colour"),
        tier=fields.take("number", *piece.kind.back, *(("age", "level") if carded else ())) or 0,
        side=" ".join(filter(None, map(fields.name, piece.kind.titled_by))),
        deck=fields.name("deck"),
        cost=(*(icons.cost(cost) if cost else ()), *marks),
        price=nouns.price(cost) if cost else "",
        chains_from=_links(fields.take("list of card", "free_with") or ()) if carded else (),
        chains_to=_links(_chains(program).get(piece.name, [])) if piece.kind.name == "card" else (),
        players=tuple(sorted(fields.take("list of number", "players") or ())),
        count=max(1, min(fields.take("number", "copies") or 1, _MOST_COPIES)),
        effects=effects,
        wording=text,
        flavour=say_text(fields.take("text", "flavour") or ""),
        picture=picture,
        any_order=bool(piece.parts and fields.take("truth", "any_order")),
        notes=tuple(fields.notes()),
        parts=tuple(_read(program, icons, part) for part in piece.parts),
        provisional=piece["provisional"],
        simulated=piece.simulated,
        stamp=f"{owner.name} {owner.about.get('version', '')}".strip(),
        place=piece.place,
        faults=(*picture_faults, *review.warnings(program, piece)),
    )


def _layout(piece: Piece) -> Layout:
    """A `card` of some other game, with no colour or deck, is not drawn as an Age card."""
    layout = _LAYOUTS.get(piece.kind.name, "plain")
    foreign = layout == "card" and not {"colour", "deck"} & piece.kind.fields.keys()
    foreign |= layout == "project" and [part.kind.name for part in piece.parts] != ["penalty"]
    return "plain" if foreign or piece.parent else layout


def _effects(icons: IconChooser, piece: Piece, house_rules: list[Printed]) -> Iterator[Effect]:
    for line, sentence, fault in wording.lines(piece.effects.printed, piece):
        # Icons cannot make up for missing words, unless they were chosen for this very word.
        signs = icons.effect(line) if line.form == "use" or not fault else ()
        word = getattr(line.subject, "name", "")
        if word == "price" and _reprices(line) and (cost := icons.price(line)):
            yield Effect(sentence, cost, word, in_cost=True)
        elif sentence or signs:
            yield Effect(sentence, signs, word)
    yield from (Effect(each.text) for each in wording.lines(house_rules, piece) if each.text)


def _reprices(line: Printed) -> bool:
    """Whether a line, or one under it, changes what its own piece costs."""
    word = line.subject if line.form == "use" else None
    own = word is not None and word.pack.built_in and word.name in _PRICE_WORDS
    return own or any(map(_reprices, line.children))


def _cost_marks(piece: Piece, effects: tuple[Effect, ...], house_rules: list[Printed]) -> Signs:
    """What follows a cost that is not the whole price."""
    repriced = any(rule.subject and rule.subject.name.endswith("cost") for rule in house_rules)
    prices = [effect.signs for effect in effects if effect.in_cost]
    repriced |= sum(map(_reprices, piece.effects.printed)) > len(prices)
    by_age = (Sign("coin", "A"),) * (piece.get("costs_age") is True)
    lock = (Sign("lock"),) * bool(piece.get("needs"))
    return (*by_age, *chain(*prices), *lock, *(FINE_PRINT,) * repriced)


def _links(pieces: list[Piece] | tuple[Piece, ...]) -> tuple[Link, ...]:
    colours = {piece.name: piece.get("colour") for piece in pieces}
    return tuple(
        Link(say_name(name), getattr(colour, "name", "")) for name, colour in colours.items()
    )


@lru_cache(maxsize=2)
def _chains(program: Program) -> dict[str, list[Piece]]:
    """The cards that each name makes free. A chain is written only on the later card."""
    later: dict[str, list[Piece]] = {}
    for piece in program.pieces:
        earlier = piece.get("free_with") if piece.kind.name == "card" else None
        for card in earlier if isinstance(earlier, tuple) else ():
            later.setdefault(getattr(card, "name", ""), []).append(piece)
    return later


def _picture(
    program: Program, piece: Piece, name: str | None
) -> tuple[Picture | None, tuple[Diagnostic, ...]]:
    if not name:
        return None, ()
    folder, place = origin(program, piece, "picture")
    pixels = 3000 if piece.kind.name in ("wonder", "shipyard", "board") else 1400
    try:
        return find_picture(folder, name, place, pixels), ()
    except WondersmithError as error:
        return None, error.diagnostics
