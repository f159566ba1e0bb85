"""Splits a block wherever it can reach a decision.

What follows such a statement becomes a routine of its own, and is pushed on the game's stack with
the locals that it needs. Every other block stays whole.
"""

from typing import NamedTuple

from wondersmith.dsl.errors import Place
from wondersmith.dsl.lowering.analysis import Analysis
from wondersmith.dsl.lowering.nodes import Push, Routine, op
from wondersmith.dsl.program import code
from wondersmith.dsl.program.behaviour import Parameter, Procedure, Signature
from wondersmith.dsl.program.code import Block, Const, Local, Op, Statement
from wondersmith.dsl.program.types import NUMBER


class _Next(NamedTuple):
    procedure: Procedure
    #: The head of a loop is reached through the game's stack, so that the host's does not grow.
    loops: bool = False


class Splitter:
    def __init__(self, analysis: Analysis, routines: dict[Signature, Routine]) -> None:
        """The routines that it makes are added to `routines`."""
        self._analysis, self._routines = analysis, routines

    def split(self, block: Block, known: list[Local], then: _Next | None = None) -> Block:
        """`known` are the locals that have a value where the block starts."""
        done: Block = []
        for at, statement in enumerate(block):
            if self._analysis.pauses(statement):
                if rest := block[at + 1 :]:
                    after = _Next(self._declare(rest[0].place, known, rest, then))
                    self._define(after, self.split(rest, after.procedure.locals, then))
                    then = after
                return done + self._paused(statement, known, then)
            done.append(statement)
            if isinstance(statement, code.Let):
                known = [*known, statement.local]
        return done + _go_on(then)

    def _paused(self, node: Statement, known: list[Local], then: _Next | None) -> Block:
        place = node.place
        match node:
            case code.If():
                one, other = (self.split(each, known, then) for each in (node.then, node.otherwise))
                return [code.If(place, node.condition, one, other)]
            case code.While():
                return self._loop(node, known, then)
            case code.For():
                items, at = Local(node.source.type, "items"), Local(NUMBER, "at")
                step = [
                    code.Let(place, at, op("+", at, Const(NUMBER, 1))),
                    code.Let(place, node.local, Op(node.local.type, "item", (items, at))),
                ]
                loop = code.While(place, op("<", at, op("count", items)), step + node.body)
                start = [code.Let(place, items, node.source), code.Let(place, at, Const(NUMBER, 0))]
                return [*start, *self._loop(loop, [*known, items, at], then)]
        return [*_push(then), node]

    def _loop(self, node: code.While, known: list[Local], then: _Next | None) -> Block:
        head = _Next(self._declare(node.place, known, [node], then), loops=True)
        body = self.split(node.body, head.procedure.locals, head)
        self._define(head, [code.If(node.place, node.condition, body, _go_on(then))])
        return _push(head)

    def _declare(
        self, place: Place, known: list[Local], block: Block, then: _Next | None
    ) -> Procedure:
        used = {*code.walk(block), *(then.procedure.locals if then else ())}
        parameters = [Parameter(local) for local in dict.fromkeys(known) if local in used]
        return Procedure("", self._analysis.program.packs[0], place, parameters)

    def _define(self, part: _Next, body: Block) -> None:
        self._routines[part.procedure] = Routine(part.procedure.locals, body, part.procedure.place)


def _push(then: _Next | None) -> Block:
    return [Push(then.procedure.place, then.procedure, (*then.procedure.locals,))] if then else []


def _go_on(then: _Next | None) -> Block:
    if then and not then.loops:
        return [code.Run(then.procedure.place, then.procedure, (*then.procedure.locals,))]
    return _push(then)
