"""A hosted game and its pages, without a server."""

import errno
import re
import socket
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from PIL import Image

from wondersmith import WondersmithError
from wondersmith.editor.hosting import network
from wondersmith.editor.hosting.opening import Order, open_table
from wondersmith.editor.hosting.table import RefusedError
from wondersmith.editor.hosting.views import Views
from wondersmith.editor.playing import markup
from wondersmith.editor.playlog.log import Log


@contextmanager
def hosted(*packs, **wishes):
    with open_table(Order(packs=tuple(map(str, packs)), bot="random", **wishes)) as opened:
        opened.table.open(0)
        yield opened.table


def play(table, player, move=0):
    position = table.position
    table.play(player, position.decision, position.awaited(player)[0], move)


def parts(table, player):
    return Views(table, "", "").for_player(player, ())


def discard(table, player, nth):
    moves = table.position.game.moves(player)
    play(table, player, [at for at, move in enumerate(moves) if move.action == "discard"][nth])


def test_a_late_or_doubled_move_is_passed_over_and_a_wrong_one_refused(pack):
    with hosted(pack, people=2, seed=1) as table:
        table.play(0, 0, 0, 0)
        table.play(0, 0, 0, 1)
        assert table.position.game.waiting == [1]
        for player, seat, move in [(0, 1, 0), (1, 1, 999), (1, 1, -1), (1, 9, 0)]:
            with pytest.raises(RefusedError):
                table.play(player, 0, seat, move)
        table.play(1, 0, 1, 0)
        table.play(1, 0, 1, 0)
        assert (table.position.game.ask("turn"), table.position.game.waiting) == (2, [0, 1])


def test_a_game_goes_on_with_its_own_text_and_pictures_after_the_pack_is_broken(pack):
    file = pack / "pack.wonder"
    Image.new("RGB", (60, 60), "red").save(pack / "fire.png")
    file.write_text(file.read_text().replace("  age: 1\n", '  age: 1\n  picture: "fire.png"\n'))
    with hosted(pack, people=2) as table:
        for player in (0, 1, 0):
            play(table, player)
        table.rename(0, " Zoë ")
        table.remark(0, table.program.piece("Signal Fire"), "Cheap", None)
        before = table.seating.secrets, table.entry, parts(table, 0), parts(table, 1)
    file.write_text(file.read_text().replace("shields 1", "sheilds 9"))
    with hosted(pack) as table:
        assert (table.seating.secrets, table.entry, parts(table, 0), parts(table, 1)) == before
        face = markup.draw(table.program, table.program.piece("Signal Fire"))
        assert face.text.startswith("1 shield") and "<image" in face.svg


def test_which_game_a_host_gets(pack):
    def number(**wishes):
        with hosted(pack, **wishes) as table:
            return table.number

    assert [number(people=2), number(people=2), number(), number(people=1)] == [1, 1, 1, 2]
    assert [number(new=True), number(players=4), number(game=1)] == [3, 4, 1]
    with hosted(pack, game=4):
        assert number(players=4) == 5
        for attempt in (lambda: number(game=4), lambda: Log(str(pack)).remove(4)):
            with pytest.raises(WondersmithError, match="being hosted"):
                attempt()
    with pytest.raises(WondersmithError, match="room for 1 to 3 people, not 4"):
        number(players=3, people=4)


def test_a_seat_goes_to_a_bot_and_back(pack):
    with hosted(pack, people=2) as table:
        table.hand_over(1, to_bot=True)
        with pytest.raises(RefusedError, match="A bot has your seat"):
            table.play(1, 0, 1, 0)
        play(table, 0)
        table.hand_over(0, to_bot=True)
        assert (table.paused, table.position.game.ask("turn")) == (True, 2)
    with hosted(pack) as table:
        assert "A bot is playing your seat" in parts(table, 1)["turn"]
        table.hand_over(1, to_bot=False)
        assert (table.position.game.ask("turn"), table.position.game.waiting) == (3, [1])


