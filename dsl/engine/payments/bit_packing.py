"""Packs what a buyer has and can buy into one integer.

Each source of units has a field of bits, and a count is written as that many ones. Masking a market
with a need therefore drops the sources that are beside the point and cuts the others down to what
is needed, which leaves a key that many unlike tables share.
"""

from collections.abc import Callable
from functools import lru_cache
from threading import RLock
from typing import NamedTuple

from wondersmith.dsl.engine.payments.solver import Payee
from wondersmith.dsl.program.bags import EMPTY, Bag, Choice
from wondersmith.dsl.program.pieces import Piece

WIDTH = 8
#: Set in a market that the fields cannot hold.
UNFIT = 1
_MOST_FIELDS = 400


class Source(NamedTuple):
    #: The place of an offer among a buyer's, since one seller may make several.
    place: int
    seller: Payee
    limited: bool


class Lot(NamedTuple):
    """One use of it gives the units of any one of its options."""

    options: Choice
    #: None for the buyer's own.
    source: Source | None = None
    prices: tuple[tuple[Piece, int], ...] = ()


#: A unit's field says whether any lot offers it; a source's, how many units it may still sell.
Holder = Lot | Piece | Source


def single(unit: Piece) -> Choice:
    return (((unit, 1),),)


def _ones(count: int) -> int:
    return (1 << min(count, WIDTH)) - 1


class BitFields:
    """Gives out fields as it meets lots, and calls `widened` each time."""

    def __init__(self, widened: Callable[[], None]) -> None:
        self._widened = widened
        #: Held while fields are given out or read into masks: threads may share a program.
        self.lock = RLock()
        self._holders: list[Holder] = []
        self._shifts: dict[Holder, int] = {}
        #: The lots that could serve a need for each unit.
        self.offering: dict[Piece, list[Lot]] = {}
        self._lot = lru_cache(maxsize=4096)(self._pack_lot)
        self._plain = lru_cache(maxsize=4096)(self._pack_plain)

    def pack(self, bag: Bag, source: Source | None = None, prices: Bag = EMPTY) -> int:
        packed = UNFIT if len(bag.choices) > WIDTH else 0
        for counted in bag.fixed:
            packed |= self._plain(counted, source, prices)
        for choice in bag.choices:
            packed |= self._lot(choice, bag.choices.count(choice), source, prices)
        return packed

    def offer(self, place: int, seller: Payee, prices: Bag, limit: int | None, goods: Bag) -> int:
        if limit is None:
            return self.pack(goods, Source(place, seller, limited=False), prices)
        source = Source(place, seller, limited=True)
        packed = self.pack(goods, source, prices)
        if limit > WIDTH or len(self._shifts) > _MOST_FIELDS:
            return UNFIT
        with self.lock:
            return packed | _ones(limit) << self._shift(source)

    def _pack_plain(self, counted: tuple[Piece, int], source: Source | None, prices: Bag) -> int:
        return self._lot(single(counted[0]), counted[1], source, prices)

    def _pack_lot(self, options: Choice, count: int, source: Source | None, prices: Bag) -> int:
        units = dict.fromkeys(unit for units in options for unit, _ in units)
        lot = Lot(options, source, tuple([(unit, prices.amount(unit)) for unit in units if source]))
        # One's own plain units are simply taken off a cost. The use of any other lot is a choice.
        offered = units if source or len(options) > 1 else {}
        with self.lock:
            if lot not in self._shifts:
                if len(self._shifts) > _MOST_FIELDS:
                    return UNFIT
                for unit in offered:
                    self.offering.setdefault(unit, []).append(lot)
            marks = sum(1 << self._shift(unit) for unit in offered)
            return _ones(count) << self._shift(lot) | marks

    def _shift(self, holder: Holder) -> int:
        if holder not in self._shifts:
            self._holders.append(holder)
            self._shifts[holder] = WIDTH * len(self._holders)
            self._widened()
        return self._shifts[holder]

    def mask(self, holder: Holder, count: int = 1) -> int:
        return _ones(count) << self._shifts[holder] if holder in self._shifts else 0

    def lot_at(self, bit: int) -> Lot:
        lot = self._holders[bit // WIDTH - 1]
        assert isinstance(lot, Lot)
        return lot
