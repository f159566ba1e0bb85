"""Plays many games and sums them up."""

from collections import Counter, defaultdict
from collections.abc import Generator, Sequence
from contextlib import closing
from typing import Any

import numpy as np

from wondersmith.dsl.engine.game import playable
from wondersmith.dsl.engine.playouts.batch import Batch, Numbering, Policy, Results, Weights
from wondersmith.dsl.engine.quantities import Quantities
from wondersmith.dsl.errors import fault
from wondersmith.dsl.program.program import Program
from wondersmith.editor.bots import training
from wondersmith.editor.bots.failures import ALL_FAILED, Failures, RunStoppedError
from wondersmith.editor.bots.outcomes import has_seat, seeds_of, wins
from wondersmith.editor.bots.players import DEFAULT_BOT, require_bot
from wondersmith.editor.playtest.estimates import Mean
from wondersmith.editor.workers import HERE, Workers

#: How many games are summed up at a time, for random bots alone and for any others.
_RANDOM_BATCH, _BATCH = 1000, 50


class Summary:
    """What the games so far add up to. It does not grow with their number."""

    def __init__(self, program: Program, players: int, bots: Sequence[str], engine: str) -> None:
        self._program, self.players, self.engine = program, players, engine
        #: The bot that decides for each seat.
        self.bots = bots
        self.games = 0
        self.cpu_seconds = 0.0
        self.failures = Failures()
        #: Why the run ended early, if it did.
        self.stopped = ""
        self.score, self.winning_score, self.turns = Mean(), Mean(), Mean()
        #: Each row's points, as the mean over a game's players.
        self.rows: dict[str, Mean] = defaultdict(Mean)
        self.seat_scores: dict[int, Mean] = defaultdict(Mean)
        self.seat_wins: dict[int, Mean] = defaultdict(Mean)
        #: By kind and title.
        self.board_wins: dict[tuple[str, str], Mean] = defaultdict(Mean)
        self.board_scores: dict[tuple[str, str], Mean] = defaultdict(Mean)
        self.board_kinds = [kind.name for kind in Quantities.of(program).board_kinds]
        #: Games that the packs cut short, by the reason that they give.
        self.cut_short = Counter[str]()

    def add(self, results: Results) -> None:
        program, sound = self._program, results.faults == 0
        sides = Quantities.of(program).sides(self.players)
        points, winners = results.points[sound, 0], results.winners[sound, 0]
        totals, seats = points.sum(-1), sorted(seat for side in sides for seat in side)
        shares, won = wins(winners, sides, len(self.bots)), has_seat(winners, len(self.bots))
        self.games += len(points)
        self.turns += Mean.of(results.turns[sound, 0])
        self.cut_short.update(results.notes.values())
        self.winning_score += Mean.of((totals * won).sum(1)[winners > 0] / won[winners > 0].sum(1))
        if not seats:
            return
        self.score += Mean.of(totals[:, seats].mean(1))
        rows = program.core(program.kinds, "row").pieces
        for row, each in zip(rows, points[:, seats].mean(1).T, strict=True):
            self.rows[row.name] += Mean.of(each)
        for seat in seats:
            self.seat_scores[seat] += Mean.of(totals[:, seat])
            self.seat_wins[seat] += Mean.of(shares[:, seat])
        boards = results.boards[sound, 0][:, seats]
        for number in np.unique(boards[boards > 0]):
            board, held = Numbering.of(program).piece(number), (boards == number).any(-1)
            self.board_wins[board.kind.name, board.title] += Mean.of(shares[:, seats][held])
            self.board_scores[board.kind.name, board.title] += Mean.of(totals[:, seats][held])

    def boards(self, kind: str) -> list[dict[str, Any]]:
        return [
            {"name": name, "games": won.count}
            | won.rate().to_json("win_rate", 4)
            | {"mean_score": round(self.board_scores[each, name].value, 2)}
            for (each, name), won in sorted(self.board_wins.items())
            if each == kind
        ]

    def to_json(self) -> dict[str, Any]:
        chief, *others = self.board_kinds or [""]
        seats = [
            {"bot": self.bots[seat]}
            | won.rate().to_json("win_rate", 4)
            | {"mean_score": round(self.seat_scores[seat].value, 2)}
            for seat, won in sorted(self.seat_wins.items())
        ]
        return {
            "games": self.games,
            "players": self.players,
            "engine": self.engine,
            "cpu_seconds": round(self.cpu_seconds, 3),
            "mean_score": round(self.score.value, 2),
            "mean_winning_score": round(self.winning_score.value, 2),
            "rows": {row: round(mean.value, 2) for row, mean in self.rows.items()},
            "seats": seats,
            "boards": self.boards(chief),
            "other_boards": {kind: self.boards(kind) for kind in others},
            "cut_short": sum(self.cut_short.values()),
        } | self.failures.to_json()


def simulate(
    program: Program,
    games: int,
    players: int | None = None,
    seed: int = 0,
    bots: Sequence[str] = (DEFAULT_BOT,),
    weights: Weights | None = None,
    workers: Workers = HERE,
) -> Generator[Summary]:
    """Yields one summary, again and again as it grows. Bots go by seat; the last fills the rest.

    `weights` are what `strong` plays by; without them it learns the packs first. A game that meets
    a limit of time or memory is the last, and so is the first batch if all its games fail.
    """
    players = playable(program, players)
    names = seating(program, players, bots)
    summary = Summary(program, players, names, workers.engine)
    policies = [Policy[name.upper()] for name in names]
    size = _RANDOM_BATCH if set(names) == {"random"} else _BATCH
    seeds = (seeds_of(seed, range(at, min(games, at + size))) for at in range(0, games, size))
    try:
        if weights is None:
            weights = training.learn(program, workers) if "strong" in names else Weights()
        batches = (Batch(players, each, policies, weights) for each in seeds)
        with closing(workers.play(program, batches)) as run:
            for played in run:
                summary.cpu_seconds += played.cpu_seconds
                summary.add(played.results)
                summary.failures.note(program, played)
                if not summary.games and summary.failures.count < games:
                    summary.stopped = ALL_FAILED
                yield summary
                if summary.stopped:
                    return
    except RunStoppedError as error:
        summary.failures.add_last(error)
        summary.stopped = error.reason
        yield summary


def seating(program: Program, players: int, bots: Sequence[str]) -> list[str]:
    """The name of each seat's bot."""
    names = [require_bot(name) for name in bots]
    seats = Quantities.of(program).seats(players)
    if len(names) > seats:
        raise fault("bot", f"{len(names)} bots are named, but the table has {seats} seats.")
    return names + names[-1:] * (seats - len(names))
