"""Finds what a name means to the pack that wrote it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any, NamedTuple, NoReturn, TypeVar

from wondersmith.dsl import limits
from wondersmith.dsl.check.scope import Scope
from wondersmith.dsl.errors import Diagnostic, Place, WondersmithError, did_you_mean
from wondersmith.dsl.program.behaviour import Procedure, Rule, Variable
from wondersmith.dsl.program.code import Local
from wondersmith.dsl.program.effort import TooLargeError
from wondersmith.dsl.program.pieces import Declared, Kind, Pack, Piece, fold
from wondersmith.dsl.program.program import Mention, Program, Target
from wondersmith.dsl.program.types import Type
from wondersmith.dsl.syntax.tree import Line, Name, Node, Text

D = TypeVar("D", bound=Declared)


class HopelessError(Exception):
    """There is no use in checking further. What has been reported stands."""


class Names:
    """Each sort of declaration has its own names, so one word can be an effect and a variable."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self._declared: dict[str, list[Declared]] = defaultdict(list)
        self._pieces: dict[str, dict[Piece, None]] = defaultdict(dict)
        #: The words whose plural is not just their name and an s.
        self._plurals: dict[str, list[Piece]] = defaultdict(list)
        self._found: dict[tuple[object, str, Pack], list[Any]] = {}
        self._spellings: dict[str, list[str]] = {}
        #: Names whose definitions were at fault. Their uses are not reported as well.
        self.broken: set[str] = set()
        #: Rules and actions whose faults left their types unknown. Nor are their uses reported.
        self.untyped: set[Declared] = set()
        #: Messages that are given at one line only, and whether they have been.
        self._said_once: dict[str, bool] = {}
        self.faults = 0
        #: For each file, the files whose names it uses, through a word's body too.
        self.uses: dict[str, set[str]] = defaultdict(set)
        #: Pieces among which a name had to choose. Removing one may change what that name means.
        self.contested: dict[Piece, None] = {}
        #: Names that were taken for every piece that bears them, a later pack's too.
        self.listed: dict[str, None] = {}

    def reporting(self, scope: Scope) -> "_Reporting":
        """Record a fault in one line and go on to the next."""
        return _Reporting(self, scope)

    def report(self, error: WondersmithError) -> None:
        self.faults += 1
        for each in error.diagnostics:
            if not self._said_once.get(each.message):
                self.program.diagnostics.append(each)
            if each.message in self._said_once:
                self._said_once[each.message] = True
        if len(self.program.diagnostics) > limits.DIAGNOSTICS:
            raise HopelessError

    def give_up(self, line: Line) -> None:
        """Whatever a faulty line meant to define, its uses need not be reported too."""
        head = re.findall(r'"([^"]*)|(\w+)', line.text.lower().removeprefix("private "))[:2]
        self.broken.update(text or word for text, word in head)

    def refuse_more(self, what: str, limit: int, place: Place) -> NoReturn:
        message = f"There are more {what} than the limit of {limit:,}."
        self.program.diagnostics.append(Diagnostic("limit", message, place))
        raise HopelessError

    def warn(self, code: str, message: str, scope: Scope) -> None:
        self.program.diagnostics.append(Diagnostic(code, message, scope.line.place, "warning"))

    def declare(self, declared: D, name: Name, scope: Scope) -> D:
        sort = (Rule, Variable) if isinstance(declared, Rule | Variable) else type(declared)
        for other in self._declared[declared.name]:
            if other.pack is declared.pack and isinstance(other, sort):
                message = f"'{declared.name}' is already declared, at {other.place}."
                raise scope.fault("duplicate", message)
        self._declared[declared.name].append(declared)
        self._found.clear()
        self.define(name, scope, declared)
        return declared

    def declare_piece(self, piece: Piece) -> None:
        for name in filter(None, (piece.title, piece.name)):
            self._pieces[fold(name)][piece] = None

    def declare_plural(self, word: Piece) -> None:
        if word["plural"] and fold(word["plural"]) != fold(f"{word.name}s"):
            self._plurals[fold(word["plural"])].append(word)

    def spellings(self, key: str) -> list[str]:
        """`key` as written, then with or without a final s, then what it may stand for."""
        if key not in self._spellings:
            stems = [key, key[:-1] if key.endswith("s") else f"{key}s"]
            known = self.program.spellings
            self._spellings[key] = [*stems, *(known[stem] for stem in stems if stem in known)]
        return self._spellings[key]

    def exactly(self, sort: type[D] | tuple[type[D], ...], key: str, pack: Pack) -> list[D]:
        """The pack's own names come first, then those of the packs nearest to it."""
        if key not in self._declared:
            return []
        found = self._found.get((sort, key, pack))
        if found is None:
            found = [d for d in self._declared[key] if isinstance(d, sort) and _sees(pack, d)]
            found.sort(key=lambda each: (each.pack.built_in, -each.pack.rank))
            self._found[sort, key, pack] = found
        return found

    def find(self, sort: type[D], name: Name, scope: Scope) -> D | None:
        for key in self.spellings(name.key):
            if found := self.exactly(sort, key, scope.pack):
                self.mention(name, scope, found[0], spelling=key)
                return found[0]
        return None

    def need(self, sort: type[D], name: Name, scope: Scope) -> D:
        found = self.find(sort, name, scope)
        if found is None:
            known = [each.name for each in self.visible(sort, scope.pack)]
            raise self.unknown(sort.__name__.lower(), name, known, scope)
        return found

    def phase(self, node: Node, scope: Scope) -> Procedure:
        phase = self.need(Procedure, node, scope) if isinstance(node, Name) else None
        if phase is None or not phase.phase:
            raise scope.fault("type", "The name of a phase is needed here.", node)
        return phase

    def visible(self, sort: type[D] | tuple[type[D], ...], pack: Pack) -> list[D]:
        every = (each for declared in self._declared.values() for each in declared)
        return [each for each in every if isinstance(each, sort) and _sees(pack, each)]

    def named(self, title: str) -> list[Piece]:
        """Every piece of that title or name, in any pack."""
        self.listed[title] = None
        return list(self._pieces.get(fold(title), ()))

    def is_piece(self, title: str, pack: Pack) -> bool:
        return any(piece.pack in pack.sees for piece in self._pieces.get(fold(title), ()))

    def pieces(
        self, title: str, pack: Pack, fits: Callable[[Kind], bool] = lambda _: True
    ) -> list[Piece]:
        """Those of that title or name that `pack` can see, the likeliest first."""
        named = self._pieces.get(fold(title), ())
        found = [piece for piece in named if piece.pack in pack.sees and fits(piece.kind)]
        if len(found) > 1:
            self.contested |= dict.fromkeys(found)
            found.sort(key=lambda piece: (piece.removed_by is not None, piece.pack is not pack))
        return found

    def words(self, key: str, scope: Scope) -> list[Piece]:
        by_plural = (w for w in self._plurals.get(fold(key), ()) if w.pack in scope.pack.sees)
        return self.pieces(key, scope.pack, attrgetter("word")) or list(by_plural)

    def named_pieces(self, node: Text, scope: Scope, wanted: Type) -> list[Piece]:
        """The pieces that a name in quotation marks may mean, the likeliest first."""
        for title in self.spellings(node.value.lower()):
            found = self.pieces(title, scope.pack, lambda kind: wanted.accepts(kind.type))
            if found:
                self.mention(node, scope, *_namesakes(found))
                if scope.mode in ("rule", "procedure"):
                    for piece in found:
                        piece.named_at.append(scope.place)
                return found
        if node.value.lower() in self.broken:
            raise WondersmithError
        known = [p.title for p in self.all_pieces(scope.pack) if wanted.accepts(p.kind.type)]
        message = f"There is no {wanted} '{node.value}'.{did_you_mean(node.value, sorted(known))}"
        raise scope.fault("unknown-piece", message, node)

    def all_pieces(self, pack: Pack) -> set[Piece]:
        return {p for named in self._pieces.values() for p in named if p.pack in pack.sees}

    def mention(
        self,
        name: Name | Text,
        scope: Scope,
        *targets: Target,
        spelling: str = "",
        defines: bool = False,
    ) -> None:
        """Record what a name means. A line may be read more than once, and the last time counts."""
        line = scope.line
        if targets and not scope.stand_in:
            files = (each.place.file for each in targets if isinstance(each, Declared))
            self.uses[scope.place.file].update(files)
        # A word's body and a default have been read where they stand, and some names are implied.
        if scope.user or name.at < 0 or not line.text:
            return
        self.program.mentions[line, name.at] = Mention(line, name, targets, spelling, defines)

    def define(self, name: Name | Text, scope: Scope, *targets: Target) -> None:
        self.mention(name, scope, *targets, defines=True)

    def local(self, type: Type, name: Name, scope: Scope) -> Local:
        local = Local(type, name.key)
        self.define(name, scope, local)
        return local

    def unknown(
        self, what: str, name: Name, known: Iterable[str], scope: Scope
    ) -> WondersmithError:
        if name.key in self.broken:
            return WondersmithError()
        options = sorted(set(known) - {name.key})
        hint = did_you_mean(name.key, options)
        hidden = [d for d in self._declared.get(name.key, ()) if not _sees(scope.pack, d)]
        if hidden and hidden[0].pack in scope.pack.sees:
            hint = f" It is private to the pack '{hidden[0].pack.name}'."
        elif hidden:
            hint = f" It belongs to '{hidden[0].pack.name}': add that to this pack's 'uses'."
        elif not hint and 0 < len(options) <= 16:
            hint = f" The choices are: {', '.join(options)}."
        message = f"There is no {what} '{name.written}'.{hint}"
        # Near one of the pack's own names, it may be the declaration that is misspelt.
        own = (key for key, each in self._declared.items() if each and each[-1].pack is scope.pack)
        if any(f"'{key}'?" in hint for key in (*own, *scope.names)):
            self._said_once.setdefault(message, False)
        return scope.fault("unknown-name", message, name)


class _Reporting(NamedTuple):
    names: Names
    scope: Scope

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        if isinstance(error, TooLargeError):
            error = self.scope.fault("limit", str(error))
        elif isinstance(error, RecursionError):
            error = self.scope.fault("limit", "This nests too deeply to be read.")
        if not isinstance(error, WondersmithError):
            return False
        # A fault inside a word is the fault of the line that used it.
        if self.scope.user or self.scope.trial:
            raise error from None
        self.names.report(error)
        return True


def _namesakes(found: list[Piece]) -> list[Piece]:
    """The likeliest piece, and those of its pack and kind that bear its name too."""
    return [each for each in found if (each.pack, each.kind) == (found[0].pack, found[0].kind)]


def _sees(pack: Pack, declared: Declared) -> bool:
    return declared.pack is pack or (declared.pack in pack.sees and not declared.private)
