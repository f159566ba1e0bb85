"""`says` and `shows`: how a declaration, or one line of a piece, is put to players."""

import re
from collections.abc import Mapping
from dataclasses import replace

from wondersmith.dsl.check.expressions import Expressions, slots
from wondersmith.dsl.check.scope import Scope
from wondersmith.dsl.errors import did_you_mean
from wondersmith.dsl.program.behaviour import Effect, Printed, Signature
from wondersmith.dsl.program.code import Local
from wondersmith.dsl.program.types import TEXT
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.tree import Line


def declare(typer: Expressions, declared: Signature, scope: Scope) -> None:
    """Read the captions under a declaration. Their slots name its values."""
    names = {local.name: local for local in declared.locals}
    for line in scope.line.children:
        if line.word in ("says", "shows"):
            here = scope.but(line=line)
            with typer.names.reporting(here):
                caption = _caption(typer, f"'{declared.name}'", names, here)
                if isinstance(declared, Effect) and (amount := _tested_below_zero(line)) in names:
                    declared.says_below_zero[amount] = caption
                else:
                    setattr(declared, line.word, caption)


def _tested_below_zero(line: Line) -> str:
    """The `n` of `says "..." if n < 0`."""
    match line.word, line.clause.condition:
        case "says", tree.Binary(operator="<", left=tree.Name(key=key), right=tree.Number(value=0)):
            return key
    return ""


def split(line: Line) -> tuple[Line, list[Line]]:
    """A line without its own `says`, and those."""
    says = [child for child in line.children if _is_says(child)]
    if not says:
        return line, says
    return replace(line, children=[child for child in line.children if child not in says]), says


def _is_says(line: Line) -> bool:
    node = line.node
    return line.word == "says" or (isinstance(node, tree.Field) and node.name.key == "says")


def attach(typer: Expressions, says: list[Line], printed: Printed, scope: Scope) -> None:
    """Give a line its own wording. Its slots name the values that the line gives a word."""
    if len(says) > 1:
        message = f"This line has a 'says' already, on line {says[0].place.line}."
        raise scope.but(line=says[1]).fault("duplicate", message)
    here, clause = scope.but(line=says[0]), says[0].clause
    here.refuse_body()
    if clause.condition or clause.once:
        raise here.fault("misplaced", "A condition goes on the line above, not on its 'says'.")
    used = printed.subject.locals if printed.subject and printed.form == "use" else []
    printed.says = _caption(typer, "The line above", {each.name: each for each in used}, here)


def _caption(typer: Expressions, owner: str, names: Mapping[str, Local], scope: Scope) -> str:
    node = scope.line.node
    assert isinstance(node, tree.Command | tree.Field)
    text = node.value or node
    caption = str(typer.constant(text, TEXT, scope))
    starts = slots(text, scope)
    for slot in re.findall(r"\{(\w*)[^{}]*\}", caption):
        if slot not in names:
            message = f"{owner} has no value '{slot}'.{did_you_mean(slot, names)}"
            raise scope.fault("unknown-name", message)
        typer.names.mention(tree.Name(next(starts), slot, slot), scope, names[slot])
    return caption
