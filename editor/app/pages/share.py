"""The Share page: downloads to print or send, a spreadsheet to import, a friend's pack to open."""

import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import streamlit as st

from wondersmith.dsl.errors import WondersmithError, listing
from wondersmith.dsl.loader import load
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.storage import archives
from wondersmith.dsl.text.english import agree
from wondersmith.editor import printing, sheets
from wondersmith.editor.app import downloads, packs, session
from wondersmith.editor.app.display import plain, show_stand_ins
from wondersmith.editor.app.guard import guarded
from wondersmith.editor.app.pages import share_booklet, share_import, share_translate
from wondersmith.editor.printing.formats.job import slug
from wondersmith.editor.workspace import catalogue

_MEGABYTE = 1_000_000
_PAPERS: dict[printing.Paper, str] = {"a4": "A4", "letter": "Letter"}
_PRINTS: dict[printing.Format, str] = {
    "pdf": "Download the PDF",
    "png": "PNG pictures",
    "svg": "SVG pictures",
    "tts": "Tabletop Simulator",
}
_DATA = {".xlsx": "Excel", ".csv": "CSV", ".tsv": "TSV", ".json": "JSON"}


def show() -> None:
    views: dict[str, Callable[[], object]] = {
        "Download": _downloads,
        "Booklet and icons": share_booklet.show,
        "Translate": share_translate.show,
        "Import a spreadsheet": share_import.show,
        "Open a friend's pack": lambda: packs.open_zip("A pack, as a zip"),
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
            key=session.kept("share-view"),
        )
    views[view]()


def _downloads() -> None:
    program = session.program()
    left, right = st.columns([3, 2])
    with left.card("Print and play"), guarded():
        _print(program)
    with right.card("Send it to a friend"), guarded():
        _send(program)
    with right.card("Work on it elsewhere"), guarded():
        st.write("Edit the pieces in a spreadsheet, then import it again.")
        downloads.offer({label: partial(_data, program, end) for end, label in _DATA.items()})


def _print(program: Program) -> None:
    chosen = _chosen_pieces(program)
    options = _options(program)
    with st.expander("More options"):
        chosen = _changed(program, chosen)
        address = st.text_input(
            "Where Tabletop Simulator's pictures will be",
            key=session.kept("print-address"),
            placeholder="https://example.org/my-pack/",
            help="A web address, or the full path of a folder. Other players cannot see pictures"
            " that are only on your computer.",
        ).strip()
    options = replace(options, base_url=address)
    pieces = printing.pieces(program) if chosen is None else chosen
    files = {label: partial(_drawn, program, to, options, chosen) for to, label in _PRINTS.items()}
    downloads.offer(files, primary=_PRINTS["pdf"], barred=not (pieces or options.booklet))
    advice = agree(f"{len(pieces)} piece(s). Print at 100%, not “fit to page”.")
    st.caption(advice if pieces else "There is no piece to print.")
    with suppress(WondersmithError):  # A bad address matters only to that download, which says so.
        st.caption(plain(printing.tabletop_advice(program, address)))
    show_stand_ins(pieces)


def _options(program: Program) -> printing.Options:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        paper = st.segmented_control(
            "Paper",
            _PAPERS,
            default="a4",
            required=True,
            format_func=_PAPERS.__getitem__,
            size="large",
            key=session.kept("print-paper"),
        )
        counts: dict[str, int | None] = {"Every copy": None, "One of each": None}
        counts |= {f"For {count} players": count for count in program.player_counts}
        copies = st.selectbox("Copies", counts, width=220, key=session.kept("print-copies"))
        language = share_translate.language_box(program)
    left, right = st.columns(2)
    return printing.Options(
        paper=paper,
        copies=copies != "One of each",
        players=counts[copies],
        language=language,
        backs=left.checkbox("Backs, to print on both sides", key=session.kept("print-backs")),
        bleed=left.checkbox("3 mm of bleed, for a print shop", key=session.kept("print-bleed")),
        low_ink=right.checkbox("Low ink", key=session.kept("print-low-ink")),
        legend=right.checkbox("A sheet that explains new icons", key=session.kept("print-legend")),
        booklet=st.checkbox(
            "The rules booklet, tokens, player aids and a score pad",
            key=session.kept("print-booklet"),
        ),
    )


def _chosen_pieces(program: Program) -> list[Piece] | None:
    """None is the whole pack."""
    offered = [*printing.pieces(program), *printing.pieces(program, everything=True)]
    by_id = {session.piece_id(piece): piece for piece in offered}
    ids = st.multiselect(
        "Pieces",
        by_id,
        format_func=lambda id: catalogue.label_of(by_id[id]),
        placeholder="All that this pack adds or changes",
        key=session.kept("print-pieces"),
    )
    return [by_id[id] for id in ids] or None


def _changed(program: Program, pieces: list[Piece] | None) -> list[Piece] | None:
    upload = st.file_uploader(
        "Print only what differs from this earlier zip of the pack",
        "zip",
        max_upload_size=archives.MOST_BYTES // _MEGABYTE,
    )
    if upload is None:
        return pieces
    with guarded(), tempfile.TemporaryDirectory() as scratch:
        folder = archives.Archive.read(upload.getvalue(), upload.name).unpack(Path(scratch))
        return printing.changed_since(program, pieces or printing.pieces(program), load(folder))
    return []


def _send(program: Program) -> None:
    pack = program.targets[-1]
    st.write("The zip opens in Wondersmith; the web page, on any phone.")
    language = share_translate.language_box(program, "The web page is in", "page-language")
    downloads.offer(
        {
            "Zip": partial(_data, program, archives.SUFFIX),
            "Web page": partial(_drawn, program, "html", printing.Options(language=language), None),
        }
    )
    details = ("author", "version", "licence", "credits")
    if given := [f"{key.capitalize()}: {pack.about[key]}" for key in details if key in pack.about]:
        st.caption(plain(" · ".join(given)))
    if not pack.built_in and (missing := [key for key in details[:3] if key not in pack.about]):
        st.caption(
            f"It has no {listing(missing, 'or')} yet: see Details, in the pack's menu at the top."
        )


def _drawn(
    program: Program, format: printing.Format, options: printing.Options, pieces: list[Piece] | None
) -> downloads.File:
    if format == "tts" and pieces is None:
        options = replace(options, booklet=True)
    made = printing.export(program, format, options, pieces)
    name, data, _ = made.download()
    end = f"-{format}.zip" if name.endswith(".zip") else f".{format}"
    return downloads.File(_stem(program) + end, data, made.warnings)


def _data(program: Program, suffix: str) -> downloads.File:
    return downloads.File(_stem(program) + suffix, *sheets.export(program, suffix))


def _stem(program: Program) -> str:
    pack = program.targets[-1]
    return slug(f"{pack.name} {pack.about.get('version', '')}")
