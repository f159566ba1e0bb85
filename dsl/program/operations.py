"""Every operation, once: its types, its purity and its cost. Both back ends follow this table.

- Each sum, difference and product is held to `limits.NUMBER`, and `/` rounds down.
- Values are worked out from left to right; `and`, `or` and `if` skip what they do not need, and
  so do `first`, `any` and `all` within a list that is made on the spot.
- An empty list's `first`, `max` and the like give `nothing`, and the fields of `nothing` are empty.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from wondersmith.dsl import limits
from wondersmith.dsl.program import inspection
from wondersmith.dsl.program.bags import Bag
from wondersmith.dsl.program.effort import TooLargeError
from wondersmith.dsl.program.types import (
    EXCHANGE,
    MARKET,
    NOTHING,
    NUMBER,
    OFFER,
    PAYMENT,
    PIECE,
    PLAYER,
    TEXT,
    TRUTH,
    Type,
    bag_of,
    list_of,
)

#: Stands for whatever the first value is, or holds.
T = Type("any")
#: A constant that names something declared: a kind, a rule, a pile.
NAME = Type("declared")
ITEMS, NUMBERS, PIECES = list_of(T), list_of(NUMBER), list_of(PIECE)
BAG, BAG_OF_T = bag_of(PIECE), bag_of(T)


class Purity(Enum):
    #: Its values settle its result.
    PURE = auto()
    #: It reads the game, so a rule that uses it is never cached.
    READS = auto()
    #: It draws from a stream of chance, so it has no place in a rule.
    CHANCE = auto()
    #: It changes the game.
    ACTS = auto()
    #: It may leave work on the game's stack, so what follows it must wait there too.
    PAUSES = auto()


class Cost(Enum):
    CONSTANT = auto()
    #: It goes through its lists: one step for each 25 items of a long one.
    LINEAR = auto()
    #: As LINEAR, and dearer than a cache's look-up, so a rule that uses it is not inlined.
    HEAVY = auto()


@dataclass(frozen=True)
class Operation:
    name: str
    parameters: tuple[Type, ...]
    result: Type
    #: The built-in function that it is a form of. Operators and the engine's own have none.
    function: str = ""
    purity: Purity = Purity.PURE
    cost: Cost = Cost.CONSTANT
    #: Its last parameter stands for any number of values.
    variadic: bool = False
    #: The values, by position, that must be a player and not `nothing`.
    seated: tuple[int, ...] = ()
    #: Works it out from constants, as a field's value needs.
    fold: Callable[..., Any] | None = None
    #: Works it out from a piece and constants, so that a back end may keep it in a table.
    of_piece: Callable[..., Any] | None = None


def bounded(number: int) -> int:
    if -limits.NUMBER <= number <= limits.NUMBER:
        return number
    raise TooLargeError(f"This number has grown past the limit of {limits.NUMBER:,}.")


def span(first: int, last: int) -> tuple[int, ...]:
    if last - first >= limits.LIST_LENGTH:
        raise TooLargeError(f"This list is longer than the limit of {limits.LIST_LENGTH:,}.")
    return tuple(range(first, last + 1))


def _bags(pieces: tuple[Any, ...]) -> tuple[Bag, ...]:
    return tuple(map(Bag.of, pieces))


_Op = Operation
READS, CHANCE, ACTS, PAUSES = Purity.READS, Purity.CHANCE, Purity.ACTS, Purity.PAUSES
LINEAR, HEAVY = Cost.LINEAR, Cost.HEAVY

# Where a function has several forms, the checker tries them in this order.
_NUMBERS = [
    _Op("+", (NUMBER, NUMBER), NUMBER, fold=lambda a, b: bounded(a + b)),
    _Op("-", (NUMBER, NUMBER), NUMBER, fold=lambda a, b: bounded(a - b)),
    _Op("*", (NUMBER, NUMBER), NUMBER, fold=lambda a, b: bounded(a * b)),
    _Op("/", (NUMBER, NUMBER), NUMBER, cost=HEAVY),
    _Op("negate", (NUMBER,), NUMBER, fold=operator.neg),
    _Op("abs", (NUMBER,), NUMBER, "abs"),
    _Op("max", (NUMBERS,), NUMBER, "max", cost=LINEAR),
    _Op("max_list", (list_of(NUMBERS),), NUMBERS, "max", cost=LINEAR),
    _Op("larger", (NUMBER, NUMBER), NUMBER, "max"),
    _Op("min", (NUMBERS,), NUMBER, "min", cost=LINEAR),
    _Op("smaller", (NUMBER, NUMBER), NUMBER, "min"),
    _Op("sum", (NUMBERS,), NUMBER, "sum", cost=LINEAR),
    _Op("sorted", (NUMBERS,), NUMBERS, "sorted", cost=LINEAR),
]
_TRUTHS = [
    _Op("==", (T, T), TRUTH, cost=LINEAR),
    *(_Op(name, (NUMBER, NUMBER), TRUTH) for name in ("<", "<=", ">", ">=")),
    *(_Op(name, (TRUTH, TRUTH), TRUTH) for name in ("and", "or")),
    _Op("not", (TRUTH,), TRUTH),
    _Op("if", (TRUTH, T, T), T),
    _Op("truth", (T,), TRUTH),
    _Op("present", (PLAYER,), TRUTH),
    *(_Op(name, (list_of(TRUTH),), TRUTH, name, cost=LINEAR) for name in ("any", "all")),
]
_LISTS = [
    _Op("list", (T,), ITEMS, variadic=True, fold=lambda *items: items),
    _Op("span", (NUMBER, NUMBER), NUMBERS, fold=span),
    _Op("join", (ITEMS, ITEMS), ITEMS, fold=operator.add),
    _Op("without", (ITEMS, ITEMS), ITEMS, cost=HEAVY),
    _Op("in", (T, ITEMS), TRUTH, cost=LINEAR),
    _Op("overlap", (ITEMS, ITEMS), TRUTH, cost=LINEAR),
    _Op("count", (ITEMS,), NUMBER, "count"),
    _Op("flatten", (list_of(ITEMS),), ITEMS, "sum", cost=LINEAR),
    *(_Op(name, (ITEMS,), T, name) for name in ("first", "last")),
    _Op("item", (ITEMS, NUMBER), T, "item"),
    _Op("position", (ITEMS, T), NUMBER, "position", cost=LINEAR),
    *(_Op(name, (ITEMS, NUMBER), ITEMS, name, cost=LINEAR) for name in ("take", "drop")),
    *(_Op(name, (ITEMS,), ITEMS, name, cost=LINEAR) for name in ("distinct", "reversed")),
    # The checker names the stream where a pack does not.
    _Op("at_random", (ITEMS, TEXT), T, "at_random", CHANCE),
    _Op("shuffled", (ITEMS, TEXT), ITEMS, "shuffled", CHANCE, LINEAR),
    _Op("format", (T,), TEXT, purity=READS, variadic=True),
]
_PLAYERS = [
    _Op("players", (), list_of(PLAYER)),
    _Op("player_count", (), NUMBER),
    _Op("seat", (PLAYER,), NUMBER, "seat", seated=(0,)),
    _Op("ahead", (PLAYER, NUMBER), PLAYER, "ahead", seated=(0,)),
    _Op("in_play", (PLAYER,), PIECES, "in_play", READS),
    _Op("planned", (PLAYER,), PIECES, "planned", READS),
    _Op("score", (PLAYER, PIECE), NUMBER, "score", READS, seated=(0,)),
    _Op("total", (PLAYER,), NUMBER, "total", READS, seated=(0,)),
    _Op("unspent", (PLAYER, NAME), TRUTH, purity=READS),
]
_PIECES = [
    _Op("field", (PIECE, NUMBER), T, of_piece=lambda piece, slot: piece.values[slot]),
    _Op("name", (PIECE,), TEXT, "name", of_piece=lambda piece: piece.name),
    _Op("number", (PIECE,), NUMBER, "number", of_piece=lambda piece: piece.number),
    _Op("parent", (PIECE,), PIECE, "parent", of_piece=lambda piece: piece.parent),
    _Op("pack", (PIECE,), TEXT, "pack", of_piece=lambda piece: piece.pack.name),
    _Op("place", (PIECE,), TEXT, "place", of_piece=lambda piece: str(piece.place)),
    _Op("removed", (PIECE,), TRUTH, "removed", of_piece=lambda piece: bool(piece.removed_by)),
    _Op("simulated", (PIECE,), TRUTH, "simulated", of_piece=lambda piece: piece.simulated),
    _Op("is_kind", (PIECE, NAME), TRUTH, of_piece=lambda piece, kind: piece.kind is kind),
    _Op("namesakes", (T,), ITEMS, "namesakes", of_piece=inspection.namesakes),
    _Op("twins", (PIECE,), PIECES, "twins", of_piece=inspection.twins),
    _Op("printed", (PIECE, NAME), ITEMS, of_piece=inspection.printed),
    _Op("mentions", (PIECE, PIECE), TRUTH, "mentions"),
    _Op("latest", (PIECES,), PIECE, "latest", cost=LINEAR),
    _Op("every", (NAME,), PIECES),
    _Op("holds", (ITEMS, PIECE), TRUTH, "holds", cost=LINEAR),
    _Op("holds_any", (ITEMS, PIECES), TRUTH, "holds", cost=LINEAR),
    _Op("unseen", (ITEMS,), ITEMS, "unseen", READS, LINEAR),
]
_BAGS = [
    _Op("bag", (T,), BAG_OF_T, cost=HEAVY, fold=Bag.of),
    _Op("bags", (ITEMS,), list_of(BAG_OF_T), cost=HEAVY, fold=_bags),
    _Op("bag_plus", (BAG_OF_T, BAG_OF_T), BAG_OF_T, fold=Bag.plus),
    _Op("bag_minus", (BAG_OF_T, BAG_OF_T), BAG_OF_T),
    _Op("bag_times", (BAG_OF_T, NUMBER), BAG_OF_T, fold=Bag.times),
    _Op("bag_sum", (list_of(BAG_OF_T),), BAG_OF_T, "sum", cost=LINEAR),
    _Op("bag_size", (BAG,), NUMBER, "count"),
    _Op("one_of", (list_of(BAG_OF_T),), BAG_OF_T, "one_of", cost=LINEAR, fold=Bag.one_of),
    _Op("outcomes", (BAG_OF_T,), list_of(BAG_OF_T), "outcomes"),
    *(_Op(name, (BAG_OF_T,), BAG_OF_T, name, cost=HEAVY) for name in ("certain", "endless")),
    _Op("amount", (BAG, PIECE), NUMBER, "amount"),
    _Op("units", (BAG_OF_T,), ITEMS, "units"),
]
_PAYING = [
    _Op("offer", (PLAYER, BAG, BAG), OFFER, "offer", cost=HEAVY),
    _Op("limited_offer", (PLAYER, BAG, BAG, NUMBER), OFFER, "offer", cost=HEAVY),
    _Op("exchange", (BAG, BAG), EXCHANGE, "exchange"),
    _Op("market", (PLAYER, BAG, list_of(OFFER), list_of(EXCHANGE)), MARKET, "market", seated=(0,)),
    _Op("paid", (PAYMENT, PLAYER), NUMBER, "paid"),
    _Op("paid_in_all", (PAYMENT,), NUMBER, "paid"),
    _Op("bought", (PAYMENT, PLAYER), BAG, "bought"),
    _Op("payees", (PAYMENT,), list_of(PLAYER), "payees"),
]
_STATEMENTS = [
    _Op("use_up", (PLAYER, NAME), NOTHING, purity=ACTS),
    _Op("apply", (PLAYER, PIECE), NOTHING, purity=ACTS),
    _Op("pass", (NAME, list_of(PLAYER)), NOTHING, purity=ACTS),
    _Op("spend", (NAME, T), NOTHING, purity=ACTS, variadic=True),
]
#: What only a story, a check or a test uses. The native back end plays games, and has none of it.
TELLING = [
    _Op("say", (TEXT,), NOTHING, purity=ACTS),
    _Op("tell", (NAME, T), NOTHING, purity=ACTS, variadic=True),
    _Op("report", (TEXT, TEXT, PIECE), NOTHING, purity=ACTS),
    _Op("ways", (T,), NUMBER, purity=READS),
]
# No pack can write these: `dsl/lowering` puts them in.
_LOWERED = [
    _Op("narrating", (), TRUTH, purity=READS),
    _Op("seated", (PLAYER,), PLAYER),
    _Op("looped", (ITEMS,), ITEMS),
    _Op("scanned", (ITEMS,), ITEMS),
    _Op("scanned_deeply", (ITEMS,), ITEMS),
    _Op("element", (ITEMS,), ITEMS),
    _Op("charge", (NUMBER,), NOTHING, purity=ACTS),
    _Op("join_texts", (TEXT, TEXT), TEXT),
    _Op("amended", (NAME, PLAYER), TRUTH, purity=READS),
    _Op("circular", (NAME, T), T, purity=READS, variadic=True),
    _Op("has_triggers", (NAME,), TRUTH, purity=READS),
    _Op("fire", (NAME, T), NOTHING, purity=PAUSES, variadic=True),
    _Op("fire_now", (NAME, T), NOTHING, purity=ACTS, variadic=True),
    _Op("replacement", (NAME, T), T, purity=ACTS, variadic=True),
    _Op("replace", (T,), NOTHING, purity=PAUSES),
    _Op("replace_now", (T,), NOTHING, purity=ACTS),
    _Op("has_queued", (NAME,), TRUTH, purity=READS),
    _Op("drain", (NAME,), NOTHING, purity=PAUSES),
    _Op("drain_now", (NAME,), NOTHING, purity=ACTS),
    _Op("no_moves", (), T),
    _Op("add_move", (T, NAME, PAYMENT, T), NOTHING, purity=ACTS, variadic=True),
    _Op("any_move", (T,), TRUTH),
    _Op("buyer_market", (PLAYER, MARKET), MARKET, purity=READS),
    _Op("payments", (MARKET, BAG), list_of(PAYMENT), purity=READS),
    _Op("owing", (PAYMENT,), TRUTH),
    _Op("from_seat", (PAYMENT, PLAYER), PAYMENT),
]

_ALL = _NUMBERS, _TRUTHS, _LISTS, _PLAYERS, _PIECES, _BAGS, _PAYING, _STATEMENTS, TELLING, _LOWERED
OPERATIONS = {each.name: each for group in _ALL for each in group}
