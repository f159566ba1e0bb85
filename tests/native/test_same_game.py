"""The native engine plays the games that the Python engine defines."""

import random

import playthroughs
import pytest
from generated_packs import grown
from homebrew.test_menus import HEAD, pieces, without_refused
from native.comparing import FIRST, SCALE, require_same_play
from toys import checked, toy

from wondersmith import load
from wondersmith.dsl.engine.compiler import templates as python
from wondersmith.dsl.engine.machine import Machine
from wondersmith.dsl.engine.playouts.batch import Fault
from wondersmith.dsl.native import expressions, templates
from wondersmith.dsl.program.operations import OPERATIONS, TELLING
from wondersmith.editor.workspace.forms.menus import Menus

PACKS = [*playthroughs.recorded(), "leaders-2e cities-2e armada edifice teams"]


@pytest.mark.parametrize("packs", dict.fromkeys(PACKS))
def test_every_shipped_pack(packs):
    program = playthroughs.program_of(packs)
    counts = program.playable_counts
    assert not require_same_play(program, counts if SCALE > 1 else counts[:1], SCALE).any()


@pytest.mark.parametrize("seed", range(FIRST, FIRST + 3 * SCALE))
def test_packs_of_ready_made_words(seed):
    program, _, _ = without_refused([*pieces(Menus(toy(HEAD)), seed)])
    faults = require_same_play(program, [3 + seed % 5])
    # So dense a pack may run out of steps at seven seats (docs/limits.md), but not at three.
    if seed % 5 == 4 and all(faults == Fault.LIMIT):
        faults = require_same_play(program, [3])
    assert Fault.NONE in faults


def test_generated_packs():
    played = failed = 0
    for seed in range(FIRST, FIRST + 60 * SCALE):
        program = checked(grown(random.Random(seed)))
        if not program.errors:
            faults = require_same_play(program, program.playable_counts[-1:])
            played, failed = played + (faults == 0).sum(), failed + (faults > 0).sum()
    assert played > 30 and failed > 10


def test_every_operation_has_both_back_ends():
    needed = {name for name, each in OPERATIONS.items() if not each.of_piece} - {"every"}
    in_python = {*python.templates(Machine.of(load("base")))}
    native = {*templates.TEMPLATES, *expressions.WRITTEN_OUT}
    assert needed - in_python == set()
    assert needed - native == {each.name for each in TELLING}
    assert native - needed == set()
