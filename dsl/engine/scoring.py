"""How a game stands, or how it ended."""

from dataclasses import dataclass
from typing import Any

from wondersmith.dsl.engine.machine import Machine
from wondersmith.dsl.engine.runtime.state import State


@dataclass(frozen=True)
class Score:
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


def score(machine: Machine, state: State) -> Score:
    state, scoring = state.scratch(), machine.scoring
    state.sheets = {}
    with machine.guarded():
        rows = [scoring.by_name(scoring.sheet(state, seat)) for seat in state.seats]
        winners, note = (machine.ask(state, name) for name in ("winners", "closing_note"))
    return Score(rows, sorted(set(winners) - {None}), note)
