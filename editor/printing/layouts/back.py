"""The back of a piece. It tells the deck, and nothing else about the piece."""

from wondersmith.dsl.text.messages import say, say_name
from wondersmith.editor.printing.canvas import BLEED, Box, Canvas
from wondersmith.editor.printing.face import Face, roman
from wondersmith.editor.printing.layouts import decoration
from wondersmith.editor.printing.palette import BRONZE, GOLD, PAPER, SEA, WHITE, Hue, mix
from wondersmith.editor.printing.pictures import Picture
from wondersmith.editor.printing.text_layout import Paragraph

AGES = {1: Hue("#a5672f"), 2: Hue("#3f6f95"), 3: Hue("#6b4483")}
_ISLANDS = {1: Hue("#2a9a9a"), 2: SEA, 3: Hue("#1d5687")}
_BOARDS = {"wonder": BRONZE, "shipyard": SEA, "dice-board": BRONZE}
_EMBLEMS = {
    "project": "project",
    "island": "island",
    "wonder": "stage",
    "shipyard": "anchor",
    "dice-board": "die",
}


def label(face: Face) -> str:
    """The deck that a piece belongs to. Pieces with the same label and size share a back."""
    own_back = face.colour if face.hue.back and not face.deck else ""
    if face.layout == "card" and face.tier and not face.deck:
        name = say("Age {numeral}", numeral=roman(face.tier))
    else:
        name = say_name(face.deck.title()) or say_name(face.kind).capitalize()
        name = f"{name} {roman(face.tier)}" if face.tier else name
    return f"{name} ({say_name(own_back)})" if own_back else name


def _paint(face: Face, own: Hue) -> Hue:
    tiers = {"card": AGES, "project": AGES, "island": _ISLANDS}.get(face.layout, {})
    usual = tiers.get(face.tier) or _BOARDS.get(face.layout) or face.palette.hue(face.kind)
    return own if face.deck else usual


def draw(canvas: Canvas, face: Face) -> None:
    own = canvas.hue(face.deck or face.colour)
    whole, (x, y) = canvas.box, canvas.box.centre
    if isinstance(own.back, Picture) and not canvas.low_ink:
        canvas.picture(own.back, whole.inset(-BLEED))
        if face.tier:
            canvas.circle(x, whole.bottom - 14, 7, BRONZE.dark, stroke=GOLD, stroke_width=0.5)
            decoration.numeral(canvas, face.tier, x, whole.bottom - 14, 8, PAPER)
        return
    colour = Hue(own.back) if own.back and isinstance(own.back, str) else _paint(face, own)
    gilt = colour.main if canvas.low_ink else GOLD
    decoration.background(canvas, whole, colour.dark)
    # The frame keeps well inside the cut, since no printer lines up two sides exactly.
    frame = whole.inset(5)
    if not canvas.low_ink:
        canvas.rect(frame, mix(colour.main, colour.dark, 0.25), 2)
        decoration.rays(canvas, frame, 0.07)
    canvas.rect(frame, "none", 2, stroke=gilt, stroke_width=0.5)
    for top in (frame.y + BLEED, frame.bottom - BLEED - 4):
        decoration.meander(canvas, Box(frame.x + 5, top, frame.width - 10, 4), gilt)

    field = WHITE if canvas.low_ink else colour.dark
    canvas.circle(x, y, 19.5, field, stroke=gilt, stroke_width=0.9)
    canvas.circle(x, y, 17.6, "none", stroke=gilt, stroke_width=0.25)
    ink = colour.dark if canvas.low_ink else PAPER
    if face.tier and face.layout not in ("island", "project"):
        decoration.numeral(canvas, face.tier, x, y, 22, ink)
    elif face.deck:
        canvas.mark(own.mark, x, y, 18, ink)
    else:
        canvas.icon(_EMBLEMS.get(face.layout, "star"), x, y, 25)
    caption = Box(frame.x + 3, y + 22, frame.width - 6, 10)
    canvas.write([Paragraph(label(face).upper(), "Bold")], caption, 5, "The deck's name", ink)
