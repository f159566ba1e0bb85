"""Sets the table so that a piece arrives, or so that one of its triggers fires.

Nothing here knows a game. Plans are proposed from what the packs declare, the most lifelike first,
and each is played out until one does what was wanted.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice, product
from typing import Any, NamedTuple

from wondersmith.dsl.engine import staging
from wondersmith.dsl.engine.explain.facts import sentence_at
from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.errors import WondersmithError
from wondersmith.dsl.program.bags import Bag
from wondersmith.dsl.program.behaviour import Action, Parameter, Procedure, Trigger
from wondersmith.dsl.program.code import Decide, Read, walk
from wondersmith.dsl.program.inspection import all_lines, mentioned
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.program.types import NUMBER, PIECE, PLAYER, TRUTH, Type
from wondersmith.dsl.text.english import capitalised
from wondersmith.editor.playing import supplies
from wondersmith.editor.playing.table_setup import Spot, TableSetup, hands, place_in_play, spots
from wondersmith.editor.playing.trial_turn import Call, Gift, Plan, TrialTurn, Wish

#: How many values of an event, and how many plans of one sort, are tried.
_MOST_VALUES, _MOST_PLANS = 3_000, 60
_NUMBERS = (1, 2, 3, 5, -1)


class Situation(NamedTuple):
    """Something to try with a piece."""

    title: str
    #: The piece, one of its parts, or a piece that uses it.
    subject: Piece
    trigger: Trigger | None = None
    #: The subject lies in the middle of the table, for anybody's move.
    shared: bool = False


def situations(program: Program, piece: Piece) -> list[Situation]:
    """There is always one. The first is the likeliest to show what the piece does."""
    found = []
    for part in piece.walk():
        name = capitalised(part.title.removeprefix(piece.title).strip())
        if part.effects.printed or (not part.parts and place_in_play(program, part, 0)):
            found.append(Situation(name or "It comes into play", part))
        for word in _words_to_pick(program, part):
            found.append(Situation(f"{name}: {word.title}", part, shared=True))
        for trigger in part.effects.triggers:
            found.append(
                Situation(f"{name or 'It reacts'}: {_reaction(part, trigger)}", part, trigger)
            )
    if _places_in_the_middle(program, piece):
        found.append(Situation("It lies on the table", piece, shared=True))
    users = (each for each in program.everything if piece in _words_of(each))
    playable = (each for each in users if place_in_play(program, each, 0))
    for user in sorted(playable, key=lambda each: each.pack.built_in)[:3] if not found else ():
        found.append(Situation(f"{user.title} comes into play", user))
    return found or [Situation("An ordinary turn", piece, shared=True)]


def _reaction(piece: Piece, trigger: Trigger) -> str:
    lines = [each for each in all_lines(piece.effects.printed) if each.subject is trigger.event]
    alike = [each for each in piece.effects.triggers if each.event is trigger.event]
    if len(lines) == len(alike):
        said = sentence_at(piece, lines[alike.index(trigger)].line.place)
        if said:
            return said
    return f"on {trigger.event.name.replace('_', ' ')}"


def _words_of(piece: Piece) -> list[Piece]:
    """The pieces that its fields and effects name."""
    found = list(mentioned(piece))
    for name, field in piece.kind.fields.items():
        value = piece[name].pieces() if isinstance(piece[name], Bag) else piece[name]
        if not field.nested:
            found += value if isinstance(value, tuple | list) else [value]
    return [each for each in found if isinstance(each, Piece)]


def _words_to_pick(program: Program, part: Piece) -> list[Piece]:
    """For a part that only holds values, such as prices: the words by which moves reach it."""
    if not part.parent or part.parts or part.effects.printed or place_in_play(program, part, 0):
        return []
    picked = {pick.type.kind for action in program.actions for pick in action.picks}
    return [word for word in _words_of(part) if word.kind in picked]


def _places_in_the_middle(program: Program, piece: Piece) -> list[Spot]:
    seen = (spot for spot in spots(program, None) if spot.variable.seen_by == "everyone")
    return [
        s
        for s in seen
        if s.key is piece or (not s.key and s.variable.type.element.kind is piece.kind)
    ]


@lru_cache(maxsize=32)
def plan_for(program: Program, players: int, situation: Situation) -> tuple[Plan, bool]:
    """How to bring a situation about; or else the nearest that was found, and False."""
    _, subject, trigger, shared = situation
    root = [subject, *_ancestors(subject)][-1]
    table = supplies.with_things_for(TableSetup.around(program, players, root), subject)
    if trigger:
        table = _with_in_play(table, subject)
        return _first(_firings(table, subject, trigger), lambda t: trigger in t.game.fired(), table)
    if shared:
        return _first(_uses(table, subject), lambda trial: bool(trial.made), table)
    table = _before(table, subject, 0)
    return _first(_arrivals(table, subject), lambda trial: _has_arrived(trial, subject), table)


def _first(
    plans: Iterable[Plan], works: Callable[[TrialTurn], bool], table: TableSetup
) -> tuple[Plan, bool]:
    """A plan in which the pack is at fault is worth seeing too, if none works."""
    faulty = None
    with suppress(WondersmithError):
        for plan in plans:
            try:
                if works(TrialTurn(plan).play_out()):
                    return plan, True
            except WondersmithError:
                faulty = faulty or plan
    return faulty or Plan(table), False


# Where pieces lie


def _ancestors(piece: Piece) -> list[Piece]:
    return [piece.parent, *_ancestors(piece.parent)] if piece.parent else []


def _counter(table: TableSetup, part: Piece, seat: int) -> Spot | None:
    """The number that says on which of a track's parts a seat stands."""
    keyed = (spot for spot in spots(table.program, seat) if spot.key and spot.key is part.parent)
    return next((spot for spot in keyed if spot.variable.type is NUMBER), None)


