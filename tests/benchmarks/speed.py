"""`make bench`: games per CPU-second beside the last release, memory, and the time to check.

Name any of checking, games, runaways and memory to run only those.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil

from wondersmith.dsl.loader import inspect

sys.path.insert(0, str(Path(__file__).parents[1]))
from benchmarks import release

HARBOUR = Path(__file__).parents[1] / "samples" / "harbour.wonder"
COMMAND = Path(sys.executable).with_name("wondersmith")
CARD = """
card "Card {n}"
  age: {age}
  colour: yellow
  cost: {stone} stone + 1 coin
  points {n} per red in neighbours up to 5
  on build(card) if card.colour is blue
    coins {stone}
"""
# Plays as many games as each line says, and answers with their CPU-seconds.
PLAYER = """
import sys
from wondersmith import load
from wondersmith.editor.playtest.simulation import simulate
from wondersmith.editor.playtest.workers import hire
packs, bot, *engine = sys.argv[1:]
program = load(*packs.split())
with hire(1, None, *engine) as workers:
    for seed, games in enumerate(sys.stdin):
        *_, summary = simulate(program, int(games), 4, seed, [bot], workers=workers)
        print(summary.cpu_seconds)
"""
#: Packs, bot, and games in a turn of the Python engines. The native one plays 25 times as many.
RACES = [
    ("base", "random", 200),
    ("base", "strong", 10),
    ("armada", "random", 70),
    ("dice", "random", 70),
    ("leaders cities", "random", 70),
]
TURNS = 6


def cold_check(pack):
    """Seconds on the clock and peak megabytes of one `wondersmith check`."""
    start = time.perf_counter()
    subprocess.run([COMMAND, "check", pack], check=True, capture_output=True)
    return time.perf_counter() - start, resource.getrusage(
        resource.RUSAGE_CHILDREN
    ).ru_maxrss / 1024


def check_after_an_edit(points):
    text = HARBOUR.read_text("utf-8").replace("points 9", f"points {points}")
    start = time.perf_counter()
    inspect([HARBOUR], {HARBOUR: text}).require_sound()
    return time.perf_counter() - start


def checking():
    # Children first: a child's peak memory counts what this process held when it was started.
    print(f"check Harbour, cold: {median(cold_check(HARBOUR)[0] for _ in range(5)):.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        for size in (150, 1500):
            pack = Path(folder, f"{size}.wonder")
            cards = (CARD.format(n=n, age=n % 3 + 1, stone=n % 4 + 1) for n in range(size))
            pack.write_text("".join(cards))
            print("check {} cards, cold: {:.2f} s, {:.0f} MB".format(size, *cold_check(pack)))
    again = median(check_after_an_edit(points) for points in range(11))
    print(f"check Harbour, after an edit: {again * 1000:.0f} ms")
    times = [first_game(points) for points in range(7)]
    print(f"Harbour, from an edit to the first native game: {median(times):.2f} s")


def first_game(points):
    from wondersmith.editor.playtest.simulation import simulate

    text = HARBOUR.read_text("utf-8").replace("points 9", f"points {points}")
    start = time.perf_counter()
    next(simulate(inspect([HARBOUR], {HARBOUR: text}), 1, bots=["random"]))
    return time.perf_counter() - start


def games():
    """The engines take turns, so that a busy moment slows each alike. The first turn warms up."""
    for packs, bot, size in RACES:
        sides = {"native": (release.start(PLAYER, packs, bot, "native", released=False), 25 * size)}
        sides["Python"] = release.start(PLAYER, packs, bot, "python", released=False), size
        if " " not in packs:
            sides["release"] = release.start(PLAYER, packs, bot), size
        turns = [
            {n: float(release.ask(*side)) for n, side in sides.items()} for _ in range(TURNS + 1)
        ]
        rates = {n: TURNS * sides[n][1] / sum(turn[n] for turn in turns[1:]) for n in sides}
        gain = rates["native"] / rates.get("release", rates["Python"])
        told = ", ".join(f"{name} {rate:,.0f}" for name, rate in rates.items())
        print(
            f"{packs}, {bot}, 4 players, games per CPU-second: {told}: {gain:.0f} times", flush=True
        )
        for process, _ in sides.values():
            process.communicate()


def runaways():
    """Each is made to burn time or memory in play, and `simulate` must stop it at its line."""
    from engine.test_runaways import PRELUDE, RUNAWAYS

    slowest = largest = (0, "")
    with tempfile.TemporaryDirectory() as folder:
        for name, (text, _) in RUNAWAYS.items():
            Path(folder, "pack.wonder").write_text(PRELUDE + text)
            start, command = time.perf_counter(), [COMMAND, "simulate", "pack.wonder"]
            with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as run:
                said, (_, _, usage) = run.stderr.read(), os.wait4(run.pid, 0)
            assert "# here" in said, said
            slowest = max(slowest, (round(time.perf_counter() - start, 1), name))
            largest = max(largest, (usage.ru_maxrss // 1024, name))
    print(f"{len(RUNAWAYS)} runaways: most seconds {slowest}, most MB {largest}")


def memory():
    process, played = release.start(PLAYER, "base", "random", "native", released=False), 0
    for more in (10_000, 90_000, 900_000):
        release.ask(process, more)
        size = psutil.Process(process.pid).memory_info().rss / 2**20
        print(f"After {(played := played + more):,} base games: {size:.0f} MB", flush=True)
    process.communicate()


if __name__ == "__main__":
    for part in (checking, games, runaways, memory):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
