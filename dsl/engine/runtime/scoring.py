"""Score sheets, with each player's final choices made for the best total."""

import math
from itertools import product

from wondersmith.dsl import limits
from wondersmith.dsl.engine.runtime.amendments import Amendments
from wondersmith.dsl.engine.runtime.budget import charge
from wondersmith.dsl.engine.runtime.state import Link, Sheet, State
from wondersmith.dsl.lowering.analysis import Analysis
from wondersmith.dsl.program.effort import TooLargeError
from wondersmith.dsl.program.operations import bounded
from wondersmith.dsl.program.plain import bare


class Scoring:
    def __init__(self, analysis: Analysis, amendments: Amendments, link: Link) -> None:
        self._amendments, self._link, self._core = amendments, link, analysis.core
        program = analysis.program
        self.rows = {row: bare(row) for row in program.core(program.kinds, "row").pieces}

    def by_name(self, sheet: Sheet) -> dict[str, int]:
        named = dict.fromkeys(self.rows.values(), 0)
        for row, name in self.rows.items():
            named[name] += sheet[row]
        return named

    def sheet(self, state: State, seat: int) -> Sheet:
        # Inside a circle, a sheet leaves some lines out, and is not the one to remember.
        known = None if state.circle else state.sheets
        if known is None:
            return self.best(state, seat)[1]
        if seat not in known:
            known[seat] = self.best(state, seat)[1]
        return known[seat]

    def best(self, state: State, seat: int) -> tuple[State, Sheet]:
        """The best sheet, and the state that gives it: the chosen pieces are in play there."""
        best = state, self._tally(state, seat)
        lists = self._link(self._core("final_choices"))(state, seat)
        choices = [(*dict.fromkeys(each), None) for each in lists if each]
        if math.prod(map(len, choices)) > limits.FINAL_CHOICES:
            message = f"The final choices combine in more than {limits.FINAL_CHOICES:,} ways."
            raise TooLargeError(message)
        for chosen in product(*choices) if choices else ():
            trial = state.copy()
            for piece in filter(None, chosen):
                self._amendments.enter(trial, seat, piece)
            sheet = self._tally(trial, seat)
            state.steps = trial.steps
            if sum(sheet.values()) > sum(best[1].values()):
                best = trial, sheet
        return best

    def _tally(self, state: State, seat: int) -> Sheet:
        row_of, for_each = self._link(self._core("row_of")), self._amendments.for_each
        held = self._amendments.in_play(state, seat)
        charge(state, len(self.rows) + len(held))
        sheet = for_each(state, self._core("row_points"), seat, self.rows)
        worths = for_each(state, self._core("worth"), seat, held)
        for piece in held:
            if worths[piece] and (row := row_of(state, piece)) in sheet:
                sheet[row] = bounded(sheet[row] + worths[piece])
        bounded(sum(sheet.values()))
        return sheet
