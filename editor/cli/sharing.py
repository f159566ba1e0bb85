"""`wondersmith import` and `export`."""

from pathlib import Path
from typing import Annotated

import typer

from wondersmith.dsl.errors import Place, fault, listing
from wondersmith.dsl.loader import load
from wondersmith.dsl.storage.files import read_bytes, write_atomically
from wondersmith.editor.cli import console
from wondersmith.editor.cli.options import Json, Packs


def export(
    packs: Packs,
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="FILE", help="A .csv, .tsv, .xlsx, .json or .zip file."
        ),
    ],
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
    as_json: Json = False,
) -> None:
    """Write the last pack as a spreadsheet, as JSON, or as a zip to share."""
    from wondersmith.editor import sheets

    suffix = output.suffix.lower()
    if suffix not in sheets.MEDIA_TYPES:
        message = f"the name must end in {listing(sheets.MEDIA_TYPES, 'or')}."
        raise typer.BadParameter(message, param_hint="--output")
    program = load(*packs)
    pack = program.targets[-1]
    console.protect_sources(output, program)
    data, warnings = sheets.export(program, suffix)
    if not force and output.exists() and output.stat().st_size and output.read_bytes() != data:
        message = "This file exists, and may hold your work. Add --force to replace it."
        raise fault("would-overwrite", message, Place(str(output)))
    write_atomically(output, data)
    console.report(warnings)
    if as_json:
        console.emit({"pack": pack.name, "output": str(output)})
    else:
        console.say(f"Wrote '{pack.name}' to {output}")
    if suffix == ".json" and Path(pack.reference) in output.resolve().parents:
        console.note("Move it out of the pack's folder, or every piece will be defined twice.")


def import_pieces(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A .csv, .tsv, .xlsx, .ods or .json file.")
    ],
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="PACK",
            help="A .wonder file to start; or a pack's file or folder, to update piece by piece.",
        ),
    ],
    uses: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PACK", help="What the pack builds on. Default: base. May be repeated."
        ),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would change, and write nothing.")
    ] = False,
    prune: Annotated[
        bool, typer.Option("--prune", help="Delete the pack's pieces that FILE no longer has.")
    ] = False,
    only_changes: Annotated[
        bool, typer.Option("--only-changes", help="Of another pack's pieces, keep what differs.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace the .wonder file, rules and comments too.")
    ] = False,
    encoding: Annotated[
        str, typer.Option(metavar="NAME", help="A CSV file's code page, such as cp1250.")
    ] = "",
    map_file: Annotated[
        Path | None,
        typer.Option("--map", metavar="FILE", help="What the sheet's own headings and words mean."),
    ] = None,
    as_text: Annotated[
        bool, typer.Option("--as-text", help="Keep effects that are prose as text, not simulated.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Read pieces from a spreadsheet or JSON into a pack."""
    from wondersmith.editor import sheets
    from wondersmith.editor.sheets import answers

    given = answers.read(map_file) if map_file else []
    given += [sheets.Answer(answers.PROSE, answers.EVERY, answers.AS_TEXT)] * as_text
    data = read_bytes(file, sheets.MOST_BYTES)
    into = sheets.Destination.at(output, uses or (), afresh=force)
    options = sheets.Options(prune, only_changes, encoding, tuple(given))
    plan = sheets.plan(data, str(file), into, options)
    if not plan.errors and not dry_run:
        plan.write()
    changes = [] if plan.errors else plan.changes
    if as_json:
        console.emit(
            {
                "ok": not plan.errors,
                "files": [] if dry_run else [*plan.texts, *map(str, plan.answers)],
                "summary": "" if plan.errors else plan.summary,
                "changes": [change.to_json() for change in changes],
                "diagnostics": [each.to_json() for each in plan.diagnostics],
                "questions": [each.to_json() for each in plan.questions if not each.answer],
            }
        )
    else:
        for diagnostic in plan.diagnostics:
            console.note(str(diagnostic))
    if plan.errors:
        console.note("Nothing was written.")
        raise typer.Exit(1)
    if not as_json:
        told = [each for each in changes if each.is_loss or not into.is_new]
        told.sort(key=lambda change: not change.is_loss)
        console.say(*(str(change) for change in told if change.outcome != "unchanged"))
        done = "Would write" if dry_run else "Wrote"
        files = f"{done} {listing(plan.texts)}" if plan.texts else f"Nothing changes in {output}"
        console.say(f"{files}: {plan.summary}")
        for path in plan.answers if not dry_run else ():
            console.say(f"Kept the answers in {path}")
