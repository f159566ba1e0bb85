"""`once per`: a use that is spent, and comes back when a variable is next assigned."""

from collections import Counter
from collections.abc import Iterator

from wondersmith.dsl.check.names import Names
from wondersmith.dsl.check.scope import Scope
from wondersmith.dsl.errors import Diagnostic
from wondersmith.dsl.program.behaviour import (
    Allowance,
    Rule,
    Variable,
)
from wondersmith.dsl.program.code import (
    Block,
    Const,
    Do,
    Expr,
    Local,
    Op,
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
        #: The allowances that some line uses up, and the rules that some line spends.
        self.spent: set[Allowance | Rule] = set()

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
        spent = self.spent | {each.allowance for each in limited if each.rule in self.spent}
        for each in limited:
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
