"""Amendments and triggers: the effects that last while their piece is in play."""

from wondersmith.dsl.check import calls, operators
from wondersmith.dsl.check.allowances import Allowances, unspent
from wondersmith.dsl.check.conversions import all_of, is_of_kind
from wondersmith.dsl.check.expressions import Expressions
from wondersmith.dsl.check.scope import ME, NO_PIECE, THIS, BlockChecker, Needs, Scope
from wondersmith.dsl.errors import WondersmithError
from wondersmith.dsl.program.behaviour import (
    Amendment,
    Parameter,
    Printed,
    Procedure,
    Rule,
    Signature,
    Timing,
    Trigger,
    Variable,
)
from wondersmith.dsl.program.code import (
    Ask,
    Const,
    Expr,
    Local,
    Op,
)
from wondersmith.dsl.program.types import (
    NOTHING,
    PLAYER,
    TEXT,
    TRUTH,
    list_of,
)
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.tree import Name, Node
from wondersmith.dsl.text import wording

_TIERS = {"=": 0, "+=": 1, "-=": 2, "*=": 3, "/=": 4, "at least": 5, "at most": 6}
_FORBIDDING = 7
_TIMINGS: dict[str, Timing] = {"before": "before", "instead": "instead", "on": "on"}


def add(
    typer: Expressions,
    allowances: Allowances,
    node: tree.Amend | tree.Trigger,
    scope: Scope,
    block: BlockChecker,
) -> None:
    effects = scope.lasting
    if effects is None:
        culprit = scope.user or scope
        message = (
            f"'{culprit.line.own_text.split()[0]}' lasts for as long as its piece is in play, so"
            " it cannot stand inside a trigger, a loop, a procedure or a choice from a list,"
            " or after a 'let'."
        )
        raise culprit.fault("lasting", message)
    scope = allowances.limited(scope.but(locals=(ME, THIS)))
    if isinstance(node, tree.Amend):
        effects.amendments.append(_amendment(typer, node, scope))
        return
    event = typer.names.need(Procedure, node.event.name, scope)
    scope = allowances.by_default(scope, event.period)
    trigger, printed = _trigger(typer, allowances, event, node, scope, block)
    effects.triggers.append(trigger)
    if event.offered_by and node.timing == "on":
        if node.by:
            raise scope.fault(
                "arguments", "Only its owner can use a power: leave out 'by'.", node.by
            )
        effects.amendments.append(_offer(trigger, event.offered_by, printed, scope))


def _offer(trigger: Trigger, rule: Rule, printed: Printed, scope: Scope) -> Amendment:
    """List a power's trigger, by its sentence, while it applies. Only the one picked then fires."""
    *given, power = trigger.applies.locals
    piece = given[3]
    name = Const(TEXT, wording.option(printed.children))
    owns = Op(TRUTH, "==", (piece, scope.this or NO_PIECE))
    ready = Op(TRUTH, "and", (owns, Ask(TRUTH, trigger.applies, (*given, name))))
    picked = Op(TRUTH, "and", (Op(TRUTH, "==", (power, name)), ready))
    trigger.applies = scope.rule(trigger.applies.locals, picked)
    trigger.timing, trigger.conditional = "instead", True
    so_far = Local(rule.type, "so_far")
    listed = Op(rule.type, "join", (so_far, Const(rule.type, (name.value,))))
    change = scope.rule([so_far, *given], Op(rule.type, "if", (ready, listed, so_far)))
    on_piece = scope.this is THIS
    order = _TIERS["+="], *scope.order
    return Amendment(rule, change, order, on_piece, "this" if on_piece else None)


def require(typer: Expressions, needs: Needs, scope: Scope) -> None:
    """What a piece's own words need goes to the game's `out_of_play` rule that says yes or no."""
    rules = typer.names.visible(Rule, scope.pack) if needs.tests else []
    rule = next((each for each in rules if each.out_of_play and each.type is TRUTH), None)
    if rule and scope.lasting:
        typer.names.uses[scope.place.file].add(rule.place.file)
        so_far = Local(TRUTH, "so_far")
        change = scope.rule([so_far, ME, THIS, *rule.locals], all_of([so_far, *needs.tests]))
        order = _FORBIDDING, *scope.order
        scope.lasting.amendments.append(Amendment(rule, change, order, True, "this"))


