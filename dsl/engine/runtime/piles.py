"""Assignments that do more than fill a slot, and the moving of pieces between piles."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from wondersmith.dsl.engine.runtime.amendments import Amendments
from wondersmith.dsl.engine.runtime.budget import charge, scanned
from wondersmith.dsl.engine.runtime.state import Layout, Location, PlayError, State, Value
from wondersmith.dsl.engine.runtime.values import joined, seated, without
from wondersmith.dsl.program.behaviour import Allowance, Variable
from wondersmith.dsl.program.pieces import Piece

#: The steps that going through every pile costs.
_TABLE_SCAN = 200


class Moved(NamedTuple):
    """An event of the journal: pieces that changed places at one moment."""

    journeys: list[tuple[tuple[Piece, ...], Location | None, Location | None]]


class Piles:
    def __init__(
        self, layout: Layout, amendments: Amendments, allowances: Iterable[Allowance]
    ) -> None:
        self._layout, self._amendments, self._owners = layout, amendments, layout.owners
        #: The variables whose assignment brings back a `once per`.
        self.periods = {allowance.period for allowance in allowances}
        self._keyed = {slot for slot, (variable, _) in self._owners.items() if variable.keyed}
        self._holding = cache(self._holding_slots)

    def read(self, state: State, slot: int, key: Value) -> Value:
        held = state.values[slot]
        return held.get(key, self._owners[slot][0].start) if slot in self._keyed else held

    def store(self, state: State, slot: int, key: Value, value: Value) -> None:
        before, (variable, seat) = state.values[slot], self._owners[slot]
        state.values[slot] = (
            scanned(state, {**before, key: value}) if slot in self._keyed else value
        )
        if variable.in_play and before is None and value:
            self._amendments.enter(state, seat, value, variable)
        elif variable.in_play:
            self._amendments.rebuild(state)
        elif state.spent and variable in self.periods:
            state.spent = frozenset(use for use in state.spent if use[1].period is not variable)

    def transfer(
        self,
        state: State,
        pieces: tuple[Piece, ...],
        source: int | None,
        source_key: Value,
        target: int | None,
        target_key: Value,
    ) -> None:
        if None in pieces:
            pieces = tuple(piece for piece in pieces if piece)
        if source is not None:
            self._take(state, pieces, source, source_key)
        if target in self._keyed:
            held = self.read(state, target, target_key) + pieces
            self.store(state, target, target_key, scanned(state, held))
        elif target is not None:
            state.values[target] = joined(state, state.values[target], pieces)
            pile, seat = self._owners[target]
            for piece in pieces if pile.in_play else ():
                self._amendments.enter(state, seat, piece, pile)
        if state.journal is not None:
            ends = (source, source_key), (target, target_key)
            start, end = (None if slot is None else (slot, key) for slot, key in ends)
            state.note(Moved([(pieces, start, end)]))

    def _take(self, state: State, pieces: tuple[Piece, ...], slot: int, key: Value) -> None:
        held, pile = scanned(state, self.read(state, slot, key)), self._owners[slot][0]
        rest = without(held, pieces)
        if len(rest) + len(pieces) > len(held):
            missing = without(pieces, held)[0].title
            message = f"'{missing}' is not in '{pile.name}', so it cannot be moved from there."
            raise PlayError("absent", message)
        if pile.in_play or slot in self._keyed:
            self.store(state, slot, key, rest)
        else:
            state.values[slot] = rest

    def pass_on(self, state: State, pile: Variable, receivers: tuple[int, ...]) -> None:
        first, values = self._layout.variables[pile], state.values
        given = values[first : first + len(receivers)]
        values[first : first + len(receivers)] = [()] * len(receivers)
        for pieces, receiver in zip(given, receivers, strict=True):
            values[first + seated(receiver)] += pieces
        if pile.in_play:
            self._amendments.rebuild(state)
        if state.journal is not None:
            ways = enumerate(zip(given, receivers, strict=True))
            state.note(Moved([(x, (first + a, None), (first + b, None)) for a, (x, b) in ways]))

    def contents(self, state: State) -> Iterator[tuple[Location, tuple[Piece, ...]]]:
        """Every pile, and every piece that a variable holds in play."""
        for slot in self._holding(len(state.seats)):
            if held := state.values[slot]:
                if type(held) is dict:
                    yield from (((slot, key), pile) for key, pile in held.items() if pile)
                else:
                    yield (slot, None), held if type(held) is tuple else (held,)

    def _holding_slots(self, seats: int) -> list[int]:
        owners = self._owners.items()
        return [slot for slot, (v, seat) in owners if (v.pile or v.in_play) and (seat or 0) < seats]

    def unseen(self, state: State, pieces: tuple[Piece, ...]) -> tuple[Piece, ...]:
        """`pieces`, less one copy for each that is already somewhere on the table."""
        charge(state, _TABLE_SCAN)
        out: list[Piece] = []
        for _, held in self.contents(state) if pieces else ():
            out += held
        return pieces if set(pieces).isdisjoint(scanned(state, out)) else without(pieces, (*out,))
