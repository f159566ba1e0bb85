"""The layout of a shared project: its price, and what follows if it is finished or is not."""

from collections.abc import Sequence

from wondersmith.dsl.text.messages import say
from wondersmith.editor.printing import scenery, text_layout
from wondersmith.editor.printing.canvas import Box, Canvas
from wondersmith.editor.printing.face import Effect, Face, Sign
from wondersmith.editor.printing.layouts import back, decoration
from wondersmith.editor.printing.layouts.signs import draw_effects, draw_signs
from wondersmith.editor.printing.palette import BRONZE, FAINT, Hue, hue
from wondersmith.editor.printing.text_layout import Paragraph

_MARGIN = 3.5


def draw(canvas: Canvas, face: Face) -> None:
    colour = back.AGES.get(face.tier, BRONZE)
    decoration.background(canvas, canvas.box)
    strip, rest = canvas.box.split(11)
    scene, panel = rest.split(rest.height - 45)
    light = scenery.LIGHTS.get(face.tier, scenery.NOON)
    decoration.illustration(canvas, face, scene, scene, light, colour.main, ["project"])
    ink = decoration.title_strip(canvas, strip, colour)
    middle = strip.y + 6.4
    canvas.icon("project", _MARGIN + 3, middle, 6)
    if face.tier:
        decoration.numeral(canvas, face.tier, strip.right - _MARGIN - 3, middle, 5, ink)
    name = Box(12, middle - 4, strip.width - 24, 8)
    canvas.write([Paragraph(face.title, "Bold")], name, 5.4, "The name", ink)

    price = Box(_MARGIN, scene.y + 2.5, 17 + 7 * min(len(face.cost), 5), 10)
    decoration.plaque(canvas, price)
    signs = (*(face.cost or (Sign("free"),)), Sign("then", small=True), Sign("pawn"))
    draw_signs(canvas, [signs], price.inset(1), 7.5)

    boxes, foot = panel.inset(_MARGIN, 2).split(panel.height - 8)
    reward, penalty = boxes.columns(2, 2.5)
    heading = say("Finished: each who joined")
    _outcome(canvas, reward, hue("green"), heading, face.effects, decoration.prose(face))
    effects = [effect for part in face.parts for effect in part.effects]
    words = [Paragraph(part.text) for part in face.parts]
    _outcome(canvas, penalty, hue("red"), say("Unfinished: each who did not"), effects, words)
    decoration.small_print(canvas, face, foot._replace(y=foot.y + 0.4, height=3), FAINT)


def _outcome(
    canvas: Canvas,
    box: Box,
    colour: Hue,
    heading: str,
    effects: Sequence[Effect],
    words: Sequence[Paragraph],
) -> None:
    decoration.plaque(canvas, box, 2, colour.pale)
    head, body = box.inset(1.5, 1).split(5)
    canvas.write([Paragraph(heading, "Bold")], head, 3, "A heading", colour.dark)
    shown = [effect for effect in effects if effect.signs]
    text = text_layout.fit(
        words, body.width, body.height - 11 * bool(shown), 3, text_layout.SMALLEST
    )
    icons, under = body.split(body.height - text.height - 0.6 if shown else 0)
    draw_effects(canvas, shown, icons.inset(0, 0.6), 13)
    canvas.block(text, under, "The text")
