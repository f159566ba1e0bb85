"""Where each point of a score comes from, down to the piece and its line."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from wondersmith.dsl.engine.explain.facts import Fact, Probe, sentence_at
from wondersmith.dsl.engine.machine import Machine
from wondersmith.dsl.engine.runtime.amendments import Contribution
from wondersmith.dsl.engine.runtime.state import State
from wondersmith.dsl.errors import Place
from wondersmith.dsl.program import code, plain
from wondersmith.dsl.program.bags import Bag
from wondersmith.dsl.program.behaviour import Rule, Variable
from wondersmith.dsl.program.code import Ask, Local, Read
from wondersmith.dsl.program.pieces import Piece


@dataclass(frozen=True)
class Source:
    """The points that one line gives in one row."""

    row: str
    points: int
    #: The piece that scores, unless the points come from a rule of the game.
    piece: Piece | None
    text: str
    place: Place
    #: The pieces that go into the sum.
    facts: tuple[Fact, ...] = ()

    def to_json(self) -> dict[str, Any]:
        head = {"row": self.row, "points": self.points, "piece": self.piece and self.piece.title}
        facts = [fact.to_json() for fact in self.facts]
        return head | Fact(self.text, self.place).to_json() | {"facts": facts}


def sources(machine: Machine, state: State, seat: int) -> list[Source]:
    """Row by row. In each row they add up to what the score sheet shows."""
    actual = Probe(machine, state, seat)
    probe = Probe(machine, machine.scoring.best(actual.state, seat)[0], seat)
    held = machine.amendments.in_play(probe.state, seat)
    own = len(machine.amendments.in_play(state, seat))
    found: list[Source] = []
    for row, name in machine.scoring.rows.items():
        for each in probe.contributions(machine.core("row_points"), seat, row):
            found.append(_of_a_row(probe, name, each, (seat, row)))
        for at, piece in enumerate(held):
            if probe.ask("row_of", piece) is row:
                title = piece.title if at < own else f"{piece.title}, chosen at the end"
                for each in probe.contributions(machine.core("worth"), seat, piece):
                    cause = "" if each.piece is piece else f"because of {probe.cause(each)}"
                    text = ": ".join(filter(None, [title, cause or _sentence(each)]))
                    place = each.amendment.change.place
                    found.append(Source(name, each.after - each.before, piece, text, place))
    return found


def _of_a_row(probe: Probe, row: str, step: Contribution, values: tuple[Any, ...]) -> Source:
    """An amendment of a whole row is told by what it reads."""
    change = step.amendment.change
    bindings = dict(zip(change.locals, (step.before, step.me, step.piece, *values), strict=True))
    readings: dict[str, None] = {}
    facts: dict[Fact, None] = {}
    for asked, name, keys, value in _read_by(probe, change, bindings):
        readings[f"{name}: {plain.describe(value)}"] = None
        inner = probe.contributions(asked, *keys) if isinstance(asked, Rule) else ()
        facts |= dict.fromkeys(told(probe, each) for each in inner if each.piece)
    if step.piece:
        text = ": ".join(filter(None, [probe.cause(step), _sentence(step)]))
    else:
        text = "; ".join(readings) or probe.cause(step)
    return Source(row, step.after - step.before, step.piece, text, change.place, tuple(facts))


def _read_by(
    probe: Probe, rule: Rule, bindings: dict[Local, Any], within: tuple[Rule, ...] = ()
) -> Iterator[tuple[Rule | Variable, str, list[Any], Any]]:
    """What a rule asks, with the answers. A list of alternatives is told by what it comes from."""
    for node in reversed(list(code.walk(rule.body))):
        if not isinstance(node, Ask | Read):
            continue
        asked, keys = (
            (node.rule, node.arguments) if isinstance(node, Ask) else (node.variable, node.keys)
        )
        if any(isinstance(each, Local) and each not in bindings for each in code.walk(keys)):
            continue
        if (value := probe.attempt(node, bindings)) is None:
            continue
        values = [probe.value(key, bindings) for key in keys]
        name = probe.called(node, bindings)
        if not isinstance(value, tuple):
            yield asked, name, values, value
        elif isinstance(asked, Rule) and asked not in within and Bag in map(type, value):
            inner = dict(zip(asked.locals, values, strict=True))
            yield from _read_by(probe, asked, inner, (*within, asked))
        else:
            yield asked, name, values, tuple(each for each in value if each is not None)


def told(probe: Probe, step: Contribution) -> Fact:
    """What one piece does to a rule's answer."""
    before, after = step.before, step.after
    if isinstance(after, Bag) and not before.choices and not after.choices:
        said = plain.describe(after.minus(before))
    else:
        said = _sentence(step) or plain.describe(after)
    return Fact(f"{probe.cause(step)}: {said}", step.amendment.change.place)


def _sentence(step: Contribution) -> str:
    return sentence_at(step.piece, step.amendment.change.place)
