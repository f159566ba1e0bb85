"""The zips, sheets and balance results that earlier releases wrote."""

import json
import shutil
from pathlib import Path

import pytest

from wondersmith import load
from wondersmith.dsl.documents.pieces import to_document
from wondersmith.editor import sheets
from wondersmith.editor.workspace import balancing, packs
from wondersmith.editor.workspace.project import Project

FOLDERS = [path for path in Path(__file__).resolve().parent.iterdir() if path.name.isdecimal()]
pytestmark = pytest.mark.parametrize("folder", FOLDERS, ids=lambda path: path.name)


def documents(program):
    return {(p.kind.name, p.title, p.get("age")): to_document(p) for p in program.pieces}


def test_a_zip_opens_and_unpacks_whole(folder, tmp_path):
    harbour, extra = load(folder / "packs.zip").targets
    assert list(harbour.files.values()) == [(folder / "pack.wonder").read_text("utf-8")]
    assert (extra.folder / "art/portão.png").read_bytes().startswith(b"\x89PNG")
    unpacked = Path(packs.prepare(shutil.copy(folder / "packs.zip", tmp_path)))
    names = sorted(path.name for path in unpacked.rglob("*.*"))
    assert names == ["LICENSE.txt", "pack.wonder", "pack.wonder", "portão.png"]


@pytest.mark.parametrize("name", ["pack.csv", "pack.tsv", "pack.xlsx"])
def test_a_sheet_gives_the_pieces_that_it_came_from(folder, name, tmp_path):
    data = (folder / name).read_bytes()
    plan = sheets.plan(data, name, sheets.Destination.at(tmp_path / "new.wonder"))
    assert plan.errors == []
    assert documents(plan.program) == documents(load(folder / "pack.wonder"))


def test_balance_results_open_whole(folder, tmp_path):
    shutil.copy(folder / "pack.wonder", tmp_path)
    (tmp_path / ".wondersmith/balance").mkdir(parents=True)
    shutil.copy(folder / "1.results", tmp_path / ".wondersmith/balance")
    results = balancing.results_of(Project(str(tmp_path)))
    stored = json.loads((folder / "1.results").read_text("utf-8"))
    assert (results.files, results.time) == (stored["files"], stored["time"])
    [now], [then] = results.report.findings, stored["report"]["findings"]
    assert (now.name, now.verdict, now.trials) == ("Sea Wall", then["verdict"], then["trials"])
    assert (now.worth.value, now.worth.low, now.worth.high) == tuple(then["worth"].values())
    assert [(name, worth.value) for name, worth in now.peers] == [
        (name, worth["value"]) for name, worth in then["peers"]
    ]
