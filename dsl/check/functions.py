"""Picks the form of a built-in function that fits. docs/language.md says what each one gives."""

from collections import defaultdict
from collections.abc import Callable

from wondersmith.dsl.check import move_patterns
from wondersmith.dsl.check.conversions import op
from wondersmith.dsl.check.scope import Scope
from wondersmith.dsl.check.typer import Typer
from wondersmith.dsl.errors import listing
from wondersmith.dsl.program.behaviour import Effect
from wondersmith.dsl.program.code import Const, Expr, Op
from wondersmith.dsl.program.operations import OPERATIONS, Operation, Purity, T
from wondersmith.dsl.program.pieces import Kind
from wondersmith.dsl.program.types import NOTHING, NUMBER, PIECE, TEXT, TRUTH, Type, list_of
from wondersmith.dsl.syntax import tree

_FORMS: dict[str, list[Operation]] = defaultdict(list)
for _each in OPERATIONS.values():
    if _each.function:
        _FORMS[_each.function].append(_each)
#: Their T must be a piece.
_ABOUT_PIECES = {"holds", "holds_any", "namesakes", "unseen", "bag_sum", "one_of"}


def call(typer: Typer, node: tree.Call, scope: Scope, hint: Type | None) -> Expr:
    key = node.name.key
    if key in _SPECIAL:
        return _SPECIAL[key](typer, node, scope)
    forms = [form for form in _FORMS[key] if len(node.arguments) in map(len, _signatures(form))]
    if forms:
        first = typer.infer(node.arguments[0], scope, _hint(forms, hint))
        for form in forms:
            if applied := _apply(typer, form, first, node, scope, form is forms[-1]):
                if key == "parent":
                    applied.type = _holder(typer, first.type)
                if key == "bought" and hint and hint.name == "bag":
                    applied.type = hint  # The engine cannot know a game's kind of unit.
                return applied
    signatures = (each for form in _FORMS[key] for each in _signatures(form))
    takes = [listing(_fill(t, Type("value")).in_words() for t in each) for each in signatures]
    raise scope.fault("arguments", f"'{key}' takes {'; or '.join(takes)}.", node.name)


def _signatures(form: Operation) -> list[tuple[Type, ...]]:
    """The name of a stream of chance may be left out."""
    return [form.parameters[:-1]] * (form.purity is Purity.CHANCE) + [form.parameters]


def _hint(forms: list[Operation], hint: Type | None) -> Type | None:
    if len(forms) > 1:
        return None
    first = forms[0].parameters[0]
    if _innermost(first) is not T:
        return first
    item = _unify(forms[0].result, hint) if hint else None
    return _fill(first, item) if item else None


def _apply(
    typer: Typer, form: Operation, first: Expr, node: tree.Call, scope: Scope, last: bool
) -> Expr | None:
    name, parameters = form.name, form.parameters[: len(node.arguments)]
    item = _unify(parameters[0], first.type) or _innermost(first.type)
    if name in _ABOUT_PIECES and item.name != "piece":
        return None
    wanted = [_fill(parameter, item) for parameter in parameters]
    values = [first]
    for argument, type in zip(node.arguments[1:], wanted[1:], strict=True):
        hint = wanted[0].element if name.startswith("holds") else type
        values.append(typer.infer(argument, scope, _row(typer) if name == "score" else hint))
    pairs = list(zip(values, wanted, node.arguments, strict=True))
    if not last and not all(type.accepts(value.type) for value, type, _ in pairs):
        return None
    values = [typer.fit(*pair, scope) for pair in pairs]
    if form.purity is Purity.CHANCE:
        if scope.mode not in ("procedure", "test"):
            message = "A rule or a check must give the same answer each time,"
            raise scope.fault("impure", f"{message} so it cannot use chance.", node.name)
        # A stream that is not named is named by its line's pack and text.
        stream = f"{scope.pack.name}: {''.join(scope.line.own_text.split())}"
        values = [*values, Const(TEXT, stream)][: len(form.parameters)]
    return op(_fill(form.result, item), name, *values)


def _holder(typer: Typer, part: Type) -> Type:
    """The kind that a part is written inside, if there is only one."""
    kinds = typer.program.kinds
    holders = [k for k in kinds if any(f.nested and f.type.item == part for f in k.fields.values())]
    return holders[0].type if len(holders) == 1 else PIECE


def _row(typer: Typer) -> Type:
    return typer.program.core(typer.program.kinds, "row").type


def _innermost(type: Type) -> Type:
    return _innermost(type.item) if type.item else type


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
