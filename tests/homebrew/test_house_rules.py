"""Lines at the left margin that hold for each player."""

import pytest
from toys import assert_scenarios_pass, checked

from wondersmith import Game

RULES = {
    "me, in a trigger that nobody sets off": (
        "on age_end\n  gain(me, 1 + seat(me))",
        "when age_end\n  then me.coins is 4; me.left.coins is 5; me.right.coins is 6",
    ),
    "a word in such a trigger, with a condition on each player": (
        "on age_end if coins > 4\n  coins 2",
        "given me.coins = 5\n  when age_end\n  then me.coins is 7; me.left.coins is 3",
    ),
    "a word in a player's trigger": (
        "on build(card) if card.colour is red\n  coins 1 per red",
        'given move "Stockade" to me.city\n'
        '  when build(me, "Stockade")\n  then me.coins is 4; me.left.coins is 3',
    ),
    "a trigger on others": (
        "on build(card) by neighbours\n  coins 2",
        'given move "Altar" to me.city\n'
        '  when build(me, "Altar")\n  then me.coins is 3; me.left.coins is 5; me.right.coins is 5',
    ),
    "a lasting word": (
        "shields 1 per blue",
        'given move "Altar" to me.city\n'
        '  when build(me, "Altar")\n  then me.strength is 1; me.left.strength is 0',
    ),
    "a lasting word about places": (
        "discount raw from left",
        "then price(me, me.left, wood) is 1; price(me, me.right, wood) is 2\n"
        "  then price(me.left, me.right, wood) is 1",
    ),
    "points": (
        "points 2 per red",
        'given move "Stockade" to me.city\n'
        '  when build(me, "Stockade")\n  then total(me) is 3; total(me.left) is 1',
    ),
    "an allowance of each player's own": (
        "free_build once per age",
        'given move "Baths" to me.hand; move "Altar" to me.left.hand\n'
        "  given spend has_free_build(me)\n"
        "  then not me.has_free_build; me.left.has_free_build",
    ),
}


@pytest.mark.parametrize("name", RULES)
def test_a_house_rule_holds_for_each_player(name):
    rule, steps = RULES[name]
    assert_scenarios_pass(f'{rule}\n\ntest "it"\n  players: 3\n  {steps}\n')


@pytest.mark.parametrize("players", [3, 7])
def test_they_play_together_at_any_table(players):
    program = checked("\n\n".join(rule for rule, _ in RULES.values()))
    game = Game(program, players, seed=1)
    while not game.over:
        game.play(game.moves(game.waiting[0])[0])
    assert len(game.score().totals) == players


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('card "A"\n  age: 1\n  colour: red\n\nshields 1', "belongs to a piece: indent it"),
        ("coins 1", "happens once"),
        ("on age_end\n  shields 1", "cannot stand inside a trigger"),
        ("on age_end\n  gain(me, tow)", "There is no word 'tow'"),
    ],
)
def test_what_cannot_be_a_house_rule_says_why(text, words):
    (error,) = checked(text).errors
    assert words in error.message
