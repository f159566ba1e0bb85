"""Each file in faulty/ carries, on every faulty line, where the error points and what it says."""

import re
from pathlib import Path

import pytest
from toys import assert_scenarios_pass, checked

from wondersmith import Game, WondersmithError
from wondersmith.dsl.engine.scenarios import run_scenario
from wondersmith.dsl.loader import inspect

FAULTY = sorted(Path(__file__).with_name("faulty").glob("*.wonder"))
MINE = 'pack "Mine"\n  uses: base\n'


@pytest.mark.parametrize("path", FAULTY, ids=lambda path: path.stem)
def test_one_run_reports_every_fault_once(path):
    rows = path.read_text("utf-8").splitlines()
    marks = {n: re.search(r"  # \^(.+?): (.*)", row) for n, row in enumerate(rows, 1)}
    texts = {path: re.sub(r"  # \^.*", "", "\n".join(rows))}
    errors = [d for d in inspect([path], texts).diagnostics if d.severity == "error"]
    assert [d.place.line for d in errors] == [n for n, mark in marks.items() if mark], errors
    for error in errors:
        spot, words = marks[error.place.line].groups()
        assert error.place.source[error.place.column - 1 :].startswith(spot), error
        assert words in error.message
        assert not re.search(r"[A-Z]{3,}_|\$END|Token", error.message)


def test_an_error_shows_its_place_line_and_column():
    (error,) = checked(MINE + 'card "X"\n  age: 1\n  colour: blu').diagnostics
    assert str(error) == (
        "toy0.wonder:5:11: error: There is no colour 'blu'. Did you mean 'blue'? [unknown-name]\n"
        "      colour: blu\n"
        "              ^"
    )


def test_a_short_deck_bars_only_the_counts_concerned():
    program = checked(MINE + 'remove card "Mine"')  # In the deck from 6 players on.
    assert program.playable_counts == [3, 4, 5]
    with pytest.raises(WondersmithError, match="Age 1 has 41 cards where the deal needs 42"):
        Game(program, 6)


def test_a_surplus_and_a_broken_chain_only_warn():
    card = 'card "Shrine"\n  age: 1\n  colour: blue\n  players: 3, 5, 7\n'
    program = checked(MINE + card + 'remove card "Altar"')
    assert program.playable_counts == [3, 4, 5, 6, 7]
    chain, surplus = sorted(program.diagnostics, key=lambda d: d.code)
    assert "'Temple' is free with 'Altar', which is no longer in the game" in chain.message
    assert (surplus.players, "50 cards where the deal needs 49" in surplus.message) == ((7,), True)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('pack "A"\n  uses: bsae', "Did you mean 'base'?"),
        ('pack "A"\n  uses: "../secret.wonder"', "There is no pack"),
        ('pack "A"\n  uses: A', "'A' uses 'A'"),
        ('pack "A"\n  use: base', "uses"),
        ('pack "A"\n  format: 2\n  uses: base\nnew syntax ?', "a newer Wondersmith"),
        ('pack "A"\ncard "X"\n  age: 1', "Add 'uses:'"),
        (MINE + "rule r = " + "(" * 900 + "1" + ")" * 900 + " + 1" * 99, "limit of 30 levels"),
        (MINE + "".join(f"rule r{n} = 1\n" for n in range(2000)), "more declarations than"),
        (MINE + 'colour "x"\n' * 101, "more pieces of one name"),
        (MINE + "?\n" * 999, "over 200 errors"),
        (
            MINE
            + "".join(f"effect e{n}(x: amount)\n  e{n + 1} x + x\n" for n in range(25))
            + "effect e25(x: amount)\n  points x",
            "expanding",
        ),
        (MINE + "rule r = " + "1" * 5000, "limit of 4,000 characters"),
        (MINE + "".join(f"{' ' * n}if yes\n" for n in range(40)), "limit of 30 levels"),
    ],
    ids=lambda value: value[-24:],
)
def test_faults_of_a_whole_pack(text, words):
    assert any(words in error.message for error in checked(text).errors)


def test_a_move_that_a_test_expects_in_vain_is_set_beside_the_legal_ones():
    test = 'test "T"\n  given me.hand = "Aqueduct"\n  then can(me.build("Aqueduct"))'
    program = checked(MINE + test)
    (failure,) = run_scenario(program, program.scenarios[0]).failures
    assert failure.message == "That is not a legal move. Seat 0 can choose from: discards Aqueduct."


def test_a_type_follows_from_its_value():
    program = checked(
        "var used = no\nvar best = red\nvar ages = [1, 2]\n"
        "rule fresh = not stale\nrule stale = rich(first(players))\n"
        "rule rich(p: player) = used or p.coins > 9"
    )
    assert not program.diagnostics
    variables = [str(program.variable(name).type) for name in ("used", "best", "ages")]
    assert variables == ["truth", "colour", "list of number"]
    assert {str(program.rule(name).type) for name in ("fresh", "stale", "rich")} == {"truth"}


@pytest.mark.parametrize(
    ("line", "coins"),
    [("gain age coins", 5), ("gain 2 * age coins", 7), ("gain (age + 1) coins", 6)],
)
def test_an_amount_that_is_worked_out_may_have_its_unit(line, coins):
    card = f'card "A"\n  age: 1\n  colour: blue\n  {line}\n'
    test = f'test "t"\n  given age = 2\n  when apply "A" for me\n  then me.coins is {coins}'
    assert_scenarios_pass(card + test)


def test_a_word_is_taken_for_a_misspelt_keyword_only_if_that_mends_the_line():
    card = 'card "A"\n  age: 1\n  colour: blue\n  '
    assert not checked(card + "lose age coins for opponents").errors
    (error,) = checked(card + "lose 2 3").errors
    assert error.message.startswith("'3' does not fit after '2'.")
    (error,) = checked(card + "produce clay stone").errors
    assert error.message.startswith("'stone' does not fit after 'clay'. Join several")


SOUND = """
kind relic
  era: number from 1 to 3
relic "Cup"
  era: 1
relic "Urn"
  era: 2
var used(p: player) = no
rule spent(p: player) = p.used
card "A"
  age: 1
  colour: blue
  may_choose if used
    coins 1 if spent
  points 1 if used and not spent
test "t"
  when me.choose(1)
  when me.skip
  then me.used; me.spent
"""


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("var used", "var usde"),
        ("var used", "used"),
        ("= no", "= nope"),
        ("= p.used", "= p.usde"),
        ("from 1", "form 1"),
        ("kind relic", "kind relik"),
        ("may_choose if used", "may_choose if 3"),
        ("  age: 1", "   age: 1"),
    ],
)
def test_one_mistake_gives_one_error_or_two(right, wrong):
    assert not checked(SOUND).errors
    assert len(checked(SOUND.replace(right, wrong)).errors) in (1, 2)
