"""A face shows what its piece's text says, and warns of what it cannot show."""

import doctest
import re
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest
from PIL import Image

import wondersmith
from wondersmith.dsl.sources import built_in_names
from wondersmith.editor import printing
from wondersmith.editor.printing import artwork, palette, scenery
from wondersmith.editor.printing.face import Link
from wondersmith.editor.printing.reading import read

CARD = 'card "Tried"\n  age: 1\n  colour: blue\n'
ROOT = Path(__file__).parents[2]


def spelt(signs):
    return " ".join(":".join(filter(None, sign[:3])) for sign in signs)


def face_of(program, title):
    return read(program, program.piece(title))


def test_the_example_in_the_api_runs():
    assert doctest.testmod(printing) == (0, 7)


@pytest.mark.parametrize("name", built_in_names())
def test_every_built_in_piece_draws_cleanly(name):
    program = wondersmith.load(name)
    for piece in printing.pieces(program):
        drawn = printing.draw(program, piece)
        assert drawn.warnings == ()
        ids = {element.get("id") for element in ET.fromstring(drawn.svg).iter()}
        assert set(re.findall(r'(?:href="|url\()#([^")]+)', drawn.svg)) <= ids
    shown = {
        item for word in program.words for item in re.findall(r"[a-z-]{3,}(?![^{]*})", word.shows)
    }
    assert {
        item for item in shown if not artwork.find_icon(item) and not palette.is_colour(item)
    } <= {"produce"}


def test_a_card_has_its_colour_cost_chains_and_marks(harbour):
    gate = face_of(harbour, "Toll Gate")
    assert (gate.layout, gate.colour, gate.tier, gate.players) == ("card", "yellow", 2, (3, 5))
    assert spelt(gate.cost) == "stone stone coin:1"
    assert gate.chains_from == (Link("Fish Market", "yellow"), Link("Tavern", "yellow"))
    assert face_of(harbour, "Tavern").chains_to == (Link("Toll Gate", "yellow"),)
    assert [copy.players for copy in gate.copies()] == [(3,), (5,)]


def test_every_colour_has_a_shape_of_its_own(harbour):
    names = [
        "brown",
        "grey",
        "blue",
        "yellow",
        "red",
        "green",
        "purple",
        "black",
        "white",
        "orange",
    ]
    assert len({palette.hue(name).mark for name in [*names, "sea mist"]}) == 11
    assert '<use href="#mark-circle"' in printing.draw(harbour, harbour.piece("Toll Gate")).svg


ICONS = {
    "points 9": "points:9",
    "points -2": "points:−2",
    "shields 2": "shield shield",
    "shields 6": "shield:6",
    "produce 2 wood": "wood wood",
    "science compass or gear": "compass / gear",
    "discount clay from left": "discount clay left",
    "coins 1 per yellow in me + neighbours": "coin:1 × card:yellow left me right",
    "points 2 + 1 per red in me": "points:2 + points:1 × card:red",
    "points 5 if coins > 9": "points:5 *",
    "choose\n    coins 1\n    coins 2; coins 3": "coin:1 / coin:2 coin:3",
    "on build(card) by left if card.colour is red\n    coins 2": "left build card:red then coin:2",
}


def test_effects_in_icons(pack):
    face = face_of(pack(CARD + "".join(f"  {line}\n" for line in ICONS)), "Tried")
    assert [spelt(effect.signs) for effect in face.effects] == list(ICONS.values())


def with_word(pack, shows):
    word = f"""
effect tithe(n: amount of coin, from payers: list of player = left)
  says "{{payers}} pay {{n}} coin(s)"
  {shows}
  coins n
"""
    return pack(f"{word}{CARD}  tithe 3\n")


@pytest.mark.parametrize(
    ("shows", "signs"),
    [
        ('shows "Lose coin"', "lose-coin:3 left"),
        ('shows "{payers} then coin {n}"', "left then coin:3"),
        ('shows "fleet:red + victory:5 {payers}"', "fleet:red + victory:5 left"),
        ("", ""),
    ],
)
def test_a_new_word_shows_its_own_icons_or_its_sentence(pack, shows, signs):
    [effect] = face_of(with_word(pack, shows), "Tried").effects
    assert (spelt(effect.signs), effect.sentence) == (signs, "Your left neighbour pays 3 coins.")


