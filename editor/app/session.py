"""What one browser tab is working on. Pages start from here."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.editor.workspace.identity import Identities
from wondersmith.editor.workspace.project import Outcome, Project
from wondersmith.editor.workspace.tabs import Tab


@dataclass
class Home:
    """What all tabs share."""

    #: Where new packs are made.
    folder: Path
    #: The pack that a new tab opens: the one last opened.
    pack: str | None = None


class Notice(NamedTuple):
    text: str
    #: The step of the history that its Undo button takes back.
    step: int | None
    #: Tells it from an earlier notice with the same words.
    stamp: int
    #: The page that has shown it. It does not follow to another.
    page: str = ""


def begin(shared: Home) -> None:
    """At the start of every run."""
    if "tab" not in st.session_state:
        st.session_state["home"] = shared
        st.session_state["tab"] = Tab.continuing(st.query_params.get("tab", ""))
        tab().values.setdefault("pack", shared.pack)
        tab().values.setdefault("piece", st.query_params.get("piece", ""))
    # A widget that this run does not draw is forgotten, perhaps with a value that is new.
    for key in _section("widgets").keys() & st.session_state.keys():
        _section("widgets")[key] = st.session_state[key]


def show_address() -> None:
    """Tell Streamlit the address that the browser's script has set, which leads back here."""
    if st.query_params.to_dict() != {"tab": tab().id}:
        tab().save()
        st.query_params.from_dict({"tab": tab().id})


def home() -> Home:
    shared: Home = st.session_state["home"]
    return shared


def tab() -> Tab:
    current: Tab = st.session_state["tab"]
    return current


def has_project() -> bool:
    return tab().values["pack"] is not None


def project() -> Project:
    """The open pack. Change its files only through this, so that nothing can be lost."""
    return Project(tab().values["pack"])


def program() -> Program:
    """The saved pack, fit to play. If it has errors, this raises and the shell shows them."""
    saved = project().saved()
    saved.require_sound()
    return saved


def open_pack(reference: str | Path) -> None:
    """Start afresh on another pack, in the Library."""
    shared, current = home(), tab()
    shared.pack = str(reference)
    current.values = {"pack": shared.pack, "piece": ""}
    st.session_state.clear()
    st.session_state.update(home=shared, tab=current)
    go("library")


def kept(key: str) -> str:
    """The key for a widget whose value, which must be JSON, stays through pages and reloads."""
    widgets = _section("widgets")
    if key in st.session_state:
        if widgets.get(key, widgets) != st.session_state[key]:
            widgets[key] = st.session_state[key]
            tab().save()
    elif key in widgets:
        st.session_state[key] = widgets[key]
    return key


def remember(name: str, value: object) -> None:
    """Keep a JSON value for this tab and pack, through reloads and restarts."""
    _section("remembered")[name] = value
    tab().save()


def recall(name: str, default: Any = None) -> Any:
    return _section("remembered").get(name, default)


def identities() -> Identities:
    if "identities" not in st.session_state:
        st.session_state["identities"] = Identities(_section("identities"))
    known: Identities = st.session_state["identities"]
    return known


def piece_id(piece: Piece) -> str:
    """What names a piece of the saved or drafted pack in this tab, also after it is renamed."""
    drafted = _followed()
    return identities().of(drafted if piece.pack in drafted.packs else project().saved(), piece)


def choose(piece: Piece) -> None:
    """Make `piece` the one that Author, Try and Play are about."""
    tab().values["piece"] = piece_id(piece)


def chosen(among: Program) -> Piece | None:
    """The piece last chosen, if it is in that program."""
    _followed()
    return identities().find(among, tab().values["piece"])


def notify(text: str) -> None:
    """Tell of something, briefly, on the next page drawn."""
    st.session_state["notice"] = Notice(text, None, time.time_ns())


def report(outcome: Outcome, done: str) -> None:
    """Tell what became of a change, with an Undo. `done` is its aim: "Imported cards.csv"."""
    st.session_state["notice"] = Notice(outcome.sentence(done), outcome.step, time.time_ns())


def go(page: str) -> None:
    """Move to another page, by its module's name. Works in a callback too."""
    st.session_state["next page"] = page
    st.rerun()


def _followed() -> Program:
    identities().follow(drafted := project().drafted())
    return drafted


def _section(name: str) -> dict[str, Any]:
    section: dict[str, Any] = tab().values.setdefault(name, {})
    return section
