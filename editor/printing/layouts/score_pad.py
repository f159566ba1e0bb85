"""The layout of a sheet of the score pad: a row for each way to score, a column for each player."""

from wondersmith.editor.printing.canvas import Box, Canvas
from wondersmith.editor.printing.face import Face, Sign
from wondersmith.editor.printing.layouts import decoration
from wondersmith.editor.printing.layouts.signs import draw_signs
from wondersmith.editor.printing.palette import BRONZE, FAINT, INK, PAPER, SAND, WHITE
from wondersmith.editor.printing.text_layout import Paragraph

_LABEL = 32.0
_TALLEST = 11.0


def draw(canvas: Canvas, face: Face) -> None:
    # It is written on, and used up, so it takes little ink.
    decoration.background(canvas, canvas.box, WHITE)
    head, rest = canvas.box.inset(4).split(7)
    title = [Paragraph(face.title, "Bold")]
    canvas.write(title, head._replace(width=60), 4.6, "The name", BRONZE.dark, "left")
    decoration.small_print(canvas, face, Box(head.x + 60, head.y, head.width - 60, head.height))
    names = Face("row", "Player", emblem=(Sign("player"),))
    rows = [names, *decoration.at_most(canvas, face.parts, 18, "rows"), Face("row", "Total")]
    grid = rest._replace(height=min(rest.height, len(rows) * _TALLEST))
    for index, (row, box) in enumerate(zip(rows, grid.rows(len(rows)), strict=True)):
        outer = index in (0, len(rows) - 1)
        shade = SAND if outer else WHITE if index % 2 else PAPER
        canvas.rect(box, WHITE if canvas.low_ink else shade, stroke=FAINT, stroke_width=0.15)
        draw_signs(canvas, [row.emblem[:1]], box._replace(width=9).inset(0.4), 7)
        label = Box(box.x + 9.5, box.y, _LABEL - 10, box.height)
        name = [Paragraph(row.title, "Bold" if outer else "Regular")]
        canvas.write(name, label, 3.2, f"The row '{row.title}'", INK, "left")
    for column in Box(grid.x + _LABEL, grid.y, grid.width - _LABEL, grid.height).columns(
        face.columns
    ):
        canvas.rect(column, "none", stroke=FAINT, stroke_width=0.15)
    canvas.rect(grid, "none", stroke=BRONZE.dark, stroke_width=0.4)
