"""Lays pieces out on paper at true size, with crop marks and backs that line up."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from wondersmith.dsl.errors import fault
from wondersmith.dsl.text.messages import say
from wondersmith.editor.printing.canvas import BLEED, Box, Canvas, Drawing
from wondersmith.editor.printing.face import Face
from wondersmith.editor.printing.formats import booklet_pages, pdf_joining
from wondersmith.editor.printing.formats.job import Job
from wondersmith.editor.printing.formats.render import to_pdf
from wondersmith.editor.printing.layouts import legend, size_of, two_sided
from wondersmith.editor.printing.palette import FAINT
from wondersmith.editor.printing.text_layout import Paragraph, fit, printable

_BYTES_AT_ONCE = 500_000
_MARGIN = 4.5
_RULER = 50
# With low ink there is no colour to show where one card ends.
_OUTLINE = "#bbbbbb"


class Grid(NamedTuple):
    """The cuts of the pieces on a page. It is centred, so its mirror image is itself."""

    cuts: list[Box]
    #: Whether the pieces lie on their side.
    turned: bool
    #: Whether their edges are too pale to cut along without a line.
    outlined: bool = False


def write(job: Job) -> None:
    with job.files.create(job.file_name(job.title, ".pdf")) as file:
        parts = chain(_booklet(job), map(to_pdf, _batches(chain(_pages(job), _legend(job)))))
        pdf_joining.join(parts, printable(job.stamp), file)


def _booklet(job: Job) -> Iterator[bytes]:
    pages = 0
    for part in booklet_pages.as_pdf(job, job.booklet) if job.booklet else ():
        pages += pdf_joining.page_count(part)
        yield part
    # Printed on both sides, the first sheet of pieces must begin on a front.
    if job.options.backs and pages % 2:
        yield to_pdf([job.look().canvas(job.paper).finish("").svg()])


def _legend(job: Job) -> Iterator[Drawing]:
    if job.options.legend and not job.legend:
        job.warn("legend", "The pack has no new icons, so there is no sheet to explain them.")
    elif job.options.legend:
        yield from legend.draw(job.stamp, job.legend, job.look(True), job.paper, job.palette)


def _batches(pages: Iterable[Drawing]) -> Iterator[list[str]]:
    """A few pages at a time, since Typst holds all that it sets in memory."""
    batch: list[str] = []
    for page in pages:
        batch.append(page.svg())
        if sum(map(len, batch)) > _BYTES_AT_ONCE:
            yield batch
            batch = []
    if batch:
        yield batch


def grid(size: tuple[float, float], paper: tuple[float, float], bleed: float) -> Grid:
    """Upright, unless more pieces fit on their side."""
    upright, turned = _cuts(size, paper, bleed), _cuts((size[1], size[0]), paper, bleed)
    if not upright and not turned:
        message = (
            f"A piece of {size[0]:g} x {size[1]:g} mm does not fit the paper with its margins."
        )
        raise fault("too-large", message)
    return Grid(turned, True) if len(turned) > len(upright) else Grid(upright, False)


def _cuts(size: tuple[float, float], paper: tuple[float, float], bleed: float) -> list[Box]:
    starts = []
    for piece, page in zip(size, paper, strict=True):
        step = piece + 2 * bleed
        count = int((page - 2 * _MARGIN) // step)
        starts.append([(page - count * step) / 2 + bleed + i * step for i in range(count)])
    return [Box(x, y, *size) for y in starts[1] for x in starts[0]]


def _pages(job: Job) -> Iterator[Drawing]:
    options = job.options
    pieces = two_sided(job.copies()) if options.backs else [(face, None) for face in job.copies()]
    by_size: dict[tuple[float, float], list[tuple[Face, Face | None]]] = {}
    for piece in pieces:
        by_size.setdefault(size_of(piece[0], job.look()), []).append(piece)
    for size, alike in sorted(by_size.items()):
        layout = grid(size, job.paper, BLEED if options.bleed else 0)
        layout = layout._replace(outlined=alike[0][0].layout in ("token", "pad"))
        for start in range(0, len(alike), len(layout.cuts)):
            batch = alike[start : start + len(layout.cuts)]
            yield _page(job, layout, [job.front(face, True) for face, _ in batch], mirrored=False)
            if options.backs:
                backs = [
                    job.front(other, True) if other else job.back(face, True)
                    for face, other in batch
                ]
                yield _page(job, layout, backs, mirrored=True)


def _page(job: Job, layout: Grid, drawings: Sequence[Drawing], mirrored: bool) -> Drawing:
    canvas = job.look(True).canvas(job.paper)
    bleed = BLEED if job.options.bleed else 0
    cuts = layout.cuts[: len(drawings)]
    if mirrored:
        cuts = [cut._replace(x=canvas.box.width - cut.right) for cut in cuts]
    turn = (-90 if mirrored else 90) if layout.turned else 0
    for drawing, cut in zip(drawings, cuts, strict=True):
        canvas.place(drawing, *cut.centre, bleed, turn)
    # Pieces are cut from the front; marks on the back would only show how far off it is.
    if not mirrored:
        for cut in cuts if job.options.low_ink or layout.outlined else ():
            canvas.rect(cut, "none", stroke=_OUTLINE, stroke_width=0.1)
        _crop_marks(canvas, cuts, bleed)
        _caption(canvas, job, layout.cuts[0].inset(-bleed))
    return canvas.finish(job.stamp)


def _crop_marks(canvas: Canvas, cuts: Sequence[Box], bleed: float) -> None:
    across = sorted({round(x, 3) for cut in cuts for x in (cut.x, cut.right)})
    down = sorted({round(y, 3) for cut in cuts for y in (cut.y, cut.bottom)})
    gap, length = bleed + 0.5, 4
    marks: list[str | float] = []
    for x in across:
        marks += ["M", x, down[0] - gap, "v", -length, "M", x, down[-1] + gap, "v", length]
    for y in down:
        marks += ["M", across[0] - gap, y, "h", -length, "M", across[-1] + gap, y, "h", length]
    # Many printers cannot reach the margin, so each corner has a small cross as well.
    for x in across:
        for y in down:
            marks += ["M", x - 1, y, "h", 2, "M", x, y - 1, "v", 2]
    canvas.path(*marks, stroke="#000000", stroke_width=0.12)


def _caption(canvas: Canvas, job: Job, first: Box) -> None:
    """The pack's version and a ruler, in whichever margin has room."""
    scale = say("Print at 100%: the line is {length} mm long.", length=_RULER)
    flip = say("Print on both sides, flipping on the short edge.") if job.options.backs else ""
    words = " ".join(filter(None, (scale, flip, job.stamp)))
    sideways = first.y < 10
    place = (
        f"translate(4.2 {canvas.box.height - 14:g}) rotate(-90)" if sideways else "translate(24 5)"
    )
    with canvas.group(transform=place):
        ruler = ("M", 0, -1, "v", 2, "M", 0, 0, "h", _RULER, "m", 0, -1, "v", 2)
        canvas.path(*ruler, stroke=FAINT, stroke_width=0.2)
        box = Box(_RULER + 2, -1.5, 130, 3)
        canvas.block(fit([Paragraph(words)], *box[2:], 2.4, 2), box, "The caption", FAINT, "left")
