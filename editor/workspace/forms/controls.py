"""The things that a person sets in a form. Each writes its value as the language does."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any, TypeVar

from wondersmith.dsl import limits
from wondersmith.dsl.syntax.builder import quote

#: What a menu offers: each value as it is written, with what a person reads for it.
Options = dict[str, str]

T = TypeVar("T")
# A tab that outlives a restart sends its old widgets' values, which must fit no new control.
_serials = count(time.time_ns())


@dataclass(eq=False)
class Item:
    """Anything in a form. Its serial keeps its widgets apart from all others, past and present."""

    serial: int = field(default_factory=lambda: next(_serials), init=False, repr=False)

    def renew(self) -> None:
        self.serial = next(_serials)

    def inner(self) -> Mapping[str, "Item"]:
        """The items directly inside it, by names that hold when the form is read again."""
        return {}


def move_earlier(items: list[T], item: T) -> None:
    if item in items[1:]:
        at = items.index(item)
        items[at - 1 : at + 1] = item, items[at - 1]


@dataclass(eq=False)
class Control(Item):
    label: str
    value: Any
    help: str = field(default="", kw_only=True)

    def write(self) -> str:
        return str(self.value)

    def says(self, value: Any) -> bool:
        """Whether `value` would be written as its own is."""
        return bool(value == self.value)


@dataclass(eq=False)
class Number(Control):
    least: int | None = None
    most: int | None = None


class Switch(Control):
    def write(self) -> str:
        return "yes" if self.value else "no"


class Text(Control):
    def write(self) -> str:
        return quote(self.value)


class Name(Text):
    """A piece's name, or a part of its title. Other lines follow it, once it is finished."""

    def says(self, value: Any) -> bool:
        return bool(value.strip() == self.value.strip())


class Listing(Control):
    """Values with commas between them, where their order or their repeats matter."""

    def items(self) -> list[str]:
        return [item.strip() for item in self.value.split(",") if item.strip()]

    def says(self, value: Any) -> bool:
        return Listing("", value).items() == self.items()


class Code(Control):
    """Text of the language, where no menu can say it."""


@dataclass(eq=False)
class One(Control):
    options: Options
    optional: bool = False

    def write(self) -> str:
        return str(self.value or "nothing")


@dataclass(eq=False)
class Many(Control):
    options: Options
    joiner: str = ", "

    def write(self) -> str:
        return self.joiner.join(self.value) or "nothing"


@dataclass(eq=False)
class Sum(Many):
    """A bag: so many of each chosen word; all of them, or just one."""

    #: How the words that have a plural are written after a number above one.
    plurals: dict[str, str] = field(default_factory=dict)
    either: Switch = field(default_factory=lambda: Switch("Only one of these", False))
    #: False for a list with repeats, which has no alternatives.
    is_bag: bool = True
    counts: dict[str, Number] = field(default_factory=dict)

    def count(self, word: str) -> Number:
        if word not in self.counts:
            self.counts[word] = Number(self.options[word], 1, 1, limits.UNITS)
        return self.counts[word]

    def write(self) -> str:
        terms = [self._term(word, self.count(word).value) for word in self.value]
        return (" or " if self.either.value else " + ").join(terms) or "nothing"

    def inner(self) -> Mapping[str, Item]:
        return {"or": self.either} | {word: self.count(word) for word in self.value}

    def repeated(self) -> list[str]:
        return [word for word in self.value for _ in range(self.count(word).value)]

    def _term(self, word: str, count: int) -> str:
        if count != 1:
            return f"{count} {self.plurals.get(word, word)}"
        return f"1 {word}" if word in self.plurals else word


@dataclass(eq=False)
class Amount(Control):
    """A number, perhaps for each of some things in some places."""

    things: Many
    places: Many
    plurals: dict[str, str]
    group: Number = field(default_factory=lambda: Number("In groups of", 1, least=1))
    base: Number = field(default_factory=lambda: Number("Plus a fixed", 0))
    #: What follows `up to`, where the word allows it.
    cap: Number | None = None
    sets: Switch = field(default_factory=lambda: Switch("Only whole sets of these", False))

    def inner(self) -> Mapping[str, Item]:
        items = (self.things, self.places, self.group, self.base, self.sets)
        return {item.label: item for item in items}

    def write(self) -> str:
        things = self.things.value
        if not things:
            return str(self.value)
        counted = self.things.write()
        if len(things) == 1 and self.group.value > 1:
            counted = f"{self.group.value} {self.plurals.get(counted, counted)}"
        elif len(things) > 1 and self.sets.value:
            counted = f"set of {counted}"
        places = f" in {self.places.write()}" if self.places.value else ""
        base = f"{self.base.value} + " if self.base.value else ""
        return f"{base}{self.value} per {counted}{places}"
