"""Asks the engine for the figures that a booklet gives, so that they are those of play."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Any, TypeVar

from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.program import code
from wondersmith.dsl.program.bags import Bag
from wondersmith.dsl.program.behaviour import Rule
from wondersmith.dsl.program.pieces import Pack, Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.program.types import NUMBER
from wondersmith.dsl.text.messages import say, say_list, say_name
from wondersmith.editor.printing.face import roman

T = TypeVar("T", bound=Hashable)
_MOST_AGES = 12


def is_seven_wonders(program: Program) -> bool:
    return any(map(_is_base, program.packs))


def _is_base(pack: Pack) -> bool:
    return pack.built_in and pack.name == "base"


class EmptyTable:
    """A game in one Age, with nothing built."""

    def __init__(self, program: Program, seats: int, age: int, **first_seat: int) -> None:
        table = {"age": age, "players": [first_seat, *[{}] * (seats - 1)]}
        self.game = Game.from_table(program, table, resume=False)
        self.players = self.game.players

    def ask(self, name: str, *values: object) -> Any:
        """The built-in rule of that name, though a designer's own may shadow it; or a variable."""
        rules = (rule for rule in self.game.program.rules if rule.pack.built_in)
        rule = next((rule for rule in rules if rule.name == name), None)
        return self.game.answer(rule, *values) if rule else self.game.ask(name, *values)


