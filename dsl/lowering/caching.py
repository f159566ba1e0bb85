"""Which rules' answers are kept, and when they go stale.

A cached rule reads nothing but the piles in play and the amendments in force. Its answer therefore
holds until a piece enters or leaves play, and `stale` says which answers that piece bears on.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from wondersmith.dsl.lowering.analysis import Analysis, reach, uses
from wondersmith.dsl.program import code
from wondersmith.dsl.program.behaviour import Rule, Variable
from wondersmith.dsl.program.operations import Purity


class Stale(NamedTuple):
    """The cached rules that a change at one seat spoils: for that seat, and for every seat."""

    own: list[Rule]
    everyones: list[Rule]


class Caching:
    def __init__(self, analysis: Analysis, circular: Collection[Rule]) -> None:
        """`circular` rules answer by who is asking, so nothing that asks them is kept."""
        self._analysis = analysis
        self.cacheable = set(found := self._worth_caching(circular))
        self.rules = found if analysis.optimises else []
        self._sources = cache(lambda rule: set(self._find_sources(rule)))

    @cached_property
    def _resting(self) -> dict[Rule | Variable, dict[Rule, bool]]:
        """For each rule or pile: the cached rules that rest on it, and whether for one player."""
        resting: dict[Rule | Variable, dict[Rule, bool]] = defaultdict(dict)
        for rule in self.rules:
            start: tuple[Rule | Variable, bool] = rule, rule.per_player
            for source, same in reach([start], self._following):
                resting[source][rule] = same and resting[source].get(rule, True)
        return resting

    def stale(self, changed: Rule | Variable, *, personal: bool) -> Stale:
        stale = Stale([], [])
        for rule, same in self._resting.get(changed, {}).items():
            (stale.own if same and personal else stale.everyones).append(rule)
        return stale

    def _following(self, step: tuple[Rule | Variable, bool]) -> list[tuple[Rule | Variable, bool]]:
        asked, same = step
        sources = self._sources(asked) if isinstance(asked, Rule) else ()
        return [(source, same and about_same) for source, about_same in sources]

    def _find_sources(self, rule: Rule) -> Iterator[tuple[Rule | Variable, bool]]:
        """What a rule asks or reads, and whether that is about the player whom it is asked of."""
        bodies = [(rule, rule.locals[:1])]
        for amendment in self._analysis.amendments.get(rule, ()):
            _, me, _, *own = amendment.change.locals
            bodies.append((amendment.change, own[:1] + [me] * amendment.personal))
        for body, player in bodies:
            for node in self._analysis.nodes(body):
                if isinstance(node, code.Ask):
                    yield node.rule, node.rule.per_player and node.arguments[0] in player
                elif isinstance(node, code.Read):
                    yield node.variable, node.variable.per_player and node.keys[0] in player

    def _worth_caching(self, circular: Collection[Rule]) -> list[Rule]:
        analysis = self._analysis
        everything = reach(analysis.program.rules, analysis.asks)
        askers: dict[Rule, list[Rule]] = defaultdict(list)
        for rule in everything:
            for asked in analysis.asks(rule):
                askers[asked].append(rule)

        def resting_on(fits: Callable[[code.Code], bool], *also: Rule) -> set[Rule]:
            found = (rule for rule in everything if any(map(fits, analysis.nodes(rule))))
            return reach([*found, *also], askers.__getitem__)

        changeable = resting_on(_changes_in_play, *circular)
        # A rule about the piles in play goes stale too often to be kept for each of many values.
        reading = resting_on(lambda node: isinstance(node, code.Read))
        return [
            rule
            for rule in analysis.program.rules
            if rule not in changeable
            and (rule not in reading or _has_few_values(rule))
            and (self._has_work(rule) or not analysis.is_small(rule))
        ]

    def _has_work(self, rule: Rule) -> bool:
        """A look-up by several values costs as much as passing a question on does."""
        asks = bool(self._analysis.asks(rule))
        return rule in self._analysis.amendments or (len(rule.parameters) < 2 and asks)


def _has_few_values(rule: Rule) -> bool:
    """Whether it asks of one thing, or of a player and one of a kind's words."""
    match rule.parameters:
        case [_, second]:
            return rule.per_player and bool(second.type.kind and second.type.kind.word)
    return len(rule.parameters) < 2


def _changes_in_play(node: code.Code) -> bool:
    """Whether its value can change while the pieces in play stay the same."""
    if isinstance(node, code.Read):
        return not node.variable.in_play
    return uses(node, lambda each: each.purity is not Purity.PURE)
