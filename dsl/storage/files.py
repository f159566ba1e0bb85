"""Reads text as people really save it, and writes files whole or not at all."""

import errno
import os
import re
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePath
from typing import BinaryIO

from wondersmith.dsl import limits
from wondersmith.dsl.errors import Place, fault

Content = str | bytes | BinaryIO

#: What Windows and old Macs save text in when they do not use Unicode.
CODE_PAGES = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1254": "Turkish",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1257": "Baltic",
    "mac-roman": "Macintosh",
}
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
UNPORTABLE = re.compile(r'[\x00-\x1f<>:"|?*\\/]')
_WINDOWS_DEVICE = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d)(?= *(\.|$))", re.IGNORECASE)


def is_hidden(path: PurePath | str) -> bool:
    """Whether a path inside a pack's folder is no part of it: `.git`, `__MACOSX`, a lock file."""
    return any(part.startswith((".", "__", "~$")) for part in PurePath(path).parts)


def portable_name(name: str) -> str:
    """`name` as every system can give it to a file or a folder. It may come out empty."""
    return _WINDOWS_DEVICE.sub(r"\1_", UNPORTABLE.sub("-", name)[:60].strip(" ._~"))


def read_bytes(path: Path, most: int = limits.FILE_BYTES) -> bytes:
    """The content of a file of at most `most` bytes."""
    data = read_start(path, most + 1)
    if len(data) > most:
        message = f"The file is larger than the limit of {most:,} bytes."
        raise fault("limit", message, Place(str(path)))
    return data


def read_start(path: Path, size: int) -> bytes:
    """The first `size` bytes of a file."""
    place = Place(str(path))
    try:
        if path.is_dir():
            raise fault("unreadable", "This is a folder, and a file is needed.", place)
        with path.open("rb") as file:
            return file.read(size)
    except FileNotFoundError:
        raise fault("unreadable", "There is no such file.", place) from None
    except OSError as error:
        raise fault("unreadable", f"The file cannot be read: {error.strerror}.", place) from None


def encoding_of(data: bytes, code_pages: tuple[str, ...] = tuple(CODE_PAGES)) -> str:
    """The codec that fits `data` best, or "" if it is not text."""
    import chardet  # Slow to start, and the built-in packs have no need of it.

    found = chardet.detect(
        data,
        include_encodings=[*_UNICODE, *code_pages],
        max_bytes=len(data) + 1,
        compat_names=False,
        no_match_encoding=None,
    )
    return found["encoding"] or ""


def decode(data: bytes, file: str, encoding: str = "") -> str:
    """The text of a file, with plain line ends. `encoding` overrules detection."""
    try:
        text = data.decode(encoding or encoding_of(data))
    except (LookupError, ValueError):
        message = "This is not a text file. Save it as plain UTF-8."
        if encoding:
            message = f"This cannot be read as '{encoding}'. Try utf-8, {', '.join(CODE_PAGES)}."
        raise fault("not-text", message, Place(file)) from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, most: int = limits.FILE_BYTES, encoding: str = "") -> str:
    return decode(read_bytes(path, most), str(path), encoding)


def with_line_ends_of(path: Path, text: str) -> str:
    """`text` with Windows' line ends, if that is what the file at `path` has."""
    windows = path.is_file() and b"\r\n" in read_start(path, limits.FILE_BYTES)
    return text.replace("\n", "\r\n") if windows else text


def write_atomically(path: Path, content: Content) -> None:
    """Replace `path` in one step, so that a crash leaves the old file or the new one."""
    write_together({path: content})


def write_together(contents: Mapping[Path, Content]) -> None:
    """Replace all of these files or none. An OSError names the one that cannot be written."""
    with ExitStack() as cleanup, ExitStack() as rollback:
        # Everything that needs room on the disk is done before any file is replaced.
        staged: list[tuple[Path, Path, Path | None]] = []
        for number, (path, content) in enumerate(contents.items(), 1):
            with _blaming(path):
                needs_backup = number < len(contents) and path.exists()
                backup = _write_beside(path, path.read_bytes(), cleanup) if needs_backup else None
                staged.append((path, _write_beside(path, content, cleanup), backup))
        for path, new, backup in staged:
            target = path.resolve()
            with _blaming(path, " If it is open in another program, such as Excel, close it"):
                new.replace(target)
            if backup:
                rollback.callback(backup.replace, target)
            else:
                rollback.callback(target.unlink)
        rollback.pop_all()


def temporary_name(folder: Path) -> Path:
    """A hidden path in `folder`. What `tempfile` makes is its owner's alone, even once moved."""
    return folder / f".saving-{secrets.token_hex(6)}"


def _write_beside(path: Path, content: Content, cleanup: ExitStack) -> Path:
    """A complete file beside `path`, ready to take its place."""
    path = path.resolve()
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "The file is read-only")
    path.parent.mkdir(parents=True, exist_ok=True)
    staged = temporary_name(path.parent)
    with staged.open("xb") as file:
        cleanup.callback(staged.unlink, missing_ok=True)
        if isinstance(content, str | bytes):
            file.write(content.encode() if isinstance(content, str) else content)
        else:
            shutil.copyfileobj(content, file)
        file.flush()
        os.fsync(file.fileno())
    with suppress(FileNotFoundError):
        shutil.copymode(path, staged)
    return staged


@contextmanager
def _blaming(path: Path, if_denied: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = f".{if_denied}" if if_denied and isinstance(error, PermissionError) else ""
        raise OSError(error.errno, f"{error.strerror or error}{advice}", str(path)) from None
