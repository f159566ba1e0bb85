"""The pack that is open: its files, what they check as, and when a draft is fit to be saved."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache, partial
from importlib.resources import files
from pathlib import Path
from typing import Literal, NamedTuple

from wondersmith.dsl.documents.revising import append_block
from wondersmith.dsl.errors import Diagnostic, Place, WondersmithError, fault
from wondersmith.dsl.loader import inspect
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.sources import built_in_names
from wondersmith.editor.workspace import changes, history
from wondersmith.editor.workspace.changes import Change, Choices, Edit
from wondersmith.editor.workspace.history import Texts
from wondersmith.editor.workspace.store import LOCK, ClashError, Store


class Outcome(NamedTuple):
    """What became of a change."""

    #: In its files; kept in a draft; set aside as a clash; or it had nothing to change.
    state: Literal["saved", "draft", "clash", "unchanged"]
    #: Its number in the history.
    step: int | None = None
    #: Why a draft could not be saved.
    reason: str = ""

    def sentence(self, done: str) -> str:
        """The truth about it, given what it set out to do: "Imported cards.csv"."""
        match self.state:
            case "saved":
                return f"{done}."
            case "draft":
                return f"{done}, but only in a draft: the saved pack is unchanged. {self.reason}"
            case "clash":
                return "Nothing is changed yet: the same lines were changed elsewhere."
        return "There was nothing to change."


class Project:
    """An edit is saved at once, unless it brings a new error: then it stays a draft.

    So the files, which other pages and the command line read, never get worse unasked.
    """

    def __init__(self, reference: str) -> None:
        name = _built_in_name(reference)
        self.store = Store(
            _built_in_folders(name)[-1] if name else Path(reference), read_only=bool(name)
        )
        #: What loads the pack: a built-in name or an absolute path.
        self.reference = name or str(self.store.path)

    @property
    def name(self) -> str:
        targets = self.drafted().targets
        return targets[-1].name if targets else self.store.path.name

    def saved(self) -> Program:
        """The pack as its files hold it. Shared between tabs, so it must not be changed."""
        return self._check({})

    def drafted(self) -> Program:
        """The pack with its drafts."""
        return self._check(self.store.drafts())

    def name_of(self, place: Place) -> str | None:
        """The file of `place` within the pack, if it is one that may be edited."""
        path, store = Path(place.file), self.store
        if store.read_only or not path.is_relative_to(store.folder):
            return None
        name = path.relative_to(store.folder).as_posix()
        return name if store.holds(name) else None

    def wonder_file(self, place: Place) -> str:
        """The file of `place`, for an edit that is not made by typing."""
        name = self.name_of(place)
        if name is None or not name.lower().endswith(".wonder"):
            message = "Only the .wonder files of your own pack can be changed here."
            raise fault("read-only", message, place)
        return name

    def problems(self, name: str) -> list[Diagnostic]:
        return [each for each in self.drafted().diagnostics if self.name_of(each.place) == name]

    def apply(
        self,
        texts: Mapping[str, str | None],
        *,
        seen: Mapping[str, str],
        label: str,
        joins: int | None = None,
    ) -> Outcome:
        """Change several files as one step, which lands whole or not at all.

        Files are given by their paths, as `own_texts` has them, or by their names in the pack.
        `seen` has the texts that the change was made from, and None deletes a file. `label` names
        the step in the history, where typing that goes on from the step `joins` is a part of it.
        """
        edits = {file: Edit(seen.get(file), text) for file, text in texts.items()}
        change = {self._name(file): edit for file, edit in changes.effective(edits).items()}
        with LOCK:
            try:
                step = self.store.edit(change, label, joins=joins)
            except ClashError:
                return Outcome("clash")
            return self._outcome(step, change)

    def edit(
        self, name: str, text: str, *, seen: str, label: str, joins: int | None = None
    ) -> Outcome:
        """`apply`, for one file."""
        return self.apply({name: text}, seen={name: seen}, label=label, joins=joins)

    def append(self, name: str, block: str, *, label: str) -> Outcome:
        """Add a block, such as a piece or a test, to the end of a file. It is made if need be."""
        name = self.store.path.name if self.store.single else name
        name = self.wonder_file(Place(str(self.store.locate(name))))
        with LOCK:
            text = self.store.current(name)
            seen = {} if text is None else {name: text}
            return self.apply({name: append_block(text or "", block)}, seen=seen, label=label)

    def delete(self, name: str) -> Outcome:
        with LOCK:
            seen = {name: self.store.text(name)}
            return self.apply({name: None}, seen=seen, label=f"Deleted {name}")

    def discard(self, name: str) -> Outcome:
        """Drop the draft that a file is a part of."""
        with LOCK:
            return self._outcome(self.store.discard(name), ())

    def settle(self, clash: int, choices: Choices) -> Outcome:
        """End a clash, given for each of its conflicts whether to keep the clash's own lines."""
        with LOCK:
            files = self.store.clashes().get(clash, {})
            return self._outcome(self.store.settle(clash, choices), files)

    def undo(self, number: int) -> Outcome:
        """Take back one step and keep the later ones; or raise, naming one that depends on it."""
        with LOCK:
            steps = self.store.history.steps()
            if number not in steps or number in history.undone(steps):
                return Outcome("unchanged")
            step = steps[number]
            back = changes.inverse(step.files)
            # A step that mended an error may be undone, though that brings the error back.
            is_blocked = partial(self._is_blocked, back, history.texts_after(steps, number))
            if is_blocked({}):
                later = history.dependent(steps, number, is_blocked)
                why = (
                    f"the later step “{steps[later].label}” depends on it. Undo that one first"
                    if later
                    else "an edit made outside the editor depends on it"
                )
                raise fault("depended-on", f"“{step.label}” cannot be undone: {why}.")
            change = changes.rebase(back, self.store.current) or {}
            label = _undo_label(step.label)
            return self._outcome(self.store.edit(change, label, undoes=number), change)

    def save_sound_drafts(self) -> None:
        """Save each draft that brings no new error, alone or with all the others."""
        with LOCK:
            drafts = list(self.store.unsaved().values())
            together = len(drafts) > 1 and not self.new_errors(self.drafted(), self.saved)
            for draft in drafts:
                texts = {name: edit.after or "" for name, edit in draft.items()}
                if together or not self.new_errors(self._check(texts), self.saved):
                    self.store.save(next(iter(draft)))

    def preview(self, texts: Mapping[str, str | None]) -> Program:
        """The pack as it would be with those texts, given as for `apply`."""
        named = {self._name(file): text or "" for file, text in texts.items()}
        return self._check(self.store.drafts() | named)

    def is_set_aside(self, texts: Mapping[str, str]) -> bool:
        """Whether any of those texts is the version of its file that waits in a clash."""
        return any(
            texts.get(str(self.store.folder / name)) == edit.after != self.store.current(name)
            for clash in self.store.clashes().values()
            for name, edit in clash.items()
        )

    def stamp(self) -> object:
        """Differs whenever the pack's files or drafts do."""
        store = self.store
        files = [] if store.read_only else [store.locate(name) for name in store.saved_names()]
        return [_stamp(path) for path in files], store.unsaved(), store.clashes()

    @staticmethod
    def new_errors(after: Program, before: Callable[[], Program]) -> list[Diagnostic]:
        """The errors of `after` beyond those of `before`, which is asked only if there are any."""
        new = _errors(after) - _errors(before()) if after.errors else Counter()
        return [error for error in after.errors if (error.place.file, error.message) in new]

    def _name(self, file: str) -> str:
        path = self.store.folder / file
        inside = path.is_relative_to(self.store.folder)
        return path.relative_to(self.store.folder).as_posix() if inside else file

    def _outcome(self, step: int | None, files: Iterable[str]) -> Outcome:
        try:
            self.save_sound_drafts()
            reasons = self.drafted().errors
        except WondersmithError as error:
            reasons = list(error.diagnostics)
        if self.store.drafts().keys() & set(files):
            return Outcome("draft", step, reasons[0].message if reasons else "")
        return Outcome("saved" if step else "unchanged", step)

    def _is_blocked(self, back: Change, first: Texts, texts: Texts) -> bool:
        """Whether `back`, made to `texts`, has a conflict, or an error that `first` had not."""
        errors = self._errors_brought(back, texts)
        return errors is None or bool(
            errors and errors - (self._errors_brought(back, first) or set())
        )

    def _errors_brought(self, change: Change, texts: Texts) -> set[str] | None:
        rebased = changes.rebase(
            change, lambda n: texts[n] if n in texts else self.store.current(n)
        )
        if rebased is None:
            return None
        after = self.preview({**texts, **{name: edit.after for name, edit in rebased.items()}})
        return {error.message for error in self.new_errors(after, lambda: self.preview(texts))}

    def _check(self, drafts: Mapping[str, str]) -> Program:
        store = self.store
        if store.read_only:
            return _inspect(self.reference, (), ())
        # Given by content, so that saving a draft needs no second check.
        texts, stamps = [], []
        for name in store.saved_names():
            if (text := store.saved_if_readable(name)) is None:
                stamps.append(_stamp(store.locate(name)))
            elif name not in drafts:
                texts.append((store.locate(name), text))
        texts += [(store.locate(name), text) for name, text in drafts.items()]
        if store.single:  # It may use the files beside it.
            stamps += [_stamp(p) for p in sorted(store.folder.glob("*.wonder")) if p != store.path]
        return _inspect(self.reference, tuple(sorted(texts)), tuple(stamps))


