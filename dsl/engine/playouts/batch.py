"""What is asked of an engine, and what it answers. Pieces and triggers go by their numbers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wondersmith.dsl import limits
from wondersmith.dsl.engine.quantities import Quantities
from wondersmith.dsl.program.pieces import Piece, in_order
from wondersmith.dsl.program.program import Program

Integers = NDArray[np.int32]
Keys = NDArray[np.uint32]

#: What stands for 1 in a weight, and in a feature's value.
WEIGHT_UNIT, FEATURE_UNIT = 256, 4
MOST_ORDERS = 8
#: Adding one of these to each merit, and taking the greatest sum, samples from their softmax.
GUMBEL = tuple(
    round(-math.log(-math.log((at + 0.5) / 1024)) * WEIGHT_UNIT * FEATURE_UNIT)
    for at in range(1024)
)


class Policy(IntEnum):
    RANDOM, GREEDY, STRONG = range(3)
    #: `STRONG`, taking chances and keeping a log to learn from.
    EXPLORING = 3


class Fault(IntEnum):
    NONE = 0
    #: The packs did something impossible.
    RULE = 1
    #: The game used up its steps, its work or its memory. A batch ends with such a game.
    LIMIT = 2


class Deed(IntEnum):
    HELD, AFFORDABLE, BUILT, DISCARDED = range(4)


@dataclass(frozen=True, eq=False)
class Weights:
    """What each feature is worth, in `WEIGHT_UNIT`s."""

    keys: Keys = field(default_factory=lambda: np.zeros(0, np.uint32))
    values: Integers = field(default_factory=lambda: np.zeros(0, np.int32))

    @cached_property
    def by_key(self) -> dict[int, int]:
        return dict(zip(self.keys.tolist(), self.values.tolist(), strict=True))

    def __len__(self) -> int:
        return len(self.keys)

    def __reduce__(self) -> tuple[Any, ...]:
        return Weights, (self.keys, self.values)


class Numbering:
    """Pieces are numbered from 1 in the order of their serials, and their triggers likewise."""

    def __init__(self, program: Program) -> None:
        self.pieces = in_order({part for piece in program.defined for part in piece.walk()})
        self.numbers = {piece: number for number, piece in enumerate(self.pieces, 1)}
        triggers = dict.fromkeys(each for p in self.pieces for each in p.effects.triggers)
        self.triggers = {trigger: number for number, trigger in enumerate(triggers, 1)}

    @staticmethod
    @lru_cache(maxsize=4)
    def of(program: Program) -> Numbering:
        return Numbering(program)

    def piece(self, number: int) -> Piece:
        return self.pieces[number - 1]


@dataclass(frozen=True, eq=False)
class Batch:
    players: int
    seeds: NDArray[np.uint64]
    #: By seat. The last fills the rest.
    bots: Sequence[Policy]
    weights: Weights = field(default_factory=Weights)
    #: By game and order: its piece and its wait. See orders.py.
    orders: Integers | None = None
    #: By game and arm: a bit for each order whose piece is played. A game is played once for each.
    arms: Integers | None = None
    #: The games end after so many rounds of decisions. With 0 they are only dealt.
    rounds: int = limits.STEPS
    #: Whether to tell who ends with each piece, and to count deeds in games without orders.
    watch: bool = False
    #: Of 256 pieces, how many a bot does not know by name, so that it learns to judge new ones.
    strangers: int = 0
    #: Whether a bot knows neither its boards nor their parts by name.
    unnamed_boards: bool = False

    def __len__(self) -> int:
        return len(self.seeds)

    def __getitem__(self, games: slice | NDArray[Any]) -> Batch:
        orders, arms = (None if each is None else each[games] for each in (self.orders, self.arms))
        return replace(self, seeds=self.seeds[games], orders=orders, arms=arms)

    @property
    def order_count(self) -> int:
        return 0 if self.orders is None else int(self.orders.shape[1])

    @property
    def arm_count(self) -> int:
        return 1 if self.arms is None else int(self.arms.shape[1])

    def bot_at(self, seat: int) -> Policy:
        return self.bots[min(seat, len(self.bots) - 1)]


class Log(NamedTuple):
    """Rows of features. Each decision has one for its position, then one for each candidate."""

    keys: Keys
    #: For each feature of each row: its place among the keys, and its value.
    columns: Integers
    values: Integers
    ends: Integers
    #: For each decision: its game, who decided, how many candidates it had, and which was chosen.
    decisions: Integers


@dataclass
class Results:
    """Arrays by game and arm, unless they say otherwise. Those of a failed game mean nothing."""

    #: By game.
    faults: Integers
    #: Also by seat and row.
    points: Integers
    #: Also by seat and kind of board.
    boards: Integers
    #: A bit for each seat.
    winners: Integers
    #: How many times the table's clock moved.
    turns: Integers
    #: A hash of the moves.
    digests: Integers
    #: Also by order: the seat at which it was carried out, or -1.
    holders: Integers
    #: If watched, also by piece: a bit for each seat that ends with it in play.
    in_play: Integers
    #: By piece and deed: in how many turns, and in how many games.
    deeds: Integers
    #: By trigger: whether it ever went off.
    fired: Integers
    #: Why a game was cut short, by its number in the batch.
    notes: dict[int, str] = field(default_factory=dict)
    #: An exploring bot's. The games are numbered as in the batch.
    logs: list[Log] = field(default_factory=list)

    @staticmethod
    def empty(program: Program, batch: Batch) -> Results:
        quantities, numbering = Quantities.of(program), Numbering.of(program)
        seats, pieces = quantities.seats(batch.players), 1 + len(numbering.pieces)
        rows = len(program.core(program.kinds, "row").pieces)

        def by_arm(*more: int) -> Integers:
            return np.zeros((len(batch), batch.arm_count, *more), np.int32)

        return Results(
            np.zeros(len(batch), np.int32),
            *(by_arm(seats, rows), by_arm(seats, len(quantities.board_kinds))),
            *(by_arm(), by_arm(), by_arm(), by_arm(batch.order_count)),
            by_arm(pieces if batch.watch else 0),
            np.zeros((pieces, len(Deed), 2), np.int32),
            np.zeros(1 + len(numbering.triggers), np.int32),
        )

    def __len__(self) -> int:
        return len(self.faults)

    def cut(self, games: int) -> Results:
        """Drops the games from this one on, which have not been played."""
        for name in _BY_GAME:
            setattr(self, name, getattr(self, name)[:games])
        return self

    def extend(self, more: Results) -> Results:
        first = len(self)
        for name in _BY_GAME:
            setattr(self, name, np.concatenate([getattr(self, name), getattr(more, name)]))
        self.deeds, self.fired = self.deeds + more.deeds, self.fired | more.fired
        self.notes |= {first + game: note for game, note in more.notes.items()}
        shift = np.array([first, 0, 0, 0], np.int32)
        self.logs += [log._replace(decisions=log.decisions + shift) for log in more.logs]
        return self


_BY_GAME = [each.name for each in fields(Results)][:8]
