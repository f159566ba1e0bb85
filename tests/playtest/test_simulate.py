import sys
from pathlib import Path

import pytest
from playtest.orchard import files, last

from wondersmith import load
from wondersmith.editor.playtest.simulation import simulate

FAULTY = """
    tree "Rotten"
      on harvest
        say "{1 / (turn - turn)}"
        if 1 / (turn - turn) > 0
          frost
    """
BY_ZERO = "var n = 0\non harvest\n  n = 1 / n"


def test_the_json_adds_up(run):
    status, found, _ = run("simulate base --games 30 --players 4 --bot greedy,random --json")
    assert (status, found["games"]) == (0, 30)
    assert [seat["bot"] for seat in found["seats"]] == ["greedy", "random", "random", "random"]
    assert sum(seat["win_rate"] for seat in found["seats"]) == pytest.approx(1, abs=0.001)
    assert sum(found["rows"].values()) == pytest.approx(found["mean_score"], abs=0.05)
    assert found["mean_winning_score"] > found["mean_score"] and found["cpu_seconds"] > 0
    assert sum(board["games"] for board in found["boards"]) == 30 * 4
    assert all(b["low"] <= b["win_rate"] <= b["high"] for b in found["boards"])


def test_scores_are_those_that_the_rules_give(run):
    names = " ".join(files("amend sale_price = 10"))
    status, out, _ = run(f"simulate {names} --games 8 --players 2 --bot greedy")
    rows = [line.split() for line in out.splitlines()]
    # Selling beats every tree, so everybody sells three and all games are tied.
    assert status == 0 and ["Sales", "30.0"] in rows and ["Fruit", "0.0"] in rows
    assert [row[2] for row in rows if row[1:2] == ["greedy"]] == ["50.0%", "50.0%"]


def test_partners_share_their_result_and_a_neutral_seat_has_none():
    teams = last(simulate(load("teams"), 20, 4, bots=["random"])).to_json()
    rates = [seat["win_rate"] for seat in teams["seats"]]
    assert rates[0] == rates[1] == pytest.approx(1 - rates[2])
    pair = last(simulate(load("free-city"), 10, 2, bots=["random"])).to_json()
    assert len(pair["seats"]) == 2 and sum(board["games"] for board in pair["boards"]) == 20


def test_a_failed_game_is_reported_with_a_record_that_replays_it(run):
    status, found, err = run(f"simulate {' '.join(files(FAULTY))} --games 40 --bot random --json")
    assert status == 1 and found["games"] and found["failed"]
    assert found["games"] + found["failed"] == 40
    (record,) = Path().glob("failed-game-*")
    assert f"wondersmith replay {record}" in err
    status, _, again = run(f"replay {record}")
    assert status == 1 and "divides by zero" in again and "extra.wonder" in again


@pytest.mark.parametrize(
    ("flags", "status", "said"),
    [
        ("--bot clever", 1, "no bot called 'clever'"),
        ("--bot random,random,random --players 2", 1, "3 bots are named"),
        ("--players 9", 1, "not 9"),
        ("--games 0", 2, "--games"),
        ("--workers 0", 2, "--workers"),
    ],
)
def test_bad_requests_are_refused(run, flags, status, said):
    found = run(f"simulate {files()[0]} {flags}")
    assert found[0] == status and said in found[2]


def test_both_engines_give_the_same_figures_and_say_which_played(run):
    line = "simulate base --games 3 --bot strong,greedy,random --json --workers 1"
    native, python = run(line)[1], run(f"{line} --engine python")[1]
    assert (native["engine"], python["engine"]) == ("native", "python")
    assert native | {"engine": "python", "cpu_seconds": python["cpu_seconds"]} == python


def test_a_machine_without_the_native_engine_is_told_so(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "wasmtime", None)
    monkeypatch.delitem(sys.modules, "wondersmith.dsl.native.sandbox", raising=False)
    monkeypatch.delattr("wondersmith.dsl.native.sandbox", raising=False)
    status, _, err = run(f"simulate {files()[0]} --bot random")
    assert status == 1 and "cannot run here" in err and "--engine python" in err


@pytest.mark.parametrize("command", ["simulate --bot random", "simulate", "balance", "train"])
def test_a_runaway_ends_the_run_at_its_line(run, command):
    names = " ".join(files('tree "Weed"\n  on harvest\n    while yes\n      say "Again."'))
    status, _, err = run(f"{command} {names}")
    (record,) = Path().glob("failed-game-*")
    assert status == 1 and "extra.wonder:5" in err and "limit" in err
    assert "extra.wonder:5" in run(f"replay {record}")[2]


@pytest.mark.parametrize("command", ["simulate --bot greedy --games 5000", "train", "balance"])
def test_a_run_whose_games_all_fail_ends_with_the_fault(run, command):
    status, out, err = run(f"{command} {' '.join(files(BY_ZERO))}")
    assert status == 1 and "divides by zero" in err and "practised" not in out
    assert "simulate" not in command or "Every game failed" in err
    assert "5000 games failed" not in err
