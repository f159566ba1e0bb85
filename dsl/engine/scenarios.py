"""Runs scenario tests, and the random games that every pack must survive."""

import random
from contextlib import suppress
from dataclasses import dataclass, field

from wondersmith.dsl.engine import staging
from wondersmith.dsl.engine.explain import failures
from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.engine.machine import Machine
from wondersmith.dsl.engine.moves import Move
from wondersmith.dsl.engine.runtime import move_patterns
from wondersmith.dsl.engine.runtime.flow import push
from wondersmith.dsl.engine.runtime.state import Pending, State, Value, oldest_first
from wondersmith.dsl.errors import Diagnostic, WondersmithError, fault, listing
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.behaviour import Rule, Scenario, Step
from wondersmith.dsl.program.definitions import definition, differences
from wondersmith.dsl.program.program import Program


@dataclass
class Outcome:
    """How a scenario went. It passed if there are no `failures`."""

    scenario: Scenario
    failures: list[Diagnostic] = field(default_factory=list)
    #: What happened, up to the first failure.
    story: list[str] = field(default_factory=list)
    #: Why the failing values and moves are as they are, in the words of `explain`.
    reasons: list[str] = field(default_factory=list)
    #: Each step that failed, with what a comparison found.
    failed: dict[Step, Value] = field(default_factory=dict)
    #: The table before its first `when`, and at its end. A test that was cut short has neither.
    tables: tuple[Game, Game] | None = None


def run_scenario(program: Program, scenario: Scenario) -> Outcome:
    machine, outcome = Machine.of(program), Outcome(scenario)
    players = scenario.players or program.player_counts[0]
    if players not in program.player_counts:
        message = f"This game is for {listing(program.player_counts, 'or')} players, not {players}."
        return Outcome(scenario, [Diagnostic("players", message, scenario.place)])
    empty = staging.empty_table(program, players)
    state, before = empty._state, None
    for step in scenario.steps:
        if before is None and not (step.given or step.fact):
            before = state.copy()
        try:
            with machine.guarded():
                _take(machine, state, step)
        except WondersmithError as error:
            if not outcome.failures:
                outcome.story = _story(state)
            outcome.failures += error.diagnostics
            with suppress(WondersmithError), machine.guarded():
                outcome.failed[step] = None
                if step.sides:
                    outcome.failed[step] = machine.link(step.sides[0])(state.scratch())
                outcome.reasons += failures.reasons(machine, state, step)
            if not step.fact:
                break
    else:
        outcome.tables = empty._fork(before or state), empty._fork(state)
    if not outcome.failures:
        outcome.story = _story(state)
    outcome.reasons = [*dict.fromkeys(outcome.reasons)]
    outcome.failures[:0] = _redefinition(program, scenario)
    return outcome


def _redefinition(program: Program, scenario: Scenario) -> list[Diagnostic]:
    """No table brings out every effect, so a test may also hold its piece to what it said."""
    if not (piece := scenario.piece):
        return []
    twins = (each for each in program.everything if each.title == piece.title)
    changes = (differences(program, scenario.definition, definition(program, p)) for p in twins)
    gone, new = min(changes, key=lambda change: len(change[0]) + len(change[1]))
    said = [
        f"{verb} {listing(f'“{line}”' for line in lines)}"
        for verb, lines in (("no longer says", gone), ("now says", new))
        if lines
    ]
    message = f"'{piece.title}' has changed: it {', and '.join(said)}."
    return [Diagnostic("test", message, scenario.place)] if said else []


def _story(state: State) -> list[str]:
    return [event for event in oldest_first(state.journal) if isinstance(event, str)]


def _take(machine: Machine, state: State, step: Step) -> None:
    if step.procedure:
        # Whatever the game was in the middle of waits until this is done.
        interrupted, state.pending = state.pending, None
        mark = state.stack
        push(state, machine.link(step.procedure))
        machine.flow.run(state, mark)
        if interrupted and state.pending:
            raise fault(
                "test", f"This cannot begin yet.{_waiting(machine, state, interrupted)}", step.place
            )
        state.pending = state.pending or interrupted
    elif step.move:
        _move(machine, state, machine.link(step.move)(state), step)
    elif step.fact and not machine.link(step.fact)(state):
        if step.allowed:
            _move(machine, state.copy(), machine.link(step.allowed)(state), step)
        message = "This does not hold."
        if step.sides:
            actual, expected = (_shown(machine, state, side) for side in step.sides)
            if actual == expected and not step.comparison:
                return  # Namesakes, which a test has no way to tell apart.
            message = f"Expected {step.comparison}{expected}, but it is {actual}."
        raise fault("test", message + _waiting(machine, state, state.pending), step.place)


def _move(machine: Machine, state: State, pattern: move_patterns.Pattern, step: Step) -> None:
    machine.flow.begin_turn(state)
    seat = pattern[0]
    if fitting := move_patterns.fitting(state, pattern):
        machine.flow.choose(state, {seat: fitting[0]})
        return
    legal = [str(Move(machine, state, seat, each)) for each in state.options(seat)]
    if not legal:
        message = f"Seat {seat} has nothing to decide.{_waiting(machine, state, state.pending)}"
    else:
        message = f"That is not a legal move. Seat {seat} can choose from: {'; '.join(legal[:12])}."
    raise fault("test", message, step.place)


def _waiting(machine: Machine, state: State, pending: Pending | None) -> str:
    if not pending:
        return ""
    seats = tuple(seat for seat in pending.options if seat not in state.chosen)
    who = listing(machine.teller.label(state, seats))
    return f" The game is still waiting for {who} to answer '{pending.decision.name}'."


def _shown(machine: Machine, state: State, side: Rule) -> str:
    value = machine.link(side)(state)
    if isinstance(value, tuple):
        return f"[{', '.join(map(plain.describe, value))}]"
    return plain.describe(value)


def play_checked(game: Game, seed: int) -> None:
    """Play on at random, testing the invariants throughout. Raises WondersmithError."""
    chance = random.Random(seed)
    while True:
        if broken := game.broken_invariants():
            raise WondersmithError(*broken)
        if game.over:
            game.score()
            return
        for seat in game.waiting:
            moves = game.moves(seat)
            game.play(moves[int(chance.random() * len(moves))])
