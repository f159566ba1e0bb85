import os
import pickle
import signal
import socket
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import psutil
import pytest
from playtest.orchard import RULES, files, last, orchard

from wondersmith import WondersmithError
from wondersmith.editor.bots import training
from wondersmith.editor.playtest.balance import Options, balance
from wondersmith.editor.playtest.simulation import simulate
from wondersmith.editor.workers import cluster, hire
from wondersmith.editor.workers.program_text import ProgramText


def figures(summary):
    return summary.to_json() | {"cpu_seconds": 0, "engine": ""}


def workers_of(process):
    return [each for each in process.children() if "spawn_main" in " ".join(each.cmdline())]


def test_a_killed_worker_costs_only_time():
    program, bots = orchard(), ["greedy", "random"]
    with hire(2, engine="python") as hired:
        games = simulate(program, 400, 2, 1, bots, workers=hired)
        assert next(games).games < 400
        workers_of(psutil.Process())[0].kill()
        assert figures(last(games)) == figures(last(simulate(program, 400, 2, 1, bots)))


def test_a_killed_parent_leaves_no_children():
    script = (
        "from wondersmith import load; from wondersmith.editor.workers import hire\n"
        "from wondersmith.editor.playtest.simulation import simulate\n"
        "with hire(2, engine='python') as hired:\n"
        f"  for _ in simulate(load({files()[0]!r}), 10**9, bots=['greedy'], workers=hired):\n"
        "    print(flush=True)"
    )
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", script], **quiet) as parent:
        parent.stdout.readline()
        children = workers_of(psutil.Process(parent.pid))
        parent.kill()
        # The pipe closes when the last process that has inherited it ends.
        parent.communicate(timeout=60)
    assert len(children) == 2


def test_what_a_windows_client_sends_loads_here():
    path = PureWindowsPath(r"C:\Users\Zoë\orchard.wonder")
    sent = pickle.dumps(ProgramText.from_files([path], {path: RULES}))
    assert b"Path" not in sent
    assert pickle.loads(sent).load().fingerprints() == orchard().fingerprints()


def test_workers_play_the_text_that_was_loaded_and_give_the_same_results(monkeypatch, tmp_path):
    def results(count, engine):
        monkeypatch.setenv("WONDERSMITH_CACHE", str(tmp_path / f"cache-{count}{engine}"))
        program = orchard('tree "Oak"\n  points 9\nfarm "Delta"\n  points 2')
        Path("extra.wonder").write_text("Half an edit")
        with hire(count, engine=engine) as hired:
            summary = last(simulate(program, 45, 3, 7, ["strong", "random"], workers=hired))
            report = last(balance(program, Options(seed=7, precision=3), hired))
        return figures(summary), report.to_json() | {"engine": ""}, training.learn(program).by_key

    monkeypatch.setattr(training, "FOR_A_GAME", 40)
    assert results(1, "native") == results(3, "native") == results(2, "python")


def test_a_worker_with_other_packs_says_so():
    text = ProgramText.of(orchard())
    other = ProgramText(text.references, text.texts, (("Orchard", "another version"),))
    with pytest.raises(WondersmithError, match="another version of the pack 'Orchard'"):
        other.load()


def test_a_cluster_that_loses_a_worker_gives_the_same_results():
    distributed = pytest.importorskip("distributed")
    program, bots = orchard(), ["greedy", "random"]
    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, silence_logs=50, **settings) as local,
        hire(cluster=local.scheduler_address) as hired,
    ):
        games = simulate(program, 3000, 2, 1, bots, workers=hired)
        assert next(games).games < 3000
        os.kill(local.workers[0].pid, signal.SIGKILL)
        there = figures(last(games))
    assert there["games"] == 3000
    assert there == figures(last(simulate(program, 3000, 2, 1, bots)))


def test_a_cluster_that_is_not_there_is_an_error(run, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "PATIENCE", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        status, _, err = run(f"simulate {files()[0]} --bot random --cluster {address}")
    assert status == 1 and f"No Dask scheduler answers at '{address}'" in err
