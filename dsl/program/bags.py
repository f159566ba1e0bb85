"""Bags: counted pieces with alternatives, such as `2 stone + (wood or clay)`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from operator import itemgetter
from typing import TYPE_CHECKING, ClassVar
from weakref import WeakValueDictionary

from wondersmith.dsl import limits
from wondersmith.dsl.program.effort import TooLargeError, spend

if TYPE_CHECKING:
    from wondersmith.dsl.program.pieces import Piece

#: How many of each piece, in the order in which the pieces were declared.
Units = tuple[tuple["Piece", int], ...]
#: Exactly one of these.
Choice = tuple[Units, ...]
#: A count that stands for as many as are wanted, and so neither grows nor shrinks.
ENDLESS = limits.UNITS


def merge(*parts: Iterable[tuple[Piece, int]]) -> Units:
    counts: dict[Piece, int] = {}
    for part in parts:
        for piece, count in part:
            so_far = counts.get(piece, 0)
            counts[piece] = ENDLESS if ENDLESS in (so_far, count) else so_far + count
    spend(1 + len(counts) // 8)
    return tuple(
        sorted([item for item in counts.items() if item[1] > 0], key=lambda i: i[0].serial)
    )


def subtract(units: Units, taken: Units) -> Units:
    less = dict(taken)
    left = [(piece, n, less.get(piece, 0)) for piece, n in units]
    return tuple([(piece, n if n == ENDLESS else n - out) for piece, n, out in left if n > out])


def order(units: Units) -> tuple[tuple[int, int], ...]:
    """A key that sorts and identifies units without holding on to their pieces."""
    return tuple([(piece.serial, count) for piece, count in units])


def is_one_of(choice: Choice) -> bool:
    return all(len(units) == 1 and units[0][1] == 1 for units in choice)


class Bag:
    """Immutable and interned: equal bags are one object, so they hash and compare at once."""

    __slots__ = ("__weakref__", "choices", "fixed")
    _interned: ClassVar[WeakValueDictionary[object, Bag]] = WeakValueDictionary()

    fixed: Units
    choices: tuple[Choice, ...]

    def __new__(cls, fixed: Units = (), choices: Iterable[Choice] = ()) -> Bag:
        keyed = sorted(
            [(tuple(map(order, choice)), choice) for choice in choices], key=itemgetter(0)
        )
        key = order(fixed), *[each for each, _ in keyed]
        spend(1 + sum(map(len, key)) // 4)
        bag = cls._interned.get(key)
        if bag is None:
            _check_size(max([len(keyed), *(count for _, count in fixed)]))
            bag = super().__new__(cls)
            bag.fixed, bag.choices = fixed, tuple([choice for _, choice in keyed])
            bag = cls._interned.setdefault(key, bag)
        return bag

    @staticmethod
    def of(piece: Piece | None) -> Bag:
        return Bag(((piece, 1),)) if piece else EMPTY

    @staticmethod
    def one_of(options: Iterable[Bag]) -> Bag:
        outcomes = sorted(
            {outcome.fixed for option in options for outcome in option.outcomes()}, key=order
        )
        return (
            Bag((), [tuple(outcomes)])
            if len(outcomes) > 1
            else Bag(outcomes[0] if outcomes else ())
        )

    def plus(self, other: Bag) -> Bag:
        return Bag(merge(self.fixed, other.fixed), self.choices + other.choices)

    def times(self, factor: int) -> Bag:
        if factor <= 0:
            return EMPTY
        _check_size(factor * len(self.choices))
        return Bag(
            tuple((piece, n if n == ENDLESS else n * factor) for piece, n in self.fixed),
            self.choices * factor,
        )

    def minus(self, other: Bag) -> Bag:
        """Every way of taking out as much of `other` as is there."""
        # A choice that both hold, and that has its units to itself, need not be multiplied out.
        mine, theirs = Counter(self.choices), Counter(other.choices)
        apart = (c for c in mine & theirs if self._holds_apart(c) and other._holds_apart(c))
        shared = Counter({choice: mine[choice] for choice in apart})
        fewer = Bag(self.fixed, (mine - shared).elements())
        rest = fewer._take_out(Bag(other.fixed, (theirs - shared).elements()))
        return rest.plus(Bag((), (shared - theirs).elements()))

    def _holds_apart(self, choice: Choice) -> bool:
        copies = self.choices.count(choice)
        return is_one_of(choice) and all(self.amount(units[0][0]) == copies for units in choice)

    def _take_out(self, other: Bag) -> Bag:
        rests = {Bag(subtract(bag.fixed, other.fixed)) for bag in self.outcomes()}
        for choice in other.choices:
            rests = {
                smaller
                for bag in rests
                for smaller in {Bag(subtract(bag.fixed, units)) for units in choice} - {bag}
                or {bag}
            }
            _check_combinations(len(rests))
        return Bag.one_of(rests)

    def outcomes(self) -> tuple[Bag, ...]:
        """Every distinct result of settling the alternatives."""
        settled = {self.fixed}
        for choice in self.choices:
            _check_combinations(len(settled) * len(choice))
            settled = {merge(units, option) for units in settled for option in choice}
        return tuple(map(Bag, sorted(settled, key=order)))

    def certain(self) -> Bag:
        return Bag(self.fixed) if self.choices else self

    def endless(self) -> Bag:
        return Bag(tuple((unit, ENDLESS) for unit in self.pieces()))

    def amount(self, piece: Piece) -> int:
        """How many times `piece` is shown, in alternatives too."""
        shown = (self.fixed, *(units for choice in self.choices for units in choice))
        if len(shown) > 8:
            spend(len(shown) // 8)
        return sum(count for units in shown for unit, count in units if unit is piece)

    def size(self) -> int:
        """How many units the bag holds; an alternative counts as its largest option."""
        options = [(self.fixed,), *self.choices]
        if self.choices:
            spend(sum(map(len, options)) // 4)
        return sum(max(sum(count for _, count in units) for units in each) for each in options)

    def pieces(self) -> tuple[Piece, ...]:
        shown = self.fixed
        if self.choices:
            shown = merge(shown, *(units for choice in self.choices for units in choice))
        return tuple(piece for piece, _ in shown)

    def __bool__(self) -> bool:
        return bool(self.fixed or self.choices)

    def __repr__(self) -> str:
        return f"Bag({self.fixed}, {self.choices})"


def _check_size(count: int) -> None:
    if count > limits.UNITS:
        raise TooLargeError(f"This counts more than the limit of {limits.UNITS:,} of one thing.")


def _check_combinations(count: int) -> None:
    if count > limits.COMBINATIONS:
        message = f"These alternatives combine in more than {limits.COMBINATIONS:,} ways."
        raise TooLargeError(message)


EMPTY = Bag()
