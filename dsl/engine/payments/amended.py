"""Payments for a buyer whose sums the rule `due` amends, by a rebate or a toll."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, ClassVar

from wondersmith.dsl.engine.payments.bit_packing import UNFIT
from wondersmith.dsl.engine.payments.cache import Bill, Payments
from wondersmith.dsl.engine.payments.markets import Market
from wondersmith.dsl.engine.payments.solver import Payment, unbeaten
from wondersmith.dsl.engine.runtime.state import PLAYERS, Function, State
from wondersmith.dsl.program import code
from wondersmith.dsl.program.bags import Bag
from wondersmith.dsl.program.behaviour import Amendment, Rule
from wondersmith.dsl.program.types import TRUTH

if TYPE_CHECKING:
    from wondersmith.dsl.engine.machine import Machine


class Dues:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._condition = cache(self._compile_condition)

    def market(self, state: State, buyer: int, market: Market) -> Market | Amended:
        """Amending is dear, so it is left out while no amendment's `if` holds for any payee."""
        due = self.machine.core("due")
        for _, me, _, this, _, amendment in state[self.machine.layout.amendments[due] + buyer]:
            holds = self._condition(amendment)
            payees = None, *state[PLAYERS]
            if not holds or any(holds(state, None, me, this, buyer, None, to) for to in payees):
                return Amended(self.machine.linker.link(due), state, buyer, market)
        return market

    def _compile_condition(self, amendment: Amendment) -> Function | None:
        """Its `if`, provided that this reads neither the payment nor the sum so far."""
        change = amendment.change
        so_far, *_, payment, _ = change.locals
        match change.body:
            case [code.Answer(value=code.Op(name="if", arguments=(test, _, otherwise)))]:
                if otherwise is so_far and {so_far, payment}.isdisjoint(code.walk(test)):
                    body: code.Block = [code.Answer(change.place, test)]
                    rule = Rule("", change.pack, change.place, change.parameters, TRUTH, body)
                    return self.machine.linker.link(rule)
        return None


class Amended:
    """A market whose payments pass through a rule before they are compared."""

    #: Nothing is remembered, since the rule may read anything.
    bills: ClassVar[dict[Bag, Bill]] = {}
    packed = UNFIT

    def __init__(self, due: Function, state: State, buyer: int, market: Market) -> None:
        self._due, self._state, self._buyer, self._market = due, state, buyer, market

    def payments(self, cost: Bag) -> Payments:
        return unbeaten(map(self._amend, self._market.candidates(cost)))

    def _amend(self, payment: Payment) -> Payment:
        state, buyer, seats = self._state, self._buyer, self._state[PLAYERS]
        seated = payment.turned(buyer, len(seats))
        owed = {payee: self._due(state, buyer, seated, payee) for payee in (None, *seats)}
        amended = Payment({payee: n for payee, n in owed.items() if n > 0}, seated.purchases)
        return amended.turned(-buyer, len(seats))
