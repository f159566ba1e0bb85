"""Packs, layered and checked: the engine's only input."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeVar

from wondersmith.dsl import limits
from wondersmith.dsl.errors import Diagnostic, WondersmithError
from wondersmith.dsl.program.behaviour import (
    Action,
    Allowance,
    Decision,
    Effect,
    Effects,
    Procedure,
    Rule,
    Scenario,
    Variable,
)
from wondersmith.dsl.program.code import Local
from wondersmith.dsl.program.pieces import Declared, Field, Kind, Pack, Piece, fold
from wondersmith.dsl.syntax.tree import Line, Name, Text

D = TypeVar("D", bound=Declared)
#: What a name can mean.
Target = Declared | Pack | Local


class Mention(NamedTuple):
    """A name in a line, and what the checker took it for. references.py indexes these."""

    line: Line
    node: Name | Text
    targets: tuple[Target, ...]
    #: Its standard spelling, or "" to leave it as it is.
    spelling: str
    defines: bool


@dataclass(eq=False)
class Sweep:
    """A `change` or `remove` by condition. Only the engine can say which pieces it reaches."""

    kind: Kind
    pack: Pack
    reaches: Rule
    #: A piece that holds the new fields and effects; none means removal.
    patch: Piece | None


@dataclass(eq=False, repr=False)
class Program:
    #: Every pack in layer order, from the engine's own `core` on.
    packs: list[Pack]
    #: The packs that were asked for, in the order given.
    targets: list[Pack]
    diagnostics: list[Diagnostic] = field(default_factory=list)
    player_counts: tuple[int, ...] = ()

    kinds: list[Kind] = field(default_factory=list)
    #: One field for each slot of a piece's values.
    slots: list[Field] = field(default_factory=list)
    #: Every piece that is not nested, the removed ones too.
    defined: list[Piece] = field(default_factory=list)
    #: Each piece that a `remove` names, with the pack that names it.
    removals: list[tuple[Pack, Piece]] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)
    procedures: list[Procedure] = field(default_factory=list)
    words: list[Effect] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    allowances: list[Allowance] = field(default_factory=list)
    #: The words that may follow `per`.
    countable: list[Piece] = field(default_factory=list)
    #: The amendments and triggers that stand outside any piece.
    standing: Effects = field(default_factory=Effects)
    sweeps: list[Sweep] = field(default_factory=list)
    checks: list[Procedure] = field(default_factory=list)
    invariants: list[Procedure] = field(default_factory=list)
    scenarios: list[Scenario] = field(default_factory=list)
    setup: Procedure | None = None
    resume: Procedure | None = None

    #: Other spellings that the packs accept, and what each stands for.
    spellings: dict[str, str] = field(default_factory=dict)
    #: Every name that was resolved, by its line and offset.
    mentions: dict[tuple[Line, int], Mention] = field(default_factory=dict)
    #: The compiled form, which the engine keeps here.
    machine: object = None

    @property
    def errors(self) -> list[Diagnostic]:
        """The errors that bar play at every player count."""
        return [d for d in self.diagnostics if d.severity == "error" and not d.players]

    @property
    def playable_counts(self) -> list[int]:
        barred = {n for d in self.diagnostics if d.severity == "error" for n in d.players}
        return [] if self.errors else [n for n in self.player_counts if n not in barred]

    @cached_property
    def respelt(self) -> dict[str, dict[tuple[int, int], str]]:
        """For the formatter: the standard spelling at each (line, column) of each file."""
        found: dict[str, dict[tuple[int, int], str]] = {}
        for line, node, _, spelling, _ in self.mentions.values():
            if spelling:
                file, row, column, _ = line.locate(node.at)
                found.setdefault(file, {})[row, column] = spelling
        return found

    def require_sound(self) -> None:
        if self.errors:
            raise WondersmithError(*self.errors)

    @property
    def pieces(self) -> list[Piece]:
        """The pieces in the game that are not nested, words included."""
        return [piece for piece in self.defined if not piece.removed_by]

    @property
    def everything(self) -> list[Piece]:
        """`pieces`, each followed by those nested in it."""
        return [part for piece in self.pieces for part in piece.walk()]

    def pieces_of(self, pack: Pack) -> list[Piece]:
        """The pieces that `pack` adds or changes."""
        return [p for p in self.pieces if (p.pack is pack and p.line) or pack in p.changed_by]

    def index_pieces(self) -> None:
        """Tell each kind which of its pieces are in the game."""
        for kind in self.kinds:
            kind.pieces, kind.groups = [], []
        any_kind = self.core(self.kinds, "piece")
        for piece in self.everything:
            (piece.kind.groups if piece.members else piece.kind.pieces).append(piece)
            if piece.kind is not any_kind:
                any_kind.pieces.append(piece)

    def all_effects(self) -> Iterator[Effects]:
        yield self.standing
        for piece in self.defined:
            for part in piece.walk():
                yield part.effects

    def kind(self, name: str) -> Kind:
        return _latest(self.kinds, name)

    def rule(self, name: str) -> Rule:
        return _latest(self.rules, name)

    def variable(self, name: str) -> Variable:
        return _latest(self.variables, name)

    def piece(self, title: str, kind: str | None = None) -> Piece:
        """The first piece of that title. Raises KeyError."""
        for piece in self.pieces:
            if fold(piece.title) == fold(title) and kind in (None, piece.kind.name):
                return piece
        raise KeyError(title)

    def core(self, declared: list[D], name: str) -> D:
        """One of the engine's own declarations, whatever the packs have shadowed it with."""
        return next(each for each in declared if each.name == name and each.pack is self.packs[0])

    def fingerprints(self) -> dict[str, str]:
        """A digest of each pack's text, leaving out its tests, comments and layout."""
        return {pack.name: _fingerprint(pack) for pack in self.packs[1:]}


def _latest(declared: list[D], name: str) -> D:
    for each in reversed(declared):
        if each.name == name:
            return each
    raise KeyError(name)


def _fingerprint(pack: Pack) -> str:
    digest = hashlib.sha256()
    waiting = [(0, line) for line in reversed(pack.lines) if not line.text.startswith("test ")]
    while waiting:
        depth, line = waiting.pop()
        digest.update(f"{depth} {''.join(line.text.split())}\n".encode())
        waiting += [(depth + 1, child) for child in reversed(line.children)]
    return digest.hexdigest()[:16]


def loading_work(packs: list[Pack], per_line: int) -> int:
    """A budget that grows with the user's packs, so that a short one is stopped within seconds."""

    def length(lines: list[Line]) -> int:
        return sum(1 + length(line.children) for line in lines)

    return limits.LOADING_WORK + per_line * sum(length(p.lines) for p in packs if not p.built_in)
