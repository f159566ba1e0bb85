"""Measures the worths that ship for a built-in pack: `python -m ... PACK PLAYERS [WORKERS]`."""

import sys

from wondersmith.dsl.loader import load
from wondersmith.editor.playtest.balance import peer_worths
from wondersmith.editor.workers import hire

if __name__ == "__main__":
    pack, players, *count = sys.argv[1:]
    with hire(int(count[0]) if count else None) as workers:
        peer_worths.ship(load(pack), int(players), workers)
