"""Finds and loads the pack that a file belongs to."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from wondersmith.dsl.errors import WondersmithError
from wondersmith.dsl.loader import Reference, inspect
from wondersmith.dsl.program.pieces import fold
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.sources import DEFAULT_USES, built_in_names, means_built_in
from wondersmith.dsl.storage.files import read_text

#: How many folders above a file its pack may begin.
_DEPTH = 4
Texts = Mapping[Path, str]


def load(file: Path, texts: Texts) -> Program:
    """The program that `file` is a part of; failing that, one whose errors say why there is none.

    `file` is a resolved path, and `texts` stand in for files.
    """
    tried: list[Program] = []
    for home in _homes(file, texts):
        program = inspect([home, *_used_beside(home, texts)], texts, tests=True)
        mates = pack_mates(program, file)
        # A file that is a whole pack is not checked together with the packs that lie near it.
        crowded = mates == {file} and home == file.parent and not tried and program.targets[1:]
        # Loading a file alone would hide a fault in the `pack` lines that it depends on.
        broken = not program.targets and not _header(file, texts) and program.errors[0].place.line
        if (mates and not crowded) or broken:
            return program
        tried += [program] if isinstance(home, Path) else []
    return next((each for each in tried if not each.targets), tried[0])


def pack_mates(program: Program, file: Path) -> set[Path]:
    """The files of the pack that holds `file`, itself included; none if no pack does."""
    packs = ({Path(each).resolve() for each in pack.files} for pack in program.packs[::-1])
    return next((files for files in packs if file in files), set())


def _homes(file: Path, texts: Texts) -> Iterator[Reference]:
    """What may load this file as part of its pack, likeliest first."""
    folders = file.parents[:_DEPTH]
    shared = [file.parent] if len(_files(file.parent, texts)) > 1 else []
    yield from (folder.name for folder in folders if folder.name in built_in_names())
    yield from [DEFAULT_USES] if file.name == "core.wonder" else []
    for folder in folders:
        opening = [bool(_header(each, texts)) for each in _files(folder, texts) if each != file]
        if _header(file, texts):
            if not all(opening) or any(folder.glob("*/*.wonder")):
                yield folder
            break
        if any(opening):
            yield folder
            break
    else:
        # Without a `pack` line anywhere, a folder's files are one pack.
        yield from shared
    yield file
    # Its pack may use the packs that lie beside it.
    yield from shared


def _used_beside(home: Reference, texts: Texts) -> list[Path]:
    """The folders beside a pack that it uses, which a command would need to be given too."""
    found = [home] if isinstance(home, Path) else []
    for pack in found:
        files = _files(pack, texts)
        # A pack of one file may have a folder to itself.
        for around in pack.parents[: 1 if files else 2]:
            names = (name for file in files or [pack] for name in _uses(file, texts))
            own = {fold(name) for name in names if not means_built_in(name, around)}
            beside = (each for each in around.glob("*/") if fold(each.name) in own)
            found += [each for each in beside if each not in found and _files(each, texts)]
    return found[1:]


def _uses(file: Path, texts: Texts) -> list[str]:
    line = re.search(r"^\s+uses *:(.*)", _header(file, texts), re.IGNORECASE | re.MULTILINE)
    return ["".join(name) for name in re.findall(r'"([^"]+)"|(\w[\w.-]*)', line[1] if line else "")]


def _files(folder: Path, texts: Texts) -> list[Path]:
    return sorted({*folder.glob("*.wonder"), *(each for each in texts if each.parent == folder)})


def _header(file: Path, texts: Texts) -> str:
    """A file's text from its `pack` line on, or nothing if it has none."""
    with suppress(WondersmithError):
        text = texts[file] if file in texts else read_text(file)
        if found := re.search(r"^\ufeff?pack\b", text, re.IGNORECASE | re.MULTILINE):
            return text[found.start() :]
    return ""
