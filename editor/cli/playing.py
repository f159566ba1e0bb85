"""`wondersmith play` and `replay`."""

import random
import sys
from pathlib import Path
from typing import Annotated

import typer

from wondersmith.dsl.engine.game import Game, playable
from wondersmith.dsl.loader import load
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.stored import read_records, write_records
from wondersmith.editor.cli import console
from wondersmith.editor.cli.options import Json, Packs, Players
from wondersmith.editor.playing import words


def play(
    packs: Packs,
    players: Players = None,
    seed: Annotated[
        int | None,
        typer.Option(metavar="S", help="The same seed gives the same game. Default: a new one."),
    ] = None,
    bot: Annotated[
        str | None,
        typer.Option(
            metavar="B[,B...]",
            help="random, greedy or strong (the default), by seat; the last fills the rest.",
        ),
    ] = None,
    games: Annotated[
        int, typer.Option(metavar="N", min=1, help="Play several, with seeds S, S + 1 and so on.")
    ] = 1,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the games, for `replay`.")
    ] = None,
    trace: Annotated[
        bool, typer.Option("--trace", help="Print each decision as a line of JSON.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Watch bots play a game, and show the score sheet."""
    from wondersmith.editor.bots import match

    program = load(*packs)
    players = playable(program, players)
    console.warn(program, players)
    if record:
        console.protect_sources(record, program)
    told = not (trace or as_json)
    if seed is None:
        seed = random.randrange(100_000)
        console.note(f"To play this again, add --seed {seed}")
    played: list[Game] = []
    try:
        # Results that scroll by on a terminal are progress enough.
        with console.progress("Games", 0 if sys.stdout.isatty() else games) as advance:
            for number in range(games):
                game = Game(program, players, seed + number, narrate=told)
                bots = match.seat_bots(game, bot.split(",") if bot else [])
                played += [game] if record else []
                if trace:
                    for line in match.trace(game, bots):
                        console.emit(line)
                else:
                    try:
                        match.play_out(game, bots)
                    finally:
                        _tell(game, told, first=not number)
                    _show_result(game, as_json)
                advance(1)
    finally:
        # A game that ends in a fault is the one most worth keeping.
        if record and played:
            write_records(played, record)
    _note_provisional(program)


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Written by `play --record`.")],
    packs: Annotated[
        list[str] | None,
        typer.Option(
            "--with",
            metavar="PACK",
            help="Use this pack as it is now, not the record's. Repeatable.",
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Play a record again, as far as it holds."""
    for number, again in enumerate(read_records(file, load(*packs) if packs else None)):
        _tell(again.game, not as_json, first=not number)
        if as_json and again.parting:
            console.emit(again.game.score().to_json() | {"parting": again.parting.to_json()})
        else:
            _show_result(again.game, as_json)
        for name in again.changed:
            console.note(f"The pack '{name}' has changed since this game was played.")
        if again.parting:
            console.report([again.parting])
        elif not again.game.over:
            console.note("The record stops before the end of the game.")
    _note_provisional(again.game.program)


def _tell(game: Game, told: bool, *, first: bool) -> None:
    if told:
        console.say(*([] if first else [""]), words.heading(game), *words.story(game), "")


def _show_result(game: Game, as_json: bool) -> None:
    if as_json:
        console.emit(game.score().to_json())
    else:
        console.say(*words.score_sheet(game))


def _note_provisional(program: Program) -> None:
    if remark := words.provisional_note(program):
        console.note(remark)
