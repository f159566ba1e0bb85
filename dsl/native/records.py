"""Describes a program to the runtime: its variables, its pieces and its limits. See shared.h."""

from collections.abc import Hashable, Iterable
from typing import Any

from wondersmith.dsl import limits
from wondersmith.dsl.engine.quantities import Quantities, symbol
from wondersmith.dsl.lowering.caching import Stale
from wondersmith.dsl.native.linker import Linker
from wondersmith.dsl.native.shared import STRUCTURES, C
from wondersmith.dsl.program import inspection
from wondersmith.dsl.program.behaviour import Amendment, Effects, Rule, Trigger, Variable
from wondersmith.dsl.program.pieces import Piece

_CORE_RULES = (
    "game_over",
    "seat_count",
    "decider",
    "confidants",
    "budget",
    "due",
    "row_of",
    "final_choices",
    "winners",
    "closing_note",
)
_LIMITS = {
    "most_number": limits.NUMBER,
    "most_items": limits.LIST_LENGTH,
    "most_units": limits.UNITS,
    "most_combinations": limits.COMBINATIONS,
    "most_in_play": limits.IN_PLAY,
    "most_moves": limits.MOVES,
    "most_final_choices": limits.FINAL_CHOICES,
    "most_nesting": limits.NESTING,
    "most_steps": limits.STEPS,
    "most_work": limits.WORK,
    "most_look_steps": limits.LOOK_STEPS,
    "most_bot_steps": limits.BOT_STEPS,
}


