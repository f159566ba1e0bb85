"""Puts the runtime's parts together, for one program."""

from collections.abc import Callable
from functools import cache

from wondersmith.dsl import limits
from wondersmith.dsl.engine.runtime.amended_payments import PaymentAmendments
from wondersmith.dsl.engine.runtime.amendments import Amendments
from wondersmith.dsl.engine.runtime.flow import Flow
from wondersmith.dsl.engine.runtime.piles import Piles
from wondersmith.dsl.engine.runtime.scoring import Scoring
from wondersmith.dsl.engine.runtime.state import Function, Layout, Link, PlayError, State, Value
from wondersmith.dsl.engine.runtime.telling import Teller
from wondersmith.dsl.errors import Place
from wondersmith.dsl.lowering.routines import Lowering


class Runtime:
    def __init__(
        self, lowering: Lowering, link: Link, place_of: Callable[[Function], Place | None]
    ) -> None:
        self.lowering, self.program, self.link = lowering, lowering.program, link
        self.analysis = analysis = lowering.analysis
        self.core = analysis.core
        self.layout = layout = Layout(lowering)
        self.amendments = Amendments(lowering, layout, link)
        self.piles = Piles(layout, self.amendments, self.program.allowances)
        self.flow = Flow(analysis, layout, link, place_of)
        self.scoring = Scoring(analysis, self.amendments, link)
        self.payment_amendments = PaymentAmendments(self.core("due"), self.amendments, link)
        self.teller = Teller(analysis, link)
        self._blank = cache(self._make_blank)

    def ask(self, state: State, core_rule: str, *values: Value) -> Value:
        return self.link(self.core(core_rule))(state, *values)

    def blank(self, players: int) -> State:
        """The state before setup."""
        return self._blank(players).copy()

    def _make_blank(self, players: int) -> State:
        state = State([None] * self.layout.size, players, tuple(range(players)))
        for slot, (variable, _) in self.layout.owners.items():
            state.values[slot] = {} if variable.keyed else variable.start
        self.amendments.install(state)
        seats = self.ask(state, "seat_count")
        if not players <= seats <= limits.SEATS:
            message = f"A table for {players} has {players} to {limits.SEATS} seats, not {seats}."
            raise PlayError("limit", message, self.program.targets[-1].place)
        state.seats = tuple(range(seats))
        self.amendments.install(state)
        return state
