"""What every format starts from: the faces to draw, the options, and what is written so far."""

import re
import shutil
import tempfile
import unicodedata
import weakref
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, Literal

from wondersmith.dsl.errors import Diagnostic, Place, fault
from wondersmith.editor.printing.booklet.document import Booklet, Chapter
from wondersmith.editor.printing.canvas import Drawing
from wondersmith.editor.printing.face import Effect, Face
from wondersmith.editor.printing.layouts import BOARD, Look, draw_back, draw_front
from wondersmith.editor.printing.palette import STANDARD, Palette

Paper = Literal["a4", "letter"]
#: Landscape: four cards across and two down fit both, where three by three fits neither.
PAPERS = {"a4": (297.0, 210.0), "letter": (279.4, 215.9)}


@dataclass(frozen=True)
class Options:
    """How to print. A format ignores the options that do not concern it."""

    paper: Paper = "a4"
    #: Run each face 3 mm past its cut.
    bleed: bool = False
    #: Add the backs; in a PDF, laid out for printing on both sides.
    backs: bool = False
    #: White in place of scenery and coloured bands.
    low_ink: bool = False
    #: End the PDF with a sheet that explains the pack's new icons.
    legend: bool = False
    #: Every copy in the box, or only one of each piece.
    copies: bool = True
    #: Only the copies that a game of this many players uses.
    players: int | None = None
    #: A wonder board's width and height, in millimetres.
    board: tuple[float, float] = BOARD
    dpi: int = 300
    #: Where Tabletop Simulator will find the pictures: a web address, or a folder's full path.
    base_url: str = ""
    #: Make a whole box: the rules booklet, the tokens, a player aid and a score pad as well.
    booklet: bool = False
    #: The code of the language to print in, such as "pl". With none, text is as it was written.
    language: str = ""

    def __post_init__(self) -> None:
        width, height = self.board
        if not (180 <= width <= 400 and 80 <= height <= 200):
            raise fault("option", "A board is 180 to 400 mm wide, and 80 to 200 mm tall.")
        if not 30 <= self.dpi <= 600:
            raise fault("option", "The resolution must be from 30 to 600 dpi.")


class Files(Mapping[str, bytes]):
    """Files by name, in a temporary folder that lasts as long as this object.

    Thousands of pictures would not fit in memory.
    """

    def __init__(self) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="wondersmith-"))
        self._paths: dict[str, Path] = {}
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)

    def path(self, name: str) -> Path:
        """Where the file is kept. Asking gives it its place in the order."""
        return self._paths.setdefault(name, self._folder / str(len(self._paths)))

    def create(self, name: str) -> BinaryIO:
        return self.path(name).open("wb")

    def __setitem__(self, name: str, data: bytes) -> None:
        self.path(name).write_bytes(data)

    def __getitem__(self, name: str) -> bytes:
        return self._paths[name].read_bytes()

    def __contains__(self, name: object) -> bool:
        return name in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)


@dataclass
class Job:
    title: str
    #: The pack's header: author, version, licence, credits, about.
    about: Mapping[str, str]
    faces: list[Face]
    options: Options
    #: An example of each effect that is new in the pack.
    legend: list[Effect] = field(default_factory=list)
    booklet: Booklet | None = None
    #: What a gallery tells in place of a booklet.
    notes: list[Chapter] = field(default_factory=list)
    palette: Palette = STANDARD
    files: Files = field(default_factory=Files)
    warnings: dict[Diagnostic, None] = field(default_factory=dict)
    _names: set[str] = field(default_factory=set)

    @property
    def stamp(self) -> str:
        return f"{self.title} {self.about.get('version', '')}".strip()

    @property
    def paper(self) -> tuple[float, float]:
        return PAPERS[self.options.paper]

    @property
    def extras(self) -> list[Face]:
        return self.booklet.extras if self.booklet else []

    def look(self, live_text: bool = False) -> Look:
        return Look(self.options.low_ink, self.options.board, live_text)

    def copies(self) -> list[Face]:
        if not self.options.copies:
            return [*self.faces, *self.extras]
        seats = self.options.players
        every = (copy for face in (*self.faces, *self.extras) for copy in face.copies())
        return [copy for copy in every if not seats or min(copy.players, default=0) <= seats]

    def warn(self, code: str, message: str) -> None:
        self.warnings[Diagnostic(code, message, Place(""), "warning")] = None

    def front(self, face: Face, live_text: bool = False) -> Drawing:
        drawing = draw_front(face, self.look(live_text))
        self.warnings.update(dict.fromkeys(face.diagnostics(drawing.warnings)))
        return drawing

    def back(self, face: Face, live_text: bool = False) -> Drawing:
        return draw_back(face, self.look(live_text))

    def file_name(self, words: str, suffix: str) -> str:
        """A name that is safe on every system and that no other file of this job has."""
        stem = slug(words)
        name, count = stem + suffix, 1
        while name in self._names:
            count += 1
            name = f"{stem}-{count}{suffix}"
        self._names.add(name)
        return name


def slug(words: str) -> str:
    letters = unicodedata.normalize("NFKD", words.casefold().replace("ł", "l"))
    plain = "".join(c for c in letters if not unicodedata.combining(c) and c not in "'’")
    stem = "-".join(re.findall(r"[^\W_]+", plain))[:60].strip("-") or "pack"
    # Windows keeps these names for devices.
    return f"{stem}-pack" if re.fullmatch(r"con|prn|aux|nul|com\d|lpt\d", stem) else stem
