"""The Share page: downloads to print or send, a spreadsheet to import, a friend's pack to open."""

import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import streamlit as st

from wondersmith.dsl.errors import Diagnostic, listing
from wondersmith.dsl.loader import load
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.storage import archives
from wondersmith.dsl.text.english import agree
from wondersmith.editor import printing, sheets
from wondersmith.editor.app import session
from wondersmith.editor.app.display import plain, show_problems, show_stand_ins
from wondersmith.editor.app.guard import guarded
from wondersmith.editor.app.pages import share_booklet, share_import
from wondersmith.editor.printing.formats.job import slug
from wondersmith.editor.workspace import catalogue

_MEGABYTE = 1_000_000
_PAPERS: dict[printing.Paper, str] = {"a4": "A4", "letter": "Letter"}
_PICTURES: dict[printing.Format, str] = {
    "png": "PNG pictures",
    "svg": "SVG pictures",
    "tts": "Tabletop Simulator",
}
_DATA = {".xlsx": "Excel", ".csv": "CSV", ".tsv": "TSV", ".json": "JSON"}


def show() -> None:
    views = {
        "Download": _downloads,
        "Booklet and icons": share_booklet.show,
        "Import a spreadsheet": share_import.show,
        "Open a friend's pack": _open_zip,
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header("Share", anchor=False)
        view = st.segmented_control(
            "View",
            views,
            default="Download",
            required=True,
            label_visibility="collapsed",
            size="large",
            key="share-view",
            persist_state="session",
        )
    views[view]()


def _downloads() -> None:
    program = session.program()
    problems = _drawing_problems(program)
    show_problems(problems)
    drawable = not any(problem.severity == "error" for problem in problems)
    left, right = st.columns([3, 2])
    with left.card("Print and play"), guarded():
        _print(program, drawable)
    with right.card("Send it to a friend"), guarded():
        _send(program, drawable)
    with right.card("Work on it elsewhere"), guarded():
        _data(program)


@lru_cache(maxsize=2)
def _drawing_problems(program: Program) -> list[Diagnostic]:
    """A download is made only when it is clicked, which is too late to warn."""
    drawn = (printing.draw(program, piece) for piece in printing.pieces(program))
    return list(dict.fromkeys(problem for face in drawn for problem in face.warnings))


def _print(program: Program, drawable: bool) -> None:
    pieces = _chosen_pieces(program)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        paper = st.segmented_control(
            "Paper",
            _PAPERS,
            default="a4",
            required=True,
            format_func=_PAPERS.__getitem__,
            size="large",
        )
        counts: dict[str, int | None] = {"Every copy": None, "One of each": None}
        counts |= {f"For {count} players": count for count in program.player_counts}
        copies = st.selectbox("Copies", counts, width=220)
    left, right = st.columns(2)
    backs = left.checkbox("Backs, to print on both sides")
    bleed = left.checkbox("3 mm of bleed, for a print shop")
    low_ink = right.checkbox("Low ink")
    legend = right.checkbox("A sheet that explains new icons")
    booklet = st.checkbox("The rules booklet, tokens, player aids and a score pad")
    with st.expander("More options"):
        pieces = _changed(program, pieces)
        address = st.text_input(
            "Where Tabletop Simulator's pictures will be",
            placeholder="https://example.org/my-pack/",
            help="A web address, or the full path of a folder. Other players cannot see pictures"
            " that are only on your computer.",
        )
    options = printing.Options(
        paper=paper,
        bleed=bleed,
        backs=backs,
        low_ink=low_ink,
        legend=legend,
        copies=copies != "One of each",
        players=counts[copies],
        base_url=address.strip(),
        booklet=booklet,
    )

    def maker(format: printing.Format) -> Callable[[], bytes]:
        wanted = replace(options, booklet=True) if format == "tts" else options
        return lambda: printing.export(program, format, wanted, pieces).download().data

    stem, barred = _stem(program), not (pieces and drawable)
    with st.container(horizontal=True):
        _button("Download the PDF", maker("pdf"), f"{stem}.pdf", barred, primary=True)
        for format, label in _PICTURES.items():
            _button(label, maker(format), f"{stem}-{format}.zip", barred)
    advice = agree(f"{len(pieces)} piece(s). Print at 100%, not “fit to page”.")
    st.caption(advice if pieces else "There is no piece to print.")
    st.caption(plain(printing.tabletop_advice(program, options.base_url)))
    show_stand_ins(pieces)


def _chosen_pieces(program: Program) -> list[Piece]:
    own = printing.pieces(program)
    by_key = {catalogue.key_of(piece): piece for piece in own}
    by_key |= {catalogue.key_of(p): p for p in printing.pieces(program, everything=True)}
    keys = st.multiselect(
        "Pieces",
        by_key,
        format_func=lambda key: catalogue.label_of(by_key[key]),
        placeholder="All that this pack adds or changes",
    )
    return [by_key[key] for key in keys] or own


def _changed(program: Program, pieces: list[Piece]) -> list[Piece]:
    upload = st.file_uploader(
        "Print only what differs from this earlier zip of the pack",
        "zip",
        max_upload_size=archives.MOST_BYTES // _MEGABYTE,
    )
    if upload is None:
        return pieces
    with guarded(), tempfile.TemporaryDirectory() as scratch:
        folder = archives.Archive.read(upload.getvalue(), upload.name).unpack(Path(scratch))
        return printing.changed_since(program, pieces, load(folder))
    return []


def _send(program: Program, drawable: bool) -> None:
    pack, stem = program.targets[-1], _stem(program)
    st.write("The zip opens in Wondersmith; the web page, on any phone.")
    with st.container(horizontal=True):
        _button("Zip", lambda: sheets.export(program, ".zip").data, f"{stem}.zip", not drawable)
        _button(
            "Web page",
            lambda: printing.export(program, "html").download().data,
            f"{stem}.html",
            not (drawable and printing.pieces(program)),
        )
    details = ("author", "version", "licence", "credits")
    if given := [f"{key.capitalize()}: {pack.about[key]}" for key in details if key in pack.about]:
        st.caption(plain(" · ".join(given)))
    if not pack.built_in and (missing := [key for key in details[:3] if key not in pack.about]):
        st.caption(
            f"It has no {listing(missing, 'or')} yet: see Details, in the pack's menu at the top."
        )


def _data(program: Program) -> None:
    def maker(suffix: str) -> Callable[[], bytes]:
        return lambda: sheets.export(program, suffix).data

    st.write("Edit the pieces in a spreadsheet, then import it again.")
    with st.container(horizontal=True):
        for suffix, label in _DATA.items():
            _button(label, maker(suffix), _stem(program) + suffix, False)
    for warning in sheets.export(program, ".csv").warnings:
        with st.expander("What a sheet leaves out", type="compact"):
            st.caption(plain(warning.message))


def _stem(program: Program) -> str:
    pack = program.targets[-1]
    return slug(f"{pack.name} {pack.about.get('version', '')}")


def _button(
    label: str, make: Callable[[], bytes], name: str, barred: bool, *, primary: bool = False
) -> None:
    st.download_button(
        label,
        make,
        name,
        on_click="ignore",
        type="primary" if primary else "secondary",
        icon=":material/download:" if primary else None,
        disabled=barred,
    )


def _open_zip() -> None:
    folder = session.home().folder
    upload = st.file_uploader(
        "A pack, as a zip", "zip", max_upload_size=archives.MOST_BYTES // _MEGABYTE, width=640
    )
    st.caption(plain(f"It gets a folder of its own in {folder}. None of your packs is changed."))
    if upload is not None:
        archive = archives.Archive.read(upload.getvalue(), upload.name)
        if st.button(plain(f"Open {archive.name}"), type="primary"):
            session.open_pack(archive.unpack(folder))
