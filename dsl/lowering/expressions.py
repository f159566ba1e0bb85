"""Puts the guards into expressions and statements, and inlines small rules."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from wondersmith.dsl.lowering.analysis import Analysis
from wondersmith.dsl.lowering.caching import Caching
from wondersmith.dsl.lowering.nodes import do, named, op
from wondersmith.dsl.program import code
from wondersmith.dsl.program.behaviour import Amendment, Rule, Variable
from wondersmith.dsl.program.code import Block, Const, Expr, Local, Op
from wondersmith.dsl.program.operations import OPERATIONS, Cost, Purity
from wondersmith.dsl.program.types import NOTHING, NUMBER, PLAYER, TEXT, Type

#: The values of a rule's parameters, while its body is being inlined.
Bindings = Mapping[Local, Expr]
_UNBOUND: Bindings = {}
_NOTHING = Const(NOTHING, None)
#: A list of at most so many items costs no steps to go through.
SHORT = 100


class Guards:
    def __init__(self, analysis: Analysis, caching: Caching, circular: Collection[Rule]) -> None:
        self._analysis, self._caching, self._circular = analysis, caching, circular
        self._cached = set(caching.rules)
        #: The locals that are sure to hold a player, never `nothing`.
        self._seated = {decision.locals[0] for decision in analysis.program.decisions}
        for rule in {*analysis.amendments, *caching.cacheable}:
            self._seated.update(rule.locals[: rule.per_player])
            for each in analysis.amendments.get(rule, ()) if rule.per_player else ():
                _, me, _, player, *_ = each.change.locals
                self._seated.update([player, me] if each.personal else [player])

    def block(self, block: Block) -> Block:
        return [self._statement(each) for each in block]

    def _statement(self, node: code.Statement) -> code.Statement:
        value, block = self.value, self.block
        match node:
            case code.Let() | code.Answer():
                return replace(node, value=value(node.value))
            case code.Store():
                return replace(node, target=self._read(node.target, {}), value=value(node.value))
            case code.Transfer():
                source, target = (end and self._read(end, {}) for end in (node.source, node.target))
                return code.Transfer(node.place, value(node.pieces), source, target)
            case code.If():
                lowered = code.If(
                    node.place, value(node.condition), block(node.then), block(node.otherwise)
                )
                return (
                    code.If(node.place, op("narrating"), [lowered], []) if _tells(node) else lowered
                )
            case code.For():
                items = self._looped(node.local, node.source, {}, node.body)
                return replace(node, source=items, body=block(node.body))
            case code.While():
                body = [do(node.place, "charge", Const(NUMBER, 1)), *block(node.body)]
                return code.While(node.place, value(node.condition), body)
            case code.Run():
                return replace(node, arguments=tuple(map(value, node.arguments)))
            case code.Decide():
                arguments = tuple(map(value, node.arguments))
                return replace(node, seats=value(node.seats), arguments=arguments)
            case code.Do(operation=Op(name="spend", arguments=(Const(value=rule), *values))):
                arguments = self._about(rule, tuple(values), {})
                start = code.Ask(rule.type, self._analysis.unamended(rule), arguments)
                return do(node.place, "spend", named(rule), start, *arguments)
            case code.Do():
                done = do(node.place, node.operation.name, *self._values(node.operation, {}))
                tells = node.operation.name in ("say", "tell")
                return code.If(node.place, op("narrating"), [done], []) if tells else done
        return node

    def value(self, node: Expr, bindings: Bindings = _UNBOUND) -> Expr:
        match node:
            case Local():
                return bindings.get(node, node)
            case code.Read():
                return self._read(node, bindings)
            case code.Ask():
                return self._ask(node.rule, self._about(node.rule, node.arguments, bindings))
            case code.Per():
                return self.value(node.value, bindings)
            case code.Gather():
                return self._gather(node, bindings)
            case Op(name="join", arguments=both) if node.type is TEXT:
                return op("join_texts", *(self.value(each, bindings) for each in both))
            case Op(name="every", arguments=(Const(value=kind),)):
                return Const(node.type, tuple(kind.pieces))
            case Op():
                return _without_empty(Op(node.type, node.name, self._values(node, bindings)))
        return node

    def _values(self, node: Op, bindings: Bindings) -> tuple[Expr, ...]:
        operation, values = OPERATIONS[node.name], []
        for at, each in enumerate(node.arguments):
            lower = self._player if at in operation.seated else self.value
            value = lower(each, bindings)
            if node.name == "format" and each.type.element is PLAYER:
                value = self._labelled(value)
            elif node.name == "list":
                value = _element(value)
            elif operation.cost is not Cost.CONSTANT:
                value = _scanned(value)
            values.append(value)
        return tuple(values)

    def _labelled(self, who: Expr) -> Expr:
        """A player, or a list of them, as a story names them."""
        player = Local(PLAYER, "player")
        label = self._ask(self._analysis.core("label"), (player,))
        name = Op(TEXT, "if", (op("present", player), label, Const(TEXT, "nobody")))
        everybody = who if who.type.item else Op(Type("list", PLAYER), "list", (who,))
        return code.Gather(Type("list", TEXT), name, (code.Each(player, op("looped", everybody)),))

    def _player(self, node: Expr, bindings: Bindings) -> Expr:
        value = self.value(node, bindings)
        sure = isinstance(value, Op) and value.name in ("ahead", "seated")
        return value if sure or {node, value} & self._seated else op("seated", value)

    def _about(self, rule: Rule, values: tuple[Expr, ...], bindings: Bindings) -> tuple[Expr, ...]:
        indexed = rule in self._analysis.amendments or rule in self._caching.cacheable
        return self._keys(values, bindings, seated=rule.per_player and indexed)

    def _keys(
        self, keys: tuple[Expr, ...], bindings: Bindings, *, seated: bool
    ) -> tuple[Expr, ...]:
        first = [self._player(each, bindings) for each in keys[:seated]]
        return (*first, *(self.value(each, bindings) for each in keys[seated:]))

    def _read(self, node: code.Read, bindings: Bindings) -> code.Read:
        keys = self._keys(node.keys, bindings, seated=node.variable.per_player)
        return code.Read(node.type, node.variable, tuple(map(_element, keys)))

    def _gather(self, node: code.Gather, bindings: Bindings) -> Expr:
        loops = []
        for at, each in enumerate(node.loops):
            repeated = node.item, each.condition, node.loops[at + 1 :]
            source = self._looped(each.local, each.source, bindings, repeated)
            condition = each.condition and self.value(each.condition, bindings)
            loops.append(code.Each(each.local, source, condition))
        return code.Gather(node.type, _element(self.value(node.item, bindings)), tuple(loops))

    def _looped(self, local: Local, source: Expr, bindings: Bindings, repeated: object) -> Expr:
        """A loop is charged before it starts, unless it is sure to be short and quick."""
        items = self.value(source, bindings)
        match items:
            case Op(name="list", arguments=(_,)):
                return items
            case Op(name="players"):
                self._seated.add(local)
                slow = code.Each, code.For, code.While, code.Ask, code.Run, code.Do, code.Transfer
                if not any(isinstance(node, slow) for node in code.walk(repeated)):
                    return items
        return Op(items.type, "looped", (items,))

    # Inlining

    def _ask(self, rule: Rule, values: tuple[Expr, ...]) -> Expr:
        analysis, call = self._analysis, code.Ask(rule.type, rule, values)
        if not (self._may_inline(rule) and analysis.is_small(rule) and all(map(_is_cheap, values))):
            return call
        start = self._inlined(rule, values)
        if rule not in analysis.amendments:
            return start
        match analysis.always_amending(rule):
            case []:
                amended = op("amended", named(rule), values[0] if rule.per_player else _NOTHING)
                return Op(rule.type, "if", (amended, call, start))
            case [Amendment(only=None, change=change)] if isinstance(start, Const):
                return self._ask(change, (start, _NOTHING, _NOTHING, *values))
        return call

    def amended(self, standing: Amendment, so_far: Expr, values: tuple[Expr, ...]) -> Expr:
        """What an amendment outside any piece makes of an answer."""
        change, values = standing.change, (so_far, _NOTHING, _NOTHING, *values)
        inlines = self._may_inline(change)
        return self._inlined(change, values) if inlines else code.Ask(change.type, change, values)

    def _may_inline(self, rule: Rule) -> bool:
        barred = rule in self._cached or rule in self._circular or self._analysis.is_charged(rule)
        return self._analysis.optimises and not barred

    def _inlined(self, rule: Rule, values: tuple[Expr, ...]) -> Expr:
        (answer,) = rule.body
        assert isinstance(answer, code.Answer)
        return self.value(answer.value, dict(zip(rule.locals, values, strict=True)))


def _is_cheap(value: Expr) -> bool:
    """Whether a value may be worked out more than once: a name, a constant or a variable."""
    match value:
        case code.Read(variable=Variable(per_player=True), keys=(seat,)):
            return _is_cheap(seat) and not isinstance(seat, code.Read)
        case Op(name="seated", arguments=(seat,)):
            return isinstance(seat, Local)
    return isinstance(value, Local | Const)


def _element(value: Expr) -> Expr:
    """A value that goes into a list, or is a variable's key."""
    return Op(value.type, "element", (value,)) if value.type.name == "list" else value


def _scanned(value: Expr) -> Expr:
    """A value that is about to be gone through. If it may be a long list, that costs steps."""
    if value.type.name != "list":
        return value
    if value.type.element.name == "list":
        return Op(value.type, "scanned_deeply", (value,))
    match value:
        case code.Read(variable=Variable(in_play=True)) | code.Gather():
            return value
        case Op(name="list" | "players" | "join"):
            return value
        case Const(value=tuple() as items) if len(items) <= SHORT:
            return value
    return Op(value.type, "scanned", (value,))


def _without_empty(node: Op) -> Expr:
    """A sum that starts from nothing, as a rule's first amendment does, is its other part."""
    match node:
        case Op(name="join" | "bag_plus", arguments=(Const(value=first), second)) if not first:
            return _scanned(second)
    return node


def _tells(node: code.Statement) -> bool:
    """Whether all that it does is add to the story."""
    if isinstance(node, code.If):
        tests = (each for each in code.walk(node.condition) if isinstance(each, Op))
        by_chance = any(OPERATIONS[each.name].purity is Purity.CHANCE for each in tests)
        return not by_chance and all(map(_tells, node.then + node.otherwise))
    return isinstance(node, code.Do) and node.operation.name == "say"
