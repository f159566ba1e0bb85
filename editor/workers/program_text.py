"""What loads a program again in another process, whatever has become of its files."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from wondersmith.dsl.errors import fault
from wondersmith.dsl.loader import inspect
from wondersmith.dsl.program.pieces import Pack
from wondersmith.dsl.program.program import Program


@dataclass(frozen=True)
class ProgramText:
    """Paths are text with forward slashes, so that any system can read what another wrote."""

    references: tuple[str, ...]
    texts: tuple[tuple[str, str], ...] = ()
    fingerprints: tuple[tuple[str, str], ...] = ()

    @staticmethod
    def of(program: Program) -> ProgramText:
        own = [pack for pack in program.packs if not pack.built_in]
        texts = {Path(file).resolve(): text for pack in own for file, text in pack.files.items()}
        references = (PurePath(pack.reference) for pack in (*own, *program.targets))
        made = ProgramText.from_files(references, texts)
        return replace(made, fingerprints=tuple(program.fingerprints().items()))

    @staticmethod
    def from_files(references: Iterable[PurePath], texts: Mapping[Path, str]) -> ProgramText:
        names = dict.fromkeys(each.as_posix() for each in references)
        return ProgramText((*names,), tuple((path.as_posix(), texts[path]) for path in texts))

    def only(self, packs: Iterable[Pack]) -> ProgramText:
        references = (PurePath(pack.reference) for pack in packs)
        return replace(ProgramText.from_files(references, {}), texts=self.texts)

    def edited(self, file: str, text: str) -> ProgramText:
        texts = dict(self.texts) | {Path(file).resolve().as_posix(): text}
        return replace(self, texts=tuple(texts.items()), fingerprints=())

    def load(self) -> Program:
        program = inspect(self.references, {Path(file): text for file, text in self.texts})
        program.require_sound()
        found = program.fingerprints()
        for name, expected in self.fingerprints:
            if found.get(name) != expected:
                message = (
                    f"A worker has another version of the pack '{name}'. Run this again;"
                    " on a cluster, give every machine the same release of Wondersmith."
                )
                raise fault("worker", message)
        return program