def test_an_unknown_icon_warns_with_the_nearest(pack):
    program = with_word(pack, 'shows "pirats"')
    [warning] = printing.draw(program, program.piece("Tried")).warnings
    assert (warning.code, warning.place.line) == ("unknown-icon", 5)
    assert "Did you mean 'pirates'?" in warning.message


def test_the_manual_lists_every_icon():
    manual = (ROOT / "docs" / "printing.md").read_text("utf-8")
    assert [name for name in printing.icon_names() if f"`{name}`" not in manual] == []


def test_every_built_in_word_has_an_icon():
    lacking = set()
    for name in built_in_names():
        program = wondersmith.load(name)
        words = [piece for piece in program.pieces if piece.kind.word]
        shown = {each: each.shows for each in (*program.rules, *program.procedures)}
        shown = {each: shows for each, shows in shown.items() if shows}
        shown |= {word: word["shows"] for word in words if word["shows"]}
        shown |= {word: word.shows or "nothing" for word in program.words if not word.private}
        for owner, shows in shown.items():
            names = re.findall(r"(?<![{:\w-])[a-z][a-z_-]{2,}", shows)
            lacking |= {f"{owner.name}: {each}" for each in names if not printing.icon(each)}
    # `produce` is shown by its resources alone.
    assert sorted(lacking - {"produce: produce"}) == []


def test_a_leader_is_drawn_as_a_person_and_a_law_is_not(pack):
    decks = 'deck "Heroes"\n  draft: 0\ndeck "Laws"\n  draft: 0\n'
    cards = 'deck_card "Ajax"\n  deck: heroes\n  shields 1\ndeck_card "Truce"\n  deck: laws\n'
    program = pack(decks + cards)
    ajax, truce = (printing.draw(program, program.piece(name)).svg for name in ("Ajax", "Truce"))
    assert '"#p-helmet"' in ajax and '"#p-head"' not in truce


def test_every_icon_draws_with_its_number():
    for name in printing.icon_names():
        assert ET.fromstring(printing.icon(name, 12, "red").svg).findtext("{*}title")
    assert printing.icon("no such thing") is None


def test_own_wording_replaces_the_sentence_and_keeps_the_icons(pack):
    face = face_of(pack(f'{CARD}  text: "Worth a little."\n  points 1\n'), "Tried")
    assert (face.text, spelt(face.effects[0].signs)) == ("Worth a little.", "points:1")
    assert face.simulated


def test_a_line_with_no_sentence_warns_until_the_designer_words_it(pack):
    card = f"{CARD}  decide pick_discarded(me)\n"
    assert [(w.code, w.place.line) for w in face_of(pack(card), "Tried").faults] == [
        ("unworded", 7)
    ]
    worded = face_of(pack(f'{card}  text: "Trade is dear."\n'), "Tried")
    assert (worded.faults, [e.sentence for e in worded.effects]) == ((), ["Trade is dear."])


def test_a_card_with_only_text_is_marked_as_not_simulated(pack):
    assert not face_of(pack(f'{CARD}  text: "Swap seats."\n'), "Tried").simulated


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        (f'flavour: "{"Long ago and far away. " * 12}"', None),
        (f'flavour: "{"Long ago and far away. " * 60}"', "The text does not fit"),
        ('flavour: "長城"', "no letter for 長 (U+9577), 城 (U+57CE)"),
        ('flavour: "Złoże Ρόδος"', None),
        ('picture: "gone.png"', "'gone.png' is not in the pack's folder"),
        ("\n  ".join(["shields 4"] * 30) + '\n  text: "Many."', "too many icons"),
    ],
)
def test_what_cannot_be_shown_is_reported(pack, lines, complaint):
    program = pack(f"{CARD}  {lines}\n")
    warnings = printing.draw(program, program.piece("Tried")).warnings
    assert [complaint in each.message for each in warnings] == ([True] if complaint else [])


def test_a_long_cost_is_counted_rather_than_repeated(pack):
    face = face_of(pack(f"{CARD}  cost: 2 coins + 4 wood + 4 ore + glass\n"), "Tried")
    assert spelt(face.cost) == "wood:4 ore:4 glass coin:2"


def test_a_wonder_with_too_many_stages_warns_once(pack):
    program = pack('wonder "Stairs"\n' + "  stage\n    points 1\n" * 40)
    [warning] = printing.draw(program, program.piece("Stairs")).warnings
    assert "only 8 of its 40 stages" in warning.message


