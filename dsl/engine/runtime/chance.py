"""Chance that is the same on every machine and Python version."""

import hashlib
import struct
from functools import lru_cache, partial
from typing import TypeVar

from wondersmith.dsl.engine.runtime.state import State

T = TypeVar("T")

#: Single draws are made so many at a time, which one round of the hash yields.
_BATCH = 21


def _noise(key: str, count: int) -> tuple[int, ...]:
    """SHAKE-128 is a standard, so no Python can change what it gives."""
    return struct.unpack(f"<{count}Q", hashlib.shake_128(key.encode()).digest(8 * count))


@lru_cache(maxsize=64)
def _batch(seed: int, stream: str, number: int) -> tuple[int, ...]:
    return _noise(f"{seed}/{stream}/{number}", _BATCH)


def permutation(items: tuple[T, ...], key: str) -> tuple[T, ...]:
    """The order that `key` fixes."""
    if len(items) < 2:
        return items
    ranks = iter(_noise(key, len(items)))
    return tuple(sorted(items, key=partial(next, ranks)))  # Each item takes the next rank.


def at_random(state: State, items: tuple[T, ...], stream: str, default: T) -> T:
    drawn = state.draws.get(stream, 0)
    state.draws = {**state.draws, stream: drawn + 1}
    noise = _batch(state.seed, stream, drawn // _BATCH)[drawn % _BATCH]
    return items[noise % len(items)] if items else default


def shuffled(state: State, items: tuple[T, ...], stream: str) -> tuple[T, ...]:
    """Streams are independent, so games that differ in one draw still share their other deals."""
    drawn = state.draws.get(stream, 0)
    state.draws = {**state.draws, stream: drawn + 1}
    return permutation(items, f"{state.seed}/{stream}/{drawn}")
