"""The Library's view of what the official pieces are worth."""

from collections import defaultdict

import streamlit as st

from wondersmith.dsl.program.pieces import Pack
from wondersmith.dsl.program.program import Program
from wondersmith.editor.app import session, theme
from wondersmith.editor.app.pages import balance_charts
from wondersmith.editor.playtest.balance import peer_worths, subjects
from wondersmith.editor.playtest.estimates import Estimate

_LEGEND = (
    "Points of lead in the published game, with the 95% interval. For a card, over discarding it;"
    " for a board, over the other players. Bots measured them: see the Balance page for how."
)


def tables(program: Program) -> dict[str, tuple[Pack, int]]:
    """The games whose worths ship, by their labels, the last pack's first."""
    return {
        f"{pack.name}, {players} players": (pack, players)
        for pack in reversed(program.packs[1:])
        for players in program.player_counts
        if peer_worths.shipped([each for each in program.packs if each in pack.sees], players)
    }


def show(program: Program) -> None:
    st.html(theme.STATIC / "balance.css")
    offered = tables(program)
    pack, players = offered[st.selectbox("Game", offered, width=280, key=session.kept("worths"))]
    worths = peer_worths.shipped([each for each in program.packs if each in pack.sees], players)
    st.caption(_LEGEND)
    decks: dict[str, list[tuple[str, str, Estimate]]] = defaultdict(list)
    # As published, whatever the designer has removed.
    for key, piece in {subjects.key_of(each): each for each in program.defined}.items():
        if key in worths and (worth := worths[key].interval()):
            colour = next(iter(subjects.words_of(piece)), "")
            decks[subjects.group_of(piece, whole_deck=True)].append((piece.title, colour, worth))
    columns = st.columns(2, gap="large")
    for at, deck in enumerate(sorted(decks)):
        with columns[at % 2]:
            balance_charts.ranking(deck.capitalize(), decks[deck])
