"""`change` and `remove`: one pack altering the pieces of another."""

from contextlib import suppress

from wondersmith.dsl.check.pieces import Pieces
from wondersmith.dsl.check.scope import Scope
from wondersmith.dsl.errors import Place, WondersmithError, fault
from wondersmith.dsl.program.behaviour import Trigger
from wondersmith.dsl.program.code import Local
from wondersmith.dsl.program.pieces import Kind, Pack, Piece
from wondersmith.dsl.program.plain import describe
from wondersmith.dsl.program.program import Sweep
from wondersmith.dsl.program.types import TRUTH
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.tree import Line


class Layers:
    def __init__(self, pieces: Pieces) -> None:
        self.pieces = pieces
        self.typer = pieces.typer
        self.names = pieces.names
        self.program = pieces.program
        self._changes: dict[tuple[Piece, str], tuple[Pack, Line]] = {}

    def remove(self, node: tree.Layer, scope: Scope) -> None:
        if scope.line.clause.condition:
            scope.refuse_body()
            self._sweep(node, scope)
            return
        targets, rest = self._targets(node, scope)
        if rest:
            message = "Under 'remove' go only the fields that say which piece is meant."
            raise scope.but(line=rest[0]).fault("misplaced", message)
        for piece in targets:
            piece.removed_by, piece.blame = piece.removed_by or scope.pack, scope.place
            self.program.removals.append((scope.pack, piece))

    def regroup(self, node: tree.Layer, scope: Scope) -> None:
        """Read early a change to a group, so that it reaches every pack's uses of the group."""
        with suppress(WondersmithError):  # The full reading reports it.
            kind = self.names.need(Kind, node.kind, scope)
            if kind.word and isinstance(node.target, tree.Text):
                for piece in self.names.pieces(node.target.value, scope.pack):
                    if piece.kind is kind:
                        self.pieces.find_members(piece, scope)

    def change(self, node: tree.Layer, scope: Scope) -> None:
        if not scope.line.children:
            raise scope.fault("indent", "Indent under this line the fields or effects that change.")
        if scope.line.clause.condition:
            self._sweep(node, scope)
            return
        targets, lines = self._targets(node, scope)
        for piece in targets:
            piece.blame = scope.place
            if scope.pack not in piece.changed_by:
                piece.changed_by.append(scope.pack)
            for aspect, line in self.pieces.fill(piece, scope, lines).items():
                pack, earlier = self._changes.get((piece, aspect), (scope.pack, line))
                self._changes[piece, aspect] = scope.pack, line
                if pack not in scope.pack.sees and not piece.removed_by:
                    what = f"change the {aspect} of '{piece.title}'"
                    raise _conflict(what, pack, earlier.place, scope.pack, line.place)

    def check_replacements(self, triggers: list[Trigger]) -> None:
        """Two packs that know nothing of each other cannot both replace one procedure outright."""
        replacing = [each for each in triggers if each.timing == "instead" and not each.conditional]
        for later in replacing:
            for earlier in replacing[: replacing.index(later)]:
                first, second = earlier.reaction, later.reaction
                if earlier.event is later.event and first.pack not in second.pack.sees:
                    what = f"replace '{later.event.name}'"
                    error = _conflict(what, first.pack, first.place, second.pack, second.place)
                    self.program.diagnostics += error.diagnostics

    def _targets(self, node: tree.Layer, scope: Scope) -> tuple[list[Piece], list[Line]]:
        """The pieces that a line names, and the lines under it that do not just narrow them."""
        kind = self.names.need(Kind, node.kind, scope)
        if not isinstance(node.target, tree.Text):
            message = f"Say which {kind.name}: by \"name\", or by a condition after 'if'."
            raise scope.fault("syntax", message, node.target or node)
        named = self.names.named_pieces(node.target, scope, kind.type)
        # `remove` prefers other packs' pieces, so that a pack can put a new one in their place.
        if node.verb == "remove":
            if holder := named[0].parent:
                message = f"This is part of '{holder.title}'. Change that, and leave the part out."
                raise scope.fault("misplaced", message, node.target)
            named = [piece for piece in named if piece.pack is not scope.pack] or named
        targets = [piece for piece in named if piece.removed_by not in scope.pack.sees]
        if not targets:
            remover = named[0].removed_by
            message = f"'{named[0].title}' has been removed by '{remover and remover.name}'."
            if node.verb == "change":
                raise scope.fault("removed", message, node.target)
            self.names.warn("removed", message, scope)
            return [], []
        narrowing = len(targets) > 1 or node.verb == "remove"
        rest = []
        for line in scope.line.children:
            here = scope.but(line=line)
            if narrowing and isinstance(line.node, tree.Field):
                field = self.pieces.field(kind, line.node, here)
                if field.name in (*kind.known_by, *kind.titled_by):
                    value = self.pieces.value(field, line.node, here)
                    targets = [piece for piece in targets if piece[field.name] == value]
                    if not targets:
                        message = f"No '{node.target.value}' has {field.name} {describe(value)}."
                        raise here.fault("unknown-piece", message)
                    continue
            rest.append(line)
        self.names.mention(node.target, scope, *targets)
        return targets, rest

    def _sweep(self, node: tree.Layer, scope: Scope) -> None:
        kind = self.names.need(Kind, node.kind, scope)
        condition = scope.line.clause.condition
        if node.target or not condition:
            raise scope.fault("syntax", "Give a name or a condition, not both.", node.target)
        piece = Local(kind.type, kind.name)
        test = self.typer.check(condition, TRUTH, scope.with_locals(piece).but(mode="rule"))
        reaches = scope.rule([piece], test)
        patch = None
        if node.verb == "change":
            patch = self.pieces.blank(kind, "", scope)
            self.pieces.fill(patch, scope, scope.line.children)
            if patch.parts:
                raise scope.fault("misplaced", "Nested pieces are changed by name, not by 'if'.")
        self.program.sweeps.append(Sweep(kind, scope.pack, reaches, patch))


def _conflict(
    what: str, first: Pack, earlier: Place, second: Pack, later: Place
) -> WondersmithError:
    message = (
        f"'{first.name}' (at {earlier}) and '{second.name}' (at {later}) both {what}."
        " Let one of them use the other, to say whose word is last."
    )
    return fault("conflict", message, later)
