"""The pack that an import goes into: one that exists, or one that it starts."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from wondersmith.dsl.documents.pieces import INDENT, field_text
from wondersmith.dsl.errors import Place, WondersmithError, fault
from wondersmith.dsl.loader import Reference, inspect, load
from wondersmith.dsl.program.pieces import Pack, fold
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.sources import DEFAULT_USES, built_in_names
from wondersmith.dsl.storage.files import is_hidden, read_text
from wondersmith.dsl.syntax.builder import quote
from wondersmith.editor.sheets import answers
from wondersmith.editor.sheets.entries import Entry

_SUFFIX = ".wonder"
#: Faults after which a pack's pieces cannot be told apart, or its kinds are not known.
_FATAL = ("syntax", "indent", "unknown-pack", "limit", "unreadable", "not-text", "format", "cycle")


@dataclass(frozen=True)
class Destination:
    #: The pack's file or folder.
    path: Path
    #: The designer's other packs that it uses.
    beside: tuple[Reference, ...] = ()
    #: Text that stands in for what is on disk.
    texts: Mapping[Path, str] = field(default_factory=dict)
    is_new: bool = False
    #: The file that new pieces go to, if one was named.
    file: Path | None = None

    @classmethod
    def at(cls, path: Path, uses: Sequence[str] = (), *, afresh: bool = False) -> "Destination":
        """The pack at `path`; or a new one, if there is none or it is to be replaced."""
        beside = tuple(each for each in uses if each.lower() not in built_in_names())
        if path.is_dir() and any(path.rglob(f"*{_SUFFIX}")):
            if afresh:
                message = "A whole folder is never replaced. Name one of its files."
                raise fault("would-overwrite", message, Place(str(path)))
            return cls(path, beside)._with_neighbours()
        path = path / f"pack{_SUFFIX}" if path.is_dir() else path
        if path.suffix.lower() != _SUFFIX:
            message = f"Pieces are imported into a {_SUFFIX} file, or a pack's folder."
            raise fault("unwritable", message, Place(str(path)))
        if afresh or not path.exists() or not path.stat().st_size:
            used = load(*uses or [DEFAULT_USES])
            text = header_text(_name_for(path, used), used.targets, {}, {})
            return cls(path, beside, {path: text}, is_new=True)
        alone = cls(path, beside, file=path)._with_neighbours()
        loaded = alone._loaded
        if loaded.errors or not loaded.targets[-1].header:
            # It may be one file of a larger pack.
            within = cls(path.parent, beside, file=path)._with_neighbours()
            whole = within._loaded
            if not whole.errors and any(p.header and str(path) in p.files for p in whole.targets):
                return within
        return alone

    def _with_neighbours(self) -> "Destination":
        """With the designer's packs that it uses, if they lie in or beside its folder."""
        errors = (each.message for each in self._loaded.errors if each.code == "unknown-pack")
        missing = re.match(r"There is no pack '(.*?)'\.", next(errors, ""))
        folder = self.path.resolve().parent
        for each in (folder, folder.parent) if missing else ():
            found = _pack_called(missing[1], each) if missing else None
            if found and found not in (*self.beside, self.path.resolve()):
                return replace(self, beside=(found, *self.beside))._with_neighbours()
        return self

    @property
    def map_file(self) -> Path:
        """Where the answers about its sheets are kept. A single file shares its folder."""
        if self.path.is_dir():
            return self.path / answers.FILE
        stem = "" if self.path.stem == "pack" else f"{self.path.stem}."
        return self.path.with_name(stem + answers.FILE)

    @property
    def files(self) -> dict[str, str]:
        """The text of every file of the designer's that was read."""
        own = (pack for pack in self.program.packs if not pack.built_in)
        return {file: text for pack in own for file, text in pack.files.items()}

    @cached_property
    def _loaded(self) -> Program:
        return self.checked({})

    def checked(self, texts: Mapping[str, str]) -> Program:
        changed = {Path(file): text for file, text in texts.items()}
        return inspect([*self.beside, self.path], {**self.texts, **changed})

    @cached_property
    def program(self) -> Program:
        """The pack as it is. It may name pieces that the import has yet to bring."""
        program = self._loaded
        if not program.targets or any(error.code in _FATAL for error in program.errors):
            raise WondersmithError(*program.errors)
        return program

    @cached_property
    def pack(self) -> Pack:
        targets = self.program.targets
        return next((pack for pack in targets if str(self.file) in pack.files), targets[-1])

    def home_of(self, entry: Entry) -> str:
        """The file for a new block: the one named, or that with the most pieces of its kind."""
        return str(self.file or self._homes.get(entry.kind.name) or self._homes[""])

    @cached_property
    def _homes(self) -> dict[str, str]:
        pieces = (p for p in self.program.defined if p.pack is self.pack and p.line)
        counts = Counter((piece.kind.name, piece.place.file) for piece in pieces)
        homes = [("", self.pack.place.file), *sorted(counts, key=counts.__getitem__)]
        spare = {"": str((self.pack.folder or self.path) / f"pieces{_SUFFIX}")}
        return spare | {kind: file for kind, file in homes if file.lower().endswith(_SUFFIX)}


def _pack_called(name: str, folder: Path) -> Path | None:
    """The file or folder in `folder` whose `pack` line has this name."""
    with suppress(OSError):
        for path in sorted(each for each in folder.iterdir() if not is_hidden(each.name)):
            for file in sorted(path.glob(f"*{_SUFFIX}")) if path.is_dir() else [path]:
                with suppress(WondersmithError):
                    text = read_text(file) if file.suffix.lower() == _SUFFIX else ""
                    title = re.search(r'(?im)^pack +["“](.*)["”]', text)
                    if title and fold(name) in (fold(title[1]), fold(path.stem)):
                        return path
    return None


def header_text(
    name: str, uses: Sequence[Pack], about: Mapping[str, str], game: Mapping[str, Any]
) -> str:
    used = ", ".join(pack.name if pack.built_in else quote(pack.name) for pack in uses)
    rows = [f"uses: {used}"] if used else []
    rows += [field_text(key, value) for key, value in about.items()]
    rows += [field_text(k, v) if isinstance(v, list) else f"{k}: {v}" for k, v in game.items()]
    return f"pack {quote(name)}\n" + "".join(f"{INDENT}{row}\n" for row in rows)


def _name_for(path: Path, used: Program) -> str:
    stem = path.resolve().parent.name if path.stem == "pack" else path.stem
    words = re.findall(r"[^\W_]+(?:'[^\W_]+)?", stem) or ["My", "Pack"]
    name = " ".join(word[0].upper() + word[1:] for word in words)
    taken = {fold(each).replace("-", " ") for each in (*built_in_names(), *used.fingerprints())}
    return f"My {name}" if fold(name) in {*taken, "core"} else name
