"""The language as a language, on seeded random packs. `make fuzz` runs the same at length."""

import json
import os
import random
from pathlib import Path

import pytest
from generated_packs import ROOT, damaged, grown
from toys import checked

from wondersmith import Game, WondersmithError, load
from wondersmith.dsl.engine.scenarios import run_scenario
from wondersmith.dsl.storage.json_text import read_value
from wondersmith.dsl.stored import record_of, replay
from wondersmith.dsl.syntax.formatter import format_text

FIRST = int(os.environ.get("FUZZ_FROM", "0"))
SCALE = int(os.environ.get("FUZZ_SCALE", "1"))
HARBOUR = ROOT / "tests" / "samples" / "harbour.wonder"
STANDALONE = sorted((ROOT / "cards" / "examples" / "no-thanks").glob("*.wonder"))


def seeds(count):
    return range(FIRST, FIRST + count * SCALE)


def outcome(program, seed):
    """How a random game ends. Anything but a result or a placed diagnostic is our own fault."""
    try:
        game = Game(program, seed=seed, narrate=True)
        game.finish_at_random(random.Random(seed))
        for scenario in program.scenarios:
            run_scenario(program, scenario)
        game.table()
        return game.score().to_json()
    except WondersmithError as error:
        assert error.diagnostics
        assert all(each.place.file for each in error.diagnostics), error
        return [each.code for each in error.diagnostics]


def assert_refused_or_plays(text, seed):
    """Also: formatting is stable, and keeps the meaning. Returns whether the pack was sound."""
    program = checked(text)
    if program.errors:
        return False
    formatted = format_text(text, "toy0.wonder", program.respelt.get("toy0.wonder"))
    again = checked(formatted)
    assert format_text(formatted, "toy0.wonder", again.respelt.get("toy0.wonder")) == formatted
    assert outcome(again, seed) == outcome(program, seed)
    return True


def test_grown_packs_play_or_name_their_fault():
    sound = [assert_refused_or_plays(grown(random.Random(seed)), seed) for seed in seeds(25)]
    assert sum(sound) > len(sound) / 2


@pytest.mark.parametrize(("original", "count"), [("grown", 100), ("game", 100), ("cards", 20)])
def test_damaged_packs_are_refused_or_play(original, count):
    texts = {
        "game": "".join(p.read_text("utf-8") for p in STANDALONE),
        "cards": HARBOUR.read_text(),
    }
    sound = []
    for seed in seeds(count):
        chance = random.Random(seed)
        text = damaged(chance, texts.get(original) or grown(chance))
        try:
            sound.append(assert_refused_or_plays(text, seed))
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
    assert 0 < sum(sound) < len(sound)


@pytest.fixture(
    scope="module", params=[HARBOUR, "armada", "dice", "free-city"], ids=lambda p: Path(p).stem
)
def program(request):
    return load(request.param)


def part_played(program, seed):
    chance = random.Random(seed)
    game = Game(program, chance.choice(program.player_counts), seed)
    for _ in range(chance.randrange(50)):
        if not game.over:
            game.play(chance.choice(game.moves()))
    return game


def test_a_copy_continues_as_the_original_does(program):
    for seed in seeds(4):
        game = part_played(program, seed)
        copy, decoy = game.copy(), game.copy()
        decoy.finish_at_random(random.Random(-seed - 1))
        for each in (game, copy):
            each.finish_at_random(random.Random(seed))
        assert (copy.table(), copy.score()) == (game.table(), game.score())


def test_a_record_replays_exactly(program):
    for seed in seeds(2):
        game = part_played(program, seed)
        game.finish_at_random(random.Random(seed))
        record = read_value(json.dumps(record_of(game)), "record.json")
        assert replay(record, Path(), program).game.table() == game.table()
