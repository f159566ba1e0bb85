"""Finds pairs of pieces that are worth far more together than apart.

First many games, in each of which one seat is made to play a new piece and several others, suggest
pairs. Then each of the likeliest is measured on fresh deals, so a false lead costs only time.
"""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wondersmith.dsl.engine.playouts import games
from wondersmith.dsl.engine.playouts.batch import Batch, Numbering, Results
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.stored import record_of
from wondersmith.editor.bots.novelty import played_pieces
from wondersmith.editor.bots.outcomes import Floats, has_seat
from wondersmith.editor.playtest.balance.measuring import Steps, doing
from wondersmith.editor.playtest.balance.report import Combination
from wondersmith.editor.playtest.balance.subjects import in_use, is_board
from wondersmith.editor.playtest.balance.trials import Arena, in_batches
from wondersmith.editor.playtest.estimates import Estimate, Mean, difference

#: A pair is named if its whole interval lies above this many points. Official cards that complete a
#: set of science, or chain, come to less.
THRESHOLD = 4.0
#: Games with nothing forced, and games for each new piece.
_FREE_GAMES, _SCREENED = 1000, 500
#: How many pieces go with a new one in a game: other new ones, and in all.
_NEW_PARTNERS, _PARTNERS = 3, 5
#: The pairs that are measured for each new piece; the deals of a wave, and how many waves at most.
_LIKELIEST, _WAVE, _WAVES = 3, 150, 16
_RADIUS, _FEWEST = 1.5, 30

Pair = tuple[Piece, Piece]


class _Screen:
    """For each new piece and any other: how the seats fared that had both, and each."""

    def __init__(self, arena: Arena, new: Sequence[Piece]) -> None:
        self._arena, self._new = arena, [*map(arena.number, new)]
        pieces = 1 + len(Numbering.of(arena.program).pieces)
        # The first axis is a count of seats, then the sum of their leads. Piece 0 is every seat.
        self._sums = np.zeros((2, 1 + len(new), pieces))
        self._free_games, self._together = 0, np.zeros((len(new), pieces))

    def add(self, batch: Batch, results: Results) -> None:
        sound, seats = results.faults == 0, results.boards.shape[2]
        has = has_seat(results.in_play[:, 0], seats).transpose(0, 2, 1).copy()
        np.put_along_axis(has, results.boards[:, 0], True, 2)
        if batch.orders is not None:
            # A piece may leave play again.
            game, order = np.nonzero(results.holders[:, 0] >= 0)
            has[game, results.holders[game, 0, order], batch.orders[game, order, 0]] = True
        has[:, :, 0] = True
        contenders = [seat for side in self._arena.sides for seat in side]
        held = has[sound][:, contenders].reshape(-1, has.shape[2]).astype(np.float64)
        lead = self._arena.leads(results)[sound, 0][:, contenders].ravel()
        own = held[:, [0, *self._new]].T
        self._sums += [own @ held, own * lead @ held]
        if batch.orders is None:
            self._free_games += int(sound.sum())
            self._together += own[1:] @ held

    def likeliest(self, at: int, among: Sequence[int]) -> list[int]:
        """The pieces whose difference in differences with a new one stands out most."""
        sums = self._sums[:, [0, 1 + at]]
        both = sums[:, 1, among]
        only_new, only_other = sums[:, 1, :1] - both, sums[:, 0, among] - both
        cells = np.array(
            [both, sums[:, 0, :1] - both - only_new - only_other, only_new, only_other]
        )
        counts = np.maximum(cells[:, 0], 1)
        excess = [1, 1, -1, -1] @ (cells[:, 1] / counts)
        scores = np.where(excess > THRESHOLD / 2, excess / np.sqrt((1 / counts).sum(0)), 0)
        scores *= both[0] >= 5
        return [among[each] for each in np.argsort(-scores)[:_LIKELIEST] if scores[each]]

    def arises(self, at: int, other: int) -> Estimate:
        times = min(self._free_games, self._together[at, other])
        return Mean(self._free_games, float(times), float(times)).rate()


def find(arena: Arena, new: Sequence[Piece], found: list[Combination]) -> Steps[None]:
    """Adds to `found` as it goes, with the strongest first."""
    program, screen = arena.program, _Screen(arena, new)
    used = in_use(program, arena.players, arena.workers)
    others = [piece for piece in played_pieces(program) if piece in used or piece in new]
    batches = [*_screening(replace(arena, seed=("screen", arena.seed)), new, others)]
    with closing(arena.play(batches)) as run:
        for done, (batch, results, _) in enumerate(run, 1):
            screen.add(batch, results)
            yield "Looking for combinations", done / len(batches)
    pairs: dict[frozenset[Piece], tuple[Pair, Estimate]] = {}
    for at, piece in enumerate(new):
        board = is_board(program, piece)
        among = [p for p in others if p is not piece and not (board and is_board(program, p))]
        for number in screen.likeliest(at, [*map(arena.number, among)]):
            pair = piece, Numbering.of(program).piece(number)
            pairs.setdefault(frozenset(pair), (pair, screen.arises(at, number)))
    fresh = replace(arena, seed=("confirm", arena.seed))
    for pair, arises in pairs.values():
        activity = f"Trying {pair[0].title} with {pair[1].title}"
        if confirmed := (yield from doing(activity, _confirm(fresh, pair, arises))):
            found.append(confirmed)
            found.sort(key=lambda each: -each.worth.value)


