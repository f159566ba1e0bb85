"""Sets icons in rows, as large as their box allows."""

from collections.abc import Sequence

from wondersmith.editor.printing import text_layout
from wondersmith.editor.printing.artwork import art
from wondersmith.editor.printing.canvas import Box, Canvas
from wondersmith.editor.printing.face import Effect, Sign, Signs, roman
from wondersmith.editor.printing.palette import INK
from wondersmith.editor.printing.text_layout import Paragraph

# Lengths here are shares of an icon's height.
_SMALL = 0.62
_TEXT = 0.5
_GAP = 0.05
_BETWEEN_EFFECTS = 0.34
_ROW = 1.08
# Millimetres.
_SMALLEST = 3.2


def width_of(sign: Sign) -> float:
    scale = _SMALL if sign.small else 1
    if not sign.icon:
        return text_layout.width(sign.text, "Bold", _TEXT) * scale + _GAP
    return art(sign.icon).width * scale


def draw_sign(canvas: Canvas, sign: Sign, x: float, y: float, size: float, ink: str = INK) -> None:
    size *= _SMALL if sign.small else 1
    if not sign.icon:
        canvas.text(sign.text, x, y, size * _TEXT, ink, "Bold")
        return
    icon, colour = art(sign.icon), canvas.hue(sign.colour)
    canvas.icon(sign.icon, x, y, size, colour.main if sign.colour else "")
    if colour.mark and sign.icon == "card":
        canvas.mark(colour.mark, x, y, size * 0.3, colour.text)
    elif colour.mark:
        corner = x - size * 0.34, y + size * 0.34
        canvas.circle(*corner, size * 0.16, colour.main, stroke=INK, stroke_width=size * 0.03)
        canvas.mark(colour.mark, *corner, size * 0.19, colour.text)
    if slot := icon.slot:
        text = sign.text or slot.blank
        text = roman(int(text)) if sign.icon == "age" and text.isdecimal() else text
        room = min(1, 0.95 / max(text_layout.width(text, "Bold", 1), 0.1))
        spot = x + (slot.x - 50) * size / 100, y + (slot.y - 50) * size / 100
        canvas.text(text, *spot, slot.size * size / 100 * room, slot.fill, "Bold")
    elif sign.text:
        corner = x + size * 0.3, y + size * 0.3
        room = min(1, 1 / max(text_layout.width(sign.text, "Bold", 1), 0.1))
        canvas.circle(*corner, size * 0.22, "#fff8e6", stroke=INK, stroke_width=size * 0.03)
        canvas.text(sign.text, *corner, size * 0.36 * room, INK, "Bold")


def _length(signs: Sequence[Sign]) -> float:
    return sum(width_of(sign) + _GAP for sign in signs) - _GAP


def _row_length(row: Sequence[Signs]) -> float:
    return sum(_length(group) + _BETWEEN_EFFECTS for group in row) - _BETWEEN_EFFECTS


def _flow(groups: Sequence[Signs], room: float, split: bool) -> list[list[Signs]]:
    """Rows of at most `room`. With `split`, a group that is too long alone runs over several."""
    rows: list[list[Signs]] = [[]]
    for group in groups:
        while group:
            count = len(group) if not split else _leading(group, room)
            if rows[-1] and _row_length([*rows[-1], group[:count]]) > room:
                rows.append([])
            rows[-1].append(group[:count])
            group = group[count:]
    return rows


def _leading(group: Signs, room: float) -> int:
    length = -_GAP
    for count, sign in enumerate(group):
        length += width_of(sign) + _GAP
        if length > room:
            return max(count, 1)
    return len(group)


def draw_signs(
    canvas: Canvas, groups: Sequence[Signs], box: Box, largest: float, ink: str = INK
) -> None:
    """Groups of signs, centred in `box`."""
    groups = [group for group in groups if group]
    if not groups:
        return
    size = max(1, min(largest, box.height))
    while True:
        # Breaking an effect over two rows reads badly, so it waits until icons are small.
        rows = _flow(
            groups, box.width / size, split=size < min(max(largest * 0.45, _SMALLEST + 0.2), 4.6)
        )
        most = max(1, int((box.height / size + _ROW - 1) / _ROW + 1e-6))
        if len(rows) <= most and max(map(_row_length, rows)) * size <= box.width:
            break
        if size <= _SMALLEST:
            canvas.warn("There are too many icons to show them all. Use fewer effects.")
            rows = rows[:most]
            break
        size *= 0.95
    for index, row in enumerate(rows):
        x = box.centre[0] - _row_length(row) * size / 2
        y = box.centre[1] + (index - (len(rows) - 1) / 2) * size * _ROW
        for place, group in enumerate(row):
            # A thin line keeps two effects of several icons from reading as one.
            if place and len({*group}) + len({*row[place - 1]}) > 2:
                line = ("M", x - _BETWEEN_EFFECTS * size / 2, y - size * 0.45, "v", size * 0.9)
                canvas.path(*line, stroke=ink, stroke_width=size * 0.025, stroke_opacity=0.55)
            for sign in group:
                draw_sign(canvas, sign, x + width_of(sign) * size / 2, y, size, ink)
                x += (width_of(sign) + _GAP) * size
            x += (_BETWEEN_EFFECTS - _GAP) * size


def draw_effects(
    canvas: Canvas,
    effects: Sequence[Effect],
    box: Box,
    largest: float,
    ink: str = INK,
    repeated: bool = False,
) -> None:
    """Effects in icons, with the sentence of any that has none."""
    groups = [effect.signs for effect in effects if effect.signs and not effect.in_cost]
    words = " ".join(effect.sentence for effect in effects if not effect.signs).strip()
    if groups and words:
        share = min(0.5, _row_length(groups) * largest * 0.8 / box.width)
        draw_signs(canvas, groups, box._replace(width=box.width * share), largest, ink)
        box = Box(box.x + box.width * share + 1, box.y, box.width * (1 - share) - 1, box.height)
    elif groups:
        draw_signs(canvas, groups, box, largest, ink)
    if words:
        size = min(3.8, largest / 3)
        block = text_layout.fit(
            [Paragraph(words, "Bold")], *box[2:], size, min(size, text_layout.SMALLEST)
        )
        # Where the words are in full elsewhere on the face, trailing off here loses nothing.
        canvas.block(block._replace(cut=block.cut and not repeated), box, "The effect", ink)


def draw_column(canvas: Canvas, signs: Signs, box: Box, size: float) -> None:
    """Signs from the top of `box` downwards, overlapping a little when there are many."""
    step = min(size * 1.04, (box.height - size) / max(len(signs) - 1, 1))
    if step < size * 0.7:
        draw_signs(canvas, [(sign,) for sign in signs], box, size)
        return
    for index, sign in enumerate(signs):
        fitted = size / max(1, width_of(sign))
        draw_sign(canvas, sign, box.centre[0], box.y + size / 2 + index * step, fitted)
