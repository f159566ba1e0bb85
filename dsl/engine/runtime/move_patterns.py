"""Finds the legal moves that a test's description of a move fits."""

from wondersmith.dsl.engine.runtime.flow import Flow
from wondersmith.dsl.engine.runtime.state import Option, State, Value
from wondersmith.dsl.program.pieces import Piece

#: The seat, the action's name, then labels and values in turn. A label is a pick's position,
#: a pick's name, or a payee in a tuple. A pick's value is a tuple of the ways to read it.
Pattern = tuple[Value, ...]


def fitting(state: State, pattern: Pattern) -> list[Option]:
    """The plainest first: those that pick least, then those that pay least."""
    seat, action, *rest = pattern
    wishes = list(zip(rest[::2], rest[1::2], strict=True))
    amounts = {label[0]: amount for label, amount in wishes if isinstance(label, tuple)}
    paid = {payee: amount for payee, amount in amounts.items() if amount}
    found = [
        each
        for each in state.options(seat)
        if each.action.name == action
        and (not amounts or each.payment.turned(seat, len(state.seats)).amounts == paid)
        and _picks(each, wishes)
    ]
    return sorted(found, key=lambda o: (sum(v is not None for v in o.picks), o.payment.total))


def ways(flow: Flow, state: State, pattern: Pattern) -> int:
    trial = state.copy()
    trial.journal = None
    flow.begin_turn(trial)
    return len(fitting(trial, pattern))


def _picks(option: Option, wishes: list[tuple[Value, Value]]) -> bool:
    names = (pick.name for pick in option.action.picks)
    picks: dict[str | int, Value] = {**dict(zip(names, option.picks, strict=True))}
    picks.update(enumerate(option.picks))
    return all(
        label in picks and any(_same(picks[label], each) for each in readings)
        for label, readings in wishes
        if not isinstance(label, tuple)
    )


def _same(picked: Value, wished: Value) -> bool:
    if isinstance(picked, Piece):
        return bool(
            picked.title == wished.title if isinstance(wished, Piece) else picked.number == wished
        )
    return bool(picked == wished)
