"""Serves the editor to this computer alone, without the network and without usage statistics."""

import gc
import logging
import socket
import sys
import tempfile
import threading
import time
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial
from pathlib import Path

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from wondersmith.dsl.errors import fault
from wondersmith.editor.app import guard, session, shell, theme
from wondersmith.editor.app.pages import author_worth

HOST = "127.0.0.1"
_USUAL_PORTS = range(8501, 8600)
_SETTINGS = {
    "server.address": HOST,
    "server.baseUrlPath": "",
    "server.headless": True,
    "server.showEmailPrompt": False,
    "server.fileWatcherType": "none",
    "browser.gatherUsageStats": False,
    "client.toolbarMode": "minimal",
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    # `session.kept` gives a widget that has a default its earlier value.
    "global.disableWidgetStateDuplicationWarning": True,
    "logger.level": "error",
    "logger.hideWelcomeMessage": True,
    # One run at a time in a tab, so that its edits reach the files in order.
    "runner.fastReruns": False,
    # A full collection after every keystroke costs more than checking the pack.
    "runner.postScriptGC": False,
}


def serve(home: session.Home, port: int | None, *, browse: bool) -> None:
    """Run the editor until it is interrupted."""
    port = _free_port(port)

    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        # A check makes many objects that all stay. At Python's usual pace, searching them for
        # garbage would hold up every other edit.
        gc.freeze()
        gc.set_threshold(20_000)
        threading.Thread(target=_announce, args=(port, browse), daemon=True).start()
        with _tracebacks_in_a_file():
            yield

    app = st.App(
        partial(shell.show, home),
        lifespan=lifespan,
        routes=[
            Mount("/assets", StaticFiles(directory=theme.STATIC)),
            Route("/worth/{id}", author_worth.endpoint),
        ],
        middleware=[Middleware(OwnPagesOnly, port=port)],
        on_script_error=guard.last_resort,
    )
    with suppress(KeyboardInterrupt):
        app.run(config={**_SETTINGS, **theme.SETTINGS, "server.port": port})


class OwnPagesOnly:
    """Refuses other sites that are open in the browser, and keeps our pages from calling any."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._hosts = (f"{HOST}:{port}", f"localhost:{port}")
        sockets = " ".join(f"ws://{host}" for host in self._hosts)
        self._policy = f"default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: {sockets}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = self._policy
            await send(message)

        if scope["type"] == "lifespan" or self._is_ours(Headers(scope=scope)):
            await self._app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await PlainTextResponse(f"Open http://{self._hosts[0]}", 403)(scope, receive, send)

    def _is_ours(self, headers: Headers) -> bool:
        host = headers.get("host")
        return host in self._hosts and headers.get("origin") in (None, f"http://{host}")


def _free_port(wanted: int | None) -> int:
    for port in _USUAL_PORTS if wanted is None else [wanted]:
        with suppress(OSError), socket.create_server((HOST, port)) as probe:
            return int(probe.getsockname()[1])
    raise fault("port", f"Port {port} is in use. Choose another with --port.")


def _announce(port: int, browse: bool) -> None:
    while True:
        with suppress(OSError), socket.create_connection((HOST, port)):
            break
        time.sleep(0.05)
    print(f"The editor is at http://{HOST}:{port}", flush=True)
    print("Your work is saved as you go. Ctrl-C stops the editor.", file=sys.stderr)
    if browse:
        webbrowser.open(f"http://{HOST}:{port}")


@contextmanager
def _tracebacks_in_a_file() -> Iterator[None]:
    """Off the terminal, and kept for a bug report."""
    log = Path(tempfile.mkdtemp(prefix="wondersmith-"), "editor.log")
    handler = logging.FileHandler(log, encoding="utf-8", delay=True)
    for name in ["wondersmith", *logging.root.manager.loggerDict]:
        if name == "wondersmith" or name.startswith("streamlit"):
            logging.getLogger(name).handlers = [handler]
    yield
    if not log.exists():
        log.parent.rmdir()
