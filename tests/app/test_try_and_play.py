"""The Try and Play pages, without a browser."""

import re
from base64 import b64decode
from html import unescape

import pytest
from app.harness import switch

from wondersmith.editor.authoring.starter import start_pack
from wondersmith.editor.bots import training
from wondersmith.editor.workspace.project import Project

PACK = """pack "Mine"
  uses: base

card "Inn <b>"
  age: 2
  colour: yellow
  cost: 2 stone
  coins 4
  points 2
  on build(card) by neighbours
    coins 1
"""


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/pack.wonder").write_text(PACK)
    return tmp_path / "mine"


def widget(app, sort, label):
    return next(each for each in app.get(sort) if each.label.replace("\\", "").startswith(label))


def click(app, label):
    widget(app, "button", label).click().run()
    assert not app.error
    assert not app.exception


def markup(app):
    return "".join(element.proto.body for element in app.get("html"))


def shown(app):
    """The text of the page's own drawings."""
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", markup(app))).split())


def setting(app, name):
    widgets = (*app.multiselect, *app.selectbox, *app.number_input, *app.text_input)
    return next(each for each in widgets if (each.key or "").endswith(f"/{name}"))


def errors(app):
    return " ".join(each.value for each in app.error).replace("\\", "").replace("\u2060", "")


def test_a_card_is_tried_paid_for_and_saved_as_a_test(open_app, mine):
    app = open_app(mine, "try_out")
    assert "You can build it" in [each.value for each in app.subheader]
    setting(app, "me.city").set_value([]).run()
    assert "You cannot build it" in [each.value for each in app.subheader]
    assert "Stone: nobody sells it to you" in shown(app)
    setting(app, "left.city").set_value(["Quarry"])
    setting(app, "me.city").set_value(["Stone Pit"]).run()
    assert "Pay 2 to Babylon A for stone" in shown(app)
    # 3 coins, less 2 for the stone, and 4 from the card.
    assert "You Coins 3 5" in shown(app)
    assert "You City 1 piece with Inn <b>" in shown(app)
    assert "Commerce Inn <b>: 2 points pack.wonder, line 9 2" in shown(app)
    assert "Inn <b>" not in markup(app)
    widget(app, "text_input", "Name of the test").set_value('The "inn" pays')
    click(app, "Save as a test")
    saved = (mine / "tests.wonder").read_text()
    for line in ('when me.build("Inn <b>")', "then me.coins is 5", "left.coins is 5"):
        assert line in saved
    click(app, "Run all tests")
    assert app.success[0].value.startswith("All passed: 1 test ")

    (mine / "pack.wonder").write_text(PACK.replace("points 2", "points 3"))
    assert not app.run().success
    widget(app, "button", "Run all tests").click().run()
    assert "Expected 2, but it is 3" in errors(app)
    assert "3 in commerce, for Inn <b>: 3 points" in shown(app)
    click(app, "Update the test")
    assert app.success[0].value.startswith("All passed: 1 test ")
    assert "me.score(commerce) is 3" in (mine / "tests.wonder").read_text()

    (mine / "pack.wonder").write_text(PACK.replace("    coins 1", "    coins 2"))
    widget(app.run(), "button", "Run all tests").click().run()
    assert "now says “points 2” and “on build(card) by neighbours [coins 2]”" in errors(app)
    click(app, "Delete the test")
    assert not (mine / "tests.wonder").read_text().strip()


def test_what_a_card_lacks_is_given_in_one_click_and_the_table_is_remembered(open_app, mine):
    app = open_app(mine, "try_out")
    setting(app, "me.city").set_value([])
    setting(app, "me.coins").set_value(9).run()
    click(app, "Give me what I lack")
    (mine / "pack.wonder").write_text(PACK.replace("Inn <b>", "Hotel").replace("age: 2", "age: 3"))
    switch(switch(app, "play"), "try_out")
    assert [setting(app, each).value for each in ("me.city", "me.coins", "age")] == [
        ["Quarry"],
        9,
        3,
    ]
    assert (setting(app, "age").max, setting(app, "me.coins").min) == (3, 0)
    assert "You can build it" in [each.value for each in app.subheader]
    click(app, "Set the table afresh")
    assert setting(app, "me.coins").value == 3


