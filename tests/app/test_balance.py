"""The Balance page and its runs: a card of the base game in a browser, and the rest on a toy."""

import re
import sys

import pytest
from app.harness import PATIENCE_MS, switch
from playtest.orchard import RULES
from playwright.sync_api import expect

from wondersmith.dsl.errors import WondersmithError
from wondersmith.editor.workspace import balance_process, balancing, suggestions
from wondersmith.editor.workspace.balance_process import Question
from wondersmith.editor.workspace.project import Project
from wondersmith.editor.workspace.versions import Versions

HEADER = 'pack "Extra"\n  uses: orchard\n'
# Selling brings 1 and the other trees have 3 or 4 points: Oak is worth 11, and they 2 or 3.
OAK = 'tree "Oak"\n  points 12\n'
ELM = 'tree "Elm"\n  points 4\n'
SHORT_LESSONS = """
from wondersmith.editor.bots import training
from wondersmith.editor.workspace import balance_process
training.FOR_PIECES = training.FOR_RULES = training.FOR_A_GAME = 8
balance_process.main()
"""


@pytest.fixture(autouse=True)
def small_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("WONDERSMITH_CACHE", str(tmp_path / ".cache"))
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    monkeypatch.setattr(balance_process, "COMMAND", [sys.executable, "-c", SHORT_LESSONS])
    monkeypatch.setattr(balancing, "_runs", runs := {})
    yield
    for run in runs.values():
        run.stop()


@pytest.fixture
def file(tmp_path):
    (tmp_path / "orchard.wonder").write_text(RULES)
    (tmp_path / "extra.wonder").write_text(HEADER + OAK + ELM)
    return tmp_path / "extra.wonder"


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def judged(app, pack):
    app.selectbox("balance-precision").select("Rough")
    press(app, "Start the run")
    assert balancing.run_of(Project(str(pack))).wait(120)
    app.run()
    assert not app.error


def rows(app, table):
    """The text of each row of a chart, by its first word."""
    html = "".join(e.proto.body for e in app.get("html") if f'intervals {table}"' in e.proto.body)
    texts = (re.sub("<.*?>", " ", row).split() for row in re.findall("<tr class.*?</tr>", html))
    return {words[0]: " ".join(words[1:]) for words in texts}


def test_a_new_card_gets_its_verdict_while_the_designer_works_on(open_editor, tmp_path):
    tab = open_editor("my-pack")
    tab.pick("New", "Card")
    tab.fill("Name", "Golden Idol")
    tab.choose("Colour", "blue")
    tab.choose("Add an effect", "Points")
    tab.fill("Points", 20)

    tab.go("Balance")
    tab.choose("Players", "Every count")  # So that it is still going at the end.
    tab.click("Start the run")
    name = tab.page.get_by_label("Name of the version").first
    name.press_sequentially("Half ty")
    row = tab.page.locator("table.overview tr", has_text="Golden Idol").first
    expect(row).to_contain_text("too strong", timeout=4 * PATIENCE_MS)
    expect(tab.page.locator("table.peers").first).to_contain_text("Altar")
    # Typing went on where it was, through every update of the figures.
    tab.page.keyboard.type("ped")
    expect(name).to_have_value("Half typed")
    tab.page.get_by_role("button", name="Save", exact=True).dblclick()
    expect(name).to_have_value("")
    tab.settle()
    kept, _ = Versions(Project(str(tmp_path / "my-pack"))).read()
    assert [each.name for each in kept.values()] == ["Half typed"]

    tab.click("Edit")
    tab.fill("Points", 3)
    tab.go("Balance")
    expect(row).to_contain_text("outdated")
    tab.click("Cancel")
    tab.sees("The run was stopped early")
    expect(row).to_contain_text("too strong")
    assert "points 3" in (tmp_path / "my-pack/pack.wonder").read_text()


