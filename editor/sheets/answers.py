"""What an import has to ask, and the file in which the answers are kept."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import tomlkit
from tomlkit.exceptions import ParseError, TOMLKitError

from wondersmith.dsl.errors import Place, did_you_mean, fault
from wondersmith.dsl.program.pieces import Pack, fold
from wondersmith.dsl.storage.files import read_text
from wondersmith.editor.sheets.grid import Cell, Finding

FILE = "import-map.toml"
#: Topics that are neither a field nor a kind of word.
HEADINGS, EFFECTS, PROSE, COUNTS, NAMES = "headings", "effects", "prose", "player counts", "names"
#: Answers that name nothing in the game.
IGNORE, AS_TEXT = "ignore", "text"
#: Stands for a number that has no word after it, and for every column of prose.
BARE_NUMBER, EVERY = "#", "*"
#: Stands for the rows that give several things in columns of their own.
SEVERAL = "several"

_MOST_QUESTIONS, _MOST_SAMPLES, _MOST_CHOICES = 200, 3, 24
_PREAMBLE = "# What the words of your spreadsheets mean. Every import into this pack reads this.\n"


class Answer(NamedTuple):
    topic: str
    text: str
    meaning: str


@dataclass(eq=False)
class Question:
    """One thing in a sheet that only its author can explain."""

    #: One of the topics above, a field, or a kind of word.
    topic: str
    text: str
    #: The question as a sentence.
    wording: str
    choices: Sequence[str]
    #: Whether the import must wait for the answer.
    needed: bool = True
    answer: str = ""
    cells: list[Cell] = field(default_factory=list)
    samples: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        """What a menu for it is called."""
        if self.topic == HEADINGS:
            return f"Column “{self.text}”"
        if self.topic in (PROSE, COUNTS) or self.text in (BARE_NUMBER, SEVERAL):
            return self.wording
        return f"{'Effect' if self.topic == EFFECTS else self.topic.capitalize()} “{self.text}”"

    def to_json(self) -> dict[str, object]:
        place = {"sheet": self.cells[0].sheet, "line": self.cells[0].row}
        about = {"topic": self.topic, "text": self.text, "needed": self.needed}
        options = {"samples": self.samples, "choices": list(self.choices)}
        return {**about, **place, "column": self.cells[0].column, **options}


class UnansweredError(Exception):
    """A cell cannot be read until a question is answered. That has been noted."""


class Questions:
    """Gives the answers that there are, and collects each question once."""

    def __init__(self, given: Iterable[Answer] = (), standard: Iterable[Answer] = ()) -> None:
        self._given = {_key(topic, text): meaning for topic, text, meaning in given if meaning}
        self._standard = {_key(topic, text): meaning for topic, text, meaning in standard}
        self._asked: dict[tuple[str, str], Question] = {}

    def __iter__(self) -> Iterator[Question]:
        """Headings first, and then in the order of the sheet, which no answer changes."""
        asked = self._asked.values()
        return iter(sorted(asked, key=lambda each: (each.topic != HEADINGS, each.cells[0][:4])))

    def given(self, topic: str, text: str) -> str:
        """The designer's own answer."""
        return self._given.get(_key(topic, text), "")

    def standard(self, topic: str, text: str) -> str:
        """The answer that comes with the game."""
        return self._standard.get(_key(topic, text), "")

    def get(self, topic: str, text: str) -> Question | None:
        return self._asked.get(_key(topic, text))

    def ask(self, question: Question, cell: Cell, samples: Iterable[str] = ()) -> str:
        """The answer, if there is one."""
        key = _key(question.topic, question.text)
        question.answer = question.answer or self._given.get(key, "")
        if key not in self._asked and len(self._asked) < _MOST_QUESTIONS:
            self._asked[key] = question
        kept = self._asked.get(key, question)
        kept.cells.append(cell)
        for sample in (" ".join(each.split())[:60] for each in samples or [cell.text]):
            if sample and sample not in kept.samples and len(kept.samples) < _MOST_SAMPLES:
                kept.samples.append(sample)
        return question.answer


def _key(topic: str, text: str) -> tuple[str, str]:
    """Letter case counts only in a code of one letter: `c` may be a coin, and `C` clay."""
    return fold(topic), text if len(text) == 1 else fold(text)


def suggesting(wording: str, text: str, choices: Sequence[str]) -> str:
    return wording + (did_you_mean(text, choices) if len(text) > 2 else "")


def unanswered(questions: Iterable[Question], file: Path) -> Finding | None:
    """The one error that lists what is unknown and says how to answer, if an answer is needed."""
    waiting = [each for each in questions if not each.answer]
    first = next((each for each in waiting if each.needed), None)
    if first is None:
        return None
    opening = first.wording if len(waiting) == 1 else f"{len(waiting)} things are not understood."
    rows = [
        f"{opening} To answer, use the editor's Share page; or fill in these lines, and save them"
        f" as {file} or in a file that you give to --map:"
    ]
    for topic in dict.fromkeys(each.topic for each in waiting):
        alike = [each for each in waiting if each.topic == topic]
        rows += ["", f"[{tomlkit.key(topic).as_string()}]"]
        for choices in dict.fromkeys(tuple(each.choices) for each in alike):
            more = ", …" * (len(choices) > _MOST_CHOICES)
            rows.append(f"# One of: {', '.join(choices[:_MOST_CHOICES])}{more}")
            rows += [_blank_line(each) for each in alike if tuple(each.choices) == choices]
    return first.cells[0].finding("question", "\n".join([*rows, ""]))


def _blank_line(question: Question) -> str:
    samples = " | ".join(question.samples)
    remark = " ".join(f"{question.wording} {question.cells[0]}: {samples}".split())
    return f'{tomlkit.string(question.text).as_string()} = ""  # {remark}'


def read(path: Path) -> list[Answer]:
    found = []
    for topic, answers in _document(read_text(path), path).unwrap().items():
        if not isinstance(answers, dict):
            message = f"'{topic}' must stand under a line such as [{HEADINGS}]."
            raise fault("map", message, Place(str(path)))
        for text, meaning in answers.items():
            if type(meaning) not in (str, int):
                message = f"The meaning of '{text}' must be a text in quotation marks."
                raise fault("map", message, Place(str(path)))
            found.append(Answer(topic, text, str(meaning).strip()))
    return found


def of_game(pack: Pack) -> list[Answer]:
    """The answers that come with the packs that `pack` uses."""
    used = sorted(pack.sees - {pack}, key=lambda each: each.rank)
    paths = (Path(each.place.file).with_name(FILE) for each in used)
    return [answer for path in paths if path.is_file() for answer in read(path)]


def text_with(path: Path, answers: Iterable[Answer]) -> str:
    """The file at `path` with these answers in it too. Its remarks stay."""
    document = _document(read_text(path) if path.exists() else _PREAMBLE, path)
    for topic, text, meaning in answers:
        table = document.setdefault(topic, tomlkit.table())
        alike = (old for old in table if _key(topic, old) == _key(topic, text))
        table[next(alike, text)] = meaning
    return document.as_string()


def _document(text: str, path: Path) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(text)
    except TOMLKitError as error:
        line = error.line if isinstance(error, ParseError) else 0
        message = f'{error}. Each answer is written: "bois" = "wood"'
        raise fault("map", message, Place(str(path), line)) from None
