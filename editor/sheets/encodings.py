"""Finds the code page of a file that a spreadsheet saved without Unicode."""

import codecs
import re
import unicodedata
from collections import Counter
from itertools import pairwise

from wondersmith.dsl.errors import Diagnostic, Place, fault
from wondersmith.dsl.storage.files import decode

#: The likeliest first, each with the letters beyond ASCII of the languages written in it.
CODE_PAGES = {
    "cp1252": (
        "Western European",
        ["àâæçéèêëîïôœùûü", "äöüßé", "áéíóúüñ", "àáâãçéêíóôõú", "àèéìòù", "åäöæøé"],
    ),
    "cp1250": (
        "Central European",
        ["ąćęłńóśźż", "áäčďéěíĺľňóôřšťúůýž", "áéíóöőúüű", "čćđšž", "ăâîşţ"],
    ),
    "cp1254": ("Turkish", ["âçğıİöşü"]),
    "cp1251": ("Cyrillic", ["абвгдеёжзийклмнопрстуфхцчшщъыьэюяіїєґ"]),
    "cp1253": ("Greek", ["αβγδεζηθικλμνξοπρστυφχψωςάέήίόύώϊϋ"]),
    "cp1257": ("Baltic", ["ąčęėįšųūž", "āčēģīķļņšūž"]),
    "mac_roman": ("Macintosh", ["àâæçéèêëîïôœùûü", "äöüßé", "áéíóúüñ", "àáâãçéêíóôõú"]),
}
_PUNCTUATION = "‘’“”„«»–—…•€×°\u00a0"
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_SAMPLE = 100_000
_FOREIGN_WORD = re.compile(r"[A-Za-z]{0,30}(?:[^\x00-\x7f][A-Za-z]{0,30}){1,30}")


def read(data: bytes, file: str, encoding: str = "") -> tuple[str, list[Diagnostic]]:
    """The text, with a warning if its letters rest on a guess."""
    if encoding and not data.startswith(_MARKS):
        try:
            return decode(data.decode(encoding).encode(), file), []
        except (LookupError, ValueError):
            message = f"This cannot be read as '{encoding}'. Try {', '.join(CODE_PAGES)}."
            raise fault("not-text", message, Place(file)) from None
    if data.startswith(_MARKS) or b"\0" in data or _is_utf8(data):
        return decode(data, file), []
    page = min(CODE_PAGES, key=lambda page: _oddness(data[:_SAMPLE], page))
    text = decode(data.decode(page, "replace").encode(), file)
    words = (found[0] for found in _FOREIGN_WORD.finditer(text[:_SAMPLE]))
    example = next((word for word in words if not _letters(word).isascii()), "")
    message = (
        f"This file is not Unicode. It was read as {CODE_PAGES[page][0]} ({page}), which gives"
        f" '{example[:40]}'. If that is wrong, save it as 'CSV UTF-8', or name its encoding."
    )
    return text, [Diagnostic("encoding", message, Place(file), "warning")] if example else []


def _is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def _letters(word: str) -> str:
    return "".join(char for char in word if char not in _PUNCTUATION)


def _oddness(data: bytes, page: str) -> int:
    """How much of the text, read in this code page, no one language would write."""
    words = Counter(_FOREIGN_WORD.findall(data.decode(page, "replace")))
    foreign = Counter(char for word in words for char in _letters(word) if not char.isascii())
    strays = min(
        sum(n for char, n in foreign.items() if char not in alphabet + alphabet.upper())
        for alphabet in CODE_PAGES[page][1]
    )
    return strays + sum(len(word) for word in words if _is_unlikely(word))


def _is_unlikely(word: str) -> bool:
    letters = _letters(word)
    scripts = {unicodedata.name(char, "?").split()[0] for char in letters}
    only_accents = scripts == {"LATIN"} and len(letters) > 2 and not re.search("[A-Za-z]", letters)
    split = re.search(r"[A-Za-z][“”„«»•€×°][A-Za-z]", word)
    late_capital = any(a.islower() and b.isupper() for a, b in pairwise(word))
    return len(scripts) > 1 or only_accents or bool(split) or late_capital
