"""What a bot notices about each of its moves. Every name in it comes from the packs.

A feature is a name and a number. Weights are kept by those names, so they outlive small edits.
"""

from __future__ import annotations

from collections.abc import Container, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.engine.moves import Move
from wondersmith.dsl.engine.quantities import Numbers, Quantities
from wondersmith.dsl.errors import WondersmithError
from wondersmith.dsl.program import code
from wondersmith.dsl.program.behaviour import Action
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.types import PLAYER

Features = dict[str, float]

#: The features for the points that a move gains at once, and for bringing anything into play.
POINTS, BUILDS = "points", "builds"
#: How the names of the features about bringing one piece into play begin.
PLAYS = "play "
_TURNS_IN_A_PHASE = 3
_LATEST_TURN = 36


class Candidate(NamedTuple):
    move: Move
    #: The pieces that the move brings into play for its seat.
    entered: tuple[Piece, ...]
    #: What comes of the move, which several may share; and what it picks.
    outcome: Features
    identity: Features

    @property
    def features(self) -> Features:
        return self.outcome | self.identity


def is_face_down(move: Move, piece: Piece) -> bool:
    """Whether the move puts a piece that it picks out of sight, as discarding it does."""
    return _hides_first_pick(move.declaration) and move.values[0] is piece


@lru_cache(maxsize=256)
def _hides_first_pick(action: Action) -> bool:
    return any(
        isinstance(step, code.Transfer)
        and step.target is not None
        and step.target.variable.seen_by != "everyone"
        and any(node in action.picks[:1] for node in code.walk(step.pieces))
        for step in action.body
    )


def _cheapest(moves: Iterable[Move]) -> list[Move]:
    """Of moves that differ only in how they pay, the one that pays least."""
    best: dict[tuple[Any, ...], Move] = {}
    for move in moves:
        key = move.declaration, move.values
        if key not in best or move.payment.total < best[key].payment.total:
            best[key] = move
    return list(best.values())


def candidates(game: Game, seat: int, strangers: Container[Piece] = ()) -> list[Candidate]:
    """The moves worth weighing, as `seat` sees them. `strangers` are not recognised by name."""
    blind = game.blind(seat)
    moves = _cheapest(blind.moves(seat))
    try:
        view = _View(blind, seat, strangers)
    except WondersmithError:
        # A rule may fail on a table with its secrets taken out. The game itself is sound.
        return [Candidate(move, (), {}, {move.action: 1}) for move in moves]
    return [view.candidate(move) for move in moves]


