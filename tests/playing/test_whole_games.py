"""Explanations, trials and games with a person, held against real games of the built-in packs."""

import random
from functools import cache
from pathlib import Path

import pytest

from wondersmith import Game, WondersmithError, explain, load
from wondersmith.dsl.engine.scenarios import run_scenario
from wondersmith.dsl.loader import inspect
from wondersmith.editor.playing.holdings import holdings
from wondersmith.editor.playing.human_game import HumanGame, seed_that_deals
from wondersmith.editor.playing.saved_tests import as_test
from wondersmith.editor.playing.table_setup import TableSetup, spots
from wondersmith.editor.playing.trial_turn import Plan, TrialTurn

GAMES = [("base", 4), ("base-2e armada", 3), ("free-city", 2), ("dice", 3)]


@cache
def program_of(packs):
    return load(*packs.split())


def positions(packs, players, seed):
    """Each decision of a game whose players would sooner pay for something than not."""
    game, chance = Game(program_of(packs), players, seed), random.Random(seed)
    while not game.over:
        yield game
        for seat in game.waiting:
            moves = game.moves(seat)
            game.play(chance.choice([m for m in moves if m.declaration.priced] or moves))
    yield game


@pytest.mark.parametrize(("packs", "players"), GAMES)
def test_an_explanation_accounts_for_every_move_and_every_point(packs, players):
    for game in positions(packs, players, seed=1):
        for seat in range(game.seats):
            explanation = explain(game, seat)
            offered = [move for each in explanation.prospects for move in each.moves]
            assert set(offered) == set(game.moves(seat))
            assert all(each.moves or each.facts for each in explanation.prospects)
            rows = {row: sum(s.points for s in own) for row, own in explanation.by_row().items()}
            assert {row: rows.get(row, 0) for row in game.rows(seat)} == game.rows(seat)


@pytest.mark.parametrize(("packs", "players"), GAMES)
def test_any_trial_saves_as_a_test_that_passes(packs, players):
    program, chance, tests = program_of(packs), random.Random(2), []
    for game in positions(packs, players, seed=2):
        everywhere = (spot for seat in (None, *range(game.seats)) for spot in spots(program, seat))
        values = {spot: game.ask(spot.variable.name, *spot.keys) for spot in everywhere}
        trial = TrialTurn(Plan(TableSetup(program, players, values)))
        for _ in range(chance.choice([0, 1, 30, 30])):
            if not trial.game.over:
                trial.play(chance.choice(trial.game.moves()))
        tests.append(as_test(trial, f"{len(tests)}", None))
    file = Path("saved.wonder")
    text = f'pack "Saved"\n  uses: {", ".join(packs.split())}\n\n' + "\n".join(tests)
    saved = inspect([file], {file: text})
    saved.require_sound()
    assert len(saved.scenarios) == len(tests) > 10
    assert [str(f) for test in saved.scenarios for f in run_scenario(saved, test).failures] == []


def test_the_guild_court_and_an_unpaid_wonder_have_their_reasons():
    program = program_of("dice")
    table = TableSetup.around(program, 2, program.piece("Giza"))
    seen = {spot.title: spot for seat in (None, 0) for spot in spots(program, seat)}
    purple = next(die for die in program.kind("die").pieces if die.name == "purple")
    unlocking = next(
        p
        for p in program.piece("Giza").walk()
        if "purple" in "".join(e.text for e in p.effects.lines)
    )
    values = {"Forum: purple": purple["faces"][0], "Coins": 0, "Crossed": (unlocking,)}
    game = TrialTurn(Plan(table.but({seen[name]: value for name, value in values.items()}))).game
    closed = {each.says: each for each in explain(game, 0).prospects if not each.moves}
    reasons = " ".join(fact.text for each in closed.values() for fact in each.facts)
    assert "you do not have as many spaces as each neighbour" in reasons
    (wonder,) = (each for each in closed.values() if each.action == "wonder")
    assert wonder.facts[-1].text.endswith("you can pay only 0")


def test_holdings_keep_secrets():
    *_, game = (g.copy() for g, _ in zip(positions("base", 3, 1), range(8), strict=False))
    assert "Hand" in holdings(game, 0, viewer=0).piles
    assert "Hand" not in holdings(game, 1, viewer=0).piles
    # Each of three players has left one card at the end of the first Age.
    middle = holdings(game, None, viewer=0)
    assert (middle.piles, int(middle.figures["Discard"]) >= 3) == ({}, True)


@pytest.mark.parametrize("title", ["Spies Guild", "Library", "Gizah B"])
def test_a_piece_dealt_on_purpose_comes_whatever_is_played(title):
    base = program_of("base")
    piece = base.piece(title)
    human_game = HumanGame(
        Game(base, 5, seed_that_deals(base, 5, piece, 0), narrate=True), "random"
    )
    while human_game.game.ask("age") < piece.get("age", 1):
        human_game.play(human_game.suggestion())
    assert piece in (human_game.game.ask("wonder", 0), *human_game.game.ask("hand", 0))


def test_a_card_that_is_not_in_the_deck_cannot_be_dealt():
    base = program_of("base")
    with pytest.raises(WondersmithError, match="'Pawnshop' is not dealt"):
        seed_that_deals(base, 3, base.piece("Pawnshop"), 0)


def test_with_the_free_city_the_person_also_decides_for_it_and_a_record_keeps_each_step():
    human_game = HumanGame(Game(program_of("free-city"), 2, 1, narrate=True), "random")
    seats, tables = set(), [human_game.game.table()]
    while not human_game.game.over:
        seats.add(human_game.seat)
        human_game.play(human_game.suggestion())
        tables.append(human_game.game.table())
    assert seats == {0, 2}
    again, replay = HumanGame.resumed(human_game.record().encode(), Path("game.json"), "random")
    assert (replay.changed, again.steps) == ([], human_game.steps)
    for step, table in enumerate(tables):
        again.go_to(step)
        assert again.game.table() == table


def test_science_with_a_wildcard_is_explained_by_the_cards_that_give_it():
    cities = [["Apothecary", "Workshop", "Scientists Guild"], [], []]
    boards = ["Babylon A", "Gizah A", "Rhodos A"]
    players = [{"wonder": board, "city": city} for board, city in zip(boards, cities, strict=True)]
    game = Game.from_table(load("base"), {"players": players}, resume=False)
    (science,) = explain(game, 0).by_row()["science"]
    assert science.points == 1 + 1 + 1 + 7
    assert [fact.text.split(":")[0] for fact in science.facts] == cities[0]
