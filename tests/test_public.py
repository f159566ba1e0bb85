"""The Python names of docs/commands.md, and the libraries that pyproject.toml declares."""

import ast
import re
import sys
import tomllib
from importlib import import_module
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
#: What 0.1 offered. Add to this, and never take from it.
RELEASED = {
    "wondersmith": "Diagnostic Explanation Game IllegalMoveError Move Program Score"
    " WondersmithError explain load",
    "wondersmith.editor.playtest.balance": "Comparison Finding Options Report Suggestion Verdict"
    " balance",
    "wondersmith.editor.playtest.workers": "hire",
    "wondersmith.editor.printing": "Download Drawn Export Format Options Paper changed_since colour"
    " draw draw_back export format_of has_face icon icon_names named pieces",
}


@pytest.mark.parametrize("module", RELEASED)
def test_released_names_can_be_imported(module):
    assert [n for n in RELEASED[module].split() if not hasattr(import_module(module), n)] == []
    assert f"| `{module}` |" in (ROOT / "docs" / "commands.md").read_text("utf-8")


def canonical(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def test_every_library_that_is_imported_is_declared():
    imported = set()
    for path in (p for folder in ("dsl", "editor") for p in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {each.name.partition(".")[0] for each in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.partition(".")[0])
    homes = packages_distributions()
    used = {
        canonical(homes[each][0]) for each in imported - {"wondersmith", *sys.stdlib_module_names}
    }
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    declared = [*project["dependencies"], *project["optional-dependencies"]["cluster"]]
    assert used - set(map(canonical, declared)) == set()
