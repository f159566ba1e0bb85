"""`wondersmith translate`: writes or updates the catalogue in which a pack is translated."""

from collections import Counter
from typing import Annotated, get_args

import typer

from wondersmith.dsl.errors import listing
from wondersmith.dsl.loader import load
from wondersmith.editor.cli import console
from wondersmith.editor.cli.options import Json, Packs


def translate(
    packs: Packs,
    language: Annotated[str, typer.Option(metavar="CODE", help="Such as pl, de or pt_BR.")],
    everything: Annotated[
        bool, typer.Option("--all", help="The pieces of the packs it uses, too.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Write or update the last pack's translations/CODE.po, for Poedit or the editor."""
    from wondersmith.editor.translation.updating import State, Translation

    translation = Translation(load(*packs), language, everything=everything)
    path = translation.save()
    written = [row for key, row in translation.rows.items() if key in translation.catalogue.entries]
    counts = Counter(row.state for row in written)
    if as_json:
        console.emit({"file": str(path), **{state: counts[state] for state in get_args(State)}})
    else:
        summary = listing(f"{count} {state}" for state, count in counts.most_common())
        console.say(f"Wrote {path}: {summary or 'nothing to translate'}.")
