"""Says in plain words why a line could not be read."""

import re
from collections.abc import Callable

from lark import UnexpectedInput, UnexpectedToken

from wondersmith.dsl.errors import did_you_mean
from wondersmith.dsl.syntax.builder import UnreadableLineError
from wondersmith.dsl.syntax.tree import Name

_OPENERS = (
    *("action", "amend", "before", "change", "decision", "effect", "else", "given", "instead"),
    *("let", "phase", "pile", "private", "procedure", "remove", "rule", "then", "var", "when"),
    *("while", "on", "if", "for"),
)
_JOINERS = ("and", "by", "for", "from", "if", "in", "is", "of", "once", "or", "per", "to", "with")

# Tried in order on the line with its texts blanked; the group marks the spot.
_HABITS = (
    (r'(["“”„«»])', "This text has no closing quotation mark."),
    (r"(?:^| )(['‘’])", 'Put text between double quotation marks, as in "Toll Gate".'),
    (r"(==)", "Write 'is' to compare two values."),
    (r"(!=|<>)", "Write 'is not' to say that two values differ."),
    (r"\d([.]\d)", "Numbers are whole here: there are no decimals."),
    (r"\d(\+) *(?:,|$)", "Write the number alone, with commas between several: 3, 5."),
    (r"^\w+ *: *\d+ +(\d)", "Put a comma between the numbers: 3, 5."),
    (r"^[^:]* [^:]*(:) *$", "No colon is needed here. Indent the lines that belong to this one."),
    (r"^\w+( )\w+ *:", "A field's name is one word. Join its parts with '_'."),
    (r"^\w+:? ([A-Z]\w*'?s?) [A-Z]", 'Put a name between quotation marks, as in "Toll Gate".'),
    (r"(&&?)", "Write '+' to add things up, or 'and' between two conditions."),
)


def explain(
    error: UnexpectedInput | Name, code: str, parses: Callable[[str], bool]
) -> UnreadableLineError:
    """`parses` tries out a correction."""
    bare = re.sub(r'"(\\.|[^"\\\n])*"', lambda text: "_" * len(text[0]), code)
    for pattern, advice in _HABITS:
        if found := re.search(pattern, bare):
            return UnreadableLineError(advice, found.start(1))
    for opening, closing in ("()", "[]"):
        if bare.count(opening) > bare.count(closing):
            message = f"This '{opening}' is never closed with '{closing}'."
            return UnreadableLineError(message, bare.rindex(opening))
    if isinstance(error, Name):
        return _misplaced(error.written, error.at, code, bare, parses)
    if not isinstance(error, UnexpectedToken):
        at = error.pos_in_stream or 0
        return UnreadableLineError(f"The sign '{code[at]}' has no meaning here.", at)
    if error.token.type == "$END":
        message = f"The line ends too early: something must follow '{code.split()[-1]}'."
        return UnreadableLineError(message, len(code))
    return _misplaced(str(error.token), error.token.start_pos or 0, code, bare, parses)


def _misplaced(
    found: str, at: int, code: str, bare: str, parses: Callable[[str], bool]
) -> UnreadableLineError:
    before = list(re.finditer(r"\w+|\S", bare[:at]))
    if not before:
        return UnreadableLineError(f"A line starts with a word, not with '{found}'.", at)
    # A misspelt keyword reads as a name, so the parser may only stumble a word later.
    suspects = [(found, at, _JOINERS), (before[0][0], 0, _OPENERS)]
    suspects += [(each[0], each.start(), _JOINERS) for each in reversed(before[1:][-2:])]
    for word, start, keywords in suspects:
        near = [keyword for keyword in keywords if abs(len(keyword) - len(word)) <= 1]
        mending = (each for each in near if parses(code[:start] + each + code[start + len(word) :]))
        if word.lower() not in keywords and (hint := did_you_mean(word, mending)):
            return UnreadableLineError(f"'{word}' does not fit here.{hint}", start)
    message = f"'{found}' does not fit after '{bare[:at].split()[-1].strip('_') or 'the text'}'."
    if found == "=":
        message += " Write 'is' to compare two values."
    elif found[0].isalnum() or found[0] == '"':
        message += (
            " Join several things with '+', 'or' or a comma,"
            " and put a name of several words in quotation marks."
        )
    return UnreadableLineError(message, at)
