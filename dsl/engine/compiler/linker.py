"""Gives compiled code its names, compiles it when first needed, and traces a failure to a line."""

import ast
import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from types import CodeType, TracebackType
from typing import Any

from wondersmith.dsl.engine.compiler import pyast
from wondersmith.dsl.engine.runtime.state import Function, PlayError
from wondersmith.dsl.errors import Place, fault
from wondersmith.dsl.program.behaviour import Signature
from wondersmith.dsl.program.effort import TooLargeError
from wondersmith.dsl.program.pieces import Piece

_FILE = "<wonder>"


class Linker:
    def __init__(self, compile_one: Callable[[Signature], ast.stmt], own: set[str]) -> None:
        """`own` names the user's files, whose lines are blamed before built-in ones."""
        self._namespace: dict[str, Any] = {}
        self._compile = compile_one
        self._own = own
        self._counter = itertools.count()
        self._names: dict[object, str] = {}
        self._constants: dict[int, str] = {}
        self.link: Callable[[Signature], Function] = cache(self._link)
        # A statement's Python line number is the index of its place in this list.
        self._places = [Place("")]
        self._lines: dict[Place, int] = {}

    def _fresh(self) -> str:
        return f"n{next(self._counter)}"

    def name(self, thing: object) -> str:
        if thing not in self._names:
            self._names[thing] = self._fresh()
        return self._names[thing]

    def constant(self, value: object) -> str:
        if id(value) not in self._constants:
            name = self._constants[id(value)] = self._fresh()
            self._namespace[name] = value
        return self._constants[id(value)]

    def line(self, place: Place) -> int:
        if place not in self._lines:
            self._lines[place] = len(self._places)
            self._places.append(place)
        return self._lines[place]

    def reference(self, declared: Signature) -> str:
        """The name of a function, which holds a stand-in until the first call compiles it."""
        name = self.name(declared)
        self._namespace.setdefault(name, lambda *values: self.link(declared)(*values))
        return name

    def _link(self, declared: Signature) -> Function:
        try:
            compiled = compile(pyast.module([self._compile(declared)]), _FILE, "exec")
        except (SyntaxError, RecursionError):
            message = "This is too long or too deeply nested. Give some of it a name of its own."
            raise PlayError("limit", message, declared.place) from None
        exec(compiled, self._namespace)
        function: Function = self._namespace[self.name(declared)]
        return function

    def place_of(self, function: Function) -> Place | None:
        body: CodeType | None = getattr(function, "__code__", None)
        return self._places[body.co_firstlineno] if body and body.co_filename == _FILE else None

    @contextmanager
    def blaming(self) -> Iterator[None]:
        """Raises a pack's faults as WondersmithError, at their lines. Our own pass unchanged."""
        try:
            yield
        except PlayError as error:
            place = error.place or self._innermost(error.__traceback__)
            raise fault(error.code, str(error), place) from None
        except TooLargeError as error:
            raise fault("limit", str(error), self._innermost(error.__traceback__)) from None
        except RecursionError as error:
            if not (place := self._innermost(error.__traceback__)):
                raise
            message = "This sets itself off again and again, and would never end."
            raise fault("limit", message, place) from None

    def _innermost(self, traceback: TracebackType | None) -> Place | None:
        """The user's own line; else a piece of theirs that was in hand; else a built-in line."""
        places, pieces = [], []
        while traceback:
            frame = traceback.tb_frame
            if frame.f_code.co_filename == _FILE:
                places.append(self._places[traceback.tb_lineno])
                pieces = [each.blame for each in frame.f_locals.values() if isinstance(each, Piece)]
            traceback = traceback.tb_next
        own = [place for place in (*pieces[-1:], *places) if place.file in self._own]
        return (own or places)[-1] if places else None
