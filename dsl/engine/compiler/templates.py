"""What each operation of `program/operations.py` is in Python."""

from collections.abc import Callable
from functools import lru_cache, partial, reduce
from typing import NamedTuple

from wondersmith.dsl.engine.payments.cache import PaymentCache
from wondersmith.dsl.engine.payments.markets import Market
from wondersmith.dsl.engine.payments.memo import Memo
from wondersmith.dsl.engine.payments.solver import FREE, Exchange, Offer, Payment
from wondersmith.dsl.engine.runtime import budget, chance, move_patterns, values
from wondersmith.dsl.engine.runtime.amendments import use_up
from wondersmith.dsl.engine.runtime.flow import push
from wondersmith.dsl.engine.runtime.services import Runtime
from wondersmith.dsl.engine.runtime.state import Option, Value
from wondersmith.dsl.program.bags import Bag
from wondersmith.dsl.program.operations import OPERATIONS, bounded


class Template(NamedTuple):
    """`_0`, `_1` and so on are the operation's values; `_a`, `_b` and `_c` are its `helpers`.

    `_rest` are the values from the variadic one on, `_empty` is `nothing` in the result's type,
    and `_slot` is where the state keeps what the first value names.
    """

    text: str
    helpers: tuple[object, ...] = ()


#: For a list that is made on the spot, and need not be made whole.
LAZILY = {"first": "next(_0, _1)", "any": "any(_0)", "all": "all(_0)"}

_SYNTAX = {
    "negate": "-_0",
    "abs": "abs(_0)",
    "smaller": "min(_0, _1)",
    "larger": "max(_0, _1)",
    **{name: f"_0 {name} _1" for name in ("==", "<", "<=", ">", ">=", "and", "or", "in")},
    "not": "not _0",
    "if": "_1 if _0 else _2",
    "truth": "not not _0",
    "present": "_0 is not None",
    "list": "(_rest,)",
    "element": "_0",
    "overlap": "not set(_0).isdisjoint(_1)",
    "count": "len(_0)",
    "any": "any(_0)",
    "all": "all(_0)",
    **dict.fromkeys(("max", "max_list"), "max(_0, default=_empty)"),
    "min": "min(_0, default=_empty)",
    "first": "(_0 or (_empty,))[0]",
    "last": "(_0 or (_empty,))[-1]",
    "take": "_0[:max(0, _1)]",
    "drop": "_0[max(0, _1):]",
    "reversed": "_0[::-1]",
    "sorted": "(*sorted(_0),)",
    "players": "S.seats",
    "player_count": "S.player_count",
    "seat": "_0",
    "ahead": "(_0 + _1) % len(S.seats)",
    "every": "(*_0.pieces,)",
    "bag_size": "_0.size()",
    "certain": "_0.certain()",
    "endless": "_0.endless()",
    "amount": "_0.amount(_1)",
    "units": "_0.pieces()",
    "unspent": "(_0, _1) not in S.spent",
    "narrating": "S.journal is not None",
    "say": "S.note(_0)",
    "report": "S.note((_0, _1, _2))",
    "amended": "V[_slot + (_1 or 0)]",
    "has_triggers": "V[_slot]",
    "has_queued": "V[_slot]",
    "replace_now": "_0[0](S, *_0[1])",
    "no_moves": "[]",
    "any_move": "not not _0",
    "payments": "_0.payments(_1)",
    "owing": "_0.total or _0.purchases",
}


