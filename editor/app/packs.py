"""Creates a pack, opens another, and edits the details of the open one."""

from pathlib import Path

import streamlit as st

from wondersmith.dsl.check.headers import ABOUT
from wondersmith.dsl.errors import fault
from wondersmith.dsl.sources import DEFAULT_USES, built_in_names
from wondersmith.dsl.storage import archives
from wondersmith.editor.app import session
from wondersmith.editor.app.display import plain
from wondersmith.editor.app.guard import guarded
from wondersmith.editor.workspace import packs
from wondersmith.editor.workspace.project import Project

_USES_HELP = "The games and expansions that your pack builds on. Each brings what it uses."


def welcome() -> None:
    st.title("Welcome to Wondersmith")
    st.write("A pack is a folder for your own cards, wonders and house rules.")
    left, right, _ = st.columns([2, 2, 1])
    with left.card("Start a pack"):
        _create()
    with right.card("Open a pack"):
        _open()


def menu(project: Project) -> None:
    details = {} if project.store.read_only else {"Details, and what it uses": _details_dialog}
    dialogs = details | {"Start a pack": _create_dialog, "Open a pack": _open_dialog}
    name = project.name if len(project.name) < 26 else f"{project.name[:24]}…"
    icon = ":material/folder_open:"
    if label := st.menu_button(plain(name), dialogs, key="pack-menu", icon=icon, type="tertiary"):
        dialogs[label]()


def offer_own_pack() -> None:
    """The way on from a built-in pack."""
    if st.button("Start a pack on top of it", type="primary", icon=":material/add:"):
        _create_dialog()


@st.dialog("Start a pack")
def _create_dialog() -> None:
    _create()


@st.dialog("Open a pack")
def _open_dialog() -> None:
    _open()


@guarded()
def _create() -> None:
    folder = session.home().folder
    reference = session.project().reference if session.has_project() else ""
    start = reference if reference in built_in_names() else DEFAULT_USES
    with st.form("new-pack", border=False):
        name = st.text_input("Name of the pack", required=True)
        uses = st.multiselect("It uses", built_in_names(), start, help=_USES_HELP, select_all=False)
        st.caption(plain(f"It gets a folder of its own in {folder}"))
        if st.form_submit_button("Create", type="primary"):
            session.open_pack(packs.create(folder, name, uses))


@guarded()
def _open() -> None:
    folder = session.home().folder
    known = {str(path): path.name for path in packs.nearby(folder)}
    known |= {name: f"{name} (built in)" for name in built_in_names()}
    with st.form("open-pack", border=False):
        wanted = st.selectbox(
            "Pack",
            known,
            None,
            lambda reference: known.get(reference, reference),
            placeholder="Choose one, or type a path",
            accept_new_options=True,
        )
        if st.form_submit_button("Open", type="primary") and wanted:
            path = folder / Path(wanted.strip(' "')).expanduser()
            session.open_pack(packs.find(wanted if wanted in known else str(path)))
    open_zip("Or a friend's pack, as a zip")


@guarded()
def open_zip(label: str) -> None:
    folder = session.home().folder
    upload = st.file_uploader(label, "zip", max_upload_size=archives.MOST_BYTES // 1_000_000)
    st.caption(plain(f"It gets a folder of its own in {folder}. None of your packs is changed."))
    if upload is not None:
        archive = archives.Archive.read(upload.getvalue(), upload.name)
        if st.button(plain(f"Open {archive.name}"), type="primary"):
            session.open_pack(archive.unpack(folder))


@st.dialog("Details of the pack")
@guarded()
def _details_dialog() -> None:
    project = session.project()
    if not project.drafted().targets:
        raise fault("broken", "The pack cannot be read. Mend it first, on the Author page.")
    pack = project.drafted().targets[-1]
    used = [each.name for each in pack.uses]
    with st.form("pack-details", border=False):
        name = st.text_input("Name of the pack", pack.name, required=True)
        options = dict.fromkeys([*built_in_names(), *used])
        uses = st.multiselect("It uses", options, used, help=_USES_HELP, select_all=False)
        about = {key: st.text_input(key.capitalize(), pack.about.get(key, "")) for key in ABOUT}
        st.caption(plain(project.store.path))
        if st.form_submit_button("Save", type="primary"):
            outcome = packs.describe(project, name, uses, about)
            session.report(outcome, "Changed the pack's details")
            st.rerun()
