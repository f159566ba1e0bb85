"""Spreads work over this machine's cores or a Dask cluster. Results come back in order."""

from __future__ import annotations

import gc
import signal
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from wondersmith.dsl.errors import fault
from wondersmith.dsl.loader import inspect
from wondersmith.dsl.program.pieces import Pack
from wondersmith.dsl.program.program import Program

Task = TypeVar("Task")
Result = TypeVar("Result")

#: Seconds to wait for a cluster's scheduler, and for its first worker.
PATIENCE = 10


@dataclass(frozen=True)
class Recipe:
    """What loads a program again in another process, whatever has become of its files."""

    references: tuple[str, ...]
    texts: tuple[tuple[Path, str], ...]
    fingerprints: tuple[tuple[str, str], ...] = ()

    @staticmethod
    def of(program: Program) -> Recipe:
        own = [pack for pack in program.packs if not pack.built_in]
        references = dict.fromkeys(pack.reference for pack in (*own, *program.targets))
        files = (file for pack in (*own, program.targets[-1]) for file in pack.files.items())
        texts = {Path(file).resolve(): text for file, text in files}.items()
        return Recipe(tuple(references), tuple(texts), tuple(program.fingerprints().items()))

    def only(self, packs: Iterable[Pack]) -> Recipe:
        return Recipe(tuple(dict.fromkeys(pack.reference for pack in packs)), self.texts)

    def edited(self, file: str, text: str) -> Recipe:
        texts = dict(self.texts) | {Path(file).resolve(): text}
        return replace(self, texts=tuple(texts.items()), fingerprints=())

    def load(self) -> Program:
        program = inspect(self.references, dict(self.texts))
        program.require_sound()
        found = program.fingerprints()
        for name, expected in self.fingerprints:
            if found.get(name) != expected:
                message = (
                    f"A worker has another version of the pack '{name}'. Run this again;"
                    " on a cluster, give every machine the same release of Wondersmith."
                )
                raise fault("worker", message)
        return program


_loaded = lru_cache(maxsize=4)(Recipe.load)
# A cluster's worker may have threads. They would share one program, and gain no speed.
_one_at_a_time = threading.Lock()


def _work(job: Callable[[Program, Task], Result], recipe: Recipe, task: Task) -> Result:
    with _one_at_a_time:
        return _do(job, _loaded(recipe), task)


def _do(job: Callable[[Program, Task], Result], program: Program, task: Task) -> Result:
    # Games make a great many tuples and no cycles, so looking for cycles as usual is a waste.
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        return job(program, task)
    finally:
        gc.set_threshold(*usual)


class Workers:
    """Does the work in this process. `hire` gives the other sorts."""

    def map(
        self, job: Callable[[Program, Task], Result], program: Program, tasks: Iterable[Task]
    ) -> Generator[Result]:
        """`job(program, task)` for each task. Closing the generator drops what is left."""
        return (_do(job, program, task) for task in tasks)


class _Cores(Workers):
    def __init__(self, count: int) -> None:
        self._count = count

    def map(
        self, job: Callable[[Program, Task], Result], program: Program, tasks: Iterable[Task]
    ) -> Generator[Result]:
        from joblib import Parallel, delayed

        recipe = Recipe.of(program)
        parallel = Parallel(
            self._count, return_as="generator", batch_size=1, initializer=_ignore_interrupts
        )
        results = parallel(delayed(_work)(job, recipe, task) for task in tasks)
        try:
            for result in results:  # noqa: UP028 (`yield from` would close it, with a warning)
                yield result
        finally:
            with warnings.catch_warnings(action="ignore"):
                results.close()


def _ignore_interrupts() -> None:
    # Ctrl-C reaches every process of the terminal, and only the first one should answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)


class _Cluster(Workers):
    def __init__(self, client: Any) -> None:
        self._client = client

    def map(
        self, job: Callable[[Program, Task], Result], program: Program, tasks: Iterable[Task]
    ) -> Generator[Result]:
        recipe = Recipe.of(program)
        ahead = 4 * max(1, sum(self._client.nthreads().values()))
        running: deque[Any] = deque()
        try:
            for task in tasks:
                running.append(self._client.submit(_work, job, recipe, task, pure=False))
                if len(running) > ahead:
                    yield self._result(running.popleft())
            while running:
                yield self._result(running.popleft())
        finally:
            for future in running:
                future.release()

    def _result(self, future: Any) -> Any:
        """The scheduler gives a lost worker's tasks to another, so long as there is one."""
        from distributed import KilledWorker
        from distributed.client import FutureCancelledError

        try:
            while True:
                try:
                    return future.result(timeout=PATIENCE)
                except TimeoutError:
                    self._client.wait_for_workers(1, timeout=PATIENCE)
        except (OSError, KilledWorker, FutureCancelledError) as error:
            message = f"The cluster stopped answering, or has no workers left: {error}"
            raise fault("cluster", message) from None


HERE = Workers()


@contextmanager
def hire(count: int | None = None, cluster: str | None = None) -> Iterator[Workers]:
    """`count` processes, by default one for each core; or the Dask cluster at an address."""
    if cluster is not None:
        with _connect(cluster) as client:
            yield _Cluster(client)
        return
    if count != 1:
        from joblib import cpu_count

        count = count or int(cpu_count())
    yield _Cores(count) if count > 1 else HERE


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        message = 'A cluster needs Dask. Install it with: pip install "wondersmith[cluster]"'
        raise fault("cluster", message) from None
    try:
        return Client(address, timeout=PATIENCE, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        message = f"No Dask scheduler answers at '{address}': {error}"
        raise fault("cluster", message) from None
