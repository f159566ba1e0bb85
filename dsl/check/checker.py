"""Checks layered packs in passes, so that any line may use a name that a later one declares."""

from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from wondersmith.dsl import limits
from wondersmith.dsl.check import finishing, options
from wondersmith.dsl.check.actions import Actions
from wondersmith.dsl.check.declarations import Declarations
from wondersmith.dsl.check.expressions import Expressions
from wondersmith.dsl.check.headers import Headers
from wondersmith.dsl.check.kinds import Kinds
from wondersmith.dsl.check.layers import Layers
from wondersmith.dsl.check.names import Names
from wondersmith.dsl.check.pieces import Pieces, field_faults
from wondersmith.dsl.check.scenarios import scenario
from wondersmith.dsl.check.scope import NO_PIECE, Scope
from wondersmith.dsl.check.statements import Statements
from wondersmith.dsl.errors import Diagnostic, WondersmithError
from wondersmith.dsl.program.behaviour import Effect, Procedure, Signature, Variable
from wondersmith.dsl.program.code import Const
from wondersmith.dsl.program.pieces import Kind, Pack, Piece, in_order
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.program.types import PLAYER
from wondersmith.dsl.syntax import tree

T = TypeVar("T")
_WORDS = ("pack", "kind", "spelling", "check", "invariant", "test", "on_demand")
_KEYWORDS = ("rule", "var", "pile", "effect", "procedure", "phase", "change", "remove", "amend")
_COUNTS = ("tally", "tally_for")
_MOST = {"piece": limits.PIECES, "kind": limits.KINDS, "declaration": limits.DECLARATIONS}


def _sort(line: tree.Line) -> str:
    """Which pass reads a line that stands at the left margin."""
    match node := line.node:
        case _ if line.clause.step:
            return "stray"
        case tree.Command():
            return line.word if line.word in _WORDS else "piece"
        case tree.Declaration():
            return "action" if node.sort == "action" else "declaration"
        case tree.Layer(kind=tree.Name(key="kind" | "action" as key)):
            return f"change {key}"
        case tree.Layer():
            return node.verb
        case tree.Amend() | tree.Trigger():
            return "standing"
    return "stray"


