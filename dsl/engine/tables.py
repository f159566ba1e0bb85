"""A game as one JSON object. Its keys are the names that the packs give their variables."""

from __future__ import annotations

from collections import defaultdict
from functools import lru_cache
from typing import Any

from wondersmith.dsl import limits
from wondersmith.dsl.engine.machine import Machine
from wondersmith.dsl.engine.runtime.hidden_information import is_hidden
from wondersmith.dsl.engine.runtime.state import State
from wondersmith.dsl.errors import Place, did_you_mean, listing
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.behaviour import Variable
from wondersmith.dsl.program.pieces import Piece, fold
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.program.types import NUMBER, PLAYER, TEXT, TRUTH, Type
from wondersmith.dsl.storage.formats import FORMAT, require_known_format
from wondersmith.dsl.storage.json_text import JsonPath, JsonValueError

_OWN_KEYS = ("format", "packs", "players", "chance", "namesakes", "spent")
#: A variable with a key of a kind with at most so many words lists them all.
_FEW = 8


class Vocabulary:
    """The names by which a table refers to a program's variables and pieces."""

    def __init__(self, program: Program) -> None:
        self.keys: dict[bool, dict[str, Variable]] = {False: {}, True: {}}
        for variable in program.variables:
            keys = self.keys[variable.per_player]
            taken = variable.name in keys or variable.name in _OWN_KEYS
            keys[f"{variable.pack.name}.{variable.name}" if taken else variable.name] = variable
        self.titles: dict[str, list[Piece]] = defaultdict(list)
        for piece in program.everything:
            self.titles[fold(piece.title)].append(piece)

    @staticmethod
    @lru_cache(maxsize=4)
    def of(program: Program) -> Vocabulary:
        return Vocabulary(program)

    def candidates(self, title: str, type: Type, now: dict[str, Any] | None) -> list[Piece]:
        """The pieces of a title, likeliest first: the earliest, or the one that suits `now`."""
        found = [
            piece for piece in self.titles.get(fold(title), ()) if type.accepts(piece.kind.type)
        ]
        if now and len(found) > 1:
            found.sort(key=lambda p: any(now.get(key, p[key]) != p[key] for key in p.kind.known_by))
        return found


def _now(variable: Variable, table: dict[str, Any]) -> dict[str, Any] | None:
    """What a player holds in secret is of the present, so the table's own values say which."""
    return table if variable.seen_by == "owner" and not variable.keyed else None


def _dotted(path: JsonPath) -> str:
    return ".".join(map(str, path))


def write(machine: Machine, state: State, viewer: int | None = None) -> dict[str, Any]:
    return _Writer(machine, state, viewer).table


class _Writer:
    def __init__(self, machine: Machine, state: State, viewer: int | None) -> None:
        self.machine, self.state = machine, state
        self.confidants = (
            None if viewer is None else machine.ask(state.scratch(), "confidants", viewer)
        )
        self.words = Vocabulary.of(machine.program)
        self.namesakes: dict[str, int] = {}
        packs = dict.fromkeys(pack.reference for pack in machine.program.targets)
        self.table: dict[str, Any] = {"format": FORMAT, "packs": list(packs)}
        self.table |= self._owned(None, ())
        self.table["players"] = [self._owned(seat, ("players", seat)) for seat in state.seats]
        if self.namesakes:
            self.table["namesakes"] = self.namesakes
        if viewer is None:
            self.table["chance"] = {"seed": state.seed, "draws": dict(state.draws)}

    def _owned(self, seat: int | None, path: JsonPath) -> dict[str, Any]:
        written: dict[str, Any] = {}
        for key, variable in self.words.keys[seat is not None].items():
            value = self.state.values[self.machine.layout.variables[variable] + (seat or 0)]
            hidden = self.confidants is not None and is_hidden(variable, seat, self.confidants)
            if hidden and not variable.pile:
                continue
            if variable.keyed:
                if entries := self._keyed(variable, value, (*path, key), hidden):
                    written[key] = entries
            elif variable.numbered_in and not hidden:
                numbers = [piece.number for piece in value]
                written[key] = len(numbers) if numbers == [*range(1, len(numbers) + 1)] else numbers
            elif value != variable.start or not variable.private:
                written[key] = self._value(variable, variable.type, value, (*path, key), hidden)
        if spent := sorted(use.label for holder, use in self.state.spent if holder == seat):
            written["spent"] = spent
        return written

    def _keyed(self, variable: Variable, held: dict[Any, Any], path: JsonPath, hidden: bool) -> Any:
        keys = variable.parameters[variable.per_player :]
        held = {key: value for key, value in held.items() if value != variable.start}
        kind = keys[0].type.kind
        if (
            len(keys) == 1
            and kind
            and kind.word
            and len(kind.pieces) <= _FEW
            and not variable.private
        ):
            held = dict.fromkeys(kind.pieces, variable.start) | held
        written: dict[str, Any] = {}
        for key, value in held.items():
            *outer, last = names = [
                str(plain.to_json(k)) for k in (key if len(keys) > 1 else [key])
            ]
            into = written
            for name in outer:
                into = into.setdefault(name, {})
            into[last] = self._value(variable, variable.type, value, (*path, *names), hidden)
        return written

    def _value(
        self, variable: Variable, type: Type, value: Any, path: JsonPath, hidden: bool
    ) -> Any:
        if isinstance(value, tuple):
            items = enumerate(value)
            return [self._value(variable, type.element, v, (*path, at), hidden) for at, v in items]
        if hidden:
            return None
        if isinstance(value, Piece):
            candidates = self.words.candidates(value.title, type, _now(variable, self.table))
            if value in candidates[1:]:
                self.namesakes[_dotted(path)] = candidates.index(value)
        return plain.to_json(value)


