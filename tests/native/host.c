// What WebAssembly gives the runtime, for a build under the sanitizers: see sanitized.py.
#include <setjmp.h>
#include <sys/mman.h>

#include "runtime.h"

#pragma GCC visibility push(default)
char *memory;
void *functions[1 << 16];
int depth;
static jmp_buf entry;
static Value (*formatter)(Value, Value);

_Noreturn void trap(void) { longjmp(entry, 1); }

Value format(Value site, Value values) { return formatter(site, values); }

char *begin(Value (*make_text)(Value, Value)) {
  formatter = make_text;
  if (!memory)
    memory = mmap(0, MEMORY_END, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return memory;
}

// Whether it ended without a trap.
int enter_runtime(Value (*function)(Value, Value, Value), Value a, Value b, Value c) {
  depth = 0;
  if (setjmp(entry)) return false;
  function(a, b, c);
  return true;
}
