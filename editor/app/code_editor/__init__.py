"""A text editor for the language: CodeMirror, with highlighting, completion and underlines.

The browser owns the text while a person types. After each pause it sends the whole text, with
the text it started from, and takes ours again only once we confirm its latest message. So a slow
answer never undoes a keystroke, and the receiver can tell an edit from a stale copy.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypedDict

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from wondersmith.dsl.errors import Diagnostic, WondersmithError
from wondersmith.editor.app import session
from wondersmith.editor.app.guard import guarded
from wondersmith.editor.workspace.completion import Completion
from wondersmith.editor.workspace.project import Outcome


class _Exchange(TypedDict):
    """How far the conversation with the browser has come. It is kept with the tab."""

    #: The last message, and the last typing in it.
    received: str
    typing: str
    #: Messages of one run were sent without waiting for us: each follows from the one before.
    run: str
    text: str
    #: The step of the history that more typing is a part of.
    step: int | None
    line: int
    jumps: int


def stored() -> dict[str, str]:
    """For each file, the last typing that has been taken in."""
    return {file: exchange["typing"] for file, exchange in _exchanges().items()}


def failure() -> str:
    """Why the text on the page is not stored, if it is not."""
    return str(st.session_state.get("text not stored", ""))


def _exchanges() -> dict[str, _Exchange]:
    exchanges: dict[str, _Exchange] = session.tab().values.setdefault("texts", {})
    return exchanges


class CodeEditor:
    """The editor of one file. Making it hands any new typing to `on_edit(seen, text, joins)`."""

    def __init__(
        self, file: Path, on_edit: Callable[[str, str, int | None], Outcome] | None
    ) -> None:
        self._file = file
        self._on_edit = on_edit
        # Streamlit reserves "__" in a component's key.
        self._key = f"code-{str(file).encode().hex()}"
        fresh = _Exchange(received="", typing="", run="", text="", step=None, line=1, jumps=0)
        self._exchange = _exchanges().setdefault(str(file), fresh)
        # What cannot be stored stays in the browser, which offers it again.
        with guarded():
            if self._receive():
                st.rerun()  # The status above was drawn before this edit.

    @property
    def line(self) -> int:
        """Where the cursor is."""
        return self._exchange["line"]

    @property
    def typed(self) -> str:
        """The text as it was last typed."""
        return self._exchange["text"]

    def jump(self, line: int) -> None:
        self._exchange["line"] = line
        self._exchange["jumps"] += 1

    def show(
        self,
        text: str,
        problems: Iterable[Diagnostic] = (),
        completions: Iterable[Completion] = (),
        keywords: Iterable[str] = (),
    ) -> None:
        data = {
            "file": str(self._file),
            "label": f"Text of {self._file.name}",
            "text": text,
            "read_only": self._on_edit is None,
            "received": self._exchange["received"],
            "stored": self._exchange["typing"],
            "jump": {"id": self._exchange["jumps"], "line": self.line},
            "problems": [problem.to_json() for problem in problems],
            "completions": [completion._asdict() for completion in completions],
            "keywords": sorted(keywords),
        }
        # The callback runs even when the person is already on the way to another page.
        _component()(key=self._key, data=data, on_edit_change=self._receive_early)
        with suppress(WondersmithError):  # Only now does a new session hear of its widgets.
            if self._receive():
                st.rerun()

    def _receive_early(self) -> None:
        with suppress(WondersmithError):  # The page meets it again, and has a place to show it.
            self._receive()

    def _receive(self) -> bool:
        """Whether there was a new message."""
        edit = st.session_state.get(self._key, {}).get("edit")
        exchange = self._exchange
        st.session_state["text not stored"] = ""
        if not edit or edit["id"] == exchange["received"]:
            return False
        seen = exchange["text"] if edit["run"] == exchange["run"] else edit["base"]
        if self._on_edit and edit["text"] != seen:
            try:
                exchange["step"] = self._on_edit(seen, edit["text"], exchange["step"]).step
            except WondersmithError as error:
                st.session_state["text not stored"] = error.diagnostics[0].message
                raise
        exchange["received"], exchange["typing"] = edit["id"], edit["typing"]
        exchange["run"], exchange["text"], exchange["line"] = (
            edit["run"],
            edit["text"],
            edit["line"],
        )
        session.tab().save()
        return True


@cache
def _component() -> ComponentRenderer:
    here = Path(__file__).parent
    return st.components.v2.component(
        "wondersmith_code",
        html='<div class="editor"></div>',
        css=(here / "editor.css").read_text("utf-8"),
        js=(here / "editor.js").read_text("utf-8"),
    )
