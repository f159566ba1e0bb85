"""Every pack that ships passes what `wondersmith test` runs, and is formatted."""

from pathlib import Path

import pytest

from wondersmith.dsl.loader import inspect
from wondersmith.dsl.sources import built_in_names
from wondersmith.dsl.syntax.formatter import format_text
from wondersmith.editor.authoring import suite

EXAMPLES = Path(__file__).parent.parent / "cards" / "examples"
EXAMPLE_PACKS = sorted(
    {
        path if path.parent.name in ("examples", "mechanics") else path.parent
        for path in EXAMPLES.rglob("*.wonder")
        if any(line.startswith("pack ") for line in path.read_text("utf-8").splitlines())
    }
)


@pytest.fixture(
    scope="module", params=[*built_in_names(), *EXAMPLE_PACKS], ids=lambda p: Path(p).name
)
def pack(request):
    return request.param


@pytest.fixture(scope="module")
def program(pack):
    program = inspect([pack], tests=True)
    assert [str(error) for error in program.errors] == []
    return program


def failures(trials):
    results = [trial() for trial in trials]
    assert results
    return [f"{result.name}: {each}" for result in results for each in result.failures]


def test_scenarios_pass(pack, program):
    assert failures(suite.scenarios(program, [pack])) == []


def test_random_games_pass_at_the_smallest_and_largest_table(program):
    games = suite.random_games(program, games=1, seed=1)
    assert failures({games[0], games[-1]}) == []


def test_files_are_formatted(program):
    for file, text in program.targets[0].files.items():
        assert format_text(text, file, program.respelt.get(file)) == text, file
