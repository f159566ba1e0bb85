"""Whether an amount is, or can be, below zero. A count or a rule's answer is taken not to be."""

from dataclasses import replace

from wondersmith.dsl.program.code import Const, Expr, Op, Per
from wondersmith.dsl.program.types import NUMBER


def size_if_negative(amount: Expr) -> Expr | None:
    """An amount that is never above zero, without its sign: `2 per pear` for `-2 per pear`."""
    match amount:
        case Const(type=type, value=int(number)) if type is NUMBER and number < 0:
            return Const(NUMBER, -number)
        case Per() if size := size_if_negative(amount.each):
            return replace(amount, each=size)
        case Op(name="negate", arguments=(inner,)) if not may_be_negative(inner):
            return inner
    return None


def may_be_negative(amount: Expr) -> bool:
    match amount:
        case Const(value=int(number)):
            return number < 0
        case Per():
            return may_be_negative(amount.each)
        case Op(name="-" | "negate"):
            return True
        case Op(name="larger"):
            return all(map(may_be_negative, amount.arguments))
        case Op(name="+" | "*" | "/" | "smaller" | "if"):
            return any(map(may_be_negative, amount.arguments))
    return False
