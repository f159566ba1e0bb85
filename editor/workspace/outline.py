"""A text as a tree of its lines, nested by indentation, and which lines two versions share.

It needs no grammar, so it also holds for half-typed text and for JSON.
"""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property, lru_cache

from wondersmith.dsl import limits

Lines = tuple[str, ...]


@dataclass(eq=False)
class Node:
    """A line of code with the lines under it; or comments that stand apart, with no `line`."""

    #: The blank lines above it.
    gap: Lines = ()
    #: The comment lines directly above it.
    comments: Lines = ()
    line: Lines = ()
    children: list["Node"] = field(default_factory=list)

    @cached_property
    def text(self) -> Lines:
        """All its lines, without its gap."""
        below = (row for child in self.children for row in (*child.gap, *child.text))
        return (*self.comments, *self.line, *below)

    @property
    def heading(self) -> str:
        return "".join(self.line or self.comments).strip()


@dataclass(frozen=True)
class Outline:
    nodes: list[Node]
    #: The blank lines at the start and at the end. A final line end counts as one.
    lead: Lines
    tail: Lines


@lru_cache(maxsize=16)
def outline(text: str) -> Outline:
    """The first node gets a gap of one line, for when another is put before it."""
    root = Node()
    open_nodes = [(-1, root)]
    *nodes, end = _flat(text.split("\n"))
    for node, indent in zip(nodes, _indents(nodes), strict=True):
        while open_nodes[-1][0] >= indent:
            open_nodes.pop()
        open_nodes[-1][1].children.append(node)
        if node.line and len(open_nodes) <= limits.NESTING:
            open_nodes.append((indent, node))
    lead: Lines = ()
    if nodes:
        lead, nodes[0].gap = nodes[0].gap, ("",)
    return Outline(root.children, lead, end.gap)


def _flat(rows: list[str]) -> Iterator[Node]:
    """The last one holds only the blank lines at the end."""
    gap: list[str] = []
    comments: list[str] = []
    for row in rows:
        if row.lstrip().startswith("#"):
            if comments and _indent(comments[-1]) > _indent(row):
                yield Node(tuple(gap), tuple(comments))
                gap, comments = [], []
            comments.append(row)
            continue
        if comments and (not row.strip() or _indent(comments[-1]) > _indent(row)):
            yield Node(tuple(gap), tuple(comments))
            gap, comments = [], []
        if row.strip():
            yield Node(tuple(gap), tuple(comments), (row,))
            gap, comments = [], []
        else:
            gap.append(row)
    if comments:
        yield Node(tuple(gap), tuple(comments))
        gap = []
    yield Node(tuple(gap))


def _indents(nodes: list[Node]) -> list[int]:
    """A comment at the margin does not end the block that goes on below it."""
    indents, following = [], 0
    for node in reversed(nodes):
        following = _indent(node.line[0]) if node.line else following
        indents.append(max(following, 0 if node.line else _indent(node.comments[0])))
    return indents[::-1]


def _indent(row: str) -> int:
    return len(row.expandtabs(4)) - len(row.expandtabs(4).lstrip())


def pair(old: Sequence[Node], new: Sequence[Node], *, moves: bool) -> dict[Node, Node]:
    """What became of each old node that is still there. Without `moves`, pairs keep their order."""
    pairs = dict(_in_order(old, new, (_whole, _heading, _body)))
    if moves:
        for key in (_whole, _heading):
            taken = set(pairs.values())
            free = {key(node): node for node in reversed(new) if node not in taken}
            for node in old:
                if node not in pairs and key(node) in free:
                    pairs[node] = free.pop(key(node))
    return pairs


def _whole(node: Node) -> Hashable:
    return node.text


def _heading(node: Node) -> Hashable:
    return node.heading


def _body(node: Node) -> Hashable:
    """What stays when a block is renamed, or a line is given another value."""
    word = re.match(r"\W*\w*", node.heading)
    return word and word[0], tuple(child.text for child in node.children)


def _in_order(
    old: Sequence[Node], new: Sequence[Node], keys: Sequence[Callable[[Node], Hashable]]
) -> Iterator[tuple[Node, Node]]:
    """Pair by the first key; what lies between those pairs, by the next."""
    if not (old and new):
        return
    if not keys:
        if len(old) == len(new):
            yield from ((a, b) for a, b in zip(old, new, strict=True) if _alike(a, b))
        return
    matcher = SequenceMatcher(None, [*map(keys[0], old)], [*map(keys[0], new)], autojunk=False)
    for tag, start, end, first, last in matcher.get_opcodes():
        if tag == "equal":
            yield from zip(old[start:end], new[first:last], strict=True)
        else:
            yield from _in_order(old[start:end], new[first:last], keys[1:])


def _alike(old: Node, new: Node) -> bool:
    if not (old.children or new.children):
        return bool(old.line) == bool(new.line)
    shared = {child.text for child in old.children} & {child.text for child in new.children}
    return 2 * len(shared) > max(len(old.children), len(new.children))
