"""The layout of an Age card, and of an island.

The effect and the name are at the top, to be read when cards are stacked in a city; the colour's
symbol and the cost are on the left, to be read when they are fanned in a hand.
"""

from collections import Counter

from wondersmith.dsl.text.messages import say, say_name
from wondersmith.editor.printing import portraits, scenery, text_layout
from wondersmith.editor.printing.canvas import Box, Canvas
from wondersmith.editor.printing.face import Face, Link, Signs
from wondersmith.editor.printing.layouts import decoration
from wondersmith.editor.printing.layouts.signs import draw_column, draw_effects
from wondersmith.editor.printing.palette import FAINT, INK, PAPER, SEA, WHITE, Hue, mix
from wondersmith.editor.printing.text_layout import Paragraph

MARGIN = 3.5
_BAND = 21.5
_STRIP = 8.0
_FOOT = 8.0
_BORDER = 3.6
_TEXT = 3.3
# The words may push the picture up, but no further than this.
_LEAST_TEXT, _MOST_TEXT = 10.0, 25.0


def draw(canvas: Canvas, face: Face) -> None:
    icons = [sign.icon for effect in face.effects for sign in effect.signs]
    made = icons[:1] if face.colour in ("brown", "grey") else []
    at_sea = ["sea"] if {"advance", "naval", "raid", "explore"} & set(icons) else []
    colour = face.hue
    _draw(canvas, face, colour, [*made, *at_sea, face.colour or "white"])


def draw_island(canvas: Canvas, face: Face) -> None:
    _draw(canvas, face, SEA, ["island"])


def _draw(canvas: Canvas, face: Face, colour: Hue, hints: list[str]) -> None:
    width, height = canvas.box[2:]
    room = width - 2 * MARGIN - 2
    words = text_layout.fit(decoration.prose(face), room, _MOST_TEXT, _TEXT, text_layout.SMALLEST)
    panel_height = _BORDER + max(words.height + 2.5, _LEAST_TEXT) + _FOOT
    top = _BAND + _STRIP
    scene = Box(0, top, width, height - top - panel_height)
    panel = Box(0, scene.bottom, width, panel_height)

    decoration.background(canvas, canvas.box)
    shift = 5 if face.cost else 0
    stage = Box(shift, top + 2, width - shift, scene.height - 2)
    if portraits.is_person(face.deck) and not (face.picture or canvas.low_ink):
        icons = {sign.icon for effect in face.effects for sign in effect.signs}
        portraits.paint(canvas, decoration.to_edges(canvas, scene), stage, face.name, icons)
    else:
        by_night = face.colour.casefold() == "black"
        light = scenery.NIGHT if by_night else scenery.LIGHTS.get(face.tier, scenery.NIGHT)
        decoration.illustration(canvas, face, scene, stage, light, colour.main, hints)
    _cost(canvas, face.cost, scene)
    _chains(canvas, face, scene)
    head(canvas, face, colour)

    border = panel._replace(height=_BORDER)
    if canvas.low_ink:
        decoration.top_line(canvas, border, colour.main)
    else:
        canvas.rect(decoration.to_edges(canvas, border), colour.dark)
        decoration.meander(canvas, decoration.to_edges(canvas, border).inset(0, 0.8), colour.pale)
    text = Box(MARGIN + 1, border.bottom + 0.8, room, panel_height - _BORDER - _FOOT)
    canvas.block(words, text, "The text")
    foot(canvas, face, colour)


def head(canvas: Canvas, face: Face, colour: Hue) -> None:
    """The band of icons, and the strip with the colour's symbol, the name and the Age."""
    band = canvas.box._replace(height=_BAND)
    ink = decoration.band(canvas, band, colour)
    icons = Box(MARGIN, 3.6, band.width - 2 * MARGIN, _BAND - 5.2)
    if face.effects:
        draw_effects(canvas, face.effects, icons, 15.5, ink, repeated=True)
    elif not face.simulated:
        canvas.icon("idea", *icons.centre, 13)
    elif face.notes:
        canvas.write([Paragraph(face.notes[0], "Bold")], icons, 8, "The first field", ink)

    strip = Box(0, _BAND, band.width, _STRIP)
    ink = decoration.title_strip(canvas, strip, colour)
    middle = strip.centre[1]
    if mark := colour.mark:
        canvas.mark(mark, MARGIN + 2, middle, 3.8, ink)
    if face.tier:
        decoration.numeral(canvas, face.tier, strip.right - MARGIN - 2, middle, 4, ink)
    canvas.write([Paragraph(face.title, "Bold")], strip.inset(10, 0.5), 4.7, "The name", ink)


