"""Lines that look at the figure they change, and triggers that set themselves off."""

import pytest
from toys import toy

from wondersmith import Game

UNDERDOG = "shields 2 if strength < left.strength"


def card(name, *lines, colour="blue"):
    return f'card "{name}"\n  age: 1\n  colour: {colour}\n' + "".join(f"  {x}\n" for x in lines)


def table(text, *cities):
    players = [{"city": city, "hand": ["Altar"]} for city in (*cities, [], [], [])[:3]]
    return Game.from_table(toy(text), {"players": players})


@pytest.mark.parametrize(
    ("cities", "strengths"),
    [
        ([["U"], ["Barracks"]], [2, 1, 0]),
        ([["U", "Stockade"], ["Barracks"]], [1, 1, 0]),
        # Each compares the shields without any of the cards: 0 with 0, 0 with 1, and 1 with 0.
        ([["U"], ["U"], ["U", "Barracks"]], [0, 2, 1]),
        ([["U"] * 9, ["U"] * 9 + ["Barracks"], ["U"] * 9], [18, 1, 0]),
    ],
)
def test_a_line_sees_the_figure_without_such_lines(cities, strengths):
    game = table(card("U", UNDERDOG), *cities)
    assert [game.ask("strength", seat) for seat in range(3)] == strengths


def test_a_line_that_comes_to_an_end_sees_the_others_like_it():
    game = table(card("E", "shields 1 if left.strength > 0"), ["E"], ["E"], ["Barracks"])
    assert [game.ask("strength", seat) for seat in range(3)] == [1, 1, 1]


def test_a_count_of_shields_sees_the_lines_that_are_not_circular():
    text = card("D", "shields 1 per shield") + card("R", "shields 1 per red")
    assert table(text, ["D", "R", "Barracks"]).ask("strength", 0) == 4


def test_production_may_depend_on_production():
    text = card("M", "produce wood if has(1 stone)") + card("T", "points 1 per wood")
    game = table(text, ["M", "T", "Stone Pit"], ["M", "T"])
    assert [rows["civilian"] for rows in game.score().rows] == [1, 0, 0]


def test_points_may_depend_on_the_total():
    game = table(card("B", "points 5 if total(me) < 3"), ["B"], ["B", "Baths"])
    assert game.score().totals == [1 + 5, 1 + 3, 1]


def test_a_house_rule_may_look_at_what_it_changes():
    game = table("amend strength(p) += 1 if p.strength < p.left.strength", [], ["Barracks"])
    assert [game.ask("strength", seat) for seat in range(3)] == [1, 1, 0]


def coins_after_selling(text, *cities):
    game = table(text, *cities)
    for seat in range(3):
        game.play(next(move for move in game.moves(seat) if move.action == "discard"))
    return [game.ask("coins", seat) for seat in range(3)]


@pytest.mark.parametrize(
    ("lines", "coins", "warns"),
    [
        (["on gain", "  coins 1"], 3 + 3 + 1, False),
        (["on gain if has(1 blue)", "  coins 1"], 3 + 3 + 1, False),
        (["instead of gain", "  coins 5"], 3 + 5, False),
        (["on gain if coins < 9", "  coins 1"], 9, True),
        (["on gain if coins > 0", "  coins 1"], 3 + 3 + 101, True),
    ],
)
def test_a_trigger_that_sets_itself_off(lines, coins, warns):
    assert coins_after_selling(card("G", *lines), ["G"])[0] == coins
    assert ("loop" in {each.code for each in toy(card("G", *lines)).diagnostics}) == warns


def test_queued_work_remembers_what_set_it_off():
    text = card("S", "on sell", "  lose 1") + card("L", "on lose", "  lose 1")
    assert coins_after_selling(text, ["S", "L"])[0] == 3 + 3 - 1 - 1


@pytest.mark.parametrize("text", ["rule f = g + 1\nrule g = f", "on gain\n  gain(me, 1)"])
def test_a_loop_without_a_meaning_is_named(text):
    assert {each.code for each in toy(text).diagnostics} == {"loop"}
