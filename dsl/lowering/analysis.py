"""What must be known of a whole program before any of it is lowered: who calls whom."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from operator import attrgetter
from typing import TypeVar

from wondersmith.dsl.program import code
from wondersmith.dsl.program.behaviour import (
    Action,
    Amendment,
    Effects,
    Procedure,
    Rule,
    Signature,
    Trigger,
)
from wondersmith.dsl.program.operations import OPERATIONS, Cost, Operation, Purity
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program

T = TypeVar("T")

#: A call that leads to more calls than this costs steps.
_MOST_FREE_CALLS = 40
#: The most nodes in a rule that is inlined.
_SMALL = 16


def reach(start: Iterable[T], following: Callable[[T], Iterable[T]]) -> set[T]:
    found = set(start)
    waiting = list(found)
    while waiting:
        for each in following(waiting.pop()):
            if each not in found:
                found.add(each)
                waiting.append(each)
    return found


def uses(node: code.Code, fits: Callable[[Operation], bool]) -> bool:
    return isinstance(node, code.Op) and fits(OPERATIONS[node.name])


class Analysis:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.optimises = os.environ.get("WONDERSMITH_OPTIMISE") != "off"
        self.amendments: dict[Rule, list[Amendment]] = {}
        self.triggers: dict[Procedure, list[Trigger]] = {}
        self.one_offs: list[Procedure] = []
        for effects in dict.fromkeys(program.all_effects()):
            for amendment in effects.amendments:
                self.amendments.setdefault(amendment.rule, []).append(amendment)
            for trigger in effects.triggers:
                self.triggers.setdefault(trigger.event, []).append(trigger)
            self.one_offs += [effects.one_off] if effects.one_off else []
        core, values = program.packs[0], [field.type.empty for field in program.slots]
        #: Stands in for `nothing` where a piece is needed.
        self.nobody = Piece(
            "", core, core.place, program.core(program.kinds, "piece"), Effects(), values=values
        )
        self.own_files = {file for p in program.packs if not p.built_in for file in p.files}
        self.settle = program.core(program.procedures, "settle")
        self.core = cache(self._core)
        self.nodes = cache(self._nodes)
        self.asks = cache(self._asks)
        self.unamended = cache(self._unamended)
        self.always_amending = cache(self._always_amending)
        self._standing = set(program.standing.amendments)
        self._weights: dict[Rule | Procedure, int | None] = {}
        self._charged: set[Rule | Procedure] = set()

    def is_users(self, written: code.Statement | Signature) -> bool:
        return written.place.file in self.own_files

    def _nodes(self, function: Rule | Procedure | Action) -> list[code.Code]:
        return list(code.walk(function.body))

    # Rules

    def _core(self, name: str) -> Rule:
        return self.program.core(self.program.rules, name)

    def _unamended(self, rule: Rule) -> Rule:
        return Rule("", rule.pack, rule.place, rule.parameters, rule.type, rule.body)

    def _asks(self, rule: Rule) -> list[Rule]:
        """The rules that answering `rule` may ask, once for each place that asks."""
        changes = [amendment.change for amendment in self.amendments.get(rule, ())]
        return changes + [node.rule for node in self.nodes(rule) if isinstance(node, code.Ask)]

    def is_small(self, rule: Rule) -> bool:
        """Whether a rule is one short expression, fit to be inlined."""
        nodes = self.nodes(rule)
        return (
            len(rule.body) == 1
            and len(nodes) <= _SMALL
            and not any(isinstance(node, code.Gather) for node in nodes)
            and not any(uses(node, lambda each: each.cost is Cost.HEAVY) for node in nodes)
        )

    def is_limited(self, rule: Rule) -> bool:
        return any(amendment.allowance for amendment in self.amendments.get(rule, ()))

    def is_standing(self, amendment: Amendment) -> bool:
        return amendment in self._standing

    def _always_amending(self, rule: Rule) -> list[Amendment]:
        """A rule's amendments in their order, if no piece has a part in them."""
        amendments = self.amendments.get(rule, [])
        fixed = (self.is_standing(a) and not a.personal and a.only != "this" for a in amendments)
        return sorted(amendments, key=attrgetter("order")) if self.optimises and all(fixed) else []

    def is_charged(self, function: Rule | Procedure) -> bool:
        """Whether calling it costs steps: it recurs, or fans out enough to hide a long run."""
        self._weight(function)
        return function in self._charged

    def _weight(self, function: Rule | Procedure) -> int:
        if function not in self._weights:
            self._weights[function] = None
            called: list[Rule | Procedure] = []
            for node in self.nodes(function):
                called += [node.rule] if isinstance(node, code.Ask) else []
                called += [node.procedure] if isinstance(node, code.Run) else []
            if isinstance(function, Rule):
                called += [each.change for each in self.amendments.get(function, ())]
            self._weights[function] = 1 + sum(map(self._weight, called))
        weight = self._weights[function]
        if weight is None or weight > _MOST_FREE_CALLS:
            self._charged.add(function)
        return 1 if weight is None or function in self._charged else weight

    # Procedures

    def pauses(self, statement: code.Statement) -> bool:
        """Whether a decision can be reached before the statement is done."""
        return any(
            isinstance(node, code.Decide)
            or uses(node, lambda each: each.purity is Purity.PAUSES)
            or any(each in self.pausing for each in self.runs(node))
            for node in code.walk(statement)
        )

    def runs(self, node: code.Code) -> list[Procedure]:
        """The procedures that a node may run at once."""
        if isinstance(node, code.Run) and not node.phase:
            return [node.procedure]
        if isinstance(node, code.Do) and node.operation.name == "apply":
            return self.one_offs
        return []

    @cached_property
    def pausing(self) -> set[Procedure | Action]:
        callers: dict[Procedure | Action, list[Procedure | Action]] = defaultdict(list)
        callers[self.settle] += [action for action in self.program.actions if action.priced]
        for event, triggers in self.triggers.items():
            for trigger in triggers:
                callers[trigger.reaction].append(event)
        deciding = []
        for function in self._everything_run:
            for node in self.nodes(function):
                if isinstance(node, code.Decide):
                    deciding.append(function)
                    for action in node.decision.actions if node.phase else ():
                        callers[action] += [node.phase] if node.phase else []
                elif isinstance(node, code.Run) and node.phase:
                    callers[node.procedure].append(node.phase)
                for procedure in self.runs(node):
                    callers[procedure].append(function)
        return reach(deciding, callers.__getitem__)

    @cached_property
    def fed(self) -> set[Procedure]:
        """The phases for which anything is ever queued."""
        nodes = (node for function in self._everything_run for node in self.nodes(function))
        return {n.phase for n in nodes if isinstance(n, code.Run | code.Decide) and n.phase}

    @cached_property
    def _everything_run(self) -> set[Procedure | Action]:
        program = self.program
        steps = [step for test in program.scenarios for step in test.steps]
        roots: list[Procedure | Action] = [*program.procedures, *program.actions, *self.one_offs]
        roots += [each.reaction for triggers in self.triggers.values() for each in triggers]
        roots += [step.procedure for step in steps if step.procedure]
        return reach(roots, self._calls)

    def _calls(self, function: Procedure | Action) -> list[Procedure]:
        return [node.procedure for node in self.nodes(function) if isinstance(node, code.Run)]
