"""Built-in packs together: those that play, those that are refused, and Armada's tables."""

from pathlib import Path

import pytest

from wondersmith import Game, WondersmithError, load
from wondersmith.dsl.engine.scenarios import play_checked, run_scenario
from wondersmith.dsl.loader import inspect
from wondersmith.dsl.syntax.formatter import format_text
from wondersmith.editor.playing.words import score_sheet

HERE = Path(__file__).parent
HARBOUR = HERE.parent / "samples" / "harbour.wonder"


@pytest.mark.parametrize("pack", sorted(HERE.glob("*.wonder")), ids=lambda path: path.stem)
def test_a_combination_passes_its_scenarios_and_plays(pack):
    program = inspect([pack], tests=True)
    assert [str(error) for error in program.errors] == []
    assert program.scenarios
    outcomes = [run_scenario(program, scenario) for scenario in program.scenarios]
    assert [f"{o.scenario.name}: {failure}" for o in outcomes for failure in o.failures] == []
    play_checked(Game(program, seed=1), 1)
    for file, text in program.targets[0].files.items():
        assert format_text(text, file, program.respelt.get(file)) == text


def test_armada_plays_with_a_pack_that_knows_nothing_of_it():
    game = Game(load("armada", HARBOUR), 5, seed=1)
    play_checked(game, 1)
    assert game.score().winners


@pytest.mark.parametrize(
    ("packs", "reason"),
    [
        (
            ["teams", "free-city"],
            "'free-city' is for 2 players and 'teams' is for 4, 6 or 8 players",
        ),
        (["leaders", "dice"], "different games"),
        (["armada", "dice"], "different games"),
    ],
)
def test_packs_that_cannot_work_together_are_refused(packs, reason):
    [error] = inspect(packs).errors
    assert reason in error.message


@pytest.mark.parametrize(
    ("packs", "counts"),
    [
        ("cities teams", (4, 6, 8)),
        ("cities armada", (3, 4, 5, 6, 7)),
        ("cities edifice", (3, 4, 5, 6, 7)),
        ("cities-2e teams", (4, 6)),
    ],
)
def test_only_the_first_edition_of_cities_seats_eight(packs, counts):
    program = load(*packs.split())
    assert (program.player_counts, program.diagnostics) == (counts, [])


OWN_LEADERS = """pack "Leaders"
  uses: base
deck "Leaders"
  draft: 0
colour "black"
"""


def test_a_designers_own_folder_keeps_a_name_that_a_built_in_pack_has_since_taken(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    Path("leaders").mkdir()
    Path("leaders/pack.wonder").write_text(OWN_LEADERS)
    assert [pack.built_in for pack in load("leaders").targets] == [False]


def test_so_does_a_file_beside_the_pack_that_uses_it(tmp_path):
    (tmp_path / "leaders.wonder").write_text(OWN_LEADERS)
    (tmp_path / "more.wonder").write_text('pack "More"\n  uses: leaders\n')
    [more] = load(tmp_path / "more.wonder").targets
    assert [pack.built_in for pack in more.uses] == [False]


def test_a_file_of_that_name_can_use_the_built_in_pack(tmp_path):
    (tmp_path / "leaders.wonder").write_text('pack "More"\n  uses: leaders\n')
    [more] = load(tmp_path).targets
    assert [pack.built_in for pack in more.uses] == [True]


@pytest.mark.parametrize("players", [3, 5, 7])
def test_teams_refuse_an_odd_table(players):
    with pytest.raises(WondersmithError, match=f"for 4 or 6 players, not {players}"):
        Game(load("armada", "teams"), players)


@pytest.fixture(scope="module")
def armada():
    return load("armada")


def seated(program, first):
    return Game.from_table(program, {"players": [first, {}, {}]})


def test_a_move_names_its_fleet_and_its_stage(armada):
    city = ["Sawmill", "Lumber Yard", "Press"]
    first = {"wonder": "Siracusa Day", "shipyard": "Shipyard 1", "city": city, "hand": ["Palace"]}
    pay = {"bank": 0, "left": 0, "right": 0}
    assert [move.to_json() for move in seated(armada, first).moves(0)] == [
        {"action": "stage", "card": "Palace", "stage": 3, "pay": pay},
        {"action": "stage", "card": "Palace", "stage": 3, "fleet": "red", "pay": pay},
        {"action": "discard", "card": "Palace"},
        {"action": "discard", "card": "Palace", "fleet": "yellow"},
    ]


def test_a_table_keeps_and_scores_armadas_keys(armada):
    first = {
        "wonder": "Siracusa Day",
        "stages": [2],
        "shipyard": "Shipyard 3",
        "fleets": {"red": 1, "yellow": 0, "blue": 3, "green": 2},
        "islands": ["Inhabited Island"],
        "naval_tokens": [3, -2],
        "hand": ["Altar"],
    }
    game = seated(armada, first)
    assert first.items() <= game.table()["players"][0].items()
    scored = {row: points for row, points in game.score().rows[0].items() if points}
    assert scored == {"treasury": 1, "wonder": 3, "civilian": 4, "naval": 1, "islands": 3}


def test_a_table_explores_among_the_islands_that_it_does_not_show(armada):
    names = [each.name for each in armada.pieces if each.kind.name == "island"][:9]
    game = seated(armada, {"hand": ["Dry Hold"], "fleets": {"green": 1}, "islands": names[:7]})
    for wanted in ({"action": "build"}, {"action": "advance", "fleet": "green"}):
        game.play(next(move for move in game.moves() if wanted.items() <= move.to_json().items()))
    assert {move.to_json().get("island") for move in game.moves()} == {*names[7:], None}


def test_a_free_city_table_resumes_without_a_second_draw():
    program = load("free-city")
    table = Game(program, seed=1).table()
    assert [len(player["hand"]) for player in table["players"]] == [8, 7, 0]
    assert Game.from_table(program, table).table() == table


def test_partners_see_each_others_hands_and_no_others():
    players = Game(load("teams"), 4).view(2)["players"]
    assert [None not in player["hand"] for player in players] == [False, False, True, True]


def test_a_team_game_shows_each_teams_total_and_names_partners():
    seats = zip(["Gizah A", "Rhodos A", "Ephesos A", "Babylon A"], [3, 6, 12, 0], strict=True)
    table = {"players": [{"wonder": wonder, "coins": coins} for wonder, coins in seats]}
    game = Game.from_table(load("teams"), table, resume=False)
    assert game.score().to_json()["teams"] == [
        {"seats": [0, 1], "total": 1 + 2},
        {"seats": [2, 3], "total": 4 + 0},
    ]
    *_, total, partners, _, team_total, _, _ = (
        " ".join(line.split()) for line in score_sheet(game)
    )
    assert (total, team_total) == ("Total 1 2 4 0", "Team total 3 3 4 4")
    assert partners == "Partner " + " ".join(game.ask("label", seat) for seat in (1, 0, 3, 2))


def test_a_game_without_teams_lists_none(armada):
    assert "teams" not in Game(armada).score().to_json()
