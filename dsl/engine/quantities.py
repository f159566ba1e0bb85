"""A quick reading of whatever the packs declare about a seat, for bots and statistics."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.engine.machine import Machine
from wondersmith.dsl.program import code
from wondersmith.dsl.program.bags import Bag
from wondersmith.dsl.program.behaviour import Rule, Variable
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.program.types import NUMBER, TRUTH

#: A seat's pieces in play, then the value of each variable and rule that is read.
Reading = list[Any]
Numbers = dict[str, int]


class Quantities:
    """Turns a seat's pieces in play, variables and rules into numbers with names.

    Reading is the quick step. Only what differs between two readings need be given names.
    """

    def __init__(self, program: Program) -> None:
        self._machine = machine = Machine.of(program)
        places = machine.layout.variables
        public = [v for v in program.variables if v.seen_by == "everyone" and not v.private]
        variables = [v for v in public if _is_number(v)]
        rules = [rule for rule in program.rules if self._is_telling(rule)]
        self._names = ["", *(each.name for each in (*variables, *rules))]
        self._slots = [machine.layout.in_play, *(places[variable] for variable in variables)]
        self._rules = [machine.link(rule) for rule in rules]
        self._clock = [places[variable] for variable in _counters(program, public)]
        boards = [v for v in public if _is_board(v)]
        self._boards = [places[variable] for variable in boards]
        #: The kinds of which each seat holds one piece, the chief one first.
        self.board_kinds = [kind for variable in boards if (kind := variable.type.kind)]
        self._spread = lru_cache(maxsize=4096)(_spread)
        self._between_bags = lru_cache(maxsize=4096)(self._between)
        self._labels = cache(_labels)
        self._latest: dict[int, tuple[Reading, Numbers]] = {}
        self.sides = cache(self._sides)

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

    def read(self, game: Game, seat: int) -> Reading:
        state = game._state.scratch()
        with self._machine.guarded():
            answers = [rule(state, seat) for rule in self._rules]
        return [state.values[slot + seat] for slot in self._slots] + answers

    def numbers(self, reading: Reading, seat: int) -> Numbers:
        """Those that are 0 may be left out."""
        # A seat's neighbours read it too, in the same turn.
        latest = self._latest.get(seat)
        if latest is None or latest[0] != reading:
            latest = self._latest[seat] = reading, self._numbers(reading)
        return latest[1]

    def _numbers(self, reading: Reading) -> Numbers:
        numbers: Numbers = {}
        for piece in reading[0]:
            for label in self._labels(piece):
                numbers[label] = numbers.get(label, 0) + 1
        for name, value in zip(self._names[1:], reading[1:], strict=True):
            numbers |= self._named(name, value)
        return numbers

    def changes(self, before: Reading, after: Reading) -> Numbers:
        changes: Numbers = {}
        for piece in self.entered(before, after):
            for label in self._labels(piece):
                changes[label] = changes.get(label, 0) + 1
        for name, old, new in zip(self._names, before, after, strict=True):
            if old is new or not name or old == new:
                continue
            if isinstance(new, int):
                changes[name] = new - old
            elif isinstance(new, Bag):
                changes |= self._between_bags(name, old, new)
            else:
                changes |= self._between(name, old, new)
        return changes

    def _between(self, name: str, old: Any, new: Any) -> Numbers:
        was, now = self._named(name, old), self._named(name, new)
        changes = {key: now.get(key, 0) - was.get(key, 0) for key in was | now}
        return {key: change for key, change in changes.items() if change}

    def _named(self, name: str, value: int | Bag | dict[Piece, int]) -> Numbers:
        if isinstance(value, int):
            return {name: int(value)}
        if isinstance(value, Bag):
            return self._spread(name, value)
        return {f"{name} {key.name}": int(number) for key, number in value.items() if key}

    @staticmethod
    def in_play(reading: Reading) -> tuple[Piece, ...]:
        pieces: tuple[Piece, ...] = reading[0]
        return pieces

    @staticmethod
    def entered(before: Reading, after: Reading) -> tuple[Piece, ...]:
        """The pieces that have come into play between two readings of a seat."""
        old: tuple[Piece, ...] = before[0]
        new: tuple[Piece, ...] = after[0]
        if new[: len(old)] == old:
            return new[len(old) :]
        return tuple((Counter(new) - Counter(old)).elements())

    def seats(self, players: int) -> int:
        """How many seats a table for so many players has."""
        return Game.blank(self._machine.program, players).seats

    def budget(self, game: Game, seat: int) -> int:
        return int(game.answer(self._machine.core("budget"), seat))

    def decider(self, game: Game, seat: int) -> int:
        return int(game.answer(self._machine.core("decider"), seat))

    def clock(self, game: Game) -> tuple[int, ...]:
        """The table's counters, such as a round and the turn within it. There are two at most."""
        return tuple([game._state.values[slot] for slot in self._clock])

    def boards(self, game: Game, seat: int) -> list[Piece]:
        """The pieces that a seat holds one of, so far as they have been given out."""
        return [board for slot in self._boards if (board := game._state.values[slot + seat])]

    def pieces(self, game: Game) -> set[Piece]:
        """Every piece that is anywhere on the table, seen or not."""
        return game.pieces()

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


def _spread(name: str, bag: Bag) -> Numbers:
    return {name: bag.size()} | {f"{name} {unit.name}": bag.amount(unit) for unit in bag.pieces()}


def _labels(piece: Piece) -> list[str]:
    """What a piece in play counts as: the words that describe it, or else its kind."""
    return [*dict.fromkeys(f"{w.kind.name} {w.name}" for w in _words(piece))] or [piece.kind.name]


def _words(piece: Piece | None) -> Iterator[Piece]:
    while piece and not piece.kind.word:
        values = (piece[name] for name in piece.kind.fields)
        yield from (value for value in values if isinstance(value, Piece) and value.kind.word)
        piece = piece.parent
    if piece:
        yield piece
