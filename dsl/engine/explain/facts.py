"""Works out any part of a pack's expressions at a table, and says why a condition is as it is."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from wondersmith.dsl.engine.machine import Machine
from wondersmith.dsl.engine.runtime.amendments import Contribution
from wondersmith.dsl.engine.runtime.state import State
from wondersmith.dsl.errors import Place, WondersmithError, listing
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.behaviour import Parameter, Rule
from wondersmith.dsl.program.code import (
    Answer,
    Ask,
    Const,
    Each,
    Expr,
    Gather,
    If,
    Let,
    Local,
    Op,
    Read,
    Statement,
    walk,
)
from wondersmith.dsl.program.inspection import all_lines
from wondersmith.dsl.program.pieces import Pack, Piece
from wondersmith.dsl.program.types import NUMBER, PLAYER, TEXT, TRUTH
from wondersmith.dsl.text import english, templates, wording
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


class Answered(NamedTuple):
    """The line that gives a rule's answer."""

    line: Answer
    bindings: Bindings
    #: The `if` that leads to it, if any.
    guard: If | None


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
            pack = contribution.amendment.change.pack
            return f"one of the rules of {english.capitalised(pack.name)}"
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
        rule, values = question.rule, [self.value(each, bindings) for each in question.arguments]
        if changes := self.contributions(rule, *values):
            verb = "allows" if holds else "forbids"
            yield Fact(f"{self.cause(changes[-1])} {verb} it", changes[-1].amendment.change.place)
            return
        body = sole_answer(rule)
        # Such a rule is only there to be amended, so its own line explains nothing.
        is_switch = not any(isinstance(node, Ask | Read) for node in walk(rule.body))
        if rule.says and (is_switch or not body):
            text = self._stated(question, bindings, holds)
            if not holds and (enabler := self._enabler(rule, values)):
                text += f" without “{enabler}”"
            yield Fact(text, rule.place)
        elif body:
            inner = dict(zip(rule.locals, values, strict=True))
            yield from self.why(body.value, inner, body.place)
        else:
            shown = ", ".join(self.shown(each, bindings) for each in question.arguments)
            yield Fact(f"{rule.name}({shown}) is {plain.describe(holds)}", rule.place)

    def _enabler(self, rule: Rule, values: list[Any]) -> str:
        """The words of the first effect of any piece that would make a rule hold."""
        for piece in self.machine.program.everything:
            for change in (each.change for each in piece.effects.amendments if each.rule is rule):
                if self.machine.link(change)(self.state, False, self.seat, piece, *values):
                    return sentence_at(piece, change.place)
        return ""

    def answered(self, question: Ask, bindings: Bindings) -> Answered | None:
        """None if the answer is found in a loop."""
        values = [self.value(each, bindings) for each in question.arguments]
        known = dict(zip(question.rule.locals, values, strict=True))
        waiting: list[tuple[Statement, If | None]] = [(line, None) for line in question.rule.body]
        while waiting:
            line, guard = waiting.pop(0)
            if isinstance(line, Answer):
                return Answered(line, known, guard)
            if isinstance(line, Let):
                known[line.local] = self.value(line.value, known)
            elif isinstance(line, If):
                branch = line.then if self.value(line.condition, known) else line.otherwise
                waiting[:0] = [(each, line) for each in branch]
            else:
                break
        return None

    def why_empty(self, items: Expr, bindings: Bindings) -> Iterator[Fact]:
        """What has ruled out the items of a list. Nothing, if there are simply none left."""
        if not isinstance(items, Ask):
            return
        values = [self.value(each, bindings) for each in items.arguments]
        if changes := self.contributions(items.rule, *values):
            yield Fact(f"{self.cause(changes[-1])} forbids it", changes[-1].amendment.change.place)
        elif found := self.answered(items, bindings):
            if found.guard and isinstance(found.line.value, Const):
                # A condition's last part is its point; the earlier ones say when it applies.
                yield from [*self.why(found.guard.condition, found.bindings, found.guard.place)][
                    -1:
                ]
            elif isinstance(found.line.value, Gather):
                for test, known in self._tests(found.line.value, found.bindings):
                    yield from self.why(test, known, found.line.place)
            else:
                yield from self.why_empty(found.line.value, found.bindings)

    def _tests(
        self, gather: Gather, bindings: Bindings, at: int = 0
    ) -> Iterator[tuple[Expr, Bindings]]:
        """The condition that turns each item of a list comprehension away."""
        for loop in gather.loops[at : at + 1]:
            for item in self.value(loop.source, bindings):
                known = {**bindings, loop.local: item}
                if not loop.condition or self.value(loop.condition, known):
                    yield from self._tests(gather, known, at + 1)
                elif item is not None:
                    yield loop.condition, known

    def left_out(self, items: Expr, bindings: Bindings) -> Iterator[tuple[Any, list[Fact]]]:
        """The pieces that a rule drops from all of a kind, each with the reason."""
        found = self.answered(items, bindings) if isinstance(items, Ask) else None
        match found and found.line.value:
            case Gather(item=item, loops=(Each(source=Op(name="every")) as loop,)) as gather:
                assert found
                kept = self.value(items, bindings)
                for test, known in self._tests(gather, found.bindings):
                    if item is loop.local and known[item] not in kept:
                        yield known[item], [*self.why(test, known, found.line.place)]

    def called(self, question: Ask | Read, bindings: Bindings) -> str:
        """What a figure is: in its rule's words, or else by its name."""
        if isinstance(question, Ask) and question.rule.says:
            rule, slots = question.rule, templates.slots(question.rule.says)
            # A value that its words leave out would only be added at their end.
            told = [
                (parameter, value)
                for at, (parameter, value) in enumerate(
                    zip(rule.parameters, question.arguments, strict=True)
                )
                if parameter.name in slots or at < rule.per_player
            ]
            rule = replace(rule, parameters=[parameter for parameter, _ in told])
            shorter = Ask(question.type, rule, tuple(value for _, value in told))
            return english.agree(phrase(self._known(shorter, bindings)))
        asked = question.rule if isinstance(question, Ask) else question.variable
        return asked.name.replace("_", " ")

    def _stated(self, condition: Expr, bindings: Bindings, holds: bool) -> str:
        known = self._known(condition, bindings)
        match condition, known:
            case Local(name=name), _:
                return f"{name.replace('_', ' ')}: {plain.describe(holds)}"
            case Op(name="truth", arguments=(inner,)), Op(arguments=(said,)):
                return f"{phrase(said)}: {self.shown(inner, bindings)}"
            case Op(name="holds" | "holds_any", arguments=(pile, sought)), Op(arguments=(said, _)):
                held, wanted = self.value(pile, bindings), self.value(sought, bindings)
                wanted = wanted if isinstance(wanted, tuple) else (wanted,)
                found = [each for each in wanted if each and not each.namesakes.isdisjoint(held)]
                verb = "holds" if holds else "does not hold"
                return f"{phrase(said)} {verb} {plain.describe(tuple(found or wanted))}"
        text = phrase(known if holds else Op(TRUTH, "not", (known,)))
        if isinstance(condition, Op) and condition.name in _COMPARISONS:
            sides = [each for each in condition.arguments if not isinstance(each, Const | Local)]
            if figures := [self.shown(each, bindings) for each in sides if each.type is NUMBER]:
                text += f" ({' against '.join(figures)})"
        return english.agree(text)

    def shown(self, node: Expr, bindings: Bindings) -> str:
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
                return Const(TEXT, self.shown(node, bindings))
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


def sentence_at(piece: Piece | None, place: Place) -> str:
    """What a piece's face says at one of its lines, to stand inside another sentence."""
    lines = all_lines(piece.effects.printed) if piece else ()
    said = [wording.sentence(each).rstrip(".") for each in lines if each.line.place == place]
    return listing(text[:1].lower() + text[1:] for text in said)


def sole_answer(rule: Rule) -> Answer | None:
    """The body of a rule that is one expression."""
    return rule.body[0] if len(rule.body) == 1 and isinstance(rule.body[0], Answer) else None


@lru_cache(maxsize=2_000)
def _rule_of(pack: Pack, node: Expr, locals: tuple[Local, ...]) -> Rule:
    body = Answer(pack.place, node)
    return Rule("", pack, pack.place, [*map(Parameter, locals)], node.type, [body])
