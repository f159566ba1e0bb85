"""`make promises`: the last release beside this one, which `make test` does without."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from promises.release import CHECKOUT, INSTALLED

_CALL = """
import importlib, json, sys
module, function, arguments = json.loads(sys.argv[1])
print(json.dumps(getattr(importlib.import_module(module), function)(*arguments)))
"""


@pytest.fixture(scope="session")
def released():
    """`released("storing.games", "base")` calls that with the release, in the current folder."""

    def call(name, *arguments):
        path = os.pathsep.join(map(str, (INSTALLED, Path(__file__).parent)))
        command = [sys.executable, "-c", _CALL, json.dumps([*name.split("."), arguments])]
        done = subprocess.run(command, env=os.environ | {"PYTHONPATH": path}, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return json.loads(done.stdout.splitlines()[-1])

    return call


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    """Each test runs in a folder with the release's examples and samples."""
    for each in ("cards/examples", "tests/samples", "tests/homebrew", "tests/packs"):
        shutil.copytree(CHECKOUT / each, tmp_path / "own" / each)
    monkeypatch.chdir(tmp_path / "own")
    monkeypatch.setenv("WONDERSMITH_DEBUG", "1")
