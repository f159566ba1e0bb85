"""Finds pieces: again after an edit, and by a search."""

from collections import Counter
from collections.abc import Collection, Iterable

from wondersmith.dsl.program.pieces import Kind, Piece, fold
from wondersmith.dsl.program.plain import describe
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.text import wording


def label_of(piece: Piece) -> str:
    """Its title, and what tells it from others of that title."""
    twins = [each for each in piece.namesakes if each.title == piece.title]
    telling = [name for name in piece.kind.known_by if len({each[name] for each in twins}) > 1]
    details = ", ".join(f"{name} {describe(piece[name])}" for name in telling)
    return f"{piece.title} ({details})" if details else piece.title


def key_of(piece: Piece) -> str:
    """What names a piece from one check to the next, even while it has a duplicate."""
    label = label_of(piece)
    earlier = sum(
        each.serial < piece.serial and label_of(each) == label for each in piece.namesakes
    )
    return f"{piece.kind.name}:{label}" + (f":{earlier + 1}" if earlier else "")


def find(program: Program, key: str) -> Piece | None:
    return next((p for p in program.pieces if p.name in key and key_of(p) == key), None)


def is_mine(program: Program, piece: Piece) -> bool:
    """Whether the open pack adds or changes it."""
    return any(pack in program.targets for pack in (piece.pack, *piece.changed_by))


def listed(program: Program) -> list[Piece]:
    """What a designer thinks of as pieces, their own first. Others' mere words are left out."""
    pieces = [
        p for p in program.pieces if not p.kind.word or p.parts or (p.line and is_mine(program, p))
    ]
    return sorted(pieces, key=lambda p: (not is_mine(program, p), p.kind.word, -p.pack.rank))


def kinds(program: Program) -> list[Kind]:
    """The kinds that a new piece can be of, words last."""
    usable = {k.name: k for k in program.kinds if not k.nested and k.pack is not program.packs[0]}
    return sorted(usable.values(), key=lambda kind: kind.word)


def typical(kind: Kind) -> list[Piece]:
    """Those of the built-in pack that has most of the kind: the game's, not an expansion's."""
    packs = Counter(piece.pack for piece in kind.pieces if piece.pack.built_in)
    return [
        piece for pack, _ in packs.most_common(1) for piece in kind.pieces if piece.pack is pack
    ]


def facet(piece: Piece, name: str) -> str:
    """What a filter compares: a piece's kind, its pack, or one of its fields."""
    value = {"kind": piece.kind.name, "pack": piece.pack.name}.get(name) or piece.get(name)
    return describe(value) if value else ""


def search(pieces: Iterable[Piece], query: str, **facets: Collection[str]) -> list[Piece]:
    """Those with every word of `query` in a name or in what they say, names first."""
    words = fold(query).split()
    fitting = [
        piece
        for piece in pieces
        if all(not wanted or facet(piece, name) in wanted for name, wanted in facets.items())
    ]
    named = [piece for piece in fitting if _has(words, _names(piece))]
    rest = (piece for piece in fitting if piece not in named)
    return named + [piece for piece in rest if _has(words, _names(piece) + _sayings(piece))]


def _has(words: list[str], texts: list[str]) -> bool:
    folded = fold(" ".join(texts))
    return all(word in folded for word in words)


def _names(piece: Piece) -> list[str]:
    return [piece.title, *piece["aliases"]]


def _sayings(piece: Piece) -> list[str]:
    return [text for part in piece.walk() for text in (part["text"], *wording.sentences(part))]
