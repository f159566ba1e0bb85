"""Digests of whole games, which show any change in play.

After a change that is meant: `python tests/playthroughs.py PACK...` records those packs again.
"""

import hashlib
import json
import random
import sys
from pathlib import Path

from wondersmith import Game, load

ROOT = Path(__file__).parent.parent
FILE = ROOT / "tests" / "engine" / "playthroughs.json"


def recorded():
    return json.loads(FILE.read_text("utf-8"))


def program_of(packs):
    return load(*(ROOT / name if "/" in name else name for name in packs.split()))


def digest(program, players):
    """Of every legal move at every decision of one game, and of its score."""
    game, draw, seen = Game(program, players, seed=players), random.Random(players).random, []
    while not game.over:
        moves = game.moves()
        seen.append([move.to_json() for move in moves])
        # Mostly the first third of the moves, which build: plain chance would discard too often.
        game.play(moves[int(draw() ** 2 * len(moves))])
    score = game.score()
    seen.append([[{row: n for row, n in rows.items() if n} for rows in score.rows], score.winners])
    return hashlib.sha256(json.dumps(seen, sort_keys=True).encode()).hexdigest()[:12]


def digests(program):
    counts = program.playable_counts
    return {str(players): digest(program, players) for players in (counts[0], counts[-1])}


if __name__ == "__main__":
    everything = recorded() | {packs: digests(program_of(packs)) for packs in sys.argv[1:]}
    lines = [f"{json.dumps(packs)}: {json.dumps(each)}" for packs, each in everything.items()]
    FILE.write_text("{\n" + ",\n".join(sorted(lines)) + "\n}\n", "utf-8")
