"""The text of a `says`: "take {n} pear(s)[ from {basket}]"."""

import re
from collections.abc import Callable

#: A slot, and the noun that its number counts: "{n} ripe pear(s)".
SLOT = re.compile(r"\{(\w+)\}((?: [\w'-]+){1,3}?\((?:e?s|[\w ]*\|[\w ]*)\)(?: more\b| less\b)?)?")
_OPTIONAL = re.compile(r"\[([^\[\]]*\{\w+\}[^\[\]]*)\]")


def slots(template: str) -> list[str]:
    return [found[1] for found in SLOT.finditer(template)]


def with_optional_parts(template: str, is_known: Callable[[str], bool]) -> str:
    """Keep each part in square brackets only if the values of its slots are known."""
    return _OPTIONAL.sub(lambda part: part[1] * all(map(is_known, slots(part[1]))), template)


def shortest(template: str) -> str:
    return with_optional_parts(template, lambda _: False)
