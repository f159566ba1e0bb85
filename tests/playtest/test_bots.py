import ast
import random
import re
from pathlib import Path

import pytest
from playtest.orchard import last, on_base, orchard
from toys import HEADER, toy

import wondersmith
from wondersmith import Game, WondersmithError, load
from wondersmith.dsl.engine import playouts
from wondersmith.dsl.engine.playouts.batch import Batch, Deed, Numbering, Policy
from wondersmith.dsl.engine.playouts.features import Sight
from wondersmith.dsl.native.engine import NativeEngine
from wondersmith.dsl.sources import built_in_names
from wondersmith.editor.bots import training
from wondersmith.editor.bots import weights as knowledge
from wondersmith.editor.bots.match import play_out
from wondersmith.editor.bots.outcomes import seeds_of
from wondersmith.editor.bots.players import BOTS, bot_with, make_bot
from wondersmith.editor.playtest.simulation import simulate

# Whoever could see the two face-down prizes would take the better one every time.
SHELLS = (
    HEADER
    + """
row "prizes"
kind prize
prize "Gold"
  amend worth(me, this) += 9
prize "Lead"
pile shells: prize
  seen_by: nobody
pile won(p: player): prize
  in_play: yes
amend row_of(piece) = prizes
amend game_over = count(shells) < 2
phase begin
  move shuffled(every(prize)) to shells
decision lift(p: player)
action lift in lift
  pick at_place from 1..2
  move take(drop(shells, at_place - 1), 1) from shells to p.won
phase round
  decide lift(first(players))
"""
)


def test_no_bot_sees_a_face_down_piece():
    program = toy(SHELLS)
    games = [Game(program, 2, seed) for seed in range(12)]

    def cheat(game):
        return max(game.moves(), key=lambda move: game.preview(move).rows(0)["prizes"])

    assert {cheat(game).picks["at_place"] for game in games} == {1, 2}
    for make in (
        lambda: make_bot("greedy", program, 1),
        lambda: bot_with("strong", 0, training.UNTRAINED),
    ):
        assert len({make().choose(game, 0).picks["at_place"] for game in games}) == 1


def noticed(game, seat):
    among, view = Sight(game._machine).candidates(game._state, seat)
    return sorted(view.position()), [(each.index, each.outcome, each.picks) for each in among]


@pytest.mark.parametrize("pack", ["base", "armada", "free-city", "leaders"])
def test_bots_notice_nothing_that_changes_when_the_secrets_are_dealt_anew(pack):
    game, chance, redealt = Game(load(pack), seed=3), random.Random(0), 0
    for step in range(1000):
        if game.over:
            break
        seat = game.waiting[0]
        if step % 4 == 0:
            other = game.guess(seat, step)
            redealt += other.table()["players"] != game.table()["players"]
            assert noticed(game, seat) == noticed(other, seat)
        game.play(chance.choice(game.moves(seat)))
    assert redealt >= 3


def test_the_bots_name_no_piece_and_no_game():
    titles = {p.title.lower() for name in ("base", "dice") for p in load(name).pieces}
    words = titles | {"age", "card", "coins", "hand", "discard", "build", "armada", "dice", "base"}
    folders = (Path(each.__file__).parent for each in (training, playouts))
    for name in (file for folder in folders for file in folder.glob("*.py")):
        tree = ast.parse(name.read_text())
        documentation = {id(n.value) for n in ast.walk(tree) if isinstance(n, ast.Expr)}
        texts = [
            node.value
            for node in ast.walk(tree)
            if isinstance(node, ast.Constant) and id(node) not in documentation
        ]
        assert words.isdisjoint(re.findall(r"[a-z]+", repr(texts).lower())), name


def test_greedy_takes_the_most_points():
    program = orchard()
    for seed in range(5):
        game = Game(program, 2, seed)
        best = max(3 + int(tree.title[-1]) % 2 for tree in game.ask("hand", 0))
        move = make_bot("greedy", program, seed).choose(game, 0)
        assert (move.action, 3 + int(move.picks["tree"].title[-1]) % 2) == ("plant", best)


@pytest.mark.parametrize("name", BOTS)
def test_a_seed_fixes_a_bots_game(name):
    program, tables = load("base"), []
    for _ in range(2):
        game = Game(program, 3, 5)
        play_out(game, [make_bot(name, program, seat) for seat in range(3)])
        tables.append(game.table())
    assert tables[0] == tables[1]


def test_an_unknown_bot_is_refused_with_the_nearest_name():
    with pytest.raises(WondersmithError, match="Did you mean 'strong'"):
        make_bot("strng", orchard())


@pytest.mark.parametrize("name", built_in_names())
def test_every_built_in_pack_ships_its_weights_and_needs_no_lesson(name):
    assert knowledge.read_file(knowledge.SHIPPED / f"{name}.json").weights
    assert training.known(load(name)).games == 0


@pytest.mark.parametrize(("pack", "least"), [("base", 10), ("armada", 9), ("dice", 7)])
def test_the_shipped_weights_still_fit_the_rules(pack, least):
    summary = last(simulate(load(pack), 10, 3, bots=["strong", "greedy", "random"]))
    assert summary.seat_wins[0].total >= least


def test_strong_learns_a_trigger_that_gains_nothing_at_once(monkeypatch):
    monkeypatch.setattr(training, "FOR_A_GAME", 4096)
    program = orchard("""
        var bees(p: player) = 0
        amend row_points(p, fruit) += p.bees
        tree "Lime"
          on harvest
            me.bees += 9
        tree "Thorn"
          points 5
          on harvest
            me.bees -= 9
        """)
    games = [Game(program, 2, seed) for seed in range(60)]

    def first_moves(bot, title):
        holding = [g for g in games if program.piece(title) in g.ask("hand", 0)]
        moves = [bot.choose(game, 0) for game in holding]
        planted = [m.action == "plant" and m.picks["tree"].title == title for m in moves]
        return sum(planted) / len(planted)

    greedy, strong = make_bot("greedy", program), make_bot("strong", program)
    assert (first_moves(greedy, "Lime"), first_moves(greedy, "Thorn")) == (0, 1)
    assert (first_moves(strong, "Lime"), first_moves(strong, "Thorn")) == (1, 0)


def test_the_public_bot_chooses_a_legal_move_and_refuses_a_seat_that_has_none():
    program = orchard()
    game, player = Game(program, 2, 1), wondersmith.bot("greedy", program)
    game.play(player.choose(game, 0))
    with pytest.raises(WondersmithError, match="Seat 0 has nothing to decide"):
        player.choose(game, 0)


def test_a_lesson_makes_the_bot_try_a_shunned_piece_and_keep_to_an_ordinary_one(monkeypatch):
    monkeypatch.setattr(training, "FOR_PIECES", 1024)
    program = on_base("""
        card "Mint"
          age: 1
          colour: yellow
          cost: 3 coins
          on age_end
            coins 20
        card "Baths Again"
          age: 1
          colour: blue
          cost: stone
          points 3
        """)

    def built(name, weights):
        batch = Batch(3, seeds_of(0, range(100)), [Policy.STRONG], weights, watch=True)
        deeds = NativeEngine.of(program).play(batch).deeds
        return deeds[Numbering.of(program).numbers[program.piece(name)], Deed.BUILT, 1]

    assert built("Mint", knowledge.shipped(program.packs)) < 30
    learnt = training.learn(program)
    assert built("Mint", learnt) > 70
    assert built("Baths Again", learnt) > built("Baths", learnt) / 2
