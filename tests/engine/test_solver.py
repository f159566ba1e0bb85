"""The payment solver, and the memory in front of it, against trying everything."""

import itertools
import random
from collections import Counter

import pytest
from toys import IDLE, toy

from wondersmith.dsl.engine.payments.cache import PaymentCache
from wondersmith.dsl.engine.payments.markets import Market
from wondersmith.dsl.engine.payments.solver import Exchange, Offer, solve
from wondersmith.dsl.program.bags import EMPTY, ENDLESS, Bag, merge

UNITS = (
    toy(IDLE + 'kind fruit\n  word\nfruit "a"\nfruit "b"\nfruit "c"\nfruit "d"')
    .kind("fruit")
    .pieces
)
A, B, C, D = map(Bag.of, UNITS)


def plain(chance, most):
    return Bag(merge((chance.choice(UNITS), 1) for _ in range(chance.randint(0, most))))


def mixed(chance, most, alternatives):
    bag = plain(chance, most)
    for _ in range(chance.randint(0, alternatives)):
        options = [Bag.of(unit) for unit in chance.sample(UNITS, chance.randint(2, 3))]
        if chance.random() < 0.2:
            options[0] = options[0].plus(plain(chance, 2))
        bag = bag.plus(Bag.one_of(options))
    return bag


def problem(chance):
    offers = tuple(
        Offer(
            chance.choice([None, 1, 2, 2]),
            mixed(chance, 2, 1),
            Bag(merge((unit, chance.randint(0, 3)) for unit in UNITS)),
            chance.choice([None, None, None, 1, 2]),
        )
        for _ in range(chance.randint(1, 3))
    )
    exchanges = (Exchange(Bag.one_of([A.times(2), B.times(2)]), Bag.one_of([C, D])),)
    cost = mixed(chance, 4, chance.choice([0, 0, 1]))
    return cost, mixed(chance, 3, 2), offers, exchanges if chance.random() < 0.2 else ()


def settlements(bag):
    for chosen in itertools.product(*bag.choices):
        yield sum((Counter(dict(units)) for units in chosen), Counter(dict(bag.fixed)))


def supplies(own, exchanges):
    waiting = [(stock, Counter()) for stock in settlements(own)]
    while waiting:
        stock, got = waiting.pop()
        yield stock + got
        for each in exchanges:
            for give, get in itertools.product(settlements(each.give), settlements(each.get)):
                if give <= stock:
                    waiting.append((stock - give, got + get))


def baskets(offer):
    found = set()
    for stock in settlements(offer.goods):
        units = sorted(stock.elements(), key=UNITS.index)
        sizes = range((len(units) if offer.limit is None else offer.limit) + 1)
        found.update(basket for n in sizes for basket in itertools.combinations(units, n))
    return found


def brute_force(cost, own, offers, exchanges):
    """The fewest units bought, for each set of sums that no other beats."""
    lacking = {
        frozenset((need - supply).items())
        for need in settlements(cost)
        for supply in supplies(own, exchanges)
    }
    fewest = {}
    for bought in itertools.product(*map(baskets, offers)):
        units = Counter(unit for basket in bought for unit in basket)
        if any(all(units[unit] >= n for unit, n in lack) for lack in lacking):
            owed = Counter()
            for offer, basket in zip(offers, bought, strict=True):
                owed[offer.seller] += sum(dict(offer.prices.fixed).get(u, 0) for u in basket)
            key = frozenset((+owed).items())
            fewest[key] = min(fewest.get(key, 99), units.total())
    return {
        key: n
        for key, n in fewest.items()
        if not any(Counter(dict(other)) < Counter(dict(key)) for other in fewest)
    }


def summary(payments):
    assert [p.total for p in payments] == sorted(p.total for p in payments)
    found = {frozenset(p.amounts.items()): len(p.purchases) for p in payments}
    assert len(found) == len(payments)
    return found


def in_full(payments):
    return [(each.amounts, each.purchases) for each in payments]


@pytest.mark.parametrize("seed", range(4))
def test_solver_and_markets_agree_with_brute_force(seed):
    chance, cache, payable = random.Random(seed), PaymentCache(), 0
    for _ in range(300):
        cost, own, offers, exchanges = problem(chance)
        expected = brute_force(cost, own, offers, exchanges)
        assert summary(solve(cost, own, offers, exchanges)) == expected
        remembered = Market(cache, 0, 3, own, offers, exchanges).payments(cost)
        assert in_full(remembered) == in_full(solve(cost, own, offers, exchanges))
        payable += any(expected)
    assert payable > 40


def test_a_remembered_answer_never_serves_a_market_that_differs():
    """Few units and one shape of market, so that most look-ups find something remembered."""
    chance, cache = random.Random(9), PaymentCache()
    prices = [Bag(merge((unit, price) for unit in UNITS)) for price in (1, 2)]
    for _ in range(2500):
        offers = tuple(Offer(seat, mixed(chance, 4, 1), chance.choice(prices)) for seat in (1, 2))
        cost, own = plain(chance, 3), mixed(chance, 1, 1)
        remembered = Market(cache, 0, 3, own, offers, ()).payments(cost)
        assert in_full(remembered) == in_full(solve(cost, own, offers))


def test_needs_too_large_for_a_field_are_told_apart():
    cache = PaymentCache()
    for stock, totals in ((30, [20]), (18, []), (25, [20])):
        market = Market(cache, 0, 3, EMPTY, (Offer(1, A.times(stock), A),), ())
        assert [payment.total for payment in market.payments(A.times(20))] == totals


def test_an_endless_supply_stays_endless():
    own = A.times(ENDLESS).plus(A).plus(Bag.one_of([A, B]))
    swap = Exchange(A.times(2), Bag.one_of([B, C, D]))
    assert [payment.total for payment in solve(B.plus(C).plus(D).times(5), own, (), (swap,))] == [0]


def test_a_cost_of_forty_has_every_split_between_two_sellers():
    stock = Bag(merge((unit, 10) for unit in UNITS))
    each_one = Bag(merge((unit, 1) for unit in UNITS))
    offers = Offer(1, stock, each_one), Offer(2, stock, each_one)
    for cost in (stock, Bag.one_of([A, B, C, D]).times(40)):
        assert sorted(p.amounts.get(1, 0) for p in solve(cost, EMPTY, offers)) == list(range(41))


def test_answers_stay_right_while_the_cache_keeps_forgetting(monkeypatch):
    monkeypatch.setattr("wondersmith.dsl.engine.payments.cache._ANSWERS", 20)
    monkeypatch.setattr("wondersmith.dsl.engine.payments.cache._SUMS", 60)
    chance, cache = random.Random(5), PaymentCache()
    for _ in range(400):
        cost, own, offers, _ = problem(chance)
        remembered = Market(cache, 0, 3, own, offers, ()).payments(cost)
        assert in_full(remembered) == in_full(solve(cost, own, offers))
        assert cache.both.cache_info().currsize < 400
