"""What a rule can ask of a piece, beyond its fields. None of it changes in play."""

from collections.abc import Iterable, Iterator
from typing import Any

from wondersmith.dsl.program.bags import Bag
from wondersmith.dsl.program.behaviour import Effect, Printed
from wondersmith.dsl.program.code import Const, walk
from wondersmith.dsl.program.pieces import Piece, in_order


def namesakes(piece: Piece) -> tuple[Piece, ...]:
    return in_order(each for each in piece.namesakes if not each.removed_by)


def twins(piece: Piece) -> tuple[Piece, ...]:
    """Earlier pieces that nothing tells apart from this one. A pack may shadow another's word."""
    if len(piece.namesakes) < 2:
        return ()
    keys = (*piece.kind.known_by, *piece.kind.titled_by)
    earlier = (each for each in namesakes(piece) if each.serial < piece.serial)
    same = (each for each in earlier if all(each[key] == piece[key] for key in keys))
    return tuple(each for each in same if not piece.kind.word or each.pack is piece.pack)


def recency(piece: Piece) -> tuple[int, int]:
    """Greatest for the piece that the last pack had a hand in: the one for a check to blame."""
    return max(pack.rank for pack in (piece.pack, *piece.changed_by)), piece.serial


def all_lines(printed: Iterable[Printed]) -> Iterator[Printed]:
    for line in printed:
        yield line
        yield from all_lines(line.children)


def printed(piece: Piece, word: Effect) -> tuple[Any, ...]:
    """The first value of each use of `word` on a piece, where that value is a fixed one."""
    uses = (line for line in piece.effects.printed if line.subject is word)
    values = (next(iter(line.arguments.values()), None) for line in uses)
    return tuple(v.value if v else True for v in values if v is None or isinstance(v, Const))


def mentioned(piece: Piece) -> tuple[Piece, ...]:
    """The pieces that its effect lines name."""
    lines = all_lines(piece.effects.printed)
    found: list[object] = []
    for node in walk([[*line.arguments.values(), line.condition] for line in lines]):
        if isinstance(node, Const):
            value = node.value.pieces() if isinstance(node.value, Bag) else node.value
            found += value if isinstance(value, tuple) else [value]
    return tuple(dict.fromkeys(each for each in found if isinstance(each, Piece)))
