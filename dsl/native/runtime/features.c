// What a bot notices about each of its moves: playouts/features.py, which explains each feature.
#include "runtime.h"

enum {
  ACTION = 1,
  ROW,
  POINTS,
  POINTS_THEN,
  PAID,
  BUDGET,
  BUILDS,
  ASKS,
  CHANGE,
  OWN,
  NEAR,
  SEATS,
  BOARD,
  LEAD,
  LEADS,
  PLAN,
  PICK,
  PLAYS,
  PLAYS_THEN,
  PLAYS_WITH,
  USES,
  USES_WITH,
  DENIES,
  MOMENT,
  PROGRESS,
  SCORE,
  HAS,
  AHEAD,
  NEIGHBOUR_HAS,
  HOLDS,
  BESIDE
};
enum { ONE = 4, LARGEST = 2000, LATEST_TURN = 36, MOST_PLANS = 6, LOOK_STEPS = 20 };
#define FOR_ANOTHER 0x5BD1E995

Value bot_steps;

// One seat's situation at one decision.
static struct {
  Value seat, player, rows, era, phase, turn, built, plans;
  Hash board, salt;
  Reading own, left, right;
  uint64_t seed;
  bool logging;
} view;
static int64_t merit;

INLINE void add(Value template, Hash symbol, Hash other, Value a, Value b, Value c, Value d,
                Value value) {
  Hash numbers = template | a << 5 | b << 13 | c << 19 | (Hash)d << 25;
  Hash key = joined_symbol(symbol, other) + numbers * 0x85EBCA6B + view.salt;
  value = clamp(value, -LARGEST, LARGEST);
  merit += weight_of(key) * value;
  if (view.logging) log_feature(key, value);
}

INLINE Value limited(Value number) { return clamp(number, -LARGEST, LARGEST); }
INLINE Value lead(Value own, Value other, Value most) {
  return clamp(own - other, -most, most) + most;
}

static bool is_of_own_board(Value piece) {
  while (piece_of(piece)->parent) piece = piece_of(piece)->parent;
  EACH(address, program.boards)
    if (WORD(of_player(address, view.seat)) == piece) return true;
  return false;
}

INLINE bool is_stranger(Value piece) {
  if (batch.unnamed_boards && is_of_own_board(piece)) return true;
  return batch.strangers && (Value)(mix(view.seed + piece) & 255) < batch.strangers;
}

static void begin_look(void) { registers.steps = registers.work = program.most_look_steps; }

// Whether the look went well. A pack's fault on a table without its secrets is none of the game's.
static bool end_look(void) {
  bool sound = !failed();
  bot_steps -=
      LOOK_STEPS + (registers.fault == RULE_FAULT ? 0 : program.most_look_steps - registers.steps);
  registers.fault = NO_FAULT;
  return sound;
}

static Reading read_whole(Value player) {
  return (Reading){read_seat(player), count_labels(state.in_play[player])};
}

static Value neighbour(Value side) { return turn(view.seat, side); }

static void tell_time(void) {
  Value clock[2];
  read_clock(clock);
  bool nested = count(program.clock) == 2;
  view.turn =
      clamp(program.clock ? clock[nested] : count(state.in_play[view.seat]), 0, LATEST_TURN);
  Value step = larger(view.turn - 1, 0) / 2;
  view.era = nested ? clamp(clock[0], 0, LATEST_TURN) : step / 3;
  view.phase = nested ? 3 * view.era + smaller(step, 2) : step;
}

static void find_board(void) {
  view.board = view.built = 0;
  EACH(address, program.boards) {
    Value board = WORD(of_player(address, view.seat));
    if (!board || is_stranger(board)) continue;
    view.board = piece_of(board)->symbol;
    EACH(piece, state.in_play[view.seat]) view.built += piece_of(piece)->parent == board;
    view.built = smaller(view.built, 20);
    return;
  }
}