def test_a_changed_cards_picture_is_in_the_changing_packs_folder(pack, tmp_path):
    (tmp_path / "trial").mkdir()
    Image.new("RGB", (30, 20), "red").save(tmp_path / "trial" / "altar.png")
    program = pack('change card "Altar"\n  picture: "altar.png"\n')
    drawn = printing.draw(program, program.piece("Altar"))
    assert drawn.warnings == ()
    assert ET.fromstring(drawn.svg).find(".//{*}image").get("href").startswith("data:image/jpeg")


def test_low_ink_leaves_out_the_scenery(harbour):
    gate = harbour.piece("Toll Gate")
    assert "a-walls" in printing.draw(harbour, gate).svg
    assert "a-walls" not in printing.draw(harbour, gate, low_ink=True).svg


def test_an_unknown_kind_gets_the_plain_layout_with_its_fields(pack):
    kinds = (
        "kind chamber\nkind relic\n  era: number\n  cursed: truth = no\n  rooms: parts of chamber\n"
    )
    program = pack(kinds + 'relic "Urn"\n  era: 2\n  cursed: yes\n  chamber\n    points 1\n')
    urn = face_of(program, "Urn")
    assert (urn.layout, urn.notes, urn.parts[0].text) == ("plain", ("Era: 2", "Cursed"), "1 point.")
    assert printing.draw(program, program.piece("Urn")).warnings == ()


def test_a_familiar_name_for_another_sort_of_kind_still_draws(pack):
    fields = (
        '  cost: text = "dear"\n  colour: number = 4\n  faces: number = 6\n  needs: number = 1\n'
    )
    kinds = ["die", "board", "shipyard", "island", "card", "wonder"]
    program = pack("".join(f'kind {kind}\n{fields}{kind} "Odd {kind}"\n' for kind in kinds))
    for kind in kinds:
        assert "Cost: dear" in face_of(program, f"Odd {kind}").notes
        assert printing.draw(program, program.piece(f"Odd {kind}")).warnings == ()


def test_a_shipyard_joins_its_costs_to_its_fleets_spaces():
    red, yellow, *_ = face_of(wondersmith.load("armada"), "Shipyard 1").parts
    costs = ["wood", "papyrus", "stone clay", "stone glass", "wood ore", "glass cloth"]
    assert [spelt(space.cost) for space in red.parts] == costs
    assert spelt(red.parts[5].effects[0].signs) == "naval:8"
    assert (spelt(red.emblem), spelt(yellow.emblem)) == ("stage", "")


def test_a_dice_board_has_every_building_and_a_die_its_six_faces(dice):
    board = face_of(dice, "Giza")
    spaces = {each.name: sum(len(track.parts) for track in each.parts) for each in board.parts}
    known = {"wonder": 3, "warehouse": 6, "agora": 9, "university": 9, "bonuses": 3}
    assert (board.layout, len(spaces)) == ("dice-board", 10)
    assert known.items() <= spaces.items()
    assert board.provisional
    green = read(dice, dice.piece("green", "die"))
    assert [spelt(side.emblem) for side in green.parts] == [
        *["compass"] * 2,
        *["tablet"] * 2,
        *["gear"] * 2,
    ]


def test_a_changed_building_reprints_the_boards(pack):
    program = pack('change building "agora"\n  first_prize: 5\n', uses="dice")
    assert [piece.kind.name for piece in printing.pieces(program)] == ["board"] * 7


def test_a_sea_wall_is_drawn_as_a_wall():
    assert scenery.building_for("Sea Wall", ["red"]).name == "a-walls"


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("points 5 if leads_in(red)", "points5 : card > neighbours"),
        ("points 5 if left.leads_in(red)", "points5 *"),
        ("take 2 victory", "victory victory"),
        ("points max(7 - 1 per victory, 0)", "points7 − points1 × victory ≥0"),
    ],
)
def test_icons_tell_a_condition_a_count_of_tokens_and_a_floor(pack, line, shown):
    program = pack(f'card "Well"\n  age: 1\n  colour: blue\n  {line}\n')
    [effect] = read(program, program.piece("Well")).effects
    assert " ".join(sign.icon + sign.text for sign in effect.signs) == shown
