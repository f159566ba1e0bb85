"""Operators, and `per`. What one means depends on its operands: `+` adds numbers, lists or bags."""

from dataclasses import replace
from functools import reduce

from wondersmith.dsl.check.conversions import convert, op
from wondersmith.dsl.check.scope import Scope
from wondersmith.dsl.check.typer import Typer
from wondersmith.dsl.program.code import (
    Ask,
    Const,
    Each,
    Expr,
    Gather,
    Local,
    Op,
    Per,
)
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.plain import bare
from wondersmith.dsl.program.types import (
    NOTHING,
    NUMBER,
    PIECE,
    PLAYER,
    TRUTH,
    Type,
    bag_of,
    common,
    list_of,
)
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.tree import Name, Node

_MEANINGS = {
    ("number", "+"): "+",
    ("number", "-"): "-",
    ("number", "*"): "*",
    ("number", "/"): "/",
    ("number", "at most"): "smaller",
    ("number", "at least"): "larger",
    ("text", "+"): "join",
    ("list", "+"): "join",
    ("list", "-"): "without",
    ("bag", "+"): "bag_plus",
    ("bag", "-"): "bag_minus",
    ("bag", "*"): "bag_times",
}


def unary(typer: Typer, node: tree.Unary, scope: Scope) -> Expr:
    if node.operator == "not":
        return Op(TRUTH, "not", (typer.check(node.operand, TRUTH, scope),))
    return op(NUMBER, "negate", typer.check(node.operand, NUMBER, scope))


def binary(typer: Typer, node: tree.Binary, scope: Scope, hint: Type | None) -> Expr:
    match node.operator:
        case "and" | "or":
            return _logical(typer, node, scope, hint)
        case "is" | "in":
            return _test(typer, node.operator, node, scope)
        case "is not" | "not in":
            return Op(TRUTH, "not", (_test(typer, node.operator.replace("not", ""), node, scope),))
        case "<" | "<=" | ">" | ">=" | "..":
            sides = [typer.check(side, NUMBER, scope) for side in (node.left, node.right)]
            if node.operator == "..":
                return op(list_of(NUMBER), "span", *sides)
            return Op(TRUTH, node.operator, tuple(sides))
        case "*":
            return _product(typer, node, scope, hint)
    hint = hint if hint is not TRUTH else None
    left = typer.infer(node.left, scope, hint)
    if hint and hint.item:
        left = convert(left, hint) or left
    if left.type.name in ("piece", "player"):
        gathered = bag_of(left.type) if left.type.name == "piece" else list_of(left.type)
        left = typer.fit(left, gathered, node, scope)
    wider = hint if hint and hint.item and hint.accepts(left.type) else None
    return apply(typer, left, node.operator, node.right, scope, wider)


def apply(
    typer: Typer,
    left: Expr,
    operator: str,
    node: Node,
    scope: Scope,
    hint: Type | None = None,
) -> Expr:
    """`left`, then an arithmetic operator, then `node`."""
    if left.type.name == "list" and operator in ("at most", "at least"):
        return _bounded_list(left, operator, typer.check(node, left.type, scope))
    name = _MEANINGS.get((left.type.name, operator))
    if name is None:
        raise scope.fault("type", f"'{operator}' does not work on {left.type.in_words()}.", node)
    wanted = NUMBER if operator == "*" else left.type
    right = typer.infer(node, scope, hint or (None if wanted.item is NOTHING else wanted))
    if wanted.item and not convert(right, wanted):
        widened = right.type if right.type.name == wanted.name else Type(wanted.name, right.type)
        wanted = common(wanted, widened) or wanted
    right = typer.fit(right, wanted, node, scope)
    if name == "/" and isinstance(right, Const) and not right.value:
        raise scope.fault("division", "This divides by zero.", node)
    return op(left.type if operator in ("*", "-") else wanted, name, left, right)


def _bounded_list(items: Expr, operator: str, bound: Expr) -> Expr:
    """A list keeps `at most` the items of another, or gains those of `at least` that it lacks."""
    item = Local(items.type.element, "item")
    if operator == "at most":
        return Gather(items.type, item, (Each(item, items, Op(TRUTH, "in", (item, bound))),))
    return Op(items.type, "join", (items, Op(items.type, "without", (bound, items))))


def _product(typer: Typer, node: tree.Binary, scope: Scope, hint: Type | None) -> Expr:
    left = typer.infer(node.left, scope, NUMBER)
    if left.type is not NUMBER:
        return apply(typer, _as_bag(typer, left, node.left, scope), "*", node.right, scope)
    right = typer.infer(node.right, scope, hint if hint and hint.name == "bag" else NUMBER)
    if right.type is NUMBER:
        return op(NUMBER, "*", left, right)
    bag = _as_bag(typer, right, node.right, scope)
    return op(bag.type, "bag_times", bag, left)


def _as_bag(typer: Typer, value: Expr, node: Node, scope: Scope) -> Expr:
    return typer.fit(value, bag_of(PIECE), node, scope)


def _logical(typer: Typer, node: tree.Binary, scope: Scope, hint: Type | None) -> Expr:
    sides = node.left, node.right
    if hint and hint.name == "list":
        return op(hint, "join", *(typer.check(side, hint, scope) for side in sides))
    if hint and hint.name == "bag":
        bags = [typer.check(side, hint, scope) for side in sides]
        type = common(bags[0].type, bags[1].type) or hint
        if node.operator == "and":
            return op(type, "bag_plus", *bags)
        return op(type, "one_of", op(list_of(type), "list", *bags))
    return Op(TRUTH, node.operator, tuple(typer.check(side, TRUTH, scope) for side in sides))


