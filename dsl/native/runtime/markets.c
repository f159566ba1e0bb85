// What one buyer has and can buy: payments/markets.py and runtime/amended_payments.py.
//
// The pieces that costs are made of have a lane each in a vector of counts, which settles most
// questions at once. The rest are cut down to what bears on them, and the solver's answer is kept
// under that, where many unlike tables find it.
#include "runtime.h"

typedef uint8_t Counts __attribute__((vector_size(LANES), aligned(4)));
typedef uint64_t Halves __attribute__((vector_size(LANES), aligned(4)));

enum { MANY = 255, ANSWER_BITS = 18 };
// They keep the parts of a question apart.
#define NEED 0x243F6A8885A308D3
#define CHOICE 0x13198A2E03707344
#define WHOLE 0xA4093822299F31D0

// A bag, by lanes.
typedef struct {
  // Its plain units, and the most of each that it can give.
  Counts fixed, most;
  // A bit for each lane that it shows.
  Value lanes;
  // Whether `fixed` tells all of it that has a lane, and whether every unit has one.
  Value exact, complete;
  // For each alternative: its lanes, and itself unless it is a choice of one unit.
  Value choice_count;
  struct {
    Value lanes, choice;
  } choices[];
} Profile;

typedef struct {
  const Profile *goods, *prices;
  Value terms;
} __attribute__((packed, aligned(4))) Seller;

typedef struct {
  Counts fixed, most;
  Value buyer, own, offers, exchanges;
  // Whether the lanes tell all that matters, and whether the rule `due` amends its payments.
  Value simple, amended;
  Seller sellers[];
} Market;

INLINE bool any_lane(Counts counts) { return ((Halves)counts)[0] | ((Halves)counts)[1]; }
INLINE Counts plus(Counts a, Counts b) { return (a + b) | (Counts)(a + b < a); }
INLINE Counts minus(Counts a, Counts b) { return (a - b) & (Counts)(a > b); }

INLINE Hash lanes_of(Counts counts) {
  Halves set = (Halves)(counts > 0) & 0x8040201008040201;
  return set[0] * 0x0101010101010101 >> 56 | (set[1] * 0x0101010101010101 >> 56) << 8;
}

static Counts by_lanes(Value units, Profile *profile) {
  Counts counts = {0};
  EACH_UNIT(unit, units) {
    Value lane = piece_of(unit[0])->lane;
    profile->complete &= lane > 0;
    profile->exact &= unit[1] < MANY;
    if (lane) counts[lane - 1] = smaller(unit[1], MANY);
  }
  return counts;
}

static Value make_profile(Bag *bag) {
  Value address = keep_words(WORDS(Profile) + 2 * count(bag->choices));
  Profile *profile = AT(Profile, address);
  profile->exact = !bag->choices, profile->complete = true, profile->choice_count = 0;
  profile->most = profile->fixed = by_lanes(bag->fixed, profile);
  EACH(choice, bag->choices) {
    Counts most = {0};
    EACH(option, choice) most += minus(by_lanes(option, profile), most);
    profile->most = plus(profile->most, most);
    profile->choices[profile->choice_count].lanes = lanes_of(most);
    profile->choices[profile->choice_count++].choice = is_one_of(choice) ? 0 : choice;
  }
  profile->lanes = lanes_of(profile->most);
  return address;
}

INLINE const Profile *profile_of(Value bag) {
  static const Profile empty = {.exact = true, .complete = true};
  if (!bag) return &empty;
  if (!*attachment(bag)) *attachment(bag) = make_profile(bag_at(bag));
  return AT(Profile, *attachment(bag));
}

EXPORT offer(Value seller, Value goods, Value prices, Value limit) {
  return intern_words((Value[]){seller, goods, prices, limit}, 4);
}

EXPORT limited_offer(Value seller, Value goods, Value prices, Value most) {
  return offer(seller, goods, prices, clamp(most, 0, program.most_number) + 1);
}

EXPORT exchange(Value give, Value get) { return intern_words((Value[]){give, get}, 2); }

static Value present(Value list) {
  if (!holds_word(list, 0)) return list;
  Value kept = begin_list(count(list));
  EACH(each, list)
    if (each) append(kept, each);
  return finish(kept);
}

EXPORT market(Value buyer, Value own, Value offers, Value exchanges) {
  offers = present(offers), exchanges = present(exchanges);
  Value address = allocate(WORDS(Market) + count(offers) * WORDS(Seller));
  Market *made = AT(Market, address);
  const Profile *supply = profile_of(own);
  *made = (Market){supply->fixed, supply->most, buyer, own, offers, exchanges, !exchanges, false};
  Seller *seller = made->sellers;
  EACH(each, offers) {
    Offer *terms = AT(Offer, each);
    Value payee = terms->seller - buyer + (terms->seller < buyer ? state.seat_count : 0) + 1;
    seller->goods = profile_of(terms->goods), seller->prices = profile_of(terms->prices);
    seller->terms = (terms->seller ? payee : 0) << 16 | smaller(terms->limit, 0xFFFF);
    made->most = plus(made->most, seller->goods->most);
    made->simple &= seller++->prices->exact;
  }
  return address;
}

