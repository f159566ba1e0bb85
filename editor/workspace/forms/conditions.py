"""The `if` of an effect, as rows of menus: a subject, a comparison and a value."""

from collections.abc import Mapping
from dataclasses import fields
from typing import NamedTuple

from wondersmith.dsl.program.behaviour import Parameter, Rule, Variable
from wondersmith.dsl.program.types import NUMBER, PLAYER, TRUTH, Type, list_of
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.parser import parse_value
from wondersmith.dsl.syntax.tree import Node
from wondersmith.editor.workspace.forms import values
from wondersmith.editor.workspace.forms.controls import Control, Item, One
from wondersmith.editor.workspace.forms.menus import Menus, gist, title
from wondersmith.editor.workspace.forms.values import NoMenuError

_EQUALITY = {"is": "is", "is not": "is not"}
_ORDER = {">=": "is at least", "<=": "is at most", ">": "is above", "<": "is below"}
_COMPARISONS = {
    NUMBER: _ORDER | _EQUALITY,
    TRUTH: {"is": "is true", "not": "is not true"},
    PLAYER: {"in": "is one of", "not in": "is none of"},
}


class Subject(NamedTuple):
    label: str
    type: Type
    #: For a question that takes a value, such as `has`: that value's type.
    takes: Type | None = None


def subjects(menus: Menus, told: list[Parameter]) -> dict[str, Subject]:
    """What a condition can ask about. `told` are the values of the event that it stands under."""
    found: dict[str, Subject] = {}
    for parameter in told:
        name, kind = parameter.name, parameter.type.kind
        for field in kind.fields.values() if kind else ():
            label = f"the {name}'s {title(field.name).lower()}"
            if field.type is NUMBER or (field.type.kind and field.required):
                found[f"{name}.{field.name}"] = Subject(label, field.type)
        found[name] = Subject(f"the {'number' if len(name) == 1 else name}", parameter.type)
    declared: list[Rule | Variable] = [*menus.variables.values()]
    declared += [rule for rule in menus.rules.values() if rule.says]
    for each in declared:
        if menus.is_about_owner(each) and each.type in (NUMBER, TRUTH):
            whose = "your" if each.parameters else "the"
            label = gist(each) if isinstance(each, Rule) else f"{whose} {title(each.name).lower()}"
            found.setdefault(each.name, Subject(label, each.type))
        elif isinstance(each, Rule) and each.type is TRUTH and each.per_player:
            taken = [parameter.type for parameter in each.parameters[1:]]
            if len(taken) == 1 and taken[0].element.name == "piece":
                found[each.name] = Subject(gist(each), TRUTH, taken[0])
    labels = {subject.label for subject in found.values()}
    for thing, says in menus.things.items():
        if f"your {says}s" not in labels:
            found[f"1 per {thing}"] = Subject(f"your {says} count", NUMBER)
    return {
        text: subject
        for text, subject in found.items()
        if subject.type in (NUMBER, TRUTH, PLAYER) or subject.type.kind
    }


class Test(Item):
    """One comparison. Each subject remembers its own comparison and value."""

    def __init__(self, menus: Menus, among: dict[str, Subject], node: Node | None = None) -> None:
        super().__init__()
        self._menus, self._among = menus, among
        self._rest: dict[str, tuple[One, Control | None]] = {}
        options = {text: subject.label for text, subject in among.items()}
        worded = (text for text, each in among.items() if each.type.kind and each.type.kind.word)
        self.subject = One("If", next(worded, next(iter(among))), options)
        if node:
            self._read(node)

    def rest(self, node: Node | None = None) -> tuple[One, Control | None]:
        """The comparison and the value for the chosen subject."""
        text = self.subject.value
        if text not in self._rest:
            _, type, takes = self._among[text]
            options = _COMPARISONS.get(type, _EQUALITY)
            wanted = {TRUTH: takes, PLAYER: list_of(PLAYER)}.get(type, type)
            value = values.control(self._menus, "Value", wanted, node) if wanted else None
            self._rest[text] = One("Comparison", next(iter(options)), options), value
        return self._rest[text]

    def inner(self) -> Mapping[str, Item]:
        rest = {f"{self.subject.value} {at}": each for at, each in enumerate(self.rest()) if each}
        return {"subject": self.subject} | rest

    def asks(self) -> bool:
        """Whether the subject is a question, and any value a part of it."""
        return self._among[self.subject.value].type is TRUTH

    def write(self) -> str:
        comparison, value = self.rest()
        subject = self.subject.value
        if value and not self.asks():
            return f"{subject} {comparison.value} {value.write()}"
        asked = f"{subject}({value.write()})" if value else subject
        return f"not {asked}" if comparison.value == "not" else asked

    def _read(self, node: Node) -> None:
        value: Node | None
        match node:
            case tree.Binary():
                subject, operator, value = node.left, node.operator, node.right
            case tree.Unary(operator="not"):
                subject, operator, value = node.operand, "not", None
            case _:
                subject, operator, value = node, "is", None
        questions = [text for text, each in self._among.items() if each.takes]
        if isinstance(subject, tree.Call) and subject.name.key in questions:
            if value or subject.dotted or len(subject.arguments) != 1:
                raise NoMenuError
            value, subject = subject.arguments[0], subject.name
        shape = _shape(subject)
        self.subject.value = next((t for t in self._among if _shape(parse_value(t)) == shape), None)
        if self.subject.value is None:
            raise NoMenuError
        comparison, control = self.rest(value)
        if operator not in comparison.options or (control is None) != (value is None):
            raise NoMenuError
        comparison.value = operator


class Condition(Item):
    """Tests of which all must hold, or any. With none, the line always applies."""

    def __init__(self, menus: Menus, told: list[Parameter], node: Node | None = None) -> None:
        super().__init__()
        self._menus, self.among = menus, subjects(menus, told)
        either = isinstance(node, tree.Binary) and node.operator == "or"
        self.joiner = One(
            "Needed", "or" if either else "and", {"and": "all of them", "or": "any one"}
        )
        parts = values.split(node, (self.joiner.value,), commas=False)
        if parts and not self.among:
            raise NoMenuError
        self.tests = [Test(menus, self.among, part) for part in parts]

    def inner(self) -> Mapping[str, Item]:
        return {"joiner": self.joiner, **{str(at): test for at, test in enumerate(self.tests)}}

    def add(self) -> None:
        self.tests.append(Test(self._menus, self.among))

    def remove(self, test: Test) -> None:
        self.tests = [each for each in self.tests if each is not test]

    def write(self) -> str:
        return f" {self.joiner.value} ".join(test.write() for test in self.tests)


def _shape(node: object) -> object:
    """A tree without its places and spellings. `me.coins` is `coins`, and `in me` goes unsaid."""
    match node:
        case tree.Name():
            return node.key
        case tree.Call(arguments=(tree.Name(key="me"),)):
            return node.name.key
        case tree.Call():
            return node.name.key, _shape(node.arguments)
        case tree.Per(places=() | (tree.Name(key="me"),)):
            return "per", _shape(node.each), _shape(node.things)
        case tree.Node():
            return type(node), *(_shape(getattr(node, each.name)) for each in fields(node)[1:])
        case tuple():
            return tuple(map(_shape, node))
    return node
