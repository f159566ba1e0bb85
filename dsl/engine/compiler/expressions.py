"""Compiles typed expressions to Python expressions."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from wondersmith.dsl.engine.compiler import templates as operations
from wondersmith.dsl.engine.compiler.pyast import expression as py
from wondersmith.dsl.engine.runtime.state import is_keyed
from wondersmith.dsl.program import code
from wondersmith.dsl.program.behaviour import Amendment, Rule, Signature, Variable
from wondersmith.dsl.program.code import Const, Expr, Local
from wondersmith.dsl.program.types import PLAYER

if TYPE_CHECKING:
    from wondersmith.dsl.engine.machine import Machine


class Expressions:
    """`replaced` gives the values of a rule's parameters while its body is being written out."""

    def __init__(self, machine: Machine, replaced: Mapping[Local, ast.expr] | None = None) -> None:
        self.machine = machine
        self.linker = machine.linker
        self.replaced = replaced or {}

    def __call__(self, node: Expr) -> ast.expr:
        match node:
            case Const():
                return self.constant(node.value)
            case Local():
                return self.replaced.get(node) or py("_0", self.linker.name(node))
            case code.Read():
                slot, key = self.location(node)
                if not is_keyed(node.variable):
                    return py("S[_0]", slot)
                return py("S[_0].get(_1, _2)", slot, key, self.constant(node.variable.start))
            case code.Ask():
                return self.ask(node.rule, [*map(self, node.arguments)])
            case code.Per():
                return self(node.value)
            case code.Gather():
                return py("(*_0,)", ast.ListComp(self(node.item), self._loops(node)))
        assert isinstance(node, code.Op)
        return self._operation(node)

    def test(self, node: Expr) -> ast.expr:
        """A condition, where Python's own truth will do."""
        match node:
            case code.Op(name="and" | "or", arguments=both):
                return py(operations.TEMPLATES[node.name], *map(self.test, both))
            case code.Op(name="truth", arguments=(inner,)):
                return py("_0 is not EMPTY" if inner.type.name == "bag" else "_0", self(inner))
        return self(node)

    def constant(self, value: Any) -> ast.expr:
        if value is None or isinstance(value, int | str):
            return ast.Constant(value)
        return py("_0", self.linker.constant(value))

    def slot(self, first: int, declared: Signature, arguments: list[ast.expr]) -> ast.expr:
        return py("_0 + _1", first, arguments[0]) if declared.per_player else ast.Constant(first)

    def key(self, declared: Signature, arguments: list[ast.expr]) -> ast.expr:
        keys = arguments[declared.per_player :]
        return keys[0] if len(keys) == 1 else py("(_0,)", keys) if keys else ast.Constant(None)

    def location(self, read: code.Read) -> tuple[ast.expr, ast.expr]:
        variable, keys = read.variable, [*map(self, read.keys)]
        first = self.machine.layout.variables[variable]
        return self.slot(first, variable, keys), self.key(variable, keys)

    def ask(self, rule: Rule, arguments: list[ast.expr]) -> ast.expr:
        """A call, unless the answer can be read from a cache or the rule written out in place."""
        analysis, layout = self.machine.analysis, self.machine.layout
        call = py("_0(S, _1)", self.linker.reference(rule), arguments)
        if not all(map(_is_cheap, arguments)):
            return call
        if rule in layout.caches:
            slot = self.slot(layout.caches[rule], rule, arguments)
            if len(arguments) == rule.per_player:
                return py("S[_0][None] if S[_0] else _1", slot, call)
            key = self.key(rule, arguments)
            return py("S[_0][_1] if _1 in (S[_0] or ()) else _2", slot, key, call)
        if not analysis.is_small(rule) or analysis.is_charged(rule):
            return call
        start = self._written_out(rule, arguments)
        if rule not in layout.amendments:
            return start
        match analysis.always_amending(rule):
            case []:
                slot = self.slot(layout.amendments[rule], rule, arguments)
                return py("_1 if S[_0] else _2", slot, call, start)
            case [Amendment(only=None, change=change)] if isinstance(start, ast.Constant):
                return self.ask(change, _outside_pieces(start, arguments))
        return call

    def amend(self, standing: Amendment, so_far: ast.expr, arguments: list[ast.expr]) -> ast.expr:
        charged = self.machine.analysis.is_charged(standing.change)
        write = self.ask if charged else self._written_out
        return write(standing.change, _outside_pieces(so_far, arguments))

    def _written_out(self, rule: Rule, arguments: list[ast.expr]) -> ast.expr:
        (answer,) = rule.body
        assert isinstance(answer, code.Answer)
        inline = Expressions(self.machine, dict(zip(rule.locals, arguments, strict=True)))
        return inline(answer.value)

    def is_brief(self, source: Expr, *repeated: object) -> bool:
        """Whether a loop is too short, and its body too quick, to be worth charging for."""
        match source:
            case code.Op(name="list", arguments=(_,)):
                return True
            case code.Op(name="players") | code.Read(variable=Variable(in_play=True)):
                return self.machine.analysis.is_quick(*repeated)
        return False

    def _loops(self, node: code.Gather) -> list[ast.comprehension]:
        loops = []
        for at, each in enumerate(node.loops):
            brief = self.is_brief(each.source, node.item, each.condition, node.loops[at + 1 :])
            source = py("_0" if brief else "paced(S, _0)", self(each.source))
            target = ast.Name(self.linker.name(each.local), ast.Store())
            tests = [self.test(each.condition)] if each.condition else []
            loops.append(ast.comprehension(target, source, tests, 0))
        return loops

    def _operation(self, node: code.Op) -> ast.expr:
        if node.name == "format":
            return py("sentence(_0)", [*map(self._told, node.arguments)])
        if node.name == "truth":
            return py("not not _0", self.test(node))
        if node.name in ("if", "not"):
            test, *branches = node.arguments
            return py(operations.TEMPLATES[node.name], self.test(test), *map(self, branches))
        match node:
            case code.Op(arguments=(code.Gather() as items,)) if node.name in operations.LAZILY:
                lazily = ast.GeneratorExp(self(items.item), self._loops(items))
                return py(operations.LAZILY[node.name], lazily, self.constant(node.type.empty))
        arguments = [*map(self if node.name in operations.QUICK else self._charged, node.arguments)]
        if node.name == "join" and all(map(_is_literal, node.arguments)):
            return py("_0 + _1", *arguments)
        if node.name in ("join", "bag_plus") and self._is_empty(arguments[0], node.type.empty):
            return self._charged(node.arguments[1])
        if node.name == "list":
            return ast.Tuple(arguments, ast.Load())
        if node.name == "spend":
            return py("spend(S, _0)", arguments)
        if node.name in operations.OF_A_PIECE:
            at = operations.OF_A_PIECE[node.name]
            if getattr(arguments[at], "id", None) not in self.linker.certain:
                arguments[at] = py("_0 or nobody", arguments[at])
        if node.name in operations.WITH_DEFAULT:
            arguments.append(self.constant(node.type.empty))
        return py(operations.TEMPLATES[node.name], *arguments)

    def _is_empty(self, value: ast.expr, empty: object) -> bool:
        return isinstance(value, ast.Name) and value.id == self.linker.constant(empty)

    def _charged(self, node: Expr) -> ast.expr:
        """A value that is about to be gone through. If it may be a long list, that costs steps."""
        match node:
            case code.Read(variable=Variable(in_play=True)) | code.Gather():
                return self(node)
            case code.Op(name=name) if name in operations.FRESH:
                return self(node)
            case Const(value=tuple() as items) if len(items) <= 100:
                return self(node)
        is_list = node.type.name == "list" and getattr(node, "name", "") != "field"
        value = self(node)
        if not is_list or self._is_empty(value, ()):
            return value
        if isinstance(value, ast.Name):
            return py("_0 if len(_0) <= 100 else short(S, _0)", value)
        return py("short(S, _0)", value)

    def _told(self, part: Expr) -> ast.expr:
        return py("labels(S, _0)", self(part)) if part.type.element is PLAYER else self(part)


def _is_cheap(value: ast.expr) -> bool:
    """Whether a value may be worked out more than once: a name, a constant or a variable."""
    match value:
        case ast.Subscript(value=ast.Name("S"), slice=ast.BinOp(right=seat)):
            return isinstance(seat, ast.Name)
    return isinstance(value, ast.Name | ast.Constant)


def _outside_pieces(so_far: ast.expr, arguments: list[ast.expr]) -> list[ast.expr]:
    """The values for an amendment that has no `me` and no `this`."""
    return [so_far, ast.Constant(None), ast.Constant(None), *arguments]


def _is_literal(items: Expr) -> bool:
    """Whether a list is made on the spot, and so was charged for."""
    return isinstance(items, code.Gather) or (isinstance(items, code.Op) and items.name == "list")
