"""The players that the computer can be. None names a piece or a game, or sees a secret."""

import random
from collections.abc import Mapping, Sequence
from typing import Protocol

from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.engine.moves import Move
from wondersmith.dsl.errors import did_you_mean, fault, listing
from wondersmith.dsl.program.program import Program
from wondersmith.editor.bots.features import POINTS, Candidate, Features, candidates

BOTS = ("random", "greedy", "strong")
DEFAULT_BOT = "strong"

#: What each feature of a move is worth, by the feature's name.
Weights = Mapping[str, float]


class Bot(Protocol):
    def choose(self, game: Game, seat: int) -> Move:
        """One of the legal moves of `seat`, which must be waiting."""


class RandomBot:
    """Picks uniformly among the legal moves."""

    def __init__(self, seed: int) -> None:
        self._draw = random.Random(f"bot/{seed}").random

    def choose(self, game: Game, seat: int) -> Move:
        moves = game.moves(seat)
        return moves[int(self._draw() * len(moves))]


class GreedyBot:
    """Takes the most points that it can get at once. In a tie it builds, or trusts to chance."""

    def __init__(self, seed: int) -> None:
        self._draw = random.Random(f"bot/{seed}").random

    def choose(self, game: Game, seat: int) -> Move:
        return max(candidates(game, seat), key=self._appeal).move

    def _appeal(self, candidate: Candidate) -> tuple[float, bool, float]:
        return candidate.outcome.get(POINTS, 0), bool(candidate.entered), self._draw()


class StrongBot:
    """Takes the move whose features weigh most. It leaves nothing to chance."""

    def __init__(self, weights: Weights) -> None:
        self._weight = weights.get

    def choose(self, game: Game, seat: int) -> Move:
        return self.best(candidates(game, seat)).move

    def best(self, among: Sequence[Candidate]) -> Candidate:
        merits = self.merits(among)
        return among[merits.index(max(merits))]

    def merits(self, among: Sequence[Candidate]) -> list[float]:
        outcomes = {id(each.outcome): each.outcome for each in among}
        weighed = {key: self._weigh(outcome) for key, outcome in outcomes.items()}
        return [weighed[id(each.outcome)] + self._weigh(each.identity) for each in among]

    def _weigh(self, features: Features) -> float:
        weight, merit = self._weight, 0.0
        for name, value in features.items():
            merit += weight(name, 0.0) * value
        return merit


def require_bot(name: str) -> str:
    """The name in its standard spelling. Raises WondersmithError if there is no such bot."""
    if (standard := name.strip().lower()) not in BOTS:
        hint = did_you_mean(name, BOTS) or f" The bots are {listing(BOTS)}."
        raise fault("unknown-bot", f"There is no bot called '{name}'.{hint}")
    return standard


def make_bot(name: str, program: Program, seed: int = 0) -> Bot:
    """A bot for any seat of games of `program`. The same seed makes the same choices.

    The first `strong` bot for a new or edited pack takes some seconds to learn it.
    """
    if require_bot(name) != "strong":
        return bot_with(name, seed, {})
    from wondersmith.editor.bots.training import learn

    return StrongBot(learn(program))


def bot_with(name: str, seed: int, weights: Weights) -> Bot:
    """Like `make_bot`, with the weights that `strong` is to use."""
    name = require_bot(name)
    if name == "strong":
        return StrongBot(weights)
    return GreedyBot(seed) if name == "greedy" else RandomBot(seed)
