"""A seat's decision as a person is shown it: a hand of faces or a board, and the moves in words."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from wondersmith.dsl.engine.explain import prospects
from wondersmith.dsl.engine.explain.moves import Prospect
from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.engine.moves import Move
from wondersmith.dsl.errors import listing
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.text import wording
from wondersmith.editor.playing import markup, words
from wondersmith.editor.playing.holdings import Holdings, hand_of, holdings


class Option(NamedTuple):
    move: Move
    label: str
    #: The number that its box bears on the board, or 0.
    number: int
    #: What it gives, what makes up its price, and what it buys from whom.
    remarks: list[str]


class Choices:
    """What `seat`, which is waiting, can and cannot do. `viewer` decides for it."""

    def __init__(self, game: Game, seat: int, viewer: int) -> None:
        self._game = game
        whose = "" if seat == viewer else f"For {game.ask('label', seat)}: "
        self.prompt = whose + game.prompt
        self.own = holdings(game, seat, viewer, points=True)

        by_piece: dict[Piece | None, list[Prospect]] = defaultdict(list)
        for each in sorted(prospects(game, seat), key=lambda each: each.subject is None):
            by_piece[each.subject].append(each)
        middle = holdings(game, None, viewer)
        # What is on the table already has its face there, unless the hand holds a second copy.
        placed = {*middle.keyed, *middle.displayed, *game.in_play(seat)} - {*hand_of(game, seat)}
        #: The pieces to choose among, each with what can and cannot be done with it.
        self.hand = {
            piece: group
            for piece, group in by_piece.items()
            if piece and not (piece.parent or piece in placed) and any(p.moves for p in group)
        }
        self.others = [
            p for piece, group in by_piece.items() if piece not in self.hand for p in group
        ]
        #: Shown in place of a hand, with a number on each box that a move picks.
        self.board = self.own.boards[-1] if self.own.boards and not self.hand else None
        picked = (value for each in self.others for move in each.moves for value in move.values)
        self.numbered = markup.drawn_on(game.program, self.board, picked) if self.board else []

    @property
    def figures(self) -> Holdings:
        return Holdings(figures=self.own.figures)

    @property
    def shown(self) -> list[Piece]:
        """The pieces whose faces the decision shows."""
        return [self.board] if self.board else [*self.hand]

    def options(self, among: Iterable[Prospect]) -> list[Option]:
        return [self._option(move, each) for each in among for move in each.moves]

    def _option(self, move: Move, prospect: Prospect) -> Option:
        numbers = (self.numbered.index(v) + 1 for v in move.values if v in self.numbered)
        # A part of a board has no face of its own.
        parts = (each for each in move.values if isinstance(each, Piece) and each.parent)
        gives = " ".join(sentence for part in parts for sentence in wording.sentences(part))
        remarks = [*filter(None, [gives, prospect.breakdown, self._purchases(move)])]
        return Option(move, words.imperative(move), next(numbers, 0), remarks)

    def _purchases(self, move: Move) -> str:
        bought = [
            f"{count} {plain.bare(unit)} from {self._game.ask('label', seller)}"
            for (seller, unit), count in Counter(move.payment.purchases).items()
            if seller is not None
        ]
        return f"Buys {listing(bought)}." if bought else ""
