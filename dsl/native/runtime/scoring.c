// Score sheets, with each player's final choices made for the best total: runtime/scoring.py.
#include "runtime.h"

// Sheets are remembered only at the end of a game, when nothing will change.
static bool remembering;
static Value sheets[MOST_SEATS + 1];

void remember_sheets(bool on) {
  remembering = on;
  if (on) __builtin_memset(sheets, 0, sizeof sheets);
}

// `rule(player, piece)` for many pieces in one pass, for a rule that starts from 0.
INLINE void for_each(Value index, Value player, Value pieces, Value answers[], bool are_held) {
  Value each_once = 0;
  EACH(piece, pieces) answers[piece] = 0;
  EACH(each, index) {
    Entry *entry = AT(Entry, each);
    Value only = entry->only, me = entry->me, this = entry->piece;
    if (!only) {
      each_once = each_once ? each_once : distinct(pieces);
      EACH(piece, each_once)
        answers[piece] = call5(entry->function, answers[piece], me, this, player, piece);
    } else if (are_held ? (only == this && me == player) || holds_word(pieces, only)
                        : piece_of(only)->row) {
      answers[only] = call5(entry->function, answers[only], me, this, player, only);
    }
  }
}

static Value sum_of(Value points) {
  int64_t sum = 0;
  EACH(each, points) sum += each;
  return bounded(sum);
}

static Value tally(Value player) {
  Value held = state.in_play[player], points = begin_list(count(program.rows));
  Value answers[program.piece_count];
  charge(count(program.rows) + count(held));
  if (failed()) {
    while (count(points) < count(program.rows)) append(points, 0);
    return points;
  }
  for_each(WORD(of_player(program.row_points_index, player)), player, program.rows, answers, false);
  EACH(row, program.rows) append(points, answers[row]);
  for_each(WORD(of_player(program.worth_index, player)), player, held, answers, true);
  EACH(piece, held) {
    Value row = answers[piece] ? piece_of(call1(program.row_of, piece))->row : 0;
    if (row) items(points)[row - 1] = bounded((int64_t)items(points)[row - 1] + answers[piece]);
  }
  sum_of(points);
  return points;
}

// Tries one piece of each list from `at` on, or none. The first of the best stays.
static Value try_choices(Value player, Value lists, Value at, Value best) {
  if (at == count(lists)) {
    Value points = tally(player);
    return sum_of(points) > sum_of(best) ? points : best;
  }
  Value saved = save_state();
  EACH(piece, items(lists)[at]) {
    if (failed()) return best;
    if (piece) enter(player, piece, 0);
    best = try_choices(player, lists, at + 1, best);
    restore_state(saved);
  }
  return try_choices(player, lists, at + 1, best);
}

static Value best_sheet(Value player) {
  Value points = tally(player), lists = call1(program.final_choices, player), ways = 1;
  if (!lists) return points;
  Value choices = begin_list(count(lists));
  EACH(each, lists) {
    if (!each) continue;
    append(choices, each = distinct(each));
    ways *= count(each) + 1;
    if (ways > program.most_final_choices) return fail(RULE_FAULT), points;
  }
  return count(choices) ? try_choices(player, choices, 0, points) : points;
}

Value sheet(Value player) {
  // Inside a circle, a sheet leaves some lines out, and is not the one to remember.
  if (!remembering || is_in_circle()) return best_sheet(player);
  if (!sheets[player]) sheets[player] = best_sheet(player);
  return sheets[player];
}

EXPORT score(Value player, Value row) {
  Value points = sheet(player);
  return piece_of(row)->row ? items(points)[piece_of(row)->row - 1] : 0;
}

EXPORT total(Value player) { return sum_of(sheet(player)); }
