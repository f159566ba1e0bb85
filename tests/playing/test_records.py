"""A record replays after an edit and elsewhere; an older one plays as far as it holds."""

import json
import random
import shutil
from pathlib import Path

import pytest

from wondersmith import Game, WondersmithError, load
from wondersmith.dsl.stored import read_records, record_of, write_records

SAMPLES = Path(__file__).parents[1] / "stored/1"
INN = 'card "Inn"\n  age: 1\n  colour: yellow\n  always_in: yes\n  points 2\n'
LAYOUTS = {
    "mine": {"mine/pack.wonder": 'pack "Mine"\n  uses: base\n', "mine/cards/inn.wonder": INN},
    "nameless": {"nameless/inn.wonder": INN},
    "top.wonder": {"top.wonder": 'pack "Top"\n  uses: low\n', "low.wonder": INN},
    "base": {"base/pack.wonder": f'pack "Mine"\n  uses: base\n{INN}'},
}


def written(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def played(*packs):
    game = Game(load(*packs), 3, seed=4)
    game.finish_at_random(random.Random(4))
    return game


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_record_replays_where_its_pack_has_never_been(tmp_path, name):
    written(tmp_path / "here", LAYOUTS[name])
    game = played(tmp_path / "here" / name)
    text = json.dumps(record_of(game))
    assert str(tmp_path) not in text
    shutil.rmtree(tmp_path / "here")
    written(tmp_path, {"there/game.json": text})
    (again,) = read_records(tmp_path / "there/game.json")
    assert (again.game.score(), again.changed, again.parting) == (game.score(), [], None)
    assert again.game.program.piece("Inn")


def test_a_game_that_began_from_a_table_holds_no_path_either(tmp_path):
    written(tmp_path, LAYOUTS["mine"])
    program = load(tmp_path / "mine")
    game = Game.from_table(program, Game(program).table())
    assert str(tmp_path) not in json.dumps(record_of(game))


def test_a_record_outlives_a_new_cost_and_a_new_card(tmp_path):
    written(tmp_path, LAYOUTS["mine"])
    game = played(tmp_path / "mine")
    write_records([game], tmp_path / "game.json")
    edited = INN + "  cost: 9 coins\n" + INN.replace("Inn", "Mill")
    written(tmp_path, {"mine/cards/inn.wonder": edited})
    (again,) = read_records(tmp_path / "game.json")
    assert (again.game.score(), again.changed, again.parting) == (game.score(), ["Mine"], None)


def test_an_older_record_plays_as_far_as_it_holds(tmp_path):
    shutil.copy(SAMPLES / "last-game.record", tmp_path)
    dearer = '\nchange card "Stables"\n  cost: 30 coins\n  free_with: nothing\n'
    written(tmp_path, {"pack.wonder": (SAMPLES / "pack.wonder").read_text() + dearer})
    moves = json.loads((SAMPLES / "last-game.record").read_text())["moves"]
    built = [(m["move"]["action"], m["move"].get("card")) for m in moves].index(
        ("build", "Stables")
    )
    (again,) = read_records(tmp_path / "last-game.record")
    assert len([*again.game.history()]) == built
    assert f"holds for {built} of its 28 moves" in again.parting.message
    assert "chose 'build Stables'" in again.parting.message
    assert "'Harbour'" in again.parting.message


def test_an_illegal_move_is_an_error_when_nothing_has_changed(tmp_path):
    record = record_of(Game(load("base")))
    record["moves"] = [{"seat": 0, "move": {"action": "build", "card": "Palace"}}]
    written(tmp_path, {"game.json": json.dumps(record)})
    with pytest.raises(WondersmithError, match="Seat 0 cannot make this move"):
        next(read_records(tmp_path / "game.json"))


@pytest.mark.parametrize("file", ["../pack.wonder", "/pack.wonder", "C:\\pack.wonder"])
def test_a_carried_file_stays_inside_the_record(tmp_path, file):
    record = {"packs": ["p"], "texts": {"p": {file: INN}}, "players": 3, "seed": 1, "moves": []}
    written(tmp_path, {"game.json": json.dumps(record)})
    with pytest.raises(WondersmithError, match="no name of a pack's file"):
        next(read_records(tmp_path / "game.json"))
