"""`wondersmith simulate` and `train`, and what `balance` shares with them."""

from collections.abc import Generator, Sequence
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wondersmith.dsl.engine.game import playable
from wondersmith.dsl.errors import fault
from wondersmith.dsl.loader import load
from wondersmith.dsl.text.english import agree
from wondersmith.editor.cli import console
from wondersmith.editor.cli.options import Json, Packs, Players, Seed
from wondersmith.editor.playing.words import provisional_note

if TYPE_CHECKING:
    from wondersmith.editor.bots.failures import Failure
    from wondersmith.editor.bots.training import Progress
    from wondersmith.editor.bots.weights import Knowledge

WorkerCount = Annotated[
    int | None,
    typer.Option("--workers", metavar="N", min=1, max=512, help="Default: one for each core."),
]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on the Dask cluster at this address.")
]


class EngineName(StrEnum):
    NATIVE = "native"
    PYTHON = "python"


Engine = Annotated[
    EngineName,
    typer.Option(case_sensitive=False, help="Both play the same games. Python is far slower."),
]
INTERRUPTED = 130


def simulate(
    packs: Packs,
    games: Annotated[int, typer.Option(metavar="N", min=1, help="How many to play.")] = 1000,
    players: Players = None,
    seed: Seed = 0,
    bot: Annotated[
        str,
        typer.Option(
            metavar="B[,B...]", help="random, greedy or strong, by seat; the last fills the rest."
        ),
    ] = "strong",
    workers: WorkerCount = None,
    cluster: Cluster = None,
    engine: Engine = EngineName.NATIVE,
    as_json: Json = False,
) -> None:
    """Play many games, and show scores and win rates."""
    from wondersmith.editor.bots import training
    from wondersmith.editor.playtest import simulation, tables
    from wondersmith.editor.workers import hire

    program = load(*packs)
    players = playable(program, players)
    console.warn(program, players)
    bots = simulation.seating(program, players, bot.split(","))
    summary, status, shown = None, 0, 0
    try:
        with hire(workers, cluster, engine.value) as hired:
            if "strong" in bots and not training.known(program):
                follow(training.lesson(program, hired))
            run = simulation.simulate(program, games, players, seed, bots, workers=hired)
            with closing(run), console.progress("Games", games) as advance:
                for summary in run:
                    advance(summary.games + summary.failures.count - shown)
                    shown = summary.games + summary.failures.count
    except KeyboardInterrupt:
        if summary is None:
            raise
        console.note("Stopped early. These are the results so far.")
        status = INTERRUPTED
    assert summary
    if as_json:
        console.emit(summary.to_json())
    elif summary.games:
        console.say(*tables.summary_lines(program, summary))
    if summary.stopped:
        console.note(summary.stopped)
    if remark := provisional_note(program):
        console.note(remark)
    report_failures(summary.failures.count, summary.failures.examples)
    raise typer.Exit(status or int(summary.failures.count > 0))


def train(
    packs: Packs,
    games: Annotated[int, typer.Option(metavar="N", min=1, help="Games of self-play.")] = 20_000,
    seed: Seed = 0,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="For a built-in pack: the file of weights to add to."),
    ] = None,
    workers: WorkerCount = None,
    cluster: Cluster = None,
    engine: Engine = EngineName.NATIVE,
) -> None:
    """Let the strong bot practise your packs for longer than it does unasked."""
    from wondersmith.editor.bots import training
    from wondersmith.editor.bots import weights as knowledge
    from wondersmith.editor.workers import hire

    program = console.load_packs(packs)
    playable(program, None)
    if output:
        console.protect_sources(output, program)
    elif all(pack.built_in for pack in program.packs):
        raise fault("built-in", "The bot already knows the built-in packs. Name one of your own.")
    with hire(workers, cluster, engine.value) as hired:
        if output:
            learnt = follow(
                training.to_ship(program, games, seed, hired, knowledge.read_file(output))
            )
            knowledge.write_file(output, learnt)
        else:
            learnt = follow(training.course(program, games, seed, hired))
    console.say(agree(f"The strong bot has practised for {learnt.games} game(s)."))


def follow(lesson: "Generator[Progress]") -> "Knowledge":
    """See a lesson through, showing its progress."""
    from wondersmith.editor.bots.failures import RunStoppedError

    try:
        with closing(lesson):
            last = next(lesson)
            with console.progress("The bot is learning these packs", last.total) as advance:
                advance(last.done)
                for step in lesson:
                    advance(step.done - last.done)
                    last = step
    except RunStoppedError as error:
        _show(error.failure)
        raise typer.Exit(1) from None
    return last.knowledge


def report_failures(count: int, examples: "Sequence[Failure]") -> None:
    """Show each cause, and save a game that it stopped."""
    if count:
        console.note(agree(f"{count} game(s) failed. The figures leave them out."))
    for failure in examples:
        _show(failure)


def _show(failure: "Failure") -> None:
    from wondersmith.editor.bots.failures import save_record

    console.note(str(failure.cause))
    console.note(
        f"To see it happen: wondersmith replay {save_record(failure.record, 'failed-game')}"
    )
