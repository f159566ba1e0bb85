"""What pieces do: effect words, amendments, triggers and `once per`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from wondersmith.dsl.check import calls, operators
from wondersmith.dsl.check.conversions import all_of, is_of_kind
from wondersmith.dsl.check.scope import ME, THIS, Argument, Scope
from wondersmith.dsl.errors import Diagnostic, WondersmithError
from wondersmith.dsl.program import code
from wondersmith.dsl.program.behaviour import (
    Allowance,
    Amendment,
    Effect,
    Effects,
    Parameter,
    Printed,
    Procedure,
    Rule,
    Signature,
    Timing,
    Trigger,
    Variable,
)
from wondersmith.dsl.program.code import Block, Const, Expr, Local, Op
from wondersmith.dsl.program.types import NOTHING, PLAYER, TRUTH, list_of
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.tree import Name, Node

if TYPE_CHECKING:
    from wondersmith.dsl.check.statements import Statements

_TIERS = {"=": 0, "+=": 1, "-=": 2, "*=": 3, "/=": 4, "at least": 5, "at most": 6}
_FORBIDDING = 7
_TIMINGS: dict[str, Timing] = {"before": "before", "instead": "instead", "on": "on"}


def use(checker: Statements, word: Effect, node: tree.Call, scope: Scope) -> Block:
    """Expand a word in place, so that its values are worked out whenever they are needed."""
    checker.childless(scope)
    checker.typer.expand(scope)
    cap = _cap(word, node)
    nodes = [each for each in node.arguments if each is not cap]
    given = calls.match(checker.names, word, word.parameters, nodes, node.name, scope)
    names: dict[str, Argument] = {}
    printed = Printed(word, "use", scope.line)
    for parameter in word.parameters:
        argument = _argument(checker, word, parameter, given.get(parameter.name), scope)
        if cap and parameter.amount:
            most = _without_unit(checker, cap.value, parameter.unit, scope)
            argument = replace(argument, node=tree.Binary(cap.at, "at most", argument.node, most))
            cap = None
        checked = checker.typer.check(argument.node, parameter.type, argument.scope)
        names[parameter.name], printed.arguments[parameter.name] = argument, checked
    checker.record(scope, printed)
    if word.name in checker.names.broken:
        raise WondersmithError
    user = scope.user or scope
    inside = scope.but(pack=word.pack, names=names, printed=None, user=user, depth=scope.depth + 1)
    return checker.block(word.lines, inside.but(assignable=()))


def _cap(word: Effect, node: tree.Call) -> tree.Phrase | None:
    """`up to` bounds a word's first amount, unless the word has a use of its own for it."""
    parameters = word.parameters
    if any(p.preposition == "up to" for p in parameters) or not any(p.amount for p in parameters):
        return None
    phrases = (each for each in node.arguments if isinstance(each, tree.Phrase))
    return next((phrase for phrase in phrases if phrase.preposition == "up to"), None)


def _argument(
    checker: Statements, word: Effect, parameter: Parameter, node: Node | None, scope: Scope
) -> Argument:
    default, local = parameter.default, parameter.local
    if default and local.type.name == "bag" and isinstance(node, tree.Number):
        return Argument(tree.Binary(0, "*", node, default), calls.home(word, scope), local)
    if node:
        return Argument(_without_unit(checker, node, parameter.unit, scope), scope, local)
    assert default
    return Argument(default, calls.home(word, scope), local)


def _without_unit(checker: Statements, node: Node, unit: str, scope: Scope) -> Node:
    """`2 pears per tree` is `2 per tree` to a word whose amount is of pears."""
    match node:
        case tree.Quantity() if unit in checker.names.spellings(node.unit.key):
            spelling = unit if node.count == 1 else f"{unit}s"
            checker.names.mention(node.unit, scope, spelling=spelling)
            return tree.Number(node.at, node.count)
        case tree.Per() if unit:
            return replace(node, each=_without_unit(checker, node.each, unit, scope))
        case tree.Binary() if unit:
            left, right = (_without_unit(checker, n, unit, scope) for n in (node.left, node.right))
            return replace(node, left=left, right=right)
    return node


def once(checker: Statements, scope: Scope, check: Callable[[Scope], Block]) -> Block:
    """A line with `once per`. A choice that is declined does not use it up."""
    scope = _allowed(checker, scope)
    assert scope.allowance
    block = check(scope)
    if scope.printed:
        scope.printed[-1].once = scope.allowance.period
    if block and scope.line.word not in ("choose", "may_choose"):
        block = [*spending(checker, scope), *block]
    return [code.If(scope.place, _unspent(scope), block, [])] if block else []


def spending(checker: Statements, scope: Scope) -> Block:
    if scope.allowance is None:
        return []
    checker.spent.add(scope.allowance)
    return [code.Do(scope.place, _about_allowance("use_up", scope))]


