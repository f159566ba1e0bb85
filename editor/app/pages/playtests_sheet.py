"""The Playtests page's form for a game that was played at a real table."""

from datetime import date, datetime

import streamlit as st

from wondersmith.dsl import limits
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.editor.app import session
from wondersmith.editor.app.display import plain
from wondersmith.editor.playlog import entries, outcomes
from wondersmith.editor.playlog.entries import Design, Remark
from wondersmith.editor.playlog.log import Log
from wondersmith.editor.playlog.outcomes import Column, Sheet
from wondersmith.editor.playtest.balance.subjects import key_of
from wondersmith.editor.workspace import catalogue
from wondersmith.editor.workspace.project import Project
from wondersmith.editor.workspace.versions import Versions

_NOW = "As it is now"


def entered() -> int:
    """How many games this tab has entered."""
    return int(session.recall("sheets", 0))


def _key(name: str) -> str:
    """What is typed outlives a reload. After each game that is entered, the form is a new one."""
    return session.kept(f"sheet-{entered()}-{name}")


def show(project: Project, log: Log) -> None:
    versions = {each.name: each for each in Versions(project).read()[0].values()}
    head = st.container(horizontal=True)
    name = head.selectbox("Version played", versions, None, placeholder=_NOW, key=_key("version"))
    program = Versions(project).program(versions[name]) if name else session.program()
    players = head.selectbox("Players", program.player_counts, key=_key("players"))
    day = head.date_input("Date", max_value="today")
    pieces = {key_of(piece): piece for piece in outcomes.new_pieces(program)}
    columns = [_column(program, pieces, seat) for seat in range(players)]
    names = [each.name or f"Player {seat + 1}" for seat, each in enumerate(columns)]
    winners = st.multiselect(
        "Won by",
        range(players),
        format_func=lambda seat: f"{seat + 1}. {names[seat]}",
        placeholder="The highest total",
        select_all=False,
        key=_key("winners"),
    )
    remarked = _choose("Pieces that people remarked on", pieces, "remarked")
    remarks = [*(_remark(piece) for piece in remarked), _remark(None)]
    if st.button("Add to the log", type="primary"):
        when = None if day == date.today() else datetime(day.year, day.month, day.day).timestamp()
        number = outcomes.enter(log, program, Sheet(columns, winners, remarks, when), name or "")
        session.remember("sheets", entered() + 1)
        session.notify(f"The game is in the log, as game {number}.")
        st.rerun()


def _choose(label: str, pieces: dict[str, Piece], key: str) -> list[Piece]:
    chosen = st.multiselect(
        label,
        pieces,
        format_func=lambda each: catalogue.label_of(pieces[each]),
        placeholder="None",
        select_all=False,
        key=_key(key),
    )
    return [pieces[each] for each in chosen]


def _column(program: Program, pieces: dict[str, Piece], seat: int) -> Column:
    who, points, built = st.columns([2, 1, 4])
    player = f"player {seat + 1}"
    name = who.text_input(
        f"Name of {player}", max_chars=entries.LONGEST_NAME, key=_key(f"name-{seat}")
    )
    total = points.number_input(
        f"Total of {player}", -limits.NUMBER, limits.NUMBER, None, key=_key(f"total-{seat}")
    )
    owned = {key: piece for key, piece in pieces.items() if outcomes.can_be_owned(program, piece)}
    with built:
        return Column(name, total, _choose(f"New pieces of {player}", owned, f"built-{seat}"))


def _remark(piece: Piece | None) -> Remark:
    design = Design.of(piece) if piece else None
    title, key = (plain(design.title), design.key) if design else ("the game as a whole", "")
    said, fun = st.columns([6, 1])
    note = said.text_input(
        f"Note on {title}", max_chars=entries.LONGEST_NOTE, key=_key(f"note-{key}")
    )
    ratings = range(entries.BEST_RATING, 0, -1)
    rating = fun.selectbox("Fun, of 5", ratings, None, placeholder="–", key=_key(f"rating-{key}"))
    return Remark(piece=design, note=note, rating=rating)
