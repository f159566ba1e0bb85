"""Builds a drawing as SVG, in millimetres. A pack's text enters markup here and nowhere else."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from html import escape
from typing import Literal, NamedTuple

from wondersmith.dsl.errors import Place
from wondersmith.editor.printing import text_layout
from wondersmith.editor.printing.artwork import art
from wondersmith.editor.printing.palette import INK, STANDARD, Palette
from wondersmith.editor.printing.pictures import Picture
from wondersmith.editor.printing.text_layout import Block, Paragraph, Style

#: How far every background runs past the cut.
BLEED = 3.0

Align = Literal["left", "centre", "right"]
_SHIFT = {"left": 0.0, "centre": 0.5, "right": 1.0}
_FONT_ATTRIBUTES = {"Regular": "", "Bold": ' font-weight="700"', "It": ' font-style="italic"'}


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def inset(self, across: float, down: float | None = None) -> "Box":
        down = across if down is None else down
        return Box(self.x + across, self.y + down, self.width - 2 * across, self.height - 2 * down)

    def columns(self, count: int, gap: float = 0) -> list["Box"]:
        width = (self.width - gap * (count - 1)) / max(count, 1)
        return [Box(self.x + i * (width + gap), self.y, width, self.height) for i in range(count)]

    def rows(self, count: int, gap: float = 0) -> list["Box"]:
        height = (self.height - gap * (count - 1)) / max(count, 1)
        return [Box(self.x, self.y + i * (height + gap), self.width, height) for i in range(count)]

    def split(self, top: float) -> tuple["Box", "Box"]:
        """The top `top` millimetres, and the rest."""
        return self._replace(height=top), Box(self.x, self.y + top, self.width, self.height - top)


@dataclass(frozen=True)
class Drawing:
    """One side of a piece. Drawings may share a page, since a definition's id fixes its content."""

    title: str
    description: str
    width: float
    height: float
    body: str
    definitions: Mapping[str, str]
    warnings: tuple[str, ...] = ()
    regions: Mapping[Place, Box] = field(default_factory=dict)

    def svg(self, bleed: float = 0) -> str:
        """A file that stands alone, at true size."""
        box = Box(0, 0, self.width, self.height).inset(-bleed)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{box.width:g}mm" '
            f'height="{box.height:g}mm" viewBox="{_numbers(*box)}" role="img">'
            f"<title>{as_text(self.title)}</title><desc>{as_text(self.description)}</desc>"
            f"<defs>{''.join(self.definitions.values())}</defs>{self.body}</svg>"
        )


def as_text(text: str) -> str:
    return escape(text_layout.printable(text))


def _numbers(*values: float) -> str:
    return " ".join(f"{round(value, 3):g}" for value in values)


def _attributes(values: Mapping[str, str | float]) -> str:
    return "".join(
        f' {name.replace("_", "-")}="{escape(v) if isinstance(v, str) else _numbers(v)}"'
        for name, v in values.items()
    )


