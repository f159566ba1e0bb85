"""The Author page: a piece as a form or as text, beside its live face."""

import streamlit as st

from wondersmith.dsl.errors import Diagnostic
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.text import wording
from wondersmith.editor import printing
from wondersmith.editor.app import actions, packs, session
from wondersmith.editor.app.display import plain
from wondersmith.editor.app.faces import is_wide, show_face
from wondersmith.editor.app.forms import binding
from wondersmith.editor.app.forms import pieces as piece_forms
from wondersmith.editor.app.guard import guarded
from wondersmith.editor.app.pages import author_text
from wondersmith.editor.workspace import blocks, catalogue
from wondersmith.editor.workspace.forms.menus import title
from wondersmith.editor.workspace.project import Project

_VIEWS = {"Form": ":material/tune: Form", "Text": ":material/code: Text"}
_MOST_PROBLEMS = 5


def show() -> None:
    project = session.project()
    program = project.drafted()
    piece = _piece(program)
    # Errors are mended as text, so a tab that opens on a faulty pack starts there.
    st.session_state.setdefault("view", "Text" if program.errors else "Form")
    if wanted := st.session_state.pop("next view", None if program.targets else "Text"):
        st.session_state["view"] = wanted
    toolbar = st.container(horizontal=True, vertical_alignment="center")
    with toolbar:
        view = st.segmented_control(
            "View",
            _VIEWS,
            format_func=_VIEWS.__getitem__,
            key="view",
            required=True,
            label_visibility="collapsed",
            size="large",
            persist_state="session",
        )
    if view == "Text":
        with toolbar:
            text = author_text.TextView(project, piece)
        piece = text.piece()
        if piece:
            session.choose(piece)
    else:
        with toolbar:
            _picker(program, piece)
            _buttons(project, program, piece)
    program = project.drafted()
    face = None
    with guarded():  # Whatever the face does, the piece must stay open to be mended.
        if piece and piece.parent is None:
            face = printing.draw(program, piece)
    left, right = st.columns([1, 1] if face and is_wide(face) else [2, 1], gap="medium")
    # The face is drawn first, since that is what a person is waiting to see.
    with right, st.container(key="preview"):
        if piece and face:
            with st.container(horizontal_alignment="center", gap="xsmall"):
                show_face(face, piece.title, "large beside-errors" if program.errors else "large")
                lines = _sentences(piece) if piece.parts else [face.text]
                st.markdown("  \n".join(map(plain, lines)), text_alignment="center")
            if piece["provisional"]:
                st.caption(plain(f"Provisional values. {piece['provisional']}"))
        _problems(project, program, piece, face.warnings if face else ())
    with left:
        if view == "Text":
            text.show()
        elif piece:
            _form(project, program, piece)
        else:
            st.info("This pack has no piece yet. Start one with New, or copy one in the Library.")


def _sentences(piece: Piece) -> list[str]:
    """A board's own, then each stage's. Parts of parts are too many to list."""
    lines = [piece["text"] or " ".join(wording.sentences(piece))]
    for part in piece.parts:
        if says := part["text"] or " ".join(wording.sentences(part)):
            lines.append(f"{part.name or f'{title(part.kind.name)} {part.number}'}: {says}")
    return [line for line in lines if line]


def _piece(program: Program) -> Piece | None:
    """The chosen piece, or else the pack's first."""
    own = (each for each in catalogue.shelf(program) if catalogue.is_mine(program, each))
    piece = session.chosen(program) or next(own, None)
    if piece:
        session.choose(piece)
    return piece


def _picker(program: Program, piece: Piece | None) -> None:
    labels = {
        catalogue.key_of(each): f"{catalogue.label_of(each)} · {each.kind.name} of {each.pack.name}"
        for each in [*catalogue.shelf(program), *filter(None, [piece])]
    }
    current = catalogue.key_of(piece) if piece else None
    key = f"picker-{current}"
    st.selectbox(
        "Piece",
        labels,
        [*labels].index(current) if current else None,
        labels.__getitem__,
        key=key,
        on_change=lambda: session.tab().values.update(piece=st.session_state[key] or ""),
        label_visibility="collapsed",
        placeholder="Choose a piece",
    )


def _buttons(project: Project, program: Program, piece: Piece | None) -> None:
    actions.new_piece_menu(program)
    if piece is None or project.store.read_only:
        return
    # Keyed by the piece, so that a double click does not reach the next one.
    key = catalogue.key_of(piece)
    if st.button("Copy", f"copy-{key}", icon=":material/content_copy:"):
        actions.copy(piece)
    changed = piece.pack not in program.targets and blocks.layers(program, piece, "change")
    if changed and st.button("Drop my change", icon=":material/undo:"):
        actions.restore(piece)
    if st.button("Remove", f"remove-{key}", icon=":material/delete:"):
        actions.remove(piece)


@guarded()
def _form(project: Project, program: Program, piece: Piece) -> None:
    if project.store.read_only:
        st.info("Built-in packs are read-only. To change this, start a pack of your own on top.")
        packs.offer_own_pack()
        return
    block = blocks.own_block(program, piece)
    if block and block.pinned:
        st.info("This piece is written in JSON, which is edited as text.")
        return
    editing = binding.editing(program, piece)
    with st.container():
        if not editing.defines:
            origin = f"This is from '{piece.pack.name}', which stays as it is."
            st.caption(plain(f"{origin} What you set here is kept in your pack, as a change."))
        for aspect in editing.unwritable():
            st.info(plain(f"Until you add some {aspect}, the piece keeps those that it had."))
        with st.container():
            piece_forms.draw(editing)


def _problems(
    project: Project, program: Program, piece: Piece | None, drawing: tuple[Diagnostic, ...]
) -> None:
    errors = [each for each in program.diagnostics if each.severity == "error"]
    for at, problem in enumerate(errors[:_MOST_PROBLEMS]):
        st.error(plain(problem.message), icon=":material/error:")
        author_text.link(problem, key=f"error-{at}")
    if len(errors) > _MOST_PROBLEMS:
        st.caption(f"And {len(errors) - _MOST_PROBLEMS} more errors.")
    for problem in drawing:
        st.warning(plain(problem.message), icon=":material/warning:")
    warnings = [each for each in program.diagnostics if each.severity == "warning"]
    if warnings:
        about = sorted(warnings, key=lambda each: not piece or each.place[:2] != piece.blame[:2])
        with st.expander(f"Notes on the pack ({len(warnings)})", icon=":material/info:"):
            st.caption("\n\n".join(plain(each.message) for each in about[:100]))
    for name in project.store.drafts():
        _draft(project, name)


def _draft(project: Project, name: str) -> None:
    st.caption(plain(f"Your draft is kept, and goes into {name} once it is mended."))
    with st.container(horizontal=True):
        if st.button("Save as it is", f"save-{name}", size="small"):
            project.store.save(name)
            st.rerun()
        if st.button("Discard the draft", f"discard-{name}", size="small"):
            session.report(project.discard(name), f"Discarded the draft of {name}")
            st.rerun()
