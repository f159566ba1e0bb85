"""The native engine stops whatever the Python engine does, and is sound again afterwards."""

import threading

import pytest
from engine.test_runaways import PRELUDE, RUNAWAYS
from toys import toy

from wondersmith import load
from wondersmith.dsl.engine.playouts.batch import Batch, Fault, Policy
from wondersmith.dsl.native.engine import NativeEngine
from wondersmith.editor.bots.outcomes import seeds_of


def games(count, policy=Policy.RANDOM, players=2):
    return Batch(players, seeds_of(0, range(count)), [policy])


@pytest.mark.parametrize(("text", "code"), RUNAWAYS.values(), ids=RUNAWAYS)
def test_a_runaway_fails(text, code):
    engine = NativeEngine.of(toy(PRELUDE + text))
    for policy in (Policy.RANDOM, Policy.GREEDY):
        faults = engine.play(games(2, policy)).faults.tolist()
        assert faults == [Fault.RULE] * 2 or (code == "limit" and faults == [Fault.LIMIT])


def test_games_after_a_trap_are_played_as_before():
    text = (
        "rule f = f + 1\namend game_over = n > 0\n"
        "phase round\n  n = (f if at_random([yes, no]) else 1)"
    )
    engine = NativeEngine.of(toy(PRELUDE + text))
    first, again = ([engine.play(games(8)[n : n + 1]).faults[0] for n in range(8)] for _ in "12")
    assert first == again and {*first} == {Fault.NONE, Fault.LIMIT}


def test_a_batch_is_cancelled_part_of_the_way():
    class Soon(threading.Event):
        asked = 0

        def is_set(self):
            self.asked += 1
            return self.asked > 1

    played = NativeEngine.of(load("base")).play(games(5000, Policy.GREEDY, 3), Soon())
    assert 0 < len(played) < 5000
