"""Adds to a table what a piece needs there: the means to pay for it, and things for it to count."""

from collections.abc import Iterator
from typing import Any

from wondersmith.dsl.engine import staging
from wondersmith.dsl.engine.explain.moves import Prospect
from wondersmith.dsl.program.bags import Bag
from wondersmith.dsl.program.behaviour import Effect
from wondersmith.dsl.program.code import Const, Decide, Per, Read, Run, walk
from wondersmith.dsl.program.inspection import all_lines, mentioned
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.types import NUMBER, PIECE
from wondersmith.editor.playing.table_setup import Spot, TableSetup, spots

#: How many of a counted thing seat 0, its left neighbour and its right one are given. They differ
#: so that a count of the wrong city shows.
_COUNTS = {0: 3, 1: 1, -1: 2}
#: A word that names more things than this is about a whole family, which needs no samples.
_MOST_NAMED = 2
_MOST_ADDED = 12


def paying_for(table: TableSetup, seat: int, prospect: Prospect) -> TableSetup:
    """With the goods that a move lacks or, if it lacks none, the money."""
    if prospect.lacking:
        return _with_goods(table, seat, prospect.lacking, prospect.subject)
    numbers = (s for s in spots(table.program, seat) if s.variable.type is NUMBER)
    for spot in numbers if prospect.short else ():
        richer = table.but({spot: table[spot] + prospect.short})
        if richer.game.ask("budget", seat) > table.game.ask("budget", seat):
            return richer
    return table


def _with_goods(table: TableSetup, seat: int, lacking: Bag, avoid: Piece | None) -> TableSetup:
    def left(supply: Bag) -> Bag:
        return min((lacking.minus(outcome) for outcome in supply.outcomes()), key=Bag.size)

    empty, wanted = staging.empty_table(table.program, table.players), set(lacking.pieces())
    supplies = {
        (spot, piece): staging.assign(empty, spot.variable, spot.keys, (piece,)).ask("supply", seat)
        for spot, piece in _spare_pieces(table, seat, avoid)
        if wanted.intersection(mentioned(piece)) and not piece.parent
    }
    while lacking and supplies:
        # The most useful piece; among equals, the one with the least to spare.
        best = min(supplies, key=lambda each: (left(supplies[each]).size(), supplies[each].size()))
        rest = left(supplies.pop(best))
        if rest.size() == lacking.size():
            break
        table, lacking = table.adding(*best), rest
    return table


def _spare_pieces(
    table: TableSetup, seat: int, avoid: Piece | None
) -> Iterator[tuple[Spot, Piece]]:
    """Those that could join the seat's piles in play, the plainest first."""
    for spot in spots(table.program, seat):
        if spot.variable.in_play and spot.variable.pile:
            held = {each.title for each in (*table[spot], *([avoid] if avoid else []))}
            named = {
                p.title: p
                for p in reversed(table.options(spot))
                if p.kind.word or p.title not in held
            }
            for piece in sorted(named.values(), key=_complexity):
                yield spot, piece


def _complexity(piece: Piece) -> tuple[bool, bool, int]:
    return not piece.pack.built_in, bool(piece.effects.triggers), piece.serial


def with_things_for(table: TableSetup, piece: Piece) -> TableSetup:
    """With some of all that a piece counts, copies or takes, at seat 0 and at its neighbours."""
    for thing in _things(piece):
        for offset, count in _COUNTS.items():
            table = with_count(table, offset % table.seats, thing, count, piece)
    for spot in _piles_picked_from(table) if piece.effects.one_off else ():
        if not table[spot] and _may_ask(piece):
            table = table.adding(spot, *[p for p in table.options(spot) if p is not piece][1:2])
    return table


def with_requirements(table: TableSetup, seat: int, piece: Piece) -> TableSetup:
    """With what the piece's fields ask a seat to have."""
    for name, field in piece.kind.fields.items():
        if field.type.name == "bag" and field.type.element is PIECE and piece[name]:
            way = next(iter(piece[name].outcomes()))
            for thing in way.pieces():
                table = with_count(table, seat, thing, way.amount(thing), piece)
    return table


def with_count(table: TableSetup, seat: int, thing: Piece, count: int, avoid: Piece) -> TableSetup:
    """With `count` of a thing at a seat, or as many as can be had."""
    for _ in range(_MOST_ADDED):
        game = table.game
        if (now := game.ask("tally", seat, thing)) >= count:
            break
        for spot, value in _additions(table, seat, avoid, count - now):
            if (
                staging.assign(game, spot.variable, spot.keys, value).ask("tally", seat, thing)
                > now
            ):
                table = table.but({spot: value})
                break
        else:
            break
    return table


def _additions(table: TableSetup, seat: int, avoid: Piece, more: int) -> Iterator[tuple[Spot, Any]]:
    for spot in spots(table.program, seat):
        if spot.variable.type is NUMBER:
            yield spot, min(table[spot] + more, table.bounds(spot)[1])
        elif spot.variable.type.element is NUMBER:
            yield from ((spot, (*table[spot], number)) for number in (1, -1))
    for spot, piece in _spare_pieces(table, seat, avoid):
        yield spot, (*table[spot], piece)


def _things(piece: Piece) -> list[Piece]:
    found: list[Piece] = []
    for line in all_lines(piece.effects.printed):
        lasting = isinstance(line.subject, Effect) and line.subject.lasting
        counted = [n for n in walk([*line.arguments.values(), line.value]) if isinstance(n, Per)]
        named: list[object] = [thing for each in counted for _, thing in each.things]
        named += walk(line.condition)
        if line.form == "use":
            # What a lasting effect has in a sum, it gives rather than needs.
            named += (a for a in line.arguments.values() if not (lasting and a.type.name == "bag"))
        for value in (each.value for each in named if isinstance(each, Const)):
            pieces = value.pieces() if isinstance(value, Bag) else value
            pieces = pieces if isinstance(pieces, tuple | list) else (pieces,)
            found += [p for p in pieces if isinstance(p, Piece) and len(pieces) <= _MOST_NAMED]
    countable = [p.members[0] if p.members else p for p in found]
    return [each for each in dict.fromkeys(countable) if each.kind.word]


def _piles_picked_from(table: TableSetup) -> list[Spot]:
    picks = (each.value for a in table.program.actions for each in a.requirements if each.picked)
    piles = {pick.variable for pick in picks if isinstance(pick, Read) and pick.variable.pile}
    return [spot for spot in spots(table.program, None) if spot.variable in piles]


def _may_ask(piece: Piece) -> bool:
    """Whether its one-off effects lead to a decision, within two calls."""
    nodes = list(walk(piece.effects.one_off.body if piece.effects.one_off else ()))
    for _ in range(2):
        nodes += walk([each.procedure.body for each in nodes if isinstance(each, Run)])
    return any(isinstance(each, Decide) for each in nodes)
