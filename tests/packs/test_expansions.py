"""The official expansions from outside: designers' packs, tables and stored games."""

from pathlib import Path

import pytest

from wondersmith import Game, load
from wondersmith.dsl.engine.scenarios import play_checked
from wondersmith.dsl.stored import read_records


def scored(program, first, **table):
    """The rows in which the first of three seats has points. It has no coins."""
    players = [{"coins": 0} | first, {}, {}]
    game = Game.from_table(program, table | {"players": players}, resume=False)
    return {row: points for row, points in game.score().rows[0].items() if points}


def pack(folder, text):
    (folder / "pack.wonder").write_text(text)
    return folder / "pack.wonder"


THALES = """pack "Sages"
  uses: leaders
deck_card "Thales"
  deck: leaders
  cost: 2 coins
  points 2 per grey
"""


def test_a_new_leader_is_drafted_with_the_official_ones(tmp_path):
    program = load(pack(tmp_path, THALES))
    assert program.diagnostics == []
    tables = [Game(program, 7, seed).table() for seed in range(8)]
    drafted = {name for table in tables for seat in table["players"] for name in seat["draft_hand"]}
    assert "Thales" in drafted
    assert {program.piece(name).pack.name for name in drafted} == {"Sages", "leaders"}
    assert scored(program, {"recruits": ["Thales", "Sappho"], "city": ["Loom"]}) == {"leaders": 4}


# Its deck, colour, words and rules have names that the built-in packs also use.
OWN_NAMES = """pack "Mine"
  uses: base
deck "Leaders"
  draft: 0
colour "black"
deck_card "Thales"
  deck: leaders
  points 2
effect mask
  says "1 point"
  points 1
rule team(p: player) = 4
rule undefeated = 3
card "Den"
  age: 1
  colour: black
  mask
  points undefeated + team(me)
"""


@pytest.mark.parametrize("official", [[], ["leaders", "cities"]], ids=["alone", "with-official"])
def test_a_pack_keeps_its_own_leaders_and_black_cards(tmp_path, official):
    program = load(pack(tmp_path, OWN_NAMES), *official)
    first = {"recruits": ["Thales"], "city": ["Den"]}
    assert scored(program, first) == {"leaders": 2, "black": 1 + 3 + 4}
    game = Game(program, 3, seed=1)
    play_checked(game, 1)
    assert game.score().teams == []


def test_own_and_official_rows_of_one_name_add_up(tmp_path):
    program = load(pack(tmp_path, OWN_NAMES), "leaders", "cities")
    first = {"recruits": ["Thales", "Darius"], "city": ["Den", "Capitol"]}
    assert scored(program, first) == {"leaders": 2 + 2, "black": 8 + 8}


def test_a_table_keeps_and_scores_recruits_debt_and_diplomacy():
    program = load("leaders", "cities")
    first = {"recruits": ["Cleopatra", "Euclid"], "debt": 2, "diplomacy": 1}
    assert scored(program, first) == {"leaders": 5, "science": 1, "debt": -2}
    table = Game.from_table(program, {"players": [first, {}, {}]}, resume=False).table()
    assert first.items() <= table["players"][0].items()


def test_a_table_scores_an_entombed_leader_and_a_copied_one():
    program = load("leaders", "wonder-pack")
    tomb = {"wonder": "Abu Simbel B", "stages": 1, "entombed": {"Abu Simbel B stage 1": ["Caesar"]}}
    assert scored(program, tomb) == {"wonder": 2 * 5}
    copy = {"city": ["Courtesans Guild"], "imitations": ["Cleopatra"]}
    assert scored(program, copy) == {"leaders": 5}


def test_a_table_scores_rewards_and_the_debts_of_projects():
    first = {"city": ["Altar"], "rewards": ["Amphitheater"], "project_debts": [-3]}
    assert scored(load("edifice"), first, age=3) == {"civilian": 2, "edifice": 1 - 3}


def test_a_game_stored_before_babylons_correction_opens_and_says_where_it_parts():
    [replay] = read_records(Path(__file__).parent / "babylon-before-the-correction.record")
    assert len(list(replay.game.history())) == 3
    assert "3 of its 5 moves" in replay.parting.message
    assert "'revive Loom'" in replay.parting.message
