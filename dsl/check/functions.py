"""The types of the built-in functions. docs/language.md says what each one gives."""

from collections.abc import Callable

from wondersmith.dsl.check import move_patterns
from wondersmith.dsl.check.conversions import op
from wondersmith.dsl.check.scope import Scope
from wondersmith.dsl.check.typer import Typer
from wondersmith.dsl.errors import listing
from wondersmith.dsl.program.behaviour import Effect
from wondersmith.dsl.program.code import Const, Expr, Op
from wondersmith.dsl.program.pieces import Kind
from wondersmith.dsl.program.types import (
    EXCHANGE,
    MARKET,
    NOTHING,
    NUMBER,
    OFFER,
    PAYMENT,
    PIECE,
    PLAYER,
    TEXT,
    TRUTH,
    Type,
    bag_of,
    list_of,
)
from wondersmith.dsl.syntax import tree

#: Stands for whatever the first value is, or holds.
T = Type("any")
BAG, PIECES, NUMBERS = bag_of(PIECE), list_of(PIECE), list_of(NUMBER)

# Each function's forms: the operation, the types of its values, and the type of its result.
Form = tuple[str, tuple[Type, ...], Type]
_FORMS: dict[str, list[Form]] = {
    "abs": [("abs", (NUMBER,), NUMBER)],
    "ahead": [("ahead", (PLAYER, NUMBER), PLAYER)],
    "all": [("all", (list_of(TRUTH),), TRUTH)],
    "amount": [("amount", (BAG, PIECE), NUMBER)],
    "any": [("any", (list_of(TRUTH),), TRUTH)],
    "at_random": [("at_random", (list_of(T),), T), ("at_random", (list_of(T), TEXT), T)],
    "bought": [("bought", (PAYMENT, PLAYER), BAG)],
    "certain": [("certain", (bag_of(T),), bag_of(T))],
    "count": [("count", (list_of(T),), NUMBER), ("bag_size", (BAG,), NUMBER)],
    "distinct": [("distinct", (list_of(T),), list_of(T))],
    "drop": [("drop", (list_of(T), NUMBER), list_of(T))],
    "endless": [("endless", (bag_of(T),), bag_of(T))],
    "exchange": [("exchange", (BAG, BAG), EXCHANGE)],
    "first": [("first", (list_of(T),), T)],
    "holds": [("holds", (list_of(T), PIECE), TRUTH), ("holds_any", (list_of(T), PIECES), TRUTH)],
    "in_play": [("in_play", (PLAYER,), PIECES)],
    "item": [("item", (list_of(T), NUMBER), T)],
    "last": [("last", (list_of(T),), T)],
    "market": [("market", (PLAYER, BAG, list_of(OFFER), list_of(EXCHANGE)), MARKET)],
    "latest": [("latest", (PIECES,), PIECE)],
    "max": [
        ("max", (NUMBERS,), NUMBER),
        ("max", (list_of(NUMBERS),), NUMBERS),
        ("larger", (NUMBER, NUMBER), NUMBER),
    ],
    "mentions": [("mentions", (PIECE, PIECE), TRUTH)],
    "min": [("min", (NUMBERS,), NUMBER), ("smaller", (NUMBER, NUMBER), NUMBER)],
    "name": [("name", (PIECE,), TEXT)],
    "namesakes": [("namesakes", (T,), list_of(T))],
    "number": [("number", (PIECE,), NUMBER)],
    "offer": [
        ("offer", (PLAYER, BAG, BAG), OFFER),
        ("limited_offer", (PLAYER, BAG, BAG, NUMBER), OFFER),
    ],
    "one_of": [("one_of", (list_of(bag_of(T)),), bag_of(T))],
    "outcomes": [("outcomes", (bag_of(T),), list_of(bag_of(T)))],
    "pack": [("pack", (PIECE,), TEXT)],
    "paid": [("paid", (PAYMENT, PLAYER), NUMBER), ("paid_in_all", (PAYMENT,), NUMBER)],
    "parent": [("parent", (PIECE,), PIECE)],
    "payees": [("payees", (PAYMENT,), list_of(PLAYER))],
    "place": [("place", (PIECE,), TEXT)],
    "planned": [("planned", (PLAYER,), PIECES)],
    "position": [("position", (list_of(T), T), NUMBER)],
    "removed": [("removed", (PIECE,), TRUTH)],
    "reversed": [("reversed", (list_of(T),), list_of(T))],
    "score": [("score", (PLAYER, PIECE), NUMBER)],
    "seat": [("seat", (PLAYER,), NUMBER)],
    "shuffled": [
        ("shuffled", (list_of(T),), list_of(T)),
        ("shuffled", (list_of(T), TEXT), list_of(T)),
    ],
    "simulated": [("simulated", (PIECE,), TRUTH)],
    "sorted": [("sorted", (NUMBERS,), NUMBERS)],
    "sum": [
        ("sum", (NUMBERS,), NUMBER),
        ("flatten", (list_of(list_of(T)),), list_of(T)),
        ("bag_sum", (list_of(bag_of(T)),), bag_of(T)),
    ],
    "take": [("take", (list_of(T), NUMBER), list_of(T))],
    "total": [("total", (PLAYER,), NUMBER)],
    "twins": [("twins", (PIECE,), PIECES)],
    "units": [("units", (bag_of(T),), list_of(T))],
    "unseen": [("unseen", (list_of(T),), list_of(T))],
}
_CHANCY = ("at_random", "shuffled")
_ABOUT_PIECES = {"holds", "holds_any", "namesakes", "unseen", "bag_sum", "one_of"}


