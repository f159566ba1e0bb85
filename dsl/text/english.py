"""The little English grammar that generated sentences need.

A noun that can be counted carries both its endings until its count is known: "pear(s)",
"box(es)", "cherr(y|ies)". `countable` writes a noun that way, and `agree` settles it.
"""

import re
from collections.abc import Iterator, Sequence

from wondersmith.dsl.errors import listing

_ENDING = re.compile(r"\((?:(?P<one>[\w ]*)\|(?P<many>[\w ]*)|(?P<added>e?s))\)")
NUMBER = re.compile(r"(?<![\w.,])[−-]?\d+(?:[.,]\d+)*(?!\w)")
# A count reaches no further than the next preposition, clause or counted noun. A comma ends a
# clause unless it stands in a list.
_COUNTER = re.compile(
    rf"{NUMBER.pattern}|[;:.]|,(?!(?: \w+,)* \w+ (?:or|and) )"
    r"|\b(?:an?|one|per|each|every|among|by|for|from|in|of|on|than|to|with)\b"
    r"|\b(?:if|unless|then|when|whenever|has|have)\b",
    re.IGNORECASE,
)
_ONE = {"1", "−1", "-1", "a", "an", "one", "per", "each", "every"}
_IRREGULAR = {"are": "is", "have": "has", "do": "does", "go": "goes"}
_UNCHANGING = {"can", "cannot", "may", "must", "will", "would", "is", "has", "each"}
_ADVERBS = {"also", "always", "never", "only", "still", "then"}
_DENIALS = {"can": "cannot", "have": "do not have", "has": "does not have"}
_OF_OTHERS = {"your": "their", "yours": "theirs", "yourself": "themselves"}


def endings(text: str) -> Iterator[tuple[re.Match[str], re.Match[str] | None]]:
    """Each unsettled ending, with the number or the word that counts its noun."""
    start = 0
    for ending in _ENDING.finditer(text):
        counters = list(_COUNTER.finditer(text, start, ending.start()))
        yield ending, counters[-1] if counters else None
        start = ending.end()


def agree(text: str, *, leaving: int | None = None) -> str:
    """Settle each "(s)" by the nearest count before it: "1 pear", "per pear", "2 pears".

    The noun that is counted by the number at the offset `leaving` stays unsettled.
    """
    for ending, counter in reversed(list(endings(text))):
        if not (counter and counter.start() == leaving):
            settle = singular if counter and counter[0].lower() in _ONE else plural
            text = text[: ending.start()] + settle(ending[0]) + text[ending.end() :]
    return text


def singular(noun: str) -> str:
    return _ENDING.sub(lambda found: found["one"] or "", noun)


def plural(noun: str) -> str:
    return _ENDING.sub(lambda found: found["many"] or found["added"] or "", noun)


def is_countable(noun: str) -> bool:
    return bool(_ENDING.search(noun))


def countable(one: str, many: str = "") -> str:
    """A noun with both its endings. The plural is the regular one, unless it is given."""
    if is_countable(one):
        return one
    many = many or _with_s(one)
    stem = next(one[:end] for end in range(len(one), -1, -1) if many.startswith(one[:end]))
    own, added = one[len(stem) :], many[len(stem) :]
    return f"{stem}({added})" if not own and added in ("s", "es") else f"{stem}({own}|{added})"


def plural_of(noun: str) -> str:
    return plural(countable(noun))


def as_countable(name: str) -> str:
    """Like `countable`, for a name that may be a regular plural already, such as "pears"."""
    for ending, stem in (("ies", "y"), ("sses", "ss"), ("xes", "x"), ("ches", "ch"), ("s", "")):
        if name.endswith(ending) and not name.endswith(("ss", "us")):
            return countable(name.removesuffix(ending) + stem, name)
    return countable(name)


def _with_s(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")


def with_article(noun: str) -> str:
    vowel = re.match(r"(?!uni|use|one\b|eu)[aeiou]", noun, re.IGNORECASE)
    return f"{'an' if vowel else 'a'} {singular(noun)}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def uncapitalised(text: str) -> str:
    return text if text[:2].isupper() and text[1:2] != " " else text[:1].lower() + text[1:]


def negated(clause: str) -> str:
    """Turn "you have pears" into "you do not have pears"."""
    found = re.search(r"\b(is|are|may|must|can|will|have|has)\b", clause)
    if found is None:
        return f"it is not so that {clause}"
    denial = _DENIALS.get(found[0], f"{found[0]} not")
    return clause[: found.start()] + denial + clause[found.end() :]


def third_person(phrase: str) -> str:
    """Turn "pick your pears" into "picks their pears"."""
    verb, space, rest = phrase.partition(" ")
    if verb in _ADVERBS:
        return f"{verb} {third_person(rest)}"
    if verb in _IRREGULAR:
        verb = _IRREGULAR[verb]
    elif verb.isalpha() and verb not in _UNCHANGING and not re.search(r"[^s]s$", verb):
        verb = _with_s(verb)
    return verb + space + of_others(rest)


def of_others(phrase: str) -> str:
    """Turn "your pears" into "their pears"."""
    return re.sub(r"\byour(s|self)?\b", lambda found: _OF_OTHERS[found[0]], phrase)


def possessive(owner: str) -> str:
    if owner in ("you", "they"):
        return "your" if owner == "you" else "their"
    return f"{owner}'" if owner.endswith(("s", "s)")) else f"{owner}'s"


def sharing_their_noun(nouns: Sequence[str], conjunction: str) -> str:
    """Turn "ripe pear" and "sour pear" into "ripe or sour pear"."""
    heads, _, lasts = zip(*(noun.rpartition(" ") for noun in nouns), strict=True)
    if len(set(lasts)) == 1 and all(heads) and not any(map(NUMBER.search, heads)):
        return f"{listing(heads, conjunction)} {lasts[0]}"
    return listing(nouns, conjunction)
