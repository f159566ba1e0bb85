"""Keeps a designer's own prose for the rules booklet, in the pack's folder."""

from itertools import count
from pathlib import Path

from wondersmith.dsl.errors import fault
from wondersmith.dsl.storage.files import read_text, write_atomically
from wondersmith.editor.printing.booklet import prose
from wondersmith.editor.workspace.project import Project


def read_prose(project: Project) -> str:
    path = prose.path_of(project.drafted().targets[-1])
    return read_text(path, prose.MOST_BYTES) if path and path.is_file() else ""


def write_prose(project: Project, text: str, seen: str) -> Path | None:
    """Save `text`, which was made from `seen`. Gives the copy of any version that it displaces."""
    project.store.require_writable()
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
