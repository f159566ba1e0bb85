"""Packs on packs."""

from itertools import permutations

import pytest
from toys import IDLE, assert_scenarios_pass, checked, toy

from wondersmith import Game, load

GEMS = (
    IDLE
    + """
kind gem
  known_by era
  era: number = 1
  value: number = 0
  note_on: text = ""
gem "Opal"
  value: 1
gem "Opal"
  era: 2
gem "Jade"
  value: 7
rule motto: list of number = nothing
phase dawn
"""
)


def layer(name, body, uses="Toy"):
    return f'pack "{name}"\n  uses: {uses}\n{body}'


def gems(*layers):
    pieces = toy(GEMS, *layers).kind("gem").pieces
    return [(gem.name, gem["era"], gem["value"]) for gem in pieces]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('change gem "opal"\n  value: 5', [("Opal", 1, 5), ("Opal", 2, 5), ("Jade", 1, 7)]),
        (
            'change gem "Opal"\n  era: 2\n  value: 5',
            [("Opal", 1, 1), ("Opal", 2, 5), ("Jade", 1, 7)],
        ),
        ('change gem "Jade"\n  era: 2', [("Opal", 1, 1), ("Opal", 2, 0), ("Jade", 2, 7)]),
        ('remove gem "Opal"', [("Jade", 1, 7)]),
        ('remove gem "Opal"\n  era: 1', [("Opal", 2, 0), ("Jade", 1, 7)]),
        ('remove gem "Jade"\ngem "Jade"', [("Opal", 1, 1), ("Opal", 2, 0), ("Jade", 1, 0)]),
        ("remove gem if gem.value > 0", [("Opal", 2, 0)]),
        (
            "change gem if gem.era is 1\n  value: 9",
            [("Opal", 1, 9), ("Opal", 2, 0), ("Jade", 1, 9)],
        ),
    ],
)
def test_change_and_remove(body, expected):
    assert gems(layer("A", body)) == expected


def test_the_order_in_which_packs_are_given_never_matters():
    packs = [
        GEMS,
        layer("Beta", "amend motto += 3"),
        layer("Alpha", "amend motto += 1\namend motto += 2"),
        layer("Aardvark", "amend motto += 4", uses="Beta"),
    ]
    assert {Game(toy(*order)).ask("motto") for order in permutations(packs)} == {(1, 2, 3, 4)}


@pytest.mark.parametrize("body", ['change gem "Jade"\n  value: 1', 'instead of dawn\n  say "x"'])
def test_unrelated_packs_cannot_both_have_the_last_word(body):
    (error,) = checked(GEMS, layer("A", body), layer("B", body)).errors
    assert error.code == "conflict"
    assert "toy1.wonder" in error.message
    assert "toy2.wonder" in error.message
    assert not checked(GEMS, layer("A", body), layer("B", body, uses="A")).errors


def test_a_cycle_of_uses_is_named():
    (error,) = checked(layer("A", "", uses="B"), layer("B", "", uses="A")).errors
    assert "'A' uses 'B' uses 'A'" in error.message


def test_a_packs_own_names_come_first():
    own = 'rule motto = 5\ntest "it"\n  then motto is 5'
    assert_scenarios_pass(GEMS + 'test "it"\n  then not motto', layer("A", own))


def test_packs_for_different_player_counts_are_refused():
    (error,) = checked(GEMS, layer("A", "  players: 2"), layer("B", "  players: 3, 4")).errors
    assert "'A' is for 2 players and 'B' is for 3 or 4 players" in error.message


def test_a_folder_is_one_pack_and_passes_over_other_files(tmp_path):
    folder = tmp_path / "meus cartões"
    (folder / "more").mkdir(parents=True)
    (folder / "z.wonder").write_text(GEMS)
    (folder / "more" / "a.wonder").write_text('gem "Ruby"')
    (folder / "table.json").write_text('{"packs": ["."], "players": []}')
    (tmp_path / "outside.wonder").write_text('gem "Stolen"')
    (folder / "link.wonder").symlink_to(tmp_path / "outside.wonder")
    assert [gem.name for gem in load(folder).kind("gem").pieces] == ["Opal", "Opal", "Jade", "Ruby"]


@pytest.mark.parametrize(
    ("headers", "counts"),
    [
        (["more_players: 8"], (3, 4, 5, 6, 7, 8)),
        (["only_players: 4, 6, 8"], (4, 6)),
        (["only_players: 4, 6, 8", "more_players: 8"], (4, 6, 8)),
        (["players: 5", "more_players: 8"], (5,)),
    ],
)
def test_packs_widen_and_narrow_the_player_counts(tmp_path, headers, counts):
    paths = [tmp_path / f"p{n}.wonder" for n in range(len(headers))]
    for path, header in zip(paths, headers, strict=True):
        path.write_text(f'pack "{path.stem}"\n  uses: base\n  {header}\n')
    assert load(*paths).player_counts == counts
