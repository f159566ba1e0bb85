"""Runs the game's stack: turns, queues, triggers and decisions."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from wondersmith.dsl import limits
from wondersmith.dsl.engine.payments.solver import FREE
from wondersmith.dsl.engine.runtime.amendments import Entry
from wondersmith.dsl.engine.runtime.budget import charge, exhausted
from wondersmith.dsl.engine.runtime.state import (
    Frame,
    Function,
    Layout,
    Link,
    Option,
    Pending,
    PlayError,
    State,
    Value,
)
from wondersmith.dsl.engine.runtime.values import seated
from wondersmith.dsl.errors import Place
from wondersmith.dsl.lowering.analysis import Analysis
from wondersmith.dsl.program.behaviour import Action, Decision, Trigger
from wondersmith.dsl.program.pieces import Piece

Values = tuple[Value, ...]

# Dearer than a plain step, so that a game that never ends is stopped within seconds.
_DISPATCH = 10
_LAST_STEPS = 5_000


class Fired(NamedTuple):
    """An event of the journal: a trigger of this piece went off."""

    piece: Piece
    trigger: Trigger


def push(state: State, function: Function, arguments: Values = ()) -> None:
    state.stack = function, arguments, state.stack


def _oldest_first(queue: Frame | None) -> Iterator[tuple[Function, Values]]:
    calls = []
    while queue:
        function, arguments, queue = queue
        calls.append((function, arguments))
    return reversed(calls)


class Flow:
    def __init__(
        self,
        analysis: Analysis,
        layout: Layout,
        link: Link,
        place_of: Callable[[Function], Place | None],
    ) -> None:
        self._analysis, self._layout, self._link, self._place_of = analysis, layout, link, place_of
        #: The actions that have been queued, by their functions.
        self._actions: dict[Function, Action] = {}

    def run(self, state: State, mark: Frame | None = None) -> None:
        """Work until the stack is back at `mark`, or somebody must decide."""
        while (frame := state.stack) and frame is not mark and state.pending is None:
            function, arguments, state.stack = frame
            state.steps = left = state.steps - 1
            if left < _LAST_STEPS:
                self._stop_at(function, left)
            function(state, *arguments)

    def _stop_at(self, function: Function, steps_left: int) -> None:
        """A runaway's last steps are spent looking for a line of the user's own to blame."""
        place = self._place_of(function)
        if place and (steps_left < 0 or place.file in self._analysis.own_files):
            raise exhausted(place)

    def next_turn(self, state: State) -> None:
        if not self._game_over(state):
            state.stack = self.next_turn, (), state.stack
            self._one_turn(state)

    def begin_turn(self, state: State) -> None:
        """Go on to the next decision or the turn's end, unless a decision is already waiting."""
        if state.pending is None:
            self._one_turn(state)
            self.run(state)

    def _one_turn(self, state: State) -> None:
        state.steps -= _DISPATCH
        state.stack = self._resume, (), state.stack

    @cached_property
    def _resume(self) -> Function:
        assert self._analysis.program.resume
        return self._link(self._analysis.program.resume)

    @cached_property
    def _game_over(self) -> Function:
        return self._link(self._analysis.core("game_over"))

    # Queues

    def drain(self, state: State, queue: int) -> None:
        """Do what is queued, oldest first, and then whatever that has queued in its turn."""
        if waiting := state.values[queue]:
            state.values[queue] = None
            stack: Frame = self.drain, (queue,), state.stack
            while waiting:
                function, arguments, waiting = waiting
                stack = function, arguments, stack
            state.stack = stack

    def drain_now(self, state: State, queue: int) -> None:
        """For a phase that cannot reach a decision, and so needs no stack."""
        while waiting := state.values[queue]:
            state.values[queue] = None
            for function, arguments in _oldest_first(waiting):
                state.steps = left = state.steps - 1
                if left < _LAST_STEPS:
                    self._stop_at(function, left)
                function(state, *arguments)

    def planned(self, state: State, seat: int) -> tuple[Piece, ...]:
        """The pieces picked by a seat's moves that wait in a queue."""
        return tuple(
            value
            for queue in self._layout.queues.values()
            for function, values in _oldest_first(state.values[queue])
            if function in self._actions and values[0] == seat
            for value in values[len(self._actions[function].parameters) :]
            if isinstance(value, Piece)
        )

    # Triggers

    def fire(self, state: State, slot: int, *values: Value) -> None:
        charge(state, _DISPATCH * len(state.values[slot]))
        for entry in reversed(state.values[slot]):
            state.stack = self._react, (entry, values), state.stack

    def fire_now(self, state: State, slot: int, *values: Value) -> None:
        """For an event whose triggers cannot reach a decision, and so need no stack."""
        charge(state, _DISPATCH * len(state.values[slot]))
        for entry in state.values[slot]:
            if entry.function(state, entry.me, entry.this, *values):
                self._reaction(state, entry)(state, entry.me, entry.this, *values)

    def _react(self, state: State, entry: Entry[Trigger], values: Values) -> None:
        if entry.function(state, entry.me, entry.this, *values):
            push(state, self._reaction(state, entry), (entry.me, entry.this, *values))

    def replacement(
        self, state: State, slot: int, *values: Value
    ) -> tuple[Function, Values] | None:
        """The last `instead` that applies."""
        for entry in reversed(state.values[slot]):
            if entry.function(state, entry.me, entry.this, *values):
                charge(state, _DISPATCH)
                return self._reaction(state, entry), (entry.me, entry.this, *values)
        return None

    def _reaction(self, state: State, entry: Entry[Trigger]) -> Function:
        if state.observer:
            state.observer.fired(entry.source)
        if entry.this and state.journal is not None:
            state.note(Fired(entry.this, entry.source))
        return self._link(entry.source.reaction)

    def apply(self, state: State, player: int, piece: Piece | None) -> None:
        if piece and state.observer and player is not None:
            state.observer.arriving(state, player, piece)
        if piece and piece.effects.one_off and (player, piece) not in state.muted:
            charge(state, _DISPATCH)
            self._link(piece.effects.one_off)(state, player, piece)

    # Decisions

    def ask(
        self,
        state: State,
        decision: Decision,
        seats: tuple[int, ...],
        arguments: Values,
        queue: int | None,
    ) -> None:
        charge(state, _DISPATCH * len(seats))
        seats = (*sorted(map(seated, seats) if None in seats else seats),)
        if state.skipped is not None:
            state.skipped += ((decision, seats),) if seats else ()
            return
        listing, options = self._link(decision), {}
        for seat in seats:
            if found := listing(state, seat, *arguments):
                if len(found) > limits.MOVES:
                    message = f"This offers more than the limit of {limits.MOVES:,} moves."
                    raise PlayError("limit", message, decision.place)
                options[seat] = (
                    [*found, Option(decision.skip, FREE, ())] if decision.skip else found
                )
            elif not decision.lapses:
                message = (
                    f"Seat {seat} has no legal move for '{decision.name}'."
                    " Give it one, or write 'lapses' under the decision."
                )
                raise PlayError("no-move", message, decision.place)
        if options:
            state.pending, state.chosen = Pending(decision, options, arguments, queue), {}

    def choose(self, state: State, chosen: Mapping[int, Option]) -> None:
        """Take some seats' moves. Once all are in, they are made in the order of the seats."""
        assert state.pending
        _, options, arguments, queue = state.pending
        state.chosen = chosen = {**state.chosen, **chosen}
        if len(chosen) < len(options):
            return
        state.pending, at_once = None, []
        for seat in options:
            action, payment, picks = chosen[seat]
            function, values = self._link(action), (seat, *arguments, payment, *picks)
            if queue is None or action.at_once:
                at_once.append((function, values))
            else:
                self._actions[function] = action
                state.values[queue] = function, values, state.values[queue]
        for function, values in reversed(at_once):
            state.stack = function, values, state.stack
        self.run(state)
