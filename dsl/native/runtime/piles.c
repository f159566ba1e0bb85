// Assignments that do more than fill a slot, and the moving of pieces: runtime/piles.py.
#include "runtime.h"

// The steps that going through every pile costs.
#define TABLE_SCAN 200

INLINE Value read(const Variable *variable, Value player, Value key) {
  Value held = *slot_of(variable, player);
  return variable->keyed ? look_up(held, key, variable->start) : held;
}

static void renew(Value allowances) {
  Value still = begin_list(count(state.spent));
  EACH(use, state.spent)
    if (!holds_word(allowances, UNIT_OF(use))) append(still, use);
  state.spent = finish(still);
}

EXPORT store(Value address, Value player, Value key, Value value) {
  const Variable *variable = AT(Variable, address);
  Value *slot = slot_of(variable, player), before = *slot;
  *slot = variable->keyed ? with_entry(before, key, value) : value;
  if (variable->keyed && count(*slot) > 2 * SHORT_LIST) {
    if (count(*slot) > 2 * program.most_items) fail(RULE_FAULT);
    charge(count(*slot) / 50);
  }
  if (variable->in_play && !variable->is_list && !before && value)
    enter(player, value, variable);
  else if (variable->in_play)
    rebuild();
  else if (state.spent && variable->renews)
    renew(variable->renews);
  return 0;
}

static void take_from(Value pieces, Value address, Value player, Value key) {
  const Variable *pile = AT(Variable, address);
  Value held = scanned(read(pile, player, key)), rest = without(held, pieces);
  if (count(rest) + count(pieces) > count(held)) fail(RULE_FAULT);
  if (pile->in_play || pile->keyed)
    store(address, player, key, rest);
  else
    *slot_of(pile, player) = rest;
}

EXPORT transfer(Value pieces, Value source, Value giver, Value source_key, Value target,
                Value taker, Value target_key) {
  if (holds_word(pieces, 0)) {
    Value present = begin_list(count(pieces));
    EACH(piece, pieces)
      if (piece) append(present, piece);
    pieces = finish(present);
  }
  if (source) take_from(pieces, source, giver, source_key);
  if (!target) return 0;
  const Variable *pile = AT(Variable, target);
  Value held = join(read(pile, taker, target_key), pieces);
  if (pile->keyed) return store(target, taker, target_key, held);
  *slot_of(pile, taker) = held;
  if (pile->in_play)
    EACH(piece, pieces)
      if (!failed()) enter(taker, piece, pile);
  return 0;
}

EXPORT pass_on(Value address, Value receivers) {
  const Variable *pile = AT(Variable, address);
  Value given[MOST_SEATS], givers = smaller(count(receivers), state.seat_count);
  for (Value at = 0; at < givers; at++)
    given[at] = *slot_of(pile, at + 1), *slot_of(pile, at + 1) = 0;
  for (Value at = 0; at < givers; at++) {
    if (!items(receivers)[at]) return fail(RULE_FAULT);
    Value *hand = slot_of(pile, items(receivers)[at]);
    *hand = *hand ? prefixed(items(*hand), count(*hand), given[at]) : given[at];
  }
  if (pile->in_play) rebuild();
  return 0;
}

// The pieces of a pile under all its keys, or the one that a variable holds.
Value contents(const Variable *variable, Value player) {
  Value held = *slot_of(variable, player), length = 0;
  if (!variable->keyed) return variable->is_list || !held ? held : with_item(0, held);
  EACH_UNIT(entry, held) length += count(entry[1]);
  Value all = begin_list(length);
  EACH_UNIT(entry, held)
    EACH(piece, entry[1]) append(all, piece);
  return finish(all);
}

// `pieces`, less one copy for each that is already somewhere on the table.
EXPORT unseen(Value pieces) {
  charge(TABLE_SCAN);
  if (!pieces) return 0;
  Value copies[program.piece_count], out = 0, left = begin_list(count(pieces));
  Value mark = registers.arena_top;
  __builtin_memset(copies, 0, sizeof copies);
  EACH(each, program.piles)
    EACH_OWNER(owner, AT(Variable, each)) {
      Value held = contents(AT(Variable, each), owner);
      EACH(piece, held) copies[piece]++;
      out += count(held);
    }
  release(mark);
  if (out > program.most_items) fail(RULE_FAULT);
  if (out > SHORT_LIST) charge(out / 25);
  EACH(piece, pieces)
    if (copies[piece]-- <= 0) append(left, piece);
  return finish(left);
}
