"""From the names of packs to a program that is ready to play."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from wondersmith.dsl import limits
from wondersmith.dsl.check import finishing
from wondersmith.dsl.check.incremental import check
from wondersmith.dsl.engine.checks import apply_sweeps, run_checks
from wondersmith.dsl.errors import Diagnostic, WondersmithError, fault
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.sources import Sources
from wondersmith.dsl.text.review import review

Reference = str | Path


def inspect(
    references: Iterable[Reference],
    texts: Mapping[Path, str] | None = None,
    *,
    tests: bool = False,
) -> Program:
    """Load as much as can be loaded. Every fault goes in `diagnostics`; none is raised.

    `texts` replace or add files, by path. With `tests`, built-in packs bring their own tests.
    """
    sources = Sources(texts or {}, tests)
    references = list(references)
    try:
        if not references:
            raise fault("unknown-pack", "Name at least one pack.")
        packs, targets = sources.layers(references)
    except WondersmithError as error:
        return Program([sources.core], [], [*error.diagnostics, *sources.diagnostics])
    program, finished = check(packs, targets, sources.diagnostics)
    # A JSON file's faults are clearest by their path, so the schema's report stands alone.
    json_packs = sources.json_packs if finished else []
    if against_schema := [each for pack in json_packs for each in pack.validate(program)]:
        program.diagnostics = against_schema
    if not program.errors:
        try:
            apply_sweeps(program)
            finishing.lift_out_of_play(program)
            finishing.announce_costs(program)
            program.diagnostics += run_checks(program)
            program.diagnostics += review(program)
        except WondersmithError as error:
            program.diagnostics += error.diagnostics
    program.diagnostics = sorted(dict.fromkeys(program.diagnostics), key=_position)
    if len(program.errors) > limits.DIAGNOSTICS:
        *program.diagnostics, last = program.errors[: limits.DIAGNOSTICS + 1]
        message = f"There are over {limits.DIAGNOSTICS} errors, so checking stops here."
        program.diagnostics.append(Diagnostic("limit", message, last.place))
    return program


def load(*references: Reference) -> Program:
    """Load packs by built-in name or by path. Raises WondersmithError if they have errors."""
    program = inspect(references)
    program.require_sound()
    return program


def _position(diagnostic: Diagnostic) -> tuple[bool, str, int, int]:
    return diagnostic.severity != "error", *diagnostic.place[:3]