def _before(table: TableSetup, piece: Piece, seat: int) -> TableSetup:
    """With the parts that come before a piece reached, and the piece itself out of play."""
    home = place_in_play(table.program, piece, seat)
    if counter := _counter(table, piece, seat):
        return table.but({counter: piece.number - 1})
    if home and home.variable.pile:
        earlier = piece.parent.parts[: piece.number - 1] if piece.parent else []
        siblings = piece.parent.parts if piece.parent else piece.namesakes
        rest = [each for each in table[home] if each not in siblings]
        return table.but({home: (*rest, *earlier)})
    return table.but({home: None}) if home else table


def _with_in_play(table: TableSetup, piece: Piece) -> TableSetup:
    home = place_in_play(table.program, piece, 0)
    return _before(table, piece, 0).adding(home, piece) if home else table


def _has_arrived(trial: TrialTurn, piece: Piece) -> bool:
    if isinstance(trial.plan.opening, Gift):
        return True
    if counter := _counter(trial.table, piece, 0):
        return bool(counter.read(trial.game) >= piece.number)
    # A piece may take itself out of play again as it arrives.
    return piece in trial.game.in_play(0) or piece in staging.entered(trial.game)


# Arriving


def _arrivals(table: TableSetup, piece: Piece) -> Iterator[Plan]:
    """By a move; by a procedure that hands it over; or simply as a gift."""
    home = place_in_play(table.program, piece, 0)
    if home is None or home.variable.pile:
        yield from _moves_with(table, piece, 0)
        about = piece.parent if piece.parent and _counter(table, piece, 0) else piece
        for procedure in _public(table.program):
            kinds = [each.type.kind for each in procedure.parameters]
            if procedure.per_player and about.kind in kinds:
                yield from (Plan(table, call) for call in _calls(procedure, about, 0))
    yield Plan(table, Gift(piece, home))


def _moves_with(table: TableSetup, piece: Piece, seat: int) -> Iterator[Plan]:
    """For each action that can pick a piece, a plan in which `seat` can afford to."""
    table = supplies.with_requirements(table, seat, piece)
    for decision in table.program.decisions:
        for action in decision.actions:
            if any(pick.type.kind is piece.kind for pick in action.picks):
                dealt = _with_hand(table, action, piece, seat)
                openers = (p for p in _public(table.program) if _asks(p, action))
                calls = (call for each in openers for call in _calls(each, piece, seat))
                for opening in chain([None], calls):
                    yield from _opened(Plan(dealt, opening, Wish(seat, action.name, piece)))


