"""What a seat cannot see: taking it out of a game, or guessing it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from wondersmith.dsl import limits
from wondersmith.dsl.engine.moves import Move
from wondersmith.dsl.engine.runtime import state as slots
from wondersmith.dsl.engine.runtime.chance import permutation
from wondersmith.dsl.engine.runtime.flow import push
from wondersmith.dsl.engine.runtime.piles import Moved
from wondersmith.dsl.engine.runtime.state import (
    CHOSEN,
    JOURNAL,
    PENDING,
    STACK,
    Location,
    State,
    unlink,
)
from wondersmith.dsl.program.behaviour import Variable
from wondersmith.dsl.program.pieces import Piece, in_order

if TYPE_CHECKING:
    from wondersmith.dsl.engine.machine import Machine

_NEVER_SEEN = -1


def is_hidden(variable: Variable, owner: int | None, confidants: Collection[int]) -> bool:
    """Whether a seat with these confidants cannot see what `owner` holds in `variable`."""
    return variable.seen_by == "nobody" or (variable.seen_by == "owner" and owner not in confidants)


def _hidden_slots(machine: Machine, state: State, seat: int) -> list[int]:
    confidants = machine.ask(state[:], "confidants", seat)
    return [
        first + (owner or 0)
        for variable, first in machine.layout.variables.items()
        if variable.seen_by != "everyone"
        for owner in (state[slots.PLAYERS] if variable.per_player else (None,))
        if is_hidden(variable, owner, confidants)
    ]


def _shown(machine: Machine, state: State, seat: int, hidden: Collection[int]) -> set[Piece]:
    """The hidden pieces that a seat sees all the same, because its legal moves name them."""
    options = state[PENDING].options.get(seat, ()) if state[PENDING] else ()
    named = {value for option in options for value in option[2:] if isinstance(value, Piece)}
    piles = machine.piles
    secret = (at for at in piles.contents(state) if piles.owners[at[0][0]][0].seen_by == "owner")
    return named.difference(*(held for (slot, _), held in secret if slot not in hidden))


def blind(machine: Machine, state: State, seat: int) -> State:
    seen, blank = state[:], machine.blank(state[slots.PLAYER_COUNT])
    hidden = _hidden_slots(machine, state, seat)
    shown = _shown(machine, state, seat, hidden)
    for slot in hidden:
        variable, _ = machine.piles.owners[slot]
        flat_pile = variable.pile and isinstance(state[slot], tuple)
        kept = in_order(shown.intersection(state[slot])) if flat_pile and shown else None
        seen[slot] = kept or blank[slot]
        if variable.in_play:
            machine.lasting.rebuild(seen)
    for queue in machine.layout.queues.values():
        seen[queue] = ()
    seen[STACK], seen[CHOSEN], seen[JOURNAL], seen[slots.SEED] = None, {}, None, 0
    if pending := state[PENDING]:
        options = {seat: pending.options[seat]} if seat in pending.options else {}
        seen[PENDING] = pending._replace(options=options)
    return seen


def preview(machine: Machine, state: State, move: Move) -> State:
    """Make the move, then run each phase that has work queued. Further decisions are left out."""
    after, link = state[:], machine.linker.link
    arguments = state[PENDING].arguments
    after[STACK], after[PENDING], after[slots.STEPS_LEFT] = None, None, limits.STEPS
    push(after, link(move.option[0]), (move.seat, *arguments, *move.option[1:]))
    queues = machine.layout.queues
    for _ in range(limits.NESTING):
        while after[STACK]:
            machine.flow.run(after)
            after[PENDING] = None
        queue = next((slot for slot in queues.values() if after[slot]), None)
        if queue is None:
            break
        machine.flow.drain(after, queue)
    return after


def guess(machine: Machine, state: State, seat: int, seed: int) -> State:
    """Shuffle hidden pieces among those with the same back that `seat` last saw at the same time.

    `state` has a journal of the whole game, and is altered.
    """
    hidden = set(_hidden_slots(machine, state, seat))
    sightings = _sightings(state, hidden)
    fixed = {p for each in state[slots.PLAYERS] for p in machine.flow.planned(state, each)}
    fixed |= _shown(machine, state, seat, hidden)
    piles = {at: list(held) for at, held in machine.piles.contents(state) if at[0] in hidden}
    alike: dict[tuple[Any, ...], list[tuple[Location, int]]] = defaultdict(list)
    for location, held in piles.items():
        for at, piece in enumerate(held):
            if piece not in fixed and machine.piles.owners[location[0]][0].pile:
                back = (piece[name] for name in piece.kind.back)
                when = _forget(sightings[location], piece)
                alike[when, piece.kind, *back].append((location, at))
    for number, spots in enumerate(alike.values()):
        # Sorted first, so that the result owes nothing to where the pieces really lie.
        pieces = in_order(piles[location][at] for location, at in spots)
        for (location, at), piece in zip(
            spots, permutation(pieces, f"{seed}/{number}"), strict=True
        ):
            piles[location][at] = piece
    for (slot, key), held in piles.items():
        if machine.piles.owners[slot][0].pile:
            machine.piles.store(state, slot, key, tuple(held))
    state[JOURNAL], state[slots.SEED] = None, seed
    if pending := state[PENDING]:
        own = {seat: state[CHOSEN][seat]} if seat in state[CHOSEN] else {}
        state[PENDING] = None
        machine.flow.ask(state, pending.decision, (*pending.options,), *pending[2:])
        state[CHOSEN] = own
    return state


_Sightings = dict[Location, list[tuple[Piece, int]]]


def _sightings(state: State, hidden: set[int]) -> _Sightings:
    """For the pieces in each hidden pile: the moment at which they left the seat's sight."""
    sightings: _Sightings = defaultdict(list)
    for moment, event in enumerate(unlink(state[JOURNAL])):
        arrivals = []
        for pieces, source, target in event.journeys if isinstance(event, Moved) else ():
            for piece in pieces:
                if source is None:
                    when = _NEVER_SEEN
                else:
                    when = _forget(sightings[source], piece) if source[0] in hidden else moment
                arrivals.append((target, piece, when))
        for target, piece, when in arrivals:
            if target and target[0] in hidden:
                sightings[target].append((piece, when))
    return sightings


def _forget(sightings: list[tuple[Piece, int]], piece: Piece) -> int:
    at = next((at for at, (each, _) in enumerate(sightings) if each is piece), None)
    return _NEVER_SEEN if at is None else sightings.pop(at)[1]
