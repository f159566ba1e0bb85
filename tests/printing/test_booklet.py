"""The booklet says what the engine plays, and the box holds what the booklet needs."""

import io
import re
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from pypdf import PdfReader

import wondersmith
from wondersmith.dsl.sources import built_in_names
from wondersmith.editor import printing, sheets
from wondersmith.editor.printing import Options, layouts, reading
from wondersmith.editor.printing.booklet import composing
from wondersmith.editor.printing.booklet.document import Line, Table

EXAMPLES = Path(__file__).parents[2] / "cards" / "examples"
WELL = 'card "Well"\n  age: 1\n  colour: blue\n  points 1\n'
PRAY = """
action pray in play_card
  pick card from p.hand
  says "prays"
  move card from p.hand to discard
"""


def booklet_of(program):
    return composing.compose(
        program, [reading.read(program, p) for p in printing.box_pieces(program)]
    )


def told(booklet, title, new=None):
    """The text of a chapter; with `new`, only of the rules that are marked, or are not."""
    [blocks] = [c.blocks for c in (*booklet.rules, *booklet.pieces) if c.title == title]
    return " ".join(b.text for b in blocks if isinstance(b, Line) and new in (None, b.new))


def table(booklet, title):
    [blocks] = [chapter.blocks for chapter in booklet.rules if chapter.title == title]
    [found] = [block for block in blocks if isinstance(block, Table)]
    return {label: [int(cell) for cell in cells] for label, *cells in found.rows}


def extra(booklet, name):
    return [face for face in booklet.extras if face.name == name]


def test_tokens_that_no_piece_gives_are_neither_told_nor_printed():
    booklet = booklet_of(wondersmith.load(EXAMPLES / "hard-times"))
    assert told(booklet, "Tokens") == "Grain. Keep these in your city. For each one: 1 point."
    assert [face.name for face in booklet.extras if face.layout == "token"] == ["grain"]
    assert "Grain. Each player starts with 1 of these." in told(booklet, "Setup", new=True)
    assert "You must play one if you can" in told(booklet, "Start of an Age", new=True)
    assert "You may use your powers" in told(booklet, "Each turn", new=True)


@pytest.fixture(scope="module")
def streets():
    return wondersmith.load(EXAMPLES / "back-streets")


def test_a_new_colour_changes_the_deal_the_turns_and_the_scoring(streets):
    booklet = booklet_of(streets)
    assert told(booklet, "Start of an Age", new=True) == "Deal each player 8 cards of the Age."
    assert told(booklet, "Each turn", new=True) == "An Age has 7 turns."
    assert "Each player takes 3 coins." in told(booklet, "Setup", new=False)
    assert "Lose 1 point for each debt token." in told(booklet, "Scoring", new=True)
    assert "has the value of that Age's conflicts" in told(booklet, "Tokens")
    assert "Debt." in told(booklet, "Tokens") and "Diplomacy." in told(booklet, "Tokens")
    assert table(booklet, "Setup")["Age II: add from “Black”"] == [3, 4, 5, 6, 7]
    assert table(booklet, "Setup")["Age III: add from “Guild draw”"] == [5, 6, 7, 8, 9]
    assert "Hired Blades. 3 shields." in told(booklet, "Age II")
    assert booklet.warnings == []


@pytest.mark.parametrize("players", [3, 7])
def test_the_deck_that_the_booklet_builds_is_the_deck_that_is_dealt(pack, players):
    marked = WELL + "  players: 3, 3, 5\n  always_in: yes\n"
    black = (
        marked.replace("Well", "Den").replace("blue", "black").replace("3, 3, 5", "3," * 7 + "3")
    )
    dens = "".join(black.replace("age: 1", f"age: {age}") for age in (1, 2, 3))
    program = pack('colour "black"\n  extra_cards: 1\n' + marked + dens)
    booklet, column = booklet_of(program), players - 3
    # The base game's first Age has 7 cards for each player.
    wells = 2 + (players >= 5)
    assert table(booklet, "Setup")["Age I: take out"][column] == wells
    assert "Never take out Well." in told(booklet, "Setup")
    hands = [seat["hand"] for seat in wondersmith.Game(program, players).table()["players"]]
    dealt = Counter(str(card).partition(" ")[0] for hand in hands for card in hand)
    assert (dealt["Well"], dealt.total()) == (wells, 8 * players)
    assert dealt["Den"] == table(booklet, "Setup")["Age I: add from “Black”"][column]


def test_a_deck_is_drafted_and_recruited():
    booklet = booklet_of(wondersmith.load(EXAMPLES / "advisers"))
    setup = told(booklet, "Setup", new=True)
    assert "Each player takes 6 coins." in setup
    assert re.search("Advisers. .* deal each player 4 cards.* to the right", setup)
    assert "Age I, II and III, each player plays 1 card" in told(booklet, "Start of an Age")
    assert table(booklet, "In the box")["Cards: Advisers"] == [12 * 3]


