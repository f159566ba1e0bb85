"""Gathers trials, in waves, until each piece is measured well enough or has had its share.

How large a wave is depends only on the trials before it, so the number of workers does not matter.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count, groupby, zip_longest
from typing import NamedTuple

import numpy as np

from wondersmith.dsl.engine.playouts.batch import Batch, Integers, Numbering
from wondersmith.dsl.program.behaviour import Trigger
from wondersmith.dsl.program.pieces import Piece
from wondersmith.editor.playtest.balance.subjects import board_of, deck_of
from wondersmith.editor.playtest.balance.trials import Arena, Deals, Trials, in_batches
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

    def add(self, trials: Trials) -> None:
        self.mean += Mean.of(trials.values)
        self.wins += Mean() if trials.wins is None else Mean.of(trials.wins)
        self.values |= zip(trials.deals.tolist(), trials.values.tolist(), strict=True)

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
    #: With each sample, the deals of the run that count for it.
    samples: dict[Sample, range]


def gather(
    arena: Arena, samples: Sequence[Sample], *, shared: bool = False, waves: int | None = None
) -> Generator[float]:
    """Fill the samples. Yields how far along they are, from 0 to 1.

    If `shared`, one pair of games measures several pieces at different seats. That is quicker, but
    each figure then depends a little on which pieces are measured with it.
    """
    for _ in count() if waves is None else range(waves):
        wanted = {each: range(each.deals, each.deals + each.wanted()) for each in samples}
        for sample, deals in wanted.items():
            sample.done = not deals
        wanted = {sample: deals for sample, deals in wanted.items() if deals}
        if not wanted:
            return
        jobs = _jobs(arena, wanted, shared)
        with closing(arena.play(job.batch for job in jobs)) as run:
            for job, played in zip(jobs, run, strict=True):
                _record(arena, job, played)
                yield sum(each.progress for each in samples) / len(samples)
        for sample, deals in wanted.items():
            sample.deals = deals.stop


def _jobs(arena: Arena, wanted: dict[Sample, range], shared: bool) -> list[_Job]:
    boards = {each: board_of(arena.program, each.piece) for each in wanted}
    seated = {each: deals for each, deals in wanted.items() if boards[each] is each.piece}
    loose = [each for each in wanted if shared and not boards[each]]
    streams = [_seated(arena, seated)] if seated else []
    streams += [
        _paired(arena, each, deals, boards[each])
        for each, deals in wanted.items()
        if each not in seated and each not in loose
    ]

    def deck(sample: Sample) -> tuple[str, ...]:
        return sample.piece.kind.name, *deck_of(sample.piece)

    for _, alike in groupby(sorted(loose, key=deck), deck):
        streams.append(_shared(arena, {each: wanted[each] for each in alike}))
    # In turn, so that all the figures narrow together.
    return [job for jobs in zip_longest(*streams) for job in jobs if job]


def _seated(arena: Arena, wanted: dict[Sample, range]) -> Iterator[_Job]:
    every = np.unique(np.concatenate([np.array(deals) for deals in wanted.values()]))
    for deals in in_batches(arena.dealing((each.piece for each in wanted), every)):
        yield _Job(deals, arena.games(deals), wanted)


def _paired(arena: Arena, sample: Sample, wanted: range, board: Piece | None) -> Iterator[_Job]:
    every, piece = np.array(wanted), np.array([arena.number(sample.piece)])
    for deals in in_batches(arena.dealing([board], every) if board else every):
        yield _Job(deals, arena.ordered(deals, piece, (1, 0)), {sample: wanted})


def _shared(arena: Arena, wanted: dict[Sample, range]) -> Iterator[_Job]:
    """Each game draws its pieces, and which of them are played in its first arm."""
    numbers = np.array([arena.number(each.piece) for each in wanted], np.int32)
    needs = np.array([*map(len, wanted.values())])
    # One seat stays free, so that the last piece need not wait for one seat in particular.
    orders = max(1, min(len(wanted), len(arena.sides) - 1, 4))
    games, first = math.ceil(needs.sum() / orders), sum(each.stop for each in wanted.values())
    chance = np.random.default_rng([first, *numbers])
    every = (chance.integers(1 << 30) << 8) + np.arange(games)
    for deals in in_batches(every):
        draws = np.log(needs) + chance.gumbel(size=(len(deals), len(needs)))
        pieces = numbers[np.argsort(-draws)[:, :orders]]
        played: Integers = chance.integers(1 << orders, size=len(deals), dtype=np.int32)
        arms = np.stack([played, ~played & (1 << orders) - 1], -1)
        counted = dict.fromkeys(wanted, range(every[0], every[-1] + 1))
        yield _Job(deals, arena.ordered(deals, pieces, arms), counted)


def _record(arena: Arena, job: _Job, played: Played) -> None:
    orders, triggers = job.batch.orders, Numbering.of(arena.program).triggers
    for sample, counted in job.samples.items():
        if orders is None:
            trials = arena.seated_trials(job.deals, played.results, sample.piece)
            own = (counted.start <= trials.deals) & (trials.deals < counted.stop)
            trials = Trials(*(each[own] for each in trials if each is not None))  # type: ignore[arg-type]
            sample.games += int(((counted.start <= job.deals) & (job.deals < counted.stop)).sum())
        else:
            trials = arena.paired_trials(job.deals, played, sample.piece)
            sample.games += int((orders[:, :, 0] == arena.number(sample.piece)).sum())
        sample.add(trials)
        fired = played.results.fired
        sample.fired |= {each for each in triggers_of(sample.piece) if fired[triggers.get(each, 0)]}
