"""A game between one person, at seat 0, and bots."""

import json
import random
from pathlib import Path

from wondersmith.dsl import stored
from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.engine.moves import Move
from wondersmith.dsl.errors import fault
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.storage.files import decode
from wondersmith.dsl.storage.json_text import read_values
from wondersmith.editor.bots import match
from wondersmith.editor.bots.players import Bot, bot_with
from wondersmith.editor.bots.weights import grounding, recall
from wondersmith.editor.playing.table_setup import hands, home_of

YOU = 0
#: How many deals are tried for one that brings a piece to you; and how many, before giving up on
#: a piece that nobody has been dealt.
_DEALS, _DEALS_UNSEEN = 600, 100


class Sitting:
    """`game` always waits for the person, unless it is over. A failed move changes nothing."""

    def __init__(self, game: Game, bot: str) -> None:
        self._bots = _opponents(game, bot)
        self.game = self._advanced(game)
        self._past: list[Game] = []
        self._future: list[Game] = []

    @property
    def seat(self) -> int:
        """The seat that the person is deciding for, which may be one that no player owns."""
        return next(iter(_yours(self.game)), YOU)

    @property
    def step(self) -> int:
        """How many decisions the person has made."""
        return len(self._past)

    @property
    def steps(self) -> int:
        """As `step`, with those that were undone and can be done again."""
        return len(self._past) + len(self._future)

    @property
    def story(self) -> list[str]:
        """The game so far, without the other players' secrets."""
        return self.game.story_for(YOU)

    @property
    def news(self) -> list[str]:
        """What has happened since the person's last decision."""
        return self.story[len(self._past[-1].story_for(YOU)) if self._past else 0 :]

    def play(self, move: Move) -> None:
        game = self.game.copy()
        game.play(move)
        self._past, self.game, self._future = [*self._past, self.game], self._advanced(game), []

    def suggestion(self) -> Move:
        """What the bots would do in the person's place."""
        return self._bots[YOU].choose(self.game, self.seat)

    def go_to(self, step: int) -> None:
        """Undo or redo."""
        games = [*self._past, self.game, *self._future]
        step = max(0, min(step, self.steps))
        self._past, self.game, self._future = games[:step], games[step], games[step + 1 :]

    def record(self, folder: Path | None = None) -> str:
        """The game so far, as `wondersmith replay` reads it."""
        return json.dumps(stored.record_of(self.game, folder), ensure_ascii=False) + "\n"

    @classmethod
    def resumed(cls, data: bytes, file: Path, bot: str) -> tuple["Sitting", list[str]]:
        """A record's first game, with every step to go back to; and the packs changed since."""
        replay = stored.replay(next(read_values(decode(data, file.name), file.name)), file.parent)
        end, program = replay.game, replay.game.program
        if end.opening_table:
            game = Game.from_table(program, end.opening_table, narrate=True)
        else:
            game = Game(program, end.players, end.seed, narrate=True)
        sitting, past = cls(end, bot), []
        for move in end.history():
            if move.seat in _yours(game):
                past.append(game.copy())
            game.play(move)
        sitting._past = past
        return sitting, replay.changed

    def _advanced(self, game: Game) -> Game:
        while not game.over and not _yours(game):
            match.make(game, next(match.decisions(game, self._bots)))
        return game


def _opponents(game: Game, bot: str) -> list[Bot]:
    """A person should not wait for a lesson after each edit: what is known already will do."""
    if bot == "strong" and (weights := (recall(game.program) or grounding(game.program)).weights):
        return [bot_with(bot, seat, weights) for seat in range(game.seats)]
    return match.seat_bots(game, [bot])


def _yours(game: Game) -> list[int]:
    return [seat for seat in game.waiting if game.ask("decider", seat) == YOU]


def can_be_dealt(program: Program, piece: Piece) -> bool:
    home = home_of(program, piece)
    return home is not None and (home in hands(program) or not home.pile)


def seed_that_deals(program: Program, players: int, piece: Piece, seed: int) -> int:
    """The first seed from `seed` on with which the person is dealt `piece`.

    No deck is stacked, so the game is an ordinary one and its record replays anywhere.
    """
    seen = False
    for tried in range(_DEALS):
        holders = _first_holders(Game(program, players, seed + tried), piece)
        if YOU in holders:
            return seed + tried
        seen = seen or bool(holders)
        if not seen and tried >= _DEALS_UNSEEN:
            break
    message = f"'{piece.title}' is not dealt to you in any of {tried} games of {players} players."
    raise fault("not-dealt", f"{message} Is it in the game at that player count?", piece.place)


def _first_holders(game: Game, piece: Piece) -> list[int]:
    home, chance = home_of(game.program, piece), random.Random(0)
    while home and not game.over:
        held = [game.ask(home.name, seat) for seat in range(game.seats)]
        holders = [s for s, own in enumerate(held) if piece in (own if home.pile else [own])]
        if holders or (not home.pile and all(held)):
            return holders
        match.make(game, [chance.choice(game.moves(seat)) for seat in game.waiting])
    return []
