"""Gives compiled code its names, compiles it when first needed, and traces a failure to a line."""

import ast
import itertools
from collections.abc import Callable
from functools import cache
from types import CodeType, TracebackType
from typing import Any

from wondersmith.dsl.engine.compiler import pyast
from wondersmith.dsl.engine.runtime.state import Function, PlayError
from wondersmith.dsl.errors import Place, WondersmithError, fault
from wondersmith.dsl.program.behaviour import Signature
from wondersmith.dsl.program.effort import TooLargeError
from wondersmith.dsl.program.pieces import Piece

_FILE = "<wonder>"
#: What running a pack can raise. The last two arise when `nothing` stands for a player or a move.
FAILURES = (PlayError, TooLargeError, ZeroDivisionError, RecursionError, TypeError, AttributeError)


class Linker:
    def __init__(self, compile_one: Callable[[Signature], list[ast.stmt]], own: set[str]) -> None:
        """`own` names the user's files, whose lines are blamed before built-in ones."""
        self.namespace: dict[str, Any] = {}
        #: The names that are sure to hold a piece, never `nothing`.
        self.certain: set[str] = set()
        self._compile = compile_one
        self.own = own
        self._counter = itertools.count()
        self._names: dict[object, str] = {}
        self._constants: dict[int, str] = {}
        self.link: Callable[[Signature], Function] = cache(self._link)
        # A statement's Python line number is the index of its place in this list.
        self._places = [Place("")]
        self._lines: dict[Place, int] = {}

    def fresh(self) -> str:
        return f"n{next(self._counter)}"

    def name(self, thing: object) -> str:
        if thing not in self._names:
            self._names[thing] = self.fresh()
        return self._names[thing]

    def constant(self, value: object) -> str:
        if id(value) not in self._constants:
            name = self._constants[id(value)] = self.fresh()
            self.namespace[name] = value
        return self._constants[id(value)]

    def line(self, place: Place) -> int:
        if place not in self._lines:
            self._lines[place] = len(self._places)
            self._places.append(place)
        return self._lines[place]

    def reference(self, declared: Signature) -> str:
        """The name of a function, which holds a stand-in until the first call compiles it."""
        name = self.name(declared)
        self.namespace.setdefault(name, self.lazy(declared))
        return name

    def lazy(self, declared: Signature) -> Function:
        return lambda *arguments: self.link(declared)(*arguments)

    def _link(self, declared: Signature) -> Function:
        try:
            compiled = compile(pyast.module(self._compile(declared)), _FILE, "exec")
        except (SyntaxError, RecursionError):
            message = "This is too long or too deeply nested. Give some of it a name of its own."
            raise PlayError("limit", message, declared.place) from None
        exec(compiled, self.namespace)
        function: Function = self.namespace[self.name(declared)]
        return function

    def place_of(self, function: Function) -> Place | None:
        body: CodeType | None = getattr(function, "__code__", None)
        return self._places[body.co_firstlineno] if body and body.co_filename == _FILE else None

    def blame(self, error: Exception) -> WondersmithError:
        """The pack's fault that a Python exception stands for. One of our own is raised again."""
        place = getattr(error, "place", None) or self._innermost(error.__traceback__)
        if isinstance(error, PlayError):
            return fault(error.code, str(error), place)
        if isinstance(error, TooLargeError):
            return fault("limit", str(error), place)
        if isinstance(error, ZeroDivisionError):
            return fault("division", "This divides by zero.", place)
        if isinstance(error, RecursionError):
            message = "This sets itself off again and again, and would never end."
            return fault("limit", message, place)
        if place and "NoneType" in str(error):
            return fault("nothing", "A value that is needed here turned out to be nothing.", place)
        raise error

    def _innermost(self, traceback: TracebackType | None) -> Place | None:
        """The user's own line; else a piece of theirs that was in hand; else a built-in line."""
        places, pieces = [], []
        while traceback:
            frame = traceback.tb_frame
            if frame.f_code.co_filename == _FILE:
                places.append(self._places[traceback.tb_lineno])
                pieces = [each.blame for each in frame.f_locals.values() if isinstance(each, Piece)]
            traceback = traceback.tb_next
        own = [place for place in (*pieces[-1:], *places) if place.file in self.own]
        return (own or places)[-1] if places else None
