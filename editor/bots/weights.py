"""What the strong bot has learnt: shipped for the built-in packs, cached for all others.

Each store holds only differences. A built-in pack's add to those of the packs that it uses, so any
mixture of them is known at once; a designer's add to those of the built-in packs.
"""

import json
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from wondersmith.dsl import cache
from wondersmith.dsl.errors import Place, fault
from wondersmith.dsl.program.pieces import Pack
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.storage.files import read_bytes, write_atomically
from wondersmith.editor.bots.novelty import own_packs
from wondersmith.editor.bots.players import Weights

SHIPPED = Path(__file__).parent / "shipped" / "weights"
#: Smaller differences are not kept.
_NEGLIGIBLE = 0.015


class Knowledge(NamedTuple):
    weights: Weights
    #: How many games of the designer's own packs it rests on.
    games: int = 0


def read_file(path: Path) -> Knowledge | None:
    """Shipped weights, if the file is there."""
    if not path.exists():
        return None
    try:
        whole = json.loads(read_bytes(path, cache.MOST_BYTES))
        return Knowledge({k: float(v) for k, v in whole["weights"].items()}, int(whole["games"]))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise fault("json", "This is not a file of a bot's weights.", Place(str(path))) from None


def write_file(path: Path, learnt: Knowledge) -> None:
    whole = {"games": learnt.games, "weights": learnt.weights}
    write_atomically(path, json.dumps(whole, indent=0, separators=(",", ":")) + "\n")


def shipped(packs: Iterable[Pack]) -> Weights:
    return _shipped(tuple(pack.reference for pack in packs if pack.built_in and pack.reference))


@lru_cache(maxsize=4)
def _shipped(names: tuple[str, ...]) -> Weights:
    files = (read_file(SHIPPED / f"{name}.json") for name in names)
    return add(*(each.weights for each in files if each))


def add(*parts: Weights) -> Weights:
    total: dict[str, float] = {}
    for part in parts:
        total |= {name: total.get(name, 0.0) + weight for name, weight in part.items()}
    return total


def difference(weights: Weights, start: Weights) -> dict[str, float]:
    changes = ((name, weight - start.get(name, 0.0)) for name, weight in weights.items())
    return {name: round(change, 2) for name, change in sorted(changes) if abs(change) > _NEGLIGIBLE}


def _keys(program: Program) -> tuple[str, str]:
    """The cache's keys for these packs as they are now, and as they are in any version."""
    built_in = [pack.name for pack in program.packs if pack.built_in]
    basis = cache.digest(built_in, shipped(program.packs))
    own, versions = own_packs(program), program.fingerprints()
    return (
        "lesson-" + cache.digest(basis, [versions[pack.name] for pack in own]),
        "course-" + cache.digest(basis, [pack.name for pack in own]),
    )


def _read(program: Program, key: str) -> Knowledge | None:
    kept = cache.read(key)
    return kept and Knowledge(add(shipped(program.packs), kept["weights"]), kept["games"])


def recall(program: Program) -> Knowledge | None:
    """What is known of the packs exactly as they are, if anything is."""
    return _read(program, _keys(program)[0])


def grounding(program: Program) -> Knowledge:
    """What to start from: a long course on any version of these packs, or else what is shipped.

    Short lessons never build on one another, so they come out the same on every machine.
    """
    course = _read(program, _keys(program)[1]) if own_packs(program) else None
    return course or Knowledge(shipped(program.packs))


def keep(program: Program, learnt: Knowledge, *, course: bool) -> Knowledge:
    """Cache it, and return it as it will be read back."""
    start = shipped(program.packs)
    changes = difference(learnt.weights, start)
    for key in _keys(program)[: 1 + course]:
        cache.write(key, {"games": learnt.games, "weights": changes})
    return Knowledge(add(start, changes), learnt.games)
