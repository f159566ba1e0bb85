"""A quick reading of whatever the packs declare about a seat, for bots and statistics.

Nothing here has a name, only a symbol: a hash of one, which is the same in every pack and run.
"""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.engine.machine import Machine
from wondersmith.dsl.engine.runtime.state import State, Value
from wondersmith.dsl.program import code
from wondersmith.dsl.program.bags import Bag
from wondersmith.dsl.program.behaviour import Rule, Variable
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.program.types import NUMBER, TRUTH

#: Quantities by their symbols. Those that are 0 may be left out.
Numbers = dict[int, int]


class Reading(NamedTuple):
    in_play: tuple[Piece, ...]
    #: The value of each of `Quantities.columns`.
    values: list[Value]


@lru_cache(maxsize=20_000)
def symbol(name: str) -> int:
    return zlib.crc32(name.encode())


def joined_symbol(first: int, second: int) -> int:
    return (first + second * 0x9E3779B1) & 0xFFFFFFFF


class Quantities:
    """Reading is the quick step. Only what differs between two readings need be taken apart."""

    def __init__(self, program: Program) -> None:
        self._machine = machine = Machine.of(program)
        public = [v for v in program.variables if v.seen_by == "everyone" and not v.private]
        variables = [v for v in public if _is_number(v)]
        rules = [rule for rule in program.rules if self._is_telling(rule)]
        #: A player's numbers, bags, and numbers by a word. Of two with one name, the later counts.
        columns: list[Variable | Rule] = [*variables, *rules]
        self.columns = [*{each.name: each for each in columns}.values()]
        #: The table's counters, such as a round and the turn within it. There are two at most.
        self.counters = _counters(program, public)
        #: The variables in which each seat holds one piece, the chief one first; and their kinds.
        self.board_variables = [v for v in public if _is_board(v)]
        self.board_kinds = [kind for each in self.board_variables if (kind := each.type.kind)]
        self._slots = machine.layout.variables
        self._symbols = [symbol(each.name) for each in self.columns]
        self._parts = lru_cache(maxsize=4096)(_parts)
        self.labels = cache(_labels)
        self.seats, self.sides = cache(self._seats), cache(self._sides)

    @staticmethod
    @lru_cache(maxsize=4)
    def of(program: Program) -> Quantities:
        return Quantities(program)

    def _is_telling(self, rule: Rule) -> bool:
        """Whether it asks only of a player, and pieces or that player's variables settle it."""
        if not (rule.per_player and len(rule.parameters) == 1) or rule.private:
            return False
        if rule.pack is self._machine.program.packs[0]:
            return False
        amendments = self._machine.analysis.amendments.get(rule, ())
        nodes = code.walk(rule.body, [each.change.body for each in amendments])
        reads = any(isinstance(node, code.Read) and node.variable.per_player for node in nodes)
        numeric = rule.type in (NUMBER, TRUTH) or rule.type.name == "bag"
        return numeric and (reads or any(each.personal for each in amendments))

    def read(self, state: State, seat: int) -> Reading:
        link, slots = self._machine.link, self._slots
        values = [
            link(each)(state, seat) if isinstance(each, Rule) else state.values[slots[each] + seat]
            for each in self.columns
        ]
        return Reading(self._machine.amendments.in_play(state, seat), values)

    def count_labels(self, pieces: tuple[Piece, ...]) -> Numbers:
        return Counter(label for piece in pieces for label in self.labels(piece))

    def numbers(self, reading: Reading) -> Numbers:
        numbers = dict(self.count_labels(reading.in_play))
        for name, value in zip(self._symbols, reading.values, strict=True):
            numbers |= self._taken_apart(name, value)
        return numbers

    def changes(self, before: Reading, after: Reading) -> Numbers:
        """How the columns differ."""
        changes: Numbers = {}
        for name, old, new in zip(self._symbols, before.values, after.values, strict=True):
            if old is not new:
                was, now = self._taken_apart(name, old), self._taken_apart(name, new)
                changes |= {key: now.get(key, 0) - was.get(key, 0) for key in was | now}
        return {key: change for key, change in changes.items() if change}

    def _taken_apart(self, name: int, value: int | Bag | dict[Piece, int]) -> Numbers:
        if isinstance(value, int):
            return {name: int(value)}
        if isinstance(value, Bag):
            return self._parts(name, value)
        return {joined_symbol(name, symbol(key.title)): int(n) for key, n in value.items() if key}

    def clock(self, state: State) -> tuple[int, ...]:
        return tuple([state.values[self._slots[each]] for each in self.counters])

    def boards(self, state: State, seat: int) -> list[Piece | None]:
        return [state.values[self._slots[each] + seat] for each in self.board_variables]

    def _seats(self, players: int) -> int:
        """How many seats a table for so many players has."""
        return Game.blank(self._machine.program, players).seats

    def _sides(self, players: int) -> list[tuple[int, ...]]:
        """The seats that can win. Partners, who win on each other's points, make one side."""
        machine, sides = self._machine, []
        blank = Game.blank(machine.program, players)
        contenders = blank.answer(machine.core("contenders"))
        for seat in contenders:
            state = blank._state.copy()
            state.sheets = {
                each: dict.fromkeys(machine.scoring.rows, 1000 * (each == seat))
                for each in state.seats
            }
            won = set(blank._fork(state).answer(machine.core("winners")))
            sides.append(tuple(sorted(won)) if seat in won and won < {*contenders} else (seat,))
        return list(dict.fromkeys(sides))


def _is_number(variable: Variable) -> bool:
    """Whether it is a player's number, or one for each word of a kind."""
    keys = [parameter.type.kind for parameter in variable.parameters[1:]]
    by_words = len(keys) <= 1 and all(kind and kind.word for kind in keys)
    return variable.per_player and variable.type in (NUMBER, TRUTH) and by_words


def _is_board(variable: Variable) -> bool:
    kind = variable.type.kind
    alone = variable.per_player and len(variable.parameters) == 1
    return bool(alone and kind and not (kind.word or kind.nested or variable.pile))


def _counters(program: Program, public: list[Variable]) -> list[Variable]:
    """The first two numbers of the table that are ever counted up by one."""
    counted = set()
    for node in code.walk([procedure.body for procedure in program.procedures]):
        match node:
            case code.Store(value=code.Op(arguments=(code.Read() as read, code.Const(value=1)))):
                counted.add(read.variable)
    counters = [v for v in public if v in counted and v.type is NUMBER and not v.parameters]
    return [variable for variable in counters if variable.pack is counters[0].pack][:2]


def _parts(name: int, bag: Bag) -> Numbers:
    units = {joined_symbol(name, symbol(unit.title)): bag.amount(unit) for unit in bag.pieces()}
    return {name: bag.size()} | units


def _labels(piece: Piece) -> tuple[int, ...]:
    """What a piece in play counts as: the words that describe it, or else its kind."""
    names = [f"{word.kind.name} {word.name}" for word in _words(piece)] or [f"a {piece.kind.name}"]
    return (*dict.fromkeys(map(symbol, names)),)


def _words(piece: Piece | None) -> Iterator[Piece]:
    while piece and not piece.kind.word:
        values = (piece[name] for name in piece.kind.fields)
        yield from (value for value in values if isinstance(value, Piece) and value.kind.word)
        piece = piece.parent
    if piece:
        yield piece
