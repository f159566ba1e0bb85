"""What a seat cannot see: taking it out of a game, or guessing it."""

from collections import defaultdict
from collections.abc import Collection

from wondersmith.dsl import limits
from wondersmith.dsl.engine.runtime.chance import permutation
from wondersmith.dsl.engine.runtime.flow import push
from wondersmith.dsl.engine.runtime.piles import Moved
from wondersmith.dsl.engine.runtime.services import Runtime
from wondersmith.dsl.engine.runtime.state import Location, Option, State, Value, oldest_first
from wondersmith.dsl.program.behaviour import Variable
from wondersmith.dsl.program.pieces import Piece, in_order

_NEVER_SEEN = -1


def is_hidden(variable: Variable, owner: int | None, confidants: Collection[int]) -> bool:
    """Whether a seat with these confidants cannot see what `owner` holds in `variable`."""
    return variable.seen_by == "nobody" or (variable.seen_by == "owner" and owner not in confidants)


def _hidden_slots(runtime: Runtime, state: State, seat: int) -> list[int]:
    confidants = runtime.ask(state.scratch(), "confidants", seat)
    return [
        first + (owner or 0)
        for variable, first in runtime.layout.variables.items()
        if variable.seen_by != "everyone"
        for owner in (state.seats if variable.per_player else (None,))
        if is_hidden(variable, owner, confidants)
    ]


def _shown(runtime: Runtime, state: State, seat: int, hidden: Collection[int]) -> set[Piece]:
    """The hidden pieces that a seat sees all the same, because its legal moves name them."""
    options = state.pending.options.get(seat, ()) if state.pending else ()
    named = {value for option in options for value in option.picks if isinstance(value, Piece)}
    owners = runtime.layout.owners
    secret = (at for at in runtime.piles.contents(state) if owners[at[0][0]][0].seen_by == "owner")
    return named.difference(*(held for (slot, _), held in secret if slot not in hidden))


def blind(runtime: Runtime, state: State, seat: int) -> State:
    seen, hidden = state.scratch(), _hidden_slots(runtime, state, seat)
    shown = _shown(runtime, state, seat, hidden)
    for slot in hidden:
        variable, _ = runtime.layout.owners[slot]
        flat_pile = variable.pile and not variable.keyed
        kept = in_order(shown.intersection(state.values[slot])) if flat_pile and shown else None
        seen.values[slot] = kept or ({} if variable.keyed else variable.start)
        if variable.in_play:
            runtime.amendments.rebuild(seen)
    for queue in runtime.layout.queues.values():
        seen.values[queue] = None
    seen.stack, seen.chosen, seen.seed = None, {}, 0
    if pending := state.pending:
        options = {seat: pending.options[seat]} if seat in pending.options else {}
        seen.pending = pending._replace(options=options)
    return seen


def preview(runtime: Runtime, after: State, seat: int, move: Option) -> State:
    """Make the move, then run each phase that has work queued. Further decisions are left out.

    `after` is a copy, and is altered.
    """
    assert after.pending
    values = seat, *after.pending.arguments, move.payment, *move.picks
    after.stack, after.pending, after.skipped = None, None, ()
    push(after, runtime.link(move.action), values)
    for _ in range(limits.NESTING):
        runtime.flow.run(after)
        queue = next((slot for slot in runtime.layout.queues.values() if after.values[slot]), None)
        if queue is None:
            break
        runtime.flow.drain(after, queue)
    return after


def guess(runtime: Runtime, state: State, seat: int, seed: int) -> State:
    """Shuffle hidden pieces among those with the same back that `seat` last saw at the same time.

    `state` has a journal of the whole game, and is altered.
    """
    hidden = set(_hidden_slots(runtime, state, seat))
    sightings = _sightings(state, hidden)
    fixed = {p for each in state.seats for p in runtime.flow.planned(state, each)}
    fixed |= _shown(runtime, state, seat, hidden)
    piles = {at: list(held) for at, held in runtime.piles.contents(state) if at[0] in hidden}
    alike: dict[tuple[Value, ...], list[tuple[Location, int]]] = defaultdict(list)
    for location, held in piles.items():
        for at, piece in enumerate(held):
            if piece not in fixed and runtime.layout.owners[location[0]][0].pile:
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
        if runtime.layout.owners[slot][0].pile:
            runtime.piles.store(state, slot, key, tuple(held))
    state.journal, state.seed = None, seed
    if pending := state.pending:
        own = {seat: state.chosen[seat]} if seat in state.chosen else {}
        state.pending = None
        runtime.flow.ask(
            state, pending.decision, (*pending.options,), pending.arguments, pending.queue
        )
        state.chosen = own
    return state


_Sightings = dict[Location, list[tuple[Piece, int]]]


def _sightings(state: State, hidden: set[int]) -> _Sightings:
    """For the pieces in each hidden pile: the moment at which they left the seat's sight."""
    sightings: _Sightings = defaultdict(list)
    for moment, event in enumerate(oldest_first(state.journal)):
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
