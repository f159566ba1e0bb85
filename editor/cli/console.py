"""Results go to standard output; warnings and progress go to standard error."""

import io
import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from wondersmith.dsl.errors import Diagnostic, Place, fault
from wondersmith.dsl.loader import load
from wondersmith.dsl.program.program import Program
from wondersmith.editor.authoring.findings import folded

#: Seconds before progress first shows, then between updates on a terminal and in a log.
_PATIENCE, _REDRAW, _LOG = 1.0, 0.1, 5.0


def prepare() -> None:
    """Make sure that no name can fail to print, whatever the console's encoding."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # Closed by whoever started us.
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            # Windows would give a file or a pipe its local code page, which lacks most letters.
            chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if chosen else "utf-8", errors="backslashreplace")


def stop_writing() -> None:
    """The reader has gone. Python flushes once more on exit, which must not fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def say(*lines: str) -> None:
    """Print a result."""
    sys.stdout.write("".join(f"{line}\n" for line in lines))


def emit(value: object) -> None:
    """Print a result as one line of JSON. It is ASCII, and so survives any console."""
    say(json.dumps(value))


def note(text: str) -> None:
    """Print something that is not the result."""
    # So that both streams keep their order in one log. A full disk must still be reported.
    with suppress(OSError):
        sys.stdout.flush()
    print(text, file=sys.stderr)


def report(diagnostics: Iterable[Diagnostic]) -> None:
    for diagnostic in folded(diagnostics):
        note(str(diagnostic))


def report_system(error: OSError) -> None:
    report([Diagnostic("system", f"{error.strerror or error}.", Place(str(error.filename or "")))])


def shell_word(text: str) -> str:
    """`text` as one word of a command to be pasted. cmd.exe has no single quotation marks."""
    return subprocess.list2cmdline([text]) if sys.platform == "win32" else shlex.quote(text)


def load_packs(packs: Sequence[str], players: int | None = None) -> Program:
    """Load packs and show their warnings; with `players`, only those that concern that count."""
    program = load(*packs)
    warn(program, players)
    return program


def warn(program: Program, players: int | None = None) -> None:
    report(d for d in program.diagnostics if not (players and d.players) or players in d.players)


def protect_sources(output: Path, program: Program) -> None:
    """Refuse an output that is a folder, or that would overwrite a designer's own text."""
    sources = {Path(file).resolve() for pack in program.packs for file in pack.files}
    if output.resolve() in sources or (output.suffix.lower() == ".wonder" and output.exists()):
        message = "This file holds a pack, so it is left alone. Choose another name."
        raise fault("would-overwrite", message, Place(str(output)))
    if output.is_dir():
        raise fault("unwritable", "This is a folder, and a file is needed.", Place(str(output)))


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with how many more are done. A short run shows nothing."""
    live = sys.stderr.isatty()
    start = time.monotonic()
    done, due, width = 0, start + _PATIENCE, 0

    def advance(count: int) -> None:
        nonlocal done, due, width
        done, now = done + count, time.monotonic()
        if now < due or not 0 < done < total:
            return
        left = (now - start) * (total - done) / done
        line = f"{label}: {done:,} of {total:,}, about {_duration(left)} left"
        due, width = now + (_REDRAW if live else _LOG), max(width, len(line))
        print(f"{line:{width}}" if live else line, end="\r" if live else "\n", file=sys.stderr)

    try:
        yield advance
    finally:
        if live and width:
            print(" " * width, end="\r", file=sys.stderr, flush=True)


def _duration(seconds: float) -> str:
    return f"{max(1, round(seconds))} s" if seconds < 100 else f"{round(seconds / 60)} min"
