"""What a bot notices about each of its moves. Every name in it comes from the packs.

A feature is a key and a value. The key hashes a template, the names of what it is about, and a few
small numbers, so weights outlive an edit and serve any mixture of packs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import lru_cache

from wondersmith.dsl import limits
from wondersmith.dsl.engine.machine import Machine
from wondersmith.dsl.engine.playouts.batch import FEATURE_UNIT as ONE
from wondersmith.dsl.engine.quantities import Numbers, Quantities, joined_symbol, symbol
from wondersmith.dsl.engine.runtime import hidden_information
from wondersmith.dsl.engine.runtime.budget import OutOfStepsError
from wondersmith.dsl.engine.runtime.state import Option, State, Value
from wondersmith.dsl.engine.runtime.values import without
from wondersmith.dsl.errors import WondersmithError
from wondersmith.dsl.program import code
from wondersmith.dsl.program.behaviour import Action, Variable
from wondersmith.dsl.program.effort import OutOfWorkError
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.types import NUMBER, PLAYER, TRUTH

Features = list[tuple[int, int]]

_LARGEST, _LATEST_TURN, _MOST_PLANS = 2000, 36, 6
#: What any look costs, besides the steps that the packs take in it.
_LOOK_STEPS = 20
#: Deciding for a seat that cannot win is another craft, with weights of its own.
_FOR_ANOTHER = 0x5BD1E995


class Template(IntEnum):
    # Of a move as a whole: its action, its points by row and in all, what it pays to others, the
    # money that it leaves, whether anything enters play, and each decision that it leads to.
    ACTION, ROW, POINTS, POINTS_THEN, PAID, BUDGET, BUILDS, ASKS = (auto() for _ in range(8))
    # Of each quantity that it changes: by how much; beside one's own, the neighbours', the table's
    # size and one's board; against each neighbour and both; and beside a piece held in secret.
    CHANGE, OWN, NEAR, SEATS, BOARD, LEAD, LEADS, PLAN = (auto() for _ in range(8))
    # Of what it picks: a number or a player; a piece that enters play; any other piece; and how
    # many like that piece each neighbour has.
    PICK, PLAYS, PLAYS_THEN, PLAYS_WITH, USES, USES_WITH, DENIES = (auto() for _ in range(7))
    # Of the position, from which the learner foretells the result.
    MOMENT, PROGRESS, SCORE, HAS, AHEAD, NEIGHBOUR_HAS, HOLDS = (auto() for _ in range(7))
    # Of what enters play, beside how many one has of each sort. A key has room for no more.
    BESIDE = auto()


T = Template


def key(
    template: int, name: int = 0, other: int = 0, a: int = 0, b: int = 0, c: int = 0, d: int = 0
) -> int:
    numbers = template | a << 5 | b << 13 | c << 19 | d << 25
    return (joined_symbol(name, other) + numbers * 0x85EBCA6B) & 0xFFFFFFFF


@dataclass(slots=True, eq=False)
class Candidate:
    option: Option
    #: Its place among the legal moves.
    index: int
    #: The pieces that it brings into play for its seat, and the points that it gains at once.
    entered: tuple[Piece, ...] = ()
    points: int = 0
    #: What comes of it, which several may share; and what it picks.
    outcome: Features | tuple[()] = ()
    picks: Features | tuple[()] = ()


@lru_cache(maxsize=256)
def hides_first_pick(action: Action) -> bool:
    """Whether it puts the piece that it picks first out of sight, as discarding does."""
    return any(
        isinstance(step, code.Transfer)
        and step.target is not None
        and step.target.variable.seen_by != "everyone"
        and any(node in action.picks[:1] for node in code.walk(step.pieces))
        for step in action.body
    )


def holds_plans(pile: Variable) -> bool:
    return pile.pile and pile.per_player and not pile.keyed and pile.seen_by == "owner"


class Sight:
    """Looks at moves on a table without its secrets, and counts the steps that this takes."""

    def __init__(
        self,
        machine: Machine,
        is_stranger: Callable[[Piece], bool] = lambda _: False,
        unnamed_boards: bool = False,
    ) -> None:
        self.machine, self.is_stranger, self.unnamed_boards = machine, is_stranger, unnamed_boards
        self.steps = limits.BOT_STEPS
        #: Where a look last ran out of steps.
        self.runaway: WondersmithError | None = None

    @contextmanager
    def looking(self, table: State) -> Iterator[State]:
        """A pack's fault on such a table is none of the game's, and only ends the look."""
        state, used = table.scratch(limits.LOOK_STEPS), 0
        try:
            with self.machine.guarded(limits.LOOK_STEPS):
                try:
                    yield state
                except (OutOfStepsError, OutOfWorkError):
                    used = limits.LOOK_STEPS
                    raise
            used = limits.LOOK_STEPS - state.steps
        except WondersmithError as error:
            self.runaway = error if used else self.runaway
        self.steps -= _LOOK_STEPS + used

    def candidates(self, state: State, seat: int) -> tuple[list[Candidate], View | None]:
        """The moves worth weighing, and the position that they were weighed in."""
        options, view = state.options(seat), None
        among = _cheapest(options)
        self.steps -= len(options) ** 2 // 256
        with self.looking(state) as table:
            view = View(self, hidden_information.blind(self.machine, table, seat), seat, among)
        alike: dict[object, Candidate] = {}
        for each in among if view else ():
            assert view
            # What comes of using a piece face down is alike for every piece.
            action, payment, picks = each.option
            same = (action, payment.rank, picks[1:]) if hides_first_pick(action) else each
            if (other := alike.setdefault(same, each)) is not each:
                each.entered, each.points, each.outcome = other.entered, other.points, other.outcome
            elif self.steps >= 0:
                with self.looking(view.table) as after:
                    each.entered, each.points, each.outcome = view.outcome(after, each.option)
            each.picks = view.picks(each)
        return among, view


def _cheapest(options: list[Option]) -> list[Candidate]:
    """Of moves that differ only in how they pay, the one that pays least."""
    best: dict[tuple[Value, ...], Candidate] = {}
    for index, option in enumerate(options):
        same = option.action, option.picks
        if same not in best or option.payment.total < best[same].option.payment.total:
            best[same] = Candidate(option, index)
    return [*best.values()]


def _clamp(number: int, low: int, high: int) -> int:
    return low if number < low else high if number > high else number


def _limited(number: int) -> int:
    return _clamp(number, -_LARGEST, _LARGEST)


def _lead(own: int, other: int) -> int:
    return _clamp(own - other, -4, 4) + 4


class View:
    """One seat's situation at one decision."""

    def __init__(self, sight: Sight, table: State, seat: int, among: list[Candidate]) -> None:
        self._sight, self._machine = sight, sight.machine
        self._quantities = quantities = Quantities.of(sight.machine.program)
        self.table, self._seat, self._seats = table, seat, len(table.seats)
        decider = self._machine.ask(table, "decider", seat)
        self.player = seat if decider is None else decider
        self._rows = self._machine.scoring.sheet(table, self.player)
        readings = [quantities.read(table, (seat + side) % self._seats) for side in (0, 1, -1)]
        self._reading = readings[0]
        self._own, self._left, self._right = map(quantities.numbers, readings)
        self._tell_time(quantities.clock(table) or (len(self._reading.in_play),))
        self._board = self._built = 0
        boards = [*filter(None, quantities.boards(table, seat))]
        self._unnamed = {part for each in boards if sight.unnamed_boards for part in each.walk()}
        for board in boards:
            if not self._board and self._knows(board):
                self._board = symbol(board.title)
                self._built = min(20, sum(each.parent is board for each in self._reading.in_play))
        piles = self._machine.layout.variables.items()
        held = (p for pile, slot in piles if holds_plans(pile) for p in table.values[slot + seat])
        picked = {p for each in among for p in each.option.picks if isinstance(p, Piece)}
        self._plans = [symbol(p.title) for p in held if p not in picked][:_MOST_PLANS]

    def _knows(self, piece: Piece) -> bool:
        return not (piece in self._unnamed or self._sight.is_stranger(piece))

    def _tell_time(self, clock: tuple[int, ...]) -> None:
        """The moment in a game, told coarsely, more finely, and exactly."""
        self._turn = _clamp(clock[-1], 0, _LATEST_TURN)
        step = max(self._turn - 1, 0) // 2
        self._era = _clamp(clock[0], 0, _LATEST_TURN) if clock[1:] else step // 3
        self._phase = 3 * self._era + min(step, 2) if clock[1:] else step

    def _finished(self, features: Features) -> Features:
        salt = 0 if self.player == self._seat else _FOR_ANOTHER
        return [((each + salt) & 0xFFFFFFFF, _limited(value)) for each, value in features]

    def position(self) -> Features:
        era, phase, seats = self._era, self._phase, self._seats
        found = [
            (key(T.MOMENT, 0, 0, era, self._turn, seats), ONE),
            (key(T.PROGRESS, self._board, 0, phase, self._built), ONE),
        ]
        for name, own in self._own.items():
            if own:
                found.append((key(T.HAS, name, 0, phase, _clamp(own, 0, 12)), ONE))
                leads = (_lead(own, each.get(name, 0)) for each in (self._left, self._right))
                found += [(key(T.AHEAD, name, 0, phase, lead), ONE // 2) for lead in leads]
        for name, n in (*self._left.items(), *self._right.items()):
            if n:
                found.append((key(T.NEIGHBOUR_HAS, name, 0, phase, _clamp(n, 0, 12)), ONE // 2))
        found += [(key(T.HOLDS, plan, 0, era), ONE) for plan in self._plans]
        with self._sight.looking(self.table) as table:
            for side in (-1, 0, 1):
                points = self._machine.scoring.sheet(table, (self._seat + side) % seats).values()
                found.append((key(T.SCORE, 0, 0, phase, not side, seats), sum(points)))
            return self._finished(found)
        return []

    def outcome(self, after: State, move: Option) -> tuple[tuple[Piece, ...], int, Features]:
        machine, seat, era, phase = self._machine, self._seat, self._era, self._phase
        hidden_information.preview(machine, after, seat, move)
        reading = self._quantities.read(after, seat)
        entered = without(reading.in_play, self._reading.in_play)
        found, gained = [(key(T.ACTION, symbol(move.action.name), 0, era, self._turn), ONE)], 0
        for row, points in machine.scoring.sheet(after, self.player).items():
            if change := _limited(points - self._rows[row]):
                found.append((key(T.ROW, symbol(row.title), 0, era), change))
                gained += change
        if gained:
            found += [(key(T.POINTS), ONE * gained), (key(T.POINTS_THEN, 0, 0, phase), gained)]
        if traded := move.payment.total - move.payment.amounts.get(None, 0):
            found.append((key(T.PAID, 0, 0, phase), 2 * traded))
        budget = _clamp(machine.ask(after, "budget", seat), 0, 7)
        found.append((key(T.BUDGET, 0, 0, phase, budget), ONE))
        if entered:
            found.append((key(T.BUILDS), ONE))
        for decision, asked in after.skipped or ():
            found.append((key(T.ASKS, symbol(decision.name), 0, era, seat in asked), ONE))
        labels = self._quantities.count_labels(entered)
        found += self._changes({**labels, **self._quantities.changes(self._reading, reading)})
        found += [(key(T.PLAN, label, plan), ONE) for label in labels for plan in self._plans]
        for other, n in self._quantities.count_labels(self._reading.in_play).items():
            found += [(key(T.BESIDE, label, other, era, min(n, 6)), ONE // 2) for label in labels]
        return entered, gained, self._finished(found)

    def _changes(self, changes: Numbers) -> Iterator[tuple[int, int]]:
        era, phase = self._era, self._phase
        for name, change in changes.items():
            own, left, right = (each.get(name, 0) for each in (self._own, self._left, self._right))
            sign = 1 if change > 0 else -1
            yield key(T.CHANGE, name, 0, phase), sign * (3 + min(abs(change), 20))
            yield key(T.OWN, name, 0, phase, _clamp(own, 0, 6)), sign * ONE
            yield key(T.NEAR, name, 0, era, _clamp(left + right, 0, 4), own > 0), sign * ONE
            yield key(T.SEATS, name, 0, era, self._seats), sign * ONE // 2
            if self._board:
                yield key(T.BOARD, name, self._board, self._built, _clamp(own, 0, 3)), sign * ONE
            if change > 0:
                size, leads = min(change, 3), sorted((_lead(own, left), _lead(own, right)))
                yield from ((key(T.LEAD, name, 0, phase, size, lead), ONE) for lead in leads)
                yield key(T.LEADS, name, 0, era, size, *leads), ONE // 2

    def picks(self, candidate: Candidate) -> Features:
        action, _, values = candidate.option
        found: Features = []
        for pick, value in zip(action.picks, values, strict=True):
            if isinstance(value, Piece):
                found += self._piece(action, value, value in candidate.entered)
            elif pick.type in (NUMBER, TRUTH) or (pick.type is PLAYER and value is not None):
                number = (value - self._seat) % self._seats if pick.type is PLAYER else value
                name = symbol(f"{action.name} {pick.name}")
                found.append((key(T.PICK, name, number, self._era), ONE))
        return self._finished(found)

    def _piece(self, action: Action, piece: Piece, entered: bool) -> Iterator[tuple[int, int]]:
        name, era, board = symbol(piece.title), self._era, self._board
        if entered and self._knows(piece):
            yield key(T.PLAYS, name), ONE
            yield key(T.PLAYS_THEN, name, 0, self._phase), ONE
            if board and not piece.parent:
                yield key(T.PLAYS_WITH, name, board), ONE
        elif self._knows(piece):
            yield key(T.USES, name, symbol(action.name), era), ONE
            assert self.table.pending
            if board and self.table.pending.decision.actions == [action]:
                yield key(T.USES_WITH, name, board), ONE
        for label in self._quantities.labels(piece):
            for side, numbers in enumerate((self._left, self._right)):
                yield key(T.DENIES, label, 0, era, side, min(numbers.get(label, 0), 6)), ONE // 2
