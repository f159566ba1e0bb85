"""What the compiler needs to know about a whole program: what can pause, and what can be cached."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from operator import attrgetter
from typing import NamedTuple, TypeVar

from wondersmith.dsl.engine.compiler.templates import DEAR, UNSTEADY
from wondersmith.dsl.program import code
from wondersmith.dsl.program.behaviour import Action, Amendment, Procedure, Rule, Trigger, Variable
from wondersmith.dsl.program.program import Program

T = TypeVar("T")

_HEAVY = 40
_SMALL = 16
#: Operations that leave work on the stack.
_STACKING = frozenset({"drain", "fire", "defer"})


def reach(start: Iterable[T], following: Callable[[T], Iterable[T]]) -> set[T]:
    found = set(start)
    waiting = list(found)
    while waiting:
        for each in following(waiting.pop()):
            if each not in found:
                found.add(each)
                waiting.append(each)
    return found


class Support(NamedTuple):
    """The rules and piles that a cached answer rests on: its own player's, or anyone's."""

    own: set[Rule | Variable]
    anyones: set[Rule | Variable]


class Analysis:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.amendments: dict[Rule, list[Amendment]] = defaultdict(list)
        self.triggers: dict[Procedure, list[Trigger]] = defaultdict(list)
        self.one_offs: list[Procedure] = []
        for effects in program.all_effects():
            for amendment in effects.amendments:
                self.amendments[amendment.rule].append(amendment)
            for trigger in effects.triggers:
                self.triggers[trigger.event].append(trigger)
            self.one_offs += [effects.one_off] if effects.one_off else []
        self.nodes = cache(self._nodes)
        self.asks = cache(self._asks)
        self.always_amending = cache(self._always_amending)
        self._weights: dict[Rule | Procedure, int | None] = {}
        self._standing = {
            each
            for each in program.standing.amendments
            if not each.personal and each.only != "this"
        }
        self._charged: set[Rule | Procedure] = set()
        self.cached = {rule: self._rests_on(rule) for rule in self._worth_caching()}

    def _nodes(self, function: Rule | Procedure | Action) -> list[code.Code]:
        return list(code.walk(function.body))

    def _asks(self, rule: Rule) -> list[Rule]:
        """The rules that answering `rule` may ask, once for each place that asks."""
        changes = [amendment.change for amendment in self.amendments.get(rule, ())]
        return changes + [node.rule for node in self.nodes(rule) if isinstance(node, code.Ask)]

    def _rests_on(self, rule: Rule) -> Support:
        """Follow what a rule asks, noting whether the question is still about the same player."""
        support = Support(set(), set())
        waiting = [(rule, rule.per_player)]
        followed = set(waiting)
        while waiting:
            asked, same = waiting.pop()
            for source, about_same in self._sources(asked):
                step = source, same and about_same
                (support.own if step[1] else support.anyones).add(source)
                if isinstance(source, Rule) and step not in followed:
                    followed.add((source, step[1]))
                    waiting.append((source, step[1]))
        return support

    def _sources(self, rule: Rule) -> Iterator[tuple[Rule | Variable, bool]]:
        bodies = [(rule, rule.locals[:1])]
        for amendment in self.amendments.get(rule, ()):
            _, me, _, *own = amendment.change.locals
            bodies.append((amendment.change, own[:1] + [me] * amendment.personal))
        for body, player in bodies:
            for node in self.nodes(body):
                if isinstance(node, code.Ask):
                    yield node.rule, node.rule.per_player and node.arguments[0] in player
                elif isinstance(node, code.Read):
                    yield node.variable, node.variable.per_player and node.keys[0] in player

    def _worth_caching(self) -> list[Rule]:
        """Rules whose answers only a piece entering or leaving play can alter."""
        everything = reach(self.program.rules, self.asks)
        askers: dict[Rule, list[Rule]] = defaultdict(list)
        for rule in everything:
            for asked in self.asks(rule):
                askers[asked].append(rule)

        def resting_on(fits: Callable[[code.Code], bool]) -> set[Rule]:
            return reach(
                (r for r in everything if any(map(fits, self.nodes(r)))), askers.__getitem__
            )

        unsteady = resting_on(_is_unsteady)
        # A rule about the piles in play goes stale too often to be kept for each of many values.
        fleeting = resting_on(lambda node: isinstance(node, code.Read))
        return [
            rule
            for rule in self.program.rules
            if rule not in unsteady
            and (rule not in fleeting or _has_few_values(rule))
            and (self._has_work(rule) or not self.is_small(rule))
        ]

    def _has_work(self, rule: Rule) -> bool:
        """A look-up by several values costs as much as passing a question on does."""
        return rule in self.amendments or (len(rule.parameters) < 2 and bool(self.asks(rule)))

    def is_small(self, rule: Rule) -> bool:
        """Whether a rule is one short expression, fit to be written out where it is asked."""
        nodes = self.nodes(rule)
        dear = any(isinstance(n, code.Gather) or _is_among(n, DEAR) for n in nodes)
        return len(rule.body) == 1 and len(nodes) <= _SMALL and not dear

    @staticmethod
    def is_quick(*parts: object) -> bool:
        """Whether some code neither loops nor calls anything that might."""
        slow = code.Each, code.For, code.While, code.Ask, code.Run, code.Do, code.Transfer
        return not any(isinstance(node, slow) for node in code.walk(parts))

    def is_limited(self, rule: Rule) -> bool:
        return any(amendment.allowance for amendment in self.amendments.get(rule, ()))

    def _always_amending(self, rule: Rule) -> list[Amendment]:
        """A rule's amendments in their order, if no piece has a part in them."""
        amendments = self.amendments.get(rule, [])
        return (
            sorted(amendments, key=attrgetter("order")) if self._standing >= {*amendments} else []
        )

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
        if weight is None or weight > _HEAVY:
            self._charged.add(function)
        return 1 if weight is None or function in self._charged else weight

    def pauses(self, statement: code.Statement) -> bool:
        """Whether a decision can be reached before the statement is done."""
        return any(
            isinstance(node, code.Decide)
            or _is_among(node, _STACKING)
            or not self.pausing.isdisjoint(self._runs(node))
            for node in code.walk(statement)
        )

    def _runs(self, node: code.Code) -> list[Procedure]:
        if isinstance(node, code.Run) and not node.phase:
            return [node.procedure]
        if isinstance(node, code.Do) and node.operation.name == "apply":
            return self.one_offs
        return []

    @cached_property
    def pausing(self) -> set[Procedure | Action]:
        program = self.program
        callers: dict[Procedure | Action, list[Procedure | Action]] = defaultdict(list)
        settle = program.core(program.procedures, "settle")
        callers[settle] += [action for action in program.actions if action.priced]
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
                for procedure in self._runs(node):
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


def _has_few_values(rule: Rule) -> bool:
    """Whether it asks of one thing, or of a player and one of a kind's words."""
    match rule.parameters:
        case [_, second]:
            return rule.per_player and bool(second.type.kind and second.type.kind.word)
    return len(rule.parameters) < 2


def _is_unsteady(node: code.Code) -> bool:
    return not node.variable.in_play if isinstance(node, code.Read) else _is_among(node, UNSTEADY)


def _is_among(node: code.Code, operations: frozenset[str]) -> bool:
    return isinstance(node, code.Op) and node.name in operations
