"""Knows a piece again after any edit, from any side, whatever became of its name and its place."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple
from zlib import crc32

from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.editor.workspace import catalogue

#: So many pieces that have gone are remembered, since an undo may bring them back.
_GONE_KEPT = 50


class _Sighting(NamedTuple):
    """How one of the pack's own pieces looked when it was last seen."""

    kind: str
    key: str
    place: str
    #: A checksum of each line under its heading.
    lines: list[int]
    gone: bool = False


#: What makes two sightings one piece, the surest first.
_EVIDENCE: list[Callable[[_Sighting], Hashable]] = [
    lambda each: (each.key, *each.lines),
    lambda each: (each.kind, *each.lines) if each.lines and not each.gone else None,
    lambda each: each.key,
]


class Identities:
    """Gives each piece an id that it keeps. `memory` is JSON, and is changed in place."""

    def __init__(self, memory: dict[str, Any]) -> None:
        self._memory = memory
        self._program: Program | None = None
        self._ids: dict[Piece, str] = {}

    def follow(self, program: Program) -> None:
        """Take in the pack as it now is."""
        if program is self._program:
            return
        known, now = self._known(), _sightings(program)
        self._program, self._ids = program, _match(known, now)
        for piece in now:
            if piece not in self._ids:
                self._memory["count"] = self._memory.get("count", 0) + 1
                self._ids[piece] = str(self._memory["count"])
        seen = {self._ids[piece]: sighting for piece, sighting in now.items()}
        gone = [(id, each._replace(gone=True)) for id, each in known.items() if id not in seen]
        self._memory["pieces"] = seen | dict(gone[:_GONE_KEPT])

    def of(self, program: Program, piece: Piece) -> str:
        return self._ids_in(program).get(piece) or _fixed_id(piece)

    def find(self, program: Program, id: str) -> Piece | None:
        """`id` may also be a piece's key, as in a link."""
        own = (piece for piece, each in self._ids_in(program).items() if each == id)
        others = (piece for piece in program.pieces if piece.name in id and _fixed_id(piece) == id)
        return next(own, None) or next(others, None) or catalogue.find(program, id)

    def _known(self) -> dict[str, _Sighting]:
        return {id: _Sighting(*each) for id, each in self._memory.get("pieces", {}).items()}

    def _ids_in(self, program: Program) -> dict[Piece, str]:
        return self._ids if program is self._program else _match(self._known(), _sightings(program))


def _fixed_id(piece: Piece) -> str:
    """Of a piece that no edit of this pack can rename or move."""
    twins = sum(each.pack is piece.pack and each.serial < piece.serial for each in piece.namesakes)
    return f"{piece.pack.name}/{piece.kind.name}/{piece.name}/{twins}"


def _sightings(program: Program) -> dict[Piece, _Sighting]:
    return {
        piece: _Sighting(
            piece.kind.name,
            catalogue.key_of(piece),
            f"{piece.place.file}:{piece.place.line}",
            _checksums(piece),
        )
        for piece in program.pieces
        if piece.line and piece.pack in program.targets and not piece.pack.built_in
    }


def _checksums(piece: Piece) -> list[int]:
    lines = list(piece.line.children) if piece.line else []
    for line in lines:
        lines += line.children
    return [crc32(line.text.encode()) for line in lines]


def _match(known: dict[str, _Sighting], now: dict[Piece, _Sighting]) -> dict[Piece, str]:
    found: dict[Piece, str] = {}
    left = dict(known)
    for evidence in _EVIDENCE:
        ids: dict[Hashable, list[str]] = defaultdict(list)
        for id, sighting in left.items():
            ids[evidence(sighting)].append(id)
        ids.pop(None, None)
        for piece, sighting in now.items():
            if piece not in found and (fitting := ids.get(evidence(sighting))):
                found[piece] = fitting.pop(0)
                del left[found[piece]]
    # What is left was renamed and changed at once, or was unreadable for a while.
    for piece, sighting in now.items():
        if left and piece not in found:
            likeness, id = max((_likeness(each, sighting), id) for id, each in left.items())
            if likeness > 0.5:
                found[piece] = id
                del left[id]
    return found


def _likeness(old: _Sighting, new: _Sighting) -> float:
    in_place = old.place == new.place
    if old.kind != new.kind or (old.gone and not in_place):
        return 0
    lines = max(len(old.lines), len(new.lines))
    shared = len({*old.lines} & {*new.lines}) / lines if lines else 0.5
    return shared + 0.25 * in_place
