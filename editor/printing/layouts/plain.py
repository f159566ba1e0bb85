"""The layout that serves any kind of piece: its name, effects, fields and parts on a card."""

from collections.abc import Iterator

from wondersmith.dsl.text.messages import say_name
from wondersmith.editor.printing import scenery
from wondersmith.editor.printing.canvas import Box, Canvas
from wondersmith.editor.printing.face import Face
from wondersmith.editor.printing.layouts import card, decoration
from wondersmith.editor.printing.layouts.signs import draw_signs
from wondersmith.editor.printing.palette import FAINT
from wondersmith.editor.printing.text_layout import Paragraph


def draw(canvas: Canvas, face: Face) -> None:
    colour = canvas.hue(face.colour, canvas.hue(face.kind))
    decoration.background(canvas, canvas.box)
    rest = Box(0, 29.5, canvas.box.width, canvas.box.height - 38)
    if face.picture and not canvas.low_ink:
        scene, rest = rest.split(30)
        decoration.illustration(canvas, face, scene, scene, scenery.NOON, colour.main)
    card.head(canvas, face, colour)
    key, rest = rest.inset(card.MARGIN + 1, 2).split(2.8)
    decoration.meander(canvas, key.inset(1.5, 0), colour.main)
    label, rest = rest.split(7)
    canvas.write(
        [Paragraph(say_name(face.kind).upper(), "Bold")], label, 2.6, "The kind's name", FAINT
    )
    if face.cost:
        cost, rest = rest.split(9)
        draw_signs(canvas, [face.cost], cost, 7)
    *words, flavour = decoration.prose(face)
    canvas.write([*words, *_parts(face), flavour], rest, 3.6, "The text")
    card.foot(canvas, face, colour)


def _parts(face: Face) -> Iterator[Paragraph]:
    for number, part in enumerate(face.parts, 1):
        label = say_name(part.name) or f"{say_name(part.kind).capitalize()} {number}"
        details = " ".join([*(f"{note}." for note in part.notes), part.text])
        yield Paragraph(f"{label}: {details.strip()}".removesuffix(": "), scale=0.9)
        yield from _parts(part)
