"""The built-in words that start a line and hold no block: move, decide, say and the rest."""

from collections.abc import Callable

from wondersmith.dsl.check import calls
from wondersmith.dsl.check.allowances import Allowances
from wondersmith.dsl.check.conversions import all_of
from wondersmith.dsl.check.scope import Scope
from wondersmith.dsl.check.typer import Typer
from wondersmith.dsl.errors import WondersmithError
from wondersmith.dsl.program import code
from wondersmith.dsl.program.behaviour import (
    Decision,
    Printed,
    Rule,
    Variable,
)
from wondersmith.dsl.program.code import (
    Ask,
    Block,
    Const,
    Do,
    Expr,
    Local,
    Op,
    Read,
)
from wondersmith.dsl.program.types import (
    NOTHING,
    PIECE,
    PLAYER,
    TEXT,
    TRUTH,
    list_of,
)
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.tree import Command, Node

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


def _plain(node: Command, scope: Scope, *allowed: str) -> tuple[Node, dict[str, Node]]:
    scope.refuse_body()
    scope.record(Printed(None, "other", scope.line))
    if node.word.key not in ("answer", "error", "warn"):
        scope.refuse_if_pure()
    return parts(node, scope, *allowed)


def _do(scope: Scope, name: str, *arguments: Expr) -> Block:
    return [Do(scope.place, Op(NOTHING, name, arguments))]


def _answer(typer: Typer, node: Command, scope: Scope) -> Block:
    if scope.answers is None:
        raise scope.fault("misplaced", "Only a rule has an answer.")
    value, _ = _plain(node, scope)
    return [code.Answer(scope.place, typer.check(value, scope.answers, scope))]


def _say(typer: Typer, node: Command, scope: Scope) -> Block:
    value, _ = _plain(node, scope.but(printed=None))
    return _do(scope, "say", typer.check(value, TEXT, scope))


def _report(typer: Typer, node: Command, scope: Scope) -> Block:
    if scope.mode != "check":
        raise scope.fault("misplaced", f"'{node.word.key}' belongs in a check or an invariant.")
    value, phrases = _plain(node, scope, "for")
    blamed = Const(PIECE, None) if not phrases else typer.check(phrases["for"], PIECE, scope)
    severity = Const(TEXT, "error" if node.word.key == "error" else "warning")
    return _do(scope, "report", severity, typer.check(value, TEXT, scope), blamed)


def _pile(typer: Typer, node: Node, scope: Scope) -> Read:
    pile = typer.infer(node, scope)
    if not (isinstance(pile, Read) and pile.variable.pile):
        raise scope.fault("type", "A pile is needed here.", node)
    return pile


def _move(typer: Typer, node: Command, scope: Scope) -> Block:
    value, phrases = _plain(node, scope.but(printed=None), "from", "to")
    piles = {word: _pile(typer, pile, scope) for word, pile in phrases.items()}
    if not piles:
        raise misused(node, scope)
    pieces = typer.check(value, (piles.get("to") or piles["from"]).type, scope)
    scope.record(Printed(None, "move", scope.line, {**piles}, value=pieces))
    return [code.Transfer(scope.place, pieces, piles.get("from"), piles.get("to"))]


def _pass(typer: Typer, node: Command, scope: Scope) -> Block:
    value, phrases = _plain(node, scope, "to")
    receiver = phrases.get("to")
    if not (isinstance(value, tree.Name) and isinstance(receiver, tree.Name)):
        raise misused(node, scope)
    pile = typer.names.need(Variable, value, scope)
    rule = typer.names.need(Rule, receiver, scope)
    if not (pile.pile and pile.per_player and len(pile.parameters) == 1):
        raise scope.fault("type", "A pile that each player has is needed here.", value)
    if not (rule.type is PLAYER and rule.per_player and len(rule.parameters) == 1):
        raise scope.fault("type", "A rule that names a player for each player is needed.", receiver)
    giver = Local(PLAYER, "giver")
    everyone = code.Each(giver, Op(list_of(PLAYER), "players", ()))
    receivers = code.Gather(list_of(PLAYER), Ask(PLAYER, rule, (giver,)), (everyone,))
    return _do(scope, "pass", Const(NOTHING, pile), receivers)


def _apply(typer: Typer, node: Command, scope: Scope) -> Block:
    value, phrases = _plain(node, scope, "for")
    player = typer.check(phrases["for"], PLAYER, scope) if phrases else scope.me
    if player is None:
        raise misused(node, scope)
    return _do(scope, "apply", player, typer.check(value, PIECE, scope))


def spend(typer: Typer, allowances: Allowances, node: Command, scope: Scope) -> Block:
    asked = typer.infer(_plain(node, scope)[0], scope)
    if not isinstance(asked, Ask):
        raise misused(node, scope)
    return [allowances.spend(asked, scope)]


def needs(typer: Typer, node: Command, scope: Scope) -> Block:
    """In a word: its piece, trigger or option is open only to a player for whom this holds."""
    test = typer.check(parts(node, scope)[0], TRUTH, scope.but(mode="rule"))
    if scope.needs:
        if guards := list(scope.guards[scope.needs.given :]):
            test = Op(TRUTH, "or", (Op(TRUTH, "not", (all_of(guards),)), test))
        scope.needs.tests.append(test)
    return []


def _decide(typer: Typer, node: Command, scope: Scope) -> Block:
    call, phrases = _plain(node, scope, "at")
    if not isinstance(call, tree.Call):
        raise misused(node, scope)
    decision = typer.names.need(Decision, call.name, scope)
    seats = typer.check(call.arguments[0], list_of(PLAYER), scope)
    _, *arguments = calls.arguments(typer, decision, call, scope, Const(PLAYER, 0))
    phase = typer.names.phase(phrases["at"], scope) if phrases else None
    return [code.Decide(scope.place, decision, seats, tuple(arguments), phase)]


SIMPLE: dict[str, Callable[[Typer, Command, Scope], Block]] = {
    "answer": _answer,
    "apply": _apply,
    "decide": _decide,
    "error": _report,
    "move": _move,
    "pass": _pass,
    "say": _say,
    "warn": _report,
}
COMMANDS = tuple(sorted([*SIMPLE, "choose", "may_choose", "spend"]))
