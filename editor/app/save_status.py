"""Shows that work is safe: whether it is saved, its history, and edits that have clashed."""

import time
from difflib import unified_diff

import streamlit as st

from wondersmith.editor.app import session
from wondersmith.editor.app.display import plain, show_problems
from wondersmith.editor.workspace.project import Project

_STEPS_SHOWN = 20
_DIFF_LINES = 200


def status(project: Project) -> None:
    if project.store.read_only:
        st.badge("Built in, read-only", icon=":material/lock:", color="gray")
    elif project.store.clashes():
        st.badge("Two versions", icon=":material/call_split:", color="orange")
    elif drafts := project.store.drafts():
        why = f"Kept beside {', '.join(drafts)}, and saved there once its errors are mended."
        st.badge("Draft", icon=":material/edit_note:", color="orange", help=plain(why))
    elif project.saved().errors:
        st.badge("Has errors", icon=":material/error:", color="red")
    else:
        st.badge("Saved", icon=":material/check:", color="green")


def history(project: Project) -> None:
    box = st.popover(
        "History", icon=":material/history:", type="tertiary", key="history", on_change="rerun"
    )
    if not box.open:
        return
    with box, st.container(width=380, gap="xsmall"):
        steps = st.session_state.get("steps shown", _STEPS_SHOWN)
        changes = project.store.history(steps)
        st.caption("Any step can be undone, also after a restart." if changes else "No change yet.")
        for number, change in changes.items():
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                when = time.strftime("%d %b %H:%M", time.localtime(change.time))
                st.markdown(f"{plain(change.label)} :small[:gray[{plain(when)}]]", width="stretch")
                if st.button("Undo", f"undo-{number}", size="small"):
                    project.undo([number])
                    st.rerun()
        if len(changes) == steps and st.button("Earlier steps", type="tertiary"):
            st.session_state["steps shown"] = steps + _STEPS_SHOWN
            st.rerun()


def alerts(project: Project, page: str) -> None:
    show_problems(project.store.faults())
    for number, clash in project.store.clashes().items():
        with st.container(border=True, key=f"clash-{number}"):
            _clash(project, number, clash.file, clash.text)
    notice: session.Notice | None = st.session_state.get("notice")
    if notice is None:
        return
    overtaken = notice.changes and notice.changes != project.store.last_step()
    if overtaken or notice.page not in ("", page):
        del st.session_state["notice"]
    else:
        st.session_state["notice"] = notice._replace(page=page)
        _notice(project, notice)


def _notice(project: Project, notice: session.Notice) -> None:
    # The style sheet hides it after a while. A key of its own gives each notice its full time.
    key = f"notice-{notice.stamp}"
    with st.container(key=key, horizontal=True, vertical_alignment="center", width="content"):
        st.markdown(plain(notice.text))
        if notice.changes and st.button("Undo", "undo"):
            project.undo(notice.changes)
        elif not st.button("", "dismiss", "Close", icon=":material/close:", type="tertiary"):
            return
    del st.session_state["notice"]
    st.rerun()


def _clash(project: Project, number: int, name: str, mine: str) -> None:
    message = (
        f"{name} was changed elsewhere, in another tab or program, on the same lines as your edit."
        " Nothing has been overwritten. The version that you do not keep stays in the History."
    )
    st.warning(plain(message), icon=":material/call_split:")
    theirs = project.store.text(name).splitlines()
    diff = [
        *unified_diff(theirs, mine.splitlines(), "the other version", "your version", lineterm="")
    ]
    st.code("\n".join(diff[:_DIFF_LINES]), "diff", height=220 if len(diff) > 10 else "content")
    with st.container(horizontal=True):
        for label, keep_mine in (("Keep your version", True), ("Keep the other version", False)):
            if st.button(label, f"settle-{number}-{keep_mine}"):
                project.store.settle(number, keep_mine=keep_mine)
                project.save_sound_drafts()
                st.rerun()