class Canvas:
    """Collects shapes, icons and text.

    Text is drawn as outlines, which look the same wherever the SVG is opened. With `live_text`
    it stays text, for the PDF, which carries the font.
    """

    def __init__(
        self,
        width: float,
        height: float,
        *,
        low_ink: bool = False,
        live_text: bool = False,
        palette: Palette = STANDARD,
    ) -> None:
        self.box = Box(0, 0, width, height)
        self.low_ink = low_ink
        self.hue = palette.hue
        self._live_text = live_text
        self._body: list[str] = []
        self._definitions: dict[str, str] = {}
        self._warnings: list[str] = []
        self._missing: list[str] = []
        #: Where each part that can be built or reached is drawn, by the line that defines it.
        self.regions: dict[Place, Box] = {}

    def warn(self, message: str) -> None:
        self._warnings.append(message)

    def finish(self, title: str, description: str = "") -> Drawing:
        if self._missing:
            self.warn(text_layout.missing_letters_message(self._missing))
        warnings = tuple(dict.fromkeys(self._warnings))
        body = "".join(self._body)
        return Drawing(
            title, description, *self.box[2:], body, self._definitions, warnings, self.regions
        )

    def shape(self, tag: str, **attributes: str | float) -> None:
        self._body.append(f"<{tag}{_attributes(attributes)}/>")

    def rect(self, box: Box, fill: str, radius: float = 0, **more: str | float) -> None:
        size = {"width": max(box.width, 0), "height": max(box.height, 0)}
        self.shape("rect", x=box.x, y=box.y, **size, rx=radius, fill=fill, **more)

    def circle(self, x: float, y: float, radius: float, fill: str, **more: str | float) -> None:
        self.shape("circle", cx=x, cy=y, r=radius, fill=fill, **more)

    def path(self, *steps: str | float, fill: str = "none", **more: str | float) -> None:
        data = " ".join(step if isinstance(step, str) else _numbers(step) for step in steps)
        self.shape("path", d=data, fill=fill, **more)

    def gradient(self, *colours: str) -> str:
        """A fill that runs through `colours` from top to bottom."""
        name = "fade" + "".join(colours).replace("#", "-")
        stops = "".join(
            f'<stop offset="{i / (len(colours) - 1):.2f}" stop-color="{colour}"/>'
            for i, colour in enumerate(colours)
        )
        self._definitions[name] = (
            f'<linearGradient id="{name}" x2="0" y2="1">{stops}</linearGradient>'
        )
        return f"url(#{name})"

    @contextmanager
    def group(self, **attributes: str | float) -> Iterator[None]:
        self._body.append(f"<g{_attributes(attributes)}>")
        yield
        self._body.append("</g>")

    @contextmanager
    def clipped(self, box: Box, radius: float = 0) -> Iterator[None]:
        name = "clip-" + _numbers(*box, radius).replace(" ", "_")
        outline = _attributes({**box._asdict(), "rx": radius})
        self._definitions[name] = f'<clipPath id="{name}"><rect{outline}/></clipPath>'
        with self.group(clip_path=f"url(#{name})"):
            yield

    def stamp(self, name: str, x: float, y: float, scale: float, **more: str | float) -> None:
        """One of the drawings in `art/`, with its origin at (x, y)."""
        self._define(name)
        place = f"translate({_numbers(x, y)}) scale({scale:.4g})"
        self.shape("use", href=f"#{name}", transform=place, **more)

    def _define(self, name: str) -> None:
        if name not in self._definitions:
            self._definitions[name] = art(name).markup
            for part in art(name).parts:
                self._define(part)

    def icon(self, name: str, x: float, y: float, size: float, tint: str = "") -> None:
        """An icon centred on (x, y)."""
        pen = {"stroke": INK, "stroke_linejoin": "round", "stroke_linecap": "round"}
        colour = tint or art(name).tint or INK
        left, top = x - size / 2, y - size / 2
        self.stamp(name, left, top, size / 100, color=colour, stroke_width=3.5, **pen)

    def mark(self, name: str, x: float, y: float, size: float, ink: str) -> None:
        """The symbol of a colour or a deck."""
        if name.isdigit():
            self.text(name, x, y, size * 1.1, ink, "Bold")
        elif name:
            # An icon has more detail than a plain shape, and needs more room.
            self.icon(name, x, y, size if name.startswith("mark-") else size * 1.45, ink)

    def picture(self, picture: Picture, box: Box) -> None:
        """A picture that fills `box`, losing its edges if its shape differs."""
        name = f"picture-{picture.digest[:16]}-{_numbers(*box).replace(' ', '_')}"
        address = f"data:image/jpeg;base64,{base64.b64encode(picture.jpeg()).decode()}"
        self._definitions[name] = (
            f'<image id="{name}"{_attributes(box._asdict())} '
            f'preserveAspectRatio="xMidYMid slice" href="{address}"/>'
        )
        with self.clipped(box):
            self.shape("use", href=f"#{name}")

    def place(self, drawing: Drawing, x: float, y: float, bleed: float = 0, turn: int = 0) -> None:
        """Another drawing, centred on (x, y) and turned clockwise by `turn` degrees."""
        self._definitions.update(drawing.definitions)
        corner = _numbers(-drawing.width / 2, -drawing.height / 2)
        with (
            self.group(transform=f"translate({_numbers(x, y)}) rotate({turn}) translate({corner})"),
            self.clipped(Box(0, 0, drawing.width, drawing.height).inset(-bleed)),
        ):
            self._body.append(drawing.body)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        fill: str = INK,
        style: Style = "Regular",
        align: Align = "centre",
    ) -> None:
        """One line whose capitals are centred on the height `y`."""
        text = text_layout.printable(text).replace("\n", " ")
        if not text.strip():
            return
        self._missing += text_layout.missing(text, style)
        x -= text_layout.width(text, style, size) * _SHIFT[align]
        y += size * text_layout.CAP_HEIGHT / 2
        if self._live_text:
            where = _attributes({"x": x, "y": y, "font_size": size, "fill": fill})
            font = f" font-family=\"'{text_layout.FAMILY}'\"{_FONT_ATTRIBUTES[style]}"
            self._body.append(f"<text{where}{font}>{escape(text)}</text>")
            return
        scale = size / text_layout.UNITS_PER_EM
        with self.group(
            transform=f"translate({_numbers(x, y)}) scale({scale:.4g} {-scale:.4g})", fill=fill
        ):
            for glyph, across, up in text_layout.shape(text, style).glyphs:
                if outline := text_layout.outline(glyph, style):
                    name = f"{style[0]}{glyph}"
                    self._definitions[name] = f'<path id="{name}" d="{outline}"/>'
                    lift = f' y="{up}"' if up else ""
                    self._body.append(f'<use href="#{name}" x="{across}"{lift}/>')

    def block(
        self, block: Block, box: Box, what: str, fill: str = INK, align: Align = "centre"
    ) -> None:
        """Lines that are already fitted, midway down `box`. `what` names them in a warning."""
        if block.cut:
            self.warn(f"{what} does not fit, even in small type, and is cut short. Shorten it.")
        top = box.y + (box.height - block.height) / 2
        for text, style, size, drop in block.lines:
            middle = top + drop - size * text_layout.CAP_HEIGHT / 2
            self.text(text, box.x + box.width * _SHIFT[align], middle, size, fill, style, align)

    def write(
        self,
        paragraphs: Sequence[Paragraph],
        box: Box,
        size: float,
        what: str,
        fill: str = INK,
        align: Align = "centre",
    ) -> None:
        """Text that wraps in `box`, shrinks if it must, and then warns."""
        smallest = min(size, text_layout.SMALLEST)
        block = text_layout.fit(paragraphs, box.width, box.height, size, smallest)
        self.block(block, box, what, fill, align)
