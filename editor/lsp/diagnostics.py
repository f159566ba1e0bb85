"""The errors and warnings that `check` gives, for every file of the packs that are open."""

from collections import defaultdict
from pathlib import Path

from lsprotocol import types

from wondersmith.dsl.errors import Diagnostic, Place
from wondersmith.editor.authoring.findings import folded
from wondersmith.editor.lsp.documents import Document
from wondersmith.editor.lsp.packs import OpenPacks

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


def by_uri(packs: OpenPacks) -> dict[str, list[types.Diagnostic]]:
    found: dict[str, dict[Diagnostic, types.Diagnostic]] = defaultdict(dict)
    for loaded, opened in {packs.loaded(each): each for each in packs}.items():
        for each in folded(loaded.program.diagnostics):
            if Path(each.place.file).is_file() or each.place.file in loaded.texts:
                document, shown = packs.document(each.place.file, loaded), each
            else:
                document, shown = opened, _at_the_top(each)
            found[document.uri][each] = _converted(shown, document)
    return {uri: list(each.values()) for uri, each in found.items()}


def _at_the_top(diagnostic: Diagnostic) -> Diagnostic:
    """A fault of a whole folder has no line of its own to stand on."""
    message = f"{diagnostic.place}: {diagnostic.message}".removeprefix(": ")
    return Diagnostic(diagnostic.code, message, Place(""), diagnostic.severity)


def _converted(diagnostic: Diagnostic, document: Document) -> types.Diagnostic:
    return types.Diagnostic(
        document.range_at(diagnostic.place),
        diagnostic.message,
        _SEVERITIES[diagnostic.severity],
        diagnostic.code,
        source="wondersmith",
    )