def test_a_suggested_value_is_applied_where_its_line_has_moved(open_app, tmp_path):
    (tmp_path / "pack.wonder").write_text(RULES)
    (file := tmp_path / "trees.wonder").write_text(OAK + ELM)
    app = open_app(tmp_path, "balance")
    app.multiselect("balance-only").set_value(["Oak", "Elm"])
    judged(app, tmp_path)
    assert rows(app, "overview")["Oak"].startswith("too strong +11.")
    assert rows(app, "overview")["Elm"].startswith("fair +3.")

    # A restart keeps the results, and a comment outdates nothing.
    balancing._runs.clear()
    file.write_text(f"# A remark.\n{OAK}{ELM}")
    app = open_app(tmp_path, "balance")
    assert not app.warning
    press(app, "Apply")
    fair = [f"# A remark.\n{OAK.replace('12', n)}{ELM}" for n in "34"]
    assert file.read_text() in fair
    assert "edited Oak" in app.warning[0].value
    assert ["outdated" in row for row in rows(app, "overview").values()] == [True, False]
    assert "Apply" not in [button.label for button in app.button]

    press(app, "Undo")
    assert OAK in file.read_text()
    assert not app.warning

    # A click that comes after an edit elsewhere must not overwrite it.
    project = Project(str(tmp_path))
    results = balancing.results_of(project)
    file.write_text(mine := OAK.replace("12", "9") + ELM)
    with pytest.raises(WondersmithError, match="Oak has been edited"):
        suggestions.apply(project, results, results.report.findings[0])
    assert file.read_text() == mine


def test_a_version_is_saved_compared_with_and_gone_back_to(open_app, file):
    app = open_app(file, "balance")
    app.text_input[0].input("Bold")
    press(app, "Save")
    file.write_text(later := HEADER + OAK.replace("12", "8") + ELM + "amend sale_price += 1\n")
    app.selectbox("balance-against").select("Bold")
    app.checkbox("balance-suggest").uncheck()
    judged(app, file)
    # Four points fewer, and selling it brings one more.
    status, *figures = rows(app, "shifts")["Oak,"].split()[:4]
    assert (status, [round(float(each)) for each in figures]) == ("changed", [11, 6, -5])
    assert "Sales" in rows(app, "shifts")

    # Even a pack that no longer loads can go back, and what it said is kept.
    file.write_text(broken := later + "tre\n")
    switch(app, "balance")
    press(app, "Go back")
    assert file.read_text() == HEADER + OAK + ELM
    press(app, "Go back")
    assert file.read_text() == broken


def test_workers_judge_the_pack_as_it_was_and_end_when_cancelled(tmp_path, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "2")
    (tmp_path / "pack.wonder").write_text(RULES + OAK)
    project = Project(str(tmp_path))
    run = balancing.start(project, Question(only=("Oak",), precision=0.05))
    (tmp_path / "pack.wonder").write_text(RULES)
    (tmp_path / "later.wonder").write_text("tre\n")
    while not (run.results and run.results.report.findings[0].worth):
        assert not run.wait(0.05), run.problems
    run.stop()
    assert run.wait(60)
    report = balancing.results_of(project).report
    assert not report.finished and not run.problems
    assert report.findings[0].worth.value > 7


def test_a_run_that_cannot_go_on_says_why(file, monkeypatch):
    project = Project(str(file))
    run = balancing.start(project, Question(only=("Oka",)))
    assert run.wait(60)
    assert "no piece 'Oka'" in run.problems[0].message

    monkeypatch.setattr(balance_process, "COMMAND", [sys.executable, "-c", "input()"])
    run = balancing.start(project, Question())
    assert run.wait(60) and not run.going
    assert "broke off" in run.problems[0].message

    file.write_text(HEADER + "tre\n")
    broken = Versions(project).save("Broken")
    file.write_text(HEADER + OAK)
    with pytest.raises(WondersmithError, match="The version 'Broken' has errors"):
        balancing.start(project, Question(), broken)


def test_a_built_in_pack_is_judged_only_in_the_pieces_chosen(open_app):
    app = open_app("base", "balance")
    assert app.button("balance-start").disabled
    app.multiselect("balance-only").select("Altar").run()
    assert not app.button("balance-start").disabled
