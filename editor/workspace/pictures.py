"""Takes a designer's picture into the pack's folder."""

from itertools import count
from pathlib import Path

from wondersmith.dsl.errors import fault
from wondersmith.dsl.storage.files import read_bytes, write_atomically
from wondersmith.editor.printing.formats.job import slug
from wondersmith.editor.printing.pictures import MOST_BYTES
from wondersmith.editor.workspace.project import Project

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif")
MOST_MEGABYTES = MOST_BYTES // 1_000_000


def keep(project: Project, name: str, data: bytes) -> str:
    """Store it under a safe name that overwrites no other picture, and return that name."""
    given, folder = Path(name), project.drafted().targets[-1].folder
    if project.store.read_only or folder is None or given.suffix.lower() not in SUFFIXES:
        raise fault("picture", "A picture is a PNG, JPEG, WebP or GIF file, in a pack of your own.")
    stems = (slug(given.stem) + (f"-{n}" if n > 1 else "") for n in count(1))
    paths = (folder / "pictures" / f"{stem}{given.suffix.lower()}" for stem in stems)
    path = next(p for p in paths if not p.exists() or read_bytes(p, MOST_BYTES) == data)
    if not path.resolve().is_relative_to(folder.resolve()):
        raise fault("outside", "The folder 'pictures' leads out of the pack.")
    write_atomically(path, data)
    return path.relative_to(folder).as_posix()
