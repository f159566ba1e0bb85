"""Gives each function, slot and record its number or address, when compiled code first needs it.

So a game carries only the indexes and caches that its play can reach.
"""

from collections.abc import Hashable
from functools import cache
from typing import NamedTuple

from wondersmith.dsl.engine.machine import Machine
from wondersmith.dsl.engine.playouts.batch import Numbering
from wondersmith.dsl.engine.playouts.features import hides_first_pick
from wondersmith.dsl.engine.quantities import symbol
from wondersmith.dsl.native.image import Image
from wondersmith.dsl.native.shared import STRUCTURES, C
from wondersmith.dsl.program.behaviour import (
    Action,
    Decision,
    Procedure,
    Rule,
    Signature,
    Timing,
    Variable,
)
from wondersmith.dsl.program.types import MARKET, NUMBER, PLAYER, TRUTH, Type

_ROWS = C.STATE + 4 * STRUCTURES["State"].words


class Slot(NamedTuple):
    #: For one of each player, the first player's.
    address: int
    per_player: bool


class Linker:
    def __init__(self, machine: Machine) -> None:
        self.machine, self.lowering, self.analysis = machine, machine.lowering, machine.analysis
        self.numbering = Numbering.of(machine.program)
        self.image = Image(self.numbering)
        #: The functions to compile, each with whether it is called by name.
        self.functions: dict[Signature, bool] = {}
        self.waiting: list[Signature] = []
        #: Those in the table that the runtime calls through.
        self.table: dict[Signature, int] = {}
        #: The types of the values at each place that makes a text.
        self.formats: list[list[Type]] = []
        self.table_bytes = self.stride = 0
        self.slots = {each: self._take(each.per_player) for each in self.lowering.variables}
        self.variables = {each: self.image.record("Variable") for each in self.slots}
        fed = [phase for phase in self.lowering.phases if phase in self.analysis.fed]
        self.queues = {phase: self._take(False).address for phase in fed}
        self.allowances = {each: n for n, each in enumerate(machine.program.allowances, 1)}
        #: By a rule, or by an event and a timing.
        self.indexes: dict[Hashable, Slot] = {}
        self.caches: dict[Rule, Slot] = {}
        self._cached = {rule for rule in self.lowering.caching.rules if _can_be_kept(rule)}
        self.action, self.decision = cache(self._action), cache(self._decision)
        self._names: dict[Signature, str] = {}

    def _take(self, per_player: bool) -> Slot:
        if per_player:
            self.stride += 4
            return Slot(_ROWS + self.stride - 4, True)
        self.table_bytes += 4
        return Slot(C.STATE - self.table_bytes, False)

    def _want(self, declared: Signature, *, by_name: bool) -> None:
        if declared not in self.functions:
            self.waiting.append(declared)
        self.functions[declared] = self.functions.get(declared, False) or by_name

    def name(self, declared: Signature) -> str:
        return self._names.setdefault(declared, f"$f{len(self._names)}")

    def callee(self, declared: Signature) -> str:
        self._want(declared, by_name=True)
        return self.name(declared)

    def number(self, declared: Signature | None) -> int:
        """Its place in the table."""
        if declared is None:
            return 0
        self._want(declared, by_name=False)
        return self.table.setdefault(declared, C.FIRST_FUNCTION + len(self.table))

    def amendments(self, rule: Rule) -> Slot:
        if rule not in self.indexes:
            self.indexes[rule] = self._take(rule.per_player)
            for each in self.analysis.amendments.get(rule, ()):
                self.number(each.change)
        return self.indexes[rule]

    def triggers(self, event: tuple[Procedure, Timing]) -> Slot:
        if event not in self.indexes:
            self.indexes[event] = self._take(False)
            for each in self.analysis.triggers[event[0]]:
                if each.timing == event[1]:
                    self.number(each.applies), self.number(each.reaction)
        return self.indexes[event]

    def cache(self, rule: Signature) -> Slot | None:
        if not isinstance(rule, Rule) or rule not in self._cached:
            return None
        if rule not in self.caches:
            self.caches[rule] = self._take(rule.per_player)
        return self.caches[rule]

    def _action(self, action: Action) -> int:
        kinds = {PLAYER: C.PLAYER_PICK, NUMBER: C.NUMBER_PICK, TRUTH: C.NUMBER_PICK}
        picks = [
            self.image.record(
                "Pick",
                kind=C.PIECE_PICK
                if each.type.name == "piece"
                else kinds.get(each.type, C.OTHER_PICK),
                symbol=symbol(f"{action.name} {each.name}"),
            )
            for each in action.picks
        ]
        return self.image.record(
            "Action",
            function=self.number(action),
            at_once=action.at_once,
            parameters=len(action.parameters),
            symbol=symbol(action.name),
            picks=self.image.intern(picks),
            hides_first=hides_first_pick(action),
            alone=any(each.actions == [action] for each in self.machine.program.decisions),
        )

    def _decision(self, decision: Decision) -> int:
        return self.image.record(
            "Decision",
            listing=self.number(decision),
            lapses=decision.lapses,
            skip=self.action(decision.skip) if decision.skip else 0,
            symbol=symbol(decision.name),
        )

    def location(self, variable: Variable | None) -> int:
        return self.variables[variable] if variable else 0


def holds_markets(type: Type) -> bool:
    """A market lives only as long as its game, and so is never interned."""
    return type is MARKET or bool(type.item and holds_markets(type.item))


def _can_be_kept(rule: Rule) -> bool:
    types = rule.type, *(each.type for each in rule.parameters)
    return len(rule.parameters) == rule.per_player or not any(map(holds_markets, types))
