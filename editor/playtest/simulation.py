"""Plays many games and sums them up."""

import random
import time
from collections import defaultdict
from collections.abc import Generator, Sequence
from contextlib import closing
from typing import Any, NamedTuple

from wondersmith.dsl.engine.game import Game, playable
from wondersmith.dsl.engine.quantities import Quantities
from wondersmith.dsl.engine.scoring import Score
from wondersmith.dsl.errors import WondersmithError, fault
from wondersmith.dsl.program.program import Program
from wondersmith.editor.bots.match import decisions, make
from wondersmith.editor.bots.outcomes import Failure, Failures, Sides, seed_of, wins
from wondersmith.editor.bots.players import DEFAULT_BOT, Weights, bot_with, require_bot
from wondersmith.editor.playtest.estimates import Mean
from wondersmith.editor.workers import HERE, Workers

#: How many games make one task, for random bots alone and for any others.
_RANDOM_BATCH, _BATCH = 100, 10


class Played(NamedTuple):
    score: Score
    sides: Sides
    #: For each seat, the kind and title of each board that it holds.
    boards: list[list[tuple[str, str]]]
    #: How far the table's clock ran. Games of random bots alone are too quick to be watched.
    turns: int | None


class Summary:
    """What the games so far add up to. It does not grow with their number."""

    def __init__(self, program: Program, players: int, bots: Sequence[str]) -> None:
        self.players = players
        #: The bot that decides for each seat.
        self.bots = bots
        self.games = 0
        self.cpu_seconds = 0.0
        self.failures = Failures()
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
        self.cut_short: dict[str, int] = defaultdict(int)

    def add(self, played: Played) -> None:
        score, totals = played.score, played.score.totals
        shares = wins(score.winners, played.sides)
        self.games += 1
        for seat, share in shares.items():
            self.seat_scores[seat].add(totals[seat])
            self.seat_wins[seat].add(share)
            for board in played.boards[seat]:
                self.board_wins[board].add(share)
                self.board_scores[board].add(totals[seat])
        if shares:
            self.score.add(sum(totals[seat] for seat in shares) / len(shares))
            for row in score.rows[0]:
                self.rows[row].add(sum(score.rows[seat][row] for seat in shares) / len(shares))
        if score.winners:
            self.winning_score.add(sum(totals[s] for s in score.winners) / len(score.winners))
        if played.turns is not None:
            self.turns.add(played.turns)
        if score.note:
            self.cut_short[score.note] += 1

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

    `weights` are what `strong` plays by; without them it learns the packs first.
    """
    players = playable(program, players)
    names = seating(program, players, bots)
    if weights is None and "strong" in names:
        from wondersmith.editor.bots.training import learn

        weights = learn(program, workers)
    summary = Summary(program, players, names)
    size = _RANDOM_BATCH if set(names) == {"random"} else _BATCH
    tasks = (
        _Batch(players, names, weights or {}, seed, range(first, min(games, first + size)))
        for first in range(0, games, size)
    )
    with closing(workers.map(_play_batch, program, tasks)) as batches:
        for results, seconds in batches:
            summary.cpu_seconds += seconds
            for each in results:
                summary.failures.add(each) if isinstance(each, Failure) else summary.add(each)
            yield summary


def seating(program: Program, players: int, bots: Sequence[str]) -> list[str]:
    """The name of each seat's bot."""
    names = [require_bot(name) for name in bots]
    seats = Quantities.of(program).seats(players)
    if len(names) > seats:
        raise fault("bot", f"{len(names)} bots are named, but the table has {seats} seats.")
    return names + names[-1:] * (seats - len(names))


class _Batch(NamedTuple):
    players: int
    bots: list[str]
    weights: Weights
    seed: int
    numbers: range


def _play_batch(program: Program, batch: _Batch) -> tuple[list[Played | Failure], float]:
    start = time.thread_time()
    results = [_play(program, batch, seed_of(batch.seed, number)) for number in batch.numbers]
    return results, time.thread_time() - start


def _play(program: Program, batch: _Batch, seed: int) -> Played | Failure:
    try:
        game = Game(program, batch.players, seed)
    except WondersmithError as error:
        return Failure.in_setup(error, program, batch.players, seed)
    quantities, seats = Quantities.of(program), range(game.seats)
    try:
        turns = None
        if set(batch.bots) == {"random"}:
            game.finish_at_random(random.Random(seed))
        else:
            bots = [bot_with(batch.bots[s], seed * game.seats + s, batch.weights) for s in seats]
            moments = set()
            for step, moves in enumerate(decisions(game, bots)):
                moments.add(quantities.clock(game) or (step,))
                make(game, moves)
            turns = len(moments)
        boards = [[(b.kind.name, b.title) for b in quantities.boards(game, s)] for s in seats]
        return Played(game.score(), quantities.sides(game.players), boards, turns)
    except WondersmithError as error:
        return Failure.of(error, game)
