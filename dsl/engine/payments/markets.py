"""What one buyer has and can buy, and so the ways in which they can pay."""

from wondersmith.dsl.engine.payments.bit_packing import UNFIT
from wondersmith.dsl.engine.payments.cache import Ledger, Payments
from wondersmith.dsl.engine.payments.solver import Exchange, Offer, turn
from wondersmith.dsl.program.bags import Bag


class Market:
    """Its payees are counted from the buyer, so that every seat shares the same answers."""

    __slots__ = ("_ledger", "_terms", "bills", "packed")

    def __init__(
        self,
        ledger: Ledger,
        buyer: int,
        seats: int,
        own: Bag,
        offers: tuple[Offer, ...],
        exchanges: tuple[Exchange, ...],
    ) -> None:
        packed = UNFIT if exchanges else ledger.own[own]
        for place, (seller, goods, prices, limit) in enumerate(offers):
            payee = None if seller is None else (seller - buyer) % seats
            packed |= ledger.offers[place, payee, prices, limit][goods]
        self._ledger, self.bills, self.packed = ledger, ledger.bills, packed
        self._terms = buyer, seats, own, offers, exchanges

    def payments(self, cost: Bag) -> Payments:
        """Every unbeaten payment, cheapest first."""
        with self._ledger.lanes.lock:
            found = self._ledger.payments(cost, self.packed)
        return self._solve(cost) if found is None else found

    def candidates(self, cost: Bag) -> Payments:
        """The payments that may be unbeaten once a rule has amended them."""
        cheapest = self.payments(cost)
        return self._solve(cost, by_units=True) if cheapest and cheapest[0].purchases else cheapest

    def _solve(self, cost: Bag, by_units: bool = False) -> Payments:
        buyer, seats, own, offers, exchanges = self._terms
        offers = tuple([Offer(turn(each.seller, -buyer, seats), *each[1:]) for each in offers])
        return self._ledger.solve(cost, own, offers, exchanges, by_units=by_units)
