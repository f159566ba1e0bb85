"""A game between one person, at seat 0, and bots."""

import json
import random
from itertools import takewhile
from pathlib import Path

from wondersmith.dsl import stored
from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.engine.moves import Move
from wondersmith.dsl.errors import fault
from wondersmith.dsl.program.behaviour import Variable
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.storage.files import decode
from wondersmith.dsl.storage.json_text import read_values
from wondersmith.editor.bots import match, training
from wondersmith.editor.bots.players import Bot, bot_with
from wondersmith.editor.playing.table_setup import hands, home_of, spots

YOU = 0
#: How many deals are tried for one that brings a piece to you; and how many, before giving up on
#: a piece that nobody has been dealt.
_DEALS, _DEALS_UNSEEN = 600, 100
#: How many random games look for the way to a piece, and through how many decisions.
_SEARCHES, _SEARCH_DEPTH = 8, 6


class HumanGame:
    """`game` always waits for the person, unless it is over. A failed move changes nothing."""

    def __init__(self, game: Game, bot: str) -> None:
        self._bots = opponents(game, bot)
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

    @property
    def announcements(self) -> list[str]:
        """The last of the news, as far as it is about no seat."""
        seats = (*(self.game.ask("label", seat) for seat in range(self.game.seats)), "Seat ")
        return [*takewhile(lambda line: not line.startswith(seats), reversed(self.news))][::-1]

    def play(self, move: Move) -> None:
        game = self.game.copy()
        game.play(move)
        self._past, self.game, self._future = [*self._past, self.game], self._advanced(game), []

    def suggestion(self) -> Move:
        """What the bots would do in the person's place."""
        return self._bots[YOU].choose(self.game, self.seat)

    def towards(self, piece: Piece) -> Move:
        """The bots' move or, for a piece that has to be found, one that leads to finding it."""
        home = home_of(self.game.program, piece)
        if home and home.private and (way := _way_to(self.game, piece)):
            return way
        return self.suggestion()

    def go_to(self, step: int) -> None:
        """Undo or redo."""
        games = [*self._past, self.game, *self._future]
        step = max(0, min(step, self.steps))
        self._past, self.game, self._future = games[:step], games[step], games[step + 1 :]

    def record(self, folder: Path | None = None) -> str:
        """The game as `wondersmith replay` reads it, with the steps that were undone too."""
        record = stored.record_of([self.game, *self._future][-1], folder)
        place = {"step": self.step} if self._future else {}
        return json.dumps(record | place, ensure_ascii=False) + "\n"

    @classmethod
    def resumed(cls, data: bytes, file: Path, bot: str) -> tuple["HumanGame", stored.Replay]:
        """A record's first game, where it was left and with every step to go back to."""
        document = next(read_values(decode(data, file.name), file.name), None)
        if document is None:
            raise fault("json", f"{file.name} is empty.")
        replay = stored.replay(document, file.parent)
        end, program = replay.game, replay.game.program
        if end.opening_table:
            game = Game.from_table(program, end.opening_table, narrate=True)
        else:
            game = Game(program, end.players, end.seed, narrate=True)
        human_game, past = cls(end, bot), []
        for move in end.history():
            if move.seat in _yours(game):
                past.append(game.copy())
            game.play(move)
        human_game._past = past
        if isinstance(step := document.value.get("step"), int):
            human_game.go_to(step)
        return human_game, replay

    def _advanced(self, game: Game) -> Game:
        while not game.over and not _yours(game):
            match.make(game, next(match.decisions(game, self._bots)))
        return game


def opponents(game: Game, bot: str) -> list[Bot]:
    """A person should not wait for a lesson after each edit: what is known already will do."""
    if bot == "strong":
        weights = training.without_a_lesson(game.program)
        return [bot_with(bot, seat, weights) for seat in range(game.seats)]
    return match.seat_bots(game, [bot])


def _yours(game: Game) -> list[int]:
    return [seat for seat in game.waiting if game.ask("decider", seat) == YOU]


def _way_to(game: Game, piece: Piece) -> Move | None:
    """The person's next move in the soonest of some random games to offer them a piece."""
    chance = random.Random(0)
    found: list[tuple[int, int, Move]] = []
    for _ in range(_SEARCHES):
        trial, first = game.copy(), None
        for depth in range(_SEARCH_DEPTH):
            moves = [chance.choice(_busiest(trial.moves(seat))) for seat in trial.waiting]
            first = first or next(move for move in moves if move.seat in _yours(game))
            match.make(trial, moves)
            if any(piece in move.values for move in trial.moves(YOU)):
                found.append((depth, len(found), first))
            if trial.over or (found and depth >= min(found)[0]):
                break
    best = min(found)[-1].to_json() if found else None
    return next((m for m in game.moves(_yours(game)[0]) if m.to_json() == best), None)


def _busiest(moves: list[Move]) -> list[Move]:
    """Those that pick the most."""
    most = max(sum(value is not None for value in move.values) for move in moves)
    return [move for move in moves if sum(value is not None for value in move.values) == most]


def can_be_dealt(program: Program, piece: Piece) -> bool:
    home = home_of(program, piece)
    held = home is not None and (home in hands(program) or not home.pile)
    return held or _shown_in(program, piece) is not None


def _shown_in(program: Program, piece: Piece) -> Variable | None:
    """The pile in the middle of the table in which such a piece lies for all to see."""
    piles = (spot.variable for spot in spots(program, None) if spot.variable.pile)
    seen = (pile for pile in piles if pile.seen_by == "everyone")
    return next((pile for pile in seen if pile.type.element.kind is piece.kind), None)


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
    """A piece that lies in the middle is everybody's."""
    program, chance = game.program, random.Random(0)
    homes = [each for each in hands(program) if each.type.element.kind is piece.kind]
    if not homes and (middle := _shown_in(program, piece)):
        return [YOU] * (piece in game.ask(middle.name))
    homes = homes or [*filter(None, [home_of(program, piece)])]
    while homes and not game.over:
        for home in homes:
            held = [game.ask(home.name, seat) for seat in range(game.seats)]
            holders = [s for s, own in enumerate(held) if piece in (own if home.pile else [own])]
            if holders or (not home.pile and all(held)):
                return holders
        match.make(game, [chance.choice(game.moves(seat)) for seat in game.waiting])
    return []
