"""Pairs a sheet's rows with a pack's blocks, and says how each pair differs."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any, Literal

from wondersmith.dsl.program import plain
from wondersmith.dsl.program.pieces import Field, Piece
from wondersmith.editor.sheets.entries import VERBS, Entry, holders
from wondersmith.editor.sheets.values import as_name, name_key, tidy, to_cell

Outcome = Literal["added", "changed", "deleted", "unchanged", "not in the sheet"]


@dataclass(eq=False)
class Change:
    """What becomes of one block of the pack."""

    outcome: Outcome
    old: Entry | None
    new: Entry | None
    #: Each difference in words: "cost: wood → 2 wood".
    details: tuple[str, ...] = ()
    #: What the piece no longer has: "its cost", "stage 3".
    losses: tuple[str, ...] = ()
    #: Another pack's piece, that this is the first to change or remove.
    overrides: Piece | None = None

    @property
    def entry(self) -> Entry:
        entry = self.new or self.old
        assert entry
        return entry

    @property
    def is_loss(self) -> bool:
        """Whether something is replaced or taken away."""
        return bool(self.overrides or self.losses) or self.outcome == "deleted"

    @property
    def could_be_new(self) -> bool:
        """Whether its row says enough to define a piece, were it given another name."""
        required = {key for key, field in self.entry.kind.fields.items() if field.required}
        said = self.entry.cells.get("kind", self.entry.row).text.lower()
        return not said.startswith(VERBS) and bool(required) and required <= self.entry.cells.keys()

    @property
    def subject(self) -> str:
        verb = {"change": "change of ", "remove": "removal of ", "": ""}[self.entry.verb]
        return f"{verb}{self.entry.kind.name} '{self.entry.title}'"

    def __str__(self) -> str:
        if self.outcome == "not in the sheet":
            return f"Kept {self.subject}, which is not in the sheet"
        details = f": {'; '.join(self.details)}" if self.details else ""
        if self.overrides:
            verb = "Removed" if self.entry.verb == "remove" else "Replaced"
            return f"{verb} {whose(self.overrides)}{details}"
        return f"{self.outcome.capitalize()} {self.subject}{details}"

    def to_json(self) -> dict[str, object]:
        kind = f"{self.entry.verb} {self.entry.kind.name}".strip()
        named = {"kind": kind, "name": self.entry.title}
        taken = {
            "losses": list(self.losses),
            "overrides": self.overrides and self.overrides.pack.name,
        }
        return {**named, "outcome": self.outcome, "details": list(self.details), **taken}


def whose(piece: Piece) -> str:
    if piece.pack.built_in:
        return f"the official {piece.title}"
    return f"{piece.title} of '{piece.pack.name}'"


def compare(own: list[Entry], rows: list[Entry], *, prune: bool) -> list[Change]:
    """Pair each row with its block: by identity, or else by title, as when an Age is changed."""
    blocks = set(own)
    firsts = {row.was: row for row in reversed(rows) if row.was in blocks and not row.verb}
    pairs = {row: block for block, row in firsts.items() if block}
    _pair(own, rows, pairs, lambda entry: entry.identity)
    _pair(own, rows, pairs, lambda entry: entry.identity[:3])
    changes = []
    for row in rows:
        if old := pairs.get(row):
            new = updated(old, row)
            details = tuple(differences(old, new))
            lost = tuple(_losses(old, new))
            changes.append(Change("changed" if details else "unchanged", old, new, details, lost))
        else:
            changes.append(_addition(row))
    # A sheet of cards says nothing of wonders.
    sorts, paired = {(row.verb, row.kind) for row in rows}, set(pairs.values())
    missing = (entry for entry in own if entry not in paired and (entry.verb, entry.kind) in sorts)
    return changes + [Change("deleted" if prune else "not in the sheet", e, None) for e in missing]


def _addition(row: Entry) -> Change:
    """A new block. If it is about another pack's piece, what counts is how that comes to differ."""
    if not (row.verb and row.was and row.was.piece):
        return Change("added", None, row)
    if row.verb == "remove":
        return Change("added", None, row, overrides=row.was.piece)
    # What a `change` does not say stays.
    after = updated(row.was, replace(row, name=row.was.name, cells={"name": row.row}))
    if details := tuple(differences(row.was, after)):
        return Change("added", None, row, details, tuple(_losses(row.was, after)), row.was.piece)
    return Change("unchanged", None, row)


