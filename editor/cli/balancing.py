"""`wondersmith balance`."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from wondersmith.dsl.errors import listing
from wondersmith.dsl.loader import load
from wondersmith.dsl.storage.files import write_atomically
from wondersmith.editor.cli import console
from wondersmith.editor.cli.options import Json, Packs, Seed
from wondersmith.editor.cli.simulating import (
    INTERRUPTED,
    Cluster,
    Engine,
    EngineName,
    WorkerCount,
    report_failures,
)

#: Seconds between lines of progress, where they cannot overwrite each other.
_LOG = 5.0


def balance(
    packs: Packs,
    players: Annotated[
        int | None,
        typer.Option(metavar="N", help="Default: a small table at which the pieces are all dealt."),
    ] = None,
    every_count: Annotated[
        bool, typer.Option("--every-count", help="Judge at every player count.")
    ] = False,
    seed: Seed = 0,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Judge only this piece. May be given more than once."),
    ] = None,
    precision: Annotated[
        float,
        typer.Option(
            metavar="POINTS",
            min=0.05,
            max=10,
            help="Narrow each interval to this, either way. Half takes four times as long.",
        ),
    ] = 0.5,
    suggest: Annotated[
        bool, typer.Option("--suggest", help="Look for a value that makes each unfair piece fair.")
    ] = False,
    combinations: Annotated[
        bool,
        typer.Option("--combinations", help="Look for pairs that are worth far more together."),
    ] = False,
    against: Annotated[
        str | None, typer.Option(metavar="OLD", help="Compare with this version of the last pack.")
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write a report with charts.")
    ] = None,
    workers: WorkerCount = None,
    cluster: Cluster = None,
    engine: Engine = EngineName.NATIVE,
    as_json: Json = False,
) -> None:
    """Judge the pieces and house rules of the last pack: too strong, too weak or fair?"""
    from wondersmith.editor.bots.failures import save_record
    from wondersmith.editor.playtest import balance as judging
    from wondersmith.editor.playtest.balance import words
    from wondersmith.editor.workers import hire

    if players is not None and every_count:
        raise typer.BadParameter("Give --players or --every-count, not both.")
    program = console.load_packs(packs, players)
    old = None if against is None else load(*packs[:-1], against)
    if report:
        console.protect_sources(report, program)
        console.protect_sources(report, old or program)
    counts = program.playable_counts if every_count else [] if players is None else [players]
    options = judging.Options(counts, seed, precision, only or (), suggest, old, combinations)
    found, status = None, 0
    try:
        with (
            hire(workers, cluster, engine.value) as hired,
            closing(judging.balance(program, options, hired)) as run,
            _status() as show,
        ):
            for found in run:
                show(f"{found.activity}: {found.progress:.0%}")
    except KeyboardInterrupt:
        if found is None:
            raise
        status = INTERRUPTED
    assert found
    if as_json:
        console.emit(found.to_json())
    else:
        console.say(*words.lines(found))
        for pair in found.combinations or ():
            path = save_record(pair.record, "combination")
            console.note(
                f"To see seat {pair.seat} with {listing(pair.pieces)}: wondersmith replay {path}"
            )
    if report:
        from wondersmith.editor.playtest.balance.page import to_html

        write_atomically(report, to_html(found))
        console.note(f"Wrote {report}")
    report_failures(found.failed, found.failures)
    raise typer.Exit(status or int(found.failed > 0))


@contextmanager
def _status() -> Iterator[Callable[[str], None]]:
    live, due, width = sys.stderr.isatty(), time.monotonic() + _LOG / 5, 0

    def show(line: str) -> None:
        nonlocal due, width
        if live:
            width = max(width, len(line))
            print(f"{line:{width}}", end="\r", file=sys.stderr, flush=True)
        elif time.monotonic() > due:
            due = time.monotonic() + _LOG
            console.note(line)

    try:
        yield show
    finally:
        if live:
            print(" " * width, end="\r", file=sys.stderr, flush=True)