def read(machine: Machine, table: Any) -> State:
    """Raises JsonValueError, with the path of the faulty value."""
    return _Reader(machine, expect(table, dict, (), "a table, in { }")).state


def expect(value: Any, type_: type, path: JsonPath, what: str) -> Any:
    if type_ is int and isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is not type_:
        found = {dict: "an object", list: "a list", type(None): "null"}.get(
            type(value), repr(value)
        )
        raise JsonValueError(path, f"This should be {what}, but it is {found[:60]}.")
    if isinstance(value, int) and abs(value) > limits.NUMBER and path[-1:] != ("seed",):
        raise JsonValueError(path, f"This is past the limit of {limits.NUMBER:,}.", "limit")
    return value


class _Reader:
    def __init__(self, machine: Machine, table: dict[str, Any]) -> None:
        self.machine, self.table = machine, table
        self.words = Vocabulary.of(machine.program)
        require_known_format(table.get("format", FORMAT), Place(""))
        self.namesakes = expect(table.get("namesakes", {}), dict, ("namesakes",), "an object")
        players = expect(table.get("players"), list, ("players",), "a list of the players")
        self.state = self._blank(len(players))
        self._owned(None, table, ())
        for seat, player in enumerate(players):
            self._owned(
                seat, expect(player, dict, ("players", seat), "a player"), ("players", seat)
            )
        self._chance(expect(table.get("chance", {}), dict, ("chance",), "an object"))
        machine.amendments.rebuild(self.state)

    def _blank(self, seats: int) -> State:
        blanks = [self.machine.blank(count) for count in self.machine.program.player_counts]
        for blank in blanks:
            if len(blank.seats) == seats:
                return blank
        allowed = listing((len(blank.seats) for blank in blanks), "or")
        raise JsonValueError(("players",), f"This game has {allowed} seats, not {seats}.")

    def _chance(self, chance: dict[str, Any]) -> None:
        self.state.seed = expect(chance.get("seed", 0), int, ("chance", "seed"), "a number")
        path = "chance", "draws"
        draws = expect(chance.get("draws", {}), dict, path, "an object").items()
        self.state.draws = {k: expect(n, int, (*path, k), "a number") for k, n in draws}

    def _owned(self, seat: int | None, written: dict[str, Any], path: JsonPath) -> None:
        keys = self.words.keys[seat is not None]
        for key in written:
            if key not in keys and key not in (_OWN_KEYS if seat is None else ("spent",)):
                hint = did_you_mean(key, [*keys, *_OWN_KEYS]) or f" There are: {', '.join(keys)}."
                raise JsonValueError((*path, key), f"These packs have no such key.{hint}")
        # A pile that is numbered inside another variable comes after that one.
        for key, variable in sorted(keys.items(), key=lambda each: bool(each[1].numbered_in)):
            if key in written:
                slot = self.machine.layout.variables[variable] + (seat or 0)
                self.state.values[slot] = self._variable(variable, seat, written[key], (*path, key))
        allowances = {allowance.label: allowance for allowance in self.machine.program.allowances}
        for at, label in enumerate(
            expect(written.get("spent", []), list, (*path, "spent"), "a list")
        ):
            if expect(label, str, (*path, "spent", at), "a name") not in allowances:
                message = f"'{label}' has no 'once per'.{did_you_mean(label, allowances)}"
                raise JsonValueError((*path, "spent", at), message)
            self.state.spent |= {(seat, allowances[label])}

    def _variable(self, variable: Variable, seat: int | None, written: Any, path: JsonPath) -> Any:
        if variable.keyed:
            types = [key.type for key in variable.parameters[variable.per_player :]]
            entries = self._entries(variable, types, written, path)
            return {keys if len(keys) > 1 else keys[0]: value for keys, value in entries}
        if variable.numbered_in:
            whole = self.state.values[
                self.machine.layout.variables[variable.numbered_in] + (seat or 0)
            ]
            parts = (
                [part for part in whole.parts if variable.type.element.accepts(part.kind.type)]
                if whole
                else []
            )
            return _numbered(parts, whole, written, path)
        return self._value(variable, variable.type, written, path)

    def _entries(
        self, variable: Variable, types: list[Type], written: Any, path: JsonPath
    ) -> list[tuple[tuple[Any, ...], Any]]:
        if not types:
            return [((), self._value(variable, variable.type, written, path))]
        entries = []
        for name, inner in expect(written, dict, path, "an object").items():
            literals = {"True": True, "False": False, "None": None}
            key = (
                int(name) if name.lstrip("-").isdecimal() and types[0] in (NUMBER, PLAYER) else name
            )
            key = self._value(
                variable,
                types[0],
                key if types[0] is TEXT else literals.get(name, key),
                (*path, name),
            )
            deeper = self._entries(variable, types[1:], inner, (*path, name))
            entries += [((key, *keys), value) for keys, value in deeper]
        return entries

    def _value(self, variable: Variable, type: Type, written: Any, path: JsonPath) -> Any:
        if type.name == "list":
            items = expect(written, list, path, "a list, in [ ]")
            if len(items) > limits.PIECES:
                raise JsonValueError(path, f"This is longer than {limits.PIECES:,} items.", "limit")
            if variable.pile and None in items:
                raise JsonValueError((*path, items.index(None)), "A pile cannot hold null.")
            return tuple(
                self._value(variable, type.element, v, (*path, i)) for i, v in enumerate(items)
            )
        if type in (NUMBER, TRUTH, TEXT):
            simple = {NUMBER: (int, "a whole number"), TRUTH: (bool, "true or false")}
            kind, what = simple.get(type, (str, "text"))
            return expect(written, kind, path, what)
        if written is None:
            return None
        if type is PLAYER:
            if expect(written, int, path, "a seat's number") not in self.state.seats:
                raise JsonValueError(path, f"There is no seat {written}.")
            return int(written)
        return self._piece(
            variable, type, expect(written, str, path, f"the name of {type.in_words()}"), path
        )

    def _piece(self, variable: Variable, type: Type, title: str, path: JsonPath) -> Piece:
        candidates = self.words.candidates(title, type, _now(variable, self.table))
        if not candidates:
            every = (piece for pieces in self.words.titles.values() for piece in pieces)
            hint = did_you_mean(title, [p.title for p in every if type.accepts(p.kind.type)])
            raise JsonValueError(path, f"There is no {type} '{title}'.{hint}", "unknown-piece")
        which = self.namesakes.get(_dotted(path), 0)
        return candidates[which if which in range(len(candidates)) else 0]


def _numbered(parts: list[Piece], whole: Piece | None, written: Any, path: JsonPath) -> Any:
    """A count stands for the first so many; a list names each."""
    if isinstance(written, list):
        numbers = [expect(n, int, (*path, at), "a whole number") for at, n in enumerate(written)]
    else:
        count = expect(written, int, path, "a number or a list of numbers")
        numbers = [*range(1, count + 1)] if 0 <= count <= len(parts) else [count]
    if len(set(numbers)) < len(numbers) or not all(1 <= n <= len(parts) for n in numbers):
        has = f"'{whole.title}' has {len(parts)}" if whole else "Nothing that has these is given"
        raise JsonValueError(path, f"{has}, each counted once, so {written} cannot be right.")
    return tuple(parts[number - 1] for number in numbers)
