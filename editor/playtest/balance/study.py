"""A balance run, step by step."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from wondersmith.dsl.engine.game import playable
from wondersmith.dsl.engine.playouts.batch import Deed
from wondersmith.dsl.errors import fault, listing
from wondersmith.dsl.program.program import Program
from wondersmith.editor.bots.failures import Failures, RunStoppedError
from wondersmith.editor.playing.words import provisional_note
from wondersmith.editor.playtest.balance import combinations, subjects, versions
from wondersmith.editor.playtest.balance.baseline import Setting
from wondersmith.editor.playtest.balance.case import Case
from wondersmith.editor.playtest.balance.measuring import Measuring, Steps
from wondersmith.editor.playtest.balance.report import (
    STOPPED,
    Combination,
    Comparison,
    Finding,
    Report,
    Usage,
)
from wondersmith.editor.playtest.balance.suggesting import suggest
from wondersmith.editor.playtest.balance.trials import in_batches
from wondersmith.editor.playtest.simulation import Summary, simulate
from wondersmith.editor.workers import HERE, Workers

FINEST, PRECISION, COARSEST = 0.05, 0.5, 10.0
#: Seats' worth of games, at a precision of one point: to watch pieces, and to compare rules.
_WATCHED, _COMPARED, _COMPARED_ALONE = 300, 1200, 3000


@dataclass(frozen=True)
class Options:
    #: Without any: see `Setting.usual_table`.
    players: Sequence[int] = ()
    seed: int = 0
    #: The radius, in points, to which 95% intervals are narrowed. Half takes four times as long.
    precision: float = PRECISION
    #: The names of the pieces to judge. Without any: all, and the house rules.
    only: Sequence[str] = ()
    suggest: bool = False
    #: The same packs, with an older version in the last one's place.
    against: Program | None = None
    #: Whether to look for pairs that are worth far more together than apart.
    combinations: bool = False


def balance(
    program: Program, options: Options | None = None, workers: Workers = HERE
) -> Generator[Report]:
    """Judge the last pack. Reports come as the figures narrow; the last one is `finished`, unless
    a failed game stopped the run.
    """
    study = _Study(program, options or Options(), workers)
    yield study.report("Starting", 0)
    try:
        with closing(study.run()) as steps:
            for activity, progress in steps:
                yield study.report(activity, progress)
    except RunStoppedError as error:
        study.failures.add_last(error)
        study.remarks.append(error.reason)
        yield study.report(STOPPED, 1)
    else:
        yield study.report("Done", 1, finished=True)


def judge_at_once(program: Program, key: str, workers: Workers = HERE) -> Generator[Finding]:
    """One piece of the last pack, by its `key_of`, with no wait for a lesson.

    Raises WondersmithError if a game fails.
    """
    playable(program, None)
    piece, failures = subjects.by_key(program)[key], Failures()
    setting = Setting(program, None)
    players = setting.usual_table([piece], workers)
    measuring = Measuring(setting, players, 0, PRECISION, workers, failures, False)
    case = measuring.case(piece)
    with closing(measuring.measure([case])) as steps:
        for _ in steps:
            failures.raise_any()
            yield case.finding()
    yield case.finding()


class _Study:
    def __init__(self, program: Program, options: Options, workers: Workers) -> None:
        playable(program, None)
        if not FINEST <= options.precision <= COARSEST:
            raise fault("precision", f"The precision is from {FINEST} to {COARSEST:g} points.")
        self.program, self.options, self.workers = program, options, workers
        self.setting = setting = Setting(program, options.against)
        self.pieces = subjects.select(setting.pieces, options.only)
        present = [piece for piece in self.pieces if piece not in setting.dropped]
        counts = [playable(program, count) for count in options.players]
        self.failures = Failures()
        self.tables = {
            n: Measuring(setting, n, options.seed, options.precision, workers, self.failures)
            for n in counts or [setting.usual_table(present, workers)]
        }
        self.cases = {n: [*map(table.case, self.pieces)] for n, table in self.tables.items()}
        self.comparisons: dict[int, Comparison] = {}
        self.combinations: list[Combination] | None = None
        self.remarks = [remark for remark in [provisional_note(program)] if remark]
        if not (self.pieces or setting.rule_edits):
            self.remarks.append("The pack adds or changes no piece and no rule.")

    def report(self, activity: str, progress: float, *, finished: bool = False) -> Report:
        return Report(
            pack=listing(pack.name for pack in self.setting.packs),
            versions=self.setting.versions,
            players=tuple(self.cases),
            seed=self.options.seed,
            precision=self.options.precision,
            bot=self.setting.describe_bot(),
            findings=tuple(case.finding() for each in self.cases.values() for case in each),
            comparisons=tuple(self.comparisons.values()),
            activity=activity,
            progress=progress,
            finished=finished,
            remarks=tuple(self.remarks),
            failed=self.failures.count,
            failures=tuple(self.failures.examples),
            engine=self.workers.engine,
            combinations=None if self.combinations is None else tuple(self.combinations),
        )

    def run(self) -> Steps[None]:
        for players, table in self.tables.items():
            with closing(self._at(table, self.cases[players])) as steps:
                for activity, progress in steps:
                    told = f"{activity}, {players} players" if len(self.tables) > 1 else activity
                    yield told, progress

    def _at(self, table: Measuring, cases: list[Case]) -> Steps[None]:
        yield from table.measure(cases)
        yield from self._watch(table, [case for case in cases if case.sample and not case.is_board])
        yield from table.measure_parts(cases)
        if not self.options.only:
            yield from self._compare(table)
        if self.options.combinations:
            yield from self._combine(table, [case for case in cases if case.sample])
        if self.options.suggest:
            for case in cases:
                if case.verdict in ("too strong", "too weak") or case.finding().edge:
                    case.suggestion = yield from suggest(table, case)
                    if not case.suggestion:
                        case.remarks.append("No value of any one of its numbers measured as fair.")

    def _games(self, seats: int, players: int) -> int:
        return max(10, round(seats / players / self.options.precision**2))

    def _watch(self, table: Measuring, cases: list[Case]) -> Steps[None]:
        if not cases:
            return
        arena, games = (yield from table.arena()), self._games(_WATCHED, table.players)
        batches = [replace(arena.games(each), watch=True) for each in in_batches(np.arange(games))]
        deeds = np.zeros((len(cases), len(Deed), 2))
        with closing(arena.play(batches)) as run:
            for done, played in enumerate(run, 1):
                deeds += played.results.deeds[[arena.number(case.piece) for case in cases]]
                yield "Watching what the bots build", done / len(batches)
        for case, (held, affordable, built, discarded) in zip(cases, deeds.tolist(), strict=True):
            if held[1]:
                shares = affordable[0] / held[0], built[1] / held[1], discarded[1] / held[1]
                case.usage = Usage(int(held[1]), *shares)

    def _compare(self, table: Measuring) -> Steps[None]:
        edits, players = self.setting.rule_edits, table.players
        if not (edits and (before := self.setting.before)):
            return
        if players not in before.playable_counts:
            self.remarks.append(f"There is no game of {players} without the pack to compare with.")
            return
        games = self._games(_COMPARED if self.pieces else _COMPARED_ALONE, players)
        for then in (yield from self._simulate(table, before, games)):
            yield "Playing the game as it was", then.games / games
        for now in (yield from self._simulate(table, self.program, games)):
            self.comparisons[players] = versions.compare(then, now, self.setting.baseline, edits)
            yield "Playing the game as it is", now.games / games
        self.failures.merge(now.failures)

    def _simulate(self, table: Measuring, program: Program, games: int) -> Steps[Iterable[Summary]]:
        weights = yield from table.learn(program)
        return simulate(
            program, games, table.players, table.seed, ["strong"], weights, self.workers
        )

    def _combine(self, table: Measuring, cases: list[Case]) -> Steps[None]:
        self.combinations = self.combinations or []
        if cases:
            arena, pieces = (yield from table.arena()), [case.piece for case in cases]
            yield from combinations.find(arena, pieces, self.combinations)
        for pair in self.combinations:
            for case in cases:
                if pair.players == case.players and case.piece.title in pair.pieces:
                    other = pair.pieces[pair.pieces[0] == case.piece.title]
                    case.remarks.append(f"Part of its worth comes only together with {other}.")
