"""`balance` on cards whose verdicts are known in advance. `make balance-figures` runs this.

Name any of five, copies, stronger, coverage and pairs to run only those.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from wondersmith import load
from wondersmith.dsl.documents.pieces import to_document, to_text
from wondersmith.dsl.loader import inspect
from wondersmith.editor.playtest.balance import Options, balance
from wondersmith.editor.workers import hire

FIVE = """
card "Idol"
  age: 1; colour: blue
  points 9
card "Mint"
  age: 1; colour: yellow
  on age_end
    coins 12
card "Folly"
  age: 2; colour: blue; cost: 2 stone + 2 coins
card "Stockade Again"
  age: 1; colour: red; cost: wood
  shields 1
card "Arch"
  age: 3; colour: blue; cost: 2 clay + cloth
  points 6
"""
OFFICIAL = [
    *("Clay Pit", "Ore Vein", "Altar", "Marketplace", "Stockade", "Workshop"),
    *("Sawmill", "Glassworks", "Temple", "Caravansery", "Walls", "Library"),
    *("Palace", "Gardens", "Haven", "Arena", "Arsenal", "Academy", "Spies Guild", "Builders Guild"),
]
#: The fair range was chosen with those in view, and not these.
OTHERS = [
    *("Lumber Yard", "Timber Yard", "Baths", "East Trading Post", "Barracks", "Apothecary"),
    *("Foundry", "Press", "Statue", "Aqueduct", "Forum", "Stables", "School"),
    *("Senate", "Town Hall", "Lighthouse", "Fortifications", "University"),
    *("Workers Guild", "Magistrates Guild"),
]
RUNS = 5
HARMLESS = """
card "Shrine"
  age: 1; colour: blue; cost: clay
  points 3
card "Yard"
  age: 1; colour: brown; cost: 1 coin
  produce wood or ore
card "Palisade"
  age: 2; colour: red; cost: 2 wood + ore
  shields 2
card "Lyceum"
  age: 2; colour: green; cost: 2 clay + glass
  science gear
card "Arch"
  age: 3; colour: blue; cost: 2 clay + cloth
  points 6
"""
PLANTED = HARMLESS + '  points 12 if holds(me.city, "Shrine")\n'


def pack(text):
    program = inspect(["mine.wonder"], {Path("mine.wonder"): text})
    program.require_sound()
    return program


def copy_of(name, *more):
    document = to_document(next(piece for piece in load("base").pieces if piece.name == name))
    document = {key: value for key, value in document.items() if key != "aliases"}
    return pack(to_text(document | {"name": "Copy", "effects": [*document["effects"], *more]}))


def judged(program, workers, seed, **options):
    """The one card's finding, as soon as it is settled."""
    reports = balance(program, Options(seed=seed, **options), workers)
    return next(each.findings[0] for each in reports if each.findings[0].finished)


def five(_):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "five.wonder").write_text(FIVE)
        start = time.perf_counter()
        subprocess.run(
            [Path(sys.executable).with_name("wondersmith"), "balance", folder], check=True
        )
        print(f"Five cards: {time.perf_counter() - start:.1f} s")


def copies(workers):
    for names in (OFFICIAL, OTHERS):
        judge_copies(names, workers)


def judge_copies(names, workers):
    verdicts = Counter()
    for name in names:
        program = copy_of(name)
        found = [judged(program, workers, seed) for seed in range(RUNS)]
        verdicts.update(each.verdict for each in found)
        print(name, [f"{each.worth.value:+.1f} {each.verdict}" for each in found], flush=True)
    print("Copies:", dict(verdicts))


def stronger(workers):
    """Whether it is past its peers by a point is told by the mean of its runs."""
    verdicts = Counter()
    for name in OFFICIAL:
        program = copy_of(name, "points 5")
        found = [judged(program, workers, seed) for seed in range(RUNS)]
        past = sum(each.worth.value for each in found) / RUNS - found[0].peers[-1].worth.value
        verdicts.update(each.verdict for each in found if past >= 1)
        print(name, f"{past:+.1f} past its peers", [each.verdict for each in found], flush=True)
    print("With 5 points more:", dict(verdicts))


def coverage(workers):
    """One of the cards lies at the end of the fair range, where sampling goes on or stops."""
    covered = 0
    cards = ("Palace", 0), ("Palace", 1), ("Arsenal", 0), ("Temple", 2)
    for at, (name, more) in enumerate(cards):
        program = copy_of(name, *[f"points {more}"] * bool(more))
        truth = judged(program, workers, 1000, precision=0.07).worth
        found = [judged(program, workers, seed) for seed in range(200 * at, 200 * at + 200)]
        hits = sum(each.worth.low <= truth.value <= each.worth.high for each in found)
        print(
            f"{name} +{more}: {truth.value:+.2f} in {found[0].band[:2]}: {hits} of 200", flush=True
        )
        covered += hits
    print(f"Intervals that cover the long run's value: {covered} of 800")


def pairs(workers):
    for label, text in (("A planted pair", PLANTED), ("Harmless cards", HARMLESS)):
        program, named = pack(text), Counter()
        for seed in range(20):
            # The worths are not in question here.
            *_, report = balance(
                program, Options(seed=seed, precision=5, combinations=True), workers
            )
            named.update(" and ".join(sorted(each.pieces)) for each in report.combinations)
        print(f"{label}, pairs named in 20 seeds:", dict(named), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache, hire() as hired:
        os.environ["WONDERSMITH_CACHE"] = cache
        for part in (five, copies, stronger, coverage, pairs):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part(hired)
