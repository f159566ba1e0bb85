"""Draws the form of a piece: its main fields, its effects, its parts, and the rest folded away."""

from collections.abc import Collection

import streamlit as st

from wondersmith.editor.app.display import plain
from wondersmith.editor.app.forms import effects, look, widgets
from wondersmith.editor.workspace import pictures
from wondersmith.editor.workspace.editing import Editing
from wondersmith.editor.workspace.forms import controls
from wondersmith.editor.workspace.forms.menus import title
from wondersmith.editor.workspace.forms.pieces import PieceForm, part_kind

#: What the fold's title promises comes first in it.
_FIRST_OF_REST = ("flavour", "picture", "text")


def draw(editing: Editing) -> None:
    _piece(editing.form, editing.fixed)


def _piece(form: PieceForm, fixed: Collection[str] = ()) -> None:
    others = [name for name in form.fields if name not in look.fields(form)]
    main = {name: form.fields[name] for name in others if name not in form.folded}
    wide = [name for name, control in main.items() if _is_wide(control)]
    named = not form.kind.nested or form.was_named
    if named or len(main) > len(wide):
        with widgets.row():
            if named:
                widgets.draw(form.name, disabled="name" in fixed)
            for name, control in main.items():
                if name not in wide:
                    widgets.draw(control, disabled=name in fixed)
    sums = [name for name in wide if isinstance(main[name], controls.Sum)]
    for names in filter(None, [[name for name in wide if name not in sums], *([n] for n in sums)]):
        with widgets.row():
            for name in names:
                widgets.draw(main[name])
    look.draw(form)
    if form.has_effects():
        effects.draw(form.effects)
    for name in form.parts:
        _parts(form, name)
    more = f"More about this {form.kind.name}" if form.kind.nested else "Flavour, picture and more"
    with st.expander(plain(more), key=f"rest-{form.serial}", on_change="rerun") as rest:
        if rest.open:
            _rest(form, [name for name in others if name not in main], named)


def _is_wide(control: controls.Control) -> bool:
    return isinstance(control, controls.Many | controls.Code)


def _rest(form: PieceForm, names: list[str], named: bool) -> None:
    if not named:
        widgets.draw(form.name)
    for name in dict.fromkeys([*(name for name in _FIRST_OF_REST if name in names), *names]):
        if name == "picture":
            widgets.draw(form.fields[name])
            widgets.upload(form.fields[name], "Add a picture", pictures.SUFFIXES, pictures.keep)
        else:
            with widgets.row():
                widgets.draw(form.fields[name])
    if not form.has_effects():
        effects.draw(form.effects)


def _parts(form: PieceForm, name: str) -> None:
    """One part at a time: a board may have dozens."""
    parts, word = form.parts[name], part_kind(form.kind.fields[name]).name.replace("_", " ")
    key = f"part-{form.serial}-{name}"
    by_serial = {part.serial: part for part in parts}
    if st.session_state.get(key) not in by_serial:
        st.session_state[key] = next(iter(by_serial), None)
    labels = {
        part.serial: part.name.value or f"{title(word)} {n}" for n, part in enumerate(parts, 1)
    }

    def add() -> None:
        st.session_state[key] = form.add_part(name).serial

    with st.container(border=True, key=f"parts-{form.serial}-{name}"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.pills(
                plain(title(name)),
                labels,
                format_func=lambda serial: plain(labels[serial]),
                key=key,
                required=True,
                label_visibility="collapsed",
                wrap=True,
            )
            st.button(
                plain(f"Add {word}"),
                f"{key}-add",
                on_click=add,
                icon=":material/add:",
                type="tertiary",
            )
        if part := by_serial.get(st.session_state[key]):
            _piece(part)
            with st.container(horizontal=True, horizontal_alignment="right"):
                if part is not parts[0]:
                    st.button(
                        "Move earlier",
                        f"{key}-up",
                        on_click=form.move_earlier,
                        args=(name, part),
                        type="tertiary",
                    )
                st.button(
                    plain(f"Remove this {word}"),
                    f"{key}-remove",
                    on_click=form.remove_part,
                    args=(name, part),
                    type="tertiary",
                )
