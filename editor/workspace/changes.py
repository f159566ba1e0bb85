"""A change to several files as one value, and the two records that hold one: draft and step."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from pydantic import model_validator

from wondersmith.editor.workspace.merge import Conflict, merge, three_way
from wondersmith.editor.workspace.records import Record


class Edit(NamedTuple):
    """One file's text before and after. None is a file that is not there."""

    before: str | None
    after: str | None


#: By the names of the files within the pack.
Change = dict[str, Edit]
#: Gives the text that a file has now.
Reader = Callable[[str], str | None]
#: For each conflict of each file: whether the change's own lines are kept.
Choices = Mapping[tuple[str, Conflict], bool]


def inverse(change: Change) -> Change:
    return {name: Edit(edit.after, edit.before) for name, edit in change.items()}


def followed_by(first: Change, second: Change) -> Change:
    """One change that does both."""
    both = first | {
        name: Edit(first.get(name, edit).before, edit.after) for name, edit in second.items()
    }
    return effective(both)


def effective(change: Change) -> Change:
    return {name: edit for name, edit in change.items() if edit.before != edit.after}


def rebase(change: Change, read: Reader) -> Change | None:
    """The same change, made to the files as they are now. None if it has a conflict."""
    rebased = {}
    for name, edit in change.items():
        now = read(name)
        text = merge(edit.before or "", edit.after or "", now or "")
        if text is None:
            return None
        rebased[name] = _onto(edit, now, text)
    return effective(rebased)


def conflicts(change: Change, read: Reader) -> list[tuple[str, Conflict]]:
    return [
        (name, conflict)
        for name, (before, after) in change.items()
        for conflict in three_way(before or "", after or "", read(name) or "").conflicts
    ]


def resolve(change: Change, read: Reader, choices: Choices) -> Change:
    """As `rebase`, with an answer for each of the change's `conflicts`."""
    resolved = {}
    for name, edit in change.items():
        now = read(name)
        keep_mine = {conflict: mine for (file, conflict), mine in choices.items() if file == name}
        text = three_way(edit.before or "", edit.after or "", now or "").text(keep_mine)
        resolved[name] = _onto(edit, now, text)
    return effective(resolved)


def _onto(edit: Edit, now: str | None, text: str) -> Edit:
    deleted = edit.after is None or (now is None and edit.before is not None)
    return Edit(now, None if deleted and not text.strip() else text)


class Draft(Record, frozen=True):
    """A change that is not in its files yet. It goes into all of them at once, or into none."""

    suffix = ".draft"

    file: str = ""
    files: Change
    #: Set aside, because the same lines were changed elsewhere.
    clashed: bool = False

    @model_validator(mode="before")
    @classmethod
    def _of_one_file(cls, data: Any) -> Any:
        """Release 0.1 kept a draft for each file."""
        if "files" in data:
            return data
        return data | {"files": {data.get("file"): (data.get("base", 0), data.get("text", 0))}}


class Step(Record, frozen=True):
    """A change that was made, and can be undone."""

    suffix = ".change"

    #: Set only by release 0.1, which kept a record for each file of a step.
    file: str = ""
    files: Change
    label: str
    time: float
    #: The number of the step that this one took back.
    undoes: int | None = None

    @model_validator(mode="before")
    @classmethod
    def _of_one_file(cls, data: Any) -> Any:
        if "files" in data:
            return data
        return data | {"files": {data.get("file"): (data.get("before", 0), data.get("after", 0))}}
