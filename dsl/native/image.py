"""The words that a program starts with in memory, and the way from words back to values."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from wondersmith.dsl.engine.playouts.batch import Integers, Numbering
from wondersmith.dsl.native.shared import STRUCTURES, C
from wondersmith.dsl.program.bags import Bag, Units
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.types import NUMBER, PLAYER, TEXT, TRUTH, Type


class Image:
    """Interned constants, laid out as runtime/memory.c lays out its own; and plain records."""

    def __init__(self, numbering: Numbering) -> None:
        self.constants: list[int] = []
        self.records: list[int] = []
        self._numbers = numbering.numbers
        self._interned: dict[tuple[int, ...], int] = {(): 0}

    def intern(self, words: Iterable[int]) -> int:
        if (words := (*words,)) not in self._interned:
            self._interned[words] = self.constants_end + 8
            self.constants += (0, 0, len(words), *words)
        return self._interned[words]

    @property
    def constants_end(self) -> int:
        return int(C.INTERNED + 4 * len(self.constants))

    def array(self, words: Iterable[int]) -> int:
        address: int = C.RECORDS + 4 * len(self.records)
        self.records += words
        return address

    def record(self, structure: str, **fields: int | Sequence[int]) -> int:
        return self.array(STRUCTURES[structure].pack(**fields))

    def fill(self, address: int, structure: str, /, **fields: int) -> None:
        """Writes a record that was made before all of it was known."""
        first, words = (address - C.RECORDS) // 4, STRUCTURES[structure].pack(**fields)
        self.records[first : first + len(words)] = words

    def word(self, value: Any) -> int:
        """A constant of the language. None is a player, so a number is only ever a number."""
        match value:
            case int() | None:
                return int(value or 0)
            case Piece():
                return self._numbers[value]
            case str():
                return self.intern(value.encode())
            case Bag():
                choices = (self.intern(map(self._units, choice)) for choice in value.choices)
                return self.intern((self._units(value.fixed), self.intern(choices))) if value else 0
        return self.intern(map(self.word, value))

    def _units(self, units: Units) -> int:
        return self.intern(word for piece, n in units for word in (self._numbers[piece], n))


class Reader:
    def __init__(self, memory: Integers, numbering: Numbering) -> None:
        self._memory, self._piece = memory, numbering.piece

    def items(self, address: int) -> list[int]:
        first = address // 4 + 1
        words: list[int] = self._memory[first : first + self._memory[first - 1]].tolist()
        return words

    def value(self, word: int, type: Type) -> Any:
        """What a sentence can tell: a payment, an offer and the like come back as `nothing`."""
        simple: dict[Type, Callable[[int], Any]] = {NUMBER: int, TRUTH: bool, TEXT: self.text}
        if type in simple:
            return simple[type](word)
        if type.name == "list":
            return tuple(self.value(each, type.element) for each in self.items(word))
        if not word:
            return type.empty
        if type.name == "bag":
            fixed, choices = self.items(word)
            options = [(*map(self._units, self.items(each)),) for each in self.items(choices)]
            return Bag(self._units(fixed), options)
        return word - 1 if type is PLAYER else self._piece(word) if type.name == "piece" else None

    def text(self, word: int) -> str:
        return bytes(self.items(word)).decode()

    def _units(self, address: int) -> Units:
        words = self.items(address)
        return tuple(zip(map(self._piece, words[::2]), words[1::2], strict=True))
