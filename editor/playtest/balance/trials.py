"""The games that measure a piece. Each trial rests on its deal alone, wherever it is played."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import NamedTuple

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
from wondersmith.editor.bots.outcomes import Floats, Sides, leads, seeds_of, wins
from wondersmith.editor.workers import Workers
from wondersmith.editor.workers.pool import Played

#: Games of a run, by their numbers.
Deals = NDArray[np.int64]

#: How many chances to play a piece go by before it is played. The deal's number picks one.
_WAITS = np.array([0, 1, 2, 0, 1, 3], np.int32)
_BATCH = 50


class Trials(NamedTuple):
    """What some deals said about one piece. Those in which it had no chance are left out."""

    deals: Deals
    #: In points of lead.
    values: Floats
    #: For a board.
    wins: Floats | None = None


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

    def ordered(self, deals: Deals, pieces: Integers, arms: Integers | Sequence[int]) -> Batch:
        """`pieces` are by game and order, and `arms` by game and arm; or one serves all games."""
        pieces = np.broadcast_to(pieces, (len(deals), pieces.shape[-1]))
        waits = _WAITS[(deals[:, None] + np.arange(pieces.shape[1])) % len(_WAITS)]
        orders = np.stack([pieces, waits], -1).astype(np.int32)
        masks = np.broadcast_to(arms, (len(deals), np.shape(arms)[-1])).astype(np.int32)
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

    def seated_trials(self, deals: Deals, results: Results, board: Piece) -> Trials:
        """How the board's holder fared."""
        games, seats = np.nonzero(self.holding(results, board))
        won = wins(results.winners[:, 0], self.sides, results.boards.shape[2])
        return Trials(deals[games], self.leads(results)[games, 0, seats], won[games, seats])

    def paired_trials(self, deals: Deals, played: Played, piece: Piece) -> Trials:
        """The lead from playing it, less the lead from doing without it."""
        batch, results = played.batch, played.results
        assert batch.orders is not None and batch.arms is not None
        games, orders = np.nonzero(batch.orders[:, :, 0] == self.number(piece))
        holders = results.holders[games, :, orders]
        lead = np.take_along_axis(self.leads(results)[games], holders[..., None], 2)[..., 0]
        signs = 2 * (batch.arms[games] >> orders[:, None] & 1) - 1
        sound = (holders >= 0).all(1) & (results.faults[games] == 0)
        return Trials(deals[games][sound], (lead * signs).sum(1)[sound])


def in_batches(deals: Deals) -> Iterator[Deals]:
    return (deals[first : first + _BATCH] for first in range(0, len(deals), _BATCH))
