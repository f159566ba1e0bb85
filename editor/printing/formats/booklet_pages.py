"""Sets a booklet on paper, and as part of a web page."""

import io
import json
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

from wondersmith.dsl.text.messages import language_code, say
from wondersmith.editor.printing.booklet.document import (
    Block,
    Booklet,
    Chapter,
    Heading,
    Line,
    Table,
)
from wondersmith.editor.printing.canvas import Drawing, as_text
from wondersmith.editor.printing.face import Signs
from wondersmith.editor.printing.formats import pdf_joining, render
from wondersmith.editor.printing.formats.job import Job
from wondersmith.editor.printing.layouts.signs import draw_signs, width_of
from wondersmith.editor.printing.text_layout import printable

_TEMPLATE = Path(__file__).with_name("booklet.typ")
# Millimetres.
_ICON, _WIDEST = 6.4, 26.0
#: Typst holds all that it sets in memory, so a very long list of pieces is set in parts.
_BLOCKS_AT_ONCE = 400
#: A paragraph of more characters than this may run on into the next column.
_LONG = 400


def _drawing(job: Job, line: Line) -> Drawing:
    signs = line.signs
    length = sum(width_of(sign) + 0.06 for sign in signs) * _ICON
    width = _ICON if not line.wide and length < 1.3 * _ICON else _WIDEST
    canvas = job.look().canvas((width, _ICON * (1 if length < 1.3 * width else 1.6)), job.palette)
    draw_signs(canvas, [signs], canvas.box, _ICON)
    return canvas.finish("")


def as_pdf(job: Job, booklet: Booklet) -> Iterator[bytes]:
    """One PDF file or, for a very large pack, several that follow one another."""
    blocks = [(c.title, block) for c in (*booklet.rules, *booklet.pieces) for block in c.blocks]
    first_page = 1
    for start in range(0, len(blocks), _BLOCKS_AT_ONCE):
        pictures: dict[tuple[Signs, bool], tuple[str, Drawing]] = {}
        chapters = [
            {"title": printable(title), "blocks": [_plain(job, b, pictures) for _, b in group]}
            for title, group in groupby(blocks[start : start + _BLOCKS_AT_ONCE], lambda b: b[0])
        ]
        book = {
            "title": printable(booklet.title),
            "subtitle": printable(f"{say('Rules')}\n{booklet.byline}".strip()),
            "language": language_code().partition("_")[0],
            "paper": job.paper,
            "low_ink": job.options.low_ink,
            "cover": not start,
            "first_page": first_page,
            "chapters": chapters,
        }
        files = {name: drawing.svg().encode() for name, drawing in pictures.values()}
        pdf = render.typeset(
            _TEMPLATE.read_bytes(), files | {"book.json": json.dumps(book).encode()}
        )
        first_page += pdf_joining.page_count(pdf)
        yield pdf


def as_one_pdf(job: Job, booklet: Booklet) -> bytes:
    joined = io.BytesIO()
    pdf_joining.join(as_pdf(job, booklet), printable(job.stamp), joined)
    return joined.getvalue()


def _plain(
    job: Job, block: Block, pictures: dict[tuple[Signs, bool], tuple[str, Drawing]]
) -> object:
    match block:
        case Heading():
            return {"text": printable(block.text)}
        case Table():
            head, *rows = ([*map(printable, row)] for row in (block.head, *block.rows))
            return {"head": head, "rows": rows, "new": block.new, "long": len(rows) > 12}
    key = block.signs, block.wide
    if block.signs and key not in pictures:
        pictures[key] = f"{len(pictures)}.svg", _drawing(job, block)
    name, drawing = pictures.get(key, ("", None))
    return {
        "spans": [(printable(text), style) for text, style in block.spans],
        "picture": name,
        "width": drawing.width if drawing else 0,
        "marker": block.marker,
        "new": block.new,
        "long": len(block.text) > _LONG,
    }


def as_html(job: Job, chapter: Chapter, inline: Callable[[Drawing], str]) -> str:
    """A chapter without its title. `inline` gives the markup for a drawing."""
    return "".join(_html(job, block, inline) for block in chapter.blocks)


def _html(job: Job, block: Block, inline: Callable[[Drawing], str]) -> str:
    if isinstance(block, Heading):
        return f"<h4>{as_text(block.text)}</h4>"
    style = "rule new" if block.new else "rule"
    if isinstance(block, Line):
        words = "".join(
            f"<{tag}>{as_text(text)}</{tag}>" if tag else as_text(text) for text, tag in block.spans
        )
        lead = f'<span class="marker">{as_text(block.marker)}</span>' if block.marker else ""
        if block.signs:
            drawing = _drawing(job, block)
            lead = f'<span style="width:{drawing.width / 3:.1f}em">{inline(drawing)}</span>'
        return f'<div class="{style}">{lead}<p>{words}</p></div>'
    head = "".join(f"<th>{as_text(cell)}</th>" for cell in block.head)
    rows = ("".join(f"<td>{as_text(cell)}</td>" for cell in row) for row in block.rows)
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<div class="{style}"><table><tr>{head}</tr>{body}</table></div>'
