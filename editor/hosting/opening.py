"""Opens the table that a host asks for: the game that was left unfinished, or a new one."""

import json
import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from wondersmith.dsl import stored
from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.errors import Place, WondersmithError, fault
from wondersmith.dsl.loader import inspect, load
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.storage.json_text import read_values
from wondersmith.editor.bots.players import DEFAULT_BOT, require_bot
from wondersmith.editor.hosting.network import LOOPBACK
from wondersmith.editor.hosting.table import Position, Seating, Table, new_secret, seatings
from wondersmith.editor.playlog.entries import Entry, Player
from wondersmith.editor.playlog.log import Log, short_names

#: Too many for a guest to find the deal by trying them, and few enough for any reader of JSON.
_SEEDS = 2**53


class Order(BaseModel, frozen=True):
    """What the host asks for. What is None is left to the unfinished game, or to the default."""

    packs: tuple[str, ...]
    players: int | None = None
    people: int | None = None
    seed: int | None = None
    bot: str | None = None
    #: Begin a game even though one is unfinished; or carry on the one of this number.
    new: bool = False
    game: int | None = None
    listen: str = LOOPBACK
    port: int | None = None
    #: The address that the links begin with, where a tunnel leads to the table.
    url: str = ""


class Opened(NamedTuple):
    table: Table
    resumed: bool
    #: The game before, if it is over: its players may still be rating.
    earlier: list[Table]


@contextmanager
def open_table(order: Order) -> Iterator[Opened]:
    """Nothing of a new game is saved until `Table.open`."""
    log = Log(*order.packs)
    games = hosted_games(log)
    with ExitStack() as stack:
        wanted = (number for number, game in games.items() if _fits(order, number, *game))
        resumed = next(filter(None, (_resume(order, log, n, *games[n]) for n in wanted)), None)
        if order.game is not None and not resumed:
            raise fault("in-use", f"Game {order.game} is being hosted already, or is gone.")
        table = resumed or _begin(order, log)
        stack.callback(table.close)
        earlier = []
        last = next((number for number in games if number < table.number), None)
        if last and games[last][1].finished:
            with suppress(WondersmithError):  # It is in the log all the same.
                if over := _resume(order, log, last, *games[last]):
                    stack.callback(over.close)
                    earlier.append(over)
        yield Opened(table, bool(resumed), earlier)


def hosted_games(log: Log) -> dict[int, tuple[Seating, Entry]]:
    """Those that can be served again, newest first."""
    entries, found = log.entries.read()[0], seatings(log).read()[0]
    return {
        number: (seating, entry)
        for number, seating in reversed(found.items())
        if (entry := entries.get(number)) and entry.record
    }


def _fits(order: Order, number: int, seating: Seating, entry: Entry) -> bool:
    if order.game is not None:
        return number == order.game
    assert entry.record
    return (
        not (order.new or entry.finished)
        and entry.packs == short_names(order.packs)
        and order.players in (None, len(entry.players))
        and order.people in (None, len(seating.secrets))
        and order.seed in (None, entry.record.get("seed"))
    )


def _begin(order: Order, log: Log) -> Table:
    program = load(*order.packs)
    seed = secrets.randbelow(_SEEDS) if order.seed is None else order.seed
    enough = (count for count in program.playable_counts if count >= (order.people or 0))
    players = next(enough, None) if order.players is None else order.players
    game = Game(program, players, seed, narrate=True)
    people = game.players if order.people is None else order.people
    if not 1 <= people <= game.players:
        message = f"A game of {game.players} players has room for 1 to {game.players} people"
        raise fault("people", f"{message}, not {people}.")
    seating = Seating(
        file=log.name,
        secrets=tuple(new_secret() for _ in range(people)),
        port=0,
        bot=require_bot(order.bot or DEFAULT_BOT),
    )
    entry = Entry(
        file=log.name,
        time=time.time(),
        version=log.present_version(),
        packs=short_names(order.packs),
        players=tuple(Player(person=seat < people) for seat in range(game.players)),
        record=stored.new_record(program, game.players, seed, None),
    )
    return Table(log, *log.claim_new(), seating, entry, Position(game, game))


def _resume(order: Order, log: Log, number: int, seating: Seating, entry: Entry) -> Table | None:
    """None if another process is serving it."""
    if (lock := log.claim(number)) is None:
        return None
    with ExitStack() as on_failure:
        on_failure.callback(lock.release)
        seating, entry = seatings(log).get(number), log.entries.get(number)  # As of the claim.
        if order.bot:
            seating = seating.model_copy(update={"bot": require_bot(order.bot)})
        position = _replayed(entry, str(log.folder / f"{number}{Entry.suffix}"))
        _find_pictures(position.game.program, order)
        table = Table(log, number, lock, seating, entry, position)
        on_failure.pop_all()
    return table


def _replayed(entry: Entry, file: str) -> Position:
    document = next(read_values(json.dumps(entry.record), file))
    replay = stored.replay(document, Path(file).parent)
    if replay.parting:
        message = f"This game cannot go on. {replay.parting.message} Start a new one."
        raise fault("record-parts", message, Place(file))
    end = replay.game
    game = Game(end.program, end.players, end.seed, narrate=True)
    position = Position(game, game)
    for at, move in enumerate(end.history()):
        position = position.after(move, by_bot=at in entry.bot_moves)
    return position


def _find_pictures(program: Program, order: Order) -> None:
    """A record carries a pack's text, and not its pictures."""
    folders = {pack.name: pack.folder for pack in inspect(order.packs).packs}
    for pack in program.packs:
        pack.folder = folders.get(pack.name, pack.folder)
