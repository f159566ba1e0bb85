"""Plays batches natively, on as many threads as ask."""

from __future__ import annotations

import atexit
import threading
from functools import lru_cache, partial

from wondersmith.dsl.engine.playouts.batch import Batch, Results
from wondersmith.dsl.errors import fault
from wondersmith.dsl.native.module import generate
from wondersmith.dsl.native.player import Player
from wondersmith.dsl.program.program import Program

_lock = threading.RLock()


class NativeEngine:
    """A program in machine code, and the copies of the runtime that are not in use."""

    def __init__(self, program: Program) -> None:
        module = generate(program)
        try:
            from wondersmith.dsl.native import sandbox
        except (ImportError, OSError, RuntimeError) as error:
            raise _unavailable(error) from None
        self._refusal = sandbox.Refusal
        try:
            start = partial(sandbox.Sandbox, module, sandbox.machine_code(module))
        except self._refusal as error:
            raise _unavailable(error) from None
        self._new_player = partial(Player, program, module, start)
        self._idle: list[Player] = []

    @staticmethod
    def of(program: Program) -> NativeEngine:
        with _lock:
            return _engine(program)

    def play(self, batch: Batch, cancelled: threading.Event | None = None) -> Results:
        """The results, up to the first game that meets a limit, or until it is cancelled."""
        with _lock:
            try:
                player = self._idle.pop() if self._idle else self._new_player()
            except self._refusal as error:
                raise _unavailable(error) from None
        results = player.play(batch, cancelled)
        self._idle.append(player)
        return results


_engine = lru_cache(maxsize=3)(NativeEngine)
# wasmtime's objects complain if they are freed after its own module.
atexit.register(_engine.cache_clear)


def _unavailable(error: Exception) -> Exception:
    cause = str(error).strip().splitlines()[0].rstrip(".")
    message = f"The native engine cannot run here: {cause}. Add '--engine python', which is slower."
    return fault("engine", message)
