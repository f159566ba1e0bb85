"""Answers nearly every question of payment from memory.

A question that is new is one step away from smaller ones, and those have mostly been asked before.
The answers are the very ones that `solver.solve` gives.
"""

from __future__ import annotations

import functools
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple

from wondersmith.dsl.engine.payments.bit_packing import UNFIT, WIDTH, BitFields, Lot, single
from wondersmith.dsl.engine.payments.memo import Memo
from wondersmith.dsl.engine.payments.solver import FREE, Payee, Payment, solve, unbeaten
from wondersmith.dsl.program.bags import Bag, Units, subtract

Payments = tuple[Payment, ...]

#: How many of each are kept, so that memory stops growing early in a long run.
_ANSWERS, _SUMS, _NEEDS = 60_000, 25_000, 8_000
#: Past so many units, or so many alternatives at once, the solver's search is the quicker one.
_LARGEST, _TANGLED = 12, 8


class PaymentCache:
    """A cost has a `CostEntry`, which leads to a `Need`, and that to the payments."""

    def __init__(self) -> None:
        self.fields = BitFields(self._forget)
        self.own = Memo(self.fields.pack, 4_000)
        #: By an offer's terms, then by its goods.
        self.offers = Memo(self._by_goods, 100)
        self.solve = lru_cache(maxsize=4_000)(solve)
        self.both, self.either = functools.cache(self._both), functools.cache(self._either)
        self.payment, self._plus = functools.cache(self._payment), functools.cache(self._add)
        self.costs: dict[Bag, CostEntry] = {}
        self._needs: dict[Units | None, Need] = {}
        self._payments: dict[object, Payment] = {}
        self.size = 0

    def _forget(self) -> None:
        for memory in (self.costs, self._needs, self._payments):
            memory.clear()
        for function in (self.both, self.either, self.payment, self._plus):
            function.cache_clear()
        self.size = 0

    def _thin_out(self) -> None:
        """Answers are soon found again, as long as the sums that they rest on are known."""
        self.size = 0
        for need in self._needs.values():
            need.forget()
        for entry in self.costs.values():
            entry.needs.clear()
        if self.both.cache_info().currsize > _SUMS or len(self._needs) + len(self.costs) > _NEEDS:
            self._forget()

    def _by_goods(self, terms: tuple[int, Payee, Bag, int | None]) -> Memo[Bag, int]:
        place, seller, prices, limit = terms
        return Memo(partial(self.fields.offer, place, seller, prices, limit), 1_500)

    def payments(self, cost: Bag, market: int) -> Payments | None:
        """The payments, which are then remembered; or None, if they are a job for the solver."""
        if self.size > _ANSWERS:
            self._thin_out()
        if market & UNFIT:
            return None
        if cost not in self.costs:
            if cost.choices or cost.size() > _LARGEST or any(n > WIDTH for _, n in cost.fixed):
                return None
            self.costs[cost] = CostEntry(self, cost)
        need = self.costs[cost].need(market)
        lots = market & need.mask
        return None if (lots & need.alternatives).bit_count() > _TANGLED else need.meet(lots)

    def need(self, units: Units | None) -> Need:
        """None stands for any need with a unit that is not to be had."""
        if units not in self._needs:
            self._needs[units] = Need(self, units)
        return self._needs[units]

    def _both(self, first: Payments, second: Payments) -> Payments:
        return unbeaten([self._plus(one, other) for one in first for other in second])

    def _either(self, first: Payments, second: Payments) -> Payments:
        return unbeaten(first + second)

    def _add(self, one: Payment, other: Payment) -> Payment:
        return self._shared(one.plus(other))

    def _payment(self, lot: Lot, units: Units) -> Payment:
        if lot.source is None:
            return FREE
        prices, seller = dict(lot.prices), lot.source.seller
        owed = sum(prices[unit] * count for unit, count in units)
        purchases = tuple([(seller, unit) for unit, count in units for _ in range(count)])
        return self._shared(Payment({seller: owed} if owed else {}, purchases))

    def _shared(self, payment: Payment) -> Payment:
        """Equal payments are one object, because all that follows is remembered by identity."""
        return self._payments.setdefault(payment.rank, payment) if payment.purchases else FREE


