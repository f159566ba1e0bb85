"""The Balance page's list of named versions: save one, go back to one, delete one."""

import time

import streamlit as st

from wondersmith.editor.app import session
from wondersmith.editor.app.display import plain, show_problems
from wondersmith.editor.app.guard import guarded
from wondersmith.editor.workspace.project import Project
from wondersmith.editor.workspace.versions import LONGEST_NAME, Version, Versions


def show(project: Project) -> None:
    versions = Versions(project)
    st.markdown("##### Versions")
    (saved, faults), present = versions.read(), versions.present()
    with st.form("new-version", border=False):
        row = st.container(horizontal=True, vertical_alignment="bottom", wrap=False)
        name = row.text_input(
            "Name of the version",
            # A new key empties the box. `clear_on_submit` would do so within a double click.
            key=f"version-name-{max(saved, default=0)}",
            max_chars=LONGEST_NAME,
            placeholder="Name this version",
            label_visibility="collapsed",
        )
        save = row.form_submit_button("Save")
    if save:
        with guarded():
            session.notify(f"The pack is kept as the version '{versions.save(name).name}'.")
            st.rerun()
    show_problems(faults)
    if not saved:
        st.caption("Save one before a bold change. You can compare with it, or go back to it.")
    with st.container(gap="xsmall"):
        for number, version in saved.items():
            _row(versions, number, version, is_present=version in present)


def _row(versions: Versions, number: int, version: Version, *, is_present: bool) -> None:
    when = time.strftime("%d %b %H:%M", time.localtime(version.time))
    about = plain(f"{when}, same as now" if is_present else when)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
        st.markdown(f"{plain(version.name)}  \n:small[:gray[{about}]]", width="stretch", wrap=True)
        if not is_present and st.button("Go back", f"go-back-{number}", size="small"):
            kept = versions.go_back(version)
            session.notify(f"Went back to '{version.name}'. Your work is kept as '{kept.name}'.")
            st.rerun()
        if st.button("", f"forget-{number}", "Delete", icon=":material/delete:", type="tertiary"):
            _confirm(versions, number, version.name)


@st.dialog("Delete this version?")
def _confirm(versions: Versions, number: int, name: str) -> None:
    st.markdown(plain(f"You will not be able to go back to '{name}'. The pack stays as it is."))
    if st.button("Delete the version", type="primary"):
        versions.forget(number)
        st.rerun()
