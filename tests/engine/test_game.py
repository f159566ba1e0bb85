"""Seeds, secrets, copies, tables and records, on a game of secret bids."""

import json
import random

import pytest
from toys import BIDDING, toy

from wondersmith import Game, IllegalMoveError, WondersmithError, load
from wondersmith.dsl.engine.runtime.chance import permutation
from wondersmith.dsl.stored import read_records, write_records


@pytest.fixture(scope="module")
def program():
    return toy(BIDDING)


def bid(game, seat, title):
    game.play(next(move for move in game.moves(seat) if move.picks["token"].title == title))


def test_the_highest_bids_take_each_prize(program):
    table = {"prizes": ["Three", "One"], "players": [{"hand": ["One", "Two"]}] * 2}
    game = Game.from_table(program, table)
    for first, second in (("Two", "One"), ("One", "Two")):
        bid(game, 0, first)
        bid(game, 1, second)
    assert game.over
    assert game.score().to_json() == {
        "players": [{"total": 3, "scores": {"prizes": 3}}, {"total": 1, "scores": {"prizes": 1}}],
        "winners": [0],
    }


def test_a_seed_fixes_the_deal(program):
    deals = [Game(program, 2, seed).table()["prizes"] for seed in (*range(30), 0)]
    assert deals[0] == deals[-1]
    assert len(set(map(tuple, deals))) == 6


def test_chance_is_the_published_function_of_its_key():
    # SHAKE-128("") begins 7f9c2ba4e88f827d 616045507605853e d73b8093f6efbc88 (FIPS 202's vector).
    # Read little-endian, the second number is the least and the third the greatest.
    assert permutation(("a", "b", "c"), "") == ("b", "a", "c")


def test_nothing_shows_until_everybody_has_chosen(program):
    game = Game(program, 3)
    before = game.view(1)
    bid(game, 0, "Two")
    assert (game.view(1), game.waiting, game.moves(0)) == (before, [1, 2], [])


def test_a_view_hides_what_the_seat_may_not_see(program):
    view = Game(program, 2).view(1)
    assert view["prizes"] == view["players"][0]["hand"] == [None] * 3
    assert view["players"][1]["hand"] == ["One", "Two", "Three"]
    assert "chance" not in view


def test_a_secret_pick_is_told_only_to_its_seat(program):
    game = Game(program, 2, narrate=True)
    bid(game, 0, "Two")
    bid(game, 1, "One")
    assert game.story == ["Seat 0 bids Two.", "Seat 1 bids One."]
    assert game.story_for(1) == ["Seat 0 bids a token.", "Seat 1 bids One."]


def test_blind_games_do_not_differ_by_their_secrets(program):
    assert len({json.dumps(Game(program, 2, seed).blind(0).table()) for seed in range(10)}) == 1


def test_a_guess_does_not_depend_on_the_truth(program):
    guesses = {tuple(Game(program, 2, seed).guess(0, 7).table()["prizes"]) for seed in range(10)}
    assert len(guesses) == 1


def test_a_preview_makes_one_move_alone(program):
    game = Game(program, 2)
    players = game.preview(game.moves(0)[1]).table()["players"]
    assert [player["bid"] for player in players] == [["Two"], []]
    assert game.waiting == [0, 1]


def test_a_copy_is_a_game_of_its_own(program):
    game = Game(program, 3, seed=4)
    bid(game, 0, "One")
    copy, before = game.copy(), game.table()
    copy.finish_at_random(random.Random(1))
    assert (game.table(), game.waiting) == (before, [1, 2])
    game.finish_at_random(random.Random(1))
    assert game.table() == copy.table()


def test_a_stale_move_is_refused_and_changes_nothing(program):
    game = Game(program, 2)
    stale = game.moves(0)[0]
    game.play(stale)
    with pytest.raises(IllegalMoveError, match="Seat 0 has nothing to decide"):
        game.play(stale)
    bid(game, 1, "One")
    before = game.table()
    with pytest.raises(IllegalMoveError, match="not among its legal moves"):
        game.play(stale)
    assert game.table() == before


def test_a_wrong_player_count_is_refused(program):
    with pytest.raises(WondersmithError, match="for 2, 3 or 4 players, not 5"):
        Game(program, 5)


def test_a_record_replays_and_notices_a_changed_pack(tmp_path):
    pack, record = tmp_path / "bids.wonder", tmp_path / "game.json"
    pack.write_text(BIDDING)
    game = Game(load(pack), 3, seed=2)
    game.finish_at_random(random.Random(2))
    write_records([game], record)
    pack.write_text(f"# Only a comment.\n{BIDDING}")
    (replay,) = read_records(record)
    assert (replay.game.table()["players"], replay.changed) == (game.table()["players"], [])
    pack.write_text(BIDDING.replace("+= p.won", "+= 2 * p.won"))
    assert next(read_records(record)).changed == ["Toy"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"players": [{}]}, "players: This game has 2, 3 or 4 seats, not 1."),
        (
            {"players": [{}, {"hand": ["Twoo"]}]},
            "players[1].hand[0]: There is no token 'Twoo'. Did",
        ),
        ({"players": [{"won": "3"}, {}]}, "players[0].won: This should be a whole number"),
        ({"players": [{"won": True}, {}]}, "players[0].won: This should be a whole number"),
        ({"prises": [], "players": [{}, {}]}, "Did you mean 'prizes'?"),
        ({"format": 2, "players": [{}, {}]}, "a newer Wondersmith"),
        ([], "This should be a table"),
    ],
)
def test_a_faulty_table_names_the_value(program, table, message):
    with pytest.raises(WondersmithError) as raised:
        Game.from_table(program, table)
    assert message in str(raised.value)
