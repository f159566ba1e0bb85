"""A table that is set by hand: what can be set, and the same table as a game and as a test."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from wondersmith.dsl import limits
from wondersmith.dsl.engine import staging
from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.engine.tables import Vocabulary
from wondersmith.dsl.program import definitions
from wondersmith.dsl.program.bags import Bag
from wondersmith.dsl.program.behaviour import Variable
from wondersmith.dsl.program.code import Read
from wondersmith.dsl.program.inspection import namesakes
from wondersmith.dsl.program.pieces import Piece, fold
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.program.types import NUMBER, PIECE, PLAYER, TEXT, TRUTH, Type
from wondersmith.dsl.syntax.builder import quote

#: A variable with a key is set and shown key by key, if its kind has at most so many pieces.
_FEW = 20


class Spot(NamedTuple):
    """One value of a table: a variable, whose it is, and its key if it has one."""

    variable: Variable
    seat: int | None = None
    key: Piece | None = None

    @property
    def title(self) -> str:
        name = self.variable.name.replace("_", " ").capitalize()
        return f"{name}: {self.key.title}" if self.key else name

    @property
    def keys(self) -> list[Any]:
        return [each for each in (self.seat, self.key) if each is not None]

    def read(self, game: Game) -> Any:
        return game.ask(self.variable.name, *self.keys)

    def accepts(self, piece: Piece) -> bool:
        return self.variable.type.element.accepts(piece.kind.type)


@lru_cache(maxsize=32)
def spots(program: Program, seat: int | None) -> tuple[Spot, ...]:
    """What the packs show of a seat, or of the table itself."""
    found = []
    for variable in program.variables:
        keys = [each.type.kind for each in variable.parameters[variable.per_player :]]
        element = variable.type.element
        simple = element in (NUMBER, TRUTH, TEXT, PLAYER, PIECE) or (
            element.kind and element.kind.pieces
        )
        if variable.private or variable.per_player != (seat is not None):
            continue
        if not simple or variable.type.name == "bag":
            continue
        if not keys:
            found.append(Spot(variable, seat))
        elif len(keys) == 1 and keys[0] and len(keys[0].pieces) <= _FEW:
            found += [Spot(variable, seat, key) for key in keys[0].pieces]
    return tuple(found)


@lru_cache(maxsize=8)
def hands(program: Program) -> list[Variable]:
    """The players' piles that moves are picked from."""
    picks = [each.value for a in program.actions for each in a.requirements if each.picked]
    read = (pick.variable for pick in picks if isinstance(pick, Read))
    return [v for v in dict.fromkeys(read) if v.pile and v.per_player and not v.in_play]


def home_of(program: Program, piece: Piece) -> Variable | None:
    """Where a player would have this piece: in hand if it is played from there, else in play."""
    in_play = [v for v in program.variables if v.in_play and v.per_player and not v.keyed]
    places = (*hands(program), *in_play)
    return next((v for v in places if v.type.element.kind is piece.kind), None)


def place_in_play(program: Program, piece: Piece, seat: int) -> Spot | None:
    """Where a piece lies while it is in play for a seat, or for the whole table."""
    every = (*spots(program, seat), *spots(program, None))
    fitting = (
        s for s in every if s.variable.in_play and s.variable.type.element.kind is piece.kind
    )
    return next((spot for spot in fitting if not spot.key), None)


def seat_title(seat: int, seats: int) -> str:
    """What seat 0 calls a seat."""
    sides = {1: "Left neighbour", seats - 1: "Right neighbour"} if seats > 2 else {1: "Opponent"}
    return (sides | {0: "You"}).get(seat, f"Seat {seat}")


