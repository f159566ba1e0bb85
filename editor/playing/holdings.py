"""What lies on the table, as one seat sees it, sorted into boards, figures and piles."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.program.types import NUMBER
from wondersmith.editor.playing.table_setup import Spot, hands, spots
from wondersmith.editor.playing.words import as_known, measures, row_title

#: A larger pile in the middle is listed, without faces.
_MOST_DISPLAYED = 6


@dataclass
class Holdings:
    #: The single pieces in play.
    boards: list[Piece] = field(default_factory=list)
    #: The boards that are on show somewhere else.
    elsewhere: list[Piece] = field(default_factory=list)
    #: The parts of boards that are built, crossed or stood on.
    reached: list[Piece] = field(default_factory=list)
    figures: dict[str, str] = field(default_factory=dict)
    piles: dict[str, tuple[Piece, ...]] = field(default_factory=dict)
    #: Pieces that lie in the middle, each with the values that the table keeps for it.
    keyed: dict[Piece, dict[str, Any]] = field(default_factory=lambda: defaultdict(dict))
    #: Pieces that lie face up in the middle, each with what the packs say of it now.
    displayed: dict[Piece, list[str]] = field(default_factory=dict)

    @property
    def marked(self) -> list[Piece]:
        """What to tick off on a board, which may have a box for a piece of a pile too."""
        return [*self.reached, *(piece for pile in self.piles.values() for piece in pile)]

    def without(self, shown: list[Piece]) -> "Holdings":
        """Less the boards and whole piles that are on show elsewhere."""
        piles = {title: pile for title, pile in self.piles.items() if set(pile) - set(shown)}
        here = [board for board in self.boards if board not in shown]
        elsewhere = [board for board in self.boards if board in shown]
        return replace(self, boards=here, elsewhere=elsewhere, piles=piles)


def holdings(game: Game, owner: int | None, viewer: int, *, points: bool = False) -> Holdings:
    """What `owner` has, or with None the table itself. Secrets are only counted."""
    found = Holdings()
    for spot in spots(game.program, owner):
        variable, value = spot.variable, game.ask(spot.variable.name, *spot.keys)
        if variable.seen_by != "everyone" and not game.sees(viewer, variable, owner):
            if variable.pile and value and variable not in hands(game.program):
                found.figures[spot.title] = str(len(value))
        elif spot.key and owner is None:
            found.keyed[spot.key][variable.name] = value
        elif owner is None and variable.pile and len(value) <= _MOST_DISPLAYED:
            found.displayed |= {piece: _notes(game, piece) for piece in value}
        else:
            _sort(found, spot, value)
    if owner is not None:
        known = as_known(game, viewer)
        for title, rule in measures(game.program).items():
            # A rate that is the same as on an empty table is only a rule of the game.
            value = known.ask(rule.name, owner)
            if not value or value != _at_the_start(game.program, game.players, rule.name, owner):
                found.figures.setdefault(title, str(value))
        if points:
            found.figures["Points"] = str(sum(known.rows(owner).values()))
    # A piece whose every value is at its start is not on the table yet.
    found.keyed = {key: values for key, values in found.keyed.items() if any(values.values())}
    return found


@lru_cache(maxsize=256)
def _at_the_start(program: Program, players: int, rule: str, owner: int) -> Any:
    return Game.blank(program, players).ask(rule, owner)


def hand_of(game: Game, seat: int) -> list[Piece]:
    """What the seat's moves are picked from, as far as it may look at that."""
    piles = (each for each in hands(game.program) if game.sees(seat, each, seat))
    return [piece for pile in piles if not pile.keyed for piece in game.ask(pile.name, seat)]


def _notes(game: Game, piece: Piece) -> list[str]:
    """The answers of the rules that count something of such a piece."""
    return [
        f"{row_title(rule.name)}: {game.answer(rule, piece)}"
        for rule in game.program.rules
        if [each.type.kind for each in rule.parameters] == [piece.kind]
        if rule.type is NUMBER and not rule.private and rule.pack is piece.kind.pack
    ]


def _sort(found: Holdings, spot: Spot, value: Any) -> None:
    variable = spot.variable
    if isinstance(value, Piece) and not value.kind.word:
        found.boards.append(value)
    elif isinstance(value, tuple) and value and isinstance(value[0], Piece) and value[0].parent:
        found.reached += value
        found.figures[spot.title] = str(len(value))
    elif variable.pile:
        found.piles |= {spot.title: value} if value else {}
    elif spot.key and variable.type is NUMBER and spot.key.parts:
        found.reached += spot.key.parts[value - 1 : value] if value > 0 else []
        earlier = found.figures.get(title := spot._replace(key=None).title)
        found.figures[title] = ", ".join(filter(None, [earlier, f"{spot.key.title} {value}"]))
    elif (value or variable.start) and (spot.seat is not None or variable.type is not NUMBER):
        items = value if isinstance(value, tuple) else (value,)
        if variable.type.element.name == "player":
            items = tuple(f"seat {each}" for each in items)
        found.figures[spot.title] = ", ".join(map(plain.describe, items))
