"""Compiles typed statements to Python functions.

A block that can reach a decision is split there. What follows becomes a function of its own, and
is pushed on the game's stack with the locals that it needs: nothing lives on Python's stack while
a player thinks, which is what makes a game cheap to copy. Every other block stays whole.
"""

from __future__ import annotations

import ast
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from wondersmith.dsl import limits
from wondersmith.dsl.engine.compiler import pyast
from wondersmith.dsl.engine.compiler.expressions import Expressions
from wondersmith.dsl.engine.compiler.pyast import expression as py
from wondersmith.dsl.engine.compiler.pyast import statements as lines
from wondersmith.dsl.engine.compiler.templates import CHANCE
from wondersmith.dsl.engine.runtime.state import is_keyed
from wondersmith.dsl.errors import Place
from wondersmith.dsl.program import code
from wondersmith.dsl.program.behaviour import Procedure, Rule
from wondersmith.dsl.program.code import Block, Statement
from wondersmith.dsl.program.types import NUMBER

if TYPE_CHECKING:
    from wondersmith.dsl.engine.machine import Machine

_NEXT_ITEM = """
if _1 < len(_0):
    _2 = _0[_1]
    _1 += 1
    _3
else:
    _4
"""
PACED = """
S[STEPS_LEFT] -= len(items := _1)
if S[STEPS_LEFT] < 0:
    raise exhausted()
for _0 in items:
    _2
"""
_KEYED = """
S[slot] = held = {**S[(slot := _0)], _1: _2}
if len(held) > 100:
    short(S, held)
"""
_TAKING = """
if S[JOURNAL] is None and _0 in S[_1]:
    rest = [*S[_1]]
    rest.remove(_0)
    S[_1] = (*rest,)
    _2
else:
    _3
"""
_ENTERING = """
if S[JOURNAL] is None and _0:
    _1
    enter(S, _2, _0, _3)
else:
    _4
"""


@dataclass(eq=False)
class Native(Statement):
    """Python that the engine adds around a pack's own statements."""

    python: list[ast.stmt]


class _Resume(NamedTuple):
    function: str
    locals: list[str]
    #: The head of a loop is reached through the game's stack, so that Python's does not grow.
    loops: bool = False


