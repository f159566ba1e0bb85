"""Runs the runtime and a generated module, with wasmtime. They share one memory and one table."""

import atexit
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import wasmtime

from wondersmith.dsl.native.module import Module
from wondersmith.dsl.native.shared import C

#: What wasmtime raises where it cannot compile or set memory aside.
Refusal = wasmtime.WasmtimeError
#: Makes a text: given the number of a place that does, and its values.
Formatter = Callable[[int, int], int]


@cache
def _runtime() -> tuple[wasmtime.Engine, wasmtime.Module]:
    engine = wasmtime.Engine()
    return engine, wasmtime.Module(engine, (Path(__file__).parent / "runtime.wasm").read_bytes())


atexit.register(_runtime.cache_clear)


def machine_code(module: Module) -> wasmtime.Module:
    engine, runtime = _runtime()
    exported = {each.name: each.type for each in runtime.exports}
    arities = {n: len(t.params) for n, t in exported.items() if isinstance(t, wasmtime.FuncType)}
    imports = [
        f'(import "" "{name}" (func ${name} (param{" i32" * arities.get(name, 2)}) (result i32)))'
        for name in sorted(module.imports)
    ]
    pages = C.MEMORY_END >> 16
    imports.append(f'(import "" "memory" (memory {pages} {pages}))')
    imports.append(f'(import "" "__indirect_function_table" (table {module.table_size} funcref))')
    return wasmtime.Module(engine, "\n".join(["(module", *imports, module.text, ")"]))


class Sandbox:
    """One thread may use it at a time. Python's lock is released while it runs."""

    def __init__(self, module: Module, code: wasmtime.Module, formatter: Formatter) -> None:
        engine, runtime = _runtime()
        self._store = store = wasmtime.Store(engine)
        self._exports: dict[Any, Any] = dict(wasmtime.Instance(store, runtime, []).exports(store))
        table = self._exports["__indirect_function_table"]
        table.grow(store, module.table_size - table.size(store), None)
        word = wasmtime.ValType.i32()
        host = {"format": wasmtime.Func(store, wasmtime.FuncType([word, word], [word]), formatter)}
        wasmtime.Instance(store, code, [(self._exports | host)[each.name] for each in code.imports])
        start = self._exports["memory"].data_ptr(store)
        self.memory = np.ctypeslib.as_array(start, (C.MEMORY_END,)).view(np.int32)
        self._stack_top = self._exports["__stack_pointer"].value(store)

    def call(self, name: str, *values: int) -> bool:
        """Whether it ended without a trap."""
        try:
            self._exports[name](self._store, *values)
        except wasmtime.Trap:
            self._exports["__stack_pointer"].set_value(self._store, self._stack_top)
            return False
        return True
