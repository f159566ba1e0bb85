"""`wondersmith test`."""

from textwrap import indent
from typing import Annotated

import typer

from wondersmith.dsl.errors import listing
from wondersmith.dsl.text.english import agree
from wondersmith.editor.cli import console
from wondersmith.editor.cli.options import Json, Packs, Seed


def test(
    packs: Packs,
    games: Annotated[
        int, typer.Option(metavar="N", min=0, help="Random games at each player count.")
    ] = 5,
    seed: Seed = 0,
    only: Annotated[
        str, typer.Option(metavar="TEXT", help="Run only the tests whose names hold this.")
    ] = "",
    as_json: Json = False,
) -> None:
    """Run the packs' tests, then random games at each player count."""
    from wondersmith.editor.authoring import suite

    program = console.load_packs(packs)
    scenarios = suite.scenarios(program, packs, only)
    trials = [] if only else suite.random_games(program, games, seed)
    results = []
    with console.progress("Tests and games", len(scenarios) + len(trials)) as advance:
        for run in (*scenarios, *trials):
            results.append(run())
            advance(1)
    ok = all(result.passed for result in results) and program.playable_counts == list(
        program.player_counts
    )
    tested, played = results[: len(scenarios)], results[len(scenarios) :]
    if as_json:
        lists = {"tests": tested, "games": played}
        console.emit({"ok": ok} | {k: [each.to_json() for each in v] for k, v in lists.items()})
        raise typer.Exit(0 if ok else 1)
    for result in (*(each for each in tested if not each.passed), *suite.distinct_failures(played)):
        console.say(f"FAILED: {result.name}", *(indent(str(d), "  ") for d in result.failures))
        if result.reasons:
            console.say("  Why:", *(f"    {reason}" for reason in result.reasons))
        if events := result.story[-suite.EVENTS :]:
            console.say("  What led there:", *(["    ..."] if events != result.story else []))
            console.say(*(f"    {event}" for event in events))
        console.say("")
    console.say(_tally("test(s)", [result.passed for result in tested]))
    if trials:
        counts = listing(program.playable_counts)
        console.say(_tally(f"random game(s) of {counts} players", [r.passed for r in played]))
    if barred := [n for n in program.player_counts if n not in program.playable_counts]:
        console.say(f"The errors above bar play with {listing(barred, 'or')} players.")
    raise typer.Exit(0 if ok else 1)


def _tally(what: str, passes: list[bool]) -> str:
    if not passes:
        return 'There are no tests. Add one that starts: test "what it shows"'
    failed = passes.count(False)
    counted = agree(f"{len(passes)} {what}")
    return f"{failed} of {counted} failed." if failed else f"{counted} passed."
