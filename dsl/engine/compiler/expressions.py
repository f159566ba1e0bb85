"""Compiles lowered expressions to Python expressions."""

import ast
import re
from functools import cache

from wondersmith.dsl.engine.compiler.linker import Linker
from wondersmith.dsl.engine.compiler.pyast import Hole
from wondersmith.dsl.engine.compiler.pyast import expression as py
from wondersmith.dsl.engine.compiler.templates import LAZILY, templates
from wondersmith.dsl.engine.runtime.services import Runtime
from wondersmith.dsl.engine.runtime.state import Value
from wondersmith.dsl.lowering.expressions import SHORT
from wondersmith.dsl.program import code
from wondersmith.dsl.program.bags import EMPTY
from wondersmith.dsl.program.behaviour import Signature
from wondersmith.dsl.program.code import Const, Expr, Local, Op
from wondersmith.dsl.program.operations import OPERATIONS

_NAMED_HOLES = ("_a", "_b", "_c", "_rest", "_empty", "_slot")


@cache
def _numbered(template: str, values: int) -> str:
    """The named holes are numbered on from the operation's values."""
    return re.sub(r"\b_[a-z]+", lambda found: f"_{values + _NAMED_HOLES.index(found[0])}", template)


class Expressions:
    def __init__(self, runtime: Runtime, linker: Linker) -> None:
        self._layout = layout = runtime.layout
        self._linker, self._templates = linker, templates(runtime)
        self._slots: dict[object, int] = {**layout.amendments, **layout.queues, **layout.triggers}  # type: ignore[dict-item]

    def __call__(self, node: Expr) -> ast.expr:
        match node:
            case Const():
                return self.constant(node.value)
            case Local():
                return py("_0", self._linker.name(node))
            case code.Read():
                slot, key = self.location(node)
                if not node.variable.keyed:
                    return py("V[_0]", slot)
                return py("V[_0].get(_1, _2)", slot, key, self.constant(node.variable.start))
            case code.Ask():
                return self._ask(node)
            case code.Gather():
                return py("(*_0,)", ast.ListComp(self(node.item), self._loops(node)))
        assert isinstance(node, Op)
        return self._shortcut(node) or self._operation(node)

    def test(self, node: Expr) -> ast.expr:
        """A condition, where Python's own truth will do."""
        match node:
            case Op(name="and" | "or", arguments=both):
                return py(f"_0 {node.name} _1", *map(self.test, both))
            case Op(name="truth", arguments=(inner,)) if inner.type.name == "bag":
                return py("_0 is not _1", self(inner), self.constant(EMPTY))
            case Op(name="truth", arguments=(inner,)):
                return self(inner)
        return self(node)

    def constant(self, value: Value) -> ast.expr:
        if value is None or isinstance(value, int | str):
            return ast.Constant(value)
        return py("_0", self._linker.constant(value))

    def slot(self, first: int, declared: Signature, values: tuple[Expr, ...]) -> ast.expr:
        return py("_0 + _1", first, self(values[0])) if declared.per_player else ast.Constant(first)

    def key(self, declared: Signature, values: tuple[Expr, ...]) -> ast.expr:
        keys = [*map(self, values[declared.per_player :])]
        return keys[0] if len(keys) == 1 else py("(_0,)", keys) if keys else ast.Constant(None)

    def location(self, read: code.Read) -> tuple[ast.expr, ast.expr]:
        variable, first = read.variable, self._layout.variables[read.variable]
        return self.slot(first, variable, read.keys), self.key(variable, read.keys)

    def _ask(self, node: code.Ask) -> ast.expr:
        """A call, unless the answer can be read from a cache."""
        rule, values = node.rule, node.arguments
        call = py("_0(S, _1)", self._linker.reference(rule), [*map(self, values)])
        if rule not in self._layout.caches or not all(map(_is_simple, values)):
            return call
        slot = self.slot(self._layout.caches[rule], rule, values)
        if len(values) == rule.per_player:
            return py("V[_0][None] if V[_0] else _1", slot, call)
        return py("V[_0][_1] if _1 in (V[_0] or ()) else _2", slot, self.key(rule, values), call)

    def _loops(self, node: code.Gather) -> list[ast.comprehension]:
        return [
            ast.comprehension(
                ast.Name(self._linker.name(each.local), ast.Store()),
                self(each.source),
                [self.test(each.condition)] if each.condition else [],
                0,
            )
            for each in node.loops
        ]

    def _shortcut(self, node: Op) -> ast.expr | None:
        """Where the common case needs no call."""
        match node.name, node.arguments:
            case "truth", _:
                return py("not not _0", self.test(node))
            case "if" | "not", (test, *branches):
                return py(self._templates[node.name].text, self.test(test), *map(self, branches))
            case name, (code.Gather() as items,) if name in LAZILY:
                lazily = ast.GeneratorExp(self(items.item), self._loops(items))
                return py(LAZILY[name], lazily, self.constant(node.type.empty))
            case "/", (number, Const(value=by)) if by:
                return py("_0 // _1", self(number), by)
            case "seated", (Local() as player,):
                return py("_1 if _0 is None else _0", self(player), self._operation(node))
            case "scanned", (Local() as items,):
                return py("_0 if len(_0) <= _1 else _2", self(items), SHORT, self._operation(node))
            case "amended", (Const(value=rule), player):
                return py("V[_0]", self.slot(self._slots[rule], rule, (player,)))
        return None

    def _operation(self, node: Op) -> ast.expr:
        text, helpers = self._templates[node.name]
        operation = OPERATIONS[node.name]
        fixed = len(operation.parameters) - operation.variadic
        values: list[Hole] = [*map(self, node.arguments)]
        first = node.arguments[0] if "_slot" in text else None
        holes: list[Hole] = [
            *values[:fixed],
            *map(self.constant, (*helpers, None, None, None)[:3]),
            values[fixed:],
            self.constant(node.type.empty),
            self._slots[first.value] if isinstance(first, Const) else 0,
        ]
        return py(_numbered(text, fixed), *holes)


def _is_simple(value: Expr) -> bool:
    """Whether it is quick enough to be worked out again."""
    match value:
        case Op(name="seated", arguments=(Local(),)) | code.Read(keys=() | (Local(),)):
            return True
    return isinstance(value, Local | Const)