def _screening(arena: Arena, new: Sequence[Piece], others: Sequence[Piece]) -> Iterator[Batch]:
    chance = np.random.default_rng(arena.games(np.arange(1)).seeds)
    loose = [piece for piece in others if not is_board(arena.program, piece)]

    def drawn(games: int, pieces: list[Piece], most: int) -> NDArray[np.int32]:
        numbers = np.array([*map(arena.number, pieces)], np.int32)
        return chance.permuted(np.tile(numbers, (games, 1)), axis=1)[:, :most]

    for deals in in_batches(np.arange(_FREE_GAMES)):
        yield replace(arena.games(deals), watch=True)
    for at, piece in enumerate(new, 1):
        every, own = (at << 20) + np.arange(_SCREENED), [piece]
        if piece not in loose:
            every, own = arena.dealing(own, (at << 20) + np.arange(8 * _SCREENED))[:_SCREENED], []
        for deals in in_batches(every):
            fellows = drawn(
                len(deals), [p for p in loose if p in new and p is not piece], _NEW_PARTNERS
            )
            rest = drawn(
                len(deals), [p for p in loose if p not in new], _PARTNERS - fellows.shape[1]
            )
            pieces = np.hstack([drawn(len(deals), own, 1), fellows, rest])
            yield replace(_at_once(arena.ordered(deals, pieces, [-1])), watch=True)


def _at_once(batch: Batch) -> Batch:
    """Its orders are carried out at the first chance."""
    assert batch.orders is not None
    return replace(batch, orders=batch.orders * np.array([1, 0], np.int32))


class _Evidence(NamedTuple):
    #: For each trial: what it showed, its deal, and the seat that had the pair.
    values: Floats
    deals: NDArray[np.int64]
    seats: NDArray[np.int32]


def _confirm(
    arena: Arena, pair: Pair, arises: Estimate
) -> Generator[float, None, Combination | None]:
    """Two pieces are played in four ways: both, neither and each. A board cannot be done without,
    so its partner's worth at its seat is set against that piece's worth at the other seats.
    """
    boards = [piece for piece in pair if is_board(arena.program, piece)]
    pieces = np.array([arena.number(piece) for piece in pair if piece not in boards])
    arms, signs = ((1, 0), (1, -1)) if boards else ((3, 2, 1, 0), (1, -1, -1, 1))
    shown, elsewhere, worth = list[_Evidence](), Mean(), None
    for wave in range(_WAVES):
        size = _WAVE * (8 if boards else 1)
        every = wave * size + np.arange(size)
        parts = [*in_batches(arena.dealing(boards, every) if boards else every)]
        with closing(
            arena.play(_at_once(arena.ordered(each, pieces, arms)) for each in parts)
        ) as run:
            for deals, (_, results, _) in zip(parts, run, strict=True):
                games, seats = np.arange(len(deals)), results.holders[:, 0, 0]
                values = arena.leads(results)[games, :, seats] @ signs
                sound = (results.holders >= 0).all((1, 2)) & (results.faults == 0)
                there = sound & arena.holding(results, *boards)[games, seats] if boards else sound
                shown.append(_Evidence(values[there], deals[there], seats[there]))
                elsewhere += Mean.of(values[sound & ~there])
        together = sum((Mean.of(each.values) for each in shown), Mean())
        if together.count >= _FEWEST and (elsewhere.count >= _FEWEST or not boards):
            worth = together.estimate()
            worth = difference(elsewhere.estimate(), worth) if boards else worth
            if worth.high < THRESHOLD or worth.radius <= _RADIUS:
                break
        yield (wave + 1) / _WAVES
    if not worth or worth.low <= THRESHOLD:
        return None
    evidence = _Evidence(*map(np.concatenate, zip(*shown, strict=True)))
    typical = np.argsort(abs(evidence.values - together.value))[:1]
    game = _game(arena, _at_once(arena.ordered(evidence.deals[typical], pieces, arms[:1])))
    titles = pair[0].title, pair[1].title
    return Combination(titles, arena.players, worth, arises, game, int(evidence.seats[typical][0]))


def _game(arena: Arena, batch: Batch) -> dict[str, object]:
    game = games.replay(arena.program, batch).game
    assert game
    return record_of(game)
