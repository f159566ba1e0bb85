"""What lowered code holds, besides the typed program's own nodes."""

from dataclasses import dataclass
from typing import NamedTuple

from wondersmith.dsl.errors import Place
from wondersmith.dsl.program.behaviour import Parameter, Procedure, Rule, Signature
from wondersmith.dsl.program.code import Answer, Block, Const, Do, Expr, Local, Op, Statement
from wondersmith.dsl.program.operations import NAME, OPERATIONS


class Routine(NamedTuple):
    parameters: list[Local]
    body: Block
    place: Place


@dataclass(eq=False)
class Push(Statement):
    """Leaves a call on the game's stack."""

    procedure: Procedure
    arguments: tuple[Expr, ...]


@dataclass(eq=False)
class Amend(Statement):
    """Passes `answer` through the amendments of a rule that are in force."""

    rule: Rule
    answer: Local
    arguments: tuple[Expr, ...]


def op(name: str, *arguments: Expr) -> Op:
    return Op(OPERATIONS[name].result, name, arguments)


def do(place: Place, name: str, *arguments: Expr) -> Do:
    return Do(place, op(name, *arguments))


def named(declared: object) -> Const:
    return Const(NAME, declared)


def rule_for(value: Expr, locals: list[Local], within: Signature) -> Rule:
    """A rule without a name, whose answer is `value`."""
    body: Block = [Answer(within.place, value)]
    return Rule("", within.pack, within.place, [*map(Parameter, locals)], value.type, body)
