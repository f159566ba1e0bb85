"""What is known at one line of a pack."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from wondersmith.dsl.errors import Place, WondersmithError, fault
from wondersmith.dsl.program.behaviour import (
    Allowance,
    Effects,
    Parameter,
    Printed,
    Procedure,
    Rule,
)
from wondersmith.dsl.program.code import Answer, Block, Const, Expr, Local, walk
from wondersmith.dsl.program.pieces import Kind, Pack
from wondersmith.dsl.program.types import PIECE, PLAYER, Type
from wondersmith.dsl.syntax.tree import Line, Node

#: Every function that belongs to a piece takes these two first.
ME = Local(PLAYER, "me")
THIS = Local(PIECE, "this")
#: `this` in a house rule.
NO_PIECE = Const(PIECE, None)


@dataclass(frozen=True)
class Argument:
    """A value given to an effect word. It is checked anew wherever the word's body uses it."""

    node: Node
    scope: Scope
    #: The word's own name for the value.
    local: Local


@dataclass
class Needs:
    """What the words of a piece, a trigger or an option need, if it is to be open to a player."""

    #: How many of the scope's guards hold already where the block begins.
    given: int = 0
    tests: list[Expr] = field(default_factory=list)


@dataclass
class Scope:
    """Never changed once made: `but` gives a copy that differs."""

    #: The pack whose names are visible, and the line that is being read.
    pack: Pack
    line: Line
    #: A name bound to None had a faulty definition, which has been reported.
    names: Mapping[str, Local | Argument | None] = field(default_factory=dict)
    #: Every local that holds a value here, named or not, and those that may be assigned.
    locals: tuple[Local, ...] = ()
    assignable: tuple[Local, ...] = ()
    me: Expr | None = None
    this: Expr | None = None
    #: The kind of `this`, where the line stands on a piece.
    kind: Kind | None = None
    #: A word's body is being checked for faults, with stand-ins for its piece and its values.
    stand_in: bool = False
    #: "rule", "check", "procedure", "test" or "constant".
    mode: str = "procedure"
    answers: Type | None = None

    #: Where lasting effects go. None where they make no sense, as inside a trigger.
    lasting: Effects | None = None
    #: The conditions, and the `once per`, of the lines around a lasting effect.
    guards: tuple[Expr, ...] = ()
    allowance: Allowance | None = None
    #: None where a word cannot hold back its block, as inside a loop.
    needs: Needs | None = None
    #: Where the lines of a piece are recorded as printed.
    printed: list[Printed] | None = None
    #: The title of the piece or pack that allowances are named after.
    holder: str = ""
    #: Inside an effect word: the scope of the outermost line that used it, and how deep we are.
    user: Scope | None = None
    depth: int = 0
    #: The line has another reading to fall back on, so a fault is raised and not reported.
    trial: bool = False

    def but(self, **changes: Any) -> Scope:
        # Far quicker than dataclasses.replace, and this runs for every line of every pack.
        scope = object.__new__(Scope)
        scope.__dict__ = self.__dict__ | changes
        return scope

    def with_locals(self, *locals: Local) -> Scope:
        names = {**self.names, **{local.name: local for local in locals}}
        return self.but(names=names, locals=(*self.locals, *locals))

    def captured(self, code: object) -> tuple[Local, ...]:
        """The locals that `code` must be given if it is to run somewhere else."""
        used = set(walk(code))
        return tuple(local for local in self.locals if local in used)

    def rule(self, locals: Sequence[Local], value: Expr) -> Rule:
        """A nameless rule that stands at this line."""
        parameters, body = [*map(Parameter, locals)], Answer(self.place, value)
        return Rule("", self.pack, self.place, parameters, value.type, [body])

    def procedure(self, locals: Sequence[Local], body: Block) -> Procedure:
        """A nameless procedure that stands at this line."""
        return Procedure("", self.pack, self.place, [*map(Parameter, locals)], body)

    @property
    def place(self) -> Place:
        """The line to blame at run time: the designer's, not the definition of a word they used."""
        return (self.user or self).line.place

    @property
    def order(self) -> tuple[int, int]:
        origin = self.user or self
        files = list(origin.pack.files)
        place = origin.line.place
        file = files.index(place.file) if place.file in files else len(files)
        return origin.pack.rank, file * 10_000_000 + place.line

    def deferred(self, printed: Printed | None) -> Scope:
        """The scope of a block that runs later or many times, where nothing can be lasting."""
        children = printed.children if printed else None
        return self.but(lasting=None, guards=(), allowance=None, needs=None, printed=children)

    def record(self, printed: Printed) -> Printed | None:
        if self.printed is None:
            return None
        self.printed.append(printed)
        return printed

    def body(self) -> list[Line]:
        if not self.line.children:
            raise self.fault("indent", "Indent under this line what it should do.")
        return self.line.children

    def refuse_body(self) -> None:
        if self.line.children:
            message = "This line is indented under one that takes no lines of its own."
            raise self.but(line=self.line.children[0]).fault("indent", message)

    def refuse_if_pure(self) -> None:
        """For a line that changes the game."""
        if self.mode in ("rule", "check"):
            message = f"A {self.mode} only looks at the game: it cannot change anything."
            raise self.fault("impure", message)

    def fault(self, code: str, message: str, node: Node | None = None) -> WondersmithError:
        return fault(code, message, self.line.locate(node.at) if node else self.line.place)


#: Checks the lines that are nested in another.
BlockChecker = Callable[[list[Line], Scope], Block]
