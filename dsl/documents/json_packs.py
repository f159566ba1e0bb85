"""A pack as one JSON document: writing it, its schema, and reading it back."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from wondersmith.dsl import limits
from wondersmith.dsl.check.headers import ABOUT, COUNTS
from wondersmith.dsl.documents.pieces import INDENT, Document, block_text, rows_of, to_document
from wondersmith.dsl.errors import Diagnostic, Place, WondersmithError, did_you_mean
from wondersmith.dsl.program.pieces import Pack
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.storage.formats import FORMAT, require_known_format
from wondersmith.dsl.storage.json_text import JsonPath, JsonText, JsonValueError, read_value
from wondersmith.dsl.syntax.builder import quote
from wondersmith.dsl.syntax.parser import Parsed, parse
from wondersmith.dsl.syntax.tree import Line

_TEXTS = {"type": "array", "items": {"type": "string"}}
_ENVELOPE: dict[str, Any] = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "title": "A Wondersmith pack",
    "type": "object",
    "required": ["pack"],
    "additionalProperties": False,
    "properties": {
        "$schema": {"type": "string"},
        "format": {"const": FORMAT},
        "pack": {"type": "string", "minLength": 1, "description": "The pack's name."},
        "uses": _TEXTS,
        **{key: {"type": "array", "items": {"type": "integer"}} for key in COUNTS},
        **{key: {"type": "string"} for key in (*ABOUT, "setup", "resume")},
        "pieces": {"type": "array", "items": {"type": "object", "required": ["kind", "name"]}},
        "rules": _TEXTS | {"description": "Every other block: changes, removals, rules, tests."},
    },
}


def export(program: Program, pack: Pack) -> Document:
    """The pack's own pieces as documents; its changes, rules and tests as blocks of text."""
    document: Document = {"format": FORMAT, "pack": pack.name}
    document |= {"uses": [used.name for used in pack.uses], **pack.about, **pack.game}
    pieces = [piece for piece in program.defined if piece.pack is pack and piece.line]
    defining = {piece.line for piece in pieces}
    rest = [line for line in pack.lines if line not in defining and line.word != "pack"]
    document["pieces"] = [to_document(piece) for piece in pieces]
    return document | ({"rules": [block_text(line) for line in rest]} if rest else {})


def schema(program: Program) -> dict[str, Any]:
    """The JSON Schema of the documents that `export` writes for these packs' kinds."""
    from wondersmith.dsl.check.models import model_of  # pydantic is slow to import.

    definitions: dict[str, Any] = {}
    for kind in {kind.name: kind for kind in program.kinds if not kind.nested}.values():
        own = model_of(kind).model_json_schema(ref_template=f"#/$defs/{kind.name}/$defs/{{model}}")
        definitions[kind.name] = own
    del definitions["piece"]
    piece = _ENVELOPE["properties"]["pieces"]["items"] | {
        "properties": {"kind": {"enum": list(definitions)}},
        "allOf": [
            {
                "if": {"properties": {"kind": {"const": name}}, "required": ["kind"]},
                "then": {"$ref": f"#/$defs/{name}"},
            }
            for name in definitions
        ],
    }
    properties = _ENVELOPE["properties"] | {"pieces": {"type": "array", "items": piece}}
    return _ENVELOPE | {"properties": properties, "$defs": definitions}


@dataclass
class JsonPack:
    source: JsonText
    parsed: Parsed

    @classmethod
    def read(cls, text: str, file: str) -> "JsonPack":
        source = read_value(text, file)
        if isinstance(source.value, dict):
            require_known_format(source.value.get("format", FORMAT), source.place(["format"]))
        if faults := _faults(source, _ENVELOPE):
            raise WondersmithError(*faults)
        try:
            rows = list(_rows(source.value))
        except (TypeError, AttributeError):
            # Too misshapen to be text. Its kinds are still needed, to say what is wrong.
            rows = list(_rows(source.value | {"pieces": []}))
        return cls(source, _parse(source, rows))

    def validate(self, program: Program) -> list[Diagnostic]:
        return _faults(self.source, schema(program))


def _rows(document: Document) -> Iterator[tuple[str, JsonPath]]:
    yield f"pack {quote(document['pack'])}", ("pack",)
    for key, value in document.items():
        if key in ("uses", *COUNTS, *ABOUT) and value:
            values = value if isinstance(value, list) else [value]
            texts = (quote(each) if isinstance(each, str) else str(each) for each in values)
            yield f"{INDENT}{key}: {', '.join(texts)}", (key,)
        elif key in ("setup", "resume"):
            yield f"{INDENT}{key}: {value}", (key,)
    for at, piece in enumerate(document.get("pieces", ())):
        yield from ((row, ("pieces", at, *path)) for row, path in rows_of(piece))
    for at, block in enumerate(document.get("rules", ())):
        yield from ((_with_one_step(row), ("rules", at)) for row in block.splitlines())


def _with_one_step(row: str) -> str:
    """Release 0.1 exported a test's `given a; b` as `given a; given b`."""
    step = re.match(r"\s+(given|when|then)\b", row, re.IGNORECASE)
    if step is None:
        return row
    again = rf'("(?:\\.|[^"\\])*")|(;) {step[1].lower()}(?= )'
    return re.sub(again, r"\1\2", row)


def _parse(source: JsonText, rows: list[tuple[str, JsonPath]]) -> Parsed:
    """Parse the document's text form, and point every place back into the JSON."""
    paths = [path for row, path in rows for _ in row.replace("\r", "\n").split("\n")]
    parsed = parse.__wrapped__("\n".join(row for row, _ in rows), source.file)

    def moved(place: Place) -> Place:
        return source.place(paths[place.line - 1])

    def move(lines: list[Line]) -> None:
        for line in lines:
            line.place, line.pinned = moved(line.place), True
            move(line.children)

    move(parsed.lines)
    return Parsed(
        parsed.lines, [Diagnostic(d.code, d.message, moved(d.place)) for d in parsed.diagnostics]
    )


def _faults(source: JsonText, against: dict[str, Any]) -> list[Diagnostic]:
    from jsonschema import Draft202012Validator  # Slow to import, and most packs are not JSON.

    found: list[Diagnostic] = []
    for error in Draft202012Validator(against).iter_errors(source.value):
        message, path = f"{error.message[:300]}.", list(error.absolute_path)
        if error.validator == "enum" and isinstance(error.instance, str):
            known = [*map(str, error.schema["enum"])]
            hint = did_you_mean(error.instance, known) or f" The choices are: {', '.join(known)}."
            message = f"'{error.instance[:60]}' is not allowed here.{hint}"
        elif error.validator == "additionalProperties":
            known = error.schema["properties"]
            key = next(key for key in error.instance if key not in known)
            message, path = f"There is no such key.{did_you_mean(key, known)}", [*path, key]
        found += source.placed(JsonValueError(path, message, "schema")).diagnostics
        if len(found) >= limits.DIAGNOSTICS:
            break
    return found