class Blocks:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.linker = machine.linker
        self.value = Expressions(machine)
        self.functions: list[ast.stmt] = []

    def define(self, name: str, locals: list[str], body: list[ast.stmt], place: Place) -> None:
        self.functions.append(pyast.function(name, ["S", *locals], body, self.linker.line(place)))

    def charge(self, function: Rule | Procedure) -> list[ast.stmt]:
        charging = "S[STEPS_LEFT] -= 10\nif S[STEPS_LEFT] < 0: raise exhausted()"
        return lines(charging) if self.machine.analysis.is_charged(function) else []

    def whole(self, block: Block) -> list[ast.stmt]:
        return [each for statement in block for each in self._placed(statement)]

    def split(self, block: Block, locals: list[str], then: _Resume | None = None) -> list[ast.stmt]:
        python: list[ast.stmt] = []
        for at, statement in enumerate(block):
            if self.machine.analysis.pauses(statement):
                if rest := block[at + 1 :]:
                    after = _Resume(self.linker.fresh(), locals)
                    body = self.split(rest, locals, then)
                    self.define(after.function, locals, body, rest[0].place)
                    then = after
                paused = self._paused(statement, locals, then)
                return python + pyast.at_line(paused, self.linker.line(statement.place))
            python += self._placed(statement)
            if isinstance(statement, code.Let):
                locals = [*dict.fromkeys([*locals, self.linker.name(statement.local)])]
        return python + _go_on(then)

    def _paused(self, node: Statement, locals: list[str], then: _Resume | None) -> list[ast.stmt]:
        match node:
            case code.If():
                branches = [self.split(each, locals, then) for each in (node.then, node.otherwise)]
                return lines("if _0: _1\nelse: _2", self.value.test(node.condition), *branches)
            case code.While():
                loop = _Resume(self.linker.fresh(), locals, loops=True)
                test, body = self.value(node.condition), self.split(node.body, locals, loop)
                step = lines("if _0: _1\nelse: _2", test, body, _go_on(then))
                self.define(loop.function, loop.locals, step, node.place)
                return _push(loop)
            case code.For():
                items, at = self.linker.fresh(), self.linker.fresh()
                item = self.linker.name(node.local)
                loop = _Resume(self.linker.fresh(), [*locals, items, at], loops=True)
                body = self.split(node.body, [*dict.fromkeys([*loop.locals, item])], loop)
                step = lines(_NEXT_ITEM, items, at, item, body, _go_on(then))
                self.define(loop.function, loop.locals, step, node.place)
                return lines("_0 = _1\n_2 = 0", items, self.value(node.source), at) + _push(loop)
        return _push(then) + self._statement(node)

    def _placed(self, statement: Statement) -> list[ast.stmt]:
        return pyast.at_line(self._statement(statement), self.linker.line(statement.place))

    def _statement(self, node: Statement) -> list[ast.stmt]:
        value, queues = self.value, self.machine.layout.queues
        match node:
            case code.Let():
                return lines("_0 = _1", self.linker.name(node.local), self._bounded(node.value))
            case code.Store():
                return self._store(node)
            case code.Transfer():
                return self._transfer(node)
            case code.If():
                branches = self.whole(node.then), self.whole(node.otherwise)
                python = lines("if _0: _1\nelse: _2", value.test(node.condition), *branches)
                return lines("if S[JOURNAL] is not None: _0", python) if _tells(node) else python
            case code.For():
                loop = "for _0 in _1: _2" if value.is_brief(node.source, node.body) else PACED
                local = self.linker.name(node.local)
                return lines(loop, local, value(node.source), self.whole(node.body))
            case code.While():
                body = self.whole(node.body)
                return lines("while _0:\n charge(S, 1)\n _1", value(node.condition), body)
            case code.Answer():
                return lines("return _0", value(node.value))
            case code.Run():
                call = self.linker.reference(node.procedure), [*map(value, node.arguments)]
                if node.phase:
                    return lines("S[_2] = (_0, (_1,)), S[_2]", *call, queues[node.phase])
                return lines("_0(S, _1)", *call)
            case code.Decide():
                queue = ast.Constant(queues[node.phase] if node.phase else None)
                asked = value.constant(node.decision), value(node.seats)
                return lines(
                    "ask(S, _0, _1, (_2,), _3)", *asked, [*map(value, node.arguments)], queue
                )
            case code.Do():
                return [ast.Expr(value(node.operation))]
        assert isinstance(node, Native)
        return node.python

    def _transfer(self, node: code.Transfer) -> list[ast.stmt]:
        """The commonest moves of one piece are written out, for when nobody keeps a journal."""
        value, nowhere = self.value, (ast.Constant(None), ast.Constant(None))
        source, target = (value.location(e) if e else nowhere for e in (node.source, node.target))
        general = lines("transfer(S, _0, _1, _2)", value(node.pieces), source, target)
        match node.pieces:
            case code.Op(name="list", arguments=(code.Local() as only,)):
                piece = self.linker.name(only)
            case _:
                return general
        adding = lines("S[_0] += (_1,)", target[0], piece) if node.target else []
        if _is_plain(node.source) and (not node.target or _is_plain(node.target)):
            return lines(_TAKING, piece, source[0], adding, general)
        if not node.source and node.target and node.target.variable.in_play:
            pile = node.target.variable
            if pile.per_player and not is_keyed(pile):
                seat = value(node.target.keys[0])
                return lines(_ENTERING, piece, adding, seat, value.constant(pile), general)
        return general

    def _bounded(self, node: code.Expr) -> ast.expr:
        grows = node.type is NUMBER and isinstance(node, code.Op) and node.name != "*"
        template = "sum_ if -_1 <= (sum_ := _0) <= _1 else bounded(sum_)"
        return py(template, self.value(node), limits.NUMBER) if grows else self.value(node)

    def _store(self, node: code.Store) -> list[ast.stmt]:
        variable, value = node.target.variable, self._bounded(node.value)
        slot, key = self.value.location(node.target)
        if variable.in_play or variable in self.machine.piles.periods:
            return lines("store(S, _0, _1, _2)", slot, key, value)
        if is_keyed(variable):
            return lines(_KEYED, slot, key, value)
        return lines("S[_0] = _1", slot, value)


def _is_plain(pile: code.Read | None) -> bool:
    return pile is not None and not is_keyed(pile.variable) and not pile.variable.in_play


def _tells(node: Statement) -> bool:
    """Whether all that it does is add to the story."""
    if isinstance(node, code.If):
        chancy = any(isinstance(n, code.Op) and n.name in CHANCE for n in code.walk(node.condition))
        return not chancy and all(map(_tells, node.then + node.otherwise))
    return isinstance(node, code.Do) and node.operation.name == "say"


def _push(resume: _Resume | None) -> list[ast.stmt]:
    return lines("S[STACK] = _0, (_1,), S[STACK]", resume.function, resume.locals) if resume else []


def _go_on(resume: _Resume | None) -> list[ast.stmt]:
    if resume and not resume.loops:
        return lines("_0(S, _1)", resume.function, resume.locals)
    return _push(resume)
