"""Every pack that ships plays the games that were recorded for it."""

import playthroughs
import pytest

from wondersmith.dsl.engine.machine import Machine
from wondersmith.dsl.sources import built_in_names

RECORDED = playthroughs.recorded()


def test_every_shipped_pack_is_recorded():
    examples = (playthroughs.ROOT / "cards" / "examples").iterdir()
    shipped = {*built_in_names(), *(f"cards/examples/{each.name}" for each in examples)}
    assert shipped - set(RECORDED) == set()


@pytest.mark.parametrize("packs", RECORDED)
def test_play_is_as_recorded(packs):
    assert playthroughs.digests(playthroughs.program_of(packs)) == RECORDED[packs]


@pytest.mark.parametrize("packs", ["base-2e armada teams", "dice", "cards/examples/back-streets"])
def test_play_is_the_same_without_inlining_and_caches(packs, monkeypatch):
    monkeypatch.setenv("WONDERSMITH_OPTIMISE", "off")
    program = playthroughs.program_of(packs)
    assert Machine.of(program).layout.caches == {}
    assert playthroughs.digests(program) == RECORDED[packs]
