// The fixed part of the native engine. Each file mirrors the Python module that it names, which
// is the definition. It guarantees:
//
// - The game that is being played lies at a fixed address. Whatever it refers to is immutable, so
//   a copy is one block of bytes.
// - An empty list is 0. Bags, texts, offers, payments and lists inside lists are interned, so
//   equal values are equal words.
// - A fault does not unwind. It spends all the steps, so each loop and recursion ends by itself,
//   on values that are wrong but well formed. Only a lack of memory traps.
#pragma once
#include <stdbool.h>
#include <stddef.h>

#include "shared.h"

typedef uint32_t Hash;

#ifdef __wasm__
#define AT(Type, address) ((Type *)(uintptr_t)(uint32_t)(address))
#define FUNCTION(number) ((void *)(uintptr_t)(number))
#define TRAP() __builtin_trap()
#define POISON(address, bytes)
#define UNPOISON(address, bytes)
#else
// A build for the sanitizers, whose host supplies these.
#include <sanitizer/asan_interface.h>
#pragma GCC visibility push(default)
extern char *memory;
extern void *functions[];
_Noreturn void trap(void);
#pragma GCC visibility pop
#define AT(Type, address) ((Type *)(memory + (uint32_t)(address)))
#define FUNCTION(number) functions[number]
#define TRAP() trap()
#define POISON(address, bytes) ASAN_POISON_MEMORY_REGION(AT(char, address), bytes)
#define UNPOISON(address, bytes) ASAN_UNPOISON_MEMORY_REGION(AT(char, address), bytes)
#endif

// What the generated module or Python calls. Each takes Values and gives one.
#define EXPORT __attribute__((visibility("default"))) Value
#define INLINE static inline __attribute__((always_inline))

