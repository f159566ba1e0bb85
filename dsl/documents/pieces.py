"""A piece as a document, and a document as text.

A document is a dictionary with `kind`, `name`, the fields as JSON values, nested pieces as lists
of documents, and `effects` as lines of the language. An effect with lines under it is one string.
"""

import re
from collections.abc import Iterator
from typing import Any

from wondersmith.dsl.program import plain
from wondersmith.dsl.program.pieces import Kind, Piece
from wondersmith.dsl.program.types import Type
from wondersmith.dsl.syntax.builder import quote
from wondersmith.dsl.syntax.lines import split_lines
from wondersmith.dsl.syntax.tree import Line

Document = dict[str, Any]

INDENT = "  "
_NOT_FIELDS = ("kind", "name", "effects")


def to_document(piece: Piece) -> Document:
    """The piece as it is in play, after every change. Fields that nobody gave are left out."""
    document: Document = {"kind": piece.kind.name}
    if piece.name:
        document["name"] = piece.name
    given = [field for field in piece.kind.fields.values() if field.name in piece.given]
    document |= {
        field.name: plain.to_json(piece[field.name]) for field in given if not field.nested
    }
    if piece.effects.lines:
        document["effects"] = [block_text(line) for line in piece.effects.lines]
    nested = (field.name for field in given if field.nested)
    return document | {name: [to_document(part) for part in piece[name]] for name in nested}


def block_text(line: Line) -> str:
    """A line and those under it, from the left margin and without comments."""
    step = f"{line.clause.step} " if line.position and line.clause.step else ""
    return step + _clause_text(line)


def _clause_text(line: Line) -> str:
    rows = [re.sub(r"\s*\n\s*", " ", line.own_text)]
    for child in line.children:
        text = _clause_text(child)
        if child.position:
            rows[-1] += f"; {text}"
        else:
            rows += [INDENT + row for row in text.split("\n")]
    return "\n".join(rows)


def to_text(document: Document, kind: Kind | None = None, verb: str = "") -> str:
    """The block that defines a piece; or, with `verb`, that changes or removes one.

    With `kind`, values get their usual spelling. Without, every text is quoted, which reads alike.
    """
    return "".join(f"{row}\n" for row, _ in rows_of(document, kind, verb))


def rows_of(
    document: Document, kind: Kind | None = None, verb: str = "", word: str = ""
) -> Iterator[tuple[str, tuple[str | int, ...]]]:
    """Each line of a document's text, with the path of the value that it comes from."""
    name = [quote(str(document["name"]))] if document.get("name") else []
    word = kind.name if kind else str(document.get("kind", word))
    yield " ".join([*([verb] if verb else []), word, *name]), ()
    nested = {key: value for key, value in document.items() if _is_nested(key, value, kind)}
    for key, value in document.items():
        if key not in _NOT_FIELDS and key not in nested:
            yield INDENT + field_text(key, value, kind), (key,)
    for at, effect in enumerate(document.get("effects", ())):
        yield from ((INDENT + row, ("effects", at)) for row in effect_rows(effect))
    for key, parts in nested.items():
        part_kind = kind.fields[key].type.element.kind if kind else None
        for at, part in enumerate(parts):
            for row, path in rows_of(part, part_kind, word=key.removesuffix("s")):
                yield INDENT + row, (key, at, *path)


def effect_rows(effect: str) -> list[str]:
    """An effect's lines, with the first at the left margin and none to the left of it."""
    rows = [row.rstrip().expandtabs(4) for row in re.split(r"\r\n|\r|\n", effect) if row.strip()]
    margin = min((raw.indent for raw in split_lines("\n".join(rows)) if raw.code), default=0)
    return [row[min(margin, len(row) - len(row.lstrip())) :] for row in rows]


def field_text(name: str, value: Any, kind: Kind | None = None) -> str:
    type = kind.fields[name].type if kind and name in kind.fields else None
    return f"{name}: {_value_text(value, type)}"


def _is_nested(key: str, value: Any, kind: Kind | None) -> bool:
    if kind:
        return key in kind.fields and kind.fields[key].nested
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _value_text(value: Any, type: Type | None) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(_value_text(item, type and type.element) for item in value) or "nothing"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None:
        return "nothing"
    if not isinstance(value, str):
        return str(int(value) if isinstance(value, float) and value.is_integer() else value)
    if type and type.name == "bag" and re.fullmatch(r"[\w +*()]*", value):
        return value.strip() or "nothing"
    if type and type.kind and type.kind.word and re.fullmatch(r"[A-Za-z][\w ]*", value):
        return value.strip().lower().replace(" ", "_")
    return value if type and type.name == "text" and re.fullmatch("[A-Z]", value) else quote(value)
