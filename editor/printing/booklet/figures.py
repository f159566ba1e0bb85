"""Asks the engine for the figures that a booklet gives, so that they are those of play."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import TypeVar

from wondersmith.dsl.engine.game import Game
from wondersmith.dsl.program import code
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.text.messages import say, say_list, say_name
from wondersmith.editor.printing.face import roman

T = TypeVar("T", bound=Hashable)
_MOST_AGES = 12


def is_seven_wonders(program: Program) -> bool:
    return any(pack.built_in and pack.name == "base" for pack in program.packs)


class Figures:
    """Empty tables of a game of 7 Wonders: one for each player count and Age."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.counts = program.playable_counts
        self.seats = {count: Game(program, count).seats for count in self.counts}
        last = max(self._empty(count, 1).ask("last_age") for count in self.counts)
        self.ages = range(1, min(max(last, 1), _MOST_AGES) + 1)
        self.tables = {(n, age): self._empty(n, age) for n in self.counts for age in self.ages}

    def _empty(self, players: int, age: int) -> Game:
        table = {"age": age, "players": [{}] * self.seats[players]}
        return Game.from_table(self.program, table, resume=False)

    def words(self, kind: str) -> list[Piece]:
        """The words of one of the base game's kinds, whatever a pack has shadowed it with."""
        return next(each for each in self.program.kinds if each.name == kind).pieces

    def answers(self, question: Callable[[Game], T]) -> list[T]:
        """The different answers that the tables give."""
        return list(dict.fromkeys(map(question, self.tables.values())))

    def describe(self, sentence: Callable[[Game], str]) -> str:
        """A sentence about a table. Where tables differ, each version says when it holds."""
        by_counts: dict[tuple[str, ...], list[int]] = {}
        for count in self.counts:
            versions = tuple(sentence(self.tables[count, age]) for age in self.ages)
            by_counts.setdefault(versions, []).append(count)
        told = {tuple(counts): self._by_age(versions) for versions, counts in by_counts.items()}
        if len(told) == 1:
            return told.popitem()[1]
        return " ".join(
            say("With {counts} players: {rule}", counts=say_list(map(str, counts), "or"), rule=rule)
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

    def each_age(self, game: Game, question: Callable[[Game], object]) -> str:
        """The answer in each Age, as in "1/3/5", or just one if it never changes."""
        answers = [signed(question(self.tables[game.players, age])) for age in self.ages]
        return "/".join(answers if len(set(answers)) > 1 else answers[:1])

    @cached_property
    def changed(self) -> set[str]:
        """The variables that some piece or house rule can change, by way of any procedure."""
        waiting = [t.reaction for effects in self.program.all_effects() for t in effects.triggers]
        waiting += [effects.one_off for effects in self.program.all_effects() if effects.one_off]
        seen, names = set(waiting), set()
        while waiting:
            for node in code.walk(waiting.pop().body):
                if isinstance(node, code.Store):
                    names.add(node.target.variable.name)
                elif isinstance(node, code.Run) and node.procedure not in seen:
                    seen.add(node.procedure)
                    waiting.append(node.procedure)
        return names

    @property
    def has_debt(self) -> bool:
        return "debt" in self.changed or any(self.answers(lambda game: game.ask("debt_allowed")))

    @property
    def has_diplomacy(self) -> bool:
        return "diplomacy" in self.changed


def name(piece: Piece) -> str:
    said = say_name(piece.name)
    return said[:1].upper() + said[1:]


def signed(number: object) -> str:
    return str(number).replace("-", "−")
