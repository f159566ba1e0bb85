"""Draws pieces, and lays them out for paper, screens and Tabletop Simulator.

>>> import wondersmith
>>> from wondersmith.editor import printing
>>> base = wondersmith.load("base")
>>> altar = printing.draw(base, base.piece("Altar"))
>>> altar.width, altar.height, altar.text, altar.warnings
(65.0, 100.0, '2 points.', ())
>>> some = printing.named(base, printing.pieces(base), ["Altar", "Loom"])
>>> printing.export(base, "pdf", printing.Options(backs=True), some).download().name
'base.pdf'

`export(...)` gives `files` and `warnings`, and can `save(path)` or give one `download()`.
"""

import base64
from collections.abc import Mapping
from dataclasses import dataclass, field

from wondersmith.dsl.errors import Diagnostic, Place
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.editor.printing import artwork, layouts, palette, reading
from wondersmith.editor.printing.canvas import Box, Canvas, Drawing
from wondersmith.editor.printing.exporting import (
    Download,
    Export,
    Format,
    export,
    export_booklet,
    format_of,
)
from wondersmith.editor.printing.face import Sign
from wondersmith.editor.printing.formats import tabletop_setup
from wondersmith.editor.printing.formats.job import Options, Paper
from wondersmith.editor.printing.layouts.signs import draw_sign
from wondersmith.editor.printing.selection import (
    box_name,
    box_pieces,
    changed_since,
    has_face,
    named,
    pieces,
)
from wondersmith.editor.printing.styling import styling

__all__ = [
    "Download",
    "Drawn",
    "Export",
    "Format",
    "Options",
    "Paper",
    "box_pieces",
    "changed_since",
    "colour",
    "draw",
    "draw_back",
    "export",
    "export_booklet",
    "format_of",
    "has_face",
    "icon",
    "icon_names",
    "named",
    "pieces",
]


@dataclass(frozen=True)
class Drawn:
    """An SVG that needs no font and no other file. Sizes are in millimetres."""

    svg: str
    width: float
    height: float
    #: What the piece does, in words.
    text: str = ""
    #: Text that did not fit, missing letters, unknown icons, and (as errors) faulty pictures.
    warnings: tuple[Diagnostic, ...] = ()
    #: Where the stages and spaces of a board lie, by each one's `place`.
    regions: Mapping[Place, Box] = field(default_factory=dict, compare=False)

    @property
    def data_url(self) -> str:
        """For the `src` of an `<img>`."""
        return "data:image/svg+xml;base64," + base64.b64encode(self.svg.encode()).decode()


def _drawn(drawing: Drawing, *warnings: Diagnostic) -> Drawn:
    return Drawn(
        drawing.svg(), drawing.width, drawing.height, drawing.description, warnings, drawing.regions
    )


def draw(program: Program, piece: Piece, *, low_ink: bool = False) -> Drawn:
    """A piece's face, in a few milliseconds. No fault of the piece is raised."""
    face = reading.read(program, piece)
    drawing = layouts.draw_front(face, layouts.Look(low_ink))
    return _drawn(drawing, *dict.fromkeys(face.diagnostics(drawing.warnings)))


def draw_back(program: Program, piece: Piece) -> Drawn:
    return _drawn(layouts.draw_back(reading.read(program, piece), layouts.Look()))


def icon(name: str, number: int | str = "", colour: str = "") -> Drawn | None:
    """One icon, such as `icon("coin", 3)` or `icon("fleet", colour="red")`; None if unknown."""
    found = artwork.find_icon(name)
    return draw_icon(found, number, colour) if found else None


def draw_icon(found: artwork.Art, number: int | str = "", colour: str = "") -> Drawn:
    canvas = Canvas(10, 10)
    draw_sign(canvas, Sign(found.name, str(number), colour), 5, 5, 9.4)
    return _drawn(canvas.finish(found.meaning))


def tabletop_advice(program: Program, base_url: str) -> str:
    """Where Tabletop Simulator's files must be put. Raises WondersmithError for a bad address."""
    return tabletop_setup.advice(tabletop_setup.base_address(base_url, box_name(program)))


def icon_names() -> dict[str, str]:
    """What each icon that `shows` may name stands for."""
    return {each.name: each.meaning for each in artwork.icons()}


def colour(name: str, program: Program | None = None) -> str:
    """The paint of a colour or a deck, as `#rrggbb`: that of `program`, or the standard one."""
    return (styling(program).palette.hue(name) if program else palette.hue(name)).main
