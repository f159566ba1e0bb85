"""The layout of a token: a square to cut out, the same on both sides."""

from wondersmith.editor.printing.canvas import Box, Canvas
from wondersmith.editor.printing.face import Face
from wondersmith.editor.printing.layouts import decoration
from wondersmith.editor.printing.layouts.signs import draw_signs
from wondersmith.editor.printing.palette import BRONZE
from wondersmith.editor.printing.text_layout import Paragraph


def draw(canvas: Canvas, face: Face) -> None:
    colour = canvas.hue(face.colour, BRONZE)
    decoration.background(canvas, canvas.box, colour.pale)
    frame = canvas.box.inset(1.2)
    canvas.rect(frame, "none", 2.5, stroke=colour.main, stroke_width=0.5)
    emblem, name = frame.inset(1).split(frame.height - 6.2)
    draw_signs(canvas, [face.emblem], emblem, 15)
    label = Box(name.x, name.y - 0.2, name.width, 4.8)
    canvas.write([Paragraph(face.title, "Bold")], label, 2.7, "The name", colour.dark)
