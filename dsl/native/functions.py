"""Compiles a lowered routine to a function. Every function gives a word, if only 0."""

from typing import Any, NamedTuple

from wondersmith.dsl.lowering.nodes import Amend, Push
from wondersmith.dsl.native.expressions import Expressions, assign, get, interned, row_of
from wondersmith.dsl.native.linker import Linker, Slot, holds_markets
from wondersmith.dsl.native.shared import C
from wondersmith.dsl.native.templates import (
    STACK,
    ZERO,
    choice,
    const,
    load,
    offset,
    sequence,
    store,
)
from wondersmith.dsl.program import code
from wondersmith.dsl.program.behaviour import Rule, Signature
from wondersmith.dsl.program.code import Block, Statement


class Function(NamedTuple):
    arity: int
    #: All of it but its name.
    text: str


def compile_function(
    linker: Linker, tables: dict[tuple[Any, ...], int], declared: Signature
) -> Function:
    routine, value = linker.lowering.routine(declared), Expressions(linker, tables)
    parameters = [value.temporary() for _ in routine.parameters]
    value.locals |= zip(routine.parameters, parameters, strict=True)
    statements, slot = _Statements(linker, value), linker.cache(declared)
    if slot and isinstance(declared, Rule):
        body = statements.cached(declared, slot, routine.body)
    else:
        body = f"{statements.block(routine.body)} {ZERO}"
    declarations = [f"(param {name} i32)" for name in parameters] + ["(result i32)"]
    declarations += [
        f"(local {n} {type})" for n, type in [*value.declared.items()][len(parameters) :]
    ]
    return Function(len(parameters), f"{' '.join(declarations)}\n{body}")


class _Statements:
    def __init__(self, linker: Linker, value: Expressions) -> None:
        self._linker, self._value = linker, value

    def cached(self, rule: Rule, slot: Slot, body: Block) -> str:
        """The slot holds the answer; or, for a rule of more values, its stamp in the memo."""
        value, (*steps, last) = self._value, body
        assert isinstance(last, code.Answer)
        work = sequence(self.block(steps), value(last.value))
        address, held = value.temporary(), value.temporary()
        row = row_of(slot, value(rule.locals[0])) if slot.per_player else ZERO
        found = f"(local.tee {address} (i32.add {const(slot.address)} {row}))"
        known = f"(i32.gt_s (local.tee {held} {load(0, found)}) {const(C.FRESH)})"
        if keys := rule.locals[rule.per_player :]:
            stamp = choice(known, get(held), f"(call $new_stamp {get(address)})")
            first, others = value.key(keys[:1]), value.key(keys[1:])
            return value.remembered(stamp, first, others, interned(work, rule.type))
        keeping = C.KEPT_INTERNED if rule.type.name == "list" else C.KEPT_AS_IT_IS
        keeping = C.NOT_KEPT if holds_markets(rule.type) else keeping
        return choice(known, get(held), f"(call $cache {get(address)} {work} {const(keeping)})")

    def block(self, block: Block) -> str:
        return "\n".join(map(self._statement, block))

    def _statement(self, node: Statement) -> str:
        value, linker = self._value, self._linker
        match node:
            case code.Let():
                return assign(value.name(node.local), value(node.value))
            case code.Store():
                return self._store(node)
            case code.Transfer():
                ends = map(self._location, (node.source, node.target))
                return f"(drop (call $transfer {value(node.pieces)} {' '.join(ends)}))"
            case code.If(condition=code.Op(name="narrating")):
                return ""
            case code.If():
                then, otherwise = self.block(node.then), self.block(node.otherwise)
                return f"(if {value(node.condition)} (then {then}) (else {otherwise}))"
            case code.For():
                return value.loop(value(node.source), value.name(node.local), self.block(node.body))
            case code.While():
                again, body = value.label(), self.block(node.body)
                return f"(loop {again} (if {value(node.condition)} (then {body} (br {again}))))"
            case code.Answer():
                return f"(return {value(node.value)})"
            case code.Run(phase=None):
                given = " ".join(map(value, node.arguments))
                return f"(drop (call {linker.callee(node.procedure)} {given}))"
            case code.Run() | Push():
                phase = node.phase if isinstance(node, code.Run) else None
                where, function = (
                    linker.queues[phase] if phase else STACK,
                    linker.number(node.procedure),
                )
                given = value.list([*map(value, node.arguments)])
                return f"(drop (call $push {const(where)} {const(function)} {given}))"
            case code.Decide():
                decision, values = linker.decision(node.decision), [*map(value, node.arguments)]
                asked = f"{const(decision)} {value(node.seats)} {value.list(values)}"
                queue = linker.queues[node.phase] if node.phase else 0
                return f"(drop (call $ask {asked} {const(queue)}))"
            case Amend():
                return self._amend(node)
        assert isinstance(node, code.Do)
        return f"(drop {value(node.operation)})"

    def _location(self, read: code.Read | None) -> str:
        """A variable's record, a player and a key."""
        if read is None:
            return f"{ZERO} {ZERO} {ZERO}"
        per_player, value = read.variable.per_player, self._value
        player, key = value(read.keys[0]) if per_player else ZERO, value.key(read.keys[per_player:])
        return f"{const(self._linker.location(read.variable))} {player} {key}"

    def _store(self, node: code.Store) -> str:
        variable, value = node.target.variable, self._value(node.value)
        if variable.in_play or variable.keyed or variable in self._linker.machine.piles.periods:
            return f"(drop (call $store {self._location(node.target)} {value}))"
        slot, first = self._linker.slots[variable], self._value.temporary()
        row = row_of(slot, self._value(node.target.keys[0])) if slot.per_player else ZERO
        return f"{assign(first, value)} {store(slot.address, get(first), row)}"

    def _amend(self, node: Amend) -> str:
        value, entry, answer = self._value, self._value.temporary(), self._value.name(node.answer)
        function, me, this, only = (
            load(offset("Entry", each), get(entry)) for each in ("function", "me", "piece", "only")
        )
        values = [get(answer), me, this, *map(value, node.arguments)]
        change = assign(answer, indirect_call(function, values))
        if any(each.only is not None for each in self._linker.analysis.amendments[node.rule]):
            change = f"(if (i32.or (i32.eqz {only}) (i32.eq {only} {values[4]})) (then {change}))"
        index = value.read_slot(self._linker.amendments(node.rule), node.arguments)
        return value.loop(index, entry, change)


def indirect_call(function: str, values: list[str]) -> str:
    return (
        f"(call_indirect (param{' i32' * len(values)}) (result i32) {' '.join(values)} {function})"
    )
