"""Builds Python syntax trees from templates. Templates are ours: a pack's text is never source."""

import ast
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

#: A node; a name of our own making; a number; or several of them, to be spliced into a list.
Hole = ast.AST | str | int | Sequence["Hole"]
_Maker = Callable[[Sequence[Hole]], Any]


def expression(template: str, *holes: Hole) -> ast.expr:
    """`_0`, `_1` and so on stand for the holes."""
    built: ast.expr = _maker(template, "eval")(holes)
    return built


def statements(template: str, *holes: Hole) -> list[ast.stmt]:
    built: list[ast.stmt] = _maker(template, "exec")(holes)
    return built


def function(name: str, parameters: Sequence[str], body: list[ast.stmt], line: int) -> ast.stmt:
    (definition,) = statements("def f(): _0", body)
    assert isinstance(definition, ast.FunctionDef)
    definition.name = name
    definition.args.args = [ast.arg(parameter) for parameter in parameters]
    return at_line([definition], line)[0]


def at_line(block: list[ast.stmt], line: int) -> list[ast.stmt]:
    """Number the statements that have no number yet; their parts inherit it."""
    for statement in block:
        if not hasattr(statement, "lineno"):
            statement.lineno = statement.end_lineno = line
    return block


def module(body: list[ast.stmt]) -> ast.Module:
    """Gives every part its statement's line, as `fix_missing_locations` would, only faster."""
    waiting: list[tuple[Any, int]] = [(statement, 0) for statement in body]
    while waiting:
        node, line = waiting.pop()
        parts = vars(node)
        line = parts.get("lineno", line)
        for part in parts.values():
            if type(part) is list:
                waiting += [(item, line) for item in part if isinstance(item, ast.AST)]
            elif isinstance(part, ast.AST) and part._fields:
                waiting.append((part, line))
        parts.update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
    return ast.Module(body, [])


@cache
def _maker(template: str, mode: str) -> _Maker:
    parsed: Any = ast.parse(template, mode=mode)
    return _compile(parsed.body)


def _compile(node: Any) -> _Maker:
    if isinstance(node, list):
        makers = [_compile(item) for item in node]
        return lambda holes: _spliced([make(holes) for make in makers])
    if isinstance(node, ast.Expr) and (index := _hole_index(node.value)) is not None:
        return lambda holes: holes[index] or ast.Pass()
    if (at := _hole_index(node)) is not None:
        return lambda holes: _node(holes[at], node.ctx)
    if not isinstance(node, ast.AST) or not node._fields:
        return lambda _: node
    fields = [(name, _compile(value)) for name, value in ast.iter_fields(node)]
    return lambda holes: type(node)(**{name: make(holes) for name, make in fields})


def _hole_index(node: Any) -> int | None:
    is_hole = isinstance(node, ast.Name) and node.id[0] == "_" and node.id[1:].isdigit()
    return int(node.id[1:]) if is_hole else None


def _node(hole: Hole, context: ast.expr_context) -> Any:
    if isinstance(hole, str):
        return ast.Name(hole, context)
    if isinstance(hole, int):
        return ast.Constant(hole)
    return hole if isinstance(hole, ast.AST) else [_node(each, context) for each in hole]


def _spliced(items: list[Any]) -> list[Any]:
    return [each for item in items for each in (item if isinstance(item, list) else [item])]
