"""Each test has an empty cache and a folder of its own, and the bot's lessons are short."""

import json

import pytest

from wondersmith.editor.bots import training
from wondersmith.editor.cli import main


@pytest.fixture(autouse=True)
def surroundings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WONDERSMITH_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("WONDERSMITH_LESSONS", raising=False)
    monkeypatch.setenv("WONDERSMITH_DEBUG", "1")
    for length in ("FOR_PIECES", "FOR_RULES", "FOR_A_GAME"):
        monkeypatch.setattr(training, length, 2)


@pytest.fixture
def run(capsys):
    """The status, output and error output of a command; with --json the output is read."""

    def command(line):
        status = main(line.split())
        out, err = capsys.readouterr()
        return status, json.loads(out) if out and "--json" in line else out, err

    return command
