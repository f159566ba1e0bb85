"""The block that opens a pack: its name, what it uses, and who made it."""

from collections.abc import Iterable, Iterator
from typing import Any, cast

from wondersmith.dsl import limits
from wondersmith.dsl.check.scope import Scope
from wondersmith.dsl.check.typer import Typer
from wondersmith.dsl.errors import Diagnostic, WondersmithError, listing
from wondersmith.dsl.program.behaviour import Procedure
from wondersmith.dsl.program.pieces import Pack, fold
from wondersmith.dsl.program.types import NUMBER, TEXT, Type, list_of
from wondersmith.dsl.storage.formats import require_known_format
from wondersmith.dsl.syntax import tree

ABOUT = ("author", "version", "licence", "credits", "about")
COUNTS = ("players", "more_players", "only_players")
_FIELDS = ("uses", *COUNTS, "setup", "resume", "format", *ABOUT)


class Headers:
    def __init__(self, typer: Typer) -> None:
        self.typer = typer
        self.names = typer.names
        self.program = typer.program
        self._counts: dict[str, dict[Pack, tuple[set[int], Scope]]] = {key: {} for key in COUNTS}
        self._phases: dict[str, dict[Pack, tuple[Procedure, Scope]]] = {"setup": {}, "resume": {}}

    def read(self, scope: Scope) -> None:
        match scope.line.node:
            case tree.Command(value=tree.Text() as name):
                self.names.define(name, scope, scope.pack)
        for line in scope.line.children:
            here = scope.but(line=line)
            with self.names.reporting(here):
                if isinstance(line.node, tree.Broken):
                    raise WondersmithError
                if not isinstance(line.node, tree.Field) or line.node.value is None:
                    message = "Under 'pack' go only its fields. Start this line at the left margin."
                    raise here.fault("misplaced", message)
                self._field(line.node.name, line.node.value, here)

    def _field(self, name: tree.Name, value: tree.Node, scope: Scope) -> None:
        key = "licence" if name.key == "license" else name.key
        if key in ABOUT:
            scope.pack.about[key] = ", ".join(self._values(value, TEXT, scope))
        elif key in self._phases:
            phase = self.names.phase(value, scope)
            self._phases[key][scope.pack], scope.pack.game[key] = (phase, scope), phase.name
        elif key in COUNTS:
            counts = sorted(set(self._values(value, NUMBER, scope)))
            if not counts or counts[0] < 1 or counts[-1] > limits.SEATS:
                raise scope.fault("limit", f"A game has 1 to {limits.SEATS} players.", value)
            self._counts[key][scope.pack], scope.pack.game[key] = (set(counts), scope), counts
        elif key == "format":
            require_known_format(self.typer.constant(value, NUMBER, scope), scope.line.place)
        elif key == "uses":
            for tag in (each for each in tree.listed(value) if isinstance(each, tree.Text)):
                used = (p for p in scope.pack.uses if fold(tag.value) == fold(p.name))
                self.names.mention(tag, scope, *used)
        else:
            raise self.names.unknown("field of a pack called", name, _FIELDS, scope)

    def _values(self, node: tree.Node, type: Type, scope: Scope) -> tuple[Any, ...]:
        return cast(tuple[Any, ...], self.typer.constant(node, list_of(type), scope))

    def combine(self) -> Iterator[Diagnostic]:
        """A pack overrules the packs that it uses; unrelated packs must agree."""
        for key, named in self._phases.items():
            last = _last_words(named)
            if len(last) > 1:
                message = f"{_names(last)} are different games, and cannot be played together."
                yield Diagnostic("conflict", message, named[last[-1]][1].line.place)
                return
            setattr(self.program, key, named[last[0]][0] if last else None)
        claims = self._claims()
        shared = [n for n in range(limits.SEATS + 1) if all(n in counts for counts, _ in claims)]
        if not (self._counts["players"] and self.program.setup and self.program.resume):
            message = (
                "No game is named. Add 'uses:' under 'pack', with the pack that this one builds"
                " on; or, for a game of its own, 'players:', 'setup:' and 'resume:'."
            )
            yield Diagnostic("no-game", message, self.program.targets[-1].place)
        elif not shared:
            each = [f"'{s.pack.name}' is for {listing(sorted(n), 'or')} players" for n, s in claims]
            message = f"These packs cannot be played together: {listing(each)}."
            yield Diagnostic("conflict", message, claims[-1][1].line.place)
        else:
            self.program.player_counts = tuple(shared)

    def _claims(self) -> list[tuple[set[int], Scope]]:
        """The player counts of each pack that no other overrules."""
        stated, more, only = (self._counts[key] for key in COUNTS)
        claims = []
        for pack in _last_words(stated):
            counts, scope = stated[pack]
            added = (extra for user, (extra, _) in more.items() if pack in user.sees)
            claims.append((counts.union(*added), scope))
        return claims + [only[pack] for pack in only if pack in _last_words([*stated, pack])]


def _last_words(speakers: Iterable[Pack]) -> list[Pack]:
    packs = list(speakers)
    return [p for p in packs if not any(p in other.sees for other in packs if other is not p)]


def _names(packs: list[Pack]) -> str:
    return listing(f"'{pack.name}'" for pack in packs)
