"""A game's state is one flat list of immutable values, so a copy is `state[:]`."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from wondersmith.dsl import limits
from wondersmith.dsl.errors import Place
from wondersmith.dsl.program.behaviour import Decision, Procedure, Rule, Signature, Timing, Variable
from wondersmith.dsl.program.program import Program

State = list[Any]
Function = Callable[..., Any]
#: A move inside the engine: its action, its payment, then what it picks.
Option = tuple[Any, ...]
#: A slot of the state, and the key within it if the slot holds a dictionary.
Location = tuple[int, Any]

#: What is left to do: None, or (function, arguments, the rest).
STACK = 0
PENDING = 1
#: The moves that seats have chosen so far for the pending decision.
CHOSEN = 2
STEPS_LEFT = 3
#: None when nobody listens; otherwise (), or (the latest event, the earlier ones).
JOURNAL = 4
PLAYERS = 5
PLAYER_COUNT = 6
SEED = 7
#: How many times each stream of chance has been drawn from.
DRAWS = 8
#: The (player, allowance) pairs that are used up.
SPENT = 9
#: Score sheets, remembered only on a copy that will not change.
SHEETS = 10
_HEADER = 11


class PlayError(Exception):
    """A pack did something impossible. Without a place, the line that was running is blamed."""

    def __init__(self, code: str, message: str, place: Place | None = None) -> None:
        super().__init__(message)
        self.code, self.place = code, place


class Pending(NamedTuple):
    decision: Decision
    options: dict[int, list[Option]]
    arguments: tuple[Any, ...]
    #: The queue that the chosen moves join, if they are not made at once.
    queue: int | None


class Layout:
    """Which slot holds what. Whatever belongs to a player has a slot for each seat."""

    def __init__(self, program: Program, amended: list[Rule], cached: list[Rule]) -> None:
        self.size = _HEADER
        self.variables: dict[Variable, int] = {v: self._slots(v) for v in program.variables}
        self.queues: dict[Procedure, int] = {
            p: self._take(1) for p in program.procedures if p.phase
        }
        #: From here on, everything follows from the pieces in play.
        self.derived = self.size
        #: The pieces that each seat has in play, then those of the table.
        self.in_play = self._take(limits.SEATS + 1)
        self.amendments: dict[Rule, int] = {rule: self._slots(rule) for rule in amended}
        events = ((t.event, t.timing) for each in program.all_effects() for t in each.triggers)
        self.triggers: dict[tuple[Procedure, Timing], int] = {
            event: self._take(1) for event in dict.fromkeys(events)
        }
        self.caches: dict[Rule, int] = {rule: self._slots(rule) for rule in cached}

    def _slots(self, declared: Signature) -> int:
        return self._take(width(declared))

    def _take(self, count: int) -> int:
        self.size += count
        return self.size - count


def width(declared: Signature) -> int:
    return limits.SEATS if declared.per_player else 1


def is_keyed(variable: Variable) -> bool:
    """Whether its slots hold dictionaries, which are copied rather than changed."""
    return len(variable.parameters) > variable.per_player


def unlink(chain: Any) -> Iterator[Any]:
    """The items of a chain of (latest, earlier) pairs, oldest first."""
    items: list[Any] = []
    while chain:
        item, chain = chain
        items.append(item)
    return iter(items[::-1])
