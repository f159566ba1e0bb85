"""The walls of docs/architecture.md that are not about imports. `make lint` holds the others."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
GAME_WORDS = re.compile(
    r"(?<![a-z])(shields?|science|guilds?|ages?|coins?|fleets?|agora|naval|barracks|military"
    r"|papyrus|armada|stages?|cards?|colours?|islands?|dice)(?![a-z])",
    re.IGNORECASE,
)


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_the_language_and_engine_name_no_game():
    files = [p for p in (ROOT / "dsl").rglob("*") if p.suffix in (".py", ".lark", ".wonder")]
    lines = [(p.name, line) for p in files for line in p.read_text("utf-8").splitlines()]
    assert len(files) > 30
    # The folder of built-in components is called `cards`, and has to be found.
    assert [each for each in lines if GAME_WORDS.search(each[1].replace('"cards"', ""))] == []


@pytest.mark.parametrize("folder", ["rules", "cards"])
def test_packs_hold_no_python(folder):
    assert list((ROOT / folder).rglob("*.py")) == [ROOT / folder / "__init__.py"]
    (only,) = ast.parse((ROOT / folder / "__init__.py").read_text("utf-8")).body
    assert isinstance(only.value, ast.Constant)


def test_nothing_is_unpickled():
    files = [p for folder in ("dsl", "editor") for p in (ROOT / folder).rglob("*.py")]
    assert [p.name for p in files if any(m.startswith("pickle") for m in imports_of(p))] == [
        "snapshots.py"
    ]
