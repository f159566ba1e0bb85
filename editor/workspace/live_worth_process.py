"""The process that judges the piece in hand while the designer types.

It reads a `Question` and writes `Answer`s, each a line of JSON. A new question ends the one before,
and the end of its input ends the process.
"""

import os
import queue
import sys
import threading
import traceback
from collections.abc import Generator
from contextlib import closing, suppress

from pydantic import BaseModel

from wondersmith.dsl.errors import WondersmithError
from wondersmith.editor.playtest.balance import Finding
from wondersmith.editor.playtest.balance.study import judge_at_once
from wondersmith.editor.workers.program_text import ProgramText

# With -P, a stray random.py in the designer's folder is not taken for Python's own.
COMMAND = [sys.executable, "-P", "-m", "wondersmith.editor.workspace.live_worth_process"]


class Question(BaseModel, frozen=True):
    id: str
    pack: ProgramText
    key: str


class Answer(BaseModel, frozen=True):
    id: str
    finding: Finding | None = None
    #: Why there is no finding: a fault of the pack, or the traceback of one of our own.
    problem: str = ""
    crash: str = ""

    @property
    def is_last(self) -> bool:
        return bool(self.problem or self.crash or (self.finding and self.finding.finished))


def _answers(question: Question) -> Generator[Answer]:
    try:
        with closing(judge_at_once(question.pack.load(), question.key)) as findings:
            for finding in findings:
                yield Answer(id=question.id, finding=finding)
    except WondersmithError as error:
        yield Answer(id=question.id, problem=error.diagnostics[0].message)
    except Exception:
        yield Answer(id=question.id, crash=traceback.format_exc())


def _listen(lines: queue.SimpleQueue[bytes]) -> None:
    for line in sys.stdin.buffer:
        lines.put(line)
    os._exit(0)


def main() -> None:
    if sys.platform != "win32":
        os.nice(10)  # The face comes first.
    lines = queue.SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=(lines,), daemon=True).start()
    while line := lines.get():
        if not lines.empty():
            continue
        with closing(_answers(Question.model_validate_json(line))) as answers:
            for answer in answers:
                sys.stdout.buffer.write(answer.model_dump_json().encode() + b"\n")
                sys.stdout.buffer.flush()
                if not lines.empty():
                    break


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, BrokenPipeError):
        main()
    os._exit(0)  # The usual way out would wait for the thread that reads.
