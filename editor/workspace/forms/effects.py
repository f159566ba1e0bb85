"""A piece's effects as menus: words with their values, triggers, and choices."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from wondersmith.dsl.check import captions
from wondersmith.dsl.documents.pieces import INDENT, block_text
from wondersmith.dsl.program.behaviour import Effect, Parameter, Procedure
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.tree import Line, Node
from wondersmith.editor.workspace.forms import values
from wondersmith.editor.workspace.forms.conditions import Condition
from wondersmith.editor.workspace.forms.controls import (
    Amount,
    Code,
    Control,
    Item,
    Many,
    Number,
    One,
    Text,
    move_earlier,
)
from wondersmith.editor.workspace.forms.menus import Menus, gist, title
from wondersmith.editor.workspace.forms.values import NoMenuError

_CAP = "up to"
_CHOICES = {"choose": "Choose one of these", "may_choose": "Choose one of these, or none"}


class Context(NamedTuple):
    """Where a line stands."""

    menus: Menus
    #: It happens at a moment, as inside a trigger, so it cannot be a lasting one.
    momentary: bool = False
    #: The values of the event that it stands under.
    told: tuple[Parameter, ...] = ()


class Slot(NamedTuple):
    """A value on a line. One that is `unsaid` is left out, for the word's own default."""

    lead: str
    control: Control
    unsaid: str | None = None
    #: False if another control shows this one.
    shown: bool = True


@dataclass(eq=False)
class Row(Item):
    """One effect line, with any lines under it."""

    title: str
    #: The text before the values. With none, the row is one piece of code.
    head: str
    slots: list[Slot]
    help: str = ""
    condition: Condition | None = None
    once: One | None = None
    children: Rows | None = None
    #: The designer's own sentence for the line.
    says: Text | None = None
    #: The text that the row was read from, by what it would write for it.
    spelling: dict[str, str] = field(default_factory=dict)

    def inner(self) -> Mapping[str, Item]:
        named = {"if": self.condition, "once": self.once, "under": self.children, "says": self.says}
        slots: dict[str, Item] = {str(at): slot.control for at, slot in enumerate(self.slots)}
        return slots | {name: item for name, item in named.items() if item}

    def write(self) -> str:
        parts = [self.head]
        for lead, control, unsaid, _ in self.slots:
            parts += [] if control.write() == unsaid else [lead, control.write()]
        if self.once:
            parts.append(f"once per {self.once.value}")
        if self.condition and self.condition.tests:
            parts.append(f"if {self.condition.write()}")
        below = "\n".join(self.children.write()).splitlines() if self.children else []
        if self.says and self.says.value.strip() and any(parts):
            below.append(f"says {self.says.write()}")
        text = "\n".join([" ".join(filter(None, parts)), *(INDENT + row for row in below)])
        return self.spelling.get(text, text)

    def word(self, sentence: str = "") -> None:
        hint = "Left empty, it is worded for you if it can be"
        self.says = Text("Wording for players", sentence, help=hint)


class Rows(Item):
    """The effect lines of a piece, a trigger or a choice."""

    def __init__(self, context: Context, lines: list[Line]) -> None:
        super().__init__()
        self.context = context
        self.rows = [_read(context, line) for line in lines]

    def offers(self) -> dict[str, str]:
        """What can be added here: how each line starts, and what a person reads for it."""
        menus, momentary, _ = self.context
        offers = {
            name: f"{title(name)}: {gist(word).removeprefix(f'{name}: ')}"
            for name, word in menus.words.items()
            if not (momentary and word.lasting)
        }
        if not momentary:
            offers |= {f"on {name}": _when(event) for name, event in menus.events.items()}
        return offers | _CHOICES

    def inner(self) -> Mapping[str, Item]:
        heads = [row.head for row in self.rows]
        return {f"{r.head} {heads[:at].count(r.head)}": r for at, r in enumerate(self.rows)}

    def is_unfinished(self) -> bool:
        """Whether a trigger or a choice has nothing under it yet."""
        inside = (row.children for row in self.rows if row.children)
        return any(not rows.rows or rows.is_unfinished() for rows in inside)

    def add(self, offer: str) -> None:
        self.rows.append(_new(self.context, offer))

    def remove(self, row: Row) -> None:
        self.rows = [each for each in self.rows if each is not row]

    def move_up(self, row: Row) -> None:
        move_earlier(self.rows, row)

    def limit(self, row: Row) -> None:
        periods = self.context.menus.periods
        row.once = None if row.once else One("Once per", next(iter(periods)), periods)

    def write(self) -> list[str]:
        """A trigger or choice with nothing under it yet is not written, so it is no error."""
        ready = (row for row in self.rows if row.children is None or row.children.write())
        return [text for row in ready if (text := row.write()).strip()]


def _new(context: Context, offer: str) -> Row:
    menus = context.menus
    if offer in _CHOICES:
        return _choice(context, offer, [])
    if offer.startswith("on "):
        return _trigger(context, menus.events[offer.removeprefix("on ")], None, [], None)
    try:
        return _use(context, menus.words[offer], {}, None)
    except NoMenuError:
        return _code(offer)


def _read(context: Context, line: Line) -> Row:
    bare, sentence = _without_says(line)
    try:
        row = _from_menus(context, bare)
    except NoMenuError:
        row = _code(block_text(bare))
    if sentence:
        row.word(sentence)
    row.spelling = {row.write(): block_text(line)}
    return row


