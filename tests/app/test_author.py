"""The Library and Author pages and the shell around them, without a browser."""

import re
from html import unescape

import pytest
from app.harness import switch

from wondersmith.dsl.loader import load
from wondersmith.editor.app.guard import OUR_FAULT
from wondersmith.editor.app.pages import library
from wondersmith.editor.workspace.catalogue import key_of

HEADER = 'pack "Mine"\n  uses: base\n\n'
CARD = 'card "Inn"\n  age: 2  # or 1?\n  colour: yellow\n  coins 2\n'


@pytest.fixture
def file(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/pack.wonder").write_text(HEADER + CARD)
    return tmp_path / "mine/pack.wonder"


def widget(app, sort, label):
    return next(each for each in app.get(sort) if each.label == label)


def faces(app):
    """What each face on the page says of itself."""
    bodies = (element.proto.body for element in app.get("html"))
    return [
        unescape(found[1]) for b in bodies if (found := re.search(r'class="face.*alt="(.*)"', b))
    ]


def test_a_card_is_changed_in_the_form_and_its_face_follows(open_app, file):
    app = open_app(file.parent, "author")
    assert faces(app) == ["Inn. Take 2 coins."]
    widget(app, "number_input", "Coins").set_value(1).run()
    assert faces(app) == ["Inn. Take 1 coin."]
    widget(app, "selectbox", "Add an effect").select("shields").run()
    widget(app, "text_input", "Name").set_value("Fort").run()
    assert faces(app) == ["Fort. Take 1 coin. 1 shield."]
    expected = CARD.replace("Inn", "Fort").replace("coins 2", "coins 1\n  shields 1")
    assert file.read_text() == HEADER + expected


def test_the_form_follows_a_change_on_disk(open_app, file):
    app = open_app(file.parent, "author")
    file.write_text(HEADER + CARD.replace("coins 2", "coins 5"))
    assert widget(app.run(), "number_input", "Coins").value == 5


@pytest.mark.parametrize(("answer", "coins"), [("your", 3), ("the other", 5)])
def test_a_clash_with_the_disk_is_put_to_the_person(open_app, file, answer, coins):
    app = open_app(file.parent, "author")
    file.write_text(HEADER + CARD.replace("coins 2", "coins 5"))
    widget(app, "number_input", "Coins").set_value(3).run()
    assert "coins 5" in file.read_text()
    widget(switch(app, "library"), "button", f"Keep {answer} version").click().run()
    assert f"coins {coins}" in file.read_text()


def test_a_removal_is_undone_from_its_notice(open_app, file):
    app = open_app(file.parent, "author")
    widget(app, "button", "Remove").click().run()
    assert "Inn" not in file.read_text()
    app.button(key="undo").click().run()
    assert file.read_text() == HEADER + CARD


def test_the_author_page_starts_a_piece_and_a_file_and_deletes_the_file(open_app, file):
    app = open_app(file.parent, "author")
    app.menu_button(key="new").click("Wonder").run()
    widget(app, "button", "Add stage").click().run()
    assert len(load(file.parent).piece("New wonder A").parts) == 4
    app.segmented_control(key="view").set_value("Text").run()
    widget(app, "text_input", "Name of the file").set_value("../House rules")
    widget(app, "button", "Create").click().run()
    assert app.selectbox(key="file").value == str(made := file.with_name("house-rules.wonder"))
    widget(app, "button", "Delete file").click().run()
    assert not made.exists()
    app.button(key="undo").click().run()
    assert made.read_text() == "# ../House rules\n"


def test_an_official_card_is_found_in_polish_and_copied(open_app, file):
    app = open_app(file.parent)
    app.text_input(key="search").set_value("tartak").run()
    assert faces(app) == ["Sawmill. Produces 2 wood."]
    app.menu_button(key="menu-card:Sawmill").click("Copy it").run()
    assert widget(app, "text_input", "Name").value == "Sawmill copy"
    assert 'card "Sawmill copy"' in file.read_text()


@pytest.mark.parametrize(
    ("uses", "keys"),
    [("armada", ["wonder:Siracusa", "island", "shipyard"]), ("dice", ["board", "die"])],
)
def test_each_kind_of_piece_has_a_form_and_a_face(open_app, file, uses, keys):

    file.write_text(text := HEADER.replace("base", uses))
    app, pieces = open_app(file.parent, "author"), load(uses).pieces
    for key in keys:
        piece = next(each for each in pieces if key_of(each).startswith(key))
        app.session_state["tab"].values["piece"] = key_of(piece)
        app.run()
        assert widget(app, "text_input", "Name").value == piece.name
        assert faces(app)[0].startswith(piece.title)
    assert file.read_text() == text, "Looking at a piece changes nothing."


def test_a_first_visit_starts_a_pack(open_app, tmp_path):
    app = open_app(None)
    widget(app, "text_input", "Name of the pack").set_value("Sea Lanes")
    widget(app, "button", "Create").click().run()
    assert (tmp_path / "sea-lanes/pack.wonder").read_text() == 'pack "Sea Lanes"\n  uses: base\n'
    assert app.header[0].value == "Sea Lanes"


def test_a_built_in_pack_is_shown_and_cannot_be_edited(open_app):
    app = open_app("base")
    app.text_input(key="search").set_value("altar").run()
    app.button(key="open-card:Altar").click().run()
    assert faces(app) == ["Altar. 2 points."]
    assert not app.number_input
    assert [button.label for button in app.button] == ["Start a pack on top of it"]
    app.button[0].click().run()
    assert widget(app, "multiselect", "It uses").value == ["base"]


def test_a_built_in_pack_opens_on_a_card_and_not_on_a_word(open_app):
    assert faces(open_app("base", "author")) == ["Lumber Yard. Produces wood."]


@pytest.mark.parametrize(
    "content",
    [b'pack "Mine"\n  uses: bass\n', b"pack Mine\n", b"\0\0\0\0", b'card "A"\n  age: (\n'],
)
def test_a_pack_with_errors_opens_where_it_can_be_mended(open_app, file, content):
    file.write_bytes(content)
    app = open_app(file.parent)
    assert app.error
    widget(app, "button", "Mend the pack").click().run()
    assert app.selectbox(key="file").value == str(file)
    assert file.read_bytes() == content


def test_a_fault_of_the_editor_is_a_message_and_no_traceback(open_app, file, monkeypatch, caplog):
    app = open_app(file.parent, "author")
    monkeypatch.setattr(library, "show", lambda: 1 / 0)
    app.session_state["next page"] = "library"
    app.run()
    assert ([error.value for error in app.error], list(app.exception)) == ([OUR_FAULT], [])
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()


def test_a_notice_stays_on_its_page_and_does_not_follow_to_another(open_app, file):
    app = open_app(file.parent, "author")
    widget(app, "button", "Remove").click().run()
    assert "undo" in [button.key for button in app.run().button]
    for page in ("try_out", "author"):
        assert "undo" not in [button.key for button in switch(app, page).button]


def test_the_dice_boards_are_called_stand_ins_wherever_they_are_used(open_app):
    app = open_app("dice", "play")
    for page in ("play", "try_out", "share", "library"):
        said = [each.value for each in switch(app, page).markdown if "Stand-ins" in each.value]
        assert re.search("7 boards|Alexandria", said[0]), page


def test_flavour_and_picture_come_first_in_their_fold(open_app, file):
    app = open_app(file.parent, "author")
    fold = widget(app, "expander", "Flavour\\, picture and more")
    app.session_state[fold.key] = True
    assert [each.label for each in app.run().text_input][:3] == ["Name", "Flavour", "Picture"]
