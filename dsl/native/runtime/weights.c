// What each feature of a move is worth, in a hash table by the feature's key.
#include "runtime.h"

enum { MOST_BITS = 20, OVERFLOW = 4096 };

Weight weights[(1 << MOST_BITS) + OVERFLOW];
Value weight_shift = 31;

EXPORT set_weights(Value keys, Value values, Value length) {
  Value bits = 33 - __builtin_clz(length + length / 4 + 1), size = (1 << bits) + OVERFLOW;
  if (bits > MOST_BITS) TRAP();
  __builtin_memset(weights, 0, size * sizeof(Weight));
  weight_shift = 32 - bits;
  for (Value at = 0; at < length; at++) {
    Hash key = AT(Hash, keys)[at];
    Weight *slot = weights + (key * 0x9E3779B1 >> weight_shift);
    while (slot->key) slot++;
    if (slot == weights + size - 1) TRAP();
    if (key) *slot = (Weight){key, AT(Value, values)[at]};
  }
  return 0;
}
