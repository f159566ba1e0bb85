"""The Language Server Protocol, on standard input and output."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.workspace import PositionCodec

from wondersmith.dsl.errors import WondersmithError, fault
from wondersmith.dsl.references import Reference
from wondersmith.editor.authoring.formatting import formatted
from wondersmith.editor.lsp import completion, diagnostics, highlighting, hover, navigation, symbols
from wondersmith.editor.lsp.documents import Document
from wondersmith.editor.lsp.packs import Loaded, OpenPacks

#: Seconds without a keystroke before the packs are checked again.
_PAUSE = 0.05


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts: pygls applies a change by Python's line breaks, which are not an editor's.
        super().__init__("wondersmith", version("wondersmith"), types.TextDocumentSyncKind.Full)
        self.packs = OpenPacks(PositionCodec())
        self._published: set[str] = set()
        self._timer: asyncio.TimerHandle | None = None

    def check_soon(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_PAUSE, self._publish)

    def _publish(self) -> None:
        found = diagnostics.by_uri(self.packs)
        for uri in sorted({*self._published, *found, *(each.uri for each in self.packs)}):
            parameters = types.PublishDiagnosticsParams(uri, found.get(uri, []))
            self.text_document_publish_diagnostics(parameters)
        self._published = set(found)

    def name_at(
        self, uri: str, position: types.Position
    ) -> tuple[Document, Loaded, Reference] | None:
        if document := self.packs.get(uri):
            loaded = self.packs.loaded(document)
            if name := loaded.name_at(document, *document.cursor(position)):
                return document, loaded, name
        return None


server = Server()


@contextmanager
def _refusing() -> Iterator[None]:
    """The client shows the reason to whoever asked."""
    try:
        yield
    except WondersmithError as error:
        first = error.diagnostics[0]
        message = f"{first.message} ({first.place})" if first.place.file else first.message
        raise JsonRpcException(message, types.LSPErrorCodes.RequestFailed) from None


@server.feature(types.INITIALIZE)
def _initialize(_: types.InitializeParams) -> None:
    server.packs = OpenPacks(server.workspace.position_codec)


@server.feature(types.INITIALIZED)
def _watch_files(_: types.InitializedParams) -> None:
    workspace = server.client_capabilities.workspace
    watching = workspace and workspace.did_change_watched_files
    if watching and watching.dynamic_registration:
        watchers = [types.FileSystemWatcher("**/*.{wonder,json}")]
        options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
        wanted = types.Registration("packs", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(types.RegistrationParams([wanted]))


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: types.DidOpenTextDocumentParams) -> None:
    server.packs.forget()
    server.packs.put(params.text_document.uri, params.text_document.text)
    server.check_soon()


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _changed(params: types.DidChangeTextDocumentParams) -> None:
    for change in params.content_changes:
        server.packs.put(params.text_document.uri, change.text)
    server.check_soon()


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    server.packs.close(params.text_document.uri)
    server.check_soon()


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _changed_on_disk(
    _: types.DidSaveTextDocumentParams | types.DidChangeWatchedFilesParams,
) -> None:
    server.packs.forget()
    server.check_soon()


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(['"', "."]))
def _completion(params: types.CompletionParams) -> list[types.CompletionItem]:
    if document := server.packs.get(params.text_document.uri):
        known = server.packs.latest(document).completions
        return completion.items(document, *document.cursor(params.position), known)
    return []


@server.feature(types.TEXT_DOCUMENT_HOVER)
def _hover(params: types.HoverParams) -> types.Hover | None:
    if found := server.name_at(params.text_document.uri, params.position):
        document, loaded, name = found
        content = types.MarkupContent(types.MarkupKind.Markdown, hover.markdown(loaded, name))
        return types.Hover(content, document.range(name.span))
    return None


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def _definition(params: types.DefinitionParams) -> list[types.Location]:
    found = server.name_at(params.text_document.uri, params.position)
    return navigation.definitions(server.packs, *found[1:]) if found else []


@server.feature(types.TEXT_DOCUMENT_REFERENCES)
def _references(params: types.ReferenceParams) -> list[types.Location]:
    found = server.name_at(params.text_document.uri, params.position)
    wanted = params.context.include_declaration
    return navigation.references(server.packs, *found[1:], with_definitions=wanted) if found else []


@server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
def _prepare_rename(params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
    if found := server.name_at(params.text_document.uri, params.position):
        document, loaded, name = found
        with _refusing():
            old = navigation.old_name(loaded, name)
        return types.PrepareRenamePlaceholder(document.range(name.span), old)
    return None


@server.feature(types.TEXT_DOCUMENT_RENAME)
def _rename(params: types.RenameParams) -> types.WorkspaceEdit:
    # Edits worked out from a text that has since changed on disk would damage it.
    server.packs.forget()
    with _refusing():
        found = server.name_at(params.text_document.uri, params.position)
        if found is None:
            raise fault("unknown-name", "There is no name here.")
        document, _, name = found
        return types.WorkspaceEdit(navigation.rename(server.packs, document, name, params.new_name))


@server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _outline(params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
    document = server.packs.get(params.text_document.uri)
    return symbols.outline(document) if document else []


@server.feature(types.TEXT_DOCUMENT_FORMATTING)
def _format(params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    document = server.packs.get(params.text_document.uri)
    if document is None or document.path.suffix.lower() != ".wonder":
        return []
    program = server.packs.loaded(document).program
    try:
        text = formatted(document.text, document.path, program)
    except WondersmithError:  # The line that cannot be read is underlined already.
        return []
    text = text.replace("\n", "\r\n") if "\r\n" in document.text else text
    return [] if text == document.text else [types.TextEdit(document.whole(), text)]


@server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, highlighting.LEGEND)
def _highlight(params: types.SemanticTokensParams) -> types.SemanticTokens | None:
    if document := server.packs.get(params.text_document.uri):
        names = server.packs.loaded(document).names_in(document)
        return types.SemanticTokens(highlighting.tokens(document, names))
    return None
