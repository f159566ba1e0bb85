"""A move as programs and people see it."""

from typing import Any

from wondersmith.dsl.engine.machine import Machine
from wondersmith.dsl.engine.payments.solver import Payee, Payment
from wondersmith.dsl.engine.runtime.state import Option, State, Value
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.behaviour import Action
from wondersmith.dsl.program.code import Expr
from wondersmith.dsl.program.pieces import Piece


class Move:
    """One legal answer of one seat. `str(move)` tells it in words."""

    __slots__ = ("_machine", "_option", "_state", "seat")

    def __init__(self, machine: Machine, state: State, seat: int, option: Option) -> None:
        self._machine, self._state, self._option = machine, state, option
        self.seat = seat

    @property
    def declaration(self) -> Action:
        return self._option.action

    @property
    def action(self) -> str:
        return self._option.action.name

    @property
    def values(self) -> tuple[Value, ...]:
        """What the move picks, in order: pieces, numbers, seats or None."""
        return self._option.picks

    @property
    def picks(self) -> dict[str, Value]:
        """The same, by name."""
        return {pick.name: v for pick, v in zip(self.declaration.picks, self.values, strict=True)}

    @property
    def payment(self) -> Payment:
        """Who is paid how much, and what is bought from whom. The payee None is the bank."""
        return self._option.payment.turned(self.seat, len(self._state.seats))

    def to_json(self) -> dict[str, Any]:
        action = self._option.action
        written: dict[str, Any] = {"action": action.name}
        for name, value in self.picks.items():
            omitted = name in action.omitted and self._evaluate(action.omitted[name])
            if value is not None and not omitted:
                nested = isinstance(value, Piece) and value.parent and not value.name
                written[name] = (
                    value.number if nested and name in action.omitted else plain.to_json(value)
                )
        if action.priced:
            amounts = self.payment.amounts.items()
            named = {self._payee_key(payee): amount for payee, amount in amounts}
            written["pay"] = {"bank": 0, "left": 0, "right": 0} | named
        return written

    def _payee_key(self, payee: Payee) -> str:
        if payee is None:
            return "bank"
        seats = len(self._state.seats)
        sides = {(self.seat - 1) % seats: "right", (self.seat + 1) % seats: "left"}
        return sides.get(payee, f"seat {payee}")

    @property
    def _asked(self) -> tuple[Value, ...]:
        assert self._state.pending
        return self.seat, *self._state.pending.arguments

    def _evaluate(self, value: Expr) -> Value:
        teller = self._machine.teller
        with self._machine.guarded():
            return teller.evaluate(self._state.scratch(), self._asked, self._option, value)

    def __str__(self) -> str:
        with self._machine.guarded():
            return self._machine.teller.sentence(self._state.scratch(), self._asked, self._option)

    def __repr__(self) -> str:
        return f"<Move of seat {self.seat}: {self.to_json()}>"

    def _key(self) -> tuple[Any, ...]:
        action, payment, picks = self._option
        return self.seat, action, frozenset(payment.amounts.items()), picks

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Move) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())
