"""`once per`: a use that is spent, and comes back when a variable is next assigned."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from wondersmith.dsl.check.names import Names
from wondersmith.dsl.check.scope import ME, THIS, Scope
from wondersmith.dsl.errors import Diagnostic
from wondersmith.dsl.program.behaviour import (
    Allowance,
    Rule,
    Variable,
)
from wondersmith.dsl.program.code import (
    Ask,
    Block,
    Const,
    Do,
    Expr,
    Local,
    Op,
    walk,
)
from wondersmith.dsl.program.types import (
    NOTHING,
    PLAYER,
    TRUTH,
)


class Allowances:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.program = names.program
        #: How many allowances are named after each piece or pack.
        self.labels: Counter[str] = Counter()
        #: The allowances that some line uses up, and the files whose lines spend each rule.
        self.spent: set[Allowance] = set()
        self.spenders: dict[Rule, set[str]] = defaultdict(set)

    def limited(self, scope: Scope) -> Scope:
        """The scope with a new allowance, if its line has `once per`."""
        name, program = scope.line.clause.once, self.program
        if name is None:
            return scope
        scope.refuse_if_pure()
        whole_game = program.core(program.variables, "game") if name.key == "game" else None
        period = whole_game or self.names.need(Variable, name, scope)
        if period.parameters:
            raise scope.fault("type", "'once per' needs a variable of the whole table.", name)
        return scope.but(allowance=self.register(Allowance(scope.holder, period)))

    def by_default(self, scope: Scope, period: Variable | None) -> Scope:
        if scope.allowance or period is None:
            return scope
        return scope.but(allowance=self.register(Allowance(scope.holder, period)))

    def spends(self, values: Iterable[Expr], scope: Scope) -> Block:
        """A `spend` of each `limitable` rule that these values ask, in the rule's own pack."""
        block: Block = []
        for node in walk(list(values)) if scope.mode == "procedure" else ():
            if isinstance(node, Ask) and node.rule.limitable and node.rule.pack is scope.pack:
                inner = (each for each in walk(node.arguments) if isinstance(each, Local))
                if {*inner} <= {ME, THIS, *scope.locals}:
                    block.append(self.spend(node, scope))
        return block

    def spend(self, asked: Ask, scope: Scope) -> Do:
        self.spenders[asked.rule].add(scope.line.place.file)
        return Do(scope.place, Op(NOTHING, "spend", (Const(NOTHING, asked.rule), *asked.arguments)))

    def register(self, allowance: Allowance) -> Allowance:
        """Give an allowance a label of its own, by which tables refer to it."""
        self.labels[allowance.label] += 1
        if (count := self.labels[allowance.label]) > 1:
            allowance.label += f" #{count}"
        self.program.allowances.append(allowance)
        return allowance

    def spending(self, scope: Scope) -> Block:
        if scope.allowance is None:
            return []
        self.spent.add(scope.allowance)
        return [Do(scope.place, _about("use_up", scope))]

    def never_spent(self) -> Iterator[Diagnostic]:
        """A `once per` that nothing uses up would print a limit that play ignores."""
        limited = [a for each in self.program.all_effects() for a in each.amendments if a.allowance]
        spent = self.spent | {each.allowance for each in limited if self.spenders[each.rule]}
        for each in limited:
            self.names.uses[each.change.place.file] |= self.spenders[each.rule]
            if each.allowance not in spent:
                name = each.rule.name
                message = f"'once per' cannot limit this, because nothing spends '{name}'."
                yield Diagnostic("lasting", message, each.change.place)


def unspent(scope: Scope) -> Expr:
    return _about("unspent", scope)


def _about(operation: str, scope: Scope) -> Op:
    # A house rule has an allowance for each seat, and all are the table's.
    holder = scope.me if isinstance(scope.me, Local) else Const(PLAYER, None)
    return Op(TRUTH, operation, (holder, Const(NOTHING, scope.allowance)))