static void find_plans(Candidates among) {
  view.plans = begin_list(MOST_PLANS);
  EACH(each, program.secrets) {
    Variable *pile = AT(Variable, each);
    if (!pile->pile || pile->keyed || !pile->per_player || pile->seen_by != SEEN_BY_OWNER) continue;
    EACH(piece, *slot_of(pile, view.seat)) {
      bool picked = false;
      for (Value at = 0; at < among.count && !picked; at++)
        picked = picks(among.each[at].option, piece);
      if (!picked && count(view.plans) < MOST_PLANS) append(view.plans, piece);
    }
  }
}

static bool take_view(Value seat, Candidates among) {
  begin_look();
  view.seat = seat, view.seed = game_seed();
  blind(seat);
  view.player = call1(program.decider, seat);
  if (!view.player) view.player = seat;
  view.salt = view.player == seat ? 0 : FOR_ANOTHER;
  view.rows = sheet(view.player);
  view.own = read_whole(seat), view.left = read_whole(neighbour(1)),
  view.right = read_whole(neighbour(-1));
  tell_time(), find_board(), find_plans(among);
  return end_look();
}

// The position

static void note_own(Quantity quantity, Value number) {
  add(HAS, quantity.symbol, 0, view.phase, clamp(number, 0, 12), 0, 0, ONE);
  add(AHEAD, quantity.symbol, 0, view.phase, lead(number, quantity_in(&view.left, quantity), 4), 0,
      0, ONE / 2);
  add(AHEAD, quantity.symbol, 0, view.phase, lead(number, quantity_in(&view.right, quantity), 4), 0,
      0, ONE / 2);
}

static void note_neighbours(Quantity quantity, Value number) {
  add(NEIGHBOUR_HAS, quantity.symbol, 0, view.phase, clamp(number, 0, 12), 0, 0, ONE / 2);
}

static void log_position(void) {
  Reading nothing = {make_list(1 + count(program.columns)), count_labels(0)};
  __builtin_memset(items(nothing.values), 0, 4 * count(nothing.values));
  Value from = logged_features();
  begin_look();
  add(MOMENT, 0, 0, view.era, view.turn, state.seat_count, 0, ONE);
  add(PROGRESS, view.board, 0, view.phase, view.built, 0, 0, ONE);
  for (Value side = -1; side <= 1; side++)
    add(SCORE, 0, 0, view.phase, !side, state.seat_count, 0, limited(total(neighbour(side))));
  note_changes(&nothing, &view.own, items(view.own.values)[0], note_own);
  note_changes(&nothing, &view.left, items(view.left.values)[0], note_neighbours);
  note_changes(&nothing, &view.right, items(view.right.values)[0], note_neighbours);
  EACH(piece, view.plans) add(HOLDS, piece_of(piece)->symbol, 0, view.era, 0, 0, 0, ONE);
  if (!end_look()) drop_features(from);
}

// What comes of a move

static void note_change(Quantity quantity, Value change) {
  Value own = quantity_in(&view.own, quantity), sign = change > 0 ? 1 : -1;
  Value left = quantity_in(&view.left, quantity), right = quantity_in(&view.right, quantity);
  Hash name = quantity.symbol;
  add(CHANGE, name, 0, view.phase, 0, 0, 0, sign * (3 + smaller(sign * change, 20)));
  add(OWN, name, 0, view.phase, clamp(own, 0, 6), 0, 0, sign * ONE);
  add(NEAR, name, 0, view.era, clamp(left + right, 0, 4), own > 0, 0, sign * ONE);
  add(SEATS, name, 0, view.era, state.seat_count, 0, 0, sign * ONE / 2);
  if (view.board) add(BOARD, name, view.board, view.built, clamp(own, 0, 3), 0, 0, sign * ONE);
  if (change < 0) return;
  Value size = smaller(change, 3), first = lead(own, left, 4), second = lead(own, right, 4);
  add(LEAD, name, 0, view.phase, size, first, 0, ONE);
  add(LEAD, name, 0, view.phase, size, second, 0, ONE);
  add(LEADS, name, 0, view.era, size, smaller(first, second), larger(first, second), ONE / 2);
  if (quantity.column) return;
  EACH(piece, view.plans) add(PLAN, name, piece_of(piece)->symbol, 0, 0, 0, 0, ONE);
  for (Value label = 0; label < count(program.labels); label++) {
    Value had = smaller(items(view.own.labels)[label], 6);
    if (had) add(BESIDE, name, items(program.labels)[label], view.era, had, 0, 0, ONE / 2);
  }
}

