"""Which pieces are judged, at how many players, and beside which others."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from wondersmith.dsl.engine.playouts.batch import Batch, Deed, Numbering, Policy
from wondersmith.dsl.engine.quantities import Quantities
from wondersmith.dsl.errors import did_you_mean, fault
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.pieces import Pack, Piece, fold
from wondersmith.dsl.program.program import Program
from wondersmith.editor.bots.outcomes import seeds_of
from wondersmith.editor.workers import Workers

#: Games that show which pieces a table uses. Random bots try all; only others tell what they held.
_PROBES = {Policy.RANDOM: 200, Policy.GREEDY: 24}
_FEWEST_OWN_PEERS = 3


def key_of(piece: Piece) -> str:
    """What stands for a piece in another process, or in another version of its pack."""
    known_by = (plain.describe(piece[name]) for name in piece.kind.known_by)
    return "|".join([piece.kind.name, piece.title, *known_by])


@lru_cache(maxsize=4)
def by_key(program: Program) -> dict[str, Piece]:
    return {key_of(piece): piece for piece in program.pieces}


def last_packs(program: Program) -> list[Pack]:
    """The packs of the last file, folder or name that was given."""
    return [pack for pack in program.targets if pack.reference == program.targets[-1].reference]


def is_board(program: Program, piece: Piece) -> bool:
    return piece.kind in Quantities.of(program).board_kinds


def board_of(program: Program, piece: Piece) -> Piece | None:
    """The board that the piece is, or is a part of."""
    return piece if is_board(program, piece) else piece.parent and board_of(program, piece.parent)


def is_only_text(piece: Piece) -> bool:
    """Whether it promises something in words that no effect carries out."""
    return any(part["text"] and not (part.effects.lines or part.parts) for part in piece.walk())


def select(pieces: Sequence[Piece], names: Iterable[str]) -> list[Piece]:
    """The pieces with any of these names or titles; all of them if none is given."""
    chosen: set[Piece] = set()
    for name in names:
        found = {piece for piece in pieces if fold(name) in (fold(piece.title), fold(piece.name))}
        if not found:
            hint = did_you_mean(name, (piece.title for piece in pieces))
            raise fault("unknown-piece", f"The pack adds or changes no piece '{name}'.{hint}")
        chosen |= found
    return [piece for piece in pieces if piece in chosen or not chosen]


@lru_cache(maxsize=16)
def in_use(program: Program, players: int, workers: Workers) -> frozenset[Piece]:
    """The pieces that reach a table of this size, as far as a few games can tell."""
    found = {piece for kind in Quantities.of(program).board_kinds for piece in kind.pieces}
    probes = (
        Batch(players, seeds_of("probe", range(games)), [policy], watch=True)
        for policy, games in _PROBES.items()
    )
    for _, results, _ in workers.play(program, probes):
        seen = results.in_play.any((0, 1)) | (results.deeds[:, Deed.HELD, 0] > 0)
        found |= {Numbering.of(program).piece(int(n)) for n in np.flatnonzero(seen[1:]) + 1}
    return frozenset(found)


def deck_of(piece: Piece) -> tuple[str, ...]:
    """What the back of the piece gives away."""
    return tuple(f"{name} {plain.describe(piece[name])}" for name in piece.kind.back)


def words_of(piece: Piece) -> tuple[str, ...]:
    """The words that every piece of its kind must be given, such as a colour."""
    fields = piece.kind.fields.values()
    named = (f for f in fields if f.required and f.type.kind and f.type.kind.word)
    return tuple(plain.describe(piece[field.name]) for field in named)


def group_of(piece: Piece, *, whole_deck: bool = False) -> str:
    """Such as "blue cards of age 1"."""
    noun = " ".join([*(() if whole_deck else words_of(piece)), f"{piece.kind.name}s"])
    return " of ".join([noun.replace("_", " "), *deck_of(piece)])


class Peers(NamedTuple):
    pieces: list[Piece]
    official: bool
    label: str


def peers_of(piece: Piece, among: Sequence[Piece], *, official: bool) -> Peers | None:
    """The pieces of its group, or else of its deck."""
    for whole_deck in (False, True):
        group = group_of(piece, whole_deck=whole_deck)
        found = [p for p in among if p is not piece and group_of(p, whole_deck=whole_deck) == group]
        if len(found) >= (1 if official else _FEWEST_OWN_PEERS):
            return Peers(found, official, f"{'official' if official else 'other'} {group}")
    return None
