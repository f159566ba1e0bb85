"""Runs Python code on the last release, which `make bench` installs beside the checkout."""

import os
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parents[2] / ".venv" / "release"


def start(script, *arguments, released=True):
    """A process that is spoken to in lines of text."""
    assert FOLDER.is_dir(), "Run this through make, which installs the release."
    environment = os.environ | ({"PYTHONPATH": str(FOLDER)} if released else {})
    command = [sys.executable, "-P", "-u", "-c", script, *map(str, arguments)]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment)


def ask(process, *words):
    print(*words, file=process.stdin, flush=True)
    return process.stdout.readline()
