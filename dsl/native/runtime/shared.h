// What the runtime, the generated module and Python all lay out alike. Python reads this file
// (see shared.py), so it holds only numbers, enumerations, and structures of Values.
#pragma once
#include <stdint.h>

// Every value of the language is one word, and `nothing` is 0 in every type.
// A player is a seat plus 1, a piece is its number, and anything larger is an address.
typedef int32_t Value;

// Regions of memory. Below them lie the C stack and statics, and the first words are always 0.
#define REGISTERS 0x2000000
#define MEMO 0x2001000
#define STATE 0x2200000
#define RECORDS 0x2400000
#define INTERNED 0x3400000
#define BATCH 0x5400000
// Where Python leaves a text that it has made.
#define TEXT 0x7380000
#define ARENA 0x7400000
#define MEMORY_END 0xA400000

#define MEMO_BITS 15
#define MOST_SEATS 12
#define MOST_ORDERS 8
#define LANES 16
#define GUMBEL_DRAWS 1024
// Where the generated functions begin in the table that both modules share.
#define FIRST_FUNCTION 64

// What a cache's slot holds until it is filled. FRESH says that no piece has borne on it yet.
#define STALE -2147483648
#define FRESH -2147483647

// RULE_FAULT is one that Python is sure to meet too. LIMIT_FAULT is one of time or memory.
enum { NO_FAULT, RULE_FAULT, LIMIT_FAULT };
enum { SEEN_BY_EVERYONE, SEEN_BY_OWNER, SEEN_BY_NOBODY };
enum { OF_TABLE, OF_HOLDER, OF_EVERY_SEAT };
enum { KEPT_AS_IT_IS, KEPT_INTERNED, NOT_KEPT };
enum { NUMBER_COLUMN, BAG_COLUMN, KEYED_COLUMN };
enum { RANDOM, GREEDY, STRONG, EXPLORING };
enum { HELD, AFFORDABLE, BUILT, DISCARDED, DEEDS };
// The runtime's own stamps in the memo. Those of rules follow.
enum {
  OF_PIECE = 1,
  OF_SUM,
  OF_DIFFERENCE,
  OF_MULTIPLE,
  OF_OUTCOMES,
  OF_ALTERNATIVES,
  OF_UNITS,
  OF_ENDLESS,
  OF_PART,
  OF_CHANGES,
  OF_TURNING,
  OF_BOUGHT,
  OF_PAYEES,
  OF_FORMAT,
  FIRST_STAMP
};

typedef struct {
  Value arena_top, steps, work, fault;
} Registers;

// The table's slots lie below this structure, and each seat's row of slots above it.
typedef struct {
  Value stack, pending, spent, muted, draws;
  Value seed_low, seed_high, player_count, seat_count, players;
  // Whether this is a preview, and the decisions that it has left out.
  Value previewing, skipped;
  // The table's pieces in play, then each player's.
  Value in_play[15];
} State;

typedef struct {
  Value stamp, first, second, answer;
} Memo;

// The caches that a change spoils, by address.
typedef struct {
  Value own, every_seat, table;
} Staleness;

// A slot that follows from the pieces in play: an index of amendments or triggers, or a cache.
typedef struct {
  Value address, per_player, start;
} Slot;

typedef struct {
  Value address, per_player, start, keyed, is_list, pile, in_play, seen_by;
  // The allowances that come back when it is assigned.
  Value renews;
  Value staleness;
} Variable;

// An amendment or a trigger, as a piece prints it.
typedef struct {
  Value address, scope, function, order;
  // The piece that the rule must be asked about: none, this one (-1), or a named one.
  Value only;
  Value allowance;
  // An amendment of `due`: its `if`. A trigger: what it does, and its number.
  Value condition, reaction, number;
} Source;

// A Source that is in force.
typedef struct {
  Value function, me, piece, only, order, source;
} Entry;

typedef struct {
  Value sources, staleness, one_off, parent, lane, row, recency;
  // For bots: a hash of its title, and the labels that it counts as.
  Value symbol, labels;
} Piece;

typedef struct {
  Value function, at_once, parameters;
  // For bots: a hash of its name, a Pick for each pick, whether the first goes out of sight,
  // and whether its decision has no other action.
  Value symbol, picks, hides_first, alone;
} Action;

enum { PIECE_PICK, PLAYER_PICK, NUMBER_PICK, OTHER_PICK };

typedef struct {
  Value kind, symbol;
} Pick;

typedef struct {
  Value listing, lapses, skip, symbol;
} Decision;

// A legal move, linked to the one before it. Its picks follow, as a list.
typedef struct {
  Value previous, number, action, payment, picks;
} Option;

// One thing that a bot reads about a seat: a variable's address, or a rule's function.
typedef struct {
  Value kind, symbol, address, function;
} Column;

typedef struct {
  Value stride, table_bytes, constants_end;
  // Arrays by a piece's number. Pieces of one kind and name have one family.
  Value piece_count, pieces, families;
  // The Piece that holds what the packs do outside any piece.
  Value standing;
  Value variables, piles, secrets, slots, queues, rows;
  // Indexes of amendments.
  Value due_index, worth_index, row_points_index;
  // Functions. `appliers + n` calls a function with n values from an array.
  Value appliers, setup, resume, game_over, seat_count, decider, confidants, budget, due, row_of;
  Value final_choices, winners, closing_note;
  // For bots.
  Value columns, labels, clock, boards;
  // limits.py
  Value most_number, most_items, most_units, most_combinations, most_in_play, most_moves;
  Value most_final_choices, most_nesting, most_steps, most_work, most_look_steps, most_bot_steps;
} Program;

// See playouts/batch.py.
typedef struct {
  Value piece, wait;
} Order;

// Followed by each seat's points by row, each seat's boards, and if watched each piece's holders.
typedef struct {
  Value fault, winners, turns, digest, note, holders[8];
} Outcome;

// An array that grows up to `room` words.
typedef struct {
  Value start, used, room;
} Stream;

typedef struct {
  Value players, games, arm_count, order_count, rounds, watch, contenders;
  Value strangers, unnamed_boards;
  // Arrays that Python fills, and whether the seats' bots differ.
  Value bots, mixed_bots, seeds, orders, arms, gumbel;
  // Arrays that the runtime fills, and the game that it has come to.
  Value outcomes, outcome_words, deeds, fired, next;
  // Streams, for an exploring bot's log.
  Value keys, features, ends, decisions;
} Batch;
