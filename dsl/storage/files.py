"""Reads text as people really save it, and writes files whole or not at all."""

import codecs
import os
import shutil
import tempfile
from pathlib import Path
from typing import BinaryIO

from wondersmith.dsl import limits
from wondersmith.dsl.errors import Place, fault

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path, most: int = limits.FILE_BYTES) -> bytes:
    """The content of a file of at most `most` bytes."""
    place = Place(str(path))
    try:
        if path.is_dir():
            raise fault("unreadable", "This is a folder, and a file is needed.", place)
        with path.open("rb") as file:
            data = file.read(most + 1)
    except FileNotFoundError:
        raise fault("unreadable", "There is no such file.", place) from None
    except OSError as error:
        raise fault("unreadable", f"The file cannot be read: {error.strerror}.", place) from None
    if len(data) > most:
        raise fault("limit", f"The file is larger than the limit of {most:,} bytes.", place)
    return data


def decode(data: bytes, file: str) -> str:
    """Text from UTF-8, UTF-16 or Windows' Western code page, with plain line ends."""
    try:
        text = data.decode(_encoding(data))
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise fault("not-text", "This is not a text file. Save it as plain UTF-8.", Place(file))
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if b"\0" in data[:2]:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        data.decode()
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


def read_text(path: Path, most: int = limits.FILE_BYTES) -> str:
    return decode(read_bytes(path, most), str(path))


def write_atomically(path: Path, content: str | bytes | BinaryIO) -> None:
    """Replace `path` in one step, so that a crash leaves the old file or the new one."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".saving-") as folder:
        draft = Path(folder, path.name)
        with draft.open("wb") as file:
            if isinstance(content, str | bytes):
                file.write(content.encode() if isinstance(content, str) else content)
            else:
                shutil.copyfileobj(content, file)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