def foot(canvas: Canvas, face: Face, colour: Hue) -> None:
    """The name of a deck of its own, the player marks and the small print."""
    x, y = MARGIN, canvas.box.bottom - MARGIN - 1.7
    copies = (f"{least}+" + f"×{n}" * (n > 1) for least, n in Counter(face.players).items())
    if marks := " ".join([say_name(face.deck.title()), *copies]).strip():
        size = min(3, 30 / text_layout.width(marks, "Bold", 1))
        pill = Box(x, y - 2.1, text_layout.width(marks, "Bold", size) + 6.6, 4.2)
        canvas.rect(
            pill,
            WHITE if canvas.low_ink else colour.dark,
            2.1,
            stroke=colour.dark,
            stroke_width=0.2,
        )
        ink = colour.dark if canvas.low_ink else WHITE
        canvas.icon("mark-bust", x + 2.7, y, 2.6, ink)
        canvas.text(marks, x + 4.8, y, size, ink, "Bold", "left")
        x = pill.right + 1
    decoration.small_print(canvas, face, Box(x, y - 2.1, canvas.box.right - MARGIN - x, 4.2))


def _cost(canvas: Canvas, cost: Signs, scene: Box) -> None:
    if not cost:
        return
    size = 7.0
    length = min(len(cost) * size * 1.04 + 1.4, scene.height - 3.4)
    ribbon = Box(MARGIN - 0.5, scene.y, size + 1.8, length)
    tail = ("l", -ribbon.width / 2, 2.6, "l", -ribbon.width / 2, -2.6, "Z")
    outline = ("M", ribbon.x, ribbon.y, "h", ribbon.width, "v", length, *tail)
    canvas.path(*outline, fill=WHITE if canvas.low_ink else PAPER, stroke=FAINT, stroke_width=0.2)
    draw_column(canvas, cost, Box(ribbon.x, ribbon.y + 1.2, ribbon.width, length - 1.2), size)


def _chains(canvas: Canvas, face: Face, scene: Box) -> None:
    step, most = 4.7, int(scene.height / 4.7) - 1
    if len(face.chains_from) + len(face.chains_to) > most:
        canvas.warn("There are too many chains to show them all.")
    earlier = face.chains_from[:most]
    right = scene.right - MARGIN + 0.5
    for index, link in enumerate(earlier):
        _tag(
            canvas,
            link,
            say("or") if index else say("Free with"),
            right,
            scene.y + 3.4 + index * step,
        )
    for index, link in enumerate(reversed(face.chains_to[: most - len(earlier)])):
        _tag(canvas, link, "→", right, scene.bottom - 3.2 - index * step)


def _tag(canvas: Canvas, link: Link, lead: str, right: float, y: float) -> None:
    colour = canvas.hue(link.colour)
    before = text_layout.width(lead, "Regular", 2.6) + 0.8
    name = text_layout.fit(
        [Paragraph(link.name, "Bold")], 38 - before, 3.2, 2.7, text_layout.SMALLEST
    )
    length = max(
        (text_layout.width(line.text, "Bold", line.size) for line in name.lines), default=0
    )
    pill = Box(right - before - length - 6.6, y - 2, before + length + 6.6, 4)
    decoration.plaque(canvas, pill, 2, mix(PAPER, WHITE, 0.3))
    canvas.text(lead, pill.x + 1.6, y, 2.6, INK, align="left")
    where = Box(pill.x + 1.6 + before, pill.y, length, 4)
    canvas.block(name, where, f"The name of the chained card '{link.name}'")
    canvas.circle(pill.right - 2, y, 2, colour.main)
    canvas.mark(colour.mark or "mark-circle", pill.right - 2, y, 2.2, colour.text)