class _View:
    """One seat's situation at one decision."""

    def __init__(self, game: Game, seat: int, strangers: Container[Piece]) -> None:
        self.game, self.seat, self.strangers = game, seat, strangers
        self.quantities = quantities = Quantities.of(game.program)
        self.player = quantities.decider(game, seat)
        self.rows = game.rows(self.player)
        self.reading = quantities.read(game, seat)
        self.own = quantities.numbers(self.reading, seat)
        self.seats = game.seats
        self.left, self.right = (
            quantities.numbers(quantities.read(game, each), each)
            for each in ((seat + 1) % self.seats, (seat - 1) % self.seats)
        )
        in_play = quantities.in_play(self.reading)
        self.era, self.phase, self.turn = _times(quantities.clock(game) or (len(in_play),))
        boards = [board for board in quantities.boards(game, seat) if board not in strangers]
        self.board = self.board_so_far = ""
        if boards:
            self.board = boards[0].title
            self.board_so_far = f"{self.board} {sum(p.parent is boards[0] for p in in_play)}"
        #: What comes of a move that uses a piece face down, which is alike for every piece.
        self._face_down: dict[tuple[Any, ...], tuple[tuple[Piece, ...], Features]] = {}

    def candidate(self, move: Move) -> Candidate:
        entered, outcome = self._outcome(move)
        parts = [outcome, self._identity(move, entered)]
        if self.player != self.seat:
            # Deciding for a seat that cannot win is another craft, with weights of its own.
            parts = [{f"for another|{name}": n for name, n in part.items()} for part in parts]
        return Candidate(move, entered, *parts)

    def _outcome(self, move: Move) -> tuple[tuple[Piece, ...], Features]:
        if not _hides_first_pick(move.declaration):
            return self._preview(move)
        key = move.declaration, move.payment.rank, move.values[1:]
        if key not in self._face_down:
            self._face_down[key] = self._preview(move)
        return self._face_down[key]

    def _preview(self, move: Move) -> tuple[tuple[Piece, ...], Features]:
        try:
            after = self.game.preview(move)
            reading = self.quantities.read(after, self.seat)
            entered = self.quantities.entered(self.reading, reading)
            features = self._gains(after, move)
        except WondersmithError:
            return (), {}
        if entered:
            features[BUILDS] = 1
        self._add_changes(features, self.quantities.changes(self.reading, reading))
        return entered, features

    def _gains(self, after: Game, move: Move) -> Features:
        phase, before, gained = self.phase, self.rows, 0
        features: Features = {f"{move.action}|{self.turn}": 1}
        for row, points in after.rows(self.player).items():
            if change := points - before[row]:
                features[f"row {row}|{self.era}"] = change / 4
                gained += change
        if gained:
            features[POINTS] = gained
            features[f"{POINTS}|{phase}"] = gained / 4
        payment = move.payment
        if payment.total and (traded := payment.total - payment.amounts.get(None, 0)):
            features[f"paid to others|{phase}"] = traded / 2
        features[f"budget {min(self.quantities.budget(after, self.seat), 7)}|{phase}"] = 1
        return features

    def _add_changes(self, features: Features, changes: Numbers) -> None:
        era = self.era
        for name, change in changes.items():
            own, left, right = (
                self.own.get(name, 0),
                self.left.get(name, 0),
                self.right.get(name, 0),
            )
            sign = 1 if change > 0 else -1
            features[f"{name}|{self.phase}"] = sign * (1 + (min(abs(change), 20) - 1) / 4)
            features[f"{name}|{era}|own {own if own < 6 else 6}"] = sign
            features[f"{name}|{era}|near {left + right if left + right < 4 else 4}"] = sign
            features[f"{name}|{era}|seats {self.seats}"] = sign / 2
            if self.board:
                features[f"{name}|{self.board_so_far}"] = sign
            if change > 0:
                gain = f"{name}|{era}|+{change if change < 3 else 3} lead "
                first, second = gain + _lead(own - left), gain + _lead(own - right)
                features[first] = 1
                features[second] = 1 + (first == second)

    def _identity(self, move: Move, entered: tuple[Piece, ...]) -> Features:
        features: Features = {}
        action, picks = move.declaration, move.values
        for at, value in enumerate(picks):
            if not isinstance(value, Piece):
                pick = action.picks[at]
                if pick.type is PLAYER and value is not None:
                    value = (value - self.seat) % self.seats
                if isinstance(value, int | str):
                    features[f"{action.name} {pick.name} {value}|{self.era}"] = 1
            elif value in self.strangers:
                continue
            elif value in entered:
                name = PLAYS + value.title
                features[f"{name}|"] = features[f"{name}|{self.phase}"] = 1
                if self.board and not value.parent:
                    features[f"{name}|{self.board}"] = 1
            else:
                features[f"{action.name} {value.title}|{self.era}"] = 1
        return features


def _times(clock: tuple[int, ...]) -> tuple[str, str, str]:
    """The moment in a game, told coarsely, more finely, and exactly."""
    turn = min(clock[-1], _LATEST_TURN)
    phase = (turn - 1) // _TURNS_IN_A_PHASE
    if len(clock) == 1:
        return f"{phase // 2}", f"{phase // 2}.{phase % 2}", f"turn {turn}"
    era = min(clock[0], _LATEST_TURN)
    return f"{era}", f"{era}.{min(phase, 1)}", f"turn {era}.{turn}"


_LEADS = [str(lead) for lead in range(-4, 5)]


def _lead(lead: int) -> str:
    return _LEADS[0 if lead < -4 else 8 if lead > 4 else lead + 4]
