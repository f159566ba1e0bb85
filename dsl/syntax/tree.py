"""What a line says, before any name has a meaning. `at` is an offset in the line's text."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from wondersmith.dsl.errors import Place


@dataclass(frozen=True)
class Node:
    at: int


@dataclass(frozen=True)
class Number(Node):
    value: int


@dataclass(frozen=True)
class Text(Node):
    value: str


@dataclass(frozen=True)
class Name(Node):
    written: str
    key: str


@dataclass(frozen=True)
class Quantity(Node):
    count: int
    unit: Name


@dataclass(frozen=True)
class Measure(Node):
    """A quantity whose count is worked out: `round pears`."""

    count: Node
    unit: Name


@dataclass(frozen=True)
class Call(Node):
    """`f(a, b)`, or the same thing written `a.f(b)`."""

    name: Name
    arguments: tuple[Node, ...]
    dotted: bool = False


@dataclass(frozen=True)
class Labelled(Node):
    label: Name
    value: Node


@dataclass(frozen=True)
class Unary(Node):
    operator: str
    operand: Node


@dataclass(frozen=True)
class Binary(Node):
    operator: str
    left: Node
    right: Node


@dataclass(frozen=True)
class Conditional(Node):
    value: Node
    condition: Node
    otherwise: Node


@dataclass(frozen=True)
class Of(Node):
    head: Name
    items: tuple[Node, ...]


@dataclass(frozen=True)
class Per(Node):
    each: Node
    things: tuple[Node, ...]
    places: tuple[Node, ...]


@dataclass(frozen=True)
class Items(Node):
    items: tuple[Node, ...]


def listed(node: Node | None) -> tuple[Node, ...]:
    """The values between commas, however many there are."""
    return node.items if isinstance(node, Items) else (node,) if node else ()


@dataclass(frozen=True)
class Binding(Node):
    name: Name
    kind: Name | None
    source: Node


@dataclass(frozen=True)
class Gathering(Node):
    """`item for x in xs if condition`."""

    item: Node
    loops: tuple[tuple[Binding, Node | None], ...]


@dataclass(frozen=True)
class Phrase(Node):
    preposition: str
    value: Node


@dataclass(frozen=True)
class Field(Node):
    name: Name
    value: Node | None
    phrases: tuple[Phrase, ...]
    default: Node | None


@dataclass(frozen=True)
class Command(Node):
    """A word, a value, and more values after prepositions."""

    word: Name
    value: Node | None
    phrases: tuple[Phrase, ...]


@dataclass(frozen=True)
class Assign(Node):
    target: Node
    operator: str
    value: Node


@dataclass(frozen=True)
class Amend(Node):
    rule: Call
    operator: str
    value: Node


@dataclass(frozen=True)
class Trigger(Node):
    timing: str
    event: Call
    by: Node | None


@dataclass(frozen=True)
class Layer(Node):
    """`change` or `remove`."""

    verb: str
    kind: Name
    target: Text | Name | None


@dataclass(frozen=True)
class Loop(Node):
    binding: Binding


@dataclass(frozen=True)
class Later(Node):
    phase: Name


@dataclass(frozen=True)
class Parameter(Node):
    preposition: str
    name: Name
    type: Node
    default: Node | None


@dataclass(frozen=True)
class Declaration(Node):
    sort: str
    private: bool
    name: Name
    parameters: tuple[Parameter, ...]
    within: Name | None
    type: Node | None
    value: Node | None


@dataclass(frozen=True)
class Let(Node):
    name: Name
    type: Node | None
    value: Node


@dataclass(frozen=True)
class Branch(Node):
    continues: bool
    condition: Node | None


@dataclass(frozen=True)
class Repeat(Node):
    condition: Node


@dataclass(frozen=True)
class Broken(Node):
    """Stands where a line could not be read, so that its fault is reported only once."""


@dataclass(frozen=True)
class Clause:
    """A statement with its modifiers. `step` is "given", "when" or "then" in a test."""

    node: Node
    once: Name | None = None
    condition: Node | None = None
    step: str = ""


@dataclass(eq=False)
class Line:
    """A clause in its file, with the lines indented under it."""

    clause: Clause
    text: str
    place: Place
    #: The comment lines directly above, which document a declaration.
    doc: str = ""
    #: Which of the line's clauses this is.
    position: int = 0
    #: The text does not stand in the file as it is here, so faults point only at `place`.
    pinned: bool = False
    children: list[Line] = field(default_factory=list)

    @property
    def node(self) -> Node:
        return self.clause.node

    @property
    def word(self) -> str:
        """The word that starts the line, if it is a command."""
        node = self.clause.node
        return node.word.key if isinstance(node, Command) and not self.clause.step else ""

    @property
    def own_text(self) -> str:
        """The text of this clause alone, where `;` puts several on the line."""
        parts = re.findall(r'(?:"(?:\\.|[^"\\])*"|[^;"])+', self.text)
        return str(parts[self.position]).strip() if len(parts) > 1 else self.text

    @property
    def last_line(self) -> int:
        """The number of the file's line on which this block ends."""
        if self.children:
            return self.children[-1].last_line
        return self.place.line + self.text.count("\n")

    def locate(self, offset: int) -> Place:
        """Where an offset of `text` stands in the file."""
        place = self.place
        if self.pinned:
            return place
        row = self.text.count("\n", 0, offset)
        if not row:
            return place._replace(column=place.column + offset)
        column = offset - self.text.rfind("\n", 0, offset)
        return Place(place.file, place.line + row, column, self.text.split("\n")[row])
