"""`wondersmith print`: draws a pack's pieces for paper, screens or Tabletop Simulator."""

import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated, cast

import typer

from wondersmith.dsl.loader import load
from wondersmith.dsl.text.english import agree
from wondersmith.editor.cli import console
from wondersmith.editor.cli.options import Json, Packs

Format = StrEnum("Format", ["pdf", "png", "svg", "tts", "html"])
Paper = StrEnum("Paper", ["a4", "letter"])


def print_pieces(
    packs: Packs,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="PATH",
            help="A file; for png, svg and tts a folder or a .zip.",
        ),
    ],
    format: Annotated[
        Format | None,
        typer.Option(case_sensitive=False, help="Default: what PATH ends in, or else pdf."),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name, kind, colour or 'Age 2'. May be repeated."),
    ] = None,
    since: Annotated[
        str | None,
        typer.Option(metavar="OLD", help="Only faces that differ from this version of the pack."),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="The pieces of the packs it uses, too.")
    ] = False,
    players: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only the copies for N players.")
    ] = None,
    one_each: Annotated[
        bool, typer.Option("--one-each", help="One of each piece, not every copy.")
    ] = False,
    paper: Annotated[Paper, typer.Option(case_sensitive=False)] = Paper.a4,
    bleed: Annotated[
        bool, typer.Option("--bleed", help="Run each face 3 mm past its cut.")
    ] = False,
    backs: Annotated[
        bool, typer.Option("--backs", help="Add backs, to print on both sides.")
    ] = False,
    low_ink: Annotated[
        bool, typer.Option("--low-ink", help="White in place of scenery and colour.")
    ] = False,
    legend: Annotated[
        bool, typer.Option("--legend", help="Add a sheet that explains new icons.")
    ] = False,
    booklet: Annotated[
        bool | None,
        typer.Option(
            "--booklet/--no-booklet",
            help="A whole box: rules first, and tokens, player aids and a score pad."
            " Default: only for a whole pack as html or tts.",
        ),
    ] = None,
    language: Annotated[
        str, typer.Option(metavar="CODE", help="Print in this language, such as pl or pt.")
    ] = "",
    board: Annotated[
        str, typer.Option(metavar="WxH", help="A wonder board's size, in millimetres.")
    ] = "250x110",
    dpi: Annotated[int, typer.Option(metavar="N", help="The resolution of PNG files.")] = 300,
    base_url: Annotated[
        str,
        typer.Option(
            metavar="URL", help="For tts: the web address or folder that the pictures will have."
        ),
    ] = "",
    as_json: Json = False,
) -> None:
    """Draw the last pack's pieces: a PDF, pictures, Tabletop Simulator files or a web page."""
    from wondersmith.editor import printing

    wanted = cast(printing.Format, format.value if format else printing.format_of(output) or "pdf")
    on_disk = str(output.resolve()) if output.suffix.lower() != ".zip" else ""
    if booklet is None:
        booklet = wanted in ("html", "tts") and not (only or since)
    options = printing.Options(
        paper=cast(printing.Paper, paper.value),
        bleed=bleed,
        backs=backs,
        low_ink=low_ink,
        legend=legend,
        copies=not one_each,
        players=players,
        board=_size(board),
        dpi=dpi,
        base_url=base_url or on_disk,
        booklet=booklet,
        language=language,
    )
    program = load(*packs)
    if not output.is_dir():
        console.protect_sources(output, program)
    pieces = printing.pieces(program, everything=everything)
    if booklet and not everything:
        pieces = printing.box_pieces(program)
    if only:
        pieces = printing.named(program, pieces, only)
    written: list[Path] = []
    if since:
        pieces = printing.changed_since(program, pieces, load(*packs[:-1], since))
    if pieces or not since:
        export = printing.export(program, wanted, options, pieces)
        written = export.save(output)
        console.report(export.warnings)
    if as_json:
        console.emit({"pieces": [p.title for p in pieces], "files": list(map(str, written))})
    elif written:
        console.say(f"{agree(f'Drew {len(pieces)} piece(s)')} in {output}")
    else:
        console.say(f"No face has changed since {since}, so nothing was written.")


def _size(text: str) -> tuple[float, float]:
    found = re.fullmatch(r"(\d+(?:\.\d+)?) *[x×] *(\d+(?:\.\d+)?) *(?:mm)?", text.strip().lower())
    if found is None:
        raise typer.BadParameter("write a width and a height, as in 250x110.", param_hint="--board")
    return float(found[1]), float(found[2])