def test_a_card_that_costs_a_coin_is_not_said_to_lack_nothing(open_app, mine):
    (mine / "pack.wonder").write_text(PACK.replace("2 stone", "1 coin"))
    app = open_app(mine, "try_out")
    setting(app, "me.coins").set_value(0).run()
    assert "The cheapest way takes 1, and you can pay only 0" in shown(app)
    assert "lack nothing" not in shown(app)


def test_a_card_that_only_has_a_text_is_marked(open_app, mine):
    (mine / "pack.wonder").write_text('card "Omen"\n  age: 1\n  colour: blue\n  text: "Shout."\n')
    assert "not simulated" in open_app(mine, "try_out").warning[0].value


def test_a_test_that_lands_in_a_draft_says_so(open_app, tmp_path):
    (file := tmp_path / "inn.wonder").write_text(PACK)
    draft = PACK.replace("coins 4", "conis 4")
    Project(str(file)).edit(file.name, draft, seen=PACK, label="Typed")
    app = open_app(file, "try_out")
    click(app, "Save as a test")
    assert "only in a draft" in app.session_state["notice"].text
    assert file.read_text() == PACK


def try_out(app, situation):
    menu = widget(app, "selectbox", "What to try")
    menu.set_value(next(each for each in menu.options if situation in each)).run()


def test_a_trigger_fires_at_the_table_that_is_set_for_it(open_app, mine):
    app = open_app(mine, "try_out")
    try_out(app, "It reacts")
    assert "You Coins 3 4" in shown(app)
    setting(app, "me.tokens").set_value("1, 3 x -1").run()
    assert re.search(r"Military Tokens: 1, 3 and -1 \S+ line \d+ 3", shown(app))
    assert "not a whole number" in app.warning[0].value


def test_a_table_that_the_rules_cannot_play_is_reported_beside_its_menus(open_app, mine):
    (mine / "pack.wonder").write_text(PACK + "  points 6 / coins\n")
    app = open_app(mine, "try_out")
    try_out(app, "It reacts")
    setting(app, "me.coins").set_value(0).run()
    assert "divides by zero" in app.error[0].value
    assert not setting(app, "me.coins").set_value(1).run().error


@pytest.mark.parametrize("pack", ["armada", "dice"])
def test_a_built_in_pack_can_be_tried_but_not_written_to(open_app, pack):
    app = open_app(pack, "try_out")
    assert not app.error
    assert widget(app, "button", "Save as a test").disabled
    assert "then me.total is" in app.code[0].value


def test_built_stages_are_ticked_on_the_board(open_app, tmp_path):
    start_pack(tmp_path / "new")
    app = open_app(tmp_path / "new", "try_out")
    widget(app, "selectbox", "Piece to try").set_value("wonder:Persepolis A").run()
    try_out(app, "Stage 1")
    assert re.findall(r'<i title="(.*?)"', markup(app)) == ["Persepolis A stage 1"]
    assert "Wonder Persepolis A stage 1: 3 points" in shown(app)
    setting(app, "me.city").set_value([]).run()
    assert app.subheader[-1].value.startswith("You cannot build stage 1")
    assert "you lack" in shown(app)


def start(app, **choices):
    widget(app, "selectbox", "Bots").set_value("random")
    widget(app, "number_input", "Seed").set_value(1)
    for label, value in choices.items():
        widget(app, "selectbox", label).set_value(value)
    click(app, "Start the game")
    return app.session_state["human_game"]


def first_move(app):
    return next(each for each in app.button if (each.key or "").startswith("move-"))


