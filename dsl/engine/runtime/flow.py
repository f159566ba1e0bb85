"""Runs the game's stack: turns, queues, triggers and decisions."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from wondersmith.dsl import limits
from wondersmith.dsl.engine.payments.solver import FREE
from wondersmith.dsl.engine.runtime.amendments import Entry
from wondersmith.dsl.engine.runtime.helpers import charge, exhausted
from wondersmith.dsl.engine.runtime.state import (
    CHOSEN,
    PENDING,
    STACK,
    STEPS_LEFT,
    Function,
    Option,
    Pending,
    PlayError,
    State,
    unlink,
)
from wondersmith.dsl.program.behaviour import Action, Decision
from wondersmith.dsl.program.pieces import Piece

if TYPE_CHECKING:
    from wondersmith.dsl.engine.machine import Machine

# Dearer than a plain step, so that a game that never ends is stopped within seconds.
_DISPATCH = 10
_LAST_STEPS = 5_000


def push(state: State, function: Function, arguments: tuple[Any, ...] = ()) -> None:
    state[STACK] = function, arguments, state[STACK]


class Flow:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.link = machine.linker.link

    def run(self, state: State, mark: Any = None) -> None:
        """Work until the stack is back at `mark`, or somebody must decide."""
        while (frame := state[STACK]) is not mark and state[PENDING] is None:
            function, arguments, state[STACK] = frame
            state[STEPS_LEFT] = left = state[STEPS_LEFT] - 1
            if left < _LAST_STEPS:
                self._stop_at(function, left)
            function(state, *arguments)

    def _stop_at(self, function: Function, steps_left: int) -> None:
        """A runaway's last steps are spent looking for a line of the user's own to blame."""
        place = self.machine.linker.place_of(function)
        if place and (steps_left < 0 or place.file in self.machine.linker.own):
            raise exhausted(place)

    def next_turn(self, state: State) -> None:
        if not self._game_over(state):
            state[STACK] = self.next_turn, (), state[STACK]
            self.one_turn(state)

    def one_turn(self, state: State) -> None:
        state[STEPS_LEFT] -= _DISPATCH
        state[STACK] = self._resume, (), state[STACK]

    @cached_property
    def _resume(self) -> Function:
        assert self.machine.program.resume
        return self.link(self.machine.program.resume)

    @cached_property
    def _game_over(self) -> Function:
        return self.link(self.machine.core("game_over"))

    def drain(self, state: State, queue: int) -> None:
        """Do what is queued, oldest first, and then whatever that has queued in its turn."""
        if waiting := state[queue]:
            state[queue] = ()
            stack = self.drain, (queue,), state[STACK]
            while waiting:
                (function, arguments), waiting = waiting
                stack = function, arguments, stack
            state[STACK] = stack

    def drain_now(self, state: State, queue: int) -> None:
        """For a phase that cannot reach a decision, and so needs no stack."""
        while waiting := state[queue]:
            state[queue], frames = (), []
            while waiting:
                frame, waiting = waiting
                frames.append(frame)
            state[STEPS_LEFT] = left = state[STEPS_LEFT] - len(frames)
            if left < _LAST_STEPS:
                for function, _ in frames:
                    self._stop_at(function, left)
            for function, arguments in reversed(frames):
                function(state, *arguments)

    def fire(self, state: State, slot: int, arguments: tuple[Any, ...]) -> None:
        charge(state, _DISPATCH * len(state[slot]))
        for entry in reversed(state[slot]):
            state[STACK] = self._react, (entry, arguments), state[STACK]

    def fire_now(self, state: State, slot: int, arguments: tuple[Any, ...]) -> None:
        """For an event whose triggers cannot reach a decision, and so need no stack."""
        charge(state, _DISPATCH * len(state[slot]))
        for _, me, applies, this, _, trigger in state[slot]:
            if applies(state, me, this, *arguments):
                if this:
                    self.machine.fired(state, this, trigger)
                self.link(trigger.reaction)(state, me, this, *arguments)

    def _react(self, state: State, entry: Entry, arguments: tuple[Any, ...]) -> None:
        _, me, applies, this, _, trigger = entry
        if applies(state, me, this, *arguments):
            self.machine.fired(state, this, trigger)
            push(state, self.link(trigger.reaction), (me, this, *arguments))

    def replacement(
        self, state: State, slot: int, arguments: tuple[Any, ...]
    ) -> tuple[Function, tuple[Any, ...]] | None:
        """The last `instead` that applies."""
        for _, me, applies, this, _, trigger in reversed(state[slot]):
            if applies(state, me, this, *arguments):
                charge(state, _DISPATCH)
                self.machine.fired(state, this, trigger)
                return self.link(trigger.reaction), (me, this, *arguments)
        return None

    def apply(self, state: State, player: int, piece: Piece | None) -> None:
        if piece and piece.effects.one_off:
            charge(state, _DISPATCH)
            self.link(piece.effects.one_off)(state, player, piece)

    def ask(
        self,
        state: State,
        decision: Decision,
        seats: tuple[int, ...],
        arguments: tuple[Any, ...],
        queue: int | None,
    ) -> None:
        charge(state, _DISPATCH * len(seats))
        listing, options = self.link(decision), {}
        for seat in sorted(seats):
            if found := listing(state, seat, *arguments):
                if len(found) > limits.MOVES:
                    message = f"This offers more than the limit of {limits.MOVES:,} moves."
                    raise PlayError("limit", message, decision.place)
                options[seat] = [*found, (decision.skip, FREE)] if decision.skip else found
            elif not decision.lapses:
                message = (
                    f"Seat {seat} has no legal move for '{decision.name}'."
                    " Give it one, or write 'lapses' under the decision."
                )
                raise PlayError("no-move", message, decision.place)
        if options:
            state[PENDING] = tuple.__new__(Pending, (decision, options, arguments, queue))
            state[CHOSEN] = {}

    def choose(self, state: State, chosen: dict[int, Option]) -> None:
        """Take some seats' moves. Once all are in, they are made in the order of the seats."""
        _, options, arguments, queue = state[PENDING]
        state[CHOSEN] = chosen = state[CHOSEN] | chosen
        if len(chosen) < len(options):
            return
        state[PENDING] = None
        link = self.link
        for seat in reversed(options) if queue is None else options:
            option = chosen[seat]
            values = (seat,) + arguments + option[1:]  # noqa: RUF005 (quicker)
            if queue is None:
                state[STACK] = link(option[0]), values, state[STACK]
            else:
                state[queue] = (link(option[0]), values), state[queue]
        self.run(state)

    def planned(self, state: State, seat: int) -> tuple[Piece, ...]:
        """The pieces picked by a seat's moves that wait in a queue."""
        actions: dict[Function, Action] = {self.link(a): a for a in self.machine.program.actions}
        return tuple(
            value
            for queue in self.machine.layout.queues.values()
            for function, values in unlink(state[queue])
            if function in actions and values[0] == seat
            for value in values[len(actions[function].parameters) :]
            if isinstance(value, Piece)
        )
