"""A move as programs and people see it."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

from wondersmith.dsl.engine.compiler.linker import FAILURES
from wondersmith.dsl.engine.payments.solver import Payee, Payment
from wondersmith.dsl.engine.runtime.helpers import note
from wondersmith.dsl.engine.runtime.state import PENDING, PLAYERS, Option, State
from wondersmith.dsl.errors import listing
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.behaviour import Action, Parameter, Rule
from wondersmith.dsl.program.code import Answer, Const, Expr, Local, Op
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.types import TEXT

if TYPE_CHECKING:
    from wondersmith.dsl.engine.machine import Machine


class Move:
    """One legal answer of one seat. `str(move)` tells it in words."""

    __slots__ = ("_machine", "_state", "option", "seat")

    def __init__(self, machine: Machine, state: State, seat: int, option: Option) -> None:
        self._machine, self._state = machine, state
        self.seat, self.option = seat, option

    @property
    def action(self) -> str:
        return str(self.option[0].name)

    @property
    def picks(self) -> dict[str, Any]:
        """The values that the move picks, by name: pieces, numbers, seats or None."""
        action, _, *values = self.option
        return {pick.name: value for pick, value in zip(action.picks, values, strict=True)}

    @property
    def payment(self) -> Payment:
        """Who is paid how much, and what is bought from whom. The payee None is the bank."""
        payment: Payment = self.option[1]
        return payment.turned(self.seat, len(self._state[PLAYERS]))

    def to_json(self) -> dict[str, Any]:
        action = self.option[0]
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
        seats = len(self._state[PLAYERS])
        sides = {(self.seat - 1) % seats: "right", (self.seat + 1) % seats: "left"}
        return sides.get(payee, f"seat {payee}")

    def _values(self) -> tuple[Any, ...]:
        return self.seat, *self._state[PENDING].arguments, *self.option[1:]

    def _evaluate(self, value: Expr) -> Any:
        try:
            return self._machine.teller.evaluate(
                self._state[:], self.option[0], value, self._values()
            )
        except FAILURES as error:
            raise self._machine.linker.blame(error) from None

    def __str__(self) -> str:
        try:
            return self._machine.teller.sentence(self._state[:], self.option[0], self._values())
        except FAILURES as error:
            raise self._machine.linker.blame(error) from None

    def __repr__(self) -> str:
        return f"<Move of seat {self.seat}: {self.to_json()}>"

    def _key(self) -> tuple[Any, ...]:
        action, payment, *picks = self.option
        return self.seat, action, frozenset(payment.amounts.items()), *picks

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Move) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())


class Told(str):
    """A move in the story, with how the other seats hear of it."""

    seat: int
    overheard: str


class Teller:
    """Puts moves into words. `values` are the decision's, then the payment and the picks."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._rule = cache(self._make_rule)
        self._wording = cache(self._make_wording)

    def tell(self, state: State, action: Action, *values: Any) -> None:
        who = self.machine.labels(state, values[0])
        told = Told(f"{who} {self.sentence(state, action, values)}.")
        at = len(values) - len(action.picks)
        veiled = [
            self._veiled(action, *each) for each in zip(action.picks, values[at:], strict=True)
        ]
        told.seat, told.overheard = (
            values[0],
            f"{who} {self.sentence(state, action, (*values[:at], *veiled))}.",
        )
        note(state, told)

    def _veiled(self, action: Action, pick: Local, value: Any) -> Any:
        if pick.name not in action.secret or not isinstance(value, Piece):
            return value
        words = value.kind.type.in_words()
        return replace(self.machine.nobody, name=words, title=words)

    def sentence(self, state: State, action: Action, values: tuple[Any, ...]) -> str:
        told: str = self.evaluate(state, action, self._wording(action), values)
        payment = values[len(action.parameters)].turned(values[0], len(state[PLAYERS]))
        sums = [
            f"{amount} to {'the bank' if payee is None else self.machine.labels(state, payee)}"
            for payee, amount in payment.amounts.items()
        ]
        return f"{told}, paying {listing(sums)}" if sums else told

    def evaluate(self, state: State, action: Action, value: Expr, values: tuple[Any, ...]) -> Any:
        return self.machine.linker.link(self._rule(action, value))(state, *values)

    def _make_wording(self, action: Action) -> Expr:
        picks = [part for pick in action.picks for part in (Const(TEXT, " "), pick)]
        unworded = [Const(TEXT, f"chooses to {action.name.replace('_', ' ')}"), *picks]
        return Op(TEXT, "format", tuple(action.says or unworded))

    def _make_rule(self, action: Action, value: Expr) -> Rule:
        parameters = [*action.parameters, *map(Parameter, (action.payment, *action.picks))]
        body = Answer(action.place, value)
        return Rule("", action.pack, action.place, parameters, value.type, [body])
