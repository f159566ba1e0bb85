"""Formats files, with the standard spellings of whichever pack each belongs to."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from wondersmith.dsl.errors import Place, WondersmithError, fault
from wondersmith.dsl.loader import Reference, inspect
from wondersmith.dsl.sources import built_in_names, pack_files
from wondersmith.dsl.storage.files import decode, read_bytes, read_text, with_line_ends_of
from wondersmith.dsl.syntax.formatter import Spellings, format_text

#: How many folders above a file its pack may begin.
_DEPTH = 4


def files_in(paths: Iterable[Path]) -> list[Path]:
    """The .wonder files that these files and folders stand for, each once."""
    files: dict[Path, Path] = {}
    for path in paths:
        found = [
            file
            for file in (pack_files(path) if path.is_dir() else [path])
            if file.suffix.lower() == ".wonder"
        ]
        if not path.exists():
            raise fault("unreadable", "There is no such file or folder.", Place(str(path)))
        if not found:
            message = "Only .wonder files are formatted, and there is none here."
            raise fault("unknown-pack", message, Place(str(path)))
        for file in found:
            files.setdefault(file.resolve(), file)
    return list(files.values())


class Formatter:
    """Formats any number of files, loading each of their packs once."""

    def __init__(self) -> None:
        self._spellings_in = cache(_spellings_in)

    def revised(self, file: Path) -> str | None:
        """The file's standard text, or None if that is what it holds."""
        data, resolved = read_bytes(file), file.resolve()
        packs = (self._spellings_in(reference) for reference in _homes(resolved))
        spellings = next((pack[resolved] for pack in packs if resolved in pack), None)
        text = format_text(decode(data, str(file)), str(file), spellings)
        text = with_line_ends_of(file, text)
        return None if text.encode() == data else text


def _spellings_in(reference: Reference) -> dict[Path, Spellings]:
    """By file. A pack with errors gives none, since its names may have been misread."""
    program = inspect([reference], tests=True)
    files = [] if program.errors else [file for pack in program.targets for file in pack.files]
    return {Path(file).resolve(): program.respelt.get(file, {}) for file in files}


def _homes(file: Path) -> Iterator[Reference]:
    """What may load this file as part of its pack, likeliest first."""
    folders = file.parents[:_DEPTH]
    yield from (folder.name for folder in folders if folder.name in built_in_names())
    for folder in folders:
        others = [other for other in folder.glob("*.wonder") if other != file]
        opening = [_opens_pack(other) for other in others]
        if _opens_pack(file):
            if not all(opening) or any(folder.glob("*/*.wonder")):
                yield folder
            break
        if any(opening):
            yield folder
            break
    yield file
    # Its pack may have no `pack` line, or use the packs that lie beside it.
    if any(other != file for other in file.parent.glob("*.wonder")):
        yield file.parent


def _opens_pack(file: Path) -> bool:
    with suppress(WondersmithError):
        return bool(re.search(r"^pack\b", read_text(file), re.IGNORECASE | re.MULTILINE))
    return False
