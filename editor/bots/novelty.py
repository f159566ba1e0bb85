"""What a pack does to the game that it builds on."""

from collections.abc import Collection

from wondersmith.dsl.documents.pieces import block_text
from wondersmith.dsl.engine.quantities import Quantities
from wondersmith.dsl.program.pieces import Kind, Pack, Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.syntax import tree

#: Lines that do nothing to a game until a piece or another line makes use of them.
_INERT = {"pack", "test", "check", "invariant", "spelling", "effect", "kind"}


def own_packs(program: Program) -> list[Pack]:
    return [pack for pack in program.packs if not pack.built_in]


def _played_kinds(program: Program) -> list[Kind]:
    """The kinds of piece that a player comes to have. Any others are a matter of the rules."""
    held = [v.type.element.kind for v in program.variables if v.in_play and v.per_player]
    held += Quantities.of(program).board_kinds
    return [kind for kind in program.kinds if not kind.word and (kind in held or None in held)]


def played_pieces(program: Program) -> list[Piece]:
    kinds = _played_kinds(program)
    return [piece for piece in program.pieces if piece.kind in kinds]


def pieces_of(program: Program, packs: Collection[Pack]) -> list[Piece]:
    """The pieces that the packs add or change."""
    touched = {piece for pack in packs for piece in program.pieces_of(pack)}
    return [piece for piece in played_pieces(program) if piece in touched]


def removed_by(program: Program, packs: Collection[Pack]) -> list[Piece]:
    return [piece for piece in program.defined if piece.removed_by in packs]


def house_rules(program: Program, packs: Collection[Pack]) -> list[str]:
    """The text of each block by which the packs alter play, other than through a piece."""
    things = {kind.name for kind in _played_kinds(program)}
    declared = (*program.variables, *program.rules, *program.procedures, *program.decisions)
    # A declaration is as inert as an effect word, unless it is part of a game of its own.
    inert = {each.place[:2] for each in declared if each.pack.depth > 1}
    return [
        block_text(line)
        for pack in packs
        for line in pack.lines
        if line.place[:2] not in inert and _subject(line) not in things | _INERT
    ]


def _subject(line: tree.Line) -> str:
    """What a line at the left margin declares, changes or removes."""
    return line.node.kind.key if isinstance(line.node, tree.Layer) else line.word
