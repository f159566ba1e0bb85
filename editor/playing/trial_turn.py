"""What happens at a table that was set by hand, with each step as a test writes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from wondersmith.dsl.engine import staging
from wondersmith.dsl.engine.explain import prospects
from wondersmith.dsl.engine.explain.moves import Prospect
from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.engine.moves import Move
from wondersmith.dsl.program import definitions
from wondersmith.dsl.program.behaviour import Procedure
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.types import PIECE
from wondersmith.editor.playing.table_setup import Spot, TableSetup

#: A trial is followed through so many decisions.
DECISIONS = 30


class Call(NamedTuple):
    """The trial opens with a procedure, in place of a turn."""

    procedure: Procedure
    values: tuple[Any, ...] = ()


class Gift(NamedTuple):
    """The trial opens with seat 0 being given a piece, which takes effect."""

    piece: Piece
    #: Where it then lies, unless it only happens.
    spot: Spot | None


class Wish(NamedTuple):
    """The move that the trial is about."""

    seat: int
    action: str
    #: A value that the move picks, or a piece that its words name.
    about: Any = None


@dataclass(frozen=True)
class Plan:
    table: TableSetup
    #: None for an ordinary turn.
    opening: Call | Gift | None = None
    wish: Wish | None = None


class TrialTurn:
    """`game` waits for each decision, and is over when all that the opening set off is done."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.table = plan, plan.table
        self.before = self.game = plan.table.game
        self.made: list[Move] = []
        #: What follows each `when` of the test.
        self.steps: list[str] = []
        self._is_turn = plan.opening is None
        if isinstance(plan.opening, Call):
            self._call(plan.opening)
        elif isinstance(plan.opening, Gift):
            self._give(plan.opening)
        else:
            self._begin_turn()
        self._finish()
        #: The game at its first decision.
        self.opening = self.game.copy()

    @property
    def now(self) -> Game:
        """A test starts its turn only with its first move, and so does this."""
        return self.game if self.steps else self.before

    def prospects(self) -> list[Prospect]:
        """What can and cannot be done with the piece that the wish is about."""
        if (wish := self.plan.wish) is None:
            return []
        every = prospects(self.opening, wish.seat)
        fitting = [each for each in every if _concerns(each, wish.about)]
        return sorted(fitting, key=lambda each: each.action != wish.action)

    def choices(self) -> tuple[list[Move], Move | None]:
        """The next seat's moves, and the one to make unless the designer says otherwise."""
        seat, wish = self.game.waiting[0], self.plan.wish
        moves = self.game.moves(seat)
        if seat not in self.opening.waiting or any(move.seat == seat for move in self.made):
            return moves, moves[0]
        if wish and seat == wish.seat and (fitting := self.prospects()):
            wished = [move for each in fitting if each.action == wish.action for move in each.moves]
            return [move for each in fitting for move in each.moves] or moves, _plainest(wished)
        return moves, _plainest(moves) if self._is_turn else moves[0]

    def play(self, move: Move) -> None:
        self.steps.append(self._pattern(move))
        self.game.play(move)
        self.made.append(move)
        self._finish()

    def play_out(self) -> "TrialTurn":
        for _ in range(DECISIONS):
            if self.game.over or (move := self.choices()[1]) is None:
                break
            self.play(move)
        return self

    def _begin_turn(self) -> None:
        self.game, self._is_turn = staging.begin_turn(self.game), True
        if self.game.over and (resume := self.game.program.resume):
            self.steps.append(resume.name)

    def _call(self, call: Call) -> None:
        types = (each.type for each in call.procedure.parameters)
        values = ", ".join(map(self.table.argument, call.values, types))
        self.steps.append(call.procedure.name + (f"({values})" if values else ""))
        self.game = staging.call(self.game, call.procedure, call.values)

    def _give(self, gift: Gift) -> None:
        piece, spot = gift
        written = self.table.literal(piece, PIECE)
        if spot:
            own, name = self.table.literal(piece, piece.kind.type), self.table.name(spot)
            self.steps.append(f"move {own} to {name}" if spot.variable.pile else f"{name} = {own}")
            value = self.table.adding(spot, piece)[spot]
            self.game = staging.assign(self.game, spot.variable, spot.keys, value)
        self.steps.append(f"apply {written} for me")
        self.game = staging.apply(self.game, piece, 0)

    def _finish(self) -> None:
        """Do what an opening has put off: by a whole turn, if that asks nobody to move."""
        if self._is_turn or not self.game.over:
            return
        resume = self.game.program.resume
        if resume and not resume.private and staging.begin_turn(self.before).over:
            self._is_turn = True
            self._call(Call(resume))
        for _ in range(DECISIONS):
            waiting = [each for each in staging.queued_phases(self.game) if not each.private]
            if not (waiting and self.game.over):
                break
            self._call(Call(waiting[0]))

    def _pattern(self, move: Move) -> str:
        table, values = self.table, []
        for at, (pick, value) in enumerate(zip(move.declaration.picks, move.values, strict=True)):
            if value is not None:
                # A move is matched by titles, which need not tell namesakes apart.
                is_piece = isinstance(value, Piece)
                written = (
                    definitions.literal(value) if is_piece else table.argument(value, pick.type)
                )
                values.append(f"{pick.name}: {written}" if at else written)
        # Payees are named from the mover's seat, and only neighbours and the bank have names.
        amounts = move.payment.amounts
        payees = [
            "bank" if p is None else table.seat_name((p - move.seat) % table.seats) for p in amounts
        ]
        rivals = [
            m
            for m in self.game.moves(move.seat)
            if (m.action, m.values) == (move.action, move.values)
        ]
        if len(rivals) > 1 and set(payees) <= {"bank", "left", "right"}:
            values += [f"{p}: {n}" for p, n in zip(payees, amounts.values(), strict=True)]
        call = f"({', '.join(values)})" if values else ""
        return f"{table.seat_name(move.seat)}.{move.action}{call}"


def _concerns(prospect: Prospect, about: Any) -> bool:
    named = isinstance(about, Piece) and about.title in prospect.says
    return about is None or about in prospect.picks or named


def _plainest(moves: Sequence[Move]) -> Move | None:
    """The one that picks least, and then pays least."""
    return min(
        moves, key=lambda m: (sum(v is not None for v in m.values), m.payment.total), default=None
    )