class Figures:
    """Empty tables of a game of 7 Wonders: one for each player count and Age."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.counts = program.playable_counts
        self.seats = {count: Game(program, count).seats for count in self.counts}
        last = max(EmptyTable(program, n, 1).ask("last_age") for n in self.seats.values())
        self.ages = range(1, min(max(last, 1), _MOST_AGES) + 1)
        self.tables = {
            (count, age): EmptyTable(program, seats, age)
            for count, seats in self.seats.items()
            for age in self.ages
        }

    def words(self, kind: str) -> list[Piece]:
        """The words of one of the base game's kinds, whatever a pack has shadowed it with."""
        return next(each for each in self.program.kinds if each.name == kind).pieces

    def answers(self, question: Callable[[EmptyTable], T]) -> list[T]:
        """The different answers that the tables give."""
        return list(dict.fromkeys(map(question, self.tables.values())))

    def describe(self, sentence: Callable[[EmptyTable], str]) -> str:
        """A sentence about a table. Where tables differ, each version says when it holds."""
        by_counts: dict[tuple[str, ...], list[int]] = {}
        for count in self.counts:
            versions = tuple(sentence(self.tables[count, age]) for age in self.ages)
            by_counts.setdefault(versions, []).append(count)
        told = {tuple(counts): self._by_age(versions) for versions, counts in by_counts.items()}
        if len(told) == 1:
            return told.popitem()[1]
        return " ".join(
            say("With {counts} players: {rule}", counts=counts_in_words(counts), rule=rule)
            for counts, rule in told.items()
            if rule
        )

    def _by_age(self, versions: tuple[str, ...]) -> str:
        if len(set(versions)) == 1:
            return versions[0]
        ages: dict[str, list[str]] = {}
        for age, version in zip(self.ages, versions, strict=True):
            ages.setdefault(version, []).append(roman(age))
        return " ".join(
            say("In Age {ages}: {rule}", ages=say_list(numerals, "or"), rule=rule)
            for rule, numerals in ages.items()
            if rule
        )

    def each_age(self, game: EmptyTable, question: Callable[[EmptyTable], object]) -> str:
        """The answer in each Age, as in "1/3/5", or just one if it never changes."""
        answers = [signed(question(self.tables[game.players, age])) for age in self.ages]
        return "/".join(answers if len(set(answers)) > 1 else answers[:1])

    def each_count(self, question: Callable[[EmptyTable], object]) -> str:
        """Like `each_age`, for a figure that may also depend on the number of players."""
        by_figure: dict[str, list[int]] = {}
        for count in self.counts:
            by_figure.setdefault(self.each_age(self.tables[count, 1], question), []).append(count)
        if len(by_figure) == 1:
            return by_figure.popitem()[0]
        return say_list(
            (
                say("{figure} ({counts} players)", figure=figure, counts=counts_in_words(counts))
                for figure, counts in by_figure.items()
            ),
            "or",
        )

    @cached_property
    def numbers(self) -> dict[str, Rule]:
        """The rules that take no values and answer with a number, by name."""
        rules = (rule for rule in self.program.rules if not rule.parameters)
        return {rule.name: rule for rule in rules if rule.type is NUMBER}

    @cached_property
    def debt_row(self) -> Piece | None:
        """The row of the score pad in which debt is booked, in a game that has debt."""
        if not self.has_debt:
            return None
        clear = self.tables[self.counts[-1], 1]
        owing = EmptyTable(self.program, self.seats[self.counts[-1]], 1, debt=1)
        rows = self.program.core(self.program.kinds, "row").pieces
        changed = (r for r in rows if owing.ask("row_points", 0, r) < clear.ask("row_points", 0, r))
        return next(changed, None)

    @cached_property
    def _code(self) -> list[code.Code]:
        """All that a piece or a house rule can set off, by way of any procedure.

        The base game's own standing triggers only follow up on those, so they do not count.
        """
        usual = {t.reaction for t in self.program.standing.triggers if _is_base(t.reaction.pack)}
        effects = list(self.program.all_effects())
        waiting = [t.reaction for each in effects for t in each.triggers if t.reaction not in usual]
        waiting += [each.one_off for each in effects if each.one_off]
        seen, nodes = set(waiting), []
        while waiting:
            for node in code.walk(waiting.pop().body):
                nodes.append(node)
                if isinstance(node, code.Run) and node.procedure not in seen:
                    seen.add(node.procedure)
                    waiting.append(node.procedure)
        return nodes

    def _may_raise(self, variable: str) -> bool:
        stores = (node for node in self._code if isinstance(node, code.Store))
        return any(s.target.variable.name == variable and not _subtracts(s) for s in stores)

    def _may_run(self, procedure: str) -> bool:
        return any(isinstance(n, code.Run) and n.procedure.name == procedure for n in self._code)

    @property
    def gives_conflict_tokens(self) -> bool:
        """Whether a piece hands out victory or defeat tokens whose value it does not print."""
        lines = [line for effects in self.program.all_effects() for line in effects.printed]
        for line in lines:
            lines += line.children
        takes = (each for each in lines if getattr(each.subject, "name", "") == "take")
        nodes = code.walk([value for each in takes for value in each.arguments.values()])
        values = (node.value for node in nodes if isinstance(node, code.Const))
        bags = (value for value in values if isinstance(value, Bag))
        return any(token.name in ("victory", "defeat") for bag in bags for token, _ in bag.fixed)

    def offers(self, event: str) -> bool:
        """Whether any piece or house rule answers one of the base game's events."""
        triggers = (t for effects in self.program.all_effects() for t in effects.triggers)
        return any(each.event.name == event and each.event.pack.built_in for each in triggers)

    @property
    def has_debt(self) -> bool:
        # A power can take the coins that a player has set aside for a card, who then owes them.
        forced = self.offers("use_power") and self._may_run("lose")
        allowed = any(self.answers(lambda game: game.ask("debt_allowed")))
        return allowed or forced or self._may_raise("debt")

    @property
    def has_diplomacy(self) -> bool:
        return self._may_raise("diplomacy")


def _subtracts(store: code.Store) -> bool:
    match store.value:
        case code.Op(name="-", arguments=(code.Read(variable=variable), _)):
            return variable is store.target.variable
    return False


def counts_in_words(counts: Sequence[int]) -> str:
    """Player counts, such as "3 to 7" or "6 or 7"."""
    if len(counts) > 2 and list(counts) == list(range(counts[0], counts[-1] + 1)):
        return say("{least} to {most}", least=counts[0], most=counts[-1])
    return say_list(map(str, counts), "or")


def name(piece: Piece) -> str:
    said = say_name(piece.name)
    return said[:1].upper() + said[1:]


def signed(number: object) -> str:
    return str(number).replace("-", "−")
