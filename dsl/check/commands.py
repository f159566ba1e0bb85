"""The built-in words that start a line: move, decide, choose, say and the rest."""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby
from typing import TYPE_CHECKING

from wondersmith.dsl.check import calls, effects
from wondersmith.dsl.check.scope import Scope
from wondersmith.dsl.errors import WondersmithError
from wondersmith.dsl.program import code
from wondersmith.dsl.program.behaviour import (
    Action,
    Decision,
    Parameter,
    Printed,
    Requirement,
    Rule,
    Variable,
)
from wondersmith.dsl.program.code import Ask, Block, Const, Do, Expr, Local, Op, Read
from wondersmith.dsl.program.types import (
    NOTHING,
    NUMBER,
    PAYMENT,
    PIECE,
    PLAYER,
    TEXT,
    list_of,
)
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.tree import Command, Node
from wondersmith.dsl.text import wording

if TYPE_CHECKING:
    from wondersmith.dsl.check.statements import Statements

_USAGE = {
    "answer": "answer VALUE",
    "apply": "apply PIECE for PLAYER",
    "choose": "choose NAME from LIST by PLAYER",
    "decide": "decide DECISION(PLAYERS) at PHASE",
    "error": 'error "MESSAGE" for PIECE',
    "may_choose": "may_choose NAME from LIST by PLAYER",
    "move": "move PIECES from PILE to PILE",
    "pass": "pass PILE to RULE",
    "pick": "pick NAME from LIST",
    "say": 'say "SENTENCE"',
    "spend": "spend RULE(VALUES)",
    "warn": 'warn "MESSAGE" for PIECE',
}


def misused(node: Command, scope: Scope) -> WondersmithError:
    usage = _USAGE.get(node.word.key, f"{node.word.key} VALUE")
    return scope.fault("arguments", f"This line is written: {usage}.", node)


def parts(node: Command, scope: Scope, *allowed: str) -> tuple[Node, dict[str, Node]]:
    """A command's first value, and the others by preposition."""
    phrases = {phrase.preposition: phrase.value for phrase in node.phrases}
    if node.value is None or len(phrases) < len(node.phrases) or set(phrases) - set(allowed):
        raise misused(node, scope)
    return node.value, phrases


def _plain(
    checker: Statements, node: Command, scope: Scope, *allowed: str
) -> tuple[Node, dict[str, Node]]:
    checker.childless(scope)
    checker.record(scope, Printed(None, "other", scope.line))
    if node.word.key not in ("answer", "error", "warn"):
        checker.act(scope)
    return parts(node, scope, *allowed)


def _do(scope: Scope, name: str, *arguments: Expr) -> Block:
    return [Do(scope.place, Op(NOTHING, name, arguments))]


def _answer(checker: Statements, node: Command, scope: Scope) -> Block:
    if scope.answers is None:
        raise scope.fault("misplaced", "Only a rule has an answer.")
    value, _ = _plain(checker, node, scope)
    return [code.Answer(scope.place, checker.typer.check(value, scope.answers, scope))]


def _say(checker: Statements, node: Command, scope: Scope) -> Block:
    value, _ = _plain(checker, node, scope.but(printed=None))
    return _do(scope, "say", checker.typer.check(value, TEXT, scope))


def _report(checker: Statements, node: Command, scope: Scope) -> Block:
    if scope.mode != "check":
        raise scope.fault("misplaced", f"'{node.word.key}' belongs in a check or an invariant.")
    value, phrases = _plain(checker, node, scope, "for")
    blamed = (
        Const(PIECE, None) if not phrases else checker.typer.check(phrases["for"], PIECE, scope)
    )
    severity = Const(TEXT, "error" if node.word.key == "error" else "warning")
    return _do(scope, "report", severity, checker.typer.check(value, TEXT, scope), blamed)


def _pile(checker: Statements, node: Node, scope: Scope) -> Read:
    pile = checker.typer.infer(node, scope)
    if not (isinstance(pile, Read) and pile.variable.pile):
        raise scope.fault("type", "A pile is needed here.", node)
    return pile


def _move(checker: Statements, node: Command, scope: Scope) -> Block:
    value, phrases = _plain(checker, node, scope, "from", "to")
    piles = {word: _pile(checker, pile, scope) for word, pile in phrases.items()}
    if not piles:
        raise misused(node, scope)
    pieces = checker.typer.check(value, (piles.get("to") or piles["from"]).type, scope)
    return [code.Transfer(scope.place, pieces, piles.get("from"), piles.get("to"))]


def _pass(checker: Statements, node: Command, scope: Scope) -> Block:
    value, phrases = _plain(checker, node, scope, "to")
    receiver = phrases.get("to")
    if not (isinstance(value, tree.Name) and isinstance(receiver, tree.Name)):
        raise misused(node, scope)
    pile = checker.names.need(Variable, value, scope)
    rule = checker.names.need(Rule, receiver, scope)
    if not (pile.pile and pile.per_player and len(pile.parameters) == 1):
        raise scope.fault("type", "A pile that each player has is needed here.", value)
    if not (rule.type is PLAYER and rule.per_player and len(rule.parameters) == 1):
        raise scope.fault("type", "A rule that names a player for each player is needed.", receiver)
    giver = Local(PLAYER, "giver")
    everyone = code.Each(giver, Op(list_of(PLAYER), "players", ()))
    receivers = code.Gather(list_of(PLAYER), Ask(PLAYER, rule, (giver,)), (everyone,))
    return _do(scope, "pass", Const(NOTHING, pile), receivers)


