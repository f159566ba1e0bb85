"""People at a hosted table, in browsers; and the editor's pages that lead to it and from it."""

import shutil

import pytest
from app.harness import FAST, LAPTOP, PATIENCE_MS
from hosting.visitors import EXAMPLE, Guest, Host, request
from playwright.sync_api import expect

from wondersmith.editor.hosting import hosts
from wondersmith.editor.playlog.log import Log
from wondersmith.editor.workspace.project import Project
from wondersmith.editor.workspace.versions import Versions

PHONE = {"width": 375, "height": 667}


@pytest.fixture
def pack(tmp_path):
    return shutil.copytree(EXAMPLE, tmp_path / "keepers", ignore=shutil.ignore_patterns(".*"))


@pytest.fixture
def host(pack):
    running = Host(pack, "--players", 3, "--people", 2, "--seed", 4, "--bot", "greedy")
    yield running
    assert "Traceback" not in running.stop()


@pytest.fixture
def visit(browser):
    """Each page has a browser context of its own, and so shares nothing with another."""
    pages, errors = [], []

    def open_page(link, viewport):
        page = browser.new_page(viewport=viewport, has_touch=viewport is PHONE)
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(link)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert errors == []


def choose(page, move="first"):
    """Tap the first card, and then its first or last move."""
    page.locator(".hand .marked").first.click()
    getattr(page.locator("#piece [data-move]"), move).click()


def hand(page):
    expect(page.locator(".hand img").first).to_be_visible()
    return page.locator(".hand img").evaluate_all("all => all.map((each) => each.alt)")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_whole_game_on_a_phone_and_a_laptop_with_a_reload_and_a_restart(host, visit, pack):
    phone, laptop = visit(host.links[0], PHONE), visit(host.links[1], LAPTOP)
    for page, name in ((phone, "Zoë <i>"), (laptop, "Ben")):
        page.get_by_label("Your name").press_sequentially(name, delay=FAST)
        page.keyboard.press("Enter")
    expect(laptop.locator(".people .thinking")).to_have_text(["Zoë <i> thinking", "You thinking"])

    phone.locator(".hand .barred").first.tap()
    expect(phone.locator("#piece")).to_contain_text("you lack")
    noted = phone.locator("#piece-title").inner_text()
    phone.get_by_label("Your note").press_sequentially("Too ", delay=FAST)
    choose(laptop)  # It must not disturb what is being typed.
    expect(phone.locator(".people .ready")).to_have_text("Ben")
    phone.keyboard.type("dear", delay=FAST)
    phone.get_by_role("button", name="Close").tap()
    choose(phone)

    for age, turn in [(age, turn) for age in (1, 2, 3) for turn in range(1, 7)][1:]:
        for page in (phone, laptop):
            expect(page.locator("h1")).to_have_text(f"Age {age}, turn {turn}")
        assert fits(phone)
        choose(phone, "first" if turn % 2 else "last")
        expect(laptop.locator(".people .ready")).to_have_text("Zoë <i>")
        if (age, turn) == (1, 4):
            chosen, cards = phone.get_by_text("Your move:").inner_text(), hand(laptop)
            for page in (phone, laptop):
                page.reload()
            expect(phone.get_by_text("Your move:")).to_have_text(chosen)
            assert hand(laptop) == cards
        if (age, turn) == (2, 3):
            host.stop()
            expect(phone.get_by_text("No connection to the host")).to_be_visible()
            file = pack / "pack.wonder"
            file.write_text(file.read_text().replace("Great Lens", "Small Lens"))
            choose(laptop)  # It is sent again until the host is back.
            host.start()
        else:
            choose(laptop)

    for page in (phone, laptop):
        expect(page.locator("h1")).to_have_text("The game is over")
    assert fits(phone)
    stars = phone.get_by_role("group", name="Your rating of Great Lens")
    stars.get_by_label("4 of 5").tap()
    expect(stars.locator(".lit")).to_have_count(4)

    (entry,) = Log(str(pack)).entries.read()[0].values()
    assert [each.name for each in entry.players] == ["Zoë <i>", "Ben", ""]
    totals = ["Total", *(str(each.total) for each in entry.players)]
    expect(laptop.locator(".sheet tr").last.locator("td")).to_have_text(totals)
    said = [(each.piece.title, each.note, each.rating) for each in entry.remarks]
    assert said == [(noted, "Too dear", None), ("Great Lens", "", 4)]
    seats = [each["seat"] for each in entry.record["moves"]]
    assert [seats.count(seat) for seat in range(3)] == [18, 18, 18]