@pytest.mark.parametrize(
    ("pack", "seen"),
    [("base", "Shields"), ("armada", 'alt="Shipyard'), ("dice", 'class="tokens"')],
)
def test_a_whole_game_is_played_to_its_score_sheet(open_app, pack, seen):
    app = open_app(pack, "play")
    human_game = start(app)
    assert seen in markup(app)
    while not human_game.game.over:
        before = human_game.step
        first_move(app).click().run()
        assert (human_game.step, [error.value for error in app.error]) == (before + 1, [])
    assert human_game.step >= (10 if pack == "dice" else 18)
    assert "Total " + " ".join(map(str, human_game.game.score().totals)) in shown(app)
    app.slider[0].set_value(0).run()
    assert human_game.game.ask("turn") == 1


def test_a_card_is_picked_played_undone_and_found_again_after_a_restart(open_app, mine):
    app = open_app(mine, "play")
    human_game = start(app)
    hand = [card.title for card in human_game.game.ask("hand", 0)]
    assert all(f'alt="{title}.' in markup(app) for title in hand)
    app.button(key="pick-3").click().run()
    click(app, f"Discard {hand[3]}")
    assert human_game.game.ask("coins", 0) >= 6
    assert f"discards {hand[3]}." in shown(app)
    after = human_game.game.table()
    click(app, "Undo")
    assert [card.title for card in human_game.game.ask("hand", 0)] == hand
    undone = open_app(mine, "play")
    click(undone, "Carry on the last game")
    assert (undone.session_state["human_game"].step, undone.session_state["human_game"].steps) == (
        0,
        1,
    )
    click(app, "Redo")

    again = open_app(mine, "play")
    widget(again, "selectbox", "Bots").set_value("random")
    click(again, "Carry on the last game")
    assert again.session_state["human_game"].game.table()["players"] == after["players"]


def test_the_new_wonder_is_dealt_on_purpose_in_a_game_with_other_packs(open_app, tmp_path):
    start_pack(tmp_path / "new")
    app = open_app(tmp_path / "new", "play")
    widget(app, "multiselect", "Packs").select("armada").run()
    game = start(app, Players=4, Deal="wonder:Persepolis A").game
    assert (game.players, game.ask("wonder", 0).title) == (4, "Persepolis A")
    assert "naval" in game.rows(0)


def test_a_saved_game_is_uploaded_and_a_faulty_one_explained(open_app):
    app = open_app("base", "play")
    human_game = start(app)
    first_move(app).click().run()
    click(app, "New game")
    app.file_uploader[0].set_value(("game.json", b"{]", "application/json")).run()
    assert "not valid JSON" in app.error[0].value
    app.file_uploader[0].set_value(("game.record", human_game.record().encode(), "text/json")).run()
    assert app.session_state["human_game"] is not human_game
    assert app.session_state["human_game"].game.table() == human_game.game.table()


@pytest.fixture
def isle(tmp_path):
    file = tmp_path / "isle.wonder"
    file.write_text('pack "Isle"\n  uses: armada\n\nisland "Gull Rock"\n  level: 3\n  points 5\n')
    return file


def test_an_island_is_on_the_table_where_it_is_tried(open_app, isle):
    app = open_app(isle, "try_out")
    assert "Islands Gull Rock: 5 points" in shown(app)
    assert "You Islands points 0 5" in shown(app)
    for _ in range(2):
        click(app, "Save as a test")
    click(app, "Run all tests")
    assert app.success[0].value.startswith("All passed: 2 tests ")


def test_an_island_dealt_on_purpose_is_offered_at_the_first_exploration(open_app, isle):
    app = open_app(isle, "play")
    human_game = start(app, Deal="island:Gull Rock")
    click(app, "Skip to Gull Rock")
    click(app.run(), "Keep Gull Rock")
    assert "Gull Rock" in [each.title for each in human_game.game.ask("islands", 0)]
    again = open_app(isle, "play")
    click(again, "Carry on the last game")
    assert again.session_state["human_game"].story == human_game.story


