"""Spares a block the calls that the loaded packs give no reason to make.

The built-in rules are cut into many small procedures, so that a designer can react to any of them.
Those that nobody reacts to are dropped if they do nothing, and written out in place if short.
A designer's own lines stay as they are, so that a fault in one shows, and is traced to it.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from wondersmith.dsl.program import code
from wondersmith.dsl.program.behaviour import Procedure
from wondersmith.dsl.program.code import Block, Statement
from wondersmith.dsl.program.types import NOTHING, NUMBER, TRUTH

if TYPE_CHECKING:
    from wondersmith.dsl.engine.machine import Machine

_SHORT = 24


class Trimmer:
    def __init__(self, machine: Machine) -> None:
        self.machine, self.analysis = machine, machine.analysis
        self._bodies: dict[Procedure, Block | None] = {}

    def __call__(self, block: Block) -> Block:
        return [each for statement in block for each in self._statement(statement)]

    def _body(self, procedure: Procedure) -> Block | None:
        """None for a procedure that is being trimmed already, and so runs itself."""
        if procedure not in self._bodies:
            self._bodies[procedure] = None
            self._bodies[procedure] = self(procedure.body) + self.queued(procedure)
        return self._bodies[procedure]

    def queued(self, phase: Procedure) -> Block:
        """Does what waits for a phase."""
        if phase not in self.analysis.fed:
            return []
        slot = code.Const(NUMBER, self.machine.layout.queues[phase])
        name = "drain" if phase in self.analysis.pausing else "drain_now"
        drain = code.Do(phase.place, code.Op(NOTHING, name, (slot,)))
        return [code.If(phase.place, code.Op(TRUTH, "waiting", (slot,)), [drain], [])]

    def _statement(self, node: Statement) -> Block:
        match node:
            case code.Run():
                return self._run(node)
            case code.If():
                then, otherwise = self(node.then), self(node.otherwise)
                needed = then or otherwise or self._is_users(node)
                return [replace(node, then=then, otherwise=otherwise)] if needed else []
            case code.For() | code.While():
                return [replace(node, body=self(node.body))]
            case code.Do(operation=code.Op(name="spend", arguments=(code.Const() as rule, *_))):
                return [node] if self.analysis.is_limited(rule.value) else []
        return [node]

    def _run(self, node: code.Run) -> Block:
        procedure = node.procedure
        if procedure in self.analysis.triggers or self.analysis.is_charged(procedure):
            return [node]
        body = self._body(procedure)
        if body is None or self._is_users(node) or self._is_users(procedure):
            return [node]
        if node.phase:
            match procedure.body:
                case [code.Run(phase=None) as call] if {*call.arguments} <= {*node.arguments}:
                    return [replace(call, phase=node.phase)] if body else []
        elif sum(1 for _ in code.walk(body)) <= _SHORT and body:
            values = zip(procedure.locals, node.arguments, strict=True)
            return [code.Let(node.place, *each) for each in values] + body
        return [node] if body else []

    def _is_users(self, written: Statement | Procedure) -> bool:
        return written.place.file in self.machine.linker.own
