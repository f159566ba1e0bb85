"""Named versions of a pack's text. Going back to one first keeps the present as another."""

import time
from collections.abc import Iterable
from itertools import count

from wondersmith.dsl.errors import Diagnostic, Place, fault
from wondersmith.dsl.loader import inspect
from wondersmith.dsl.program.pieces import fold
from wondersmith.dsl.program.program import Program
from wondersmith.editor.workspace.changes import Edit
from wondersmith.editor.workspace.project import Project, own_texts
from wondersmith.editor.workspace.records import Record, RecordFolder
from wondersmith.editor.workspace.store import LOCK

LONGEST_NAME = 60


class Version(Record, frozen=True):
    """`file` is the pack's own name on disk; the texts are by their names within it."""

    suffix = ".version"

    name: str
    time: float
    files: dict[str, str]
    drafts: dict[str, str]


def saved_texts(project: Project, also: Iterable[str] = ()) -> dict[str, str]:
    """What the pack's files hold. Other JSON in its folder, such as a table, is no part of it."""
    store = project.store
    read = {*also, *(project.name_of(Place(file)) for file in own_texts(project.saved()))}
    return {
        name: store.saved(name)
        for name in store.saved_names()
        if store.single or name in read or name.lower().endswith(".wonder")
    }


class Versions:
    def __init__(self, project: Project) -> None:
        self._project, self._store = project, project.store
        self._records = RecordFolder(project.store.private / "versions", Version)

    def read(self) -> tuple[dict[int, Version], list[Diagnostic]]:
        """The versions by number, newest first; and why any cannot be opened."""
        versions, faults = self._records.read()
        return dict(reversed(versions.items())), faults

    def present(self) -> list[Version]:
        """Those that say just what the pack says now."""
        now = saved_texts(self._project), self._store.drafts()
        return [each for each in self.read()[0].values() if (each.files, each.drafts) == now]

    def save(self, name: str = "") -> Version:
        """Keep the pack as it is, drafts and all, unless it is kept so already.

        Without a name, it is given a number.
        """
        name = " ".join(name.split())
        if same := next((each for each in self.present() if name in ("", each.name)), None):
            return same
        if self._is_taken(name):
            raise fault("duplicate", f"There is a version '{name}' already. Choose another name.")
        names = (f"Version {n}" for n in count(len(self._records.numbers()) + 1))
        return self._keep(name or self._first_free(names), saved_texts(self._project))

    def go_back(self, version: Version) -> Version:
        """Make the pack say what `version` says. Returns the version that holds what it said."""
        store, label = self._store, f"Went back to '{version.name}'"
        for name in (*version.files, *version.drafts):
            store.locate(name)  # Refuses a name outside the pack, before anything is touched.
        files, drafts = saved_texts(self._project, version.files), store.drafts()
        same = (v for v in self.read()[0].values() if (v.files, v.drafts) == (files, drafts))
        title = f"Before going back to {version.name}"
        names = (f"{title} ({n})" if n > 1 else title for n in count(1))
        kept = next(same, None) or self._keep(self._first_free(names), files)

        texts = dict.fromkeys([*files, *drafts]) | version.files
        with LOCK:
            store.edit({n: Edit(store.current(n), text) for n, text in texts.items()}, label)
            for name in texts:
                store.save(name)
            store.edit({n: Edit(store.current(n), t) for n, t in version.drafts.items()}, label)
        return kept

    def program(self, version: Version) -> Program:
        """The pack as it was saved in `version`. Raises WondersmithError if that has errors."""
        store = self._store
        # A single file may use those beside it. A folder must not be joined by later files.
        folder = store.folder if store.single else store.private / "as-saved" / store.folder.name
        texts = {folder / name: text for name, text in version.files.items()}
        program = inspect([store.path if store.single else folder], texts)
        program.require_sound()
        return program

    def forget(self, number: int) -> None:
        self._records.drop(number)

    def _is_taken(self, name: str) -> bool:
        return any(fold(each.name) == fold(name) for each in self.read()[0].values())

    def _first_free(self, names: Iterable[str]) -> str:
        return next(name for name in names if not self._is_taken(name))

    def _keep(self, name: str, files: dict[str, str]) -> Version:
        store = self._store
        store.require_writable()
        version = Version(
            file=store.path.name, name=name, time=time.time(), files=files, drafts=store.drafts()
        )
        try:
            self._records.put(version)
        except OSError as error:
            message = f"The version cannot be saved: {error.strerror}."
            raise fault("unwritable", message, Place(str(store.path))) from None
        return version
