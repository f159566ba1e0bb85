"""The operations on numbers, lists, texts, pieces and payments that take more than one line."""

from collections import Counter
from typing import NoReturn, TypeVar

from wondersmith.dsl import limits
from wondersmith.dsl.engine.payments.solver import FREE, Payee, Payment
from wondersmith.dsl.engine.runtime.budget import charge, looped, scanned, scanned_deeply
from wondersmith.dsl.engine.runtime.state import PlayError, State, Value
from wondersmith.dsl.lowering.expressions import SHORT
from wondersmith.dsl.program import inspection, operations, plain
from wondersmith.dsl.program.bags import Bag, merge
from wondersmith.dsl.program.effort import TooLargeError
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.text.english import agree

T = TypeVar("T")


def unseated() -> NoReturn:
    raise PlayError("nothing", "A player is needed here, and it turned out to be nothing.")


def seated(player: int | None) -> int:
    return unseated() if player is None else player


def divided(number: int, by: int) -> int:
    if not by:
        raise PlayError("division", "This divides by zero.")
    return number // by


def span(state: State, first: int, last: int) -> tuple[int, ...]:
    """Its numbers are new, and take five times the memory that shared items do."""
    numbers = operations.span(first, last)
    if len(numbers) > SHORT:
        charge(state, len(numbers) // 5)
    return numbers


def joined(state: State, first: Value, second: Value) -> Value:
    both = first + second
    return both if len(both) <= SHORT else scanned(state, both)


def flatten(state: State, lists: tuple[tuple[T, ...], ...]) -> tuple[T, ...]:
    return tuple([each for items in lists for each in looped(state, items)])


def without(items: tuple[T, ...], taken: tuple[T, ...]) -> tuple[T, ...]:
    """Take out one copy of each."""
    if len(taken) < 8:
        rest = list(items)
        for each in taken:
            if each in rest:
                rest.remove(each)
        return tuple(rest)
    owed, rest = dict(Counter(taken)), []  # A plain dict is twice as fast.
    for each in items:
        if left := owed.get(each):
            owed[each] = left - 1
        else:
            rest.append(each)
    return tuple(rest)


def item(items: tuple[T, ...], number: int, default: T) -> T:
    return items[number - 1] if 1 <= number <= len(items) else default


def position(items: tuple[T, ...], wanted: T) -> int:
    return items.index(wanted) + 1 if wanted in items else 0


def all_namesakes(pieces: tuple[Piece, ...]) -> frozenset[Piece]:
    return frozenset(each for piece in pieces if piece for each in piece.namesakes)


def latest(pieces: tuple[Piece, ...]) -> Piece | None:
    return max(filter(None, pieces), key=inspection.recency, default=None)


def mentions(piece: Piece | None, wanted: Piece | None) -> bool:
    return piece is not None and wanted in inspection.mentioned(piece)


def bought(payment: Payment | None, seller: Payee) -> Bag:
    return Bag(merge((unit, 1) for payee, unit in (payment or FREE).purchases if payee == seller))


def payees(payment: Payment | None) -> tuple[int, ...]:
    payment = payment or FREE
    everyone = {*payment.amounts, *[payee for payee, _ in payment.purchases]}
    return tuple(sorted([payee for payee in everyone if payee is not None]))


def sentence(*parts: Value) -> str:
    text = agree("".join(map(plain.describe, parts)))
    if len(text) > limits.LIST_LENGTH:
        raise TooLargeError(f"This text has grown past {limits.LIST_LENGTH:,} characters.")
    return text


def formatted(state: State, *parts: Value) -> str:
    charge(state, len(parts))
    for part in parts:
        if isinstance(part, tuple):
            looped(state, scanned_deeply(state, part))
    return scanned(state, sentence(*parts))
