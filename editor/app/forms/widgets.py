"""The widget for each sort of control. They flow along the row that the caller has opened."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from wondersmith.dsl import limits
from wondersmith.editor.app import session
from wondersmith.editor.app.display import plain
from wondersmith.editor.app.forms.binding import bind, put
from wondersmith.editor.app.guard import guarded
from wondersmith.editor.workspace import pictures
from wondersmith.editor.workspace.forms import controls
from wondersmith.editor.workspace.forms.controls import Control
from wondersmith.editor.workspace.project import Project

#: The pause after which typing counts.
_LIVE = "30ms"
_NUMBER_WIDTH = 124
_MENU_WIDTH = 200
_CHIP_WIDTH = 88


def row() -> Any:
    return st.container(horizontal=True, vertical_alignment="bottom")


def draw(control: Control, **more: Any) -> None:
    label = plain(control.label)
    common = {"key": bind(control), "help": plain(control.help) or None, **more}
    match control:
        case controls.Amount():
            _amount(control, label, common)
        case controls.Sum():
            _sum(control, label, common)
        case controls.Many() if _numerals(control.options):
            st.pills(
                label,
                control.options,
                selection_mode="multi",
                default=control.value,
                size="large",
                **common,
            )
        case controls.Many():
            _many(control, label, common)
        case controls.One() if _numerals(control.options):
            options, value = control.options, control.value
            st.segmented_control(
                label, options, default=value, required=True, size="large", **common
            )
        case controls.One():
            _one(control, label, common)
        case controls.Number():
            _number(control, label, common, control.least, control.most)
        case controls.Switch():
            st.checkbox(label, control.value, **common)
        case controls.Code():
            st.text_area(label, control.value, height="content", **common)
        case controls.Name():
            st.text_input(label, control.value, placeholder=control.help, **common)
        case _ if "\n" in control.value:
            st.text_area(label, control.value, **common)
        case _:
            hint = "With commas between" if isinstance(control, controls.Listing) else control.help
            st.text_input(label, control.value, placeholder=hint, live=_LIVE, **common)


def upload(
    control: Control,
    label: str,
    suffixes: Sequence[str],
    keep: Callable[[Project, str, bytes], str],
) -> None:
    """A file that `keep` accepts becomes the control's value. Any other leaves it as it is."""
    file = st.file_uploader(
        label,
        suffixes,
        key=f"upload-{control.serial}",
        max_upload_size=pictures.MOST_MEGABYTES,
        label_visibility="collapsed",
    )
    if file:
        with guarded():
            put(control, keep(session.project(), file.name, file.getvalue()))
            st.rerun()


def _numerals(options: controls.Options) -> bool:
    return bool(options) and all(option.isdecimal() for option in options)


def _number(
    control: Control,
    label: str,
    common: dict[str, Any],
    least: int | None = None,
    most: int | None = None,
) -> None:
    # A value written out of bounds is still shown, so that it can be mended.
    low = min(control.value or 1, -limits.NUMBER if least is None else least)
    high = max(control.value or 0, limits.NUMBER if most is None else most)
    st.number_input(label, low, high, control.value, 1, width=_NUMBER_WIDTH, **common)


def _one(control: controls.One, label: str, common: dict[str, Any]) -> None:
    values: list[str | None] = [*control.options]
    if control.optional or control.value is None:
        values.insert(0, None)
    st.selectbox(
        label,
        values,
        values.index(control.value),
        lambda value: control.options[value] if value else "(none)",
        **{"width": _MENU_WIDTH, **common},
    )


def _many(control: controls.Many, label: str, common: dict[str, Any], hint: str = "None") -> None:
    options = control.options
    st.multiselect(
        label,
        options,
        control.value,
        options.__getitem__,
        placeholder=hint,
        select_all=False,
        **common,
    )


def _sum(control: controls.Sum, label: str, common: dict[str, Any]) -> None:
    # Beside three counts or more, a box that stretches is squeezed until its words are hidden.
    width = {"width": _CHIP_WIDTH * (len(control.value) + 1)} if len(control.value) > 2 else {}
    _many(control, label, common | width)
    for word in control.value:
        draw(control.count(word))
    if control.is_bag and len(control.value) > 1:
        draw(control.either)


def _amount(control: controls.Amount, label: str, common: dict[str, Any]) -> None:
    _number(control, label, common)
    things, places = control.things, control.places
    if things.options:
        _many(things, things.label, {"key": bind(things)}, "Nothing: a fixed number")
    if things.value:
        _many(places, places.label, {"key": bind(places)}, "you")
        with st.popover("", icon=":material/tune:", help="Groups, sets, a fixed part and a cap"):
            draw(control.sets if len(things.value) > 1 else control.group)
            for extra in filter(None, [control.base, control.cap]):
                draw(extra)
