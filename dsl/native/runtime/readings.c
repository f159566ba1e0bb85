// Reads what the packs declare about a seat, and what has changed in that: quantities.py.
#include "runtime.h"

// A reading is a list: the seat's pieces in play, then the value of each Column.
Value read_seat(Value player) {
  Value reading = begin_list(1 + count(program.columns));
  append(reading, state.in_play[player]);
  EACH(each, program.columns) {
    Column *column = AT(Column, each);
    append(reading, column->function ? call1(column->function, player)
                                     : WORD(of_player(column->address, player)));
  }
  return reading;
}

// How many of some pieces count as each label.
Value count_labels(Value pieces) {
  Value counts = make_list(count(program.labels));
  for (Value at = 0; at < count(counts); at++) items(counts)[at] = 0;
  EACH(piece, pieces)
    EACH(label, piece_of(piece)->labels) items(counts)[label]++;
  return counts;
}

INLINE Value part_of_bag(Value bag, Value part) {
  if (!bag) return 0;
  RETURN_REMEMBERED(OF_PART, bag, part, part ? amount(bag, part) : bag_size(bag));
}

INLINE Quantity of_label(Value label) { return (Quantity){0, label, items(program.labels)[label]}; }

// A label, by its number; a column; or one piece's part of a column.
Value quantity_in(const Reading *reading, Quantity quantity) {
  if (!quantity.column) return items(reading->labels)[quantity.part];
  Value value = items(reading->values)[quantity.column];
  switch (AT(Column, items(program.columns)[quantity.column - 1])->kind) {
    case BAG_COLUMN:
      return part_of_bag(value, quantity.part);
    case KEYED_COLUMN:
      return look_up(value, quantity.part, 0);
    default:
      return value;
  }
}

// Each part of a bag that differs, followed by the change. The part 0 is its size.
static Value list_bag_changes(Value before, Value after) {
  Value had = units(before), has = units(after), parts = distinct(join(with_item(has, 0), had));
  Value changes = begin_list(2 * count(parts));
  EACH(part, parts) {
    Value change = part_of_bag(after, part) - part_of_bag(before, part);
    if (change) append(changes, part), append(changes, change);
  }
  return intern(changes);
}

static Value bag_changes(Value before, Value after) {
  RETURN_REMEMBERED(OF_CHANGES, before, after, list_bag_changes(before, after));
}

// Likewise for numbers by a word.
static Value keyed_changes(Value before, Value after) {
  Value changes = begin_list(count(before) + count(after));
  EACH_UNIT(entry, after) {
    Value change = entry[1] - look_up(before, entry[0], 0);
    if (entry[0] && change) append(changes, entry[0]), append(changes, change);
  }
  return changes;
}

// Notes each quantity that differs, given the pieces that have entered play in between.
void note_changes(const Reading *before, const Reading *after, Value entered, Noter note) {
  if (count(entered) == 1) {
    EACH(label, piece_of(items(entered)[0])->labels) note(of_label(label), 1);
  } else if (entered) {
    Value labels = count_labels(entered);
    for (Value label = 0; label < count(labels); label++)
      if (items(labels)[label]) note(of_label(label), items(labels)[label]);
  }
  for (Value at = 1; at <= count(program.columns); at++) {
    Value old = items(before->values)[at], new = items(after->values)[at];
    if (old == new) continue;
    const Column *column = AT(Column, items(program.columns)[at - 1]);
    if (column->kind == NUMBER_COLUMN) {
      note((Quantity){at, 0, column->symbol}, new - old);
      continue;
    }
    Value changes = column->kind == BAG_COLUMN ? bag_changes(old, new) : keyed_changes(old, new);
    EACH_UNIT(change, changes) {
      Hash symbol = joined_symbol(column->symbol, change[0] ? piece_of(change[0])->symbol : 0);
      note((Quantity){at, change[0], symbol}, change[1]);
    }
  }
}

// The table's counters, such as a round and the turn within it. There are two at most.
void read_clock(Value clock[2]) {
  for (Value at = 0; at < 2; at++)
    clock[at] = at < count(program.clock) ? WORD(items(program.clock)[at]) : 0;
}
