"""The Author page in Chromium, key by key, in a pack of several pieces and files."""

import re

import pytest
from app.harness import FAST, SLOW
from playwright.sync_api import expect

from wondersmith.dsl.loader import load

FILES = {
    "pack.wonder": (
        'pack "Mine"\n  uses: base\n\n'
        'card "Inn"\n  age: 1\n  colour: blue\n  points 2\n\n'
        '# Too cheap?\ncard "Mill"\n  age: 1\n  colour: brown\n  produce wood or stone\n'
    ),
    "later.wonder": 'card "Hotel"\n  age: 2\n  colour: blue\n  free_with: "Mill"\n  points 4\n',
    "wonders.wonder": 'wonder "Ur"\n  side: B\n  produce ore\n  stage\n    points 3\n',
}


@pytest.fixture
def pack(tmp_path):
    (tmp_path / "mine").mkdir()
    for name, text in FILES.items():
        (tmp_path / "mine" / name).write_text(text)
    return tmp_path / "mine"


def texts(pack):
    return {path.name: path.read_text() for path in pack.glob("*.wonder")}


def replace_in(file, old, new):
    file.write_text(file.read_text().replace(old, new))


def test_a_card_a_wonder_and_a_colour_are_typed_tried_and_played(open_editor, pack):
    tab = open_editor("mine")
    # On the way these are `b` and `or`, which the pack's other lines also hold.
    for name in ("Black", "Orange"):
        tab.pick("New", "Colour")
        tab.type("Name", name, FAST)
        tab.sees_face(name)
    assert "Row" not in tab.face.get_attribute("alt")

    tab.pick("New", "Card")
    tab.type("Name", "Silver Bridge", SLOW, finish=False)
    tab.sees_face("Silver Bridge")
    expect(tab.box("Name")).to_be_focused()
    tab.choose("Colour", "Black")
    tab.choose("Add an effect", "Coins")
    tab.type("Coins", "12", SLOW, finish=False)
    tab.sees_face("Silver Bridge. Take 12 coins.")

    tab.pick("New", "Wonder")
    tab.click("Add the other side")
    tab.type("Name", "Great Gate", FAST)
    tab.type("Side", "Night", FAST)
    tab.sees_face("Great Gate Night")
    tab.is_saved()

    now = texts(pack)
    assert all(now[name].startswith(text) for name, text in FILES.items())
    assert 'card "Silver Bridge"\n  age: 1\n  colour: black\n  coins 12\n' in "".join(now.values())
    program = load(pack)
    made = {piece.title for piece in program.pieces_of(program.targets[0])}
    old = {"Inn", "Mill", "Hotel", "Ur B"}
    assert made == old | {"Black", "Orange", "Silver Bridge", "Great Gate A", "Great Gate Night"}

    tried = {
        "Great Gate Night": "You can build stage 1",
        "Black": "takes 12 coins",
        "Silver Bridge": "takes 12 coins",
    }
    for piece, outcome in tried.items():
        tab.go("Author")
        tab.choose("Piece", piece)
        tab.go("Try")
        expect(tab.page.get_by_role("combobox").first).to_have_value(re.compile(piece))
        if piece.startswith("Great"):
            tab.choose("What to try", "Stage 1")
        tab.sees(outcome)
    tab.go("Play")
    tab.click("Start the game")
    tab.page.get_by_role("button", name="Build Silver Bridge").first.click()
    tab.sees("takes 12 coins for Silver Bridge")

    # The game, and an undo in it, outlive a reload.
    tab.click("Undo")
    tab.reload()
    tab.sees("Build Silver Bridge")
    tab.click("Redo")
    tab.sees("takes 12 coins for Silver Bridge")


