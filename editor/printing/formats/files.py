"""Holds an export's files on disk, since thousands of pictures do not fit in memory."""

import shutil
import tempfile
import weakref
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import BinaryIO


class Files(Mapping[str, bytes]):
    """Files by name, in a temporary folder that lasts as long as this object."""

    def __init__(self) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="wondersmith-"))
        self._paths: dict[str, Path] = {}
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)

    def path(self, name: str) -> Path:
        """Where the file is kept. Asking gives it its place in the order."""
        return self._paths.setdefault(name, self._folder / str(len(self._paths)))

    def create(self, name: str) -> BinaryIO:
        return self.path(name).open("wb")

    def __setitem__(self, name: str, data: bytes) -> None:
        self.path(name).write_bytes(data)

    def __getitem__(self, name: str) -> bytes:
        return self._paths[name].read_bytes()

    def __contains__(self, name: object) -> bool:
        return name in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)
