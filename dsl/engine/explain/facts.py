"""Works out any part of a pack's expressions at a table, and says why a condition is as it is."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from wondersmith.dsl.engine.machine import Machine
from wondersmith.dsl.engine.runtime.amendments import Contribution
from wondersmith.dsl.engine.runtime.state import State
from wondersmith.dsl.errors import Place, WondersmithError
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.behaviour import Parameter, Rule
from wondersmith.dsl.program.code import Answer, Ask, Const, Expr, Local, Op, Read
from wondersmith.dsl.program.pieces import Pack
from wondersmith.dsl.program.types import NUMBER, PLAYER, TEXT, TRUTH
from wondersmith.dsl.text import english
from wondersmith.dsl.text.phrases import phrase

Bindings = Mapping[Local, Any]

_COMPARISONS = ("==", "<", "<=", ">", ">=")
# The built-in packs' files are named from here.
_INSTALLED = Path(__file__).parents[3]


@dataclass(frozen=True)
class Fact:
    """Part of an explanation, and the line that it comes from."""

    text: str
    place: Place | None = None

    def __str__(self) -> str:
        if self.place is None:
            return self.text
        file = Path(self.place.file)
        short = file.relative_to(_INSTALLED) if file.is_relative_to(_INSTALLED) else file
        return f"{self.text}  ({short}:{self.place.line})"

    def to_json(self) -> dict[str, Any]:
        where = {"file": self.place.file, "line": self.place.line} if self.place else {}
        return {"text": self.text} | where


class Probe:
    """Questions about one state, answered in words for the player at `seat`."""

    def __init__(self, machine: Machine, state: State, seat: int) -> None:
        self.machine, self.state, self.seat = machine, state.scratch(), seat

    def value(self, node: Expr, bindings: Bindings) -> Any:
        rule = _rule_of(self.machine.program.packs[0], node, tuple(bindings))
        with self.machine.guarded():
            return self.machine.link(rule)(self.state, *bindings.values())

    def ask(self, core_rule: str, *values: Any) -> Any:
        return self.machine.ask(self.state, core_rule, *values)

    def label(self, seat: int | None) -> str:
        return "the bank" if seat is None else self.machine.teller.label(self.state, seat)

    def contributions(self, rule: Rule, *values: Any) -> list[Contribution]:
        return list(self.machine.amendments.contributions(self.state, rule, *values))

    def cause(self, contribution: Contribution) -> str:
        """The piece that amends a rule, with its owner if that is another player; or the pack."""
        piece, owner = contribution.piece, contribution.me
        if piece is None:
            return f"a rule of {contribution.amendment.change.pack.name}"
        if owner in (None, self.seat):
            return piece.title
        return f"{english.possessive(self.label(owner))} {piece.title}"

    def why(self, condition: Expr, bindings: Bindings, place: Place) -> Iterator[Fact]:
        """The facts that make a condition come out as it does, traced through the rules it asks."""
        holds = bool(self.value(condition, bindings))
        match condition:
            case Const():
                pass
            case Op(name="not" | "truth", arguments=(inner,)) if inner.type is TRUTH:
                yield from self.why(inner, bindings, place)
            case Op(name="and" | "or" as name, arguments=(first, second)):
                # The side that settled it; or both, when it took both.
                took_both = holds == (name == "and")
                first_agrees = bool(self.value(first, bindings)) == holds
                for side in (first, second) if took_both else [first if first_agrees else second]:
                    yield from self.why(side, bindings, place)
            case Op(name="if", arguments=(test, then, otherwise)):
                branch = then if self.value(test, bindings) else otherwise
                yield from self.why(test if isinstance(branch, Const) else branch, bindings, place)
            case Ask() if condition.type is TRUTH:
                yield from self._why_answered(condition, bindings, holds)
            case _:
                yield Fact(self._stated(condition, bindings, holds), place)

    def _why_answered(self, question: Ask, bindings: Bindings, holds: bool) -> Iterator[Fact]:
        values = [self.value(each, bindings) for each in question.arguments]
        if changes := self.contributions(question.rule, *values):
            verb = "allows" if holds else "forbids"
            yield Fact(f"{self.cause(changes[-1])} {verb} it", changes[-1].amendment.change.place)
        elif body := sole_answer(question.rule):
            inner = dict(zip(question.rule.locals, values, strict=True))
            yield from self.why(body.value, inner, body.place)
        else:
            shown = ", ".join(self._shown(each, bindings) for each in question.arguments)
            text = f"{question.rule.name}({shown}) is {plain.describe(holds)}"
            yield Fact(text, question.rule.place)

    def _stated(self, condition: Expr, bindings: Bindings, holds: bool) -> str:
        known = self._known(condition, bindings)
        match condition, known:
            case Local(name=name), _:
                return f"{name.replace('_', ' ')}: {plain.describe(holds)}"
            case Op(name="truth", arguments=(inner,)), Op(arguments=(said,)):
                return f"{phrase(said)}: {self._shown(inner, bindings)}"
            case Op(name="holds" | "holds_any", arguments=(pile, sought)), Op(arguments=(said, _)):
                held, wanted = self.value(pile, bindings), self.value(sought, bindings)
                wanted = wanted if isinstance(wanted, tuple) else (wanted,)
                found = [each for each in wanted if each and not each.namesakes.isdisjoint(held)]
                verb = "holds" if holds else "does not hold"
                return f"{phrase(said)} {verb} {plain.describe(tuple(found or wanted))}"
        text = phrase(known if holds else Op(TRUTH, "not", (known,)))
        if isinstance(condition, Op) and condition.name in _COMPARISONS:
            sides = [each for each in condition.arguments if not isinstance(each, Const | Local)]
            if figures := [self._shown(each, bindings) for each in sides if each.type is NUMBER]:
                text += f" ({' against '.join(figures)})"
        return english.agree(text)

    def _shown(self, node: Expr, bindings: Bindings) -> str:
        value = self.value(node, bindings)
        if node.type.element is PLAYER:
            value = self.machine.teller.label(self.state, value)
        return plain.describe(value)

    def _known(self, node: Expr, bindings: Bindings) -> Expr:
        """`node` with the values of its names filled in, to be put into words."""
        match node:
            case Local() if node in bindings and node.type is PLAYER:
                if bindings[node] == self.seat:
                    return Local(PLAYER, "me")
                return Const(TEXT, self._shown(node, bindings))
            case Local() if node in bindings:
                return Const(node.type, bindings[node])
            case Op() | Ask():
                parts = tuple(self._known(each, bindings) for each in node.arguments)
                return replace(node, arguments=parts)
            case Read():
                return replace(node, keys=tuple(self._known(key, bindings) for key in node.keys))
        return node

    def attempt(self, node: Expr, bindings: Bindings) -> Any:
        """A value that play itself may never work out, or None if it cannot be had."""
        try:
            return self.value(node, bindings)
        except WondersmithError:
            return None


def sole_answer(rule: Rule) -> Answer | None:
    """The body of a rule that is one expression."""
    return rule.body[0] if len(rule.body) == 1 and isinstance(rule.body[0], Answer) else None


@lru_cache(maxsize=2_000)
def _rule_of(pack: Pack, node: Expr, locals: tuple[Local, ...]) -> Rule:
    body = Answer(pack.place, node)
    return Rule("", pack, pack.place, [*map(Parameter, locals)], node.type, [body])
