"""Definitions, references and renaming, by the names that the checker resolved."""

from collections import Counter, defaultdict
from pathlib import Path

from lsprotocol import types

from wondersmith.dsl.errors import fault
from wondersmith.dsl.program.code import Local
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.references import Reference, Span
from wondersmith.editor.authoring import homes, renaming
from wondersmith.editor.lsp.documents import Document
from wondersmith.editor.lsp.packs import Loaded, OpenPacks


def definitions(packs: OpenPacks, loaded: Loaded, name: Reference) -> list[types.Location]:
    spans = []
    for target in name.targets:
        if definition := loaded.references.definition(target):
            spans.append(definition.span)
        elif not isinstance(target, Local):
            spans.append(Span(target.place.file, max(target.place.line, 1), 0, 0))
    return [_location(packs, loaded, span) for span in dict.fromkeys(spans)]


def references(
    packs: OpenPacks, loaded: Loaded, name: Reference, *, with_definitions: bool
) -> list[types.Location]:
    defining = filter(None, map(loaded.references.definition, name.targets))
    found = loaded.references.to(*name.targets, *(t for each in defining for t in each.targets))
    spans = (each.span for each in found if with_definitions or not each.defines)
    return [_location(packs, loaded, span) for span in dict.fromkeys(spans)]


def old_name(loaded: Loaded, name: Reference) -> str:
    """What a new name would replace. Raises WondersmithError if it cannot be renamed."""
    definition = loaded.references.definition(name.targets[0]) or name
    renaming.edits(loaded.program, name.targets[0], definition.written)
    return definition.written


def rename(
    packs: OpenPacks, document: Document, name: Reference, new: str
) -> dict[str, list[types.TextEdit]]:
    """The edits for each file. Raises WondersmithError if they would break the pack."""
    loaded, target = packs.loaded(document), name.targets[0]
    renamed = renaming.rename(loaded.program, target, new)
    texts = packs.texts | {Path(file).resolve(): text for file, text in renamed.items()}
    after = homes.load(document.path, texts)
    _require_no_new_error(loaded.program, after)
    renaming.require_same_meaning(loaded.program, after)
    edits = defaultdict(list)
    for span, text in renaming.edits(loaded.program, target, new).items():
        location = _location(packs, loaded, span)
        edits[location.uri].append(types.TextEdit(location.range, text))
    return dict(edits)


def _require_no_new_error(before: Program, after: Program) -> None:
    known = Counter(error.place[:2] for error in before.errors)
    for error in after.errors:
        known[error.place[:2]] -= 1
        if known[error.place[:2]] < 0:
            raise fault(error.code, f"That name would be an error. {error.message}", error.place)


def _location(packs: OpenPacks, loaded: Loaded, span: Span) -> types.Location:
    document = packs.document(span.file, loaded)
    return types.Location(document.uri, document.range(span))
