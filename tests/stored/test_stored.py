"""What users stored opens in every later release. Each folder is a format: never edit its files."""

import json
import shutil
from pathlib import Path

import pytest

from wondersmith import load
from wondersmith.dsl.stored import read_records, read_tables
from wondersmith.editor.workspace.changes import Draft
from wondersmith.editor.workspace.project import Project
from wondersmith.editor.workspace.records import RecordFolder
from wondersmith.editor.workspace.versions import Versions, saved_texts

FOLDERS = [path for path in Path(__file__).resolve().parent.iterdir() if path.name.isdecimal()]
pytestmark = pytest.mark.parametrize("folder", FOLDERS, ids=lambda path: path.name)


def json_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def holds(now, then):
    """A later release may add keys."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("file", ["pack.wonder", "pack.json"])
def test_a_pack_opens(folder, file):
    program = load(folder / file)
    assert len(program.pieces_of(program.targets[0])) == 7
    assert program.piece("Petra A")["stages"][1]["cost"].size() == 7


def test_tables_open_whole(folder):
    games = read_tables(folder / "tables.jsonl", resume=False)
    for game, stored in zip(games, json_lines(folder / "tables.jsonl"), strict=True):
        del stored["packs"], stored["format"]
        assert holds(game.table(), stored)


def test_records_replay_to_the_results_they_had(folder):
    results = [each.game.score().to_json() for each in read_records(folder / "records.jsonl")]
    assert holds(results, json_lines(folder / "results.jsonl"))


def test_a_draft_opens(folder):
    assert RecordFolder(folder, Draft).get(1).files == {"pack.wonder": ("", 'card "Half-written')}


@pytest.fixture
def project(folder, tmp_path):
    """A pack with a history of three steps, a draft, a clash and two versions."""
    shutil.copytree(folder / "workspace", tmp_path / "kept")
    (tmp_path / "kept/private").rename(tmp_path / "kept/.wondersmith")
    return Project(str(tmp_path / "kept"))


def test_drafts_and_clashes_open_whole(project):
    store = project.store
    assert store.drafts() == {
        "later.wonder": store.saved("later.wonder").replace("points 4", "ponits 5")
    }
    ((number, clash),) = store.clashes().items()
    project.settle(number, dict.fromkeys(store.conflicts(clash), True))
    assert store.saved("tests.wonder") == 'test "Setup"\n  then me.coins is 3\n'


def test_the_history_is_undone_to_the_first_version_and_the_second_comes_back(project):
    steps = project.store.history.steps()
    assert [len(step.files) for step in steps.values()] == [1, 2, 1]
    for number in steps:
        project.undo(number)
    second, first = Versions(project).read()[0].values()
    for name in ("pack.wonder", "later.wonder"):
        assert project.store.saved(name) == first.files[name]
    Versions(project).go_back(second)
    assert (saved_texts(project), project.store.drafts()) == (second.files, second.drafts)
