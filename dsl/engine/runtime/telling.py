"""Puts moves into words."""

from dataclasses import replace
from functools import cache

from wondersmith.dsl.engine.runtime.state import Link, Option, State, Value
from wondersmith.dsl.errors import listing
from wondersmith.dsl.lowering.analysis import Analysis
from wondersmith.dsl.lowering.nodes import rule_for
from wondersmith.dsl.program.behaviour import Action, Rule
from wondersmith.dsl.program.code import Const, Expr, Local, Op
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.types import TEXT


class Told(str):
    """A move in the story, with how the other seats hear of it."""

    seat: int
    overheard: str


class Teller:
    """`asked` are the values of a move's decision, its seat first."""

    def __init__(self, analysis: Analysis, link: Link) -> None:
        self._analysis, self._link = analysis, link
        self._rule = cache(_rule)
        self._wording = cache(_wording)

    def label(self, state: State, who: Value) -> Value:
        """A player, or a list of them, as a story names them."""
        if isinstance(who, tuple):
            return tuple(self.label(state, each) for each in who)
        return "nobody" if who is None else self._link(self._analysis.core("label"))(state, who)

    def tell(self, state: State, action: Action, *values: Value) -> None:
        asked, (payment, *picks) = values[: len(action.locals)], values[len(action.locals) :]
        veiled = [self._veiled(action, *each) for each in zip(action.picks, picks, strict=True)]
        who = self.label(state, asked[0])
        whole, overheard = (
            f"{who} {self.sentence(state, asked, Option(action, payment, (*each,)))}."
            for each in (picks, veiled)
        )
        told = Told(whole)
        told.seat, told.overheard = asked[0], overheard
        state.note(told)

    def _veiled(self, action: Action, pick: Local, value: Value) -> Value:
        if pick.name not in action.secret or not isinstance(value, Piece):
            return value
        words = value.kind.type.in_words()
        return replace(self._analysis.nobody, name=words, title=words)

    def sentence(self, state: State, asked: tuple[Value, ...], move: Option) -> str:
        told: str = self.evaluate(state, asked, move, self._wording(move.action))
        sums = [
            f"{amount} to {'the bank' if payee is None else self.label(state, payee)}"
            for payee, amount in move.payment.turned(asked[0], len(state.seats)).amounts.items()
        ]
        return f"{told}, paying {listing(sums)}" if sums else told

    def evaluate(self, state: State, asked: tuple[Value, ...], move: Option, value: Expr) -> Value:
        return self._link(self._rule(move.action, value))(state, *asked, move.payment, *move.picks)


def _wording(action: Action) -> Expr:
    picks = [part for pick in action.picks for part in (Const(TEXT, " "), pick)]
    unworded = [Const(TEXT, f"chooses to {action.name.replace('_', ' ')}"), *picks]
    return Op(TEXT, "format", tuple(action.says or unworded))


def _rule(action: Action, value: Expr) -> Rule:
    return rule_for(value, [*action.locals, action.payment, *action.picks], action)