def call(typer: Typer, node: tree.Call, scope: Scope, hint: Type | None) -> Expr:
    key = node.name.key
    if key in _SPECIAL:
        return _SPECIAL[key](typer, node, scope)
    forms = [form for form in _FORMS[key] if len(form[1]) == len(node.arguments)]
    if forms:
        first = typer.infer(node.arguments[0], scope, _hint(forms, hint))
        for form in forms:
            if applied := _apply(typer, form, first, node, scope, form is forms[-1]):
                if key == "parent":
                    applied.type = _holder(typer, first.type)
                if key == "bought" and hint and hint.name == "bag":
                    applied.type = hint  # The engine cannot know a game's kind of unit.
                return _by_chance(typer, applied, node, scope) if key in _CHANCY else applied
    takes = [listing(_plain(type).in_words() for type in form[1]) for form in _FORMS[key]]
    raise scope.fault("arguments", f"'{key}' takes {'; or '.join(takes)}.", node.name)


def _hint(forms: list[Form], hint: Type | None) -> Type | None:
    _, (first, *_), result = forms[0]
    if len(forms) > 1:
        return None
    if not _generic(first):
        return first
    item = _unify(result, hint) if hint else None
    return _fill(first, item) if item else None


def _apply(
    typer: Typer, form: Form, first: Expr, node: tree.Call, scope: Scope, last: bool
) -> Expr | None:
    name, parameters, result = form
    item = _unify(parameters[0], first.type) or _innermost(first.type)
    if name in _ABOUT_PIECES and item.name != "piece":
        return None
    wanted = [_fill(parameter, item) for parameter in parameters]
    values = [first]
    for argument, type in zip(node.arguments[1:], wanted[1:], strict=True):
        hint = _fill(parameters[0], item).element if name.startswith("holds") else type
        values.append(typer.infer(argument, scope, _row(typer) if name == "score" else hint))
    pairs = list(zip(values, wanted, node.arguments, strict=True))
    if not last and not all(type.accepts(value.type) for value, type, _ in pairs):
        return None
    return op(_fill(result, item), name, *(typer.fit(*pair, scope) for pair in pairs))


def _holder(typer: Typer, part: Type) -> Type:
    """The kind that a part is written inside, if there is only one."""
    kinds = typer.program.kinds
    holders = [k for k in kinds if any(f.nested and f.type.item == part for f in k.fields.values())]
    return holders[0].type if len(holders) == 1 else PIECE


def _row(typer: Typer) -> Type:
    return typer.program.core(typer.program.kinds, "row").type


def _innermost(type: Type) -> Type:
    return _innermost(type.item) if type.item else type


def _generic(type: Type) -> bool:
    return _innermost(type) is T


def _unify(pattern: Type, type: Type) -> Type | None:
    """What T must be for `pattern` to be `type`."""
    if pattern is T:
        return type
    if pattern.item and type.item and pattern.name == type.name:
        return _unify(pattern.item, type.item)
    return None


def _fill(pattern: Type, item: Type) -> Type:
    if pattern.item:
        return Type(pattern.name, _fill(pattern.item, item))
    return item if pattern is T else pattern


def _plain(type: Type) -> Type:
    return _fill(type, Type("value"))


def _by_chance(typer: Typer, shuffle: Expr, node: tree.Call, scope: Scope) -> Expr:
    """A stream of chance that is not named is named by its line's pack and text."""
    if scope.mode not in ("procedure", "test"):
        message = "A rule or a check must give the same answer each time, so it cannot use chance."
        raise scope.fault("impure", message, node.name)
    assert isinstance(shuffle, Op)
    if len(shuffle.arguments) > 1:
        return shuffle
    stream = f"{scope.pack.name}: {''.join(scope.line.own_text.split())}"
    return Op(shuffle.type, shuffle.name, (*shuffle.arguments, Const(TEXT, stream)))


def _every(typer: Typer, node: tree.Call, scope: Scope) -> Expr:
    match node.arguments:
        case (tree.Name() as name,):
            kind = typer.names.need(Kind, name, scope)
            return Op(list_of(kind.type), "every", (Const(NOTHING, kind),))
    raise scope.fault("arguments", "'every' takes the name of a kind.", node.name)


def _printed(typer: Typer, node: tree.Call, scope: Scope) -> Expr:
    match node.arguments:
        case (piece, tree.Name() as name):
            word = typer.names.need(Effect, name, scope)
            type = word.parameters[0].type if word.parameters else TRUTH
            values = typer.check(piece, PIECE, scope), Const(NOTHING, word)
            return Op(list_of(type), "printed", values)
    raise scope.fault("arguments", "'printed' takes a piece and an effect word.", node.name)


def _ways(typer: Typer, node: tree.Call, scope: Scope) -> Expr:
    if scope.mode != "test" or len(node.arguments) != 1:
        raise scope.fault("arguments", f"'{node.name.key}' takes one move, in a test.", node.name)
    ways = Op(NUMBER, "ways", (move_patterns.pattern(typer, node.arguments[0], scope),))
    return ways if node.name.key == "ways" else Op(TRUTH, ">", (ways, Const(NUMBER, 0)))


_SPECIAL: dict[str, Callable[[Typer, tree.Call, Scope], Expr]] = {
    "can": _ways,
    "every": _every,
    "printed": _printed,
    "ways": _ways,
}
NAMES = frozenset({*_FORMS, *_SPECIAL})