def _with_hand(table: TableSetup, action: Action, piece: Piece | None, seat: int) -> TableSetup:
    """With the piece, or else any piece, in each pile of the seat that the action picks from."""
    picked = (each.value for each in action.requirements if each.picked)
    piles = {each.variable for each in picked if isinstance(each, Read)}
    for spot in spots(table.program, seat):
        if spot.variable in piles and spot.variable in hands(table.program):
            table = table.adding(
                spot, piece if piece and spot.accepts(piece) else table.options(spot)[0]
            )
    return table


def _opened(plan: Plan) -> Iterator[Plan]:
    """The plan, once its wish has been made possible; or nothing, if it cannot be."""
    assert plan.wish
    with suppress(WondersmithError):
        waiting = TrialTurn(plan).opening.waiting
        for table in islice(_variations(plan.table, plan.wish), _MOST_PLANS if waiting else 0):
            if found := affordable(Plan(table, plan.opening, plan.wish)):
                yield found
                return


def affordable(plan: Plan) -> Plan | None:
    """The plan with whatever its wished move lacks, unless more than a price is in the way."""
    assert plan.wish
    while True:
        wished = [each for each in TrialTurn(plan).prospects() if each.action == plan.wish.action]
        priced = [each for each in wished if not each.forbidden]
        # Paid from its own supply, a piece shows its effect without a trade mixed in.
        if not priced or (priced[0].moves and not priced[0].lacking):
            return plan if priced else None
        table = supplies.paying_for(plan.table, plan.wish.seat, priced[0])
        if table.values == plan.table.values:
            return plan if priced[0].moves else None
        plan = Plan(table, plan.opening, plan.wish)


def _variations(table: TableSetup, wish: Wish) -> Iterator[TableSetup]:
    """The table; then with a word of the piece showing in the middle; then with a piece that
    names one of its words in play."""
    yield table
    piece = wish.about
    words = [word for each in (piece, *_ancestors(piece)) for word in _words_of(each)]
    middle = [spot for spot in spots(table.program, None) if spot.key]
    for spot, word in product(middle, dict.fromkeys(words)):
        if spot.key and spot.accepts(word) and word in _words_of(spot.key):
            yield (shown := table.but({spot: word}))
            helpers = (
                p for p in table.program.everything if {*mentioned(p)} & {*_words_of(spot.key)}
            )
            for helper in islice((p for p in helpers if p.effects.amendments), 3):
                if home := place_in_play(table.program, helper, wish.seat):
                    yield shown.adding(home, helper)


def _uses(table: TableSetup, piece: Piece) -> Iterator[Plan]:
    """A turn with a piece in the middle of the table, and a move that has to do with it."""
    for spot in _places_in_the_middle(table.program, piece):
        table = table if spot.key else table.adding(spot, piece)
    words = _words_to_pick(table.program, piece)
    dealt = _with_any_hand(table, 0, like=words[0] if words else None)
    wanted = [piece] if _places_in_the_middle(table.program, piece) else words
    for about, action in product(wanted, table.program.actions):
        # The plain move must be open before one that picks more can be.
        if plain := affordable(Plan(dealt, None, Wish(0, action.name))):
            yield from _opened(Plan(plain.table, None, Wish(0, action.name, about)))
    yield Plan(dealt)


def _with_any_hand(
    table: TableSetup, seat: int, size: int = 1, like: Piece | None = None
) -> TableSetup:
    """With pieces in the first of its hands that an ordinary turn plays from.

    Those that share a word with `like` come first.
    """
    words = {*_words_of(like)} if like else set()
    for spot in spots(table.program, seat):
        if spot.variable in hands(table.program):
            pieces = sorted(table.options(spot), key=lambda p: words.isdisjoint(_words_of(p)))
            dealt = table.adding(spot, *pieces[:size])
            if seat in staging.begin_turn(dealt.game).waiting:
                return dealt
    return table


def _public(program: Program) -> list[Procedure]:
    return [each for each in program.procedures if not each.private]


def _asks(procedure: Procedure, action: Action) -> bool:
    asked = (node for node in walk(procedure.body) if isinstance(node, Decide))
    return any(action in node.decision.actions for node in asked)


