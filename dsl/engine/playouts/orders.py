"""Makes bots play a piece, or do without it, so that its worth shows.

Nobody touches an order's piece until the order is carried out. That happens at the first seat that
could play the piece, once `wait` such chances have gone by; so the moment owes nothing to the
piece's strength. In an arm that wants the piece, the seat plays it. In any other, the seat discards
it; or, if the game has no such move, plays it muted, with no effect. A piece that reaches a seat
by no choice is muted likewise. The seat that carries out a game's first order gets the others too.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

from wondersmith.dsl.engine.playouts.batch import Deed
from wondersmith.dsl.engine.playouts.features import Candidate, hides_first_pick
from wondersmith.dsl.engine.runtime.state import State
from wondersmith.dsl.program.pieces import Piece


class Order(NamedTuple):
    piece: Piece
    wait: int


class Uses(NamedTuple):
    """The candidates that leave a piece alone, play it, and throw it away for nothing."""

    leaving: list[Candidate]
    playing: list[Candidate]
    discarding: list[Candidate]


def uses(piece: Piece, among: list[Candidate]) -> Uses:
    picking = [each for each in among if piece in each.option.picks]
    face_down = [
        each
        for each in picking
        if hides_first_pick(each.option.action) and each.option.picks[0] is piece
    ]
    # A piece that leaves play again at once is played all the same.
    playing = [c for c in picking if piece in c.entered or (face_down and c not in face_down)]
    leaving = [each for each in among if each not in picking]
    return Uses(leaving, playing, [each for each in face_down if not each.entered])


def deeds(among: list[Candidate], chosen: Candidate) -> list[tuple[Piece, Deed]]:
    found = []
    for piece in {p for each in among for p in each.option.picks if isinstance(p, Piece)}:
        _, playing, discarding = uses(piece, among)
        done = True, playing, chosen in playing, chosen in discarding
        found += [(piece, deed) for deed in Deed if done[deed]]
    return found


@dataclass
class Orders:
    each: list[Order]
    #: The seats that can win.
    contenders: Collection[int]
    #: For each order: the seat at which it was carried out or -1, and the chances still to go by.
    holders: list[int]
    waits: list[int]
    #: A bit for each order whose piece is wanted.
    arm: int = 0

    def copy(self) -> "Orders":
        return replace(self, holders=self.holders[:], waits=self.waits[:])

    @property
    def any_done(self) -> bool:
        return any(seat >= 0 for seat in self.holders)

    def _is_for(self, seat: int) -> bool:
        return seat in (self.holders if self.any_done else self.contenders)

    def _carry_out(self, at: int, seat: int) -> bool:
        self.holders[at] = seat
        return bool(self.arm >> at & 1)

    def allowed(self, state: State, seat: int, among: list[Candidate]) -> list[Candidate]:
        allowed = among
        for at, (piece, _) in enumerate(self.each):
            if self.holders[at] >= 0:
                continue
            leaving, playing, discarding = (
                [each for each in some if each in allowed] for some in uses(piece, among)
            )
            if playing and self._is_for(seat):
                self.waits[at] -= 1
                if self.waits[at] < 0 or not leaving:
                    if self._carry_out(at, seat):
                        return playing
                    if not discarding:
                        state.muted |= {(seat, piece)}
                    return discarding or playing
            allowed = leaving or allowed
        return allowed

    def arriving(self, state: State, seat: int, piece: Piece) -> None:
        for at, order in enumerate(self.each):
            due = order.piece is piece and self.holders[at] < 0 and self._is_for(seat)
            if due and not self._carry_out(at, seat):
                state.muted |= {(seat, piece)}
