"""The process in which the editor runs `balance`, and what the two say to each other.

It reads one `Order` and writes `News`, each a line of JSON. It stops when its input is closed:
that is how a run is cancelled, and why none outlives the editor.
"""

import _thread
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Generator
from contextlib import closing, suppress

from pydantic import BaseModel

from wondersmith.dsl.errors import Diagnostic, WondersmithError
from wondersmith.editor.playtest.balance import Options, Report, balance
from wondersmith.editor.workers import hire
from wondersmith.editor.workers.program_text import ProgramText

# With -P, a stray random.py in the designer's folder is not taken for Python's own.
COMMAND = [sys.executable, "-P", "-m", "wondersmith.editor.workspace.balance_process"]
_BETWEEN_REPORTS = 0.3


class Question(BaseModel, frozen=True):
    """What the designer chooses of `Options`."""

    players: tuple[int, ...] = ()
    only: tuple[str, ...] = ()
    precision: float = Options.precision
    seed: int = 0
    suggest: bool = True
    combinations: bool = False


class Order(BaseModel, frozen=True):
    question: Question
    pack: ProgramText
    against: ProgramText | None


class News(BaseModel, frozen=True):
    report: Report | None = None
    #: What is wrong with the packs or the question.
    problems: tuple[Diagnostic, ...] = ()
    #: The traceback of a fault of our own.
    crash: str = ""


def _news(order: Order) -> Generator[News]:
    try:
        old = order.against.load() if order.against else None
        options = Options(**dict(order.question), against=old)
        with hire() as workers, closing(balance(order.pack.load(), options, workers)) as reports:
            due = 0.0
            for report in reports:
                if report.is_last or time.monotonic() > due:
                    due = time.monotonic() + _BETWEEN_REPORTS
                    yield News(report=report)
    except WondersmithError as error:
        yield News(problems=error.diagnostics)
    except Exception:
        yield News(crash=traceback.format_exc())


def _interrupt_when_closed(descriptor: int) -> None:
    os.read(descriptor, 1)
    _thread.interrupt_main()


def main() -> None:
    # A process inherits the ignoring of Ctrl-C from an editor that was started in the background.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Workers inherit the standard streams. They must not write to our pipes, nor hold them open.
    orders, answers = os.dup(0), os.dup(1)
    with open(os.devnull, "r+b") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)
        os.dup2(nothing.fileno(), 1)
    with os.fdopen(orders, "rb", closefd=False) as file:
        order = Order.model_validate_json(file.readline())
    with suppress(KeyboardInterrupt, BrokenPipeError), os.fdopen(answers, "wb") as out:
        threading.Thread(target=_interrupt_when_closed, args=(orders,), daemon=True).start()
        with closing(_news(order)) as stream:
            for news in stream:
                out.write(news.model_dump_json().encode() + b"\n")
                out.flush()
        signal.signal(signal.SIGINT, signal.SIG_IGN)


if __name__ == "__main__":
    main()
