"""The Playtests page: what people did with each piece and said of it, beside the bot's verdict."""

import json
import time

import streamlit as st

from wondersmith.dsl.errors import listing
from wondersmith.editor.app import downloads, session
from wondersmith.editor.app.display import plain, show_problems
from wondersmith.editor.app.downloads import File
from wondersmith.editor.app.guard import guarded
from wondersmith.editor.app.pages import playtests_sheet
from wondersmith.editor.playlog import exporting
from wondersmith.editor.playlog.entries import BEST_RATING, Design, Entry
from wondersmith.editor.playlog.log import Log
from wondersmith.editor.playlog.summary import Quote, Row, Summary, summarise
from wondersmith.editor.playtest.balance.subjects import by_key
from wondersmith.editor.workspace import balancing
from wondersmith.editor.workspace.project import Project

_MOST_QUOTED = 5
_ABOUT_LEAD = (
    "A lead is a builder's total less the mean of the others', with its 95% interval once there are"
    " games enough. What bots built does not count."
)


def show() -> None:
    project = session.project()
    log = Log(project.reference)
    entries, faults = log.entries.read()
    show_problems(faults)
    results = balancing.results_of(project)
    summary = summarise(entries, results.report.findings if results else ())
    st.subheader("What people found")
    if entries:
        st.info(plain(summary.caution), icon=":material/info:")
    else:
        st.markdown(
            "No game is in the log yet. Host a table for friends on the **Play** page, or enter a"
            " game that you played with printed cards."
        )
    titles = ["Pieces", "Games", "Enter a score sheet"]
    # A new key for each game that is entered, so that the page then turns to the pieces.
    key = f"playtests-{playtests_sheet.entered()}"
    pieces, games, sheet = st.tabs(titles, default=titles[0 if entries else 2], key=key)
    with pieces, guarded():
        if entries:
            _pieces(project, summary)
    with games, guarded():
        for number, entry in reversed(entries.items()):
            _game(log, number, entry)
    with sheet, guarded():
        playtests_sheet.show(project, log)


def _pieces(project: Project, summary: Summary) -> None:
    downloads.offer(
        {
            "Export for Excel": lambda: File("playtests.xlsx", exporting.workbook(summary)),
            "Export the pieces as CSV": lambda: File("playtests.csv", exporting.csv(summary)),
        }
    )
    program = project.saved()
    present = None if program.errors else by_key(program)
    for row in summary.rows:
        piece = present and present.get(row.piece.key)
        state = ":green-badge[As it is now]" if piece else ":gray-badge[Removed or renamed since]"
        if piece and Design.of(piece).fingerprint != row.piece.fingerprint:
            state = ":gray-badge[Changed since]"
        with st.container(border=True, gap="xsmall"):
            _row(row, "" if present is None else state)
    if summary.general:
        with st.container(border=True, gap="xsmall"):
            st.markdown("**The game as a whole**")
            _quotes(summary.general)
    st.caption(_ABOUT_LEAD)


def _row(row: Row, state: str) -> None:
    versions = plain(listing(reversed(row.versions)))
    st.markdown(f"**{plain(row.piece.title)}** :gray[{versions}] {state}")
    st.caption(plain(row.piece.text))
    figures = {
        "People built it": row.built,
        "How they fared": row.fared,
        "Fun": row.rated,
        "The bot's verdict": row.verdict,
    }
    for column, (title, text) in zip(st.columns(4), figures.items(), strict=True):
        column.markdown(f":small[:gray[{title}]]  \n{plain(text or '–')}")
    _quotes([quote for quote in row.quotes if quote.remark.note])


def _quotes(quotes: list[Quote]) -> None:
    for quote in quotes[:_MOST_QUOTED]:
        _quote(quote)
    if rest := quotes[_MOST_QUOTED:]:
        with st.expander(f"And {len(rest)} more", type="compact"):
            for quote in rest:
                _quote(quote)


def _quote(quote: Quote) -> None:
    remark = quote.remark
    rating = f"rated {remark.rating} of {BEST_RATING}" if remark.rating else ""
    source = " · ".join(filter(None, [quote.who, f"game {quote.game}", remark.moment, rating]))
    said = f"“{plain(remark.note)}” " if remark.note else ""
    st.markdown(f"{said}:small[:gray[{plain(source)}]]")


def _game(log: Log, number: int, entry: Entry) -> None:
    day = time.strftime("%d %b %Y", time.localtime(entry.time))
    where = f"hosted with {listing(entry.packs)}" if entry.record else "at a real table"
    players = [
        plain(entry.name_of(seat))
        + " (a bot played)" * bool(player.name and not player.person)
        + f": {plain(player.total)}" * entry.finished
        + " (won)" * player.won
        for seat, player in enumerate(entry.players)
    ]
    about = plain(f"{day}, {entry.version}, {where}")
    state = "" if entry.finished else " :orange-badge[Unfinished]"
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        text = f"**Game {number}** :gray[{about}]{state}  \n{', '.join(players)}"
        st.markdown(text, width="stretch")
        if entry.record:
            record = json.dumps(entry.record, ensure_ascii=False) + "\n"
            why = "Opens on the Play page, and with `wondersmith replay`."
            st.download_button(
                "Record", record, f"game-{number}.json", key=f"record-{number}", help=why
            )
        if st.button("Delete", f"delete-game-{number}", icon=":material/delete:", type="tertiary"):
            _confirm(log, number)


@st.dialog("Delete this game?")
def _confirm(log: Log, number: int) -> None:
    st.markdown(f"Game {number} leaves the log for good, with its notes and ratings.")
    if st.button("Delete the game", type="primary"):
        with guarded():
            log.remove(number)
            st.rerun()
