// Copies of the game's state, the blank one that every game starts from, and rules' caches.
#include "runtime.h"

typedef Value Block __attribute__((vector_size(16), aligned(4)));

// The state before setup. An answer that rests on no piece is kept there for all later games.
static Value blank;
static Value next_stamp;

INLINE Value first_byte(void) { return STATE - program.table_bytes; }

INLINE Value blocks(void) {
  return (program.table_bytes + sizeof(State) + state.seat_count * program.stride + 63) / 64 * 4;
}

INLINE void copy_state(Value to, Value from) {
  Block *target = AT(Block, to), *source = AT(Block, from), *end = source + blocks();
  for (; source < end; source += 4, target += 4) {
    Block a = source[0], b = source[1], c = source[2], d = source[3];
    target[0] = a, target[1] = b, target[2] = c, target[3] = d;
  }
}

Value save_state(void) {
  Value saved = allocate(4 * blocks());
  copy_state(saved, first_byte());
  return saved;
}

void restore_state(Value saved) { copy_state(first_byte(), saved); }

void restore_blank(void) { restore_state(blank); }

INLINE Value *in_blank(Value address) { return AT(Value, blank + address - first_byte()); }

static void fill(Value address, bool per_player, Value start) {
  for (Value player = 1; player <= (per_player ? MOST_SEATS : 1); player++)
    WORD(of_player(address, player)) = start;
}

static void seat(Value players, Value seats) {
  state = (State){.player_count = players, .seat_count = seats};
  Value everybody = begin_list(seats);
  EACH_PLAYER(player) append(everybody, player);
  state.players = intern(everybody);
  EACH(each, program.variables) {
    Variable *variable = AT(Variable, each);
    fill(variable->address, variable->per_player, variable->keyed ? 0 : variable->start);
  }
  EACH(each, program.slots)
    fill(AT(Slot, each)->address, AT(Slot, each)->per_player, AT(Slot, each)->start);
  EACH(queue, program.queues) WORD(queue) = 0;
  install_standing();
  blank = save_state();
}

// Python has checked the number of seats.
void set_table(Value players) {
  next_stamp = FIRST_STAMP;
  seat(players, players);
  seat(players, clamp(call0(program.seat_count), players, MOST_SEATS));
}

void clear_derived(void) {
  __builtin_memset(state.in_play, 0, sizeof state.in_play);
  EACH(each, program.slots) {
    Slot *slot = AT(Slot, each);
    for (Value player = 1; player <= (slot->per_player ? state.seat_count : 1); player++) {
      Value address = of_player(slot->address, player);
      WORD(address) = *in_blank(address);
    }
  }
}

EXPORT cache(Value address, Value answer, Value keeping) {
  if (failed()) return answer;
  if (WORD(address) == FRESH && keeping != NOT_KEPT)
    *in_blank(address) = answer = keeping == KEPT_INTERNED ? intern(answer) : answer;
  return WORD(address) = answer;
}

// A rule of several values keeps its answers in the memo, under the stamp that its slot holds.
EXPORT new_stamp(Value address) {
  // Starting over is the way to get stamps back.
  if (next_stamp == INT32_MAX) TRAP();
  if (WORD(address) == FRESH) *in_blank(address) = next_stamp;
  return WORD(address) = next_stamp++;
}
