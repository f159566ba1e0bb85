"""The official pieces' worths are of the shipped bot, and as exact as the docs say."""

import json

import pytest

from wondersmith import load
from wondersmith.editor.bots import weights as knowledge
from wondersmith.editor.playtest.balance import peer_worths

EDITIONS = [(pack, players, 0.2) for pack in ("base", "base-2e") for players in (3, 4, 5)]
EXPANSIONS = ["leaders", "leaders-2e", "cities", "cities-2e", "wonder-pack", "armada", "dice"]


@pytest.mark.parametrize(
    ("pack", "players", "precision"), EDITIONS + [(pack, 4, 0.5) for pack in EXPANSIONS]
)
def test_worths_ship(pack, players, precision):
    packs = load(pack).packs
    radii = [each.estimate().radius for each in peer_worths.shipped(packs, players).values()]
    assert radii and max(radii) <= precision + 0.005


@pytest.mark.parametrize(
    ("pack", "players"),
    [each[:2] for each in EDITIONS] + [(p, 4) for p in (*EXPANSIONS, "edifice")],
)
def test_they_were_measured_with_the_shipped_bot(pack, players):
    packs = load(pack).packs
    stored = json.loads(peer_worths._path(packs, players).read_text())
    assert stored["bot"] == knowledge.digest(knowledge.shipped(packs)), "Run `make worths`."
