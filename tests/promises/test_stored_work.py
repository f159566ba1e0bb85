"""The release stores a user's work, and this one opens it whole."""

import json
import re
import shutil
from pathlib import Path

import pytest
from promises.commands import output, values
from promises.release import differences, page

from wondersmith import load
from wondersmith.dsl.documents.pieces import to_document
from wondersmith.editor.playing.human_game import HumanGame
from wondersmith.editor.workspace import balancing
from wondersmith.editor.workspace.project import Project
from wondersmith.editor.workspace.versions import Versions, saved_texts

BUILT_IN = ["base", "base-2e", "free-city", "armada", "teams", "dice"]
#: Between them: cards, wonders, decks, colours, resources and kinds of their own, and a whole game.
OWN = [
    *(
        f"cards/examples/{name}"
        for name in ("lighthouse-keepers", "advisers", "back-streets", "carthage", "no-thanks")
    ),
    *(
        f"tests/homebrew/designs/{name}.wonder"
        for name in ("marble", "events", "with-armada", "dice-harbour")
    ),
]
MECHANICS = [
    f"cards/examples/{name}"
    for name in re.findall(r"^\| \[([\w-]+)", page("docs/examples.md").split("## Sixteen")[1], re.M)
]
FOR_TWO = "cards/examples/peaceful-two-player"
TOGETHER = pytest.param(" ".join(each for each in MECHANICS if each != FOR_TWO), id="the mechanics")


def pieces(pack):
    program = load(pack)
    return [to_document(each) for each in program.pieces_of(program.targets[-1])]


def changed_by(line):
    (plan,) = values(output(f"{line} --json"))
    return [each for each in plan["changes"] if each["outcome"] != "unchanged"]


@pytest.mark.parametrize("packs", [*BUILT_IN, "base-2e armada teams", *OWN, FOR_TWO, TOGETHER])
def test_records_and_tables(released, packs):
    for line, then in released("storing.games", packs).items():
        assert differences(values(output(f"{line} --json")), then) == [], line


@pytest.mark.parametrize("pack", OWN)
def test_zips_json_and_sheets(released, pack):
    sheets = ["xlsx", "csv", "tsv"] if (whole := pieces(pack)) else []
    released("storing.exports", pack, ["zip", "json", *sheets])
    for file in ("stored.zip", "stored.json"):
        assert pieces(file) == whole, file
    for suffix in sheets:
        changes = changed_by(f"import stored.{suffix} --output {pack} --prune")
        assert (changes, pieces(pack)) == ([], whole), suffix


@pytest.mark.parametrize("pack", ["base", "base-2e", "armada", "dice"])
def test_a_sheet_of_a_built_in_pack_changes_nothing(released, pack):
    released("storing.exports", pack, ["xlsx"])
    assert changed_by(f"import stored.xlsx --output new.wonder --uses {pack} --only-changes") == []


def test_drafts_history_versions_results_and_the_last_game(released):
    folder = str(Path(shutil.copytree("cards/examples/lighthouse-keepers", "meu ç")).resolve())
    then = released("storing.editor_work", folder)
    project = Project(folder)
    assert (saved_texts(project), project.store.drafts()) == (then["texts"][-1], then["drafts"])

    report = balancing.results_of(project).report
    assert differences(values(json.dumps(report.to_json()))[0], then["report"]) == []
    assert not any(each.is_outdated(project.saved()) for each in report.findings)

    last = project.store.private / "last-game.json"
    game, _ = HumanGame.resumed(last.read_bytes(), last, "random")
    assert (game.step, differences(game.game.table(), then["table"])) == (3, [])

    steps = project.store.history.steps()
    assert [each.label for each in steps.values()] == then["labels"]
    for number, texts in zip(steps, then["texts"][::-1], strict=True):
        project.undo(number)
        assert ({n: t for n, t in saved_texts(project).items() if t}, project.store.drafts()) == (
            texts,
            {},
        )

    (with_draft, first), faults = (found := Versions(project).read())[0].values(), found[1]
    assert (first.name, first.files, faults) == ("Pierwsza wersja ż", then["texts"][0], [])
    Versions(project).go_back(with_draft)
    assert (saved_texts(project), project.store.drafts()) == (then["texts"][-1], then["drafts"])
