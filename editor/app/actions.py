"""What the Library and Author both do with a piece: open, start, copy, remove and restore it."""

import streamlit as st

from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.editor.app import session
from wondersmith.editor.app.display import plain
from wondersmith.editor.workspace import catalogue, pieces
from wondersmith.editor.workspace.forms.menus import title


def open_piece(piece: Piece | None) -> None:
    if piece:
        session.choose(piece)
    st.session_state["next view"] = "Form"
    session.go("author")


def new_piece_menu(program: Program) -> None:
    kinds = {plain(title(kind.name)): kind.name for kind in catalogue.kinds(program)}
    if not kinds or session.project().store.read_only:
        return
    if label := st.menu_button("New", kinds, key="new", icon=":material/add:", type="primary"):
        _open_new(pieces.start(session.project(), kinds[label]))


def copy(piece: Piece) -> None:
    _open_new(pieces.copy(session.project(), piece))


def add_other_side(piece: Piece) -> None:
    _open_new(pieces.add_other_side(session.project(), piece))


def _open_new(added: pieces.Added) -> None:
    if added.outcome.state != "saved":
        session.report(added.outcome, "Added the piece")
    open_piece(added.piece)


def remove(piece: Piece) -> None:
    session.report(pieces.remove(session.project(), piece), f"Removed {piece.title}")
    st.rerun()


def restore(piece: Piece) -> None:
    outcome = pieces.restore(session.project(), piece)
    session.report(outcome, f"Made {piece.title} again as '{piece.pack.name}' has it")
    st.rerun()
