"""A pack's text files, kept so that no edit is ever lost.

A change says what text it started from. It lands whole in a draft, joined with whatever changed
elsewhere in the meantime, and `save` moves a draft into its files. A change that cannot be joined
is set aside whole as a clash, for a person to settle. A draft is one record, written in one step
and dropped last, so a save that a crash cuts short is finished by the next.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from wondersmith.dsl import limits
from wondersmith.dsl.errors import Diagnostic, Place, WondersmithError, fault
from wondersmith.dsl.sources import SUFFIXES, pack_files
from wondersmith.dsl.storage.files import is_hidden, read_bytes, read_text, write_atomically
from wondersmith.editor.workspace import changes
from wondersmith.editor.workspace.changes import Change, Choices, Draft, Edit
from wondersmith.editor.workspace.history import History
from wondersmith.editor.workspace.merge import Conflict
from wondersmith.editor.workspace.records import RecordFolder

HIDDEN_FOLDER = ".wondersmith"
#: Each browser tab runs in a thread of its own.
LOCK = threading.RLock()


class Store:
    """The files of the pack at `path`, a folder or a single file, by their names within it."""

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self.path = path.resolve()
        self.read_only = read_only
        self.single = self.path.suffix.lower() in SUFFIXES and not self.path.is_dir()
        self.folder = self.path.parent if self.single else self.path
        #: Where anything that belongs to the editor, and not to the pack, is kept.
        self.private = self.folder / HIDDEN_FOLDER / (self.path.name if self.single else "")
        self.history = History(self.private / "history")
        self._drafts = RecordFolder(self.private / "drafts", Draft)

    def holds(self, name: str) -> bool:
        if self.single:
            return name == self.path.name
        relative = Path(name)
        return (
            relative.suffix.lower() in SUFFIXES
            and not is_hidden(relative)
            and (self.folder / relative).resolve().is_relative_to(self.folder)
        )

    def locate(self, name: str) -> Path:
        if not self.holds(name):
            raise fault("outside", f"'{name}' cannot be a file of this pack.")
        return self.folder / name

    def saved_names(self) -> list[str]:
        if not self.path.exists():
            return []
        paths = [self.path] if self.single else pack_files(self.folder)
        return [path.relative_to(self.folder).as_posix() for path in paths]

    def names(self) -> list[str]:
        """The pack's files, as its drafts have them."""
        drafts = self._drafted()
        return sorted(n for n in {*self.saved_names(), *drafts} if drafts.get(n, "") is not None)

    def saved(self, name: str) -> str:
        """What the file holds on disk; nothing if it is not there."""
        return self._on_disk(name) or ""

    def saved_if_readable(self, name: str) -> str | None:
        try:
            return self.saved(name)
        except WondersmithError:
            return None

    def current(self, name: str) -> str | None:
        """The text to edit: the draft if there is one. None if there is no such file."""
        drafts = self._drafted()
        return drafts[name] if name in drafts else self._on_disk(name)

    def text(self, name: str) -> str:
        return self.current(name) or ""

    def drafts(self) -> dict[str, str]:
        """The text of each file that has a draft."""
        return {name: text or "" for name, text in self._drafted().items()}

    def unsaved(self) -> dict[int, Change]:
        """The drafts by number, each brought up to date with its files."""
        unsaved: dict[int, Change] = {}
        with LOCK:
            for number, draft in reversed(self._records(clashed=False).items()):
                # A crash can leave a draft beside the later one that took it in.
                taken_in = any(draft.keys() & later.keys() for later in unsaved.values())
                rebased = {} if taken_in else self._rebased(draft)
                if rebased is None:
                    self._drafts.put(Draft(files=draft, clashed=True), number)
                elif not rebased:
                    self._drafts.drop(number)
                else:
                    unsaved[number] = rebased
                    if rebased != draft:
                        self._drafts.put(Draft(files=rebased), number)
        return unsaved

    def clashes(self) -> dict[int, Change]:
        """Changes that wait for `settle`, by number."""
        self.unsaved()
        return self._records(clashed=True)

    def conflicts(self, clash: Change) -> list[tuple[str, Conflict]]:
        return changes.conflicts(clash, self.current)

    def faults(self) -> list[Diagnostic]:
        """Drafts that cannot be opened, and why."""
        return self._drafts.read()[1]

    def edit(
        self, change: Change, label: str, *, joins: int | None = None, undoes: int | None = None
    ) -> int | None:
        """Make a change to the drafts. Gives the number of its step, if it changed anything.

        Raises ClashError once it has been set aside.
        """
        with self._writing():
            for name, edit in change.items():
                self.locate(name)
                if len((edit.after or "").encode()) > limits.FILE_BYTES:
                    message = f"The text is larger than the limit of {limits.FILE_BYTES:,} bytes."
                    raise fault("limit", message, Place(name))
            # Typing on after a clash carries that clash forward.
            number, clash = next(self._clashes_continued_by(change), (None, {}))
            change = changes.followed_by(clash, change)
            rebased = changes.rebase(change, self.current)
            if rebased is None:
                self._drafts.put(Draft(files=change, clashed=True), number)
                raise ClashError
            step = self._land(rebased, label, joins, undoes)
            if number:
                self._drafts.drop(number)
            return step

    def settle(self, number: int, choices: Choices) -> int | None:
        """End a clash. Gives the step that, when undone, brings back the lines that lost."""
        with self._writing():
            if (clash := self.clashes().get(number)) is None:
                return None
            conflicts = self.conflicts(clash)
            if not set(conflicts) <= set(choices):
                raise fault("outdated", "Those lines have changed again. Choose once more.")
            mine = changes.resolve(clash, self.current, dict.fromkeys(conflicts, True))
            chosen = changes.resolve(clash, self.current, choices)
            yielded = changes.followed_by(changes.inverse(mine), chosen)
            files = ", ".join(clash)
            with ExitStack() as steps:
                step = None
                for change, whose in ((mine, "your"), (yielded, "the other")):
                    if change:
                        label = f"Kept {whose} lines in {files}"
                        step = steps.enter_context(self.history.adding(label, change))
                self._put_draft(chosen)
            self._drafts.drop(number)
            return step

    def save(self, name: str) -> None:
        """Move a file's draft into it, with every other file of that draft; or change none."""
        with self._writing(), ExitStack() as rollback:
            number, draft = self._draft_of(name)
            for each, edit in draft.items():
                path = self.locate(each)
                old = read_bytes(path) if path.exists() else None
                line_end = "\r\n" if old and b"\r\n" in old else "\n"
                _write(path, edit.after and edit.after.replace("\n", line_end))
                rollback.callback(_write, path, old)
            rollback.pop_all()
            if number:
                self._drafts.drop(number)

    def discard(self, name: str) -> int | None:
        """Go back to what a file holds, and every other file of its draft. Gives the step."""
        with self._writing():
            draft = self._draft_of(name)[1]
            return self._land(changes.inverse(draft), f"Discarded the draft of {', '.join(draft)}")

    def require_writable(self) -> None:
        if self.read_only:
            message = "This pack is read-only. Make a pack of your own on top of it."
            raise fault("read-only", message)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        self.require_writable()
        with LOCK:
            try:
                yield
            except OSError as error:
                message = f"This cannot be saved: {error.strerror}."
                raise fault("unwritable", message, Place(str(self.path))) from None

    def _on_disk(self, name: str) -> str | None:
        path = self.locate(name)
        return read_text(path) if path.exists() else None

    def _records(self, *, clashed: bool) -> dict[int, Change]:
        return {
            number: draft.files
            for number, draft in self._drafts.read()[0].items()
            if draft.clashed == clashed and all(map(self.holds, draft.files))
        }

    def _rebased(self, draft: Change) -> Change | None:
        try:
            return changes.rebase(draft, self._on_disk)
        except WondersmithError:  # A file that is no longer text. It must not be overwritten.
            return None

    def _drafted(self) -> dict[str, str | None]:
        return {name: e.after for draft in self.unsaved().values() for name, e in draft.items()}

    def _draft_of(self, name: str) -> tuple[int | None, Change]:
        return next((each for each in self.unsaved().items() if name in each[1]), (None, {}))

    def _clashes_continued_by(self, change: Change) -> Iterator[tuple[int, Change]]:
        for number, clash in self.clashes().items():
            shared = clash.keys() & change.keys()
            if shared and all(
                clash[name].after == change[name].before != self.current(name) for name in shared
            ):
                yield number, clash

    def _land(
        self, change: Change, label: str, joins: int | None = None, undoes: int | None = None
    ) -> int | None:
        if not change:
            return None
        with self.history.adding(label, change, joins=joins, undoes=undoes) as step:
            self._put_draft(change)
        return step

    def _put_draft(self, change: Change) -> None:
        """Drafts that share a file with the change become one with it."""
        joined = {n: draft for n, draft in self.unsaved().items() if draft.keys() & change.keys()}
        earlier: dict[str, Edit] = {name: e for each in joined.values() for name, e in each.items()}
        if files := changes.followed_by(earlier, change):
            self._drafts.put(Draft(files=files))
        for number in joined:
            self._drafts.drop(number)


class ClashError(Exception):
    """The same lines were changed elsewhere."""


def _write(path: Path, content: str | bytes | None) -> None:
    if content is None:
        path.unlink(missing_ok=True)
    else:
        write_atomically(path, content)
