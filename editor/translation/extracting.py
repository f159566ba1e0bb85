"""Finds the messages of a pack's box, by making the box and noting each one that is asked for."""

from collections.abc import Callable
from functools import lru_cache, partial

from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.text.messages import Language, Message, translated
from wondersmith.editor import printing
from wondersmith.editor.printing import catalogues, layouts, reading
from wondersmith.editor.printing.booklet import composing
from wondersmith.editor.printing.face import Face


@lru_cache(maxsize=2)
def messages(program: Program, *, everything: bool = False) -> dict[Message, list[Piece]]:
    """Each message, with the pieces that it stands on. The booklet's and the labels have none.

    With `everything`, the pieces of the packs that this one uses count too.
    """
    labels = _labels()
    pieces = printing.pieces(program, everything=True) if everything else None
    found: dict[Message, list[Piece]] = {}
    for piece in pieces or printing.box_pieces(program):
        for message in _asked_by(partial(_draw_piece, program, piece)):
            if message not in labels:
                found.setdefault(message, []).append(piece)
    for message in (*_asked_by(partial(_draw_box, program, pieces)), *labels):
        found.setdefault(message, [])
    return found


def _labels() -> dict[Message, None]:
    """Those of every format. A test keeps the shipped catalogues in step with the source."""
    path = catalogues.files_in(catalogues.LABELS)["pl"]
    entries = catalogues.Catalogue(path, catalogues.locale_of("pl")).entries.values()
    return dict.fromkeys(entry.message for entry in entries)


def _asked_by(make: Callable[[], object]) -> list[Message]:
    asked: dict[Message, None] = {}
    with translated(Language("en", lambda message, count: asked.setdefault(message))):
        make()
    return list(asked)


def _draw(face: Face) -> None:
    layouts.draw_front(face, layouts.Look())
    layouts.draw_back(face, layouts.Look())


def _draw_piece(program: Program, piece: Piece) -> None:
    _draw(reading.read(program, piece))


def _draw_box(program: Program, pieces: list[Piece] | None) -> None:
    faces = [reading.read(program, piece) for piece in pieces or printing.box_pieces(program)]
    for extra in composing.compose(program, faces).extras:
        _draw(extra)
