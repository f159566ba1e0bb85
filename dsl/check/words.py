"""The use of an effect word, which is expanded in place."""

from dataclasses import replace

from wondersmith.dsl.check import calls
from wondersmith.dsl.check.scope import Argument, Scope
from wondersmith.dsl.check.typer import Typer
from wondersmith.dsl.errors import WondersmithError
from wondersmith.dsl.program.behaviour import (
    Effect,
    Parameter,
    Printed,
)
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.tree import Node


def bind(typer: Typer, word: Effect, node: tree.Call, scope: Scope) -> Scope:
    """The scope of a word's body, in which its values are worked out wherever they are used."""
    scope.refuse_body()
    typer.expand(scope)
    cap = _cap(word, node)
    nodes = [each for each in node.arguments if each is not cap]
    given = calls.match(typer.names, word, word.parameters, nodes, node.name, scope)
    names: dict[str, Argument] = {}
    printed = Printed(word, "use", scope.line)
    printed.defaults = {each.name for each in word.parameters if each.name not in given}
    for parameter in word.parameters:
        argument = _argument(typer, word, parameter, given.get(parameter.name), scope)
        if cap and parameter.amount:
            most = _without_unit(typer, cap.value, parameter.unit, scope)
            argument = replace(argument, node=tree.Binary(cap.at, "at most", argument.node, most))
            cap = None
        checked = typer.check(argument.node, parameter.type, argument.scope)
        names[parameter.name], printed.arguments[parameter.name] = argument, checked
    scope.record(printed)
    if word.name in typer.names.broken:
        raise WondersmithError
    user = scope.user or scope
    inside = scope.but(pack=word.pack, names=names, printed=None, user=user, depth=scope.depth + 1)
    return inside.but(assignable=())


def _cap(word: Effect, node: tree.Call) -> tree.Phrase | None:
    """`up to` bounds a word's first amount, unless the word has a use of its own for it."""
    parameters = word.parameters
    if any(p.preposition == "up to" for p in parameters) or not any(p.amount for p in parameters):
        return None
    phrases = (each for each in node.arguments if isinstance(each, tree.Phrase))
    return next((phrase for phrase in phrases if phrase.preposition == "up to"), None)


def _argument(
    typer: Typer, word: Effect, parameter: Parameter, node: Node | None, scope: Scope
) -> Argument:
    default, local = parameter.default, parameter.local
    if default and local.type.name == "bag" and isinstance(node, tree.Number):
        return Argument(tree.Binary(0, "*", node, default), calls.home(word, scope), local)
    if node:
        return Argument(_without_unit(typer, node, parameter.unit, scope), scope, local)
    assert default
    return Argument(default, calls.home(word, scope), local)


def _without_unit(typer: Typer, node: Node, unit: str, scope: Scope) -> Node:
    """`2 pears per tree` is `2 per tree` to a word whose amount is of pears."""
    match node:
        case tree.Quantity() if unit in typer.names.spellings(node.unit.key):
            spelling = unit if node.count == 1 else f"{unit}s"
            typer.names.mention(node.unit, scope, spelling=spelling)
            return tree.Number(node.at, node.count)
        case tree.Measure() if unit in typer.names.spellings(node.unit.key):
            typer.names.mention(node.unit, scope, spelling=f"{unit}s")
            return node.count
        case tree.Per() if unit:
            return replace(node, each=_without_unit(typer, node.each, unit, scope))
        case tree.Binary() if unit:
            left, right = (_without_unit(typer, n, unit, scope) for n in (node.left, node.right))
            return replace(node, left=left, right=right)
    return node
