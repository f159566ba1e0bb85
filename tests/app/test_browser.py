"""The editor in Chromium, used as a new designer would."""

from playwright.sync_api import expect

from wondersmith.dsl.loader import load

# Markdown, HTML, a link, an emoji and a path, all in one.
AWKWARD = "../*A* <b>B</b> :smile: www.x.test"


def retype(tab, line, keys):
    """Type over the line of the text editor that holds `line`."""
    tab.page.locator(".cm-line", has_text=line).click()
    for key in ("End", "Shift+Home"):
        tab.page.keyboard.press(key)
    tab.page.keyboard.type(keys)


def expect_underlined(tab, word):
    expect(tab.page.locator(".cm-lintRange-error")).to_have_text(word)


def test_a_new_user_makes_mends_tries_and_plays_a_card_and_finds_it_again(open_editor, tmp_path):
    tab = open_editor("my-pack")
    file = tmp_path / "my-pack/pack.wonder"

    # Make a card in the form.
    tab.pick("New", "Card")
    tab.fill("Name", "Fish Stall")
    tab.choose("Colour", "yellow")
    tab.choose("Add an effect", "Coins")
    tab.fill("Coins", 4)
    tab.sees_face("Fish Stall. Take 4 coins.")
    card = 'card "Fish Stall"\n  age: 1\n  colour: yellow\n  coins 4\n'
    assert file.read_text() == f'pack "My pack"\n  uses: base\n\n{card}'

    # Break it as text. The draft outlives a page switch, a reload and a restart.
    tab.click("Text")
    retype(tab, "coins 4", "conis 5")
    expect_underlined(tab, "conis")
    tab.sees("Did you mean 'coins'?")
    for leave in (lambda: tab.go("Library"), tab.load, tab.restart):
        leave()
        tab.go("Author")
        expect_underlined(tab, "conis")
    assert file.read_text().endswith(card)

    # Mend it. The form follows the text.
    retype(tab, "conis 5", "coins 5")
    tab.sees_face("Take 5 coins.")
    tab.click("Form")
    expect(tab.page.get_by_label("Coins", exact=True)).to_have_value("5")

    # Try it, and save the test: 3 coins to start with, and 5 more.
    tab.go("Try")
    tab.sees("You can build it")
    tab.click("Save as a test")
    tab.sees("Saved the test")
    assert "me.coins is 8" in (tmp_path / "my-pack/tests.wonder").read_text()

    # Play a turn with it.
    tab.go("Play")
    tab.click("Start the game")
    tab.page.get_by_role("button", name="Build Fish Stall").first.click()
    tab.sees("takes 5 coins for Fish Stall")

    # Restart, and find everything there.
    tab.restart()
    expect(tab.page.get_by_alt_text("Fish Stall. Take 5 coins.")).to_be_visible()
    tab.go("Try")
    tab.click("Run all tests")
    tab.sees("All passed: 1 test")
    tab.go("Play")
    tab.click("Carry on the last game")
    tab.sees("takes 5 coins for Fish Stall")
    assert load(file.parent).piece("Fish Stall")["colour"].name == "yellow"


def test_typing_is_completed_kept_and_never_overwrites_another_tab(open_editor, tmp_path):
    file = tmp_path / "inn.wonder"
    file.write_text(f'card "{AWKWARD}"\n  age: 1\n  colour: blue\n  points 2\n')
    tab = open_editor(file.name, watching=False)
    label = tab.page.get_by_role("button", name="*A*")
    assert label.inner_text().replace("\u2060", "") == AWKWARD
    expect(label.locator("a, b, em")).to_have_count(0)

    tab.go("Author")
    tab.click("Text")
    expect(tab.page.locator(".tok-propertyName").first).to_have_text("age")
    retype(tab, "colour: blue", "colour: ye")
    tab.page.get_by_role("option", name="yellow").click()
    expect(tab.page.locator(".cm-content")).to_contain_text("colour: yellow")

    # Pauses of about the editor's own, so that answers arrive between keystrokes.
    tab.page.keyboard.type("  # slow and steady", delay=70)
    tab.go("Library")
    assert "colour: yellow  # slow and steady\n" in file.read_text()

    tab.go("Author")
    other = open_editor(beside=tab)
    other.go("Author")
    other.fill("Points", 7)
    other.sees_face("7 points.")
    other.page.close()
    retype(tab, "points 2", "points 3")
    tab.sees("was changed elsewhere")
    assert "points 7" in file.read_text()
    tab.click("Keep your version")
    tab.sees_face("3 points.")
    assert "points 3" in file.read_text()

    # What is typed while the editor is down is stored when it is back.
    tab.page.locator(".cm-line", has_text="points 3").click()
    tab.page.keyboard.press("End")
    tab.settle()
    tab.server.stop()
    tab.page.keyboard.insert_text("0")
    tab.page.goto("about:blank")
    tab.server.start()
    tab.load("author")
    tab.click("Text")
    tab.sees_face("30 points.")
    assert "points 30" in file.read_text()
