"""Draws a game for the Try and Play pages: boards, cities, the story and the score sheet."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from html import escape
from itertools import starmap
from pathlib import Path

import streamlit as st

from wondersmith.dsl.engine.explain import Explanation
from wondersmith.dsl.engine.explain.moves import Prospect
from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.errors import Place
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.text import wording
from wondersmith.editor import printing
from wondersmith.editor.app import theme
from wondersmith.editor.playing import words
from wondersmith.editor.playing.holdings import Holdings
from wondersmith.editor.printing import layouts, reading


@lru_cache(maxsize=256)
def _draw(program: Program, piece: Piece, coins: str = "") -> printing.Drawn:
    """A board with a treasury is printed with the first coins ringed. In a game it has `coins`."""
    if coins and (read := reading.read(program, piece)).layout == "dice-board":
        purse = tuple(sign._replace(text=coins) for sign in read.emblem)
        drawing = layouts.draw_front(replace(read, emblem=purse), layouts.Look())
        return replace(_draw(program, piece), svg=drawing.svg())
    return _draw(program, piece) if coins else printing.draw(program, piece)


def style() -> None:
    st.html(theme.STATIC / "tabletop.css")


def _tag(name: str, content: object, style: str = "") -> str:
    """The only way in which a pack's text gets into the page."""
    return _around(name, [escape(str(content))], style)


def _around(name: str, parts: Iterable[str], style: str = "") -> str:
    return f'<{name} class="{style}">{"".join(parts)}</{name}>'


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def face(
    program: Program,
    piece: Piece,
    held: Holdings | None = None,
    style: str = "",
    numbered: Sequence[Piece] = (),
) -> str:
    """A face as HTML, as it stands among `held`: with a tick on each part that is reached."""
    held = held or Holdings()
    drawn = _draw(program, piece, held.figures.get("Coins", "") if piece.parts else "")
    alt = escape(f"{piece.title}. {drawn.text}".strip())

    def mark(tag: str, part: Piece, text: object = "") -> str:
        if part.place not in drawn.regions:
            return ""
        x, y, width, height = drawn.regions[part.place]
        return (
            f'<{tag} title="{escape(part.title)}" style="left:{x / drawn.width:.2%};'
            f"top:{y / drawn.height:.2%};width:{width / drawn.width:.2%};"
            f'height:{height / drawn.height:.2%}">{text}</{tag}>'
        )

    marks = [mark("i", part) for part in held.marked]
    marks += [mark("u", part, f"<b>{n}</b>") for n, part in enumerate(numbered, 1)]
    image = f'<img class="face" src="{drawn.data_url}" alt="{alt}">'
    return _around("div", [image, *marks], f"marked {style}")


def drawn_on(program: Program, board: Piece, pieces: Iterable[object]) -> list[Piece]:
    """Those of the pieces that have a box on the board, once each."""
    boxes = _draw(program, board).regions
    return [*dict.fromkeys(p for p in pieces if isinstance(p, Piece) and p.place in boxes)]


def _paint(piece: Piece) -> str:
    colour = piece.get("colour")
    return printing.colour(colour.name if isinstance(colour, Piece) else "")


def _by_colour(piece: Piece) -> tuple[int, int]:
    """Colour by colour, in the order in which the packs declare them."""
    return getattr(piece.get("colour"), "serial", 0), piece.serial


def _chip(piece: Piece, count: int) -> str:
    says = piece["text"] or " ".join(wording.sentences(piece))
    inner = _tag("b", piece.title + f" ×{count}" * (count > 1)) + " " + _tag("span", says)
    return f'<li style="border-color:{_paint(piece)}">{inner}</li>'


