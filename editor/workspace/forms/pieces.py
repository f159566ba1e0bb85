"""The form of a piece of any kind: its fields, its effects and the pieces inside it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from wondersmith.dsl.documents.pieces import Document
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.pieces import Field, Kind, Piece
from wondersmith.dsl.program.types import NUMBER, TEXT, TRUTH
from wondersmith.dsl.syntax.parser import parse, parse_value
from wondersmith.editor.workspace import catalogue
from wondersmith.editor.workspace.forms import values
from wondersmith.editor.workspace.forms.controls import (
    Code,
    Control,
    Item,
    Listing,
    Many,
    Name,
    Number,
    One,
    Options,
    Sum,
    Switch,
    Text,
    move_earlier,
)
from wondersmith.editor.workspace.forms.effects import Context, Rows
from wondersmith.editor.workspace.forms.menus import Menus, title

#: A range of at most this many numbers is picked from, not typed.
_FEW = 13
#: A field that this share of a kind's pieces set is shown from the start.
_COMMON = 0.25


class PieceForm(Item):
    def __init__(self, menus: Menus, kind: Kind, document: Document) -> None:
        super().__init__()
        self.kind, self._menus, self._source = kind, menus, document
        self.name = Name("Name", document.get("name", ""))
        self.was_named = "name" in document
        self.fields: dict[str, Control] = {}
        self.parts: dict[str, list[PieceForm]] = {}
        for name, field in kind.fields.items():
            if field.nested:
                parts = document.get(name, [])
                self.parts[name] = [PieceForm(menus, part_kind(field), part) for part in parts]
            else:
                value = document.get(name, plain.to_json(field.default))
                titles = name in kind.titled_by and field.type is TEXT
                self.fields[name] = (
                    Name(title(name), value) if titles else _control(menus, field, value)
                )
                self.fields[name].help = field.doc
        self._untouched = {name: self._value(name) for name in self.fields}
        lines = parse("\n".join(document.get("effects", [])), "").lines
        self.effects = Rows(Context(menus), lines)
        #: The fields that few pieces of the kind would set.
        self.folded = {name for name in self.fields if not self._is_main(name)}

    def inner(self) -> Mapping[str, Item]:
        parts = {
            f"{n} {at}": part for n, each in self.parts.items() for at, part in enumerate(each)
        }
        return {"name": self.name, "effects": self.effects, **self.fields, **parts}

    def forms(self) -> list[PieceForm]:
        """This one, and those of all the pieces inside it."""
        inside = (form for parts in self.parts.values() for part in parts for form in part.forms())
        return [self, *inside]

    def names(self) -> dict[int, Name]:
        """The controls that titles are made of, by serial."""
        controls = (each for form in self.forms() for each in (form.name, *form.fields.values()))
        return {each.serial: each for each in controls if isinstance(each, Name)}

    def is_unfinished(self) -> bool:
        return any(form.effects.is_unfinished() for form in self.forms())

    def _is_main(self, name: str) -> bool:
        field = self.kind.fields[name]
        if field.pack is self._menus.program.packs[0]:
            return False
        if field.required or name in self._source:
            return True
        return self._is_common(lambda piece: name in piece.given)

    def has_effects(self) -> bool:
        """Whether effects are a main thing of this piece, as they are not of a die."""
        return "effects" in self._source or self._is_common(lambda piece: bool(piece.effects.lines))

    def _is_common(self, holds: Callable[[Piece], bool]) -> bool:
        peers = catalogue.typical(self.kind)
        return sum(map(holds, peers)) >= len(peers) * _COMMON

    def add_part(self, name: str) -> PieceForm:
        kind = part_kind(self.kind.fields[name])
        self.parts[name].append(part := PieceForm(self._menus, kind, blank(kind)))
        return part

    def remove_part(self, name: str, part: PieceForm) -> None:
        self.parts[name] = [each for each in self.parts[name] if each is not part]

    def move_earlier(self, name: str, part: PieceForm) -> None:
        move_earlier(self.parts[name], part)

    def document(self) -> Document:
        """What the form now says. A field that is back at its default is left out."""
        document: Document = {"kind": self.kind.name}
        if name := self.name.value.strip() or ("" if self.kind.nested else self._source["name"]):
            document["name"] = name
        for name in self.fields:
            field, value = self.kind.fields[name], self._value(name)
            if value == self._untouched[name] and not field.required:
                document |= {name: self._source[name]} if name in self._source else {}
            elif field.required or value != plain.to_json(field.default):
                document[name] = value
        if effects := self.effects.write():
            document["effects"] = effects
        nested = {name: [part.document() for part in parts] for name, parts in self.parts.items()}
        return document | {name: parts for name, parts in nested.items() if parts}

    def _value(self, name: str) -> Any:
        """A field's value as a document holds it."""
        numeric = self.kind.fields[name].type.element is NUMBER
        match control := self.fields[name]:
            case Sum(is_bag=False):
                return [control.options[each] for each in control.repeated()]
            case Sum():
                return control.write() if control.value else ""
            case Many() if numeric:
                return sorted(map(int, control.value))
            case Many():
                return [control.options[each] for each in control.value]
            case One() if control.value is not None:
                return int(control.value) if numeric else control.options[control.value]
            case Name():
                return control.value.strip()
            case Listing():
                return [_number_or_text(item) if numeric else item for item in control.items()]
        return control.value


