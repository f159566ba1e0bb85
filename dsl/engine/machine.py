"""A program made ready to run in Python: the runtime, with a compiler behind it."""

from collections.abc import Iterator
from contextlib import contextmanager

from wondersmith.dsl import limits
from wondersmith.dsl.engine.compiler.linker import Linker
from wondersmith.dsl.engine.compiler.statements import Compiler
from wondersmith.dsl.engine.runtime.services import Runtime
from wondersmith.dsl.lowering.routines import Lowering
from wondersmith.dsl.program import effort
from wondersmith.dsl.program.program import Program


class Machine(Runtime):
    def __init__(self, program: Program) -> None:
        lowering = Lowering(program)
        self._linker = Linker(lambda each: compiler.function(each), lowering.analysis.own_files)
        super().__init__(lowering, self._linker.link, self._linker.place_of)
        compiler = Compiler(self, self._linker)

    @staticmethod
    def of(program: Program) -> "Machine":
        if not isinstance(program.machine, Machine):
            program.machine = Machine(program)
        return program.machine

    @contextmanager
    def guarded(self, work: int = limits.WORK) -> Iterator[None]:
        """All compiled code runs inside this. A pack's fault leaves it as a WondersmithError."""
        with self._linker.blaming(), effort.budget(work):
            yield
