"""Bots playing one game, a decision at a time."""

from collections.abc import Iterator, Sequence
from typing import Any

from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.engine.moves import Move
from wondersmith.dsl.errors import fault
from wondersmith.editor.bots.players import DEFAULT_BOT, Bot, make_bot


def seat_bots(game: Game, names: Sequence[str] = ()) -> list[Bot]:
    """A bot for each seat. They are named by seat, and the last name fills the rest."""
    names = [name.strip() for name in names] or [DEFAULT_BOT]
    if len(names) > game.seats:
        raise fault("bot", f"{len(names)} bots are named, but the table has {game.seats} seats.")
    return [
        make_bot(names[min(seat, len(names) - 1)], game.program, game.seed * game.seats + seat)
        for seat in range(game.seats)
    ]


def decisions(game: Game, bots: Sequence[Bot]) -> Iterator[list[Move]]:
    """What the seats that decide together choose. `make` those moves before asking for more."""
    while not game.over:
        yield [bots[game.ask("decider", seat)].choose(game, seat) for seat in game.waiting]


def make(game: Game, moves: Sequence[Move]) -> None:
    for move in moves:
        game.play(move)


def play_out(game: Game, bots: Sequence[Bot]) -> None:
    for moves in decisions(game, bots):
        make(game, moves)


def trace(game: Game, bots: Sequence[Bot]) -> Iterator[dict[str, Any]]:
    """Play to the end, describing each decision and then the result."""
    for moves in decisions(game, bots):
        table = game.table()
        for move in moves:
            legal = [each.to_json() for each in game.moves(move.seat)]
            yield {"seat": move.seat, "table": table, "moves": legal, "chosen": move.to_json()}
        make(game, moves)
    yield {"table": game.table(), "result": game.score().to_json()}
