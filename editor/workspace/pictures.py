"""Takes a designer's pictures and icons into the pack's folder."""

from itertools import count
from pathlib import Path

from wondersmith.dsl.errors import Place, fault
from wondersmith.dsl.storage.files import read_bytes, write_atomically
from wondersmith.editor.printing import icon_files
from wondersmith.editor.printing.formats.job import slug
from wondersmith.editor.printing.pictures import MOST_BYTES, decode, reported_at
from wondersmith.editor.workspace.project import Project

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif")
MOST_MEGABYTES = MOST_BYTES // 1_000_000
_ICONS = "icons"
_TRIAL_PIXELS = 64


def keep(project: Project, name: str, data: bytes) -> str:
    """Store a sound picture where it overwrites no other, and give the name for `picture`."""
    if Path(name).suffix.lower() not in SUFFIXES:
        raise fault("picture", "A picture is a PNG, JPEG, WebP or GIF file.")
    with reported_at("file", name, Place("")):
        decode(data, _TRIAL_PIXELS)
    return _store(project, "pictures", Path(name), data)


def keep_icon(project: Project, name: str, data: bytes) -> str:
    """As `keep`, for `shows`."""
    if not icon_files.is_file_name(name):
        raise fault("picture", "An icon is an SVG or a PNG file.")
    icon_files.icon_from(name, data)
    return _store(project, _ICONS, Path(name), data)


def icons(project: Project) -> list[str]:
    """The names of the icons that have been kept."""
    files = sorted(project.store.folder.glob(f"{_ICONS}/[!.]*"))
    return [f"{_ICONS}/{path.name}" for path in files if icon_files.is_file_name(path.name)]


def _store(project: Project, subfolder: str, given: Path, data: bytes) -> str:
    project.store.require_writable()
    folder = project.store.folder
    stems = (slug(given.stem) + (f"-{n}" if n > 1 else "") for n in count(1))
    paths = (folder / subfolder / f"{stem}{given.suffix.lower()}" for stem in stems)
    path = next(p for p in paths if not p.exists() or read_bytes(p, MOST_BYTES) == data)
    if not path.resolve().is_relative_to(folder):
        raise fault("outside", f"The folder '{subfolder}' leads out of the pack.")
    write_atomically(path, data)
    return path.relative_to(folder).as_posix()
