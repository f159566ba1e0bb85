"""The players that the computer can be. None names a piece or a game, or sees a secret."""

from __future__ import annotations

import random
from typing import TYPE_CHECKING, Protocol

from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.engine.moves import Move
from wondersmith.dsl.errors import did_you_mean, fault, listing
from wondersmith.dsl.program.program import Program

# Random games are played by every `test`, which should not wait for NumPy.
if TYPE_CHECKING:
    from wondersmith.dsl.engine.playouts.batch import Weights

BOTS = ("random", "greedy", "strong")
DEFAULT_BOT = "strong"


class Bot(Protocol):
    def choose(self, game: Game, seat: int) -> Move:
        """One of the legal moves of `seat`, which must be waiting."""


class RandomBot:
    """Picks uniformly among the legal moves."""

    def __init__(self, seed: int) -> None:
        self._chance = random.Random(f"bot/{seed}")

    def choose(self, game: Game, seat: int) -> Move:
        return _moves(game, seat)[self._draw(len(game.moves(seat)))]

    def _draw(self, below: int) -> int:
        return int(self._chance.random() * below)


class WeighingBot(RandomBot):
    """`greedy` or `strong`: see playouts/policies.py."""

    def __init__(self, name: str, seed: int, weights: Weights | None) -> None:
        super().__init__(seed)
        self._name, self._weights = name, weights

    def choose(self, game: Game, seat: int) -> Move:
        from wondersmith.dsl.engine.playouts import policies
        from wondersmith.dsl.engine.playouts.batch import Policy, Weights

        moves, weights = _moves(game, seat), self._weights or Weights()
        return moves[policies.choose(Policy[self._name.upper()], game, seat, weights, self._draw)]


def _moves(game: Game, seat: int) -> list[Move]:
    if seat not in game.waiting:
        raise fault("illegal-move", f"Seat {seat} has nothing to decide now.")
    return game.moves(seat)


def require_bot(name: str) -> str:
    """The name in its standard spelling. Raises WondersmithError if there is no such bot."""
    if (standard := name.strip().lower()) not in BOTS:
        hint = did_you_mean(name, BOTS) or f" The bots are {listing(BOTS)}."
        raise fault("unknown-bot", f"There is no bot called '{name}'.{hint}")
    return standard


def make_bot(name: str, program: Program, seed: int = 0) -> Bot:
    """`random`, `greedy` or `strong`, for any seat. The same seed makes the same choices.

    The first `strong` bot for a new or edited pack takes a moment to learn it.
    """
    if require_bot(name) != "strong":
        return bot_with(name, seed, None)
    from wondersmith.editor.bots.training import learn

    return bot_with(name, seed, learn(program))


def bot_with(name: str, seed: int, weights: Weights | None) -> Bot:
    """Like `make_bot`, with the weights that `strong` is to use."""
    name = require_bot(name)
    return RandomBot(seed) if name == "random" else WeighingBot(name, seed, weights)


#: Its public name.
bot = make_bot
