"""A suggested value never leaves a card whose own words say something else."""

import pytest

from wondersmith.editor.playtest.balance.report import Suggestion
from wondersmith.editor.workspace.suggestions import applied

CARD = 'card "Inn"\n  cost: 5 coins\n  text: "{}"\n  points 5  # Was 5.\n  coins 3\n'


def suggestion(text, line, new):
    before = text.split("\n")[line - 1]
    after = before.replace("5", str(new), 1)
    return Suggestion("pack.wonder", line, before, after, 5, new, None, "fair")


def test_a_suggestion_is_quoted_without_its_comment():
    assert suggestion(CARD, 4, 2).quoted == ("points 5", "points 2")


def test_the_number_is_followed_in_the_cards_own_text():
    text = CARD.format("Worth 5, and 3 of your 15 coins.")
    expected = CARD.format("Worth 2, and 3 of your 15 coins.").replace("points 5", "points 2")
    assert applied(suggestion(text, 4, 2), text).text == expected


@pytest.mark.parametrize(("words", "new"), [("Five points.", 2), ("5 for 5.", 2), ("5 points.", 1)])
def test_a_text_that_cannot_follow_becomes_a_comment(words, new):
    text = CARD.format(words)
    after, note = applied(suggestion(text, 4, new), text)
    assert after == text.replace("text:", "# text:").replace("points 5 ", f"points {new} ")
    assert "comment" in note


def test_a_new_cost_leaves_the_text_alone():
    text = CARD.format("5 points.")
    assert applied(suggestion(text, 2, 2), text) == (text.replace("5 coins", "2 coins"), "")
