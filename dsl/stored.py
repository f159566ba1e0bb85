"""Tables and records in files, with the packs that they name or carry."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any, NoReturn

from wondersmith.dsl import limits
from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.engine.moves import Move
from wondersmith.dsl.engine.tables import expect
from wondersmith.dsl.errors import Diagnostic, WondersmithError, did_you_mean, listing
from wondersmith.dsl.loader import inspect, load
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


def _names(document: JsonText) -> list[str]:
    value = expect(document.value, dict, (), "an object, in { }")
    require_known_format(value.get("format", FORMAT), document.place(["format"]))
    names = expect(value.get("packs"), list, ("packs",), 'a list of packs, such as ["base"]')
    if not names:
        raise JsonValueError(("packs",), "Name at least one pack.")
    return [expect(n, str, ("packs", at), "a pack's name").strip() for at, n in enumerate(names)]


def _packs(document: JsonText, folder: Path) -> tuple[str | Path, ...]:
    return tuple(_on_disk(name, at, folder) for at, name in enumerate(_names(document)))


def _on_disk(name: str, at: int, folder: Path) -> str | Path:
    if means_built_in(name, folder):
        return name
    if not os.path.exists(folder / name):  # noqa: PTH110 (never raises)
        message = f"There is no pack '{name}'.{did_you_mean(name, built_in_names())}"
        raise JsonValueError(("packs", at), message, "unknown-pack")
    return folder / name


# Writing records


def record_of(game: Game, folder: Path | None = None) -> dict[str, Any]:
    """All that it takes to play a game again, anywhere. It is to be kept in `folder`."""
    record = new_record(game.program, game.players, game.seed, folder)
    record["moves"] = [entry_of(move) for move in game.history()]
    if game.opening_table:
        record["table"] = game.opening_table | {"packs": record["packs"]}
    return record


def entry_of(move: Move) -> dict[str, Any]:
    """One item of a record's `moves`."""
    return {"seat": move.seat, "move": move.to_json()}


def new_record(program: Program, players: int, seed: int, folder: Path | None) -> dict[str, Any]:
    """The record of a game in which nobody has moved yet."""
    names: list[str] = []
    texts: dict[str, dict[str, str]] = {}
    for reference, pack in {pack.reference: pack for pack in program.targets}.items():
        name = reference if pack.built_in else _relative(Path(reference), folder)
        if not pack.built_in:
            while name in texts or name.lower() in built_in_names():
                name = f"./{name}"
            texts[name] = _texts(program, reference)
        names.append(name)
    head = {"format": FORMAT, "packs": names, "versions": program.fingerprints()}
    return (
        head | {"players": players, "seed": seed, "moves": []} | ({"texts": texts} if texts else {})
    )


def _relative(pack: Path, folder: Path | None) -> str:
    """The way from `folder`. One that passes the root would tell where the pack is kept."""
    if folder and folder.resolve().parts[:2] == pack.parts[:2]:
        return Path(os.path.relpath(pack, folder.resolve())).as_posix()
    return pack.name


def _texts(program: Program, reference: str) -> dict[str, str]:
    """The files that a reference loads, and those beside it that it uses, by their short names."""
    named = {pack.reference for pack in program.targets} - {reference}
    seen = {p for pack in program.targets if pack.reference == reference for p in pack.sees}
    own = [p for p in program.packs if p in seen and not (p.built_in or p.reference in named)]
    files = {Path(file).resolve(): text for pack in own for file, text in pack.files.items()}
    path = Path(reference)
    home = path.parent if path in files else path
    return {
        (file.relative_to(home).as_posix() if file.is_relative_to(home) else file.name): files[file]
        for file in sorted(files, key=lambda file: (len(file.parts), file.parts))
    }


def write_records(games: list[Game], path: Path) -> None:
    """One line for each game."""
    lines = (json.dumps(record_of(game, path.parent), ensure_ascii=False) for game in games)
    write_atomically(path, "".join(f"{line}\n" for line in lines))


# Reading records


@dataclass(frozen=True)
class Replay:
    game: Game
    #: The packs whose text is no longer what it was when the game was played.
    changed: list[str]
    #: The move that those changes have made illegal. The game stops before it.
    parting: Diagnostic | None = None


def read_records(path: Path, program: Program | None = None) -> Iterator[Replay]:
    for document in read_values(read_text(path, limits.TABLE_BYTES), str(path)):
        yield replay(document, path.parent, program)


