// Shuffles and draws, by SHAKE-128: runtime/chance.py.
#include "runtime.h"

// The words that one round of the hash takes in or gives out.
enum { RATE = 21 };

typedef struct {
  uint64_t lanes[25];
  Value filled;
} Sponge;

static void keccak(uint64_t lanes[25]) {
  static const uint8_t rotations[25] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                                        25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};
  static const uint64_t round_constants[24] = {
      0x0000000000000001, 0x0000000000008082, 0x800000000000808A, 0x8000000080008000,
      0x000000000000808B, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
      0x000000000000008A, 0x0000000000000088, 0x0000000080008009, 0x000000008000000A,
      0x000000008000808B, 0x800000000000008B, 0x8000000000008089, 0x8000000000008003,
      0x8000000000008002, 0x8000000000000080, 0x000000000000800A, 0x800000008000000A,
      0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008};
#define UNROLLED(at, times) _Pragma("GCC unroll 25") for (int at = 0; at < times; at++)
#define ROTATED(word, by) ((word) << (by) | (word) >> (-(by)&63))
  for (int round = 0; round < 24; round++) {
    uint64_t parity[5], moved[25];
    UNROLLED(x, 5)
      parity[x] = lanes[x] ^ lanes[x + 5] ^ lanes[x + 10] ^ lanes[x + 15] ^ lanes[x + 20];
    UNROLLED(at, 25) {
      int x = at % 5, y = at / 5;
      uint64_t lane = lanes[at] ^ parity[(x + 4) % 5] ^ ROTATED(parity[(x + 1) % 5], 1);
      moved[y + (2 * x + 3 * y) % 5 * 5] = ROTATED(lane, rotations[at]);
    }
    UNROLLED(at, 25) {
      int row = at / 5 * 5;
      lanes[at] = moved[at] ^ (~moved[row + (at + 1) % 5] & moved[row + (at + 2) % 5]);
    }
    lanes[0] ^= round_constants[round];
  }
}

INLINE void absorb(Sponge *sponge, uint8_t byte) {
  ((uint8_t *)sponge->lanes)[sponge->filled++] ^= byte;
  if (sponge->filled == 8 * RATE) keccak(sponge->lanes), sponge->filled = 0;
}

static void absorb_number(Sponge *sponge, uint64_t number) {
  uint8_t digits[20], length = 0;
  do digits[length++] = '0' + number % 10;
  while (number /= 10);
  while (length) absorb(sponge, digits[--length]);
}

// The first words of the hash of "seed/stream/number".
static void noise(Value stream, Value number, uint64_t *words, Value length) {
  Sponge sponge = {{0}, 0};
  absorb_number(&sponge, game_seed()), absorb(&sponge, '/');
  EACH(byte, stream) absorb(&sponge, byte);
  absorb(&sponge, '/'), absorb_number(&sponge, number);
  ((uint8_t *)sponge.lanes)[sponge.filled] ^= 0x1F;
  sponge.lanes[RATE - 1] ^= 1ull << 63;
  for (Value at = 0, lane = RATE; at < length; at++) {
    if (lane == RATE) keccak(sponge.lanes), lane = 0;
    words[at] = sponge.lanes[lane++];
  }
}

static Value count_draw(Value stream) {
  Value drawn = look_up(state.draws, stream, 0);
  state.draws = with_entry(state.draws, stream, drawn + 1);
  return drawn;
}

typedef struct {
  uint64_t seed, words[RATE];
  Value stream, number;
} Draws;

EXPORT at_random(Value list, Value stream) {
  static Draws recent[16];
  Value drawn = count_draw(stream), number = drawn / RATE;
  Draws *draws = recent + ((Hash)(stream + number + state.seed_low) * 0x9E3779B1 >> 28);
  // Only a constant's address means the same text for good.
  bool known = stream && stream < program.constants_end && draws->stream == stream;
  if (!known || draws->seed != game_seed() || draws->number != number) {
    draws->seed = game_seed(), draws->stream = stream, draws->number = number;
    noise(stream, number, draws->words, RATE);
  }
  return list ? items(list)[draws->words[drawn % RATE] % count(list)] : 0;
}

static const uint64_t *ranks;

INLINE bool ranks_lower(Value a, Value b) { return ranks[a] < ranks[b]; }

EXPORT shuffled(Value list, Value stream) {
  Value drawn = count_draw(stream), length = count(list);
  if (length < 2) return list;
  Value order = make_list(length), mark = registers.arena_top;
  uint64_t *words = AT(uint64_t, (allocate(2 * length + 1) + 7) & ~7);
  noise(stream, drawn, words, length);
  ranks = words;
  for (Value at = 0; at < length; at++) items(order)[at] = at;
  sort(items(order), length, ranks_lower);
  for (Value at = 0; at < length; at++) items(order)[at] = items(list)[items(order)[at]];
  release(mark);
  return order;
}
