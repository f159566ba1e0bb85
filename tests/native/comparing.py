"""Plays the same batches on both engines, and fails at any difference."""

import os
from dataclasses import fields, replace

import numpy as np

from wondersmith.dsl.engine.playouts import games
from wondersmith.dsl.engine.playouts.batch import Batch, Fault, Numbering, Policy
from wondersmith.dsl.native.engine import NativeEngine
from wondersmith.editor.bots import training
from wondersmith.editor.bots.novelty import played_pieces

#: `make differential` plays so many times the games and packs, from another seed.
SCALE = int(os.environ.get("FUZZ_SCALE", "1"))
FIRST = int(os.environ.get("FUZZ_FROM", "0"))


def batches(program, players, count):
    """Of every sort: random, watched with mixed bots, and logged with unnamed boards or orders."""
    chance = np.random.default_rng([FIRST, players])
    weights = training.without_a_lesson(program)

    def of(count, *bots):
        return Batch(players, chance.integers(1 << 60, size=count, dtype=np.uint64), bots, weights)

    yield of(4 * count, Policy.RANDOM)
    yield replace(of(count, Policy.STRONG, Policy.GREEDY, Policy.RANDOM), watch=True)
    yield replace(of(1, Policy.EXPLORING, Policy.RANDOM), unnamed_boards=True)
    if numbers := [Numbering.of(program).numbers[piece] for piece in played_pieces(program)]:
        orders = np.stack(
            [chance.choice(numbers, (count, 3)), chance.integers(3, size=(count, 3))], -1
        )
        yield replace(
            of(count, Policy.EXPLORING, Policy.RANDOM),
            orders=orders.astype(np.int32),
            arms=chance.integers(8, size=(count, 2), dtype=np.int32),
            strangers=40,
        )


def _rows(results):
    """The log's rows. Neither the order within a row nor the numbering of keys is defined."""
    return [
        sorted(zip(log.keys[columns].tolist(), values.tolist(), strict=True))
        for log in results.logs
        for columns, values in zip(
            np.split(log.columns, log.ends[:-1]), np.split(log.values, log.ends[:-1]), strict=True
        )
        if len(log.ends)
    ]


def require_same(program, batch, native=None):
    """Gives the faults, on which they agree."""
    found, wanted = (native or NativeEngine.of(program)).play(batch), games.play(program, batch)
    assert found.faults.tolist() == wanted.faults.tolist()
    sound = wanted.faults == Fault.NONE
    for name in (each.name for each in fields(wanted)):
        ours, theirs = getattr(found, name), getattr(wanted, name)
        if name in ("deeds", "fired"):
            assert not sound.all() or np.array_equal(ours[1:], theirs[1:]), name
        elif isinstance(theirs, np.ndarray):
            assert np.array_equal(ours[sound], theirs[sound]), name
    assert found.notes == wanted.notes
    assert _rows(found) == _rows(wanted)
    return wanted.faults


def require_same_play(program, counts, games_of_each=1, native=None):
    return np.concatenate(
        [
            require_same(program, batch, native)
            for players in dict.fromkeys(counts)
            for batch in batches(program, players, games_of_each)
        ]
    )
