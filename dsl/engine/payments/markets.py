"""What one buyer has and can buy, and so the ways in which they can pay."""

from wondersmith.dsl.engine.payments.bit_packing import UNFIT
from wondersmith.dsl.engine.payments.cache import PaymentCache, Payments
from wondersmith.dsl.engine.payments.solver import Exchange, Offer, turn
from wondersmith.dsl.program.bags import Bag


class Market:
    """Its payees are counted from the buyer, so that every seat shares the same answers."""

    __slots__ = ("_cache", "_costs", "_packed", "_terms")

    def __init__(
        self,
        cache: PaymentCache,
        buyer: int,
        seats: int,
        own: Bag,
        offers: tuple[Offer, ...],
        exchanges: tuple[Exchange, ...],
    ) -> None:
        if None in offers or None in exchanges:
            offers, exchanges = (*filter(None, offers),), (*filter(None, exchanges),)
        packed = UNFIT if exchanges else cache.own[own]
        for place, (seller, goods, prices, limit) in enumerate(offers):
            payee = None if seller is None else (seller - buyer) % seats
            packed |= cache.offers[place, payee, prices, limit][goods]
        self._cache, self._costs, self._packed = cache, cache.costs, packed
        self._terms = buyer, seats, own, offers, exchanges

    def payments(self, cost: Bag) -> Payments:
        """Every unbeaten payment, cheapest first."""
        packed = self._packed
        try:
            entry = self._costs[cost]
            need = entry.needs[packed & entry.mask]
            return need.answers[packed & need.mask]
        except KeyError:
            with self._cache.fields.lock:
                found = self._cache.payments(cost, packed)
        return self._solve(cost) if found is None else found

    def candidates(self, cost: Bag) -> Payments:
        """The payments that may be unbeaten once a rule has amended them."""
        cheapest = self.payments(cost)
        return self._solve(cost, by_units=True) if cheapest and cheapest[0].purchases else cheapest

    def _solve(self, cost: Bag, by_units: bool = False) -> Payments:
        buyer, seats, own, offers, exchanges = self._terms
        offers = tuple([Offer(turn(each.seller, -buyer, seats), *each[1:]) for each in offers])
        return self._cache.solve(cost, own, offers, exchanges, by_units=by_units)
