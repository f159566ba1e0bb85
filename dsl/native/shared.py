"""Reads runtime/shared.h, so that the layout of memory is written down once."""

import re
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace

_HEADER = re.sub(r"//.*", "", (Path(__file__).parent / "runtime" / "shared.h").read_text("utf-8"))


def _constants() -> dict[str, int]:
    found = {name: int(value, 0) for name, value in re.findall(r"#define (\w+) (\S+)", _HEADER)}
    for members in re.findall(r"enum \{(.*?)\}", _HEADER, re.DOTALL):
        value = -1
        for name, given in re.findall(r"([A-Z_]+)(?: = (\d+))?", members):
            found[name] = value = int(given) if given else value + 1
    return found


#: Its numbers, by their names.
C = SimpleNamespace(**_constants())


class Structure:
    def __init__(self, members: str) -> None:
        #: Where each field begins, in words.
        self.places: dict[str, int] = {}
        self.words = 0
        for name, length in re.findall(r"([a-z_]+)(?:\[(\d+)\])?[,;]", members):
            self.places[name] = self.words
            self.words += int(length or 1)

    def offset(self, name: str) -> int:
        return 4 * self.places[name]

    def pack(self, **fields: int | Sequence[int]) -> list[int]:
        """Its words. A field that is left out is 0."""
        words = [0] * self.words
        for name, value in fields.items():
            values = [int(value)] if isinstance(value, int) else value
            words[self.places[name] : self.places[name] + len(values)] = values
        return words


STRUCTURES = {
    name: Structure(members)
    for members, name in re.findall(r"typedef struct \{(.*?)\} (\w+);", _HEADER, re.DOTALL)
}
