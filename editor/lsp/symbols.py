"""A file's outline. It needs no checker, so it holds while the pack has errors."""

from lsprotocol import types
from lsprotocol.types import SymbolKind

from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.parser import parse
from wondersmith.editor.lsp.documents import Document

_DECLARATIONS = {"var": SymbolKind.Variable, "pile": SymbolKind.Array, "action": SymbolKind.Method}
_WORDS = {
    "pack": SymbolKind.Package,
    "kind": SymbolKind.Class,
    **dict.fromkeys(("test", "check", "invariant"), SymbolKind.Boolean),
}


def outline(document: Document) -> list[types.DocumentSymbol]:
    lines = parse(document.text, str(document.path)).lines
    return [_symbol(document, line) for line in lines if not isinstance(line.node, tree.Broken)]


def _symbol(document: Document, line: tree.Line) -> types.DocumentSymbol:
    name, detail, kind = _heading(line)
    heading = document.range_at(line.place)
    whole = types.Range(heading.start, document.position(line.last_line))
    holds_parts = kind is SymbolKind.Object or isinstance(line.node, tree.Layer)
    parts = [_symbol(document, each) for each in line.children if holds_parts and _is_part(each)]
    return types.DocumentSymbol(name, kind, whole, heading, detail, children=parts)


def _heading(line: tree.Line) -> tuple[str, str, SymbolKind]:
    kind = _WORDS.get(line.word, SymbolKind.Object)
    match line.node:
        case tree.Declaration(name=name, sort=sort):
            return name.written, sort, _DECLARATIONS.get(sort, SymbolKind.Function)
        case tree.Command(value=tree.Text(value=title)) if title.strip():
            return title, line.word, kind
        case tree.Command(value=tree.Name(written=title)) if line.word == "kind":
            return title, line.word, kind
    is_piece = _is_part(line)
    return " ".join(line.own_text.split()), "", kind if is_piece else SymbolKind.Event


def _is_part(line: tree.Line) -> bool:
    """A nested piece opens a block with a bare word or a name, as only a choice also does."""
    match line.node:
        case tree.Command(value=None | tree.Text(), phrases=()):
            return bool(line.children) and line.word not in ("choose", "may_choose")
    return False
