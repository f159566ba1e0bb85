"""Games that a pack's fault stopped. Each is played again in Python, which can tell the line."""

import hashlib
import json
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from wondersmith.dsl.engine.playouts import games
from wondersmith.dsl.engine.playouts.batch import Batch, Fault
from wondersmith.dsl.errors import Diagnostic, WondersmithError, fault
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.storage.files import write_atomically
from wondersmith.dsl.stored import new_record, record_of
from wondersmith.editor.workers.pool import Played

#: So many failed games are looked into. The rest are only counted.
_EXPLAINED = 12
RUNAWAY = "A game ran past a limit of time or memory, so the run was stopped there."
ALL_FAILED = "Every game failed, so the run was stopped."


def save_record(record: dict[str, Any], stem: str) -> Path:
    """Write it to the working folder, or if that is barred to a temporary one."""
    text = json.dumps(record) + "\n"
    path = Path(f"{stem}-{hashlib.sha256(text.encode()).hexdigest()[:8]}.record")
    try:
        write_atomically(path, text)
    except OSError:
        path = Path(tempfile.mkdtemp(prefix="wondersmith-"), path)
        write_atomically(path, text)
    return path


@dataclass(frozen=True)
class Failure:
    cause: Diagnostic
    #: What `wondersmith replay` takes to show it again.
    record: dict[str, Any]

    def to_json(self) -> dict[str, Any]:
        return self.cause.to_json() | {"record": self.record}


class RunStoppedError(WondersmithError):
    """A failed game ends the run, since more such games would only take time."""

    def __init__(self, failure: Failure, reason: str) -> None:
        super().__init__(failure.cause)
        self.failure, self.reason = failure, reason


class Failures:
    """How many games failed, and the first to fail at each line."""

    def __init__(self) -> None:
        self.count = self._explained = 0
        self.examples: list[Failure] = []

    def note(self, program: Program, played: Played) -> None:
        """Raises RunStoppedError if a game met a limit."""
        faults = played.results.faults
        for game in np.flatnonzero(faults == Fault.RULE):
            self.count += 1
            if self._explained < _EXPLAINED:
                self._explained += 1
                self._keep(_explain(program, played.batch[game : game + 1]))
        stop_at_runaway(program, played)

    def add_last(self, error: RunStoppedError) -> None:
        self.count += 1
        self._keep(error.failure)

    def merge(self, other: "Failures") -> None:
        self.count += other.count
        for failure in other.examples:
            self._keep(failure)

    def raise_any(self) -> None:
        if self.examples:
            raise WondersmithError(self.examples[0].cause)

    def _keep(self, failure: Failure) -> None:
        if all(failure.cause.place != each.cause.place for each in self.examples):
            self.examples.append(failure)

    def to_json(self) -> dict[str, Any]:
        return {"failed": self.count, "failures": [each.to_json() for each in self.examples]}


def stop_at_runaway(program: Program, played: Played) -> None:
    if played.results.faults[-1] == Fault.LIMIT:
        stop_at_last_game(program, played, RUNAWAY)


def stop_at_last_game(program: Program, played: Played, reason: str) -> NoReturn:
    last = len(played.results) - 1
    raise RunStoppedError(_explain(program, played.batch[last : last + 1]), reason)


def _explain(program: Program, batch: Batch) -> Failure:
    _, error, game = games.replay(program, batch)
    seed = int(batch.seeds[0])
    if error is None:
        message = (
            f"The native engine cannot finish the game of {batch.players} with seed {seed}, which"
            " is within the language's limits. Add '--engine python', which is slower."
        )
        raise fault("engine", message)
    record = record_of(game) if game else new_record(program, batch.players, seed, None)
    return Failure(error.diagnostics[0], record)
