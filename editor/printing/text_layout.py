"""Measures, wraps and outlines text in the bundled font. All lengths are millimetres."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

import uharfbuzz

FONTS = Path(__file__).with_name("fonts")
FAMILY = "Source Sans 3"
UNITS_PER_EM = 1000
CAP_HEIGHT = 0.66
LEADING = 1.18
#: About 5.5 points: the least that a home printer keeps readable.
SMALLEST = 1.95

Style = Literal["Regular", "Bold", "It"]

# Control characters, surrogates and non-characters have no place in XML.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# A number stays with the word after it.
_WORD = re.compile(r"−?\d+ [^ ]+|[^ ]+")
_SHRINK_STEP = 0.95


class Shaped(NamedTuple):
    """A line as (glyph, x, y) in font units."""

    glyphs: tuple[tuple[int, int, int], ...]
    advance: int


class Paragraph(NamedTuple):
    text: str
    style: Style = "Regular"
    #: Its size, as a share of the block's.
    scale: float = 1.0


class Line(NamedTuple):
    text: str
    style: Style
    size: float
    #: From the top of the block to the baseline.
    drop: float


class Block(NamedTuple):
    lines: tuple[Line, ...]
    height: float
    #: Whether text was left out, even at the smallest size.
    cut: bool = False


def printable(text: str) -> str:
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text).replace("\t", " "))


@cache
def _font(style: Style) -> Any:
    return uharfbuzz.Font(uharfbuzz.Face((FONTS / f"SourceSans3-{style}.ttf").read_bytes()))


@lru_cache(maxsize=8192)
def shape(text: str, style: Style) -> Shaped:
    if not text:
        return Shaped((), 0)
    buffer = uharfbuzz.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    uharfbuzz.shape(_font(style), buffer)
    glyphs, pen = [], 0
    for info, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        glyphs.append((info.codepoint, pen + position.x_offset, position.y_offset))
        pen += position.x_advance
    return Shaped(tuple(glyphs), pen)


def width(text: str, style: Style, size: float) -> float:
    return shape(text, style).advance * size / UNITS_PER_EM


def missing(text: str, style: Style) -> list[str]:
    """The characters of `text` that the font cannot draw."""
    if all(glyph for glyph, _, _ in shape(text, style).glyphs):
        return []
    return [character for character in text if not shape(character, style).glyphs[0][0]]


def missing_letters_message(characters: Sequence[str]) -> str:
    """The warning for characters that are `missing`."""
    named = ", ".join(f"{c} (U+{ord(c):04X})" for c in list(dict.fromkeys(characters))[:8])
    return f"The font has no letter for {named}, so it may print as an empty box."


@cache
def outline(glyph: int, style: Style) -> str:
    """A glyph as SVG path data, in font units with y upwards."""
    steps: list[str] = []

    def step(letter: str) -> Any:
        return lambda *values: steps.append(letter + " ".join(f"{v:g}" for v in values[:-1]))

    pen = uharfbuzz.DrawFuncs()
    pen.set_move_to_func(step("M"))
    pen.set_line_to_func(step("L"))
    pen.set_quadratic_to_func(step("Q"))
    pen.set_cubic_to_func(step("C"))
    pen.set_close_path_func(step("Z"))
    _font(style).draw_glyph(glyph, pen, None)
    return "".join(steps)


def wrap(text: str, style: Style, size: float, room: float) -> Iterator[str]:
    """Lines no wider than `room`. Line breaks are kept; a word is split only if it must be."""
    for typed in text.split("\n"):
        line = ""
        for word in _WORD.findall(typed):
            if line and width(f"{line} {word}", style, size) <= room:
                line += f" {word}"
                continue
            if line:
                yield line
            line = word
            while len(line) > 1 and width(line, style, size) > room:
                kept = _fitting(line, "", style, size, room)
                yield line[:kept]
                line = line[kept:]
        yield line


def _fitting(text: str, tail: str, style: Style, size: float, room: float) -> int:
    """How many characters fit before `tail`; at least one."""
    count = 1
    while count < len(text) and width(text[: count + 1] + tail, style, size) <= room:
        count += 1
    return count


def fit(
    paragraphs: Sequence[Paragraph], room: float, height: float, size: float, smallest: float
) -> Block:
    """Set text in a box, shrinking from `size` to `smallest` before cutting it short."""
    paragraphs = [p._replace(text=printable(p.text).strip()) for p in paragraphs if p.text.strip()]
    while True:
        block = _set(paragraphs, room, height, size)
        words = ((w, p) for p in paragraphs for t in p.text.split("\n") for w in _WORD.findall(t))
        whole = not block.cut and all(width(w, p.style, size * p.scale) <= room for w, p in words)
        if whole or size <= smallest:
            return block
        size = max(smallest, size * _SHRINK_STEP)


def _set(paragraphs: Sequence[Paragraph], room: float, height: float, size: float) -> Block:
    lines: list[Line] = []
    top = 0.0
    for text, style, scale in paragraphs:
        em = size * scale
        top += em * 0.3 if lines else 0
        for line in (x for typed in text.split("\n") for x in _balanced(typed, style, em, room)):
            if top + em * LEADING > height + 1e-6:
                if lines:
                    lines[-1] = _with_ellipsis(lines[-1], room)
                return Block(tuple(lines), min(top, height), cut=True)
            lines.append(Line(line, style, em, top + em * (LEADING + CAP_HEIGHT) / 2))
            top += em * LEADING
    return Block(tuple(lines), top)


def _balanced(text: str, style: Style, size: float, room: float) -> Iterator[str]:
    """Like `wrap`, but evens out a short text so that no word is left alone on its last line."""
    length = width(text, style, size)
    if room < length < 3 * room:
        count = len(list(wrap(text, style, size, room)))
        longest = max(width(word, style, size) for word in _WORD.findall(text))
        for slack in (1.05, 1.15, 1.3):
            narrower = max(longest, length / count * slack)
            if narrower < room and len(list(wrap(text, style, size, narrower))) == count:
                return wrap(text, style, size, narrower)
    return wrap(text, style, size, room)


def _with_ellipsis(line: Line, room: float) -> Line:
    kept = _fitting(line.text, "…", line.style, line.size, room)
    return line._replace(text=line.text[:kept].rstrip() + "…")
