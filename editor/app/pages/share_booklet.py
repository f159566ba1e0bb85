"""A view of the Share page: the rules booklet, with the designer's own prose and icons."""

import streamlit as st

from wondersmith.dsl.errors import Place
from wondersmith.dsl.program.program import Program
from wondersmith.editor import printing
from wondersmith.editor.app import downloads, session
from wondersmith.editor.app.display import plain, show_problems
from wondersmith.editor.app.guard import guarded
from wondersmith.editor.app.pages import share_translate
from wondersmith.editor.printing import icon_files
from wondersmith.editor.workspace import booklet, pictures
from wondersmith.editor.workspace.project import Project

_HINT = """A few words to open the booklet.

# Setup

What to do besides the usual.

# Each turn

Explains: the_name_of_an_action

What the action does, in your own words."""


def show() -> None:
    program, project = session.program(), session.project()
    left, right = st.columns([2, 3], gap="medium")
    if not project.store.read_only:
        with left, st.container(key="form"), guarded():
            _prose(project)
        with left, guarded():
            _icons(project, program)
    with st.container() if project.store.read_only else right, guarded():
        options = printing.Options(language=share_translate.language_box(program))
        page = printing.export_booklet(program, "html", options)
        show_problems(page.warnings)
        label = "Download the booklet"
        downloads.offer({label: lambda: _pdf(program, options, page)}, primary=label)
        st.iframe(page.download().data.decode(), height=760, alt="The rules booklet")


def _pdf(program: Program, options: printing.Options, page: printing.Export) -> downloads.File:
    made = printing.export_booklet(program, "pdf", options)
    name, data, _ = made.download()
    return downloads.File(name, data, [each for each in made.warnings if each not in page.warnings])


def _prose(project: Project) -> None:
    key = f"prose-{project.reference}"
    seen = f"{key}-seen"
    # Not in a callback, which Streamlit drops when a newer click overtakes the run.
    before = st.session_state.get(seen, "")
    typed = st.session_state.get(key, before)
    if typed != before and (copy := booklet.write_prose(project, typed, before)):
        st.warning(plain(f"It was changed elsewhere too. That version is in '{copy.name}'."))
    st.session_state[seen] = saved = booklet.read_prose(project)
    if st.session_state.get(key) != saved:  # Otherwise it would undo the keys typed since.
        st.session_state[key] = saved
    st.text_area(
        "Your own words",
        key=key,
        height=380,
        placeholder=_HINT,
        help="Under a heading of the booklet, your text follows what is told there already. Any"
        " other heading starts a chapter of your own. Write **bold**, and - for a list.",
    )
    st.caption("Saved as you type, in booklet.md.")


def _icons(project: Project, program: Program) -> None:
    uploads = st.file_uploader(
        "Your own icons",
        icon_files.SUFFIXES,
        accept_multiple_files=True,
        max_upload_size=pictures.MOST_MEGABYTES,
    )
    kept: set[str] = st.session_state.setdefault("icons-kept", set())
    for upload in uploads:
        if upload.file_id not in kept:
            with guarded():
                pictures.keep_icon(project, upload.name, upload.getvalue())
                kept.add(upload.file_id)
    for name in pictures.icons(project):
        with guarded(), st.container(horizontal=True, vertical_alignment="center"):
            art = icon_files.load_icon(program.targets[-1].folder, name, Place(""))
            st.html(f'<img src="{printing.draw_icon(art).data_url}" width="40" alt="">', width=44)
            st.code(f'shows "{name}"', None)
