"""Puts a program's functions and data together."""

import re
from typing import Any, NamedTuple

import numpy as np

from wondersmith.dsl.engine.machine import Machine
from wondersmith.dsl.engine.playouts.batch import Integers
from wondersmith.dsl.errors import fault
from wondersmith.dsl.native.expressions import STRIDE, get
from wondersmith.dsl.native.functions import Function, compile_function, indirect_call
from wondersmith.dsl.native.linker import Linker
from wondersmith.dsl.native.records import Records
from wondersmith.dsl.native.shared import C
from wondersmith.dsl.native.templates import const, load
from wondersmith.dsl.program.behaviour import Signature
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.program.types import Type


class Module(NamedTuple):
    #: Its functions, and the elements of the table. The imports are for the host to add.
    text: str
    table_size: int
    constants: Integers
    records: Integers
    #: The address of the Program record.
    program: int
    formats: list[list[Type]]

    @property
    def imports(self) -> set[str]:
        return set(re.findall(r"\(call \$([a-z_]+) ", self.text))


def generate(program: Program) -> Module:
    machine = Machine.of(program)
    with machine.guarded():
        linker = Linker(machine)
        records, functions = Records(linker), dict[Signature, Function]()
        tables: dict[tuple[Any, ...], int] = {}
        while linker.waiting:
            declared = linker.waiting.pop()
            functions[declared] = compile_function(linker, tables, declared)
        appliers = C.FIRST_FUNCTION + len(linker.table)
        address = records.write(appliers)
    # Most pieces' lines are the same few, so a function that has only a number is shared.
    named = [
        (linker.name(each), functions[each]) for each, called in linker.functions.items() if called
    ]
    names = {function: name for name, function in named}
    elements = [names.setdefault(functions[each], linker.name(each)) for each in linker.table]
    arities = range(1 + max(functions[each].arity for each in linker.table))
    definitions = {name: function.text for function, name in names.items()}
    definitions |= {name: function.text for name, function in named}
    definitions |= {f"$apply{n}": _applier(n) for n in arities}
    elements += [f"$apply{n}" for n in arities]
    text = "\n".join(f"(func {name} {body})" for name, body in definitions.items())
    text += f"\n(elem {const(C.FIRST_FUNCTION)} func {' '.join(elements)})"
    constants, data = _words(linker.image.constants), _words(linker.image.records)
    if data.nbytes > C.INTERNED - C.RECORDS or constants.nbytes > (C.BATCH - C.INTERNED) // 2:
        raise fault(
            "limit", "These packs are too large for the native engine. Use --engine python."
        )
    text = text.replace(STRIDE, str(linker.stride))
    return Module(text, C.FIRST_FUNCTION + len(elements), constants, data, address, linker.formats)


def _applier(arity: int) -> str:
    values = [load(4 * at, get("$values")) for at in range(1, arity + 1)]
    call = indirect_call(get("$function"), values)
    return f"(param $function i32) (param $values i32) (result i32)\n{call}"


def _words(numbers: list[int]) -> Integers:
    return np.array(numbers, np.int64).astype(np.int32)