#define registers (*AT(Registers, REGISTERS))
#define state (*AT(State, STATE))
#define batch (*AT(Batch, BATCH))
#define WORD(address) (*AT(Value, address))
#define WORDS(Type) (Value)(sizeof(Type) / sizeof(Value))
#define EACH(item, list) \
  for (Value *item##_at = items(list), *item##_end = item##_at + count(list), item; \
       item##_at < item##_end && (item = *item##_at, true); item##_at++)
#define EACH_PLAYER(player) for (Value player = 1; player <= state.seat_count; player++)

extern Program program;

INLINE Value smaller(Value a, Value b) { return a < b ? a : b; }
INLINE Value larger(Value a, Value b) { return a > b ? a : b; }
INLINE Value clamp(Value n, Value low, Value high) { return larger(low, smaller(n, high)); }
INLINE Value count(Value list) { return WORD(list); }
INLINE Value *items(Value list) { return AT(Value, list) + 1; }
INLINE Piece *piece_of(Value number) { return AT(Piece, program.pieces) + number; }

// The address of a player's slot, given that of the first player's.
INLINE Value of_player(Value address, Value player) {
  return address + (player - 1) * program.stride;
}

INLINE uint64_t game_seed(void) {
  return (uint64_t)(Hash)state.seed_high << 32 | (Hash)state.seed_low;
}

// Calls to generated functions

INLINE Value call0(Value f) { return ((Value(*)(void))FUNCTION(f))(); }
INLINE Value call1(Value f, Value a) { return ((Value(*)(Value))FUNCTION(f))(a); }
INLINE Value call2(Value f, Value a, Value b) {
  return ((Value(*)(Value, Value))FUNCTION(f))(a, b);
}
INLINE Value call3(Value f, Value a, Value b, Value c) {
  return ((Value(*)(Value, Value, Value))FUNCTION(f))(a, b, c);
}
INLINE Value call5(Value f, Value a, Value b, Value c, Value d, Value e) {
  return ((Value(*)(Value, Value, Value, Value, Value))FUNCTION(f))(a, b, c, d, e);
}
INLINE Value call(Value f, Value values) {
  return call2(program.appliers + count(values), f, values);
}

// budget.c

// A list of at most so many items costs no steps to go through.
#define SHORT_LIST 100

EXPORT fail(Value fault);
EXPORT scanned(Value list);
EXPORT scanned_deeply(Value list, Value depth);
EXPORT looped(Value list);
Value bounded(int64_t number);
INLINE bool failed(void) { return registers.fault; }
INLINE void charge(Value steps) {
  if ((registers.steps -= steps) < 0) fail(LIMIT_FAULT);
}
INLINE void spend_work(Value units) {
  if ((registers.work -= units) < 0) fail(LIMIT_FAULT);
}

// memory.c

INLINE Value allocate(Value words) {
  Value address = registers.arena_top;
  if (words > (MEMORY_END - address) / 4) TRAP();
  UNPOISON(address, 4 * words);
  registers.arena_top = address + 4 * words;
#ifndef __wasm__
  // A gap, by which the sanitizer sees an overrun.
  registers.arena_top = (registers.arena_top + 15) & ~7;
#endif
  return address;
}

// Frees all that has been allocated since the arena's top was `mark`.
INLINE void release(Value mark) {
  POISON(mark, registers.arena_top - mark);
  registers.arena_top = mark;
}

INLINE void copy_words(Value *to, const Value *from, Value words) {
  for (Value at = 0; at < words; at++) to[at] = from[at];
}

INLINE Memo *memo(Value stamp, Value first, Value second) {
  Hash hash = (Hash)stamp * 0x9E3779B1 + (Hash)first * 0x85EBCA6B + (Hash)second * 0xC2B2AE35;
  return AT(Memo, MEMO) + (hash >> (32 - MEMO_BITS));
}

// Returns `work`, or what it gave the last time for the same three words.
#define RETURN_REMEMBERED(stamp_, first_, second_, work) \
  do { \
    Memo *known = memo(stamp_, first_, second_); \
    if (known->stamp == (stamp_) && known->first == (first_) && known->second == (second_)) \
      return known->answer; \
    Value mark = registers.arena_top, answer = (work); \
    release(mark); \
    return remember(stamp_, first_, second_, answer); \
  } while (0)

EXPORT remember(Value stamp, Value first, Value second, Value answer);
EXPORT intern(Value list);
Value intern_words(const Value *words, Value length);
Value keep_words(Value words);
void reset_memory(void);
bool is_crowded(void);
// A word beside an interned value, for what is worked out from it.
INLINE Value *attachment(Value interned) { return AT(Value, interned) - 1; }

// state.c

EXPORT cache(Value address, Value answer, Value keeping);
EXPORT new_stamp(Value address);
Value save_state(void);
void restore_state(Value saved);
void set_table(Value players);
void restore_blank(void);
void clear_derived(void);

// lists.c

INLINE Value make_list(Value length) {
  Value list = allocate(1 + length);
  WORD(list) = length;
  return list;
}

// An empty list with room for `room` items, to `append` to and then `finish`.
INLINE Value begin_list(Value room) {
  Value list = allocate(1 + room);
  WORD(list) = 0;
  return list;
}
INLINE void append(Value list, Value item) { items(list)[WORD(list)++] = item; }
INLINE Value finish(Value list) { return count(list) ? list : 0; }

INLINE bool holds_word(Value list, Value wanted) {
  EACH(item, list)
    if (item == wanted) return true;
  return false;
}

// Stable. It is inlined so that `before` is.
INLINE void sort(Value *words, Value length, bool (*before)(Value, Value)) {
  enum { RUN = 64 };
  for (Value at = 1; at < length; at++) {
    Value word = words[at], to = at;
    for (; to % RUN && before(word, words[to - 1]); to--) words[to] = words[to - 1];
    words[to] = word;
  }
  if (length <= RUN) return;
  Value mark = registers.arena_top, *merged = AT(Value, allocate(length));
  for (Value run = RUN; run < length; run *= 2) {
    for (Value start = 0; start < length; start += 2 * run) {
      Value middle = smaller(start + run, length), end = smaller(middle + run, length);
      for (Value to = start, a = start, b = middle; to < end; to++)
        merged[to] =
            a == middle || (b < end && before(words[b], words[a])) ? words[b++] : words[a++];
    }
    copy_words(words, merged, length);
  }
  release(mark);
}

EXPORT join(Value first, Value second);
EXPORT without(Value list, Value taken);
EXPORT distinct(Value list);
EXPORT sorted(Value list);
EXPORT same_list(Value first, Value second);
Value slice(Value list, Value from, Value to);
Value with_item(Value list, Value item);
Value prefixed(const Value *words, Value length, Value list);
Value compare_lists(Value first, Value second);
// A sorted list of keys, each followed by its value.
EXPORT look_up(Value map, Value key, Value otherwise);
Value with_entry(Value map, Value key, Value value);

// bags.c

// Units are each piece, in order, followed by its count. A choice is a list of Units.
typedef struct {
  Value length, fixed, choices;
} Bag;

#define EACH_UNIT(unit, units) \
  for (Value *unit = items(units), *unit##_end = unit + count(units); unit < unit##_end; unit += 2)

INLINE Bag *bag_at(Value bag) { return AT(Bag, bag); }
Value make_bag(Value fixed, Value choices);
Value merge(Value first, Value second);
Value subtract(Value units, Value taken);
bool is_one_of(Value choice);
Value count_of(Value units, Value piece);
EXPORT bag(Value piece);
EXPORT bag_plus(Value first, Value second);
EXPORT bag_size(Value bag);
EXPORT outcomes(Value bag);
EXPORT amount(Value bag, Value piece);
EXPORT units(Value bag);

// payments.c, markets.c, solver.c

// `amounts` are each payee, in order, followed by a sum. `purchases` are sorted, by PURCHASE.
typedef struct {
  Value length, total, amounts, purchases;
} Payment;

// The limit is one more than the most units that may be bought, or 0.
typedef struct {
  Value length, seller, goods, prices, limit;
} Offer;

typedef struct {
  Value length, give, get;
} Exchange;

#define PURCHASE(payee, unit) ((payee) << 24 | (unit))
#define SELLER_OF(purchase) ((purchase) >> 24)
#define UNIT_OF(purchase) ((purchase)&0xFFFFFF)

// The payment of nothing, and the list of that alone.
extern Value free_payment, only_free;
INLINE Payment *payment_at(Value payment) { return AT(Payment, payment); }
// A payee, moved on by so many seats. The bank stays.
INLINE Value turn(Value payee, Value seats) {
  return payee ? (payee - 1 + seats + state.seat_count) % state.seat_count + 1 : 0;
}
Value make_payment(const Value owed[MOST_SEATS + 1], Value purchases);
Value turned(Value payment, Value seats);
void sort_payments(Value payments);
Value unbeaten(Value payments);
EXPORT paid(Value payment, Value payee);
void forget_answers(void);
Value solve(Value cost, Value buyer, Value own, Value offers, Value exchanges, bool by_units);

// amendments.c

void install_standing(void);
void enter(Value player, Value piece, const Variable *pile);
void rebuild(void);
void forget_circle(void);
bool is_in_circle(void);
void mute(Value player, Value piece);
INLINE bool is_muted(Value player, Value piece) {
  return holds_word(state.muted, PURCHASE(player, piece));
}

// piles.c

INLINE Value *slot_of(const Variable *variable, Value player) {
  return AT(Value, variable->per_player ? of_player(variable->address, player) : variable->address);
}
// Its players; or, for a variable of the table, just 0.
#define EACH_OWNER(owner, variable) \
  for (Value owner = (variable)->per_player; \
       owner <= ((variable)->per_player ? state.seat_count : 0); owner++)
Value contents(const Variable *variable, Value player);

// flow.c

typedef struct {
  Value decision, arguments, queue;
  // For each player, the last of their Options.
  Value options[MOST_SEATS + 1];
} Pending;

INLINE Value picks_of(Value option) { return option + (Value)offsetof(Option, picks); }
INLINE Value total_of(Value option) { return payment_at(AT(Option, option)->payment)->total; }
void begin_game(void);
void run(void);
void choose(const Value chosen[MOST_SEATS + 1]);
void push_move(Value player, Value option);
EXPORT drain(Value queue);

// scoring.c

// Points by row, as a list.
Value sheet(Value player);
EXPORT total(Value player);
void remember_sheets(bool remembering);

// hidden_information.c

void blind(Value player);
void preview(Value player, Value option);

// readings.c

typedef struct {
  Value values, labels;
} Reading;

typedef struct {
  Value column, part;
  Hash symbol;
} Quantity;

typedef void (*Noter)(Quantity quantity, Value change);

INLINE Hash joined_symbol(Hash first, Hash second) { return first + second * 0x9E3779B1; }
Value read_seat(Value player);
Value count_labels(Value pieces);
Value quantity_in(const Reading *reading, Quantity quantity);
void note_changes(const Reading *before, const Reading *after, Value entered, Noter note);
void read_clock(Value clock[2]);

// features.c

typedef struct {
  Value option;
  // The pieces that the move brings into play for its seat, and the points that it gains at once.
  Value entered, points;
  // Where the features of what comes of it lie in the log, and what they weigh.
  Value log_from, log_to;
  int64_t outcome, merit;
  // For orders: what it does with a piece, and whether it is ruled out.
  Value use, barred;
} __attribute__((packed, aligned(4))) Candidate;

typedef struct {
  Candidate *each;
  Value count;
} Candidates;

// What the bots may still spend on looking, in this game.
extern Value bot_steps;
Candidates candidates(Value player, bool logging);
// Who decides among the last candidates.
Value deciding_player(void);

// weights.c

// The table has a spare slot, so a search ends.
typedef struct {
  Hash key;
  Value weight;
} Weight;

extern Weight weights[];
extern Value weight_shift;

INLINE Value weight_of(Hash key) {
  const Weight *found = weights + (key * 0x9E3779B1 >> weight_shift);
  while (found->key != key && found->key) found++;
  return found->weight;
}

// log.c

void begin_log(void);
void log_feature(Hash key, Value value);
Value logged_features(void);
void drop_features(Value from);
void repeat_features(Value from, Value to);
void end_log_row(void);
void log_decision(Value player, Value candidates, Value chosen);
void end_game_log(bool keep);
bool is_log_filling(void);

// orders.c

typedef struct {
  const Order *each;
  // A bit for each order: whether its piece is played.
  Value arm;
  Value holder, holders[MOST_ORDERS], waits[MOST_ORDERS];
} Orders;

extern Orders orders;
// Whether moves are being made in earnest, and not looked at.
extern bool in_earnest;
void begin_orders(const Order *each);
bool picks(Value option, Value piece);
void obey(Value player, Candidates among);
void note_arrival(Value player, Value piece);
void count_deeds(Candidates among, Value chosen);

// policies.c

extern uint64_t bot_chance;
uint64_t mix(uint64_t number);
Value decide(Value player);
