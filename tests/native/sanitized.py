"""Plays packs on the runtime's C, built for this machine under the address and undefined-behaviour
sanitizers, and compares each game with Python's. test_sanitizers.py runs it with their library.

The generated module is translated from WebAssembly's text format, of which it uses little, to C.
"""

import ctypes
import itertools
import random
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
from generated_packs import grown
from native.comparing import FIRST, SCALE, require_same_play
from toys import checked

from wondersmith import load
from wondersmith.dsl import native
from wondersmith.dsl.native.module import generate
from wondersmith.dsl.native.player import Player
from wondersmith.dsl.native.shared import C

RUNTIME = Path(native.__file__).parent / "runtime"
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
SIGNS = dict(
    zip("add sub mul or xor shl shr_u".split(), "+ - * | ^ << >>".split(), strict=True),  # noqa: SIM905
    eq="==",
    ne="!=",
    lt="<",
    le="<=",
    gt=">",
    ge=">=",
)


def parse(text):
    stack = [[]]
    for token in re.findall(r"[()]|[^\s()]+", text):
        if token == "(":
            stack.append([])
        else:
            done = stack.pop() if token == ")" else token.replace("$", "")
            stack[-1].append(done)
    return stack[0]


class Translator:
    """Each value goes into a variable of its own, which keeps the order of evaluation."""

    def __init__(self):
        self.lines, self._counter = [], itertools.count()

    def value(self, text, wide=False):
        name = f"v{next(self._counter)}"
        self.lines.append(f"uint{64 if wide else 32}_t {name} = {text};")
        return name

    def steps(self, nodes, result=None):
        values = [self(node) for node in nodes if node[0] not in ("param", "result", "local")]
        self.lines.append(f"{result} = {values[-1]};" if result else ";")

    def __call__(self, node):
        name, *rest = node
        words = [each for each in rest if isinstance(each, str)]
        nodes = [each for each in rest if isinstance(each, list)]
        if name in ("block", "loop", "if"):
            return self._control(name, words, nodes)
        values = [self(each) for each in nodes if each[0] not in ("param", "result")]
        place = words and values and f"WORD({words[0].removeprefix('offset=')} + {values[0]})"
        match name.split("."):
            case ["local", "get"] | [_, "const"]:
                return self.value(words[0], wide=name != "i32.const")
            case ["local", _]:
                return self.value(f"{words[0]} = {values[0]}", wide=True)
            case [_, "load" | "store"]:
                return self.value(" = ".join([place, *values[1:]]))
            case ["br" | "br_if"]:
                self.lines.append(f"if ({values[0] if values else 1}) goto {words[0]};")
            case ["return"]:
                self.lines.append(f"return depth--, {values[0]};")
            case ["call"]:
                return self.value(f"{words[0]}_({', '.join(f'(int){v}' for v in values)})")
            case ["call_indirect"]:
                given = ", ".join(f"(int){each}" for each in values[:-1])
                return self.value(f"((int (*)())functions[{values[-1]}])({given})")
            case ["select"]:
                return self.value("{2} ? {0} : {1}".format(*values))
            case [_, "eqz" | "wrap_i64" | "extend_i32_s" as sort]:
                return self.value(f"{'!' * (sort == 'eqz')}(int){values[0]}", wide=name[1] == "6")
            case [bits, sort]:
                cast = f"({'' if sort.endswith('_s') else 'u'}int{bits[1:]}_t)"
                sign = SIGNS.get(sort) or SIGNS[sort[:2]]
                return self.value(f"{cast}{values[0]} {sign} {cast}{values[1]}", bits == "i64")
        return "0"

    def _control(self, name, labels, nodes):
        result = self.value(0) if nodes[:1] == [["result", "i32"]] else None
        nodes, label = nodes[bool(result) :], "".join(f"{each}:;" for each in labels)
        if name == "if":
            self.lines.append(f"if ({self(nodes[0])})")
            for word, (_, *body) in zip(("{", "else {"), nodes[1:], strict=False):
                self.lines.append(word)
                self.steps(body, result)
                self.lines.append("}")
        else:
            self.lines.append(label * (name == "loop"))
            self.steps(nodes, result)
            self.lines.append(label * (name == "block"))
        return result


def translate(module):
    *functions, (_, (_, first), _, *elements) = parse(module.text)
    out = Translator()
    out.lines += [
        "#include <stdint.h>\n#define WORD(at) (*(uint32_t *)(memory + (uint32_t)(at)))",
        "extern char *memory; extern void *functions[]; extern int depth; void trap(void);",
        *(f'int {name}_() __asm__("{name}");' for name in module.imports),
        *(f"static int {name}_();" for _, name, *_ in functions),
    ]
    for _, name, *body in functions:
        given = ", ".join(f"int {each[1]}_given" for each in body if each[0] == "param")
        out.lines.append(f"static int {name}_({given}) {{ if (++depth > 2000) trap();")
        for sort, local, *_ in (each for each in body if each[0] in ("param", "local")):
            out.lines.append(
                f"uint64_t {local} = {f'(uint32_t){local}_given' * (sort == 'param') or 0};"
            )
        result = out.value(0)
        out.steps(body, result)
        out.lines.append(f"return depth--, {result}; }}")
    links = (f"functions[{int(first) + at}] = {name}_;" for at, name in enumerate(elements))
    return "\n".join([*out.lines, "void link_functions(void) {", *links, "}"])


def build(output, *arguments):
    subprocess.run(["gcc", "-shared", "-fPIC", "-o", output, *arguments], check=True)
    return output


class Host:
    def __init__(self, runtime, code, formatter):
        self._runtime = runtime
        self._formatter = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int, ctypes.c_int)(formatter)
        runtime.begin.restype = ctypes.POINTER(ctypes.c_int32)
        self.memory = np.ctypeslib.as_array(runtime.begin(self._formatter), (C.MEMORY_END // 4,))
        code.link_functions()

    def call(self, name, *values):
        return bool(self._runtime.enter_runtime(self._runtime[name], *(*values, 0, 0, 0)[:3]))


def main(folder):
    # The flags that give the source its meaning are those of the real build.
    flags = [
        f for f in (RUNTIME / "flags.txt").read_text().split() if re.match("-f(no-|wrapv|vis)", f)
    ]
    sources = [*RUNTIME.glob("*.c"), Path(__file__).with_name("host.c")]
    library = build(
        folder / "runtime.so", "-g", "-Wl,-Bsymbolic", f"-I{RUNTIME}", *SANITIZERS, *flags, *sources
    )
    runtime = ctypes.CDLL(library)
    generated = (checked(grown(random.Random(seed))) for seed in range(FIRST, FIRST + 30 * SCALE))
    shipped = ["leaders cities armada", *["dice", "base-2e edifice teams"] * (SCALE > 1)]
    programs = itertools.chain((load(*each.split()) for each in shipped), generated)
    games = 0
    for at, program in enumerate(each for each in programs if not each.errors):
        module, source = generate(program), folder / f"{at}.c"
        source.write_text(translate(module))
        code = ctypes.CDLL(build(folder / f"{at}.so", "-w", "-std=gnu17", source, library))
        player = Player(program, module, partial(Host, runtime, code))
        games += len(require_same_play(program, program.playable_counts[:1], 2, player))
    print(f"{games} games")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
