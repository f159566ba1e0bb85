"""Hands a batch to the runtime, and reads its results back."""

from collections.abc import Callable, Sequence
from threading import Event
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from wondersmith.dsl.engine.playouts.batch import (
    GUMBEL,
    Batch,
    Fault,
    Integers,
    Log,
    Numbering,
    Policy,
    Results,
    Weights,
)
from wondersmith.dsl.engine.quantities import Quantities
from wondersmith.dsl.engine.runtime.values import sentence
from wondersmith.dsl.errors import fault
from wondersmith.dsl.native.image import Reader
from wondersmith.dsl.native.module import Module
from wondersmith.dsl.native.shared import STRUCTURES, C
from wondersmith.dsl.program.effort import TooLargeError
from wondersmith.dsl.program.program import Program

_BATCH, _OUTCOME, _STREAM = (STRUCTURES[name] for name in ("Batch", "Outcome", "Stream"))
#: The words that each stream of a log may take.
_STREAMS = {"keys": 1 << 18, "features": 1 << 22, "ends": 1 << 19, "decisions": 1 << 18}
_VALUE_BITS = 12


class Host(Protocol):
    memory: Integers

    def call(self, name: str, *values: int) -> bool: ...


class Player:
    """One copy of the runtime, with a program loaded."""

    def __init__(
        self, program: Program, module: Module, start: Callable[[Callable[[int, int], int]], Host]
    ) -> None:
        self._program, self._formats = program, module.formats
        self._host = start(self._format)
        self._memory = self._host.memory
        self._reader = Reader(self._memory, Numbering.of(program))
        self._weights: Weights | None = None
        self._free = 0
        self._write(C.INTERNED, module.constants)
        self._write(C.RECORDS, module.records)
        self._host.call("load", module.program)

    def _write(self, address: int, words: ArrayLike) -> Integers:
        flat = np.ravel(words)
        place = self._memory[address // 4 : address // 4 + len(flat)]
        place[:] = flat
        return place

    def _format(self, site: int, values: int) -> int:
        """A list of a text's bytes, at the end of the batch's region; or 0, after a fault."""
        parts = map(self._reader.value, self._reader.items(values), self._formats[site])
        try:
            text = sentence(*parts).encode()
        except TooLargeError:
            self._write(
                C.REGISTERS + STRUCTURES["Registers"].offset("steps"), [-1, -1, C.RULE_FAULT]
            )
            return 0
        self._write(C.TEXT, [len(text), *text])
        return int(C.TEXT)

    def _place(self, words: int, content: ArrayLike | None = None) -> int:
        """The address of so many words of the batch's region."""
        address, self._free = self._free, self._free + 8 * -(-words // 2)
        if self._free > C.TEXT:
            raise fault("limit", "These games are too large for the native engine.")
        if content is not None:
            self._memory[address // 4 : address // 4 + words] = content
        return address

    def _array(self, content: ArrayLike) -> int:
        flat = np.ravel(content)
        return self._place(len(flat), flat)

    def play(self, batch: Batch, cancelled: Event | None = None) -> Results:
        results = Results.empty(self._program, batch)
        self._free = C.BATCH + 8 * _BATCH.words
        if batch.weights is not self._weights:
            self._set_weights(batch.weights)
        fields = self._fields(batch, results)
        record = self._write(C.BATCH, _BATCH.pack(**fields))
        outcomes = self._view(
            fields["outcomes"], len(batch), batch.arm_count, fields["outcome_words"]
        )
        faults, notes = (outcomes[:, 0, _OUTCOME.places[name]] for name in ("fault", "note"))
        done = 0
        while done < len(batch) and (not done or faults[done - 1] != Fault.LIMIT):
            if cancelled and cancelled.is_set():
                break
            if not self._host.call("play"):
                self._host.call("recover")
            first, done = done, int(record[_BATCH.places["next"]])
            for game in first + np.flatnonzero(notes[first:done] * (faults[first:done] == 0)):
                results.notes[int(game)] = self._reader.text(int(notes[game]))
            if "keys" in fields:
                results.logs.append(self._take_log([fields[name] for name in _STREAMS]))
        self._read(outcomes, fields, results)
        return results.cut(done)

    def _set_weights(self, weights: Weights) -> None:
        start, self._weights = self._free, None
        keys, values = self._array(weights.keys.view(np.int32)), self._array(weights.values)
        if not self._host.call("set_weights", keys, values, len(weights)):
            raise fault("limit", "The bot has learnt more than the native engine can hold.")
        self._free, self._weights = start, weights

    def _fields(self, batch: Batch, results: Results) -> dict[str, int]:
        """Lays out the batch's arrays, and gives the fields of its record."""
        parts = results.points, results.boards, results.in_play
        words = _OUTCOME.words + sum(each[0, 0].size for each in parts)
        sides = Quantities.of(self._program).sides(batch.players)
        arms = np.zeros(len(batch), np.int32) if batch.arms is None else batch.arms
        fields = {
            "players": batch.players,
            "games": len(batch),
            "arm_count": batch.arm_count,
            "order_count": batch.order_count,
            "rounds": batch.rounds,
            "watch": batch.watch,
            "strangers": batch.strangers,
            "unnamed_boards": batch.unnamed_boards,
            "contenders": sum(1 << seat for side in sides for seat in side),
            "bots": self._array([batch.bot_at(seat) for seat in range(C.MOST_SEATS)]),
            "mixed_bots": len({*batch.bots}) > 1,
            "seeds": self._array(np.ascontiguousarray(batch.seeds).view(np.int32)),
            "orders": 0 if batch.orders is None else self._array(batch.orders),
            "arms": self._array(arms),
            "outcomes": self._place(len(batch) * batch.arm_count * words, 0),
            "outcome_words": words,
            "deeds": self._place(results.deeds.size // 2 * 3, 0),
            "fired": self._place(results.fired.size, 0),
        }
        if Policy.EXPLORING in batch.bots:
            fields["gumbel"] = self._array(GUMBEL)
            for name, room in _STREAMS.items():
                fields[name] = self._array(_STREAM.pack(start=self._place(room), room=room))
        return fields

    def _view(self, address: int, *shape: int) -> Integers:
        return self._memory[address // 4 :][: np.prod(shape)].reshape(shape)

    def _take_log(self, addresses: Sequence[int]) -> Log:
        streams = [self._view(address, _STREAM.words) for address in addresses]
        keys, features, ends, decisions = (self._view(*each[:2]).copy() for each in streams)
        for each in streams:
            each[_STREAM.places["used"]] = 0
        values = features << (32 - _VALUE_BITS) >> (32 - _VALUE_BITS)
        columns = features >> _VALUE_BITS
        return Log(keys.view(np.uint32), columns, values, ends, decisions.reshape(-1, 4))

    def _read(self, outcomes: Integers, fields: dict[str, int], results: Results) -> None:
        places, at = _OUTCOME.places, _OUTCOME.words
        results.faults[:] = outcomes[:, 0, places["fault"]]
        results.winners[:] = outcomes[:, :, places["winners"]]
        results.turns[:] = outcomes[:, :, places["turns"]]
        results.digests[:] = outcomes[:, :, places["digest"]]
        results.holders[:] = outcomes[:, :, places["holders"] :][:, :, : fields["order_count"]] - 1
        for part in (results.points, results.boards, results.in_play):
            part[:] = outcomes[:, :, at : (at := at + part[0, 0].size)].reshape(part.shape)
        results.deeds[:] = self._view(fields["deeds"], *results.deeds.shape[:2], 3)[:, :, :2]
        results.fired[:] = self._view(fields["fired"], len(results.fired))
