"""The worth of the piece in hand, measured in the background by one process for all tabs.

An answer goes by the very texts that it is of, so it can never be taken for another text's.
"""

import logging
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

from wondersmith.dsl import cache
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.editor.bots.novelty import own_packs
from wondersmith.editor.playtest.balance.subjects import key_of
from wondersmith.editor.workers.program_text import ProgramText
from wondersmith.editor.workspace import live_worth_process
from wondersmith.editor.workspace.live_worth_process import Answer, Question

_KEPT = 200
#: A question that nobody has waited on for so many seconds gives way to an older one.
_ABANDONED = 2.0
_log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Entry:
    question: Question
    answer: Answer
    #: When somebody last waited on it, or 0 if nobody has yet.
    wanted: float = 0


class LiveWorths:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._entries: dict[str, _Entry] = {}
        self._process: subprocess.Popen[bytes] | None = None
        self._in_hand: _Entry | None = None

    def offer(self, program: Program, piece: Piece) -> str:
        """The id by which `answer` can be asked. No work begins before it is."""
        key, texts = key_of(piece), [pack.files for pack in own_packs(program)]
        id = cache.digest([pack.reference for pack in program.targets], texts, key)
        with self._lock:
            entry = self._entries.pop(id, None)
            self._entries[id] = entry or _Entry(
                Question(id=id, pack=ProgramText.of(program), key=key), Answer(id=id)
            )
            if len(self._entries) > _KEPT:
                del self._entries[next(iter(self._entries))]
        return id

    def answer(self, id: str) -> Answer | None:
        """The newest so far. None if the id is not known."""
        with self._lock:
            if not (entry := self._entries.get(id)):
                return None
            other, now = self._in_hand, time.monotonic()
            free = not other or other.answer.is_last or now - other.wanted > _ABANDONED
            if not entry.answer.is_last and entry is not other and (free or not entry.wanted):
                self._ask(entry)
            entry.wanted = now
            return entry.answer

    def _ask(self, entry: _Entry) -> None:
        if not self._process:
            pipe, command = subprocess.PIPE, live_worth_process.COMMAND
            self._process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
            )
            threading.Thread(target=self._listen, args=(self._process,), daemon=True).start()
        assert self._process.stdin
        self._in_hand = entry
        with suppress(OSError):  # If it has died, `_listen` says so.
            self._process.stdin.write(entry.question.model_dump_json().encode() + b"\n")
            self._process.stdin.flush()

    def _listen(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdout
        with suppress(OSError), process:
            for line in process.stdout:
                self._hear(Answer.model_validate_json(line))
        with self._lock:
            lost, self._process, self._in_hand = self._in_hand, None, None
        if lost and not lost.answer.is_last:
            self._hear(Answer(id=lost.question.id, crash=f"Status {process.returncode}"))

    def _hear(self, answer: Answer) -> None:
        if answer.crash:
            _log.error("Judging a piece broke off:\n%s", answer.crash)
        if entry := self._entries.get(answer.id):
            entry.answer = answer


WORTHS = LiveWorths()
