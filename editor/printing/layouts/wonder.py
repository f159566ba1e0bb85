"""The layout of a wonder board: a wide view, with the stages along the edge that cards go under."""

from wondersmith.dsl.text.messages import say, say_name
from wondersmith.editor.printing import scenery, text_layout
from wondersmith.editor.printing.canvas import Box, Canvas
from wondersmith.editor.printing.face import Face
from wondersmith.editor.printing.layouts import decoration
from wondersmith.editor.printing.layouts.signs import draw_effects, draw_signs
from wondersmith.editor.printing.palette import BRONZE, FAINT, GOLD, INK, SAND, WHITE
from wondersmith.editor.printing.text_layout import Paragraph

_MARGIN = 5.0
_STAGE_WIDTH, _STAGE_HEIGHT = 70.0, 33.0
_LIGHTS = {"b": scenery.EVENING, "night": scenery.NIGHT}


def draw(canvas: Canvas, face: Face) -> None:
    whole = canvas.box
    decoration.background(canvas, whole)
    scene, base = whole.split(whole.height - 22)
    stage = Box(0, 0, whole.width, whole.height - _STAGE_HEIGHT + 0.5)
    light = _LIGHTS.get(face.side.casefold(), scenery.NOON)
    decoration.illustration(canvas, face, scene, stage, light, "#c2362c", ["blue"])
    ink = decoration.title_strip(canvas, base, BRONZE)
    if not canvas.low_ink:
        key = decoration.to_edges(canvas, Box(0, base.y + 2, whole.width, 3.6))
        decoration.meander(canvas, key, GOLD)
    _start(canvas, face)
    _name(canvas, face)

    stages = decoration.at_most(canvas, face.parts, int(whole.width / 30), "stages")
    count = len(stages)
    gap = 8.0 if count < 4 else 3.0
    width = min(whole.width - 2 * _MARGIN, count * (_STAGE_WIDTH + gap) - gap)
    row = Box((whole.width - width) / 2, whole.height - _STAGE_HEIGHT - 6.5, width, _STAGE_HEIGHT)
    for number, (part, box) in enumerate(zip(stages, row.columns(count, gap), strict=True), 1):
        _stage(canvas, part, number, box)
    foot = Box(_MARGIN, row.bottom + 0.8, whole.width - 2 * _MARGIN, 3)
    if face.any_order:
        words = say("The stages may be built in any order.")
        canvas.text(words, row.x, foot.centre[1] + 0.2, 2.9, ink, "Bold", "left")
    decoration.small_print(canvas, face, foot, ink)


def _start(canvas: Canvas, face: Face) -> None:
    """What the board gives from the start, in the corner where a city's resources pile up."""
    if not (face.effects or face.wording or face.notes):
        return
    signs = sum(len(effect.signs) or 3 for effect in face.effects)
    words = decoration.prose(face)[:2]
    long = sum(len(paragraph.text) for paragraph in words) > 24
    width = min(66, max(60 if long else 30, 14 + 12 * signs))
    text = text_layout.fit(words, width - 5, 22, 3.1, text_layout.SMALLEST)
    icons = 17 if face.effects else 1
    box = Box(_MARGIN, _MARGIN, width, icons + 4 + text.height)
    decoration.plaque(canvas, box, 2.5)
    above, below = box.inset(2.5, 1.5).split(icons)
    draw_effects(canvas, [e for e in face.effects if e.signs], above.inset(0, 0.5), 15)
    canvas.block(text, below, "The text")


def _name(canvas: Canvas, face: Face) -> None:
    name = text_layout.fit([Paragraph(say_name(face.name), "Bold")], 58, 12, 9, 3)
    length = max(
        (text_layout.width(line.text, "Bold", line.size) for line in name.lines), default=0
    )
    side = max(10, text_layout.width(say_name(face.side), "Bold", 4.6) + 5) if face.side else 0
    width = length + side + 11
    box = Box(canvas.box.right - _MARGIN - width, _MARGIN, width, 14)
    decoration.plaque(canvas, box, 2.5, BRONZE.dark)
    canvas.rect(box.inset(0.9), "none", 1.8, stroke=GOLD, stroke_width=0.3)
    ink = INK if canvas.low_ink else WHITE
    canvas.block(name, Box(box.x + 5, box.y, length, box.height), "The name", ink)
    if face.side:
        badge = Box(box.right - side - 2.6, box.y + 2.6, side, box.height - 5.2)
        canvas.rect(badge, WHITE if canvas.low_ink else GOLD, 1.4)
        canvas.text(say_name(face.side), *badge.centre, 4.6, INK, "Bold")
    if face.flavour:
        flavour = text_layout.fit(
            [Paragraph(face.flavour, "It")], 56, 26, 3.2, text_layout.SMALLEST
        )
        note = Box(box.right - 61, box.bottom + 2, 61, flavour.height + 3)
        decoration.plaque(canvas, note)
        canvas.block(flavour, note, "The flavour text")


def _stage(canvas: Canvas, stage: Face, number: int, box: Box) -> None:
    canvas.regions[stage.place] = box
    decoration.plaque(canvas, box, 2.5)
    head, body = box.split(9.5)
    if not canvas.low_ink:
        with canvas.clipped(box.inset(0.1), 2.5):
            canvas.rect(head, SAND)
    canvas.path("M", box.x, head.bottom, "H", box.right, stroke=FAINT, stroke_width=0.2)
    canvas.icon("stage", head.x + 5.4, head.centre[1], 6.4)
    canvas.text(str(number), head.x + 9.4, head.centre[1], 4, INK, "Bold", "left")
    cost = Box(
        head.x + 13, head.y + 1, head.width - 26 if head.width > 55 else head.width - 15, 7.5
    )
    if stage.cost:
        draw_signs(canvas, [stage.cost], cost, 7.5)
    else:
        canvas.text(say("Free"), *cost.centre, 3.4, FAINT, "It")

    body = body.inset(2, 1)
    shown = [effect for effect in stage.effects if effect.signs]
    room = body.height - (11 if shown else 0)
    text = text_layout.fit(decoration.prose(stage), body.width, room, 2.9, text_layout.SMALLEST)
    icons, words = body.split(body.height - text.height - 0.4 if shown else 0)
    draw_effects(canvas, shown, icons.inset(0, 0.5), 14.5)
    canvas.block(text, words, f"The text of stage {number}")
