"""Tables and records in files, with the packs that they name."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wondersmith.dsl import limits
from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.engine.moves import Move
from wondersmith.dsl.engine.tables import expect
from wondersmith.dsl.errors import did_you_mean, fault
from wondersmith.dsl.loader import load
from wondersmith.dsl.program.pieces import fold
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.sources import built_in_names, means_built_in
from wondersmith.dsl.storage.files import read_text, write_atomically
from wondersmith.dsl.storage.formats import FORMAT, require_known_format
from wondersmith.dsl.storage.json_text import JsonText, JsonValueError, read_values


def read_tables(path: Path, *, resume: bool = True) -> Iterator[Game]:
    """The game of each table in a file of JSON or JSON Lines."""
    programs: dict[tuple[str | Path, ...], Program] = {}
    for document in read_values(read_text(path, limits.TABLE_BYTES), str(path)):
        try:
            packs = _packs(document, path.parent)
            if packs not in programs:
                programs[packs] = load(*packs)
            game = Game.from_table(programs[packs], document.value, resume=resume)
        except JsonValueError as error:
            raise document.placed(error) from None
        yield game


def _packs(document: JsonText, folder: Path) -> tuple[str | Path, ...]:
    value = expect(document.value, dict, (), "an object, in { }")
    require_known_format(value.get("format", FORMAT), document.place(["format"]))
    names = expect(value.get("packs"), list, ("packs",), 'a list of packs, such as ["base"]')
    if not names:
        raise JsonValueError(("packs",), "Name at least one pack.")
    packs: list[str | Path] = []
    for at, name in enumerate(names):
        name = expect(name, str, ("packs", at), "a pack's name").strip()
        built_in = means_built_in(name, folder)
        if not built_in and not os.path.exists(folder / name):  # noqa: PTH110 (never raises)
            message = f"There is no pack '{name}'.{did_you_mean(name, built_in_names())}"
            raise JsonValueError(("packs", at), message, "unknown-pack")
        packs.append(name if built_in else folder / name)
    return tuple(packs)


def record_of(game: Game, folder: Path | None = None) -> dict[str, Any]:
    """All that it takes to play a game again. Paths are given from `folder`, if there is one."""
    moves = [{"seat": move.seat, "move": move.to_json()} for move in game.history()]
    record = new_record(game.program, game.players, game.seed, folder) | {"moves": moves}
    return record | ({"table": game.opening_table} if game.opening_table else {})


def new_record(program: Program, players: int, seed: int, folder: Path | None) -> dict[str, Any]:
    """The record of a game in which nobody has moved yet."""
    packs = [
        pack.reference if pack.built_in or folder is None else _relative(pack.reference, folder)
        for pack in program.targets
    ]
    head = {"format": FORMAT, "packs": [*dict.fromkeys(packs)], "versions": program.fingerprints()}
    return head | {"players": players, "seed": seed, "moves": []}


def _relative(path: str, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder.resolve())).as_posix()
    except ValueError:  # Another drive.
        return path


def write_records(games: list[Game], path: Path) -> None:
    """One line for each game."""
    lines = (json.dumps(record_of(game, path.parent), ensure_ascii=False) for game in games)
    write_atomically(path, "".join(f"{line}\n" for line in lines))


@dataclass(frozen=True)
class Replay:
    game: Game
    #: The packs whose text is no longer what it was when the game was played.
    changed: list[str]


def read_records(path: Path) -> Iterator[Replay]:
    for document in read_values(read_text(path, limits.TABLE_BYTES), str(path)):
        yield replay(document, path.parent)


def replay(document: JsonText, folder: Path, program: Program | None = None) -> Replay:
    """Play a record again, with the packs that it names unless `program` is given."""
    changed: list[str] = []
    try:
        record = expect(document.value, dict, (), "a record, in { }")
        require_known_format(record.get("format", FORMAT), document.place(["format"]))
        moves = expect(record.get("moves"), list, ("moves",), "the list of a record's moves")
        program = program or load(*_packs(document, folder))
        then = expect(record.get("versions", {}), dict, ("versions",), "an object")
        changed = [
            name for name, now in program.fingerprints().items() if then.get(name, now) != now
        ]
        game = _opening(program, record)
        for at, entry in enumerate(moves):
            game.play(_find(game, expect(entry, dict, ("moves", at), "an object"), at))
    except JsonValueError as error:
        (cause,) = document.placed(error).diagnostics
        since = f" Changed since it was played: {', '.join(changed)}." if changed else ""
        raise fault(cause.code, cause.message + since, cause.place) from None
    return Replay(game, changed)


def _opening(program: Program, record: dict[str, Any]) -> Game:
    if "table" in record:
        try:
            return Game.from_table(program, record["table"], narrate=True)
        except JsonValueError as error:
            raise JsonValueError(("table", *error.path), error.reason) from None
    players = expect(record.get("players"), int, ("players",), "the number of players")
    if players not in program.player_counts:
        raise JsonValueError(("players",), f"These packs are not for {players} players.")
    return Game(
        program, players, expect(record.get("seed"), int, ("seed",), "a number"), narrate=True
    )


def _find(game: Game, entry: dict[str, Any], at: int) -> Move:
    seat = expect(entry.get("seat"), int, ("moves", at, "seat"), "a seat's number")
    wanted = _comparable(expect(entry.get("move"), dict, ("moves", at, "move"), "a move"))
    for move in game.moves(seat):
        if _comparable(move.to_json()) == wanted:
            return move
    legal = "; ".join(json.dumps(move.to_json()) for move in game.moves(seat)[:3])
    why = f"Its moves here are such as {legal}" if legal else "It has nothing to decide here"
    raise JsonValueError(
        ("moves", at), f"Seat {seat} cannot make this move. {why}.", "illegal-move"
    )


def _comparable(value: Any) -> Any:
    if isinstance(value, dict):
        pay = value.get("pay")
        paid = {payee: n for payee, n in pay.items() if n} if isinstance(pay, dict) else pay or {}
        return {key: _comparable(each) for key, each in value.items()} | {"pay": paid}
    return fold(value) if isinstance(value, str) else value
