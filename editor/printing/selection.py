"""Chooses what to print: a pack's pieces, some by name, those that changed, or its new icons."""

from collections.abc import Iterable, Iterator, Sequence

from wondersmith.dsl.errors import did_you_mean, fault
from wondersmith.dsl.program.pieces import Pack, Piece, fold
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.text.messages import ENGLISH, translated
from wondersmith.editor.printing.compound_faces import PRINTED_ON
from wondersmith.editor.printing.face import Effect, Face
from wondersmith.editor.printing.layouts.back import label
from wondersmith.editor.printing.reading import read


def has_face(piece: Piece) -> bool:
    """Whether a piece is a thing on the table, and not a word or a part of another."""
    return not piece.kind.word and piece.parent is None


def pieces(program: Program, pack: Pack | None = None, *, everything: bool = False) -> list[Piece]:
    """The pieces that `pack`, by default the last, adds or changes; or all those in the game."""
    own = set(program.pieces if everything else program.pieces_of(pack or program.targets[-1]))
    # A new building is printed on every Dice board, and so changes them all.
    altered = {PRINTED_ON.get(piece.kind.name) for piece in own}
    return [p for p in program.pieces if has_face(p) and (p in own or p.kind.name in altered)]


def boxed(program: Program) -> list[Pack]:
    """The packs that a box holds: those asked for, except any that another of them builds on.

    A second edition is written as changes to the first, but is a box of its own, so it holds both.
    """
    asked = program.targets
    held = [p for p in asked if not any(p in other.sees for other in asked if other is not p)]
    return [p for p in program.packs if any(p is each or _revises(each, p) for each in held)]


def latest_editions(packs: Sequence[Pack]) -> list[Pack]:
    return [pack for pack in packs if not any(_revises(other, pack) for other in packs)]


def _revises(pack: Pack, other: Pack) -> bool:
    return pack.built_in and other.built_in and pack.name == f"{other.name}-2e"


def box_name(program: Program) -> str:
    return " + ".join(pack.name for pack in latest_editions(boxed(program)))


def box_pieces(program: Program) -> list[Piece]:
    held = {piece for pack in boxed(program) for piece in pieces(program, pack)}
    return [piece for piece in program.pieces if piece in held]


def named(program: Program, among: list[Piece], names: Iterable[str]) -> list[Piece]:
    """The pieces with one of these names, or of such a kind, colour or deck ("Age II")."""
    labels = {piece: _labels(program, piece) for piece in among}
    chosen: set[Piece] = set()
    for name in names:
        matches = {p for p, known in labels.items() if fold(name) in map(fold, known)}
        if not matches:
            hint = did_you_mean(name, {each for known in labels.values() for each in known})
            raise fault("unknown-name", f"Nothing to print is called '{name}'.{hint}")
        chosen |= matches
    return [piece for piece in among if piece in chosen]


def _labels(program: Program, piece: Piece) -> list[str]:
    face = read(program, piece)
    deck = label(face)
    in_figures = [f"{deck.rpartition(' ')[0]} {face.tier}"] if face.tier else []
    return [piece.name, piece.title, face.kind, f"{face.kind}s", face.colour, deck, *in_figures]


def changed_since(program: Program, among: list[Piece], earlier: Program) -> list[Piece]:
    """The pieces whose faces `earlier` does not have. A new version number alone is no change."""
    before = {_appearance(earlier, piece) for piece in pieces(earlier, everything=True)}
    return [piece for piece in among if _appearance(program, piece) not in before]


def _appearance(program: Program, piece: Piece) -> object:
    face = read(program, piece)
    return face, tuple(map(face.palette.hue, face.colours()))


def new_icons(program: Program, faces: Iterable[Face]) -> list[Effect]:
    """An example of each word and icon on `faces` that no piece of an earlier pack shows."""
    new = set(boxed(program))
    every = pieces(program, everything=True)
    earlier = (piece for piece in every if new.isdisjoint((piece.pack, *piece.changed_by)))
    with translated(ENGLISH):  # These are not printed, and so need no translation.
        known = [read(program, piece) for piece in earlier]
    seen = {mark for effect in _effects(known) for mark in _marks(effect)}
    examples = []
    for effect in sorted(_effects(faces), key=lambda effect: len(effect.signs)):
        if not _marks(effect) <= seen:
            seen |= _marks(effect)
            examples.append(effect)
    return examples


def _effects(faces: Iterable[Face]) -> Iterator[Effect]:
    return (e for face in faces for part in face.walk() for e in part.effects if e.signs)


def _marks(effect: Effect) -> set[str]:
    return {f"word {effect.word}", *(sign.icon for sign in effect.signs if sign.icon)}
