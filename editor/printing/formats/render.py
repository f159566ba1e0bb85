"""Turns SVG into PDF and PNG, with Typst. No text of a pack enters Typst's own markup."""

import struct
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import typst

from wondersmith.editor.printing.text_layout import FONTS

_PAGES = b"""
#set document(date: none)
#set page(width: auto, height: auto, margin: 0pt)
#for index in range(%d) { page(image(str(index) + ".svg")) }
"""
_PNG_HEADER_END = 33
#: Typst keeps what it has drawn until so many other documents have been set.
_CACHE_AGE = 11
#: An SVG or a picture of more bytes than this is worth the time that it takes to forget it.
_LARGE = 3_000_000


def _compile(source: bytes, files: Mapping[str, bytes], **options: Any) -> bytes:
    # Typst takes files in memory, though its type stubs do not say so.
    inputs: Any = {"main.typ": source, **files}
    made: Any = typst.compile(inputs, font_paths=[FONTS], ignore_system_fonts=True, **options)
    return bytes(made)


def _empty_cache() -> None:
    for _ in range(_CACHE_AGE):
        typst.compile(b"", format="svg", ignore_system_fonts=True)


def typeset(source: bytes, files: Mapping[str, bytes]) -> bytes:
    """A PDF, from a Typst document of our own and the files that it reads."""
    pdf = _compile(source, files, format="pdf", pdf_tags=False)
    _empty_cache()
    return pdf


def to_pdf(pages: Sequence[str]) -> bytes:
    images = {f"{index}.svg": page.encode() for index, page in enumerate(pages)}
    return typeset(_PAGES % len(pages), images)


def to_png(svg: str, dpi: float) -> bytes:
    """A picture that knows its resolution, so that it prints at true size."""
    png = _compile(_PAGES % 1, {"0.svg": svg.encode()}, format="png", ppi=dpi)
    width, height = struct.unpack(">II", png[16:24])
    if max(width * height, len(svg) * 10) > _LARGE:
        _empty_cache()
    per_metre = round(dpi / 0.0254)
    chunk = b"pHYs" + struct.pack(">IIB", per_metre, per_metre, 1)
    framed = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return png[:_PNG_HEADER_END] + framed + png[_PNG_HEADER_END:]
