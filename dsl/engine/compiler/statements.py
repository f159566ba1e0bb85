"""Compiles a lowered routine to a Python function."""

import ast

from wondersmith.dsl.engine.compiler import pyast
from wondersmith.dsl.engine.compiler.expressions import Expressions
from wondersmith.dsl.engine.compiler.linker import Linker
from wondersmith.dsl.engine.compiler.pyast import statements as lines
from wondersmith.dsl.engine.runtime.budget import charge
from wondersmith.dsl.engine.runtime.services import Runtime
from wondersmith.dsl.lowering.analysis import uses
from wondersmith.dsl.lowering.nodes import Amend, Push
from wondersmith.dsl.program import code
from wondersmith.dsl.program.behaviour import Rule, Signature
from wondersmith.dsl.program.code import Block, Statement
from wondersmith.dsl.program.operations import Purity

_CACHED = """
known = V[_0]
if known is None:
    known = V[_0] = {}
elif _1 in known:
    return known[_1]
_2
if len(known) < 4096:
    known[_1] = _3
return _3
"""
# The commonest moves of one piece are written out, for when nobody keeps a journal.
_TAKING = """
if S.journal is None and _0 in V[_1]:
    rest = [*V[_1]]
    rest.remove(_0)
    V[_1] = (*rest,)
    _2
else:
    _3
"""
_ENTERING = """
if S.journal is None and _0:
    _1
    _2(S, _3, _0, _4)
else:
    _5
"""
_CHARGED_LOOP = """
S.steps -= len(items := _1)
if S.steps < 0:
    _3(S, 0)
for _0 in items:
    _2
"""


class Compiler:
    def __init__(self, runtime: Runtime, linker: Linker) -> None:
        self._runtime, self._layout, self._linker = runtime, runtime.layout, linker
        self._value = Expressions(runtime, linker)

    def function(self, declared: Signature) -> ast.stmt:
        routine, name = self._runtime.lowering.routine(declared), self._linker.name
        cached = isinstance(declared, Rule) and declared in self._layout.caches
        body = self._cached(declared, routine.body) if cached else self._block(routine.body)
        line, parameters = self._linker.line(routine.place), ["S", *map(name, routine.parameters)]
        return pyast.function(name(declared), parameters, lines("V = S.values") + body, line)

    def _cached(self, rule: Signature, body: Block) -> list[ast.stmt]:
        *work, answer = body
        assert isinstance(answer, code.Answer) and isinstance(rule, Rule)
        slot = self._value.slot(self._layout.caches[rule], rule, (*rule.locals,))
        key = self._value.key(rule, (*rule.locals,))
        return lines(_CACHED, slot, key, self._block(work), self._value(answer.value))

    def _block(self, block: Block) -> list[ast.stmt]:
        placed = (pyast.at_line(self._statement(s), self._linker.line(s.place)) for s in block)
        return [each for statements in placed for each in statements]

    def _statement(self, node: Statement) -> list[ast.stmt]:
        value, name, queues = self._value, self._linker.name, self._layout.queues
        match node:
            case code.Let():
                return lines("_0 = _1", name(node.local), value(node.value))
            case code.Store():
                return self._store(node)
            case code.Transfer():
                return self._transfer(node)
            case code.If():
                branches = self._block(node.then), self._block(node.otherwise)
                return lines("if _0: _1\nelse: _2", value.test(node.condition), *branches)
            case code.For(source=code.Op(name="looped", arguments=(items,))):
                body, check = self._block(node.body), value.constant(charge)
                return lines(_CHARGED_LOOP, name(node.local), value(items), body, check)
            case code.For():
                body = self._block(node.body)
                return lines("for _0 in _1: _2", name(node.local), value(node.source), body)
            case code.While():
                return lines("while _0: _1", value.test(node.condition), self._block(node.body))
            case code.Answer():
                return lines("return _0", value(node.value))
            case code.Run() | Push():
                call = self._linker.reference(node.procedure), [*map(value, node.arguments)]
                if isinstance(node, Push):
                    return lines("S.stack = _0, (_1,), S.stack", *call)
                if node.phase:
                    return lines("V[_2] = _0, (_1,), V[_2]", *call, queues[node.phase])
                return lines("_0(S, _1)", *call)
            case code.Decide():
                ask, decision = map(value.constant, (self._runtime.flow.ask, node.decision))
                values = value(node.seats), [*map(value, node.arguments)]
                queue = ast.Constant(queues[node.phase] if node.phase else None)
                return lines("_0(S, _1, _2, (_3,), _4)", ask, decision, *values, queue)
            case Amend():
                return self._amend(node)
        assert isinstance(node, code.Do)
        return [ast.Expr(value(node.operation))]

    def _amend(self, node: Amend) -> list[ast.stmt]:
        rule, values = node.rule, [*map(self._value, node.arguments)]
        call = "_0 = entry.function(S, _0, entry.me, entry.this, _1)"
        change = lines(call, self._linker.name(node.answer), values)
        if any(each.only is not None for each in self._runtime.analysis.amendments[rule]):
            change = lines("if entry.only is None or entry.only is _0: _1", values[1], change)
        slot = self._value.slot(self._layout.amendments[rule], rule, node.arguments)
        return lines("for entry in V[_0]: _1", slot, change)

    def _store(self, node: code.Store) -> list[ast.stmt]:
        variable, piles = node.target.variable, self._runtime.piles
        (slot, key), value = self._value.location(node.target), self._value(node.value)
        if variable.in_play or variable.keyed or variable in piles.periods:
            return lines("_0(S, _1, _2, _3)", self._value.constant(piles.store), slot, key, value)
        return lines("V[_0] = _1", slot, value)

    def _transfer(self, node: code.Transfer) -> list[ast.stmt]:
        value, nowhere = self._value, (ast.Constant(None), ast.Constant(None))
        source, target = (value.location(e) if e else nowhere for e in (node.source, node.target))
        transfer = value.constant(self._runtime.piles.transfer)
        general = lines("_0(S, _1, _2, _3)", transfer, value(node.pieces), source, target)
        match node.pieces:
            case code.Op(name="list", arguments=(code.Local() as only,)):
                piece = self._linker.name(only)
            case _:
                return general
        adding = lines("V[_0] += (_1,)", target[0], piece) if node.target else []
        if _is_plain(node.source) and (not node.target or _is_plain(node.target)):
            return lines(_TAKING, piece, source[0], adding, general)
        pile = node.target.variable if node.target and not node.source else None
        if node.target and pile and pile.in_play and pile.per_player and not pile.keyed:
            enter, seat = value.constant(self._runtime.amendments.enter), value(node.target.keys[0])
            return lines(_ENTERING, piece, adding, enter, seat, value.constant(pile), general)
        return general


def _is_plain(pile: code.Read | None) -> bool:
    """Whether moving a piece there does no more than change a slot, found without chance."""
    if pile is None or pile.variable.keyed or pile.variable.in_play:
        return False
    return not any(uses(n, lambda each: each.purity is Purity.CHANCE) for n in code.walk(pile))
