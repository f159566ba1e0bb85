"""Keeps the amendments and triggers of the pieces in play indexed by rule and seat."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar

from wondersmith.dsl import limits
from wondersmith.dsl.engine.runtime.budget import charge
from wondersmith.dsl.engine.runtime.state import (
    Circle,
    Function,
    Layout,
    Link,
    State,
    Value,
    width,
)
from wondersmith.dsl.lowering.routines import Lowering
from wondersmith.dsl.program.behaviour import Allowance, Amendment, Rule, Trigger, Variable
from wondersmith.dsl.program.effort import TooLargeError
from wondersmith.dsl.program.pieces import Piece

Source = TypeVar("Source", Amendment, Trigger)

_ORDER = attrgetter("order")


@dataclass(slots=True, eq=False)
class Entry(Generic[Source]):
    """An amendment or a trigger that is in force."""

    source: Source
    #: The amendment's change, or the trigger's condition.
    function: Function
    me: int | None
    this: Piece | None
    #: The piece that the rule must be asked about, if any.
    only: Piece | None
    order: tuple[int, ...]


_Entries = list[tuple[int, Entry[Amendment] | Entry[Trigger]]]


class _Arrival(NamedTuple):
    """What a piece entering play at one seat does to the state, by slot."""

    entries: _Entries
    stale: tuple[int, ...]


class Contribution(NamedTuple):
    """One amendment that altered a rule's answer."""

    amendment: Amendment
    me: int | None
    piece: Piece | None
    before: Value
    after: Value


