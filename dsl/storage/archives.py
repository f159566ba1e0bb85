"""A pack as one zip, and the guard through which every zip from a stranger is read."""

import io
import os
import re
import shutil
import stat
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from pathlib import Path, PurePosixPath, PureWindowsPath

from wondersmith.dsl import limits
from wondersmith.dsl.errors import Place, fault
from wondersmith.dsl.program.behaviour import Effect, Procedure, Rule
from wondersmith.dsl.program.pieces import Pack
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.storage.files import (
    UNPORTABLE,
    decode,
    encoding_of,
    is_hidden,
    portable_name,
    read_bytes,
    temporary_name,
)
from wondersmith.dsl.storage.json_text import is_json_pack

SUFFIX = ".zip"
#: The file in a pack's folder that holds its designer's own account of the rules.
BOOKLET = "booklet.md"
#: The folder in a pack's folder that holds its gettext catalogues.
TRANSLATIONS = "translations"
MOST_BYTES = 100_000_000
MOST_ENTRIES = 5_000

_TEXTS = (".wonder", ".json")
_NOTICES = re.compile(r"(readme|licen[cs]e|credits|import-map)(\.\w+)?", re.IGNORECASE)
_PRINTABLE = (".md", ".svg", ".png", ".jpg", ".jpeg", ".webp", ".gif")
#: Windows Explorer writes the names in a zip in its console's code page, without saying which.
_NAME_PAGES = ("cp850", "cp852", "cp857", "cp866", "cp737", "cp775")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError)
_ENCRYPTED, _UTF8 = 0x1, 0x800


def members(data: bytes, file: str, most: int = MOST_BYTES) -> dict[str, bytes]:
    """The files of a zip by name, if they unpack to `most` bytes at most."""
    place = Place(file)
    # Counted first, because merely opening a zip reads the whole of its index.
    if data.count(b"PK\x01\x02") > MOST_ENTRIES:
        raise fault("limit", f"This holds more than the limit of {MOST_ENTRIES:,} files.", place)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = [entry for entry in archive.infolist() if entry.filename[-1:] not in "/\\"]
            if sum(entry.file_size for entry in entries) > most:
                message = f"This unpacks to more than the limit of {most:,} bytes."
                raise fault("limit", message, place)
            contents = (_content(archive, entry, place) for entry in entries)
            return dict(zip(_names(entries), contents, strict=True))
    except _DAMAGE:
        message = "This file is damaged, or is not what its name says. Ask for a fresh copy."
        raise fault("unreadable", message, place) from None


def _names(entries: list[zipfile.ZipInfo]) -> Iterator[str]:
    # `zipfile` has read as cp437 every name that is not marked as UTF-8.
    unmarked = {e: e.filename.encode("cp437") for e in entries if not e.flag_bits & _UTF8}
    encoding = encoding_of(b"\n".join(unmarked.values()), _NAME_PAGES) or "cp437"
    for entry in entries:
        name = unmarked[entry].decode(encoding) if entry in unmarked else entry.filename
        yield unicodedata.normalize("NFC", name).replace("\\", "/")


def _content(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, place: Place) -> bytes:
    if entry.flag_bits & _ENCRYPTED:
        raise fault("unreadable", "This has a password. Save it again without one.", place)
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise fault("outside", f"{entry.filename!r} is a link, which a zip may not hold.", place)
    # The other methods cannot be stopped at the size that an entry declares.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        message = "This is compressed in an unusual way. Zip it again with the standard method."
        raise fault("unreadable", message, place)
    with archive.open(entry) as content:
        return content.read(entry.file_size)


