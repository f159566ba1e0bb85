"""A game between people and bots, in which every change is on disk before anybody hears of it."""

import secrets
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from filelock import BaseFileLock
from pydantic import Field

from wondersmith.dsl import stored
from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.engine.moves import Move
from wondersmith.dsl.errors import Diagnostic, WondersmithError
from wondersmith.dsl.program.pieces import Piece
from wondersmith.editor.playing import words
from wondersmith.editor.playing.human_game import opponents
from wondersmith.editor.playlog import outcomes
from wondersmith.editor.playlog.entries import Design, Entry, Remark
from wondersmith.editor.playlog.log import Log
from wondersmith.editor.workspace.records import Record, RecordFolder

MOST_REMARKS = 300


class RefusedError(Exception):
    """Nothing has changed. The message is fit for a guest to read."""


def new_secret() -> str:
    return secrets.token_hex(16)


class Seating(Record, frozen=True):
    """What it takes to serve a game of the log again. People have the first seats."""

    suffix = ".table"

    host_secret: str = Field(default_factory=new_secret)
    secrets: tuple[str, ...]
    port: int = Field(ge=0, le=65535)
    bot: str
    #: The people's seats that are with a bot for now.
    handed_over: frozenset[int] = frozenset()


def seatings(log: Log) -> RecordFolder[Seating]:
    return RecordFolder(log.folder, Seating)


@dataclass(frozen=True)
class Position:
    """How far a game has got."""

    game: Game
    #: The game before anybody chose in this decision. It is what people are shown.
    opening: Game
    #: How many decisions lie behind.
    decision: int = 0
    #: What each seat has chosen in this one.
    chosen: dict[int, Move] = field(default_factory=dict)
    #: For each player, how long the story was at their last move.
    read: dict[int, int] = field(default_factory=dict)
    moves: tuple[dict[str, Any], ...] = ()
    bot_moves: tuple[int, ...] = ()

    def after(self, move: Move, *, by_bot: bool = False) -> Self:
        game = self.game.copy()
        game.play(move)
        moved = replace(
            self,
            game=game,
            chosen=self.chosen | {move.seat: move},
            read=self.read | {self.deciders[move.seat]: len(self.game.story)},
            moves=(*self.moves, stored.entry_of(move)),
            bot_moves=self.bot_moves + (len(self.moves),) * by_bot,
        )
        if len(self.game.waiting) > 1:
            return moved
        return replace(moved, opening=game, decision=self.decision + 1, chosen={})

    @cached_property
    def deciders(self) -> dict[int, int]:
        """The player who decides for each seat that has yet to choose."""
        return {seat: self.game.ask("decider", seat) for seat in self.game.waiting}

    def awaited(self, player: int) -> list[int]:
        """The seats that a player has yet to choose for."""
        return [seat for seat, decider in self.deciders.items() if decider == player]


class Table:
    """Each method either does all it says and saves it, or raises and changes nothing."""

    def __init__(
        self,
        log: Log,
        number: int,
        lock: BaseFileLock,
        seating: Seating,
        entry: Entry,
        position: Position,
    ) -> None:
        self.log, self.number, self._lock = log, number, lock
        self.seating, self.entry, self.position = seating, entry, position
        self.program = position.game.program
        self.people = range(len(seating.secrets))
        #: Why the last move failed, if the pack was at fault. Only the host may read it.
        self.faults: tuple[Diagnostic, ...] = ()
        self._bots = opponents(position.game, seating.bot)

    def open(self, port: int) -> None:
        """Save the table as served on `port`, with whatever moves the bots owe."""
        self._save(position=self._advanced(self.position), entry=self.entry)
        self._reseat(port=port)

    def close(self) -> None:
        self._lock.release()

    def is_with_bot(self, player: int) -> bool:
        return player not in self.people or player in self.seating.handed_over

    @property
    def paused(self) -> bool:
        """With nobody seated, the bots would finish the game before a seat could be given back."""
        return all(map(self.is_with_bot, self.people)) and not self.position.game.over

    def play(self, player: int, decision: int, seat: int, move: int) -> None:
        """Make move number `move` of `seat`. One that comes late or twice is passed over."""
        position = self.position
        if self.is_with_bot(player):
            raise RefusedError("A bot has your seat. Ask the host to hand it back.")
        if decision != position.decision or seat in position.chosen:
            return
        if seat not in position.awaited(player):
            raise RefusedError("That is not your decision.")
        moves = position.game.moves(seat)
        if move not in range(len(moves)):
            raise RefusedError("There is no such move.")
        self._go_on(moves[move])

    def hand_over(self, player: int, *, to_bot: bool) -> None:
        if player not in self.people:
            raise RefusedError("That seat is no person's.")
        before = self.seating.handed_over
        self._reseat(handed_over=before | {player} if to_bot else before - {player})
        try:
            self._go_on(None)
        except (RefusedError, OSError):
            self._reseat(handed_over=before)
            raise

    def rename(self, player: int, name: str) -> None:
        players = [*self.entry.players]
        players[player] = players[player].model_copy(update={"name": " ".join(name.split())})
        self._save(self.position, self.entry.model_copy(update={"players": tuple(players)}))

    def remark(
        self, player: int, piece: Piece | None, note: str | None, rating: int | None
    ) -> None:
        """Replace a person's note on a piece, or their rating of it, or both."""
        if rating and not self.entry.finished:
            raise RefusedError("Pieces are rated at the end of the game.")
        design = Design.of(piece) if piece else None
        own = [each for each in self.entry.remarks if each.seat == player]
        key = design and design.key
        old = next((each for each in own if (each.piece and each.piece.key) == key), None)
        if old is None and len(own) >= MOST_REMARKS:
            raise RefusedError(f"One person can remark on {MOST_REMARKS} pieces at most.")
        new = old or Remark(seat=player, piece=design)
        if note is not None and note != new.note:
            moment = "After the game" if self.entry.finished else words.moment(self.position.game)
            new = new.model_copy(update={"note": note, "moment": moment})
        new = new.model_copy(update={"rating": rating or new.rating})
        remarks = [each for each in self.entry.remarks if each is not old]
        remarks += [new] if new.note or new.rating else []
        self._save(self.position, self.entry.model_copy(update={"remarks": tuple(remarks)}))

    def _go_on(self, move: Move | None) -> None:
        try:
            position = self.position.after(move) if move else self.position
            self._save(self._advanced(position), self.entry)
        except WondersmithError as error:
            # Its message may name a hidden piece, or a file.
            self.faults = error.diagnostics
            message = "A rule of the pack failed on that move. The host's page says why."
            raise RefusedError(message) from error
        self.faults = ()

    def _advanced(self, position: Position) -> Position:
        while not self.paused:
            game, deciders = position.game, position.deciders
            seat = next((s for s, player in deciders.items() if self.is_with_bot(player)), None)
            if seat is None:
                break
            position = position.after(self._bots[deciders[seat]].choose(game, seat), by_bot=True)
        return position

    def _save(self, position: Position, entry: Entry) -> None:
        assert entry.record
        record = entry.record | {"moves": [*position.moves]}
        entry = entry.model_copy(update={"record": record, "bot_moves": position.bot_moves})
        if position.game.over and not entry.finished:
            entry = outcomes.finished(entry, position.game)
        self.log.entries.put(entry, self.number)
        self.position, self.entry = position, entry

    def _reseat(self, **changes: object) -> None:
        seating = self.seating.model_copy(update=changes)
        seatings(self.log).put(seating, self.number)
        self.seating = seating
