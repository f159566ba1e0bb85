"""The script that runs in every tab, for what only the browser knows: keys not yet committed."""

from functools import cache
from pathlib import Path
from typing import TypedDict

import streamlit as st

from wondersmith.editor.app import session

_KEY = "browser"


class Typing(TypedDict):
    #: Of the name's widget.
    key: str
    text: str


def typing() -> Typing | None:
    """What stands in the box of a name that is not finished."""
    found: Typing | None = st.session_state.get(_KEY, {}).get("typing")
    return found


def mount(*, free_name: str | None, stored: dict[str, str]) -> None:
    """A pause finishes `free_name`. `stored` is the last typing that each file has taken in."""
    data = {"tab": session.tab().id, "freeName": free_name, "stored": stored}
    component = st.components.v2.component("wondersmith_browser", js=_script())
    component(key=_KEY, data=data, on_typing_change=lambda: None, height=0)


def follow_link(page: st.Page) -> None:
    """After `st.switch_page`, a call from the old page's timer would leave the new one blank."""
    with st.container(key="next-page"):
        st.page_link(page, query_params={"tab": session.tab().id})


@cache
def _script() -> str:
    return (Path(__file__).parent / "browser.js").read_text("utf-8")