def test_a_form_outlives_edits_from_elsewhere_a_reload_and_a_restart(open_editor, pack):
    tab, first = open_editor("mine"), pack / "pack.wonder"
    tab.go("Author")
    tab.choose("Piece", "Mill")

    # The file changes on disk, before a sentence and in the middle of it.
    tab.page.get_by_text("Flavour, picture and more").click()
    tab.settle()
    replace_in(first, 'card "Inn"', '# A note.\ncard "Inn"')
    tab.type("Flavour", "Slow turns", FAST, finish=False)
    tab.box("Flavour").evaluate("box => { box.value = 'Slow turn' }")  # As Streamlit may, if busy.
    replace_in(first, "colour: brown", "colour: grey")
    tab.page.keyboard.type(" the wheel.", delay=SLOW / 2)
    tab.is_saved()
    mill = 'card "Mill"\n  age: 1\n  colour: grey\n  flavour: "Slow turns the wheel."\n'
    assert mill in first.read_text()
    assert "# A note." in first.read_text()

    # A name that another file mentions is finished by a pause, or by a reload, as one step.
    tab.type("Name", "Old Mill", FAST, finish=False)
    tab.is_saved()
    assert 'free_with: "Old Mill"' in texts(pack)["later.wonder"]
    tab.page.keyboard.type("s", delay=FAST)
    tab.sees_face("Old Mills")
    tab.reload()
    tab.is_saved()
    expect(tab.box("Name")).to_have_value("Old Mills")
    assert 'free_with: "Old Mills"' in texts(pack)["later.wonder"]

    # It is renamed and moved on disk, and the form follows unasked.
    head, block = first.read_text().split("# Too cheap?\n")
    first.write_text(head)
    (pack / "later.wonder").write_text((FILES["later.wonder"] + block).replace("Old Mills", "Mill"))
    expect(tab.box("Name")).to_have_value("Mill")

    # The editor is restarted under the tab.
    tab.choose("Piece", "Inn")
    tab.server.stop()
    expect(tab.status.get_by_text("Saved")).to_be_hidden()
    tab.server.start()
    tab.page.get_by_test_id("stNumberInputStepUp").click()
    tab.sees_face("Inn. 3 points.")
    tab.is_saved()
    assert "points 3" in first.read_text()

    # An edit that was sent on the way out of the text is not sent again.
    tab.click("Text")
    tab.page.locator(".cm-line", has_text="points 3").click()
    tab.page.keyboard.press("End")
    tab.page.keyboard.type("1")
    tab.click("Form")
    tab.sees_face("31 points.")
    tab.type("Points", "3", FAST)
    tab.reload()
    tab.click("Text")
    expect(tab.page.locator(".cm-content")).to_contain_text("points 3")
    assert "points 3\n" in first.read_text()

    # One press of Back leaves the page; another tab's pack does not become this one's.
    tab.page.go_back()
    tab.sees("In this pack")
    other = open_editor(beside=tab)
    other.pick("Mine", "Open a pack")
    expect(other.page.get_by_role("dialog")).to_be_visible()
    other.choose("Pack", "dice")
    other.page.get_by_test_id("stFormSubmitButton").get_by_role("button").click()
    expect(other.page.get_by_role("heading", name="dice")).to_be_visible()
    tab.reload()
    expect(tab.page.get_by_role("heading", name="Mine")).to_be_visible()


def test_typing_through_a_clash_stays_whole_and_costs_no_other_work(open_editor, pack):
    first = pack / "pack.wonder"
    replace_in(first, "  points 2\n", '  flavour: "Old"\n  points 2\n')
    tab = open_editor("mine", watching=False)
    tab.go("Author")
    tab.choose("Piece", "Inn")
    tab.page.get_by_text("Flavour, picture and more").click()
    tab.settle()
    new_card = '\ncard "Well"\n  age: 1\n  colour: blue\n'
    first.write_text(theirs := first.read_text().replace("Old", "Theirs") + new_card)
    tab.type("Flavour", "Warm beds, cold ale.", SLOW / 4)
    tab.sees("was changed elsewhere")
    assert first.read_text() == theirs
    tab.click("Keep your version")
    tab.is_saved()
    assert first.read_text() == theirs.replace("Theirs", "Warm beds, cold ale.")

    tab.click("Text")
    first.write_text(theirs := first.read_text().replace("points 2", "points 7"))
    tab.page.locator(".cm-line", has_text="points 2").click()
    tab.page.keyboard.press("End")
    tab.page.keyboard.type("  # or more, perhaps", delay=SLOW / 4)
    tab.sees("was changed elsewhere")
    tab.settle()
    assert first.read_text() == theirs
    tab.click("Keep your version")
    tab.is_saved()
    assert first.read_text() == theirs.replace("points 7", "points 2  # or more, perhaps")
