"""Finds packs on disk, reads their files, and puts them in layer order."""

from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path

from wondersmith.dsl import limits
from wondersmith.dsl.documents.json_packs import JsonPack
from wondersmith.dsl.errors import Diagnostic, Place, did_you_mean, fault
from wondersmith.dsl.program.pieces import Pack, fold
from wondersmith.dsl.storage import archives
from wondersmith.dsl.storage.files import is_hidden, read_start, read_text
from wondersmith.dsl.storage.formats import require_known_format
from wondersmith.dsl.storage.json_text import is_json_pack
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.parser import parse, parse_built_in

SUFFIXES = (".wonder", ".json")
#: What a pack uses if it has no `pack` line at all.
DEFAULT_USES = "base"
_ROOTS = [Path(str(files(f"wondersmith.{root}"))) for root in ("rules", "cards")]
_RESERVED = _ROOTS[0] / "reserved-names.txt"
_CORE = Path(str(files("wondersmith.dsl.check").joinpath("core.wonder")))


@cache
def built_in_names() -> list[str]:
    return sorted(path.name for path in _ROOTS[0].iterdir() if any(path.glob("*.wonder")))


@cache
def _built_in_files(name: str) -> tuple[Path, list[Path]]:
    """The folder of a built-in pack's pictures, and its files."""
    folders = [root / name for root in _ROOTS if (root / name).is_dir()]
    return folders[-1], [path for folder in folders for path in pack_files(folder)]


@cache
def _built_in_file(path: Path) -> tuple[Path, str]:
    """Its real path and its text. They are ours, so they are UTF-8 and stay as they are."""
    return path.resolve(), read_text(path, encoding="utf-8")


def means_built_in(name: str, folder: Path) -> bool:
    """Whether `name`, given in `folder`, is a built-in pack and not the user's own folder.

    A release that adds a pack must not take its name from somebody who already had it.
    """
    if name.lower() not in built_in_names():
        return False
    own = (path for suffix in SUFFIXES for path in (folder / name).rglob(f"*{suffix}"))
    return _is_reserved(name) or not any(own)


def _is_reserved(name: str) -> bool:
    return name.lower() in _RESERVED.read_text("utf-8").splitlines()


def pack_files(folder: Path) -> list[Path]:
    """A folder's candidate files. Hidden ones, and links that lead out of it, are passed over."""
    found: list[Path] = []
    waiting = [folder]
    while waiting and len(found) <= limits.PACK_FILES:
        for path in waiting.pop().iterdir():
            if is_hidden(path.name):
                continue
            if path.is_dir() and not path.is_symlink():
                waiting.append(path)
            elif path.suffix.lower() in SUFFIXES and path.resolve().is_relative_to(
                folder.resolve()
            ):
                found.append(path)
    if len(found) > limits.PACK_FILES:
        message = f"This folder holds more than the limit of {limits.PACK_FILES} files of packs."
        raise fault("limit", message, Place(str(folder)))
    return sorted(found, key=lambda path: (len(path.parts), path.parts))


