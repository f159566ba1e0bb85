"""Chooses the layout and the size of a face, and draws its front and back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from wondersmith.editor.printing.canvas import Canvas, Drawing
from wondersmith.editor.printing.face import Face, Layout
from wondersmith.editor.printing.layouts import (
    aid,
    back,
    card,
    dice_board,
    die,
    plain,
    project,
    score_pad,
    shipyard,
    token,
    wonder,
)
from wondersmith.editor.printing.palette import STANDARD, Palette

CARD = (65.0, 100.0)
BOARD = (250.0, 110.0)
_SIZES: dict[Layout, tuple[float, float]] = {
    "shipyard": (260.0, 165.0),
    "dice-board": (260.0, 190.0),
    "project": (100.0, 100.0),
    "token": (25.0, 25.0),
    "pad": (130.0, 100.0),
}
#: These are the same on both sides.
_REVERSIBLE = ("token", "aid", "pad")


@dataclass(frozen=True)
class Look:
    """How faces are drawn."""

    #: White in place of scenery and coloured bands.
    low_ink: bool = False
    #: A wonder board's width and height, in millimetres.
    board: tuple[float, float] = BOARD
    #: Keep text as text, which needs the font, rather than as outlines.
    live_text: bool = False

    def canvas(self, size: tuple[float, float], palette: Palette = STANDARD) -> Canvas:
        return Canvas(*size, low_ink=self.low_ink, live_text=self.live_text, palette=palette)


_LAYOUTS: dict[Layout, Callable[[Canvas, Face], None]] = {
    "card": card.draw,
    "island": card.draw_island,
    "wonder": wonder.draw,
    "shipyard": shipyard.draw,
    "die": die.draw,
    "dice-board": dice_board.draw,
    "project": project.draw,
    "token": token.draw,
    "aid": aid.draw,
    "pad": score_pad.draw,
    "plain": plain.draw,
}


def size_of(face: Face, look: Look) -> tuple[float, float]:
    return look.board if face.layout == "wonder" else _SIZES.get(face.layout, CARD)


def draw_front(face: Face, look: Look) -> Drawing:
    canvas = look.canvas(size_of(face, look), face.palette)
    _LAYOUTS[face.layout](canvas, face)
    return canvas.finish(face.title, " ".join(filter(None, (part.text for part in face.walk()))))


def two_sided(faces: Iterable[Face]) -> list[tuple[Face, Face | None]]:
    """Each face with the one on its reverse: the two sides of a wonder are one board."""
    boards: list[tuple[Face, Face | None]] = []
    open_backs: dict[tuple[str, str], int] = {}
    for face in faces:
        key = face.kind, face.name
        if face.side and key in open_backs:
            index = open_backs.pop(key)
            boards[index] = boards[index][0], face
            continue
        if face.side:
            open_backs[key] = len(boards)
        boards.append((face, None))
    return boards


def draw_back(face: Face, look: Look) -> Drawing:
    canvas = look.canvas(size_of(face, look), face.palette)
    (_LAYOUTS[face.layout] if face.layout in _REVERSIBLE else back.draw)(canvas, face)
    return canvas.finish(f"Back of {back.label(face)}")
