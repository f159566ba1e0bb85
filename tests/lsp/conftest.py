"""`wondersmith lsp` in a process of its own, driven by pygls's client as an editor would."""

import asyncio
import re
import sys
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient
from pygls.uris import to_fs_path

COMMAND = Path(sys.executable).with_name("wondersmith")
PATIENCE = 60


class Editor:
    """Keeps the texts of its files, and counts in `encoding` as the editor that it stands for."""

    def __init__(self, encoding):
        self.codec, self.unit = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2)}[encoding]
        self.loop, self.client = asyncio.new_event_loop(), LanguageClient("tests", "1")
        self.texts, self.published, self.messages = {}, {}, []

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params):
            self.published[Path(to_fs_path(params.uri))] = list(params.diagnostics)

        @self.client.feature(types.WINDOW_SHOW_MESSAGE)
        def shown(params):
            self.messages.append(params.message)

        self.loop.run_until_complete(self.client.start_io(str(COMMAND), "lsp", "--stdio"))
        general = types.GeneralClientCapabilities(position_encodings=[encoding])
        start = types.InitializeParams(types.ClientCapabilities(general=general))
        self.capabilities = self.ask(types.INITIALIZE, start).capabilities
        self.tell(types.INITIALIZED, types.InitializedParams())

    def _wait(self, work):
        return self.loop.run_until_complete(asyncio.wait_for(work, PATIENCE))

    def ask(self, method, params):
        async def asking():
            return await self.client.protocol.send_request_async(method, params)

        return self._wait(asking())

    def tell(self, method, params):
        self.client.protocol.notify(method, params)

    def open(self, path, text=None):
        self.texts[path] = path.read_bytes().decode() if text is None else text
        item = types.TextDocumentItem(path.as_uri(), "wonder", 1, self.texts[path])
        self.tell(types.TEXT_DOCUMENT_DID_OPEN, types.DidOpenTextDocumentParams(item))

    def type(self, path, text):
        self.texts[path] = text
        document = types.VersionedTextDocumentIdentifier(2, path.as_uri())
        changes = [types.TextDocumentContentChangeWholeDocument(text)]
        params = types.DidChangeTextDocumentParams(document, changes)
        self.tell(types.TEXT_DOCUMENT_DID_CHANGE, params)

    def close(self, path):
        del self.texts[path]
        params = types.DidCloseTextDocumentParams(self.document(path))
        self.tell(types.TEXT_DOCUMENT_DID_CLOSE, params)

    def problems(self, path, until):
        """Each error's text and message, once there are `until` errors in a file."""

        def errors():
            return [d for d in self.published[path] if d.severity == types.DiagnosticSeverity.Error]

        async def arrival():
            while path not in self.published or len(errors()) != until:
                await asyncio.sleep(0.02)

        self._wait(arrival())
        return [(self.text_of(path, each.range), each.message) for each in errors()]

    def document(self, path):
        return types.TextDocumentIdentifier(path.as_uri())

    def at(self, path, marked):
        """The document, and the position of `|` in the first line that holds the text around it."""
        before, after = marked.split("|")
        line, row = next(r for r in enumerate(self._rows(path)) if before + after in r[1])
        start = row[: row.index(before + after) + len(before)]
        return self.document(path), types.Position(line, len(start.encode(self.codec)) // self.unit)

    def _text(self, path):
        return self.texts[path] if path in self.texts else path.read_bytes().decode()

    def _rows(self, path):
        return re.split(r"(?<=\n)", self._text(path))

    def _offset(self, path, position):
        rows = self._rows(path)
        start = rows[position.line].encode(self.codec)[: position.character * self.unit]
        return len("".join(rows[: position.line])) + len(start.decode(self.codec))

    def text_of(self, path, range):
        return self._text(path)[self._offset(path, range.start) : self._offset(path, range.end)]

    def found(self, locations):
        paths = [Path(to_fs_path(each.uri)) for each in locations]
        return [(p.name, self.text_of(p, e.range)) for p, e in zip(paths, locations, strict=True)]

    def edited(self, path, edits):
        text = self._text(path)
        for edit in sorted(edits, key=lambda each: each.range.start, reverse=True):
            start, end = (self._offset(path, each) for each in (edit.range.start, edit.range.end))
            text = text[:start] + edit.new_text + text[end:]
        return text

    def quit(self):
        self.ask(types.SHUTDOWN, None)
        self.tell(types.EXIT, None)
        self._wait(self.client.stop())
        self.loop.close()
        return self.client._server.returncode


@pytest.fixture(scope="module", params=["utf-16", "utf-8"])
def _running(request):
    editor = Editor(request.param)
    yield editor
    assert editor.quit() == 0


@pytest.fixture
def editor(_running):
    yield _running
    for path in list(_running.texts):
        _running.close(path)
    assert _running.messages == []