class Sources:
    """The packs of one load. `texts` stand in for files, as an editor's unsaved work does."""

    def __init__(self, texts: Mapping[Path, str], tests: bool) -> None:
        self.texts = {path.resolve(): text for path, text in texts.items()}
        self.tests = tests
        self.diagnostics: list[Diagnostic] = []
        self.json_packs: list[JsonPack] = []
        self.core = self._read([_CORE], "core", _CORE.parent, built_in=True)[0]
        self._opened: dict[str, list[Pack]] = {}

    def layers(self, references: Iterable[str | Path]) -> tuple[list[Pack], list[Pack]]:
        """Every pack in layer order, and the ones that were asked for."""
        named = (
            r if isinstance(r, str) and means_built_in(r, Path()) else Path(r) for r in references
        )
        targets = [pack for each in named for pack in self._open(each, tests=self.tests)]
        targets = list(dict.fromkeys(targets))
        self.core.sees = {self.core}
        for pack in targets:
            self._link(pack, targets, [])
        packs = {seen for pack in targets for seen in pack.sees}
        ordered = sorted(packs, key=lambda pack: (pack.depth, fold(pack.name), pack.reference))
        for rank, pack in enumerate(ordered):
            pack.rank = rank
            twin = next(each for each in ordered if fold(each.name) == fold(pack.name))
            if twin is not pack:
                message = f"Another pack is called '{pack.name}' too, at {twin.place}."
                raise fault("duplicate", message, pack.place)
        return ordered, targets

    def _open(self, reference: str | Path, *, tests: bool) -> list[Pack]:
        """A built-in pack is named by a string, and any other by a path."""
        built_in = isinstance(reference, str)
        key = str(reference).lower() if built_in else str(Path(reference).resolve())
        if key not in self._opened:
            packs = self._built_in(key, tests) if built_in else self._own(Path(reference))
            for pack in packs:
                pack.reference = key
            self._opened[key] = packs
        return self._opened[key]

    def _built_in(self, name: str, tests: bool) -> list[Pack]:
        folder, paths = _built_in_files(name)
        paths = [path for path in paths if tests or path.parent.name != "tests"]
        return self._read(paths, name, folder, built_in=True)

    def _own(self, path: Path) -> list[Pack]:
        place, resolved = Place(str(path)), path.resolve()
        if path.suffix.lower() == archives.SUFFIX and path.is_file():
            return self._zipped(path)
        unsaved = [path / p.relative_to(resolved) for p in self.texts if resolved in p.parents]
        if path.is_dir() or unsaved:
            try:
                paths = pack_files(path) if path.is_dir() else []
            except OSError as error:
                raise fault("unreadable", f"It cannot be read: {error.strerror}.", place) from None
            paths += [each for each in unsaved if each not in paths]
            return self._read(paths, resolved.name, path, in_folder=True)
        if not path.exists() and resolved not in self.texts:
            names = built_in_names()
            hint = did_you_mean(str(path), names) or f" The built-in packs are: {', '.join(names)}."
            raise fault("unknown-pack", f"There is no such pack, file or folder.{hint}", place)
        if path.suffix.lower() not in SUFFIXES:
            message = "A pack is a .wonder or .json file, or a folder or .zip of them."
            raise fault("unknown-pack", message, place)
        return self._read([path], path.stem, path.parent)

    def _zipped(self, path: Path) -> list[Pack]:
        archive, pictures = archives.open_archive(path)
        texts = archive.texts(path)
        self.texts = {file.resolve(): text for file, text in texts.items()} | self.texts
        packs = self._read(list(texts), archive.name, path, in_folder=True)
        for pack in packs:
            pack.folder = pictures / (pack.folder or path).relative_to(path)
        return packs

    def _read(
        self,
        paths: list[Path],
        name: str,
        folder: Path,
        *,
        built_in: bool = False,
        in_folder: bool = False,
    ) -> list[Pack]:
        """One pack for each name in a `pack` line. A file without one joins the nearest."""
        read, size = [], 0
        for path in paths:
            real, text = _built_in_file(path) if built_in else (path.resolve(), None)
            text = self.texts.get(real, text)
            if in_folder and path.suffix.lower() == ".json" and not _is_json_pack(path, text):
                continue
            text = read_text(path) if text is None else text
            if (size := size + len(text)) > limits.PACK_BYTES:
                message = f"This pack is larger than the limit of {limits.PACK_BYTES:,} bytes."
                raise fault("limit", message, Place(str(folder)))
            read.append((path, text, self._lines(path, text, built_in)))
        if not read:
            raise fault("unknown-pack", "There is no .wonder file here.", Place(str(folder)))
        packs: dict[str, Pack] = {}
        homes: dict[Path, Pack] = {}
        for path, _, lines in read:
            if header := _header(lines):
                title = _title(header)
                home = folder if built_in else path.parent
                new = Pack(title, header.place, "", built_in, home, header=header)
                homes[path] = packs.setdefault(fold(title), new)
                homes.setdefault(path.parent, homes[path])
        for path, text, lines in read:
            pack = next((homes[near] for near in (path, *path.parents) if near in homes), None)
            if pack is None:
                nameless = Pack(name, Place(str(path)), "", built_in, folder)
                pack = next(iter(packs.values())) if len(packs) == 1 else nameless
                pack = packs.setdefault(fold(pack.name), pack)
            pack.files[str(path)] = text
            pack.lines += lines
        return list(packs.values())

    def _lines(self, path: Path, text: str, built_in: bool) -> list[tree.Line]:
        if path.suffix.lower() == ".json":
            document = JsonPack.read(text, str(path))
            self.json_packs.append(document)
            parsed = document.parsed
        else:
            parsed = (parse_built_in if built_in else parse)(text, str(path))
        self.diagnostics += parsed.diagnostics
        return parsed.lines

    def _link(self, pack: Pack, targets: list[Pack], trail: list[Pack]) -> None:
        if pack.sees:
            return
        for name, place in _uses(pack):
            for used in self._find(name, place, pack, targets):
                if used in (*trail, pack):
                    chain = [*trail, pack, used]
                    cycle = " uses ".join(f"'{each.name}'" for each in chain[chain.index(used) :])
                    raise fault(
                        "cycle", f"Packs cannot use each other in a circle: {cycle}.", place
                    )
                if len(trail) > limits.NESTING:
                    raise fault("limit", f"Packs use packs more than {limits.NESTING} deep.", place)
                self._link(used, targets, [*trail, pack])
                pack.uses.append(used)
        pack.sees = {pack, self.core}.union(*(used.sees for used in pack.uses))
        pack.depth = 1 + max((used.depth for used in pack.uses), default=0)

    def _find(self, name: str, place: Place, user: Pack, targets: list[Pack]) -> list[Pack]:
        """A pack given with this one, a built-in pack, or a file in this pack's own folder."""
        if user.built_in:
            return self._open(name, tests=False)
        for pack in targets:
            if (
                fold(name) in (fold(pack.name), fold(Path(pack.reference).stem))
                and pack is not user
            ):
                return [pack]
        beside = _file_beside(name, user, self.texts)
        is_own = beside and str(beside) not in user.files and not _is_reserved(name)
        if name.lower() in built_in_names() and not is_own:
            return self._open(name.lower(), tests=False)
        if fold(name) == fold(user.name):
            return [user]
        if beside:
            return self._open(beside, tests=False)
        known = [*built_in_names(), *(pack.name for pack in targets if pack is not user)]
        hint = did_you_mean(name, known) or " If it is yours, name it on the command line too."
        raise fault("unknown-pack", f"There is no pack '{name}'.{hint}", place)


