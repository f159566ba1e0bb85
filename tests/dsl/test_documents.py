"""Pieces as JSON, and edits that leave the rest of a file alone."""

import json
from pathlib import Path

import jsonschema
import pytest
from toys import toy

from wondersmith import load
from wondersmith.dsl.documents.json_packs import export, schema
from wondersmith.dsl.documents.pieces import to_document
from wondersmith.dsl.documents.revising import delete_block, revise
from wondersmith.dsl.loader import inspect
from wondersmith.dsl.sources import built_in_names

HARBOUR = Path(__file__).parents[1] / "samples" / "harbour.wonder"


def exported(pack):
    program = load(pack)
    return export(program, program.targets[0])


@pytest.mark.parametrize("pack", [HARBOUR, *built_in_names()], ids=lambda pack: Path(pack).name)
def test_a_pack_survives_json(tmp_path, pack):
    document = exported(pack)
    jsonschema.Draft202012Validator.check_schema(schema(load(pack)))
    (tmp_path / "pack.json").write_text(json.dumps(document))
    assert exported(tmp_path / "pack.json") == document


@pytest.mark.parametrize("again", [False, True], ids=["as exported", "as 0.1 exported it"])
def test_a_test_with_several_clauses_on_a_line_survives_json(tmp_path, again):
    block = (
        'test "A; then b"\n  given me.coins = 1; left.coins = 2\n'
        "  then me.coins is 1; left.coins is 2"
    )
    (tmp_path / "a.wonder").write_text(block)
    document = exported(tmp_path / "a.wonder")
    assert document["rules"] == [block]
    if again:
        document["rules"] = [
            block.replace("; left.coins =", "; given left.coins =").replace("; left", "; then left")
        ]
    (tmp_path / "a.json").write_text(json.dumps(document))
    assert exported(tmp_path / "a.json")["rules"] == [block]


def test_fields_are_values_and_effects_are_lines():
    assert exported(HARBOUR)["pieces"][3] == {
        "kind": "card",
        "name": "Sea Wall",
        "age": 3,
        "colour": "red",
        "players": [3],
        "cost": "2 stone + clay + glass",
        "effects": ["shields 2", "on age_end\n  coins 1 per victory in me"],
    }


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ((1, "age"), "two", "pieces[1].age: 'two' is not of type 'integer'"),
        ((1, "age"), 4, "pieces[1].age: 4 is greater than the maximum of 3"),
        ((1, "colour"), "yelow", "Did you mean 'yellow'?"),
        ((1, "cots"), "wood", "pieces[1].cots: There is no such key. Did you mean 'cost'?"),
        ((1, "effects"), 7, "pieces[1].effects: 7 is not of type 'array'"),
        ((1, "effects", 0), "pionts 3", "Did you mean 'points'?"),
        ((1, "cost"), "2 stoen", "Did you mean 'stone'?"),
        ((5, "stages", 1, "cost"), [], "pieces[5].stages[1].cost: [] is not of type 'string'"),
    ],
)
def test_a_faulty_value_is_found_by_path_and_line(tmp_path, path, value, message):
    document = exported(HARBOUR)
    holder = document["pieces"]
    for part in path[:-1]:
        holder = holder[part]
    holder[path[-1]] = value
    (tmp_path / "pack.json").write_text(json.dumps(document, indent=1))
    (error,) = inspect([tmp_path / "pack.json"]).errors
    assert message in error.message
    assert error.place.source[error.place.column - 1 :].startswith(json.dumps(value))


BOARD = """pack "Mine"
  uses: base

# About Petra.
wonder "Petra"  # carved
  side: A  # the easy one
  # It starts with clay.
  produce clay; coins 1
  stage
    cost: wood   # cheap
    points 3
  stage
    points 7  # too many?

# The end.
"""


def revised(change):
    piece = toy(BOARD).piece("Petra A")
    new = to_document(piece)
    change(new)
    text = revise(BOARD, piece.line, piece.kind, to_document(piece), new)
    assert to_document(toy(text).kind("wonder").pieces[-1]) == new
    return text


def test_an_edit_touches_only_its_line():
    assert revised(lambda new: None) == BOARD
    assert revised(lambda new: new.update(side="B")) == BOARD.replace("side: A", "side: B")


@pytest.mark.parametrize(
    "change",
    [
        lambda new: new.update(name='The "Rose" City', flavour="Two\nlines"),
        lambda new: new.pop("side"),
        lambda new: new["effects"].insert(1, "on age_end\n  coins 2"),
        lambda new: new.pop("effects"),
        lambda new: new["stages"].pop(),
        lambda new: new["stages"].reverse(),
        lambda new: new["stages"].append(
            {"kind": "stage", "cost": "2 any", "effects": ["shields 1"]}
        ),
    ],
)
def test_no_edit_loses_a_comment(change):
    comments = [row.partition("#")[2] for row in BOARD.splitlines() if "#" in row]
    text = revised(change)
    assert [comment for comment in comments if comment not in text] == []


def test_deleting_takes_the_block_and_its_own_comment():
    piece = toy(BOARD).piece("Petra A")
    assert delete_block(BOARD, piece.line) == 'pack "Mine"\n  uses: base\n\n# The end.\n'
