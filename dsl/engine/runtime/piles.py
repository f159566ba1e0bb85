"""Assignments that do more than fill a slot, and the moving of pieces between piles."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from wondersmith.dsl.engine.runtime.helpers import joined, note, short, without
from wondersmith.dsl.engine.runtime.state import (
    JOURNAL,
    PLAYERS,
    SPENT,
    Location,
    PlayError,
    State,
    is_keyed,
    width,
)
from wondersmith.dsl.program.behaviour import Variable
from wondersmith.dsl.program.pieces import Piece

if TYPE_CHECKING:
    from wondersmith.dsl.engine.machine import Machine


class Moved(NamedTuple):
    """An event of the journal: pieces that changed places at one moment."""

    journeys: list[tuple[tuple[Piece, ...], Location | None, Location | None]]


class Piles:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.periods = {allowance.period for allowance in machine.program.allowances}
        #: The variable and the seat of each slot.
        self.owners: dict[int, tuple[Variable, int | None]] = {
            first + seat: (variable, seat if variable.per_player else None)
            for variable, first in machine.layout.variables.items()
            for seat in range(width(variable))
        }
        self.in_play = {slot: seat for slot, (each, seat) in self.owners.items() if each.in_play}
        self._keyed = {slot for slot, (variable, _) in self.owners.items() if is_keyed(variable)}
        self._plain = set(self.owners) - self._keyed - set(self.in_play)
        self._holding = cache(self._holding_slots)

    def read(self, state: State, slot: int, key: Any) -> Any:
        if slot in self._keyed:
            return state[slot].get(key, self.owners[slot][0].start)
        return state[slot]

    def store(self, state: State, slot: int, key: Any, value: Any) -> None:
        before = state[slot]
        state[slot] = short(state, {**before, key: value}) if slot in self._keyed else value
        variable, seat = self.owners[slot]
        if variable.in_play and before is None and value:
            self.machine.lasting.enter(state, seat, value, variable)
        elif variable.in_play:
            self.machine.lasting.rebuild(state)
        elif state[SPENT] and variable in self.periods:
            state[SPENT] = frozenset(use for use in state[SPENT] if use[1].period is not variable)

    def transfer(
        self,
        state: State,
        pieces: tuple[Piece, ...],
        source: int | None,
        source_key: Any,
        target: int | None,
        target_key: Any,
    ) -> None:
        if None in pieces:
            pieces = tuple(piece for piece in pieces if piece)
        if source is not None:
            self._take(state, pieces, source, source_key)
        if target in self._keyed:
            held = self.read(state, target, target_key) + pieces
            self.store(state, target, target_key, short(state, held))
        elif target is not None:
            state[target] = joined(state, state[target], pieces)
            if target in self.in_play:
                pile, seat = self.owners[target]
                for piece in pieces:
                    self.machine.lasting.enter(state, seat, piece, pile)
        if state[JOURNAL] is not None:
            ends = (source, source_key), (target, target_key)
            start, end = (None if slot is None else (slot, key) for slot, key in ends)
            note(state, Moved([(pieces, start, end)]))

    def _take(self, state: State, pieces: tuple[Piece, ...], slot: int, key: Any) -> None:
        plain = slot in self._plain
        rest = list(state[slot] if plain else self.read(state, slot, key))
        for piece in pieces:
            try:
                rest.remove(piece)
            except ValueError:
                pile = self.owners[slot][0].name
                message = f"'{piece.title}' is not in '{pile}', so it cannot be moved from there."
                raise PlayError("absent", message) from None
        if plain:
            state[slot] = tuple(rest)
        else:
            self.store(state, slot, key, tuple(rest))

    def pass_on(self, state: State, pile: Variable, receivers: tuple[int, ...]) -> None:
        first = self.machine.layout.variables[pile]
        given = state[first : first + len(receivers)]
        state[first : first + len(receivers)] = [()] * len(receivers)
        for pieces, receiver in zip(given, receivers, strict=True):
            state[first + receiver] += pieces
        if pile.in_play:
            self.machine.lasting.rebuild(state)
        if state[JOURNAL] is not None:
            ways = enumerate(zip(given, receivers, strict=True))
            note(state, Moved([(x, (first + a, None), (first + b, None)) for a, (x, b) in ways]))

    def contents(self, state: State) -> Iterator[tuple[Location, tuple[Piece, ...]]]:
        """Every pile, and every piece that a variable holds in play."""
        for slot in self._holding(len(state[PLAYERS])):
            if held := state[slot]:
                if isinstance(held, dict):
                    yield from (((slot, key), pile) for key, pile in held.items() if pile)
                else:
                    yield (slot, None), held if isinstance(held, tuple) else (held,)

    def _holding_slots(self, seats: int) -> list[int]:
        owners = self.owners.items()
        return [slot for slot, (v, seat) in owners if (v.pile or v.in_play) and (seat or 0) < seats]

    def unseen(self, state: State, pieces: tuple[Piece, ...]) -> tuple[Piece, ...]:
        """`pieces`, less one copy for each that is already somewhere on the table."""
        out: tuple[Piece, ...] = ()
        slots = self._holding(len(state[PLAYERS])) if pieces else ()
        for held in filter(None, map(state.__getitem__, slots)):
            if type(held) is dict:
                out += tuple(chain.from_iterable(held.values()))
            else:
                out += held if type(held) is tuple else (held,)
        return pieces if set(pieces).isdisjoint(short(state, out)) else without(pieces, out)
