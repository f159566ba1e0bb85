"""The layout of a shipyard: a lane of spaces for each fleet, sailed from left to right."""

from wondersmith.editor.printing import scenery, text_layout
from wondersmith.editor.printing.canvas import Box, Canvas
from wondersmith.editor.printing.face import Face, Sign
from wondersmith.editor.printing.layouts import decoration
from wondersmith.editor.printing.layouts.signs import draw_effects, draw_sign, draw_signs
from wondersmith.editor.printing.palette import FAINT, GOLD, INK, SEA, WHITE, Hue, mix

_MARGIN = 5.0
_HARBOUR = 25.0
_MOST_SPACES = 9


def draw(canvas: Canvas, face: Face) -> None:
    whole = canvas.box
    decoration.background(canvas, whole, SEA.dark)
    scene, water = whole.split(30)
    stage = Box(whole.width * 0.4, -2, whole.width * 0.5, scene.height + 2)
    decoration.illustration(canvas, face, scene, stage, scenery.MORNING, "#c2362c", ["harbour"])
    decoration.top_line(canvas, water, GOLD, 0.6)
    decoration.heading(canvas, face, Box(_MARGIN, _MARGIN, 84, 20))

    lanes = Box(_MARGIN, water.y + 3, whole.width - 2 * _MARGIN, water.height - 10)
    tracks = decoration.at_most(canvas, face.parts, 6, "fleets")
    longest = min(_MOST_SPACES, max((len(track.parts) for track in tracks), default=0))
    for track, lane in zip(tracks, lanes.rows(len(tracks), 2), strict=True):
        _lane(canvas, track, lane, longest)
    foot = Box(_MARGIN, lanes.bottom + 0.8, lanes.width, 3)
    decoration.small_print(canvas, face, foot, FAINT if canvas.low_ink else WHITE)


def _lane(canvas: Canvas, track: Face, lane: Box, longest: int) -> None:
    colour = canvas.hue(track.colour)
    canvas.rect(
        lane, WHITE if canvas.low_ink else colour.main, 2.5, stroke=colour.main, stroke_width=0.5
    )
    harbour = lane._replace(width=_HARBOUR - 2).inset(1.5)
    x, y = harbour.centre
    radius = min(harbour.width, harbour.height) / 2
    canvas.circle(
        x, y, radius, WHITE if canvas.low_ink else colour.pale, stroke=INK, stroke_width=0.3
    )
    draw_sign(canvas, Sign("fleet", colour=track.colour), x, y, radius * 1.45)
    draw_signs(canvas, [track.emblem], Box(x + 2, lane.y + 1, 9.5, 9), 9)
    spaces = Box(lane.x + _HARBOUR, lane.y + 1.3, lane.width - _HARBOUR - 1.3, lane.height - 2.6)
    shown = decoration.at_most(canvas, track.parts, _MOST_SPACES, "spaces on a track")
    for number, (space, box) in enumerate(
        zip(shown, spaces.columns(longest, 2.6), strict=False), 1
    ):
        _space(canvas, space, box, colour, f"The text of {track.colour} space {number}")


def _space(canvas: Canvas, space: Face, box: Box, colour: Hue, what: str) -> None:
    canvas.regions[space.place] = box
    decoration.plaque(canvas, box, 1.6)
    toll = box._replace(width=8.4)
    if not canvas.low_ink:
        with canvas.clipped(box.inset(0.1), 1.6):
            canvas.rect(toll, mix(colour.pale, colour.main, 0.15))
    arrow = ("M", box.x - 2.3, box.centre[1] - 2, "l", 2, 2, "l", -2, 2, "Z")
    canvas.path(*arrow, fill=colour.main if canvas.low_ink else colour.text)
    draw_signs(canvas, [(sign,) for sign in space.cost], toll.inset(0.7), 7)
    body = Box(toll.right, box.y, box.width - toll.width, box.height).inset(1)
    shown = [effect for effect in space.effects if effect.signs]
    room = body.height - (8.5 if shown else 0)
    text = text_layout.fit(decoration.prose(space, 20), body.width, room, 2.3, text_layout.SMALLEST)
    icons, words = body.split(body.height - text.height if shown else 0)
    draw_effects(canvas, shown, icons.inset(0, 0.4), 11.5)
    canvas.block(text, words, what)
