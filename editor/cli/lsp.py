"""`wondersmith lsp`."""

import sys
from typing import Annotated

import typer


def lsp(
    # Some editors add this to whatever command they are given.
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True,
) -> None:
    """Serve your own text editor, by the Language Server Protocol on standard input and output."""
    from wondersmith.editor.lsp.server import server

    # The server closes its output when it stops, and ours is flushed after that.
    with open(sys.stdout.fileno(), "wb", closefd=False) as output:
        server.start_io(stdout=output)
