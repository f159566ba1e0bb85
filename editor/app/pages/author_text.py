"""The Author page's text view: any file of the pack, or of a pack that it uses."""

from pathlib import Path

import streamlit as st

from wondersmith.dsl.errors import Diagnostic, Place
from wondersmith.dsl.program.pieces import Piece
from wondersmith.editor.app import session
from wondersmith.editor.app.code_editor import CodeEditor
from wondersmith.editor.app.display import plain, where
from wondersmith.editor.workspace import blocks, completion, packs
from wondersmith.editor.workspace.project import Outcome, Project


def link(problem: Diagnostic, key: str) -> None:
    """A button that opens the text where the problem is."""
    if problem.place.line:
        label, icon = plain(where(problem)), ":material/arrow_forward:"
        st.button(label, key, on_click=_open, args=(problem.place,), icon=icon, type="tertiary")


def _open(place: Place) -> None:
    st.session_state.update({"next view": "Text", "next place": place})


class TextView:
    """Making it draws the file's toolbar, and takes in whatever has been typed."""

    def __init__(self, project: Project, piece: Piece | None) -> None:
        self._project = project
        program, store = project.drafted(), project.store
        self._files = {} if store.read_only else {str(store.locate(n)): n for n in store.names()}
        self._others = {}
        for pack in reversed(program.packs):
            for file, text in pack.files.items():
                if file not in self._files and not project.name_of(Place(file)):
                    self._files[file] = f"{pack.name}: {Path(file).name} (read-only)"
                    self._others[file] = text
        session.kept("file")
        wanted = st.session_state.pop("next place", None) or self._arrival(piece)
        if wanted and wanted.file in self._files:
            st.session_state["file"] = wanted.file
        elif st.session_state.get("file") not in self._files:
            st.session_state["file"] = next(iter(self._files))
        self._file = self._toolbar()
        self._name = None if self._file in self._others else self._files[self._file]
        self._editor = CodeEditor(Path(self._file), self._edit if self._name else None)
        if wanted:
            self._editor.jump(wanted.line)

    def piece(self) -> Piece | None:
        """The piece under the cursor."""
        return blocks.piece_at(self._project.drafted(), self._file, self._editor.line)

    def show(self) -> None:
        project, name = self._project, self._name
        program = project.drafted()
        problems = project.problems(name) if name else []
        self._editor.show(
            self._text(),
            # Notes on the size of decks would underline almost every new card.
            [each for each in problems if each.severity == "error" or not each.players],
            completion.completions(program if program.targets else project.saved()),
            completion.keywords(),
        )

    def _text(self) -> str:
        """Through a clash a tab goes on with its own version, so that no sentence is split."""
        if self._name is None:
            return self._others[self._file]
        typed = self._editor.typed
        clashed = self._project.is_set_aside({self._file: typed})
        return typed if clashed else self._project.store.text(self._name)

    def _arrival(self, piece: Piece | None) -> Place | None:
        """Where to put the cursor on coming from elsewhere: on the piece, or on an error."""
        if session.recall("view shown") == "Text" and "file" in st.session_state:
            return None
        program = self._project.drafted()
        if errors := [each for each in program.errors if each.place.file in self._files]:
            return errors[0].place
        block = piece and (blocks.own_block(program, piece) or piece.line)
        return block.place if block else None

    def _edit(self, seen: str, text: str, joins: int | None) -> Outcome:
        assert self._name
        label = f"Typed in {self._name}"
        return self._project.edit(self._name, text, seen=seen, label=label, joins=joins)

    def _toolbar(self) -> str:
        files, project = self._files, self._project
        file = st.selectbox(
            "File", files, format_func=files.__getitem__, key="file", label_visibility="collapsed"
        )
        if project.store.read_only or project.store.single:
            return file
        with st.popover("New file", icon=":material/add:"), st.form("new-file", True, border=False):
            name = st.text_input("Name of the file", placeholder="house rules", required=True)
            if st.form_submit_button("Create"):
                _open(Place(str(packs.add_file(project, name)), 2))
                st.rerun()
        deletable = file not in self._others and len(project.store.names()) > 1
        if st.button("Delete file", icon=":material/delete:", disabled=not deletable):
            session.report(project.delete(files[file]), f"Deleted {files[file]}")
            st.rerun()
        return file