def _without_says(line: Line) -> tuple[Line, str]:
    """A line without its own `says`, if that is one plain text; and the text."""
    match captions.split(line):
        case bare, [Line(node=tree.Command(value=tree.Text() as text, phrases=())) as says] if not (
            says.children or says.clause.condition
        ):
            return bare, text.value
    return line, ""


def _from_menus(context: Context, line: Line) -> Row:
    menus, condition = context.menus, line.clause.condition
    match node := line.node:
        case tree.Command(value=None, phrases=()) if line.word in _CHOICES:
            row = _choice(context, line.word, line.children, condition)
        case tree.Command() if not line.children:
            word = menus.words[values.pick(menus, node.word, dict.fromkeys(menus.words, ""))]
            row = _use(context, word, _given(word, node), condition)
        case tree.Trigger(timing="on") if node.event.name.key in menus.events:
            event = menus.events[node.event.name.key]
            names = [
                each.key if isinstance(each, tree.Name) else "" for each in node.event.arguments
            ]
            if names != [each.name for each in _told(event)][: len(names)]:
                raise NoMenuError
            row = _trigger(context, event, node.by, line.children, condition)
        case _:
            raise NoMenuError
    if line.clause.once:
        row.once = One(
            "Once per", values.pick(menus, line.clause.once, menus.periods), menus.periods
        )
    return row


def _given(word: Effect, node: tree.Command) -> dict[str, Node]:
    """A line's values, by the parameter that each is for."""
    given = {word.parameters[0].name: node.value} if node.value and word.parameters else {}
    for phrase in node.phrases:
        fitting = (each for each in word.parameters if each.preposition == phrase.preposition)
        given |= {each.name: phrase.value for each in fitting}
        if phrase.preposition == _CAP and _takes_cap(word):
            given[_CAP] = phrase.value
    if len(given) != len(node.phrases) + (node.value is not None):
        raise NoMenuError
    return given


def _use(context: Context, word: Effect, given: dict[str, Node], condition: Node | None) -> Row:
    slots = []
    for at, parameter in enumerate(word.parameters):
        if at and not parameter.preposition:
            raise NoMenuError
        slots.append(_slot(context.menus, parameter, given.get(parameter.name)))
    if _takes_cap(word):
        first = next(slot.control for slot in slots if isinstance(slot.control, Amount))
        unit = next(parameter.unit for parameter in word.parameters if parameter.amount)
        most = values.whole(given[_CAP], unit) if _CAP in given else None
        first.cap = Number("At most, in all", most)
        slots.append(Slot(_CAP, first.cap, "None", shown=False))
    test = Condition(context.menus, [*context.told], condition)
    return Row(title(word.name), word.name, slots, word.doc, test)


def _takes_cap(word: Effect) -> bool:
    own_use = any(parameter.preposition == _CAP for parameter in word.parameters)
    return not own_use and any(parameter.amount for parameter in word.parameters)


def _slot(menus: Menus, parameter: Parameter, node: Node | None) -> Slot:
    label = parameter.preposition or (f"{parameter.unit}s" if parameter.unit else parameter.name)
    label = title("number" if len(label) == 1 else label)

    def make(value: Node | None) -> Control:
        if parameter.amount:
            return values.amount(menus, label, parameter.unit, value)
        return values.control(menus, label, parameter.type, value)

    if parameter.default is None:
        return Slot(parameter.preposition, make(node))
    if isinstance(node, tree.Number) and isinstance(parameter.default, tree.Quantity):
        # A bare number for a bag is so many of its default.
        node = replace(parameter.default, count=node.value * parameter.default.count)
    return Slot(
        parameter.preposition, make(node or parameter.default), make(parameter.default).write()
    )


def _trigger(
    context: Context, event: Procedure, by: Node | None, lines: list[Line], condition: Node | None
) -> Row:
    menus, told = context.menus, _told(event)
    slots = []
    if event.per_player and not event.offered_by:
        places = menus.places()
        doers = [values.pick(menus, each, places) for each in values.split(by, ("+", "and", "or"))]
        slots.append(Slot("by", Many("Which players", doers or ["me"], places, " + "), "me"))
    elif by:
        raise NoMenuError
    # The event's other values go by their declared names without being listed.
    head = f"on {event.name}" + (f"({told[0].name})" if told and told[0].type.kind else "")
    inside = Rows(Context(menus, True, tuple(told)), lines)
    return Row(
        _when(event), head, slots, event.doc, Condition(menus, told, condition), None, inside
    )


def _choice(context: Context, word: str, lines: list[Line], condition: Node | None = None) -> Row:
    if any(line.position for line in lines):  # Lines that share a row are one option.
        raise NoMenuError
    test = Condition(context.menus, [*context.told], condition)
    return Row(_CHOICES[word], word, [], "", test, None, Rows(context, lines))


def _code(text: str) -> Row:
    row = Row("Written as text", "", [Slot("", Code("Effect", text))], "No menu can say this line.")
    row.word()
    return row


def _told(event: Procedure) -> list[Parameter]:
    return event.parameters[event.per_player :]


def _when(event: Procedure) -> str:
    happening = re.sub(r"\byour\b", "their", gist(event))
    for parameter in _told(event):
        happening = happening.replace("…", f"a {parameter.name}", 1)
    return f"When {'players ' if event.per_player else ''}{happening}"