static Value note_points(void) {
  Value rows = sheet(view.player), gained = 0;
  for (Value at = 0; at < count(rows); at++) {
    Value change = limited(items(rows)[at] - items(view.rows)[at]);
    if (change) add(ROW, piece_of(items(program.rows)[at])->symbol, 0, view.era, 0, 0, 0, change);
    gained += change;
  }
  if (gained)
    add(POINTS, 0, 0, 0, 0, 0, 0, ONE * gained),
        add(POINTS_THEN, 0, 0, view.phase, 0, 0, 0, gained);
  return gained;
}

// It outlasts the look. Nearly always one piece has been added at the end.
static Value entered(Value had, Value has) {
  bool added = count(has) == count(had) + 1;
  for (Value at = 0; added && at < count(had); at++) added = items(had)[at] == items(has)[at];
  return added ? intern_words(items(has) + count(had), 1) : intern(without(has, had));
}

static void note_outcome(Candidate *candidate) {
  Option *move = AT(Option, candidate->option);
  preview(view.seat, candidate->option);
  if (failed()) return;
  Reading after = {read_seat(view.seat), 0};
  Value had = items(view.own.values)[0], has = state.in_play[view.seat];
  candidate->entered = has == had ? 0 : entered(had, has);
  add(ACTION, AT(Action, move->action)->symbol, 0, view.era, view.turn, 0, 0, ONE);
  candidate->points = note_points();
  Value traded = payment_at(move->payment)->total - paid(move->payment, 0);
  if (traded) add(PAID, 0, 0, view.phase, 0, 0, 0, 2 * limited(traded));
  add(BUDGET, 0, 0, view.phase, clamp(call1(program.budget, view.seat), 0, 7), 0, 0, ONE);
  if (candidate->entered) add(BUILDS, 0, 0, 0, 0, 0, 0, ONE);
  EACH_UNIT(asked, state.skipped)
    add(ASKS, AT(Decision, asked[0])->symbol, 0, view.era, asked[1] >> view.seat & 1, 0, 0, ONE);
  if (!failed()) note_changes(&view.own, &after, candidate->entered, note_change);
}

static void look_at(Candidate *candidate, Value table) {
  Value mark = registers.arena_top;
  begin_look();
  note_outcome(candidate);
  if (!end_look()) {
    merit = candidate->entered = candidate->points = 0;
    if (view.logging) drop_features(candidate->log_from);
    forget_circle();
  }
  restore_state(table);
  release(mark);
}

// The moves of one action are listed together.
INLINE bool same_action(Value first, Value second) {
  return AT(Option, first)->action == AT(Option, second)->action;
}

INLINE bool same_from(Value first, Value second, Value from) {
  Value a = picks_of(first), b = picks_of(second);
  for (Value at = from; at < count(a); at++)
    if (items(a)[at] != items(b)[at]) return false;
  return true;
}

// What comes of using a piece face down is alike for every piece.
static Candidate *earlier_alike(Candidate *candidate, Candidate *first) {
  Option *move = AT(Option, candidate->option);
  if (!AT(Action, move->action)->hides_first) return 0;
  for (Candidate *other = candidate;
       other-- > first && same_action(other->option, candidate->option);)
    if (AT(Option, other->option)->payment == move->payment &&
        same_from(other->option, candidate->option, 1))
      return other;
  return 0;
}

// What a move picks