def part_kind(field: Field) -> Kind:
    assert field.type.element.kind
    return field.type.element.kind


def blank(kind: Kind) -> Document:
    """The least that a piece of this kind must say, with one of each part."""
    document: Document = {"kind": kind.name}
    for name, field in kind.fields.items():
        held = field.type.element
        if field.nested and not kind.nested:
            document[name] = [blank(part_kind(field))]
        elif field.required and held.kind:
            first = held.kind.pieces[0].title if held.kind.pieces else None
            document[name] = [first] if field.type.name == "list" else first
        elif field.required and not field.nested:
            first_number = field.least if field.least is not None else min(1, field.most or 1)
            value = first_number if held is NUMBER else held.empty
            document[name] = [value] if field.type.item else value
    return document


def _control(menus: Menus, field: Field, value: Any) -> Control:
    type, label = field.type, title(field.name)
    few = _few_numbers(field)
    if type is TRUTH:
        return Switch(label, bool(value))
    if type is TEXT:
        return Text(label, value)
    if type is NUMBER and str(value) in few:
        return One(label, str(value), few)
    if type is NUMBER:
        return Number(label, value, field.least, field.most)
    if type.name == "bag":
        try:
            return values.control(menus, label, type, parse_value(value or "nothing"))
        except values.NoMenuError:
            return Code(label, value)
    options = menus.pieces(type) if type.element.kind else few
    by_label = {label: written for written, label in options.items()}
    if not type.item:
        options |= {value: value} if value and value not in by_label else {}
        return One(label, by_label.get(value, value), options, optional=not field.required)
    return _list(menus, field, value, options)


def _list(menus: Menus, field: Field, value: list[Any], options: Options) -> Control:
    label, by_label = title(field.name), {label: written for written, label in options.items()}
    items = [str(item) for item in value]
    if not options or not set(items) <= set(by_label):
        return Listing(label, ", ".join(items))
    counts = Counter(by_label[item] for item in items)
    if field.type.element is NUMBER:
        # Of the numbers that a table could seat, offer those that this game does.
        seated = {*items, *map(str, menus.program.player_counts)}
        options = {n: n for n in options if n in seated or field.name != "players"}
        return (
            Many(label, items, options)
            if len(counts) == len(items)
            else Listing(label, ", ".join(items))
        )
    if len(counts) == len(items) and not field.required:
        return Many(label, [*counts], options)
    repeats = Sum(label, [*counts], options, is_bag=False)
    for word, count in counts.items():
        repeats.count(word).value = count
    return repeats


def _few_numbers(field: Field) -> dict[str, str]:
    if field.least is None or field.most is None or field.most - field.least >= _FEW:
        return {}
    return {str(number): str(number) for number in range(field.least, field.most + 1)}


def _number_or_text(item: str) -> int | str:
    """What is no number is passed on, for the checker to say so."""
    try:
        return int(item)
    except ValueError:
        return item
