"""Writes pieces in one of the formats, as bytes to download or as files on disk."""

import tempfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple

from wondersmith.dsl.errors import Diagnostic, Place, WondersmithError, fault
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.storage.files import write_atomically
from wondersmith.editor.printing import reading, selection
from wondersmith.editor.printing.booklet import composing
from wondersmith.editor.printing.face import Face
from wondersmith.editor.printing.formats import gallery, images, pdf, tabletop
from wondersmith.editor.printing.formats.job import Files, Job, Options, slug
from wondersmith.editor.printing.languages import Translations
from wondersmith.editor.printing.styling import styling

Format = Literal["pdf", "png", "svg", "tts", "html"]

_WRITERS: dict[Format, Callable[[Job], None]] = {
    "pdf": pdf.write,
    "png": images.write_png,
    "svg": images.write_svg,
    "tts": tabletop.write,
    "html": gallery.write,
}
_DOCUMENTS = {"pdf": "application/pdf", "html": "text/html"}
_SUFFIXES: dict[str, Format] = {
    ".pdf": "pdf",
    ".png": "png",
    ".svg": "svg",
    ".html": "html",
    ".htm": "html",
}


class Download(NamedTuple):
    name: str
    data: bytes
    media_type: str


@dataclass(frozen=True)
class Export:
    format: Format
    title: str
    #: By file name. No name holds a folder.
    files: Files
    warnings: list[Diagnostic]

    def download(self) -> Download:
        """One file: the PDF or the web page itself, or a zip of the pictures."""
        if self.format in _DOCUMENTS:
            [(name, data)] = self.files.items()
            return Download(name, data, _DOCUMENTS[self.format])
        with self._zipped() as packed:
            name = f"{slug(self.title)}-{self.format}.zip"
            return Download(name, packed.read(), "application/zip")

    @contextmanager
    def _zipped(self) -> Iterator[BinaryIO]:
        with tempfile.TemporaryFile() as packed:
            with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
                for name in self.files:
                    archive.write(self.files.path(name), name)
            packed.seek(0)
            yield packed

    def save(self, path: Path) -> list[Path]:
        """Write to a file, a `.zip` or a folder, and give the paths written."""
        try:
            if path.suffix.lower() == ".zip" and not path.is_dir():
                with self._zipped() as packed:
                    write_atomically(path, packed)
                return [path]
            targets = self._targets(path)
            for target, name in targets.items():
                with self.files.path(name).open("rb") as file:
                    write_atomically(target, file)
        except OSError as error:
            message = f"This cannot be written: {error.strerror}."
            raise fault("unwritable", message, Place(str(path))) from None
        return list(targets)

    def _targets(self, path: Path) -> dict[Path, str]:
        place, claimed = Place(str(path)), format_of(path)
        if not path.is_dir():
            if claimed != self.format and (claimed or path.exists()):
                message = (
                    f"This is not a place for {self.format.upper()} output. Give another name."
                )
                raise fault("output", message, place)
            if claimed and len(self.files) > 1:
                message = f"There are {len(self.files)} files to write. Name a folder or a .zip."
                raise fault("output", message, place)
            if claimed or self.format in _DOCUMENTS:
                return {path: next(iter(self.files))}
        return {path / name: name for name in self.files}


def format_of(path: Path) -> Format | None:
    """The format that a file's name stands for."""
    return _SUFFIXES.get(path.suffix.lower())


def _by_deck(faces: list[Face]) -> list[Face]:
    kinds = list(dict.fromkeys(face.kind for face in faces))
    return sorted(faces, key=lambda face: (kinds.index(face.kind), face.deck, face.tier))


def export(
    program: Program,
    format: Format = "pdf",
    options: Options | None = None,
    pieces: Sequence[Piece] | None = None,
) -> Export:
    """Draw `pieces`, by default those of the last pack. Raises WondersmithError."""
    program.require_sound()
    options = options or Options()
    return _translated(program, options, lambda: _export(program, format, options, pieces))


def _translated(program: Program, options: Options, make: Callable[[], Export]) -> Export:
    translations = Translations(program, options.language)
    with translations.in_use():
        made = make()
    return replace(made, warnings=[*made.warnings, *translations.warnings()])


def _export(
    program: Program, format: Format, options: Options, pieces: Sequence[Piece] | None
) -> Export:
    pack = program.targets[-1]
    boxed = options.booklet or (format == "html" and pieces is None)
    whole = selection.box_pieces(program) if boxed else selection.pieces(program)
    chosen = whole if pieces is None else list(pieces)
    wanted = dict.fromkeys([*chosen, *(whole if boxed else ())])
    read = {piece: reading.read(program, piece) for piece in wanted}
    faces = _by_deck([read[piece] for piece in chosen])
    if errors := [d for face in faces for d in face.diagnostics(()) if d.severity == "error"]:
        raise WondersmithError(*dict.fromkeys(errors))
    job = Job(pack.name, pack.about, faces, options, palette=styling(program).palette)
    if boxed:
        job.booklet = composing.compose(program, _by_deck([read[piece] for piece in whole]))
        job.title = selection.box_name(program)
        job.warnings |= dict.fromkeys(job.booklet.warnings)
    elif format == "html":
        job.notes = composing.notes(program, faces)
    if options.legend:
        job.legend = selection.new_icons(program, faces)
    if not job.copies():
        raise fault("nothing-to-print", _why_nothing(job), pack.place)
    try:
        _WRITERS[format](job)
    except OSError as error:
        message = f"The temporary folder cannot be written to: {error.strerror}."
        raise fault("unwritable", message) from None
    return Export(format, job.title, job.files, list(job.warnings))


def export_booklet(
    program: Program, format: Literal["pdf", "html"] = "pdf", options: Options | None = None
) -> Export:
    """The rules booklet alone. Raises WondersmithError."""
    program.require_sound()
    options = replace(options or Options(), backs=False, legend=False)
    return _translated(program, options, lambda: _export_booklet(program, format, options))


def _export_booklet(program: Program, format: Format, options: Options) -> Export:
    faces = _by_deck([reading.read(program, piece) for piece in selection.box_pieces(program)])
    booklet = replace(composing.compose(program, faces), extras=[])
    if format == "html":
        booklet.rules += booklet.pieces
    about, palette = program.targets[-1].about, styling(program).palette
    job = Job(booklet.title, about, [], options, booklet=booklet, palette=palette)
    _WRITERS[format](job)
    return Export(format, job.title, job.files, booklet.warnings)


def _why_nothing(job: Job) -> str:
    if job.faces and job.options.players:
        return f"None of these pieces is used in a game of {job.options.players} players."
    return f"'{job.title}' has no pieces to print."