class CostEntry:
    """What a cost leaves lacking, by the buyer's plain units and by which units are on offer."""

    __slots__ = ("_cache", "_fields", "mask", "needs")

    def __init__(self, cache: PaymentCache, cost: Bag) -> None:
        mask = cache.fields.mask
        self._cache = cache
        self._fields = [(u, n, mask(Lot(single(u)), n), mask(u)) for u, n in cost.fixed]
        self.mask = UNFIT | sum(own | offered for *_, own, offered in self._fields)
        self.needs: dict[int, Need] = {}

    def need(self, market: int) -> Need:
        market &= self.mask
        if market not in self.needs:
            self.needs[market] = self._cache.need(self._lacking(market))
            self._cache.size += 1
        return self.needs[market]

    def _lacking(self, market: int) -> Units | None:
        lacking = []
        for unit, count, own, offered in self._fields:
            if short := count - (market & own).bit_count():
                if not market & offered:
                    return None
                lacking.append((unit, short))
        return tuple(lacking)


class _Use(NamedTuple):
    """One way to use a lot."""

    payment: Payments
    rest: Need
    #: The field of its source's limit, if there is one, and how much of that it takes.
    quota: int
    units: int


class Need:
    """The payments for some units, by the lots that could serve them."""

    def __init__(self, cache: PaymentCache, units: Units | None) -> None:
        self.answers: dict[int, Payments] = {0: (FREE,) if units == () else ()}
        self._cache, self._units = cache, units or ()
        self._uses: dict[int, list[_Use]] = {}
        self._splits: dict[int, tuple[Need, Need]] = {}
        self._lots = self._ties = self.alternatives = quotas = 0
        #: For each unit, the lots that tie it to the others. Without them, it stands alone.
        self._tied = [0] * len(self._units)
        mask, size = cache.fields.mask, sum(count for _, count in self._units)
        for lot, served in self._serving().items():
            field = mask(lot, sum([self._units[at][1] for at in served]))
            quota = mask(lot.source, size) if lot.source and lot.source.limited else 0
            self._lots |= field
            self.alternatives |= field if len(lot.options) > 1 else 0
            quotas |= quota
            for at in served if quota or len(served) > 1 else ():
                self._tied[at] |= field
                self._ties |= field
        self.mask = self._lots | quotas

    def _serving(self) -> dict[Lot, list[int]]:
        serving: dict[Lot, list[int]] = {}
        for at, (unit, _) in enumerate(self._units):
            for lot in self._cache.fields.offering.get(unit, ()):
                serving.setdefault(lot, []).append(at)
        return serving

    def forget(self) -> None:
        self.answers = {0: self.answers[0]}

    def meet(self, market: int) -> Payments:
        market &= self.mask
        found = self.answers.get(market)
        if found is None:
            found = self.answers[market] = self._reduce(market) if market & self._lots else ()
            self._cache.size += 1
        return found

    def _reduce(self, market: int) -> Payments:
        cache = self._cache
        for at, ties in enumerate(self._tied) if len(self._tied) > 1 else ():
            if not market & ties:
                unit, rest = self._splits.get(at) or self._split(at)
                found = unit.meet(market)
                return found and cache.both(found, rest.meet(market))
        # Take one lot: it is left unused, or used in one of its ways.
        bit = (market & self._ties or market & self._lots).bit_length() - 1
        market ^= 1 << bit
        found = self.meet(market)
        for payment, rest, quota, units in self._uses.get(bit) or self._ways_to_use(bit):
            left = market & quota
            if left.bit_count() < units:
                continue
            if more := rest.meet(market ^ left | left >> units & quota):
                found = cache.either(found, cache.both(payment, more))
        return found

    def _split(self, at: int) -> tuple[Need, Need]:
        units, need = self._units, self._cache.need
        self._splits[at] = need(units[at : at + 1]), need(units[:at] + units[at + 1 :])
        return self._splits[at]

    def _ways_to_use(self, bit: int) -> list[_Use]:
        cache = self._cache
        lot = cache.fields.lot_at(bit)
        quota = cache.fields.mask(lot.source, WIDTH) if lot.source and lot.source.limited else 0
        takings = dict.fromkeys(each for units in lot.options for each in self._takings(units))
        self._uses[bit] = [
            _Use(
                (cache.payment(lot, units),),
                cache.need(subtract(self._units, units)),
                quota,
                sum(count for _, count in units) if quota else 0,
            )
            for units in takings
            if units
        ]
        return self._uses[bit]

    def _takings(self, offered: Units) -> Iterator[Units]:
        wanted = dict(self._units)
        counts = [range(min(count, wanted.get(unit, 0)) + 1) for unit, count in offered]
        for taken in product(*counts):
            yield tuple([(unit, n) for (unit, _), n in zip(offered, taken, strict=True) if n])
