"""Carries what widgets hold into their form, and the form into the pack's text.

This happens at the start of every run, on any page, and not in callbacks: Streamlit drops those
when a newer click overtakes a run, and an edit would go with them.
"""

import streamlit as st

from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.editor.app import session
from wondersmith.editor.workspace.editing import Editing
from wondersmith.editor.workspace.forms.controls import Control


def editing(program: Program, piece: Piece) -> Editing:
    """The piece's form: the one in use, unless the text has moved on without it."""
    current: Editing | None = st.session_state.get("editing")
    if current is None or not current.is_about(program, piece):
        current = st.session_state["editing"] = Editing(session.project(), program, piece)
        st.session_state["bound"] = {}
    return current


def bind(control: Control) -> str:
    """The key for a control's widget."""
    key = f"control-{control.serial}"
    st.session_state["bound"][key] = control
    return key


def put(control: Control, value: object) -> None:
    """Set a control from a callback. Its widget is made anew, to show the value."""
    st.session_state["bound"].pop(bind(control))
    control.value = value
    control.renew()


def flush() -> None:
    current: Editing | None = st.session_state.get("editing")
    if current is None:
        return
    for key, control in st.session_state["bound"].items():
        control.value = st.session_state.get(key, control.value)
    current.apply()
