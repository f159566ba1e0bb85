"""Keeps a designer's own icons, and their booklet's prose, in the pack's folder."""

from itertools import count
from pathlib import Path

from wondersmith.dsl.errors import fault
from wondersmith.dsl.storage.files import read_bytes, read_text, write_atomically
from wondersmith.editor.printing import icon_files
from wondersmith.editor.printing.booklet import prose
from wondersmith.editor.printing.formats.job import slug
from wondersmith.editor.printing.pictures import MOST_BYTES
from wondersmith.editor.workspace.project import Project

_ICONS = "icons"


def _folder(project: Project) -> Path:
    folder = project.drafted().targets[-1].folder
    if project.store.read_only or folder is None:
        raise fault("read-only", "Only a pack of your own can be changed.")
    return folder


def keep_icon(project: Project, name: str, data: bytes) -> str:
    """Store a sound icon where it overwrites no other, and give the name for `shows`."""
    given, folder = Path(name), _folder(project)
    if not icon_files.is_file_name(name):
        raise fault("picture", "An icon is an SVG or a PNG file.")
    icon_files.icon_from(name, data)
    stems = (slug(given.stem) + (f"-{n}" if n > 1 else "") for n in count(1))
    paths = (folder / _ICONS / f"{stem}{given.suffix.lower()}" for stem in stems)
    path = next(p for p in paths if not p.exists() or read_bytes(p, MOST_BYTES) == data)
    if not path.resolve().is_relative_to(folder.resolve()):
        raise fault("outside", f"The folder '{_ICONS}' leads out of the pack.")
    write_atomically(path, data)
    return path.relative_to(folder).as_posix()


def icons(project: Project) -> list[str]:
    """The names of the icons that have been kept."""
    folder = project.drafted().targets[-1].folder
    files = sorted(folder.glob(f"{_ICONS}/[!.]*")) if folder else []
    return [f"{_ICONS}/{path.name}" for path in files if icon_files.is_file_name(path.name)]


def read_prose(project: Project) -> str:
    path = prose.path_of(project.drafted().targets[-1])
    return read_text(path, prose.MOST_BYTES) if path and path.is_file() else ""


def write_prose(project: Project, text: str, seen: str) -> Path | None:
    """Save `text`, which was made from `seen`. Gives the copy of any version that it displaces."""
    _folder(project)
    path = prose.path_of(project.drafted().targets[-1])
    if path is None:
        raise fault("outside", "The booklet's file is a link, and is left as it is.")
    if len(text.encode()) > prose.MOST_BYTES:
        raise fault("limit", f"The text is over the limit of {prose.MOST_BYTES:,} bytes.")
    found, copy = read_prose(project), None
    if found not in (seen, text, ""):
        names = (path.with_name(f"{path.stem} (changed elsewhere {n}).md") for n in count(1))
        copy = next(name for name in names if not name.exists())
        write_atomically(copy, found)
    write_atomically(path, text)
    return copy
