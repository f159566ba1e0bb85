"""Lowers each rule, procedure, action and decision, with the machinery that surrounds it."""

from wondersmith.dsl.errors import Diagnostic
from wondersmith.dsl.lowering import legal_moves
from wondersmith.dsl.lowering.analysis import Analysis
from wondersmith.dsl.lowering.caching import Caching
from wondersmith.dsl.lowering.continuations import Splitter
from wondersmith.dsl.lowering.cycles import CircularRules, RepeatingTriggers
from wondersmith.dsl.lowering.expressions import Guards
from wondersmith.dsl.lowering.inlining import Inliner
from wondersmith.dsl.lowering.nodes import Amend, Routine, do, named, op
from wondersmith.dsl.program import code
from wondersmith.dsl.program.behaviour import Action, Decision, Procedure, Rule, Signature, Timing
from wondersmith.dsl.program.code import Answer, Block, Const, Expr, If, Let, Local, Op
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.program.types import NOTHING, NUMBER, PIECE

#: The steps that a charged call costs.
_CALL = Const(NUMBER, 10)


class Lowering:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.analysis = analysis = Analysis(program)
        self._circular, self._repeating = CircularRules(analysis), RepeatingTriggers(analysis)
        self.caching = Caching(analysis, self._circular.changes)
        self.variables = program.variables + self._repeating.variables
        self.phases = [each for each in program.procedures if each.phase]
        every = (trigger for triggers in analysis.triggers.values() for trigger in triggers)
        self.events = list(dict.fromkeys((each.event, each.timing) for each in every))
        self._routines: dict[Signature, Routine] = {}
        self._guards = Guards(analysis, self.caching, self._circular.changes)
        self._inline = Inliner(analysis, self._repeating.queued)
        self._split = Splitter(analysis, self._routines).split

    def warnings(self) -> list[Diagnostic]:
        return [*self._circular.warnings(), *self._repeating.warnings()]

    def routine(self, declared: Signature) -> Routine:
        """An action's takes the decision's values, then the payment, then the picks."""
        if declared not in self._routines:
            locals = declared.locals
            match declared:
                case Rule():
                    body = self._rule(declared)
                case Procedure():
                    body = self._split(self._guards.block(self._procedure(declared)), locals)
                case Action():
                    locals += [declared.payment, *declared.picks]
                    body = self._split(self._guards.block(self._action(declared, locals)), locals)
                case Decision():
                    body = self._guards.block(legal_moves.listing(self.analysis, declared))
            self._routines[declared] = Routine(locals, body, declared.place)
        return self._routines[declared]

    def _charge(self, function: Rule | Procedure) -> Block:
        return [do(function.place, "charge", _CALL)] if self.analysis.is_charged(function) else []

    def _rule(self, rule: Rule) -> Block:
        """One that is amended or cached has a single exit: its last statement."""
        analysis, values, place = self.analysis, tuple(rule.locals), rule.place
        if rule in self._circular.changes:
            line = Op(rule.type, "circular", (named(analysis.unamended(rule)), *values))
            return [do(place, "charge", _CALL), Answer(place, line)]
        if rule not in analysis.amendments and rule not in self.caching.cacheable:
            return self._charge(rule) + self._guards.block(self._repeating.body(rule))
        match rule.body:
            case [Answer() as only]:
                start, place = self._guards.value(only.value), only.place
            case _:
                start = code.Ask(rule.type, analysis.unamended(rule), values)
        answer = Local(rule.type, "answer")
        return [*self._charge(rule), *self._amended(rule, Let(place, answer, start))]

    def _amended(self, rule: Rule, start: Let) -> Block:
        answer, values, block = start.local, tuple(rule.locals), list[code.Statement]([start])
        standing = self.analysis.always_amending(rule)
        for each in standing:
            known = isinstance(start.value, Const) and each is standing[0]
            changed: Expr = self._guards.amended(each, start.value if known else answer, values)
            step: code.Statement = Let(each.change.place, answer, changed)
            if each.only is not None:
                step = If(step.place, op("==", values[1], Const(PIECE, each.only)), [step], [])
            block.append(step)
        if rule in self.analysis.amendments and not standing:
            block.append(Amend(rule.place, rule, answer, values))
        return [*block, Answer(rule.place, answer)]

    def _procedure(self, procedure: Procedure) -> Block:
        """Its `before` triggers; its body or what replaces that; its queue; its `on` triggers."""
        place, body = procedure.place, self._inline(self._repeating.body(procedure))
        if (procedure, "instead") in self.events:
            found = Local(NOTHING, "replacement")
            search = op("replacement", named((procedure, "instead")), *procedure.locals)
            instead = [self._dispatch(procedure, "replace", found)]
            body = [Let(place, found, search), If(place, op("truth", found), instead, body)]
        before, after = self._triggers(procedure, "before"), self._triggers(procedure, "on")
        return self._charge(procedure) + before + body + self._inline.draining(procedure) + after

    def _triggers(self, event: Procedure, timing: Timing) -> Block:
        if (event, timing) not in self.events:
            return []
        firing = self._dispatch(event, "fire", named((event, timing)), *event.locals)
        return [If(event.place, op("has_triggers", named((event, timing))), [firing], [])]

    def _dispatch(self, event: Procedure, name: str, *values: Expr) -> code.Statement:
        """Work is done on the spot, or on the game's stack if a decision might interrupt it."""
        return do(event.place, name if event in self.analysis.pausing else f"{name}_now", *values)

    def _action(self, action: Action, locals: list[Local]) -> Block:
        place, player, payment = action.place, locals[0], action.payment
        body: Block = [do(place, "tell", named(action), *locals)]
        if action.priced:
            settling: Block = [
                Let(place, payment, op("from_seat", payment, player)),
                code.Run(place, self.analysis.settle, (player, payment)),
            ]
            body.append(If(place, op("owing", payment), settling, []))
        return self._inline(body + action.body)
