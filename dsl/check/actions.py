"""Actions: the moves that answer a decision, and what other packs add to them."""

import re

from wondersmith.dsl.check.commands import misused, parts
from wondersmith.dsl.check.scope import Scope
from wondersmith.dsl.check.statements import Statements
from wondersmith.dsl.program.behaviour import Action, Decision, Requirement
from wondersmith.dsl.program.code import Const, Expr, Local, Op
from wondersmith.dsl.program.types import PAYMENT, PIECE, TEXT, TRUTH, bag_of
from wondersmith.dsl.syntax import tree

_HEADING = ("pick", "needs", "costs", "says", "omit", "secret", "last_resort")


class Actions:
    def __init__(self, statements: Statements) -> None:
        self.statements = statements
        self.typer = statements.typer
        self.names = statements.names

    def declare(self, node: tree.Declaration, scope: Scope) -> Action:
        if node.within is None or node.parameters or node.type or node.value:
            raise scope.fault("syntax", "This line is written: action NAME in DECISION.", node)
        decision = self.names.need(Decision, node.within, scope)
        head = node.name.key, scope.pack, scope.line.place, decision.parameters
        action = Action(*head, Local(PAYMENT, "payment"), doc=scope.line.doc, private=node.private)
        decision.actions.append(self.names.declare(action, node.name, scope))
        self.names.program.actions.append(action)
        return action

    def change(self, node: tree.Layer, scope: Scope) -> None:
        if node.verb != "change" or not isinstance(node.target, tree.Name):
            message = "Write: change action NAME. To forbid an action, give it 'needs no'."
            raise scope.fault("syntax", message, node)
        self.extend(self.names.need(Action, node.target, scope), scope)

    def extend(self, action: Action, scope: Scope) -> None:
        """Add a block's heading and body after those that the action already has."""
        scope = scope.with_locals(*action.locals, *action.picks).but(holder=scope.pack.name)
        body, faults, known = [], self.names.faults, len(action.requirements)
        for line in scope.line.children:
            if line.text == "at_once" and self._is_free("at_once", scope):
                action.at_once = True
                continue
            if not (isinstance(line.node, tree.Command) and line.word in _HEADING):
                body.append(line)
                continue
            here = scope.but(line=line, mode="rule")
            if line.word == "needs" and action.priced and self._is_free("payment", scope):
                here = here.with_locals(action.payment)
            if line.word == "pick" and isinstance(line.node.value, tree.Name):
                scope = scope.but(names={**scope.names, line.node.value.key: None})
            with self.names.reporting(here):
                here.refuse_body()
                if picked := self._heading(action, line.node, here):
                    scope = scope.with_locals(picked)
        if self.names.faults > faults or any(isinstance(x.node, tree.Broken) for x in body):
            # It may have lost a pick, so what uses its picks would be faulted too.
            self.names.untyped.add(action)
            scope = scope.but(names={**scope.names, **dict.fromkeys(_unread_picks(body))})
        scope = scope.with_locals(action.payment)
        asked = (each.value for each in action.requirements[known:] if not each.picked)
        action.body += self.statements.allowances.spends(asked, scope)
        action.body += self.statements.block(body, scope)

    def _is_free(self, name: str, scope: Scope) -> bool:
        """Whether the pack has not taken a name for something of its own."""
        program = self.names.program
        declared = (*program.variables, *program.rules, *program.procedures, *program.words)
        taken = any(each.name == name and each.pack in scope.pack.sees for each in declared)
        return not (taken or name in scope.names)

    def _heading(self, action: Action, node: tree.Command, scope: Scope) -> Local | None:
        word, guard = node.word.key, scope.line.clause.condition
        if word == "last_resort":
            # The condition is asked once for the whole action, before anything is picked.
            before = scope.but(names={local.name: local for local in action.locals})
            action.last_resort = self._condition(guard, before)
            return None
        value, phrases = parts(node, scope, *(["from"] if word == "pick" else []))
        condition = self._condition(guard, scope)
        if word == "says" and isinstance(value, tree.Text):
            text = Op(TEXT, "format", tuple(self.typer.template(value, scope)))
            action.says.append(Op(TEXT, "if", (condition, text, Const(TEXT, ""))))
        elif word in ("omit", "secret") and isinstance(value, tree.Name):
            if value.key not in [pick.name for pick in action.picks]:
                raise self.names.unknown("pick", value, [p.name for p in action.picks], scope)
            self.names.mention(value, scope, *(p for p in action.picks if p.name == value.key))
            if word == "omit":
                action.omitted[value.key] = condition
            else:
                action.secret.add(value.key)
        elif word in ("needs", "costs"):
            type = TRUTH if word == "needs" else bag_of(PIECE)
            checked = self.typer.check(value, type, scope)
            if guard:
                otherwise = Const(type, True if word == "needs" else type.empty)
                checked = Op(type, "if", (condition, checked, otherwise))
            action.requirements.append(Requirement(word, checked, scope.place))
        elif word == "pick" and isinstance(value, tree.Name) and phrases and not guard:
            if value.key in ("action", "pay", *(pick.name for pick in action.picks)):
                raise scope.fault("duplicate", f"The name '{value.key}' is taken.", value)
            options = self.typer.sequence(phrases["from"], scope)
            picked = self.names.local(options.type.element, value, scope)
            action.requirements.append(Requirement(word, options, scope.place, picked))
            return picked
        else:
            raise misused(node, scope)
        return None

    def _condition(self, node: tree.Node | None, scope: Scope) -> Expr:
        return self.typer.check(node, TRUTH, scope) if node else Const(TRUTH, True)


def _unread_picks(lines: list[tree.Line]) -> list[str]:
    return [name for line in lines for name in re.findall(r"^pick +(\w+)", line.text.lower())]
