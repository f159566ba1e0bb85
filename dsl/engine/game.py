"""A game in progress."""

from __future__ import annotations

import copy
import random
from collections.abc import Iterator
from typing import Any

from wondersmith.dsl import limits
from wondersmith.dsl.engine import checks, matching, tables
from wondersmith.dsl.engine.compiler.linker import FAILURES
from wondersmith.dsl.engine.machine import Machine
from wondersmith.dsl.engine.moves import Move, Told
from wondersmith.dsl.engine.runtime import hidden_information as secrets
from wondersmith.dsl.engine.runtime import state as slots
from wondersmith.dsl.engine.runtime.flow import push
from wondersmith.dsl.engine.runtime.state import CHOSEN, JOURNAL, PENDING, Option, State, unlink
from wondersmith.dsl.engine.scoring import Score
from wondersmith.dsl.errors import Diagnostic, WondersmithError, fault, listing
from wondersmith.dsl.program.program import Program


class IllegalMoveError(WondersmithError):
    """The move is not among those on offer. The game is as it was."""


class Game:
    """A game, stopped where somebody must decide.

    Without `players` it has the fewest that the packs allow. With `narrate` it keeps its `story`.
    """

    def __init__(
        self, program: Program, players: int | None = None, seed: int = 0, *, narrate: bool = False
    ) -> None:
        players = playable(program, players)
        machine = Machine.of(program)
        state = self._guarded(machine, machine.blank, players)[:]
        state[slots.SEED] = seed
        assert program.setup
        push(state, machine.flow.next_turn)
        push(state, self._guarded(machine, machine.linker.link, program.setup))
        self._begin(machine, state, None, narrate)

    @classmethod
    def from_table(
        cls, program: Program, table: Any, *, narrate: bool = False, resume: bool = True
    ) -> Game:
        """The game that a table describes, at its first decision or, unresumed, as given."""
        program.require_sound()
        machine = Machine.of(program)
        state = cls._guarded(machine, tables.read, machine, table)
        if resume:
            push(state, machine.flow.next_turn)
        game = cls.__new__(cls)
        game._begin(machine, state, table, narrate)
        return game

    def _begin(self, machine: Machine, state: State, table: Any, narrate: bool) -> None:
        self.program = machine.program
        #: The table that the game began from, if it did not begin with the setup.
        self.opening_table = table
        self._machine, self._origin, self._state = machine, state, state[:]
        self._history: Any = ()
        self._failed: dict[int, Option] = {}
        self._state[JOURNAL] = () if narrate else None
        self._guarded(machine, machine.flow.run, self._state)

    @staticmethod
    def _guarded(machine: Machine, function: slots.Function, *arguments: Any) -> Any:
        try:
            return function(*arguments)
        except FAILURES as error:
            raise machine.linker.blame(error) from None

    # How things stand

    @property
    def seats(self) -> int:
        """How many seats the table has, those that no player owns included."""
        return len(self._state[slots.PLAYERS])

    @property
    def players(self) -> int:
        return int(self._state[slots.PLAYER_COUNT])

    @property
    def seed(self) -> int:
        return int(self._origin[slots.SEED])

    @property
    def over(self) -> bool:
        return self._state[PENDING] is None

    @property
    def waiting(self) -> list[int]:
        """The seats that have yet to choose."""
        pending, chosen = self._state[PENDING], self._state[CHOSEN]
        return [seat for seat in pending.options if seat not in chosen] if pending else []

    @property
    def prompt(self) -> str:
        """What the waiting seats are asked."""
        if self.over:
            return ""
        decision = self._state[PENDING].decision
        return str(decision.says or decision.name.replace("_", " ").capitalize())

    @property
    def story(self) -> list[str]:
        return [event for event in self.events() if isinstance(event, str)]

    def story_for(self, seat: int) -> list[str]:
        """The story without the secret picks of the seats that `seat` does not decide for."""
        own = {each for each in range(self.seats) if self.ask("decider", each) == seat} | {seat}
        return [s.overheard if isinstance(s, Told) and s.seat not in own else s for s in self.story]

    def events(self) -> Iterator[Any]:
        """The journal of a narrated game: sentences, `Moved` and `Fired`."""
        return unlink(self._state[JOURNAL])

    def ask(self, name: str, *values: Any) -> Any:
        """The answer of a rule, or the value of a variable: `game.ask("label", 0)`."""
        machine, state = self._machine, self._scratch()
        for variable, slot in reversed(machine.layout.variables.items()):
            if variable.name == name:
                keys = values[variable.per_player :]
                key = keys[0] if len(keys) == 1 else keys
                return machine.piles.read(state, slot + (variable.per_player and values[0]), key)
        rule = self._guarded(machine, machine.linker.link, self.program.rule(name))
        return self._guarded(machine, rule, state, *values)

    def score(self) -> Score:
        """The result, if the game ended now. Before any move, a table scores as it was given."""
        given = self.opening_table is not None and not self._history
        state = self._origin if given else self._state
        score: Score = self._guarded(self._machine, self._machine.scoring.score, state)
        return score

    def rows(self, seat: int) -> dict[str, int]:
        """One seat's part of `score`, at a fraction of the work."""
        scoring = self._machine.scoring
        return scoring.by_name(self._guarded(self._machine, scoring.sheet, self._scratch(), seat))

    def table(self) -> dict[str, Any]:
        """The whole game as JSON, secrets and all."""
        return tables.write(self._machine, self._state)

    def view(self, seat: int) -> dict[str, Any]:
        """The table as one seat sees it: each hidden piece is None."""
        view: dict[str, Any] = self._guarded(
            self._machine, tables.write, self._machine, self._state, seat
        )
        return view

    def broken_invariants(self) -> list[Diagnostic]:
        return checks.findings(self._machine, self._state, self.program.invariants)

    def _scratch(self) -> State:
        state = self._state[:]
        state[slots.STEPS_LEFT] = limits.STEPS
        return state

    # Playing

    def moves(self, seat: int | None = None) -> list[Move]:
        """The legal moves of `seat`, or of the first seat that is waiting."""
        seats = self.waiting if seat is None else [seat]
        return matching.legal(self._machine, self._state, seats[0]) if seats else []

    def play(self, move: Move) -> None:
        """Choose a move. Seats that decide together see nothing happen until all have chosen."""
        waits = move.seat in self.waiting
        if not (waits and move.option in self._state[PENDING].options[move.seat]):
            twins = [each for each in self.moves(move.seat) if each == move]
            if not twins:
                why = "is not among its legal moves" if waits else "has nothing to decide now"
                subject = f"This move of seat {move.seat}" if waits else f"Seat {move.seat}"
                raise IllegalMoveError(*fault("illegal-move", f"{subject} {why}.").diagnostics)
            move = twins[0]
        self._choose({move.seat: move.option}, self._state[:])

    def finish_at_random(self, chance: random.Random) -> None:
        """Play to the end, each seat picking uniformly among its legal moves.

        If a pack is at fault on the way, only the game's `history` is of any further use.
        """
        draw, state = chance.random, self._state[:]
        while pending := state[PENDING]:
            chosen, made = {}, state[CHOSEN]
            for seat, options in pending.options.items():
                if seat not in made:
                    chosen[seat] = options[int(draw() * len(options))]
            self._choose(chosen, state)

    def _choose(self, chosen: dict[int, Option], state: State) -> None:
        """`state` is a copy: other games may share ours, and a pack's fault must leave it whole."""
        try:
            self._machine.flow.choose(state, chosen)
        except FAILURES as error:
            self._failed = chosen
            raise self._machine.linker.blame(error) from None
        self._state, self._history, self._failed = state, (chosen, self._history), {}

    def history(self) -> Iterator[Move]:
        """The moves so far, as they were chosen; then the one that raised an error, if any did."""
        machine, state = self._machine, self._origin[:]
        machine.flow.run(state)
        for chosen in unlink(self._history):
            snapshot = state[:]
            yield from (Move(machine, snapshot, *each) for each in chosen.items())
            machine.flow.choose(state, chosen)
        yield from (Move(machine, state, *each) for each in self._failed.items())

    def copy(self) -> Game:
        """An independent game. State is never changed in place, so this copies almost nothing."""
        return copy.copy(self)

    # What one seat may know

    def blind(self, seat: int) -> Game:
        """The game with everything that `seat` cannot see taken out. Only `preview` goes on."""
        return self._fork(
            self._guarded(self._machine, secrets.blind, self._machine, self._state, seat)
        )

    def preview(self, move: Move) -> Game:
        """The table just after `move` and what it sets off, as if nobody else did anything."""
        return self._fork(
            self._guarded(self._machine, secrets.preview, self._machine, self._state, move)
        )

    def guess(self, seat: int, seed: int) -> Game:
        """A game that `seat` could not tell from this one: what it has not seen is dealt anew."""
        machine, state = self._machine, self._origin[:]
        state[JOURNAL] = ()
        machine.flow.run(state)
        for chosen in unlink(self._history):
            machine.flow.choose(state, chosen)
        return self._fork(self._guarded(machine, secrets.guess, machine, state, seat, seed))

    def _fork(self, state: State) -> Game:
        game = object.__new__(Game)
        game.__dict__ = self.__dict__ | {"_state": state, "_origin": state, "_history": ()}
        return game


def playable(program: Program, players: int | None) -> int:
    """The player count to use. Raises WondersmithError if the packs cannot be played at it."""
    program.require_sound()
    counts = program.player_counts
    players = (program.playable_counts or counts)[0] if players is None else players
    if players not in counts:
        names = listing(f"'{pack.name}'" for pack in program.targets)
        message = f"A game of {names} is for {listing(counts, 'or')} players, not {players}."
        raise fault("players", message)
    barring = [d for d in program.diagnostics if d.severity == "error" and players in d.players]
    if barring:
        raise WondersmithError(*barring)
    return players
