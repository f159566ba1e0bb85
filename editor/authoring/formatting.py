"""Formats files, with the standard spellings of whichever pack each belongs to."""

from collections.abc import Iterable
from pathlib import Path

from wondersmith.dsl.errors import Place, fault
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.sources import pack_files
from wondersmith.dsl.storage.files import decode, read_bytes, with_line_ends_of
from wondersmith.dsl.syntax.formatter import format_text
from wondersmith.editor.authoring import homes


def files_in(paths: Iterable[Path]) -> list[Path]:
    """The .wonder files that these files and folders stand for, each once."""
    files: dict[Path, Path] = {}
    for path in paths:
        found = [
            file
            for file in (pack_files(path) if path.is_dir() else [path])
            if file.suffix.lower() == ".wonder"
        ]
        if not path.exists():
            raise fault("unreadable", "There is no such file or folder.", Place(str(path)))
        if not found:
            message = "Only .wonder files are formatted, and there is none here."
            raise fault("unknown-pack", message, Place(str(path)))
        for file in found:
            files.setdefault(file.resolve(), file)
    return list(files.values())


class Formatter:
    """Formats any number of files, loading each of their packs once."""

    def __init__(self) -> None:
        self._programs: dict[Path, Program] = {}

    def revised(self, file: Path) -> str | None:
        """The file's standard text, or None if that is what it holds."""
        data, resolved = read_bytes(file), file.resolve()
        if resolved not in self._programs:
            program = homes.load(resolved, {})
            mates = {resolved, *homes.pack_mates(program, resolved)}
            self._programs |= dict.fromkeys(mates, program)
        text = formatted(decode(data, str(file)), file, self._programs[resolved])
        text = with_line_ends_of(file, text)
        return None if text.encode() == data else text


def formatted(text: str, file: Path, program: Program) -> str:
    """A pack with errors gives no spellings, since its names may have been misread."""
    respelt = {} if program.errors else program.respelt
    own = (each for name, each in respelt.items() if Path(name).resolve() == file.resolve())
    return format_text(text, str(file), next(own, None))
