"""A game as HTML, for the editor and for a hosted table: faces, cities, story and score sheet.

With `linked`, a face is fetched from `faces/NUMBER` and whatever stands for a piece bears that
number as `data-piece`. Without it, the HTML needs no other file.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from html import escape
from pathlib import Path

from wondersmith.dsl.engine.explain import Explanation
from wondersmith.dsl.engine.explain.moves import Prospect
from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.errors import Place
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.text import wording
from wondersmith.dsl.text.english import capitalised
from wondersmith.editor import printing
from wondersmith.editor.playing import words
from wondersmith.editor.playing.holdings import Holdings
from wondersmith.editor.printing import layouts, reading

STYLES = Path(__file__).with_name("markup.css")
CACHED_FACES = 600


def draw(program: Program, piece: Piece, coins: str = "") -> printing.Drawn:
    """A board with a treasury is printed with the first coins ringed. In a game it has `coins`."""
    if coins and _has_treasury(program, piece):
        return _with_coins(program, piece, coins)
    return _printed(program, piece)


_printed = lru_cache(CACHED_FACES)(printing.draw)


@lru_cache(maxsize=64)
def _has_treasury(program: Program, piece: Piece) -> bool:
    return reading.read(program, piece).layout == "dice-board"


@lru_cache(maxsize=64)
def _with_coins(program: Program, piece: Piece, coins: str) -> printing.Drawn:
    read = reading.read(program, piece)
    purse = tuple(sign._replace(text=coins) for sign in read.emblem)
    drawing = layouts.draw_front(replace(read, emblem=purse), layouts.Look())
    return replace(_printed(program, piece), svg=drawing.svg())


def number_of(program: Program, piece: Piece) -> int:
    """Its place in `program.defined`; for a part, that of the whole."""
    return program.defined.index(piece.whole)


def _link(program: Program, piece: Piece, linked: bool) -> str:
    if not linked:
        return ""
    names = f'data-piece="{number_of(program, piece)}" data-title="{escape(piece.whole.title)}"'
    return f' {names} role="button" tabindex="0"'


def _tag(name: str, content: object, style: str = "") -> str:
    """The only way in which a pack's text gets into the page."""
    return _around(name, [escape(str(content))], style)


def _around(name: str, parts: Iterable[str], style: str = "") -> str:
    return f'<{name} class="{style}">{"".join(parts)}</{name}>'


def face(
    program: Program,
    piece: Piece,
    held: Holdings | None = None,
    style: str = "",
    numbered: Sequence[Piece] = (),
    *,
    linked: bool = False,
) -> str:
    """A face as HTML, as it stands among `held`: with a tick on each part that is reached."""
    held = held or Holdings()
    coins = held.figures.get("Coins", "") if piece.parts else ""
    coins = coins if coins and _has_treasury(program, piece) else ""
    drawn = draw(program, piece, "" if linked else coins)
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
    if linked:
        source = f"faces/{number_of(program, piece)}" + f"?coins={coins}" * bool(coins)
        size = f'style="aspect-ratio:{drawn.width}/{drawn.height}"'
        image = f'<img class="face" src="{escape(source)}" alt="{alt}" {size}>'
    else:
        image = f'<img class="face" src="{drawn.data_url}" alt="{alt}">'
    link = _link(program, piece, linked)
    return f'<div{link} class="marked {style}">{image}{"".join(marks)}</div>'


def drawn_on(program: Program, board: Piece, pieces: Iterable[object]) -> list[Piece]:
    """Those of the pieces that have a box on the board, once each."""
    boxes = draw(program, board).regions
    return [*dict.fromkeys(p for p in pieces if isinstance(p, Piece) and p.place in boxes)]


def _paint(piece: Piece) -> str:
    colour = piece.get("colour")
    return printing.colour(colour.name if isinstance(colour, Piece) else "")


def _by_colour(piece: Piece) -> tuple[int, int]:
    """Colour by colour, in the order in which the packs declare them."""
    return getattr(piece.get("colour"), "serial", 0), piece.serial


@lru_cache(maxsize=CACHED_FACES)
def _chip(piece: Piece, count: int, link: str) -> str:
    says = piece["text"] or " ".join(wording.sentences(piece))
    inner = _tag("b", piece.title + f" ×{count}" * (count > 1)) + " " + _tag("span", says)
    return f'<li{link} style="border-color:{_paint(piece)}">{inner}</li>'


