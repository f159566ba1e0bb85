"""What the Age decks of a game hold at each player count, and how their cards chain."""

from collections import Counter
from typing import NamedTuple

from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program

_RULES = {"cards_of", "room", "drawn"}


class Deck(NamedTuple):
    age: int
    players: int
    #: Copies by colour, apart from the draws.
    colours: Counter[str]
    #: How many of them the deal takes.
    needed: int
    #: For each draw that joins the deck: how many cards it takes, and from how many.
    draws: dict[str, tuple[int, int]]


def has_decks(program: Program) -> bool:
    """Whether the game is dealt as `base` deals it."""
    return {rule.name for rule in program.rules if rule.pack.built_in} >= _RULES


def decks(program: Program) -> list[Deck]:
    """Asked of the rules themselves, so that a pack's amendments count."""
    ages = sorted({card["age"] for card in program.kind("card").pieces})
    return [_deck(program, age, players) for age in ages for players in program.player_counts]


def chains(program: Program) -> list[tuple[Piece, Piece]]:
    """Each piece that makes another free, with that other."""
    links = ((first, later) for later in program.pieces for first in later.get("free_with", ()))
    return [(first, later) for first, later in links if not first.removed_by]


def _deck(program: Program, age: int, players: int) -> Deck:
    # On an empty table, since no game can start where a deck is short.
    ask = Game.blank(program, players).ask
    colours = Counter(card["colour"].name for card in ask("cards_of", age, None))
    draws = {
        draw.name: (taken, len(ask("cards_of", age, draw)))
        for draw in program.kind("draw").pieces
        if (taken := ask("drawn", draw, age))
    }
    return Deck(age, players, colours, ask("room", age), draws)