def _amended_rule(typer: Expressions, name: Name, scope: Scope) -> Rule:
    if rule := typer.names.find(Rule, name, scope):
        return rule
    if typer.names.find(Variable, name, scope):
        message = f"'{name.written}' is a variable, and only a rule can be amended."
        raise scope.fault("type", f"{message} A word or a procedure changes a variable.", name)
    return typer.names.need(Rule, name, scope)


def _amendment(typer: Expressions, node: tree.Amend, scope: Scope) -> Amendment:
    scope.refuse_body()
    rule = _amended_rule(typer, node.rule.name, scope)
    patterns = node.rule.arguments
    if scope.me and rule.per_player and len(patterns) == len(rule.parameters) - 1:
        patterns = (Name(-1, "me", "me"), *patterns)
    if scope.this is NO_PIECE and any(_is(each, "this") for each in patterns):
        rule, patterns = _without_piece(typer, rule, node, patterns, scope)
    personal = bool(scope.me is ME and rule.per_player and patterns and _is(patterns[0], "me"))
    so_far = Local(rule.type, "so_far")
    scope = scope.with_locals(so_far).but(mode="rule")
    locals, tests, scope = _match(typer, rule, rule.parameters, patterns, node.rule.name, scope)
    amendment = Amendment(rule, rule, (0, 0, 0), personal, allowance=scope.allowance)
    printed = Printed(rule, "amend", scope.line, locals=tuple(locals))
    printed.arguments = {rule.parameters[at].name: test for at, test in tests.items()}
    # The engine's index already answers for `me`, and for one piece as the second value.
    if personal:
        del tests[0]
    match tests.get(1):
        case Op(name="==", arguments=(_, Const(type=type, value=only))) if type.kind:
            amendment.only = only
        case Op(name="==", arguments=(_, only)) if only is THIS:
            amendment.only = "this"
    conditions = _seated(scope)
    conditions += [test for at, test in tests.items() if at != 1 or not amendment.only]
    condition = _condition(typer, scope)
    conditions += [*scope.guards, *condition, *([unspent(scope)] if scope.allowance else [])]

    if node.operator == "=":
        value = typer.check(node.value, rule.type, scope)
    else:
        value = operators.apply(typer, so_far, node.operator.rstrip("="), node.value, scope)
        value = typer.fit(value, rule.type, node.value, scope)
    printed.value = value
    forbids = rule.type is TRUTH and isinstance(value, Const) and not value.value
    amendment.order = (_FORBIDDING if forbids else _TIERS[node.operator], *scope.order)
    if conditions:
        value = Op(rule.type, "if", (all_of(conditions), value, so_far))
    amendment.change = scope.rule([so_far, ME, THIS, *locals], value)
    _record(scope, printed, condition)
    return amendment


def _without_piece(
    typer: Expressions, rule: Rule, node: tree.Amend, patterns: tuple[Node, ...], scope: Scope
) -> tuple[Rule, tuple[Node, ...]]:
    """What a piece would be worth, a house rule scores in the row of no piece in particular."""
    program = typer.program
    if rule is not program.core(program.rules, "worth") or node.operator not in ("+=", "-="):
        culprit = scope.user or scope
        message = f"'{culprit.line.own_text.split()[0]}' is about its own piece: put it on one."
        raise culprit.fault("misplaced", message)
    row = tree.Call(-1, Name(-1, "row_of", "row_of"), (Name(-1, "this", "this"),))
    return program.core(program.rules, "row_points"), (patterns[0], row)


def _seated(scope: Scope) -> list[Expr]:
    """A house rule is read for each seat that a table may have, and holds for those that it has."""
    if not isinstance(scope.me, Const):
        return []
    return [Op(TRUTH, "in", (scope.me, Op(list_of(PLAYER), "players", ())))]


