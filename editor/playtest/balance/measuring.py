"""Measures pieces and their peers, with the bot that suits each."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TypeVar

from wondersmith.dsl.engine.playouts.batch import Weights
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.editor.bots import training
from wondersmith.editor.bots.failures import Failures
from wondersmith.editor.playtest.balance import peer_worths, subjects
from wondersmith.editor.playtest.balance.baseline import Setting
from wondersmith.editor.playtest.balance.case import Case
from wondersmith.editor.playtest.balance.sampling import Sample, gather
from wondersmith.editor.playtest.balance.subjects import by_key, is_board, key_of
from wondersmith.editor.playtest.balance.trials import Arena
from wondersmith.editor.workers import Workers

T = TypeVar("T")
#: A part of a run. It yields what it is doing, and how far along that is.
Steps = Generator[tuple[str, float], None, T]


def doing(activity: str, work: Generator[float, None, T]) -> Steps[T]:
    with closing(work):
        while True:
            try:
                yield activity, next(work)
            except StopIteration as end:
                result: T = end.value
                return result


@dataclass(frozen=True)
class Measuring:
    setting: Setting
    players: int
    seed: int
    precision: float
    workers: Workers
    failures: Failures
    #: Without them, the bot plays by what it knows already.
    lessons: bool = True

    def case(self, piece: Piece) -> Case:
        setting, players = self.setting, self.players
        removed = piece in setting.dropped
        sample = None if removed or subjects.is_only_text(piece) else Sample(piece, self.precision)
        board = is_board(setting.old if removed and setting.old else setting.program, piece)
        peers = setting.peers_of(piece, players, self.workers)
        case = Case(piece, players, board, sample, peers, removed=removed)
        shipped = peer_worths.shipped(setting.reference.packs, players) if peers.official else {}
        if all(key_of(peer) in shipped for peer in peers.pieces):
            case.peer_samples = [Sample(p, 0, mean=shipped[key_of(p)]) for p in peers.pieces]
            case.peers_are_measured = True
        if setting.old:
            case.compared, case.old = True, by_key(setting.old).get(case.key)
            playable = players in setting.old.playable_counts
            if case.old and playable and not subjects.is_only_text(case.old):
                case.old_sample = Sample(case.old, self.precision)
        return case

    def learn(self, program: Program) -> Steps[Weights]:
        if not self.lessons:
            return training.without_a_lesson(program)
        with closing(training.lesson(program, self.workers)) as lesson:
            for step in lesson:
                if step.total:
                    yield "The bot is learning the packs", step.done / step.total
        return step.knowledge.weights

    def arena(self, *, steady: bool = False) -> Steps[Arena]:
        """Where moves are forced, the bot may be `steady`: one that has had no lesson."""
        program = self.setting.program
        weights = (steady and self.setting.steady_weights()) or (yield from self.learn(program))
        return Arena(program, self.players, weights, self.seed, self.workers, self.failures)

    def measure(self, cases: Sequence[Case]) -> Steps[None]:
        for boards, activity in ((False, "Playing paired games"), (True, "Playing the boards")):
            some = [case for case in cases if case.is_board == boards]
            if samples := [case.sample for case in some if case.sample]:
                arena = yield from self.arena(steady=not boards)
                # A first figure need not wait for the peers.
                yield from doing(activity, gather(arena, samples, waves=1))
                yield from self._measure_peers(arena, [case for case in some if case.sample])
                yield from doing(activity, gather(arena, samples))
            if older := [case.old_sample for case in some if case.old_sample]:
                yield from self._measure_older(older, boards)

    def measure_parts(self, cases: Sequence[Case]) -> Steps[None]:
        for case in cases:
            parts = [*case.piece.walk()][1:] if case.sample and case.is_board else []
            case.parts = [Sample(part, 2 * self.precision) for part in parts if part.effects.lines]
        if samples := [sample for case in cases for sample in case.parts]:
            arena = yield from self.arena()
            yield from doing("Playing the boards' parts", gather(arena, samples))

    def _measure_peers(self, arena: Arena, cases: Sequence[Case]) -> Steps[None]:
        judged = {case.piece: case.sample for case in cases if case.sample}
        groups: dict[str, list[Sample]] = {}
        for case in (each for each in cases if not each.peers_are_measured):
            peers, official, label = case.peers
            known = [] if official else [judged[peer] for peer in peers if peer in judged]
            others = [peer for peer in peers if official or peer not in judged]
            others = peer_worths.most_telling(others, self.setting.reference)
            is_new = label not in groups
            samples = groups.setdefault(label, peer_worths.samples_for(others, self.precision))
            case.peer_samples = known + samples
            if is_new and samples:
                where, reference = arena, self.setting.reference
                if official and reference is not arena.program:
                    weights = yield from self.learn(reference)
                    where = replace(arena, program=reference, weights=weights)
                yield from doing("Measuring the peers", peer_worths.measure(where, samples))
            case.peers_are_measured = True

    def _measure_older(self, samples: Sequence[Sample], boards: bool) -> Steps[None]:
        old = self.setting.old
        assert old
        arena = replace((yield from self.arena(steady=not boards)), program=old)
        if boards or self.setting.rules_differ:
            arena = replace(arena, weights=(yield from self.learn(old)))
        yield from doing("Playing the older version", gather(arena, samples))
