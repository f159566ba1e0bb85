"""Runs what packs say about themselves: conditional changes, checks and invariants."""

from collections import defaultdict

from wondersmith.dsl import limits
from wondersmith.dsl.engine.machine import Machine
from wondersmith.dsl.engine.runtime.state import Chain, State, Value, oldest_first
from wondersmith.dsl.errors import Diagnostic, listing
from wondersmith.dsl.program.behaviour import Procedure
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program, Sweep, loading_work


def apply_sweeps(program: Program) -> None:
    """Conditions are all judged first, so that the order of the packs makes no difference."""
    if not program.sweeps:
        return
    machine = Machine(program)
    with machine.guarded(loading_work(program.packs, limits.CHECKING_WORK)):
        state = machine.blank(program.player_counts[0])
        tests = [(sweep, machine.link(sweep.reaches)) for sweep in program.sweeps]
        reached = [(s, p) for s, reaches in tests for p in s.kind.pieces if reaches(state, p)]
    for sweep, piece in reached:
        _sweep(sweep, piece)
    program.index_pieces()


def _sweep(sweep: Sweep, piece: Piece) -> None:
    patch, piece.blame = sweep.patch, sweep.reaches.place
    if patch is None:
        piece.removed_by = sweep.pack
        return
    for name in patch.given:
        piece.values[piece.kind.fields[name].slot] = patch[name]
    piece.given |= patch.given
    if patch.effects.printed:
        piece.effects = patch.effects
    if sweep.pack not in piece.changed_by:
        piece.changed_by.append(sweep.pack)


def run_checks(program: Program) -> list[Diagnostic]:
    """A finding made at only some player counts names them, and bars play only there."""
    machine = Machine.of(program)
    found: dict[Diagnostic, list[int]] = defaultdict(list)
    # One budget serves them all, so that many checks cannot add up to a long wait.
    steps = limits.STEPS
    with machine.guarded(loading_work(program.packs, limits.CHECKING_WORK)):
        for players in program.player_counts:
            state = machine.blank(players)
            state.steps = steps
            for finding in dict.fromkeys(findings(machine, state, program.checks)):
                found[finding].append(players)
            steps = state.steps
    concerning = [_concerning(finding, counts, program) for finding, counts in found.items()]
    return concerning + machine.lowering.warnings()


def findings(machine: Machine, state: State, checks: list[Procedure]) -> list[Diagnostic]:
    """The steps that they take come off the state's."""
    found = []
    for check in checks:
        trial = state.copy()
        trial.journal, trial.steps = (), state.steps
        machine.link(check)(trial)
        state.steps = trial.steps
        reports: Chain[Value] = trial.journal
        for severity, message, piece in oldest_first(reports):
            place = piece.blame if piece else machine.program.targets[-1].place
            found.append(Diagnostic(check.name, message, place, severity))
    return found


def _concerning(finding: Diagnostic, counts: list[int], program: Program) -> Diagnostic:
    if len(counts) == len(program.player_counts):
        return finding
    message = f"With {listing(counts, 'or')} players: {finding.message}"
    return Diagnostic(finding.code, message, finding.place, finding.severity, tuple(counts))
