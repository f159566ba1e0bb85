"""The seeds of games, and how the games came out."""

import hashlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wondersmith.dsl.engine.playouts.batch import Integers

Floats = NDArray[np.float64]
#: The seats that can win. Partners make one side.
Sides = Sequence[tuple[int, ...]]


def seeds_of(run: object, numbers: range) -> NDArray[np.uint64]:
    """The seeds of some games of a run. Runs share no games by accident."""
    first = int.from_bytes(hashlib.sha256(repr(run).encode()).digest()[:5])
    return np.arange(first + numbers.start, first + numbers.stop, dtype=np.uint64)


def _membership(sides: Sides, seats: int) -> Floats:
    return np.array([[seat in side for side in sides] for seat in range(seats)], np.float64)


def leads(totals: Integers, sides: Sides) -> Floats:
    """By seat, in the last axis: the points of its side, less the mean of the other sides."""
    members = _membership(sides, totals.shape[-1])
    points = totals @ members
    others = (points.sum(-1, keepdims=True) - points) / max(1, len(sides) - 1)
    by_seat: Floats = (points - others) @ members.T
    return by_seat


def has_seat(masks: Integers, seats: int) -> NDArray[np.bool_]:
    """Bit masks of seats, with a last axis for the seats."""
    return (masks[..., None] >> np.arange(seats) & 1).astype(bool)


def wins(winners: Integers, sides: Sides, seats: int) -> Floats:
    """Each seat's share of the win. Sides that tie split it; partners each have their side's."""
    members = _membership(sides, seats)
    won = has_seat(winners, seats) @ members > 0
    shares: Floats = won / np.maximum(1, won.sum(-1, keepdims=True)) @ members.T
    return shares
