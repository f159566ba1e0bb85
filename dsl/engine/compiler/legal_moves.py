"""Compiles a decision to the function that lists one seat's legal moves: the hottest loop."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from wondersmith.dsl.engine.compiler import pyast
from wondersmith.dsl.engine.compiler.blocks import PACED
from wondersmith.dsl.engine.compiler.expressions import Expressions
from wondersmith.dsl.engine.compiler.pyast import Hole
from wondersmith.dsl.engine.compiler.pyast import expression as py
from wondersmith.dsl.engine.compiler.pyast import statements as lines
from wondersmith.dsl.program import code
from wondersmith.dsl.program.behaviour import Action, Decision, Requirement

if TYPE_CHECKING:
    from wondersmith.dsl.engine.machine import Machine

# The three look-ups of `ledger.py`, written out here because they are made for every choice.
_PAYMENTS = """
try:
    bill = bills[(cost := _0)]
    need = bill.needs[packed & bill.mask]
    payments = need.answers[packed & need.mask]
except KeyError:
    payments = prices.payments(cost)
for payment in payments:
    if payment.total <= budget:
        _1
"""
_EACH_ONCE = PACED.replace("in items:", "in items if len(items) < 2 else fromkeys(items):")


class Listing:
    def __init__(self, machine: Machine, decision: Decision) -> None:
        self.machine, self.linker, self.decision = machine, machine.linker, decision
        self.value = Expressions(machine)
        self.seat = self.linker.name(decision.locals[0])
        self.opening = lines("found = []")
        self._piles: dict[tuple[object, ...], str] = {}

    def body(self) -> list[ast.stmt]:
        if any(action.priced for action in self.decision.actions):
            seat = [py("_0", self.seat)]
            core = (self.value.ask(self.machine.core(n), seat) for n in ("market_of", "budget"))
            self.opening += lines("prices = _0\nbudget = _1", *core)
            if due := self.machine.layout.amendments.get(self.machine.core("due")):
                self.opening += lines(
                    "if S[_0 + _1]: prices = amended(S, _1, prices)", due, self.seat
                )
            self.opening += lines("bills = prices.bills\npacked = prices.packed")
        usual: list[ast.stmt] = []
        last_resorts: list[ast.stmt] = []
        for action in self.decision.actions:
            listing = self._action(action)
            if action.last_resort:
                test = self.value(action.last_resort)
                last_resorts += lines("if not others and _0: _1", test, listing)
                listing = lines("if not _0: _1", test, listing)
            usual += listing
        usual += lines("others = bool(found)\n_0", last_resorts) if last_resorts else []
        return self.opening + usual + lines("return found")

    def _action(self, action: Action) -> list[ast.stmt]:
        """Nested loops, built from the inside out. Payments are sought after the last price."""
        prices = [each for each in action.requirements if each.word == "costs"]
        picks = [*map(self.linker.name, action.picks)]
        payment = "payment" if prices else "FREE"
        body = lines("found.append((_0, _1, _2))", self.value.constant(action), payment, picks)
        requirements = _prices_first(action)
        choices = {each: self._choices(each, len(picks)) for each in requirements if each.picked}
        for each in reversed(requirements):
            if each.picked:
                loop, source = choices[each]
                body = lines(loop, self.linker.name(each.picked), source, body)
            elif each.word == "needs":
                body = lines("if _0: _1", self.value.test(each.value), body)
            else:
                at, value = prices.index(each), self.value(each.value)
                cost = py("sums[_0, _1]", f"cost{at - 1}", value) if at else value
                if each is prices[-1]:
                    body = lines(_PAYMENTS, cost, body)
                else:
                    body = lines("_0 = _1", f"cost{at}", cost) + body
            pyast.at_line(body, self.linker.line(each.place))
        return body

    def _choices(self, pick: Requirement, picks: int) -> tuple[str, Hole]:
        """A loop, and what it goes through. A pile that several actions pick from is read once."""
        source = pick.value
        assert pick.picked
        if not (isinstance(source, code.Read) and set(source.keys) <= set(self.decision.locals)):
            return _EACH_ONCE, self.value(source)
        key = source.variable, *source.keys
        if key not in self._piles:
            self._piles[key] = self.linker.fresh()
            self.opening += lines("_0 = fromkeys(_1)", self._piles[key], self.value(source))
        if source.variable.pile:
            self.linker.certain.add(self.linker.name(pick.picked))
        return PACED if picks > 1 else "for _0 in _1: _2", self._piles[key]


def _prices_first(action: Action) -> list[Requirement]:
    """Put off the picks that no price depends on, so that it is not sought for each of them."""
    uses = {each: set(code.walk(each.value)) for each in action.requirements}
    wanted: set[code.Code] = set()
    for each in reversed(action.requirements):
        if each.word == "costs" or each.picked in wanted:
            wanted |= uses[each]
    idle = {pick for pick in action.picks if pick not in wanted}
    late = [each for each in action.requirements if each.picked in idle or idle & uses[each]]
    return [each for each in action.requirements if each not in late] + late
