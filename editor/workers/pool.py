"""What every sort of worker shares: how batches are split, played and put together again."""

import gc
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import NamedTuple

from wondersmith.dsl.engine.playouts import games
from wondersmith.dsl.engine.playouts.batch import Batch, Fault, Policy, Results
from wondersmith.dsl.native.engine import NativeEngine
from wondersmith.dsl.program.program import Program
from wondersmith.editor.workers.program_text import ProgramText

ENGINES = ("native", "python")
#: Games in one task of the Python engine: of random bots alone, and of any others.
_RANDOM_GAMES, _GAMES = 50, 4


class Played(NamedTuple):
    batch: Batch
    #: They end early, and so does the run, with a game that meets a limit.
    results: Results
    cpu_seconds: float


#: Begins to play a batch, and gives the function that waits for it.
Start = Callable[[Batch], Callable[[], tuple[Results, float]]]


class Workers:
    """The Python engine, in this thread. The other sorts differ in how they `_start` a task."""

    engine = "python"
    #: How many tasks may be begun before the first is waited for.
    ahead = 0

    def play(self, program: Program, batches: Iterable[Batch]) -> Generator[Played]:
        """Closing the generator drops what is left."""
        with self._tasks(program) as start:
            whole, seconds = None, 0.0
            for batch, wait in self._started(start, batches):
                results, taken = wait()
                whole, seconds = (
                    results if whole is None else whole.extend(results),
                    seconds + taken,
                )
                runaway = Fault.LIMIT in results.faults
                if len(whole) == len(batch) or runaway:
                    yield Played(batch, whole, seconds)
                    whole, seconds = None, 0.0
                if runaway:
                    return

    def _started(
        self, start: Start, batches: Iterable[Batch]
    ) -> Iterator[tuple[Batch, Callable[[], tuple[Results, float]]]]:
        running = deque[tuple[Batch, Callable[[], tuple[Results, float]]]]()
        for batch in filter(None, batches):
            slow = _RANDOM_GAMES if {*batch.bots} == {Policy.RANDOM} or not batch.rounds else _GAMES
            size = len(batch) if self.engine == "native" else slow
            for first in range(0, len(batch), size):
                running.append((batch, start(batch[first : first + size])))
                if len(running) > self.ahead:
                    yield running.popleft()
        yield from running

    @contextmanager
    def _tasks(self, program: Program) -> Iterator[Start]:
        """Tasks that are still running when this ends are cancelled."""
        yield lambda batch: partial(timed, self.engine, program, batch)

    def close(self) -> None:
        """Lets the workers go."""


def timed(
    engine: str, program: Program, batch: Batch, cancelled: threading.Event | None = None
) -> tuple[Results, float]:
    native = NativeEngine.of(program) if engine == "native" else None
    start = time.thread_time()
    results = native.play(batch, cancelled) if native else _in_python(program, batch)
    return results, time.thread_time() - start


def _in_python(program: Program, batch: Batch) -> Results:
    # Games make a great many tuples and no cycles, so looking for cycles as usual is a waste.
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        return games.play(program, batch)
    finally:
        gc.set_threshold(*usual)


_loaded = lru_cache(maxsize=4)(ProgramText.load)
# A cluster's worker may have threads, and only the native engine lets them share a program.
_one_at_a_time = threading.Lock()


def play_elsewhere(engine: str, text: ProgramText, batch: Batch) -> tuple[Results, float]:
    """The task of a worker in another process."""
    with _one_at_a_time:
        program = _loaded(text)
        if engine == "python":
            return timed(engine, program, batch)
        NativeEngine.of(program)
    return timed(engine, program, batch)
