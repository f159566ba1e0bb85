"""The Library's two pictures of a whole game: what its decks hold, and how its cards chain."""

from html import escape
from itertools import groupby

import streamlit as st

from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.editor.app import theme
from wondersmith.editor.printing.face import roman
from wondersmith.editor.printing.palette import Palette
from wondersmith.editor.printing.styling import styling
from wondersmith.editor.workspace import catalogue, decks


def show_decks(program: Program) -> None:
    all_decks = decks.decks(program)
    widest = max(deck.colours.total() + _drawn(deck) for deck in all_decks) or 1
    order = [colour.name for colour in program.kind("colour").pieces]
    rows, palette = [], styling(program).palette
    for age, group in groupby(all_decks, lambda deck: deck.age):
        rows.append(f'<tr><th colspan="3" class="age">Age {roman(age)}</th></tr>')
        rows += [_deck_row(deck, order, widest, palette) for deck in group]
    st.html(f'<table class="decks">{"".join(rows)}</table>')
    st.caption("Copies of each colour. Spare cards are set aside at random before the deal.")


def _drawn(deck: decks.Deck) -> int:
    return sum(taken for taken, _ in deck.draws.values())


def _deck_row(deck: decks.Deck, order: list[str], widest: int, palette: Palette) -> str:
    def part(count: int, text: str, colour: str) -> str:
        paint = palette.hue(colour)
        style = f"width:{count / widest:.2%};background:{paint.main};color:{paint.text}"
        return f'<span style="{style}" title="{escape(text)}">{escape(text)}</span>'

    bar = [part(n, f"{n} {name}", name) for name in order if (n := deck.colours[name])]
    bar += [
        part(taken, f"{taken} of {among}: {name}", "purple" if name == "guild draw" else "")
        for name, (taken, among) in deck.draws.items()
    ]
    spare = deck.colours.total() - deck.needed
    verdict = f", {spare} spare" if spare > 0 else f", <b>{-spare} short</b>" if spare else ""
    total = f"{deck.colours.total() + _drawn(deck)} cards{verdict}"
    cells = f'<td class="bar">{"".join(bar)}</td><td>{total}</td>'
    return f"<tr><th>{deck.players} players</th>{cells}</tr>"


def show_chains(program: Program) -> None:
    st.caption("An arrow leads from a card to one that it makes free. Yours have a bold outline.")
    families = _families(decks.chains(program))
    families.sort(
        key=lambda links: not any(catalogue.is_mine(program, p) for k in links for p in k)
    )
    for column, share in zip(st.columns(2), (families[::2], families[1::2]), strict=True):
        if links := [link for family in reversed(share) for link in family]:
            column.graphviz_chart(_graph(program, links), alt="Which cards make which others free")


def _families(links: list[tuple[Piece, Piece]]) -> list[list[tuple[Piece, Piece]]]:
    """The links, gathered by the cards that they join."""
    families: list[list[tuple[Piece, Piece]]] = []
    for link in links:
        related = [f for f in families if any(set(link) & set(other) for other in f)]
        families = [f for f in families if f not in related]
        families.append([*(other for family in related for other in family), link])
    return families


def _graph(program: Program, links: list[tuple[Piece, Piece]]) -> str:
    pieces = list(dict.fromkeys(piece for link in links for piece in link))
    lines = [
        "rankdir=LR; bgcolor=transparent; nodesep=0.12; ranksep=0.45",
        'node [shape=box style="filled,rounded" height=0.32 width=1.7]',
        "node [fontname=Helvetica fontsize=11]",
        'edge [color="#8a7a66" arrowsize=0.7]',
    ]
    for number, piece in enumerate(pieces):
        paint = styling(program).palette.hue(catalogue.facet(piece, "colour"))
        name = piece.title.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        age = f"{roman(piece['age'])} · " if isinstance(piece.get("age"), int) else ""
        pen = 3 if catalogue.is_mine(program, piece) else 0
        colours = f'fillcolor="{paint.main}" fontcolor="{paint.text}" color="{theme.INK}"'
        lines.append(f'{number} [label="{age}{name}" {colours} penwidth={pen}]')
    for first, later in links:
        span = max(1, later.get("age", 1) - first.get("age", 0))
        lines.append(f"{pieces.index(first)} -> {pieces.index(later)} [minlen={span}]")
    return "digraph {\n" + "\n".join(lines) + "\n}"
