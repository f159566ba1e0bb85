"""Writes a trial as a test, and brings a test up to date after a change that was meant."""

import re
from collections.abc import Iterator
from itertools import chain, count

from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.engine.scenarios import Outcome, run_scenario
from wondersmith.dsl.errors import fault
from wondersmith.dsl.program import definitions
from wondersmith.dsl.program.behaviour import Scenario, Step
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.program.types import PIECE
from wondersmith.dsl.syntax.builder import quote
from wondersmith.dsl.syntax.tree import Line
from wondersmith.editor.playing.changes import changes
from wondersmith.editor.playing.situations import Situation, plan_for, situations
from wondersmith.editor.playing.table_setup import TableSetup
from wondersmith.editor.playing.trial_turn import TrialTurn
from wondersmith.editor.playing.words import imperative

_QUOTED = r'"(?:\\.|[^"\\])*"'
#: A fact's question: all that stands before its last `is`.
_QUESTION = re.compile(rf'((?:{_QUOTED}|[^"])*) is (?!not )(?:{_QUOTED}|[^"])*', re.DOTALL)


def usual_name(trial: TrialTurn, piece: Piece, situation: Situation) -> str:
    if trial.made and trial.plan.wish and situation.subject is piece and not situation.trigger:
        return imperative(next((m for m in trial.made if m.seat == 0), trial.made[0]))
    return f"{piece.title}: {situation.title[:1].lower()}{situation.title[1:]}"


def unused_name(program: Program, name: str) -> str:
    taken = {each.name for each in program.scenarios}
    numbered = (f"{name} ({number})" for number in count(2))
    return next(each for each in chain([name], numbered) if each not in taken)


def as_test(trial: TrialTurn, name: str, piece: Piece | None) -> str:
    """A test that sets this table, takes these steps and expects all that has happened."""
    table = trial.table
    lines = [f"players: {table.players}", *table.givens()]
    lines += [f"then {fact}" for fact in _possibilities(trial)]
    lines += [f"when {step}" for step in trial.steps]
    lines += [f"then {fact}" for fact in _facts(table, trial.before, trial.now, piece)]
    if piece and not piece.members:
        lines += [f"piece: {_title(table, piece)}", *_definition(table.program, piece)]
    return "".join([f"test {quote(name)}\n", *(f"  {line}\n" for line in lines)])


def _title(table: TableSetup, piece: Piece) -> str:
    written = table.literal(piece, PIECE)
    return quote(piece.title) if "(" in written else written


def _definition(program: Program, piece: Piece) -> list[str]:
    return [f"defined: {quote(line)}" for line in definitions.definition(program, piece)]


def _possibilities(trial: TrialTurn) -> Iterator[str]:
    """In how many ways the wished move can be made, where it opens a turn."""
    wish = trial.plan.wish
    wished = [each for each in trial.prospects() if wish and each.action == wish.action]
    if wish and wished and trial.plan.opening is None and wished[0].picks[:1] == (wish.about,):
        ways = sum(len(each.moves) for each in wished)
        move = (
            f"{trial.table.seat_name(wish.seat)}.{wish.action}({definitions.literal(wish.about)})"
        )
        yield f"ways({move}) is {ways}" if ways else f"not can({move})"


def _facts(table: TableSetup, before: Game, after: Game, piece: Piece | None) -> list[str]:
    facts = [fact for change in changes(table, before, after, piece) for fact in change.facts]
    return [*facts, f"me.total is {sum(after.rows(0).values())}"]


# Updating


def block_of(scenario: Scenario) -> Line:
    return next(line for line in scenario.pack.lines if line.place == scenario.place)


def updated(program: Program, scenario: Scenario) -> str:
    """The text of a test's file, with the test expecting what now happens."""
    outcome, block = run_scenario(program, scenario), block_of(scenario)
    rows = scenario.pack.files[block.place.file].split("\n")
    first, last = block.place.line - 1, block.last_line
    table = TableSetup(program, scenario.players or program.player_counts[0])
    if outcome.tables:
        rows[first:last] = _revised(rows[first:last], block, outcome, table)
    elif scenario.piece:
        rows[first:last] = _set_afresh(table, scenario, scenario.piece).splitlines()
    else:
        message = "This test can no longer make its moves. Change them in the text, or delete it."
        raise fault("test", message, outcome.failures[-1].place)
    return "\n".join(rows)


def _revised(rows: list[str], block: Line, outcome: Outcome, table: TableSetup) -> list[str]:
    """Comments, the table and the steps stay as they are written."""
    assert outcome.tables
    rows, piece = list(rows), outcome.scenario.piece
    failed = {step.place: step for step in outcome.failed}
    dropped, asked, end = set(), set(), len(rows)
    for line in block.children:
        at, old = line.place.line - block.place.line, line.own_text
        fact = re.sub(r"^then\s+", "", old, flags=re.IGNORECASE)
        if line.clause.step == "then":
            asked.add(_question(fact))
        if step := failed.get(line.locate(line.node.at)):
            span = slice(at, at + line.text.count("\n") + 1)
            new = old.replace(fact, _corrected(fact, step, outcome, table))
            rows[span] = "\n".join(rows[span]).replace(old, new, 1).split("\n") + [""] * (
                old.count("\n") - new.count("\n")
            )
        elif re.match(r"defined\s*:", old, re.IGNORECASE):
            dropped.add(at)
        elif re.match(r"piece\s*:", old, re.IGNORECASE):
            end = at
    if piece is None:
        return rows
    margin = re.split(r"\S", rows[block.children[0].place.line - block.place.line])[0]
    facts = [f for f in _facts(table, *outcome.tables, piece) if _question(f) not in asked]
    last_step = (
        max(line.last_line for line in block.children if line.clause.step) - block.place.line
    )
    rows[last_step] += "".join(f"\n{margin}then {fact}" for fact in facts)
    rows[end] += "".join(f"\n{margin}{line}" for line in _definition(table.program, piece))
    return [row for at, row in enumerate(rows) if at not in dropped]


def _question(fact: str) -> str:
    found = _QUESTION.fullmatch(fact)
    return found[1] if found else fact


def _corrected(fact: str, step: Step, outcome: Outcome, table: TableSetup) -> str:
    if step.sides and not step.comparison:
        return f"{_question(fact)} is {table.argument(outcome.failed[step], step.sides[0].type)}"
    return fact.removeprefix("not ") if re.fullmatch(r"not can\(.*\)", fact) else f"not ({fact})"


def _set_afresh(table: TableSetup, scenario: Scenario, piece: Piece) -> str:
    """For a test whose moves are no longer legal: the same situation, on a table that suits it."""
    trials: list[tuple[bool, int, int, TrialTurn]] = []
    for situation in situations(table.program, piece):
        trial = TrialTurn(plan_for(table.program, table.players, situation)[0]).play_out()
        alike = usual_name(trial, piece, situation) == scenario.name
        old = {line.own_text for line in block_of(scenario).children}
        shared = len(old.intersection(f"when {step}" for step in trial.steps))
        trials.append((alike, shared, -len(trials), trial))
    return as_test(max(trials)[-1], scenario.name, piece)
