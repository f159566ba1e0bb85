"""A game in progress."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from typing import Any, Protocol

from wondersmith.dsl.engine import checks, scoring, tables
from wondersmith.dsl.engine.machine import Machine
from wondersmith.dsl.engine.moves import Move
from wondersmith.dsl.engine.runtime import hidden_information
from wondersmith.dsl.engine.runtime.flow import Fired, push
from wondersmith.dsl.engine.runtime.state import Chain, Option, State, oldest_first
from wondersmith.dsl.engine.runtime.telling import Told
from wondersmith.dsl.engine.scoring import Score
from wondersmith.dsl.errors import Diagnostic, WondersmithError, fault, listing
from wondersmith.dsl.program import effort
from wondersmith.dsl.program.behaviour import Rule, Trigger, Variable
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program


class Chance(Protocol):
    def random(self) -> float:
        """From 0 up to 1."""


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
        assert program.setup
        with machine.guarded():
            state = machine.blank(players)
            state.seed = seed
            push(state, machine.flow.next_turn)
            push(state, machine.link(program.setup))
        self._begin(machine, state, None, narrate)

    @classmethod
    def from_table(
        cls, program: Program, table: Any, *, narrate: bool = False, resume: bool = True
    ) -> Game:
        """The game that a table describes, at its first decision or, unresumed, as given."""
        program.require_sound()
        machine = Machine.of(program)
        with machine.guarded():
            state = tables.read(machine, table)
        if resume:
            push(state, machine.flow.next_turn)
        return cls.__new__(cls)._begin(machine, state, table, narrate)

    @classmethod
    def blank(cls, program: Program, players: int) -> Game:
        """The table before any setup, to ask questions of. It needs no playable count."""
        machine = Machine.of(program)
        with machine.guarded():
            return cls.__new__(cls)._begin(machine, machine.blank(players), None, False)

    def _begin(self, machine: Machine, state: State, table: Any, narrate: bool) -> Game:
        self.program = machine.program
        #: The table that the game began from, if it did not begin with the setup.
        self.opening_table = table
        self._machine, self._origin, self._state = machine, state, state.copy()
        self._history: Chain[dict[int, Option]] = ()
        self._failed: dict[int, Option] = {}
        self._state.journal = () if narrate else None
        with machine.guarded():
            machine.flow.run(self._state)
        return self

    # How things stand

    @property
    def seats(self) -> int:
        """How many seats the table has, those that no player owns included."""
        return len(self._state.seats)

    @property
    def players(self) -> int:
        return self._state.player_count

    @property
    def seed(self) -> int:
        return self._origin.seed

    @property
    def over(self) -> bool:
        return self._state.pending is None

    @property
    def waiting(self) -> list[int]:
        """The seats that have yet to choose."""
        return self._state.waiting

    @property
    def prompt(self) -> str:
        """What the waiting seats are asked."""
        if not self._state.pending:
            return ""
        decision = self._state.pending.decision
        return decision.says or decision.name.replace("_", " ").capitalize()

    @property
    def story(self) -> list[str]:
        return [event for event in self.events() if isinstance(event, str)]

    def story_for(self, seat: int) -> list[str]:
        """The story without the secret picks of the seats that `seat` does not decide for."""
        own = {each for each in range(self.seats) if self.ask("decider", each) == seat} | {seat}
        return [s.overheard if isinstance(s, Told) and s.seat not in own else s for s in self.story]

    def events(self) -> Iterator[object]:
        """The journal of a narrated game: sentences, `Moved` and `Fired`."""
        return oldest_first(self._state.journal)

    def fired(self) -> set[Trigger]:
        """The pieces' triggers that have gone off in a narrated game."""
        return {event.trigger for event in self.events() if isinstance(event, Fired)}

    def ask(self, name: str, *values: Any) -> Any:
        """The answer of a rule, or the value of a variable: `game.ask("label", 0)`."""
        machine = self._machine
        for variable, slot in reversed(machine.layout.variables.items()):
            if variable.name == name:
                keys = values[variable.per_player :]
                slot += variable.per_player and values[0]
                return machine.piles.read(self._state, slot, keys[0] if len(keys) == 1 else keys)
        return self.answer(self.program.rule(name), *values)

    def answer(self, rule: Rule, *values: Any) -> Any:
        with self._machine.guarded():
            return self._machine.link(rule)(self._state.scratch(), *values)

    def sees(self, seat: int, variable: Variable, owner: int | None) -> bool:
        """Whether `seat` may see what `owner` holds in a variable."""
        return not hidden_information.is_hidden(variable, owner, self.ask("confidants", seat))

    def pieces(self) -> set[Piece]:
        """Every piece that is anywhere on the table, seen or not."""
        return {piece for _, held in self._machine.piles.contents(self._state) for piece in held}

    def in_play(self, seat: int | None) -> tuple[Piece, ...]:
        """The pieces whose lasting effects `seat` has, or with None the table itself."""
        return self._machine.amendments.in_play(self._state, seat)

    @property
    def draws(self) -> int:
        """How often chance has been called on."""
        return sum(self._state.draws.values())

    def score(self) -> Score:
        """The result, if the game ended now. Before any move, a table scores as it was given."""
        return scoring.score(self._machine, self._scored)

    @property
    def _scored(self) -> State:
        return self._origin if self.opening_table is not None and not self._history else self._state

    def rows(self, seat: int) -> dict[str, int]:
        """One seat's part of `score`, at a fraction of the work."""
        sheets = self._machine.scoring
        with self._machine.guarded():
            return sheets.by_name(sheets.sheet(self._state.scratch(), seat))

    def table(self) -> dict[str, Any]:
        """The whole game as JSON, secrets and all."""
        return tables.write(self._machine, self._state)

    def view(self, seat: int) -> dict[str, Any]:
        """The table as one seat sees it: each hidden piece is None."""
        with self._machine.guarded():
            return tables.write(self._machine, self._state, seat)

    def broken_invariants(self) -> list[Diagnostic]:
        with self._machine.guarded():
            return checks.findings(self._machine, self._state.scratch(), self.program.invariants)

    # Playing

    def moves(self, seat: int | None = None) -> list[Move]:
        """The legal moves of `seat`, or of the first seat that is waiting."""
        seat = next(iter(self.waiting), 0) if seat is None else seat
        return [Move(self._machine, self._state, seat, each) for each in self._state.options(seat)]

    def play(self, move: Move) -> None:
        """Choose a move. Seats that decide together see nothing happen until all have chosen."""
        if move._option not in self._state.options(move.seat):
            twins = [each for each in self.moves(move.seat) if each == move]
            if not twins:
                waits = move.seat in self.waiting
                why = "is not among its legal moves" if waits else "has nothing to decide now"
                subject = f"This move of seat {move.seat}" if waits else f"Seat {move.seat}"
                raise IllegalMoveError(*fault("illegal-move", f"{subject} {why}.").diagnostics)
            move = twins[0]
        with self._machine.guarded(self._state.work):
            self._choose({move.seat: move._option}, self._state.copy())

    def finish_at_random(self, chance: Chance) -> None:
        """Play to the end, each seat picking uniformly among its legal moves.

        If a pack is at fault on the way, only the game's `history` is of any further use.
        """
        draw, state = chance.random, self._state.copy()
        with self._machine.guarded(state.work):
            while pending := state.pending:
                chosen, made = {}, state.chosen
                for seat, options in pending.options.items():
                    if seat not in made:
                        chosen[seat] = options[int(draw() * len(options))]
                self._choose(chosen, state)

    def _choose(self, chosen: dict[int, Option], state: State) -> None:
        """`state` is a copy: other games may share ours, and a pack's fault must leave it whole."""
        self._failed = chosen
        self._machine.flow.choose(state, chosen)
        state.work = effort.left()
        self._state, self._history, self._failed = state, (chosen, self._history), {}

    def history(self) -> Iterator[Move]:
        """The moves so far, as they were chosen; then the one that raised an error, if any did."""
        machine, state = self._machine, self._origin.copy()
        machine.flow.run(state)
        for chosen in oldest_first(self._history):
            snapshot = state.copy()
            yield from (Move(machine, snapshot, *each) for each in chosen.items())
            machine.flow.choose(state, chosen)
        yield from (Move(machine, state, *each) for each in self._failed.items())

    def copy(self) -> Game:
        """An independent game. State is never changed in place, so this copies almost nothing."""
        return copy.copy(self)

    # What one seat may know

    def blind(self, seat: int) -> Game:
        """The game with everything that `seat` cannot see taken out. Only `preview` goes on."""
        with self._machine.guarded():
            return self._fork(hidden_information.blind(self._machine, self._state, seat))

    def preview(self, move: Move) -> Game:
        """The table just after `move` and what it sets off, as if nobody else did anything."""
        machine, after = self._machine, self._state.scratch()
        after.journal = self._state.journal
        with machine.guarded():
            return self._fork(hidden_information.preview(machine, after, move.seat, move._option))

    def guess(self, seat: int, seed: int) -> Game:
        """A game that `seat` could not tell from this one: what it has not seen is dealt anew."""
        machine, state = self._machine, self._origin.copy()
        state.journal = ()
        with machine.guarded():
            machine.flow.run(state)
            for chosen in oldest_first(self._history):
                machine.flow.choose(state, chosen)
            return self._fork(hidden_information.guess(machine, state, seat, seed))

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
