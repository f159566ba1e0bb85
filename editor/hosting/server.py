"""The web server of a table. It has no address that does not begin with a secret.

A page sends commands by POST, so that each is answered, and hears of changes over a WebSocket.
All runs in one thread, so no two commands overlap.
"""

import asyncio
import hmac
import json
import logging
import socket
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple

import uvicorn
from pydantic import BaseModel, Field, TypeAdapter, ValidationError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from wondersmith.dsl.program.pieces import Piece
from wondersmith.editor import printing
from wondersmith.editor.hosting import views
from wondersmith.editor.hosting.table import RefusedError, Table
from wondersmith.editor.playing import markup
from wondersmith.editor.playlog.entries import Name, Note, Rating

MOST_BYTES = 16_000
MOST_CONNECTIONS = 200
#: How many pages one link may have open. One more closes the oldest.
MOST_PAGES = 5
#: For each link: how many it may send at once, and how many a second after that.
COMMANDS, REQUESTS = (60, 10), (600, 100)

_BODY_SECONDS, _HEARTBEAT_SECONDS = 10, 10
#: The codes with which a page is told not to connect again.
_REPLACED, _REFUSED = 4000, 1008
_FILES = {
    "markup.css": (markup.STYLES, "text/css"),
    "table.css": (views.PAGE / "table.css", "text/css"),
    "table.js": (views.PAGE / "table.js", "text/javascript"),
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self';"
    " img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'self';"
    " form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}
_log = logging.getLogger(__name__)


class _Play(BaseModel, strict=True):
    do: Literal["play"]
    player: int
    decision: int
    seat: int
    move: int


class _Rename(BaseModel, strict=True):
    do: Literal["rename"]
    player: int
    name: Name


class _Remark(BaseModel, strict=True):
    do: Literal["remark"]
    player: int
    piece: int | None = None
    note: Note | None = None
    rating: Rating | None = None


class _HandOver(BaseModel, strict=True):
    do: Literal["hand_over"]
    player: int
    to_bot: bool


_Command = _Play | _Rename | _Remark | _HandOver
_COMMAND: TypeAdapter[_Command] = TypeAdapter(Annotated[_Command, Field(discriminator="do")])


class _RateLimit:
    """A token bucket."""

    def __init__(self, burst: int, per_second: int) -> None:
        self._burst, self._per_second = burst, per_second
        self._left, self._time = float(burst), time.monotonic()

    def spend(self) -> None:
        now = time.monotonic()
        self._left = min(self._burst, self._left + (now - self._time) * self._per_second)
        self._time = now
        if self._left < 1:
            raise HTTPException(429, "Too much at once. Wait a moment.")
        self._left -= 1


@dataclass(eq=False)
class _Page:
    """An open page: of the host, of one person, or of several, of whom `viewer` is looking."""

    players: tuple[int, ...]
    viewer: int | None
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    replaced: bool = False


class _Room:
    """A table, and the pages that are open on it."""

    def __init__(self, table: Table, origin: str, reach: str) -> None:
        self.table, self.views = table, views.Views(table, origin, reach)
        self.pages: list[_Page] = []
        #: By a link's first player, so that no order of a shared link's secrets earns more.
        self.commands: dict[object, _RateLimit] = defaultdict(lambda: _RateLimit(*COMMANDS))
        self.requests: dict[object, _RateLimit] = defaultdict(lambda: _RateLimit(*REQUESTS))

    def players_of(self, key: str) -> tuple[int, ...] | None:
        """The people whose secrets make up `key`; none for the host's; None if one is wrong."""

        def same(given: str, secret: str) -> bool:
            return hmac.compare_digest(given.encode(errors="replace"), secret.encode())

        seating = self.table.seating
        if same(key, seating.host_secret):
            return ()
        given = key.split("-", len(seating.secrets))
        found = [
            at for at, secret in enumerate(seating.secrets) if any(same(g, secret) for g in given)
        ]
        return tuple(found) if len(found) == len(given) else None

    def join(self, page: _Page) -> None:
        alike = [each for each in self.pages if each.players[:1] == page.players[:1]]
        for oldest in alike[: max(0, len(alike) + 1 - MOST_PAGES)]:
            oldest.replaced = True
        self.pages.append(page)
        self.announce()

    def leave(self, page: _Page) -> None:
        self.pages.remove(page)
        self.announce()

    def announce(self) -> None:
        for page in self.pages:
            page.changed.set()

    def state(self, page: _Page) -> tuple[views.Parts, dict[str, Any]]:
        online = {player for each in self.pages for player in each.players}
        if not page.players:
            parts = self.views.for_host(online)
        elif page.viewer is None:
            parts = self.views.status(online)
        else:
            parts = self.views.for_player(page.viewer, online)
        return parts, self.views.facts(page.players, page.viewer)


class _Visit(NamedTuple):
    room: _Room
    #: None of them for the host.
    players: tuple[int, ...]


def application(tables: Sequence[Table], origin: str, reach: str) -> Starlette:
    """`origin` is what the guests' links begin with, and `reach` tells the host who can connect."""
    rooms = [_Room(table, origin, reach) for table in tables]

    def admit(connection: HTTPConnection) -> _Visit:
        for room in rooms:
            if (players := room.players_of(connection.path_params["key"])) is not None:
                room.requests[players[:1]].spend()
                return _Visit(room, players)
        raise HTTPException(404)

    def route(
        path: str, answer: Callable[[_Visit, Request], Awaitable[Response]], method: str = "GET"
    ) -> Route:
        async def endpoint(request: Request) -> Response:
            response = await answer(admit(request), request)
            response.headers.update(_HEADERS)
            response.headers.setdefault("Cache-Control", "no-store")
            return response

        return Route("/t/{key}" + path, endpoint, methods=[method])

    async def live(websocket: WebSocket) -> None:
        try:
            visit = admit(websocket)
        except HTTPException:
            await websocket.close(_REFUSED)
        else:
            await _follow(visit, websocket)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        drawing = asyncio.create_task(_draw_faces(tables[0]))
        yield
        drawing.cancel()

    routes = [
        route("", _page),
        route("/", _page),
        route("/files/{name}", _file),
        route("/faces/{number:int}", _face),
        route("/shared", _shared),
        route("/do", _do, "POST"),
        WebSocketRoute("/t/{key}/live", live),
    ]
    return Starlette(
        routes=routes,
        lifespan=lifespan,
        middleware=[Middleware(GZipMiddleware, compresslevel=4)],
        exception_handlers={HTTPException: _refusal},
    )


def run(app: Starlette, listener: socket.socket) -> None:
    """Serve until interrupted. A browser that connects before this begins is kept waiting."""
    config = uvicorn.Config(
        app,
        log_level="error",
        access_log=False,  # Every address holds a secret.
        server_header=False,
        proxy_headers=False,
        limit_concurrency=MOST_CONNECTIONS,
        ws_max_size=MOST_BYTES,
        timeout_graceful_shutdown=1,
    )
    uvicorn.Server(config).run([listener])


async def _draw_faces(table: Table) -> None:
    """While people are joining, so that the deal of a new Age does not wait for fifty of them."""
    pieces = printing.pieces(table.program, everything=True)
    for piece in pieces[: markup.CACHED_FACES]:
        markup.draw(table.program, piece)
        await asyncio.sleep(0.001)


async def _refusal(_: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    unknown = "There is no table at this link. Ask the host for yours."
    text = unknown if error.status_code == 404 else error.detail
    return PlainTextResponse(text, error.status_code, _HEADERS)


async def _page(visit: _Visit, request: Request) -> Response:
    return HTMLResponse(visit.room.views.page(f"/t/{request.path_params['key']}/", visit.players))


async def _file(_: _Visit, request: Request) -> Response:
    if (found := _FILES.get(request.path_params["name"])) is None:
        raise HTTPException(404)
    return Response(found[0].read_bytes(), media_type=found[1])


def _piece(table: Table, number: int) -> Piece:
    pieces = table.program.defined
    if number not in range(len(pieces)) or pieces[number].removed_by:
        raise HTTPException(404)
    return pieces[number]


async def _face(visit: _Visit, request: Request) -> Response:
    """Any piece's, as a rulebook would show it: that tells nothing of where it is."""
    table, coins = visit.room.table, request.query_params.get("coins", "")
    if coins and not (coins.isascii() and coins.isdecimal() and len(coins) < 10):
        raise HTTPException(404)
    drawn = markup.draw(table.program, _piece(table, request.path_params["number"]), coins)
    headers = {"Cache-Control": "private, max-age=86400"}
    return Response(drawn.svg, media_type="image/svg+xml", headers=headers)


async def _shared(visit: _Visit, request: Request) -> Response:
    """For the host: the link for the people who are to share a screen, and its QR code."""
    asked = request.query_params.getlist("player")
    players = [each for each in visit.room.table.people if str(each) in asked]
    if visit.players or not players:
        raise HTTPException(404)
    link = visit.room.views.shared_link(players)
    return JSONResponse({"link": link, "code": views.qr_code(link)})


async def _do(visit: _Visit, request: Request) -> Response:
    room, table = visit.room, visit.room.table
    room.commands[visit.players[:1]].spend()
    command = await _command(request)
    allowed = (
        not visit.players if isinstance(command, _HandOver) else command.player in visit.players
    )
    if not allowed:
        raise HTTPException(403, "Your link does not allow that.")
    try:
        match command:
            case _Play():
                table.play(command.player, command.decision, command.seat, command.move)
            case _Rename():
                table.rename(command.player, command.name)
            case _Remark():
                piece = None if command.piece is None else _piece(table, command.piece)
                table.remark(command.player, piece, command.note, command.rating)
            case _HandOver():
                table.hand_over(command.player, to_bot=command.to_bot)
    except RefusedError as error:
        raise HTTPException(409, str(error)) from None
    except OSError as error:
        _log.error("The game cannot be saved: %s: %s.", error.filename, error.strerror)
        raise HTTPException(507, "The host's computer could not save that. Try again.") from None
    finally:
        room.announce()
    return Response(status_code=204)


async def _command(request: Request) -> _Command:
    body = b""
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            async for chunk in request.stream():
                if len(body := body + chunk) > MOST_BYTES:
                    raise HTTPException(413, f"A command has {MOST_BYTES:,} bytes at most.")
        return _COMMAND.validate_json(body)
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408) from None
    except ValidationError as error:
        first = error.errors()[0]
        raise HTTPException(400, f"{' '.join(map(str, first['loc']))}: {first['msg']}.") from None


async def _follow(visit: _Visit, websocket: WebSocket) -> None:
    """Send a page its parts, and then each one that changes, until it closes."""
    room, players = visit
    asked = websocket.query_params.get("player")
    looking = (each for each in players if len(players) == 1 or str(each) == asked)
    page = _Page(players, next(looking, None))
    await websocket.accept()
    room.join(page)
    # A page says nothing over this socket, so whatever comes ends it.
    closed = asyncio.ensure_future(websocket.receive())
    closed.add_done_callback(lambda _: page.changed.set())
    sent: views.Parts = {}
    try:
        with suppress(WebSocketDisconnect):
            while not (closed.done() or page.replaced):
                page.changed.clear()
                parts, facts = room.state(page)
                news = {name: html for name, html in parts.items() if sent.get(name) != html}
                await websocket.send_text(json.dumps(facts | {"parts": news}, ensure_ascii=False))
                sent = parts
                with suppress(TimeoutError):
                    await asyncio.wait_for(page.changed.wait(), _HEARTBEAT_SECONDS)
            if page.replaced and not closed.done():
                await websocket.close(_REPLACED)
    finally:
        closed.cancel()
        room.leave(page)
