import os
import signal
import socket
from pathlib import Path

import pytest
from playtest.orchard import files, last, orchard

from wondersmith import WondersmithError, load
from wondersmith.editor import workers
from wondersmith.editor.bots import training
from wondersmith.editor.playtest.balance import Options, balance
from wondersmith.editor.playtest.simulation import simulate
from wondersmith.editor.workers import Recipe, hire

FAULTY = """
    tree "Rotten"
      on harvest
        say "{1 / (turn - turn)}"
        if 1 / (turn - turn) > 0
          frost
    """


def figures(summary):
    return summary.to_json() | {"cpu_seconds": 0}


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


def test_workers_play_the_text_that_was_loaded_and_give_the_same_results(monkeypatch, tmp_path):
    def results(count):
        monkeypatch.setenv("WONDERSMITH_CACHE", str(tmp_path / f"cache-{count}"))
        program = orchard('tree "Oak"\n  points 9\nfarm "Delta"\n  points 2')
        Path("extra.wonder").write_text("Half an edit")
        with hire(count) as hired:
            summary = last(simulate(program, 45, 3, 7, ["strong", "random"], workers=hired))
            report = last(balance(program, Options(seed=7), hired))
        return figures(summary), report.to_json(), training.learn(program)

    monkeypatch.setattr(training, "FOR_A_GAME", 40)
    assert results(2) == results(1)


def test_a_worker_with_other_packs_says_so():
    recipe = Recipe.of(orchard())
    other = Recipe(recipe.references, recipe.texts, (("Orchard", "another version"),))
    with pytest.raises(WondersmithError, match="another version of the pack 'Orchard'"):
        other.load()


def test_a_cluster_that_loses_a_worker_gives_the_same_results():
    distributed = pytest.importorskip("distributed")
    program, bots = orchard(), ["greedy", "random"]
    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, silence_logs=50, **settings) as cluster,
        hire(cluster=cluster.scheduler_address) as hired,
    ):
        games = simulate(program, 300, 2, 1, bots, workers=hired)
        assert next(games).games < 300
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        there = figures(last(games))
    assert there["games"] == 300
    assert there == figures(last(simulate(program, 300, 2, 1, bots)))


def test_a_cluster_that_is_not_there_is_an_error(run, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "PATIENCE", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        status, _, err = run(f"simulate {files()[0]} --bot random --cluster {address}")
    assert status == 1 and f"No Dask scheduler answers at '{address}'" in err