def _is_json_pack(path: Path, text: str | None) -> bool:
    """Other JSON in a pack's folder may be of any size, so only the start of it is read."""
    return is_json_pack(read_start(path, limits.FILE_BYTES) if text is None else text)


def _file_beside(name: str, user: Pack, texts: Mapping[Path, str]) -> Path | None:
    if user.folder and Path(name).name == name and "\\" not in name:
        for path in (user.folder / f"{name}{suffix}" for suffix in ("", *SUFFIXES)):
            inside = path.resolve().parent == user.folder.resolve()
            exists = path.is_file() or path.resolve() in texts
            if inside and path.suffix.lower() in SUFFIXES and exists:
                return path
    return None


def _header(lines: list[tree.Line]) -> tree.Line | None:
    headers = [line for line in lines if line.word == "pack"]
    if len(headers) > 1:
        raise fault("duplicate", "A file has only one 'pack' line.", headers[1].place)
    return headers[0] if headers else None


def _title(header: tree.Line) -> str:
    match header.node:
        case tree.Command(value=tree.Text(value=name), phrases=()) if name.strip():
            return name.strip()
    raise fault(
        "syntax", 'A pack starts with its name in quotation marks: pack "Name".', header.place
    )


def _uses(pack: Pack) -> list[tuple[str, Place]]:
    if pack.header is None:
        return [(DEFAULT_USES, pack.place)]
    used = []
    for line in (child for each in pack.lines if each.word == "pack" for child in each.children):
        match line.node:
            case tree.Field(name=tree.Name(key="uses"), value=value):
                tags = [tag for tag in tree.listed(value) if isinstance(tag, tree.Text)]
                used += [(tag.value, line.locate(tag.at)) for tag in tags]
            case tree.Field(name=tree.Name(key="format"), value=tree.Number(value=version)):
                require_known_format(version, line.place)
            case tree.Field(name=name) if did_you_mean(name.key, ["uses"]):
                message = f"A pack has no field '{name.written}'. Did you mean 'uses'?"
                raise fault("unknown-name", message, line.place)
            case tree.Broken() | tree.Command() if line.text.lower().startswith("use"):
                message = "This line is written with a colon and commas: uses: first, second."
                raise fault("syntax", message, line.place)
    return used
