"""Measures the worths that ship for built-in packs: `python -m ... whole|new PLAYERS PACK...`."""

import sys

from wondersmith.dsl.loader import load
from wondersmith.editor.playtest.balance import peer_worths
from wondersmith.editor.workers import hire

if __name__ == "__main__":
    extent, players, *packs = sys.argv[1:]
    with hire() as workers:
        peer_worths.ship(load(*packs), int(players), workers, whole=extent == "whole")
