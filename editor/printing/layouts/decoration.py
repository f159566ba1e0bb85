"""The bands, borders, plaques and small print that all layouts share."""

import math
from collections.abc import Sequence
from typing import TypeVar

from wondersmith.dsl.text.messages import say, say_text
from wondersmith.editor.printing import scenery, text_layout
from wondersmith.editor.printing.canvas import BLEED, Box, Canvas
from wondersmith.editor.printing.face import Face, roman
from wondersmith.editor.printing.palette import FAINT, GOLD, INK, PAPER, WHITE, Hue
from wondersmith.editor.printing.text_layout import Paragraph

T = TypeVar("T")


def to_edges(canvas: Canvas, box: Box) -> Box:
    """`box`, run into the bleed on each side where it meets the cut."""
    whole = canvas.box
    left, top = (-BLEED if edge <= 0 else edge for edge in (box.x, box.y))
    right = box.right + (BLEED if box.right >= whole.right - 1e-6 else 0)
    bottom = box.bottom + (BLEED if box.bottom >= whole.bottom - 1e-6 else 0)
    return Box(left, top, right - left, bottom - top)


def background(canvas: Canvas, box: Box, colour: str = PAPER) -> None:
    canvas.rect(to_edges(canvas, box), WHITE if canvas.low_ink else colour)


def top_line(canvas: Canvas, box: Box, colour: str, weight: float = 0.4) -> None:
    """A line along the top of `box`."""
    wide = to_edges(canvas, box)
    canvas.path("M", wide.x, box.y, "H", wide.right, stroke=colour, stroke_width=weight)


def meander(canvas: Canvas, box: Box, colour: str) -> None:
    """A Greek key, as tall as `box`."""
    unit = box.height / 4
    count = math.ceil(box.width / (5 * unit))
    key = f"v{-4 * unit:g}h{4 * unit:g}v{3 * unit:g}h{-2 * unit:g}v{-unit:g}h{unit:g}v{-unit:g}"
    key += f"h{-2 * unit:g}v{3 * unit:g}h{4 * unit:g}"
    start = box.centre[0] - count * 2.5 * unit + unit / 2
    canvas.path("M", start, box.bottom, key * count, stroke=colour, stroke_width=unit * 0.45)


def rays(canvas: Canvas, box: Box, opacity: float) -> None:
    """A faint sunburst that fills `box`."""
    steps: list[str | float] = []
    # Each ray ends on one side, so no clipping is needed, which is slow to turn into pixels.
    for x, y, across, down in (
        (box.x, box.y, box.width, 0),
        (box.right, box.y, 0, box.height),
        (box.right, box.bottom, -box.width, 0),
        (box.x, box.bottom, 0, -box.height),
    ):
        count = 2 * max(2, round(abs(across + down) / (box.width + box.height) * 9))
        for index in range(0, count, 2):
            start = x + across * (index + 0.5) / count, y + down * (index + 0.5) / count
            steps += ["M", *box.centre, "L", *start, "l", across / count, down / count]
    canvas.path(*steps, fill=WHITE, fill_opacity=opacity)


def band(canvas: Canvas, box: Box, colour: Hue) -> str:
    """The coloured field behind a piece's icons. Gives the ink that reads on it."""
    if canvas.low_ink:
        canvas.rect(to_edges(canvas, box._replace(height=3)), colour.main)
        return INK
    wide = to_edges(canvas, box)
    canvas.rect(wide, colour.main)
    rays(canvas, wide, 0.16 if colour.is_light else 0.09)
    return colour.text


def title_strip(canvas: Canvas, box: Box, colour: Hue) -> str:
    """A dark strip with gold edges. Gives the ink that reads on it."""
    if not canvas.low_ink:
        canvas.rect(to_edges(canvas, box), colour.dark)
    for edge in box.split(box.height):
        if 0 < edge.y < canvas.box.bottom:
            top_line(canvas, edge, colour.main if canvas.low_ink else GOLD)
    return colour.dark if canvas.low_ink else WHITE


def plaque(canvas: Canvas, box: Box, radius: float = 1.6, fill: str = PAPER) -> None:
    if not canvas.low_ink:
        shadow = box._replace(x=box.x + 0.3, y=box.y + 0.45)
        canvas.rect(shadow, INK, radius, fill_opacity=0.3)
    canvas.rect(box, WHITE if canvas.low_ink else fill, radius, stroke=FAINT, stroke_width=0.2)


def numeral(canvas: Canvas, number: int, x: float, y: float, size: float, ink: str) -> None:
    """A Roman numeral between two bars."""
    size = min(size, 1.3 * size / text_layout.width(roman(number), "Bold", 1))
    canvas.text(roman(number), x, y, size, ink, "Bold")
    half = text_layout.width(roman(number), "Bold", size) / 2 + size * 0.06
    for edge in (-1, 1):
        level = y + edge * size * text_layout.CAP_HEIGHT / 2
        canvas.path("M", x - half, level, "h", 2 * half, stroke=ink, stroke_width=size * 0.08)


def illustration(
    canvas: Canvas,
    face: Face,
    box: Box,
    stage: Box,
    light: scenery.Light,
    accent: str,
    hints: Sequence[str] = (),
) -> None:
    """The designer's picture, or scenery of our own; with low ink, neither."""
    if canvas.low_ink:
        return
    box = to_edges(canvas, box)
    if face.picture:
        canvas.picture(face.picture, box)
    else:
        scenery.paint(canvas, box, stage, face.name, hints, light, accent)


def at_most(canvas: Canvas, items: Sequence[T], most: int, what: str) -> Sequence[T]:
    """As many as a layout has room for, with a warning if there are more."""
    if len(items) > most:
        canvas.warn(f"There is room for only {most} of its {len(items)} {what}.")
    return items[:most]


def prose(face: Face, line: int = 40) -> list[Paragraph]:
    """What the piece does, its other fields, and its flavour text."""
    # Sentences share a line of so many characters, or else each begins its own.
    apart = len(face.text) > line and not face.wording and len(face.effects) <= 4
    return [
        Paragraph("\n".join(e.sentence for e in face.effects) if apart else face.text),
        Paragraph(" · ".join(face.notes), "Bold", 0.88),
        Paragraph(face.flavour, "It", 0.9),
    ]


def heading(canvas: Canvas, face: Face, box: Box) -> None:
    """A plaque with a board's name, and any words of its own in smaller type."""
    plaque(canvas, box, 2.5)
    words = [*prose(face), Paragraph(say_text(face.provisional), "It", 0.9)]
    words = [paragraph._replace(scale=paragraph.scale * 0.42) for paragraph in words]
    box = box.inset(2.5, 1)
    block = text_layout.fit([Paragraph(face.title, "Bold"), *words], *box[2:], 7.5, 5)
    canvas.block(block, box, "The heading")


def caveat(face: Face) -> str:
    flags = {
        say("Provisional values"): any(part.provisional for part in face.walk()),
        say("Not simulated"): not face.simulated,
    }
    return " · ".join(flag for flag, raised in flags.items() if raised)


def small_print(canvas: Canvas, face: Face, box: Box, ink: str = FAINT) -> None:
    """Any caveat, then the pack's name and version, against the right of `box`."""
    text = " · ".join(filter(None, (caveat(face), face.stamp)))
    block = text_layout.fit([Paragraph(text)], box.width, box.height, 2.1, 1.7)
    canvas.block(block, box, "The pack's name", ink, "right")
