"""The errors and warnings of one reading of a file."""

from collections.abc import Iterator
from contextlib import contextmanager

from wondersmith.dsl import limits
from wondersmith.dsl.errors import WondersmithError
from wondersmith.editor.sheets.answers import UnansweredError
from wondersmith.editor.sheets.grid import Cell, Finding
from wondersmith.editor.sheets.values import UnclearError


class Notes:
    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self._errors = 0

    @contextmanager
    def about(self, cell: Cell) -> Iterator[None]:
        """Note why a cell cannot be read, and go on to the next."""
        try:
            yield
        except UnansweredError:
            pass
        except UnclearError as error:
            self.findings.append(cell.finding("unclear", str(error)))
            self._errors += 1
            if self._errors > limits.DIAGNOSTICS:
                raise WondersmithError(*self.findings) from None

    def warn(self, cell: Cell, code: str, cause: str) -> None:
        if len(self.findings) < limits.DIAGNOSTICS:
            self.findings.append(cell.finding(code, cause, "warning"))
