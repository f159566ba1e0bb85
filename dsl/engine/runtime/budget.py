"""The guards that keep a game within its budget of steps."""

from collections.abc import Sized
from typing import TypeVar

from wondersmith.dsl import limits
from wondersmith.dsl.engine.runtime.state import PlayError, State, Value
from wondersmith.dsl.errors import Place
from wondersmith.dsl.lowering.expressions import SHORT
from wondersmith.dsl.program.effort import TooLargeError

Items = TypeVar("Items", bound=Sized)

#: How many items of a long list make one step.
_PER_STEP = 25


class OutOfStepsError(PlayError):
    """The budget is used up."""


def charge(state: State, steps: int) -> None:
    state.steps = left = state.steps - steps
    if left < 0:
        raise exhausted()


def exhausted(place: Place | None = None) -> PlayError:
    message = (
        f"The game has used up its limit of {limits.STEPS:,} steps here."
        " Does a loop never end, or a trigger set itself off?"
    )
    return OutOfStepsError("limit", message, place)


def looped(state: State, items: Items) -> Items:
    """Charge a loop before it starts."""
    state.steps = left = state.steps - len(items)
    if left < 0:
        raise exhausted()
    return items


def scanned(state: State, items: Items) -> Items:
    """Going through a long list is work too."""
    if len(items) > SHORT:
        if len(items) > limits.LIST_LENGTH:
            raise TooLargeError(f"This has grown past the limit of {limits.LIST_LENGTH:,} items.")
        charge(state, len(items) // _PER_STEP)
    return items


def scanned_deeply(state: State, items: tuple[Value, ...]) -> tuple[Value, ...]:
    """Lists may share their parts, so comparing two can take far longer than making them did."""
    if items and type(items[0]) is tuple:
        for each in looped(state, items):
            scanned_deeply(state, each)
    return scanned(state, items)
