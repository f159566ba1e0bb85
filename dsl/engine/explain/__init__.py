"""Explains a seat's position: the moves that it can and cannot make, and its points."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from wondersmith.dsl.engine.explain import moves, points
from wondersmith.dsl.engine.explain.facts import Fact, Probe
from wondersmith.dsl.engine.explain.moves import Prospect
from wondersmith.dsl.engine.explain.points import Source
from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.errors import fault
from wondersmith.dsl.program.pieces import Piece


@dataclass(frozen=True)
class Explanation:
    """`str(explanation)` tells it all in words."""

    seat: int
    prospects: list[Prospect]
    sources: list[Source]

    def by_piece(self) -> dict[Piece | None, list[Prospect]]:
        """The prospects of each piece, then those that are about none."""
        subjects = dict.fromkeys(each.subject for each in self.prospects)
        ordered = sorted(subjects, key=lambda subject: subject is None)
        return {s: [each for each in self.prospects if each.subject is s] for s in ordered}

    def by_row(self) -> dict[str, list[Source]]:
        rows = dict.fromkeys(each.row for each in self.sources)
        return {row: [each for each in self.sources if each.row == row] for row in rows}

    @property
    def total(self) -> int:
        return sum(each.points for each in self.sources)

    def to_json(self) -> dict[str, Any]:
        return {
            "seat": self.seat,
            "prospects": [each.to_json() for each in self.prospects],
            "total": self.total,
            "points": [each.to_json() for each in self.sources],
        }

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        for piece, prospects in self.by_piece().items():
            yield piece.title if piece else "Other moves"
            for each in prospects:
                yield f"  {each.title}: {'yes' if each.moves else 'no'}"
                yield from (f"    {fact}" for fact in (*each.facts, *each.ways))
        yield f"Points: {self.total}"
        for row, sources in self.by_row().items():
            yield f"  {row.replace('_', ' ')}: {sum(each.points for each in sources)}"
            for source in sources:
                yield f"    {source.points:3}  {Fact(source.text, source.place)}"
                yield from (f"           {fact}" for fact in source.facts)


def explain(game: Game, seat: int) -> Explanation:
    """Why `seat` can or cannot make each move now, and where its points come from."""
    if seat not in range(game.seats):
        raise fault("seat", f"There is no seat {seat}: they go from 0 to {game.seats - 1}.")
    with game._machine.guarded():
        sources = points.sources(game._machine, game._scored, seat)
    return Explanation(seat, prospects(game, seat), sources)


def prospects(game: Game, seat: int) -> list[Prospect]:
    """Only the moves of `explain`."""
    if seat not in game.waiting:
        return []
    with game._machine.guarded():
        return moves.prospects(Probe(game._machine, game._state, seat), game.moves(seat))
