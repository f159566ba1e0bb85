"""The part of a word's form that says how it looks: its icon, paint, symbol and back."""

import streamlit as st

from wondersmith.editor import printing
from wondersmith.editor.app import session
from wondersmith.editor.app.forms import binding, widgets
from wondersmith.editor.printing import icon_files, palette
from wondersmith.editor.workspace import pictures
from wondersmith.editor.workspace.forms.controls import Control
from wondersmith.editor.workspace.forms.pieces import PieceForm

_FIELDS = ("paint", "symbol", "back", "shows")


def fields(form: PieceForm) -> list[str]:
    """Those that `draw` takes care of."""
    texts = [name for name, field in form.kind.fields.items() if field.type.name == "text"]
    return [name for name in _FIELDS if form.kind.word and name in texts and name in form.fields]


def draw(form: PieceForm) -> None:
    for name in fields(form):
        control = form.fields[name]
        with widgets.row():
            widgets.draw(control)
            if name == "paint":
                _picker(control, form.name.value)
            elif name == "back":
                widgets.upload(control, "Upload a back", pictures.SUFFIXES, pictures.keep)
            else:
                label = "Upload a symbol" if name == "symbol" else "Upload an icon"
                widgets.upload(control, label, icon_files.SUFFIXES, pictures.keep_icon)


def _picker(control: Control, name: str) -> None:
    drafted = session.project().drafted()
    paint = palette.paint_of(control.value) or printing.colour(name, drafted)
    key = f"paint-{control.serial}-{paint}"
    st.color_picker(
        "Pick", paint, key, on_change=lambda: binding.put(control, st.session_state[key])
    )
