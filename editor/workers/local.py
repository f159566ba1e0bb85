"""Workers on this machine."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from functools import partial

from wondersmith.dsl.engine.playouts.batch import Batch, Results
from wondersmith.dsl.errors import fault
from wondersmith.dsl.native.engine import NativeEngine
from wondersmith.dsl.program.program import Program
from wondersmith.editor.workers.pool import Start, Workers, play_elsewhere, timed
from wondersmith.editor.workers.program_text import ProgramText

#: How often a task is begun again after its process has died.
_RETRIES = 5


class Threads(Workers):
    """The native engine runs outside Python's lock, so threads use every core."""

    engine = "native"

    def __init__(self, count: int) -> None:
        self._count, self.ahead = count, 2 * count

    @contextmanager
    def _tasks(self, program: Program) -> Iterator[Start]:
        # It is compiled before the threads begin, since that takes the program's one machine.
        NativeEngine.of(program)
        cancelled, pool = threading.Event(), ThreadPoolExecutor(self._count)
        try:
            yield lambda batch: pool.submit(timed, self.engine, program, batch, cancelled).result
        finally:
            cancelled.set()
            pool.shutdown(cancel_futures=True)


class Processes(Workers):
    """The Python engine, in a process for each core."""

    def __init__(self, count: int) -> None:
        self._count, self.ahead = count, 2 * count
        self._pool: ProcessPoolExecutor | None = None

    @contextmanager
    def _tasks(self, program: Program) -> Iterator[Start]:
        text = ProgramText.of(program)
        yield partial(self._start, text)

    def _start(
        self, text: ProgramText, batch: Batch, retries: int = _RETRIES
    ) -> Callable[[], tuple[Results, float]]:
        context = multiprocessing.get_context("spawn")
        pool = self._pool = self._pool or ProcessPoolExecutor(self._count, context, _begin_worker)
        future = Future[tuple[Results, float]]()
        try:
            future = pool.submit(play_elsewhere, self.engine, text, batch)
        except BrokenProcessPool as error:
            future.set_exception(error)

        def wait() -> tuple[Results, float]:
            with suppress(BrokenProcessPool):
                return future.result()
            if pool is self._pool:
                self.close()
            if not retries:
                raise fault("worker", "The workers keep dying. Is the machine out of memory?")
            return self._start(text, batch, retries - 1)()

        return wait

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        self._pool = None


def _begin_worker() -> None:
    # Ctrl-C reaches every process of the terminal, and only the first one should answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
