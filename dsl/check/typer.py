"""What the parts of the expression checker need of each other: the type of a subexpression."""

from abc import ABC, abstractmethod

from wondersmith.dsl import limits
from wondersmith.dsl.check.conversions import convert, op
from wondersmith.dsl.check.names import Names
from wondersmith.dsl.check.scope import THIS, Argument, Scope
from wondersmith.dsl.errors import WondersmithError
from wondersmith.dsl.program import effort
from wondersmith.dsl.program.code import (
    Const,
    Expr,
)
from wondersmith.dsl.program.types import (
    NUMBER,
    PIECE,
    TRUTH,
    Type,
    list_of,
)
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.tree import Name, Node

#: The work that writing out one word or value counts as.
_EXPANSION_WORK = 10


class Typer(ABC):
    """All that follows from `infer`, which expressions.py supplies."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.program = names.program
        #: How many words and arguments the current line has expanded to.
        self.expansions = 0

    @abstractmethod
    def infer(self, node: Node, scope: Scope, hint: Type | None = None) -> Expr:
        """`hint` settles what an ambiguous name means. The result need not be of that type."""

    def check(self, node: Node, wanted: Type, scope: Scope) -> Expr:
        return self.fit(self.infer(node, scope, wanted), wanted, node, scope)

    def fit(self, value: Expr, wanted: Type, node: Node, scope: Scope) -> Expr:
        if (
            value is THIS
            and (kind := wanted.element.kind)
            and (scope.stand_in or kind is scope.kind)
        ):
            # One local stands for every piece, so its kind is known only here.
            return op(wanted, wanted.name, value) if wanted.item else value
        fitted = convert(value, wanted)
        if fitted is None:
            message = f"This is {value.type.in_words()}, but {wanted.in_words()} is needed here."
            if wanted is TRUTH and isinstance(value, Const) and value.type.kind:
                message += " To allow several, write: x in [a, b]."
            elif wanted.name == "bag" and value.type is NUMBER:
                message += " Write after the number what it counts."
            raise scope.fault("type", message, node)
        return fitted

    def constant(self, node: Node, wanted: Type, scope: Scope) -> object:
        value = self.check(node, wanted, scope.but(mode="constant"))
        if not isinstance(value, Const):
            message = "A fixed value is needed here, not one that depends on the game."
            raise scope.fault("not-constant", message, node)
        return value.value

    def sequence(self, node: Node, scope: Scope, hint: Type | None = None) -> Expr:
        items = tree.listed(node)
        titles = [item.value for item in items if isinstance(item, tree.Text)]
        if items and sum(self.names.is_piece(title, scope.pack) for title in titles) == len(items):
            hint = hint or list_of(PIECE)
        value = self.infer(node, scope, hint)
        if value.type.name in ("piece", "player"):
            return op(list_of(value.type), "list", value)
        if value.type.name != "list":
            message = f"This is {value.type.in_words()}, but a list is needed here."
            raise scope.fault("type", message, node)
        return value

    def bound(self, name: Name, scope: Scope, me: Expr | None = None) -> Expr:
        """The value of a local, or of an effect's argument as seen by `me`."""
        value = scope.names[name.key]
        if value is None:
            raise WondersmithError
        local = value.local if isinstance(value, Argument) else value
        self.names.mention(name, scope, local, spelling=name.key)
        if not isinstance(value, Argument):
            return value
        self.expand(scope)
        seen = value.scope.but(me=me) if me else value.scope
        return self.check(value.node, local.type, seen.but(mode=scope.mode))

    def expand(self, scope: Scope) -> None:
        self.expansions += 1
        if scope.depth > limits.NESTING or self.expansions > limits.EXPANSIONS:
            message = "This never stops expanding. Does a word use itself?"
            raise (scope.user or scope).fault("limit", message)
        if effort.left() < _EXPANSION_WORK:
            message = "Writing out the words up to here goes past the limit of work."
            raise (scope.user or scope).fault("limit", message)
        effort.spend(_EXPANSION_WORK)
