"""`wondersmith new`, `check` and `format`."""

from pathlib import Path
from typing import Annotated

import typer

from wondersmith.dsl.errors import WondersmithError
from wondersmith.dsl.loader import inspect
from wondersmith.dsl.storage.files import write_atomically
from wondersmith.dsl.text.english import agree
from wondersmith.editor.authoring import findings, formatting, starter
from wondersmith.editor.cli import console
from wondersmith.editor.cli.options import Json, Packs


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the pack is to live.")],
    as_json: Json = False,
) -> None:
    """Start a pack with a card, a wonder and a test that passes."""
    files = starter.start_pack(folder)
    if as_json:
        console.emit({"files": [str(file) for file in files]})
        return
    pack = console.shell_word(starter.reference_to(folder))
    console.say(*(f"Wrote {file}" for file in files), "", "Open it in any text editor, or try:")
    console.say(*(f"  wondersmith {command} {pack}" for command in ("edit", "test", "play")))


def check(packs: Packs, as_json: Json = False) -> None:
    """Report errors and warnings."""
    program = inspect(packs)
    ok = not any(each.severity == "error" for each in program.diagnostics)
    if as_json:
        console.emit({"ok": ok, "diagnostics": [each.to_json() for each in program.diagnostics]})
    else:
        console.say(*map(str, findings.folded(program.diagnostics)), findings.verdict(program))
    raise typer.Exit(0 if ok else 1)


def format_files(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH", help=".wonder files, or folders of them.")
    ],
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing, and fail if a file would change.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Write the standard layout and spelling, keeping comments."""
    formatter, files = formatting.Formatter(), formatting.files_in(paths)
    changed, failed = [], []
    for file in files:
        try:
            if (text := formatter.revised(file)) is not None:
                if not check:
                    write_atomically(file, text)
                changed.append(str(file))
        except WondersmithError as error:
            console.report(error.diagnostics)
            failed.append(str(file))
        except OSError as error:
            console.report_system(error)
            failed.append(str(file))
    ok = not failed and not (check and changed)
    if as_json:
        console.emit({"ok": ok, "changed": changed, "failed": failed})
    else:
        console.say(*(f"{'Would format' if check else 'Formatted'} {file}" for file in changed))
        if failed:
            console.say(
                agree(f"{len(failed)} file(s) could not be formatted, and stayed unchanged.")
            )
        if fine := len(files) - len(changed) - len(failed):
            console.say(agree(f"{fine} file(s) already had the standard layout."))
    raise typer.Exit(0 if ok else 1)