class Records:
    """Made before the functions are compiled, to ask for those that the runtime calls."""

    def __init__(self, linker: Linker) -> None:
        self._linker, self._image, self._analysis = linker, linker.image, linker.analysis
        self._program = program = linker.machine.program
        self._quantities, core = Quantities.of(program), linker.analysis.core
        self._fields = {name: linker.number(core(name)) for name in _CORE_RULES}
        self._fields |= {
            "setup": linker.number(program.setup),
            "resume": linker.number(program.resume),
            "columns": self._image.intern([*map(self._column, self._quantities.columns)]),
        }
        for name in ("due", "worth", "row_points"):
            self._fields[f"{name}_index"] = linker.amendments(core(name)).address
        dues = self._analysis.amendments.get(core("due"), ())
        self._conditions = {
            each: linker.number(linker.machine.payment_amendments.condition(each)) for each in dues
        }
        for one_off in self._analysis.one_offs:
            linker.number(one_off)
        self._labels: dict[int, int] = {}
        self._records: dict[Hashable, int] = {}

    def _column(self, read: Variable | Rule) -> int:
        keyed = isinstance(read, Variable) and read.keyed
        kind = C.BAG_COLUMN if read.type.name == "bag" else C.NUMBER_COLUMN
        return self._image.record(
            "Column",
            kind=C.KEYED_COLUMN if keyed else kind,
            symbol=symbol(read.name),
            address=self._linker.slots[read].address if isinstance(read, Variable) else 0,
            function=self._linker.number(read) if isinstance(read, Rule) else 0,
        )

    def write(self, appliers: int) -> int:
        """Once all is compiled: the address of the Program record."""
        linker, image, quantities = self._linker, self._image, self._quantities
        for variable in linker.variables:
            self._write_variable(variable)
        pieces = self._analysis.nobody, *linker.numbering.pieces
        families: dict[frozenset[Piece], int] = {frozenset(): 0}
        slots = [(each, 0) for each in linker.indexes.values()]
        slots += [(each, C.FRESH) for each in linker.caches.values()]
        variables = linker.variables.items()
        return image.record(
            "Program",
            stride=linker.stride,
            table_bytes=linker.table_bytes,
            piece_count=len(pieces),
            pieces=image.array(self._pieces(pieces)),
            families=image.array([families.setdefault(p.namesakes, len(families)) for p in pieces]),
            standing=image.record("Piece", sources=self._sources(self._program.standing)),
            variables=image.intern(linker.variables.values()),
            piles=image.intern(record for each, record in variables if each.pile or each.in_play),
            secrets=image.intern(
                record for each, record in variables if each.seen_by != "everyone"
            ),
            slots=image.intern(
                [image.record("Slot", **slot._asdict(), start=start) for slot, start in slots]
            ),
            queues=image.intern(linker.queues.values()),
            rows=image.word((*linker.machine.scoring.rows,)),
            labels=image.intern(self._labels),
            clock=image.intern(linker.slots[each].address for each in quantities.counters),
            boards=image.intern(linker.slots[each].address for each in quantities.board_variables),
            appliers=appliers,
            **self._fields,
            **_LIMITS,
            constants_end=image.constants_end,
        )

    def _write_variable(self, variable: Variable) -> None:
        linker = self._linker
        renewed = (number for each, number in linker.allowances.items() if each.period is variable)
        stale = linker.lowering.caching.stale(variable, personal=True)
        self._image.fill(
            linker.variables[variable],
            "Variable",
            **linker.slots[variable]._asdict(),
            start=self._image.word(variable.start),
            keyed=variable.keyed,
            is_list=variable.type.name == "list",
            pile=variable.pile,
            in_play=variable.in_play,
            seen_by=getattr(C, f"SEEN_BY_{variable.seen_by.upper()}"),
            renews=self._image.intern(renewed),
            staleness=self._staleness([stale]),
        )

    def _staleness(self, spoilt: list[Stale]) -> int:
        caches = self._linker.caches
        everyones = {caches[rule] for each in spoilt for rule in each.everyones if rule in caches}
        own = {caches[rule] for each in spoilt for rule in each.own if rule in caches} - everyones
        lists = {
            "own": [slot.address for slot in own],
            "every_seat": [slot.address for slot in everyones if slot.per_player],
            "table": [slot.address for slot in everyones if not slot.per_player],
        }
        fields = {name: self._image.intern(sorted(each)) for name, each in lists.items()}
        return self._once("Staleness", **fields)

    def _once(self, structure: str, **fields: Any) -> int:
        if (same := (structure, *fields.items())) not in self._records:
            self._records[same] = self._image.record(structure, **fields)
        return self._records[same]

    def _pieces(self, pieces: tuple[Piece, ...]) -> list[int]:
        linker, labels, stale = self._linker, self._labels, self._linker.lowering.caching.stale
        lanes, rows = _numbered(self._currency()[: C.LANES]), _numbered(linker.machine.scoring.rows)
        recency = _numbered(sorted(pieces[1:], key=inspection.recency))
        every = [*self._program.all_effects()]
        orders = {each.order for effects in every for each in effects.amendments}
        orders |= {each.order for effects in every for each in effects.triggers}
        self._orders = {order: at for at, order in enumerate(sorted(orders))}
        words: list[int] = []
        for piece in pieces:
            spoilt = [stale(each.rule, personal=each.personal) for each in piece.effects.amendments]
            counted = self._quantities.labels(piece) if piece in recency else ()
            words += STRUCTURES["Piece"].pack(
                sources=self._sources(piece.effects),
                staleness=self._staleness(spoilt),
                one_off=linker.number(piece.effects.one_off),
                parent=self._image.word(piece.parent),
                lane=lanes.get(piece, 0),
                row=rows.get(piece, 0),
                recency=recency.get(piece, 0),
                symbol=symbol(piece.title),
                labels=self._image.intern(
                    [labels.setdefault(each, len(labels)) for each in counted]
                ),
            )
        return words

    def _currency(self) -> list[Piece]:
        """The pieces that costs are made of, as far as their types tell."""
        lines = (line for action in self._program.actions for line in action.requirements)
        kinds = [line.value.type.element.kind for line in lines if line.word == "costs"]
        return [piece for kind in dict.fromkeys(kinds) if kind for piece in kind.pieces]

    def _sources(self, effects: Effects) -> int:
        indexed = self._linker.indexes
        found = [self._amendment(each) for each in effects.amendments if each.rule in indexed]
        found += [self._trigger(t) for t in effects.triggers if (t.event, t.timing) in indexed]
        return self._image.intern(found)

    def _amendment(self, amendment: Amendment) -> int:
        linker, rule = self._linker, amendment.rule
        scope = C.OF_EVERY_SEAT if rule.per_player else C.OF_TABLE
        return self._once(
            "Source",
            address=linker.indexes[rule].address,
            scope=C.OF_HOLDER if amendment.personal else scope,
            function=linker.number(amendment.change),
            order=self._orders[amendment.order],
            only=-1 if amendment.only == "this" else self._image.word(amendment.only),
            allowance=linker.allowances[amendment.allowance] if amendment.allowance else 0,
            condition=self._conditions.get(amendment, 0),
        )

    def _trigger(self, trigger: Trigger) -> int:
        linker = self._linker
        return self._once(
            "Source",
            address=linker.indexes[trigger.event, trigger.timing].address,
            scope=C.OF_TABLE,
            function=linker.number(trigger.applies),
            order=self._orders[trigger.order],
            reaction=linker.number(trigger.reaction),
            number=linker.numbering.triggers.get(trigger, 0),
        )


def _numbered(pieces: Iterable[Piece]) -> dict[Piece, int]:
    return {piece: number for number, piece in enumerate(pieces, 1)}
