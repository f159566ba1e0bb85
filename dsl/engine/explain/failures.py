"""Why a step of a test failed: where its figure comes from, or what bars a move."""

from collections.abc import Iterator

from wondersmith.dsl.engine.explain import moves, points
from wondersmith.dsl.engine.explain.facts import Probe
from wondersmith.dsl.engine.machine import Machine
from wondersmith.dsl.engine.moves import Move
from wondersmith.dsl.engine.runtime.move_patterns import Pattern
from wondersmith.dsl.engine.runtime.state import State
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.behaviour import Step
from wondersmith.dsl.program.code import Ask, Local, Op, walk
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.text.english import capitalised


def reasons(machine: Machine, state: State, step: Step) -> list[str]:
    probe = Probe(machine, state, 0)
    if step.move:
        return [*_about_a_move(machine, state, machine.link(step.move)(probe.state))]
    found: list[str] = []
    for node in walk(step.fact.body if step.fact else ()):
        if not isinstance(node, Ask | Op) or any(isinstance(n, Local) for n in walk(node)):
            continue
        if isinstance(node, Ask) or node.name in ("ways", "score", "total"):
            values = [probe.value(each, {}) for each in node.arguments]
            if isinstance(node, Ask):
                steps = (each for each in probe.contributions(node.rule, *values) if each.piece)
                found += (points.told(probe, each).text for each in steps)
            elif node.name == "ways":
                found += _about_a_move(machine, state, values[0])
            else:
                found += _about_points(machine, state, *values)
    return [capitalised(each) for each in found]


def _about_points(machine: Machine, state: State, seat: int, row: Piece | None = None) -> list[str]:
    name = plain.bare(row) if row else ""
    sources = [each for each in points.sources(machine, state, seat) if name in ("", each.row)]
    lines = [f"{each.points} in {each.row.replace('_', ' ')}, for {each.text}" for each in sources]
    return lines or [f"nothing scores in {name.replace('_', ' ') or 'any row'}"]


def _about_a_move(machine: Machine, state: State, pattern: Pattern) -> Iterator[str]:
    seat, action, *wishes = pattern
    state = state.scratch()
    machine.flow.begin_turn(state)
    if seat not in state.waiting:
        return
    legal = [Move(machine, state, seat, each) for each in state.options(seat)]
    titles = {each.title for each in wishes if isinstance(each, Piece)}
    for each in moves.prospects(Probe(machine, state, seat), legal):
        if each.action == action and (
            not (titles and each.subject) or each.subject.title in titles
        ):
            yield from (capitalised(text) for text in (*(f.text for f in each.facts), *each.ways))
