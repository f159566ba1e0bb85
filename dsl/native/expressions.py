"""Compiles the lowered expressions of one function to WebAssembly's text format."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

from wondersmith.dsl import limits
from wondersmith.dsl.native.linker import Linker, Slot
from wondersmith.dsl.native.shared import C
from wondersmith.dsl.native.templates import (
    NEXT_PLAYER,
    ONE,
    TEMPLATES,
    ZERO,
    choice,
    const,
    fail,
    load,
    offset,
    sequence,
    store,
)
from wondersmith.dsl.program import code, inspection
from wondersmith.dsl.program.behaviour import Allowance, Procedure, Rule, Variable
from wondersmith.dsl.program.code import Const, Expr, Local, Op
from wondersmith.dsl.program.operations import OPERATIONS
from wondersmith.dsl.program.types import Type

#: Stands for the bytes between one player's slots and the next's, which are known only at the end.
STRIDE = "STRIDE"


def get(local: str) -> str:
    return f"(local.get {local})"


def assign(local: str, value: str) -> str:
    return f"(local.set {local} {value})"


def row_of(slot: Slot, player: str) -> str:
    """What to add to a slot's address."""
    return f"(i32.mul (i32.sub {player} {ONE}) (i32.const {STRIDE}))" if slot.per_player else ZERO


def interned(value: str, type: Type) -> str:
    return f"(call $intern {value})" if type.name == "list" else value