def own_texts(program: Program) -> dict[str, str]:
    """The text of each of the open pack's files, by path."""
    return {file: text for pack in program.targets for file, text in pack.files.items()}


@lru_cache(maxsize=8)
def _inspect(reference: str, texts: tuple[tuple[Path, str], ...], _stamps: object) -> Program:
    return inspect([reference], dict(texts))


def _undo_label(label: str) -> str:
    if label.startswith("Undid: "):
        return f"Redid: {label.removeprefix('Undid: ')}"
    return f"Undid: {label.removeprefix('Redid: ')}"


def _stamp(path: Path) -> tuple[Path, int]:
    return path, path.lstat().st_mtime_ns


def _errors(program: Program) -> Counter[tuple[str, str]]:
    return Counter((error.place.file, error.message) for error in program.errors)


@lru_cache(maxsize=32)
def _built_in_name(reference: str) -> str | None:
    """A built-in pack stays read-only when it is opened by its path."""
    path = Path(reference).resolve()
    for name in built_in_names():
        if reference.lower() == name or any(map(path.is_relative_to, _built_in_folders(name))):
            return name
    return None


@cache
def _built_in_folders(name: str) -> list[Path]:
    return [
        Path(str(files(f"wondersmith.{package}")), name).resolve() for package in ("rules", "cards")
    ]