def _apply(checker: Statements, node: Command, scope: Scope) -> Block:
    value, phrases = _plain(checker, node, scope, "for")
    player = checker.typer.check(phrases["for"], PLAYER, scope) if phrases else scope.me
    if player is None:
        raise misused(node, scope)
    return _do(scope, "apply", player, checker.typer.check(value, PIECE, scope))


def _spend(checker: Statements, node: Command, scope: Scope) -> Block:
    asked = checker.typer.infer(_plain(checker, node, scope)[0], scope)
    if not isinstance(asked, Ask):
        raise misused(node, scope)
    checker.spent.add(asked.rule)
    return _do(scope, "spend", Const(NOTHING, asked.rule), *asked.arguments)


def _decide(checker: Statements, node: Command, scope: Scope) -> Block:
    call, phrases = _plain(checker, node, scope, "at")
    if not isinstance(call, tree.Call):
        raise misused(node, scope)
    decision = checker.names.need(Decision, call.name, scope)
    seats = checker.typer.check(call.arguments[0], list_of(PLAYER), scope)
    _, *arguments = calls.arguments(checker.typer, decision, call, scope, Const(PLAYER, 0))
    phase = checker.phase(phrases["at"], scope) if phrases else None
    return [code.Decide(scope.place, decision, seats, tuple(arguments), phase)]


def _choose(checker: Statements, node: Command, scope: Scope) -> Block:
    """A decision written in place: among the items of a list, or among the lines below."""
    checker.act(scope)
    phrases = {phrase.preposition: phrase.value for phrase in node.phrases}
    chooser = checker.typer.check(phrases.pop("by"), PLAYER, scope) if "by" in phrases else scope.me
    if chooser is None or set(phrases) != ({"from"} if node.value else set()):
        raise misused(node, scope)
    printed = Printed(None, node.word.key, scope.line)
    checker.record(scope, printed)
    inside = checker.inner(scope, printed).but(assignable=())
    options = (
        [_item(checker, node, phrases["from"], inside)]
        if phrases
        else _lines(checker, inside.but(lasting=scope.lasting))
    )
    for _, body, _ in options:
        body[:0] = effects.spending(checker, scope)
    captured = scope.captured([[pick.value, body] for pick, body, _ in options])
    parameters = [Parameter(local) for local in (Local(PLAYER, "chooser"), *captured)]
    decision = Decision("choose", scope.pack, scope.place, parameters, lapses=True)
    decision.says = f"Choose for {scope.holder}" if scope.this else "Choose"
    for pick, body, says in options:
        payment = Local(PAYMENT, "payment")
        action = Action("choose", scope.pack, scope.place, parameters, payment, [pick], body, says)
        decision.actions.append(action)
    checker.program.decisions.append(decision)
    checker.program.actions += decision.actions
    if node.word.key == "may_choose":
        checker.program.actions.append(make_optional(decision))
    return [code.Decide(scope.place, decision, Op(list_of(PLAYER), "list", (chooser,)), captured)]


Option = tuple[Requirement, Block, list[Expr]]


def _item(checker: Statements, node: Command, source: Node, scope: Scope) -> Option:
    if not isinstance(node.value, tree.Name):
        raise misused(node, scope)
    items = checker.typer.sequence(source, scope)
    picked = checker.names.local(items.type.element, node.value, scope)
    body = checker.body(scope.with_locals(picked))
    return Requirement("pick", items, scope.place, picked), body, [Const(TEXT, "chooses "), picked]


def _lines(checker: Statements, scope: Scope) -> list[Option]:
    if not scope.line.children:
        raise scope.fault("indent", "Indent under this line the things to choose between.")
    assert scope.printed is not None
    options: list[Option] = []
    for _, lines in groupby(scope.line.children, lambda line: line.place):
        before = len(scope.printed)
        body = effects.option(checker, list(lines), len(options) + 1, scope)
        number = Const(list_of(NUMBER), (len(options) + 1,))
        pick = Requirement("pick", number, scope.place, Local(NUMBER, "option"))
        sentence = " ".join(map(wording.sentence, scope.printed[before:])).rstrip(".")
        options.append((pick, body, [Const(TEXT, f"chooses: {sentence}")]))
    return options


def make_optional(decision: Decision) -> Action:
    """Give a decision the move that declines it."""
    payment = Local(PAYMENT, "payment")
    skip = Action("skip", decision.pack, decision.place, decision.parameters, payment)
    skip.says = [Const(TEXT, "declines")]
    decision.skip, decision.lapses = skip, True
    return skip


COMMANDS: dict[str, Callable[[Statements, Command, Scope], Block]] = {
    "answer": _answer,
    "apply": _apply,
    "choose": _choose,
    "decide": _decide,
    "error": _report,
    "may_choose": _choose,
    "move": _move,
    "pass": _pass,
    "say": _say,
    "spend": _spend,
    "warn": _report,
}
