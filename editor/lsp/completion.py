"""The editor's completions that fit at a cursor."""

import re
from collections.abc import Sequence

from lsprotocol import types

from wondersmith.editor.lsp.documents import Document
from wondersmith.editor.workspace.completion import Completion

_CLOSED_TEXT = r'"(?:\\.|[^"\\])*"'
_BEFORE = re.compile(rf'(?P<start>(?:{_CLOSED_TEXT}|[^"#])*?)(?P<typed>"(?:\\.|[^"\\])*|[\w-]*)')


def items(
    document: Document, line: int, index: int, completions: Sequence[Completion]
) -> list[types.CompletionItem]:
    row = document.row(line)
    before = _BEFORE.fullmatch(row[:index])
    if before is None:  # In a comment.
        return []
    start, quoted = before["start"], before["typed"].startswith('"')
    field = re.match(r"\s*(\w+)\s*:", start)
    spot = "inside" if start.strip() else "start" if start else "margin"
    fitting = [each for each in completions if field and f"{field[1].lower()}:" in each.spots]
    fitting = fitting or [each for each in completions if spot in each.spots]
    # A hyphen is part of a pack's name, and a minus anywhere else.
    if not quoted and not (field and field[1].lower() == "uses"):
        start = row[: row.rfind("-", len(start), index) + 1] or start
    # Most editors have typed the closing quotation mark already.
    end = index + (quoted and row.startswith('"', index))
    typed = types.Range(document.position(line, len(start)), document.position(line, end))
    return [
        types.CompletionItem(text, detail=detail or None, text_edit=types.TextEdit(typed, text))
        for text, detail, _ in fitting
        if text.startswith('"') or not quoted
    ]
