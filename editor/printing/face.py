"""What a piece shows, apart from how it is laid out and from the language it was written in."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from wondersmith.dsl.errors import Diagnostic, Place
from wondersmith.dsl.text.english import capitalised
from wondersmith.dsl.text.messages import say_name
from wondersmith.editor.printing.palette import STANDARD, Hue, Palette
from wondersmith.editor.printing.pictures import Picture

Layout = Literal[
    "card",
    "island",
    "wonder",
    "shipyard",
    "die",
    "dice-board",
    "project",
    "token",
    "aid",
    "pad",
    "plain",
]


class Sign(NamedTuple):
    """An icon, an icon with a number, or (with no icon) a few characters such as "+"."""

    icon: str = ""
    text: str = ""
    colour: str = ""
    small: bool = False


Signs = tuple[Sign, ...]

#: Sends the reader to the sentence, for a condition that icons cannot tell.
FINE_PRINT = Sign(text="*")


class Effect(NamedTuple):
    """A printed line. One without signs shows its sentence in their place."""

    sentence: str
    signs: Signs = ()
    #: The effect word or event, by which a key picks one example of each.
    word: str = ""
    #: Its signs are part of the cost, and are drawn there.
    in_cost: bool = False


class Link(NamedTuple):
    """The piece at the other end of a chain."""

    name: str
    colour: str = ""


@dataclass(frozen=True)
class Face:
    kind: str
    name: str = ""
    layout: Layout = "plain"
    colour: str = ""
    #: The Age of a card, or the level of an island; 0 for none.
    tier: int = 0
    side: str = ""
    #: The name on the back, for a piece of a deck of its own.
    deck: str = ""
    cost: Signs = ()
    #: The cost in words.
    price: str = ""
    chains_from: tuple[Link, ...] = ()
    chains_to: tuple[Link, ...] = ()
    #: One copy for each number, used from that many players on.
    players: tuple[int, ...] = ()
    #: How many copies there are, for each of its player marks if it has any.
    count: int = 1
    #: What stands for a part: a die's face, or the symbol that leads to a track.
    emblem: Signs = ()
    effects: tuple[Effect, ...] = ()
    #: The designer's own words, in place of the effects' sentences.
    wording: str = ""
    flavour: str = ""
    picture: Picture | None = None
    #: Fields that the layout has no place of its own for, each as a short phrase.
    notes: tuple[str, ...] = ()
    parts: tuple["Face", ...] = ()
    #: How many players a score pad has room for.
    columns: int = 0
    #: The parts may be built in any order.
    any_order: bool = False
    #: Why the values are stand-ins, if they are.
    provisional: str = ""
    simulated: bool = True
    #: The pack's name and version. A new version alone does not make a face differ.
    stamp: str = field(default="", compare=False)
    palette: Palette = field(default=STANDARD, compare=False)
    place: Place = field(default=Place(""), compare=False)
    #: Faults met in reading the piece, such as an unknown icon or a missing picture.
    faults: tuple[Diagnostic, ...] = field(default=(), compare=False)

    @property
    def title(self) -> str:
        """The name and side as players read them. `name` itself is never translated."""
        name = say_name(self.name or self.kind)
        return f"{capitalised(name) if name.islower() else name} {say_name(self.side)}".strip()

    @property
    def text(self) -> str:
        """What the piece itself does, in words."""
        return self.wording or " ".join(effect.sentence for effect in self.effects).strip()

    @property
    def hue(self) -> Hue:
        return self.palette.hue(self.colour, self.palette.hue(self.deck))

    def colours(self) -> Iterator[str]:
        """The name of every colour and deck that the face shows."""
        for part in self.walk():
            signs = (*part.cost, *part.emblem, *(s for each in part.effects for s in each.signs))
            yield from (sign.colour for sign in signs)
            yield from (link.colour for link in (*part.chains_from, *part.chains_to))
            yield from (part.colour, part.deck)

    def copies(self) -> list["Face"]:
        """The face once for each copy in the box, each with its own player mark."""
        marked = [replace(self, players=(least,)) for least in self.players] or [self]
        return [copy for copy in marked for _ in range(self.count)]

    def diagnostics(self, warnings: Iterable[str]) -> list[Diagnostic]:
        """The faults met in reading the piece, and then the warnings from drawing it."""
        drawn = (
            Diagnostic("face", f"'{self.title}': {w}", self.place, "warning") for w in warnings
        )
        return [*(fault for part in self.walk() for fault in part.faults), *drawn]

    def walk(self) -> Iterator["Face"]:
        yield self
        for part in self.parts:
            yield from part.walk()


def roman(number: int) -> str:
    if not 0 < number < 40:
        return str(number)
    units = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
    return "X" * (number // 10) + units[number % 10]
