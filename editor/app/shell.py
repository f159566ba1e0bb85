"""What surrounds every page: the theme, the navigation and the guard."""

from contextlib import suppress
from functools import partial
from importlib import import_module

import streamlit as st

from wondersmith.dsl.errors import WondersmithError
from wondersmith.editor.app import browser, code_editor, packs, save_status, session, theme
from wondersmith.editor.app.forms import binding
from wondersmith.editor.app.guard import guarded

#: A page is a module of `pages` with a `show()`, and a line here: module, title, Material icon.
PAGES = [
    ("library", "Library", "grid_view"),
    ("author", "Author", "edit"),
    ("try_out", "Try", "science"),
    ("play", "Play", "playing_cards"),
    ("balance", "Balance", "balance"),
    ("playtests", "Playtests", "groups"),
    ("share", "Share", "ios_share"),
]
_WATCH_SECONDS = 2


def show(home: session.Home) -> None:
    theme.apply()
    session.begin(home)
    tab = session.tab()
    try:
        _show()
    finally:
        tab.save()


def _show() -> None:
    pages = {
        module: st.Page(
            partial(_show_page, module),
            title=title,
            icon=f":material/{icon}:",
            url_path=title.lower(),
        )
        for module, title, icon in PAGES
    }
    page = st.navigation(list(pages.values()), position="top")
    wanted = pages.get(st.session_state.pop("next page", ""), page)
    if wanted.title != page.title:
        browser.follow_link(wanted)
        return
    if not session.has_project():
        with guarded():
            packs.welcome()
        return
    # One container whatever it holds, so that an alert does not move the page's widgets.
    with st.container(key="frame"):
        _frame(page.title)
    with guarded():
        page.run()


def _frame(title: str) -> None:
    """Each part has a container whatever it holds, so that none moves the widgets after it."""
    project = session.project()
    with st.container(key="frame-faults"):
        with guarded():
            binding.flush()
        with guarded():
            # A draft's errors may have been mended in another file, or on disk.
            project.save_sound_drafts()
    with guarded():
        in_form = title == "Author" and st.session_state.get("view") != "Text"
        naming, editing = (binding.naming(), binding.editing()) if in_form else (None, None)
        unwritten = editing.unwritten if editing else code_editor.failure()
        with st.container(key="pack-bar", horizontal=True, vertical_alignment="center"):
            with st.container(key="status", width="content"):
                save_status.status(project, "Enter finishes the name." if naming else unwritten)
            save_status.history(project)
            packs.menu(project)
        with st.container(key="unseen"):
            free_name = naming.text if naming and naming.is_free else None
            browser.mount(free_name=free_name, stored=code_editor.stored())
            st.session_state["stamp"] = project.stamp()
            st.session_state["watching"] = False
            _watch()
        save_status.alerts(project, title)
        if title not in ("Library", "Author") and project.store.drafts():
            st.warning("You have a draft. This page uses the pack as it was last saved.")


@st.fragment(run_every=_WATCH_SECONDS)
def _watch() -> None:
    """Shows edits from elsewhere. Its timer also makes the tab call again after a restart."""
    if not st.session_state["watching"]:
        st.session_state["watching"] = True
        return
    session.show_address()
    with suppress(OSError, WondersmithError):  # The next whole run says so.
        if session.project().stamp() != st.session_state["stamp"]:
            st.rerun()


def _show_page(module: str) -> None:
    # Imported on the first visit, so that the editor opens without loading charts or bots.
    import_module(f"wondersmith.editor.app.pages.{module}").show()