def never_spent(checker: Statements) -> Iterator[Diagnostic]:
    """A `once per` that nothing uses up would print a limit that play ignores."""
    limited = [a for each in checker.program.all_effects() for a in each.amendments if a.allowance]
    spent = checker.spent | {each.allowance for each in limited if each.rule in checker.spent}
    for each in limited:
        if each.allowance not in spent:
            message = f"'once per' cannot limit this, because nothing spends '{each.rule.name}'."
            yield Diagnostic("lasting", message, each.change.place)


def _unspent(scope: Scope) -> Expr:
    return _about_allowance("unspent", scope)


def _about_allowance(operation: str, scope: Scope) -> Op:
    holder = scope.me or Const(PLAYER, None)
    return Op(TRUTH, operation, (holder, Const(NOTHING, scope.allowance)))


def _allowed(checker: Statements, scope: Scope) -> Scope:
    name = scope.line.clause.once
    if name is None:
        return scope
    checker.act(scope)
    program = checker.program
    whole_game = program.core(program.variables, "game") if name.key == "game" else None
    period = whole_game or checker.names.need(Variable, name, scope)
    if period.parameters:
        raise scope.fault("type", "'once per' needs a variable of the whole table.", name)
    return scope.but(allowance=_register(checker, Allowance(scope.holder, period)))


def _register(checker: Statements, allowance: Allowance) -> Allowance:
    """Give an allowance a label of its own, by which tables refer to it."""
    checker.labels[allowance.label] += 1
    if (count := checker.labels[allowance.label]) > 1:
        allowance.label += f" #{count}"
    checker.program.allowances.append(allowance)
    return allowance


def option(checker: Statements, lines: list[tree.Line], number: int, scope: Scope) -> Block:
    """One option of a `choose`. Its lasting effects apply once it has been chosen."""
    outer = scope.lasting
    if outer is None:
        return checker.block(lines, scope)
    own, mark = Effects(), scope.but(allowance=Allowance(f"{scope.holder} option {number}", None))
    chosen = Op(TRUTH, "not", (_unspent(mark),))
    body = checker.block(lines, scope.but(lasting=own, guards=(chosen,)))
    if not (own.amendments or own.triggers):
        return body
    assert mark.allowance
    _register(checker, mark.allowance)
    outer.amendments += own.amendments
    outer.triggers += own.triggers
    return [*spending(checker, mark), *body]


def lasting(checker: Statements, node: tree.Amend | tree.Trigger, scope: Scope) -> None:
    effects = scope.lasting
    if effects is None:
        culprit = scope.user or scope
        message = (
            f"'{culprit.line.own_text.split()[0]}' lasts for as long as its piece is in play, so"
            " it cannot stand inside a trigger, a loop, a procedure or a choice from a list,"
            " or after a 'let'."
        )
        raise culprit.fault("lasting", message)
    scope = _allowed(checker, scope.but(locals=(ME, THIS)))
    if isinstance(node, tree.Amend):
        effects.amendments.append(_amendment(checker, node, scope))
    else:
        effects.triggers.append(_trigger(checker, node, scope))


def _amended_rule(checker: Statements, name: Name, scope: Scope) -> Rule:
    if rule := checker.names.find(Rule, name, scope):
        return rule
    if checker.names.find(Variable, name, scope):
        message = f"'{name.written}' is a variable, and only a rule can be amended."
        raise scope.fault("type", f"{message} A word or a procedure changes a variable.", name)
    return checker.names.need(Rule, name, scope)


def _amendment(checker: Statements, node: tree.Amend, scope: Scope) -> Amendment:
    checker.childless(scope)
    rule = _amended_rule(checker, node.rule.name, scope)
    patterns = node.rule.arguments
    if scope.me and rule.per_player and len(patterns) == len(rule.parameters) - 1:
        patterns = (Name(-1, "me", "me"), *patterns)
    personal = bool(scope.me and rule.per_player and patterns and _is(patterns[0], "me"))
    so_far = Local(rule.type, "so_far")
    scope = scope.with_locals(so_far).but(mode="rule")
    locals, tests, scope = _match(checker, rule, rule.parameters, patterns, node.rule.name, scope)
    amendment = Amendment(rule, rule, (0, 0, 0), personal, allowance=scope.allowance)
    # The engine's index already answers for `me`, and for one piece as the second value.
    if personal:
        del tests[0]
    match tests.get(1):
        case Op(name="==", arguments=(_, Const(type=type, value=only))) if type.kind:
            amendment.only = only
        case Op(name="==", arguments=(_, only)) if only is THIS:
            amendment.only = "this"
    conditions = [test for at, test in tests.items() if at != 1 or not amendment.only]
    condition = _condition(checker, scope)
    conditions += [*scope.guards, *condition, *([_unspent(scope)] if scope.allowance else [])]

    typer = checker.typer
    if node.operator == "=":
        value = typer.check(node.value, rule.type, scope)
    else:
        value = operators.apply(typer, so_far, node.operator.rstrip("="), node.value, scope)
        value = typer.fit(value, rule.type, node.value, scope)
    forbids = rule.type is TRUTH and isinstance(value, Const) and not value.value
    amendment.order = (_FORBIDDING if forbids else _TIERS[node.operator], *scope.order)
    if conditions:
        value = Op(rule.type, "if", (all_of(conditions), value, so_far))
    amendment.change = scope.rule([so_far, ME, THIS, *locals], value)
    _record(checker, scope, Printed(rule, "amend", scope.line), condition)
    return amendment