class Amendments:
    def __init__(self, lowering: Lowering, layout: Layout, link: Link) -> None:
        self._lowering, self._layout, self._link = lowering, layout, link
        self._arrival = cache(self._plan_arrival)
        self._piles = [(slot, *owner) for slot, owner in layout.owners.items() if owner[0].in_play]
        #: By player count: the derived slots, with no piece in play.
        self._empty: dict[int, list[Value]] = {}

    def install(self, state: State) -> None:
        """Index what the packs do outside any piece, and start each cache afresh."""
        layout, values = self._layout, state.values
        values[layout.derived :] = [()] * (layout.size - layout.derived)
        _index(state, self._arrival(None, None, None, limits.SEATS).entries)
        # Games share these dictionaries until a piece makes one stale.
        for rule, first in layout.caches.items():
            values[first : first + width(rule)] = [{} for _ in range(width(rule))]
        self._empty[state.player_count] = values[layout.derived :]

    def enter(
        self, state: State, seat: int | None, piece: Piece, pile: Variable | None = None
    ) -> None:
        held, values = self._layout.in_play + (limits.SEATS if seat is None else seat), state.values
        entries, stale = self._arrival(piece, seat, pile, len(state.seats))
        pieces = values[held]
        if len(pieces) >= limits.IN_PLAY:
            message = f"A seat has more than the limit of {limits.IN_PLAY} pieces in play."
            raise TooLargeError(message)
        if state.observer and pile and seat is not None:
            state.observer.arriving(state, seat, piece)
        values[held] = pieces + (piece,)  # noqa: RUF005 (quicker)
        if entries and not (state.muted and (seat, piece) in state.muted):
            # What a piece says about itself is said of each copy, so it must be said only once.
            again = piece in pieces
            _index(state, [e for e in entries if e[1].only is not piece] if again else entries)
        for slot in stale:
            values[slot] = None

    def rebuild(self, state: State) -> None:
        """Start afresh from the piles: pieces seldom leave play."""
        start, values = self._layout.derived, state.values
        charge(state, 5 * sum(map(len, values[start : start + limits.SEATS + 1])))
        values[start:] = self._empty[state.player_count]
        for slot, pile, seat in self._piles:
            if seat is None or seat in state.seats:
                held = values[slot]
                for piece in filter(None, held if isinstance(held, tuple) else (held,)):
                    self.enter(state, seat, piece, pile)

    def in_play(self, state: State, seat: int | None) -> tuple[Piece, ...]:
        slot = self._layout.in_play + (limits.SEATS if seat is None else seat)
        held: tuple[Piece, ...] = state.values[slot]
        return held

    def in_force(self, state: State, rule: Rule, seat: int) -> tuple[Entry[Amendment], ...]:
        first = self._layout.amendments.get(rule)
        return () if first is None else state.values[first + (rule.per_player and seat)]

    def for_each(
        self, state: State, rule: Rule, seat: int, pieces: Iterable[Piece]
    ) -> dict[Piece, int]:
        """`rule(seat, piece)` for many pieces in one pass, for a rule that starts from 0."""
        answers = dict.fromkeys(pieces, 0)
        for entry in self.in_force(state, rule, seat):
            if (only := entry.only) is None:
                for piece, answer in answers.items():
                    answers[piece] = entry.function(
                        state, answer, entry.me, entry.this, seat, piece
                    )
            elif only in answers:
                answer = answers[only]
                answers[only] = entry.function(state, answer, entry.me, entry.this, seat, only)
        return answers

    def contributions(self, state: State, rule: Rule, *values: Value) -> Iterator[Contribution]:
        """The amendments that make a difference to one answer, in the order in which they apply."""
        if rule in self._layout.amendments:
            start = self._link(self._lowering.analysis.unamended(rule))(state, *values)
            yield from self._changes(state, rule, start, values)

    def spend(self, state: State, rule: Rule, start: Value, *values: Value) -> None:
        """Use up each `once per` that makes a difference to this answer."""
        for each in list(self._changes(state, rule, start, values)):
            if each.amendment.allowance:
                use_up(state, each.me, each.amendment.allowance)

    def _changes(
        self, state: State, rule: Rule, answer: Value, values: tuple[Value, ...]
    ) -> Iterator[Contribution]:
        for entry in self.in_force(state, rule, values[0] if values else 0):
            if entry.only is None or entry.only is values[1]:
                after = entry.function(state, answer, entry.me, entry.this, *values)
                if after != answer:
                    yield Contribution(entry.source, entry.me, entry.this, answer, after)
                answer = after

    def circular(self, state: State, change: Rule, so_far: Value, *values: Value) -> Value:
        """An amendment that may ask for its own result: see `lowering/cycles.py`."""
        circle = state.circle = state.circle or Circle()
        line, outermost, answer = (change, *values), not circle.lines, so_far
        circle.closed |= line in circle.lines
        if not circle.closed:
            circle.lines.add(line)
            answer = self._link(change)(state, so_far, *values)
            circle.lines.remove(line)
        if outermost and circle.closed:
            circle.closed, answer = False, so_far
            if not circle.leaving_out:
                circle.leaving_out = True
                answer = self._link(change)(state, so_far, *values)
                circle.leaving_out = False
        if outermost and not circle.leaving_out:
            state.circle = None
        return answer

    def _plan_arrival(
        self, piece: Piece | None, seat: int | None, pile: Variable | None, seats: int
    ) -> _Arrival:
        layout, caching = self._layout, self._lowering.caching
        effects = piece.effects if piece else self._lowering.program.standing
        entries: _Entries = []
        spoilt = [caching.stale(pile, personal=seat is not None)] if pile else []
        for amendment in effects.amendments:
            rule = amendment.rule
            if amendment.personal and seat is None:
                continue
            only = piece if amendment.only == "this" else amendment.only
            entry = self._entry(amendment, amendment.change, seat, piece, only)
            amended = [seat or 0] if amendment.personal else range(min(seats, width(rule)))
            entries += [(layout.amendments[rule] + each, entry) for each in amended]
            spoilt.append(caching.stale(rule, personal=amendment.personal))
        for trigger in effects.triggers:
            slot = layout.triggers[trigger.event, trigger.timing]
            entries.append((slot, self._entry(trigger, trigger.applies, seat, piece, None)))
        stale = {layout.caches[rule] + (seat or 0) for each in spoilt for rule in each.own}
        for rule in {rule for each in spoilt for rule in each.everyones}:
            stale.update(layout.caches[rule] + each for each in range(min(seats, width(rule))))
        return _Arrival(entries, tuple(stale))

    def _entry(
        self, source: Source, rule: Rule, seat: int | None, piece: Piece | None, only: Piece | None
    ) -> Entry[Source]:
        def on_first_call(*values: Value) -> Value:
            entry.function = self._link(rule)
            return entry.function(*values)

        order = (*source.order, -1 if seat is None else seat)
        entry: Entry[Source] = Entry(source, on_first_call, seat, piece, only, order)
        return entry


def _index(state: State, entries: _Entries) -> None:
    values = state.values
    for slot, entry in entries:
        index = values[slot]
        values[slot] = index + (entry,)  # noqa: RUF005 (quicker)
        if index and index[-1].order > entry.order:
            values[slot] = (*sorted(values[slot], key=_ORDER),)


def use_up(state: State, holder: int | None, allowance: Allowance) -> None:
    state.spent |= {(holder, allowance)}
