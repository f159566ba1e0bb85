"""A download that is made when it is asked for, so that the page can say what went wrong."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import streamlit as st

from wondersmith.dsl.errors import Diagnostic
from wondersmith.editor.app.display import plain, show_problems
from wondersmith.editor.app.guard import guarded


class File(NamedTuple):
    name: str
    data: bytes
    warnings: Sequence[Diagnostic] = ()


def offer(
    files: Mapping[str, Callable[[], File]], *, primary: str = "", barred: bool = False
) -> None:
    """A row of buttons, by label. The one that is clicked makes its file and starts the download.

    Streamlit's own deferred download uses the options of the last run, and hides every error.
    """
    wanted = None
    with st.container(horizontal=True):
        for label, make in files.items():
            if st.button(
                label,
                type="primary" if label == primary else "secondary",
                icon=":material/download:" if label == primary else None,
                disabled=barred,
            ):
                wanted = make
    if wanted is None:
        return
    with st.container(), guarded():
        with st.spinner("Making the file…"):
            file = wanted()
        # The browser's script clicks a button with such a key, once.
        st.download_button(
            plain(f"Download {file.name} again"),
            file.data,
            file.name,
            key=f"ready-{time.time_ns()}",
            on_click="ignore",
            type="tertiary",
            icon=":material/check:",
        )
        show_problems(file.warnings)
