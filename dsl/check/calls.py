"""`f(a, b)` and `a.f(b)`: a field, a rule, a variable or a built-in function."""

from collections.abc import Sequence

from wondersmith.dsl.check import functions
from wondersmith.dsl.check.conversions import convert
from wondersmith.dsl.check.names import Names
from wondersmith.dsl.check.scope import THIS, Argument, Scope
from wondersmith.dsl.check.typer import Typer
from wondersmith.dsl.errors import WondersmithError, listing
from wondersmith.dsl.program.behaviour import Parameter, Rule, Signature, Variable
from wondersmith.dsl.program.code import Ask, Const, Expr, Op, Read
from wondersmith.dsl.program.pieces import Field, Kind
from wondersmith.dsl.program.types import NUMBER, PIECE, PLAYER, Type
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.tree import Name, Node


def ask(names: Names, asked: Signature, arguments: tuple[Expr, ...]) -> Expr:
    if asked in names.untyped:
        raise WondersmithError
    if isinstance(asked, Variable):
        return Read(asked.type, asked, arguments)
    assert isinstance(asked, Rule)
    return Ask(asked.type, asked, arguments)


def call(typer: Typer, node: tree.Call, scope: Scope, hint: Type | None) -> Expr:
    name, first = node.name, node.arguments[0]
    if isinstance(scope.names.get(name.key), Argument) and len(node.arguments) == 1:
        player = convert(typer.infer(first, scope, PLAYER), PLAYER)
        if player:
            return typer.bound(name, scope, me=player)
    spellings = typer.names.spellings(name.key)
    declared = [
        each
        for key in spellings
        for each in typer.names.exactly((Rule, Variable), key, scope.pack)
        if each.parameters
    ]
    subject = None
    if node.dotted:
        subject = typer.infer(first, scope, _subject_hint(typer, node, declared, scope))
        fitting = [each for each in declared if _fits(subject, each.parameters[0].type, scope)]
        field = _field(typer, subject.type, name, scope) if len(node.arguments) == 1 else None
        # A field that a release adds does not take the place of a rule that packs already ask.
        if field and not (fitting and field.added and field.pack.built_in):
            typer.names.mention(name, scope, field, spelling=field.name)
            return Op(field.type, "field", (subject, Const(NUMBER, field.slot)))
        declared = fitting if fitting or name.key in functions.NAMES else declared
    if declared and (declared[0].name == name.key or name.key not in functions.NAMES):
        typer.names.mention(name, scope, declared[0], spelling=declared[0].name)
        return ask(typer.names, declared[0], arguments(typer, declared[0], node, scope, subject))
    if name.key in functions.NAMES:
        typer.names.mention(name, scope, spelling=name.key)
        return functions.call(typer, node, scope, hint)
    raise _unknown(typer, name, subject, scope)


def _fits(value: Expr, wanted: Type, scope: Scope) -> bool:
    own_kind = value is THIS and scope.kind is not None and wanted.kind is scope.kind
    return own_kind or convert(value, wanted) is not None


def arguments(
    typer: Typer, called: Signature, node: tree.Call, scope: Scope, first: Expr | None = None
) -> tuple[Expr, ...]:
    """The values of a call, in order. On a piece, a leading player may be left to mean `me`."""
    parameters, nodes = called.parameters, node.arguments
    required = [parameter for parameter in parameters if parameter.default is None]
    values: list[Expr] = []
    if first is not None:
        values = [typer.fit(first, parameters[0].type, nodes[0], scope)]
        nodes = nodes[1:]
    elif scope.me and called.per_player and len(nodes) < len(required):
        values = [scope.me]
    rest = parameters[len(values) :]
    given = match(typer.names, called, rest, nodes, node.name, scope)
    for parameter in rest:
        if parameter.name in given:
            values.append(typer.check(given[parameter.name], parameter.type, scope))
        else:
            assert parameter.default
            values.append(typer.check(parameter.default, parameter.type, home(called, scope)))
    return tuple(values)


def home(called: Signature, scope: Scope) -> Scope:
    """Where a parameter's default is read: with the names of the pack that wrote it."""
    line = tree.Line(scope.line.clause, "", called.place, pinned=True)
    return scope.but(pack=called.pack, line=line, names={})


def match(
    names: Names,
    called: Signature,
    parameters: Sequence[Parameter],
    nodes: Sequence[Node],
    name: Name,
    scope: Scope,
) -> dict[str, Node]:
    """Pair values with parameters: by position, by `label:` or by preposition."""
    given: dict[str, Node] = {}
    for position, node in enumerate(nodes):
        if isinstance(node, tree.Phrase):
            fitting = [each for each in parameters if each.preposition == node.preposition]
        elif isinstance(node, tree.Labelled):
            fitting = [each for each in parameters if each.name == node.label.key]
        else:
            fitting = list(parameters[position : position + 1])
        if not fitting or fitting[0].name in given:
            raise wrong_count(called, node, scope)
        if isinstance(node, tree.Labelled):
            names.mention(node.label, scope, fitting[0].local)
        value = node.value if isinstance(node, tree.Phrase | tree.Labelled) else node
        given[fitting[0].name] = value
    if any(each.default is None and each.name not in given for each in parameters):
        raise wrong_count(called, name, scope)
    return given


def wrong_count(called: Signature, node: Node, scope: Scope) -> WondersmithError:
    wants = [
        f"{'perhaps ' if each.default else ''}{each.type.in_words()}"
        + (f" after '{each.preposition}'" if each.preposition else "")
        for each in called.parameters
    ]
    message = f"'{called.name}' takes {listing(wants) or 'nothing after it'}."
    return scope.fault("arguments", message, node)


def _subject_hint(
    typer: Typer, call: tree.Call, declared: Sequence[Signature], scope: Scope
) -> Type | None:
    """Of the pieces that share a name, the one meant is one that has what is asked for."""
    node = call.arguments[0]
    title = node.value if isinstance(node, tree.Text) else getattr(node, "key", "")
    for piece in typer.names.pieces(title, scope.pack):
        if call.name.key in piece.kind.fields and (piece.kind.word or isinstance(node, tree.Text)):
            return piece.kind.type
    if declared and declared[0].parameters[0].type.name == "piece":
        return declared[0].parameters[0].type
    return PIECE if isinstance(node, tree.Text) else None


def _kinds(typer: Typer, type: Type, scope: Scope) -> list[Kind]:
    """A piece of unknown kind has the fields of every kind, empty where its own lacks them."""
    if type.name != "piece":
        return []
    return [type.kind] if type.kind else typer.names.visible(Kind, scope.pack)


def _field(typer: Typer, type: Type, name: Name, scope: Scope) -> Field | None:
    for key in typer.names.spellings(name.key):
        for kind in _kinds(typer, type, scope):
            if field := kind.fields.get(key):
                return field.hides if field.hides and field.pack not in scope.pack.sees else field
    return None


def _unknown(typer: Typer, name: Name, subject: Expr | None, scope: Scope) -> WondersmithError:
    declared = typer.names.visible((Rule, Variable), scope.pack)
    for each in declared:
        if each.name == name.key:
            return wrong_count(each, name, scope)
    known = [*functions.NAMES, *(each.name for each in declared if each.parameters)]
    if subject is None:
        return typer.names.unknown("rule or variable", name, known, scope)
    known += [field for kind in _kinds(typer, subject.type, scope) for field in kind.fields]
    return typer.names.unknown(f"fact about {subject.type.in_words()} called", name, known, scope)
