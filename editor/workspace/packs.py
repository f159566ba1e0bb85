"""Finds and starts packs, and edits the block that opens one."""

from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

from wondersmith.dsl.documents.pieces import INDENT
from wondersmith.dsl.errors import Place, fault
from wondersmith.dsl.loader import inspect
from wondersmith.dsl.sources import DEFAULT_USES, SUFFIXES, built_in_names, means_built_in
from wondersmith.dsl.storage import archives
from wondersmith.dsl.storage.files import is_hidden, write_atomically
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.builder import quote
from wondersmith.dsl.syntax.lines import split_lines
from wondersmith.editor.printing.formats.job import slug
from wondersmith.editor.workspace.project import Outcome, Project, own_texts

_FIRST_FILE = "pack.wonder"


def nearby(folder: Path) -> list[Path]:
    """The packs that lie directly in a folder."""
    visible = [path for path in sorted(folder.iterdir()) if not is_hidden(path.name)]
    return [path for path in visible if path.suffix == ".wonder" or any(path.glob("*.wonder"))]


def find(reference: str) -> str:
    """What opens a pack that is there. A zip is unpacked beside itself."""
    path, place = Path(reference).expanduser(), Place(reference)
    if means_built_in(reference, Path()):
        return reference.lower()
    if path.suffix.lower() == archives.SUFFIX and not path.is_dir():
        return str(archives.Archive.at(path).unpack(path.resolve().parent))
    if not path.exists():
        raise fault("unknown-pack", "There is no such file or folder.", place)
    if path.is_file() and path.suffix.lower() not in SUFFIXES:
        message = "A pack is a .wonder or .json file, or a folder or .zip of them."
        raise fault("unknown-pack", message, place)
    if not Project(str(path)).store.names():
        raise fault("unknown-pack", "This folder holds no pack. 'Start a pack' makes one.", place)
    return str(path.resolve())


def prepare(reference: str) -> str:
    """As `find`, but where there is nothing yet, a pack is started."""
    path = Path(reference).expanduser()
    can_start = path.is_dir() or not (path.exists() or path.suffix.lower() in (".json", ".zip"))
    if can_start and not means_built_in(reference, Path()) and not Project(str(path)).store.names():
        name = path.resolve().stem.replace("-", " ").replace("_", " ").strip().capitalize()
        name = f"My {name}" if name.lower().replace(" ", "-") in built_in_names() else name
        file = path if path.suffix.lower() == ".wonder" else path / _FIRST_FILE
        write_atomically(file, _header(name or "My pack", [DEFAULT_USES]))
    return find(reference)


def create(folder: Path, name: str, uses: Sequence[str]) -> Path:
    """Start a pack in a new folder inside `folder`. Nothing is written if it could not load."""
    stem = slug(name)
    paths = (folder / (f"{stem}-{n}" if n > 1 else stem) for n in count(1))
    path = next(path for path in paths if not path.exists())
    text = _header(name.strip(), uses)
    inspect([path], {path / _FIRST_FILE: text}).require_sound()
    write_atomically(path / _FIRST_FILE, text)
    return path


def add_file(project: Project, title: str) -> Path:
    """Start a file, named after `title`. One that is already there is left as it is."""
    name = f"{slug(title.removesuffix('.wonder'))}.wonder"
    if name not in project.store.names():
        project.append(name, f"# {' '.join(title.split())}\n", label=f"Started {name}")
    return project.store.locate(name)


def describe(project: Project, name: str, uses: Sequence[str], about: Mapping[str, str]) -> Outcome:
    """Set the pack's name, what it uses and who made it. Only the lines that differ change."""
    program = project.drafted()
    pack, seen = program.targets[-1], own_texts(program)
    project.wonder_file(pack.place)
    values = {k: quote(v) if v else "" for k, v in about.items() if v != pack.about.get(k, "")}
    if list(uses) != [used.name for used in pack.uses]:
        values = {"uses": _uses(uses), **values}
    text, header = seen[pack.place.file], pack.header
    if header is None:
        rows = [f"{INDENT}{key}: {value}\n" for key, value in values.items() if key != "uses"]
        text = f"{_header(name, uses)}{''.join(rows)}\n{text}"
    else:
        text = _revised(text, header, f"pack {quote(name)}" if name != pack.name else "", values)
    # Packs that do not go together fail in their own files, where no draft could be mended.
    errors = project.new_errors(project.preview({pack.place.file: text}), lambda: program)
    if theirs := [error for error in errors if not project.name_of(error.place)]:
        raise fault(theirs[0].code, theirs[0].message)
    return project.apply({pack.place.file: text}, seen=seen, label="Changed the pack's details")


def _revised(text: str, header: tree.Line, heading: str, values: dict[str, str]) -> str:
    rows = text.split("\n")
    comments = {raw.number: raw.comments[0] for raw in split_lines(text)}
    margin = INDENT
    changes = {(header.place.line, header.place.line): heading} if heading else {}
    for line in header.children:
        margin = rows[line.place.line - 1].removesuffix(rows[line.place.line - 1].lstrip())
        key = line.node.name.key if isinstance(line.node, tree.Field) else ""
        if (value := values.pop("licence" if key == "license" else key, None)) is not None:
            changes[line.place.line, line.last_line] = f"{margin}{key}: {value}" if value else ""
    added = [f"{margin}{key}: {value}" for key, value in values.items() if value]
    rows[header.last_line : header.last_line] = added
    for (first, last), row in sorted(changes.items(), reverse=True):
        kept = "  ".join(filter(None, [row, comments[first]]))
        rows[first - 1 : last] = [kept] if kept else []
    return "\n".join(rows)


def _header(name: str, uses: Sequence[str]) -> str:
    return f"pack {quote(name)}\n" + (f"{INDENT}uses: {_uses(uses)}\n" if uses else "")


def _uses(names: Sequence[str]) -> str:
    return ", ".join(name if name in built_in_names() else quote(name) for name in names)