def _calls(procedure: Procedure, piece: Piece, seat: int) -> list[Call]:
    """The call in which every value is the seat, the piece or a word of it, if there is one."""
    known = [piece, *_words_of(piece)]

    def values_for(parameter: Parameter) -> list[Any]:
        type = parameter.type
        if type.element is PLAYER:
            return [seat if type is PLAYER else (seat,)]
        own = [each for each in known if each.kind is type.kind]
        return own or ([type.empty] if parameter.default else [1] if type is NUMBER else [])

    return [
        Call(procedure, each) for each in islice(product(*map(values_for, procedure.parameters)), 1)
    ]


# Firing


def _firings(table: TableSetup, piece: Piece, trigger: Trigger) -> Iterator[Plan]:
    """By a plain turn; by a move with a piece that it waits for; by its event; by any move."""
    event = trigger.event
    for timed in _times(table):
        yield Plan(timed)
        answered = [*islice(_answered(timed.game, piece, trigger), _MOST_PLANS)]
        # Alone, a piece of no effect shows the trigger best.
        answered.sort(
            key=lambda values: any(
                isinstance(v, Piece) and v.effects.one_off is not None for v in values
            )
        )
        for values in answered[:2]:
            for other in (v for v in values if isinstance(v, Piece) and event.per_player):
                if place_in_play(table.program, other, values[0]):
                    yield from _moves_with(_before(timed, other, values[0]), other, values[0])
        if answered and not event.private:
            yield from (Plan(timed, Call(event, values)) for values in answered[:2])
    for seat in dict.fromkeys([0, 1, table.seats - 1]):
        yield from islice(_any_move(table, seat), _MOST_PLANS)
    yield Plan(_with_any_hand(table, 0, 2))  # A hand that is left over after the move.


def _times(table: TableSetup) -> Iterator[TableSetup]:
    """The table, and then at each other value of a counter that has few."""
    yield table
    for spot in spots(table.program, None):
        if spot.variable.type is NUMBER and not spot.key:
            least, most = table.bounds(spot)
            values = range(least, most + 1) if most - least < len(_NUMBERS) else ()
            yield from (table.but({spot: n}) for n in values if n != table[spot])


def _answered(game: Game, piece: Piece, trigger: Trigger) -> Iterator[tuple[Any, ...]]:
    """Values of its event to which a trigger of seat 0's reacts."""
    own = {p for seat in range(game.seats) for held in game.in_play(seat) for p in held.walk()}
    held = {each.title for seat in range(game.seats) for each in game.in_play(seat)}
    domains = [values_of(game, each.type) for each in trigger.event.parameters]
    for values in islice(product(*domains), _MOST_VALUES):
        pieces = [each for each in values if isinstance(each, Piece) and not each.kind.word]
        if any(
            p.title in held or (p.parent and _on_a_board(game, p) and p not in own) for p in pieces
        ):
            continue
        seats = [
            v
            for v, each in zip(values, trigger.event.parameters, strict=True)
            if each.type is PLAYER
        ]
        if len({*seats}) == len(seats) and game.answer(trigger.applies, 0, piece, *values):
            yield values


def _on_a_board(game: Game, part: Piece) -> bool:
    return place_in_play(game.program, _ancestors(part)[-1], 0) is not None


def values_of(game: Game, type: Type) -> list[Any]:
    """The values of a type, or for a large one a sample. Empty if none can be written."""
    if type.name in ("list", "bag"):
        items = values_of(game, type.element)
        return [(each,) if type.name == "list" else Bag(((each, 1),)) for each in items]
    simple = {PLAYER: range(game.seats), NUMBER: _NUMBERS, TRUTH: (True, False), PIECE: [None]}
    return list(type.kind.pieces if type.kind else simple.get(type, ()))


def _any_move(table: TableSetup, seat: int) -> Iterator[Plan]:
    """Each move of a seat with a large hand, as a plan whose hand has only what that move picks."""
    dealt = _with_any_hand(table, seat, _MOST_PLANS)
    moves = staging.begin_turn(dealt.game).moves(seat)
    for move in sorted(
        moves, key=lambda each: (not each.declaration.at_once, -len(each.payment.purchases))
    ):
        kept = {
            s: tuple(p for p in v if p in move.values) or v[:1]
            for s, v in dealt.values.items()
            if s.variable in hands(table.program)
        }
        yield Plan(dealt.but(kept), None, Wish(seat, move.action, next(iter(move.values), None)))
