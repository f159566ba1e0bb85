"""A program made ready to run: its layout, its compiled functions, and the runtime they call."""

from functools import cache, lru_cache, partial, reduce
from typing import Any, NamedTuple

from wondersmith.dsl import limits
from wondersmith.dsl.engine import matching, moves
from wondersmith.dsl.engine.compiler.analysis import Analysis
from wondersmith.dsl.engine.compiler.functions import compile_function
from wondersmith.dsl.engine.compiler.inlining import Trimmer
from wondersmith.dsl.engine.compiler.linker import Linker
from wondersmith.dsl.engine.payments.amended import Dues
from wondersmith.dsl.engine.payments.cache import Ledger
from wondersmith.dsl.engine.payments.markets import Market
from wondersmith.dsl.engine.payments.memo import Memo
from wondersmith.dsl.engine.payments.solver import FREE, Payment
from wondersmith.dsl.engine.runtime import helpers
from wondersmith.dsl.engine.runtime import state as slots
from wondersmith.dsl.engine.runtime.amendments import Lasting, use_up
from wondersmith.dsl.engine.runtime.flow import Flow, push
from wondersmith.dsl.engine.runtime.piles import Piles
from wondersmith.dsl.engine.runtime.state import Layout, PlayError, State, is_keyed, width
from wondersmith.dsl.engine.scoring import Scoring
from wondersmith.dsl.program.bags import Bag
from wondersmith.dsl.program.behaviour import Effects, Rule, Trigger
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program


class Fired(NamedTuple):
    """An event of the journal: a trigger of this piece went off."""

    piece: Piece
    trigger: Trigger


class Machine:
    def __init__(self, program: Program) -> None:
        self.program = program
        core, values = program.packs[0], [field.type.empty for field in program.slots]
        #: Stands in for `nothing` where a piece is needed.
        self.nobody = Piece(
            "", core, core.place, program.core(program.kinds, "piece"), Effects(), values=values
        )
        self.analysis = Analysis(program)
        self.layout = Layout(program, [*self.analysis.amendments], [*self.analysis.cached])
        own = {file for pack in program.packs if not pack.built_in for file in pack.files}
        self.linker = Linker(partial(compile_function, self), own)
        self.trim = Trimmer(self)
        self.piles = Piles(self)
        self.lasting = Lasting(self)
        self.flow = Flow(self)
        self.scoring = Scoring(self)
        self.teller = moves.Teller(self)
        self.core = cache(self._core)
        self.blank = cache(self._blank)
        self.linker.namespace |= helpers.HELPERS | self._runtime()

    @staticmethod
    def of(program: Program) -> "Machine":
        if not isinstance(program.machine, Machine):
            program.machine = Machine(program)
        return program.machine

    def _core(self, name: str) -> Rule:
        return self.program.core(self.program.rules, name)

    def ask(self, state: State, core_rule: str, *values: Any) -> Any:
        return self.linker.link(self.core(core_rule))(state, *values)

    def labels(self, state: State, who: Any) -> Any:
        """A player, or a list of them, as a story names them."""
        if isinstance(who, tuple):
            return tuple(self.labels(state, each) for each in who)
        return "nobody" if who is None else self.ask(state, "label", who)

    def fired(self, state: State, piece: Piece | None, trigger: Trigger) -> None:
        if piece and state[slots.JOURNAL] is not None:
            helpers.note(state, Fired(piece, trigger))

    def _blank(self, players: int) -> State:
        """The state before setup. It is shared, so take a copy."""
        layout = self.layout
        state: State = [()] * layout.size
        for slot in (slots.STACK, slots.PENDING, slots.JOURNAL, slots.SHEETS):
            state[slot] = None
        state[slots.STEPS_LEFT], state[slots.SEED] = limits.STEPS, 0
        state[slots.CHOSEN], state[slots.DRAWS], state[slots.SPENT] = {}, {}, frozenset()
        state[slots.PLAYER_COUNT], state[slots.PLAYERS] = players, tuple(range(players))
        for slot, (variable, _) in self.piles.owners.items():
            state[slot] = {} if is_keyed(variable) else variable.start
        self.lasting.install(state)
        self._empty_caches(state)
        seats = self.ask(state, "seat_count")
        if not players <= seats <= limits.SEATS:
            message = f"A table for {players} has {players} to {limits.SEATS} seats, not {seats}."
            raise PlayError("limit", message, self.program.targets[-1].place)
        state[slots.PLAYERS] = tuple(range(seats))
        self._empty_caches(state)
        return state

    def _empty_caches(self, state: State) -> None:
        # Games share these dictionaries until a piece makes one stale and it is replaced.
        for rule, first in self.layout.caches.items():
            state[first : first + width(rule)] = [{} for _ in range(width(rule))]

    def _runtime(self) -> dict[str, Any]:
        flow, piles, lasting = self.flow, self.piles, self.lasting
        remembered = lru_cache(maxsize=4_000)
        sums: Memo[tuple[Bag, Bag], Bag] = Memo(lambda both: Bag.plus(*both), 8_000)
        methods = (
            *(flow.drain, flow.drain_now, flow.fire, flow.fire_now, flow.replacement),
            *(flow.apply, flow.ask, flow.planned),
            *(piles.store, piles.transfer, piles.pass_on, piles.unseen),
            *(lasting.in_play, lasting.enter, lasting.spend),
            *(self.scoring.sheet, self.teller.tell, self.labels, push, use_up, reduce),
        )
        return {method.__name__: method for method in methods} | {
            "FREE": FREE,
            "nobody": self.nobody,
            "namesakes": remembered(helpers.namesakes),
            "printed": remembered(helpers.printed),
            "kin": Memo(helpers.kin),
            "bag_of": remembered(Bag.of),
            "bought": remembered(helpers.bought),
            "payees": remembered(helpers.payees),
            "turned": remembered(Payment.turned),
            "sums": sums,
            "bag_plus": lambda *both: sums[both],
            "bag_minus": remembered(Bag.minus),
            "bag_times": remembered(Bag.times),
            "one_of": remembered(Bag.one_of),
            "outcomes": lru_cache(maxsize=2_000)(Bag.outcomes),
            "market": partial(Market, Ledger()),
            "amended": Dues(self).market,
            "ways": partial(matching.ways, self),
        }
