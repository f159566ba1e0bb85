"""Diagnostics, summed up for people."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from wondersmith.dsl.errors import Diagnostic, listing
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.text.english import agree

# A number inside a quoted name is part of that name.
_NUMBER = re.compile(r"(?<!\w)'.*?'(?!\w)|(\d+)")


def folded(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Findings that differ only by player count become one: "With 3/4 players: 21/28 cards"."""
    diagnostics = list(diagnostics)
    alike: dict[object, list[Diagnostic]] = defaultdict(list)
    for at, each in enumerate(diagnostics):
        wording = _filled(each, iter(lambda: "#", None))
        alike[(each.severity, each.code, wording) if each.players else at].append(each)
    merged = {group[0]: _merged(group) for each in alike.values() for group in _subjects(each)}
    return [merged[each] for each in diagnostics if each in merged]


def _body(diagnostic: Diagnostic) -> str:
    return re.sub(r"^With [^:]* players: ", "", diagnostic.message)


def _numbers(diagnostic: Diagnostic) -> list[str]:
    return [found[1] for found in _NUMBER.finditer(_body(diagnostic)) if found[1]]


def _filled(diagnostic: Diagnostic, numbers: Iterator[str]) -> str:
    return _NUMBER.sub(lambda found: next(numbers) if found[1] else found[0], _body(diagnostic))


def _subjects(alike: list[Diagnostic]) -> list[list[Diagnostic]]:
    """Two findings at one count are about different things, which their first numbers name."""
    for leading in range(len(_numbers(alike[0])) + 1):
        groups = defaultdict(list)
        for each in alike:
            groups[tuple(_numbers(each)[:leading])].append(each)
        counts = [(key, n) for key, group in groups.items() for d in group for n in d.players]
        if len(counts) == len(set(counts)):
            return list(groups.values())
    return [[each] for each in alike]


def _merged(group: list[Diagnostic]) -> Diagnostic:
    if len(group) == 1:
        return group[0]
    by_count = dict(sorted((n, _numbers(each)) for each in group for n in each.players))
    columns = zip(*by_count.values(), strict=True)
    body = _filled(group[0], ("/".join(c) if len(set(c)) > 1 else c[0] for c in columns))
    message = f"With {'/'.join(map(str, by_count))} players: {body}"
    return replace(group[0], message=message, players=tuple(by_count))


def verdict(program: Program) -> str:
    """One sentence: how many faults there are, and at which counts the packs can be played."""
    severities = [each.severity for each in folded(program.diagnostics)]
    counted = [agree(f"{severities.count(s)} {s}(s)") for s in dict.fromkeys(severities)]
    found = f"{listing(counted)}." if counted else "No errors or warnings."
    if counts := program.playable_counts:
        return f"{found} Ready to play with {listing(counts, 'or')} players."
    return found
