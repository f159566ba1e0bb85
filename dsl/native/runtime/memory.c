// Interned values, which outlive a game, and the memo of what has been worked out from them.
//
// An interned list is preceded by two words: the next in its bucket, and its attachment.
// The program's constants come first, laid out by Python in the same way.
#include "runtime.h"

enum { BUCKET_BITS = 18, HEADER = 2 };
// Past this, all but the constants are dropped before the next game, so that memory stays level.
#define CROWDED (12 << 20)

static Value buckets[1 << BUCKET_BITS];
static Value top;

INLINE Value *bucket_of(const Value *words, Value length) {
  uint64_t hash = 0;
  for (Value at = 0; at < length; at++) hash = (hash + (Hash)words[at] + 1) * 0x9E3779B97F4A7C15;
  return buckets + (hash >> (64 - BUCKET_BITS));
}

INLINE Value *next_of(Value list) { return AT(Value, list) - HEADER; }

Value keep_words(Value words) {
  if (words > (BATCH - top) / 4) TRAP();
  top += 4 * words;
  return top - 4 * words;
}

Value intern_words(const Value *words, Value length) {
  if (!length) return 0;
  Value *bucket = bucket_of(words, length);
  for (Value list = *bucket; list; list = *next_of(list)) {
    if (count(list) != length) continue;
    Value at = 0;
    while (at < length && items(list)[at] == words[at]) at++;
    if (at == length) return list;
  }
  Value list = keep_words(HEADER + 1 + length) + 4 * HEADER;
  *next_of(list) = *bucket;
  *attachment(list) = 0;
  WORD(list) = length;
  copy_words(items(list), words, length);
  return *bucket = list;
}

EXPORT intern(Value list) { return list < BATCH ? list : intern_words(items(list), count(list)); }

EXPORT remember(Value stamp, Value first, Value second, Value answer) {
  if (!failed()) *memo(stamp, first, second) = (Memo){stamp, first, second, answer};
  return answer;
}

bool is_crowded(void) { return top - program.constants_end > CROWDED; }

void reset_memory(void) {
  __builtin_memset(AT(char, 0), 0, 64);
  __builtin_memset(buckets, 0, sizeof buckets);
  __builtin_memset(AT(Memo, MEMO), 0, sizeof(Memo) << MEMO_BITS);
  for (top = INTERNED; top < program.constants_end;) {
    Value list = top + 4 * HEADER, *bucket = bucket_of(items(list), count(list));
    *next_of(list) = *bucket;
    *attachment(list) = 0;
    *bucket = list;
    top = list + 4 * (1 + count(list));
  }
  POISON(ARENA, MEMORY_END - ARENA);
  registers.arena_top = ARENA;
}
