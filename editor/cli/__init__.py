"""The `wondersmith` command: whatever happens, it ends in a status and never in a traceback.

The commands are listed in commands.py. Each imports its heavy libraries only when it runs.
"""

import atexit
import gc
import os
import sys
from collections.abc import Sequence

from wondersmith.dsl.errors import WondersmithError

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command. The status is 0 if done, 1 for a fault in the input, 2 for wrong usage."""
    # Loading and playing make many objects and few cycles, so collecting seldom is much faster.
    gc.set_threshold(50_000, 50, 100)
    atexit.register(gc.freeze)  # Python's last search for garbage would only delay the exit.
    try:
        return _run(arguments)
    except KeyboardInterrupt:
        return _INTERRUPTED


def _run(arguments: Sequence[str] | None) -> int:
    # Imported here, so that a Ctrl-C while they load is caught too.
    from wondersmith.editor.cli import commands, console

    console.prepare()
    try:
        try:
            commands.app(arguments, prog_name="wondersmith")
        finally:
            sys.stdout.flush()
    except SystemExit as stop:
        return int(stop.code or 0)
    except BrokenPipeError:
        console.stop_writing()
    except WondersmithError as error:
        console.report(error.diagnostics)
    except OSError as error:
        console.report_system(error)
    except Exception as error:
        if os.environ.get("WONDERSMITH_DEBUG"):
            raise
        console.note(
            f"Wondersmith itself is at fault: {type(error).__name__}: {error}\n"
            "Set WONDERSMITH_DEBUG=1 and run this again for the details to report."
        )
    return 1
