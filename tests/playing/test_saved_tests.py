"""Tests saved from Try: for every kind of piece, and after the piece has changed."""

from pathlib import Path

import pytest

from wondersmith import load
from wondersmith.dsl.engine.scenarios import run_scenario
from wondersmith.dsl.loader import inspect
from wondersmith.editor.authoring import renaming
from wondersmith.editor.playing import saved_tests
from wondersmith.editor.playing.changes import changes
from wondersmith.editor.playing.situations import plan_for, situations
from wondersmith.editor.playing.trial_turn import TrialTurn

FILE = Path("saved.wonder")
GAMES = ["armada, leaders, cities, edifice, wonder-pack", "leaders-2e, cities-2e", "dice"]
CARD = 'card "Inn"\n  age: 1\n  colour: green\n'


def checked(text, uses="base"):
    program = inspect([FILE], {FILE: f'pack "Saved"\n  uses: {uses}\n\n{text}'})
    program.require_sound()
    return program


def trial_of(program, situation):
    plan, found = plan_for(program, program.playable_counts[0], situation)
    assert found, f"{situation.subject.title}: {situation.title}"
    return TrialTurn(plan).play_out()


def saved(program, piece, at=0):
    trial = trial_of(program, situations(program, piece)[at])
    return saved_tests.as_test(trial, f"{piece.serial} {at}", piece)


def failures(program):
    return [f.message for test in program.scenarios for f in run_scenario(program, test).failures]


@pytest.mark.parametrize("uses", GAMES)
def test_a_test_is_saved_and_run_for_every_kind_of_piece(uses):
    program = load(*uses.split(", "))
    samples = {(piece.kind, piece.pack): piece for piece in reversed(program.pieces)}
    tests = [
        saved(program, piece, at)
        for piece in samples.values()
        for at in {0, len(situations(program, piece)) - 1}
    ]
    again = checked("\n".join(tests), uses)
    assert len(again.scenarios) == len(tests) >= len(samples) > 5
    assert failures(again) == []


@pytest.mark.parametrize(
    "effect",
    [
        "science compass or gear or tablet",
        "cheaper green by 1",
        "on use_power\n    give_up 2 favour\n    coins 9",
        "before pass_hands if hand\n    coins 1",
    ],
)
def test_alternatives_prices_and_conditions_are_tried_and_saved(effect):
    pack = f'token "favour"\n\n{CARD}  {effect}\n\n'
    program = checked(pack)
    inn = program.piece("Inn")
    assert failures(checked(pack + saved(program, inn, len(situations(program, inn)) - 1))) == []


@pytest.mark.parametrize(
    ("effect", "title", "after"),
    [("produce ore", "Production", "ore"), ("science gear", "Symbols", "gear")],
)
def test_production_and_symbols_are_among_the_changes(effect, title, after):
    program = checked(f"{CARD}  {effect}\n")
    trial = trial_of(program, situations(program, piece := program.piece("Inn"))[0])
    shown = {each.title: each for each in changes(trial.table, trial.before, trial.now, piece)}
    assert after in shown[title].after
    assert after not in shown[title].before


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("produce wood", "produce ore"),
        ("science gear", "science tablet"),
        ("shields 1", "shields 2"),
        ("points 1 per blue", "points 1 per red"),
        ("coins 2", "coins 2\n  produce glass"),
        ("points 2 if coins > 20", "points 3 if coins > 20"),
        ("cost: wood", "cost: 3 stone"),
    ],
)
def test_it_fails_when_any_effect_changes_and_passes_once_updated(old, new):
    program = checked(f"{CARD}  {old}\n")
    test = saved(program, program.piece("Inn"))
    assert failures(checked(f'{CARD}  {old}  # Why not?\n  flavour: "Warm."\n\n{test}')) == []
    changed = checked(f"{CARD}  {new}\n\n{test}")
    assert "'Inn' has changed" in failures(changed)[0]
    text = saved_tests.updated(changed, changed.scenarios[0])
    updated = checked(text.split("\n\n", 1)[1])
    assert failures(updated) == []
    assert failures(checked(text.split("\n\n", 1)[1].replace(f"  {new}\n", f"  {old}\n", 1)))


@pytest.mark.parametrize("old", ["Inn", "teal"])
def test_it_still_passes_after_a_rename(old):
    pack = 'colour "teal"\n\ncard "Inn"\n  age: 1\n  colour: teal\n  points 1 per teal\n\n'
    program = checked(pack)
    program = checked(pack + saved(program, program.piece("Inn")))
    (text,) = renaming.rename(program, program.piece(old), "amber").values()
    assert failures(checked(text.split("\n\n", 1)[1])) == []
