"""Scenario tests: given a table, when these moves, then these facts."""

from wondersmith.dsl.check import move_patterns
from wondersmith.dsl.check.scope import Scope
from wondersmith.dsl.check.statements import Statements
from wondersmith.dsl.errors import WondersmithError, listing
from wondersmith.dsl.program.behaviour import Scenario, Step
from wondersmith.dsl.program.code import Const, Op
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.types import NUMBER, PIECE, PLAYER, TRUTH
from wondersmith.dsl.syntax import tree

_COMPARISONS = {"==": "", "<": "less than ", "<=": "at most ", ">": "more than ", ">=": "at least "}


def scenario(checker: Statements, name: str, scope: Scope) -> Scenario:
    test = Scenario(name, scope.pack, scope.line.place, None, [])
    inside = scope.but(me=Const(PLAYER, 0), mode="test", holder=name)
    faults = checker.names.faults
    for line in scope.line.children:
        here = inside.but(line=line)
        with checker.names.reporting(here):
            match line.node:
                case tree.Field(name=tree.Name(key="players"), value=tree.Node() as value):
                    test.players = _players(checker, value, here)
                case tree.Field(name=tree.Name(key="piece"), value=tree.Node() as value):
                    piece = checker.typer.constant(value, PIECE, here)
                    test.piece = piece if isinstance(piece, Piece) else None
                case tree.Field(name=tree.Name(key="defined"), value=tree.Text(value=text)):
                    if test.piece is None:
                        raise here.fault("missing", "A line 'piece:' must come before this one.")
                    test.definition.append(text)
                case _:
                    test.steps.append(_step(checker, here))
    if faults == checker.names.faults and not any(step.fact for step in test.steps):
        raise scope.fault(
            "missing", "This test expects nothing: add a line that starts with 'then'."
        )
    return test


def _players(checker: Statements, node: tree.Node, scope: Scope) -> int:
    count = checker.typer.constant(node, NUMBER, scope)
    assert isinstance(count, int)
    return count


def _step(checker: Statements, scope: Scope) -> Step:
    line, typer = scope.line, checker.typer
    step = Step(line.locate(line.node.at), given=line.clause.step == "given")
    if line.clause.step == "then":
        scope.refuse_body()
        fact = typer.check(line.node, TRUTH, scope)
        step.fact = scope.rule([], fact)
        match fact:
            case Op(name=">", arguments=(Op(name="ways", arguments=(move,)), Const(value=0))):
                step.allowed = scope.rule([], move)
            case Op(name=name, arguments=sides) if name in _COMPARISONS:
                actual, expected = (scope.rule([], side) for side in sides)
                step.sides, step.comparison = (actual, expected), _COMPARISONS[name]
    elif line.clause.step == "when" and move_patterns.actions_named(typer, line.node, scope):
        step.move = scope.rule([], move_patterns.pattern(typer, line.node, scope))
    elif line.clause.step:
        step.procedure = scope.procedure([], checker.block([line], scope))
    elif isinstance(line.node, tree.Broken):
        raise WondersmithError
    else:
        starts = listing(["'given'", "'when'", "'then'", "'players:'"], "or")
        raise scope.fault("misplaced", f"Each line of a test starts with {starts}.")
    return step
