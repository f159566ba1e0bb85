"""Parses .wonder text into nested lines, reporting every line that cannot be read."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import lru_cache

from lark import Token, UnexpectedInput

from wondersmith.dsl import limits
from wondersmith.dsl.errors import Diagnostic, Place
from wondersmith.dsl.syntax.builder import StrayWordError, UnreadableLineError
from wondersmith.dsl.syntax.lines import RawLine, split_lines
from wondersmith.dsl.syntax.mistakes import explain
from wondersmith.dsl.syntax.stored_parses import clauses_of, line_parser
from wondersmith.dsl.syntax.tree import Broken, Clause, Line, Name, Node


@dataclass(frozen=True)
class Parsed:
    lines: list[Line]
    diagnostics: list[Diagnostic]


@lru_cache(maxsize=20_000)
def parse_clauses(code: str) -> tuple[Clause, ...]:
    """The clauses of one line. Raises UnreadableLineError."""
    if len(code) > limits.LINE_LENGTH:
        message = f"This line is longer than the limit of {limits.LINE_LENGTH:,} characters."
        raise UnreadableLineError(message, 0, "limit")
    try:
        clauses: tuple[Clause, ...] = line_parser().parse(code)  # type: ignore[assignment]
    except UnexpectedInput as error:
        raise explain(error, code, _parses) from None
    except StrayWordError as error:
        raise explain(error.word, code, _parses) from None
    if len(code) > limits.NESTING and _too_deep(clauses):
        message = f"This line nests deeper than the limit of {limits.NESTING} levels."
        raise UnreadableLineError(message, 0, "limit")
    return clauses


def _parses(code: str) -> bool:
    try:
        line_parser().parse(code)
    except (UnexpectedInput, StrayWordError, UnreadableLineError):
        return False
    return True


def stray_word(word: Name, code: str) -> UnreadableLineError:
    """Why a word does not belong in a line, when only the checker can tell that it does not."""
    return explain(word, code, _parses)


def parse_value(code: str) -> Node:
    """One expression that stands alone, such as a slot of a sentence."""
    clauses = parse_clauses(f"then {code}")
    if len(clauses) > 1:
        raise UnreadableLineError("';' does not fit here.", code.index(";"))
    return clauses[0].node


def tokens(code: str) -> list[Token]:
    """The tokens of a line that is known to parse."""
    return line_parser().parse_interactive(code).exhaust_lexer()


def _too_deep(clauses: tuple[Clause, ...]) -> bool:
    level: list[object] = [part for clause in clauses for part in (clause.node, clause.condition)]
    for _ in range(limits.NESTING + 1):
        nodes = []
        while level:
            item = level.pop()
            if isinstance(item, tuple):
                level += item
            elif isinstance(item, Node):
                nodes.append(item)
        if not nodes:
            return False
        level = [getattr(node, field.name) for node in nodes for field in fields(node)]
    return True


@lru_cache(maxsize=128)
def parse(text: str, file: str) -> Parsed:
    """Parse a whole file. The result is shared between callers, so it must not be changed."""
    return _nested(split_lines(text), file, {})


@lru_cache(maxsize=512)
def parse_built_in(text: str, file: str) -> Parsed:
    """As `parse`, for a file whose clauses are worth keeping from one command to the next."""
    rows = list(split_lines(text))
    try:
        known = clauses_of((raw.code for raw in rows if raw.code), parse_clauses)
    except UnreadableLineError:
        known = {}
    return _nested(rows, file, known)


def _nested(rows: Iterable[RawLine], file: str, known: dict[str, tuple[Clause, ...]]) -> Parsed:
    parsed = Parsed([], [])
    # The blocks that are open: the indent of their lines, and the lines so far.
    blocks: list[tuple[int, list[Line]]] = []
    comments: list[str] = []
    misaligned: list[Line] | None = None
    for raw in rows:
        if len(parsed.diagnostics) > limits.DIAGNOSTICS:
            break
        if not raw.code:
            comments = [*comments[-20:], raw.comments[0].lstrip("# ")] if raw.comments[0] else []
            continue
        place = Place(file, raw.number, raw.indent + 1, raw.source)
        doc, comments = " ".join(comments), []
        clauses: tuple[Clause, ...] = (Clause(Broken(0)),)
        if not (problem := _enter(blocks, raw.indent, parsed.lines)):
            clauses = known.get(raw.code) or _clauses(raw, place, parsed.diagnostics)
        elif blocks[-1][1] is not misaligned:
            # When a block's first line is out of place, all its others seem to be.
            misaligned = blocks[-1][1]
            parsed.diagnostics.append(Diagnostic(*problem, place))
        blocks[-1][1].extend(Line(each, raw.code, place, doc, n) for n, each in enumerate(clauses))
    return parsed


def _enter(
    blocks: list[tuple[int, list[Line]]], indent: int, top: list[Line]
) -> tuple[str, str] | None:
    """Open or close blocks until the innermost is the one for `indent`."""
    if not blocks:
        blocks.append((indent, top))
    elif indent > blocks[-1][0]:
        if len(blocks) > limits.NESTING:
            return "limit", f"Lines nest deeper here than the limit of {limits.NESTING} levels."
        blocks.append((indent, blocks[-1][1][-1].children))
    else:
        while len(blocks) > 1 and indent <= blocks[-2][0]:
            blocks.pop()
        if indent != blocks[-1][0]:
            return "indent", "This line does not line up with the lines above it."
    return None


def _clauses(raw: RawLine, place: Place, diagnostics: list[Diagnostic]) -> tuple[Clause, ...]:
    try:
        return parse_clauses(raw.code)
    except UnreadableLineError as error:
        broken = Clause(Broken(0))
        spot = Line(broken, raw.code, place).locate(error.offset)
        diagnostics.append(Diagnostic(error.code, str(error), spot))
        return (broken,)
