"""`wondersmith host`: serves a table that people join by a link."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from wondersmith.editor.cli import console
from wondersmith.editor.cli.options import Json, Packs, Players

if TYPE_CHECKING:
    from wondersmith.editor.hosting.hosts import Invitation


def host(
    packs: Packs,
    players: Players = None,
    people: Annotated[
        int | None,
        typer.Option(
            metavar="K", help="How many seats get a link; bots fill the rest. Default: all."
        ),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(
            min=0, max=65535, metavar="N", help="Default: the game's last, or a free one from 8610."
        ),
    ] = None,
    listen: Annotated[
        str,
        typer.Option(metavar="ADDRESS", help="0.0.0.0 opens the table to your network."),
    ] = "127.0.0.1",
    url: Annotated[
        str,
        typer.Option(metavar="ADDRESS", help="A tunnel's address, for the links to begin with."),
    ] = "",
    bot: Annotated[
        str | None, typer.Option(metavar="B", help="random, greedy or strong (the default).")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="The same seed gives the same deal.")
    ] = None,
    new: Annotated[
        bool, typer.Option("--new", help="Start a game even if the last one is unfinished.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Serve a game that people join by a link. Run it again to carry on an unfinished one."""
    from wondersmith.editor.hosting.hosts import serve
    from wondersmith.editor.hosting.opening import Order

    order = Order(
        packs=tuple(packs),
        players=players,
        people=people,
        seed=seed,
        bot=bot,
        new=new,
        listen=listen,
        port=port,
        url=url,
    )
    serve(order, lambda invitation: _announce(invitation, as_json))


def _announce(invitation: "Invitation", as_json: bool) -> None:
    if as_json:
        console.emit({"links": invitation.links})
    else:
        _show_links(invitation)
    console.note(f"Your own page, with the QR codes and the seats: {invitation.host}")
    if invitation.resumed:
        console.note(
            f"Game {invitation.game} goes on where it was left, with the packs as they were when it"
            " began. To start another, add --new."
        )
    if invitation.moved:
        console.note("Its port has changed, so give everybody their link again.")
    advice = " To let phones on your network join, add --listen 0.0.0.0" * invitation.local
    console.note(invitation.reach + advice)
    console.note("Every move is saved. Ctrl-C stops the table.")


def _show_links(invitation: "Invitation") -> None:
    import segno

    for number, link in enumerate(invitation.links, 1):
        console.say(f"Player {number}: {link}")
        if sys.stdout.isatty():
            segno.make(link, error="L", micro=False).terminal(compact=True, border=2)
    if len(invitation.links) > 1:
        console.say(f"All on one screen: {invitation.shared}")
