"""Gives each expression its meaning and type. The type that is wanted settles what a name is."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import repeat

from wondersmith.dsl.check import calls, operators
from wondersmith.dsl.check.conversions import convert, is_of_kind, op
from wondersmith.dsl.check.scope import Scope
from wondersmith.dsl.check.typer import Typer
from wondersmith.dsl.errors import WondersmithError
from wondersmith.dsl.program import types
from wondersmith.dsl.program.behaviour import Rule, Variable
from wondersmith.dsl.program.code import Const, Each, Expr, Gather, Op
from wondersmith.dsl.program.pieces import Kind, Piece
from wondersmith.dsl.program.plain import bare
from wondersmith.dsl.program.program import Target
from wondersmith.dsl.program.types import (
    NOTHING,
    NUMBER,
    PIECE,
    PLAYER,
    TEXT,
    TRUTH,
    Type,
    bag_of,
    list_of,
)
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.builder import UnreadableLineError
from wondersmith.dsl.syntax.parser import parse_value, stray_word
from wondersmith.dsl.syntax.tree import Line, Name, Node

_SLOT = re.compile(r"\{([^{}]*)\}")
_BUILT_IN: dict[str, Expr] = {
    "yes": Const(TRUTH, True),
    "no": Const(TRUTH, False),
    "nothing": Const(NOTHING, None),
    "players": Op(list_of(PLAYER), "players", ()),
    "player_count": Op(NUMBER, "player_count", ()),
}


class Expressions(Typer):
    def infer(self, node: Node, scope: Scope, hint: Type | None = None) -> Expr:
        match node:
            case tree.Number():
                if hint is TEXT and scope.mode == "constant":
                    return Const(TEXT, str(node.value))
                return Const(NUMBER, node.value)
            case tree.Text():
                return self._text(node, scope, hint)
            case Name():
                return self._name(node, scope, hint)
            case tree.Quantity():
                return self._quantity(node, scope, hint)
            case tree.Measure():
                return self._measure(node, scope, hint)
            case tree.Call():
                return calls.call(self, node, scope, hint)
            case tree.Unary():
                return operators.unary(self, node, scope)
            case tree.Binary():
                return operators.binary(self, node, scope, hint)
            case tree.Per():
                return operators.per(self, node, scope, hint)
            case tree.Conditional():
                type, values = self._alike((node.value, node.otherwise), scope, hint)
                return Op(type, "if", (self.check(node.condition, TRUTH, scope), *values))
            case tree.Items():
                return self._items(node, scope, hint)
            case tree.Gathering():
                return self._gathering(node, scope, hint)
        raise scope.fault("syntax", "A value is needed here.", node)

    def type(self, node: Node, scope: Scope) -> Type:
        if isinstance(node, tree.Of) and node.head.key in ("list", "bag") and len(node.items) == 1:
            item = self.type(node.items[0], scope)
            if node.head.key == "bag" and item.name != "piece":
                raise scope.fault("type", "A bag holds pieces.", node)
            return Type(node.head.key, item)
        if not isinstance(node, Name):
            raise scope.fault("type", "A type is needed here, such as 'list of number'.", node)
        if kind := self.names.find(Kind, node, scope):
            return kind.type
        for key in self.names.spellings(node.key):
            if key in types.SIMPLE:
                return types.SIMPLE[key]
        known = [*types.SIMPLE, *(kind.name for kind in self.names.visible(Kind, scope.pack))]
        raise self.names.unknown("type", node, known, scope)

    def each(self, binding: tree.Binding, scope: Scope) -> tuple[Each, Scope]:
        """`x in xs`; or `x: kind in xs`, which passes over pieces of other kinds."""
        source = self.sequence(binding.source, scope)
        if binding.kind is None:
            each = Each(self.names.local(source.type.element, binding.name, scope), source)
        else:
            self.fit(source, list_of(PIECE), binding.source, scope)
            kind = self.names.need(Kind, binding.kind, scope)
            local = self.names.local(kind.type, binding.name, scope)
            each = Each(local, source, is_of_kind(local, kind))
        return each, scope.with_locals(each.local)

    def template(self, node: tree.Text, scope: Scope) -> list[Expr]:
        """The parts of a text with `{values}` in it."""
        parts: list[Expr] = []
        starts = slots(node, scope)
        for index, part in enumerate(_SLOT.split(node.value)):
            if index % 2:
                parts.append(self._embedded(part, next(starts), scope, None))
            elif part:
                parts.append(Const(TEXT, part))
        return parts

    def _text(self, node: tree.Text, scope: Scope, hint: Type | None) -> Expr:
        if hint and hint.name == "bag" and scope.mode == "constant":
            code = node.value if node.value.strip() else "nothing"
            return self._embedded(code, node.at + 1, scope, hint)
        if hint and hint.element.name == "piece":
            return _piece(self.names.named_pieces(node, scope, hint.element)[0])
        if scope.mode == "constant" or "{" not in node.value:
            return Const(TEXT, node.value)
        return Op(TEXT, "format", tuple(self.template(node, scope)))

    def _embedded(self, code: str, offset: int, scope: Scope, hint: Type | None) -> Expr:
        place = scope.line.locate(offset)
        try:
            node = parse_value(code)
        except UnreadableLineError as error:
            raise scope.fault(error.code, str(error), Node(offset)) from None
        # An escape would shift the columns of whatever follows it.
        pinned = scope.line.pinned or not scope.line.text.startswith(code, offset)
        place = place if pinned else place._replace(column=place.column - len("then "))
        line = Line(scope.line.clause, f"then {code}", place, pinned=pinned)
        return self.infer(node, scope.but(line=line), hint)

    def _name(self, name: Name, scope: Scope, hint: Type | None) -> Expr:
        if name.key in scope.names:
            return self.bound(name, scope)
        if scope.mode == "constant" and hint and hint.element is TEXT and name.key != "nothing":
            return Const(TEXT, name.written)
        best = None
        for meaning in self._meanings(name, scope):
            if hint is None or _suits(meaning[0], hint):
                best = meaning
                break
            best = best or meaning
        if best is None:
            raise self._unknown(name, scope, hint)
        value, spelling, targets = best
        self.names.mention(name, scope, *targets, spelling=spelling)
        return value

    def _meanings(self, name: Name, scope: Scope) -> Iterator[tuple[Expr, str, list[Target]]]:
        """Each value that a name may have, with its standard spelling and what declares it."""
        if value := {"me": scope.me, "this": scope.this}.get(name.key):
            yield value, name.key, []
        for key in self.names.spellings(name.key):
            if scope.mode != "constant":
                for asked in self.names.exactly((Rule, Variable), key, scope.pack):
                    if not asked.parameters:
                        yield calls.ask(self.names, asked, ()), key, [asked]
                    elif scope.me and asked.per_player and len(asked.parameters) == 1:
                        yield calls.ask(self.names, asked, (scope.me,)), key, [asked]
            for piece in self.names.words(key, scope):
                yield _piece(piece), bare(piece), [piece]
            if key == name.key and key in _BUILT_IN:
                yield _BUILT_IN[key], key, []

    def _unknown(self, name: Name, scope: Scope, hint: Type | None) -> WondersmithError:
        if name.key in ("me", "this"):
            message = f"'{name.key}' means nothing here: no player or piece owns this line."
            return scope.fault("unknown-name", message, name)
        asked = self.names.visible((Rule, Variable), scope.pack) if scope.mode != "constant" else []
        for each in asked:
            if each.name == name.key:
                return calls.wrong_count(each, name, scope)
        wants_word = hint and hint.element.kind and hint.element.kind.word
        for piece in self.names.pieces(name.key, scope.pack):
            if piece.kind.word or not wants_word:
                message = f'Put the name in quotation marks: "{piece.title}".'
                return scope.fault("unknown-name", message, name)
        words = [piece for piece in self.names.all_pieces(scope.pack) if piece.kind.word]
        known = list(scope.names)
        if hint and hint.element.kind:
            known += [bare(piece) for piece in words if piece.kind is hint.element.kind]
            return self.names.unknown(str(hint.element), name, known, scope)
        known += ["me", *_BUILT_IN, *map(bare, words), *(each.name for each in asked)]
        return self.names.unknown("word", name, known, scope)

    def _quantity(self, node: tree.Quantity, scope: Scope, hint: Type | None) -> Expr:
        if hint is NUMBER:
            message = f"Write only the number here, without '{node.unit.written}'."
            raise scope.fault("type", message, node.unit)
        return self._times(Const(NUMBER, node.count), node.unit, scope, hint)

    def _times(self, count: Expr, name: Name, scope: Scope, hint: Type | None) -> Expr:
        wanted = hint if hint and hint.name == "bag" else bag_of(PIECE)
        unit = self.check(name, wanted, scope.but(mode="constant"))
        for key in self.names.spellings(name.key):
            if words := self.names.words(key, scope):
                word = next((w for w in words if unit.type.element.accepts(w.kind.type)), words[0])
                size = count.value if isinstance(count, Const) else 2
                self.names.mention(name, scope, word, spelling=bare(word, size))
                break
        return op(unit.type, "bag_times", unit, count)

    def _measure(self, node: tree.Measure, scope: Scope, hint: Type | None) -> Expr:
        """Two names in a row are far more often a slip than a count and its unit."""
        if hint is not NUMBER:
            with suppress(WondersmithError):
                count = self.check(node.count, NUMBER, scope)
                return self._times(count, node.unit, scope, hint)
        error = stray_word(node.unit, scope.line.text)
        raise scope.fault(error.code, str(error), Node(error.offset))

    def _items(self, node: tree.Items, scope: Scope, hint: Type | None) -> Expr:
        if hint and hint.name == "bag":
            total: Expr = Const(hint, hint.empty)
            for item in node.items:
                total = op(hint, "bag_plus", total, self.check(item, hint, scope))
            return total
        item_hint = hint.item if hint else None
        values = [self.infer(item, scope, item_hint) for item in node.items]
        if not (item_hint and item_hint.item):
            # A group's name among the items stands for its members.
            values = [member for value in values for member in _spread(value)]
        type, values = self._unify(values, node, scope, item_hint)
        return op(list_of(type), "list", *values)

    def _alike(
        self, nodes: tuple[Node, ...], scope: Scope, hint: Type | None
    ) -> tuple[Type, list[Expr]]:
        return self._unify([self.infer(node, scope, hint) for node in nodes], nodes[0], scope, hint)

    def _unify(
        self, values: list[Expr], node: Node, scope: Scope, hint: Type | None
    ) -> tuple[Type, list[Expr]]:
        type = NOTHING
        for value in values:
            if value.type is not NOTHING:
                type = value.type if type is NOTHING else types.common(type, value.type) or type
        if hint and not (hint.accepts(type) and all(convert(value, type) for value in values)):
            type = hint if all(convert(value, hint) for value in values) else type
        return type, [self.fit(value, type, node, scope) for value in values]

    def _gathering(self, node: tree.Gathering, scope: Scope, hint: Type | None) -> Expr:
        loops = []
        for binding, condition in node.loops:
            each, scope = self.each(binding, scope)
            if condition:
                test = self.check(condition, TRUTH, scope)
                each.condition = (
                    Op(TRUTH, "and", (each.condition, test)) if each.condition else test
                )
            loops.append(each)
        type, (item,) = self._alike((node.item,), scope, hint.item if hint else None)
        return Gather(list_of(type), item, tuple(loops))


def slots(node: Node, scope: Scope) -> Iterator[int]:
    """The offset in the line of each `{value}` of a text, whatever escapes come before it."""
    yield from (found.start(1) for found in _SLOT.finditer(scope.line.text, node.at))
    yield from repeat(node.at)


def _piece(piece: Piece) -> Const:
    if piece.members:
        return Const(list_of(piece.kind.type), piece.members)
    return Const(piece.kind.type, piece)


def _spread(value: Expr) -> list[Expr]:
    if isinstance(value, Const) and value.type.name == "list" and value.type.element.kind:
        return [Const(value.type.element, member) for member in value.value]
    return [value]


def _suits(value: Expr, hint: Type) -> bool:
    return hint.accepts(value.type.element) or convert(value, hint) is not None
