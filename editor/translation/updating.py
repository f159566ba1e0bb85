"""Brings a pack's catalogue up to date with the pack. No translation is ever thrown away."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Literal, NamedTuple

from wondersmith.dsl.errors import Place, fault
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.storage import archives
from wondersmith.dsl.text.messages import Message
from wondersmith.editor.printing import catalogues
from wondersmith.editor.printing.catalogues import Catalogue, Entry, key_of
from wondersmith.editor.printing.languages import Translations
from wondersmith.editor.translation import extracting

State = Literal["translated", "stale", "faulty", "missing"]
_MOST_SUBJECTS = 5


class Row(NamedTuple):
    """A message that the box needs."""

    entry: Entry
    pieces: list[Piece]

    @property
    def state(self) -> State:
        if not any(self.entry.forms):
            return "missing"
        return "stale" if self.entry.stale else "translated" if self.entry.usable else "faulty"


class Translation:
    """A pack's catalogue as it will be once it is saved."""

    def __init__(self, program: Program, code: str, *, everything: bool = False) -> None:
        program.require_sound()
        self._known = Translations(program, code or "?")
        self.locale = self._known.locale
        self._pack = program.targets[-1]
        self.catalogue = Catalogue(self._path(), self.locale)
        self._needed = extracting.messages(program, everything=everything)
        self._earlier = self.catalogue.entries
        keys = set(map(key_of, self._needed))
        self._dropped = [entry for key, entry in self._earlier.items() if key not in keys]
        self.rows = {
            key_of(message): Row(self._entry(message, pieces), pieces)
            for message, pieces in self._needed.items()
        }

    def __contains__(self, message: Message) -> bool:
        return key_of(message) in self.rows

    def _path(self) -> Path:
        assert self._pack.folder
        default = self._pack.folder / archives.TRANSLATIONS / f"{self.locale}.po"
        return catalogues.files_in(self._pack.folder).get(str(self.locale), default)

    def _entry(self, message: Message, pieces: list[Piece]) -> Entry:
        subjects = tuple(dict.fromkeys(piece.title for piece in pieces))[:_MOST_SUBJECTS]
        entry = self._earlier.get(key_of(message), Entry(message))
        if not any(entry.forms):
            if self._known.find(message):
                entry = replace(entry, forms=self._inherited(message), stale=False)
            elif before := self._predecessor(message, subjects):
                was = before.was or before.message.text
                entry = replace(entry, forms=before.forms, stale=True, was=was)
        count = self.catalogue.plural_forms if message.plural else 1
        forms = entry.forms * count if len(entry.forms) == 1 else entry.forms
        forms = (*forms, *[""] * count)[:count]
        return replace(entry, message=message, forms=forms, subjects=subjects, obsolete=False)

    def _inherited(self, message: Message) -> tuple[str, ...]:
        """What is printed for a message as things stand, in this catalogue's plural forms."""
        if (found := self._known.find(message)) is None:
            return ()
        catalogue, entry = found
        examples = self.catalogue.examples() if message.plural else [[1]]
        return tuple(catalogue.text_for(entry, next(iter(each), 1)) for each in examples)

    def _predecessor(self, message: Message, subjects: Sequence[str]) -> Entry | None:
        """The entry that this message has replaced: one of the same piece, or one much like it."""
        alike = [
            entry
            for entry in self._dropped
            if any(entry.forms) and not entry.obsolete and entry.message.context == message.context
        ]
        own = [entry for entry in alike if set(entry.subjects) & set(subjects)]
        by_text = {entry.message.text: entry for entry in own or alike}
        closest = get_close_matches(message.text, by_text, 1, cutoff=0 if own else 0.6)
        return by_text[closest[0]] if closest else None

    def translate(self, message: Message, forms: Sequence[str], seen: Sequence[str]) -> None:
        """Set a translation that was made from `seen`. One that it displaces stays as a note."""
        row = self.rows[key_of(message)]
        entry, forms = row.entry, tuple(form.strip() for form in forms)
        if any(entry.forms) and entry.forms not in (tuple(seen), forms):
            displaced = f"Changed elsewhere to: {' / '.join(entry.forms)}"
            entry = replace(entry, notes=(*entry.notes, displaced))
        self.rows[key_of(message)] = row._replace(entry=replace(entry, forms=forms, stale=False))

    @property
    def read_only(self) -> bool:
        return self._pack.built_in or self._pack.reference.lower().endswith(archives.SUFFIX)

    def save(self) -> Path:
        """Labels that are translated elsewhere are left out, so that the file stays short."""
        path = self.catalogue.path
        if self.read_only:
            message = (
                f"'{self._pack.name}' is built in or zipped, and cannot be changed. Make a pack of"
                " your own that uses it, and translate that with --all."
            )
            raise fault("read-only", message)
        if path.is_symlink() or path.parent.is_symlink():
            raise fault("outside", "This is a link, and is left as it is.", Place(str(path)))
        kept = {key: row.entry for key, row in self.rows.items() if self._belongs(row)}
        unused = (entry for entry in self._dropped if any(entry.forms) or entry.notes)
        kept |= {key_of(entry.message): replace(entry, obsolete=True) for entry in unused}
        self.catalogue.entries = kept
        self.catalogue.save()
        return path

    def _belongs(self, row: Row) -> bool:
        inherited = self._inherited(row.entry.message) == row.entry.forms
        return bool(row.pieces) or not inherited or key_of(row.entry.message) in self._earlier
