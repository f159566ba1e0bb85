import ast
import random
import re
from pathlib import Path

import pytest
from playtest.orchard import last, orchard
from toys import HEADER, toy

from wondersmith import Game, WondersmithError, load
from wondersmith.dsl.sources import built_in_names
from wondersmith.editor import playtest
from wondersmith.editor.bots import training
from wondersmith.editor.bots import weights as knowledge
from wondersmith.editor.bots.exploration import unsettled
from wondersmith.editor.bots.features import POINTS, candidates
from wondersmith.editor.bots.match import play_out
from wondersmith.editor.bots.players import BOTS, StrongBot, make_bot
from wondersmith.editor.playtest.simulation import simulate
from wondersmith.editor.workers import HERE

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
    for make in (lambda: make_bot("greedy", program, 1), lambda: StrongBot({POINTS: 1})):
        assert len({make().choose(game, 0).picks["at_place"] for game in games}) == 1


@pytest.mark.parametrize("pack", ["base", "armada", "free-city"])
def test_bots_notice_nothing_that_changes_when_the_secrets_are_dealt_anew(pack):
    game, chance, redealt = Game(load(pack), seed=3), random.Random(0), 0
    for step in range(1000):
        if game.over:
            break
        seat = game.waiting[0]
        if step % 4 == 0:
            other = game.guess(seat, step)
            redealt += other.table()["players"] != game.table()["players"]
            seen = [[(c.move, c.features) for c in candidates(g, seat)] for g in (game, other)]
            assert seen[0] == seen[1]
        game.play(chance.choice(game.moves(seat)))
    assert redealt >= 3


def test_the_bots_name_no_piece_and_no_game():
    titles = {p.title.lower() for name in ("base", "dice") for p in load(name).pieces}
    words = titles | {"age", "card", "coins", "hand", "discard", "build", "armada", "dice", "base"}
    folder = Path(playtest.__file__).parent
    for name in ("bots", "features", "selfplay", "curiosity", "training", "knowledge"):
        tree = ast.parse((folder / f"{name}.py").read_text())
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
    monkeypatch.setattr(training, "FOR_A_GAME", 640)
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


def test_a_lesson_begins_by_making_the_bot_try_what_it_would_shun_and_shun_what_it_likes():
    program = orchard('tree "Lime"\ntree "Thorn"\n  points 9')
    before = {POINTS: 1.0}
    after = unsettled(program, before, ["Lime", "Thorn"], 20, HERE)
    # The alternatives are trees of 3 or 4 points, or at the end a sale for 1.
    assert 1 <= after["play Lime|"] <= 4 and -8 <= after["play Thorn|"] <= -5
    assert after[POINTS] == 1