def _trigger(
    typer: Expressions,
    allowances: Allowances,
    event: Procedure,
    node: tree.Trigger,
    scope: Scope,
    block: BlockChecker,
) -> tuple[Trigger, Printed]:
    actors = [Local(PLAYER, "actor")] if event.per_player else []
    printed = Printed(event, node.timing, scope.line)
    tests = _seated(scope)
    if actors and scope.me is None:
        scope = scope.but(me=actors[0])
    if node.by and not actors:
        raise scope.fault("arguments", f"'{event.name}' is not done by any one player.", node.by)
    if node.by:
        printed.arguments["by"] = by = typer.check(node.by, list_of(PLAYER), scope)
        tests.append(Op(TRUTH, "in", (actors[0], by)))
    elif actors and scope.me and scope.me is not actors[0]:
        tests.append(Op(TRUTH, "==", (actors[0], scope.me)))
    parameters = event.parameters[len(actors) :]
    scope = scope.with_locals(*actors)
    own, filters, scope = _match(
        typer, event, parameters, node.event.arguments, node.event.name, scope
    )
    condition = _condition(typer, scope.but(mode="rule"))
    printed.arguments |= {parameters[at].name: test for at, test in filters.items()}
    printed.locals = (*actors, *own)
    tests += [*filters.values(), *scope.guards, *condition]
    _record(scope, printed, condition)
    if event.period and scope.allowance and not printed.once:
        printed.once = scope.allowance.period
    # Declining a lone choice must not use up the allowance, so that choice spends it itself.
    children = scope.line.children
    declinable = len(children) == 1 and children[0].word == "may_choose"
    declinable &= not event.offered_by
    needs = Needs()
    inside = scope.deferred(printed)
    inside = inside.but(allowance=scope.allowance if declinable else None, needs=needs)
    body = block(inside.body(), inside)
    tests += needs.tests
    if scope.allowance:
        tests.append(unspent(scope))
        body = body if declinable else [*allowances.spending(scope), *body]
    locals = [ME, THIS, *actors, *own]
    reaction = scope.procedure(locals, body)
    applies = scope.rule(locals, all_of(tests))
    order = 0, *scope.order
    return Trigger(event, _TIMINGS[node.timing], applies, reaction, order, bool(tests)), printed


def _condition(typer: Expressions, scope: Scope) -> list[Expr]:
    condition = scope.line.clause.condition
    return [typer.check(condition, TRUTH, scope)] if condition else []


def _record(scope: Scope, printed: Printed, condition: list[Expr]) -> Printed | None:
    printed.condition = condition[0] if condition else None
    printed.once = scope.allowance.period if scope.allowance and scope.line.clause.once else None
    return scope.record(printed)


def _is(node: Node, key: str) -> bool:
    return isinstance(node, Name) and node.key == key


def _match(
    typer: Expressions,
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
            narrow = typer.type(pattern.value, outer)
            typer.fit(Local(narrow, ""), local.type, pattern.value, outer)
            if narrow.kind and narrow != local.type:
                tests[at] = is_of_kind(local, narrow.kind)
            local.name, local.type = pattern.label.key, narrow if narrow.kind else local.type
            typer.names.define(pattern.label, scope, local)
        elif isinstance(pattern, Name) and _is_new_name(typer, pattern, local, outer):
            local.name = pattern.key
            typer.names.define(pattern, scope, local)
        else:
            tests[at] = operators.equal(typer, local, pattern, outer)
            local.name = ""
    # Values left out of the pattern keep their declared names, unless those are taken.
    for local in locals[len(patterns) :]:
        local.name = "" if local.name in scope.names else local.name
    return locals, tests, scope.with_locals(*locals)


def _is_new_name(typer: Expressions, name: Name, local: Local, scope: Scope) -> bool:
    if name.key in scope.names:
        return False
    if name.key == local.name:
        return True
    # A name that nothing uses is far more often a misspelt value than a wish to ignore one.
    plausible = _mentions(scope.line, name.key) > 1 or len(name.key) == 1
    try:
        meaning = typer.infer(name, scope, local.type)
    except WondersmithError:
        if plausible:
            return True
        raise
    fits = meaning.type is NOTHING or local.type.accepts(meaning.type)
    return plausible and not fits and not isinstance(meaning, Const)


def _mentions(line: tree.Line, key: str) -> int:
    words = "".join(c if c.isalnum() or c == "_" else " " for c in line.own_text.lower()).split()
    return words.count(key) + sum(_mentions(child, key) for child in line.children)
