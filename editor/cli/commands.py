"""The commands, in the order in which help lists them. Each subject has a module of its own."""

from typing import Annotated

import typer

from wondersmith.editor.cli import (
    authoring,
    balancing,
    console,
    documents,
    edit,
    hosting,
    lsp,
    playing,
    printing,
    sharing,
    simulating,
    tables,
    testing,
    translating,
)

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

app.command("new")(authoring.new)
app.command("edit")(edit.edit)
app.command("check")(authoring.check)
app.command("test")(testing.test)
app.command("format")(authoring.format_files)
app.command("lsp")(lsp.lsp)
app.command("play")(playing.play)
app.command("host")(hosting.host)
app.command("replay")(playing.replay)
app.command("score")(tables.score)
app.command("moves")(tables.moves)
app.command("explain")(tables.explain)
app.command("simulate")(simulating.simulate)
app.command("balance")(balancing.balance)
app.command("train")(simulating.train)
app.command("schema")(documents.schema)
app.command("export")(sharing.export)
app.command("import")(sharing.import_pieces)
app.command("print")(printing.print_pieces)
app.command("translate")(translating.translate)


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        console.say(f"wondersmith {version('wondersmith')}")
        raise typer.Exit


@app.callback()
def _overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Design, check, playtest and print your own 7 Wonders cards, wonders and rules.

    Start with: wondersmith new my-pack
    """
