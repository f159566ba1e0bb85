// The index of the amendments and triggers in force: runtime/amendments.py.
#include "runtime.h"

// The amendments that are being worked out, while one of them may ask for itself.
static struct {
  Value lines;
  bool closed, leaving_out;
} circle;

static void index_at(Value address, Value entry) {
  Value index = WORD(address), at = count(index), longer = make_list(at + 1);
  for (; at && AT(Entry, items(index)[at - 1])->order > AT(Entry, entry)->order; at--)
    items(longer)[at] = items(index)[at - 1];
  items(longer)[at] = entry;
  copy_words(items(longer), items(index), at);
  WORD(address) = longer;
}

// What a piece says about itself is said of each copy, so `again` it is left out.
static void index_sources(Value sources, Value player, Value piece, bool again) {
  EACH(each, sources) {
    Source *source = AT(Source, each);
    Value only = source->only < 0 ? piece : source->only;
    if ((source->scope == OF_HOLDER && !player) || (again && only == piece)) continue;
    Value entry = allocate(WORDS(Entry)), order = source->order * (MOST_SEATS + 1) + player;
    *AT(Entry, entry) = (Entry){source->function, player, piece, only, order, each};
    if (source->scope == OF_EVERY_SEAT)
      EACH_PLAYER(other) index_at(of_player(source->address, other), entry);
    else
      index_at(of_player(source->address, source->scope == OF_HOLDER ? player : 1), entry);
  }
}

static void spoil_all_seats(Value caches) {
  EACH(address, caches)
    EACH_PLAYER(player) WORD(of_player(address, player)) = STALE;
}

INLINE void spoil(const Staleness *stale, Value player) {
  if (player)
    EACH(address, stale->own) WORD(of_player(address, player)) = STALE;
  else
    spoil_all_seats(stale->own);
  if (stale->every_seat) spoil_all_seats(stale->every_seat);
  EACH(address, stale->table) WORD(address) = STALE;
}

void install_standing(void) { index_sources(AT(Piece, program.standing)->sources, 0, 0, false); }

void mute(Value player, Value piece) {
  state.muted = with_item(state.muted, PURCHASE(player, piece));
}

void enter(Value player, Value piece, const Variable *pile) {
  Value held = state.in_play[player];
  if (count(held) >= program.most_in_play) {
    fail(RULE_FAULT);
    return;
  }
  if (pile && player && in_earnest) note_arrival(player, piece);
  state.in_play[player] = with_item(held, piece);
  if (!is_muted(player, piece))
    index_sources(piece_of(piece)->sources, player, piece, holds_word(held, piece));
  spoil(AT(Staleness, piece_of(piece)->staleness), player);
  if (pile) spoil(AT(Staleness, pile->staleness), player);
}

// Starts afresh from the piles: pieces seldom leave play.
void rebuild(void) {
  for (Value player = 0; player <= state.seat_count; player++)
    charge(5 * count(state.in_play[player]));
  if (failed()) return;
  clear_derived();
  EACH(each, program.piles) {
    Variable *pile = AT(Variable, each);
    if (pile->in_play)
      EACH_OWNER(owner, pile) {
        Value held = contents(pile, owner);
        EACH(piece, held)
          if (piece) enter(owner, piece, pile);
      }
  }
}

EXPORT use_up(Value holder, Value allowance) {
  Value use = PURCHASE(holder, allowance);
  if (!holds_word(state.spent, use)) state.spent = with_item(state.spent, use);
  return 0;
}

EXPORT unspent(Value holder, Value allowance) {
  return !holds_word(state.spent, PURCHASE(holder, allowance));
}

// Uses up each `once per` that makes a difference to an answer.
EXPORT spend(Value index, Value is_list, Value answer, Value values) {
  Value used = begin_list(count(index));
  EACH(each, index) {
    Entry *entry = AT(Entry, each);
    if (entry->only && entry->only != items(values)[1]) continue;
    Value after =
        call(entry->function, prefixed((Value[]){answer, entry->me, entry->piece}, 3, values));
    bool same = is_list ? same_list(after, answer) : after == answer;
    if (!same && AT(Source, entry->source)->allowance) append(used, each);
    answer = after;
  }
  EACH(each, used) use_up(AT(Entry, each)->me, AT(Source, AT(Entry, each)->source)->allowance);
  return 0;
}

void forget_circle(void) { circle.lines = circle.closed = circle.leaving_out = 0; }

bool is_in_circle(void) { return circle.lines || circle.leaving_out; }

// An amendment that may ask for its own result: see lowering/cycles.py.
EXPORT circular(Value change, Value so_far, Value values) {
  Value line = intern(prefixed(&change, 1, values)), outer = circle.lines, answer = so_far;
  values = prefixed(&so_far, 1, values);
  circle.closed |= holds_word(outer, line);
  if (!circle.closed) {
    circle.lines = with_item(outer, line);
    answer = call(change, values);
    circle.lines = outer;
  }
  if (!outer && circle.closed) {
    circle.closed = false, answer = so_far;
    if (!circle.leaving_out) {
      circle.leaving_out = true;
      answer = call(change, values);
      circle.leaving_out = false;
    }
  }
  return answer;
}
