"""Compiles each rule, procedure, action and decision, with the machinery that surrounds it."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from wondersmith.dsl.engine.compiler.blocks import Blocks, Native
from wondersmith.dsl.engine.compiler.legal_moves import Listing
from wondersmith.dsl.engine.compiler.pyast import statements as lines
from wondersmith.dsl.engine.compiler.rules import Answers
from wondersmith.dsl.program import code
from wondersmith.dsl.program.behaviour import Action, Decision, Procedure, Rule, Signature, Timing
from wondersmith.dsl.program.code import Block
from wondersmith.dsl.program.types import NOTHING, NUMBER, TRUTH

if TYPE_CHECKING:
    from wondersmith.dsl.engine.machine import Machine


def compile_function(machine: Machine, declared: Signature) -> list[ast.stmt]:
    compiler = _Functions(machine, declared)
    match declared:
        case Rule():
            compiler.rule(declared)
        case Procedure():
            compiler.procedure(declared)
        case Action():
            compiler.action(declared)
        case Decision():
            compiler.decision(declared)
    return compiler.blocks.functions


class _Functions:
    def __init__(self, machine: Machine, declared: Signature) -> None:
        self.machine, self.layout, self.linker = machine, machine.layout, machine.linker
        self.blocks = Blocks(machine)
        self.value = self.blocks.value
        self.name = self.linker.name(declared)
        self.place = declared.place
        self.locals = [*map(self.linker.name, declared.locals)]

    def rule(self, rule: Rule) -> None:
        self.blocks.define(self.name, self.locals, Answers(self.blocks, rule).body(), self.place)

    def procedure(self, procedure: Procedure) -> None:
        """Its `before` triggers; its body or what replaces that; its queue; its `on` triggers."""
        body = self.machine.trim(procedure.body)
        if slot := self.layout.triggers.get((procedure, "instead")):
            found = lines("instead = replacement(S, _0, (_1,))", slot, self.locals)
            instead = [self._dispatch(procedure, "defer")]
            replaced = code.Op(TRUTH, "replaced", ())
            body = [Native(self.place, found), code.If(self.place, replaced, instead, body)]
        body = body + self.machine.trim.queued(procedure)
        body = [*self._triggers(procedure, "before"), *body, *self._triggers(procedure, "on")]
        python = self.blocks.charge(procedure) + self.blocks.split(body, self.locals)
        self.blocks.define(self.name, self.locals, python, self.place)

    def _triggers(self, event: Procedure, timing: Timing) -> Block:
        if (event, timing) not in self.layout.triggers:
            return []
        slot = code.Const(NUMBER, self.layout.triggers[event, timing])
        firing = self._dispatch(event, "fire", slot, code.Op(NOTHING, "list", (*event.locals,)))
        return [code.If(self.place, code.Op(TRUTH, "waiting", (slot,)), [firing], [])]

    def _dispatch(self, event: Procedure, name: str, *values: code.Expr) -> code.Statement:
        """Work is done on the spot, or on the game's stack if a decision might interrupt it."""
        name = name if event in self.machine.analysis.pausing else f"{name}_now"
        return code.Do(self.place, code.Op(NOTHING, name, values))

    def action(self, action: Action) -> None:
        """Takes the decision's values, then the payment and the picks."""
        player, payment = self.locals[0], self.linker.name(action.payment)
        locals = [*self.locals, payment, *map(self.linker.name, action.picks)]
        telling = "S[JOURNAL] is None or tell(S, _0, _1)"
        body: Block = [Native(self.place, lines(telling, self.value.constant(action), locals))]
        if action.priced:
            program = self.machine.program
            settle = program.core(program.procedures, "settle")
            seated = lines("_0 = turned(_0, _1, len(S[PLAYERS]))", payment, player)
            settling = code.Run(self.place, settle, (action.locals[0], action.payment))
            owing = code.Op(TRUTH, "owing", (action.payment,))
            body += [code.If(self.place, owing, [Native(self.place, seated), settling], [])]
        python = self.blocks.split(self.machine.trim(body + action.body), locals)
        self.blocks.define(self.name, locals, python, self.place)

    def decision(self, decision: Decision) -> None:
        body = Listing(self.machine, decision).body()
        self.blocks.define(self.name, self.locals, body, self.place)
