"""What the open pack can choose from: the words, events, places and pieces that it sees."""

import re
from collections.abc import Iterable
from typing import TypeVar

from wondersmith.dsl.program.behaviour import Effect, Procedure, Rule, Signature, Variable
from wondersmith.dsl.program.pieces import Declared, Piece, fold
from wondersmith.dsl.program.plain import bare
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.program.types import NUMBER, PLAYER, Type
from wondersmith.dsl.syntax.builder import quote
from wondersmith.dsl.text import english, templates
from wondersmith.editor.workspace.forms.controls import Options

D = TypeVar("D", bound=Declared)


def title(name: str) -> str:
    """`free_with` as a label."""
    words = name.replace("_", " ")
    return words[:1].upper() + words[1:]


def gist(declared: Effect | Procedure | Rule) -> str:
    """Its sentence, with gaps where the values go."""
    says = english.plural(templates.shortest(declared.says))
    if isinstance(declared, Rule) and declared.per_player:
        says = says.replace(f"{{{declared.parameters[0].name}}}", "you")
    return re.sub(r"\{[^{}]*\}", "…", says) or declared.name.replace("_", " ")


def written(piece: Piece) -> str:
    """How a line refers to a piece."""
    return (
        bare(piece)
        if piece.kind.word and re.fullmatch(r"[^\W\d][\w ]*", piece.name)
        else quote(piece.title)
    )


class Menus:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.words: dict[str, Effect] = self._visible(program.words)
        self.events = {name: p for name, p in self._visible(program.procedures).items() if p.says}
        self.rules: dict[str, Rule] = self._visible(program.rules)
        self.variables: dict[str, Variable] = self._visible(program.variables)
        self._countable = [piece for piece in program.countable if not piece.removed_by]
        #: What may follow `per`.
        self.things: Options = {
            bare(piece): english.singular(piece.get("says") or piece.name)
            for piece in self._countable
        }
        #: What may follow `once per`.
        self.periods: Options = {
            name: title(name)
            for name, variable in self.variables.items()
            if not variable.parameters and variable.type is NUMBER
        }

    def places(self, *, single: bool = False) -> Options:
        """Players, as seen from the owner of a piece."""
        fitting = {
            name: gist(rule)
            for name, rule in self.rules.items()
            if rule.says
            and self.is_about_owner(rule)
            and (rule.type if single else rule.type.element) is PLAYER
        }
        return {"me": "you", **fitting}

    def pieces(self, type: Type) -> Options:
        """The values of a type that holds pieces. Only a list or a bag can take a group."""
        kind = type.element.kind
        if kind is None:  # Of all the pieces that there are, those that can be counted.
            return {bare(p): p.name for p in self._countable if type.item or not p.members}
        groups = kind.groups if type.item else []
        pieces = kind.pieces if kind.word else sorted(kind.pieces, key=lambda p: fold(p.title))
        return {written(piece): piece.title for piece in [*pieces, *groups]}

    def lists(self, type: Type) -> Options:
        """The rules that name a whole list of this type."""
        rules = (rule for rule in self.rules.values() if rule.says and not rule.parameters)
        return {rule.name: gist(rule) for rule in rules if rule.type == type}

    def plurals(self, type: Type) -> dict[str, str]:
        kind = type.element.kind
        words = [*kind.pieces, *kind.groups] if kind and kind.word else self._countable
        return {bare(word): bare(word, 2) for word in words if word["plural"]}

    def standard(self, spelt: str, options: Iterable[str]) -> str | None:
        """The option that `spelt` means, as the checker reads it."""
        known = {fold(option): option for option in options}
        plurals = {fold(bare(p, 2)): bare(p) for p in self.program.countable if p["plural"]}
        stems = [spelt, spelt.removesuffix("s"), f"{spelt}s", plurals.get(fold(spelt), spelt)]
        meant = (each for stem in stems for each in (stem, self.program.spellings.get(stem, stem)))
        return next((known[fold(each)] for each in meant if fold(each) in known), None)

    @staticmethod
    def is_about_owner(declared: Signature) -> bool:
        """It can be named alone on a piece: it takes nothing, or just a player."""
        return len(declared.parameters) == int(declared.per_player)

    def _visible(self, declared: list[D]) -> dict[str, D]:
        own = self.program.targets
        return {each.name: each for each in declared if not each.private or each.pack in own}
