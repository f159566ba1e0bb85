"""Plays the games of a batch in Python."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import numpy as np

from wondersmith.dsl import limits
from wondersmith.dsl.engine import scoring
from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.engine.machine import Machine
from wondersmith.dsl.engine.playouts import orders, policies
from wondersmith.dsl.engine.playouts.batch import (
    Batch,
    Deed,
    Fault,
    Log,
    Numbering,
    Policy,
    Results,
)
from wondersmith.dsl.engine.playouts.features import Features, Sight
from wondersmith.dsl.engine.quantities import Quantities
from wondersmith.dsl.engine.runtime.budget import OutOfStepsError
from wondersmith.dsl.engine.runtime.flow import push
from wondersmith.dsl.engine.runtime.state import Chain, State, oldest_first
from wondersmith.dsl.errors import WondersmithError, fault
from wondersmith.dsl.program import effort
from wondersmith.dsl.program.behaviour import Trigger
from wondersmith.dsl.program.effort import OutOfWorkError
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program


def play(program: Program, batch: Batch) -> Results:
    """The results, up to the first game that meets a limit."""
    results = Results.empty(program, batch)
    for number in range(len(batch)):
        _Playout(program, batch, number, results).play()
        if results.faults[number] == Fault.LIMIT:
            return results.cut(number + 1)
    return results


class Replay(NamedTuple):
    results: Results
    #: What stopped it, if anything did.
    error: WondersmithError | None
    #: The arm that failed, or else the last one. None if it could not be set up.
    game: Game | None


def replay(program: Program, batch: Batch) -> Replay:
    """The one game of a batch, and all that can be told of it. `game` shows no muting."""
    results, game = Results.empty(program, batch), None
    playout = _Playout(program, batch, 0, results)
    error = playout.play()
    with suppress(WondersmithError, IndexError):
        game = Game(program, batch.players, int(batch.seeds[0]))
        for seat, index in oldest_first(playout.course.moves):
            game.play(game.moves(seat)[index])
    return Replay(results, error, game)


class _Course:
    """All that changes as a game goes on."""

    def __init__(self, state: State, given: orders.Orders, sight: Sight) -> None:
        self.state, self.orders, self.sight = state, given, sight
        self.chance = policies.Chance(state.seed)
        self.rounds = self.turns = self.digest = 0
        self.clock: tuple[int, ...] = ()
        self.moves: Chain[tuple[int, int]] = ()

    def copy(self) -> _Course:
        twin = copy.copy(self)
        twin.state, twin.orders = self.state.copy(), self.orders.copy()
        twin.sight, twin.chance = copy.copy(self.sight), copy.copy(self.chance)
        return twin


class _Playout:
    def __init__(self, program: Program, batch: Batch, number: int, results: Results) -> None:
        self._machine = machine = Machine.of(program)
        self._quantities, self._numbering = Quantities.of(program), Numbering.of(program)
        self._batch, self._number, self._results = batch, number, results
        self._deeds: list[tuple[Piece, Deed]] = []
        self._rows: list[Features] = []
        self._decisions: list[tuple[int, int, int, int]] = []
        state = machine.blank(batch.players)
        state.seed, state.observer = int(batch.seeds[number]), self
        given = [] if batch.orders is None else batch.orders[number].tolist()
        each = [orders.Order(self._numbering.piece(piece), wait) for piece, wait in given]
        seats = [seat for side in self._quantities.sides(batch.players) for seat in side]
        waits = [order.wait for order in each]
        start = orders.Orders(each, seats, [-1] * len(each), waits)
        self.course = _Course(state, start, Sight(machine, self._is_stranger, batch.unnamed_boards))

    def _is_stranger(self, piece: Piece) -> bool:
        seed, strangers = int(self._batch.seeds[self._number]), self._batch.strangers
        return (
            strangers > 0 and policies.mix(seed + self._numbering.numbers[piece]) & 255 < strangers
        )

    def arriving(self, state: State, seat: int, piece: Piece) -> None:
        self.course.orders.arriving(state, seat, piece)

    def fired(self, trigger: Trigger) -> None:
        self._results.fired[self._numbering.triggers.get(trigger, 0)] = True

    def play(self) -> WondersmithError | None:
        try:
            self._play_arms()
        except WondersmithError as error:
            self._results.faults[self._number] = self._results.faults[self._number] or Fault.RULE
            return error
        finally:
            self._count_deeds()
        if self._decisions:
            self._results.logs.append(self._log())
        return None

    def _play_arms(self) -> None:
        """They share the game's course up to the round in which an order is first carried out."""
        machine, batch, fork = self._machine, self._batch, self.course
        assert machine.program.setup
        push(self.course.state, machine.flow.next_turn)
        push(self.course.state, machine.link(machine.program.setup))
        for arm, wanted in enumerate([0] if batch.arms is None else batch.arms[self._number]):
            if arm and self.course.orders.any_done:
                self.course = fork.copy()
            course, state = self.course, self.course.state
            course.orders.arm = int(wanted)
            while course.rounds < batch.rounds if state.pending else state.stack:
                if not arm and batch.arm_count > 1 and not course.orders.any_done:
                    fork = course.copy()
                self._play_round(course)
            self._write_outcome(arm)

    @contextmanager
    def _in_earnest(self, state: State) -> Iterator[None]:
        with self._machine.guarded(state.work):
            try:
                yield
            except (OutOfStepsError, OutOfWorkError):
                self._results.faults[self._number] = Fault.LIMIT
                raise
            state.work = effort.left()

    def _play_round(self, course: _Course) -> None:
        state, flow, chosen = course.state, self._machine.flow, {}
        if state.pending:
            clock = self._quantities.clock(state)
            course.turns += not clock or clock != course.clock
            course.rounds, course.clock = course.rounds + 1, clock
            for seat, options in state.pending.options.items():
                index = self._decide(course, seat) if len(options) > 1 else 0
                course.digest = (course.digest * 1000003 + index + 1) & 0xFFFFFFFF
                chosen[seat], course.moves = options[index], ((seat, index), course.moves)
        with self._in_earnest(state):
            flow.choose(state, chosen) if chosen else flow.run(state)

    def _decide(self, course: _Course, seat: int) -> int:
        batch, state, decider = self._batch, course.state, None
        if len({*batch.bots}) > 1:
            with self._in_earnest(state):
                decider = self._machine.ask(state, "decider", seat)
        policy = batch.bot_at(seat if decider is None else decider)
        if policy is Policy.RANDOM:
            return course.chance.draw(len(state.options(seat)))
        among, view = course.sight.candidates(state, seat)
        if course.sight.steps < 0:
            self._results.faults[self._number] = Fault.LIMIT
            message = f"The bots used up their {limits.BOT_STEPS:,} steps in weighing their moves."
            assert state.pending
            raise course.sight.runaway or fault("limit", message, state.pending.decision.place)
        allowed = course.orders.allowed(state, seat, among)
        chosen = policies.best(policy, allowed, batch.weights, course.chance.draw)
        if batch.watch and not batch.order_count:
            self._deeds += orders.deeds(among, chosen)
        if policy is Policy.EXPLORING:
            self._rows += [
                view.position() if view else [],
                *([*c.outcome, *c.picks] for c in among),
            ]
            player = view.player if view else seat
            self._decisions.append((self._number, player, len(among), among.index(chosen)))
        return chosen.index

    def _write_outcome(self, arm: int) -> None:
        course, results, at = self.course, self._results, (self._number, arm)
        state, numbers = course.state.scratch(), self._numbering.numbers
        with self._in_earnest(state):
            sheets, winners, note = scoring.tally(self._machine, state)
        for seat, sheet in enumerate(sheets):
            results.points[at][seat] = [*sheet.values()]
            boards = self._quantities.boards(state, seat)
            results.boards[at][seat] = [numbers[board] if board else 0 for board in boards]
            for piece in self._machine.amendments.in_play(state, seat) if self._batch.watch else ():
                results.in_play[at][numbers[piece]] |= 1 << seat
        results.winners[at], results.turns[at] = sum(1 << seat for seat in winners), course.turns
        results.digests[at] = np.uint32(course.digest).view(np.int32)
        results.holders[at] = course.orders.holders
        if note and not arm:
            results.notes[self._number] = note

    def _count_deeds(self) -> None:
        for counted, deeds in enumerate((self._deeds, {*self._deeds})):
            for piece, deed in deeds:
                self._results.deeds[self._numbering.numbers[piece], deed, counted] += 1

    def _log(self) -> Log:
        features = np.array([each for row in self._rows for each in row], np.int64).reshape(-1, 2)
        keys, columns = np.unique(features[:, 0], return_inverse=True)
        ends = np.cumsum([*map(len, self._rows)])
        numbers = columns, features[:, 1], ends, self._decisions
        return Log(keys.astype(np.uint32), *(np.array(each, np.int32) for each in numbers))
