"""Compiles a rule: its own answer, then its amendments, behind a cache if it has one."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from wondersmith.dsl.engine.compiler import pyast
from wondersmith.dsl.engine.compiler.pyast import expression as py
from wondersmith.dsl.engine.compiler.pyast import statements as lines
from wondersmith.dsl.program.behaviour import Amendment, Rule

if TYPE_CHECKING:
    from wondersmith.dsl.engine.compiler.blocks import Blocks

_BY_PIECES = """
for _, me, change, this, only, _ in S[_0]:
    _1
"""
_KEYED = """
known = S[_0]
if known is None:
    known = S[_0] = {}
elif _1 in known:
    return known[_1]
_2
if len(known) < 4096:
    known[_1] = answer
"""
_UNKEYED = """
known = S[_0]
if known:
    return known[None]
_1
if known is None:
    S[_0] = {None: answer}
else:
    known[None] = answer
"""


class Answers:
    def __init__(self, blocks: Blocks, rule: Rule) -> None:
        self.blocks, self.rule, self.value = blocks, rule, blocks.value
        self.linker, self.layout = blocks.linker, blocks.machine.layout
        self.locals = [*map(self.linker.name, rule.locals)]
        self.arguments = [py("_0", name) for name in self.locals]

    def body(self) -> list[ast.stmt]:
        rule, own = self.rule, self.blocks.whole(self.rule.body)
        charge = self.blocks.charge(rule)
        if rule not in self.layout.amendments and rule not in self.layout.caches:
            return charge + own
        body = charge + self._amended(own)
        if rule in self.layout.caches:
            slot = self.value.slot(self.layout.caches[rule], rule, self.arguments)
            if len(self.arguments) > rule.per_player:
                body = lines(_KEYED, slot, self.value.key(rule, self.arguments), body)
            else:
                body = lines(_UNKEYED, slot, body)
        return body + lines("return answer")

    def _amended(self, own: list[ast.stmt]) -> list[ast.stmt]:
        standing = self.blocks.machine.analysis.always_amending(self.rule)
        match own, standing:
            case [ast.Return(value=ast.Name() as start)], [Amendment(only=None) as first, *rest]:
                opening, standing = self._standing(first, start), rest
            case [ast.Return(value=ast.expr() as start) as only], _:
                opening = pyast.at_line(lines("answer = _0", start), only.lineno)
            case _:
                helper = self.linker.fresh()
                self.blocks.define(helper, self.locals, own, self.rule.place)
                opening = lines("answer = _0(S, _1)", helper, self.locals)
        later = [line for each in standing for line in self._standing(each, py("answer"))]
        return opening + later + self._by_pieces()

    def _by_pieces(self) -> list[ast.stmt]:
        analysis = self.blocks.machine.analysis
        if self.rule not in self.layout.amendments or analysis.always_amending(self.rule):
            return []
        change = lines("answer = change(S, answer, me, this, _0)", self.locals)
        if any(each.only is not None for each in analysis.amendments[self.rule]):
            change = lines("if only is None or only is _0: _1", self.arguments[1], change)
        slot = self.value.slot(self.layout.amendments[self.rule], self.rule, self.arguments)
        return lines(_BY_PIECES, slot, change)

    def _standing(self, amendment: Amendment, so_far: ast.expr) -> list[ast.stmt]:
        block = lines("answer = _0", self.value.amend(amendment, so_far, self.arguments))
        if amendment.only is not None:
            only = self.value.constant(amendment.only)
            block = lines("if _0 is _1: _2", self.arguments[1], only, block)
        return pyast.at_line(block, self.linker.line(amendment.change.place))
