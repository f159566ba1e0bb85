"""The types of the language."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from wondersmith.dsl.program.bags import EMPTY

if TYPE_CHECKING:
    from wondersmith.dsl.program.pieces import Kind


@dataclass(frozen=True)
class Type:
    """`name` is "list" or "bag" with an `item`, "piece" with perhaps a `kind`, or a simple one."""

    name: str
    item: Type | None = None
    kind: Kind | None = None

    def __str__(self) -> str:
        if self.item:
            return f"{self.name} of {self.item}"
        return self.kind.name if self.kind else self.name

    @property
    def element(self) -> Type:
        """What a list or bag holds; any other type is its own element."""
        return self.item or self

    @property
    def empty(self) -> object:
        """What `nothing` means for this type."""
        return _EMPTY.get(self.name)

    def accepts(self, other: Type) -> bool:
        """Whether a value of `other` is one of this type as it stands."""
        if self.name != other.name:
            return other is NOTHING and self.name in ("piece", "player")
        if self.item and other.item:
            return other.item is NOTHING or self.item.accepts(other.item)
        return self.kind in (None, other.kind)

    def in_words(self) -> str:
        if self.name == "bag":
            return f"a sum of {self.element}s"
        words = _WORDS.get(self.name, str(self).replace("_", " "))
        return words if self.name in _WORDS else f"{'an' if words[0] in 'aeiou' else 'a'} {words}"


NUMBER = Type("number")
TRUTH = Type("truth")
TEXT = Type("text")
PLAYER = Type("player")
PIECE = Type("piece")
PAYMENT = Type("payment")
OFFER = Type("offer")
EXCHANGE = Type("exchange")
MARKET = Type("market")
NOTHING = Type("nothing")

SIMPLE = {t.name: t for t in (NUMBER, TRUTH, TEXT, PLAYER, PIECE, PAYMENT, OFFER, EXCHANGE, MARKET)}
_EMPTY = {"number": 0, "truth": False, "text": "", "list": (), "bag": EMPTY}
_WORDS = {"truth": "a yes or no", "text": "text in quotation marks", "nothing": "nothing"}


def list_of(item: Type) -> Type:
    return Type("list", item)


def bag_of(item: Type) -> Type:
    return Type("bag", item)


def common(first: Type, second: Type) -> Type | None:
    """The narrowest type that accepts both."""
    if first.accepts(second):
        return first
    if second.accepts(first):
        return second
    if first.name != second.name:
        return None
    if first.item and second.item:
        item = common(first.item, second.item)
        return item and Type(first.name, item)
    return PIECE
