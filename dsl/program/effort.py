"""A budget for the work that no line of a pack shows: arithmetic on bags, and the payment search.

A unit is about one merge of two small bags. Each thread has a budget of its own.
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from wondersmith.dsl import limits


class TooLargeError(Exception):
    """A value outgrew a limit. Whoever catches this knows the line."""


class OutOfWorkError(TooLargeError):
    """The budget is used up."""


class _Meter(threading.local):
    left = sys.maxsize


_meter = _Meter()


def spend(units: int) -> None:
    _meter.left = left = _meter.left - units
    if left < 0:
        raise OutOfWorkError("Working out these alternatives goes past the limit of work.")


def left() -> int:
    return _meter.left


@contextmanager
def budget(units: int = limits.WORK) -> Iterator[None]:
    """At most so much work inside, which also counts against any budget outside."""
    outer = _meter.left
    _meter.left = inner = min(units, outer)
    try:
        yield
    finally:
        _meter.left = outer - (inner - _meter.left)
