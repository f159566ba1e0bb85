// Counted pieces with alternatives: program/bags.py. Pieces are numbered in the order of their
// serials, so comparing Units word by word gives Python's order.
#include "runtime.h"

#define ENDLESS program.most_units

static bool units_before(Value a, Value b) { return compare_lists(a, b) < 0; }

static bool choice_before(Value a, Value b) {
  for (Value at = 0; a != b && at < smaller(count(a), count(b)); at++)
    if (items(a)[at] != items(b)[at]) return units_before(items(a)[at], items(b)[at]);
  return count(a) < count(b);
}

Value make_bag(Value fixed, Value choices) {
  EACH_UNIT(unit, fixed)
    if (unit[1] > ENDLESS) return fail(RULE_FAULT);
  if (count(choices) > ENDLESS) return fail(RULE_FAULT);
  spend_work(1 + (count(fixed) + count(choices)) / 8);
  if (count(choices) > 1) {
    choices = prefixed(0, 0, choices);
    sort(items(choices), count(choices), choice_before);
  }
  return fixed || choices ? intern_words((Value[]){intern(fixed), intern(choices)}, 2) : 0;
}

static void append_unit(Value units, Value piece, Value n) {
  append(units, piece), append(units, n);
}

// Interns a list that is the last thing in the arena, and frees it there.
static Value settle(Value list) {
  Value interned = intern(list);
  release(list);
  return interned;
}

Value merge(Value first, Value second) {
  Value both = begin_list(count(first) + count(second));
  Value *a = items(first), *a_end = a + count(first), *b = items(second),
        *b_end = b + count(second);
  while (a < a_end || b < b_end) {
    if (b == b_end || (a < a_end && a[0] < b[0]))
      append_unit(both, a[0], a[1]), a += 2;
    else if (a == a_end || b[0] < a[0])
      append_unit(both, b[0], b[1]), b += 2;
    else
      append_unit(both, a[0], a[1] == ENDLESS || b[1] == ENDLESS ? ENDLESS : a[1] + b[1]), a += 2,
          b += 2;
  }
  spend_work(1 + count(both) / 16);
  return settle(both);
}

Value count_of(Value units, Value piece) { return look_up(units, piece, 0); }

Value subtract(Value units, Value taken) {
  Value left = begin_list(count(units));
  EACH_UNIT(unit, units) {
    Value out = count_of(taken, unit[0]);
    if (unit[1] > out) append_unit(left, unit[0], unit[1] == ENDLESS ? ENDLESS : unit[1] - out);
  }
  spend_work(1 + count(units) / 16);
  return settle(left);
}

EXPORT bag(Value piece) {
  if (!piece) return 0;
  RETURN_REMEMBERED(OF_PIECE, piece, 0, make_bag(intern_words((Value[]){piece, 1}, 2), 0));
}

EXPORT bags(Value pieces) {
  Value list = begin_list(count(pieces));
  EACH(piece, pieces) append(list, bag(piece));
  return finish(list);
}

static Value add(Bag *a, Bag *b) {
  Value choices = prefixed(items(a->choices), count(a->choices), b->choices);
  return make_bag(merge(a->fixed, b->fixed), finish(choices));
}

EXPORT bag_plus(Value first, Value second) {
  if (!first || !second) return first | second;
  RETURN_REMEMBERED(OF_SUM, first, second, add(bag_at(first), bag_at(second)));
}

static Value repeat(Bag *bag, int64_t factor) {
  if (factor * count(bag->choices) > ENDLESS) return fail(RULE_FAULT);
  Value fixed = begin_list(count(bag->fixed)), choices = begin_list(factor * count(bag->choices));
  EACH_UNIT(unit, bag->fixed) {
    if (unit[1] != ENDLESS && unit[1] * factor > ENDLESS) return fail(RULE_FAULT);
    append_unit(fixed, unit[0], unit[1] == ENDLESS ? ENDLESS : unit[1] * factor);
  }
  EACH(choice, bag->choices)
    for (Value n = 0; n < factor; n++) append(choices, choice);
  return make_bag(finish(fixed), finish(choices));
}

EXPORT bag_times(Value bag, Value factor) {
  if (factor <= 0) return 0;
  RETURN_REMEMBERED(OF_MULTIPLE, bag, factor, repeat(bag_at(bag), factor));
}

static bool are_too_many(int64_t combinations) {
  if (combinations > program.most_combinations) fail(RULE_FAULT);
  return failed();
}

static Value in_order(Value all_units) {
  Value each_once = prefixed(0, 0, distinct(all_units));
  sort(items(each_once), count(each_once), units_before);
  return each_once;
}

// The Units of each way to settle the alternatives.
static Value settlements(Bag *bag) {
  Value settled = with_item(0, bag->fixed);
  EACH(choice, bag->choices) {
    if (are_too_many((int64_t)count(settled) * count(choice))) return 0;
    Value more = begin_list(count(settled) * count(choice));
    EACH(so_far, settled)
      EACH(option, choice) append(more, merge(so_far, option));
    settled = distinct(more);
  }
  return settled;
}

static Value list_outcomes(Bag *bag) {
  Value found = in_order(settlements(bag));
  for (Value at = 0; at < count(found); at++) items(found)[at] = make_bag(items(found)[at], 0);
  return intern(found);
}

