"""`wondersmith host`, as its guests meet it. All is on loopback."""

import json
import re
import subprocess
from html import unescape

import psutil
import pytest
from hosting.visitors import COMMAND, Guest, Host, request
from websockets.exceptions import ConnectionClosed, InvalidStatus

from wondersmith import Game, load
from wondersmith.dsl.stored import find_move
from wondersmith.editor.hosting import server
from wondersmith.editor.playlog.log import Log


@pytest.fixture(scope="module")
def host():
    running = Host("base", "--people", 4, "--bot", "random", "--new")
    yield running
    assert "Traceback" not in running.stop()


def test_it_listens_on_loopback_alone_and_a_port_in_use_is_named(host):
    (listening,) = psutil.Process(host.process.pid).net_connections()
    assert listening.laddr.ip == "127.0.0.1"
    assert all(re.fullmatch(r"http://127\.0\.0\.1:\d+/t/[0-9a-f]{32}", each) for each in host.links)
    assert len({*host.links, host.own_link}) == 5
    command = [*COMMAND, "base", "--port", str(listening.laddr.port)]
    second = subprocess.run(command, capture_output=True, text=True)
    assert (second.returncode, second.stdout) == (1, "")
    assert f"Port {listening.laddr.port} is in use" in second.stderr


def test_nothing_is_shown_without_a_secret_and_no_file_with_one(host):
    link, wrong = host.links[0], f"{host.origin}/t/{'0' * 32}"
    twice = f"{link}-{link[-32:]}"
    keys = [wrong, link[:-1], f"{link}-", f"{link}-{'0' * 32}", twice, f"{host.origin}/t/%C3%A9"]
    urls = [key + path for key in keys for path in ("", "/faces/60", "/files/table.js")]
    urls += [host.origin + path for path in ("/", "/library", "/t/", "/assets/style.css")]
    urls += [f"{link}/files/{name}" for name in ("page.html", "..%2Fserver.py", "../table.py")]
    urls += [f"{link}/faces/99999", f"{link}/faces/60?coins=%3Cb%3E", f"{link}/shared?player=1"]
    refusal = (404, "There is no table at this link. Ask the host for yours.")
    assert {request(url) for url in urls} == {refusal}
    assert request(f"{wrong}/do", {"do": "rename", "player": 0, "name": "A"}) == refusal
    with pytest.raises(InvalidStatus):
        Guest(wrong)
    assert request(f"{link}/faces/60")[0] == request(f"{link}/files/table.js")[0] == 200


def test_a_link_acts_and_sees_only_for_its_own_seat(host):
    guest, nosy = Guest(host.links[0], 0), Guest(host.links[0], 1, "?player=1")
    assert nosy.parts["turn"] == guest.parts["turn"]
    assert nosy.do("play", decision=0, seat=1, move=0)[0] == 403
    assert guest.do("play", decision=0, seat=1, move=0) == (409, "That is not your decision.")
    assert guest.do("hand_over", to_bot=True)[0] == 403
    shared = json.loads(request(f"{host.own_link}/shared?player=0&player=1")[1])["link"]
    between, outside = Guest(shared), Guest(shared, query="?player=2")
    assert [*between.parts] == [*outside.parts] == ["status"]
    assert Guest(shared, query="?player=0").parts["turn"] == guest.parts["turn"]


def test_names_and_notes_stay_text_and_have_limits(host):
    guest, name = Guest(host.links[1], 1), "<img src=x>{{7*7}}"
    assert guest.do("rename", name=name)[0] == guest.do("remark", note="<b>Hm</b>")[0] == 204
    for other in (Guest(host.links[2]), Guest(host.own_link)):
        html = "".join(other.parts.values())
        assert name in unescape(html) and "<img src=x" not in html
        assert "Hm" not in "".join(other.heard)
    assert "at most 30 characters" in guest.do("rename", name="n" * 31)[1]
    assert "at most 1000 characters" in guest.do("remark", note="n" * 1001)[1]
    assert guest.do("remark", note="n" * server.MOST_BYTES)[0] == 413
    for body in (b"", b"[", b"\xff", b'{"do": "rename", "player": 1, "name": "\\ud800"}'):
        assert request(f"{guest.link}/do", body)[0] == 400
    assert guest.do("remark", rating=6)[0] == guest.do("play", move="0")[0] == 400


def test_a_link_that_asks_too_much_holds_up_nobody_else(host):
    pages = [Guest(host.links[3], 3) for _ in range(server.MOST_PAGES + 1)]
    with pytest.raises(ConnectionClosed, match="4000"):
        pages[0].until(lambda _: False)
    assert any(pages[1].do("nothing")[0] == 429 for _ in range(20 * server.COMMANDS[0]))
    assert Guest(host.links[2], 2).do("rename", name="Cleo")[0] == 204


def names_in(value):
    """Every text in a table's JSON."""
    if isinstance(value, dict):
        value = [*value.values()]
    return {n for each in value for n in names_in(each)} if isinstance(value, list) else {value}


def test_all_that_one_seat_is_sent_holds_no_secret_of_another(pack):
    host = Host(
        pack, "leaders", "--players", 4, "--people", 3, "--bot", "random", "--seed", 7654321
    )
    try:
        guests = [Guest(link, player) for player, link in enumerate(host.links)]
        spy = guests[0]
        fetched = [request(spy.link + path)[1] for path in ("", "/files/table.js")]
        while not spy.over:
            decision = spy.facts["decision"]
            # The others go first, so that their choices are pending. They hide many of their cards.
            for guest in reversed(guests):
                if moves := guest.moves():
                    guest.do("remark", note=f"Private to {guest.player}")
                    assert guest.do("play", **moves[-(decision % 2)]) == (204, "")
            for guest in guests:
                guest.reach(decision + 1)
    finally:
        host.stop()

    everything = "".join([*fetched, *spy.heard])
    others = [link[-32:] for link in (*host.links[1:], host.own_link)]
    for secret in (*others, "7654321", "Private to 1", "Private to 2", str(pack.parent)):
        assert secret not in everything
    assert "Private to 0" in everything

    # The game again, to learn which pieces the seat had never been shown at each decision.
    program = load(pack, "leaders")
    game, seen, unseen = Game(program, 4, 7654321), set(), []
    titles = {piece.title for piece in program.pieces if not piece.kind.word}
    moves = iter(Log(str(pack)).entries.get(1).record["moves"])
    while True:
        seen |= names_in(game.view(0)) | names_in([move.to_json() for move in game.moves(0)])
        unseen.append((names_in(game.table()) & titles) - seen)
        if game.over:
            break
        for _ in game.waiting[:]:
            game.play(find_move(game, next(moves)))
    assert all(unseen) and len(set().union(*unseen)) > 30

    longest_first = "|".join(map(re.escape, sorted(titles, key=len, reverse=True)))
    told = set()
    for message in map(json.loads, spy.heard):
        html = unescape("".join(message["parts"].values()))
        named = set(re.findall(rf"\b(?:{longest_first})\b", html))
        named |= {
            program.defined[int(n)].title for n in re.findall(r'(?:faces/|piece=")(\d+)', html)
        }
        assert named & unseen[message["decision"]] == set()
        told |= named
    assert len(told) > 60
