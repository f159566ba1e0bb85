"""Gathers trials until each piece is measured well enough, or has had its share of the work."""

from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

from wondersmith.dsl.program.program import Program
from wondersmith.editor.bots.outcomes import Failure
from wondersmith.editor.bots.players import Weights
from wondersmith.editor.playtest.balance import trials, verdicts
from wondersmith.editor.playtest.balance.subjects import by_key, is_board
from wondersmith.editor.playtest.balance.trials import Task, Trial
from wondersmith.editor.playtest.estimates import Mean
from wondersmith.editor.workers import Workers

#: A sample's own spread is not trusted before it has so many values.
FEWEST = 40
#: Moves that may be weighed for a piece at a precision of one point: some 270 small games.
ALLOWANCE = 130_000
#: A piece that has had no chance after this much work, or this many deals, is given up.
_HOPELESS_WORK, _HOPELESS_DEALS = 50_000, 400


@dataclass
class Sample:
    """The trials of one piece. They count in the order of their deals, so workers do not matter."""

    #: The radius of the 95% interval at which to stop.
    precision: float
    #: The share of a whole allowance that it may use.
    share: float = 1.0
    mean: Mean = field(default_factory=Mean)
    wins: Mean = field(default_factory=Mean)
    #: By deal, for comparing with another version on the same seeds.
    values: dict[int, float] = field(default_factory=dict)
    fired: set[int] = field(default_factory=set)
    work: int = 0
    deals: int = 0

    def add(self, trial: Trial) -> None:
        self.work += trial.work
        self.deals += 1
        self.fired |= trial.fired
        if trial.value is not None:
            self.mean.add(trial.value)
            self.values[trial.deal] = trial.value
        if trial.win is not None:
            self.wins.add(trial.win)

    @property
    def progress(self) -> float:
        count, spent = self.mean.count, self.work * self.precision**2 / (ALLOWANCE * self.share)
        if count < verdicts.FEWEST:
            # However coarse the precision, it goes on until it has enough for a verdict.
            hopeless = max(self.work / _HOPELESS_WORK, self.deals / _HOPELESS_DEALS)
            return min(1, spent, hopeless) if count else min(1, hopeless)
        narrowed = count / FEWEST
        if count > 1 and (radius := self.mean.estimate().radius):
            narrowed = min(narrowed, (self.precision / radius) ** 2)
        return min(1, max(spent, narrowed))

    @property
    def done(self) -> bool:
        return self.progress == 1


class Arena(NamedTuple):
    """The games in which pieces are measured."""

    program: Program
    players: int
    weights: Weights
    seed: int | str


def gather(
    arena: Arena,
    samples: Mapping[str, Sample],
    workers: Workers,
    failed: Callable[[Failure], None] = lambda _: None,
) -> Generator[float]:
    """Fill the samples, which are by key. Yields how far along they are, from 0 to 1."""
    pieces = by_key(arena.program)
    for boards, job in ((False, trials.paired_games), (True, trials.seated_games)):
        keys = [key for key in samples if is_board(arena.program, pieces[key]) == boards]
        unfinished = {key: samples[key] for key in keys if not samples[key].done}
        if not unfinished:
            continue
        with closing(workers.map(job, arena.program, _tasks(arena, unfinished, boards))) as results:
            for result in results:
                for trial in result:
                    # Workers run ahead, and what they find past the end must not count.
                    if sample := unfinished.get(trial.key):
                        sample.add(trial)
                        if trial.failure:
                            failed(trial.failure)
                        if sample.done:
                            del unfinished[trial.key]
                yield sum(sample.progress for sample in samples.values()) / len(samples)


def _tasks(arena: Arena, unfinished: dict[str, Sample], boards: bool) -> Iterator[Task]:
    first = 0
    while keys := tuple(unfinished):
        size = max(8, 32 // len(keys)) if boards else max(1, 8 // len(keys))
        yield Task(arena.players, arena.weights, arena.seed, range(first, first + size), keys)
        first += size
