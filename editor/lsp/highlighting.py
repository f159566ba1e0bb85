"""Semantic tokens. A name that the checker resolved shows what it is; the rest go by their form."""

import re
from collections.abc import Iterable, Iterator

from lsprotocol import types

from wondersmith.dsl.program.behaviour import Signature, Variable
from wondersmith.dsl.program.code import Local
from wondersmith.dsl.program.pieces import Field, Kind, Pack, Piece
from wondersmith.dsl.references import Reference
from wondersmith.editor.lsp.documents import Document
from wondersmith.editor.workspace.completion import keywords

_TARGETS = {
    Variable: "variable",
    Signature: "function",
    Local: "parameter",
    Field: "property",
    Kind: "type",
    Piece: "enumMember",
    Pack: "namespace",
}
LEGEND = types.SemanticTokensLegend(
    ["comment", "string", "number", "keyword", *_TARGETS.values()], []
)
_TOKEN = re.compile(
    r"""(?P<comment>\#.*)
      | (?P<string>"(?:\\.|[^"\\])*" | ["“”„«](?:\\.|[^"“”»\\])*["“”»]?)
      | (?P<number>\d+)
      | (?P<word>\w[\w\u0300-\u036f]*)""",
    re.VERBOSE,
)


def tokens(document: Document, names: Iterable[Reference]) -> list[int]:
    """Five numbers for each token, its position being relative to the token before."""
    data: list[int] = []
    last = types.Position(0, 0)
    for line, token, sort in _sorted(document, names):
        start, end = (document.position(line, index) for index in token.span())
        down = start.line - last.line
        along = start.character - (0 if down else last.character)
        data += [down, along, end.character - start.character, LEGEND.token_types.index(sort), 0]
        last = start
    return data


def _sorted(
    document: Document, names: Iterable[Reference]
) -> Iterator[tuple[int, re.Match[str], str]]:
    meanings = {(n.span.line, n.span.start): n.targets[0] for n in names if n.exact}
    for line, row in enumerate(document.rows, 1):
        for count, token in enumerate(_TOKEN.finditer(row)):
            if token.lastgroup and token.lastgroup != "word":
                yield line, token, token.lastgroup
            elif target := meanings.get((line, token.start())):
                yield line, token, next(s for c, s in _TARGETS.items() if isinstance(target, c))
            elif not count and row[token.end() :].lstrip().startswith(":"):
                yield line, token, "property"
            elif not count or token[0].lower() in keywords():
                yield line, token, "keyword"
