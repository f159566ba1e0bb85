"""The Library page: the faces of a pack and of all that it uses, its decks and its chains."""

from collections.abc import Callable

import streamlit as st

from wondersmith.dsl.errors import listing
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.editor import printing
from wondersmith.editor.app import actions, session
from wondersmith.editor.app.display import plain, show_notes, show_problems, show_stand_ins
from wondersmith.editor.app.faces import is_wide, show_face
from wondersmith.editor.app.pages import library_charts, library_worths
from wondersmith.editor.workspace import catalogue, decks

_PAGE_SIZE = 28
_FILTERS = {"kind": "Kind", "age": "Age", "colour": "Colour", "pack": "Pack"}


def show() -> None:
    program = session.project().drafted()
    if program.errors:
        _errors(program)
    if not program.targets:
        return
    views = {"Gallery": _gallery}
    if decks.has_decks(program) and not program.errors:
        views["Decks"] = library_charts.show_decks
    if decks.chains(program):
        views["Chains"] = library_charts.show_chains
    if library_worths.tables(program):
        views["Worths"] = library_worths.show
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header(plain(program.targets[-1].name), anchor=False, width="content")
        uses = listing(used.name for used in program.targets[-1].uses)
        st.caption(plain(f"uses {uses}" if uses else ""), width="stretch")
        view = "Gallery"
        if len(views) > 1:
            view = st.segmented_control(
                "View",
                views,
                default="Gallery",
                required=True,
                label_visibility="collapsed",
                size="large",
                key=session.kept("library-view"),
            )
        actions.new_piece_menu(program)
    show_notes(program.diagnostics)
    views[view](program)


def _errors(program: Program) -> None:
    show_problems(program.errors[:3])
    if st.button("Mend the pack", type="primary", icon=":material/build:"):
        st.session_state["next view"] = "Text"
        session.go("author")


def _gallery(program: Program) -> None:
    listed = catalogue.listed(program)
    with st.container(horizontal=True):
        query = st.text_input(
            "Search",
            type="search",
            placeholder="Search names and effects",
            live=True,
            label_visibility="collapsed",
            key=session.kept("search"),
        )
        facets = {name: _filter(listed, name, label) for name, label in _FILTERS.items()}
    found = catalogue.search(listed, query, **facets)
    if not found:
        st.info("Nothing matches.")
    gallery = st.container()
    pages = -(-len(found) // _PAGE_SIZE)
    with st.container(horizontal_alignment="center"):
        page = st.pagination(pages, key=f"page-{query}-{facets}") if pages > 1 else 1
    with gallery:
        shown = found[(page - 1) * _PAGE_SIZE : page * _PAGE_SIZE]
        mine = [piece for piece in shown if catalogue.is_mine(program, piece)]
        _section(program, "In this pack", mine)
        if not any(catalogue.is_mine(program, piece) for piece in listed):
            st.info("Your pack has no piece yet. Start one with New, or copy or change one below.")
        _removed(program)
        _section(program, "In the packs that it uses", [p for p in shown if p not in mine])


def _filter(listed: list[Piece], name: str, label: str) -> list[str]:
    options = sorted({catalogue.facet(piece, name) for piece in listed} - {""})
    if len(options) < 2:
        return []
    return st.multiselect(
        label,
        options,
        placeholder=label,
        label_visibility="collapsed",
        width=170,
        select_all=False,
        key=session.kept(f"filter-{name}"),
    )


def _section(program: Program, heading: str, pieces: list[Piece]) -> None:
    if not pieces:
        return
    st.subheader(heading, anchor=False)
    show_stand_ins(pieces)
    grid = st.grid(min_column_width=156, dense=True)
    for piece in pieces:
        face = printing.draw(program, piece)
        tile = f"tile-{catalogue.key_of(piece).encode().hex()}"
        with grid.cell(column_span=3 if is_wide(face) else 1), st.container(key=tile, gap=None):
            show_face(face, piece.title)
            _caption(program, piece)


def _caption(program: Program, piece: Piece) -> None:
    key, theirs = catalogue.key_of(piece), piece.pack not in program.targets
    offers: dict[str, Callable[[Piece], None]] = {
        "Change it" if theirs else "Edit it": actions.open_piece,
        "Copy it": actions.copy,
        "Remove it": actions.remove,
    }
    if theirs and catalogue.is_mine(program, piece):
        offers["Drop my change"] = actions.restore
    with st.container(horizontal=True, horizontal_alignment="distribute", wrap=False, gap=None):
        # The style sheet spreads this button over the whole face.
        if st.button(
            plain(catalogue.label_of(piece)), f"open-{key}", type="tertiary", width="stretch"
        ):
            actions.open_piece(piece)
        if not session.project().store.read_only and (
            chosen := st.menu_button(
                ":material/more_horiz:", offers, key=f"menu-{key}", type="tertiary"
            )
        ):
            offers[chosen](piece)


def _removed(program: Program) -> None:
    removed = [p for p in program.defined if p.removed_by in program.targets and p.parent is None]
    if not removed or session.project().store.read_only:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Taken out of the game:", width="content")
        for piece in removed:
            label, key = plain(catalogue.label_of(piece)), f"restore-{catalogue.key_of(piece)}"
            if st.button(label, key, "Put it back", icon=":material/undo:", size="small"):
                actions.restore(piece)
