"""Spares a block the calls that the loaded packs give no reason to make.

The built-in rules are cut into many small procedures, so that a designer can react to any of them.
Those that nobody reacts to are dropped if they do nothing, and inlined if they are short. A
designer's own lines stay as they are, so that a fault in one shows, and is traced to it.
"""

from collections.abc import Callable
from dataclasses import replace

from wondersmith.dsl.lowering.analysis import Analysis
from wondersmith.dsl.lowering.nodes import do, named, op
from wondersmith.dsl.program import code
from wondersmith.dsl.program.behaviour import Procedure
from wondersmith.dsl.program.code import Block, Statement

#: The most nodes in a procedure that is inlined.
_SHORT = 24


class Inliner:
    def __init__(self, analysis: Analysis, queued: Callable[[code.Run], code.Run]) -> None:
        """`queued` has the last word on each call that waits for a phase."""
        self._analysis, self._queued = analysis, queued
        self._bodies: dict[Procedure, Block | None] = {}

    def __call__(self, block: Block) -> Block:
        return [each for statement in block for each in self._statement(statement)]

    def draining(self, phase: Procedure) -> Block:
        """Does what waits for a phase."""
        if not phase.phase or phase not in self._analysis.fed:
            return []
        name = "drain" if phase in self._analysis.pausing else "drain_now"
        drain = do(phase.place, name, named(phase))
        return [code.If(phase.place, op("has_queued", named(phase)), [drain], [])]

    def _body(self, procedure: Procedure) -> Block | None:
        """None for a procedure that is being inlined already, and so runs itself."""
        if procedure not in self._bodies:
            self._bodies[procedure] = None
            self._bodies[procedure] = self(procedure.body) + self.draining(procedure)
        return self._bodies[procedure]

    def _statement(self, node: Statement) -> Block:
        match node:
            case code.Run():
                return self._run(node)
            case code.If():
                then, otherwise = self(node.then), self(node.otherwise)
                needed = then or otherwise or self._analysis.is_users(node)
                return [replace(node, then=then, otherwise=otherwise)] if needed else []
            case code.For() | code.While():
                return [replace(node, body=self(node.body))]
            case code.Do(operation=code.Op(name="spend", arguments=(code.Const() as rule, *_))):
                return [node] if self._analysis.is_limited(rule.value) else []
        return [node]

    def _run(self, node: code.Run) -> Block:
        analysis, procedure, call = self._analysis, node.procedure, self._queued(node)
        if not analysis.optimises or procedure in analysis.triggers:
            return [call]
        body = None if analysis.is_charged(procedure) else self._body(procedure)
        if body is None or analysis.is_users(node) or analysis.is_users(procedure):
            return [call]
        if node.phase:
            match procedure.body:
                case [code.Run(phase=None) as inner] if {*inner.arguments} <= {*node.arguments}:
                    return [self._queued(replace(inner, phase=node.phase))] if body else []
        elif sum(1 for _ in code.walk(body)) <= _SHORT and body:
            values = zip(procedure.locals, node.arguments, strict=True)
            return [code.Let(node.place, *each) for each in values] + body
        return [call] if body else []
