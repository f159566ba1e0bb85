"""What surrounds every page: the theme, the navigation and the guard."""

from functools import partial
from importlib import import_module

import streamlit as st

from wondersmith.editor.app import packs, save_status, session, theme
from wondersmith.editor.app.forms import binding
from wondersmith.editor.app.guard import guarded

#: A page is a module of `pages` with a `show()`, and a line here: module, title, Material icon.
PAGES = [
    ("library", "Library", "grid_view"),
    ("author", "Author", "edit"),
    ("try_out", "Try", "science"),
    ("play", "Play", "playing_cards"),
    ("balance", "Balance", "balance"),
    ("share", "Share", "ios_share"),
]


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
    if wanted := st.session_state.pop("next page", None):
        st.switch_page(pages[wanted], query_params={"tab": session.tab().id})
    session.show_address()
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
    script = (theme.STATIC / "hold_navigation.js").read_text("utf-8")
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)
    with guarded():
        binding.flush()
    with guarded():
        project = session.project()
        # A draft's errors may have been mended in another file, or on disk.
        project.save_sound_drafts()
        with st.container(key="pack-bar", horizontal=True, vertical_alignment="center"):
            save_status.status(project)
            save_status.history(project)
            packs.menu(project)
        save_status.alerts(project, title)
        if title not in ("Library", "Author") and project.store.drafts():
            st.warning(
                "You have a draft with errors. This page uses the pack as it was last saved."
            )


def _show_page(module: str) -> None:
    # Imported on the first visit, so that the editor opens without loading charts or bots.
    import_module(f"wondersmith.editor.app.pages.{module}").show()