// A question to the solver is known by a hash of 64 bits, so that its answer is one read away.
typedef uint64_t Question;

static struct {
  Question question;
  Value payments;
} __attribute__((packed, aligned(4))) answers[1 << ANSWER_BITS];

void forget_answers(void) { __builtin_memset(answers, 0, sizeof answers); }

INLINE Question with_word(Question question, uint64_t word) {
  question = (question ^ word) * 0xBF58476D1CE4E5B9;
  question = (question ^ question >> 32) * 0x94D049BB133111EB;
  return question ^ question >> 29;
}

INLINE Question with_counts(Question question, Counts counts) {
  return with_word(with_word(question, ((Halves)counts)[0]), ((Halves)counts)[1]);
}

// Adds the alternatives that could serve. Their order makes no difference.
INLINE Question with_choices(Question question, const Profile *profile, Hash wanted) {
  for (Value at = 0; at < profile->choice_count; at++) {
    Value lanes = profile->choices[at].lanes & wanted, choice = profile->choices[at].choice;
    if (lanes) question += with_word(CHOICE, (uint64_t)choice << 32 | lanes);
  }
  return with_word(question, CHOICE);
}

// All that bears on a plain need.
INLINE Question reduced_question(const Market *market, Counts lacking) {
  Hash wanted = lanes_of(lacking);
  Question question = with_choices(with_counts(NEED, lacking), profile_of(market->own), wanted);
  for (const Seller *seller = market->sellers, *end = seller + count(market->offers); seller < end;
       seller++) {
    if (!(seller->goods->lanes & wanted)) continue;
    Counts sold = (Counts)(seller->goods->most > 0) & (Counts)(lacking > 0);
    question = with_counts(with_word(question, seller->terms), seller->prices->fixed & sold);
    question = with_counts(question, lacking - minus(lacking, seller->goods->fixed));
    question = with_choices(question, seller->goods, wanted);
  }
  return question;
}

static Question whole_question(const Market *market, Value cost) {
  Question question = with_word(with_word(with_word(WHOLE, cost), market->buyer), market->own);
  EACH(each, market->offers) question = with_word(question, each);
  EACH(each, market->exchanges) question = with_word(question, each);
  return question;
}

static Value ways_to_pay(const Market *market, Value cost, bool by_units) {
  const Profile *wanted = profile_of(cost);
  bool plain = wanted->exact && wanted->complete;
  Counts lacking = minus(wanted->fixed, market->fixed);
  if (plain && !any_lane(lacking)) return only_free;
  plain &= market->simple;
  if (plain && any_lane(minus(wanted->fixed, market->most))) return 0;
  Question question = plain ? reduced_question(market, lacking) : whole_question(market, cost);
  question = with_word(question, by_units);
  __auto_type known = answers + (question >> (64 - ANSWER_BITS));
  if (known->question != question) {
    Value found =
        solve(cost, market->buyer, market->own, market->offers, market->exchanges, by_units);
    if (failed()) return 0;
    known->question = question, known->payments = found;
  }
  return known->payments;
}

static Value amended_payment(Value buyer, Value payment) {
  Value seated = turned(payment, buyer - 1), owed[MOST_SEATS + 1];
  for (Value payee = 0; payee <= state.seat_count; payee++)
    owed[payee] = call3(program.due, buyer, seated, payee);
  return turned(make_payment(owed, payment_at(seated)->purchases), 1 - buyer);
}

// Every unbeaten payment, cheapest first. Its payees are counted from the buyer.
EXPORT payments(Value address, Value cost) {
  if (!address) return fail(RULE_FAULT);
  const Market *market = AT(Market, address);
  Value found = ways_to_pay(market, cost, false);
  if (!market->amended || !found) return found;
  if (payment_at(items(found)[0])->purchases) found = ways_to_pay(market, cost, true);
  Value amended = begin_list(count(found));
  EACH(each, found) append(amended, amended_payment(market->buyer, each));
  return unbeaten(amended);
}

static bool may_amend(Entry *entry, Value buyer) {
  Value condition = AT(Source, entry->source)->condition;
  for (Value payee = 0; condition && payee <= state.seat_count; payee++)
    if (call(condition, prefixed((Value[]){0, entry->me, entry->piece, buyer, 0, payee}, 6, 0)))
      return true;
  return !condition;
}

// Amending is slow, so it is left out while no amendment's `if` holds for any payee.
EXPORT buyer_market(Value buyer, Value address) {
  Value index = address ? WORD(of_player(program.due_index, buyer)) : 0;
  EACH(each, index) {
    if (!may_amend(AT(Entry, each), buyer)) continue;
    Market *plain = AT(Market, address);
    address = market(plain->buyer, plain->own, plain->offers, plain->exchanges);
    AT(Market, address)->amended = true;
    break;
  }
  return address;
}