def templates(runtime: Runtime) -> dict[str, Template]:
    flow, piles, amendments = runtime.flow, runtime.piles, runtime.amendments
    nobody, remembered = runtime.analysis.nobody, lru_cache(maxsize=4_000)
    sums: Memo[tuple[Bag, Bag], Bag] = Memo(lambda both: Bag.plus(*both), 8_000)
    bag_of, sheet = remembered(Bag.of), runtime.scoring.sheet

    def using(text: str, *helpers: object) -> Template:
        return Template(text, helpers)

    def calls(start: str, **functions: Callable[..., Value]) -> dict[str, Template]:
        """Each function takes what `start` writes, then the operation's values."""
        return {n: using(f"_a({start}{_values(n, start)})", f) for n, f in functions.items()}

    return {
        **{name: Template(text) for name, text in _SYNTAX.items()},
        **{name: using(f"_a(_0 {name} _1)", bounded) for name in "+-*"},
        **{
            name: using(f"_a(_0 or _b{', _1' * (len(each.parameters) - 1)})", of_piece, nobody)
            for name, each in OPERATIONS.items()
            if (of_piece := each.of_piece and remembered(each.of_piece))
        },
        "field": using("(_0 or _a).values[_1]", nobody),
        "is_kind": using("(_0 or _a).kind is _1", nobody),
        "/": using("_a(_0, _1)", values.divided),
        "sum": using("_a(sum(_0))", bounded),
        "item": using("_a(_0, _1, _empty)", values.item),
        "distinct": using("(*_a(_0),)", dict.fromkeys),
        "at_random": using("_a(S, _0, _1, _empty)", chance.at_random),
        "holds": using("not (_1 or _a).namesakes.isdisjoint(_0)", nobody),
        "holds_any": using("not _a[_1].isdisjoint(_0)", Memo(values.all_namesakes)),
        "bags": using("(*map(_a, _0),)", bag_of),
        "bag_plus": using("_a[_0, _1]", sums),
        "bag_sum": using("_a(_b, _0, _empty)", reduce, lambda *both: sums[both]),
        "offer": using("_a(_b, (_0, _1, _2, None))", tuple.__new__, Offer),
        "limited_offer": using("_a(_0, _1, _2, max(0, _3))", Offer),
        "market": using("_a(_0, len(S.seats), _1, _2, _3)", partial(Market, PaymentCache())),
        "paid": using("(_0 or _a).amounts.get(_1, 0)", FREE),
        "paid_in_all": using("(_0 or _a).total", FREE),
        "from_seat": using("_a(_0 or _b, _1, len(S.seats))", remembered(Payment.turned), FREE),
        "score": using("_a(S, _0).get(_1, 0)", sheet),
        "total": using("sum(_a(S, _0).values())", sheet),
        "replace": using("_a(S, *_0)", push),
        "add_move": using(
            "_0.append(_a(_b, (_1, _2 or _c, (_rest,))))", tuple.__new__, Option, FREE
        ),
        **calls(
            "",
            seated=values.seated,
            without=values.without,
            position=values.position,
            latest=values.latest,
            mentions=values.mentions,
            exchange=Exchange,
            bag=bag_of,
            bag_minus=remembered(Bag.minus),
            bag_times=remembered(Bag.times),
            one_of=remembered(Bag.one_of),
            outcomes=lru_cache(maxsize=2_000)(Bag.outcomes),
            bought=remembered(values.bought),
            payees=remembered(values.payees),
        ),
        **calls(
            "S, ",
            charge=budget.charge,
            looped=budget.looped,
            scanned=budget.scanned,
            scanned_deeply=budget.scanned_deeply,
            span=values.span,
            join=values.joined,
            join_texts=values.joined,
            flatten=values.flatten,
            format=values.formatted,
            shuffled=chance.shuffled,
            in_play=amendments.in_play,
            spend=amendments.spend,
            circular=amendments.circular,
            use_up=use_up,
            unseen=piles.unseen,
            planned=flow.planned,
            apply=flow.apply,
            tell=runtime.teller.tell,
            ways=partial(move_patterns.ways, flow),
            buyer_market=runtime.payment_amendments.market,
            **{"pass": piles.pass_on},
        ),
        **calls(
            "S, _slot, ",
            drain=flow.drain,
            drain_now=flow.drain_now,
            fire=flow.fire,
            fire_now=flow.fire_now,
            replacement=flow.replacement,
        ),
    }


def _values(name: str, start: str) -> str:
    operation = OPERATIONS[name]
    holes = [f"_{at}" for at in range(len(operation.parameters))]
    holes[-1] = "_rest" if operation.variadic else holes[-1]
    return ", ".join(holes["_slot" in start :])
