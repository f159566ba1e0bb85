"""Marks the text that players read, and gives it in the language that is in use.

Every message is a whole sentence or a whole label, so that a translator is free to order and
inflect its words. Outside a `translated` block, all these functions give English.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from wondersmith.dsl.text import english

PLACEHOLDER = re.compile(r"\{(\w+)\}")
#: The context of a piece's name, which may be spelt like a label and translated otherwise.
NAME = "name"


class Message(NamedTuple):
    """What a catalogue translates. One with a plural is chosen by the number `{n}`."""

    text: str
    plural: str = ""
    context: str = ""


class Language(NamedTuple):
    code: str
    #: The template for a message and its count, or None if there is no translation.
    look_up: Callable[[Message, int], str | None]


ENGLISH = Language("en", lambda message, count: None)
_language = ContextVar("language", default=ENGLISH)


@contextmanager
def translated(language: Language) -> Iterator[None]:
    """Use a language inside this block, in this thread."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def language_code() -> str:
    """Such as "en" or "pt_BR". A cache of anything that holds text must have it in its key."""
    return _language.get().code


def say(template: str, /, **values: object) -> str:
    """A fixed label or sentence: `say("Pick {n} pear(s) from {tree}.", n=2, tree=name)`.

    Write the template as a literal, for catalogues are made by reading the source. Only the
    value `n` can count a noun.
    """
    count = values.get("n")
    return _fill(label(template), count if isinstance(count, int) else 1, values)


def label(template: str) -> Message:
    """The message that `say` looks up."""
    if english.is_countable(template):
        return Message(english.singular(template), english.plural(template))
    return Message(template)


def say_name(name: str) -> str:
    """What a pack calls a piece, a deck, a row or a field."""
    return _fill(Message(name, context=NAME)) if sum(map(str.isalpha, name)) > 1 else name


def say_text(text: str) -> str:
    """A designer's own prose, which is translated as it stands."""
    return _fill(Message(text)) if text.strip() else text


def say_list(items: Iterable[str], conjunction: str = "and") -> str:
    """Join items that are translated already, with "and" or "or"."""
    *most, last = list(items) or [""]
    if not most:
        return last
    if conjunction == "or":
        return say("{others} or {last}", others=", ".join(most), last=last)
    return say("{others} and {last}", others=", ".join(most), last=last)


def say_generated(sentence: str) -> str:
    """A sentence that was built in English, with its "(s)" still unsettled.

    Its count becomes `{n}`, so that one message serves every number. A further number that
    counts something stays in the message, since a message has only one set of plural forms.
    """
    if _language.get() is ENGLISH or not any(map(str.isalpha, sentence)):
        return english.agree(sentence)
    count = _count(sentence)
    sentence = english.agree(sentence, leaving=count.start() if count else None)
    count = _count(sentence)
    values: dict[str, object] = {"n": count[0]} if count else {}

    def placeholder(number: re.Match[str]) -> str:
        if count and number.start() == count.start():
            return "{n}"
        if _counts_something(number):
            return number[0]
        name = f"n{len(values) + 1}" if values else "n"
        values[name] = number[0]
        return f"{{{name}}}"

    template = english.NUMBER.sub(placeholder, sentence)
    if count is None:
        return _fill(Message(template), 1, values)
    message = Message(english.singular(template), english.plural(template))
    return _fill(message, int(count[0].lstrip("−-")), values)


def _count(sentence: str) -> re.Match[str] | None:
    """The first whole number that settles a noun, or else the first that stands before a word."""
    counters = (counter for _, counter in english.endings(sentence) if counter)
    numbers = [*counters, *filter(_counts_something, english.NUMBER.finditer(sentence))]
    return next((each for each in numbers if each[0].lstrip("−-").isdecimal()), None)


def _counts_something(number: re.Match[str]) -> bool:
    return bool(re.match(r" [^\W\d]", number.string[number.end() :]))


def _fill(message: Message, count: int = 1, values: Mapping[str, object] = {}) -> str:
    count = abs(count)
    template = _language.get().look_up(message, count)
    if template is None:
        template = message.plural if message.plural and count != 1 else message.text
    return PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), template)
