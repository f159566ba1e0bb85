"""Keeps the parser's tables and the built-in packs' clauses in the user's cache, as JSON.

Making them takes most of the time of a command that loads once.
"""

from collections.abc import Callable, Iterable
from functools import cache as once
from importlib.resources import files
from typing import Any

import lark
from lark.grammar import Rule
from lark.lexer import TerminalDef

from wondersmith.dsl import cache
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.builder import Builder

_SECTION = "syntax"
Clauses = tuple[tree.Clause, ...]


@once
def line_parser() -> lark.Lark:
    """Lark's own cache is a pickle, which would run whatever was put in its file."""
    tables = _stored(["tables"], _tables)
    data, memo = tables["data"], _numbered(tables["memo"])
    table = data["parser"]["parser"]
    table["tokens"] = _numbered(table["tokens"])
    table["states"] = {int(state): _numbered(row) for state, row in table["states"].items()}
    data["options"]["transformer"] = Builder()
    return lark.Lark.load({"data": data, "memo": memo})


def clauses_of(codes: Iterable[str], parse: Callable[[str], Clauses]) -> dict[str, Clauses]:
    """What `parse` gives for each line of a file that seldom changes."""
    codes = list(dict.fromkeys(codes))
    stored = _stored(["clauses", codes], lambda: [_plain(parse(code)) for code in codes])
    return dict(zip(codes, map(_restored, stored), strict=True))


def _stored(what: list[object], make: Callable[[], Any]) -> Any:
    key = cache.digest(_version(), what)
    if (value := cache.read(key, _SECTION)) is None:
        cache.write(key, value := make(), _SECTION)
    return value


@once
def _version() -> str:
    names = ("grammar.lark", "builder.py", "tree.py", "stored_parses.py")
    return cache.digest(lark.__version__, *map(_source, names))


def _source(name: str) -> str:
    return files("wondersmith.dsl.syntax").joinpath(name).read_text("utf-8")


def _tables() -> dict[str, Any]:
    parser = lark.Lark(_source("grammar.lark"), parser="lalr", start="line")
    data, memo = parser.memo_serialize([TerminalDef, Rule])
    return {"data": data, "memo": memo}


def _numbered(table: dict[str, Any]) -> dict[int, Any]:
    """JSON's keys are texts."""
    return {int(key): value for key, value in table.items()}


def _plain(value: object) -> object:
    """A node is its class's name and its fields; a tuple is "" and its items."""
    if isinstance(value, tuple):
        return ["", *map(_plain, value)]
    if isinstance(value, tree.Node | tree.Clause):
        return [type(value).__name__, *map(_plain, vars(value).values())]
    return value


def _restored(value: list[Any]) -> Any:
    name, *parts = [_restored(each) if type(each) is list else each for each in value]
    return _CLASSES[name](*parts) if name else tuple(parts)


_STORED: list[type] = [tree.Clause, *tree.Node.__subclasses__()]
_CLASSES = {each.__name__: each for each in _STORED}
