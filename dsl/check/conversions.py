"""Builds typed operations, folds the constant ones, and fits a value to the type that is wanted."""

from functools import reduce

from wondersmith.dsl.program.code import Const, Expr, Op
from wondersmith.dsl.program.operations import OPERATIONS
from wondersmith.dsl.program.pieces import Kind
from wondersmith.dsl.program.types import NOTHING, NUMBER, TRUTH, Type, bag_of, list_of

YES = Const(TRUTH, True)


def op(type: Type, name: str, *arguments: Expr) -> Expr:
    values = [each.value for each in arguments if isinstance(each, Const)]
    if len(values) == len(arguments) and (fold := OPERATIONS[name].fold):
        return Const(type, fold(*values))
    return Op(type, name, arguments)


def all_of(conditions: list[Expr]) -> Expr:
    return reduce(lambda a, b: Op(TRUTH, "and", (a, b)), conditions) if conditions else YES


def is_of_kind(value: Expr, kind: Kind) -> Expr:
    return Op(TRUTH, "is_kind", (value, Const(NOTHING, kind)))


def convert(value: Expr, wanted: Type) -> Expr | None:
    """`value` as a `wanted`, or None if it cannot be one."""
    given = value.type
    if given is NOTHING:
        return Const(wanted, wanted.empty)
    if isinstance(value, Const) and given.item is NOTHING and wanted.name == "list":
        return Const(wanted, (wanted.element.empty,) * len(value.value)) if value.value else value
    if wanted.accepts(given):
        return value
    if wanted is TRUTH:
        return _is_there(value)
    if wanted.name == "list":
        if given.name == "list" and wanted.element.name == "bag":
            fits = wanted.element.element.accepts(given.element)
            return op(list_of(bag_of(given.element)), "bags", value) if fits else None
        item = convert(value, wanted.element)
        return item and op(list_of(item.type), "list", item)
    if wanted.name == "bag":
        bag = bag_of(given.element)
        if given is NUMBER and isinstance(value, Const) and value.value == 0:
            return Const(wanted, wanted.empty)
        if wanted.accepts(bag) and given.name == "list":
            return op(bag, "one_of", op(list_of(bag), "bags", value))
        if wanted.accepts(bag):
            return op(bag, "bag", value)
    return None


def _is_there(value: Expr) -> Expr | None:
    # A constant is refused: `x is a or b` would otherwise always hold.
    if isinstance(value, Const) or value.type is NUMBER:
        return None
    return Op(TRUTH, "present" if value.type.name == "player" else "truth", (value,))
