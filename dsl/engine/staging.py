"""A table that is set by hand and run a step at a time, exactly as a test does it.

Each function gives a new game. One that is `over` has only finished what it was asked to do.
"""

from collections.abc import Callable, Sequence

from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.engine.runtime.flow import push
from wondersmith.dsl.engine.runtime.piles import Moved
from wondersmith.dsl.engine.runtime.state import State, Value
from wondersmith.dsl.program.behaviour import Procedure, Variable
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program


def empty_table(program: Program, players: int) -> Game:
    """The table before any setup. It keeps its story."""
    game = Game.blank(program, players)
    state = game._state.copy()
    state.journal = ()
    return game._fork(state)


def assign(game: Game, variable: Variable, keys: Sequence[Value], value: Value) -> Game:
    """As `given` does: lasting effects apply, and one-off effects do not."""
    slot = game._machine.layout.variables[variable] + (variable.per_player and keys[0])
    rest = tuple(keys[variable.per_player :])
    key = rest[0] if len(rest) == 1 else rest
    return _after(game, lambda state: game._machine.piles.store(state, slot, key, value))


def call(game: Game, procedure: Procedure, values: Sequence[Value] = ()) -> Game:
    return _after(game, lambda state: push(state, game._machine.link(procedure), tuple(values)))


def apply(game: Game, piece: Piece, seat: int) -> Game:
    return _after(game, lambda state: push(state, game._machine.flow.apply, (seat, piece)))


def begin_turn(game: Game) -> Game:
    return _after(game, game._machine.flow.begin_turn)


def queued_phases(game: Game) -> list[Procedure]:
    """Those that have work waiting, in the order of their declarations."""
    waiting = {p for p, slot in game._machine.layout.queues.items() if game._state.values[slot]}
    return [phase for phase in game.program.procedures if phase in waiting]


def entered(game: Game) -> set[Piece]:
    """The pieces that have been moved into play, even if they have left it again."""
    journeys = (each for e in game.events() if isinstance(e, Moved) for each in e.journeys)
    owners = game._machine.layout.owners
    return {p for pieces, _, to in journeys if to and owners[to[0]][0].in_play for p in pieces}


def _after(game: Game, step: Callable[[State], None]) -> Game:
    state = game._state.scratch()
    state.journal = game._state.journal
    with game._machine.guarded():
        step(state)
        game._machine.flow.run(state)
    return game._fork(state)
