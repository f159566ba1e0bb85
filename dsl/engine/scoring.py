"""Score sheets, with each player's final choices made for the best total."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any

from wondersmith.dsl import limits
from wondersmith.dsl.engine.runtime.state import PLAYERS, SHEETS, STEPS_LEFT, Function, State
from wondersmith.dsl.program.effort import TooLargeError
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.plain import bare

if TYPE_CHECKING:
    from wondersmith.dsl.engine.machine import Machine

Sheet = dict[Piece, int]


@dataclass(frozen=True)
class Score:
    """How the game stands, or how it ended."""

    #: For each seat, its points in each row.
    rows: list[dict[str, int]]
    winners: list[int]
    #: Why the game was cut short, if it was.
    note: str = ""

    @property
    def totals(self) -> list[int]:
        return [sum(rows.values()) for rows in self.rows]

    def to_json(self) -> dict[str, Any]:
        players = [{"total": sum(rows.values()), "scores": rows} for rows in self.rows]
        return {"players": players, "winners": self.winners} | (
            {"note": self.note} if self.note else {}
        )


class Scoring:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        program = machine.program
        self.rows = {row: bare(row) for row in program.core(program.kinds, "row").pieces}
        self._worth = program.core(program.rules, "worth")
        self._row_points = program.core(program.rules, "row_points")

    @cached_property
    def _rules(self) -> list[Function]:
        names = ("row_of", "final_choices")
        return [self.machine.linker.link(self.machine.core(name)) for name in names]

    def score(self, state: State) -> Score:
        state = state[:]
        state[SHEETS], state[STEPS_LEFT] = {}, limits.STEPS
        rows = [self.by_name(self.sheet(state, seat)) for seat in state[PLAYERS]]
        winners, note = (self.machine.ask(state, name) for name in ("winners", "closing_note"))
        return Score(rows, sorted(set(winners)), note)

    def by_name(self, sheet: Sheet) -> dict[str, int]:
        named = dict.fromkeys(self.rows.values(), 0)
        for row, name in self.rows.items():
            named[name] += sheet[row]
        return named

    def sheet(self, state: State, seat: int) -> Sheet:
        known: dict[int, Sheet] | None = state[SHEETS]
        if known is None:
            return self.best(state, seat)[1]
        if seat not in known:
            known[seat] = self.best(state, seat)[1]
        return known[seat]

    def best(self, state: State, seat: int) -> tuple[State, Sheet]:
        """The best sheet, and the state that gives it: the chosen pieces are in play there."""
        best = state, self._tally(state, seat)
        choices = [(*dict.fromkeys(each), None) for each in self._rules[1](state, seat) if each]
        if math.prod(map(len, choices)) > limits.FINAL_CHOICES:
            message = f"The final choices combine in more than {limits.FINAL_CHOICES:,} ways."
            raise TooLargeError(message)
        for chosen in product(*choices) if choices else ():
            trial = state[:]
            for piece in filter(None, chosen):
                self.machine.lasting.enter(trial, seat, piece)
            sheet = self._tally(trial, seat)
            state[STEPS_LEFT] = trial[STEPS_LEFT]
            if sum(sheet.values()) > sum(best[1].values()):
                best = trial, sheet
        return best

    def _tally(self, state: State, seat: int) -> Sheet:
        row_of, _ = self._rules
        held = self.machine.lasting.in_play(state, seat)
        sheet = self.machine.lasting.for_each(state, self._row_points, seat, self.rows)
        worths = self.machine.lasting.for_each(state, self._worth, seat, held)
        for piece in held:
            if worths[piece] and (row := row_of(state, piece)) in sheet:
                sheet[row] += worths[piece]
        return sheet
