"""Players' other names for the game's words work in the language."""

from wondersmith.dsl.documents.pieces import to_document
from wondersmith.dsl.loader import inspect


def checked(tmp_path, lines, before=""):
    path = tmp_path / "mine.wonder"
    return inspect([path], {path: f'{before}card "Kiln"\n  age: 1\n  {lines}\n'})


def test_a_card_in_other_words(tmp_path):
    lines = 'colour: civilian; cost: 2 bricks + loom + 1 gold; free_with: "Press"; vp 3'
    program = checked(tmp_path, lines)
    kiln = to_document(program.piece("Kiln"))
    assert program.errors == []
    assert (kiln["colour"], kiln["free_with"]) == ("blue", ["Press"])
    assert sorted(kiln["cost"].split(" + ")) == ["1 coin", "2 clay", "cloth"]


def test_a_pack_s_own_word_comes_first(tmp_path):
    own = 'resource "bricks"\n\nresource "gold"\n\n'
    kiln = checked(tmp_path, "colour: blue; cost: 2 brick + gold", own).piece("Kiln")
    assert to_document(kiln)["cost"] == "2 bricks + gold"


def test_gaining_shields_is_not_mended_into_coins(tmp_path):
    [error] = checked(tmp_path, "colour: red; gain 1 shield").errors
    assert error.message == "This word counts coins. Did you mean 'shields 1'?"
