"""How a game came out: who led by how much, or why it failed."""

import hashlib
import json
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.errors import Diagnostic, WondersmithError
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.storage.files import write_atomically
from wondersmith.dsl.stored import new_record, record_of

#: The seats that can win. Partners make one side.
Sides = Sequence[tuple[int, ...]]


def seed_of(*parts: object) -> int:
    """A game's seed, from those of its run and its place there. Runs share no games by accident."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:5])


def leads(totals: Sequence[int], sides: Sides) -> dict[int, float]:
    """For each seat that can win: the points of its side, less the mean of the other sides."""
    points = [sum(totals[seat] for seat in side) for side in sides]
    everybody, rivals = sum(points), max(1, len(sides) - 1)
    return {
        seat: own - (everybody - own) / rivals
        for side, own in zip(sides, points, strict=True)
        for seat in side
    }


def wins(winners: Sequence[int], sides: Sides) -> dict[int, float]:
    """Each seat's share of the win. Sides that tie split it; partners each have their side's."""
    won = [side for side in sides if not set(side).isdisjoint(winners)]
    return {seat: 1 / len(won) if side in won else 0.0 for side in sides for seat in side}


@dataclass(frozen=True)
class Failure:
    """A game that a fault in the packs stopped."""

    cause: Diagnostic
    #: What `wondersmith replay` takes to show it again.
    record: dict[str, Any]

    @staticmethod
    def of(error: WondersmithError, game: Game) -> "Failure":
        return Failure(error.diagnostics[0], record_of(game))

    @staticmethod
    def in_setup(error: WondersmithError, program: Program, players: int, seed: int) -> "Failure":
        return Failure(error.diagnostics[0], new_record(program, players, seed, None))

    def save(self) -> Path:
        """Write the record to the working folder, or if that is barred to a temporary one."""
        text = json.dumps(self.record) + "\n"
        path = Path(f"failed-game-{hashlib.sha256(text.encode()).hexdigest()[:8]}.record")
        try:
            write_atomically(path, text)
        except OSError:
            path = Path(tempfile.mkdtemp(prefix="wondersmith-"), path)
            write_atomically(path, text)
        return path

    def to_json(self) -> dict[str, Any]:
        return self.cause.to_json() | {"record": self.record}


class Failures:
    """How many games failed, and the first to fail at each line."""

    def __init__(self) -> None:
        self.count = 0
        self.examples: list[Failure] = []
        self._latest: Failure | None = None

    def add(self, failure: Failure) -> None:
        # Several pieces may be waiting on the one game that fails.
        self.count += failure != self._latest
        self._latest = failure
        if all(failure.cause.place != each.cause.place for each in self.examples):
            self.examples.append(failure)

    def extend(self, failures: Iterable[Failure]) -> None:
        for failure in failures:
            self.add(failure)

    def merge(self, other: "Failures") -> None:
        count = self.count + other.count
        self.extend(other.examples)
        self.count = count

    def to_json(self) -> dict[str, Any]:
        return {"failed": self.count, "failures": [each.to_json() for each in self.examples]}
