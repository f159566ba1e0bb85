"""Shows that work is safe: whether it is saved, its history, and edits that have clashed."""

import time
from hashlib import sha256

import streamlit as st

from wondersmith.dsl.errors import WondersmithError, listing
from wondersmith.editor.app import session
from wondersmith.editor.app.display import plain, show_problems
from wondersmith.editor.app.guard import guarded
from wondersmith.editor.workspace.changes import Change
from wondersmith.editor.workspace.history import undone
from wondersmith.editor.workspace.merge import Conflict
from wondersmith.editor.workspace.project import Project

_STEPS_SHOWN = 20
_SIDES = {True: "Yours", False: "The other"}


def status(project: Project, unwritten: str = "") -> None:
    """`unwritten` says what the page shows that is in neither a file nor a draft."""
    if project.store.read_only:
        st.badge("Built in, read-only", icon=":material/lock:", color="gray")
    elif project.store.clashes():
        st.badge("Two versions", icon=":material/call_split:", color="orange")
    elif unwritten:
        st.badge("Not saved yet", icon=":material/edit:", color="orange", help=plain(unwritten))
    elif drafts := project.store.drafts():
        why = f"Kept beside {listing(drafts)}, and saved there once its errors are mended."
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
        most = st.session_state.get("steps shown", _STEPS_SHOWN)
        steps = project.store.history.steps(most)
        taken_back = undone(steps)
        st.caption("Any step can be undone, also after a restart." if steps else "No change yet.")
        for number, step in steps.items():
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                when = time.strftime("%d %b %H:%M", time.localtime(step.time))
                st.markdown(f"{plain(step.label)} :small[:gray[{plain(when)}]]", width="stretch")
                label = "Undone" if number in taken_back else "Undo"
                wanted = st.button(label, f"undo-{number}", size="small", disabled=label != "Undo")
            if wanted:
                with guarded():
                    _undo(project, number, step.label)
        if len(project.store.history) > most and st.button("Earlier steps", type="tertiary"):
            st.session_state["steps shown"] = most + _STEPS_SHOWN
            st.rerun()


def _undo(project: Project, number: int, label: str) -> None:
    if (outcome := project.undo(number)).state != "saved":
        session.report(outcome, f"Undid “{label}”")
    st.rerun()


def alerts(project: Project, page: str) -> None:
    show_problems(project.store.faults())
    for number, clash in project.store.clashes().items():
        with st.container(border=True, key=f"clash-{number}"), guarded():
            _clash(project, number, clash)
    notice: session.Notice | None = st.session_state.get("notice")
    if notice is None:
        return
    overtaken = notice.step and notice.step != project.store.history.newest()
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
        undo = notice.step and st.button("Undo", "undo")
        close = st.button("", "dismiss", "Close", icon=":material/close:", type="tertiary")
    if undo or close:
        del st.session_state["notice"]
        try:
            if undo and notice.step:
                _undo(project, notice.step, project.store.history.steps(1)[notice.step].label)
        except WondersmithError as error:
            session.notify(error.diagnostics[0].message)
        st.rerun()


def _clash(project: Project, number: int, clash: Change) -> None:
    conflicts = project.store.conflicts(clash)
    message = (
        f"{listing(dict.fromkeys(name for name, _ in conflicts) or clash)} was changed elsewhere,"
        " in another tab or program, on the same lines as your edit. Nothing has been overwritten."
        " All other lines of both versions are kept, and those that lose stay in the History."
    )
    st.warning(plain(message), icon=":material/call_split:")
    several = len(conflicts) > 1
    with st.container(height=320 if len(conflicts) > 2 else "content", border=False):
        picked = {each: _conflict(number, *each, pick=several) for each in conflicts}
    offers = {
        "Keep your version": dict.fromkeys(conflicts, True),
        "Keep the other version": dict.fromkeys(conflicts, False),
    }
    if several:
        offers["Keep the lines chosen above"] = picked
    with st.container(horizontal=True):
        # Keyed by the other version, so that a click never answers for lines that were not shown.
        shown = _digest([(name, each.within, each.theirs) for name, each in conflicts])
        for at, (label, choices) in enumerate(offers.items()):
            if st.button(label, f"settle-{number}-{at}-{shown}"):
                if (outcome := project.settle(number, choices)).state == "draft":
                    session.report(outcome, "Joined the two versions")
                st.rerun()


def _conflict(number: int, name: str, conflict: Conflict, *, pick: bool) -> bool:
    st.caption(plain(" › ".join([name, *conflict.within])))
    *columns, last = st.columns([3, 3, 2] if pick else 2, vertical_alignment="bottom")
    versions = (conflict.mine, conflict.theirs)
    for column, side, rows in zip([*columns, last], _SIDES.values(), versions, strict=False):
        column.markdown(f":small[{side}]")
        column.code("\n".join(rows) or "(removed)", None, wrap_lines=True)
    key = f"side-{number}-{_digest((name, conflict))}"
    return not pick or last.radio(
        "Keep", _SIDES, format_func=_SIDES.__getitem__, key=key, horizontal=True
    )


def _digest(value: object) -> str:
    return sha256(repr(value).encode()).hexdigest()[:12]
