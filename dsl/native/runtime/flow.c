// Runs the game's stack: turns, queues, triggers and decisions: runtime/flow.py.
#include "runtime.h"

// Dearer than a plain step, so that a game that never ends is stopped soon.
#define DISPATCH 10

// What the stack may hold besides a generated function.
enum { NEXT_TURN = -1, DRAIN = -2, REACT = -3 };

// A call that is still to be made, and those that come after it.
typedef struct {
  Value function, values, next;
  // For a queued move, its Action. For DRAIN, the queue. For REACT, the Entry.
  Value subject;
} Frame;

INLINE Value new_frame(Value function, Value values, Value next, Value subject) {
  Value frame = allocate(WORDS(Frame));
  *AT(Frame, frame) = (Frame){function, values, next, subject};
  return frame;
}

// Adds a call to the stack or to a queue, by its address.
EXPORT push(Value address, Value function, Value values) {
  WORD(address) = new_frame(function, values, WORD(address), 0);
  return 0;
}

INLINE void stack_up(Value function, Value values, Value subject) {
  state.stack = new_frame(function, values, state.stack, subject);
}

// A queue holds its newest call first, and so comes out in order on a stack.
static Value reversed_onto(Value queue, Value stack) {
  for (; queue; queue = AT(Frame, queue)->next) {
    Frame *frame = AT(Frame, queue);
    stack = new_frame(frame->function, frame->values, stack, frame->subject);
  }
  return stack;
}

// Does what is queued, oldest first, and then whatever that has queued in its turn.
EXPORT drain(Value queue) {
  if (!WORD(queue)) return 0;
  stack_up(DRAIN, 0, queue);
  state.stack = reversed_onto(WORD(queue), state.stack);
  return WORD(queue) = 0;
}

// For a phase that cannot reach a decision, and so needs no stack.
EXPORT drain_now(Value queue) {
  while (WORD(queue) && !failed()) {
    Value waiting = reversed_onto(WORD(queue), 0);
    for (WORD(queue) = 0; waiting; waiting = AT(Frame, waiting)->next) {
      charge(1);
      if (!failed()) call(AT(Frame, waiting)->function, AT(Frame, waiting)->values);
    }
  }
  return 0;
}

// The pieces picked by a player's moves that wait in a queue.
EXPORT planned(Value player) {
  Value pieces = 0;
  EACH(queue, program.queues) {
    for (Value each = reversed_onto(WORD(queue), 0); each; each = AT(Frame, each)->next) {
      Frame *frame = AT(Frame, each);
      if (!frame->subject || items(frame->values)[0] != player) continue;
      Action *action = AT(Action, frame->subject);
      Value *pick = items(frame->values) + action->parameters + 1;
      EACH(kind, action->picks) {
        if (AT(Pick, kind)->kind == PIECE_PICK && *pick) pieces = with_item(pieces, *pick);
        pick++;
      }
    }
  }
  return pieces;
}

// Triggers

// What a trigger's functions take, if it applies; else 0.
static Value if_applies(Value address, Value values) {
  Entry *entry = AT(Entry, address);
  values = prefixed((Value[]){entry->me, entry->piece}, 2, values);
  return !failed() && call(entry->function, values) ? values : 0;
}

static Value reaction(Value entry) {
  Source *source = AT(Source, AT(Entry, entry)->source);
  if (in_earnest) AT(Value, batch.fired)[source->number] = true;
  return source->reaction;
}

EXPORT fire(Value index, Value values) {
  charge(DISPATCH * count(index));
  for (Value at = count(index); at--;) stack_up(REACT, values, items(index)[at]);
  return 0;
}

EXPORT fire_now(Value index, Value values) {
  charge(DISPATCH * count(index));
  EACH(entry, index) {
    Value all = if_applies(entry, values);
    if (all) call(reaction(entry), all);
  }
  return 0;
}

// The last `instead` that applies, as a Frame.
EXPORT replacement(Value index, Value values) {
  for (Value at = count(index); at--;) {
    Value all = if_applies(items(index)[at], values);
    if (all) return charge(DISPATCH), new_frame(reaction(items(index)[at]), all, 0, 0);
  }
  return 0;
}

