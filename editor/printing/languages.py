"""Finds each message's translation for a game, and keeps account of those that are missing."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from operator import itemgetter
from pathlib import Path

from babel import Locale, localedata

from wondersmith.dsl.errors import Diagnostic, Place
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.text.messages import ENGLISH, Language, Message, translated
from wondersmith.editor.printing import catalogues
from wondersmith.editor.printing.catalogues import Catalogue, Entry, key_of

_MOST_WARNINGS = 40


def folders(program: Program) -> list[Path]:
    """Where catalogues may be, in the order in which they are asked: a later pack's first."""
    own = (pack.folder for pack in reversed(program.packs) if pack.rank and pack.folder)
    return list(dict.fromkeys([*own, catalogues.LABELS]))


def available(program: Program) -> list[str]:
    """The codes of the languages for which there is any catalogue."""
    return sorted({code for folder in folders(program) for code in catalogues.files_in(folder)})


@cache
def names() -> dict[str, str]:
    """The English name of each language that has a code, in alphabetical order."""
    known = Locale("en").languages.items()
    return dict(sorted(((c, n) for c, n in known if localedata.exists(c)), key=itemgetter(1)))


class Translations:
    """All the catalogues of one language. "pt_BR" falls back on "pt", and "" is English."""

    def __init__(self, program: Program, code: str) -> None:
        self.locale = catalogues.locale_of(code or "en")
        codes = dict.fromkeys([str(self.locale), self.locale.language] if code else [])
        found = [catalogues.files_in(folder) for folder in folders(program)]
        paths = (files[each] for files in found for each in codes if each in files)
        self.catalogues = [Catalogue(path, self.locale) for path in paths]
        self._place = Place(str(program.targets[-1].place.file))
        self._missing: dict[Message, None] = {}

    def find(self, message: Message) -> tuple[Catalogue, Entry] | None:
        """The first translation that can be printed."""
        return next(((c, entry) for c, entry in self._entries(message) if entry.usable), None)

    def _entries(self, message: Message) -> Iterator[tuple[Catalogue, Entry]]:
        for catalogue in self.catalogues:
            if entry := catalogue.entries.get(key_of(message)):
                yield catalogue, entry

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Inside, faces and booklets are made in this language."""
        plain = self.locale.language == "en" and not self.catalogues
        with translated(ENGLISH if plain else Language(str(self.locale), self._look_up)):
            yield

    def _look_up(self, message: Message, count: int) -> str | None:
        if (found := self.find(message)) is None:
            self._missing[message] = None
            return None
        catalogue, entry = found
        return catalogue.text_for(entry, count)

    def warnings(self) -> list[Diagnostic]:
        """One for each message that was asked for, and had to stay as it was written."""
        if self.locale.language == "en":
            return []
        missing = list(self._missing)
        warnings = [self._warning(message) for message in missing[:_MOST_WARNINGS]]
        if more := len(missing[_MOST_WARNINGS:]):
            message = f"And {more} more. 'translate --language {self.locale}' lists them all."
            warnings.append(Diagnostic("untranslated", message, self._place, "warning"))
        return warnings

    def _warning(self, message: Message) -> Diagnostic:
        language, text = self.locale.english_name, message.plural or message.text
        for catalogue, entry in self._entries(message):
            if any(entry.forms):
                cause = "is stale" if entry.stale else entry.problem or "lacks a plural form"
                said = f"The {language} for “{text}” {cause}, so it is not used."
                place = Place(str(catalogue.path), entry.line)
                return Diagnostic("untranslated", said, place, "warning")
        said = f"There is no {language} for “{text}”."
        return Diagnostic("untranslated", said, self._place, "warning")
