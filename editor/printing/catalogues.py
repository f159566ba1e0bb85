"""Reads and writes gettext catalogues: a pack's `translations/CODE.po`, and those of our labels."""

import gettext
import io
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog, pofile
from babel.messages import Message as PoMessage

from wondersmith.dsl.errors import Place, fault
from wondersmith.dsl.storage.archives import TRANSLATIONS
from wondersmith.dsl.storage.files import decode, read_bytes, write_atomically
from wondersmith.dsl.text.messages import PLACEHOLDER, Message

MOST_BYTES = 5_000_000
#: The folder whose catalogues hold the labels of layouts and booklets.
LABELS = Path(__file__).parent
_WAS = "Was: "
_CODE_PAGE = re.compile(rb'^"Content-Type:.*charset=((?:cp|windows|iso|koi)[\w-]+)', re.I | re.M)
# Babel cuts a text's first and last letter without looking whether they are quotes.
_LINE = re.compile(r'|#.*|(msg(ctxt|id|id_plural|str(\[\d+\])?)\s*)?".*"')
#: A catalogue knows a message by its context and its text, whatever its plural.
Key = tuple[str, str]


def key_of(message: Message) -> Key:
    return message.context, message.text


def locale_of(code: str) -> Locale:
    """The language of a code such as "pl" or "pt-BR", in any letter case."""
    try:
        return Locale.parse(code.strip().replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        message = f"'{code}' is not the code of a language. Write one such as pl, de or pt_BR."
        raise fault("unknown-language", message) from None


def files_in(folder: Path) -> dict[str, Path]:
    """A pack's catalogues by language code. A link is passed over, since it may lead anywhere."""
    paths = [] if (folder / TRANSLATIONS).is_symlink() else (folder / TRANSLATIONS).glob("*.po")
    codes = ((path.stem.replace("-", "_").partition("_"), path) for path in sorted(paths))
    return {
        language.lower() + bar + (rest.title() if len(rest) == 4 else rest.upper()): path
        for (language, bar, rest), path in codes
        if not path.is_symlink()
    }


@dataclass(frozen=True)
class Entry:
    message: Message
    #: The translation: one text, or one for each of the language's plural forms.
    forms: tuple[str, ...] = ()
    #: It was made for another wording, and is not used until somebody has looked at it.
    stale: bool = False
    #: That other wording.
    was: str = ""
    #: The pieces on which the message stands.
    subjects: tuple[str, ...] = ()
    #: The translator's own comments.
    notes: tuple[str, ...] = ()
    #: No longer needed by the pack that was last translated, but kept.
    obsolete: bool = False
    line: int = field(default=0, compare=False)

    @property
    def problem(self) -> str:
        """What is wrong with the translation's placeholders, if anything."""
        wanted = set(PLACEHOLDER.findall(self.message.text))
        for form in filter(None, self.forms):
            found = set(PLACEHOLDER.findall(form))
            if unknown := sorted(found - wanted):
                return f"has {{{unknown[0]}}}, which the English does not"
            # A plural form that serves only one number may spell it out.
            spelt_out = {"n"} if len(self.forms) > 1 and form == self.forms[0] else set()
            if lacking := sorted(wanted - found - spelt_out):
                return f"lacks {{{lacking[0]}}}"
        return ""

    @property
    def complete(self) -> bool:
        return bool(self.forms) and all(self.forms)

    @property
    def usable(self) -> bool:
        return self.complete and not self.stale and not self.problem


class Catalogue:
    """The entries of one file, which need not exist yet."""

    def __init__(self, path: Path, locale: Locale) -> None:
        self.path = path
        self._po = _read(path) if path.exists() else _blank(locale)
        if not self._po.locale:
            self._po.locale = locale
        listed = [_entry(each, obsolete=True) for each in self._po.obsolete.values()]
        listed += [_entry(each, obsolete=False) for each in self._po if each.id]
        self.entries = {key_of(entry.message): entry for entry in listed}

    @property
    def plural_forms(self) -> int:
        return int(self._po.num_plurals)

    def _form_for(self, count: int) -> int:
        """Which plural form goes with a number."""
        try:
            form = self._plural_rule(count)
        except (ValueError, ArithmeticError):
            form = -1
        if not 0 <= form < self.plural_forms:
            message = f"The 'Plural-Forms' of this catalogue give no form for the number {count}."
            raise fault("catalogue", message, Place(str(self.path)))
        return form

    def text_for(self, entry: Entry, count: int) -> str:
        return entry.forms[min(self._form_for(count), len(entry.forms) - 1)]

    @cached_property
    def _plural_rule(self) -> Callable[[int], int]:
        return gettext.c2py(self._po.plural_expr)

    def examples(self) -> list[list[int]]:
        """Some of the numbers that take each plural form."""
        numbers = defaultdict(list)
        for number in (*range(1, 26), 0, 100, 1_000_000):
            numbers[self._form_for(number)].append(number)
        return [numbers[form][:4] for form in range(self.plural_forms)]

    def save(self) -> None:
        written = _blank(self._po.locale)
        written.mime_headers = self._po.mime_headers
        written.charset, written.header_comment = "utf-8", self._po.header_comment
        for key, entry in self.entries.items():
            message = _po_message(entry)
            if entry.obsolete:
                written.obsolete[key] = message
            else:
                written[message.id] = message
        text = io.BytesIO()
        pofile.write_po(text, written, width=100)
        try:
            write_atomically(self.path, text.getvalue())
        except OSError as error:
            cause = f"This cannot be written: {error.strerror}."
            raise fault("unwritable", cause, Place(str(self.path))) from None


def _blank(locale: Locale | None) -> Catalog:
    catalog = Catalog(
        locale,
        header_comment="# Keep every {placeholder} as it is: it stands for a number or a name.",
        project="Wondersmith",
        version="pack",
        msgid_bugs_address=" ",
        last_translator=" ",
        language_team=" ",
        fuzzy=False,
    )
    if catalog.num_plurals == 3 and "1000000" in catalog.plural_expr:
        # Romance languages have a form for whole millions, which no translator should be asked for.
        rule = "n > 1" if gettext.c2py(catalog.plural_expr)(0) == 0 else "n != 1"
        catalog.mime_headers = [("Plural-Forms", f"nplurals=2; plural=({rule});")]
    return catalog


def _read(path: Path) -> Catalog:
    data = read_bytes(path, MOST_BYTES)
    declared = _CODE_PAGE.search(data)
    text = decode(data, str(path), declared[1].decode() if declared else "")
    for number, line in enumerate(text.split("\n"), 1):
        if not _LINE.fullmatch(line.strip()):
            message = (
                'A line of a catalogue reads like msgstr "Your words", with both straight quotes.'
                " Mend this one, or save the file again from Poedit."
            )
            raise fault("catalogue", message, Place(str(path), number))
    try:
        return pofile.read_po(io.StringIO(text), abort_invalid=True)
    except (pofile.PoFileError, ValueError, LookupError) as error:
        place = Place(str(path), getattr(error, "lineno", -1) + 1)
        message = "This is not a sound gettext catalogue. Mend it, or save it again from Poedit."
        raise fault("catalogue", message, place) from None


def _entry(read: PoMessage, *, obsolete: bool) -> Entry:
    text, plural = (read.id, "") if isinstance(read.id, str) else read.id[:2]
    forms = [read.string] if isinstance(read.string, str) else read.string or []
    comments = read.user_comments
    start = next((at for at, each in enumerate(comments) if each.startswith(_WAS)), len(comments))
    # An obsolete entry has no flags, so there the comment alone says that it is stale.
    stale = read.fuzzy or (obsolete and start < len(comments))
    return Entry(
        Message(text, plural, read.context or ""),
        tuple(form.strip() for form in forms),
        stale=stale,
        was=" ".join(comments[start:]).removeprefix(_WAS) if stale else "",
        subjects=tuple(read.auto_comments),
        notes=tuple(each for each in comments[:start] if not each.startswith("|")),
        obsolete=obsolete,
        line=read.lineno or 0,
    )


def _po_message(entry: Entry) -> PoMessage:
    text, plural, context = entry.message
    message = PoMessage(
        (text, plural) if plural else text,
        entry.forms if plural else "".join(entry.forms[:1]),
        auto_comments=entry.subjects,
        user_comments=[*entry.notes, *[_WAS + (entry.was or text)] * entry.stale],
        context=context or None,
    )
    # Babel takes any "% s" in a designer's prose for a placeholder.
    message.flags.discard("python-format")
    message.flags |= {"fuzzy"} if entry.stale else set()
    return message
