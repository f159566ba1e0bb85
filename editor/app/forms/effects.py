"""Draws effect lines as menus, with the means to add, order and remove them."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from wondersmith.editor.app.display import plain
from wondersmith.editor.app.forms import widgets
from wondersmith.editor.workspace.forms.conditions import Condition
from wondersmith.editor.workspace.forms.effects import Row, Rows


def draw(rows: Rows, adding: str = "Add an effect") -> None:
    for row in rows.rows:
        with st.container(border=True, key=f"effect-{row.serial}"):
            _row(rows, row)
    offers = rows.offers()
    # A new key empties the box for the next effect.
    key = f"add-{rows.serial}-{rows.rows[-1].serial if rows.rows else ''}"
    st.selectbox(
        adding,
        offers,
        None,
        offers.__getitem__,
        key=key,
        on_change=lambda: _add(rows, key),
        placeholder=f"{adding}…",
        icon=":material/add:",
        label_visibility="collapsed",
        filter_mode="contains",
    )


def _add(rows: Rows, key: str) -> None:
    if offer := st.session_state[key]:
        rows.add(offer)


def _row(rows: Rows, row: Row) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(f"**{plain(row.title)}**", help=plain(row.help) or None, width="stretch")
        if actions := _actions(rows, row):
            key = f"more-{row.serial}"
            st.menu_button(
                "Options",
                actions,
                key=key,
                on_click=lambda: actions[st.session_state[key]](),
                type="tertiary",
                size="small",
            )
        _remover(f"remove-{row.serial}", "Remove this effect", partial(rows.remove, row))
    if row.slots or row.once:
        with widgets.row():
            for control in [
                *(slot.control for slot in row.slots if slot.shown),
                *filter(None, [row.once]),
            ]:
                widgets.draw(control)
    if row.condition:
        _condition(row.condition)
    if row.says:
        widgets.draw(row.says)
    if row.children:
        draw(row.children, "Add what happens" if row.head.startswith("on ") else "Add an option")


def _actions(rows: Rows, row: Row) -> dict[str, Callable[[], None]]:
    actions: dict[str, Callable[[], None]] = {}
    if row.condition and row.condition.among:
        actions["Add a condition"] = row.condition.add
    if row.condition and rows.context.menus.periods:
        actions["Drop the limit" if row.once else "Limit to once per…"] = partial(rows.limit, row)
    if row.says is None:
        actions["Word it yourself"] = row.word
    if row is not rows.rows[0]:
        actions["Move up"] = partial(rows.move_up, row)
    return actions


def _condition(condition: Condition) -> None:
    for test in condition.tests:
        with widgets.row():
            widgets.draw(test.subject, width="stretch")
            comparison, value = test.rest()
            ordered = [value, comparison] if test.asks() else [comparison, value]
            for control in filter(None, ordered):
                narrow = {"width": 130} if control is comparison else {}
                widgets.draw(control, label_visibility="hidden", **narrow)
            _remover(
                f"drop-{test.serial}", "Remove this condition", partial(condition.remove, test)
            )
    if len(condition.tests) > 1:
        widgets.draw(condition.joiner)


def _remover(key: str, tip: str, remove: Callable[[], None]) -> None:
    st.button("", key=key, help=tip, on_click=remove, icon=":material/close:", type="tertiary")