@dataclass(frozen=True)
class Archive:
    """The files of a zipped pack, by paths that cannot lead out of a folder."""

    name: str
    files: dict[PurePosixPath, bytes]

    @classmethod
    def read(cls, data: bytes, file: str) -> "Archive":
        name, files = Path(file).stem, _safe(members(data, file), Place(file))
        # People zip a pack's folder as often as its files.
        while len(tops := {path.parts[0] for path in files}) == 1 and min(map(_depth, files)) > 1:
            name = tops.pop()
            files = {path.relative_to(name): content for path, content in files.items()}
        sizes = [len(content) for path, content in files.items() if _is_source(path, content)]
        if not sizes:
            message = "This zip is not a pack: there is no .wonder file in it."
            raise fault("unknown-pack", message, Place(file))
        if len(sizes) > limits.PACK_FILES or max(sizes) > limits.FILE_BYTES:
            message = (
                f"The pack in this zip is past the limit of {limits.PACK_FILES} files"
                f" of {limits.FILE_BYTES:,} bytes each."
            )
            raise fault("limit", message, Place(file))
        if sum(sizes) > limits.PACK_BYTES:
            message = f"The pack in this zip is past the limit of {limits.PACK_BYTES:,} bytes."
            raise fault("limit", message, Place(file))
        return cls(name, files)

    @classmethod
    def at(cls, path: Path) -> "Archive":
        return cls.read(read_bytes(path, MOST_BYTES), str(path))

    def texts(self, root: Path) -> dict[Path, str]:
        """The pack's text files as if they lay in `root`, in the order of a folder's."""
        sources = (path for path, content in self.files.items() if _is_source(path, content))
        paths = sorted(sources, key=lambda path: (_depth(path), path.parts))
        return {root / path: decode(self.files[path], str(root / path)) for path in paths}

    def unpack(self, parent: Path) -> Path:
        """Give a folder in `parent` that holds these files. No folder that is there is changed."""
        stem = _portable(self.name)
        for number in count(1):
            folder = parent / (f"{stem}-{number}" if number > 1 else stem)
            if not os.path.lexists(folder):
                break
            if self._is_in(folder):
                return folder
        staged = temporary_name(parent)
        try:
            _write(self.files, staged, self.name)
            return staged.rename(folder)
        finally:
            shutil.rmtree(staged, ignore_errors=True)

    def _is_in(self, folder: Path) -> bool:
        there = (PurePosixPath(path.relative_to(folder).as_posix()) for path in folder.rglob("*"))
        if any(_is_text(path) and not is_hidden(path) and path not in self.files for path in there):
            return False
        return all(
            (folder / path).is_file() and (folder / path).read_bytes() == content
            for path, content in self.files.items()
        )


def _safe(files: Mapping[str, bytes], place: Place) -> dict[PurePosixPath, bytes]:
    kept: dict[str, tuple[PurePosixPath, bytes]] = {}
    for name, content in files.items():
        path = PurePosixPath(name)
        if PureWindowsPath(name).anchor or ".." in path.parts:
            raise fault("outside", f"{name!r} leads out of the pack's folder.", place)
        if not path.parts or is_hidden(path):
            continue
        if _depth(path) > limits.NESTING or any(map(UNPORTABLE.search, path.parts)):
            raise fault("outside", f"{name[:200]!r} is not a safe name for a file.", place)
        if str(path).casefold() in kept:
            raise fault("duplicate", f"Two files in this zip are called {name!r}.", place)
        kept[str(path).casefold()] = path, content
    return dict(kept.values())


def _write(files: Mapping[PurePosixPath, bytes], folder: Path, name: str) -> None:
    for path, content in files.items():
        try:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
        except OSError as error:
            message = f"{str(path)[:200]!r} cannot be unpacked: {error.strerror}."
            raise fault("unwritable", message, Place(name)) from None


def open_archive(path: Path) -> tuple[Archive, Path]:
    """A zipped pack, and a folder that holds its pictures for as long as this program runs."""
    archive = Archive.at(path)
    others = tuple(item for item in archive.files.items() if not _is_text(item[0]))
    return archive, Path(_scratch(others, str(path)).name) if others else path


@lru_cache(maxsize=32)
def _scratch(
    files: tuple[tuple[PurePosixPath, bytes], ...], name: str
) -> tempfile.TemporaryDirectory[str]:
    scratch = tempfile.TemporaryDirectory(prefix="wondersmith-")
    _write(dict(files), Path(scratch.name), name)
    return scratch


