// Every way to meet a cost that no other way beats for every payee: payments/solver.py.
//
// A depth-first search over the sources of units, one's own first. A branch ends when what is left
// cannot meet a demand, or when a plan that was found already beats it.
#include "runtime.h"

enum {
  MOST_DEMANDS = 32,
  MOST_ITEMS = 4096,
  MOST_LOTS = 512,
  MOST_PLANS = 1024,
  MOST_OFFERS = 256
};

// Some units that one use of a lot gives.
typedef struct {
  Value unit, count, price;
  // A bit for each demand that the unit meets.
  Hash demands;
  bool ends_option;
} Item;

// One use of it gives the items of any one of its options.
typedef struct {
  Item *first, *end;
  // The offer that it is part of, from 1, and whom that pays. One's own has none.
  Value offer, payee;
  // For each demand, the most that this lot and all after it can give.
  Value capacity[MOST_DEMANDS];
} Lot;

// What each payee is owed; then, if that counts, how many units each sells.
typedef struct {
  Value owed[2 * (MOST_SEATS + 1)], purchases;
} Plan;

// Each demand takes one unit, or any of a list.
static Value demand_count, demand_unit[MOST_DEMANDS], demand_choice[MOST_DEMANDS];
static Value lacking[MOST_DEMANDS], lacking_in_all, quota[MOST_OFFERS + 1];
static Item all_items[MOST_ITEMS], *next_item;
static Lot lots[MOST_LOTS + 1], *last_lot;
static Plan plans[MOST_PLANS], plan;
static Value plan_count, payee_count, compared;

static void add_demand(Value unit, Value choice, Value n) {
  lacking_in_all += n;
  if (choice && demand_count && demand_choice[demand_count - 1] == choice) {
    lacking[demand_count - 1] += n;
  } else if (demand_count == MOST_DEMANDS) {
    fail(LIMIT_FAULT);
  } else {
    demand_unit[demand_count] = unit, demand_choice[demand_count] = choice;
    lacking[demand_count++] = n;
  }
}

static void add_item(Value unit, Value n, Value prices) {
  Hash met = 0;
  for (Value at = 0; at < demand_count; at++) {
    met |= (Hash)(demand_unit[at] == unit) << at;
    EACH(option, demand_choice[at]) met |= (Hash)(items(option)[0] == unit) << at;
  }
  if (!met) return;
  if (next_item == all_items + MOST_ITEMS)
    fail(LIMIT_FAULT);
  else
    *next_item++ = (Item){unit, n, amount(prices, unit), met, false};
}

static void end_option(Item *first) {
  if (next_item > first) next_item[-1].ends_option = true;
}

static void end_lot(Item *first, Value offer, Value payee) {
  if (next_item == first) return;
  if (last_lot == lots + MOST_LOTS) {
    fail(LIMIT_FAULT);
    return;
  }
  last_lot->first = first, last_lot->end = next_item, last_lot->offer = offer,
  last_lot->payee = payee;
  last_lot++;
}

static void add_lots(Value fixed, Value choices, Value prices, Value offer, Value payee) {
  EACH_UNIT(unit, fixed) {
    Item *first = next_item;
    add_item(unit[0], unit[1], prices);
    end_option(first), end_lot(first, offer, payee);
  }
  Value previous = 0, repeats = 0;
  EACH(choice, choices) {
    repeats = choice == previous ? repeats + 1 : 0, previous = choice;
    if (repeats >= lacking_in_all || failed()) continue;
    Item *first = next_item;
    EACH(option, choice) {
      EACH_UNIT(unit, option) add_item(unit[0], unit[1], prices);
      end_option(first);
    }
    end_lot(first, offer, payee);
  }
}

