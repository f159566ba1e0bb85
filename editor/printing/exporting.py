"""Writes pieces in one of the formats, as bytes to download or as files on disk."""

import io
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from wondersmith.dsl.errors import Diagnostic, Place, WondersmithError, fault
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.storage.files import write_atomically
from wondersmith.editor.printing import reading, selection
from wondersmith.editor.printing.face import Face
from wondersmith.editor.printing.formats import gallery, images, pdf, tabletop
from wondersmith.editor.printing.formats.job import Job, Options, slug

Format = Literal["pdf", "png", "svg", "tts", "html"]

_WRITERS: dict[Format, Callable[[Job], dict[str, bytes]]] = {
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
    files: dict[str, bytes]
    warnings: list[Diagnostic]

    def download(self) -> Download:
        """One file: the PDF or the web page itself, or a zip of the pictures."""
        if self.format in _DOCUMENTS:
            [(name, data)] = self.files.items()
            return Download(name, data, _DOCUMENTS[self.format])
        return Download(f"{slug(self.title)}-{self.format}.zip", self._zipped(), "application/zip")

    def _zipped(self) -> bytes:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in self.files.items():
                archive.writestr(name, data)
        return packed.getvalue()

    def save(self, path: Path) -> list[Path]:
        """Write to a file, a `.zip` or a folder, and give the paths written."""
        try:
            targets = self._targets(path)
            for target, data in targets.items():
                write_atomically(target, data)
        except OSError as error:
            message = f"This cannot be written: {error.strerror}."
            raise fault("unwritable", message, Place(str(path))) from None
        return list(targets)

    def _targets(self, path: Path) -> dict[Path, bytes]:
        place, claimed = Place(str(path)), format_of(path)
        if not path.is_dir():
            if path.suffix.lower() == ".zip":
                return {path: self._zipped()}
            if claimed != self.format and (claimed or path.exists()):
                message = (
                    f"This is not a place for {self.format.upper()} output. Give another name."
                )
                raise fault("output", message, place)
            if claimed and len(self.files) > 1:
                message = f"There are {len(self.files)} files to write. Name a folder or a .zip."
                raise fault("output", message, place)
            if claimed or self.format in _DOCUMENTS:
                return {path: next(iter(self.files.values()))}
        return {path / name: data for name, data in self.files.items()}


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
    pack, options = program.targets[-1], options or Options()
    chosen = selection.pieces(program) if pieces is None else list(pieces)
    faces = _by_deck([reading.read(program, piece) for piece in chosen])
    if errors := [d for face in faces for d in face.diagnostics(()) if d.severity == "error"]:
        raise WondersmithError(*dict.fromkeys(errors))
    explained = options.legend or (format == "html" and any(u.rank for u in pack.uses))
    legend = selection.new_icons(program, faces) if explained else []
    removed = dict.fromkeys(piece.title for piece in program.defined if piece.removed_by is pack)
    job = Job(pack.name, pack.about, faces, options, legend, list(removed))
    if not job.copies():
        raise fault("nothing-to-print", f"'{pack.name}' has no pieces to print.", pack.place)
    return Export(format, pack.name, _WRITERS[format](job), list(job.warnings))
