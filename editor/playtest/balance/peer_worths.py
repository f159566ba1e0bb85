"""The worths of the pieces that others are set beside: shipped, cached, or measured on the spot.

They have a seed of their own, so one measurement serves every run.
"""

import json
from collections.abc import Generator, Mapping
from dataclasses import astuple
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

from wondersmith.dsl import cache
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.storage.files import write_atomically
from wondersmith.editor.bots import weights as knowledge
from wondersmith.editor.bots.novelty import own_packs, pieces_of
from wondersmith.editor.bots.players import Weights
from wondersmith.editor.playtest.balance.sampling import Arena, Sample, gather
from wondersmith.editor.playtest.balance.subjects import in_use, key_of
from wondersmith.editor.playtest.estimates import Mean
from wondersmith.editor.workers import Workers

SHIPPED = Path(__file__).parent.parent / "shipped" / "worths"
_SHIPPED_PRECISION = 0.9


def shipped(program: Program, players: int) -> dict[str, Mean]:
    return {} if own_packs(program) else _file(_path(program, players))


def _path(program: Program, players: int) -> Path:
    return SHIPPED / f"{'+'.join(pack.name for pack in program.packs[1:])}-{players}.json"


@lru_cache(maxsize=8)
def _file(path: Path) -> dict[str, Mean]:
    worths = json.loads(path.read_bytes()) if path.exists() else {}
    return {key: Mean(*sums) for key, sums in worths.items()}


def measure(
    program: Program,
    players: int,
    weights: Weights,
    samples: Mapping[str, Sample],
    workers: Workers,
) -> Generator[float]:
    """Fill the samples' means, from the cache as far as it goes."""
    game = cache.digest(version("wondersmith"), program.fingerprints(), players, weights)
    kept = cache.read(f"worths-{game}") or {}
    entries = {key: f"{key}|{each.precision}|{each.share}" for key, each in samples.items()}
    missing = {key: samples[key] for key, entry in entries.items() if entry not in kept}
    for key in entries.keys() - missing:
        samples[key].mean = Mean(*kept[entries[key]])
    if missing:
        yield from gather(Arena(program, players, weights, "yardstick"), missing, workers)
        found = {entries[key]: astuple(sample.mean) for key, sample in missing.items()}
        cache.write(f"worths-{game}", kept | found)


def ship(program: Program, players: int, workers: Workers) -> None:
    """Measure every piece of some built-in packs, and write the file that `shipped` reads."""
    pieces = [p for p in pieces_of(program, program.packs) if p in in_use(program, players)]
    samples = {key_of(piece): Sample(_SHIPPED_PRECISION, share=2) for piece in pieces}
    arena = Arena(program, players, knowledge.shipped(program.packs), "shipped")
    for _ in gather(arena, samples, workers):
        pass
    lines = [
        f"{json.dumps(key)}: {[round(each, 2) for each in astuple(sample.mean)]}"
        for key, sample in samples.items()
    ]
    write_atomically(_path(program, players), "{\n" + ",\n".join(lines) + "\n}\n")
