"""The files that are open, and the program that each is a part of."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from wondersmith.dsl.errors import WondersmithError
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.references import Reference, References
from wondersmith.dsl.sources import SUFFIXES
from wondersmith.dsl.storage.files import read_text
from wondersmith.editor.authoring import homes
from wondersmith.editor.lsp.documents import Document
from wondersmith.editor.workspace.completion import Completion, completions


class Loaded:
    """A program, with the indexes that are worked out from it when first asked for."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.references = References(program)
        self.texts = {file: text for pack in program.packs for file, text in pack.files.items()}
        #: What places call each file.
        self.files = {Path(file).resolve(): file for file in self.texts}

    @cached_property
    def completions(self) -> list[Completion]:
        return completions(self.program)

    def names_in(self, document: Document) -> list[Reference]:
        return self.references.in_file(self.files.get(document.path, ""))

    def name_at(self, document: Document, line: int, index: int) -> Reference | None:
        return self.references.at(self.files.get(document.path, ""), line, index)


class OpenPacks:
    def __init__(self, codec: PositionCodec) -> None:
        self._codec = codec
        self._open: dict[Path, Document] = {}
        self._loaded: dict[Path, Loaded] = {}
        self._latest: dict[Path, Loaded] = {}

    def __iter__(self) -> Iterator[Document]:
        return iter(self._open.values())

    @property
    def texts(self) -> dict[Path, str]:
        return {path: document.text for path, document in self._open.items()}

    def get(self, uri: str) -> Document | None:
        path = _path(uri)
        return self._open.get(path) if path else None

    def put(self, uri: str, text: str) -> None:
        if path := _path(uri):
            self._open[path] = Document(uri, path, text, self._codec)
            self._loaded = {
                file: loaded
                for file, loaded in self._loaded.items()
                if file in loaded.files and path not in loaded.files
            }

    def close(self, uri: str) -> None:
        if path := _path(uri):
            self._open.pop(path, None)
            self._latest.pop(path, None)
            self.forget()

    def forget(self) -> None:
        """For when files may have changed on disk."""
        self._loaded.clear()

    def loaded(self, document: Document) -> Loaded:
        if document.path not in self._loaded:
            loaded = Loaded(homes.load(document.path, self.texts))
            # The open files of one pack share a load.
            for path in homes.pack_mates(loaded.program, document.path) & self._open.keys():
                self._loaded[path] = self._latest[path] = loaded
            self._loaded[document.path] = loaded
        return self._loaded[document.path]

    def latest(self, document: Document) -> Loaded:
        """Perhaps of an earlier text, but at once, and even while the pack cannot be loaded."""
        return self._latest.get(document.path) or self.loaded(document)

    def document(self, file: str, loaded: Loaded) -> Document:
        """Any file of a program, open or not."""
        path = Path(file).resolve()
        if path in self._open:
            return self._open[path]
        text = loaded.texts.get(file, "")
        if not text:  # A load that failed keeps no texts.
            with suppress(WondersmithError):
                text = read_text(path)
        return Document(path.as_uri(), path, text, self._codec)


def _path(uri: str) -> Path | None:
    """None for what is not a pack's file, such as a version in git or a text with no name yet."""
    path = Path(to_fs_path(uri) or "")
    return path.resolve() if path.suffix.lower() in SUFFIXES else None
