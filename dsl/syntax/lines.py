"""Cuts text into logical lines, and undoes what word processors do to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

LINE_BREAK = re.compile(r"\r\n|\r|\n")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u00ad\u2060"))
_SPACES = dict.fromkeys(map(ord, "\t\f\v\u00a0\u2002\u2003\u2007\u2009\u202f\u3000"), " ")
_PLAIN = _SPACES | dict.fromkeys(map(ord, "\u2013\u2212"), "-")
_PARTS = re.compile(
    r"""(?P<straight>"(?:\\.|[^"\\])*")
      | ["“”„«](?P<curly>(?:\\.|[^"“”»\\])*)["“”»]
      | (?P<comment>\#.*)
      | (?P<code>[^"“”„«\#]+|.)""",
    re.VERBOSE,
)


@dataclass
class RawLine:
    """One statement's text, or a blank or comment line if `code` is empty."""

    number: int
    indent: int
    code: str
    #: One for each line of the file that the statement spans.
    comments: list[str]
    source: str
    open_brackets: int = 0


def split_lines(text: str) -> Iterator[RawLine]:
    """A statement goes on while a bracket is open, or a comma ends it, and the text is indented."""
    current: RawLine | None = None
    for number, physical in enumerate(LINE_BREAK.split(text.translate(_INVISIBLE)), 1):
        line = _read(number, physical)
        if current and _continues(current, line):
            current.code += "\n" + " " * line.indent + line.code
            current.comments += line.comments
            current.open_brackets += line.open_brackets
            continue
        if current:
            yield current
        current = line
    if current:
        yield current


def index_of_column(physical: str, column: int) -> int:
    """Where a column is in a line as it is saved, with its tabs and invisible characters."""
    shown = [at for at, char in enumerate(physical) if ord(char) not in _INVISIBLE]
    visible = physical.translate(_INVISIBLE)
    margin = visible[: len(visible) - len(visible.lstrip())]
    at = max(column - 1 - len(margin.expandtabs(4)) + len(margin), 0)
    return shown[at] if at < len(shown) else len(physical)


def _continues(line: RawLine, following: RawLine) -> bool:
    if not (line.code and following.code):
        return False
    if line.open_brackets > 0:
        return following.indent > line.indent or following.code[0] in ")]"
    return line.code.endswith((",", "=")) and following.indent > line.indent


def _read(number: int, physical: str) -> RawLine:
    body = physical.lstrip()
    margin = physical[: len(physical) - len(body)].expandtabs(4)
    code, comment, depth = "", "", 0
    for part in _PARTS.finditer(body):
        if part.lastgroup == "comment":
            comment = part[0].rstrip()
        elif part.lastgroup == "curly":
            code += f'"{part["curly"].translate(_SPACES)}"'
        elif part.lastgroup == "straight":
            code += part[0].translate(_SPACES)
        else:
            code += part[0].translate(_PLAIN)
            depth += sum(map(part[0].count, "([")) - sum(map(part[0].count, ")]"))
    source = " " * len(margin) + body.translate(_SPACES).rstrip()
    return RawLine(number, len(margin), code.rstrip(), [comment], source, depth)