def replay(document: JsonText, folder: Path, program: Program | None = None) -> Replay:
    """Play a record again, with the packs that it carries or names unless `program` is given."""
    try:
        record = expect(document.value, dict, (), "a record, in { }")
        require_known_format(record.get("format", FORMAT), document.place(["format"]))
        moves = expect(record.get("moves"), list, ("moves",), "the list of a record's moves")
        then = expect(record.get("versions", {}), dict, ("versions",), "an object")
        edited = [] if program else _changed_on_disk(document, folder)
        program = program or program_of(document, folder)
        altered = _changed(then, program)
        changed = [*dict.fromkeys(altered + edited)]
        game = _opening(program, record)
        for at, entry in enumerate(moves):
            move = find_move(game, entry, at)
            if move is None and altered:
                return Replay(game, changed, _parting(document, game, at, altered))
            game.play(move or _refuse(game, entry, at))
    except JsonValueError as error:
        raise document.placed(error) from None
    return Replay(game, changed)


def program_of(document: JsonText, folder: Path) -> Program:
    """A record's packs. Their files are placed inside the record's, as if it were a folder."""
    names = _names(document)
    carried = expect(document.value.get("texts", {}), dict, ("texts",), "an object")
    references: list[str | Path] = []
    texts: dict[Path, str] = {}
    for at, name in enumerate(names):
        if name not in carried:
            references.append(_on_disk(name, at, folder))
            continue
        files = expect(carried[name], dict, ("texts", name), "an object")
        home, last = folder / Path(document.file).name / str(at + 1), PurePosixPath(name).name
        if last not in files:
            home /= last.removesuffix(".zip") if last.strip(".") else "pack"
        references.append(home / last if last in files else home)
        for file, text in files.items():
            parts = PureWindowsPath(file)
            if parts.anchor or ".." in parts.parts or "\0" in file + name:
                raise JsonValueError(("texts", name, file), "This is no name of a pack's file.")
            texts[home / file] = expect(text, str, ("texts", name, file), "text")
    program = inspect(references, texts)
    program.require_sound()
    return program


def _changed(then: dict[str, str], program: Program) -> list[str]:
    return [name for name, now in program.fingerprints().items() if then.get(name, now) != now]


def _changed_on_disk(document: JsonText, folder: Path) -> list[str]:
    """Of the packs that a record carries, those that lie where they did and say something else."""
    if "texts" in document.value:
        with suppress(WondersmithError):
            return _changed(document.value.get("versions", {}), inspect(_packs(document, folder)))
    return []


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


def find_move(game: Game, entry: Any, at: int = 0) -> Move | None:
    """The legal move that item `at` of a record's `moves` stands for, if there is one."""
    expect(entry, dict, ("moves", at), "an object")
    seat = expect(entry.get("seat"), int, ("moves", at, "seat"), "a seat's number")
    wanted = _comparable(expect(entry.get("move"), dict, ("moves", at, "move"), "a move"))
    return next((m for m in game.moves(seat) if _comparable(m.to_json()) == wanted), None)


def _refuse(game: Game, entry: dict[str, Any], at: int) -> NoReturn:
    legal = "; ".join(json.dumps(move.to_json()) for move in game.moves(entry["seat"])[:3])
    why = f"Its moves here are such as {legal}" if legal else "It has nothing to decide here"
    message = f"Seat {entry['seat']} cannot make this move. {why}."
    raise JsonValueError(("moves", at), message, "illegal-move")


def _parting(document: JsonText, game: Game, at: int, changed: list[str]) -> Diagnostic:
    moves = document.value["moves"]
    seat, move = moves[at]["seat"], moves[at]["move"]
    who = game.ask("label", seat) if seat in range(game.seats) else f"seat {seat}"
    picks = listing(value for key, value in move.items() if key not in ("action", "pay"))
    what = f"{move.get('action')} {picks}".replace("_", " ").strip()
    legal = (_comparable(each.to_json() | {"pay": {}}) for each in game.moves(seat))
    price = " at that price" if _comparable(move | {"pay": {}}) in legal else ""
    names = listing(f"'{name}'" for name in changed)
    message = (
        f"The game holds for {at} of its {len(moves)} moves. There {who} chose '{what}', which is"
        f" no longer possible{price}: {names} {'has' if len(changed) == 1 else 'have'} changed"
        " since it was played."
    )
    place = document.place(("moves", at))._replace(source="")
    return Diagnostic("record-parts", message, place, "warning")


def _comparable(value: Any) -> Any:
    if isinstance(value, dict):
        pay = value.get("pay")
        paid = {payee: n for payee, n in pay.items() if n} if isinstance(pay, dict) else pay or {}
        return {key: _comparable(each) for key, each in value.items()} | {"pay": paid}
    return fold(value) if isinstance(value, str) else value
