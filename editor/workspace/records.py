"""The format of what the editor keeps beside a pack: numbered records, each a file of JSON."""

import json
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from wondersmith.dsl import limits
from wondersmith.dsl.errors import Diagnostic, Place, WondersmithError, fault
from wondersmith.dsl.storage.files import read_text, write_atomically
from wondersmith.dsl.storage.formats import FORMAT, require_known_format

# A record holds two versions of a pack, and JSON may spell a character with six.
_MOST_BYTES = 12 * limits.PACK_BYTES


class Record(BaseModel, frozen=True):
    # Not ".json": that is what packs are made of.
    suffix: ClassVar[str]

    format: int = FORMAT
    file: str


R = TypeVar("R", bound=Record)


class RecordFolder(Generic[R]):
    """A folder of numbered records of one type."""

    def __init__(self, folder: Path, model: type[R]) -> None:
        self._folder = folder
        self._model = model

    def numbers(self) -> list[int]:
        found = self._folder.glob(f"*{self._model.suffix}")
        return sorted(int(path.stem) for path in found if path.stem.isdecimal())

    def read(self, last: int | None = None) -> tuple[dict[int, R], list[Diagnostic]]:
        """The records, oldest first, and why any could not be read. Those are left untouched."""
        records: dict[int, R] = {}
        faults: list[Diagnostic] = []
        for number in self.numbers()[-(last or 0) :]:
            try:
                records[number] = self.get(number)
            except WondersmithError as error:
                faults += error.diagnostics
        return records, faults

    def get(self, number: int) -> R:
        path = self._path(number)
        try:
            data = json.loads(read_text(path, _MOST_BYTES))
            require_known_format(data.get("format", 1), Place(str(path)))
            return self._model.model_validate(data)
        except (ValueError, TypeError, AttributeError, RecursionError, ValidationError):
            message = "This file of the editor is damaged. A text editor may still open it."
            raise fault("damaged", message, Place(str(path))) from None

    def put(self, record: R, number: int | None = None) -> int:
        if number is None:
            number = max(self.numbers(), default=0) + 1
        write_atomically(self._path(number), record.model_dump_json(indent=1))
        return number

    def drop(self, number: int) -> None:
        self._path(number).unlink(missing_ok=True)

    def _path(self, number: int) -> Path:
        path = self._folder / f"{number}{self._model.suffix}"
        # A pack's folder may come from a stranger, with links that lead anywhere.
        if path.resolve() != path:
            raise fault("outside", "The editor keeps nothing behind a link.", Place(str(path)))
        return path