EXPORT outcomes(Value bag) { RETURN_REMEMBERED(OF_OUTCOMES, bag, 0, list_outcomes(bag_at(bag))); }

static Value any_one(Value all_units) {
  Value choice = in_order(all_units);
  if (count(choice) > 1) return make_bag(0, with_item(0, intern(choice)));
  return count(choice) ? make_bag(items(choice)[0], 0) : 0;
}

static Value alternatives(Value options) {
  Value total = 0;
  EACH(option, options) {
    spend_work(count(outcomes(option)));
    if (failed()) return 0;
    total += count(outcomes(option));
  }
  Value found = begin_list(total);
  EACH(option, options) {
    Value ways = outcomes(option);
    EACH(outcome, ways)
      if (count(found) < total) append(found, bag_at(outcome)->fixed);
  }
  return any_one(found);
}

EXPORT one_of(Value options) {
  Value key = intern(options);
  RETURN_REMEMBERED(OF_ALTERNATIVES, key, 0, alternatives(key));
}

// Every way of taking out as much of `other` as is there.
static Value take_out(Bag *bag, Bag *other) {
  Value rests = settlements(bag);
  for (Value at = 0; at < count(rests); at++)
    items(rests)[at] = subtract(items(rests)[at], other->fixed);
  EACH(choice, other->choices) {
    rests = distinct(rests);
    spend_work(smaller(program.most_work, (int64_t)count(rests) * count(choice) / 8));
    if (are_too_many(count(rests))) return 0;
    Value less = begin_list(count(rests) * count(choice));
    EACH(rest, rests) {
      Value before = count(less);
      EACH(option, choice) {
        Value left = subtract(rest, option);
        if (left != rest) append(less, left);
      }
      if (count(less) == before) append(less, rest);
    }
    rests = less;
  }
  return are_too_many(count(distinct(rests))) ? 0 : any_one(rests);
}

bool is_one_of(Value choice) {
  EACH(option, choice)
    if (count(option) != 2 || items(option)[1] != 1) return false;
  return true;
}

// Whether the units of a choice are shown nowhere in a bag but in copies of that choice.
static bool stands_apart(Value choice, Value bag) {
  Value copies = 0;
  EACH(each, bag_at(bag)->choices) copies += each == choice;
  EACH(option, choice)
    if (amount(bag, items(option)[0]) != copies) return false;
  return true;
}

static Value difference(Value bag, Value other) {
  Value mine = bag_at(bag)->choices, theirs = bag_at(other)->choices, kinds = distinct(theirs);
  Value shared = begin_list(count(mine));
  EACH(choice, kinds) {
    if (!is_one_of(choice) || !stands_apart(choice, bag) || !stands_apart(choice, other)) continue;
    EACH(each, mine)
      if (each == choice) append(shared, choice);
  }
  Value fewer = make_bag(bag_at(bag)->fixed, without(mine, finish(shared)));
  Value rest = make_bag(bag_at(other)->fixed, without(theirs, finish(shared)));
  return bag_plus(take_out(bag_at(fewer), bag_at(rest)),
                  make_bag(0, without(finish(shared), theirs)));
}

EXPORT bag_minus(Value bag, Value other) {
  RETURN_REMEMBERED(OF_DIFFERENCE, bag, other, difference(bag, other));
}

EXPORT certain(Value bag) { return bag_at(bag)->choices ? make_bag(bag_at(bag)->fixed, 0) : bag; }

static Value list_units(Bag *bag) {
  Value shown = bag->fixed;
  EACH(choice, bag->choices)
    EACH(option, choice)
      if (!failed()) shown = merge(shown, option);
  Value pieces = begin_list(count(shown) / 2);
  EACH_UNIT(unit, shown) append(pieces, unit[0]);
  return intern(pieces);
}

EXPORT units(Value bag) { RETURN_REMEMBERED(OF_UNITS, bag, 0, list_units(bag_at(bag))); }

static Value without_end(Value pieces) {
  Value fixed = begin_list(2 * count(pieces));
  EACH(piece, pieces) append_unit(fixed, piece, ENDLESS);
  return make_bag(finish(fixed), 0);
}

EXPORT endless(Value bag) { RETURN_REMEMBERED(OF_ENDLESS, bag, 0, without_end(units(bag))); }

EXPORT amount(Value bag, Value piece) {
  int64_t shown = count_of(bag_at(bag)->fixed, piece);
  EACH(choice, bag_at(bag)->choices) {
    if (failed()) return 0;
    spend_work(count(choice) / 8 + (count(bag_at(bag)->choices) > 8));
    EACH(option, choice) shown += count_of(option, piece);
  }
  return bounded(shown);
}

static Value size_of(Value units) {
  Value size = 0;
  EACH_UNIT(unit, units) size += unit[1];
  return size;
}

EXPORT bag_size(Value bag) {
  int64_t size = size_of(bag_at(bag)->fixed);
  EACH(choice, bag_at(bag)->choices) {
    if (failed()) return 0;
    spend_work(count(choice) / 8 + (count(bag_at(bag)->choices) > 8));
    Value largest = 0;
    EACH(option, choice) largest = larger(largest, size_of(option));
    size += largest;
  }
  return bounded(size);
}
