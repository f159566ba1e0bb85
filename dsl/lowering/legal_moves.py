"""Turns a decision into the loops that list one seat's legal moves.

Moves come action by action, and within one in the order of its picks; a move's payments come
cheapest first. A pick that no price depends on varies faster than the payment does.
"""

from wondersmith.dsl.lowering.analysis import Analysis
from wondersmith.dsl.lowering.nodes import do, named, op
from wondersmith.dsl.program import code
from wondersmith.dsl.program.behaviour import Action, Decision, Requirement
from wondersmith.dsl.program.code import Ask, Block, Const, Expr, Let, Local, Op
from wondersmith.dsl.program.types import MARKET, NOTHING, NUMBER, PAYMENT, TRUTH


def listing(analysis: Analysis, decision: Decision) -> Block:
    return _Listing(analysis, decision).body


class _Listing:
    def __init__(self, analysis: Analysis, decision: Decision) -> None:
        self.decision, self.seat, place = decision, decision.locals[0], decision.place
        self.found, others = Local(NOTHING, "found"), Local(TRUTH, "others")
        self.market, self.budget = Local(MARKET, "market"), Local(NUMBER, "budget")
        self.body: Block = [Let(place, self.found, op("no_moves"))]
        self._piles: dict[tuple[object, ...], Local] = {}
        if any(action.priced for action in decision.actions):
            rules = map(analysis.core, ("market_of", "budget"))
            market, budget = (Ask(rule.type, rule, (self.seat,)) for rule in rules)
            self.body += [
                Let(place, self.market, op("buyer_market", self.seat, market)),
                Let(place, self.budget, budget),
            ]
        usual: Block = []
        last_resorts: Block = []
        for action in decision.actions:
            loops = self._action(action)
            if test := action.last_resort:
                last_resorts += [code.If(place, op("and", op("not", others), test), loops, [])]
                loops = [code.If(place, op("not", test), loops, [])]
            usual += loops
        if last_resorts:
            usual += [Let(place, others, op("any_move", self.found)), *last_resorts]
        self.body += [*usual, code.Answer(place, self.found)]

    def _action(self, action: Action) -> Block:
        """Nested loops, built from the inside out. Payments are sought after the last price."""
        prices = [each for each in action.requirements if each.word == "costs"]
        sums = [Local(each.value.type, "cost") for each in prices]
        payment = Local(PAYMENT, "payment") if prices else Const(PAYMENT, None)
        body: Block = [
            do(action.place, "add_move", self.found, named(action), payment, *action.picks)
        ]
        if later := [each for each in action.requirements if action.reads_payment(each)]:
            for each in reversed(later):
                body = [code.If(each.place, each.value, body, [])]
            body = [Let(action.place, action.payment, op("from_seat", payment, self.seat)), *body]
        for each in reversed(_prices_first(action, later)):
            if each.picked:
                body = [code.For(each.place, each.picked, self._options(each), body)]
            elif each.word == "needs":
                body = [code.If(each.place, each.value, body, [])]
            else:
                at = prices.index(each)
                if each is prices[-1] and isinstance(payment, Local):
                    affordable = op("<=", op("paid_in_all", payment), self.budget)
                    body = [code.If(each.place, affordable, body, [])]
                    payments = op("payments", self.market, sums[at])
                    body = [code.For(each.place, payment, payments, body)]
                cost = Op(each.value.type, "bag_plus", (sums[at - 1], each.value))
                body = [Let(each.place, sums[at], cost if at else each.value), *body]
        return body

    def _options(self, pick: Requirement) -> Expr:
        """Each once. A pile that several actions pick from is read once."""
        source = pick.value
        options = Op(source.type, "distinct", (source,))
        if not (isinstance(source, code.Read) and set(source.keys) <= set(self.decision.locals)):
            return options
        key = source.variable, *source.keys
        if key not in self._piles:
            self._piles[key] = Local(source.type, "options")
            self.body.append(Let(pick.place, self._piles[key], options))
        return self._piles[key]


def _prices_first(action: Action, left_out: list[Requirement]) -> list[Requirement]:
    """Put off the picks that no price depends on, so that it is not sought for each of them."""
    uses = {r: set(code.walk(r.value)) for r in action.requirements if r not in left_out}
    wanted: set[code.Code] = set()
    for each in reversed(uses):
        if each.word == "costs" or each.picked in wanted:
            wanted |= uses[each]
    idle = {pick for pick in action.picks if pick not in wanted}
    late = [each for each in uses if each.picked in idle or idle & uses[each]]
    return [each for each in uses if each not in late] + late
