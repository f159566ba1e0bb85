// Takes what a player cannot see out of the game, and previews a move there:
// runtime/hidden_information.py.
#include "runtime.h"

// The hidden pieces that a player sees all the same, because their legal moves name them.
static void mark_shown(bool shown[], Value player, Value confidants) {
  Value option = AT(Pending, state.pending)->options[player];
  for (; option; option = AT(Option, option)->previous) {
    Value *pick = items(picks_of(option));
    EACH(each, AT(Action, AT(Option, option)->action)->picks) {
      if (AT(Pick, each)->kind == PIECE_PICK) shown[*pick] = true;
      pick++;
    }
  }
  EACH(each, program.secrets) {
    Variable *variable = AT(Variable, each);
    if (variable->seen_by != SEEN_BY_OWNER || !(variable->pile || variable->in_play)) continue;
    EACH_OWNER(owner, variable) {
      Value held = confidants >> owner & 1 ? contents(variable, owner) : 0;
      EACH(piece, held) shown[piece] = false;
    }
  }
}

static Value shown_of(Value pile, const bool shown[]) {
  Value kept = 0;
  EACH(piece, pile)
    if (piece && shown[piece]) kept = with_item(kept, piece);
  return kept ? sorted(distinct(kept)) : 0;
}

void blind(Value player) {
  Value trusted = call1(program.confidants, player), confidants = 0;
  EACH(each, trusted) confidants |= 1 << each & ~1;
  bool shown[program.piece_count], any_in_play = false;
  __builtin_memset(shown, 0, sizeof shown);
  mark_shown(shown, player, confidants);
  EACH(each, program.secrets) {
    Variable *variable = AT(Variable, each);
    EACH_OWNER(owner, variable) {
      if (variable->seen_by == SEEN_BY_OWNER && confidants >> owner & 1) continue;
      Value *slot = slot_of(variable, owner);
      Value kept = variable->pile && !variable->keyed ? shown_of(*slot, shown) : 0;
      *slot = kept || variable->keyed ? kept : variable->start;
      any_in_play |= variable->in_play;
    }
  }
  if (any_in_play) rebuild();
  EACH(queue, program.queues) WORD(queue) = 0;
  state.stack = state.seed_low = state.seed_high = 0;
}

// Makes the move, then runs each phase that has work queued. Further decisions are left out.
void preview(Value player, Value option) {
  push_move(player, option);
  state.pending = 0, state.previewing = true;
  for (Value round = 0; round < program.most_nesting; round++) {
    run();
    Value waiting = 0;
    EACH(queue, program.queues)
      if (!waiting && WORD(queue)) waiting = queue;
    if (!waiting || failed()) return;
    drain(waiting);
  }
}
