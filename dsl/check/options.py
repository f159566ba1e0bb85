"""The `name: value` lines under a rule, a procedure or a word, which say how it may be used."""

from wondersmith.dsl.check.scope import Scope
from wondersmith.dsl.check.typer import Typer
from wondersmith.dsl.program.behaviour import Effect, Procedure, Rule, Signature, Variable
from wondersmith.dsl.program.types import PIECE, TEXT, TRUTH, list_of
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.tree import Line, Name, Node

_OPTIONS = ("limitable", "out_of_play", "offered_by", "once_per", "follows", "once_form_of")


def is_option(line: Line) -> bool:
    return isinstance(line.node, tree.Field) and line.node.name.key in _OPTIONS


def read(typer: Typer, declared: Signature, scope: Scope) -> None:
    for line in filter(is_option, scope.line.children):
        here, node = scope.but(line=line), line.node
        assert isinstance(node, tree.Field)
        with typer.names.reporting(here):
            _option(typer, declared, node.name.key, node.value or node, here)


def _option(typer: Typer, declared: Signature, key: str, value: Node, scope: Scope) -> None:
    names, types = typer.names, [each.type for each in declared.parameters]
    match declared, key, value:
        case Rule(), "limitable", _:
            declared.limitable = bool(typer.constant(value, TRUTH, scope))
        case Rule(), "out_of_play", _:
            if not declared.per_player or types[1:] != [PIECE]:
                raise scope.fault("type", "Such a rule takes a player and a piece.")
            declared.out_of_play = bool(typer.constant(value, TRUTH, scope))
        case Procedure(), "offered_by", Name():
            rule = names.need(Rule, value, scope)
            asked = [*(each.type for each in rule.parameters), TEXT]
            fits = rule.type == list_of(TEXT) and rule.per_player and asked[1] == PIECE
            if not fits or asked != types:
                message = (
                    "A power takes a player, a piece, any other values and a text. Its rule takes"
                    " all but the text, and gives a list of text."
                )
                raise scope.fault("type", message, value)
            declared.offered_by = rule
        case Procedure(), "once_per", Name():
            declared.period = names.need(Variable, value, scope)
            if declared.period.parameters:
                raise scope.fault("type", "'once_per' needs a variable of the whole table.", value)
        case Procedure(phase=True), "follows", _:
            declared.follows = [names.phase(each, scope) for each in tree.listed(value)]
        case Effect(), "once_form_of", Name():
            word = names.need(Effect, value, scope)
            if [(p.name, p.type) for p in word.parameters] != [
                (p.name, p.type) for p in declared.parameters
            ]:
                raise scope.fault("type", f"It must take the same values as '{word.name}'.", value)
            word.once_form = declared
            typer.program.words.remove(declared)
        case _:
            raise scope.fault("misplaced", f"'{key}:' does not belong here.")
