"""Starts a new pack."""

import re
from importlib.resources import files
from pathlib import Path

from wondersmith.dsl.errors import Place, fault
from wondersmith.dsl.program.pieces import fold
from wondersmith.dsl.sources import built_in_names, pack_files
from wondersmith.dsl.storage.files import write_atomically
from wondersmith.dsl.syntax.builder import quote


def start_pack(folder: Path) -> list[Path]:
    """Write a card, a wonder and their tests into a folder that holds no pack yet."""
    place, file = Place(str(folder)), folder / "pack.wonder"
    if folder.exists() and not folder.is_dir():
        raise fault("would-overwrite", "This is a file. Name a folder for the pack.", place)
    packs = [p for p in pack_files(folder) if p.suffix != ".json"] if folder.exists() else []
    if packs or file.is_symlink() or file.exists():
        message = "This folder already holds a pack, so it is left alone. Choose another name."
        raise fault("would-overwrite", message, place)
    text = files(__name__).joinpath("pack.wonder").read_text(encoding="utf-8")
    write_atomically(file, text.replace('"My Pack"', quote(_title(folder)), 1))
    return [file]


def reference_to(folder: Path) -> str:
    """How to name the folder as a pack, without its being taken for a built-in one."""
    return f"./{folder}" if str(folder).lower() in built_in_names() else str(folder)


def _title(folder: Path) -> str:
    words = re.findall(r"[^\W_]+(?:'[^\W_]+)?", folder.resolve().name) or ["My", "Pack"]
    title = " ".join(word[0].upper() + word[1:] for word in words)
    taken = {fold(name.replace("-", " ")) for name in (*built_in_names(), "core")}
    return f"My {title}" if fold(title) in taken else title
