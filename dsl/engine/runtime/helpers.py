"""The plain functions that compiled code calls, and the guards that keep it within the limits."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from wondersmith.dsl import limits
from wondersmith.dsl.engine.payments.solver import Exchange, Offer, Payee, Payment
from wondersmith.dsl.engine.runtime import chance
from wondersmith.dsl.engine.runtime.state import JOURNAL, STEPS_LEFT, PlayError, State
from wondersmith.dsl.errors import Place
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.bags import EMPTY, ENDLESS, Bag, merge
from wondersmith.dsl.program.behaviour import Effect, Printed
from wondersmith.dsl.program.code import Const, walk
from wondersmith.dsl.program.effort import TooLargeError
from wondersmith.dsl.program.operations import span
from wondersmith.dsl.program.pieces import Piece, in_order
from wondersmith.dsl.text import english

T = TypeVar("T")


def paced(state: State, items: Sequence[T]) -> Sequence[T]:
    """Charge a loop to the game's budget of steps before it starts."""
    state[STEPS_LEFT] = left = state[STEPS_LEFT] - len(items)
    if left < 0:
        raise exhausted()
    return items


def charge(state: State, steps: int) -> None:
    state[STEPS_LEFT] = left = state[STEPS_LEFT] - steps
    if left < 0:
        raise exhausted()


def exhausted(place: Place | None = None) -> PlayError:
    message = (
        f"The game has used up its limit of {limits.STEPS:,} steps here."
        " Does a loop never end, or a trigger set itself off?"
    )
    return PlayError("limit", message, place)


def note(state: State, event: object) -> None:
    state[JOURNAL] = event, state[JOURNAL]


def bounded(number: int) -> int:
    if -limits.NUMBER <= number <= limits.NUMBER:
        return number
    raise TooLargeError(f"This number has grown past the limit of {limits.NUMBER:,}.")


def short(state: State, items: Any) -> Any:
    """Going through a long list is work too, and is charged as such."""
    if len(items) > 100:
        if len(items) > limits.LIST_LENGTH:
            raise TooLargeError(f"This has grown past the limit of {limits.LIST_LENGTH:,} items.")
        charge(state, len(items) // 25)
    return items


def joined(state: State, first: Any, second: Any) -> Any:
    both = first + second
    return both if len(both) <= 100 else short(state, both)


def flatten(state: State, lists: tuple[tuple[T, ...], ...]) -> tuple[T, ...]:
    return tuple([each for items in lists for each in paced(state, items)])


def without(items: tuple[T, ...], taken: tuple[T, ...]) -> tuple[T, ...]:
    """Take out one copy of each."""
    if len(taken) < 8:
        rest = list(items)
        for each in taken:
            if each in rest:
                rest.remove(each)
        return tuple(rest)
    owed, rest = Counter(taken), []
    for each in items:
        owed[each] -= 1
        if owed[each] < 0:
            rest.append(each)
    return tuple(rest)


def item(items: tuple[T, ...], number: int, default: T) -> T:
    return items[number - 1] if 1 <= number <= len(items) else default


def position(items: tuple[T, ...], wanted: T) -> int:
    return items.index(wanted) + 1 if wanted in items else 0


def kin(pieces: tuple[Piece, ...]) -> frozenset[Piece]:
    return frozenset(each for piece in pieces if piece for each in piece.namesakes)


def namesakes(piece: Piece) -> tuple[Piece, ...]:
    return in_order(each for each in piece.namesakes if not each.removed_by)


def latest(pieces: tuple[Piece, ...]) -> Piece | None:
    """The piece that the last pack had a hand in: the likeliest one for a check to blame."""

    def rank(piece: Piece) -> tuple[int, int]:
        return max(pack.rank for pack in (piece.pack, *piece.changed_by)), piece.serial

    return max(filter(None, pieces), key=rank, default=None)


def twins(piece: Piece) -> tuple[Piece, ...]:
    """Earlier pieces that nothing tells apart from this one. A pack may shadow another's word."""
    if len(piece.namesakes) < 2:
        return ()
    keys = (*piece.kind.known_by, *piece.kind.titled_by)
    earlier = (
        each for each in piece.namesakes if each.serial < piece.serial and not each.removed_by
    )
    same = (each for each in earlier if all(each[key] == piece[key] for key in keys))
    return in_order(each for each in same if not piece.kind.word or each.pack is piece.pack)


def _lines(printed: list[Printed]) -> Iterator[Printed]:
    for line in printed:
        yield line
        yield from _lines(line.children)


def printed(piece: Piece, word: Effect) -> tuple[Any, ...]:
    """The first value of each use of `word` on a piece, where that value is a fixed one."""
    uses = (line for line in piece.effects.printed if line.subject is word)
    values = (next(iter(line.arguments.values()), None) for line in uses)
    return tuple(v.value if v else True for v in values if v is None or isinstance(v, Const))


def mentions(piece: Piece, wanted: Piece) -> bool:
    lines = _lines(piece.effects.printed)
    for node in walk([[*line.arguments.values(), line.condition] for line in lines]):
        if isinstance(node, Const):
            value = node.value.pieces() if isinstance(node.value, Bag) else node.value
            if value is wanted or (isinstance(value, tuple) and wanted in value):
                return True
    return False


def certain(bag: Bag) -> Bag:
    return Bag(bag.fixed) if bag.choices else bag


def endless(bag: Bag) -> Bag:
    return Bag(tuple((unit, ENDLESS) for unit in bag.pieces()))


def bought(payment: Payment, seller: Payee) -> Bag:
    return Bag(merge((unit, 1) for payee, unit in payment.purchases if payee == seller))


def payees(payment: Payment) -> tuple[int, ...]:
    everyone = {*payment.amounts, *[payee for payee, _ in payment.purchases]}
    return tuple(sorted([payee for payee in everyone if payee is not None]))


def sentence(*parts: Any) -> str:
    text = english.agree("".join(map(plain.describe, parts)))
    if len(text) > limits.LIST_LENGTH:
        raise TooLargeError(f"This text has grown past {limits.LIST_LENGTH:,} characters.")
    return text


_GUARDS = paced, charge, exhausted, bounded, short
_OF_LISTS = joined, flatten, without, item, position
_OTHERS = note, latest, twins, mentions, certain, endless, sentence, Bag, Offer, Exchange
HELPERS: dict[str, Any] = {
    **{each.__name__: each for each in (*_GUARDS, *_OF_LISTS, *_OTHERS)},
    "EMPTY": EMPTY,
    "span": span,
    "new_tuple": tuple.__new__,
    "fromkeys": dict.fromkeys,
    "at_random": chance.at_random,
    "shuffled": chance.shuffled,
}
