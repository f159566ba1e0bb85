"""A pack's text files, kept so that no edit is ever lost.

Every edit says what text it started from. It lands in a draft, joined with whatever changed
elsewhere in the meantime, and `save` moves the draft into the file. An edit that cannot be
joined is set aside as a clash, for a person to settle. Every step can be undone.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wondersmith.dsl import limits
from wondersmith.dsl.errors import Diagnostic, Place, WondersmithError, fault
from wondersmith.dsl.sources import SUFFIXES, pack_files
from wondersmith.dsl.storage.files import read_bytes, read_text, write_atomically
from wondersmith.editor.workspace.merge import merge
from wondersmith.editor.workspace.records import Change, Draft, Shelf

HIDDEN_FOLDER = ".wondersmith"
_CHANGES_KEPT = 300
_BURST_SECONDS = 20
_FILES_IN_A_STEP = 20
# Each browser tab runs in a thread of its own.
_LOCK = threading.RLock()


class Store:
    """The files of the pack at `path`, a folder or a single file, by their names within it."""

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self.path = path.resolve()
        self.read_only = read_only
        self.single = self.path.suffix.lower() in SUFFIXES and not self.path.is_dir()
        self.folder = self.path.parent if self.single else self.path
        #: Where anything that belongs to the editor, and not to the pack, is kept.
        self.private = self.folder / HIDDEN_FOLDER / (self.path.name if self.single else "")
        self._drafts = Shelf(self.private / "drafts", Draft)
        self._changes = Shelf(self.private / "history", Change)

    def saved_names(self) -> list[str]:
        if not self.path.exists():
            return []
        paths = [self.path] if self.single else pack_files(self.folder)
        return [path.relative_to(self.folder).as_posix() for path in paths]

    def names(self) -> list[str]:
        """The pack's files, with those that exist only as drafts."""
        return sorted({*self.saved_names(), *(draft.file for draft in self._all_drafts().values())})

    def locate(self, name: str) -> Path:
        if not self.holds(name):
            raise fault("outside", f"'{name}' cannot be a file of this pack.")
        return self.folder / name

    def saved(self, name: str) -> str:
        """What the file holds on disk; nothing if it is not there."""
        path = self.locate(name)
        return read_text(path) if path.exists() else ""

    def saved_if_readable(self, name: str) -> str | None:
        try:
            return self.saved(name)
        except WondersmithError:
            return None

    def text(self, name: str) -> str:
        """The text to edit: the draft if there is one."""
        return drafts[name] if name in (drafts := self.drafts()) else self.saved(name)

    def drafts(self) -> dict[str, str]:
        return {draft.file: draft.text for draft in self._live_drafts().values()}

    def clashes(self) -> dict[int, Draft]:
        """Edits that wait for `settle`, by number."""
        self._live_drafts()
        return {number: draft for number, draft in self._all_drafts().items() if draft.clashed}

    def history(self, last: int = _CHANGES_KEPT) -> dict[int, Change]:
        """Past changes by number, newest first."""
        return dict(reversed(self._changes.read(last)[0].items()))

    def last_step(self) -> list[int]:
        """The newest change, with those made together with it in other files."""
        recent = self.history(_FILES_IN_A_STEP)
        newest = next(iter(recent.values()), None)
        return [
            number
            for number, change in recent.items()
            if newest and change.label == newest.label and newest.time - change.time < 1
        ]

    def faults(self) -> list[Diagnostic]:
        """Drafts that cannot be opened, and why."""
        return self._drafts.read()[1]

    def edit(self, name: str, text: str, *, seen: str, label: str) -> bool:
        """Turn `seen`, the text last shown, into `text`. False if that is set aside as a clash."""
        with self._writing(name):
            if len(text.encode()) > limits.FILE_BYTES:
                message = f"The text is larger than the limit of {limits.FILE_BYTES:,} bytes."
                raise fault("limit", message, Place(name))
            before = self.text(name)
            after = merge(seen, text, before)
            if after is None:
                self._set_aside(name, text, seen)
                return False
            if after != before:
                self._remember(name, label, before, after)
                self._put_draft(name, after)
            return True

    def save(self, name: str, checked: str | None = None) -> None:
        """Move the draft into its file, in one step; with `checked`, only if it still says that."""
        with self._writing(name):
            for number, draft in self._live_drafts().items():
                if draft.file == name and checked in (None, draft.text):
                    path = self.locate(name)
                    windows = path.exists() and b"\r\n" in read_bytes(path)
                    write_atomically(path, draft.text.replace("\n", "\r\n" if windows else "\n"))
                    self._drafts.drop(number)

    def discard(self, name: str) -> None:
        """Go back to what the file holds."""
        with self._writing(name):
            label = f"Discarded the draft of {name}"
            self.edit(name, self.saved(name), seen=self.text(name), label=label)

    def delete(self, name: str) -> None:
        with self._writing(name):
            self.discard(name)
            self._remember(name, f"Deleted {name}", self.saved(name), "")
            self.locate(name).unlink(missing_ok=True)

    def settle(self, number: int, *, keep_mine: bool) -> None:
        """End a clash. The losing version goes to the history."""
        with _LOCK:
            if (clash := self.clashes().get(number)) is None:
                return
            name, theirs = clash.file, self.text(clash.file)
            with self._writing(name):
                if keep_mine:
                    self.edit(name, clash.text, seen=theirs, label=f"Kept your version of {name}")
                else:
                    self._remember(name, f"Kept the other version of {name}", clash.text, theirs)
                self._drafts.drop(number)

    def undo(self, number: int) -> str:
        """Take back one change, keeping later ones. Returns the name of its file."""
        change = self._changes.get(number)
        self.edit(change.file, change.before, seen=change.after, label=f"Undid: {change.label}")
        return change.file

    def holds(self, name: str) -> bool:
        if self.single:
            return name == self.path.name
        relative = Path(name)
        return (
            relative.suffix.lower() in SUFFIXES
            and not any(part.startswith((".", "__")) for part in relative.parts)
            and (self.folder / relative).resolve().is_relative_to(self.folder)
        )

    @contextmanager
    def _writing(self, name: str) -> Iterator[None]:
        if self.read_only:
            raise fault(
                "read-only", "This pack is read-only. Make a pack of your own on top of it."
            )
        place = Place(str(self.locate(name)))
        with _LOCK:
            try:
                yield
            except OSError as error:
                message = f"This cannot be saved: {error.strerror}."
                raise fault("unwritable", message, place) from None

    def _all_drafts(self) -> dict[int, Draft]:
        drafts = self._drafts.read()[0]
        return {number: draft for number, draft in drafts.items() if self.holds(draft.file)}

    def _live_drafts(self) -> dict[int, Draft]:
        """The drafts that have not clashed, each brought up to date with its file."""
        live = {}
        with _LOCK:
            for number, draft in self._all_drafts().items():
                saved = self.saved_if_readable(draft.file)
                if not draft.clashed and draft.base != saved:
                    text = None if saved is None else merge(draft.base, draft.text, saved)
                    if text is not None and text == saved:
                        self._drafts.drop(number)
                        continue
                    update = {"clashed": True} if text is None else {"text": text, "base": saved}
                    draft = draft.model_copy(update=update)
                    self._drafts.put(draft, number)
                if not draft.clashed:
                    live[number] = draft
        return live

    def _put_draft(self, name: str, text: str) -> None:
        number = next((n for n, old in self._live_drafts().items() if old.file == name), None)
        if text != (saved := self.saved(name)):
            self._drafts.put(Draft(file=name, text=text, base=saved), number)
        elif number is not None:
            self._drafts.drop(number)

    def _set_aside(self, name: str, text: str, seen: str) -> None:
        # Typing on after a clash carries that clash forward; it does not start another.
        earlier = (n for n, old in self.clashes().items() if (old.file, old.text) == (name, seen))
        self._drafts.put(Draft(file=name, text=text, base=seen, clashed=True), next(earlier, None))

    def _remember(self, name: str, label: str, before: str, after: str) -> None:
        change = Change(file=name, label=label, before=before, after=after, time=time.time())
        for number, last in self.history(1).items():
            if _same_burst(last, change):
                self._changes.put(last.model_copy(update={"after": after}), number)
                return
        self._changes.put(change)
        for number in self._changes.numbers()[:-_CHANGES_KEPT]:
            self._changes.drop(number)


def _same_burst(last: Change, change: Change) -> bool:
    """Quick keystrokes are one step, but a step that drops lines always stands alone."""
    return (
        (last.file, last.label, last.after) == (change.file, change.label, change.before)
        and change.time - last.time < _BURST_SECONDS
        and last.before.count("\n") <= last.after.count("\n") <= change.after.count("\n")
    )
