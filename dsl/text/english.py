"""The little English grammar that generated sentences need."""

import re
from collections.abc import Sequence

from wondersmith.dsl.errors import listing

# A count reaches no further than the next preposition, clause or counted noun.
_COUNTER = re.compile(
    r"\d+|\b(?:an?|one|per|each|every|among|by|for|from|in|of|on|than|to|with)\b|\(e?s\)|[;:.]",
    re.IGNORECASE,
)
_ONE = {"1", "a", "an", "one", "per", "each", "every"}
_ENDING = re.compile(r"\((e?s)\)")
_IRREGULAR = {"are": "is", "have": "has", "do": "does", "go": "goes"}
_UNCHANGING = {"can", "cannot", "may", "must", "will", "would", "is", "has", "each"}


def agree(text: str) -> str:
    """Settle each "(s)" by the nearest count before it: "1 pear", "per pear", "2 pears"."""

    def ending(found: re.Match[str]) -> str:
        counters = _COUNTER.findall(text[: found.start()])
        return "" if counters and counters[-1].lower() in _ONE else found[1]

    return _ENDING.sub(ending, text)


def singular(noun: str) -> str:
    return _ENDING.sub("", noun)


def plural(noun: str) -> str:
    return _ENDING.sub(r"\1", noun)


def with_article(noun: str) -> str:
    return f"{'an' if noun[:1].lower() in tuple('aeiou') else 'a'} {singular(noun)}"


def third_person(phrase: str) -> str:
    """Turn "pick your pears" into "picks their pears"."""
    verb, space, rest = phrase.partition(" ")
    if verb in _IRREGULAR:
        verb = _IRREGULAR[verb]
    elif re.search(r"[^aeiou]y$", verb):
        verb = f"{verb[:-1]}ies"
    elif re.search(r"(ss|x|z|ch|sh)$", verb):
        verb += "es"
    elif verb.isalpha() and verb not in _UNCHANGING and not verb.endswith("s"):
        verb += "s"
    return verb + space + re.sub(r"\byour\b", "their", rest)


def possessive(owner: str) -> str:
    if owner == "you":
        return "your"
    return f"{owner}'" if owner.endswith("s") else f"{owner}'s"


def sharing_their_noun(nouns: Sequence[str], conjunction: str) -> str:
    """Turn "ripe pear" and "sour pear" into "ripe or sour pear"."""
    heads, _, lasts = zip(*(noun.rpartition(" ") for noun in nouns), strict=True)
    if len(set(lasts)) == 1 and all(heads):
        return f"{listing(heads, conjunction)} {lasts[0]}"
    return listing(nouns, conjunction)