static void sum_capacities(void) {
  for (Value at = 0; at < demand_count; at++) {
    last_lot->capacity[at] = 0;
    for (Lot *lot = last_lot; lot-- > lots;) {
      Value most = 0, option = 0;
      for (Item *item = lot->first; item < lot->end; item++) {
        option += item->demands >> at & 1 ? item->count : 0;
        if (item->ends_option) most = larger(most, option), option = 0;
      }
      lot->capacity[at] = smaller(lot[1].capacity[at] + most, lacking_in_all);
    }
  }
}

enum { NOT_AS_CHEAP, AS_CHEAP, CHEAPER };

INLINE Value compare(const Plan *one, const Plan *other) {
  Value found = AS_CHEAP;
  for (Value at = 0; at < compared; at++) {
    if (one->owed[at] > other->owed[at]) return NOT_AS_CHEAP;
    if (one->owed[at] < other->owed[at]) found = CHEAPER;
  }
  return found;
}

static bool is_hopeless(void) {
  Value bought = count(plan.purchases);
  for (Plan *other = plans; other < plans + plan_count; other++) {
    Value order = compare(other, &plan), others = count(other->purchases);
    if (order == CHEAPER || (order == AS_CHEAP && (others < bought || !others))) return true;
  }
  return false;
}

// The plan is not hopeless, so another that is as cheap buys at least as much.
static void keep_plan(void) {
  Value basket = sorted(prefixed(0, 0, plan.purchases)), kept = 0;
  for (Plan *other = plans; other < plans + plan_count; other++) {
    bool tied = compare(other, &plan) == AS_CHEAP && count(other->purchases) == count(basket);
    if (tied && compare_lists(other->purchases, basket) <= 0) return;
  }
  for (Plan *other = plans; other < plans + plan_count; other++)
    if (compare(&plan, other) == NOT_AS_CHEAP) plans[kept++] = *other;
  if ((plan_count = kept) == MOST_PLANS) {
    fail(LIMIT_FAULT);
    return;
  }
  plans[plan_count] = plan;
  plans[plan_count++].purchases = basket;
}

static void try_lot(Lot *lot);

INLINE void buy(Lot *lot, Item *item, Value units) {
  quota[lot->offer] -= units;
  if (!lot->offer) return;
  plan.owed[lot->payee] += units * item->price;
  plan.owed[payee_count + lot->payee] += units;
  if (units > 0)
    append(plan.purchases, PURCHASE(lot->payee, item->unit));
  else
    WORD(plan.purchases)--;
}

// Gives `left` more units of an item to demands from `from` on, then goes on through its option.
static void try_item(Lot *lot, Item *item, Value left, Value from, bool used) {
  for (Value at = from; left && quota[lot->offer] && at < demand_count && !failed(); at++) {
    if (!(item->demands >> at & 1 && lacking[at])) continue;
    lacking[at]--, lacking_in_all--, buy(lot, item, 1);
    try_item(lot, item, left - 1, at, true);
    lacking[at]++, lacking_in_all++, buy(lot, item, -1);
  }
  if (!item->ends_option)
    try_item(lot, item + 1, item[1].count, 0, used);
  else if (used)
    try_lot(lot + 1);
}

static void try_lot(Lot *lot) {
  static Value visits;
  if (!(visits = (visits + 1) % 16)) spend_work(1 + plan_count / 8);
  for (Value at = 0; at < demand_count; at++)
    if (lacking[at] > lot->capacity[at]) return;
  if (failed() || is_hopeless()) return;
  if (!lacking_in_all) {
    keep_plan();
    return;
  }
  for (Item *item = lot->first; item < lot->end; item++)
    if (item == lot->first || item[-1].ends_option) try_item(lot, item, item->count, 0, false);
  try_lot(lot + 1);
}

