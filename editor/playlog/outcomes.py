"""What a finished game says of the new pieces: from its moves, or from its score sheet."""

import time
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.errors import fault
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.editor.playing.table_setup import home_of
from wondersmith.editor.playlog.entries import Design, Entry, Player, Remark, Use
from wondersmith.editor.playlog.log import Log


def new_pieces(program: Program) -> list[Piece]:
    """Those that the designer's own packs add or change; without any, those of the last pack."""
    packs = [pack for pack in program.packs if not pack.built_in] or program.targets[-1:]
    new = {piece for pack in packs if pack.rank for piece in program.pieces_of(pack)}
    return [
        piece for piece in program.pieces if piece in new and (piece.parts or not piece.kind.word)
    ]


def can_be_owned(program: Program, piece: Piece) -> bool:
    return bool(piece.parts or home_of(program, piece))


def finished(entry: Entry, end: Game) -> Entry:
    """`entry` with the results of its game, which is played again to see who did what."""
    program, by_bots = end.program, set(entry.bot_moves)
    game = Game(program, end.players, end.seed)
    dealt, owned = game.pieces(), {seat: _owned(game, seat) for seat in range(game.players)}
    offers: Counter[Piece] = Counter()
    built = {seat: set(pieces) for seat, pieces in owned.items()}
    by_person: dict[int, list[bool]] = defaultdict(list)
    for at, move in enumerate(end.history()):
        by_person[move.seat].append(at not in by_bots)
        if at not in by_bots and move.seat in owned:
            picks = (value for each in game.moves(move.seat) for value in each.values)
            offers.update({p.whole for p in picks if isinstance(p, Piece)} - owned[move.seat])
        game.play(move)
        dealt |= game.pieces() | {each for each in move.values if isinstance(each, Piece)}
        for seat, before in owned.items():
            owned[seat] = before | _owned(game, seat)
            if all(by_person[seat][-1:]):
                built[seat] |= owned[seat] - before

    score = end.score()
    people = [
        seat
        for seat, player in enumerate(entry.players)
        if player.person and 2 * sum(by_person[seat]) >= len(by_person[seat])
    ]
    players = tuple(
        Player(name=each.name, person=s in people, total=score.totals[s], won=s in score.winners)
        for s, each in enumerate(entry.players)
    )
    uses = tuple(
        _use(program, piece, [seat for seat in people if piece in built[seat]], offers[piece])
        for piece in new_pieces(program)
        if piece in dealt or piece.kind.word or offers[piece]
    )
    return entry.model_copy(update={"finished": True, "players": players, "uses": uses})


def _owned(game: Game, seat: int) -> set[Piece]:
    return {piece.whole for piece in game.in_play(seat)}


def _use(program: Program, piece: Piece, builders: Sequence[int], offers: int = 0) -> Use:
    seats = tuple(builders) if can_be_owned(program, piece) else None
    return Use(piece=Design.of(piece), builders=seats, offers=offers)


class Column(NamedTuple):
    """One player of a score sheet."""

    name: str
    total: int | None
    built: Collection[Piece] = ()


class Sheet(NamedTuple):
    """A game at a real table."""

    columns: Sequence[Column]
    #: The seats that won, where that is not simply the highest total.
    winners: Collection[int] = ()
    remarks: Sequence[Remark] = ()
    #: When it was played. Default: now.
    time: float | None = None


def enter(log: Log, program: Program, sheet: Sheet, version: str = "") -> int:
    """Add a game that was played with `program`, the saved `version` or else the present one."""
    totals = []
    for seat, column in enumerate(sheet.columns):
        if column.total is None:
            raise fault(
                "missing", f"The total of {column.name or f'player {seat + 1}'} is missing."
            )
        totals.append(column.total)
    winners = sheet.winners or [seat for seat, total in enumerate(totals) if total == max(totals)]
    players = tuple(
        Player(name=column.name, total=totals[seat], won=seat in winners)
        for seat, column in enumerate(sheet.columns)
    )
    uses = tuple(
        _use(program, piece, [seat for seat, c in enumerate(sheet.columns) if piece in c.built])
        for piece in new_pieces(program)
    )
    entry = Entry(
        file=log.name,
        time=sheet.time or time.time(),
        version=version or log.present_version(),
        packs=(log.name,),
        players=players,
        finished=True,
        uses=uses,
        remarks=tuple(each for each in sheet.remarks if each.note or each.rating),
    )
    return log.add(entry)
