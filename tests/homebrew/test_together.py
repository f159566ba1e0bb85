"""The example packs combine with each other and with the built-in ones, in one order."""

import os
import random
from pathlib import Path

import pytest

from wondersmith import Game, load
from wondersmith.dsl.engine.scenarios import play_checked, run_scenario
from wondersmith.dsl.loader import inspect

EXAMPLES = Path(__file__).parents[2] / "cards" / "examples"
NAMES = (
    "anubis bastet pan submerged-city ransacked-house hold gardeners-guild moneylenders roma-ii"
    " catan black-market consulate stonehenge great-wall tower-of-babel"
)
MECHANICS = [EXAMPLES / name for name in NAMES.split()]
EXPANSIONS = [EXAMPLES / "advisers", EXAMPLES / "back-streets"]
GAMES = int(os.environ.get("HOMEBREW_GAMES", "0"))


def story(program, players, seed):
    game = Game(program, players, seed, narrate=True)
    play_checked(game, seed)
    return game.story, game.score()


def play_many(program, games):
    for players in {program.player_counts[0], program.player_counts[-1]}:
        for seed in range(games):
            game = Game(program, players, seed)
            play_checked(game, seed)
            assert game.score().winners


@pytest.mark.skipif(not GAMES, reason="test_packs.py plays a few; `make homebrew` plays many")
@pytest.mark.parametrize("pack", sorted(EXAMPLES.glob("*/")), ids=lambda path: path.name)
def test_random_games_of_each_example(pack):
    play_many(load(pack), GAMES)


def test_random_games_of_fifteen_mechanics_with_armada():
    play_many(load("armada", *MECHANICS), GAMES or 3)


def test_the_order_in_which_packs_are_given_changes_nothing():
    packs = ["armada", *MECHANICS, *EXPANSIONS]
    orders = [packs, packs[::-1], random.Random(1).sample(packs, len(packs))]
    programs = [load(*order) for order in orders]
    first, *others = [[story(program, n, seed=n) for n in (3, 7)] for program in programs]
    assert others == [first, first]


@pytest.mark.parametrize(("variant", "players"), [("teams", 4), ("free-city", 2), ("base-2e", 5)])
def test_the_examples_play_with_each_variant(variant, players):
    _, score = story(load(variant, *MECHANICS, *EXPANSIONS), players, seed=1)
    assert score.winners


def failures(folder, text, *packs):
    (folder / "tests.wonder").write_text(text)
    program = inspect([*packs, folder / "tests.wonder"])
    program.require_sound()
    [scenario] = [each for each in program.scenarios if each.pack is program.targets[-1]]
    return [str(each) for each in run_scenario(program, scenario).failures]


@pytest.mark.parametrize("order", [("a", "b"), ("b", "a")])
def test_triggers_of_one_moment_run_by_pack_then_line_then_seat(tmp_path, order):
    (tmp_path / "log.wonder").write_text(
        'pack "log"\n  uses: base\nvar heard: list of number\n'
        "procedure note(n: number)\n  heard += n\n"
    )
    for name, number in (("a", 100), ("b", 200)):
        (tmp_path / f"{name}.wonder").write_text(
            f'pack "{name}"\n  uses: log\ncard "{name}"\n  age: 1; colour: blue\n'
            f"  on age_end\n    note({number} + seat(me))\n"
            f"  on age_end\n    note({number} + 10 + seat(me))\n"
        )
    text = """pack "tests"
  uses: a, b
test "order"
  given right.city = "b", "a"; me.city = "b"; left.city = "a"
  when age_end
  then heard is [101, 102, 111, 112, 200, 202, 210, 212]
"""
    assert failures(tmp_path, text, *(tmp_path / f"{name}.wonder" for name in order)) == []


def test_a_turn_resolves_in_the_order_that_the_guide_gives(tmp_path):
    events = ["buy", "build", "chain", "revivals", "losses", "turn_end", "pass_hands"]
    listeners = "".join(
        f'on {event}\n  heard += "{event}" if "{event}" not in heard\n' for event in events
    )
    text = f"""pack "tests"
  uses: base
var heard: list of text
{listeners}
test "order"
  given me.hand = "Baths"; left.city = "Stone Pit", "Altar"; left.hand = "Temple"
  when left.build("Temple"); me.build("Baths")
  then heard is ["{'", "'.join(events)}"]
"""
    assert failures(tmp_path, text) == []


def test_diplomacy_does_not_stop_a_raid(tmp_path):
    text = """pack "tests"
  uses: armada
test "raid"
  players: 5
  given me.diplomacy = 1; me.city = "Barracks"; me.raids = left.left
  when conflicts
  then me.tokens is [1]; left.left.tokens is [-1]; not left.tokens; not right.tokens
"""
    assert failures(tmp_path, text) == []


def test_diplomacy_never_sets_partners_against_each_other(tmp_path):
    text = """pack "tests"
  uses: teams
test "teams"
  given me.diplomacy = 1; left.diplomacy = 1; right.city = "Barracks"
  when conflicts
  then me.tokens is [-1]; right.tokens is [1]; not left.tokens; not left.left.tokens
"""
    assert failures(tmp_path, text) == []


def test_roma_is_immune_to_armadas_taxes_and_to_debt(tmp_path):
    text = """pack "tests"
  uses: armada, roma-ii, back-streets
test "tax"
  given me.wonder = "Roma II B"; me.stages = "Roma II B stage 1"
  when raise_tax(left, 2); losses; right.pay_loss(2)
  then [p.coins for p in players] is [3, 3, 1]; me.debt is 0; not can(me.pay_loss)
"""
    packs = EXAMPLES / "roma-ii", EXAMPLES / "back-streets"
    assert failures(tmp_path, text, *packs) == []


def test_only_the_owner_sees_the_card_under_stonehenge():
    owner = {"wonder": "Stonehenge B", "stages": 1, "hand": ["Palace"]}
    owner["city"] = ["Brickyard", "Clay Pool", "Loom"]
    game = Game.from_table(
        load(EXAMPLES / "stonehenge"), {"players": [owner, {}, {}]}, narrate=True
    )
    game.play(next(move for move in game.moves(0) if move.action == "stage"))
    for told in (game.view, game.story_for):
        assert ["Palace" in str(told(seat)) for seat in range(3)] == [True, False, False]


def test_catan_exchanges_what_a_law_makes_endless(tmp_path):
    text = """pack "tests"
  uses: catan, tower-of-babel
test "plenty"
  given in_force = "Plenty"; me.wonder = "Catan A"; me.hand = "Palace"
  given me.city = "Stone Pit", "Mine", "Ore Vein", "Clay Pool", "Lumber Yard", "Caravansery"
  then can(me.build("Palace"))
"""
    assert failures(tmp_path, text, EXAMPLES / "catan", EXAMPLES / "tower-of-babel") == []
