// Payments as values: the class Payment of payments/solver.py.
#include "runtime.h"

Value free_payment, only_free;

Value make_payment(const Value owed[MOST_SEATS + 1], Value purchases) {
  Value amounts[2 * (MOST_SEATS + 1)], length = 0;
  int64_t total = 0;
  for (Value payee = 0; payee <= state.seat_count; payee++) {
    if (owed[payee] <= 0) continue;
    amounts[length++] = payee, amounts[length++] = owed[payee];
    total += owed[payee];
  }
  return intern_words((Value[]){bounded(total), intern_words(amounts, length), intern(purchases)},
                      3);
}

static Value turn_all(Payment *payment, Value seats) {
  Value owed[MOST_SEATS + 1] = {0}, purchases = begin_list(count(payment->purchases));
  EACH_UNIT(sum, payment->amounts) owed[turn(sum[0], seats)] = sum[1];
  EACH(each, payment->purchases)
    append(purchases, PURCHASE(turn(SELLER_OF(each), seats), UNIT_OF(each)));
  return make_payment(owed, sorted(purchases));
}

Value turned(Value payment, Value seats) {
  RETURN_REMEMBERED(OF_TURNING, payment, seats, turn_all(payment_at(payment), seats));
}

EXPORT from_seat(Value payment, Value player) { return turned(payment, player - 1); }

EXPORT paid(Value payment, Value payee) { return look_up(payment_at(payment)->amounts, payee, 0); }

static Value sum_purchases(Payment *payment, Value seller) {
  Value goods = 0;
  EACH(each, payment->purchases)
    if (SELLER_OF(each) == seller) goods = bag_plus(goods, bag(UNIT_OF(each)));
  return goods;
}

EXPORT bought(Value payment, Value seller) {
  RETURN_REMEMBERED(OF_BOUGHT, payment, seller, sum_purchases(payment_at(payment), seller));
}

static Value list_payees(Payment *payment) {
  Value named = 0, found = begin_list(MOST_SEATS);
  EACH_UNIT(sum, payment->amounts) named |= 1 << sum[0];
  EACH(each, payment->purchases) named |= 1 << SELLER_OF(each);
  EACH_PLAYER(player)
    if (named >> player & 1) append(found, player);
  return intern(found);
}

EXPORT payees(Value payment) {
  RETURN_REMEMBERED(OF_PAYEES, payment, 0, list_payees(payment_at(payment)));
}

// Cheaper payments come first, then those that buy less.
static bool ranks_before(Value first, Value second) {
  Payment *a = payment_at(first), *b = payment_at(second);
  if (a->total != b->total) return a->total < b->total;
  if (a->amounts != b->amounts) return compare_lists(a->amounts, b->amounts) < 0;
  if (count(a->purchases) != count(b->purchases)) return count(a->purchases) < count(b->purchases);
  return compare_lists(a->purchases, b->purchases) < 0;
}

void sort_payments(Value payments) { sort(items(payments), count(payments), ranks_before); }

static bool is_beaten(Value payment, Value others) {
  EACH(other, others) {
    bool beats = true;
    EACH_UNIT(sum, payment_at(other)->amounts) beats &= sum[1] <= paid(payment, sum[0]);
    if (beats) return true;
  }
  return false;
}

// It sorts `payments` in place.
Value unbeaten(Value payments) {
  sort_payments(payments);
  Value kept = begin_list(count(payments));
  EACH(payment, payments)
    if (!is_beaten(payment, kept)) append(kept, payment);
  return finish(kept);
}