EXPORT replace(Value frame) {
  stack_up(AT(Frame, frame)->function, AT(Frame, frame)->values, 0);
  return 0;
}

EXPORT replace_now(Value frame) {
  return failed() ? 0 : call(AT(Frame, frame)->function, AT(Frame, frame)->values);
}

EXPORT apply(Value player, Value piece) {
  if (player && piece && in_earnest) note_arrival(player, piece);
  if (!piece_of(piece)->one_off || is_muted(player, piece)) return 0;
  charge(DISPATCH);
  return failed() ? 0 : call2(piece_of(piece)->one_off, player, piece);
}

// Decisions

// Its picks are left for the caller to fill in.
EXPORT add_move(Value previous, Value action, Value payment, Value picks) {
  Value option = allocate(WORDS(Option) + picks), number = AT(Option, previous)->number + 1;
  *AT(Option, option) = (Option){previous, number, action, payment ? payment : free_payment, picks};
  return option;
}

EXPORT ask(Value address, Value players, Value arguments, Value queue) {
  Decision *decision = AT(Decision, address);
  Pending pending = {address, arguments, queue, {0}};
  Value asked = 0, anybody = false;
  charge(DISPATCH * count(players));
  EACH(player, players) asked |= 1 << player;
  if (asked & 1) return fail(RULE_FAULT);
  if (state.previewing) {
    if (asked) state.skipped = with_item(with_item(state.skipped, address), asked);
    return 0;
  }
  EACH_PLAYER(player) {
    if (!(asked >> player & 1) || failed()) continue;
    Value last = arguments ? call(decision->listing, prefixed(&player, 1, arguments))
                           : call1(decision->listing, player);
    if (AT(Option, last)->number > program.most_moves) return fail(RULE_FAULT);
    if (!last && !decision->lapses) return fail(RULE_FAULT);
    pending.options[player] = last && decision->skip ? add_move(last, decision->skip, 0, 0) : last;
    anybody |= last;
  }
  if (anybody) {
    state.pending = allocate(WORDS(Pending));
    *AT(Pending, state.pending) = pending;
  }
  return 0;
}

static Value values_of(Value player, Value option) {
  Value arguments = AT(Pending, state.pending)->arguments, picks = picks_of(option);
  Value values = begin_list(2 + count(arguments) + count(picks));
  append(values, player);
  EACH(each, arguments) append(values, each);
  append(values, AT(Option, option)->payment);
  EACH(each, picks) append(values, each);
  return values;
}

void push_move(Value player, Value option) {
  stack_up(AT(Action, AT(Option, option)->action)->function, values_of(player, option), 0);
}

// Makes each waiting player's move, in the order of the seats.
void choose(const Value chosen[MOST_SEATS + 1]) {
  Value queue = AT(Pending, state.pending)->queue, at_once = 0;
  EACH_PLAYER(player) {
    if (!chosen[player]) continue;
    Value action = AT(Option, chosen[player])->action;
    Value *calls = queue && !AT(Action, action)->at_once ? AT(Value, queue) : &at_once;
    *calls =
        new_frame(AT(Action, action)->function, values_of(player, chosen[player]), *calls, action);
  }
  state.stack = reversed_onto(at_once, state.stack);
  state.pending = 0;
  run();
}

void begin_game(void) {
  stack_up(NEXT_TURN, 0, 0);
  stack_up(program.setup, 0, 0);
}

// Works until nothing is left to do, or somebody must decide.
void run(void) {
  while (state.stack && !state.pending) {
    Frame *frame = AT(Frame, state.stack);
    state.stack = frame->next;
    charge(1);
    if (failed()) return;
    if (frame->function >= 0) {
      call(frame->function, frame->values);
    } else if (frame->function == DRAIN) {
      drain(frame->subject);
    } else if (frame->function == REACT) {
      Value all = if_applies(frame->subject, frame->values);
      if (all) stack_up(reaction(frame->subject), all, 0);
    } else if (!call0(program.game_over)) {
      charge(DISPATCH);
      stack_up(NEXT_TURN, 0, 0);
      stack_up(program.resume, 0, 0);
    }
  }
}