def test_a_move_that_cannot_be_saved_is_not_made(pack, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with hosted(pack, people=1) as table:
        before = table.position
        monkeypatch.setattr(table.log.entries, "put", full)
        with pytest.raises(OSError, match="No space"):
            play(table, 0)
        assert table.position is before


def test_a_fault_of_the_pack_is_told_only_to_the_host_and_another_move_works(tmp_path):
    file = tmp_path / "faulty.wonder"
    file.write_text(
        'pack "Faulty"\n  uses: base\n\non sell(card)\n  coins 1 / (me.coins - me.coins)\n'
    )
    with hosted(file, people=3, seed=1) as table:
        play(table, 1)
        play(table, 2)
        with pytest.raises(RefusedError, match=r"^A rule of the pack failed"):
            discard(table, 0, 0)
        assert "faulty.wonder" in Views(table, "", "").for_host(())["host"]
        assert "faulty.wonder" not in str(parts(table, 0))
        play(table, 0)
        assert table.position.decision == 1


def test_a_score_that_fails_is_told_to_the_host_and_breaks_no_connection(tmp_path):
    file = tmp_path / "faulty.wonder"
    file.write_text(
        'pack "Faulty"\n  uses: base\n\namend row_points(p, civilian) += 1 / (p.coins - 3)\n'
    )
    with hosted(file, people=3) as table:
        assert "A rule of the pack fails here" in parts(table, 0)["turn"]
        assert "faulty.wonder:4" in Views(table, "", "").for_host(())["host"]


def test_a_page_is_the_same_whichever_card_another_seat_discards(pack):
    pages = []
    for nth in (0, 1):
        with hosted(pack, people=3, seed=1, new=True) as table:
            discard(table, 1, nth)
            pending = parts(table, 0)
            discard(table, 0, 0)
            discard(table, 2, 0)
            pages.append((pending, parts(table, 0), parts(table, 1)))
    assert pages[0][:2] == pages[1][:2]
    assert pages[0][2] != pages[1][2]


def test_the_points_of_a_hidden_piece_show_only_to_its_owner(tmp_path):
    file = tmp_path / "goals.wonder"
    file.write_text(
        'pack "Goals"\n  uses: base\n\nkind goal\n\ngoal "Hoard"\n  points 40\n\n'
        "pile goals(p: player): goal\n  seen_by: owner\n  in_play: yes\n\n"
        "on deal_wonders\n  for p in take(players, 1)\n    move every(goal) to p.goals\n"
    )
    with hosted(file, people=2, seed=1) as table:
        points = [re.findall(r"Points <b[^>]*>(\d+)", parts(table, p)["cities"]) for p in (0, 1)]
    # Three coins make a point. Seat 0 is in the middle of its own page, and last on that of seat 1.
    assert points == [["1", "41", "1"], ["1", "1", "1"]]


def test_a_second_copy_of_a_built_card_keeps_its_face_in_the_hand():
    with hosted("base", people=1, players=7, seed=2) as table:
        while not set((game := table.position.game).ask("hand", 0)) & set(game.ask("city", 0)):
            play(table, 0)
        assert parts(table, 0)["turn"].count("<template") == len(set(game.ask("hand", 0)))


@pytest.mark.parametrize("packs", ["dice", "free-city", "teams", "base-2e armada edifice"])
def test_a_whole_game_is_played_from_the_buttons_of_its_pages(packs):
    with hosted(*packs.split(), people=1, seed=3, new=True) as table:
        views = Views(table, "", "")
        while not table.position.game.over:
            buttons = re.findall(r'move="(\d+)" data-seat="(\d)"', views.for_player(0, ())["turn"])
            move, seat = map(int, buttons[0])
            legal = range(len(table.position.game.moves(seat)))
            assert sorted(int(each) for each, _ in buttons) == [*legal]
            table.play(0, table.position.decision, seat, move)
        assert "How much fun was each?" in views.for_player(0, ())["turn"]
        totals = table.position.game.score().totals[: len(table.entry.players)]
        assert [player.total for player in table.entry.players] == totals


def test_the_log_counts_what_people_built_and_not_what_bots_did(pack):
    with hosted(pack, people=3, seed=1) as table:
        fire = table.program.piece("Signal Fire")
        with pytest.raises(RefusedError, match="rated at the end"):
            table.remark(0, fire, None, 5)
        table.hand_over(2, to_bot=True)
        held = 0
        while not (game := table.position.game).over:
            held += fire in game.ask("hand", game.waiting[0]) and "discard" not in game.prompt
            play(table, game.waiting[0])
        uses = {use.piece.title: use for use in table.entry.uses}
        assert [player.person for player in table.entry.players] == [True, True, False]
        assert uses["Signal Fire"].offers == held > 0
        for title, use in uses.items():
            owned = [(*game.ask("city", seat), game.ask("wonder", seat)) for seat in (0, 1)]
            assert use.builders == tuple(
                s for s in (0, 1) if table.program.piece(title) in owned[s]
            )
        assert any(use.builders for use in uses.values())
    with open_table(Order(packs=(str(pack),))) as opened:
        assert (opened.table.number, [each.number for each in opened.earlier]) == (2, [1])


def test_the_host_is_told_who_can_reach_the_table(monkeypatch):
    cards = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "192.168.1.5", "eth0": "10.0.0.2"}
    addresses = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in cards.items()}
    states = {name: SimpleNamespace(isup=name != "eth0") for name in cards}
    monkeypatch.setattr(network.psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(network.psutil, "net_if_stats", lambda: states)
    assert [*network.own_addresses()] == ["192.168.1.5", "172.17.0.1"]
    assert network.origin("0.0.0.0", 80) == "http://192.168.1.5:80"
    assert network.reach("localhost") == "Only this computer can reach the table."
    assert network.reach("0.0.0.0").startswith("Anybody on every network")
    assert network.reach("192.168.1.5").startswith("Anybody on the network of 192.168.1.5")
    assert network.reach("127.0.0.1", "https://a.example").startswith("Anybody who can reach https")
    assert network.tunnel_origin(" a.example/ ") == "https://a.example"
    for wrong in ("https://a.example/table", "javascript://x", 'https://a"b', "https://"):
        with pytest.raises(WondersmithError, match="not a tunnel's address"):
            network.tunnel_origin(wrong)
    with pytest.raises(WondersmithError, match="'my wifi' is no address"):
        network.reach("my wifi")
