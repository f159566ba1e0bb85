// Plays the games of a batch: playouts/games.py.
#include "runtime.h"

Program program;
static Value first_free, players_seated, steps_taken;

enum { STEPS_BETWEEN_PAUSES = 10000000 };

// All of a game that is not in its state.
typedef struct {
  Value rounds, turns, clock[2];
  Hash digest;
} Course;

typedef struct {
  Value saved, arena_top, steps, work, bot_steps;
  uint64_t bot_chance;
  Orders orders;
  Course course;
} Checkpoint;

static Course course;

static Checkpoint checkpoint(void) {
  Value saved = save_state();
  return (Checkpoint){saved,     registers.arena_top, registers.steps, registers.work,
                      bot_steps, bot_chance,          orders,          course};
}

static void go_back(const Checkpoint *to) {
  restore_state(to->saved), release(to->arena_top);
  registers.steps = to->steps, registers.work = to->work, bot_steps = to->bot_steps;
  bot_chance = to->bot_chance, orders = to->orders, course = to->course;
}

static void renew_budgets(void) {
  registers.steps = program.most_steps, registers.work = program.most_work;
}

// Drops all that earlier games have left, and lays the table for so many players.
static void start_over(Value players) {
  reset_memory(), forget_answers();
  registers.fault = NO_FAULT;
  renew_budgets(), forget_circle(), remember_sheets(false);
  free_payment = intern_words((Value[]){0, 0, 0}, 3);
  only_free = intern_words(&free_payment, 1);
  set_table(players);
  first_free = registers.arena_top, players_seated = players;
}

static void play_round(void) {
  if (!state.pending) {
    run();
    return;
  }
  Value chosen[MOST_SEATS + 1] = {0}, clock[2];
  read_clock(clock);
  course.turns += !program.clock || !course.rounds || clock[0] != course.clock[0] ||
                  clock[1] != course.clock[1];
  course.rounds++, course.clock[0] = clock[0], course.clock[1] = clock[1];
  EACH_PLAYER(player) {
    if (!AT(Pending, state.pending)->options[player] || failed()) continue;
    chosen[player] = decide(player);
    course.digest = course.digest * 1000003 + AT(Option, chosen[player])->number;
  }
  if (!failed()) choose(chosen);
}

INLINE bool goes_on(void) {
  return !failed() && (state.pending ? course.rounds < batch.rounds : state.stack);
}

INLINE Outcome *outcome_of(Value arm) {
  return AT(Outcome,
            batch.outcomes + 4 * batch.outcome_words * (batch.next * batch.arm_count + arm));
}

static void write_outcome(Outcome *outcome) {
  Value *word = (Value *)(outcome + 1);
  renew_budgets(), remember_sheets(true);
  in_earnest = false;
  EACH_PLAYER(player) {
    Value points = sheet(player);
    EACH(each, points) *word++ = each;
  }
  EACH_PLAYER(player)
    EACH(address, program.boards) *word++ = WORD(of_player(address, player));
  if (batch.watch)
    EACH_PLAYER(player)
      EACH(piece, state.in_play[player]) word[piece] |= 1 << (player - 1);
  Value winners = call0(program.winners);
  EACH(player, winners) outcome->winners |= 1 << player >> 1;
  outcome->note = call0(program.closing_note);
  outcome->turns = course.turns, outcome->digest = course.digest;
  copy_words(outcome->holders, orders.holders, MOST_ORDERS);
  remember_sheets(false);
}

// The arms of a game share its course up to the round in which an order is first carried out.
static void play_game(void) {
  release(first_free), restore_blank(), renew_budgets(), forget_circle();
  registers.fault = NO_FAULT, bot_steps = program.most_bot_steps;
  bot_chance = AT(uint64_t, batch.seeds)[batch.next];
  state.seed_low = bot_chance, state.seed_high = bot_chance >> 32;
  course = (Course){0};
  begin_orders(AT(Order, batch.orders) + batch.next * batch.order_count);
  begin_game();
  Checkpoint fork = {0};
  for (Value arm = 0; arm < batch.arm_count && !failed(); arm++) {
    if (arm && !orders.holder) {
      copy_words((Value *)outcome_of(arm), (Value *)outcome_of(0), batch.outcome_words);
      continue;
    }
    if (arm) go_back(&fork);
    orders.arm = AT(Value, batch.arms)[batch.next * batch.arm_count + arm];
    for (in_earnest = true; goes_on(); play_round())
      if (!arm && batch.arm_count > 1 && !orders.holder) fork = checkpoint();
    steps_taken += program.most_steps - registers.steps + program.most_bot_steps - bot_steps;
    steps_taken += 10 * (program.most_work - registers.work);
    if (!failed()) write_outcome(outcome_of(arm));
  }
}

EXPORT load(Value address) {
  program = *AT(Program, address);
  return players_seated = 0;
}

// Goes on from the game `batch.next`. It stops early after a game that met a limit, when Python
// should first read the notes and the log, and now and then so that a run can be cancelled.
EXPORT play(void) {
  if (players_seated != batch.players || is_crowded()) start_over(batch.players);
  if (batch.keys) begin_log();
  for (steps_taken = 0; batch.next < batch.games && steps_taken < STEPS_BETWEEN_PAUSES;) {
    play_game();
    outcome_of(0)->fault = registers.fault;
    if (batch.keys) end_game_log(!failed());
    batch.next++;
    if (registers.fault == LIMIT_FAULT || is_crowded() || (batch.keys && is_log_filling())) break;
  }
  return 0;
}

// After a trap, the game in hand counts as one that met a limit.
EXPORT recover(void) {
  outcome_of(0)->fault = LIMIT_FAULT;
  if (batch.keys) end_game_log(false);
  batch.next++;
  return players_seated = 0;
}
