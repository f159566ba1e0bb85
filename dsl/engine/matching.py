"""Finds the legal moves that a test's description of a move fits."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from wondersmith.dsl.engine.moves import Move
from wondersmith.dsl.engine.runtime.state import CHOSEN, JOURNAL, PENDING, State
from wondersmith.dsl.program.pieces import Piece

if TYPE_CHECKING:
    from wondersmith.dsl.engine.machine import Machine

#: The seat, the action's name, then labels and values in turn. A label is a pick's position,
#: a pick's name, or a payee in a tuple.
Pattern = tuple[Any, ...]


def begin_turn(machine: Machine, state: State) -> None:
    """Go on to the next decision, unless one is already waiting."""
    if state[PENDING] is None:
        machine.flow.one_turn(state)
        machine.flow.run(state)


def legal(machine: Machine, state: State, seat: int) -> list[Move]:
    if state[PENDING] is None or seat in state[CHOSEN]:
        return []
    snapshot = state[:]
    return [Move(machine, snapshot, seat, each) for each in state[PENDING].options.get(seat, ())]


def fitting(machine: Machine, state: State, pattern: Pattern) -> list[Move]:
    """The plainest first: those that pick least, then those that pay least."""
    seat, action, *rest = pattern
    wishes = list(zip(rest[::2], rest[1::2], strict=True))
    moves = [m for m in legal(machine, state, seat) if m.action == action and _fits(m, wishes)]
    return sorted(moves, key=_plainness)


def ways(machine: Machine, state: State, pattern: Pattern) -> int:
    trial = state[:]
    trial[JOURNAL] = None
    begin_turn(machine, trial)
    return len(fitting(machine, trial, pattern))


def _plainness(move: Move) -> tuple[int, int]:
    return sum(value is not None for value in move.picks.values()), move.payment.total


def _fits(move: Move, wishes: list[tuple[Any, Any]]) -> bool:
    amounts = {label[0]: amount for label, amount in wishes if isinstance(label, tuple)}
    if amounts and move.payment.amounts != {payee: n for payee, n in amounts.items() if n}:
        return False
    picks: dict[Any, Any] = move.picks | dict(enumerate(move.picks.values()))
    return all(
        label in picks and _same(picks[label], wished)
        for label, wished in wishes
        if not isinstance(label, tuple)
    )


def _same(picked: Any, wished: Any) -> bool:
    if isinstance(picked, Piece):
        return bool(
            picked.title == wished.title if isinstance(wished, Piece) else picked.number == wished
        )
    return bool(picked == wished)
