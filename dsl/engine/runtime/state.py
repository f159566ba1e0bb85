"""A game's state, and which of its slots holds what."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeAlias, TypeVar

from wondersmith.dsl import limits
from wondersmith.dsl.engine.payments.solver import Payment
from wondersmith.dsl.errors import Place
from wondersmith.dsl.lowering.routines import Lowering
from wondersmith.dsl.program.behaviour import (
    Action,
    Allowance,
    Decision,
    Signature,
    Trigger,
    Variable,
)
from wondersmith.dsl.program.pieces import Piece

T = TypeVar("T")

#: A value of the language. Its type is known to the checker, not to Python.
Value = Any
#: Compiled code. It takes the state, then its values.
Function = Callable[..., Value]
Link = Callable[[Signature], Function]
#: A call that is still to be made, and those that come after it.
Frame: TypeAlias = tuple[Function, tuple[Value, ...], "Frame | None"]
#: The latest item and the earlier ones; or, for none, the empty tuple.
Chain: TypeAlias = tuple[T, "Chain[T]"] | tuple[()]
#: A slot of the state, and the key within it if the slot holds a dictionary.
Location = tuple[int, Value]
Sheet = dict[Piece, int]


class PlayError(Exception):
    """A pack did something impossible. Without a place, the line that was running is blamed."""

    def __init__(self, code: str, message: str, place: Place | None = None) -> None:
        super().__init__(message)
        self.code, self.place = code, place


class Option(NamedTuple):
    """A legal move."""

    action: Action
    #: Its payees are counted from the seat that pays.
    payment: Payment
    picks: tuple[Value, ...]


class Pending(NamedTuple):
    decision: Decision
    options: dict[int, list[Option]]
    arguments: tuple[Value, ...]
    #: The slot of the queue that the chosen moves join, if they are not made at once.
    queue: int | None


@dataclass(slots=True)
class Circle:
    """The amendments that are being worked out, while one of them may ask for itself."""

    lines: set[tuple[Value, ...]] = field(default_factory=set)
    closed: bool = False
    leaving_out: bool = False


class Observer(Protocol):
    """Hears what happens in a game that is being measured, but not in its previews."""

    def arriving(self, state: State, seat: int, piece: Piece) -> None:
        """A piece is about to enter play, or to take effect."""

    def fired(self, trigger: Trigger) -> None: ...


@dataclass(slots=True, eq=False)
class State:
    #: Variables, queues, the index of amendments and triggers, and caches: see `Layout`.
    values: list[Value]
    player_count: int
    seats: tuple[int, ...]
    seed: int = 0
    #: How many times each stream of chance has been drawn from.
    draws: Mapping[str, int] = field(default_factory=dict)
    spent: frozenset[tuple[int | None, Allowance]] = frozenset()
    #: Pieces that do nothing for these seats, so that their worth can be measured.
    muted: frozenset[tuple[int | None, Piece]] = frozenset()
    stack: Frame | None = None
    pending: Pending | None = None
    #: The moves that seats have chosen so far for the pending decision.
    chosen: Mapping[int, Option] = field(default_factory=dict)
    steps: int = limits.STEPS
    work: int = limits.WORK
    #: What has happened; None when nobody listens.
    journal: Chain[object] | None = None
    #: Score sheets, remembered only on a copy that will not change.
    sheets: dict[int, Sheet] | None = None
    circle: Circle | None = None
    #: In a preview: the decisions that have been left out, and who would have been asked.
    skipped: tuple[tuple[Decision, tuple[int, ...]], ...] | None = None
    observer: Observer | None = None

    def copy(self) -> State:
        return State(
            *(self.values[:], self.player_count, self.seats, self.seed, self.draws, self.spent),
            *(self.muted, self.stack, self.pending, self.chosen, self.steps, self.work),
            *(self.journal, self.sheets, self.circle, self.skipped, self.observer),
        )

    def scratch(self, steps: int = limits.STEPS) -> State:
        """A copy to ask questions of, with budgets of its own."""
        copy = self.copy()
        copy.steps, copy.work, copy.journal, copy.observer = steps, limits.WORK, None, None
        return copy

    @property
    def waiting(self) -> list[int]:
        options = self.pending.options if self.pending else ()
        return [seat for seat in options if seat not in self.chosen]

    def options(self, seat: int) -> list[Option]:
        return self.pending.options[seat] if self.pending and seat in self.waiting else []

    def note(self, event: object) -> None:
        if self.journal is not None:
            self.journal = event, self.journal


class Layout:
    """Whatever belongs to a player has a slot for each seat, one after the other."""

    def __init__(self, lowering: Lowering) -> None:
        self.size = 0
        self.variables = {each: self._take(width(each)) for each in lowering.variables}
        self.queues = {phase: self._take(1) for phase in lowering.phases}
        #: From here on, everything follows from the pieces in play.
        self.derived = self.size
        #: The pieces that each seat has in play, then those of the table.
        self.in_play = self._take(limits.SEATS + 1)
        self.amendments = {rule: self._take(width(rule)) for rule in lowering.analysis.amendments}
        self.triggers = {event: self._take(1) for event in lowering.events}
        self.caches = {rule: self._take(width(rule)) for rule in lowering.caching.rules}
        #: The variable and the seat of each slot.
        self.owners: dict[int, tuple[Variable, int | None]] = {
            first + seat: (variable, seat if variable.per_player else None)
            for variable, first in self.variables.items()
            for seat in range(width(variable))
        }

    def _take(self, count: int) -> int:
        self.size += count
        return self.size - count


def width(declared: Signature) -> int:
    return limits.SEATS if declared.per_player else 1


def oldest_first(chain: Chain[T] | None) -> Iterator[T]:
    items: list[T] = []
    while chain:
        item, chain = chain
        items.append(item)
    return reversed(items)
