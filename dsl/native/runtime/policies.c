// How each bot chooses: playouts/policies.py.
#include "runtime.h"

uint64_t bot_chance;

// SplitMix64's finaliser.
uint64_t mix(uint64_t number) {
  number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9;
  number = (number ^ number >> 27) * 0x94D049BB133111EB;
  return number ^ number >> 31;
}

static Value draw(Value below) {
  return (mix(bot_chance += 0x9E3779B97F4A7C15) >> 32) * below >> 32;
}

static int64_t appeal(Value policy, const Candidate *candidate) {
  if (policy == STRONG) return candidate->merit;
  if (policy == EXPLORING) return candidate->merit + AT(Value, batch.gumbel)[draw(GUMBEL_DRAWS)];
  return (2 * (int64_t)candidate->points + !!candidate->entered) * 65536 + draw(65536);
}

static Value best(Value policy, Candidates among) {
  Value found = -1;
  int64_t most = 0;
  for (Value at = 0; at < among.count; at++) {
    if (among.each[at].barred) continue;
    int64_t each = appeal(policy, among.each + at);
    if (found < 0 || each > most) found = at, most = each;
  }
  return found;
}

// The Option that a waiting player's bot takes.
Value decide(Value player) {
  Value option = AT(Pending, state.pending)->options[player], length = AT(Option, option)->number;
  if (length == 1) return option;
  Value decider = batch.mixed_bots ? call1(program.decider, player) : player;
  Value policy = AT(Value, batch.bots)[(decider ? decider : player) - 1];
  if (policy == RANDOM) {
    for (Value later = length - 1 - draw(length); later; later--)
      option = AT(Option, option)->previous;
    return option;
  }
  Value mark = registers.arena_top, muted = state.muted;
  Candidates among = candidates(player, policy == EXPLORING);
  obey(player, among);
  Value chosen = best(policy, among);
  if (batch.watch && !batch.order_count) count_deeds(among, chosen);
  if (policy == EXPLORING) log_decision(deciding_player(), among.count, chosen);
  option = among.each[chosen].option;
  if (state.muted != muted) state.muted = intern(state.muted);
  release(mark);
  return option;
}