def _trigger(checker: Statements, node: tree.Trigger, scope: Scope) -> Trigger:
    event = checker.names.need(Procedure, node.event.name, scope)
    actors = [Local(PLAYER, "actor")] if event.per_player else []
    printed = Printed(event, node.timing, scope.line)
    tests: list[Expr] = []
    if actors and scope.me is None:
        scope = scope.but(me=actors[0])
    if node.by and not actors:
        raise scope.fault("arguments", f"'{event.name}' is not done by any one player.", node.by)
    if node.by:
        printed.arguments["by"] = by = checker.typer.check(node.by, list_of(PLAYER), scope)
        tests.append(Op(TRUTH, "in", (actors[0], by)))
    elif actors and scope.me and scope.me is not actors[0]:
        tests.append(Op(TRUTH, "==", (actors[0], scope.me)))
    parameters = event.parameters[len(actors) :]
    scope = scope.with_locals(*actors)
    own, filters, scope = _match(
        checker, event, parameters, node.event.arguments, node.event.name, scope
    )
    condition = _condition(checker, scope.but(mode="rule"))
    printed.arguments |= {parameters[at].name: test for at, test in filters.items()}
    tests += [*filters.values(), *scope.guards, *condition]
    recorded = _record(checker, scope, printed, condition)
    # Declining a lone choice must not use up the allowance, so that choice spends it itself.
    children = scope.line.children
    declinable = len(children) == 1 and children[0].word == "may_choose"
    inside = checker.inner(scope, recorded).but(allowance=scope.allowance if declinable else None)
    body = checker.body(inside)
    if scope.allowance:
        tests.append(_unspent(scope))
        body = body if declinable else [*spending(checker, scope), *body]
    locals = [ME, THIS, *actors, *own]
    reaction = scope.procedure(locals, body)
    applies = scope.rule(locals, all_of(tests))
    return Trigger(event, _TIMINGS[node.timing], applies, reaction, (0, *scope.order), bool(tests))


def _condition(checker: Statements, scope: Scope) -> list[Expr]:
    condition = scope.line.clause.condition
    return [checker.typer.check(condition, TRUTH, scope)] if condition else []


def _record(
    checker: Statements, scope: Scope, printed: Printed, condition: list[Expr]
) -> Printed | None:
    printed.condition = condition[0] if condition else None
    printed.once = scope.allowance.period if scope.allowance and scope.line.clause.once else None
    return checker.record(scope, printed)


def _is(node: Node, key: str) -> bool:
    return isinstance(node, Name) and node.key == key


def _match(
    checker: Statements,
    called: Signature,
    parameters: list[Parameter],
    patterns: tuple[Node, ...],
    name: Name,
    scope: Scope,
) -> tuple[list[Local], dict[int, Expr], Scope]:
    """A pattern is a new name for the value, `name: kind`, or a value that it must equal."""
    if len(patterns) > len(parameters):
        raise calls.wrong_count(called, name, scope)
    locals = [Local(parameter.type, parameter.name) for parameter in parameters]
    tests: dict[int, Expr] = {}
    outer = scope
    for at, (local, pattern) in enumerate(zip(locals, patterns, strict=False)):
        if isinstance(pattern, tree.Labelled):
            narrow = checker.typer.type(pattern.value, outer)
            checker.typer.fit(Local(narrow, ""), local.type, pattern.value, outer)
            if narrow.kind and narrow != local.type:
                tests[at] = is_of_kind(local, narrow.kind)
            local.name, local.type = pattern.label.key, narrow if narrow.kind else local.type
            checker.names.define(pattern.label, scope, local)
        elif isinstance(pattern, Name) and _is_new_name(checker, pattern, local, outer):
            local.name = pattern.key
            checker.names.define(pattern, scope, local)
        else:
            tests[at] = operators.equal(checker.typer, local, pattern, outer)
            local.name = ""
    # Values left out of the pattern keep their declared names, unless those are taken.
    for local in locals[len(patterns) :]:
        local.name = "" if local.name in scope.names else local.name
    return locals, tests, scope.with_locals(*locals)


def _is_new_name(checker: Statements, name: Name, local: Local, scope: Scope) -> bool:
    if name.key in scope.names:
        return False
    if name.key == local.name:
        return True
    # A name that nothing uses is far more often a misspelt value than a wish to ignore one.
    plausible = _mentions(scope.line, name.key) > 1 or len(name.key) == 1
    try:
        meaning = checker.typer.infer(name, scope, local.type)
    except WondersmithError:
        if plausible:
            return True
        raise
    fits = meaning.type is NOTHING or local.type.accepts(meaning.type)
    return plausible and not fits and not isinstance(meaning, Const)


def _mentions(line: tree.Line, key: str) -> int:
    words = "".join(c if c.isalnum() or c == "_" else " " for c in line.own_text.lower()).split()
    return words.count(key) + sum(_mentions(child, key) for child in line.children)
