"""Measures the worths that ship for a built-in pack: `python -m ... whole|new PACK PLAYERS`."""

import sys

from wondersmith.dsl.loader import load
from wondersmith.editor.playtest.balance import peer_worths
from wondersmith.editor.workers import hire

if __name__ == "__main__":
    extent, pack, players = sys.argv[1:]
    with hire() as workers:
        peer_worths.ship(load(pack), int(players), workers, whole=extent == "whole")