def _losses(old: Entry, new: Entry, owner: str = "") -> Iterator[str]:
    """What `old` has that `new` has nothing in place of."""
    for key in old.kind.fields:
        if old.values.get(key) and not new.values.get(key):
            yield f"{owner}{key}"
    words = {effect.split()[0] for effect in new.values.get("effects", [])}
    for effect in old.values.get("effects", []):
        if effect.split()[0] not in words:
            yield f"{owner}'{effect.splitlines()[0]}'"
    for kind, holder in holders(old.kind).items():
        pairs = zip_longest(old.parts_in(holder), new.parts_in(holder))
        for number, (before, after) in enumerate(pairs, 1):
            part = f"{owner}{kind.name} {number}"
            if before:
                yield from _losses(before, after, f"{part} ") if after else [part]


def _pair(
    own: list[Entry], rows: list[Entry], pairs: dict[Entry, Entry], key: Callable[[Entry], Hashable]
) -> None:
    taken, free = set(pairs.values()), defaultdict[Hashable, deque[Entry]](deque)
    for entry in own:
        if entry not in taken:
            free[key(entry)].append(entry)
    for row in rows:
        if row not in pairs and free[key(row)]:
            pairs[row] = free[key(row)].popleft()


def updated(old: Entry, row: Entry) -> Entry:
    """`old` with what the row says. A value that means the same keeps its old spelling."""
    values = {k: v for k, v in old.values.items() if row.cells and k not in row.cells}
    values |= row.values
    for key in values.keys() | old.values.keys():
        field = old.kind.fields.get(key)
        # In a change, an empty value and none at all are different things.
        default = plain.to_json(field.default) if field and not old.verb else None
        new, before = (_meaning(each.get(key, default), field) for each in (values, old.values))
        if new == before or _is_as_exported(old, key, row):
            values.pop(key, None)
            values |= {key: old.values[key]} if key in old.values else {}
    parts: list[Entry] = []
    for holder in holders(old.kind).values():
        olds, news = old.parts_in(holder), row.parts_in(holder)
        merged = (updated(a, b) if a else b for a, b in zip_longest(olds, news) if b)
        parts += merged if news else olds
    same = as_name(tidy(old.name)) == row.name or (row.cells and "name" not in row.cells)
    name = old.name if same or old.verb else row.name
    if old.verb and name_key(old.name) != name_key(row.name):  # It is named by its title.
        values = {k: v for k, v in values.items() if k in old.values or k not in old.kind.titled_by}
    return replace(row, name=name, values=values, parts=parts)


def _is_as_exported(old: Entry, key: str, row: Entry) -> bool:
    """A cell that nobody has touched changes nothing, even if reading it loses something."""
    field, cell = old.kind.fields.get(key), row.cells.get(key)
    if not (cell and field and key in old.values and field.type.element.name == "text"):
        return False
    return cell.text == tidy(str(to_cell(old.values[key], field.type)))


def _meaning(value: Any, field: Field | None) -> object:
    if field is None:
        parts = (re.split(r'("(?:\\.|[^"\\])*")', effect) for effect in value or ())
        return [[p if at % 2 else _squeezed(p) for at, p in enumerate(each)] for each in parts]
    if field.type.name == "bag" and value and not re.search(r"\bor\b", value):
        return sorted(value.split(" + "))
    if field.type.name == "list" and (kind := field.type.element.kind) and value:
        groups = {group.title: [each.title for each in group.members] for group in kind.groups}
        value = [each for name in value for each in groups.get(name, [name])]
    if field.type.element.name == "piece" and value:
        return name_key(str(value))
    return value.strip() if isinstance(value, str) else value


def _squeezed(code: str) -> str:
    return re.sub(r"(?<=\S) +", "", code.lower())


def differences(old: Entry, new: Entry) -> Iterator[str]:
    if old.name != new.name:
        yield f"name: {old.name or 'none'} → {new.name or 'none'}"
    for key in [*old.kind.fields, "effects"]:
        if (key in old.values, old.values.get(key)) != (key in new.values, new.values.get(key)):
            yield f"{key}: {shown(old, key) or 'none'} → {shown(new, key) or 'none'}"
    yield from part_differences(old, new)


def part_differences(old: Entry, new: Entry) -> Iterator[str]:
    for kind, holder in holders(old.kind).items():
        pairs = zip_longest(old.parts_in(holder), new.parts_in(holder))
        for number, (before, after) in enumerate(pairs, 1):
            if before and after:
                yield from (f"{kind.name} {number} {each}" for each in differences(before, after))
            else:
                yield f"{kind.name} {number} {'added' if after else 'deleted'}"


def shown(entry: Entry, key: str) -> str:
    """A value on one line."""
    if key not in entry.values:
        return ""
    field, value = entry.kind.fields.get(key), entry.values[key]
    text = str(to_cell(value, field.type)) if field else ", ".join(value)
    return re.sub(r"\s*\n\s*", " " if field else ": ", text)
