"""Where a pack's games are kept, and which process may write to each."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout
from platformdirs import user_data_path

from wondersmith.dsl.errors import Place, fault
from wondersmith.dsl.sources import means_built_in
from wondersmith.dsl.storage import archives
from wondersmith.editor.playlog.entries import Entry
from wondersmith.editor.workspace.project import Project
from wondersmith.editor.workspace.records import RecordFolder
from wondersmith.editor.workspace.store import HIDDEN_FOLDER
from wondersmith.editor.workspace.versions import Versions


class Log:
    """The games of the last of `packs` that is a designer's own, or else of the first."""

    def __init__(self, *packs: str) -> None:
        own = [Path(each).resolve() for each in packs if not _built_in(each)]
        self._project: Project | None = None
        if not own:
            self.name = _built_in(packs[0])
            home = user_data_path("wondersmith").resolve() / self.name
        elif own[-1].suffix.lower() == archives.SUFFIX:
            self.name = own[-1].name
            home = own[-1].parent / HIDDEN_FOLDER / self.name
        else:
            self.name, self._project = own[-1].name, Project(str(own[-1]))
            home = self._project.store.private
        self.folder = home / "playtests"
        self.entries = RecordFolder(self.folder, Entry)

    def present_version(self) -> str:
        """The name of the version that says what the pack says now. It is saved, if none does."""
        return Versions(self._project).save().name if self._project else self.name

    def claim(self, number: int) -> BaseFileLock | None:
        """The sole right to write a game, until it is released or the process ends."""
        if self.folder.resolve() != self.folder:
            raise fault("outside", "No game is kept behind a link.", Place(str(self.folder)))
        self.folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.folder / f"{number}.lock", blocking=False, thread_local=False)
        try:
            lock.acquire()
        except Timeout:
            return None
        return lock

    def claim_new(self) -> tuple[int, BaseFileLock]:
        numbers = count(max(self.entries.numbers(), default=0) + 1)
        while True:
            if lock := self.claim(number := next(numbers)):
                if number not in self.entries.numbers():
                    return number, lock
                lock.release()

    def add(self, entry: Entry) -> int:
        number, lock = self.claim_new()
        try:
            return self.entries.put(entry, number)
        finally:
            lock.release()

    def remove(self, number: int) -> None:
        """The game, and whatever else is kept under its number."""
        if (lock := self.claim(number)) is None:
            raise fault("in-use", f"Game {number} is being hosted. Close its table first.")
        try:
            for path in set(self.folder.glob(f"{number}.*")) - {Path(lock.lock_file)}:
                path.unlink()
        finally:
            lock.release()


def short_names(packs: Sequence[str]) -> tuple[str, ...]:
    """What an entry calls the packs that were asked for, wherever they are moved."""
    return tuple(_built_in(each) or Path(each).resolve().name for each in packs)


def _built_in(pack: str) -> str:
    """Its name if it is built in, whether it is given by that or by its folder."""
    if means_built_in(pack, Path()):
        return pack.strip().lower()
    project = Project(str(Path(pack).resolve()))
    return project.reference if project.store.read_only else ""
