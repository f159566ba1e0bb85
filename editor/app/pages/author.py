"""The Author page: a piece as a form or as text, beside its live face."""

from dataclasses import replace

import streamlit as st

from wondersmith.dsl.errors import Diagnostic, listing
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.text import wording
from wondersmith.editor import printing
from wondersmith.editor.app import actions, packs, session
from wondersmith.editor.app.display import plain, show_notes, show_problems
from wondersmith.editor.app.faces import is_wide, show_face
from wondersmith.editor.app.forms import binding
from wondersmith.editor.app.forms import pieces as piece_forms
from wondersmith.editor.app.guard import guarded
from wondersmith.editor.app.pages import author_text, author_worth
from wondersmith.editor.authoring.findings import folded
from wondersmith.editor.printing import Drawn
from wondersmith.editor.workspace import blocks, catalogue, pieces
from wondersmith.editor.workspace.forms.menus import title
from wondersmith.editor.workspace.project import Project

_VIEWS = {"Form": ":material/tune: Form", "Text": ":material/code: Text"}
_MOST_PROBLEMS = 5


def show() -> None:
    project = session.project()
    program = project.drafted()
    piece = _piece(program)
    # Errors are mended as text, so a tab that opens on a faulty pack starts there.
    st.session_state.setdefault(session.kept("view"), "Text" if program.errors else "Form")
    if wanted := st.session_state.pop("next view", None if program.targets else "Text"):
        st.session_state["view"] = wanted
    toolbar = st.container(horizontal=True, vertical_alignment="center")
    with toolbar:
        view = st.segmented_control(
            "View",
            _VIEWS,
            format_func=_VIEWS.__getitem__,
            key=session.kept("view"),
            required=True,
            label_visibility="collapsed",
            size="large",
        )
        if view == "Text":
            text = author_text.TextView(project, piece)
            if piece := text.piece():
                session.choose(piece)
        else:
            _picker(program, piece)
            _buttons(project, program, piece)
    session.remember("view shown", view)
    # The face is drawn first, since that is what a person is waiting to see.
    shown, face = _face(project.drafted(), piece, in_form=view == "Form")
    left, right = st.columns([1, 1] if face and is_wide(face) else [2, 1], gap="medium")
    with right, st.container(key="preview"):
        _beside(project, shown, face, in_form=view == "Form")
    with left:
        if view == "Text":
            text.show()
        elif piece:
            _form(project, program, piece)
        else:
            st.info("This pack has no piece yet. Start one with New, or copy one in the Library.")


def _face(
    program: Program, piece: Piece | None, *, in_form: bool
) -> tuple[Piece | None, Drawn | None]:
    """It shows what the form does: also a name that is not finished, or a version in a clash."""
    if in_form and (editing := binding.editing()):
        naming = binding.naming()
        program, piece = (naming and naming.preview) or (editing.program, editing.piece)
    with guarded():  # Whatever the face does, the piece must stay open to be mended.
        if piece and piece.parent is None:
            return piece, printing.draw(program, piece)
    return piece, None


def _beside(project: Project, piece: Piece | None, face: Drawn | None, *, in_form: bool) -> None:
    """The face's column. Each part has a container, so that none moves the parts below it."""
    program = project.drafted()
    with st.container(horizontal_alignment="center", gap="xsmall"):
        if piece and face:
            show_face(face, piece.title, "large beside-errors" if program.errors else "large")
            lines = _sentences(piece) if piece.parts else [face.text]
            st.markdown("  \n".join(map(plain, lines)), text_alignment="center")
        if piece and piece["provisional"]:
            st.caption(plain(f"Provisional values. {piece['provisional']}"))
    with st.container(), guarded():
        # While the form shows what no text holds, any figure would be of something else.
        editing = binding.editing() if in_form else None
        if not (editing and editing.unwritten):
            judged = (editing.program, editing.piece) if editing else (program, piece)
            author_worth.show(*judged)
    with st.container():
        _problems(project, program, piece, face.warnings if face else ())


def _sentences(piece: Piece) -> list[str]:
    """A board's own, then each stage's. Parts of parts are too many to list."""
    lines = [piece["text"] or " ".join(wording.sentences(piece))]
    for part in piece.parts:
        if says := part["text"] or " ".join(wording.sentences(part)):
            lines.append(f"{part.name or f'{title(part.kind.name)} {part.number}'}: {says}")
    return [line for line in lines if line]


def _piece(program: Program) -> Piece | None:
    """The chosen piece, or else the pack's first. One that is in a clash stays in its form."""
    if (editing := binding.editing()) and editing.clashed:
        return session.chosen(program) or editing.piece
    own = (each for each in catalogue.listed(program) if catalogue.is_mine(program, each))
    piece = session.chosen(program) or next(own, None)
    if piece:
        session.choose(piece)
    return piece


def _picker(program: Program, piece: Piece | None) -> None:
    ids = session.identities()
    listed = {ids.of(program, p): p for p in [*catalogue.listed(program), *filter(None, [piece])]}
    labels = {
        id: f"{catalogue.label_of(each)} · {title(each.kind.name).lower()} of {each.pack.name}"
        for id, each in listed.items()
    }
    current = ids.of(program, piece) if piece else None
    key = f"picker-{current}-{labels.get(current or '')}"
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
    key = session.tab().values["piece"]
    if pieces.lacks_other_side(program, piece) and st.button(
        "Add the other side", f"side-{key}", icon=":material/flip:"
    ):
        actions.add_other_side(piece)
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
    editing = binding.open_form(piece)
    with st.container(key="form-notes"):
        if editing.piece.pack not in editing.program.targets:
            origin = f"This is from '{piece.pack.name}', which stays as it is."
            st.caption(plain(f"{origin} What you set here is kept in your pack, as a change."))
        if editing.refusal:
            show_problems([replace(editing.refusal, message=editing.unwritten)])
        elif editing.unwritable():
            st.info(plain(editing.unwritten))
    with st.container(key="form"):
        piece_forms.draw(editing)
    binding.close_form(editing)


def _problems(
    project: Project, program: Program, piece: Piece | None, drawing: tuple[Diagnostic, ...]
) -> None:
    errors = folded(program.errors)
    for at, problem in enumerate(errors[:_MOST_PROBLEMS]):
        st.error(plain(problem.message), icon=":material/error:")
        author_text.link(problem, key=f"error-{at}")
    if len(errors) > _MOST_PROBLEMS:
        st.caption(f"And {len(errors) - _MOST_PROBLEMS} more errors.")
    for problem in drawing:
        st.warning(plain(problem.message), icon=":material/warning:")
    show_notes(program.diagnostics, piece.blame if piece else None)
    for draft in project.store.unsaved().values():
        _draft(project, list(draft))


def _draft(project: Project, names: list[str]) -> None:
    name = names[0]
    st.caption(plain(f"Your draft is kept, and goes into {listing(names)} once it is mended."))
    with st.container(horizontal=True):
        if st.button("Save as it is", f"save-{name}", size="small"):
            project.store.save(name)
            st.rerun()
        if st.button("Discard the draft", f"discard-{name}", size="small"):
            session.report(project.discard(name), f"Discarded the draft of {listing(names)}")
            st.rerun()
