"""The sheet that explains a pack's new icons."""

from collections.abc import Iterator, Sequence

from wondersmith.dsl.text.messages import say
from wondersmith.editor.printing.canvas import Box, Drawing
from wondersmith.editor.printing.face import Effect
from wondersmith.editor.printing.layouts import Look, decoration
from wondersmith.editor.printing.layouts.signs import draw_signs
from wondersmith.editor.printing.palette import BRONZE, INK, Palette
from wondersmith.editor.printing.text_layout import Paragraph

_COLUMNS, _ROWS = 3, 8


def draw(
    title: str, examples: Sequence[Effect], look: Look, paper: tuple[float, float], palette: Palette
) -> Iterator[Drawing]:
    for start in range(0, len(examples), _COLUMNS * _ROWS):
        canvas = look.canvas(paper, palette)
        head, body = canvas.box.inset(12).split(20)
        heading = [Paragraph(say("The icons of {pack}", pack=title), "Bold")]
        canvas.write(heading, head._replace(height=12), 8, "The heading", INK, "left")
        decoration.meander(canvas, Box(head.x + 2, head.y + 13, head.width - 4, 3), BRONZE.main)
        cells = [cell for row in body.rows(_ROWS, 2.5) for cell in row.columns(_COLUMNS, 5)]
        for example, cell in zip(examples[start:], cells, strict=False):
            icons = cell._replace(width=31)
            decoration.plaque(canvas, icons)
            draw_signs(canvas, [example.signs], icons.inset(1.5), 12.5)
            words = Box(icons.right + 3, cell.y, cell.width - icons.width - 3, cell.height)
            canvas.write([Paragraph(example.sentence)], words, 3.4, "The text", INK, "left")
        yield canvas.finish(title)
