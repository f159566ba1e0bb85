"""The steps that a pack has gone through, kept on disk."""

import time
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from wondersmith.editor.workspace.changes import Change, Step, followed_by
from wondersmith.editor.workspace.records import RecordFolder

STEPS_KEPT = 300
_BURST_SECONDS = 20

#: Some files' texts, in place of what they say now.
Texts = Mapping[str, str | None]


class History:
    def __init__(self, folder: Path) -> None:
        self._records = RecordFolder(folder, Step)

    def steps(self, last: int | None = None) -> dict[int, Step]:
        """By number, newest first."""
        steps: list[tuple[int, Step]] = []
        for number, step in self._records.read(last)[0].items():
            if steps and _one_step(earlier := steps[-1][1], step):
                steps.pop()
                step = step.model_copy(update={"files": followed_by(earlier.files, step.files)})
            steps.append((number, step))
        return dict(reversed(steps))

    def __len__(self) -> int:
        return len(self._records.numbers())

    def newest(self) -> int | None:
        return max(self._records.numbers(), default=None)

    def joinable(self) -> int | None:
        """The newest step, if typing may still become a part of it."""
        recent = (
            n for n, step in self.steps(1).items() if time.time() - step.time < _BURST_SECONDS
        )
        return next(recent, None)

    @contextmanager
    def adding(
        self, label: str, change: Change, *, joins: int | None = None, undoes: int | None = None
    ) -> Iterator[int]:
        """Record a step that the block makes, unless the block fails. Gives its number.

        Typing that goes on from the step `joins` becomes a part of it.
        """
        step = Step(label=label, files=change, time=time.time(), undoes=undoes)
        last = self.steps(1).get(joins) if joins else None
        if last and _same_burst(last, step):
            step = last.model_copy(
                update={"label": label, "files": followed_by(last.files, change)}
            )
        else:
            last = None
        number = self._records.put(step, joins if last else None)
        try:
            yield number
        except BaseException:
            with suppress(OSError):
                self._records.put(last, number) if last else self._records.drop(number)
            raise
        for old in self._records.numbers()[:-STEPS_KEPT]:
            self._records.drop(old)


def undone(steps: Mapping[int, Step]) -> dict[int, int]:
    """The steps that stand undone, each with the step that undid it."""
    found: dict[int, int] = {}
    for number in sorted(steps, reverse=True):
        if number not in found and (target := steps[number].undoes):
            found[target] = number
    return found


def dependent(
    steps: Mapping[int, Step], number: int, is_blocked: Callable[[Texts], bool]
) -> int | None:
    """The later step since which step `number` cannot be undone; None for an edit from outside.

    `is_blocked` says whether it could have been undone when the files held those texts.
    """
    pairs = {step: by for step, by in undone(steps).items() if step > number}
    later = sorted(n for n in steps if n > number and n not in {*pairs, *pairs.values()})
    at = bisect_left(later, True, key=lambda n: is_blocked(texts_after(steps, n)))
    if at == len(later) or is_blocked(_texts_before(steps, later[at])):
        return None
    return later[at]


def texts_after(steps: Mapping[int, Step], number: int) -> Texts:
    """What the files held once a step was made, as far as they have been changed since."""
    own = {name: edit.after for name, edit in steps[number].files.items()}
    return {**_texts_before(steps, number + 1), **own}


def _texts_before(steps: Mapping[int, Step], number: int) -> Texts:
    since = (steps[n] for n in sorted(steps, reverse=True) if n >= number)
    return {name: edit.before for step in since for name, edit in step.files.items()}


def _one_step(first: Step, second: Step) -> bool:
    """Release 0.1 knew the files of one step by their label and their time."""
    return (
        bool(first.file and second.file)
        and second.file not in first.files
        and first.label == second.label
        and second.time - first.time < 1
    )


def _same_burst(last: Step, step: Step) -> bool:
    """Quick keystrokes are one step, but a step that drops lines always stands alone."""
    return (
        step.time - last.time < _BURST_SECONDS
        and last.files.keys() == step.files.keys()
        and all(
            first.after == (second := step.files[name]).before
            and _lines(first.before) <= _lines(first.after) <= _lines(second.after)
            for name, first in last.files.items()
        )
    )


def _lines(text: str | None) -> int:
    return (text or "").count("\n")
