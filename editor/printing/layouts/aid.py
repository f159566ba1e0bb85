"""The layout of the player aid: a card of short reminders, each beside its icon."""

from wondersmith.editor.printing import text_layout
from wondersmith.editor.printing.canvas import Box, Canvas
from wondersmith.editor.printing.face import Face
from wondersmith.editor.printing.layouts import decoration
from wondersmith.editor.printing.layouts.signs import draw_signs
from wondersmith.editor.printing.palette import BRONZE, SAND
from wondersmith.editor.printing.text_layout import Block, Paragraph

_MARGIN = 3.5
_ICON = 6.4
_GAP = 1.3
_SIZES = (3.1, 2.9, 2.7, 2.5, 2.3)


def draw(canvas: Canvas, face: Face) -> None:
    decoration.background(canvas, canvas.box)
    strip, rest = canvas.box.split(11)
    ink = decoration.title_strip(canvas, strip, BRONZE)
    canvas.write([Paragraph(face.title, "Bold")], Box(4, 3, 57, 7), 4.7, "The name", ink)
    body, foot = rest.inset(_MARGIN, 1).split(rest.height - 7.5)
    words = Box(body.x + _ICON + 1.6, body.y, body.width - _ICON - 1.6, body.height)
    rows = _fitted(canvas, list(face.parts), words)
    slack = (body.height - sum(map(_height, (block for _, block in rows)))) / max(len(rows), 1)
    for index, (row, block) in enumerate(rows):
        box, words = words.split(_height(block) + min(slack, 3))
        if index:
            canvas.path("M", body.x, box.y, "H", body.right, stroke=SAND, stroke_width=0.3)
        icon = Box(body.x, box.centre[1] - _ICON / 2, _ICON, _ICON)
        if signs := row.effects[0].signs:
            draw_signs(canvas, [signs[:1]], icon, min(_ICON, box.height - 0.6))
        else:
            canvas.circle(*icon.centre, 0.8, BRONZE.main)
        canvas.block(block, box, "A line", align="left")
    decoration.small_print(canvas, face, foot._replace(height=3))


def _height(block: Block) -> float:
    return max(block.height, 4.4) + _GAP


def _fitted(canvas: Canvas, rows: list[Face], box: Box) -> list[tuple[Face, Block]]:
    """The rows in the largest type that fits. Then the usual rules make way for the new ones."""
    while True:
        for size in _SIZES:
            blocks = [text_layout.fit([Paragraph(r.text)], *box[2:], size, size) for r in rows]
            if sum(map(_height, blocks)) <= box.height:
                return list(zip(rows, blocks, strict=True))
        usual = [row for row in rows if row.kind == "usual"]
        if not usual:
            canvas.warn("There is no room for all of its lines. Shorten them.")
        rows.remove((usual or rows)[-1])
