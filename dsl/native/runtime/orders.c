// Makes bots play a piece, or do without it, so that its worth shows: playouts/orders.py.
#include "runtime.h"

Orders orders;
bool in_earnest;

// What a move does with a piece. Each is a bit, so that several can be asked for.
enum { LEAVES_IT = 1, PLAYS_IT = 2, DISCARDS_IT = 4, USES_IT = 8 };

void begin_orders(const Order *each) {
  orders = (Orders){each};
  for (Value at = 0; at < batch.order_count; at++) orders.waits[at] = each[at].wait;
}

bool picks(Value option, Value piece) {
  Value kinds = AT(Action, AT(Option, option)->action)->picks;
  for (Value at = 0; at < count(kinds); at++)
    if (items(picks_of(option))[at] == piece && AT(Pick, items(kinds)[at])->kind == PIECE_PICK)
      return true;
  return false;
}

static bool is_face_down(Value option, Value piece) {
  return AT(Action, AT(Option, option)->action)->hides_first && items(picks_of(option))[0] == piece;
}

// Sets each candidate's `use`, and gives all the uses that are left among the allowed ones.
static Value sort_by_use(Candidates among, Value piece) {
  Value found = 0, any_face_down = false;
  for (Candidate *each = among.each; each < among.each + among.count; each++) {
    each->use = picks(each->option, piece) ? USES_IT : LEAVES_IT;
    any_face_down |= each->use == USES_IT && is_face_down(each->option, piece);
  }
  for (Candidate *each = among.each; each < among.each + among.count; each++) {
    if (each->use == USES_IT) {
      bool face_down = is_face_down(each->option, piece);
      // A piece that leaves play again at once is played all the same.
      if (holds_word(each->entered, piece) || (any_face_down && !face_down))
        each->use = PLAYS_IT;
      else if (face_down && !each->entered)
        each->use = DISCARDS_IT;
    }
    if (!each->barred) found |= each->use;
  }
  return found;
}

static void allow_only(Candidates among, Value use) {
  for (Value at = 0; at < among.count; at++) among.each[at].barred |= among.each[at].use != use;
}

static bool is_for(Value player) {
  return orders.holder ? player == orders.holder : batch.contenders >> (player - 1) & 1;
}

// Whether the piece is to be played in this arm.
static bool carry_out(Value at, Value player) {
  orders.holders[at] = orders.holder = player;
  return orders.arm >> at & 1;
}

// Bars the moves that the orders leave no room for.
void obey(Value player, Candidates among) {
  for (Value at = 0; at < batch.order_count; at++) {
    if (orders.holders[at]) continue;
    Value piece = orders.each[at].piece, uses = sort_by_use(among, piece);
    if (uses & PLAYS_IT && is_for(player) && (orders.waits[at]-- <= 0 || !(uses & LEAVES_IT))) {
      bool wanted = carry_out(at, player);
      if (!wanted && !(uses & DISCARDS_IT)) mute(player, piece);
      allow_only(among, !wanted && uses & DISCARDS_IT ? DISCARDS_IT : PLAYS_IT);
      return;
    }
    if (uses & LEAVES_IT) allow_only(among, LEAVES_IT);
  }
}

void note_arrival(Value player, Value piece) {
  for (Value at = 0; at < batch.order_count; at++)
    if (orders.each[at].piece == piece && !orders.holders[at] && is_for(player) &&
        !carry_out(at, player))
      mute(player, piece);
}

// For each piece: in how many turns and games each deed was done, then the last such game.
INLINE void count_deed(Value piece, Value deed) {
  Value *counts = AT(Value, batch.deeds) + 3 * (piece * DEEDS + deed);
  counts[0]++, counts[1] += counts[2] != batch.next + 1, counts[2] = batch.next + 1;
}

void count_deeds(Candidates among, Value chosen) {
  Value seen = 0;
  for (Candidate *each = among.each; each < among.each + among.count; each++) {
    EACH(piece, picks_of(each->option)) {
      if (!piece || !picks(each->option, piece) || holds_word(seen, piece)) continue;
      seen = with_item(seen, piece);
      count_deed(piece, HELD);
      if (sort_by_use(among, piece) & PLAYS_IT) count_deed(piece, AFFORDABLE);
      if (among.each[chosen].use == PLAYS_IT) count_deed(piece, BUILT);
      if (among.each[chosen].use == DISCARDS_IT) count_deed(piece, DISCARDED);
    }
  }
}
