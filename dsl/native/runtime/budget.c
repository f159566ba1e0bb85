// Faults, and the guards that keep a game within its limits: runtime/budget.py.
#include "runtime.h"

EXPORT fail(Value fault) {
  if (!registers.fault) registers.fault = fault;
  registers.steps = registers.work = -1;
  return 0;
}

EXPORT looped(Value list) {
  charge(count(list));
  return failed() ? 0 : list;
}

EXPORT scanned(Value list) {
  if (count(list) <= SHORT_LIST) return list;
  if (count(list) > program.most_items) return fail(RULE_FAULT);
  charge(count(list) / 25);
  return failed() ? 0 : list;
}

// `depth` is how many lists lie within one another here.
EXPORT scanned_deeply(Value list, Value depth) {
  Value inner = depth > 1 ? looped(list) : 0;
  EACH(each, inner) scanned_deeply(each, depth - 1);
  return scanned(list);
}

Value bounded(int64_t number) {
  return number < -program.most_number || number > program.most_number ? fail(RULE_FAULT) : number;
}

EXPORT multiply(Value a, Value b) { return bounded((int64_t)a * b); }

EXPORT divide(Value number, Value by) {
  if (!by || failed()) return fail(RULE_FAULT);
  return number / by - (number % by && (number < 0) != (by < 0));
}
