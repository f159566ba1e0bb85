"""Payments for a buyer whose sums the rule `due` amends, by a rebate or a toll."""

from dataclasses import dataclass
from functools import cache

from wondersmith.dsl.engine.payments.cache import Payments
from wondersmith.dsl.engine.payments.markets import Market
from wondersmith.dsl.engine.payments.solver import Payment, unbeaten
from wondersmith.dsl.engine.runtime.amendments import Amendments
from wondersmith.dsl.engine.runtime.state import Function, Link, State
from wondersmith.dsl.lowering.nodes import rule_for
from wondersmith.dsl.program import code
from wondersmith.dsl.program.bags import Bag
from wondersmith.dsl.program.behaviour import Amendment, Rule


@dataclass
class AmendedMarket:
    """Its payments pass through the rule before they are compared."""

    due: Function
    state: State
    buyer: int
    market: Market

    def payments(self, cost: Bag) -> Payments:
        return unbeaten(map(self._amend, self.market.candidates(cost)))

    def _amend(self, payment: Payment) -> Payment:
        state, buyer, seats = self.state, self.buyer, self.state.seats
        seated = payment.turned(buyer, len(seats))
        owed = {payee: self.due(state, buyer, seated, payee) for payee in (None, *seats)}
        amended = Payment({payee: n for payee, n in owed.items() if n > 0}, seated.purchases)
        return amended.turned(-buyer, len(seats))


class PaymentAmendments:
    def __init__(self, due: Rule, amendments: Amendments, link: Link) -> None:
        self._due, self._amendments, self._link = due, amendments, link
        self.condition = cache(_condition)

    def market(self, state: State, buyer: int, market: Market) -> Market | AmendedMarket:
        """Amending is slow, so it is left out while no amendment's `if` holds for any payee."""
        for entry in self._amendments.in_force(state, self._due, buyer):
            test, values = self.condition(entry.source), (None, entry.me, entry.this, buyer, None)
            holds = test and self._link(test)
            if not holds or any(holds(state, *values, payee) for payee in (None, *state.seats)):
                return AmendedMarket(self._link(self._due), state, buyer, market)
        return market


def _condition(amendment: Amendment) -> Rule | None:
    """Its `if`, provided that this reads neither the payment nor the sum so far."""
    change = amendment.change
    so_far, *_, payment, _ = change.locals
    match change.body:
        case [code.Answer(value=code.Op(name="if", arguments=(test, _, otherwise)))]:
            if otherwise is so_far and {so_far, payment}.isdisjoint(code.walk(test)):
                return rule_for(test, change.locals, change)
    return None
