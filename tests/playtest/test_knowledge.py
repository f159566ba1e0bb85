import os

import pytest
from playtest.orchard import files, last, on_base, orchard

from wondersmith import load
from wondersmith.dsl import cache
from wondersmith.editor.bots import training
from wondersmith.editor.bots import weights as knowledge

CARD = 'card "Idol"\n  age: 1\n  colour: blue\n  points {}\n'


def games_played(program):
    return last(training.lesson(program)).total


def test_a_lesson_is_kept_by_what_the_pack_says():
    first = training.learn(on_base(CARD.format(4)))
    again = on_base("# Only a comment is new.\n" + CARD.format(4))
    assert games_played(again) == 0
    assert training.learn(again).by_key == first.by_key
    assert games_played(on_base(CARD.format(5))) == training.FOR_PIECES


def test_lessons_can_be_turned_off(monkeypatch):
    monkeypatch.setenv("WONDERSMITH_LESSONS", "off")
    assert games_played(orchard()) == 0
    assert not cache.folder().exists()


def test_a_short_lesson_owes_nothing_to_earlier_ones(monkeypatch, tmp_path):
    training.learn(on_base(CARD.format(4)))
    second = training.learn(on_base(CARD.format(5)))
    monkeypatch.setenv("WONDERSMITH_CACHE", str(tmp_path / "another"))
    assert training.learn(on_base(CARD.format(5))).by_key == second.by_key


def test_after_an_edit_the_bot_starts_from_its_course(run):
    names = " ".join(files('tree "Oak"\n  points 5'))
    assert run(f"train {names} --games 40 --workers 1")[0] == 0
    trained = training.known(load(*names.split()))
    edited = orchard('tree "Oak"\n  points 6')
    assert trained.games == 40
    assert knowledge.grounding(edited).to_json() == trained.to_json()
    assert last(training.lesson(edited)).knowledge.games == 40 + training.FOR_RULES


def test_shipped_weights_can_be_made_again_and_added_to(run, tmp_path):
    for name in ("a", "b", "b"):
        assert run(f"train teams --games 2 --workers 1 --output {name}.json")[0] == 0
    assert [knowledge.read_file(tmp_path / f"{name}.json").games for name in "ab"] == [2, 4]
    (tmp_path / "notes.json").write_text('{"mine": 1}')
    status, _, err = run("train teams --games 2 --workers 1 --output notes.json")
    assert (status, "not a file of a bot's weights" in err) == (1, True)
    assert (tmp_path / "notes.json").read_text() == '{"mine": 1}'


@pytest.mark.parametrize("damage", [b"", b"[", b"\xff\xfe", b"[1]", b'{"check": "", "value": 2}'])
def test_a_damaged_entry_counts_as_missing(damage):
    cache.write("entry", {"a": [1.5, 2]})
    assert cache.read("entry") == {"a": [1.5, 2]}
    (cache.folder() / "entry.json").write_bytes(damage)
    assert cache.read("entry") is None


def test_the_cache_drops_what_was_used_longest_ago(monkeypatch):
    monkeypatch.setattr(cache, "MOST_ENTRIES", 2)
    for moment, key in enumerate("ab"):
        cache.write(key, key)
        os.utime(cache.folder() / f"{key}.json", (moment, moment))
    cache.read("a")
    cache.write("c", "c")
    assert [cache.read(key) for key in "abc"] == ["a", None, "c"]


def test_a_cache_that_cannot_be_written_stops_nothing(monkeypatch, tmp_path):
    (tmp_path / "file").write_text("")
    monkeypatch.setenv("WONDERSMITH_CACHE", str(tmp_path / "file"))
    assert training.learn(orchard())
