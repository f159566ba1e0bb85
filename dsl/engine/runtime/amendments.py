"""Keeps the amendments and triggers of the pieces in play indexed by rule and seat."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from wondersmith.dsl import limits
from wondersmith.dsl.engine.runtime.helpers import charge
from wondersmith.dsl.engine.runtime.state import (
    PLAYER_COUNT,
    PLAYERS,
    SPENT,
    Function,
    State,
    width,
)
from wondersmith.dsl.program.behaviour import Allowance, Amendment, Rule, Trigger, Variable
from wondersmith.dsl.program.effort import TooLargeError
from wondersmith.dsl.program.pieces import Piece

if TYPE_CHECKING:
    from wondersmith.dsl.engine.machine import Machine

#: Order, `me`, the function, `this`, the piece it is only about, and the Amendment or Trigger.
#: A plain tuple, because compiled code unpacks it in its innermost loop.
Entry = tuple[tuple[int, ...], int | None, Function, Piece | None, Piece | None, Any]

_ORDER = itemgetter(0)


class _Plan(NamedTuple):
    """What a piece entering play at one seat does to the state."""

    entries: list[tuple[int, Entry]]
    #: The slots of the caches that it empties.
    stale: tuple[int, ...]


class Contribution(NamedTuple):
    """One amendment that altered a rule's answer."""

    amendment: Amendment
    me: int | None
    piece: Piece | None
    before: Any
    after: Any


class Lasting:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.layout = machine.layout
        self._plan = cache(self._make_plan)
        self._unamended = cache(self._make_unamended)

    def install(self, state: State) -> None:
        """Index what the packs do outside any piece."""
        self._follow(state, self._make_plan(None, None, None, limits.SEATS).entries)

    def enter(
        self, state: State, seat: int | None, piece: Piece, pile: Variable | None = None
    ) -> None:
        held = self.layout.in_play + (limits.SEATS if seat is None else seat)
        entries, stale = self._plan(piece, seat, pile, len(state[PLAYERS]))
        pieces = state[held]
        if entries and piece in pieces:
            # What a piece says about itself is said of each copy, so it must be said only once.
            entries = [each for each in entries if each[1][4] is not piece]
        if len(pieces) >= limits.IN_PLAY:
            message = f"A seat has more than the limit of {limits.IN_PLAY} pieces in play."
            raise TooLargeError(message)
        state[held] = pieces + (piece,)  # noqa: RUF005 (quicker)
        self._follow(state, entries)
        for slot in stale:
            state[slot] = None

    def rebuild(self, state: State) -> None:
        """Start afresh from the piles: pieces seldom leave play."""
        start = self.layout.derived
        charge(state, 5 * sum(map(len, state[start : start + limits.SEATS + 1])))
        state[start:] = self.machine.blank(state[PLAYER_COUNT])[start:]
        for slot, seat in self.machine.piles.in_play.items():
            if seat is None or seat in state[PLAYERS]:
                held = state[slot]
                for piece in held if isinstance(held, tuple) else (held,):
                    if piece:
                        self.enter(state, seat, piece, self.machine.piles.owners[slot][0])

    def in_play(self, state: State, seat: int | None) -> tuple[Piece, ...]:
        held: tuple[Piece, ...] = state[
            self.layout.in_play + (limits.SEATS if seat is None else seat)
        ]
        return held

    def for_each(
        self, state: State, rule: Rule, seat: int, pieces: Iterable[Piece]
    ) -> dict[Piece, int]:
        """`rule(seat, piece)` for many pieces in one pass, for a rule that starts from 0."""
        answers = dict.fromkeys(pieces, 0)
        first = self.layout.amendments.get(rule)
        for _, me, change, this, only, _ in state[first + seat] if first else ():
            if only is None:
                for piece, answer in answers.items():
                    answers[piece] = change(state, answer, me, this, seat, piece)
            elif only in answers:
                answers[only] = change(state, answers[only], me, this, seat, only)
        return answers

    def contributions(self, state: State, rule: Rule, *values: Any) -> Iterator[Contribution]:
        """The amendments that make a difference to one answer, in the order in which they apply."""
        if rule not in self.layout.amendments:
            return
        answer = self.machine.linker.link(self._unamended(rule))(state, *values)
        slot = self.layout.amendments[rule] + (values[0] if rule.per_player else 0)
        for _, me, change, this, only, amendment in state[slot]:
            if only is None or only is values[1]:
                before, answer = answer, change(state, answer, me, this, *values)
                if answer != before:
                    yield Contribution(amendment, me, this, before, answer)

    def spend(self, state: State, rule: Rule, *values: Any) -> None:
        """Use up each `once per` that makes a difference to this answer."""
        for each in list(self.contributions(state, rule, *values)):
            if each.amendment.allowance:
                use_up(state, each.me, each.amendment.allowance)

    def _make_unamended(self, rule: Rule) -> Rule:
        return Rule("", rule.pack, rule.place, rule.parameters, rule.type, rule.body)

    def _follow(self, state: State, entries: list[tuple[int, Entry]]) -> None:
        for slot, entry in entries:
            index = state[slot]
            state[slot] = index + (entry,)  # noqa: RUF005 (quicker)
            if index and index[-1][0] > entry[0]:
                state[slot] = (*sorted(state[slot], key=_ORDER),)

    def _make_plan(
        self, piece: Piece | None, seat: int | None, pile: Variable | None, seats: int
    ) -> _Plan:
        effects = piece.effects if piece else self.machine.program.standing
        entries: list[tuple[int, Entry]] = []
        stale = self._stale(pile, seat, seats) if pile else set()
        for amendment in effects.amendments:
            rule = amendment.rule
            if amendment.personal and seat is None:
                continue
            only = piece if amendment.only == "this" else amendment.only
            entry = self._entry(amendment, amendment.change, seat, piece, only)
            amended = [seat or 0] if amendment.personal else range(min(seats, width(rule)))
            entries += [(self.layout.amendments[rule] + each, entry) for each in amended]
            stale |= self._stale(rule, seat if amendment.personal else None, seats)
        for trigger in effects.triggers:
            entry = self._entry(trigger, trigger.applies, seat, piece, None)
            entries.append((self.layout.triggers[trigger.event, trigger.timing], entry))
        return _Plan(entries, tuple(stale))

    def _stale(self, changed: Rule | Variable, seat: int | None, seats: int) -> set[int]:
        """The caches that a change makes stale, whether it is for one seat or for all."""
        stale: set[int] = set()
        for rule, support in self.machine.analysis.cached.items():
            first, own = self.layout.caches[rule], changed is rule or changed in support.own
            if changed in support.anyones or (own and seat is None):
                stale.update(range(first, first + min(seats, width(rule))))
            elif own:
                stale.add(first + (seat or 0))
        return stale

    def _entry(
        self,
        source: Amendment | Trigger,
        rule: Rule,
        seat: int | None,
        piece: Piece | None,
        only: Piece | None,
    ) -> Entry:
        order = (*source.order, -1 if seat is None else seat)
        linker = self.machine.linker
        function = linker.lazy(rule) if self._is_seldom_called(source) else linker.link(rule)
        return order, seat, function, piece, only, source

    def _is_seldom_called(self, source: Amendment | Trigger) -> bool:
        """One that its rule has written out in place is called only to explain, or to score."""
        if not isinstance(source, Amendment) or source.rule is self.machine.core("row_points"):
            return False
        return bool(self.machine.analysis.always_amending(source.rule))


def use_up(state: State, holder: int | None, allowance: Allowance) -> None:
    state[SPENT] |= {(holder, allowance)}
