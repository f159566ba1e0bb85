"""Workers on a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from wondersmith.dsl.errors import fault
from wondersmith.dsl.program.program import Program
from wondersmith.editor.workers.pool import Start, Workers, play_elsewhere
from wondersmith.editor.workers.program_text import ProgramText

#: Seconds to wait for the scheduler, and for its first worker.
PATIENCE = 10


class Cluster(Workers):
    def __init__(self, address: str, engine: str) -> None:
        self.engine, self._client = engine, _connect(address)
        self.ahead = 4 * max(1, sum(self._client.nthreads().values()))

    @contextmanager
    def _tasks(self, program: Program) -> Iterator[Start]:
        """Dask cancels a task when nothing refers to its future any more."""
        text = ProgramText.of(program)
        submit = partial(self._client.submit, play_elsewhere, self.engine, text, pure=False)
        yield lambda batch: partial(self._result, submit(batch))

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

    def close(self) -> None:
        self._client.close()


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
