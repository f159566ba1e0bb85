"""One game of the log, as it is stored. It stands alone: reading it needs no pack."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, StringConstraints, model_validator

from wondersmith.dsl.program import plain
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.text import wording
from wondersmith.dsl.text.english import capitalised
from wondersmith.editor.playtest.balance.report import fingerprint
from wondersmith.editor.playtest.balance.subjects import key_of
from wondersmith.editor.workspace import catalogue
from wondersmith.editor.workspace.records import Record

LONGEST_NAME, LONGEST_NOTE, BEST_RATING = 30, 1_000, 5

Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_NAME)]
Note = Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_NOTE)]
Rating = Annotated[int, Field(ge=1, le=BEST_RATING)]


class Design(BaseModel, frozen=True):
    """A piece in one version. A balance report knows it by the same `key` and `fingerprint`."""

    key: str
    fingerprint: str
    title: str
    #: What it cost and did.
    text: str

    @classmethod
    def of(cls, piece: Piece) -> Self:
        text = " ".join(filter(None, map(_described, piece.walk())))
        title = catalogue.label_of(piece)
        return cls(key=key_of(piece), fingerprint=fingerprint(piece), title=title, text=text)


def _described(piece: Piece) -> str:
    cost = f"Costs {plain.describe(piece['cost'])}." if piece.get("cost") else ""
    text = " ".join(filter(None, [cost, piece["text"] or " ".join(wording.sentences(piece))]))
    return (
        f"{capitalised(piece.kind.name)} {piece.number}: {text}" if text and piece.parent else text
    )


class Player(BaseModel, frozen=True):
    name: Name = ""
    #: False if a bot made most of the seat's moves.
    person: bool = True
    total: int = 0
    won: bool = False


class Use(BaseModel, frozen=True):
    """What people did with a new piece that was in the game."""

    piece: Design
    #: The seats of the people who built it or were dealt it; None if it is not a thing to own.
    builders: tuple[int, ...] | None
    #: In how many of people's decisions it was among the picks. A score sheet does not tell.
    offers: int = 0


class Remark(BaseModel, frozen=True):
    """What one person said of one piece, or without one of the whole game."""

    seat: int | None = None
    piece: Design | None = None
    note: Note = ""
    #: Where the game had got to when the note was written.
    moment: str = ""
    rating: Rating | None = None


class Entry(Record, frozen=True):
    """`file` is the pack's own name on disk."""

    suffix = ".playtest"

    time: Annotated[float, Field(ge=0, lt=1e11)]
    #: The name of the pack's saved version that was played.
    version: str
    packs: tuple[str, ...]
    players: Annotated[tuple[Player, ...], Field(min_length=1)]
    #: Until it is, `players` have no results and there are no `uses`.
    finished: bool = False
    uses: tuple[Use, ...] = ()
    remarks: tuple[Remark, ...] = ()
    #: As `wondersmith replay` reads it. A game at a real table has none.
    record: dict[str, Any] | None = None
    #: The places, in the record's moves, of those that bots made.
    bot_moves: tuple[int, ...] = ()

    @model_validator(mode="after")
    def _seats_exist(self) -> Self:
        seats = {seat for use in self.uses for seat in use.builders or ()}
        seats |= {remark.seat for remark in self.remarks if remark.seat is not None}
        if not seats <= set(range(len(self.players))):
            raise ValueError("It names a seat that the game did not have.")
        return self

    def name_of(self, seat: int) -> str:
        player = self.players[seat]
        return player.name or f"{'Player' if player.person else 'Bot'} {seat + 1}"

    def lead_of(self, seat: int) -> float:
        """The seat's total, less the mean of the others'."""
        others = [each.total for at, each in enumerate(self.players) if at != seat]
        return self.players[seat].total - sum(others) / max(len(others), 1)
