"""The Play page's table for friends: host one, carry one on, and hand out its links."""

import time
from collections.abc import Sequence
from html import escape

import streamlit as st

from wondersmith.dsl.text.english import agree
from wondersmith.editor.app import session
from wondersmith.editor.app.display import plain
from wondersmith.editor.hosting import hosts, network, views
from wondersmith.editor.hosting.hosts import Invitation
from wondersmith.editor.hosting.opening import Order, hosted_games
from wondersmith.editor.playlog.log import Log

_MOST_OFFERED = 3
_ABOUT_TUNNELS = (
    "For friends beyond your network: start a tunnel of your choice to the port below, and paste"
    " its address here. The links will begin with it."
)


def show(packs: Sequence[str], players: int | None, bot: str) -> None:
    """Without `players` the packs cannot be played now, but an earlier game can still go on."""
    log = Log(*packs)
    if invitation := hosts.running(log):
        _invite(log, invitation)
        return
    st.caption("A game of the same packs and players. Each person needs only a browser.")
    places = {network.LOOPBACK: "Only this computer"}
    places |= {at: f"My network ({name}, {at})" for at, name in network.own_addresses().items()}
    with st.container(horizontal=True):
        people = (
            st.selectbox("People", range(1, players + 1), min(1, players - 1)) if players else 0
        )
        listen = st.selectbox("Who can join", places, format_func=places.__getitem__)
    with st.expander("Through a tunnel", type="compact"):
        url = st.text_input(
            "The tunnel's address", key=session.kept("host-url"), help=_ABOUT_TUNNELS
        )
        port = st.number_input(
            "Port", 1, 65535, None, placeholder="Any", key=session.kept("host-port")
        )
    if listen != network.LOOPBACK:
        st.warning(plain(network.reach(listen)), icon=":material/wifi:")
    order = Order(packs=tuple(packs), listen=listen, url=url, port=port)
    if players and st.button("Host a table", type="primary", icon=":material/group:"):
        _start(order, players=players, people=people, bot=bot, new=True)
    games = hosted_games(log)
    unfinished = [number for number, (_, entry) in games.items() if not entry.finished]
    for number in unfinished[:_MOST_OFFERED]:
        entry = games[number][1]
        when = time.strftime("%d %b %H:%M", time.localtime(entry.time))
        label = agree(f"Carry on game {number} ({len(entry.players)} player(s), {when})")
        if st.button(plain(label), icon=":material/history:"):
            _start(order, game=number)
    last = next(iter(games), None)
    if last and last not in unfinished and st.button(f"Open game {last} again, for ratings"):
        _start(order, game=last)


def _start(order: Order, **wishes: object) -> None:
    with st.spinner("Setting the table", show_time=True):
        hosts.start(order.model_copy(update=wishes))
    st.rerun()


def _invite(log: Log, invitation: Invitation) -> None:
    st.markdown(f"Game {invitation.game} is being served. {plain(invitation.reach)}")
    if invitation.local:
        st.caption(
            "To let phones join, close the table, choose your network and carry the game on."
        )
    if invitation.moved:
        st.warning("Its port has changed, so give everybody their link again.")
    with st.container(horizontal=True):
        st.link_button("Seats and bots", invitation.host, icon=":material/open_in_new:")
        if len(invitation.links) > 1:
            st.link_button("All on one screen", invitation.shared, icon=":material/open_in_new:")
        if st.button("Close the table", help="The game is kept, and can be carried on."):
            hosts.stop(log)
            st.rerun()
    for number, link in enumerate(invitation.links, 1):
        code, words = st.columns([1, 2], vertical_alignment="center")
        source = escape(views.qr_code(link))
        code.html(f'<img class="qr" src="{source}" alt="The QR code of player {number}">')
        words.link_button(
            f"Open as player {number}", link, type="tertiary", icon=":material/open_in_new:"
        )
        words.code(link, None, wrap_lines=True)
