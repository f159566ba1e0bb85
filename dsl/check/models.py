"""Each kind as a pydantic model, which gives the JSON Schema that JSON packs are held to."""

from functools import lru_cache
from typing import Annotated, Any, Literal, NamedTuple

import pydantic
from pydantic import BaseModel, ConfigDict

from wondersmith.dsl.program.pieces import Field, Kind
from wondersmith.dsl.program.plain import to_json
from wondersmith.dsl.program.types import Type

_SIMPLE: dict[str, Any] = {"number": int, "truth": bool}
_CONFIG = ConfigDict(extra="forbid", strict=True)


class _Column(NamedTuple):
    """All that a model needs of a field. Being plain data, it lets models outlive an edit."""

    name: str
    annotation: Any
    required: bool
    default: Any
    doc: str


def model_of(kind: Kind, inside: tuple[Kind, ...] = ()) -> type[BaseModel]:
    columns = tuple(_column(field, (*inside, kind)) for field in kind.fields.values())
    return _model(kind.name, kind.doc, bool(inside), columns)


def _column(field: Field, inside: tuple[Kind, ...]) -> _Column:
    item = _annotation(field.type.element, field)
    if field.nested and (kind := field.type.element.kind):
        item = dict[str, Any] if kind in inside else model_of(kind, inside)
    annotation = {"list": list[item], "bag": str}.get(field.type.name, item)  # type: ignore[valid-type]
    default = to_json(field.default)
    if default is None and not field.required:
        annotation = annotation | None
    default = tuple(default) if isinstance(default, list) else default
    return _Column(field.name, annotation, field.required, default, field.doc)


def _annotation(type: Type, field: Field) -> Any:
    if type.kind and type.kind.word and (words := type.kind.pieces + type.kind.groups):
        return Literal[tuple(word.title for word in words)]
    return (
        _bounded(field.least, field.most) if type.name == "number" else _SIMPLE.get(type.name, str)
    )


@lru_cache(maxsize=256)
def _bounded(least: int | None, most: int | None) -> Any:
    return Annotated[int, pydantic.Field(ge=least, le=most)]


@lru_cache(maxsize=256)
def _model(name: str, doc: str, nested: bool, columns: tuple[_Column, ...]) -> type[BaseModel]:
    # A pack's names go in aliases, so that none can clash with an attribute of pydantic's.
    fields: dict[str, Any] = {
        "kind": (Literal[name], name if nested else ...),
        "name": (str, "" if nested else pydantic.Field(min_length=1)),
    }
    for at, column in enumerate(columns):
        default = list(column.default) if isinstance(column.default, tuple) else column.default
        fields[f"field_{at}"] = (
            column.annotation,
            pydantic.Field(
                ... if column.required else default,
                alias=column.name,
                description=column.doc or None,
            ),
        )
    fields["effects"] = (list[str], pydantic.Field([], description="Lines of the language."))
    return pydantic.create_model(name, __config__=_CONFIG, __doc__=doc or None, **fields)