def holdings(program: Program, held: Holdings, *, linked: bool = False) -> str:
    """Nothing, if there is nothing to show."""
    figures = (_around("li", [escape(k), " ", _tag("b", v)]) for k, v in held.figures.items())
    parts = [_around("ul", figures, "figures")] if held.figures else []
    boards = [face(program, board, held, linked=linked) for board in held.boards]
    parts += boards[:1]
    # A kind of board without a layout of its own has no boxes to tick.
    boxes = {
        place for board in (*held.boards, *held.elsewhere) for place in draw(program, board).regions
    }
    unmarked = tuple(part for part in held.reached if part.place not in boxes)
    for title, pile in (held.piles | ({"Reached": unmarked} if unmarked else {})).items():
        counts = Counter(sorted(pile, key=_by_colour))
        chips = (_chip(p, n, _link(program, p, linked)) for p, n in counts.items())
        parts += [_tag("div", title, "pile"), _around("ul", chips, "chips")]
    parts += boards[1:]
    if held.displayed:
        shown = (_displayed(program, p, notes, linked) for p, notes in held.displayed.items())
        parts.append(_around("ul", shown, "displayed"))
    if held.keyed:
        parts.append(
            _around(
                "ul",
                (_token(k, v, _link(program, k, linked)) for k, v in held.keyed.items()),
                "tokens",
            )
        )
    return _around("div", parts, "holdings") if parts else ""


def _displayed(program: Program, piece: Piece, notes: list[str], linked: bool) -> str:
    return _around(
        "li", [face(program, piece, linked=linked), *(_tag("div", note) for note in notes)]
    )


def _token(key: Piece, values: dict[str, object], link: str) -> str:
    """A piece in the middle of the table: its name, what it shows, and its figures."""
    parts = [_tag("small", key.title)]
    for name, value in values.items():
        if not isinstance(value, Piece):
            parts.append(_tag("b", f"{words.row_title(name)} {plain.describe(value)}"))
            continue
        if icon := printing.icon(value.get("shows") or value.name):
            parts.append(f'<img src="{icon.data_url}" alt="">')
        parts.append(_tag("span", value.title))
    return f'<li{link} style="border-color:{_paint(key)}">{"".join(parts)}</li>'


def story(lines: Sequence[str], style: str = "", yours: tuple[str, ...] = ()) -> str:
    """The lines that begin with any of `yours` stand out."""
    told = (_tag("p", line, "yours" * line.startswith(yours)) for line in lines)
    return _around("div", told, f"story {style}")


def grid(head: Sequence[object], rows: Iterable[Sequence[object]], style: str = "") -> str:
    body = (_around("tr", (_tag("td", cell) for cell in row)) for row in rows)
    heading = _around("tr", (_tag("th", cell) for cell in head))
    return _around("table", [heading, *body], f"grid {style}")


def score_sheet(game: Game, names: Mapping[int, str]) -> str:
    """`names` head the columns of some seats, in place of their labels."""
    head, *rows = words.score_grid(game, names)
    return grid(head, rows, "sheet")


def _at(place: Place | None) -> str:
    return " " + _tag("small", f"{Path(place.file).name}, line {place.line}") if place else ""


def prospects(found: Iterable[Prospect], *, places: bool = True, named: bool = False) -> str:
    parts = []
    for each in found:
        verdict = "yes" if each.moves else "no"
        lines = [escape(capitalised(f.text)) + (_at(f.place) if places else "") for f in each.facts]
        lines += [_tag("b", capitalised(way)) for way in each.ways]
        parts.append(_tag("dt", f"{words.offer(each, named=named)}: {verdict}", verdict))
        parts += (_around("dd", [line]) for line in lines)
    return _around("dl", parts, "prospects")


def points(explanation: Explanation, *, places: bool = True) -> str:
    def where(place: Place | None) -> str:
        return _at(place) if places else ""

    rows = []
    for row, sources in explanation.by_row().items():
        for at, source in enumerate(sources):
            facts = (_around("div", [escape(f.text), where(f.place)], "fact") for f in source.facts)
            cause = _around("td", [escape(capitalised(source.text)), where(source.place), *facts])
            title = _tag("td", "" if at else words.row_title(row))
            rows.append(_around("tr", [title, cause, _tag("td", source.points)]))
    total = _around("tr", [_tag("td", cell) for cell in ("Total", "", explanation.total)])
    return _around("table", [*rows, total], "grid points")
