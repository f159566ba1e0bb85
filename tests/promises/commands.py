"""Runs the `wondersmith` command in this process, whichever release that imports."""

import io
import json
import shlex
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from wondersmith.editor.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str


def run(line):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        return Run(main(shlex.split(line)), out.getvalue(), err.getvalue())


def output(line):
    """What a command prints. It must succeed."""
    status, out, err = run(line)
    assert status == 0, f"wondersmith {line}\n{out[-2000:]}{err[-2000:]}"
    return out


def values(text):
    return [json.loads(line) for line in text.splitlines()]


def outcome(lines):
    """For each of several commands, how it ended and the files that are there after it."""
    return [[*run(line), sorted(map(str, Path().rglob("*.*")))] for line in lines]
