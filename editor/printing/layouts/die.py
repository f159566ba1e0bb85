"""The layout of a die: a net to cut out and fold, or to stick on a blank die."""

import math

from wondersmith.editor.printing.canvas import Box, Canvas
from wondersmith.editor.printing.face import Effect, Face
from wondersmith.editor.printing.layouts import card, decoration
from wondersmith.editor.printing.layouts.signs import draw_effects
from wondersmith.editor.printing.palette import FAINT, INK, SAND, WHITE, Hue
from wondersmith.editor.printing.text_layout import Paragraph

_SIDE = 18.0
_TAB = 3.0
# (column, row) of each square of the net, and the directions in which it has a tab for glue.
_NET = {(1, 0): "n", (0, 1): "nsw", (1, 1): "", (2, 1): "nse", (1, 2): "", (1, 3): ""}
_TURNS = {"n": 0, "e": 90, "s": 180, "w": 270}


def draw(canvas: Canvas, face: Face) -> None:
    colour = canvas.hue(face.colour)
    decoration.background(canvas, canvas.box)
    strip, rest = canvas.box.split(12)
    ink = decoration.title_strip(canvas, strip, colour)
    if colour.mark:
        canvas.mark(colour.mark, card.MARGIN + 2, 7, 3.8, ink)
    canvas.write([Paragraph(face.title, "Bold")], Box(9, 3, 47, 8), 4.7, "The name", ink)

    sides = decoration.at_most(canvas, face.parts, 20, "faces")
    if len(sides) == len(_NET):
        left, top = rest.centre[0] - 1.5 * _SIDE, rest.y + _TAB + 2.5
        squares = [Box(left + x * _SIDE, top + y * _SIDE, _SIDE, _SIDE) for x, y in _NET]
        for square, tabs in zip(squares, _NET.values(), strict=True):
            for direction in tabs:
                _tab(canvas, square, _TURNS[direction])
    else:
        across = math.ceil(math.sqrt(len(sides) * 0.75)) or 1
        side = min(_SIDE * 1.4, 57 / across)
        left, top = rest.centre[0] - across * side / 2, rest.y + 3
        spots = (divmod(index, across) for index in range(len(sides)))
        squares = [Box(left + x * side, top + y * side, side, side) for y, x in spots]
    for part, square in zip(sides, squares, strict=True):
        draw_side(canvas, part, square, colour)
    card.foot(canvas, face, colour)


def _tab(canvas: Canvas, square: Box, turn: int) -> None:
    x, y = square.centre
    with canvas.group(transform=f"rotate({turn} {x:g} {y:g})"):
        outline = (
            "M",
            square.x,
            square.y,
            "l",
            _TAB,
            -_TAB,
            "h",
            _SIDE - 2 * _TAB,
            "l",
            _TAB,
            _TAB,
        )
        canvas.path(
            *outline, fill=WHITE if canvas.low_ink else SAND, stroke=FAINT, stroke_width=0.15
        )


def draw_side(canvas: Canvas, side: Face, square: Box, colour: Hue) -> None:
    canvas.rect(square, WHITE if canvas.low_ink else colour.main, stroke=INK, stroke_width=0.2)
    ink = INK if canvas.low_ink else colour.text
    if colour.mark:
        canvas.mark(colour.mark, square.x + 2, square.y + 2, 2.2, ink)
    shown = [Effect(side.name, side.emblem)] if side.emblem or not side.effects else side.effects
    draw_effects(canvas, shown, square.inset(1.6), square.width * 0.68, ink)
