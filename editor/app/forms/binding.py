"""Carries what widgets hold into their form, and the form into the pack's text.

This happens at the start of every run, on any page, and not in callbacks: Streamlit drops those
when a newer click overtakes a run, and an edit would go with them.
"""

from typing import NamedTuple

import streamlit as st

from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.editor.app import browser, session
from wondersmith.editor.authoring import renaming
from wondersmith.editor.workspace.editing import Editing
from wondersmith.editor.workspace.forms import snapshots
from wondersmith.editor.workspace.forms.controls import Control, Name


class Naming(NamedTuple):
    """A name that is being typed."""

    text: str
    #: The pack and the piece as they would be with it, if it can be taken.
    preview: tuple[Program, Piece] | None

    @property
    def is_free(self) -> bool:
        """Whether a pause may finish it: on the way to another, it must join no other piece."""
        piece = self.preview and self.preview[1]
        current = editing()
        return bool(
            piece and current and len(piece.namesakes) == len(renaming.sides(current.piece))
        )


def editing() -> Editing | None:
    """The form in use, if it is of the chosen piece."""
    current: Editing | None = st.session_state.get("editing")
    return current if current and current.id == session.tab().values["piece"] else None


def open_form(piece: Piece) -> Editing:
    """The form of the chosen piece. After a restart it takes over the widgets on the page."""
    if (current := editing()) is None:
        first, values = "editing" not in st.session_state, session.tab().values
        current = Editing(session.project(), piece, session.identities())
        st.session_state.update(editing=current, bound={})
        if first and values.get("form", {}).get("piece") == current.id:
            snapshots.restore(current.form, values["form"]["snapshot"])
            st.session_state["left typed"] = values["form"]["typing"]
    return current


def close_form(current: Editing) -> None:
    """Once the form is drawn."""
    typing = st.session_state.pop("left typed", None)
    # Only now does a new session hear what its widgets hold. A reload finishes a name.
    behind = _read_widgets()
    if typing and (control := st.session_state["bound"].get(typing["key"])):
        put(control, typing["text"])
        behind = True
    session.tab().values["form"] = {
        "piece": current.id,
        "snapshot": snapshots.take(current.form),
        "typing": browser.typing(),
    }
    if behind:
        st.rerun()


def bind(control: Control) -> str:
    """The key for a control's widget."""
    key = _key(control)
    st.session_state["bound"][key] = control
    return key


def put(control: Control, value: object) -> None:
    """Set a control. Its widget is made anew, to show the value."""
    st.session_state["bound"].pop(bind(control))
    control.value = value
    control.renew()


def flush() -> None:
    current: Editing | None = st.session_state.get("editing")
    if current is None:
        return
    _read_widgets()
    form = current.form
    current.apply()
    if not current.refresh():
        st.session_state["editing"] = None
    if current.form is not form:
        st.session_state["bound"] = {}


def naming() -> Naming | None:
    typing, current = browser.typing(), editing()
    control = typing and current and current.form.names().get(_serial(typing["key"]))
    if not (typing and current and control) or control.says(typing["text"]):
        return None
    is_main = control is current.form.name
    return Naming(typing["text"], current.under_name(typing["text"]) if is_main else None)


def _read_widgets() -> bool:
    """Whether any holds something new."""
    bound: dict[str, Control] = st.session_state["bound"]
    new = [
        key for key, each in bound.items() if st.session_state.get(key, each.value) != each.value
    ]
    for key in new:
        bound[key].value = st.session_state[key]
    return bool(new)


def _key(control: Control) -> str:
    # The browser's script knows a name's box by this.
    return f"{'name' if isinstance(control, Name) else 'control'}-{control.serial}"


def _serial(key: str) -> int:
    return int(key.rpartition("-")[2])
