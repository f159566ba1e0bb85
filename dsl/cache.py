"""Keeps the results of long work in the user's cache folder. Losing one costs only time."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

#: Past either limit, the entries of a section that have gone unused for longest are dropped.
MOST_BYTES, MOST_ENTRIES = 40_000_000, 500


def folder(section: str = "playtest") -> Path:
    chosen = os.environ.get("WONDERSMITH_CACHE")
    return (Path(chosen) if chosen else user_cache_path("wondersmith")) / section


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:24]


def read(key: str, section: str = "playtest") -> Any:
    """What was kept under `key`; None if nothing was, or it has been damaged since."""
    path = folder(section) / f"{key}.json"
    try:
        with path.open("rb") as file:
            entry = json.loads(file.read(MOST_BYTES))
        if entry["check"] != digest(entry["value"]):
            return None
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return None
    with suppress(OSError):
        os.utime(path)
    return entry["value"]


def write(key: str, value: object, section: str = "playtest") -> None:
    """A folder that cannot be written to is no fault: the work will just be done again."""
    with suppress(OSError):
        entry = {"check": digest(value), "value": value}
        folder(section).mkdir(parents=True, exist_ok=True)
        # A file that is only half written fails its check, so it need not be replaced in one step.
        (folder(section) / f"{key}.json").write_text(json.dumps(entry, separators=(",", ":")))
        entries = [(path.stat(), path) for path in folder(section).glob("*.json")]
        size = 0
        for at, (stat, path) in enumerate(sorted(entries, key=lambda e: -e[0].st_mtime_ns)):
            size += stat.st_size
            if size > MOST_BYTES or at >= MOST_ENTRIES:
                path.unlink()
