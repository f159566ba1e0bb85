"""Packs, the kinds of piece that they declare, and the pieces themselves."""

from __future__ import annotations

import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wondersmith.dsl.errors import Place
from wondersmith.dsl.program.types import PIECE, Type

if TYPE_CHECKING:
    from wondersmith.dsl.program.behaviour import Effects
    from wondersmith.dsl.syntax.tree import Line


@lru_cache(maxsize=50_000)
def fold(name: str) -> str:
    """A name as it is matched: whatever its case, accents, spacing and apostrophes."""
    plain = unicodedata.normalize("NFKD", name.casefold().replace("ł", "l").replace("’", "'"))
    letters = "".join(char for char in plain if not unicodedata.combining(char))
    return re.sub(r"[\s_]+", " ", letters).strip()


@dataclass(eq=False)
class Pack:
    """One layer of a game."""

    name: str
    place: Place
    #: What loads this pack again: a built-in name or an absolute path.
    reference: str = ""
    built_in: bool = False
    #: The folder that holds the pack's pictures.
    folder: Path | None = None
    #: The text of each file, by the name that places give it.
    files: dict[str, str] = field(default_factory=dict)
    lines: list[Line] = field(default_factory=list)
    header: Line | None = None
    #: The header's plain fields: author, version, licence, credits, about.
    about: dict[str, str] = field(default_factory=dict)
    #: What the header says of the game, as JSON values: players, setup, resume.
    game: dict[str, Any] = field(default_factory=dict)
    uses: list[Pack] = field(default_factory=list)
    #: This pack and all that it uses, however indirectly.
    sees: set[Pack] = field(default_factory=set)
    depth: int = 0
    rank: int = 0

    def __repr__(self) -> str:
        return f"<pack {self.name}>"


@dataclass(eq=False)
class Declared:
    """Something with a name, which belongs to a pack."""

    name: str
    pack: Pack
    place: Place
    doc: str = field(default="", kw_only=True)
    private: bool = field(default=False, kw_only=True)

    def __repr__(self) -> str:
        return f"<{type(self).__name__.lower()} {self.name}>"


@dataclass(eq=False, repr=False)
class Field(Declared):
    type: Type
    #: Where a piece keeps the value. Fields of one name and type share it across kinds.
    slot: int
    required: bool = False
    default: Any = None
    least: int | None = None
    most: int | None = None
    #: The field lists the pieces that are written inside this one.
    nested: bool = False
    #: Left out, it is a new piece that bears the same name as this one.
    own: bool = False
    #: A `change kind` added it.
    added: bool = False
    #: A built-in pack's added field of the same name, which that pack still reads.
    hides: Field | None = None


@dataclass(eq=False, repr=False)
class Kind(Declared):
    fields: dict[str, Field] = field(default_factory=dict)
    #: Its pieces are words of the language, written without quotation marks.
    word: bool = False
    #: Its pieces stand only inside other pieces.
    nested: bool = False
    #: What several are called.
    plural: str = ""
    #: The fields that tell apart pieces of one name.
    known_by: tuple[str, ...] = ()
    #: The fields whose values follow the name in a title.
    titled_by: tuple[str, ...] = ()
    #: The fields that the back of a hidden piece gives away.
    back: tuple[str, ...] = ()
    #: The pieces that are in the game, in the order of their packs and lines.
    pieces: list[Piece] = field(default_factory=list)
    #: The words that stand for several of `pieces`.
    groups: list[Piece] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.type = PIECE if self.name == "piece" else Type("piece", kind=self)


next_serial = itertools.count().__next__
_NOWHERE = Place("")


def in_order(pieces: Iterable[Piece]) -> tuple[Piece, ...]:
    """As they were defined. Giving pieces a `<` would make `in` ten times slower."""
    return tuple(sorted(pieces, key=attrgetter("serial")))


@dataclass(eq=False, repr=False)
class Piece(Declared):
    """One design. Its copies are the same object, so piles are cheap and pieces hold no state."""

    kind: Kind
    effects: Effects
    parent: Piece | None = None
    #: Its position inside `parent`, from 1.
    number: int = 0
    title: str = ""
    #: Field values by slot; read them as `piece["cost"]`.
    values: list[Any] = field(default_factory=list)
    #: Where each field that was given got its value.
    given: dict[str, Place] = field(default_factory=dict)
    #: The block that defines the piece.
    line: Line | None = None
    #: The line that last defined, changed or removed it, which a check that faults it points to.
    blame: Place = _NOWHERE
    changed_by: list[Pack] = field(default_factory=list)
    removed_by: Pack | None = None
    #: The lines of rules and effects that name it.
    named_at: list[Place] = field(default_factory=list)
    #: Every piece of this kind and name, itself included.
    namesakes: frozenset[Piece] = frozenset()
    serial: int = field(default_factory=next_serial)

    def __getitem__(self, name: str) -> Any:
        return self.values[self.kind.fields[name].slot]

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self.kind.fields else default

    @property
    def members(self) -> tuple[Piece, ...]:
        """The pieces that a word stands for, if it is the name of a group."""
        members: tuple[Piece, ...] = self["means"] if self.kind.word else ()
        return members

    @property
    def parts(self) -> list[Piece]:
        return [part for f in self.kind.fields.values() if f.nested for part in self[f.name]]

    @property
    def whole(self) -> Piece:
        """The outermost piece that this one is nested in, or else itself."""
        return self.parent.whole if self.parent else self

    @property
    def simulated(self) -> bool:
        """False for a piece that is still only an idea: it has a text, but nothing to play."""
        return not self["text"] or bool(self.effects.printed or self.parts or self.named_at)

    def walk(self) -> Iterator[Piece]:
        """This piece and all that are nested in it."""
        yield self
        for part in self.parts:
            yield from part.walk()

    def __repr__(self) -> str:
        return f"<{self.kind.name} {self.title}>"
