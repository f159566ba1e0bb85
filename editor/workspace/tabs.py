"""What a browser tab is working on, kept on disk so that it outlives a reload and a restart."""

import json
import re
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any

from wondersmith.dsl import cache, limits
from wondersmith.dsl.errors import WondersmithError
from wondersmith.dsl.storage.files import read_bytes, write_atomically

_TABS_KEPT = 200
_MOST_BYTES = 12 * limits.PACK_BYTES


class Tab:
    """A tab's address holds its `id`. `values` are JSON, and nothing in them is part of a pack."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.id = secrets.token_hex(6)
        self.values = values
        self._written = ""

    @classmethod
    def continuing(cls, earlier: str) -> "Tab":
        """It gets an id of its own, so that a tab and its duplicate can go separate ways."""
        values = None
        with suppress(OSError, ValueError, WondersmithError):
            if re.fullmatch(r"[0-9a-f]{12}", earlier):
                values = json.loads(read_bytes(_folder() / f"{earlier}.json", _MOST_BYTES))
        with suppress(OSError):
            newest_first = sorted(_folder().glob("*.json"), key=lambda path: -path.stat().st_mtime)
            for path in newest_first[_TABS_KEPT:]:
                path.unlink()
        return cls(values if isinstance(values, dict) else {})

    def save(self) -> None:
        if (text := json.dumps(self.values)) != self._written:
            with suppress(OSError, WondersmithError):  # It costs only the options, at a reload.
                write_atomically(_folder() / f"{self.id}.json", text)
                self._written = text


def _folder() -> Path:
    return cache.folder().with_name("tabs")