class Expressions:
    def __init__(self, linker: Linker, tables: dict[tuple[Any, ...], int]) -> None:
        """`tables` holds the address of each operation on pieces that has been worked out."""
        self._linker, self._tables = linker, tables
        self._counter = itertools.count()
        self.locals: dict[Local, str] = {}
        #: Every local so far, with its type.
        self.declared: dict[str, str] = {}

    def temporary(self, type: str = "i32") -> str:
        name = f"$l{len(self.declared)}"
        self.declared[name] = type
        return name

    def name(self, local: Local) -> str:
        if local not in self.locals:
            self.locals[local] = self.temporary()
        return self.locals[local]

    def label(self) -> str:
        return f"$b{next(self._counter)}"

    def __call__(self, node: Expr) -> str:
        match node:
            case Const():
                return const(self._word(node.value))
            case Local():
                return get(self.name(node))
            case code.Read():
                return self._read(node)
            case code.Ask():
                return self._ask(node)
            case code.Gather():
                return self._gather(node)
        assert isinstance(node, Op)
        if OPERATIONS[node.name].of_piece:
            return self._of_piece(node)
        written_out = WRITTEN_OUT.get(node.name)
        return (written_out and written_out(self, node)) or self._filled(TEMPLATES[node.name], node)

    def _word(self, constant: Any) -> int:
        linker = self._linker
        match constant:
            case Variable():
                return linker.location(constant)
            case Allowance():
                return linker.allowances[constant]
            case Procedure():
                return linker.queues[constant]
            case Rule():
                return linker.number(constant)
            case (Procedure(), _):
                return linker.triggers(constant).address
        return linker.image.word(constant)

    def _filled(self, template: str, node: Op) -> str:
        operation = OPERATIONS[node.name]
        fixed = len(operation.parameters) - operation.variadic + (node.name == "circular")
        values = [*map(self, node.arguments[:fixed])]
        if node.name in ("in", "position"):
            at = node.name == "position"
            values[at] = interned(values[at], node.arguments[at].type)
        holes = {name: self.temporary() for name in "tu" if f"{{{name}}}" in template}
        if operation.variadic:
            rest = node.arguments[fixed:]
            holes["rest"] = (
                self.keys(rest) if node.name == "circular" else self.list([*map(self, rest)])
            )
        return template.format(*values, all=" ".join(values), **holes)

    # Lists and loops

    def list(self, values: Sequence[str]) -> str:
        if not values:
            return ZERO
        made = self.temporary()
        items = (store(4 * at, value, get(made)) for at, value in enumerate(values, 1))
        return sequence(assign(made, f"(call $new_list {const(len(values))})"), *items, get(made))

    def keys(self, values: Sequence[Expr]) -> str:
        """A list that can be interned."""
        return self.list([interned(self(each), each.type) for each in values])

    def key(self, values: Sequence[Expr]) -> str:
        """One word that is equal for equal values."""
        if len(values) == 1:
            return interned(self(values[0]), values[0].type)
        return f"(call $intern {self.keys(values)})" if values else ZERO

    def loop(self, items: str, item: str, body: str) -> str:
        at, end, done, again = self.temporary(), self.temporary(), self.label(), self.label()
        size = f"(i32.shl {load(0, get(at))} {const(2)})"
        following = load(0, f"(local.tee {at} (i32.add {get(at)} {const(4)}))")
        return (
            f"{assign(at, items)} {assign(end, f'(i32.add {get(at)} {size})')}"
            f" (block {done} (loop {again} (br_if {done} (i32.eq {get(at)} {get(end)}))"
            f" {assign(item, following)} {body} (br {again})))"
        )

    def _each(
        self, source: Expr, take: Callable[[str], str], room: Callable[[str], str] | None = None
    ) -> str:
        """Does `take` with each item of a list, which is not made if it is gathered on the spot."""
        if not isinstance(source, code.Gather):
            item = self.temporary()
            return self.loop(self(source), item, take(get(item)))
        body = take(self(source.item))
        for each in reversed(source.loops):
            items, start = self(each.source), ""
            if room and each is source.loops[-1]:
                held = self.temporary()
                items, start = get(held), f"{assign(held, items)} {room(load(0, get(held)))} "
            body = f"(if {self(each.condition)} (then {body}))" if each.condition else body
            body = start + self.loop(items, self.name(each.local), body)
        return body

    def _gather(self, node: code.Gather) -> str:
        made, item, length = (self.temporary() for _ in range(3))

        def append(value: str) -> str:
            longer = f"(local.tee {length} (i32.add {load(0, get(made))} {ONE}))"
            place = f"(i32.add {get(made)} (i32.shl {get(length)} {const(2)}))"
            return (
                f"{assign(item, value)} {store(0, longer, get(made))} {store(0, get(item), place)}"
            )

        def room(more: str) -> str:
            return assign(made, f"(call $reserve {get(made)} {more})")

        whole = f"(select {get(made)} {ZERO} {load(0, get(made))})"
        return sequence(assign(made, ZERO), self._each(node, append, room), whole)

    def _folded(self, node: Op, start: str, step: Callable[[str, str], str]) -> str:
        """`step` makes the result so far and an item into the next result."""
        result, item = self.temporary(), self.temporary()

        def take(value: str) -> str:
            return f"{assign(item, value)} {assign(result, step(get(result), get(item)))}"

        return sequence(assign(result, start), self._each(node.arguments[0], take), get(result))

    def _count(self, node: Op) -> str | None:
        gathered = isinstance(node.arguments[0], code.Gather)
        return self._folded(node, ZERO, lambda n, _: f"(i32.add {n} {ONE})") if gathered else None

    def _bag_sum(self, node: Op) -> str:
        return self._folded(node, ZERO, lambda so_far, bag: f"(call $bag_plus {so_far} {bag})")

    def _extreme(self, node: Op) -> str:
        none, result = (
            const(2 * limits.NUMBER * (1 if node.name == "min" else -1)),
            self.temporary(),
        )
        keeps = "i32.lt_s" if node.name == "min" else "i32.gt_s"
        found = self._folded(node, none, lambda a, b: f"(select {a} {b} ({keeps} {a} {b}))")
        return f"(select (local.tee {result} {found}) {ZERO} (i32.ne {get(result)} {none}))"

    def _sum(self, node: Op) -> str:
        """Only the total is held to the limit, so it is added up in 64 bits."""
        total, most = self.temporary("i64"), limits.NUMBER

        def take(value: str) -> str:
            return assign(total, f"(i64.add {get(total)} (i64.extend_i32_s {value}))")

        fits = f"(i64.le_u (i64.add {get(total)} (i64.const {most})) (i64.const {2 * most}))"
        result = choice(fits, f"(i32.wrap_i64 {get(total)})", fail(C.RULE_FAULT))
        return sequence(assign(total, "(i64.const 0)"), self._each(node.arguments[0], take), result)

    def _search(self, node: Op) -> str | None:
        """`first`, `any` and `all`, which stop as soon as they know."""
        if node.name == "first" and not isinstance(node.arguments[0], code.Gather):
            return None
        result, found = self.temporary(), self.label()

        def take(value: str) -> str:
            tests = {"first": ONE, "any": get(result), "all": f"(i32.eqz {get(result)})"}
            return f"{assign(result, value)} (br_if {found} {tests[node.name]})"

        search = f"(block {found} {self._each(node.arguments[0], take)})"
        return sequence(assign(result, const(int(node.name == "all"))), search, get(result))

    # The state

    def read_slot(self, slot: Slot, values: Sequence[Expr]) -> str:
        return load(slot.address, row_of(slot, self(values[0])) if slot.per_player else ZERO)

    def _read(self, node: code.Read) -> str:
        variable = node.variable
        held = self.read_slot(self._linker.slots[variable], node.keys)
        if not variable.keyed:
            return held
        start = const(self._linker.image.word(variable.start))
        return f"(call $look_up {held} {self.key(node.keys[variable.per_player :])} {start})"

    def _ask(self, node: code.Ask) -> str:
        """A call, unless the answer is in a slot."""
        rule, values = node.rule, [*map(self, node.arguments)]
        slot, callee = self._linker.cache(rule), self._linker.callee(rule)
        if not slot or len(values) > rule.per_player:
            return f"(call {callee} {' '.join(values)})"
        answer, player = self.temporary(), self.temporary() if values else ""
        held = load(slot.address, row_of(slot, f"(local.tee {player} {''.join(values)})"))
        known = f"(i32.gt_s (local.tee {answer} {held}) {const(C.FRESH)})"
        return choice(known, get(answer), f"(call {callee} {get(player) if values else ''})")

    def remembered(self, stamp: str, first: str, second: str, work: str) -> str:
        """`work`, or what it gave the last time for the same three words: see `memo` in C."""
        words, entry = [self.temporary() for _ in range(3)], self.temporary()
        steps = [assign(*each) for each in zip(words, (stamp, first, second), strict=True)]
        factors = zip(words, (0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35), strict=True)
        a, b, c = (f"(i32.mul {get(word)} {const(factor)})" for word, factor in factors)
        place = f"(i32.shr_u (i32.add (i32.add {a} {b}) {c}) {const(32 - C.MEMO_BITS)})"
        a, b, c = (
            f"(i32.xor {load(C.MEMO + 4 * at, get(entry))} {get(word)})"
            for at, word in enumerate(words)
        )
        anew = f"(call $remember {' '.join(map(get, words))} {work})"
        known = load(C.MEMO + offset("Memo", "answer"), get(entry))
        steps.append(assign(entry, f"(i32.shl {place} {const(4)})"))
        return sequence(*steps, choice(f"(i32.or (i32.or {a} {b}) {c})", anew, known))

    # Operations that depend on the types or the constants that they are given

    def _table(self, name: str, function: Callable[..., Any], piece: Expr, *more: Any) -> str:
        if (name, *more) not in self._tables:
            linker = self._linker
            pieces = linker.analysis.nobody, *linker.numbering.pieces
            words = [linker.image.word(function(each, *more)) for each in pieces]
            self._tables[name, *more] = linker.image.array(words)
        return load(self._tables[name, *more], f"(i32.shl {self(piece)} {const(2)})")

    def _of_piece(self, node: Op) -> str:
        piece, *constants = node.arguments
        function = OPERATIONS[node.name].of_piece
        assert function
        more = [each.value for each in constants if isinstance(each, Const)]
        return self._table(node.name, function, piece, *more)

    def _mentions(self, node: Op) -> str:
        named = self._table(node.name, inspection.mentioned, node.arguments[0])
        return f"(i32.ne (call $position {named} {self(node.arguments[1])}) {ZERO})"

    def _equal(self, node: Op) -> str | None:
        lists = any(each.type.name == "list" for each in node.arguments)
        return self._filled("(call $same_list {0} {1})", node) if lists else None

    def _ahead(self, node: Op) -> str | None:
        player, by = node.arguments
        if not (isinstance(by, Const) and by.value in NEXT_PLAYER):
            return None
        return NEXT_PLAYER[by.value].format(self(player), t=self.temporary())

    def _scanned_deeply(self, node: Op) -> str:
        depth, type = 0, node.type
        while type.name == "list":
            depth, type = depth + 1, type.element
        return f"(call $scanned_deeply {self(node.arguments[0])} {const(depth)})"

    def _format(self, node: Op) -> str:
        formats, values = self._linker.formats, self.temporary()
        formats.append([each.type for each in node.arguments])
        site = const(len(formats) - 1)
        given = f"(local.tee {values} (call $intern {self.keys(node.arguments)}))"
        text = f"(call $intern (call $format {site} {get(values)}))"
        charge = TEMPLATES["charge"].format(const(len(node.arguments)), u=self.temporary())
        return sequence(f"(drop {charge})", self.remembered(const(C.OF_FORMAT), site, given, text))

    def _amended(self, node: Op) -> str:
        rule, player = node.arguments
        assert isinstance(rule, Const)
        return self.read_slot(self._linker.amendments(rule.value), (player,))

    def _spend(self, node: Op) -> str:
        rule, start, *values = node.arguments
        assert isinstance(rule, Const)
        index = self.read_slot(self._linker.amendments(rule.value), values)
        is_list = const(int(start.type.name == "list"))
        return f"(call $spend {index} {is_list} {self(start)} {self.list([*map(self, values)])})"

    def _add_move(self, node: Op) -> str:
        found, action, payment, *picks = node.arguments
        assert isinstance(found, Local) and isinstance(action, Const)
        values = self(found), const(self._linker.action(action.value)), self(payment)
        added = f"(call $add_move {' '.join(values)} {const(len(picks))})"
        first = offset("Option", "picks") + 4
        stores = (store(first + 4 * at, self(each), self(found)) for at, each in enumerate(picks))
        return sequence(assign(self.name(found), added), *stores, ZERO)


#: Each gives an operation's code, or None where its template will do.
WRITTEN_OUT: dict[str, Callable[[Expressions, Op], str | None]] = {
    "count": Expressions._count,
    "bag_sum": Expressions._bag_sum,
    **dict.fromkeys(("max", "min"), Expressions._extreme),
    "sum": Expressions._sum,
    **dict.fromkeys(("first", "any", "all"), Expressions._search),
    "mentions": Expressions._mentions,
    "==": Expressions._equal,
    "ahead": Expressions._ahead,
    "scanned_deeply": Expressions._scanned_deeply,
    "format": Expressions._format,
    "amended": Expressions._amended,
    "spend": Expressions._spend,
    "add_move": Expressions._add_move,
}
