"""What a user's own packs say that a piece does, as lines that can be compared later."""

import re

from wondersmith.dsl.program import plain
from wondersmith.dsl.program.pieces import Piece, fold
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.program.types import NUMBER, TEXT, list_of
from wondersmith.dsl.syntax.builder import quote
from wondersmith.dsl.syntax.tree import Line

_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|\w+|[^\s:;]')


def literal(value: object) -> str:
    """A value as the language writes it."""
    if isinstance(value, tuple):
        return ", ".join(map(literal, value)) or "nothing"
    if isinstance(value, Piece):
        return plain.bare(value) if value.kind.word else quote(value.title)
    return quote(value) if isinstance(value, str) else plain.describe(value)


def definition(program: Program, piece: Piece) -> list[str]:
    """Its fields and effects, and those of its parts, without wording, looks and copy counts.

    Lines of built-in packs are left out, since a later release may write them differently.
    """
    own = {file for pack in program.packs if not pack.built_in for file in pack.files}
    found = []
    for part in piece.walk():
        fields = [
            f"{name}: {literal(part[name])}"
            for name, field in part.kind.fields.items()
            if name in part.given and part.given[name].file in own and not field.nested
            if field.type.element is not TEXT and field.type != list_of(NUMBER)
        ]
        effects = [_flat(line) for line in _effects(part.effects.lines) if line.place.file in own]
        where = part.title.removeprefix(piece.title).strip()
        found += [f"{where}: {line}" if where else line for line in (*fields, *effects)]
    return found


def _effects(lines: list[Line]) -> list[Line]:
    return [line for line in lines if line.word != "says"]


def _flat(line: Line) -> str:
    text, children = " ".join(line.own_text.split()), _effects(line.children)
    return f"{text} [{'; '.join(map(_flat, children))}]" if children else text


def differences(program: Program, then: list[str], now: list[str]) -> tuple[list[str], list[str]]:
    """The lines that have gone and those that are new. A respelling or a rename is neither."""
    own = {fold(n) for p in program.everything if not p.pack.built_in for n in (p.name, p.title)}
    declared = (*program.rules, *program.variables, *program.words, *program.procedures)
    known = {fold(each.name) for each in (*declared, *program.everything)} | {"me", "nothing"}

    def is_renamed(old: str, new: str) -> bool:
        return new in own and not old.isdecimal() and not {old, old.removesuffix("s")} & known

    def tokens(line: str) -> list[str]:
        words = (fold(token.strip('"')) for token in _TOKEN.findall(line))
        return [fold(program.spellings.get(word, word)) for word in words]

    def same(old: str, new: str) -> bool:
        first, second = tokens(old), tokens(new)
        return len(first) == len(second) and all(
            a.removesuffix("s") == b.removesuffix("s") or is_renamed(a, b)
            for a, b in zip(first, second, strict=True)
        )

    gone, new = [], list(now)
    for line in then:
        if match := next((each for each in new if same(line, each)), None):
            new.remove(match)
        else:
            gone.append(line)
    return gone, new
