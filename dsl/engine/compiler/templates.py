"""The meaning of each operator and built-in function, as a template of Python.

In a template `S` is the state, `_0` and `_1` are the values, and other names are in `runtime.py` or
are added by the machine. A value that a template needs twice is passed to a function instead.
"""

TEMPLATES = {
    "+": "_0 + _1",
    "-": "_0 - _1",
    "*": "bounded(_0 * _1)",
    "/": "_0 // _1",
    "negate": "-_0",
    "abs": "abs(_0)",
    "smaller": "min(_0, _1)",
    "larger": "max(_0, _1)",
    "==": "_0 == _1",
    "<": "_0 < _1",
    "<=": "_0 <= _1",
    ">": "_0 > _1",
    ">=": "_0 >= _1",
    "and": "_0 and _1",
    "or": "_0 or _1",
    "not": "not _0",
    "if": "_1 if _0 else _2",
    "present": "_0 is not None",
    # Lists. `_2`, or `_1`, is what an empty list gives.
    "span": "short(S, span(_0, _1))",
    "join": "joined(S, _0, _1)",
    "without": "without(_0, _1)",
    "in": "_0 in _1",
    "overlap": "not set(_0).isdisjoint(_1)",
    "count": "len(_0)",
    "sum": "sum(_0)",
    "flatten": "flatten(S, _0)",
    "any": "any(_0)",
    "all": "all(_0)",
    "max": "max(_0, default=_1)",
    "max_list": "max(_0, default=_1)",
    "min": "min(_0, default=_1)",
    "first": "(_0 or (_1,))[0]",
    "last": "(_0 or (_1,))[-1]",
    "item": "item(_0, _1, _2)",
    "position": "position(_0, _1)",
    "take": "_0[:max(0, _1)]",
    "drop": "_0[max(0, _1):]",
    "distinct": "(*fromkeys(_0),)",
    "reversed": "_0[::-1]",
    "sorted": "(*sorted(_0),)",
    "at_random": "at_random(S, _0, _1, _2)",
    "shuffled": "shuffled(S, _0, _1)",
    # Players.
    "players": "S[PLAYERS]",
    "player_count": "S[PLAYER_COUNT]",
    "seat": "_0 + 0",
    "ahead": "(_0 + _1) % len(S[PLAYERS])",
    # Pieces.
    "field": "_0.values[_1]",
    "name": "_0.name",
    "number": "_0.number",
    "parent": "_0.parent",
    "pack": "_0.pack.name",
    "place": "str(_0.place)",
    "removed": "_0.removed_by is not None",
    "simulated": "_0.simulated",
    "latest": "latest(_0)",
    "is_kind": "_0.kind is _1",
    "every": "(*_0.pieces,)",
    "namesakes": "namesakes(_0)",
    "twins": "twins(_0)",
    "holds": "not _1.namesakes.isdisjoint(_0)",
    "holds_any": "not kin[_1].isdisjoint(_0)",
    "printed": "printed(_0, _1)",
    "mentions": "mentions(_0, _1)",
    "in_play": "in_play(S, _0)",
    "unseen": "unseen(S, _0)",
    "planned": "planned(S, _0)",
    # Bags.
    "bag": "bag_of(_0)",
    "bags": "(*map(bag_of, _0),)",
    "bag_plus": "sums[_0, _1]",
    "bag_minus": "bag_minus(_0, _1)",
    "bag_times": "bag_times(_0, _1)",
    "bag_sum": "reduce(bag_plus, _0, _1)",
    "bag_size": "_0.size()",
    "one_of": "one_of(_0)",
    "outcomes": "outcomes(_0)",
    "certain": "certain(_0)",
    "endless": "endless(_0)",
    "amount": "_0.amount(_1)",
    "units": "_0.pieces()",
    # Paying.
    "offer": "new_tuple(Offer, (_0, _1, _2, None))",
    "limited_offer": "Offer(_0, _1, _2, max(0, _3))",
    "exchange": "Exchange(_0, _1)",
    "market": "market(_0, len(S[PLAYERS]), _1, _2, _3)",
    "paid": "_0.amounts.get(_1, 0)",
    "paid_in_all": "_0.total",
    "bought": "bought(_0, _1)",
    "payees": "payees(_0)",
    # Scores and tests.
    "score": "sheet(S, _0).get(_1, 0)",
    "total": "sum(sheet(S, _0).values())",
    "ways": "ways(S, _0)",
    "unspent": "(_0, _1) not in S[SPENT]",
    # For the engine's own use; see functions.py.
    "owing": "_0.total or _0.purchases",
    "replaced": "instead",
    "defer": "push(S, *instead)",
    "defer_now": "instead[0](S, *instead[1])",
    "waiting": "S[_0]",
    "drain": "drain(S, _0)",
    "drain_now": "drain_now(S, _0)",
    "fire": "fire(S, _0, _1)",
    "fire_now": "fire_now(S, _0, _1)",
    # Statements.
    "say": "S[JOURNAL] is None or note(S, _0)",
    "report": "note(S, (_0, _1, _2))",
    "use_up": "use_up(S, _0, _1)",
    "apply": "apply(S, _0, _1)",
    "pass": "pass_on(S, _0, _1)",
}
#: Operations that can stop part of the way through a list, which then need not all be made.
LAZILY = {"first": "next(_0, _1)", "any": "any(_0)", "all": "all(_0)"}
#: Operations that take, after their values, what to give for an empty list.
WITH_DEFAULT = frozenset(
    {"max", "max_list", "min", "first", "last", "item", "bag_sum", "at_random"}
)
#: Where an operation takes a piece. `nothing` is there replaced by a piece with empty fields.
OF_A_PIECE = {"holds": 1} | dict.fromkeys(
    (
        *("field", "name", "number", "parent", "pack", "place", "removed", "is_kind"),
        *("simulated", "namesakes", "twins", "printed", "mentions"),
    ),
    0,
)
#: Operations that take a list without going through it, or that charge for that themselves.
QUICK = frozenset({"count", "first", "last", "item", "join", "list", "at_random", "market"})
#: Operations whose list took as long to make, and was charged for, as it takes to go through.
FRESH = frozenset(
    {"list", "span", "join", "without", "take", "drop", "shuffled", "unseen", "players"}
)
CHANCE = frozenset({"at_random", "shuffled"})
#: Operations that cost more than looking up an answer does.
DEAR = frozenset({"bag", "bags", "certain", "endless", "offer", "limited_offer", "without", "/"})
#: Operations whose answer can change while the pieces in play stay the same.
UNSTEADY = frozenset(
    {"in_play", "unseen", "planned", "score", "total", "ways", "unspent", "format"}
)
