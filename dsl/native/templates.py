"""What each operation of `program/operations.py` is in WebAssembly's text format.

`{0}`, `{1}` and so on are the operation's values, which must be used once each and in order.
`{rest}` is a list of those from the variadic one on. `{t}` and `{u}` are locals of its own.
"""

from wondersmith.dsl import limits
from wondersmith.dsl.lowering.expressions import SHORT
from wondersmith.dsl.native.shared import STRUCTURES, C


def const(number: int) -> str:
    return f"(i32.const {number})"


def load(address: int, base: str = const(0)) -> str:
    return f"(i32.load offset={address} {base})"


def store(address: int, value: str, base: str = const(0)) -> str:
    return f"(i32.store offset={address} {base} {value})"


def offset(structure: str, field: str) -> int:
    return STRUCTURES[structure].offset(field)


def fail(fault: int) -> str:
    return f"(call $fail {const(fault)})"


def choice(test: str, then: str, otherwise: str) -> str:
    return f"(if (result i32) {test} (then {then}) (else {otherwise}))"


def sequence(*steps: str) -> str:
    """Statements, and then the expression that gives its value."""
    return f"(block (result i32) {' '.join(steps)})"


STEPS = C.REGISTERS + offset("Registers", "steps")
STACK = C.STATE + offset("State", "stack")
SEAT_COUNT = load(C.STATE + offset("State", "seat_count"))
ZERO, ONE = const(0), const(1)
_T, _U = "(local.get {t})", "(local.get {u})"


def bounded(number: str) -> str:
    shifted = f"(i32.add (local.tee {{t}} {number}) {const(limits.NUMBER)})"
    return choice(f"(i32.le_u {shifted} {const(2 * limits.NUMBER)})", _T, fail(C.RULE_FAULT))


def _charged(steps: str, then: str, otherwise: str) -> str:
    left = f"(local.tee {{u}} (i32.sub {load(STEPS)} {steps}))"
    return sequence(store(STEPS, left), choice(f"(i32.ge_s {_U} {ZERO})", then, otherwise))


def _extreme(comparison: str) -> str:
    return f"(select (local.tee {{t}} {{0}}) (local.tee {{u}} {{1}}) (i32.{comparison} {_T} {_U}))"


#: Those that the runtime has a function of the same name for.
_CALLED = """
    sorted span join without overlap flatten item position take drop distinct reversed at_random
    shuffled planned score total unspent latest holds holds_any unseen bag bags bag_plus bag_minus
    bag_times bag_size one_of outcomes certain endless amount units limited_offer exchange market
    paid bought payees use_up apply replace replace_now drain drain_now buyer_market payments
    from_seat
"""

_COMPARISONS = {"==": "eq", "<": "lt_s", "<=": "le_s", ">": "gt_s", ">=": "ge_s"}

TEMPLATES = {
    **{name: f"(call ${name} {{all}})" for name in _CALLED.split()},
    "+": bounded("(i32.add {0} {1})"),
    "-": bounded("(i32.sub {0} {1})"),
    "*": "(call $multiply {0} {1})",
    "/": "(call $divide {0} {1})",
    "negate": f"(i32.sub {ZERO} {{0}})",
    "abs": f"(select (local.tee {{t}} {{0}}) (i32.sub {ZERO} {_T}) (i32.ge_s {_T} {ZERO}))",
    "larger": _extreme("gt_s"),
    "smaller": _extreme("lt_s"),
    "max_list": "(call $greatest_list {0})",
    **{name: f"(i32.{each} {{0}} {{1}})" for name, each in _COMPARISONS.items()},
    "and": choice("{0}", "{1}", ZERO),
    "or": choice("{0}", ONE, "{1}"),
    "not": "(i32.eqz {0})",
    "if": choice("{0}", "{1}", "{2}"),
    **dict.fromkeys(("truth", "present", "any_move"), f"(i32.ne {{0}} {ZERO})"),
    "list": "{rest}",
    "element": "(call $intern {0})",
    "in": sequence("(local.set {t} {0})", f"(i32.ne (call $position {{1}} {_T}) {ZERO})"),
    "count": load(0, "{0}"),
    "first": load(4, "{0}"),
    "last": load(0, f"(i32.add (local.tee {{t}} {{0}}) (i32.shl {load(0, _T)} {const(2)}))"),
    "join_texts": "(call $intern (call $join {0} {1}))",
    "players": load(C.STATE + offset("State", "players")),
    "player_count": load(C.STATE + offset("State", "player_count")),
    "seat": f"(i32.sub {{0}} {ONE})",
    "ahead": "(call $ahead {0} {1})",
    "in_play": load(C.STATE + offset("State", "in_play"), f"(i32.shl {{0}} {const(2)})"),
    "offer": f"(call $offer {{0}} {{1}} {{2}} {ZERO})",
    "paid_in_all": load(4, "{0}"),
    "owing": f"(i32.ne (i32.or {load(4, '(local.tee {t} {0})')} {load(12, _T)}) {ZERO})",
    "pass": "(call $pass_on {0} {1})",
    "narrating": ZERO,
    # After the fault, the first player stands in, so that no slot is sought outside the state.
    "seated": choice("(local.tee {t} {0})", _T, f"(i32.add {fail(C.RULE_FAULT)} {ONE})"),
    "looped": sequence("(local.set {t} {0})", _charged(load(0, _T), _T, fail(C.LIMIT_FAULT))),
    "scanned": choice(
        f"(i32.le_u {load(0, '(local.tee {t} {0})')} {const(SHORT)})", _T, f"(call $scanned {_T})"
    ),
    "charge": _charged("{0}", ZERO, f"(return {fail(C.LIMIT_FAULT)})"),
    "circular": "(call $circular {0} {1} {rest})",
    **dict.fromkeys(("has_triggers", "has_queued"), f"(i32.ne {load(0, '{0}')} {ZERO})"),
    **{
        name: f"(call ${name} {load(0, '{0}')} {{rest}})"
        for name in ("fire", "fire_now", "replacement")
    },
    "no_moves": ZERO,
}
#: The neighbours, which are asked for too often to divide for.
NEXT_PLAYER = {
    1: f"(select (i32.add (local.tee {{t}} {{0}}) {ONE}) {ONE} (i32.lt_s {_T} {SEAT_COUNT}))",
    -1: f"(select (local.tee {{t}} (i32.sub {{0}} {ONE})) {SEAT_COUNT} {_T})",
}