static void search(Value fixed, Value flexible, Value buyer, Bag *own, Value offers) {
  demand_count = lacking_in_all = 0, next_item = all_items, last_lot = lots;
  // One's own plain units are never better spent than on a demand for exactly them.
  Value rest = subtract(fixed, own->fixed);
  EACH_UNIT(unit, rest) add_demand(unit[0], 0, unit[1]);
  EACH(choice, flexible) add_demand(0, choice, 1);
  add_lots(flexible ? subtract(own->fixed, fixed) : 0, own->choices, 0, 0, 0);
  quota[0] = INT32_MAX;
  for (Value at = 1; at <= count(offers); at++) {
    Offer *offer = AT(Offer, items(offers)[at - 1]);
    quota[at] = offer->limit ? offer->limit - 1 : INT32_MAX;
    Bag *goods = bag_at(offer->goods);
    add_lots(goods->fixed, goods->choices, offer->prices, at, turn(offer->seller, 1 - buyer));
  }
  if (failed()) return;
  sum_capacities();
  plan = (Plan){.purchases = begin_list(lacking_in_all)};
  try_lot(lots);
}

static Value pair(Value first, Value second) { return intern_words((Value[]){first, second}, 2); }

// Each way to make one more exchange. A way is a pair: the Units that are left, and the bag got.
static Value exchange_once(Value ways, Value exchanges) {
  Value found = 0;
  EACH(way, ways)
    EACH(each, exchanges) {
      Value left = items(way)[0], givings = outcomes(AT(Exchange, each)->give);
      EACH(giving, givings) {
        Value given = bag_at(giving)->fixed;
        if (!given || failed() || subtract(given, left)) continue;
        Value after = pair(subtract(left, given), bag_plus(items(way)[1], AT(Exchange, each)->get));
        spend_work(count(found) / 16);
        if (!holds_word(found, after)) found = with_item(found, after);
      }
    }
  return found;
}

// What one's own supply can be turned into, as far as that matters to `cost`.
static Value exchanged(Value own, Value exchanges, Value cost) {
  Value settled = outcomes(own), ways = begin_list(count(settled));
  EACH(outcome, settled) append(ways, pair(bag_at(outcome)->fixed, 0));
  Value reached = ways;
  for (Value left = bag_size(cost); left && ways; left--) {
    ways = exchange_once(ways, exchanges);
    reached = prefixed(items(reached), count(reached), ways);
  }
  Value supplies = begin_list(count(reached));
  EACH(way, reached) {
    Value useful = begin_list(count(items(way)[0]));
    EACH_UNIT(unit, items(way)[0]) {
      Value n = smaller(unit[1], amount(cost, unit[0]));
      if (n) append(useful, unit[0]), append(useful, n);
    }
    append(supplies, bag_plus(make_bag(finish(useful), 0), items(way)[1]));
  }
  return distinct(supplies);
}

// Cheapest first. With `by_units`, a dearer payment stays if it buys less from someone.
Value solve(Value cost, Value buyer, Value own, Value offers, Value exchanges, bool by_units) {
  if (count(offers) > MOST_OFFERS) return fail(LIMIT_FAULT);
  Value mark = registers.arena_top, choices = bag_at(cost)->choices;
  Value flexible = begin_list(count(choices)), rigid = begin_list(count(choices));
  EACH(choice, choices) append(is_one_of(choice) ? flexible : rigid, choice);
  Value costs =
      choices ? outcomes(make_bag(bag_at(cost)->fixed, finish(rigid))) : with_item(0, cost);
  Value supplies = exchanges ? exchanged(own, exchanges, cost) : with_item(0, own);
  plan_count = 0, payee_count = state.seat_count + 1, compared = payee_count * (1 + by_units);
  EACH(each, costs)
    EACH(supply, supplies) {
      if (!failed()) search(bag_at(each)->fixed, finish(flexible), buyer, bag_at(supply), offers);
    }
  Value found = begin_list(plan_count);
  for (Value at = 0; at < plan_count; at++)
    append(found, make_payment(plans[at].owed, plans[at].purchases));
  sort_payments(found);
  found = intern(found);
  release(mark);
  return found;
}
