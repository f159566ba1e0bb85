// The operations on lists that are not written out in the generated module: runtime/values.py.
#include "runtime.h"

// Past this many comparisons, a hash table is quicker.
#define FEW_COMPARISONS 256

typedef struct {
  Value used, key, count;
} Cell;

typedef struct {
  Cell *cells;
  Value shift;
} Counter;

static Counter new_counter(Value keys) {
  Value bits = 33 - __builtin_clz(keys | 1), words = WORDS(Cell) << bits;
  Cell *cells = AT(Cell, allocate(words));
  __builtin_memset(cells, 0, 4 * words);
  return (Counter){cells, 32 - bits};
}

INLINE Cell *cell_of(Counter counter, Value key) {
  Hash at = (Hash)key * 0x9E3779B1 >> counter.shift;
  while (counter.cells[at].used && counter.cells[at].key != key)
    at = (at + 1) & UINT32_MAX >> counter.shift;
  return counter.cells + at;
}

// How many of it there were before.
INLINE Value add_one(Counter counter, Value key) {
  Cell *cell = cell_of(counter, key);
  cell->used = true, cell->key = key;
  return cell->count++;
}

EXPORT new_list(Value length) { return make_list(length); }

// A list that is being gathered, with room for `more` items. The word before it holds its room.
EXPORT reserve(Value list, Value more) {
  if (list && count(list) + more <= WORD(list - 4)) return list;
  Value room = 2 * count(list) + more, grown = allocate(2 + room) + 4;
  WORD(grown - 4) = room;
  copy_words(AT(Value, grown), AT(Value, list), 1 + count(list));
  return grown;
}

Value prefixed(const Value *words, Value length, Value list) {
  Value both = make_list(length + count(list));
  copy_words(items(both), words, length);
  copy_words(items(both) + length, items(list), count(list));
  return both;
}

EXPORT join(Value first, Value second) {
  return scanned(first && second ? prefixed(items(first), count(first), second) : first | second);
}

Value with_item(Value list, Value item) {
  Value longer = make_list(count(list) + 1);
  copy_words(items(longer), items(list), count(list));
  items(longer)[count(list)] = item;
  return longer;
}

Value slice(Value list, Value from, Value to) {
  if (to - from == count(list)) return list;
  return from < to ? prefixed(items(list) + from, to - from, 0) : 0;
}

EXPORT take(Value list, Value n) { return slice(list, 0, clamp(n, 0, count(list))); }

EXPORT drop(Value list, Value n) { return slice(list, clamp(n, 0, count(list)), count(list)); }

EXPORT span(Value first, Value last) {
  if (last < first || failed()) return 0;
  if (last - first >= program.most_items) return fail(RULE_FAULT);
  Value list = make_list(last - first + 1);
  for (Value at = 0; at < count(list); at++) items(list)[at] = first + at;
  if (count(list) > SHORT_LIST) charge(count(list) / 5);
  return list;
}

EXPORT flatten(Value lists) {
  Value length = 0;
  EACH(each, lists) length += count(looped(each));
  if (failed()) return 0;
  Value flat = begin_list(length);
  EACH(each, lists)
    EACH(item, each) append(flat, item);
  return finish(flat);
}

// Takes out one copy of each.
EXPORT without(Value list, Value taken) {
  if (!list || !taken) return list;
  Value rest = begin_list(count(list));
  if (count(taken) <= 32 && (int64_t)count(list) * count(taken) <= FEW_COMPARISONS) {
    Hash gone = 0;
    EACH(item, list) {
      Value at = 0;
      while (at < count(taken) && (items(taken)[at] != item || gone >> at & 1)) at++;
      if (at < count(taken))
        gone |= 1u << at;
      else
        append(rest, item);
    }
    return finish(rest);
  }
  Value mark = registers.arena_top;
  Counter owed = new_counter(count(taken));
  EACH(item, taken) add_one(owed, item);
  EACH(item, list) {
    Cell *cell = cell_of(owed, item);
    if (cell->count)
      cell->count--;
    else
      append(rest, item);
  }
  release(mark);
  return finish(rest);
}

EXPORT distinct(Value list) {
  if (count(list) < 2) return list;
  Value found = begin_list(count(list));
  if (count(list) <= 20) {
    EACH(item, list)
      if (!holds_word(found, item)) append(found, item);
    return found;
  }
  Value mark = registers.arena_top;
  Counter seen = new_counter(count(list));
  EACH(item, list)
    if (!add_one(seen, item)) append(found, item);
  release(mark);
  return found;
}

EXPORT overlap(Value first, Value second) { return count(without(first, second)) < count(first); }

EXPORT position(Value list, Value wanted) {
  for (Value at = 0; at < count(list); at++)
    if (items(list)[at] == wanted) return at + 1;
  return 0;
}

EXPORT item(Value list, Value number) {
  return 1 <= number && number <= count(list) ? items(list)[number - 1] : 0;
}

EXPORT reversed(Value list) {
  Value backwards = make_list(count(list));
  for (Value at = 0; at < count(list); at++)
    items(backwards)[count(list) - 1 - at] = items(list)[at];
  return finish(backwards);
}

static bool is_less(Value a, Value b) { return a < b; }

EXPORT sorted(Value list) {
  if (count(list) < 2) return list;
  Value copy = prefixed(0, 0, list);
  sort(items(copy), count(copy), is_less);
  return copy;
}

Value compare_lists(Value first, Value second) {
  if (first == second) return 0;
  for (Value at = 0; at < smaller(count(first), count(second)); at++)
    if (items(first)[at] != items(second)[at]) return items(first)[at] < items(second)[at] ? -1 : 1;
  return count(first) - count(second);
}

EXPORT same_list(Value first, Value second) {
  return count(first) == count(second) && !compare_lists(first, second);
}

EXPORT greatest_list(Value lists) {
  Value greatest = 0;
  EACH(each, lists)
    if (compare_lists(each, greatest) > 0) greatest = each;
  return greatest;
}

// Where `key` stands, or would.
static Value place_in(Value map, Value key) {
  Value low = 0, high = count(map) / 2;
  while (low < high) {
    Value middle = (low + high) / 2;
    if (items(map)[2 * middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  return 2 * low;
}

EXPORT look_up(Value map, Value key, Value otherwise) {
  Value at = place_in(map, key);
  return at < count(map) && items(map)[at] == key ? items(map)[at + 1] : otherwise;
}

Value with_entry(Value map, Value key, Value value) {
  Value at = place_in(map, key), rest = at + 2 * (at < count(map) && items(map)[at] == key);
  Value changed = make_list(at + 2 + count(map) - rest);
  copy_words(items(changed), items(map), at);
  items(changed)[at] = key, items(changed)[at + 1] = value;
  copy_words(items(changed) + at + 2, items(map) + rest, count(map) - rest);
  return changed;
}

EXPORT ahead(Value player, Value seats) { return turn(player, seats % state.seat_count); }

// Lists of pieces

EXPORT holds(Value pieces, Value piece) {
  const Value *families = AT(Value, program.families), family = families[piece];
  if (family)
    EACH(each, pieces)
      if (families[each] == family) return true;
  return false;
}

EXPORT holds_any(Value pieces, Value wanted) {
  spend_work((int64_t)count(pieces) * count(wanted) / 1024);
  if (!failed())
    EACH(each, wanted)
      if (holds(pieces, each)) return true;
  return false;
}

EXPORT latest(Value pieces) {
  Value found = 0;
  EACH(each, pieces)
    if (piece_of(each)->recency > piece_of(found)->recency) found = each;
  return found;
}