def test_two_people_pass_one_screen_and_the_host_hands_a_seat_to_a_bot(host, visit):
    own = visit(host.own_link, LAPTOP)
    for name in ("Player 1", "Player 2"):
        own.get_by_role("checkbox", name=name).check()
    link = own.get_by_label("The link of the shared screen")
    expect(link).to_be_visible()
    screen = visit(link.input_value(), PHONE)

    screen.get_by_role("button", name="I am Player 1").tap()
    first = hand(screen)
    choose(screen)
    expect(screen.locator("#handover .primary")).to_have_text("I am Player 2")
    expect(screen.locator("img")).to_have_count(0)
    screen.get_by_role("button", name="I am Player 2").tap()
    assert hand(screen) != first

    own.get_by_role("button", name="Hand to a bot").last.click()
    expect(screen.get_by_text("A bot is playing your seat")).to_be_visible()
    expect(own.locator("h1")).to_have_text("Age 1, turn 2")
    own.get_by_role("button", name="Hand back").click()
    expect(screen.get_by_text("Waiting for the others")).to_be_visible()


def press(app, label):
    next(
        each for each in app.button if each.label.replace("\\", "").startswith(label)
    ).click().run()
    assert not app.exception


def test_the_play_page_hosts_a_table_closes_it_and_carries_it_on(open_app, pack):
    app = open_app(pack, "play")
    try:
        press(app, "Host a table")
        links = [each.value for each in app.code]
        guest = Guest(links[1], 1)
        assert guest.do("play", **guest.moves()[0])[0] == 204
        press(app, "Close the table")
        with pytest.raises(OSError, match="refused"):
            request(links[1])
        (pack / "pack.wonder").write_text("broken")
        press(app := open_app(pack, "play"), "Carry on game 1")
        assert [each.value for each in app.code] == links
        assert "Waiting for the others" in Guest(links[1]).parts["turn"]
    finally:
        hosts.stop(Log(str(pack)))


def test_a_score_sheet_is_typed_in_with_a_reload_on_the_way(open_editor, pack):
    tab = open_editor(pack)
    tab.go("Playtests")
    tab.type("Name of player 1", "**Ada**", FAST)
    tab.type("Total of player 1", "61", FAST)
    tab.choose("New pieces of player 1", "Great Lens")
    tab.type("Total of player 2", "50", FAST)
    tab.reload()
    tab.click("Add to the log")
    tab.sees("The total of player 3 is missing.")
    tab.type("Total of player 3", "44", FAST)
    tab.choose("Pieces that people remarked on", "Great Lens")
    tab.type("Note on Great Lens", "A *must* at [3](x)", FAST, finish=False)
    tab.click("Add to the log")
    tab.sees("may be pure luck")
    tab.sees("Lead +14.0 in 1 game: too few to tell.")
    tab.sees("A *must* at [3](x)")
    (entry,) = Log(str(pack)).entries.read()[0].values()
    players = [(each.name, each.total, each.won) for each in entry.players]
    assert players == [("**Ada**", 61, True), ("", 50, False), ("", 44, False)]


def test_a_sheet_is_entered_for_the_version_that_was_printed_and_can_be_deleted(open_app, pack):
    def field(sort, label):
        return next(each for each in app.get(sort) if each.label == label)

    Versions(Project(str(pack))).save("Printed")
    for file in pack.glob("*.wonder"):
        file.write_text(file.read_text().replace("Great Lens", "Small Lens"))
    app = open_app(pack, "playtests")
    field("multiselect", "New pieces of player 1").select("card|Small Lens|3").run()
    field("selectbox", "Version played").set_value("Printed").run()
    field("multiselect", "New pieces of player 2").select("card|Great Lens|3")
    field("multiselect", "Won by").select(2)
    for seat in (1, 2, 3):
        field("number_input", f"Total of player {seat}").set_value(50)
    press(app, "Add to the log")
    (entry,) = Log(str(pack)).entries.read()[0].values()
    assert (entry.version, [each.won for each in entry.players]) == (
        "Printed",
        [False, False, True],
    )
    assert {use.piece.title: use.builders for use in entry.uses if use.builders} == {
        "Great Lens": (1,)
    }
    assert "Removed or renamed since" in " ".join(each.value for each in app.markdown)
    Log(str(pack)).remove(1)
    assert "No game is in the log yet" in " ".join(each.value for each in app.run().markdown)
