"""Random games of the official expansions, with the invariants tested at every decision."""

import os

import pytest

from wondersmith import Game, load
from wondersmith.dsl.engine.scenarios import play_checked

GAMES = int(os.environ.get("EXPANSION_GAMES", "0"))
ALONE = ["leaders", "leaders-2e", "cities", "cities-2e", "wonder-pack", "edifice"]
TOGETHER = ["leaders cities wonder-pack", "leaders-2e cities-2e armada edifice teams"]


# test_packs.py plays a few games of each pack alone. `make expansions` plays many.
@pytest.mark.parametrize("table", [min, max], ids=["smallest", "largest"])
@pytest.mark.parametrize("packs", TOGETHER + ALONE if GAMES else TOGETHER)
def test_random_games_keep_the_invariants(packs, table):
    program = load(*packs.split())
    for seed in range(GAMES or 2):
        game = Game(program, table(program.player_counts), seed)
        play_checked(game, seed)
        assert game.score().winners, f"seed {seed}"
