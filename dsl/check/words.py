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

_BOUNDS = {"up to": "at most", "at least": "at least"}


def bind(typer: Typer, word: Effect, node: tree.Call, scope: Scope) -> Scope:
    """The scope of a word's body, in which its values are worked out wherever they are used."""
    scope.refuse_body()
    typer.expand(scope)
    bounds = _bounds(word, node)
    nodes = [each for each in node.arguments if each not in bounds]
    given = calls.match(typer.names, word, word.parameters, nodes, node.name, scope)
    names: dict[str, Argument] = {}
    printed = Printed(word, "use", scope.line)
    printed.defaults = {each.name for each in word.parameters if each.name not in given}
    for parameter in word.parameters:
        argument = _argument(typer, word, parameter, given.get(parameter.name), scope)
        while bounds and parameter.amount:
            bound = bounds.pop(0)
            limit = _without_unit(typer, bound.value, parameter.unit, scope)
            bounded = tree.Binary(bound.at, _BOUNDS[bound.preposition], argument.node, limit)
            argument = replace(argument, node=bounded)
        checked = typer.check(argument.node, parameter.type, argument.scope)
        names[parameter.name], printed.arguments[parameter.name] = argument, checked
    scope.record(printed)
    if word.name in typer.names.broken:
        raise WondersmithError
    user = scope.user or scope
    inside = scope.but(pack=word.pack, names=names, printed=None, user=user, depth=scope.depth + 1)
    return inside.but(assignable=())


def _bounds(word: Effect, node: tree.Call) -> list[tree.Phrase]:
    """`up to` and `at least` bound a word's first amount, unless the word has a use for them."""
    if not any(parameter.amount for parameter in word.parameters):
        return []
    free = _BOUNDS.keys() - {parameter.preposition for parameter in word.parameters}
    phrases = (each for each in node.arguments if isinstance(each, tree.Phrase))
    return [phrase for phrase in phrases if phrase.preposition in free]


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
        case tree.Quantity() if unit and (other := typer.names.find(Effect, node.unit, scope)):
            message = f"This word counts {unit}s. Did you mean '{other.name} {node.count}'?"
            raise scope.fault("type", message, node.unit)
        case tree.Per() if unit:
            return replace(node, each=_without_unit(typer, node.each, unit, scope))
        case tree.Binary() if unit:
            left, right = (_without_unit(typer, n, unit, scope) for n in (node.left, node.right))
            return replace(node, left=left, right=right)
    return node
