"""`choose` and `may_choose`: a decision written in place."""

from itertools import groupby

from wondersmith.dsl.check.allowances import Allowances, unspent
from wondersmith.dsl.check.commands import misused
from wondersmith.dsl.check.scope import BlockChecker, Needs, Scope
from wondersmith.dsl.check.typer import Typer
from wondersmith.dsl.program import code
from wondersmith.dsl.program.behaviour import (
    Action,
    Allowance,
    Decision,
    Effects,
    Parameter,
    Printed,
    Requirement,
)
from wondersmith.dsl.program.code import (
    Block,
    Const,
    Expr,
    Local,
    Op,
)
from wondersmith.dsl.program.types import (
    NOTHING,
    NUMBER,
    PAYMENT,
    PLAYER,
    TEXT,
    TRUTH,
    list_of,
)
from wondersmith.dsl.syntax.tree import Command, Line, Name, Node
from wondersmith.dsl.text import wording

WORDS = ("choose", "may_choose")
#: What is picked and needed, what then happens, and the sentence that tells it.
_Option = tuple[list[Requirement], Block, list[Expr]]


class Choices:
    def __init__(self, typer: Typer, allowances: Allowances, block: BlockChecker) -> None:
        self.typer = typer
        self.allowances = allowances
        self.block = block

    def check(self, node: Command, scope: Scope) -> Block:
        """A choice among the items of a list, or among the lines below."""
        scope.refuse_if_pure()
        typer, program = self.typer, self.typer.program
        phrases = {phrase.preposition: phrase.value for phrase in node.phrases}
        chooser = typer.check(phrases.pop("by"), PLAYER, scope) if "by" in phrases else scope.me
        if chooser is None or set(phrases) != ({"from"} if node.value else set()):
            raise misused(node, scope)
        printed = Printed(None, node.word.key, scope.line, {"by": chooser})
        scope.record(printed)
        inside = scope.deferred(printed).but(assignable=())
        options = (
            [self._item(node, phrases["from"], inside)]
            if phrases
            else self._lines(inside.but(lasting=scope.lasting))
        )
        if phrases and (picked := options[0][0][0].picked):
            printed.value, printed.locals = options[0][0][0].value, (picked,)
        for _, body, _ in options:
            body[:0] = self.allowances.spending(scope)
        captured = scope.captured([[[r.value for r in asks], body] for asks, body, _ in options])
        parameters = [Parameter(local) for local in (Local(PLAYER, "chooser"), *captured)]
        head = "choose", scope.pack, scope.place, parameters
        decision = Decision(*head, lapses=True)
        decision.says = f"Choose for {scope.holder}" if scope.this else "Choose"
        for asks, body, says in options:
            decision.actions.append(Action(*head, Local(PAYMENT, "payment"), asks, body, says))
        program.decisions.append(decision)
        program.actions += decision.actions
        if node.word.key == "may_choose":
            program.actions.append(make_optional(decision))
        seats = Op(list_of(PLAYER), "list", (chooser,))
        return [code.Decide(scope.place, decision, seats, captured)]

    def _item(self, node: Command, source: Node, scope: Scope) -> _Option:
        if not isinstance(node.value, Name):
            raise misused(node, scope)
        items = self.typer.sequence(source, scope)
        picked = self.typer.names.local(items.type.element, node.value, scope)
        scope = scope.but(needs=Needs())
        body = self.block(scope.body(), scope.with_locals(picked))
        says = [Const(TEXT, "chooses "), picked]
        return [Requirement("pick", items, scope.place, picked), *_needed(scope)], body, says

    def _lines(self, scope: Scope) -> list[_Option]:
        if not scope.line.children:
            raise scope.fault("indent", "Indent under this line the things to choose between.")
        printed = scope.printed
        assert printed is not None
        options: list[_Option] = []
        for _, lines in groupby(scope.line.children, lambda line: line.place):
            before = len(printed)
            scope = scope.but(needs=Needs(given=scope.lasting is not None))
            body = self._option(list(lines), len(options) + 1, scope)
            number = Const(list_of(NUMBER), (len(options) + 1,))
            pick = Requirement("pick", number, scope.place, Local(NUMBER, "option"))
            sentence = wording.option(printed[before:])
            options.append(([pick, *_needed(scope)], body, [Const(TEXT, f"chooses: {sentence}")]))
        return options

    def _option(self, lines: list[Line], number: int, scope: Scope) -> Block:
        """An option's lasting effects apply once it has been chosen."""
        outer = scope.lasting
        if outer is None:
            return self.block(lines, scope)
        own, chosen = Effects(), Allowance(f"{scope.holder} option {number}", None)
        mark = scope.but(allowance=chosen)
        body = self.block(lines, scope.but(lasting=own, guards=(self._was_chosen(mark),)))
        if not (own.amendments or own.triggers):
            return body
        self.allowances.register(chosen)
        outer.amendments += own.amendments
        outer.triggers += own.triggers
        return [*self.allowances.spending(mark), *body]

    def _was_chosen(self, mark: Scope) -> Expr:
        if not (isinstance(mark.me, Local) and mark.this):
            return Op(TRUTH, "not", (unspent(mark),))
        rule = self.typer.program.core(self.typer.program.rules, "chooser_of")
        chooser = code.Ask(PLAYER, rule, (mark.me, mark.this))
        return Op(TRUTH, "not", (Op(TRUTH, "unspent", (chooser, Const(NOTHING, mark.allowance))),))


def _needed(scope: Scope) -> list[Requirement]:
    assert scope.needs
    return [Requirement("needs", test, scope.place) for test in scope.needs.tests]


def make_optional(decision: Decision) -> Action:
    """Give a decision the move that declines it."""
    payment = Local(PAYMENT, "payment")
    skip = Action("skip", decision.pack, decision.place, decision.parameters, payment)
    skip.says = [Const(TEXT, "declines")]
    decision.skip, decision.lapses = skip, True
    return skip
