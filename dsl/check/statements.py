"""Checks blocks of lines: control flow, assignments and calls."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from wondersmith.dsl.check import calls, captions, choices, commands, lasting, operators, words
from wondersmith.dsl.check.allowances import Allowances, unspent
from wondersmith.dsl.check.conversions import all_of
from wondersmith.dsl.check.expressions import Expressions
from wondersmith.dsl.check.scope import Scope
from wondersmith.dsl.errors import WondersmithError, listing
from wondersmith.dsl.program import code
from wondersmith.dsl.program.behaviour import Effect, Printed, Procedure, Variable
from wondersmith.dsl.program.code import Block, Expr, Local, Op, Read
from wondersmith.dsl.program.pieces import Kind
from wondersmith.dsl.program.types import NOTHING, TRUTH
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.tree import Line


class Statements:
    def __init__(self, typer: Expressions) -> None:
        self.typer = typer
        self.names = typer.names
        self.program = typer.program
        self.allowances = Allowances(typer.names)
        self.choices = choices.Choices(typer, self.allowances, self.block)

    def block(self, lines: list[Line], scope: Scope) -> Block:
        block: Block = []
        # The `if` that an `else` would continue, and what holds if we get that far.
        open_if: code.If | None = None
        failed: tuple[Expr, ...] = ()
        after_fault = False
        for written in lines:
            line, says = captions.split(written)
            here, node, faults = scope.but(line=line), line.node, self.names.faults
            recorded = len(scope.printed or ())
            if not scope.user:
                self.typer.expansions = 0
            with self.names.reporting(here):
                if isinstance(node, tree.Let):
                    # A later lasting effect could not see the local, which is gone by then.
                    scope = scope.but(names={**scope.names, node.name.key: None})
                    scope = scope.but(lasting=None, needs=None)
                    let = self._let(node, here)
                    assignable = (*scope.assignable, let.local)
                    scope = scope.with_locals(let.local).but(assignable=assignable)
                    block += [let, *self.allowances.spends([let.value], here)]
                elif isinstance(node, tree.Branch) and node.continues:
                    if open_if is None:
                        raise _stray_else(here, after_fault)
                    into, open_if = open_if.otherwise, None
                    open_if, failed = self._branch(node, here, into, failed)
                elif isinstance(node, tree.Branch):
                    open_if = None
                    open_if, failed = self._branch(node, here, block, ())
                else:
                    open_if = None
                    block += self._modified(here)
                if says and scope.printed and len(scope.printed) > recorded:
                    scope.printed[-1].line = written
                    captions.attach(self.typer, says, scope.printed[-1], here)
            after_fault = self.names.faults > faults
            if after_fault and _holds_choice(line):
                self.names.broken |= {"choose", "skip"}
        return block

    def checkpoint(self) -> Callable[[], None]:
        """A function that takes back what has been added to the program since."""
        program, standing = self.program, self.program.standing
        lists: list[list[Any]] = [program.allowances, program.decisions, program.actions]
        lists += [standing.amendments, standing.triggers, standing.printed]
        lengths, labels = [len(each) for each in lists], self.allowances.labels.copy()

        def undo() -> None:
            for each, length in zip(lists, lengths, strict=True):
                del each[length:]
            self.allowances.labels = labels

        return undo

    def body(self, scope: Scope) -> Block:
        return self.block(scope.body(), scope)

    def _let(self, node: tree.Let, scope: Scope) -> code.Let:
        scope.refuse_body()
        if node.type:
            type = self.typer.type(node.type, scope)
            value = self.typer.check(node.value, type, scope)
        else:
            value = self.typer.infer(node.value, scope)
            type = value.type
        if type.element is NOTHING:
            raise scope.fault("type", f"Say what it will hold: let {node.name.key}: TYPE = ...")
        local = self.names.local(type, node.name, scope)
        scope.record(Printed(None, "let", scope.line, value=value, locals=(local,)))
        return code.Let(scope.place, local, value)

    def _branch(
        self, node: tree.Branch, scope: Scope, into: Block, failed: tuple[Expr, ...]
    ) -> tuple[code.If | None, tuple[Expr, ...]]:
        condition = self.typer.check(node.condition, TRUTH, scope) if node.condition else None
        form = "else" if node.continues else "if"
        printed = scope.record(Printed(None, form, scope.line, condition=condition))
        guards = (*scope.guards, *failed, *([condition] if condition else []))
        body = self.body(scope.but(guards=guards, printed=printed and printed.children))
        if condition is None:
            into += body
            return None, ()
        branch = code.If(scope.place, condition, body, [])
        into.append(branch)
        return branch, (*failed, Op(TRUTH, "not", (condition,)))

    def _modified(self, scope: Scope) -> Block:
        """A statement with its `once per` and its `if`."""
        clause = scope.line.clause
        if isinstance(clause.node, tree.Broken):
            raise WondersmithError
        if clause.step and scope.mode != "test":
            raise scope.fault("misplaced", f"'{clause.step}' belongs in a test.")
        if isinstance(clause.node, tree.Amend | tree.Trigger):
            lasting.add(self.typer, self.allowances, clause.node, scope, self.block)
            return []
        if isinstance(clause.node, tree.Loop):
            return self._loop(clause.node, scope)
        if clause.condition is None and clause.once is None:
            return self._statement(scope)
        tests = [self.typer.check(clause.condition, TRUTH, scope)] if clause.condition else []
        scope = scope.but(guards=(*scope.guards, *tests))
        block = self._once(scope) if clause.once else self._statement(scope)
        if tests and (printed := _recorded(scope)):
            printed.condition = tests[0]
        return [code.If(scope.place, all_of(tests), block, [])] if tests and block else block

    def _once(self, scope: Scope) -> Block:
        """A line with `once per`. A choice that is declined does not use it up."""
        scope = self.allowances.limited(scope)
        assert scope.allowance
        block = self._statement(scope)
        if printed := _recorded(scope):
            printed.once = scope.allowance.period
        if block and scope.line.word not in choices.WORDS:
            block = [*self.allowances.spending(scope), *block]
        return [code.If(scope.place, unspent(scope), block, [])] if block else []

    def _statement(self, scope: Scope) -> Block:
        match node := scope.line.node:
            case tree.Command():
                nodes = (*([node.value] if node.value else []), *node.phrases)
                return self._call(tree.Call(node.at, node.word, nodes), scope)
            case tree.Call():
                return self._call(node, scope)
            case tree.Assign():
                return self._assign(node, scope)
            case tree.Repeat():
                condition = self.typer.check(node.condition, TRUTH, scope)
                return [code.While(scope.place, condition, self.body(self._other(scope)))]
            case tree.Later():
                scope.refuse_if_pure()
                phase = self.names.phase(node.phase, scope)
                inside = scope.deferred(scope.record(Printed(phase, "at", scope.line)))
                body = self.body(inside.but(assignable=()))
                captured = scope.captured(body)
                later = scope.procedure(captured, body)
                return [code.Run(scope.place, later, captured, phase)]
            case tree.Field():
                message = f"'{node.name.written}:' is a field, and no field belongs here."
                raise scope.fault("misplaced", message)
        raise scope.fault("misplaced", "This line belongs at the left margin, not inside another.")

    def _other(self, scope: Scope) -> Scope:
        return scope.deferred(scope.record(Printed(None, "other", scope.line)))

    def _loop(self, node: tree.Loop, scope: Scope) -> Block:
        clause = scope.line.clause
        if clause.once:
            raise scope.fault("misplaced", "'once per' does not go on a loop.", clause.once)
        printed = Printed(None, "for", scope.line)
        each, inside = self.typer.each(node.binding, scope.deferred(scope.record(printed)))
        tests = [each.condition] if each.condition else []
        if clause.condition:
            tests.append(self.typer.check(clause.condition, TRUTH, inside))
        printed.value, printed.locals = each.source, (each.local,)
        printed.condition = all_of(tests) if tests else None
        body = self.body(inside)
        if tests:
            body = [code.If(scope.place, all_of(tests), body, [])]
        return [code.For(scope.place, each.local, each.source, body)]

    def _assign(self, node: tree.Assign, scope: Scope) -> Block:
        scope.refuse_body()
        target = self.typer.infer(node.target, scope)
        if node.operator == "=":
            value = self.typer.check(node.value, target.type, scope)
        else:
            value = operators.apply(self.typer, target, node.operator[0], node.value, scope)
            value = self.typer.fit(value, target.type, node.value, scope)
        scope.record(Printed(None, "assign", scope.line, {"to": target}, value=value))
        if isinstance(target, Local) and target in scope.assignable:
            return [code.Let(scope.place, target, value)]
        if not isinstance(target, Read):
            message = "Only a variable, or a 'let' of this very block, can be given a new value."
            raise scope.fault("not-assignable", message, node)
        scope.refuse_if_pure()
        owner = target.variable.pack
        if owner is not scope.pack and scope.mode != "test":
            names = [f"'{name}'" for name in _assigning(target.variable)]
            message = (
                f"Only the pack '{owner.name}' assigns '{target.variable.name}'."
                f" Use {listing(names, 'or') or 'one of its words or procedures'},"
                " so that every pack hears of the change."
            )
            raise scope.fault("not-assignable", message, node)
        return [code.Store(scope.place, target, value)]

    def _call(self, node: tree.Call, scope: Scope) -> Block:
        """A word comes first where there is a piece, and a procedure elsewhere."""
        written = scope.line.node
        word = self.names.find(Effect, node.name, scope) if not node.dotted else None
        procedure = self.names.find(Procedure, node.name, scope)
        if word and scope.this and (isinstance(written, tree.Command) or not procedure):
            self.names.mention(node.name, scope, word, spelling=word.name)
            limited = scope.allowance and scope.allowance.period
            lines = word.once_form.lines if limited and word.once_form else word.lines
            return self.block(lines, words.bind(self.typer, word, node, scope))
        if scope.line.word == "needs" and (scope.user or scope.stand_in) and not procedure:
            assert isinstance(written, tree.Command)
            return commands.needs(self.typer, written, scope)
        hidden = procedure and procedure.name == node.name.key
        if (
            isinstance(written, tree.Command)
            and written.word.key in commands.COMMANDS
            and not hidden
        ):
            self.names.mention(node.name, scope, spelling=node.name.key)
            return self._command(written, scope)
        if procedure:
            scope.refuse_if_pure()
            scope.refuse_body()
            if node.dotted and not procedure.parameters:
                raise calls.wrong_count(procedure, node.name, scope)
            arguments = calls.arguments(self.typer, procedure, node, scope)
            named = {p.name: a for p, a in zip(procedure.parameters, arguments, strict=True)}
            scope.record(Printed(procedure, "use", scope.line, named))
            run = code.Run(scope.place, procedure, arguments)
            return [run, *self.allowances.spends(arguments, scope)]
        if word:
            message = f"'{word.name}' is a word for a piece, and this line is not on one."
            raise scope.fault("misplaced", message, node.name)
        raise self._unknown(node.name, scope)

    def _command(self, node: tree.Command, scope: Scope) -> Block:
        if node.word.key in choices.WORDS:
            return self.choices.check(node, scope)
        if node.word.key == "spend":
            return commands.spend(self.typer, self.allowances, node, scope)
        return commands.SIMPLE[node.word.key](self.typer, node, scope)

    def _unknown(self, name: tree.Name, scope: Scope) -> WondersmithError:
        kinds = self.names.visible(Kind, scope.pack)
        if name.key == "says" and scope.this:
            message = "Indent 'says' under the line that it words, or word them all in 'text:'."
            return scope.fault("misplaced", message, name)
        if any(name.key in kind.fields for kind in kinds) and scope.this:
            return scope.fault("syntax", f"A field needs a colon: '{name.key}: ...'.", name)
        if any(name.key == kind.name for kind in kinds):
            return scope.fault("misplaced", f"A {name.key} cannot stand here. Check the indent.")
        known = [each.name for each in self.names.visible((Effect, Procedure), scope.pack)]
        known += [*commands.COMMANDS, *(kind.name for kind in kinds if kind.nested)]
        return self.names.unknown("effect" if scope.this else "procedure", name, known, scope)


def _recorded(scope: Scope) -> Printed | None:
    """What this line prints as. One that only tells the story prints as nothing."""
    last = scope.printed[-1] if scope.printed else None
    return last if last and last.line is scope.line else None


def _holds_choice(line: Line) -> bool:
    return line.word in choices.WORDS or any(map(_holds_choice, line.children))


def _stray_else(scope: Scope, after_fault: bool) -> WondersmithError:
    if after_fault:
        return WondersmithError()
    return scope.fault("misplaced", "This 'else' has no 'if' above it.")


def _assigning(variable: Variable) -> Iterator[str]:
    """Its own pack's public procedures that assign a variable. They may not be typed yet."""
    assignment = re.compile(rf"([\w.]*\.)?{variable.name}(\(.*\))? *[-+]?= ")

    def assigns(line: Line) -> bool:
        return bool(assignment.match(line.own_text)) or any(map(assigns, line.children))

    for line in variable.pack.lines:
        match line.node:
            case tree.Declaration(sort="procedure", name=name):
                if not line.text.startswith("private") and assigns(line):
                    yield name.key