def test_leaders_and_cities_share_one_box():
    booklet = booklet_of(wondersmith.load("leaders", "cities"))
    assert "Play without Esteban, Louis and Stevie." in told(booklet, "Setup")
    assert "With 3 to 7 players: An Age has 7 turns. With 8" in told(booklet, "Each turn")
    assert "every 3 coins. Wonder." in told(booklet, "Scoring")
    assert "Debt. Lose 1 point for each debt token." in told(booklet, "Scoring")
    # The base game's box has the tokens of seven seats, and each seat can lose twice in an Age.
    assert [(t.emblem[0].text, t.count) for t in extra(booklet, "Victory")] == [
        *(("1", 2), ("3", 2), ("5", 2))
    ]


def test_a_second_edition_is_a_whole_box():
    booklet = booklet_of(wondersmith.load("leaders-2e"))
    assert table(booklet, "In the box")["Cards: Leaders"] == [55]
    assert "first edition" not in told(booklet, "What you need")
    assert not any("Courtesans" in line.text or "Esteban" in line.text for line in booklet.lines())


def test_a_designers_own_rule_does_not_stand_in_for_the_games(pack):
    booklet = booklet_of(pack("rule last_turn(p: player) = 1\nrule stock = 2\n"))
    assert "An Age has 6 turns." in told(booklet, "Each turn")


def test_pieces_to_take_out_and_to_swap_are_named(harbour):
    assert told(booklet_of(harbour), "Take out or swap") == (
        "Play without Pawnshop. Swap these for their new versions: Palace."
    )


def test_one_of_two_namesakes_is_named_with_its_age(pack):
    booklet = booklet_of(pack('remove card "Loom"\n  age: 2\n' + WELL.replace("1\n", "2\n", 1)))
    assert told(booklet, "Take out or swap") == "Play without Loom (Age II)."


def test_a_plain_house_rule_changes_the_figures(pack):
    rules = "amend discard_reward(p) = 5 if age is 3\namend victory_value(p) += 2\n"
    booklet = booklet_of(pack(rules + "amend set_value = 9 if player_count > 5\n"))
    assert told(booklet, "Each turn", new=True) == (
        "In Age I or II: Or discard it, and take 3 coins."
        " In Age III: Or discard it, and take 5 coins."
    )
    assert "3/5/7" in told(booklet, "End of an Age", new=True)
    assert "With 6 or 7 players: Each full set of different symbols adds 9" in told(
        booklet, "Scoring"
    )
    assert [token.emblem[0].text for token in extra(booklet, "Victory")] == ["7"]
    assert booklet.warnings == []


@pytest.mark.parametrize(
    ("rule", "name"),
    [
        (PRAY.lstrip(), "pray"),
        ("change action discard\n  needs p.coins < 9\n", "discard"),
        ("on deal\n  move take(discard, 1) from discard\n", "deal"),
    ],
)
def test_a_rule_without_wording_warns_and_prints_no_code(pack, rule, name):
    booklet = booklet_of(pack(rule))
    [warning] = booklet.warnings
    assert (warning.code, warning.place.line) == ("unworded", 4)
    assert f"'Explains: {name}'" in warning.message
    text = " ".join(line.text for line in booklet.lines())
    assert "A special rule" in text and not re.search(r"\bp\.|_|\(discard", text)


def test_a_figure_that_hangs_on_more_than_the_age_is_not_left_to_the_figures(pack):
    booklet = booklet_of(pack("amend discard_reward(p) += count(p.stages)\n"))
    assert told(booklet, "Each turn", new=True)


def write_prose(tmp_path, text, name="booklet.md"):
    (tmp_path / "trial").mkdir(exist_ok=True)
    (tmp_path / "trial" / name).write_bytes(text.encode())


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("booklet.md", str),
        ("Booklet.MD", lambda text: "\ufeff" + text.replace("\n", "\r\n")),
        ("booklet.md", lambda text: text.replace("## Each turn", "## EACH TURN:")),
        ("booklet.md", lambda text: text.replace("Explains: pray", "  explains : Pray.")),
    ],
)
def test_the_designers_prose_joins_its_chapter(pack, tmp_path, name, change):
    prose = "# Trial\n\nOnce upon\na time.\n\n## Each turn\nExplains: pray\n\n"
    prose += "- Or **pray** {hand_size}.\n"
    write_prose(tmp_path, change(prose + "\n## Legends\n\n1. <b>One</b>\n"), name)
    booklet = booklet_of(pack(PRAY))
    assert booklet.warnings == []
    assert booklet.rules[0].blocks[0].text == "Once upon a time."
    assert told(booklet, "Each turn", new=True) == "Or pray 7."
    assert told(booklet, "Legends") == "<b>One</b>"