def show_holdings(program: Program, held: Holdings) -> None:
    figures = (_around("li", [escape(k), " ", _tag("b", v)]) for k, v in held.figures.items())
    parts = [_around("ul", figures, "figures")] if held.figures else []
    boards = [face(program, board, held) for board in held.boards]
    parts += boards[:1]
    # A kind of board without a layout of its own has no boxes to tick.
    boxes = {
        place
        for board in (*held.boards, *held.elsewhere)
        for place in _draw(program, board).regions
    }
    unmarked = tuple(part for part in held.reached if part.place not in boxes)
    for title, pile in (held.piles | ({"Reached": unmarked} if unmarked else {})).items():
        chips = starmap(_chip, Counter(sorted(pile, key=_by_colour)).items())
        parts += [_tag("div", title, "pile"), _around("ul", chips, "chips")]
    parts += boards[1:]
    if held.displayed:
        shown = (_displayed(program, piece, notes) for piece, notes in held.displayed.items())
        parts.append(_around("ul", shown, "displayed"))
    if held.keyed:
        parts.append(_around("ul", (_token(k, v) for k, v in held.keyed.items()), "tokens"))
    if parts:
        st.html(_around("div", parts, "holdings"))


def _displayed(program: Program, piece: Piece, notes: list[str]) -> str:
    return _around("li", [face(program, piece), *(_tag("div", note) for note in notes)])


def _token(key: Piece, values: dict[str, object]) -> str:
    """A piece in the middle of the table: its name, what it shows, and its figures."""
    parts = [_tag("small", key.title)]
    for name, value in values.items():
        if not isinstance(value, Piece):
            parts.append(_tag("b", f"{words.row_title(name)} {plain.describe(value)}"))
            continue
        if icon := printing.icon(value.get("shows") or value.name):
            parts.append(f'<img src="{icon.data_url}" alt="">')
        parts.append(_tag("span", value.title))
    return f'<li style="border-color:{_paint(key)}">{"".join(parts)}</li>'


def show_story(lines: Sequence[str], style: str = "", yours: tuple[str, ...] = ()) -> None:
    """The lines that begin with any of `yours` stand out."""
    told = (_tag("p", line, "yours" * line.startswith(yours)) for line in lines)
    st.html(_around("div", told, f"story {style}"))


def show_grid(head: Sequence[object], rows: Iterable[Sequence[object]], style: str = "") -> None:
    body = (_around("tr", (_tag("td", cell) for cell in row)) for row in rows)
    heading = _around("tr", (_tag("th", cell) for cell in head))
    st.html(_around("table", [heading, *body], f"grid {style}"))


def show_score_sheet(game: Game, you: int) -> None:
    head, *rows = words.score_grid(game)
    head[1 + you] += " (you)"
    show_grid(head, rows, "sheet")


def _at(place: Place | None) -> str:
    return " " + _tag("small", f"{Path(place.file).name}, line {place.line}") if place else ""


def show_prospects(
    prospects: Iterable[Prospect], *, places: bool = True, named: bool = False
) -> None:
    parts = []
    for each in prospects:
        verdict = "yes" if each.moves else "no"
        lines = [escape(_capital(f.text)) + (_at(f.place) if places else "") for f in each.facts]
        lines += [_tag("b", _capital(way)) for way in each.ways]
        parts.append(_tag("dt", f"{words.offer(each, named=named)}: {verdict}", verdict))
        parts += (_around("dd", [line]) for line in lines)
    st.html(_around("dl", parts, "prospects"))


def show_points(explanation: Explanation) -> None:
    rows = []
    for row, sources in explanation.by_row().items():
        for at, source in enumerate(sources):
            facts = (_around("div", [escape(f.text), _at(f.place)], "fact") for f in source.facts)
            cause = _around("td", [escape(_capital(source.text)), _at(source.place), *facts])
            title = _tag("td", "" if at else words.row_title(row))
            rows.append(_around("tr", [title, cause, _tag("td", source.points)]))
    total = _around("tr", [_tag("td", cell) for cell in ("Total", "", explanation.total)])
    st.html(_around("table", [*rows, total], "grid points"))
