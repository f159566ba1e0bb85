"""Gathers trials, in waves, until each piece is measured well enough or has had its share.

How large a wave is depends only on the trials before it, so the number of workers does not matter.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import count, zip_longest
from typing import NamedTuple

import numpy as np

from wondersmith.dsl.engine.playouts.batch import Batch, Numbering
from wondersmith.dsl.program.behaviour import Trigger
from wondersmith.dsl.program.pieces import Piece
from wondersmith.editor.bots.outcomes import wins
from wondersmith.editor.playtest.balance.subjects import board_of, is_board
from wondersmith.editor.playtest.balance.trials import Arena, Deals, in_batches
from wondersmith.editor.playtest.estimates import Estimate, Mean
from wondersmith.editor.workers.pool import Played

#: A sample's own spread is not trusted before it has so many values.
_FEWEST = 100
#: The games that a piece may take at a precision of one point.
_ALLOWANCE = 3000
#: A piece that has had no chance in so many games, or in so many deals, is given up.
_HOPELESS_GAMES, _HOPELESS_DEALS = 400, 20_000
#: While its question is open, a piece goes on to these shares of its precision.
_LOOKS = 1, 0.7, 0.5


def triggers_of(piece: Piece) -> list[Trigger]:
    return [trigger for part in piece.walk() for trigger in part.effects.triggers]


@dataclass(eq=False)
class Sample:
    piece: Piece
    #: The radius of the 95% interval at which to stop, unless `is_open` says that it is too soon.
    precision: float
    is_open: Callable[[Estimate], bool] = lambda _: False
    mean: Mean = field(default_factory=Mean)
    wins: Mean = field(default_factory=Mean)
    #: By deal, for comparing with another version on the same seeds.
    values: dict[int, float] = field(default_factory=dict)
    fired: set[Trigger] = field(default_factory=set)
    #: How many deals it has been through, and how many of those were worth playing.
    deals: int = 0
    games: int = 0
    done: bool = False

    @property
    def _allowance(self) -> float:
        return max(_HOPELESS_GAMES, _ALLOWANCE / self.precision**2)

    def _growth(self) -> float:
        """By how many times it must grow, as far as its trials so far can tell."""
        if not self.mean.count:
            return 4 if self.games < _HOPELESS_GAMES and self.deals < _HOPELESS_DEALS else 0
        growth = _FEWEST / self.mean.count
        if worth := self.mean.interval():
            looks = _LOOKS if self.is_open(worth) else _LOOKS[:1]
            needs = ((worth.radius / (look * self.precision)) ** 2 for look in looks)
            growth = max(growth, next((each for each in needs if each > 1), 0))
        return min(growth, self._allowance / self.games)

    def wanted(self) -> int:
        """How many more deals the next wave is to have."""
        if not self.deals:
            return _FEWEST
        growth = self._growth()
        return math.ceil(self.deals * (min(growth * 1.03, 5) - 1)) if growth > 1 else 0

    @property
    def progress(self) -> float:
        return 1 if self.done else 1 / max(1, self._growth()) if self.mean.count else 0


class _Job(NamedTuple):
    deals: Deals
    batch: Batch
    samples: Collection[Sample]


def gather(arena: Arena, samples: Sequence[Sample], waves: int | None = None) -> Generator[float]:
    """Fill the samples. Yields how far along they are, from 0 to 1."""
    for _ in count() if waves is None else range(waves):
        wanted = {each: each.deals + np.arange(each.wanted()) for each in samples}
        for sample, deals in wanted.items():
            sample.done = not len(deals)
        if not (wanted := {sample: deals for sample, deals in wanted.items() if len(deals)}):
            return
        jobs = _jobs(arena, wanted)
        with closing(arena.play(job.batch for job in jobs)) as run:
            for job, played in zip(jobs, run, strict=True):
                for sample in job.samples:
                    _record(arena, sample, wanted[sample], job.deals, played)
                yield sum(each.progress for each in samples) / len(samples)
        for sample, deals in wanted.items():
            sample.deals += len(deals)


def _jobs(arena: Arena, wanted: dict[Sample, Deals]) -> list[_Job]:
    boards = {each: deals for each, deals in wanted.items() if is_board(arena.program, each.piece)}
    streams = [_paired(arena, each, deals) for each, deals in wanted.items() if each not in boards]
    streams += [_seated(arena, boards)] if boards else []
    # In turn, so that all the figures narrow together.
    return [job for jobs in zip_longest(*streams) for job in jobs if job]


def _seated(arena: Arena, wanted: dict[Sample, Deals]) -> Iterator[_Job]:
    """Boards share their games. The bot knows none by name, or the official ones would lead."""
    every = np.unique(np.concatenate([*wanted.values()]))
    for deals in in_batches(arena.dealing((each.piece for each in wanted), every)):
        yield _Job(deals, replace(arena.games(deals), unnamed_boards=True), wanted)


def _paired(arena: Arena, sample: Sample, wanted: Deals) -> Iterator[_Job]:
    piece, board = np.array([arena.number(sample.piece)]), board_of(arena.program, sample.piece)
    for deals in in_batches(arena.dealing([board], wanted) if board else wanted):
        yield _Job(deals, arena.ordered(deals, piece, (1, 0)), [sample])


def _record(arena: Arena, sample: Sample, wanted: Deals, deals: Deals, played: Played) -> None:
    results, own = played.results, (wanted[0] <= deals) & (deals <= wanted[-1])
    lead, triggers = arena.leads(results), Numbering.of(arena.program).triggers
    if played.batch.orders is None:
        games, seats = np.nonzero(arena.holding(results, sample.piece) & own[:, None])
        values = lead[games, 0, seats]
        sample.wins += Mean.of(
            wins(results.winners[:, 0], arena.sides, lead.shape[2])[games, seats]
        )
    else:
        games = np.flatnonzero((results.holders[:, 0, 0] >= 0) & (results.faults == 0))
        values = lead[games, :, results.holders[games, 0, 0]] @ (1, -1)
    sample.games += int(own.sum())
    sample.mean += Mean.of(values)
    sample.values |= zip(deals[games].tolist(), values.tolist(), strict=True)
    sample.fired |= {t for t in triggers_of(sample.piece) if results.fired[triggers.get(t, 0)]}
