"""Reads pieces: their fields, nested pieces and effects."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from wondersmith.dsl import limits
from wondersmith.dsl.check import lasting
from wondersmith.dsl.check.scope import ME, THIS, Needs, Scope
from wondersmith.dsl.check.statements import Statements
from wondersmith.dsl.errors import Diagnostic, WondersmithError
from wondersmith.dsl.program.behaviour import Effects
from wondersmith.dsl.program.effort import TooLargeError
from wondersmith.dsl.program.pieces import Field, Kind, Piece, fold
from wondersmith.dsl.program.plain import describe
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.tree import Line


class Pieces:
    def __init__(self, statements: Statements) -> None:
        self.statements = statements
        self.typer = statements.typer
        self.names = statements.names
        self.program = statements.program
        #: Pieces with a fault already reported, which their models need not report again.
        self.faulty: set[Piece] = set()
        self._count = 0
        self._made: list[Piece] = []

    def create(self, kind: Kind, scope: Scope, parent: Piece | None = None) -> Piece:
        """A piece with a name and nothing else yet."""
        node = scope.line.node
        assert isinstance(node, tree.Command)
        name = node.value.value.strip() if isinstance(node.value, tree.Text) else ""
        if node.phrases or (not name and (node.value or not parent)):
            message = f'A {kind.name} starts with its name in quotation marks: {kind.name} "Name".'
            raise scope.fault("syntax", message, node.value or node)
        if scope.line.clause.condition or scope.line.clause.once:
            raise scope.fault("misplaced", "A condition goes on an effect, not on the piece.")
        self._count += 1
        if self._count > limits.PIECES:
            self.names.refuse_more("pieces", limits.PIECES, scope.place)
        piece = self.blank(kind, name, scope)
        piece.parent, piece.line = parent, scope.line
        self.names.mention(node.word, scope, kind, spelling=kind.name)
        if isinstance(node.value, tree.Text):
            self.names.define(node.value, scope, piece)
        return piece

    def blank(self, kind: Kind, name: str, scope: Scope) -> Piece:
        piece = Piece(name, scope.pack, scope.line.place, kind, Effects(), title=name)
        piece.values = [field.type.empty for field in self.program.slots]
        piece.namesakes, piece.blame = frozenset([piece]), piece.place
        self._made.append(piece)
        return piece

    def add_slots(self) -> None:
        """Give the pieces of packs that were read earlier room for the fields declared since."""
        for piece in self._made:
            piece.values += [field.type.empty for field in self.program.slots[len(piece.values) :]]

    def find_members(self, piece: Piece, scope: Scope) -> None:
        """Groups and plurals are read first, since any other value may name one."""
        if piece.kind.word:
            self._read_early(piece, ("means", "plural"), scope)
            self.names.declare_plural(piece)

    def identify(self, piece: Piece, scope: Scope) -> None:
        """Read early the few fields by which other lines refer to a piece."""
        kind = piece.kind
        for name in (*kind.known_by, *kind.titled_by):
            piece.values[kind.fields[name].slot] = kind.fields[name].default
        written = self._read_early(piece, (*kind.known_by, *kind.titled_by), scope)
        self.entitle(piece)
        for field in kind.fields.values():
            if field.own and field.type.kind and field.name not in written and not piece.members:
                piece.values[field.slot] = self._namesake(field.type.kind, piece, scope)

    def _read_early(self, piece: Piece, names: tuple[str, ...], scope: Scope) -> set[str]:
        """Returns the names of all the written fields. Faults wait for the full reading."""
        written = set()
        for line in scope.line.children:
            if isinstance(line.node, tree.Field):
                here = scope.but(line=line)
                with suppress(WondersmithError, TooLargeError):
                    field = self.field(piece.kind, line.node, here)
                    written.add(field.name)
                    if field.name in names:
                        piece.values[field.slot] = self.value(field, line.node, here)
        return written

    def _namesake(self, kind: Kind, owner: Piece, scope: Scope) -> Piece:
        for piece in self.names.pieces(owner.name, scope.pack, lambda each: each is kind):
            return piece
        piece = self.blank(kind, owner.name, scope)
        match scope.line.node:
            case tree.Command(value=tree.Text() as name):
                self.names.define(name, scope, owner, piece)
        self.program.defined.append(piece)
        self.names.declare_piece(piece)
        return piece

    def entitle(self, piece: Piece) -> None:
        suffixes = [describe(piece[name]) for name in piece.kind.titled_by if piece[name]]
        name = piece.name or f"{piece.kind.name} {piece.number}"
        piece.title = " ".join([*([piece.parent.title] if piece.parent else []), name, *suffixes])
        self.names.declare_piece(piece)

    def define(self, piece: Piece, scope: Scope) -> None:
        for field in piece.kind.fields.values():
            if field.name != "means" and not field.own:
                piece.values[field.slot] = field.default
        members = piece.members
        self.fill(piece, scope, scope.line.children)
        if members:  # A later pack may have changed them already.
            piece.values[piece.kind.fields["means"].slot] = members

    def fill(self, piece: Piece, scope: Scope, lines: list[Line]) -> dict[str, Line]:
        """Give a piece what `lines` say. Returns the first line of each aspect that they set."""
        faults = self.names.faults
        touched: dict[str, Line] = {}
        effects: list[Line] = []
        parts: dict[Field, list[Line]] = defaultdict(list)
        for line in lines:
            here = scope.but(line=line)
            with self.names.reporting(here):
                if isinstance(line.node, tree.Field):
                    self._set(piece, line.node, here, touched)
                elif field := self._nested_field(piece.kind, here):
                    parts[field].append(line)
                else:
                    effects.append(line)
        self.entitle(piece)
        for field, blocks in parts.items():
            touched[field.name] = blocks[0]
            self._set_parts(piece, field, blocks, scope)
        if effects:
            touched["effects"] = effects[0]
            piece.effects = self._effects(piece, effects, scope)
        if self.names.faults > faults:
            self.faulty.add(piece)
        return touched

    def field(self, kind: Kind, node: tree.Field, scope: Scope) -> Field:
        for key in self.names.spellings(node.name.key):
            if key in kind.fields and not kind.fields[key].nested:
                self.names.mention(node.name, scope, kind.fields[key], spelling=key)
                return kind.fields[key]
        known = [name for name, field in kind.fields.items() if not field.nested]
        raise self.names.unknown(f"field of a {kind.name} called", node.name, known, scope)

    def value(self, field: Field, node: tree.Field, scope: Scope) -> object:
        if extra := node.default or next(iter(node.phrases), None):
            raise scope.fault("syntax", f"This does not belong to '{field.name}'.", extra)
        if node.value is None:
            if field.required:
                raise scope.fault("missing", f"'{field.name}' needs a value.", node)
            return field.type.empty
        return self.typer.constant(node.value, field.type, scope)

    def link_namesakes(self) -> None:
        named: dict[tuple[Kind, str], list[Piece]] = defaultdict(list)
        for piece in self.program.defined:
            named[piece.kind, fold(piece.name)].append(piece)
        for pieces in named.values():
            for piece in pieces[limits.NAMESAKES :]:
                self.names.refuse_more("pieces of one name", limits.NAMESAKES, piece.place)
            namesakes = frozenset(pieces)
            for piece in pieces:
                piece.namesakes = namesakes

    def _set(self, piece: Piece, node: tree.Field, scope: Scope, touched: dict[str, Line]) -> None:
        field = self.field(piece.kind, node, scope)
        scope.refuse_body()
        if scope.line.clause.condition or scope.line.clause.once:
            raise scope.fault("misplaced", "A condition goes on an effect, not on a field.")
        if field.name in touched:
            message = f"'{field.name}' is already given, on line {touched[field.name].place.line}."
            raise scope.fault("duplicate", message)
        touched[field.name] = scope.line
        piece.values[field.slot] = self.value(field, node, scope)
        piece.given[field.name] = scope.line.locate((node.value or node).at)

    def _nested_field(self, kind: Kind, scope: Scope) -> Field | None:
        for field in kind.fields.values():
            part = field.type.element.kind
            if field.nested and part and part.name == scope.line.word:
                return field
        return None

    def _set_parts(self, piece: Piece, field: Field, lines: list[Line], scope: Scope) -> None:
        for old in piece[field.name]:
            for part in old.walk():
                part.removed_by = scope.pack
        kind, parts = field.type.element.kind, list[Piece]()
        assert kind
        for line in lines:
            here = scope.but(line=line)
            with self.names.reporting(here):
                part = self.create(kind, here, piece)
                parts.append(part)
                part.number = len(parts)
                self.define(part, here)
        piece.values[field.slot] = tuple(parts)
        piece.given[field.name] = lines[0].place

    def _effects(self, piece: Piece, lines: list[Line], scope: Scope) -> Effects:
        effects = Effects(lines)
        inside = scope.but(me=ME, this=THIS, locals=(ME, THIS), holder=piece.title)
        needs = Needs()
        inside = inside.but(kind=piece.kind, lasting=effects, printed=effects.printed, needs=needs)
        body = self.statements.block(lines, inside)
        lasting.require(self.typer, needs, inside)
        if body:
            effects.one_off = scope.procedure([ME, THIS], body)
        return effects


def field_faults(piece: Piece) -> Iterator[Diagnostic]:
    """Values that are missing, out of bounds, or words that a pack has removed."""
    for field in piece.kind.fields.values():
        place = piece.given.get(field.name)
        if field.nested or not (place or field.required):
            continue
        value = piece.values[field.slot]
        if place is None or (value is None and (field.required or field.default is not None)):
            wanted = f"a line '{field.name}: ...', with {field.type.in_words()}"
            yield Diagnostic("missing", f"'{piece.title}' needs {wanted}.", place or piece.place)
            continue
        for item in value if field.type.name == "list" else [value]:
            if isinstance(item, Piece) and item.removed_by and _is_word(field):
                yield Diagnostic(
                    "removed", f"'{item.title}' has been removed from the game.", place
                )
            elif isinstance(item, int) and not _is_within(item, field):
                bounds = {"from": field.least, "up to": field.most}
                allowed = " ".join(f"{word} {n}" for word, n in bounds.items() if n is not None)
                message = f"'{field.name}' goes {allowed}, and {item} is outside that."
                yield Diagnostic("range", message, place)


def _is_word(field: Field) -> bool:
    kind = field.type.element.kind
    return bool(kind and kind.word)


def _is_within(number: int, field: Field) -> bool:
    too_small = field.least is not None and number < field.least
    return not too_small and (field.most is None or number <= field.most)