static void note_piece(const Action *action, Value piece, bool entered) {
  const Piece *picked = piece_of(piece);
  if (!is_stranger(piece) && entered) {
    add(PLAYS, picked->symbol, 0, 0, 0, 0, 0, ONE);
    add(PLAYS_THEN, picked->symbol, 0, view.phase, 0, 0, 0, ONE);
    if (view.board && !picked->parent) add(PLAYS_WITH, picked->symbol, view.board, 0, 0, 0, 0, ONE);
  } else if (!is_stranger(piece)) {
    add(USES, picked->symbol, action->symbol, view.era, 0, 0, 0, ONE);
    if (view.board && action->alone) add(USES_WITH, picked->symbol, view.board, 0, 0, 0, 0, ONE);
  }
  EACH(label, picked->labels) {
    Hash name = items(program.labels)[label];
    add(DENIES, name, 0, view.era, 0, smaller(items(view.left.labels)[label], 6), 0, ONE / 2);
    add(DENIES, name, 0, view.era, 1, smaller(items(view.right.labels)[label], 6), 0, ONE / 2);
  }
}

static void note_picks(const Candidate *candidate) {
  const Action *action = AT(Action, AT(Option, candidate->option)->action);
  for (Value at = 0; at < count(action->picks); at++) {
    const Pick *pick = AT(Pick, items(action->picks)[at]);
    Value value = items(picks_of(candidate->option))[at];
    if (pick->kind == PIECE_PICK && value)
      note_piece(action, value, holds_word(candidate->entered, value));
    if (pick->kind == PLAYER_PICK && value)
      add(PICK, pick->symbol, turn(value, 1 - view.seat) - 1, view.era, 0, 0, 0, ONE);
    if (pick->kind == NUMBER_PICK) add(PICK, pick->symbol, value, view.era, 0, 0, 0, ONE);
  }
}

// Of moves that differ only in how they pay, the one that pays least.
static Candidates cheapest(Value last) {
  Value length = AT(Option, last)->number, *options = AT(Value, allocate(length));
  for (Value option = last; option; option = AT(Option, option)->previous)
    options[AT(Option, option)->number - 1] = option;
  Candidates found = {AT(Candidate, allocate(length * WORDS(Candidate))), 0};
  for (Value at = 0; at < length; at++) {
    Value option = options[at], twin = found.count;
    while (twin-- && same_action(found.each[twin].option, option) &&
           !same_from(found.each[twin].option, option, 0))
      continue;
    if (twin < 0 || !same_action(found.each[twin].option, option))
      found.each[found.count++] = (Candidate){.option = option};
    else if (total_of(option) < total_of(found.each[twin].option))
      found.each[twin].option = option;
  }
  bot_steps -= length * length / 256;
  return found;
}

Value deciding_player(void) { return view.player; }

// The moves worth weighing, as a player sees them. They last until the arena is released.
Candidates candidates(Value player, bool logging) {
  Candidates among = cheapest(AT(Pending, state.pending)->options[player]);
  Value steps = registers.steps, work = registers.work, real = save_state();
  in_earnest = false, view.logging = logging;
  bool sound = take_view(player, among);
  if (!sound) view.player = player;
  forget_circle();
  if (logging && sound) log_position();
  if (logging) end_log_row();
  Value table = save_state();
  for (Candidate *each = among.each; each < among.each + among.count; each++) {
    Candidate *alike = earlier_alike(each, among.each);
    merit = 0, each->log_from = logged_features();
    if (alike) {
      each->entered = alike->entered, each->points = alike->points, merit = alike->outcome;
      if (logging) repeat_features(alike->log_from, alike->log_to);
    } else if (sound && bot_steps >= 0) {
      look_at(each, table);
    }
    each->outcome = merit, each->log_to = logged_features();
    if (sound) note_picks(each);
    each->merit = merit;
    if (logging) end_log_row();
  }
  restore_state(real);
  in_earnest = true, registers.steps = steps, registers.work = work;
  if (bot_steps < 0) fail(LIMIT_FAULT);
  return among;
}
