"""The games that measure a piece. Each trial rests on its deal alone, wherever it is played."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from wondersmith.dsl.engine.playouts.batch import (
    Batch,
    Integers,
    Numbering,
    Policy,
    Results,
    Weights,
)
from wondersmith.dsl.engine.quantities import Quantities
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.editor.bots.failures import Failures, stop_at_runaway
from wondersmith.editor.bots.outcomes import Floats, Sides, leads, seeds_of
from wondersmith.editor.workers import Workers
from wondersmith.editor.workers.pool import Played

#: Games of a run, by their numbers.
Deals = NDArray[np.int64]

#: How many chances to play a piece go by before it is played. The deal's number picks one.
_WAITS = np.array([0, 1, 2, 0, 1, 3], np.int32)
_BATCH = 50


@dataclass(frozen=True)
class Arena:
    """The games in which pieces are measured, and who plays them."""

    program: Program
    players: int
    weights: Weights
    seed: object
    workers: Workers
    failures: Failures

    @property
    def sides(self) -> Sides:
        return Quantities.of(self.program).sides(self.players)

    def number(self, piece: Piece) -> int:
        return Numbering.of(self.program).numbers[piece]

    def leads(self, results: Results) -> Floats:
        """By game, arm and seat."""
        return leads(results.points.sum(-1), self.sides)

    def games(self, deals: Deals) -> Batch:
        """In which nothing is forced."""
        (first,) = seeds_of(("balance", self.seed), range(1))
        return Batch(self.players, first + deals.astype(np.uint64), [Policy.STRONG], self.weights)

    def ordered(self, deals: Deals, pieces: Integers, arms: Sequence[int]) -> Batch:
        """`pieces` are by game and order, or else the same in all games."""
        waits = _WAITS[deals[:, None] % len(_WAITS)]
        orders = np.stack(np.broadcast_arrays(pieces, waits), -1).astype(np.int32)
        masks = np.tile(np.array(arms, np.int32), (len(deals), 1))
        return replace(self.games(deals), orders=orders, arms=masks)

    def play(self, batches: Iterable[Batch]) -> Generator[Played]:
        with closing(self.workers.play(self.program, batches)) as run:
            for played in run:
                self.failures.note(self.program, played)
                yield played

    def dealing(self, boards: Iterable[Piece], deals: Deals) -> Deals:
        """Those of the deals in which any of these boards may be played. Nobody moves in them."""
        (dealt,) = self.workers.play(self.program, [replace(self.games(deals), rounds=0)])
        stop_at_runaway(self.program, dealt)
        held = dealt.results.boards[:, 0, [seat for side in self.sides for seat in side]]
        # Where boards are drafted, only playing the game tells who gets which.
        return deals[np.isin(held, [0, *map(self.number, boards)]).any((1, 2))]

    def holding(self, results: Results, board: Piece) -> NDArray[np.bool_]:
        """By game and seat: whether it can win, and has the board."""
        seats = np.isin(range(results.boards.shape[2]), [s for side in self.sides for s in side])
        held = (results.boards[:, 0] == self.number(board)).any(-1)
        found: NDArray[np.bool_] = held & seats & (results.faults == 0)[:, None]
        return found


def in_batches(deals: Deals) -> Iterator[Deals]:
    return (deals[first : first + _BATCH] for first in range(0, len(deals), _BATCH))
