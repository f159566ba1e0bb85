"""Writes a suggested value into a pack, so that the piece's own words stay true."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from wondersmith.dsl.errors import Place, fault
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.parser import parse
from wondersmith.dsl.syntax.tree import Line
from wondersmith.editor.playtest.balance import Finding
from wondersmith.editor.playtest.balance.report import Suggestion
from wondersmith.editor.workspace.balancing import Results
from wondersmith.editor.workspace.merge import merge
from wondersmith.editor.workspace.project import Outcome, Project

_FOLLOWS = "Its own text gets the new number too."
_SET_ASIDE = "Its own text becomes a comment, for you to bring up to date."


class Applied(NamedTuple):
    text: str
    #: What became of the designer's own sentence, if there is one.
    note: str


def apply(project: Project, results: Results, finding: Finding) -> Outcome:
    """Write the value that `finding` suggests, wherever later edits have moved its line."""
    assert finding.suggestion
    name = _file(project, results, finding.suggestion)
    now, judged = project.store.text(name), results.files.get(name, "")
    text = merge(judged, applied(finding.suggestion, judged).text, now)
    if text is None or finding.is_outdated(project.saved()):
        message = f"{finding.name} has been edited since the value was suggested. Judge it again."
        raise fault("outdated", message, Place(name))
    return project.edit(name, text, seen=now, label=f"Gave {finding.name} the suggested value")


def note(project: Project, results: Results, offer: Suggestion) -> str:
    """What applying would do besides."""
    return applied(offer, results.files.get(_file(project, results, offer), "")).note


def applied(offer: Suggestion, text: str) -> Applied:
    """A sentence that tells of the old value takes the new one, or else is commented out."""
    rows, note = offer.apply(text).split("\n"), ""
    blocks = list(_blocks_around(parse(text, offer.file).lines, offer.line))
    if not blocks or isinstance(blocks[-1].node, tree.Field):  # No sentence tells of a cost.
        return Applied("\n".join(rows), note)
    old = re.compile(rf"(?<![\w.]){offer.old}(?!\w|\.\d)")
    for block in blocks:
        effects = " ".join(each.own_text for each in _effects(block))
        for sentence in filter(_is_sentence, block.children):
            at = slice(sentence.place.line - 1, sentence.last_line)
            unmistakable = len(old.findall(sentence.text)) == len(old.findall(effects)) == 1
            # To or from 1, a noun would have to change too.
            if unmistakable and 1 not in (offer.old, offer.new):
                rows[at] = [old.sub(str(offer.new), row, count=1) for row in rows[at]]
                note = note or _FOLLOWS
            else:
                rows[at] = [re.sub(r"^\s*", r"\g<0># ", row, count=1) for row in rows[at]]
                note = _SET_ASIDE
    return Applied("\n".join(rows), note)


def _file(project: Project, results: Results, offer: Suggestion) -> str:
    store = project.store
    return (
        store.path.name if store.single else Path(offer.file).relative_to(results.file).as_posix()
    )


def _blocks_around(lines: Sequence[Line], number: int) -> Iterator[Line]:
    """From the outermost to the line itself."""
    for line in lines:
        if line.place.line <= number <= line.last_line:
            yield line
            yield from _blocks_around(line.children, number)


def _is_sentence(line: Line) -> bool:
    is_text = isinstance(line.node, tree.Field) and line.node.name.key == "text"
    return is_text or line.word == "says"


def _effects(block: Line) -> Iterator[Line]:
    if block.word:
        yield block
    for line in block.children:
        if not _is_sentence(line):
            yield from _effects(line)
