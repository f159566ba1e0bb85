"""Scripts written for the release get the same statuses, files and JSON keys."""

import re
import shutil
from contextlib import chdir
from pathlib import Path

import pytest
from promises import surface
from promises.commands import outcome, values
from promises.release import shape

PACK = "tests/samples/harbour.wonder"
SHEET = "tests/samples/harbour.csv"
TABLE = "tests/samples/table.json"
KILN = 'pack "Kiln"\n  uses: base\ncard "Kiln"\n  age: 1\n  colour: blue\n'
FILES = {
    "faulty.wonder": 'card "Kiln"\n  age: 1\n  colour: bleu\n',
    "failing.wonder": 'test "Rich"\n  given me.hand = "Altar"\n  when me.discard("Altar")\n'
    "  then me.coins is 9\n",
    "untidy.wonder": 'card  "Kiln"\n\tAge:1\n\tcolor: blue\n',
    "v1/kiln.wonder": f"{KILN}  points 2\n",
    "v2/kiln.wonder": f"{KILN}  points 20\n",
    "rule.wonder": "amend discard_reward(everyone) += 1\n",
    "loose.csv": "My cards\n\nCard;Age;color;Min players;Cost;VP;Chain from;Effect 1;Effect 2\n"
    "Kiln;II;Blue;3+ 5+;stone x2;3.0;Altar or Baths;2 coins;shields 1\n",
    "rebalanced.csv": "name,age,colour,effects\nAltar,1,blue,points 3\nBaths,1,blue,points 3\n",
    "isles.csv": "kind,name,level,effects\nisland,Skerry,1,points 2\n",
    "wrong.csv": "name,age,colour,players\nKiln,1,blue,3-5\n",
}
SCRIPTS = {
    "authoring": [
        "new fresh --json",
        "new fresh",
        "check fresh base-2e --json",
        "check faulty.wonder --json",
        "check --no-such-flag",
        f"test {PACK} --games 1 --seed 3 --json",
        "test failing.wonder --games 0 --only Rich --json",
        "format untidy.wonder --check --json",
        "format untidy.wonder fresh --json",
        "schema armada --json",
    ],
    "playing": [
        "play base armada --players 4 --seed 2 --bot random --games 2 --record a.record --json",
        "play teams --seed 2 --bot greedy,strong --json",
        "play base --seed 2 --bot random --trace",
        "replay a.record --json",
        f"score {TABLE} --json",
        f"moves {TABLE} --json",
        f"explain {TABLE} --seat 2 --json",
    ],
    "playtesting": [
        "simulate base --games 8 --players 4 --seed 1 --bot strong,greedy --workers 1 --json",
        "train v1 --games 16 --seed 1 --output weights.json --workers 1",
        "balance v2 --players 3 --seed 1 --only Kiln --precision 1 --suggest --against v1"
        " --report kiln.html --workers 1 --json",
        "balance rule.wonder --precision 10 --workers 1 --json",
    ],
    "sharing": [
        f"export {PACK} --output a.xlsx --json",
        "export base -o a.xlsx",
        f"export {PACK} -o a.xlsx --force",
        f"import {SHEET} --output a.wonder --dry-run --json",
        f"import {SHEET} --output a.wonder --encoding cp1250 --json",
        "import loose.csv -o a.wonder --prune --json",
        "import a.xlsx -o a.wonder --force --json",
        "import rebalanced.csv -o b.wonder --only-changes --json",
        "import isles.csv -o c.wonder --uses armada --json",
        "import wrong.csv -o d.wonder --json",
    ],
    "printing": [
        "print v2 --output a.pdf --since v1 --paper letter --backs --bleed --low-ink --json",
        f"print {PACK} -o b.pdf --players 4 --legend --json",
        "print v1 -o pictures --format png --all --only Kiln --only Loom --dpi 72 --json",
        "print base -o boards.zip --format svg --only wonder --board 200x100 --one-each --json",
        "print v1 -o table --format tts --base-url https://example.org/ --json",
        "print v1 -o gallery.html --json",
    ],
}
#: These serve, need a cluster, or take minutes. That they are still offered is tested.
NOT_RUN = {"--port", "--no-browser", "--cluster", "--every-count"}


def without_digests(files):
    """A picture for Tabletop Simulator is named after its content."""
    return {re.sub(r"-[0-9a-f]{8}\.", ".", each) for each in files}


def test_every_flag_is_still_offered_and_is_run_here(released):
    now, lines = surface.flags(), [line.split() for each in SCRIPTS.values() for line in each]
    for command, flags in released("surface.flags").items():
        assert set(flags) - set(now[command]) == set(), command
        run = {word for line in lines if line[0] == command for word in line}
        assert set(flags) - run - NOT_RUN == set(), command


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_script(released, script):
    for name, text in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text, "utf-8")
    with chdir(shutil.copytree(".", "../release")):
        before = released("commands.outcome", SCRIPTS[script])
    lost = []
    for line, then, now in zip(SCRIPTS[script], before, outcome(SCRIPTS[script]), strict=True):
        (old_status, old_out, _, old_files), (status, out, err, files) = then, now
        assert status == old_status, (line, err)
        lost += [(line, each) for each in without_digests(old_files) - without_digests(files)]
        if "--json" in line or "--trace" in line:
            lost += [(line, each) for each in shape(values(old_out)) - shape(values(out))]
    assert not lost, "\n".join(map(str, sorted(lost)))
