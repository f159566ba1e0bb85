"""Joins two edits of one text, block by block and then line by line.

A line stays with the block that it stands under, wherever the other edit has put that block.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wondersmith.editor.workspace.outline import Lines, Node, outline, pair


class Conflict(NamedTuple):
    """Lines that both edits changed, each in its own way."""

    #: The headings of the blocks that they stand in.
    within: Lines
    mine: Lines
    theirs: Lines


class _Part(NamedTuple):
    gap: Lines
    content: "Sequence[str | Conflict | _Part]"


@dataclass(frozen=True)
class Merged:
    _lead: Lines
    _parts: Sequence[_Part]
    _tail: Lines

    @property
    def conflicts(self) -> list[Conflict]:
        return list(dict.fromkeys(found for part in self._parts for found in _conflicts(part)))

    def text(self, keep_mine: Mapping[Conflict, bool]) -> str:
        """`keep_mine` has an answer for each conflict."""
        rows: list[str] = []
        for part in self._parts:
            if content := _rows(part._replace(gap=()), keep_mine):
                rows += [*(part.gap if rows else self._lead), *content]
        return "\n".join([*rows, *self._tail]) if rows else ""


def merge(base: str, mine: str, theirs: str) -> str | None:
    """`base` with both sets of changes, or None if one would overwrite the other."""
    if theirs in (base, mine):
        return mine
    if mine == base:
        return theirs
    merged = three_way(base, mine, theirs)
    return None if merged.conflicts else merged.text({})


def three_way(base: str, mine: str, theirs: str) -> Merged:
    old, my, their = outline(base), outline(mine), outline(theirs)
    return Merged(
        _spacing(old.lead, my.lead, their.lead),
        _siblings(old.nodes, my.nodes, their.nodes, ()),
        _spacing(old.tail, my.tail, their.tail),
    )


def _siblings(base: list[Node], mine: list[Node], theirs: list[Node], within: Lines) -> list[_Part]:
    """Their nodes in their order, with my changes made to them."""
    to_mine, to_theirs = pair(base, mine, moves=False), pair(base, theirs, moves=True)
    origin = {new: old for old, new in to_mine.items()}
    parts = {node: _Part(node.gap, node.text) for node in theirs}
    for old, their in to_theirs.items():
        parts[their] = _node(old, to_mine.get(old), their, within)
    kept = set(to_theirs.values())
    their_new = {_subject(node): node for node in theirs if node not in kept}
    #: What I add, by the node of theirs that it follows.
    added: dict[Node | None, list[_Part]] = defaultdict(list)
    anchor = None
    for node in mine:
        if (source := origin.get(node)) in to_theirs:
            anchor = to_theirs[source]
        elif source is None and (rival := their_new.pop(_subject(node), None)):
            parts[anchor := rival] = _Part(rival.gap, _lines((), node.text, rival.text, within))
        else:
            before = source.text if source else ()
            added[anchor].append(_Part(node.gap, _lines(before, node.text, (), within)))
    # What we both add at the end comes in the order in which it was added.
    last_kept = next((node for node in reversed(theirs) if node in kept), None)
    at_end = added.pop(last_kept, [])
    return [
        *added[None],
        *(part for node in theirs for part in (parts[node], *added[node])),
        *at_end,
    ]


def _node(base: Node, mine: Node | None, theirs: Node, within: Lines) -> _Part:
    if mine is None:
        return _Part(theirs.gap, _lines(base.text, (), theirs.text, within))
    gap = _spacing(base.gap, mine.gap, theirs.gap)
    if base.text in (mine.text, theirs.text):
        return _Part(gap, _lines(base.text, mine.text, theirs.text, within))
    content = [
        *_comments(base.comments, mine.comments, theirs.comments, within),
        *_lines(base.line, mine.line, theirs.line, within),
        *_siblings(base.children, mine.children, theirs.children, (*within, theirs.heading)),
    ]
    return _Part(gap, content)


def _comments(base: Lines, mine: Lines, theirs: Lines, within: Lines) -> Sequence[_Part]:
    old, my, their = ([Node(comments=(row,)) for row in rows] for rows in (base, mine, theirs))
    return _siblings(old, my, their, within)


def _lines(base: Lines, mine: Lines, theirs: Lines, within: Lines) -> Sequence[str | Conflict]:
    if theirs in (base, mine):
        return mine
    return theirs if mine == base else [Conflict(within, mine, theirs)]


def _spacing(base: Lines, mine: Lines, theirs: Lines) -> Lines:
    """Blank lines are never worth a question."""
    return theirs if mine == base else mine


def _subject(node: Node) -> str:
    """Two new lines are rivals if they set one field, or open the same block."""
    field = re.match(r'"?\w+"?\s*:', node.heading)
    return field[0] if field else node.heading


def _conflicts(part: _Part) -> Iterator[Conflict]:
    for each in part.content:
        if isinstance(each, Conflict):
            yield each
        elif isinstance(each, _Part):
            yield from _conflicts(each)


def _rows(part: _Part, keep_mine: Mapping[Conflict, bool]) -> list[str]:
    rows: list[str] = []
    for each in part.content:
        if isinstance(each, Conflict):
            rows += each.mine if keep_mine[each] else each.theirs
        else:
            rows += _rows(each, keep_mine) if isinstance(each, _Part) else [each]
    return [*part.gap, *rows] if rows else []
