"""One turn at a table that a person has set up: what it changes, and the test that pins that."""

from collections.abc import Iterator
from itertools import chain, count
from typing import Any, NamedTuple

from wondersmith.dsl.engine.explain import explain, one_turn
from wondersmith.dsl.engine.explain.moves import Prospect
from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.engine.moves import Move
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.types import NUMBER, PLAYER
from wondersmith.dsl.syntax.builder import quote
from wondersmith.editor.playing.table_setup import Arrangement, literal, seat_name, spots
from wondersmith.editor.playing.words import imperative, measures, row_title


class Change(NamedTuple):
    seat: int
    title: str
    before: Any
    after: Any
    #: How a test asks for it.
    question: str

    @property
    def difference(self) -> tuple[Any, Any]:
        """`before` and `after`, without the pieces that stayed where they were."""
        if isinstance(self.after, tuple) and any(isinstance(p, Piece) for p in self.after):
            stayed = set(self.before) & set(self.after)
            lost, gained = ([p for p in each if p not in stayed] for each in self[2:4])
            return tuple(lost), tuple(gained)
        return self.before, self.after


class Rehearsal:
    """`game` waits for each decision of the turn, and is over when the turn is."""

    def __init__(self, arrangement: Arrangement) -> None:
        self.arrangement = arrangement
        self.before = Game.from_table(arrangement.program, arrangement.table(), resume=False)
        self.game = one_turn(self.before)
        self.opening = self.game.copy()
        self.made: list[Move] = []

    def play(self, move: Move) -> None:
        self.game.play(move)
        self.made.append(move)

    @property
    def now(self) -> Game:
        """A test starts its turn only with its first move, and so does this."""
        return self.game if self.made else self.before

    def prospects(self, piece: Piece) -> list[Prospect]:
        """What seat 0 can and cannot do with a piece, or its namesake, as the turn begins."""
        every = explain(self.opening, 0).prospects
        return [each for each in every if each.subject and each.subject.title == piece.title]

    def changes(self) -> list[Change]:
        """The figures and the pieces in play that the turn has altered so far, seat by seat."""
        seats = range(self.game.seats)
        return [each for seat in seats for each in self._compare(seat) if each.before != each.after]

    def _compare(self, seat: int) -> Iterator[Change]:
        program, games, who = self.game.program, (self.before, self.now), self._who(seat)
        for spot in spots(program, seat):
            if spot.variable.in_play or spot.variable.type.element is NUMBER:
                before, after = (game.ask(spot.variable.name, *spot.keys) for game in games)
                yield Change(seat, spot.title, before, after, self.arrangement.name(spot))
        for title, rule in measures(program).items():
            before, after = (game.ask(rule.name, seat) for game in games)
            yield Change(seat, title, before, after, f"{who}.{rule.name}")
        old, new = (game.rows(seat) for game in games)
        for row in new:
            title = f"{row_title(row)} points"
            yield Change(seat, title, old[row], new[row], f"{who}.score({row})")

    def title(self, piece: Piece | None) -> str:
        """What to call the test, unless the designer has a better name."""
        if self.made:
            return imperative(self.made[0])
        return f"{piece.title if piece else 'A table'}, before any move"

    def unused_name(self, name: str) -> str:
        taken = {each.name for each in self.game.program.scenarios}
        numbered = (f"{name} ({number})" for number in count(2))
        return next(each for each in chain([name], numbered) if each not in taken)

    def scenario(self, name: str, piece: Piece | None) -> str:
        """A test that sets this table, makes these moves and expects what has happened."""
        lines = [f"players: {self.arrangement.players}", *self.arrangement.givens()]
        lines += [f"then {fact}" for fact in self._possibilities(piece)]
        lines += [f"when {self._pattern(move)}" for move in self.made]
        changes = self.changes()
        lines += [f"then {fact}" for change in changes for fact in _facts(change)]
        if not changes:
            rows = self.now.rows(0).items()
            lines += [f"then me.score({row}) is {points}" for row, points in rows if points]
        lines.append(f"then me.total is {sum(self.now.rows(0).values())}")
        return "".join([f"test {quote(name)}\n", *(f"  {line}\n" for line in lines)])

    def _possibilities(self, piece: Piece | None) -> Iterator[str]:
        """Whether the piece can be played in the first way that there is, and in how many."""
        if piece and (prospects := self.prospects(piece)):
            first = prospects[0].action
            ways = sum(len(each.moves) for each in prospects if each.action == first)
            move = f"me.{first}({literal(piece)})"
            yield f"ways({move}) is {ways}" if ways else f"not can({move})"

    def _who(self, seat: int) -> str:
        return seat_name(self.game.program, seat, self.game.seats)

    def _pattern(self, move: Move) -> str:
        values = []
        for at, (pick, value) in enumerate(
            zip(move.declaration.picks, move.picks.values(), strict=True)
        ):
            if value is not None:
                written = self._who(value) if pick.type is PLAYER else _picked(value)
                values.append(f"{pick.name}: {written}" if at else written)
        # Payees are named from the mover's seat, and only neighbours and the bank have names.
        amounts = move.payment.amounts
        payees = [
            "bank" if each is None else self._who((each - move.seat) % self.game.seats)
            for each in amounts
        ]
        if set(payees) <= {"bank", "left", "right"}:
            values += [f"{p}: {n}" for p, n in zip(payees, amounts.values(), strict=True)]
        call = f"({', '.join(values)})" if values else ""
        return f"{self._who(move.seat)}.{move.action}{call}"


def _picked(value: Any) -> str:
    return f"[{literal(value)}]" if isinstance(value, tuple) and value else literal(value)


def _facts(change: Change) -> list[str]:
    before, after = change.before, change.after
    if not isinstance(after, tuple):
        return [f"{change.question} is {literal(after)}"]
    if not any(isinstance(each, Piece) for each in (*before, *after)):
        return [f"{change.question} is [{', '.join(map(plain.describe, after))}]"]
    gained = [f"{literal(each)} in {change.question}" for each in after if each not in before]
    return gained + [f"{literal(p)} not in {change.question}" for p in before if p not in after]
