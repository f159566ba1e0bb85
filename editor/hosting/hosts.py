"""Serves a table: in this process, or for the editor in one of its own.

That process reads an `Order` and writes an `Answer`, each a line of JSON. It ends when its input
is closed, so no table outlives the editor.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Callable

from pydantic import BaseModel

from wondersmith.dsl.errors import Diagnostic, WondersmithError, fault
from wondersmith.editor.hosting import network, server, views
from wondersmith.editor.hosting.opening import Order, open_table
from wondersmith.editor.playlog.log import Log

# With -P, a stray random.py in the designer's folder is not taken for Python's own.
_COMMAND = [sys.executable, "-P", "-m", "wondersmith.editor.hosting.hosts"]


class Invitation(BaseModel, frozen=True):
    """What the host is told once the table is served."""

    game: int
    resumed: bool
    #: One for each person, one for all of them on one screen, and the host's own.
    links: tuple[str, ...]
    shared: str
    host: str
    reach: str
    #: Whether no other device can join.
    local: bool
    #: Whether the game had another port before, so that its old links lead nowhere.
    moved: bool


def serve(order: Order, announce: Callable[[Invitation], None]) -> None:
    """Until interrupted."""
    url = order.url.strip() and network.tunnel_origin(order.url)
    reach = network.reach(order.listen, url)
    with open_table(order) as (table, resumed, earlier):
        last_port = next(filter(None, (each.seating.port for each in (table, *earlier))), 0)
        with network.bind(order.listen, order.port, last_port) as listener:
            port = listener.getsockname()[1]
            table.open(port)
            own, secrets = network.origin(order.listen, port), table.seating.secrets
            app = server.application([table, *earlier], url or own, reach)
            announce(
                Invitation(
                    game=table.number,
                    resumed=resumed,
                    links=tuple(views.link(url or own, secret) for secret in secrets),
                    shared=views.link(url or own, *secrets),
                    host=views.link(own, table.seating.host_secret),
                    reach=reach,
                    local=not url and network.parse(order.listen).is_loopback,
                    moved=resumed and port != last_port,
                )
            )
            server.run(app, listener)


class Answer(BaseModel, frozen=True):
    invitation: Invitation | None = None
    problems: tuple[Diagnostic, ...] = ()


#: By the log's folder, so that every tab of the editor sees the same table.
_running: dict[object, tuple[subprocess.Popen[bytes], Invitation]] = {}
_LOCK = threading.RLock()


def start(order: Order) -> Invitation:
    """Serve a table in the background, in place of any that this process serves for the pack."""
    log = Log(*order.packs)
    with _LOCK:
        stop(log)
        process = subprocess.Popen(_COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdin and process.stdout
        process.stdin.write(order.model_dump_json().encode() + b"\n")
        process.stdin.flush()
        answer = Answer.model_validate_json(process.stdout.readline() or "{}")
        if answer.invitation is None:
            process.communicate()
            broke = fault("broke-off", "The table could not start, through no fault of your pack.")
            raise WondersmithError(*answer.problems or broke.diagnostics)
        _running[log.folder] = process, answer.invitation
    return answer.invitation


def running(log: Log) -> Invitation | None:
    process, invitation = _running.get(log.folder, (None, None))
    return invitation if process and process.poll() is None else None


def stop(log: Log) -> None:
    with _LOCK:
        if log.folder in _running:
            _running.pop(log.folder)[0].communicate()


def _answer(answer: Answer) -> None:
    sys.stdout.buffer.write(answer.model_dump_json().encode() + b"\n")
    sys.stdout.flush()


def _end_with_the_editor() -> None:
    os.read(0, 1)
    os._exit(0)  # A table is saved at every change, and each file in one step.


def _main() -> None:
    order = Order.model_validate_json(sys.stdin.buffer.readline())
    threading.Thread(target=_end_with_the_editor, daemon=True).start()
    try:
        serve(order, lambda invitation: _answer(Answer(invitation=invitation)))
    except WondersmithError as error:
        _answer(Answer(problems=error.diagnostics))
    except OSError as error:
        _answer(
            Answer(problems=fault("system", f"{error.filename}: {error.strerror}.").diagnostics)
        )
    except KeyboardInterrupt:  # Ctrl-C in the editor's terminal reaches this process too.
        pass


if __name__ == "__main__":
    _main()