def test_prose_about_a_rule_that_has_gone_warns(pack, tmp_path):
    write_prose(tmp_path, "# Each turn\n\nExplains: prey\n")
    stale, unworded = booklet_of(pack(PRAY)).warnings
    assert (Path(stale.place.file).name, stale.place.line) == ("booklet.md", 3)
    assert "Did you mean 'pray'?" in stale.message and unworded.code == "unworded"


def test_prose_notes_a_piece_asks_for_tokens_and_gives_figures(pack, tmp_path):
    prose = "Lay out {wells}.\nPRINTS: 6 x Bucket (coin:2).\n\n# Pieces\n\n## well\n\nIt is deep.\n"
    write_prose(tmp_path, prose + "\n## Wel\n\nIt is {high}.\n")
    booklet = booklet_of(pack(WELL + "rule wells = 1 if seat_count < 5 else 2\n"))
    assert booklet.rules[0].blocks[0].text == "Lay out 1 (3 or 4 players) or 2 (5 to 7 players)."
    assert told(booklet, "Age I") == "Well. 1 point. It is deep."
    [bucket] = extra(booklet, "Bucket")
    assert (bucket.count, bucket.emblem[0][:2]) == (6, ("coin", "2"))
    unknown, high = booklet.warnings
    assert (unknown.place.line, high.place.line) == (10, 12)
    assert "Did you mean 'Well'?" in unknown.message and "No rule 'high'" in high.message


def test_prose_stays_text_on_paper_and_on_a_page(pack, tmp_path):
    text = '#read("pack.wonder") <script>x</script> ![a](b.png) $x$'
    write_prose(tmp_path, f"Try {text}")
    program = pack(WELL)
    pdf = PdfReader(io.BytesIO(printing.export_booklet(program).download().data))
    assert "".join(text.split()) in "".join(pdf.pages[0].extract_text().split())
    page = printing.export(program, "html").download().data.decode()
    assert "&lt;script&gt;" in page and not re.search("<script|<img", page)


def test_the_prose_and_the_icons_travel_in_the_packs_zip(pack, tmp_path):
    write_prose(tmp_path, "Hello.")
    for name in ("toll.svg", "sea.png", "back.jpg", "unused.png"):
        write_prose(tmp_path, "", name)
    looks = 'colour "sea"\n  symbol: "sea.png"\n  back: "back.jpg"\n'
    program = pack(looks + 'effect toll\n  shows "toll.svg:2 coin"\n  coins 1\n')
    names = zipfile.ZipFile(io.BytesIO(sheets.export(program, ".zip").data)).namelist()
    assert {Path(name).name for name in names} == {
        *("pack.wonder", "booklet.md", "toll.svg", "sea.png", "back.jpg")
    }


def test_the_box_has_the_tokens_the_rows_and_an_aid_for_each_player(streets):
    booklet = booklet_of(streets)
    assert {face.name for face in booklet.extras} == {
        "Debt",
        "Diplomacy",
        "Player aid",
        "Score pad",
    }
    [pad], [aid] = extra(booklet, "Score pad"), extra(booklet, "Player aid")
    rows = wondersmith.Game(streets).score().rows[0]
    assert ([row.name for row in pad.parts], pad.columns) == (list(rows), 7)
    drawn = layouts.draw_front(aid, layouts.Look())
    assert (aid.count, drawn.width, drawn.height, drawn.warnings) == (7, 65, 100, ())
    assert "Cards in hand: 8. Turns: 7." in drawn.description


def test_the_booklet_comes_first_and_leaves_the_backs_behind_their_fronts(pack):
    options = Options(booklet=True, backs=True, low_ink=True)
    data = printing.export(pack(WELL), "pdf", options).download().data
    pages = [page.extract_text() for page in PdfReader(io.BytesIO(data), strict=True).pages]
    assert "What you need" in pages[0]
    [front, *_] = [index for index, text in enumerate(pages) if "Print at 100%" in text]
    assert front % 2 == 0 and "Well" in pages[front] and "AGE I" in pages[front + 1]


def test_a_pack_of_house_rules_alone_has_a_booklet_to_print():
    program = wondersmith.load(EXAMPLES / "peaceful-two-player")
    data = printing.export(program, "pdf", Options(booklet=True)).download().data
    text = " ".join(PdfReader(io.BytesIO(data)).pages[0].extract_text().split())
    assert "For 2 players." in text and "Deal each player 6 cards" in text


@pytest.mark.parametrize(
    "name", [*built_in_names(), *sorted(map(str, EXAMPLES.glob("*/")))], ids=lambda n: Path(n).name
)
def test_every_rule_of_a_pack_that_ships_is_worded(name):
    program = wondersmith.load(name)
    booklet = composing.compose(program, [])
    assert [str(warning) for warning in booklet.warnings] == []
    for face in booklet.extras:
        assert layouts.draw_front(face, layouts.Look()).warnings == ()
