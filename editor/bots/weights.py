"""What the strong bot has learnt: shipped for the built-in packs, cached for all others.

Each store holds only differences. A built-in pack's add to those of the packs that it uses, so any
mixture of them is known at once; a designer's add to those of the built-in packs.
"""

import base64
import json
import zlib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wondersmith.dsl import cache
from wondersmith.dsl.engine.playouts.batch import Weights
from wondersmith.dsl.errors import Place, fault
from wondersmith.dsl.program.pieces import Pack
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.storage.files import read_bytes, write_atomically
from wondersmith.editor.bots.novelty import own_packs

SHIPPED = Path(__file__).parent / "shipped" / "weights"
#: Smaller differences are not kept.
_NEGLIGIBLE = 3
_ENTRY = np.dtype([("key", "<u4"), ("value", "<i2")])


class Knowledge(NamedTuple):
    weights: Weights
    #: How many games of the designer's own packs it rests on.
    games: int = 0

    def to_json(self) -> dict[str, Any]:
        """Its weights are in base 64: for each, a key of four bytes and a value of two."""
        entries = np.rec.fromarrays([self.weights.keys, self.weights.values], _ENTRY)
        return {"games": self.games, "weights": base64.b64encode(entries.tobytes()).decode()}

    @staticmethod
    def from_json(stored: dict[str, Any]) -> "Knowledge":
        entries = np.frombuffer(base64.b64decode(stored["weights"], validate=True), _ENTRY)
        weights = Weights(entries["key"].astype(np.uint32), entries["value"].astype(np.int32))
        return Knowledge(weights, int(stored["games"]))


def read_file(path: Path) -> Knowledge | None:
    """Shipped weights, if the file is there."""
    if not path.exists():
        return None
    try:
        return Knowledge.from_json(json.loads(read_bytes(path, cache.MOST_BYTES)))
    except (ValueError, LookupError, TypeError, RecursionError):
        message = "This is not a file of a bot's weights, as this release writes them."
        raise fault("json", message, Place(str(path))) from None


def write_file(path: Path, learnt: Knowledge) -> None:
    write_atomically(path, json.dumps(learnt.to_json(), indent=0) + "\n")


def shipped(packs: Iterable[Pack]) -> Weights:
    return _shipped(tuple(pack.reference for pack in packs if pack.built_in and pack.reference))


@lru_cache(maxsize=4)
def _shipped(names: tuple[str, ...]) -> Weights:
    files = (read_file(SHIPPED / f"{name}.json") for name in names)
    return add(*(each.weights for each in files if each))


def add(*parts: Weights) -> Weights:
    """Its keys are in order."""
    parts = Weights(), *parts
    keys, places = np.unique(np.concatenate([each.keys for each in parts]), return_inverse=True)
    values = np.bincount(places, np.concatenate([each.values for each in parts]), len(keys))
    return Weights(keys, values.astype(np.int32))


def difference(weights: Weights, start: Weights) -> Weights:
    changes = add(weights, Weights(start.keys, -start.values))
    kept = abs(changes.values) > _NEGLIGIBLE
    return Weights(changes.keys[kept], changes.values[kept].clip(-32767, 32767))


def digest(weights: Weights) -> str:
    return f"{zlib.crc32(weights.keys.tobytes() + weights.values.tobytes()):08x}"


def _keys(program: Program) -> tuple[str, str]:
    """The cache's keys for these packs as they are now, and as they are in any version."""
    built_in = [pack.name for pack in program.packs if pack.built_in]
    basis = cache.digest(built_in, digest(shipped(program.packs)))
    own, versions = own_packs(program), program.fingerprints()
    return (
        "lesson-" + cache.digest(basis, [versions[pack.name] for pack in own]),
        "course-" + cache.digest(basis, [pack.name for pack in own]),
    )


def _read(program: Program, key: str) -> Knowledge | None:
    kept = cache.read(key)
    return _with_shipped(program, Knowledge.from_json(kept)) if kept else None


def _with_shipped(program: Program, changes: Knowledge) -> Knowledge:
    return changes._replace(weights=add(shipped(program.packs), changes.weights))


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
    changes = learnt._replace(weights=difference(learnt.weights, shipped(program.packs)))
    for key in _keys(program)[: 1 + course]:
        cache.write(key, changes.to_json())
    return _with_shipped(program, changes)
