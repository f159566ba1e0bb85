"""Declares kinds of piece and their fields."""

from wondersmith.dsl.check.commands import misused
from wondersmith.dsl.check.expressions import Expressions
from wondersmith.dsl.check.scope import Scope
from wondersmith.dsl.errors import WondersmithError, did_you_mean
from wondersmith.dsl.program.pieces import Field, Kind
from wondersmith.dsl.program.types import NUMBER, TEXT, Type, list_of
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.text import english

_RESERVED = ("kind", "name", "effects", "number", "parent", "pack", "place", "change", "remove")
_OPTIONS = ("word", "plural", "known_by", "titled_by", "back")
_WORD_FIELDS = {
    "plural": "How the word is written after a number above one, if that differs.",
    "says": "What a sentence calls it.",
    "shows": "The name of its icon.",
}


class Kinds:
    def __init__(self, typer: Expressions) -> None:
        self.typer = typer
        self.names = typer.names
        self.program = typer.program
        self._changing = False
        self._defaults: list[tuple[Field, tree.Node, Scope]] = []

    def declare(self, node: tree.Command, scope: Scope) -> Kind:
        if not isinstance(node.value, tree.Name) or node.phrases:
            raise scope.fault("arguments", "This line is written: kind NAME.", node)
        kind = Kind(node.value.key, scope.pack, scope.line.place, doc=scope.line.doc)
        kind.plural = english.plural_of(kind.name)
        self.program.kinds.append(self.names.declare(kind, node.value, scope))
        return kind

    def fill(self, kind: Kind, scope: Scope) -> None:
        """Read the lines under `kind NAME` or `change kind NAME`."""
        self._changing = isinstance(scope.line.node, tree.Layer)
        lines = sorted(scope.line.children, key=lambda line: not isinstance(line.node, tree.Field))
        for line in lines:
            here = scope.but(line=line)
            with self.names.reporting(here):
                if isinstance(line.node, tree.Field):
                    self._field(kind, line.node, here)
                elif isinstance(line.node, tree.Command) and line.word in _OPTIONS:
                    self._option(kind, line.node, here)
                elif isinstance(line.node, tree.Broken):
                    raise WondersmithError
                else:
                    message = f"A kind holds fields ('name: type'), and {', '.join(_OPTIONS)}."
                    raise here.fault("misplaced", message + did_you_mean(line.word, _OPTIONS))

    def share_common_fields(self) -> None:
        common = self.program.core(self.program.kinds, "piece")
        for kind in self.program.kinds:
            kind.fields |= {k: field for k, field in common.fields.items() if k not in kind.fields}

    def settle_defaults(self) -> None:
        """Defaults may name pieces, so they are read once those are known."""
        for field, node, scope in self._defaults:
            with self.names.reporting(scope):
                field.default = self.typer.constant(node, field.type, scope)

    def _field(self, kind: Kind, node: tree.Field, scope: Scope) -> None:
        known = kind.fields.get(node.name.key)
        # A release may add a field whose name a user's pack has already given to one of its own.
        hidden = known if known and known.added and known.pack.built_in else None
        if hidden and not scope.pack.built_in and (node.default or not node.phrases):
            del kind.fields[hidden.name]
        elif known and known.pack is not scope.pack and node.phrases and node.value:
            if node.default or self.typer.type(node.value, scope) != known.type:
                message = f"'{known.name}' is declared already: only its bounds can change."
                raise scope.fault("duplicate", message, node)
            self.names.mention(node.name, scope, known)
            self._bound(known, node, scope)
            return
        if node.name.key in _RESERVED or node.name.key in kind.fields:
            raise scope.fault("duplicate", f"The name '{node.name.key}' is taken.", node)
        match node.value:
            case tree.Of(head=tree.Name(key="parts"), items=(tree.Name() as name,)):
                part = self.names.need(Kind, name, scope)
                field = self._add(kind, node.name.key, list_of(part.type), scope)
                self.names.define(node.name, scope, field)
                field.nested = part.nested = True
                return
            case None:
                raise scope.fault("type", "Say after the colon what the field holds.", node)
        type = self.typer.type(node.value, scope)
        if type.element.name not in ("number", "truth", "text", "piece"):
            raise scope.fault("type", f"A field cannot hold {type.in_words()}.", node.value)
        field = self._add(kind, node.name.key, type, scope)
        field.added, field.hides = self._changing, hidden
        if hidden and field.slot == hidden.slot:
            field.slot = len(self.program.slots)
            self.program.slots.append(field)
        self.names.define(node.name, scope, field)
        field.required = node.default is None
        field.own = isinstance(node.default, tree.Name) and node.default.key == "own"
        if field.own and not type.kind:
            raise scope.fault("type", "Only a field that holds one piece can be 'own'.", node)
        if node.default and not field.own:
            self._defaults.append((field, node.default, scope))
        self._bound(field, node, scope)

    def _bound(self, field: Field, node: tree.Field, scope: Scope) -> None:
        for phrase in node.phrases:
            if field.type.element is not NUMBER or phrase.preposition not in ("from", "to"):
                raise scope.fault("type", "Only numbers have bounds: from 1 to 3.", phrase)
            bound = self.typer.constant(phrase.value, NUMBER, scope)
            setattr(field, "least" if phrase.preposition == "from" else "most", bound)

    def _add(self, kind: Kind, name: str, type: Type, scope: Scope, doc: str = "") -> Field:
        slots = self.program.slots
        slot = next((f.slot for f in slots if (f.name, f.type) == (name, type)), len(slots))
        field = Field(name, scope.pack, scope.line.place, type, slot, doc=doc or scope.line.doc)
        field.default = type.empty
        if slot == len(slots):
            slots.append(field)
        kind.fields[name] = field
        return field

    def _option(self, kind: Kind, node: tree.Command, scope: Scope) -> None:
        if node.word.key == "word":
            kind.word = True
            self._add(kind, "means", list_of(kind.type), scope, "The words that it stands for.")
            for key, doc in _WORD_FIELDS.items():
                self._add(kind, key, TEXT, scope, doc)
            return
        if node.word.key == "plural":
            kind.plural = str(self.typer.constant(node.value or node, TEXT, scope))
            return
        keys = []
        for name in tree.listed(node.value):
            if not isinstance(name, tree.Name):
                raise misused(node, scope)
            if name.key not in kind.fields:
                raise self.names.unknown("field", name, kind.fields, scope)
            self.names.mention(name, scope, kind.fields[name.key])
            keys.append(name.key)
        setattr(kind, node.word.key, tuple(keys))