@dataclass(frozen=True)
class TableSetup:
    program: Program
    players: int
    values: dict[Spot, Any] = field(default_factory=dict)

    @classmethod
    def around(cls, program: Program, players: int, piece: Piece | None) -> "TableSetup":
        """A table with a board for everyone, at the time of `piece`. If that is a board, it is
        seat 0's."""
        values: dict[Spot, Any] = {}
        dealt = Game(program, players)
        for variable in (each for each in program.variables if not each.private):
            kind = variable.type.kind
            if kind and not kind.nested and variable.in_play and variable.per_player:
                lead = [piece] if piece and piece.kind is kind else []
                # Backwards, so that the first of each name stands for it.
                named = {each.name: each for each in reversed([*lead, *kind.pieces])}
                boards = sorted(named.values(), key=lambda each: (each is not piece, each.serial))
                values |= zip((Spot(variable, s) for s in range(dealt.seats)), boards, strict=False)
            elif variable.type is NUMBER and not variable.parameters:
                time = piece.get(variable.name) if piece else None
                values |= {Spot(variable): time} if type(time) is int else {}
        # Play cannot begin without what the setup lays out in the middle.
        values |= {spot: spot.read(dealt) for spot in spots(program, None) if spot.key}
        return cls(program, players, values)

    def __getitem__(self, spot: Spot) -> Any:
        return self.values.get(spot, spot.variable.start)

    def but(self, values: dict[Spot, Any]) -> "TableSetup":
        return replace(self, values=self.values | values)

    def adding(self, spot: Spot, *pieces: Piece) -> "TableSetup":
        """With pieces added to a pile, or with a piece in place of another."""
        if spot.variable.type.name != "list":
            return self.but({spot: pieces[-1]})
        return self.but({spot: (*self[spot], *(p for p in pieces if p not in self[spot]))})

    @cached_property
    def seats(self) -> int:
        return Game.blank(self.program, self.players).seats

    @cached_property
    def game(self) -> Game:
        """The table before any turn."""
        game = staging.empty_table(self.program, self.players)
        for spot, value in self._set().items():
            game = staging.assign(game, spot.variable, spot.keys, value)
        return game

    def options(self, spot: Spot) -> list[Piece]:
        """The pieces that may stand at a spot."""
        pieces = self.program.everything
        if whole := spot.variable.numbered_in:
            board = self[Spot(whole, spot.seat)]
            pieces = board.parts if board else []
        return [piece for piece in pieces if spot.accepts(piece) and not piece.members]

    def bounds(self, spot: Spot) -> tuple[int, int]:
        """The least and the most that a number can be in a real game, as far as the packs say."""
        name, start = spot.variable.name, spot.variable.start
        least = start if spot.seat is None and not spot.key else min(start, 0)
        most = len(spot.key.parts) if spot.key and spot.key.parts else limits.NUMBER
        fields = (kind.fields[name] for kind in self.program.kinds if name in kind.fields)
        if not spot.keys and (highest := [each.most for each in fields if each.most is not None]):
            most = max(highest)
        return min(least, self[spot]), max(most, self[spot])

    def _set(self) -> dict[Spot, Any]:
        chosen = {s: v for s, v in self.values.items() if v != s.variable.start}
        order = sorted(chosen, key=lambda s: -1 if s.seat is None else s.seat)
        return {spot: chosen[spot] for spot in order}

    # As a test writes it

    def givens(self) -> list[str]:
        return [
            f"given {self.name(s)} = {self.literal(v, s.variable.type)}"
            for s, v in self._set().items()
        ]

    def name(self, spot: Spot) -> str:
        """Such as `me.hand`."""
        owner = "" if spot.seat is None else f"{self.seat_name(spot.seat)}."
        key = f"({self.literal(spot.key, spot.key.kind.type)})" if spot.key else ""
        return owner + spot.variable.name + key

    def seat_name(self, seat: int) -> str:
        rules = {rule.name for rule in self.program.rules}
        sides = {self.seats - 1: "right", 1: "left"} if {"left", "right"} <= rules else {}
        return (sides | {0: "me"}).get(seat, f"ahead(me, {seat})")

    def literal(self, value: Any, type: Type) -> str:
        """A value of this type, to stand at the right of `=`."""
        if isinstance(value, tuple):
            return ", ".join(self.literal(each, type.element) for each in value) or "nothing"
        if type is PLAYER and value is not None:
            return self.seat_name(value)
        if not isinstance(value, Piece):
            return definitions.literal(value)
        alike = [p for p in self._titles[fold(value.title)] if type.accepts(p.kind.type)]
        if len({(p.kind, p.pack) for p in alike}) < 2 and value not in alike[1:]:
            return definitions.literal(value)
        # Its title alone would mean another piece.
        if len({p.kind for p in alike}) == 1:
            return f"item(namesakes({quote(value.title)}), {namesakes(value).index(value) + 1})"
        return f"item(every({value.kind.name}), {value.kind.pieces.index(value) + 1})"

    def argument(self, value: Any, type: Type) -> str:
        """`literal`, to stand among other values."""
        written = self.literal(value, type)
        if isinstance(value, Bag) and value.choices:
            return f"({written})"
        return f"[{written}]" if isinstance(value, tuple) and value else written

    @property
    def _titles(self) -> dict[str, list[Piece]]:
        return Vocabulary.of(self.program).titles