def zipped(program: Program, pack: Pack) -> bytes:
    """`pack` with its pictures, and every pack that it uses and that is not built in."""
    packs = [each for each in program.packs if each in pack.sees and not each.built_in] or [pack]
    files: dict[str, bytes] = {}
    for number, each in enumerate(packs, 1):
        # Numbered, so that `pack` is still the last pack when the zip is opened.
        top = f"{number:02} {each.name}" if len(packs) > 1 else each.name
        files |= {f"{_portable(top)}/{name}": data for name, data in _files(program, each)}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)  # Undated, so that one pack always gives one zip.
            entry.external_attr = (stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    Archive.read(packed.getvalue(), pack.name)  # Never send what the other end would refuse.
    return packed.getvalue()


def _files(program: Program, pack: Pack) -> Iterator[tuple[str, bytes]]:
    assert pack.folder
    paths = [Path(os.path.abspath(file)) for file in pack.files]  # noqa: PTH100 (links stay)
    root = Path(os.path.commonpath([path.parent for path in paths]))
    folders = list(dict.fromkeys(path.parent for path in paths))
    for path, text in zip(paths, pack.files.values(), strict=True):
        # A built-in pack lies in several folders, whose order is not that of their names.
        order = f"{folders.index(path.parent) + 1}-" if pack.built_in and folders[1:] else ""
        yield order + path.relative_to(root).as_posix(), text.encode()
    home = Path(os.path.relpath(Path(pack.place.file).parent, root)) if pack.header else Path()
    folder = pack.folder.resolve()
    extras = [*_pictures(program, pack, folder), *_printed_files(program, pack, folder)]
    for path in dict.fromkeys([*extras, *_notices(pack, folder), *_catalogues(folder)]):
        yield (home / path.relative_to(folder)).as_posix(), read_bytes(path, MOST_BYTES)


def _pictures(program: Program, pack: Pack, folder: Path) -> Iterator[Path]:
    for piece in (part for whole in program.defined for part in whole.walk()):
        place, name = piece.given.get("picture"), piece["picture"].strip()
        if place and name and place.file in pack.files:
            path = Path(os.path.normpath(folder.joinpath(*PureWindowsPath(name).parts)))
            inside = path.is_relative_to(folder) and path.resolve().is_relative_to(folder)
            if not (inside and os.path.isfile(path)):  # noqa: PTH113 (never raises)
                message = f"The picture '{name}' is not in the pack's folder, so it cannot travel."
                raise fault("picture", message, place)
            if is_hidden(path.relative_to(folder)):
                raise fault("picture", f"The picture '{name}' is a hidden file.", place)
            yield path


def _printed_files(program: Program, pack: Pack, folder: Path) -> Iterator[Path]:
    """The booklet, and the icons, symbols and backs that the pack names and that are there."""
    words: list[Effect | Rule | Procedure] = [*program.words, *program.rules, *program.procedures]
    texts = [each.shows for each in words if each.pack is pack]
    for piece in (each for each in program.defined if each.kind.word):
        given = (name for name, place in piece.given.items() if place.file in pack.files)
        texts += [str(piece[name]) for name in given if name in ("shows", "symbol", "back")]
    names = (name.partition(":")[0].strip() for text in texts for name in (text, *text.split()))
    paths = [folder.joinpath(*PureWindowsPath(name).parts) for name in names if "." in name]
    for path in [*paths, *(each for each in folder.glob("*.*") if each.name.lower() == BOOKLET)]:
        path = Path(os.path.normpath(path))
        if os.path.isfile(path) and path.is_relative_to(folder):  # noqa: PTH113 (never raises)
            shown = path.suffix.lower() in _PRINTABLE and not is_hidden(path.relative_to(folder))
            if shown and path.resolve().is_relative_to(folder):
                yield path


def _catalogues(folder: Path) -> list[Path]:
    found = sorted(folder.glob(f"{TRANSLATIONS}/[!.]*.po"))
    return [path for path in found if path.is_file() and path.resolve() == path]


def _notices(pack: Pack, folder: Path) -> list[Path]:
    """A pack that is a single file shares its folder with things that are not its own."""
    if _is_text(PurePosixPath(pack.reference)) or not folder.is_dir():
        return []
    found = (path for path in sorted(folder.iterdir()) if _NOTICES.fullmatch(path.name))
    return [path for path in found if path.is_file() and not path.is_symlink()]


def _portable(name: str) -> str:
    return portable_name(name) or "pack"


def _is_source(path: PurePosixPath, content: bytes) -> bool:
    """Whether a file is a part of the pack's text, and not, say, a Tabletop Simulator object."""
    return _is_text(path) and (path.suffix.lower() != ".json" or is_json_pack(content))


def _is_text(path: PurePosixPath) -> bool:
    return path.suffix.lower() in _TEXTS


def _depth(path: PurePosixPath) -> int:
    return len(path.parts)
