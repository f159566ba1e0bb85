"""Declares rules, variables, procedures, effect words and decisions, then checks their bodies."""

from contextlib import suppress

from wondersmith.dsl import limits
from wondersmith.dsl.check import captions, options
from wondersmith.dsl.check.choices import make_optional
from wondersmith.dsl.check.scope import ME, THIS, Argument, Scope
from wondersmith.dsl.check.statements import Statements
from wondersmith.dsl.errors import WondersmithError
from wondersmith.dsl.program.behaviour import (
    Decision,
    Effect,
    Effects,
    Parameter,
    Procedure,
    Rule,
    Signature,
    Variable,
)
from wondersmith.dsl.program.code import Answer, Const, Local
from wondersmith.dsl.program.effort import TooLargeError
from wondersmith.dsl.program.types import NOTHING, NUMBER, TRUTH, Type, list_of
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.tree import Line

_VISIBILITIES = ("everyone", "owner", "nobody")
_VARIABLE_OPTIONS = ("seen_by", "in_play", "numbered_in")


class Declarations:
    def __init__(self, statements: Statements) -> None:
        self.statements = statements
        self.typer = statements.typer
        self.names = statements.names
        self.program = statements.program

    def declare(self, node: tree.Declaration, scope: Scope) -> Signature:
        parameters = [self._parameter(each, node.sort, scope) for each in node.parameters]
        if len({each.name for each in parameters}) < len(parameters):
            raise scope.fault("duplicate", "Two of these values have one name.", node)
        typed = node.sort in ("rule", "var", "pile")
        if extra := node.within or (None if typed else node.type or node.value):
            raise scope.fault("syntax", f"This does not belong on a {node.sort}'s line.", extra)
        head = node.name.key, scope.pack, scope.line.place, parameters
        type = self.typer.type(node.type, scope) if node.type else NUMBER
        if node.sort == "var" and node.value and not node.type:
            type = _named(
                self.typer.infer(node.value, scope.but(mode="constant")).type, node, scope
            )
        declared: Signature
        match node.sort:
            case "rule":
                self.program.rules.append(declared := Rule(*head, type))
            case "var" | "pile":
                self.program.variables.append(
                    declared := self._variable(Variable(*head, type), node, scope)
                )
            case "effect":
                self.program.words.append(declared := Effect(*head, self._captions_aside(scope)))
            case "decision":
                self.program.decisions.append(declared := Decision(*head))
                if not declared.per_player:
                    raise scope.fault("type", "A decision's first value is the player.", node)
            case _:
                self.program.procedures.append(
                    declared := Procedure(*head, phase=node.sort == "phase")
                )
                if declared.phase and parameters:
                    raise scope.fault("arguments", "A phase takes no values.", node.parameters[0])
        declared.doc, declared.private = scope.line.doc, node.private
        self.names.declare(declared, node.name, scope)
        if not isinstance(declared, Variable):
            captions.declare(self.typer, declared, scope)
        return declared

    def infer_types(self, declared: list[tuple[Signature, Scope]]) -> None:
        """A rule that states no type has that of its value, which may ask other such rules."""
        untyped = [
            (rule, node, node.value, scope.with_locals(*rule.locals).but(mode="rule"))
            for rule, scope in declared
            if isinstance(rule, Rule) and isinstance(node := scope.line.node, tree.Declaration)
            if node.value and not node.type
        ]
        unknown = {rule for rule, *_ in untyped}
        for _ in range(limits.NESTING):
            before = [rule.type for rule, *_ in untyped]
            for rule, node, value, scope in untyped:
                with suppress(WondersmithError, TooLargeError):
                    rule.type = _named(self.typer.infer(value, scope, NUMBER).type, node, scope)
                    unknown.discard(rule)
            if before == [rule.type for rule, *_ in untyped]:
                break
        for rule, node, value, scope in untyped:
            if rule in unknown:
                with self.names.reporting(scope):
                    _named(self.typer.infer(value, scope, NUMBER).type, node, scope)
        self.names.untyped |= unknown

    def define(self, declared: Signature, scope: Scope) -> None:
        node = scope.line.node
        assert isinstance(node, tree.Declaration)
        lines = self._captions_aside(scope)
        inside = scope.with_locals(*declared.locals).but(holder=scope.pack.name)
        for parameter in declared.parameters:
            if parameter.default:
                asking = scope.but(this=THIS, stand_in=True)
                asking = asking.but(me=ME) if isinstance(declared, Effect) else asking
                self.typer.check(parameter.default, parameter.type, asking)
        match declared:
            case Rule() if declared not in self.names.untyped:
                self._rule(declared, node, lines, inside.but(mode="rule", answers=declared.type))
            case Variable():
                self._variable_options(declared, node, scope)
            case Effect():
                self._word(declared, inside)
            case Decision():
                self._decision(declared, lines, scope)
            case Procedure():
                declared.body = self.statements.block(lines, inside)

    def _parameter(self, node: tree.Parameter, sort: str, scope: Scope) -> Parameter:
        match node.type:
            case tree.Name(key="amount") if sort == "effect":
                type, amount, unit = NUMBER, True, ""
            case tree.Of(head=tree.Name(key="amount"), items=(tree.Name() as word,)):
                type, amount, unit = NUMBER, True, word.key
            case _:
                type, amount, unit = self.typer.type(node.type, scope), False, ""
        local = self.names.local(type, node.name, scope)
        return Parameter(local, node.preposition, node.default, amount, unit)

    def _captions_aside(self, scope: Scope) -> list[Line]:
        lines = (line for line in scope.line.children if not options.is_option(line))
        return [line for line in lines if line.word not in ("says", "shows")]

    def _rule(self, rule: Rule, node: tree.Declaration, lines: list[Line], scope: Scope) -> None:
        if node.value and lines:
            raise scope.fault("syntax", "A rule has a value after '=' or lines below, not both.")
        if node.value:
            rule.body = [Answer(scope.place, self.typer.check(node.value, rule.type, scope))]
            return
        rule.body = self.statements.block(lines, scope)
        rule.body.append(Answer(scope.place, Const(rule.type, rule.type.empty)))

    def _word(self, word: Effect, scope: Scope) -> None:
        """Check the body once with stand-ins, so that a fault shows even if no piece uses it."""
        undo, faults, effects = self.statements.checkpoint(), self.names.faults, Effects()
        names = {each.name: self._stand_in(each.local, scope) for each in word.parameters}
        inside = scope.but(names=names, me=ME, this=THIS, lasting=effects, holder="")
        inside = inside.but(stand_in=True)
        self.statements.block(word.lines, inside)
        undo()
        word.lasting = bool(effects.amendments or effects.triggers)
        if self.names.faults > faults:
            self.names.broken.add(word.name)

    def _stand_in(self, local: Local, scope: Scope) -> Argument:
        name = tree.Name(-1, local.name, local.name)
        return Argument(name, scope, local)

    def _decision(self, decision: Decision, lines: list[Line], scope: Scope) -> None:
        for line in lines:
            if line.word == "optional":
                self.program.actions.append(make_optional(decision))
            elif line.word == "lapses":
                decision.lapses = True
            else:
                message = "Under a decision go only 'says', 'optional' and 'lapses'."
                raise _unless_broken(scope.but(line=line), message)

    def _variable(self, variable: Variable, node: tree.Declaration, scope: Scope) -> Variable:
        if node.sort == "pile":
            if variable.type.name != "piece":
                raise scope.fault("type", "A pile holds pieces: name their kind after ':'.", node)
            variable.pile, variable.type = True, list_of(variable.type)
        held = variable.type.element if variable.type.name == "list" else variable.type
        if not all(map(_storable, [held, *(each.type for each in variable.parameters)])):
            message = "State is made of numbers, truths, texts, players, pieces and lists of them."
            raise scope.fault("type", message, node)
        variable.start = variable.type.empty
        return variable

    def _variable_options(self, variable: Variable, node: tree.Declaration, scope: Scope) -> None:
        if node.value:
            variable.start = self.typer.constant(node.value, variable.type, scope)
        for line in scope.line.children:
            here = scope.but(line=line)
            with self.names.reporting(here):
                option = line.node
                if not isinstance(option, tree.Field) or option.value is None:
                    raise _unless_broken(
                        here, f"Only these go here: {', '.join(_VARIABLE_OPTIONS)}."
                    )
                self._variable_option(variable, option.name, option.value, here)

    def _variable_option(
        self, variable: Variable, name: tree.Name, value: tree.Node, scope: Scope
    ) -> None:
        if name.key == "in_play":
            variable.in_play = bool(self.typer.constant(value, TRUTH, scope))
            keys = len(variable.parameters) - variable.per_player
            if keys or variable.type.element.name != "piece":
                raise scope.fault("type", "Only pieces of the table or of a player are in play.")
            if variable.start:
                raise scope.fault("type", "Pieces enter play in the setup, not as a first value.")
        elif name.key == "seen_by" and isinstance(value, tree.Name):
            if value.key not in _VISIBILITIES:
                raise self.names.unknown("audience", value, _VISIBILITIES, scope)
            if value.key == "owner" and not variable.per_player:
                raise scope.fault("type", "Only what belongs to a player has an owner.", value)
            variable.seen_by = value.key
        elif name.key == "numbered_in" and isinstance(value, tree.Name):
            whole = variable.numbered_in = self.names.need(Variable, value, scope)
            alike = [each.type for each in whole.parameters] == [x.type for x in variable.locals]
            if not (alike and variable.pile and whole.type.name == "piece"):
                message = "A pile is numbered in a variable of the same owner that holds one piece."
                raise scope.fault("type", message, value)
        else:
            raise self.names.unknown("option", name, _VARIABLE_OPTIONS, scope)


def _named(type: Type, node: tree.Declaration, scope: Scope) -> Type:
    """The type of a declaration that has only a value."""
    if type.item is NOTHING:
        message = f"Say what it will hold: {node.sort} {node.name.key}: list of TYPE."
        raise scope.fault("type", message, node.value)
    return NUMBER if type is NOTHING else type


def _storable(type: Type) -> bool:
    return type.name in ("number", "truth", "text", "player", "piece")


def _unless_broken(scope: Scope, message: str) -> WondersmithError:
    broken = isinstance(scope.line.node, tree.Broken)
    return WondersmithError() if broken else scope.fault("misplaced", message)