class Checker:
    """`read` takes the packs in order, all at once or some at a time; `finish` follows the last."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.names = Names(program)
        self.typer = Expressions(self.names)
        self.statements = Statements(self.typer)
        self.pieces = Pieces(self.statements)
        self.layers = Layers(self.pieces)
        self.headers = Headers(self.typer)
        self.effect_words: set[str] = set()
        #: The lines that are being read, by the pass that reads them.
        self.lines: dict[str, list[Scope]] = defaultdict(list)
        self._counted: Counter[str] = Counter()
        self._on_demand: set[str] = set()
        #: The words, and kinds of word, that amendments of `tally` name.
        self._tallied: set[Piece | Kind] = set()

    def read(self, packs: list[Pack]) -> None:
        self._gather(packs)
        self._each("stray", self._stray)
        self._each("spelling", self._spelling)
        pieces = self._kinds_and_names()
        declarations, actions = Declarations(self.statements), Actions(self.statements)
        declared = self._each("declaration", declarations.declare)
        declared_actions = self._each("action", actions.declare)
        self._find_countable()
        declarations.infer_types(declared)
        self._finish([d for d in declared if not isinstance(d[0], Variable)], self._options)

        # Words come first: a piece that uses a faulty word should not repeat its fault.
        self._finish([d for d in declared if isinstance(d[0], Effect)], declarations.define)
        self._finish(pieces, self.pieces.define)
        self._each("change", self.layers.change)
        self._finish([d for d in declared if not isinstance(d[0], Effect)], declarations.define)
        self._finish(declared_actions, actions.extend)
        self._each("change action", actions.change)
        self._each("standing", self._standing)
        self.program.checks += [check for check, _ in self._each("check", self._check)]
        self.program.invariants += [check for check, _ in self._each("invariant", self._check)]
        self._each("test", self._test)
        self._each("spelling", self._spelt_word)
        self._each("pack", lambda _, scope: self.headers.read(scope))
        self._on_demand |= {scope.place.file for scope in self.lines["on_demand"]}
        self.lines.clear()

    def finish(self) -> None:
        """What can be judged only of all the packs together."""
        program = self.program
        self.layers.check_replacements(program.standing.triggers)
        program.diagnostics += self.statements.allowances.never_spent()
        for pack in program.targets:
            if not pack.lines:
                empty = Diagnostic("empty", "This pack is empty.", pack.place, "warning")
                program.diagnostics.append(empty)
        program.diagnostics += self.headers.combine()
        finishing.drop_unused_files(program, self._on_demand, self.names.uses)
        finishing.add_followers(program)
        self.pieces.link_namesakes()
        program.index_pieces()
        for piece in program.everything:
            if piece not in self.pieces.faulty:
                program.diagnostics += field_faults(piece)

    def _gather(self, packs: list[Pack]) -> None:
        for pack in packs:
            for line in pack.lines:
                self.lines[_sort(line)].append(Scope(pack, line, holder=pack.name))
            if self.program.errors:
                self._give_up_unreadable(pack.lines)
        for sort, limit in _MOST.items():
            for scope in self.lines[sort][limit - self._counted[sort] :]:
                self.names.refuse_more(f"{sort}s", limit, scope.place)
            self._counted[sort] += len(self.lines[sort])
        nodes = (scope.line.node for scope in self.lines["declaration"])
        self.effect_words |= {
            n.name.key for n in nodes if isinstance(n, tree.Declaration) and n.sort == "effect"
        }

    def _give_up_unreadable(self, lines: list[tree.Line]) -> None:
        for line in lines:
            if isinstance(line.node, tree.Broken):
                self.names.give_up(line)
            self._give_up_unreadable(line.children)

    def _each(self, sort: str, read: Callable[[Any, Scope], T]) -> list[tuple[T, Scope]]:
        results: list[tuple[T, Scope]] = []
        for scope in self.lines[sort]:
            with self.names.reporting(scope):
                results.append((read(scope.line.node, scope), scope))
                continue
            if sort in ("stray", "piece", "kind", "declaration", "action"):
                self.names.give_up(scope.line)
        return results

    def _finish(self, begun: list[tuple[T, Scope]], finish: Callable[[T, Scope], None]) -> None:
        for each, scope in begun:
            with self.names.reporting(scope):
                finish(each, scope)

    def _kinds_and_names(self) -> list[tuple[Piece, Scope]]:
        kinds = Kinds(self.typer)
        self._finish(self._each("kind", kinds.declare), kinds.fill)
        self._finish(self._each("change kind", self._changed_kind), kinds.fill)
        kinds.share_common_fields()
        self.pieces.add_slots()
        for scope in self.lines.pop("piece", []):
            self.lines["standing" if self._is_house_rule(scope) else "piece"].append(scope)
        pieces = self._each("piece", self._piece)
        self._finish(pieces, self.pieces.find_members)
        self._each("change", self.layers.regroup)
        kinds.settle_defaults()
        self._finish(pieces, self.pieces.identify)
        # Implied pieces follow the written ones of every pack, however many were read at once.
        self.program.defined.sort(key=lambda piece: piece.line is None)
        self._each("remove", self.layers.remove)
        return pieces

    def _options(self, declared: Signature, scope: Scope) -> None:
        options.read(self.typer, declared, scope)

    def _changed_kind(self, node: tree.Layer, scope: Scope) -> Kind:
        if node.verb != "change" or not isinstance(node.target, tree.Name):
            raise scope.fault("syntax", "This line is written: change kind NAME.", node)
        return self.names.need(Kind, node.target, scope)

    def _piece(self, node: tree.Command, scope: Scope) -> Piece:
        kind = self.names.find(Kind, node.word, scope)
        if (kind and kind.nested) or (not kind and node.word.key in self.effect_words):
            message = f"'{node.word.written}' belongs to a piece: indent it under one."
            if not kind:
                message += " If it is a house rule, put it above the pieces."
            raise scope.fault("indent", message)
        if kind is None:
            known = [*_WORDS, *_KEYWORDS, *(k.name for k in self.names.visible(Kind, scope.pack))]
            raise self.names.unknown("kind of piece", node.word, known, scope)
        piece = self.pieces.create(kind, scope)
        self.program.defined.append(piece)
        self.names.declare_piece(piece)
        return piece

    def _is_house_rule(self, scope: Scope) -> bool:
        """Effect words are declared after pieces are named, so look ahead at their lines."""
        word = scope.line.word
        if word not in self.effect_words or self.names.exactly(Kind, word, scope.pack):
            return False
        # Straight after a piece, it has more likely lost its indent.
        lines = scope.pack.lines
        above = lines[max(lines.index(scope.line) - 1, 0)]
        if above.pinned or above.place.file != scope.line.place.file:
            return True
        return above.word in self.effect_words or _sort(above) not in ("piece", "change")

    def _stray(self, node: tree.Node, scope: Scope) -> None:
        if isinstance(node, tree.Broken):
            raise WondersmithError
        raise scope.fault("indent", "This line belongs to another: indent it under that one.")

    def _spelling(self, node: tree.Command, scope: Scope) -> None:
        match node:
            case tree.Command(
                value=tree.Name() | tree.Items() as value,
                phrases=(tree.Phrase(preposition="for", value=tree.Name() as standard),),
            ) if all(isinstance(other, tree.Name) for other in tree.listed(value)):
                others = (other.key for other in tree.listed(value) if isinstance(other, tree.Name))
                self.program.spellings |= dict.fromkeys(others, standard.key)
            case _:
                raise scope.fault("syntax", "This line is written: spelling OTHER for STANDARD.")

    def _spelt_word(self, node: tree.Command, scope: Scope) -> None:
        match node.phrases:
            case (tree.Phrase(value=tree.Name() as standard),):
                self.names.mention(standard, scope, *self.names.words(standard.key, scope)[:1])

    def _find_countable(self) -> None:
        """A word can follow `per` if an amendment of `tally` names it, or its kind."""
        found = self._tallied
        for scope in self.lines["standing"]:
            match scope.line.node:
                case tree.Amend(rule=tree.Call(name=name, arguments=(_, thing, *_))) if (
                    name.key in _COUNTS
                ):
                    if isinstance(thing, tree.Name):
                        found.update(self.names.words(thing.key, scope)[:1])
                    elif isinstance(thing, tree.Labelled) and isinstance(thing.value, tree.Name):
                        found.update(filter(None, [self.names.find(Kind, thing.value, scope)]))
        words = (piece for piece in self.program.defined if piece.kind.word)
        self.program.countable = list(in_order(w for w in words if w in found or w.kind in found))

    def _standing(self, _: tree.Node, scope: Scope) -> None:
        """A line that makes no sense without a `me` holds for each player, as if on a piece."""
        standing, lines = self.program.standing, [scope.line]
        scope = scope.but(lasting=standing, printed=standing.printed)
        undo, faults = self.statements.checkpoint(), self.names.faults
        if not scope.line.word:
            with suppress(WondersmithError):
                self.statements.block(lines, scope.but(trial=True))
                return
            undo()
        for seat in range(limits.SEATS):
            seated = scope.but(me=Const(PLAYER, seat), this=NO_PIECE)
            if self.statements.block(lines, seated.but(printed=[] if seat else standing.printed)):
                message = (
                    f"'{scope.line.word}' happens once, so it belongs to a piece or a trigger:"
                    " indent it under one."
                )
                raise scope.fault("indent", message)
            if self.names.faults > faults:
                return

    def _check(self, node: tree.Command, scope: Scope) -> Procedure:
        check = scope.procedure([], self.statements.body(scope.but(mode="check")))
        check.name = self._title(node, scope)
        return check

    def _test(self, node: tree.Command, scope: Scope) -> None:
        if scope.pack in self.program.targets:
            self.program.scenarios.append(
                scenario(self.statements, self._title(node, scope), scope)
            )

    def _title(self, node: tree.Command, scope: Scope) -> str:
        if not isinstance(node.value, tree.Text) or node.phrases:
            raise scope.fault("syntax", f'This line is written: {node.word.key} "NAME".')
        return node.value.value
