"""Every word of `base` has a scenario test, a sentence and an icon."""

from pathlib import Path

import pytest
from toys import checked

from wondersmith import Game
from wondersmith.dsl.engine.scenarios import play_checked, run_scenario
from wondersmith.dsl.loader import inspect
from wondersmith.dsl.text import wording
from wondersmith.editor.printing.artwork import find_icon
from wondersmith.editor.printing.reading import read

WORDS = inspect([Path(__file__).with_name("words")])


def used(lines):
    return {each for line in lines for each in (line.subject, *used(line.children))}


def test_the_pack_is_sound():
    assert [str(each) for each in WORDS.diagnostics if each.severity == "error"] == []


@pytest.mark.parametrize("scenario", WORDS.scenarios, ids=lambda scenario: scenario.name)
def test_scenario(scenario):
    assert [str(each) for each in run_scenario(WORDS, scenario).failures] == []


def test_each_word_is_on_a_base_piece_or_on_one_that_a_scenario_names():
    tests = " ".join(
        step.text
        for line in WORDS.targets[0].lines
        if line.word == "test"
        for step in line.children
    )
    tested = [p for p in WORDS.everything if p.pack.built_in or f'"{p.title}"' in tests]
    assert set(WORDS.words) - used(line for p in tested for line in p.effects.printed) == set()


def test_each_word_has_a_sentence_and_a_comment():
    assert [word.name for word in WORDS.words if not (word.says and word.doc)] == []


def test_no_icon_is_spelt_out_by_mistake():
    """A short name that is no icon's would print as a sign, as "+" does."""
    declared = [*WORDS.words, *WORDS.rules, *WORDS.procedures]
    shown = [each.shows for each in declared] + [each["shows"] for each in WORDS.countable]
    names = {item.partition(":")[0] for shows in shown for item in shows.split()}
    names.remove("produce")  # It shows its resources alone.
    assert [name for name in names if name[0].isalpha() and not find_icon(name)] == []


def test_each_line_is_drawn_in_icons():
    faces = [
        read(WORDS, piece) for piece in WORDS.pieces_of(WORDS.targets[0]) if piece.effects.lines
    ]
    assert [str(fault) for face in faces for fault in face.faults] == []
    assert [each.sentence for face in faces for each in face.effects if not each.signs] == []


@pytest.mark.parametrize(
    ("card", "sentence"),
    [
        ("Levy", "Your opponents lose 1 coin per victory token of their own."),
        ("Foreman", "Pay 1 resource less for green cards."),
        ("Archive", "2 points per red card you have, up to 5."),
        ("Lineage", "Whenever you build a card by a chain, take 2 coins."),
    ],
)
def test_sentence(card, sentence):
    assert wording.sentences(WORDS.piece(card)) == [sentence]


def test_a_card_with_text_and_no_effect_is_marked():
    assert [piece.title for piece in WORDS.pieces if not piece.simulated] == ["Daydream"]
    [warning] = [each for each in WORDS.diagnostics if each.code == "not-simulated"]
    assert "'Daydream'" in warning.message


@pytest.mark.parametrize("players", [3, 7])
def test_the_words_play_together(players):
    for seed in range(3):
        game = Game(WORDS, players, seed)
        play_checked(game, seed)
        assert game.over


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            'card "A"\n  age: 1\n  colour: red\n  needs: 2 military',
            "'A' needs 'military', which is a line of the score sheet.",
        ),
        (
            'deck "Gods"\ndeck_card "A"\n  deck: gods',
            "The deck 'Gods' has 1 card, too few to deal 4 to each player.",
        ),
        (
            'colour "teal"\n  extra_cards: 1',
            "The teal draw of Age 1 takes 3 cards, but has only 0.",
        ),
    ],
)
def test_a_likely_mistake_is_named(tmp_path, text, message):
    (tmp_path / "a.wonder").write_text(text)
    assert any(message in each.message for each in inspect([tmp_path]).diagnostics)


def test_two_decks_of_one_name_are_named_with_the_way_to_share_one():
    packs = [f'pack "{name}"\n  uses: base\ndeck "Gods"\n  draft: 0\n' for name in "AB"]
    [warning] = checked(*packs).diagnostics
    assert "'A' and 'B' each have a deck 'Gods'" in warning.message
    assert "add 'A' to the 'uses' of 'B'" in warning.message