def test_the_bot_plays_on_to_a_card_of_a_later_age_and_then_to_the_end(open_app, mine):
    app = open_app(mine, "play")
    human_game = start(app, Deal="card:Inn <b>")
    click(app, "Skip to Inn")
    assert (human_game.game.ask("age"), human_game.game.ask("turn")) == (2, 1)
    assert widget(app, "button", "Discard Inn")
    # The person's lines stand out, and the others' discards are not named.
    assert f'<p class="yours">{human_game.game.ask("label", 0)} ' in markup(app)
    secrets = set(human_game.game.story) - set(human_game.story)
    assert secrets and not [line for line in secrets if line in shown(app)]
    click(app, "Skip to the end")
    assert human_game.game.over


def test_a_dice_board_shows_the_coins_in_hand_and_numbers_the_open_spaces(open_app):
    def rings(app):
        svg = b64decode(re.search(r'fitted"><img [^>]*base64,([^"]*)', markup(app))[1]).decode()
        return svg.count('r="2.6"')

    app = open_app("dice", "play")
    human_game = start(app)
    before, move = rings(app), first_move(app)
    space = re.search(r'<u title="([^"]*)"[^>]*><b>1</b>', markup(app))[1]
    assert move.label.startswith(f":primary-background[**1**] Cross {space}")
    move.click().run()
    assert rings(app) - before == human_game.game.ask("coins", 0) - 7 != 0


def test_dice_moves_tell_their_price_and_why_they_are_closed(open_app):
    app = open_app("dice", "play")
    start(app)
    assert widget(app, "button", "Pass for 3 coins")
    assert re.search(
        r"\d for the price of the [\w ]+ die and \d for the resources",
        " ".join(b.label for b in app.button),
    )
    assert "You may not pick the black die without “unlock the black die" in shown(app)


@pytest.mark.parametrize(
    ("pack", "said"), [("teams", "Partner of .*together 2 points"), ("free-city", "Played by")]
)
def test_partners_and_the_free_citys_controller_are_named(open_app, pack, said):
    app = open_app(pack, "play")
    start(app)
    assert re.search(said, " ".join(each.value for each in app.caption))


def test_projects_tokens_and_powers_are_on_the_table(open_app, mine):
    (mine / "pack.wonder").write_text(
        'pack "Mine"\n  uses: edifice, leaders\n\ntoken "favour"\n  start_with: 2\n\n'
        'wonder "Gate"\n  side: A\n  on use_power once per age\n    coins 5\n'
        "  stage\n    points 1\n"
    )
    app = open_app(mine, "play")
    human_game = start(app, Deal="wonder:Gate A")
    assert "favour ×2" in shown(app)
    assert shown(app).count("Pawns left: 2") == 3
    while "Choose a card, and" not in human_game.game.prompt:
        first_move(app).click().run()
    coins = human_game.game.ask("coins", 0)
    click(app, "Use Gate A")
    assert human_game.game.ask("coins", 0) == coins + 5
    assert "Its limit or its condition rules it out now: once per Age" in shown(app)


@pytest.mark.parametrize("key", ["deck_card:Aganice", "project:Artisan District"])
def test_a_leader_and_a_project_are_dealt_on_purpose(open_app, mine, key):
    (mine / "pack.wonder").write_text('pack "Mine"\n  uses: edifice, leaders\n')
    app = open_app(mine, "play")
    start(app, Deal=key)
    assert f'alt="{key.partition(":")[2]}.' in markup(app)


def test_the_bots_practise_with_an_edited_pack_when_asked(open_app, mine, monkeypatch):
    monkeypatch.setenv("WONDERSMITH_CACHE", str(mine.parent / "cache"))
    monkeypatch.delenv("WONDERSMITH_LESSONS")
    monkeypatch.setattr(training, "FOR_PIECES", 2)
    app = open_app(mine, "play")
    assert widget(app, "selectbox", "Bots").value == "strong"
    click(app, "Let them practise first")
    assert not [each for each in app.button if "practise" in each.label]
    (mine / "pack.wonder").write_text(PACK.replace("coins 4", "coins 5"))
    assert widget(app.run(), "button", "Let them practise first")
