"""All that differs between two moments of a table that was set by hand."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, product
from typing import Any, NamedTuple

from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.errors import WondersmithError, listing
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.behaviour import Rule
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.types import NUMBER, PLAYER, Type
from wondersmith.editor.playing.situations import values_of
from wondersmith.editor.playing.table_setup import Spot, TableSetup, hands, seat_title, spots
from wondersmith.editor.playing.words import measures, row_title

#: How many sets of a rule's values are compared, and how many of those that differ are named.
_MOST_COMPARED, _MOST_NAMED = 1_000, 4
_SHOWN_TYPES = ("number", "truth", "bag", "piece", "player")


class Change(NamedTuple):
    #: None for the table itself.
    seat: int | None
    title: str
    before: str
    after: str
    #: What a test expects of it.
    facts: list[str]


def changes(table: TableSetup, before: Game, after: Game, piece: Piece | None) -> list[Change]:
    """Seat by seat. Of the rules that take several values, only those that `piece` amends."""
    comparison = _Comparison(table, before, after, piece)
    return [each for seat in (*range(table.seats), None) for each in comparison.of(seat)]


class _Comparison:
    def __init__(self, table: TableSetup, before: Game, after: Game, piece: Piece | None) -> None:
        self.table, self.games, self.piece = table, (before, after), piece
        program = table.program
        own = {
            each.rule
            for part in (piece.walk() if piece else ())
            for each in part.effects.amendments
        }
        amended = {each.rule for part in program.everything for each in part.effects.amendments}
        single = {rule for rule in amended if rule.per_player and len(rule.parameters) == 1}
        figures = {rule for rule in single if rule.type.name in ("number", "bag")}
        self.titles = {rule: title for title, rule in measures(program).items()}
        self.rules = [
            rule
            for rule in program.rules
            if rule in own | figures | {*self.titles} and rule is program.rule(rule.name)
            if not rule.private and rule.pack is not program.packs[0]
            if rule.type.element.name in _SHOWN_TYPES
        ]

    def of(self, seat: int | None) -> Iterator[Change]:
        for spot in spots(self.table.program, seat):
            # What lies in the middle for every piece is dealt anew by chance, as a rule.
            if seat is not None or spot.key in (None, self.piece):
                yield from self._spot(spot)
        for rule in self.rules:
            if rule.per_player == (seat is not None):
                yield from self._rule(rule, seat)
        if seat is not None:
            old, new = (game.rows(seat) for game in self.games)
            for row in (row for row in new if old[row] != new[row]):
                fact = f"{self.table.seat_name(seat)}.score({row}) is {new[row]}"
                yield Change(seat, f"{row_title(row)} points", str(old[row]), str(new[row]), [fact])

    def _spot(self, spot: Spot) -> Iterator[Change]:
        old, new = (spot.read(game) for game in self.games)
        name, type = self.table.name(spot), spot.variable.type
        if old == new or self._only_played_from(spot):
            return
        if not spot.variable.pile:
            fact = f"{name} is {self.table.argument(new, type)}"
            yield Change(
                spot.seat, spot.title, self._shown(old, type), self._shown(new, type), [fact]
            )
            return
        came, went = (
            tuple((Counter(new) - Counter(old)).elements()),
            tuple((Counter(old) - Counter(new)).elements()),
        )
        moved = (
            f"{word} {plain.describe(p)}" for word, p in (("with", came), ("without", went)) if p
        )
        facts = [f"count({name}) is {len(new)}"]
        # What comes to a hidden pile may have been drawn by chance.
        if spot.variable.seen_by == "everyone":
            facts += [
                f"{self.table.literal(p, type.element)} in {name}" for p in dict.fromkeys(came)
            ]
        size = f"{len(old)} piece{'s' * (len(old) != 1)}"
        yield Change(spot.seat, spot.title, size, "; ".join(moved) or "in another order", facts)

    def _only_played_from(self, spot: Spot) -> bool:
        """Hands shrink and travel in every turn."""
        if spot.variable not in hands(self.table.program):
            return False
        every = [spot._replace(seat=seat) for seat in range(self.table.seats)]
        old, new = ({p for each in every for p in each.read(game)} for game in self.games)
        return new <= old

    def _rule(self, rule: Rule, seat: int | None) -> Iterator[Change]:
        parameters = rule.parameters[rule.per_player :]
        domains = [values_of(self.games[1], each.type) for each in parameters]
        own = () if seat is None else (seat,)
        alike: dict[tuple[Any, Any], list[tuple[Any, ...]]] = defaultdict(list)
        for values in islice(product(*domains), _MOST_COMPARED):
            try:
                old, new = (game.answer(rule, *own, *values) for game in self.games)
            except WondersmithError:  # Play itself may never ask this.
                continue
            if old != new:
                alike[old, new].append(values)
        title = self.titles.get(rule) or row_title(rule.name)
        for (old, new), cases in islice(alike.items(), _MOST_NAMED):
            facts = [
                f"{self._question(rule, (*own, *each))} is {self.table.argument(new, rule.type)}"
                for each in cases[:_MOST_NAMED]
            ]
            named = [
                self._several([*dict.fromkeys(column)], each.type)
                for each, column in zip(parameters, zip(*cases, strict=True), strict=True)
            ]
            about = f"{title} ({'; '.join(named)})" if named else title
            yield Change(
                seat, about, self._shown(old, rule.type), self._shown(new, rule.type), facts
            )

    def _question(self, rule: Rule, values: tuple[Any, ...]) -> str:
        written = [*map(self.table.argument, values, (each.type for each in rule.parameters))]
        owner = f"{written.pop(0)}." if rule.per_player else ""
        return owner + rule.name + (f"({', '.join(written)})" if written else "")

    def _several(self, values: list[Any], type: Type) -> str:
        shown = [self._shown(each, type) for each in values[:_MOST_NAMED]]
        return listing(shown + [f"{len(values) - _MOST_NAMED} more"] * (len(values) > _MOST_NAMED))

    def _shown(self, value: Any, type: Type) -> str:
        if type.element is PLAYER and value is not None:
            seats = value if isinstance(value, tuple) else (value,)
            return listing(seat_title(each, self.table.seats).lower() for each in seats) or "nobody"
        return (
            plain.describe(value).replace("-", "−")
            if type.element is NUMBER
            else plain.describe(value)
        )
