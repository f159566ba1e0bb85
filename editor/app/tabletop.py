"""Puts a game's HTML on a page of the editor."""

from collections.abc import Iterable, Sequence

import streamlit as st

from wondersmith.dsl.engine.explain import Explanation
from wondersmith.dsl.engine.explain.moves import Prospect
from wondersmith.dsl.program.program import Program
from wondersmith.editor.app import theme
from wondersmith.editor.playing import markup
from wondersmith.editor.playing.holdings import Holdings


def style() -> None:
    st.html(markup.STYLES)
    st.html(theme.STATIC / "tabletop.css")


def show_holdings(program: Program, held: Holdings) -> None:
    if html := markup.holdings(program, held):
        st.html(html)


def show_story(lines: Sequence[str], style: str = "", yours: tuple[str, ...] = ()) -> None:
    st.html(markup.story(lines, style, yours))


def show_grid(head: Sequence[object], rows: Iterable[Sequence[object]], style: str = "") -> None:
    st.html(markup.grid(head, rows, style))


def show_prospects(found: Iterable[Prospect], *, places: bool = True, named: bool = False) -> None:
    st.html(markup.prospects(found, places=places, named=named))


def show_points(explanation: Explanation) -> None:
    st.html(markup.points(explanation))
