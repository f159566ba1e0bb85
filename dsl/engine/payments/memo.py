"""A memory of one function's answers, for the engine's innermost loops."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V]):
    """It starts afresh when full: keeping track of use, as `lru_cache` does, costs more."""

    __slots__ = ("_function", "_most")

    def __init__(self, function: Callable[[K], V], most: int = 20_000) -> None:
        self._function, self._most = function, most

    def __missing__(self, key: K) -> V:
        if len(self) >= self._most:
            self.clear()
        self[key] = value = self._function(key)
        return value
