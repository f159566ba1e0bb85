"""What `wondersmith test` runs: a pack's own scenarios, and what every pack must survive."""

import json
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from wondersmith.dsl import stored
from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.engine.moves import Move
from wondersmith.dsl.engine.scenarios import run_scenario
from wondersmith.dsl.errors import Diagnostic, Place, WondersmithError, did_you_mean, fault
from wondersmith.dsl.loader import Reference, inspect
from wondersmith.dsl.program.behaviour import Scenario
from wondersmith.dsl.program.pieces import Pack, fold
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.storage.json_text import read_value
from wondersmith.editor.bots import match

#: The share of a random game's decisions at which the costly checks are made.
_SAMPLED = 0.15
#: How many of the events before a failure are worth showing.
EVENTS = 25


@dataclass(frozen=True)
class Result:
    name: str
    failures: list[Diagnostic]
    #: What happened, up to the first failure.
    story: list[str]
    #: Why the failing values and moves are as they are.
    reasons: Sequence[str] = ()

    @property
    def passed(self) -> bool:
        return not self.failures

    def to_json(self) -> dict[str, Any]:
        failure = {"failures": [each.to_json() for each in self.failures], "events": self.story}
        failure["reasons"] = list(self.reasons)
        return {"name": self.name, "ok": self.passed} | ({} if self.passed else failure)


Trial = Callable[[], Result]


def distinct_failures(results: Sequence[Result]) -> list[Result]:
    """The first result to meet each fault. Random games tend to meet one many times over."""
    first: dict[Place, Result] = {}
    for result in results:
        if not result.passed:
            first.setdefault(result.failures[0].place, result)
    return list(first.values())


def scenarios(program: Program, references: Sequence[Reference], only: str = "") -> list[Trial]:
    """The scenarios of the packs that `references` loaded as `program`.

    Each runs against its own pack and what that uses, since any other may change its figures.
    """
    found = []
    for pack in program.targets:
        alone = _alone(pack, program, references)
        found += [(alone, each) for each in alone.scenarios if each.pack.name == pack.name]
    wanted = [(alone, each) for alone, each in found if fold(only) in fold(each.name)]
    if only and not wanted:
        hint = did_you_mean(only, [each.name for _, each in found])
        raise fault("unknown-name", f"No test has '{only}' in its name.{hint}")
    return [partial(_scenario, *each) for each in wanted]


def _alone(pack: Pack, program: Program, references: Sequence[Reference]) -> Program:
    others = [each for each in program.packs if each not in pack.sees]
    if not (others or pack.built_in):
        return program
    # The built-in packs that it uses are found without being named, and their tests stay out.
    needed = [p for p in program.targets if p is pack or (p in pack.sees and not p.built_in)]
    as_given = {str(Path(each).resolve()): Path(each) for each in references}
    # A folder may hold other packs too. Their files are read as empty.
    emptied = {Path(file): "" for each in others for file in each.files}
    alone = inspect([as_given.get(p.reference, p.reference) for p in needed], emptied, tests=True)
    alone.require_sound()
    return alone


def _scenario(program: Program, scenario: Scenario) -> Result:
    outcome = run_scenario(program, scenario)
    return Result(scenario.name, outcome.failures, outcome.story, outcome.reasons)


def random_games(program: Program, games: int, seed: int = 0) -> list[Trial]:
    """So many at each player count. `play --bot random` plays the same game from the same seed."""
    seeds = range(seed, seed + games)
    return [partial(_random_game, program, n, s) for n in program.playable_counts for s in seeds]


def _random_game(program: Program, players: int, seed: int) -> Result:
    name = f"the game of `play --bot random --players {players} --seed {seed}`"
    game, chance = None, random.Random(seed)
    try:
        game = Game(program, players, seed, narrate=True)
        _invariants(game)
        for moves in match.decisions(game, match.seat_bots(game, ["random"])):
            if chance.random() < _SAMPLED:
                _table_reads_back(game)
                _secrets_are_kept(game, chance.choice(moves).seat)
                _play_with_a_copy(game, moves)
            else:
                match.make(game, moves)
            _invariants(game)
        _table_reads_back(game)
        _record_replays(game)
    except WondersmithError as error:
        return Result(name, list(error.diagnostics), game.story if game else [])
    return Result(name, [], [])


def _require(game: Game, holds: bool, code: str, message: str) -> None:
    if not holds:
        raise fault(code, message, game.program.targets[-1].place)


def _invariants(game: Game) -> None:
    if broken := [each for each in game.broken_invariants() if each.severity == "error"]:
        raise WondersmithError(*broken)


def _play_with_a_copy(game: Game, moves: list[Move]) -> None:
    before, twin = game.table(), game.copy()
    match.make(twin, moves)
    _require(game, game.table() == before, "copy", "Playing on a copy changed the original game.")
    match.make(game, moves)
    message = "The same moves led a game and its copy to different tables."
    _require(game, game.table() == twin.table(), "copy", message)


def _table_reads_back(game: Game) -> None:
    table = game.table()
    again = Game.from_table(game.program, json.loads(json.dumps(table)), resume=False).table()
    _require(game, again == table, "table", "This table is another once written and read back.")


def _secrets_are_kept(game: Game, seat: int) -> None:
    kept = game.guess(seat, game.seed + 1).view(seat) == game.view(seat)
    _require(game, kept, "secrets", f"What seat {seat} sees depends on pieces that are hidden.")


def _record_replays(game: Game) -> None:
    record = read_value(json.dumps(stored.record_of(game)), "the game's record")
    again = stored.replay(record, Path(), game.program).game
    same = (again.table(), again.score()) == (game.table(), game.score())
    _require(game, same, "record", "The game's record replays to another end.")