def _test(typer: Typer, operator: str, node: tree.Binary, scope: Scope) -> Expr:
    if operator.strip() == "is":
        return equal(typer, typer.infer(node.left, scope), node.right, scope)
    if isinstance(node.right, tree.Items):
        item = typer.infer(node.left, scope)
        return Op(TRUTH, "in", (item, typer.check(node.right, list_of(item.type), scope)))
    among = typer.infer(node.right, scope)
    if among.type.name == "bag":
        piece = typer.check(node.left, among.type.element, scope)
        return Op(TRUTH, ">", (Op(NUMBER, "amount", (among, piece)), Const(NUMBER, 0)))
    among = typer.sequence(node.right, scope) if among.type.name != "list" else among
    wanted = among.type.element
    if isinstance(node.left, tree.Text) and wanted.name == "piece":
        return Op(TRUTH, "overlap", (among, _all_named(typer, node.left, wanted, scope)))
    item = typer.infer(node.left, scope, wanted)
    if not item.type.accepts(wanted):
        item = typer.fit(item, wanted, node.left, scope)
    return Op(TRUTH, "in", (item, among))


def equal(typer: Typer, left: Expr, node: Node, scope: Scope) -> Expr:
    """`left is node`. A piece is a name if it bears it, and is a group if it belongs to it."""
    if isinstance(node, tree.Text) and left.type.name == "piece":
        return Op(TRUTH, "in", (left, _all_named(typer, node, left.type, scope)))
    right = typer.infer(node, scope, left.type)
    if not left.type.item and right.type.name == "list" and left.type.accepts(right.type.element):
        return Op(TRUTH, "in", (left, right))
    if not right.type.accepts(left.type):
        right = typer.fit(right, left.type, node, scope)
    return Op(TRUTH, "==", (left, right))


def _all_named(typer: Typer, node: tree.Text, wanted: Type, scope: Scope) -> Expr:
    first = typer.names.named_pieces(node, scope, wanted)[0]
    return Const(list_of(wanted), (first, *typer.names.named(node.value)))


def per(typer: Typer, node: tree.Per, scope: Scope, hint: Type | None) -> Expr:
    """`2 per THINGS in PLACES` is short for a sum over the core rule `tally_for`."""
    if hint and hint.name == "bag" and not isinstance(node.each, tree.Number):
        bag = typer.check(node.each, hint, scope)
        times = per(typer, replace(node, each=tree.Number(node.at, 1)), scope, None)
        return Op(bag.type, "bag_times", (bag, times))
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
    asker = scope.me or Const(PLAYER, None)
    counts = [_sum(typer, "tally_for", players, thing, asker) for _, thing in things]
    counts = [
        count if size == 1 else Op(NUMBER, "/", (count, Const(NUMBER, size)))
        for count, (size, _) in zip(counts, things, strict=True)
    ]
    count = reduce(lambda a, b: op(NUMBER, "smaller" if sets else "+", a, b), counts)
    singly = [thing for size, thing in things if size == 1]
    if len(singly) > 1 and not sets:
        twice = _sum(typer, "counted_twice", players, op(list_of(PIECE), "list", *singly))
        count = Op(NUMBER, "-", (count, twice))
    return Per(NUMBER, each, things, sets, places, op(NUMBER, "*", each, count))


def _sum(typer: Typer, name: str, players: Expr, *values: Expr) -> Expr:
    """The answers of a core rule for each of some players, added up."""
    rule = typer.program.core(typer.program.rules, name)
    if isinstance(players, Op) and players.name == "list" and len(players.arguments) == 1:
        return Ask(NUMBER, rule, (players.arguments[0], *values))
    player = Local(PLAYER, "player")
    everyone = Each(player, Op(players.type, "distinct", (players,)))
    answers = Gather(list_of(NUMBER), Ask(NUMBER, rule, (player, *values)), (everyone,))
    return Op(NUMBER, "sum", (answers,))


def _things(typer: Typer, node: Node, scope: Scope) -> list[tuple[int, Expr]]:
    size, name = (node.count, node.unit) if isinstance(node, tree.Quantity) else (1, node)
    if not size:
        raise scope.fault("division", "Nothing can be counted in groups of zero.", node)
    if not isinstance(name, Name) or name.key in scope.names:
        return [(size, typer.check(name, PIECE, scope))]
    return [(size, Const(piece.kind.type, piece)) for piece in _counted(typer, name, size, scope)]


def _counted(typer: Typer, name: Name, size: int, scope: Scope) -> tuple[Piece, ...]:
    countable = typer.program.countable
    for key in typer.names.spellings(name.key):
        for piece in typer.names.words(key, scope):
            if piece in countable:
                typer.names.mention(name, scope, piece, spelling=bare(piece, size))
                return piece.members or (piece,)
    known = [bare(piece) for piece in countable if piece.pack in scope.pack.sees]
    raise typer.names.unknown("thing to count called", name, known, scope)


def _distinct(things: list[tuple[int, Expr]]) -> tuple[tuple[int, Expr], ...]:
    keyed = {thing.value if isinstance(thing, Const) else thing: (n, thing) for n, thing in things}
    return tuple(keyed.values())
