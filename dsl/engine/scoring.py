"""How a game stands, or how it ended."""

from dataclasses import dataclass, field
from typing import Any

from wondersmith.dsl.engine.machine import Machine
from wondersmith.dsl.engine.runtime.state import Sheet, State


@dataclass(frozen=True)
class Score:
    #: For each seat, its points in each row.
    rows: list[dict[str, int]]
    winners: list[int]
    #: Why the game was cut short, if it was.
    note: str = ""
    #: In a team game, the seats of each team.
    teams: list[list[int]] = field(default_factory=list)

    @property
    def totals(self) -> list[int]:
        return [sum(rows.values()) for rows in self.rows]

    def total_of(self, team: list[int]) -> int:
        return sum(self.totals[seat] for seat in team)

    def to_json(self) -> dict[str, Any]:
        players = [{"total": sum(rows.values()), "scores": rows} for rows in self.rows]
        result: dict[str, Any] = {"players": players, "winners": self.winners}
        if self.teams:
            result["teams"] = [{"seats": team, "total": self.total_of(team)} for team in self.teams]
        if self.note:
            result["note"] = self.note
        return result


def tally(machine: Machine, state: State) -> tuple[list[Sheet], list[int], str]:
    """Each seat's sheet, the winners and the closing note. `state` is a copy, and is altered."""
    state.sheets = {}
    sheets = [machine.scoring.sheet(state, seat) for seat in state.seats]
    winners, note = (machine.ask(state, name) for name in ("winners", "closing_note"))
    return sheets, sorted(set(winners) - {None}), note


def score(machine: Machine, state: State) -> Score:
    state = state.scratch()
    with machine.guarded():
        sheets, winners, note = tally(machine, state)
        return Score([*map(machine.scoring.by_name, sheets)], winners, note, _teams(machine, state))


def _teams(machine: Machine, state: State) -> list[list[int]]:
    """Empty where everybody plays alone."""
    teams = {frozenset([seat, *machine.ask(state, "team", seat)]) - {None} for seat in state.seats}
    return sorted(map(sorted, teams)) if any(len(team) > 1 for team in teams) else []
