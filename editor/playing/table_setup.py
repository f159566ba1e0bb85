"""A table that a person sets up: what can be set, and the same table as JSON and as a test."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.engine.tables import Vocabulary
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.bags import Bag
from wondersmith.dsl.program.behaviour import Variable
from wondersmith.dsl.program.code import Read
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.program.types import NUMBER, PIECE, PLAYER, TEXT, TRUTH
from wondersmith.dsl.syntax.builder import quote

#: A variable with a key is set and shown key by key, if its kind has at most so many pieces.
_FEW = 12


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


def spots(program: Program, seat: int | None) -> list[Spot]:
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
    return found


def hands(program: Program) -> list[Variable]:
    """The players' piles that moves are picked from."""
    picks = [each.value for a in program.actions for each in a.requirements if each.picked]
    read = (pick.variable for pick in picks if isinstance(pick, Read))
    return [v for v in dict.fromkeys(read) if v.pile and v.per_player and not v.in_play]


def home_of(program: Program, piece: Piece) -> Variable | None:
    """Where a player would have this piece: in hand if it is played from there, else in play."""
    in_play = [v for v in program.variables if v.in_play and v.per_player]
    places = (*hands(program), *(v for v in in_play if len(v.parameters) == 1))
    return next((v for v in places if v.type.element.accepts(piece.kind.type)), None)


def seat_name(program: Program, seat: int, seats: int) -> str:
    """How a test names a seat."""
    rules = {rule.name for rule in program.rules}
    sides = {seats - 1: "right", 1: "left"} if {"left", "right"} <= rules else {}
    return (sides | {0: "me"}).get(seat, f"ahead(me, {seat})")


def literal(value: Any) -> str:
    """A value as the language writes it."""
    if isinstance(value, tuple):
        return ", ".join(map(literal, value)) or "nothing"
    if isinstance(value, Piece):
        return plain.bare(value) if value.kind.word else quote(value.title)
    return quote(value) if isinstance(value, str) else plain.describe(value)


def _left(lacking: Bag, supply: Bag) -> Bag:
    return min((lacking.minus(outcome) for outcome in supply.outcomes()), key=Bag.size)


@dataclass
class Arrangement:
    program: Program
    players: int
    values: dict[Spot, Any] = field(default_factory=dict)

    @classmethod
    def around(cls, program: Program, players: int, piece: Piece | None) -> "Arrangement":
        """A table with a board for everyone, at the time of `piece`, which seat 0 is given."""
        new = cls(program, players)
        home = piece and home_of(program, piece)
        for variable in program.variables:
            kind = variable.type.kind
            if (
                kind
                and not kind.nested
                and variable.in_play
                and variable.per_player
                and not variable.private
            ):
                lead = [piece] if piece and variable is home else []
                # Backwards, so that the first of each name stands for it.
                named = {each.name: each for each in reversed([*lead, *kind.pieces])}
                boards = sorted(named.values(), key=lambda each: (each is not piece, each.serial))
                for seat, board in zip(range(new.seats), boards, strict=False):
                    new.values[Spot(variable, seat)] = board
            elif piece and variable is home:
                new.values[Spot(variable, 0)] = (piece,)
            elif piece and variable.name in piece.kind.known_by and not variable.parameters:
                new.values[Spot(variable)] = piece[variable.name]
        # Play cannot begin without what the setup lays out in the middle.
        laid_out = Game(program, players)
        for spot in (each for each in spots(program, None) if each.key):
            new.values[spot] = laid_out.ask(spot.variable.name, spot.key)
        return new

    @property
    def seats(self) -> int:
        return Game.blank(self.program, self.players).seats

    def __getitem__(self, spot: Spot) -> Any:
        return self.values.get(spot, spot.variable.start)

    def options(self, spot: Spot) -> list[Piece]:
        """The pieces that may stand at a spot."""
        variable = spot.variable
        pieces = self.program.everything
        if variable.numbered_in:
            whole = self[Spot(variable.numbered_in, spot.seat)]
            pieces = whole.parts if whole else []
        fitting = (p for p in pieces if variable.type.element.accepts(p.kind.type))
        # Neither a table nor a test tells apart pieces of one title.
        return list({p.title: p for p in reversed([*fitting]) if not p.members}.values())[::-1]

    def providers(self, lacking: Bag) -> tuple[Spot, tuple[Piece, ...]] | None:
        """One of seat 0's piles in play, with pieces added that supply all that is lacking."""
        piles = (s for s in spots(self.program, 0) if s.variable.in_play and s.variable.pile)
        for spot in (each for each in piles if not each.variable.numbered_in):
            spare = [piece for piece in self.options(spot) if piece not in self[spot]]
            supplies = {piece: self._supply_of(spot, piece) for piece in spare}
            added: list[Piece] = []
            rest = lacking
            while rest and supplies:
                # The most useful piece; among equals, the one with the least to spare.
                best = min(
                    supplies, key=lambda p: (_left(rest, supplies[p]).size(), supplies[p].size())
                )
                if (left := _left(rest, supplies.pop(best))) is rest:
                    break
                added, rest = [*added, best], left
            if not rest:
                return spot, (*self[spot], *added)
        return None

    def _supply_of(self, spot: Spot, piece: Piece) -> Bag:
        alone = Arrangement(self.program, self.players, {spot: (piece,)})
        supply: Bag = Game.from_table(self.program, alone.table(), resume=False).ask("supply", 0)
        return supply

    def _set(self) -> dict[Spot, Any]:
        chosen = {s: v for s, v in self.values.items() if v != s.variable.start}
        order = sorted(chosen, key=lambda s: -1 if s.seat is None else s.seat)
        return {spot: chosen[spot] for spot in order}

    def table(self) -> dict[str, Any]:
        keys = Vocabulary.of(self.program).keys
        names = {variable: name for each in keys.values() for name, variable in each.items()}
        table: dict[str, Any] = {"players": [{} for _ in range(self.seats)]}
        for (variable, seat, key), value in self._set().items():
            owner = table if seat is None else table["players"][seat]
            written = [p.number for p in value] if variable.numbered_in else plain.to_json(value)
            if key:
                owner.setdefault(names[variable], {})[key.title] = written
            else:
                owner[names[variable]] = written
        return table

    def name(self, spot: Spot) -> str:
        """How a test names a spot: `me.hand`."""
        owner = "" if spot.seat is None else f"{seat_name(self.program, spot.seat, self.seats)}."
        return owner + spot.variable.name + (f"({literal(spot.key)})" if spot.key else "")

    def givens(self) -> list[str]:
        return [f"given {self.name(s)} = {literal(value)}" for s, value in self._set().items()]
