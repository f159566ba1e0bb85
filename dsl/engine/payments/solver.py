"""The exact payment solver: every way to meet a cost that no other way beats for every payee."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from wondersmith.dsl import limits
from wondersmith.dsl.program import effort
from wondersmith.dsl.program.bags import Bag, Choice, Units, is_one_of, merge, order, subtract
from wondersmith.dsl.program.effort import TooLargeError
from wondersmith.dsl.program.pieces import Piece

#: A seat, or None for the bank.
Payee = int | None


class Offer(NamedTuple):
    seller: Payee
    goods: Bag
    #: Holds each unit as many times as its price.
    prices: Bag
    #: The most units that may be bought, if there is a limit.
    limit: int | None = None


class Exchange(NamedTuple):
    give: Bag
    get: Bag


def _place(payee: Payee) -> int:
    return -1 if payee is None else payee


def _purchase_key(purchase: tuple[Payee, Piece]) -> tuple[int, int]:
    return _place(purchase[0]), purchase[1].serial


def _basket_rank(purchases: tuple[tuple[Payee, Piece], ...]) -> tuple[object, ...]:
    return len(purchases), *sorted(map(_purchase_key, purchases))


@dataclass(eq=False, slots=True)
class Payment:
    #: What each payee gets; one that gets nothing is left out.
    amounts: dict[Payee, int]
    purchases: tuple[tuple[Payee, Piece], ...] = ()
    total: int = field(init=False)
    #: Cheaper payments come first, then those that buy less. Equal payments have equal ranks.
    rank: tuple[object, ...] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        # One order however it was found, so that a game never hangs on what was cached.
        self.amounts = dict(sorted(self.amounts.items(), key=lambda each: _place(each[0])))
        self.purchases = tuple(sorted(self.purchases, key=_purchase_key))
        self.total = sum(self.amounts.values())
        amounts = tuple([(_place(payee), amount) for payee, amount in self.amounts.items()])
        self.rank = self.total, amounts, _basket_rank(self.purchases)

    def plus(self, other: "Payment") -> "Payment":
        amounts = self.amounts | {p: n + self.amounts.get(p, 0) for p, n in other.amounts.items()}
        return Payment(amounts, self.purchases + other.purchases)

    def turned(self, seats: int, around: int) -> "Payment":
        """The same payment with every seat moved on by `seats`, at a table of `around`."""
        if not (self.amounts or self.purchases):
            return self
        return Payment(
            {turn(payee, seats, around): amount for payee, amount in self.amounts.items()},
            tuple([(turn(payee, seats, around), unit) for payee, unit in self.purchases]),
        )


FREE = Payment({})
_rank = attrgetter("rank")


def turn(payee: Payee, seats: int, around: int) -> Payee:
    return None if payee is None else (payee + seats) % around


def solve(
    cost: Bag,
    own: Bag,
    offers: tuple[Offer, ...],
    exchanges: tuple[Exchange, ...] = (),
    *,
    by_units: bool = False,
) -> tuple[Payment, ...]:
    """Cheapest first. With `by_units`, a dearer payment stays if it buys less from someone."""
    flexible = [choice for choice in cost.choices if is_one_of(choice)]
    rigid = Bag(cost.fixed, [choice for choice in cost.choices if not is_one_of(choice)])
    search = _Search(offers, by_units)
    supplies = _exchanged(own, exchanges, cost) if exchanges else [own]
    plans: list[_Plan] = []
    for outcome in rigid.outcomes() if rigid.choices else (rigid,):
        for supply in supplies:
            for plan in search.run(outcome.fixed, flexible, supply):
                _keep(plans, plan)
    return tuple(sorted(map(search.payment, plans), key=_rank))


def unbeaten(payments: Iterable[Payment]) -> tuple[Payment, ...]:
    """The payments that no other beats for every payee, cheapest first."""
    kept: list[Payment] = []
    for payment in sorted(payments, key=_rank):
        for other in kept:
            if _beats(other, payment):
                break
        else:
            kept.append(payment)
    return tuple(kept)


def _beats(one: Payment, other: Payment) -> bool:
    for payee, amount in one.amounts.items():  # noqa: SIM110 (all() takes twice as long)
        if amount > other.amounts.get(payee, 0):
            return False
    return True


#: What each payee is owed, and the purchases.
_Plan = tuple[tuple[int, ...], tuple[tuple[Payee, Piece], ...]]
#: Plans by how much of each demand is still open, followed by how much of each limit is left.
_Plans = dict[tuple[int, ...], list[_Plan]]
#: One source of units: the index of its offer (None for one's own), and its alternatives.
_Lot = tuple[int | None, Choice]


def _keep(plans: list[_Plan], plan: _Plan) -> None:
    owed, purchases = plan
    for other, bought in plans:
        if other == owed:
            if _basket_rank(bought) <= _basket_rank(purchases):
                return
        elif all(map(int.__le__, other, owed)):
            return
    plans[:] = [each for each in plans if not all(map(int.__le__, owed, each[0]))]
    plans.append(plan)


class _Search:
    """Takes the sources one by one, keeping the unbeaten plans for each amount still needed."""

    def __init__(self, offers: tuple[Offer, ...], by_units: bool) -> None:
        self.offers = offers
        self.payees = list(dict.fromkeys(offer.seller for offer in offers))
        self.by_units = by_units
        self.work = 0
        self.demands: list[frozenset[Piece]] = []
        self.limits = [at for at, offer in enumerate(offers) if offer.limit is not None]

    def payment(self, plan: _Plan) -> Payment:
        owed = zip(self.payees, plan[0], strict=False)
        return Payment({payee: amount for payee, amount in owed if amount}, plan[1])

    def run(self, fixed: Units, flexible: list[Choice], own: Bag) -> list[_Plan]:
        # One's own plain units are never better spent than on a demand for exactly them.
        needed = Counter({frozenset([unit]): n for unit, n in subtract(fixed, own.fixed)})
        needed.update(frozenset(units[0][0] for units in choice) for choice in flexible)
        self.demands = list(needed)
        lots = self._lots(subtract(own.fixed, fixed), own.choices, needed)
        capacities = [self._capacity(choice) for _, choice in lots]
        left = [sum(each[at] for each in capacities) for at in range(len(needed))]
        start = (*needed.values(), *(self.offers[at].limit or 0 for at in self.limits))
        nothing = (0,) * len(self.payees) * (1 + self.by_units)
        plans: _Plans = {start: [(nothing, ())]}
        for (source, choice), capacity in zip(lots, capacities, strict=True):
            plans = {key: each for key, each in plans.items() if all(map(int.__le__, key, left))}
            if not plans:
                return []
            plans = self._take(plans, source, choice)
            left = list(map(int.__sub__, left, capacity))
        return [plan for key, each in plans.items() if not any(key[: len(needed)]) for plan in each]

    def _lots(
        self, spare: Units, choices: tuple[Choice, ...], needed: Counter[frozenset[Piece]]
    ) -> list[_Lot]:
        """Alternatives first, then plain units kind by kind, so that hopeless plans die early."""
        wanted: Counter[Piece] = Counter()
        for units, count in needed.items():
            for unit in units:
                wanted[unit] += count
        sources = [(None, spare, choices)]
        bought = [(at, o.goods.fixed, o.goods.choices) for at, o in enumerate(self.offers)]
        lots: list[_Lot] = []
        singles: list[_Lot] = []
        for source, fixed, alternatives in (*sources, *bought):
            for choice, count in Counter(alternatives).items():
                if any(unit in wanted for units in choice for unit, _ in units):
                    lots += [(source, choice)] * min(count, needed.total())
            for unit, count in fixed:
                singles += [(source, (((unit, 1),),))] * min(count, wanted[unit])
        return lots + sorted(singles, key=lambda lot: order(lot[1][0]))

    def _capacity(self, choice: Choice) -> list[int]:
        return [
            max(sum(count for unit, count in units if unit in demand) for units in choice)
            for demand in self.demands
        ]

    def _take(self, plans: _Plans, source: int | None, choice: Choice) -> _Plans:
        after = {key: list(each) for key, each in plans.items()}
        for units in choice:
            reached = plans
            for unit, count in units:
                layer = reached
                for _ in range(count):
                    if not (layer := self._use(layer, source, unit)):
                        break
                    _absorb(after, layer)
                    if len(units) > 1:
                        reached = _absorb({k: list(each) for k, each in reached.items()}, layer)
        return after

    def _use(self, plans: _Plans, source: int | None, unit: Piece) -> _Plans:
        """The plans that result from using exactly one more `unit`."""
        served = [at for at, demand in enumerate(self.demands) if unit in demand]
        limit = len(self.demands) + self.limits.index(source) if source in self.limits else None
        result: _Plans = {}
        for key, each in plans.items():
            if limit is not None and not key[limit]:
                continue
            for at in served:
                if key[at]:
                    smaller = tuple([n - (i in (at, limit)) for i, n in enumerate(key)])
                    into = result.setdefault(smaller, [])
                    for plan in each:
                        _keep(into, plan if source is None else self._buy(plan, source, unit))
                    self.work += len(each) * len(into)
                    effort.spend(1 + len(each) * (4 + len(into)) // 4)
        if self.work > limits.SEARCH:
            raise TooLargeError("This cost can be met in too many ways to search them all.")
        return result

    def _buy(self, plan: _Plan, source: int, unit: Piece) -> _Plan:
        offer, owed = self.offers[source], list(plan[0])
        payee = self.payees.index(offer.seller)
        owed[payee] += offer.prices.amount(unit)
        if self.by_units:
            owed[len(self.payees) + payee] += 1
        return tuple(owed), (*plan[1], (offer.seller, unit))


def _absorb(plans: _Plans, more: _Plans) -> _Plans:
    for key, each in more.items():
        into = plans.setdefault(key, [])
        for plan in each:
            _keep(into, plan)
    return plans


def _exchanged(own: Bag, exchanges: tuple[Exchange, ...], cost: Bag) -> list[Bag]:
    """What one's own supply can be turned into, as far as that matters to `cost`."""
    swaps = [(give.fixed, each.get) for each in exchanges for give in each.give.outcomes() if give]
    layer = {(outcome.fixed, Bag()): None for outcome in own.outcomes()}
    reached = dict(layer)
    for _ in range(cost.size()):
        layer = {
            (subtract(left, give), got.plus(get)): None
            for left, got in layer
            for give, get in swaps
            if not subtract(give, left)
        }
        reached |= layer
        effort.spend(4 * len(layer) * len(swaps))
        if len(reached) > limits.COMBINATIONS:
            raise TooLargeError("These exchanges combine in too many ways to search them all.")
    useful = {
        Bag(merge((unit, min(n, cost.amount(unit))) for unit, n in left)).plus(got): None
        for left, got in reached
    }
    return list(useful)
