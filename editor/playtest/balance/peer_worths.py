"""The worths of the pieces that others are set beside: shipped, cached, or measured on the spot.

They have a seed of their own, so one measurement serves every run.
"""

import json
from collections.abc import Generator, Sequence
from dataclasses import astuple, replace
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

from wondersmith.dsl import cache
from wondersmith.dsl.program.pieces import Pack, Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.storage.files import write_atomically
from wondersmith.editor.bots import weights as knowledge
from wondersmith.editor.bots.failures import Failures
from wondersmith.editor.bots.novelty import pieces_of
from wondersmith.editor.playtest.balance.sampling import Sample, gather
from wondersmith.editor.playtest.balance.subjects import in_use, key_of
from wondersmith.editor.playtest.balance.trials import Arena
from wondersmith.editor.playtest.estimates import Estimate, Mean
from wondersmith.editor.workers import Workers

SHIPPED = Path(__file__).parent.parent / "shipped" / "worths"
#: How many peers are measured on the spot; and the table for which every pack's worths ship.
_MOST_PEERS, _USUAL_TABLE = 8, 4


def shipped(packs: Sequence[Pack], players: int) -> dict[str, Mean]:
    """By `key_of` each piece. They hold for a program of exactly these built-in packs."""
    return _file(_path(packs, players)) if all(pack.built_in for pack in packs) else {}


def _path(packs: Sequence[Pack], players: int) -> Path:
    return SHIPPED / f"{'+'.join(pack.reference for pack in packs[1:])}-{players}.json"


@lru_cache(maxsize=128)
def _file(path: Path) -> dict[str, Mean]:
    worths = json.loads(path.read_bytes())["worths"] if path.exists() else {}
    return {key: Mean(*sums) for key, sums in worths.items()}


def most_telling(peers: Sequence[Piece], program: Program) -> list[Piece]:
    """All of a few peers. Of many: the weakest and strongest in their own pack's game."""
    if len(peers) <= _MOST_PEERS:
        return [*peers]
    worths: dict[str, Mean] = {}
    for pack in {peer.pack for peer in peers}:
        worths |= shipped([each for each in program.packs if each in pack.sees], _USUAL_TABLE)
    ranked = sorted(peers, key=lambda peer: worths.get(key_of(peer), Mean()).value)
    return ranked[: _MOST_PEERS // 2] + ranked[-_MOST_PEERS // 2 :]


def samples_for(peers: Sequence[Piece], precision: float) -> list[Sample]:
    """Only the weakest and the strongest set the fair range, so the others may stay rough."""

    def may_be_extreme(worth: Estimate) -> bool:
        known = [interval for each in samples if (interval := each.mean.interval())]
        return all(worth.high >= e.low for e in known) or all(worth.low <= e.high for e in known)

    samples = [Sample(peer, 2 * precision, may_be_extreme) for peer in peers]
    return samples


def measure(arena: Arena, samples: Sequence[Sample]) -> Generator[float]:
    """Fill the means of one group of peers, from the cache if it has them."""
    game = arena.program.fingerprints(), arena.players, knowledge.digest(arena.weights)
    asked = [(key_of(each.piece), each.precision) for each in samples]
    key = f"worths-{cache.digest(version('wondersmith'), game, asked)}"
    if kept := cache.read(key):
        for sample, sums in zip(samples, kept, strict=True):
            sample.mean = Mean(*sums)
        return
    yield from gather(replace(arena, seed="peers"), samples)
    cache.write(key, [astuple(each.mean) for each in samples])


def ship(program: Program, players: int, workers: Workers, *, whole: bool) -> None:
    """Write the file that `shipped` reads: of the whole game, or of what the named packs add."""
    used = in_use(program, players, workers)
    weights, failures = knowledge.shipped(program.packs), Failures()
    packs, precision = (program.packs, 0.2) if whole else (program.targets, 0.5)
    samples = [Sample(piece, precision) for piece in pieces_of(program, packs) if piece in used]
    for _ in gather(Arena(program, players, weights, "shipped", workers, failures), samples):
        assert not failures.count
    lines = ",\n".join(
        f"{json.dumps(key_of(each.piece))}: {[round(n, 2) for n in astuple(each.mean)]}"
        for each in samples
        if each.mean.count
    )
    text = f'{{"bot": "{knowledge.digest(weights)}", "worths": {{\n{lines}\n}}}}\n'
    write_atomically(_path(program.packs, players), text)
