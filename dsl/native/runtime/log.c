// What an exploring bot saw and chose, for Python to learn from: see Log in playouts/batch.py.
#include "runtime.h"

enum { COLUMN_BITS = 19, VALUE_BITS = 12 };

// For each key that has been met, its place in the stream of keys, from 1.
static Value columns[1 << COLUMN_BITS];
// How long the streams were after the last game that ended well.
static Value kept_features, kept_ends, kept_decisions;

INLINE Stream *stream(Value address) { return AT(Stream, address); }

INLINE void put(Value address, Value word) {
  Stream *to = stream(address);
  if (to->used == to->room) TRAP();
  AT(Value, to->start)[to->used++] = word;
}

void begin_log(void) {
  __builtin_memset(columns, 0, sizeof columns);
  kept_features = kept_ends = kept_decisions = 0;
}

void log_feature(Hash key, Value value) {
  const Hash *keys = AT(Hash, stream(batch.keys)->start);
  Hash at = key * 0x9E3779B1 >> (32 - COLUMN_BITS);
  while (columns[at] && keys[columns[at] - 1] != key) at = (at + 1) % (1 << COLUMN_BITS);
  if (!columns[at]) put(batch.keys, key), columns[at] = stream(batch.keys)->used;
  put(batch.features, (columns[at] - 1) << VALUE_BITS | (value & ((1 << VALUE_BITS) - 1)));
}

Value logged_features(void) { return batch.features ? stream(batch.features)->used : 0; }

void drop_features(Value from) { stream(batch.features)->used = from; }

void repeat_features(Value from, Value to) {
  for (Value at = from; at < to; at++)
    put(batch.features, AT(Value, stream(batch.features)->start)[at]);
}

void end_log_row(void) { put(batch.ends, logged_features()); }

void log_decision(Value player, Value candidates, Value chosen) {
  put(batch.decisions, batch.next), put(batch.decisions, player - 1);
  put(batch.decisions, candidates), put(batch.decisions, chosen);
}

void end_game_log(bool keep) {
  Stream *features = stream(batch.features), *ends = stream(batch.ends),
         *made = stream(batch.decisions);
  if (keep)
    kept_features = features->used, kept_ends = ends->used, kept_decisions = made->used;
  else
    features->used = kept_features, ends->used = kept_ends, made->used = kept_decisions;
}

bool is_log_filling(void) {
  Value streams[] = {batch.keys, batch.features, batch.ends, batch.decisions};
  for (int at = 0; at < 4; at++)
    if (stream(streams[at])->used > stream(streams[at])->room / 2) return true;
  return false;
}
