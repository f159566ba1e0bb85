"""`2 per THINGS in PLACES`: sugar over the core rule `tally`."""

from __future__ import annotations

from functools import reduce
from typing import TYPE_CHECKING

from wondersmith.dsl.check.conversions import op
from wondersmith.dsl.check.scope import Scope
from wondersmith.dsl.program.code import Ask, Const, Each, Expr, Gather, Local, Op, Per
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.plain import bare
from wondersmith.dsl.program.types import NUMBER, PIECE, PLAYER, list_of
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.tree import Name, Node

if TYPE_CHECKING:
    from wondersmith.dsl.check.expressions import Expressions


def per(typer: Expressions, node: tree.Per, scope: Scope) -> Expr:
    each = typer.check(node.each, NUMBER, scope)
    head = node.things[0]
    sets = isinstance(head, tree.Of) and head.head.key in ("set", "sets")
    nodes = head.items if sets and isinstance(head, tree.Of) else node.things
    things = _distinct([thing for item in nodes for thing in _things(typer, item, scope)])
    places = tuple(typer.check(place, list_of(PLAYER), scope) for place in node.places)
    if not places and scope.me is None:
        raise scope.fault("type", "Say whose things are counted, as in 'per ... in p'.", node)
    own = [op(list_of(PLAYER), "list", scope.me)] if scope.me else []
    players = reduce(lambda a, b: op(a.type, "join", a, b), places or own)
    counts = [_count(typer, size, thing, players) for size, thing in things]
    count = reduce(lambda a, b: op(NUMBER, "smaller" if sets else "+", a, b), counts)
    return Per(NUMBER, each, things, sets, places, op(NUMBER, "*", each, count))


def _count(typer: Expressions, size: int, thing: Expr, players: Expr) -> Expr:
    tally = typer.program.core(typer.program.rules, "tally")
    count: Expr
    if isinstance(players, Op) and players.name == "list" and len(players.arguments) == 1:
        count = Ask(NUMBER, tally, (players.arguments[0], thing))
    else:
        player = Local(PLAYER, "player")
        everyone = Each(player, Op(players.type, "distinct", (players,)))
        tallies = Gather(list_of(NUMBER), Ask(NUMBER, tally, (player, thing)), (everyone,))
        count = Op(NUMBER, "sum", (tallies,))
    return count if size == 1 else Op(NUMBER, "/", (count, Const(NUMBER, size)))


def _things(typer: Expressions, node: Node, scope: Scope) -> list[tuple[int, Expr]]:
    size, name = (node.count, node.unit) if isinstance(node, tree.Quantity) else (1, node)
    if not size:
        raise scope.fault("division", "Nothing can be counted in groups of zero.", node)
    if not isinstance(name, Name) or name.key in scope.names:
        return [(size, typer.check(name, PIECE, scope))]
    return [(size, Const(piece.kind.type, piece)) for piece in _counted(typer, name, size, scope)]


def _counted(typer: Expressions, name: Name, size: int, scope: Scope) -> tuple[Piece, ...]:
    countable = typer.program.countable
    for key in typer.names.spellings(name.key):
        for piece in typer.words(key, scope):
            if piece in countable:
                typer.names.mention(name, scope, piece, spelling=bare(piece, size))
                return piece.members or (piece,)
    known = [bare(piece) for piece in countable if piece.pack in scope.pack.sees]
    raise typer.names.unknown("thing to count called", name, known, scope)


def _distinct(things: list[tuple[int, Expr]]) -> tuple[tuple[int, Expr], ...]:
    keyed = {thing.value if isinstance(thing, Const) else thing: (n, thing) for n, thing in things}
    return tuple(keyed.values())
