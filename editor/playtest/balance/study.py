"""A balance run, step by step."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from wondersmith.dsl.engine.game import playable
from wondersmith.dsl.errors import fault, listing
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.editor.bots import training
from wondersmith.editor.bots.outcomes import Failures
from wondersmith.editor.bots.players import Weights
from wondersmith.editor.playing.words import provisional_note
from wondersmith.editor.playtest.balance import peer_worths, subjects, trials, verdicts, versions
from wondersmith.editor.playtest.balance.baseline import Setting
from wondersmith.editor.playtest.balance.case import Case
from wondersmith.editor.playtest.balance.report import Comparison, Report
from wondersmith.editor.playtest.balance.sampling import Arena, Sample, gather
from wondersmith.editor.playtest.balance.subjects import by_key, is_board, key_of
from wondersmith.editor.playtest.balance.suggesting import suggest
from wondersmith.editor.playtest.simulation import Summary, simulate
from wondersmith.editor.workers import HERE, Workers

T = TypeVar("T")
#: A part of the run. It yields what it is doing, and how far along that is.
Steps = Generator[tuple[str, float], None, T]

FINEST, COARSEST = 0.05, 10.0
#: Seats' worth of games, at a precision of one point: to watch pieces, and to compare rules.
_WATCHED, _COMPARED, _COMPARED_ALONE = 400, 600, 3000
#: Peers that have to be measured take this share of a piece's allowance, and so many at most.
_PEERS_SHARE, _MOST_PEERS = 0.4, 8
_GAMES_IN_A_TASK = 10


@dataclass(frozen=True)
class Options:
    #: Without any: the fewest at which the pieces are all in the game.
    players: Sequence[int] = ()
    seed: int = 0
    #: The radius, in points, to which 95% intervals are narrowed. Half takes four times as long.
    precision: float = 1.0
    #: The names of the pieces to judge. Without any: all, and the house rules.
    only: Sequence[str] = ()
    suggest: bool = False
    #: The same packs, with an older version in the last one's place.
    against: Program | None = None


def balance(
    program: Program, options: Options | None = None, workers: Workers = HERE
) -> Generator[Report]:
    """Judge the last pack. A report comes every second or so; the last one is `finished`."""
    study = _Study(program, options or Options(), workers)
    yield study.report("Starting", 0)
    with closing(study.run()) as steps:
        for activity, progress in steps:
            yield study.report(activity, progress)
    yield study.report("Done", 1, finished=True)


def _doing(activity: str, work: Generator[float, None, T]) -> Steps[T]:
    with closing(work):
        while True:
            try:
                yield activity, next(work)
            except StopIteration as end:
                result: T = end.value
                return result


class _Study:
    def __init__(self, program: Program, options: Options, workers: Workers) -> None:
        playable(program, None)
        if not FINEST <= options.precision <= COARSEST:
            raise fault("precision", f"The precision is from {FINEST} to {COARSEST:g} points.")
        self.program, self.options, self.workers = program, options, workers
        self.setting = setting = Setting(program, options.against)
        self.pieces = subjects.select(setting.pieces, options.only)
        self.counts = [playable(program, count) for count in options.players] or [
            subjects.fewest_players(program, [p for p in self.pieces if p not in setting.dropped])
        ]
        self.cases = {n: [self._case(piece, n) for piece in self.pieces] for n in self.counts}
        self.judged = sum(bool(case.sample) for each in self.cases.values() for case in each)
        self.comparisons: dict[int, Comparison] = {}
        self.failures = Failures()
        self.remarks = [remark for remark in [provisional_note(program)] if remark]
        if not (self.pieces or setting.rule_edits):
            self.remarks.append("The pack adds or changes no piece and no rule.")

    def _case(self, piece: Piece, players: int) -> Case:
        setting, precision = self.setting, self.options.precision
        removed = piece in setting.dropped
        peers = setting.peers_of(piece, players)
        ready = peers.official and peer_worths.shipped(setting.reference, players)
        share = 1.0 if ready else 1 - _PEERS_SHARE
        sample = None if removed or subjects.is_only_text(piece) else Sample(precision, share)
        board = is_board(setting.old if removed and setting.old else self.program, piece)
        case = Case(piece, players, board, sample, peers, removed=removed)
        if setting.old:
            case.compared, case.old = True, by_key(setting.old).get(case.key)
            if case.old and players in setting.old.playable_counts:
                case.old_sample = (
                    None if subjects.is_only_text(case.old) else Sample(precision, share)
                )
        return case

    def report(self, activity: str, progress: float, *, finished: bool = False) -> Report:
        return Report(
            pack=listing(pack.name for pack in self.setting.packs),
            versions=self.setting.versions,
            players=tuple(self.cases),
            seed=self.options.seed,
            precision=self.options.precision,
            bot=self.setting.describe_bot(),
            findings=tuple(c.finding(self.judged) for each in self.cases.values() for c in each),
            comparisons=tuple(self.comparisons.values()),
            activity=activity,
            progress=progress,
            finished=finished,
            remarks=tuple(self.remarks),
            failed=self.failures.count,
            failures=tuple(self.failures.examples),
        )

    def run(self) -> Steps[None]:
        for players, cases in self.cases.items():
            for activity, progress in self._at(players, cases):
                yield f"{activity}, {players} players" if self.counts[1:] else activity, progress

    def _at(self, players: int, cases: list[Case]) -> Steps[None]:
        for boards in (False, True):
            some = [case for case in cases if case.is_board == boards]
            if measured := [case for case in some if case.sample]:
                yield from self._measure(players, measured, boards)
            if older := {case.key: case.old_sample for case in some if case.old_sample}:
                yield from self._measure_older(players, older, boards)
        yield from self._watch(players, [c for c in cases if c.sample and not c.is_board])
        if not self.options.only:
            yield from self._compare(players)
        if self.options.suggest:
            for case in cases:
                if case.verdict(self.judged) in ("too strong", "too weak"):
                    yield from self._suggest(case)

    def _learn(self, program: Program) -> Steps[Weights]:
        with closing(training.lesson(program, self.workers)) as lesson:
            for step in lesson:
                if step.total:
                    yield "The bot is learning the packs", step.done / step.total
        return step.knowledge.weights

    def _arena(self, players: int, boards: bool) -> Steps[Arena]:
        weights = None if boards else self.setting.steady_weights()
        weights = weights or (yield from self._learn(self.program))
        return Arena(self.program, players, weights, self.options.seed)

    def _measure(self, players: int, cases: list[Case], boards: bool) -> Steps[None]:
        samples = {case.key: case.sample for case in cases if case.sample}
        arena = yield from self._arena(players, boards)
        yield from self._measure_peers(arena, cases, samples)
        work = gather(arena, samples, self.workers, self.failures.add)
        yield from _doing(f"Playing {'the boards' if boards else 'paired games'}", work)

    def _measure_peers(
        self, arena: Arena, cases: list[Case], judged: dict[str, Sample]
    ) -> Steps[None]:
        precision, reference = self.options.precision, self.setting.reference
        shipped = peer_worths.shipped(reference, arena.players)
        wanted: dict[bool, dict[str, Sample]] = {True: {}, False: {}}
        for case in cases:
            official, unknown = case.peers.official, []
            for peer in case.peers.pieces:
                key = key_of(peer)
                if not official and key in judged:
                    case.yardsticks[peer] = [judged[key]]
                elif official and key in shipped:
                    case.yardsticks[peer] = [Sample(precision, mean=shipped[key])]
                    unknown += [peer] if precision < 1 else []
                else:
                    unknown.append(peer)
            some = unknown[:: math.ceil(len(unknown) / _MOST_PEERS) or 1]
            # Boards share their games, so each can have as many as one alone would.
            share = _PEERS_SHARE / (arena.players if case.is_board else len(some) or 1)
            for peer in some:
                sample = wanted[official].setdefault(key_of(peer), Sample(precision, share))
                case.yardsticks.setdefault(peer, []).append(sample)
        for official, samples in wanted.items():
            if samples:
                program, weights = arena.program, arena.weights
                if official and reference is not program:
                    program, weights = reference, (yield from self._learn(reference))
                work = peer_worths.measure(program, arena.players, weights, samples, self.workers)
                yield from _doing("Measuring the peers", work)
        for case in cases:
            case.peers_are_measured = True

    def _measure_older(self, players: int, samples: dict[str, Sample], boards: bool) -> Steps[None]:
        old = self.setting.old
        assert old
        arena = (yield from self._arena(players, boards))._replace(program=old)
        if boards or self.setting.rules_differ:
            arena = arena._replace(weights=(yield from self._learn(old)))
        yield from _doing("Playing the older version", gather(arena, samples, self.workers))

    def _games(self, seats: int, players: int) -> int:
        return max(_GAMES_IN_A_TASK, round(seats / players / self.options.precision**2))

    def _watch(self, players: int, cases: list[Case]) -> Steps[None]:
        if not cases:
            return
        weights = yield from self._learn(self.program)
        keyed, deals = {case.key: case for case in cases}, range(self._games(_WATCHED, players))
        tasks = [
            trials.Task(
                players, weights, self.options.seed, deals[at:][:_GAMES_IN_A_TASK], (*keyed,)
            )
            for at in deals[::_GAMES_IN_A_TASK]
        ]
        with closing(self.workers.map(trials.watched_games, self.program, tasks)) as results:
            for done, (counts, failures) in enumerate(results, 1):
                for (key, deed), count in counts.items():
                    keyed[key].deeds[deed] += count
                self.failures.extend(failures)
                yield "Watching what the bots build", done / len(tasks)

    def _compare(self, players: int) -> Steps[None]:
        before, edits = self.setting.before, self.setting.rule_edits
        if not (edits and before):
            return
        if players not in before.playable_counts:
            self.remarks.append(f"There is no game of {players} without the pack to compare with.")
            return
        games = self._games(_COMPARED if self.pieces else _COMPARED_ALONE, players)
        for then in (yield from self._simulate(before, players, games)):
            yield "Playing the game as it was", then.games / games
        for now in (yield from self._simulate(self.program, players, games)):
            self.comparisons[players] = versions.compare(then, now, self.setting.baseline, edits)
            yield "Playing the game as it is", now.games / games
        self.failures.merge(now.failures)

    def _simulate(self, program: Program, players: int, games: int) -> Steps[Iterable[Summary]]:
        weights = yield from self._learn(program)
        return simulate(
            program, games, players, self.options.seed, ["strong"], weights, self.workers
        )

    def _suggest(self, case: Case) -> Steps[None]:
        band, sample = case.band, case.sample
        assert band and sample
        arena = yield from self._arena(case.players, case.is_board)
        judge = partial(verdicts.judge, band=band, judged=self.judged)
        work = suggest(arena, case.piece, sample, band, judge, self.workers)
        case.suggestion = yield from _doing(f"Trying other values for {case.piece.title}", work)
        if not case.suggestion:
            case.remarks.append("No value of any one of its numbers was found to make it fair.")
