"""Balance runs in the background, one for each pack, and the last results of each.

A run has a process of its own, so that it slows no page and sees no later edit.
"""

import logging
import subprocess
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from wondersmith.dsl.errors import Diagnostic, WondersmithError, fault
from wondersmith.editor.playtest.balance import Report
from wondersmith.editor.workers.program_text import ProgramText
from wondersmith.editor.workspace import balance_process
from wondersmith.editor.workspace.balance_process import News, Order, Question
from wondersmith.editor.workspace.project import Project
from wondersmith.editor.workspace.records import Record, RecordFolder
from wondersmith.editor.workspace.versions import Version, saved_texts

_BROKE_OFF = "The run broke off, through no fault of your pack. Your files are safe."
_log = logging.getLogger(__name__)
#: By the pack's reference, so that every tab sees the same run, also after a reload.
_runs: dict[str, "Run"] = {}
_LOCK = threading.RLock()


class Results(Record, frozen=True):
    """`file` is the path by which the report knows the pack."""

    suffix = ".results"

    report: Report
    time: float
    #: The pack's texts as they were judged, and the name of the version compared with.
    files: dict[str, str]
    against: str


class Run:
    def __init__(self, project: Project, question: Question, against: Version | None) -> None:
        project.saved().require_sound()
        self._project = project
        self._files = {} if project.store.read_only else saved_texts(project)
        self._pack = _program_text(project, self._files)
        self._against = against.name if against else ""
        order = Order(question=question, pack=self._pack, against=_older(project, against))
        #: The newest, which is replaced whole and never changed.
        self.results: Results | None = None
        self.problems: tuple[Diagnostic, ...] = ()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._follow, args=(order,), daemon=True)
        self._thread.start()

    @property
    def going(self) -> bool:
        return not self._stop.is_set()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether its process has ended within that time."""
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def stop(self) -> None:
        """End the run, keeping the results so far."""
        with _LOCK:
            if self.results and not _says_something(self.results.report):
                self.results = None  # So a run begun by mistake does not cost the last results.
            if self.going and self.results and not self._project.store.read_only:
                with suppress(OSError):  # They are still on the page, and can be had again.
                    _records(self._project).put(self.results, 1)
            self._stop.set()

    def _follow(self, order: Order) -> None:
        try:
            pipe = subprocess.PIPE
            with subprocess.Popen(
                balance_process.COMMAND, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
            ) as process:
                self._listen(process, order)
            if self.going and not self.problems:
                raise RuntimeError(f"The process ended early, with status {process.returncode}.")
        except Exception:
            _log.exception("A balance run broke off")
            self.problems = fault("broke-off", _BROKE_OFF).diagnostics
        finally:
            self.stop()

    def _listen(self, process: subprocess.Popen[bytes], order: Order) -> None:
        orders, answers = process.stdin, process.stdout
        assert orders and answers
        orders.write(order.model_dump_json().encode() + b"\n")
        orders.flush()

        def hang_up() -> None:
            self._stop.wait()
            orders.close()

        threading.Thread(target=hang_up, daemon=True).start()
        for line in answers:
            with _LOCK:
                if self.going:
                    self._hear(News.model_validate_json(line))

    def _hear(self, news: News) -> None:
        if news.crash:
            raise RuntimeError(news.crash)
        self.problems = news.problems
        if news.report:
            self.results = Results(
                file=self._pack.references[0],
                report=news.report,
                time=time.time(),
                files=self._files,
                against=self._against,
            )
        if news.problems or (news.report and news.report.is_last):
            self.stop()


def start(project: Project, question: Question, against: Version | None = None) -> Run:
    """Judge the pack as it is saved now, in place of any run of it that is going."""
    with _LOCK:
        if earlier := run_of(project):
            earlier.stop()
        run = _runs[project.reference] = Run(project, question, against)
    return run


def run_of(project: Project) -> Run | None:
    """The last run since the editor was started."""
    return _runs.get(project.reference)


def results_of(project: Project) -> Results | None:
    """The newest there are: of a run that is going, or from before a restart."""
    run = run_of(project)
    if run and (run.results or run.going):
        return run.results
    return _records(project).read()[0].get(1)


def _says_something(report: Report) -> bool:
    return bool(report.finished or report.comparisons or any(f.worth for f in report.findings))


def _records(project: Project) -> RecordFolder[Results]:
    return RecordFolder(project.store.private / "balance", Results)


def _program_text(project: Project, files: Mapping[str, str]) -> ProgramText:
    store = project.store
    if store.read_only:
        return ProgramText((project.reference,))
    if store.single:  # It may use the files beside it, so it stays where it is.
        return ProgramText.from_files(
            [Path(project.reference)], {store.path: files[store.path.name]}
        )
    # A folder that never exists, so that no file made later can join these.
    folder = store.private / "as-judged" / store.folder.name
    return ProgramText.from_files([folder], {folder / name: text for name, text in files.items()})


def _older(project: Project, version: Version | None) -> ProgramText | None:
    if version is None:
        return None
    text = _program_text(project, version.files)
    try:
        text.load()
    except WondersmithError as error:
        cause = error.diagnostics[0]
        message = (
            f"The version '{version.name}' has errors, so it cannot be played. {cause.message}"
        )
        raise fault(cause.code, message, cause.place) from None
    return text
