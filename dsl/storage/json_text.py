"""Reads JSON as people save it, and finds the line of a faulty value from its path."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from wondersmith.dsl import limits
from wondersmith.dsl.errors import Diagnostic, Place, WondersmithError, did_you_mean, fault
from wondersmith.dsl.storage.files import encoding_of

JsonPath = Sequence[str | int]


def _number(text: str) -> int | float:
    """To JSON and its schemas, 3.0 is the whole number 3."""
    return int(value) if (value := float(text)).is_integer() else value


_DECODER = json.JSONDecoder(parse_float=_number)
_GAP = re.compile(r"[\s,:]*")
_TEXT = r'"(?:\\.|[^"\\])*"'
_NAMES_A_PACK = re.compile(r"""["“”']pack["“”']\s*:\s*[^\s{]""")
_PACK_KEYS = (
    *("$schema", "format", "pack", "players", "pieces", "rules"),
    *("about", "author", "version", "licence", "credits"),
)


class JsonValueError(WondersmithError):
    """A value of a JSON document is at fault. A `JsonText` can turn its path into a place."""

    def __init__(self, path: JsonPath, message: str, code: str = "value") -> None:
        where = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in path)
        self.path, self.reason = path, message
        prefix = f"{where.lstrip('.')}: " if where else ""
        super().__init__(Diagnostic(code, prefix + message, Place("")))


@dataclass(frozen=True)
class JsonText:
    """One JSON value, and where it stands in its file."""

    value: Any
    file: str
    text: str
    start: int = 0
    _found: dict[int, dict[str | int, int]] = field(default_factory=dict)

    def place(self, path: JsonPath = ()) -> Place:
        """Where the value at `path` starts, or the nearest value that holds it."""
        at = self.start
        for part in path:
            if at not in self._found:
                self._found[at] = dict(self._members(at))
            members = self._found[at]
            if part not in members:
                break
            at = members[part]
        return _place(self.file, self.text, at)

    def placed(self, error: JsonValueError) -> WondersmithError:
        (cause,) = error.diagnostics
        return fault(cause.code, cause.message, self.place(error.path))

    def _members(self, at: int) -> Iterator[tuple[str | int, int]]:
        text, index = self.text, 0
        if text[at] not in "[{":
            return
        keyed, at = text[at] == "{", _skip(text, at + 1)
        while text[at] not in "]}":
            key: str | int = index
            if keyed:
                key, at = _DECODER.raw_decode(text, at)
                at = _skip(text, at)
            yield key, at
            at, index = _skip(text, _DECODER.raw_decode(text, at)[1]), index + 1


def read_values(text: str, file: str) -> Iterator[JsonText]:
    """Each value of a file of JSON or JSON Lines."""
    text = _straightened(text)
    at = len(text) - len(text.lstrip())
    if at == len(text):
        raise fault("json", "This file is empty.", Place(file))
    while at < len(text):
        try:
            value, end = _DECODER.raw_decode(text, at)
        except json.JSONDecodeError as error:
            message = f"This is not valid JSON: {_cause(error)}."
            raise fault("json", message, _place(file, text, error.pos)) from None
        except (RecursionError, ValueError):
            value, end = None, -1
        if end < 0 or _too_deep(value):
            message = f"This nests deeper than {limits.NESTING} levels, or holds a vast number."
            raise fault("limit", message, _place(file, text, at))
        yield JsonText(value, file, text, at)
        at = _skip(text, end)


def read_value(text: str, file: str) -> JsonText:
    first, *others = read_values(text, file)
    if others:
        raise fault("json", "The file goes on after its one value.", others[0].place())
    return first


def is_json_pack(content: str | bytes) -> bool:
    """Whether some JSON is meant as a pack, however faulty, and is not a schema or a result.

    The start of a file is enough to tell.
    """
    if isinstance(content, bytes):
        content = content.decode(encoding_of(content) or "ascii", "replace")
    if not _NAMES_A_PACK.search(content):
        return False
    try:
        value = next(read_values(content, "")).value
    except WondersmithError:
        return True
    if not isinstance(value, dict) or "pack" not in value:
        return False
    fitting = [key for key in value if did_you_mean(key, _PACK_KEYS)]
    return bool({"uses", "setup"} & value.keys()) or len(fitting) > len(value) / 2


def _cause(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :].lstrip()
    if after[:1] in ("]", "}") and before.endswith(","):
        return "no comma may follow the last item"
    if after.startswith(("//", "/*", "#", "```")):
        return "it cannot hold comments, or marks around it"
    if after.startswith("'"):
        return "text goes in double quotation marks"
    if not after:
        return "it ends before its brackets are closed"
    return (error.msg[0].lower() + error.msg[1:]).removesuffix(" at")


def _straightened(text: str) -> str:
    """Undo a word processor's quotation marks and spaces, outside the texts."""
    if text.isascii():
        return text

    def mend(found: re.Match[str]) -> str:
        if found["curly"] is not None:
            return f'"{found["curly"]}"'
        return found[0] if found[0].startswith('"') else " "

    curly = r'["“”„](?P<curly>(?:\\.|[^"“”\\\n])*)["“”]'
    straight = rf"{_TEXT}(?=\s*(?:[,:\]}}]|$))"
    return re.sub(rf"{straight}|{curly}|[\u00a0\u202f\ufeff\u200b]", mend, text)


def _too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(limits.NESTING):
        holders = [each for each in level if isinstance(each, list | dict)]
        level = [v for each in holders for v in (each.values() if isinstance(each, dict) else each)]
    return bool(level)


def _skip(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _place(file: str, text: str, at: int) -> Place:
    start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at)
    source = text[start : end if end >= 0 else len(text)].replace("\t", " ")
    return Place(file, text.count("\n", 0, at) + 1, at - start + 1, source)
