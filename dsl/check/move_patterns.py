"""A move as a test writes it: `me.play("Ace", left: 2)`."""

from wondersmith.dsl.check.scope import Scope
from wondersmith.dsl.check.typer import Typer
from wondersmith.dsl.errors import WondersmithError
from wondersmith.dsl.program.behaviour import Action
from wondersmith.dsl.program.code import Const, Expr, Op
from wondersmith.dsl.program.types import NOTHING, NUMBER, PLAYER, TEXT, Type, list_of
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.tree import Node

MOVE = Type("move")
_IMPLIED = ("choose", "skip")


def actions_named(typer: Typer, node: Node, scope: Scope) -> list[Action]:
    if not isinstance(node, tree.Call) or not node.dotted:
        return []
    actions = typer.program.actions
    return [a for a in actions if a.name == node.name.key and a.pack in scope.pack.sees]


def pattern(typer: Typer, node: Node, scope: Scope) -> Expr:
    """Evaluates to the `Pattern` of engine/runtime/move_patterns.py."""
    if not isinstance(node, tree.Call) or not node.dotted:
        raise scope.fault("move", "Write a move as who.action(values): me.skip, say.", node)
    actions = actions_named(typer, node, scope)
    if not actions:
        known = [action.name for action in typer.program.actions]
        raise typer.names.unknown("action", node.name, known, scope)
    if typer.names.untyped.intersection(actions):
        raise WondersmithError
    typer.names.mention(node.name, scope, *(a for a in actions if a.name not in _IMPLIED))
    seat, *arguments = node.arguments
    parts = [typer.check(seat, PLAYER, scope), Const(TEXT, node.name.key)]
    for position, argument in enumerate(arguments):
        parts += _wish(typer, actions, position, argument, parts[0], scope)
    return Op(MOVE, "list", tuple(parts))


def _wish(
    typer: Typer, actions: list[Action], position: int, node: Node, mover: Expr, scope: Scope
) -> list[Expr]:
    if not isinstance(node, tree.Labelled):
        types = [action.picks[position].type for action in actions if position < len(action.picks)]
        if not types:
            raise scope.fault("move", f"'{actions[0].name}' does not take so many values.", node)
        return [Const(NUMBER, position), _readings(typer, node, types, scope)]
    picks = [pick for action in actions for pick in action.picks]
    if named := [pick for pick in picks if pick.name == node.label.key]:
        typer.names.mention(node.label, scope, *named)
        types = [pick.type for pick in named]
        return [Const(TEXT, node.label.key), _readings(typer, node.value, types, scope)]
    try:
        bank = Const(NOTHING, None) if node.label.key == "bank" else None
        # As in a written move, `left` and `right` are the mover's.
        seen = scope if node.label.key == "me" else scope.but(me=mover)
        payee = bank or typer.check(node.label, PLAYER, seen)
    except WondersmithError:
        known = ["bank", "left", "right", *(pick.name for pick in picks)]
        raise typer.names.unknown("part of this move called", node.label, known, scope) from None
    return [Op(list_of(PLAYER), "list", (payee,)), typer.check(node.value, NUMBER, scope)]


def _readings(typer: Typer, node: Node, types: list[Type], scope: Scope) -> Expr:
    """Actions may share a name, so the value is read as each type that it suits."""
    if isinstance(node, tree.Number):
        return Op(MOVE, "list", (Const(NUMBER, node.value),))
    readings, faults = [], []
    for type in dict.fromkeys(types):
        try:
            readings.append(typer.check(node, type, scope))
        except WondersmithError as fault:
            faults.append(fault)
    if not readings:
        raise faults[-1]
    return Op(MOVE, "list", tuple(readings))
