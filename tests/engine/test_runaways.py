"""Whatever a pack does at play, it ends: with a result, or with the line that is at fault."""

import random

import pytest
from toys import HEADER, IDLE, checked, toy

from wondersmith import Game, WondersmithError

PRELUDE = HEADER + "var n = 0\nvar ns: list of number\nphase begin\nphase later  # here\n"
ASKED = "decision d(p: player)\naction a in d"
DOUBLING = "".join(f"rule f{k} = f{k + 1} + f{k + 1}  # here\n" for k in range(40))
FRUIT = "kind fruit\n  word\n" + "".join(f'fruit "f{k}"\n' for k in range(7))

RUNAWAYS = {
    "a loop without end": ("phase round\n  while yes  # here\n    n = 0", "limit"),
    "a game without end": ("phase round  # here", "limit"),
    "decisions without end": (
        f"{ASKED}  # here\nphase round  # here\n  decide d(players)  # here",
        "limit",
    ),
    "a trigger that feeds itself": (
        "phase round\n  later\non later  # here\n  later  # here",
        "limit",
    ),
    "a queue that feeds itself": (
        "procedure f  # here\n  at later  # here\n    f  # here\n    f  # here\n"
        "phase round\n  f\n  later",
        "limit",
    ),
    "a rule that asks itself": ("rule f = f + 1  # here\nphase round\n  n = f", "limit"),
    "rules that fan out": (f"{DOUBLING}rule f40 = n\nphase round\n  n = f0", "limit"),
    "nested loops": (
        "phase round\n  n = count(1 for a in 1..9999 for b in 1..9999 if n is 1)  # here",
        "limit",
    ),
    "a long search in a loop": (
        "phase round\n  ns = 1..19999\n  while n not in ns  # here\n    ns = ns - 0  # here",
        "limit",
    ),
    "a list less itself": (
        "phase round\n  ns = 1..19999\n  while yes  # here\n    n = count(ns - ns)  # here",
        "limit",
    ),
    "many long lists": (
        "phase round\n  n = count([i..(i + 19000) for i in 1..20000])  # here",
        "limit",
    ),
    "lists that share their parts": (
        "phase round\n  ns = 1..19999\n  n = count(distinct([ns for i in 1..9999]))  # here",
        "limit",
    ),
    "alternatives in a loop": (
        f"{FRUIT}phase round\n  for i in 1..2000\n"
        "    n = count(outcomes(9 * one_of(every(fruit)) + i * f0))  # here",
        "limit",
    ),
    "a rule's answer that is too large": (
        "rule f = n + 999999999 + 2  # here\namend f += 0\nphase round\n  n = 1 if f > 0",
        "limit",
    ),
    "a number that squares": ("phase round\n  n = (n + 2) * (n + 2)  # here", "limit"),
    "a number that doubles": ("phase round\n  n += n + 1  # here", "limit"),
    "a list that doubles": ("phase round\n  ns += ns + 1  # here", "limit"),
    "a division by zero": ("phase round\n  n = 1 / n  # here", "division"),
    "no legal move": ("decision d(p: player)  # here\nphase round\n  decide d(players)", "no-move"),
    "too many moves": (
        "decision d(p: player)  # here\naction a in d\n  pick x from 1..200\n  pick y from 1..200\n"
        "phase round\n  decide d(players)",
        "limit",
    ),
    "nobody as a player": (
        "var v(p: player) = 0\nphase round\n  n = first(drop(players, 9)).v  # here",
        "nothing",
    ),
    "a piece that is not there": (
        'kind k\nk "K"\npile ks: k\nphase round\n  move "K" from ks  # here',
        "absent",
    ),
}


@pytest.mark.parametrize(("text", "code"), RUNAWAYS.values(), ids=RUNAWAYS)
def test_it_stops_at_the_faulty_line(text, code):
    program = toy(PRELUDE + text)
    with pytest.raises(WondersmithError) as raised:
        Game(program).finish_at_random(random.Random(0))
    (diagnostic,) = raised.value.diagnostics
    assert diagnostic.code == code
    assert diagnostic.place.source.endswith("# here")


@pytest.mark.parametrize(
    "again", ["knock", "at later\n    knock", "choose x from [1] by me\n    knock"]
)
def test_a_runaway_through_a_built_in_pack_is_blamed_on_the_users_line(again):
    text = f"on age_start\n  for p in take(players, 1)\n    gain(p, 0)\non gain(n)\n  {again}"
    text = text.replace("knock", "gain(me, 0)").replace("later", "effects")
    with pytest.raises(WondersmithError, match=r"toy0\.wonder:[4-6]:"):
        Game(toy(text)).finish_at_random(random.Random(0))


def test_a_cost_too_tangled_to_search_is_blamed_on_its_card():
    cost = " + ".join(f"({n} wood or {n * n} clay or {n**3} ore)" for n in range(2, 14))
    program = toy(f'card "Knot"\n  age: 1\n  colour: blue\n  always_in: yes\n  cost: {cost}')
    with pytest.raises(WondersmithError, match=r"toy0\.wonder:1:1: .* more than 20,000 ways"):
        Game(program)


def test_forty_resources_and_ten_wildcards_have_a_result():
    cards = 'card "Dear"\n  age: 3\n  colour: green\n  cost: 20 wood + 20 any\n'
    program = toy(cards + "  science compass or gear or tablet\n" * 10)
    table = {
        "players": [{"city": ["Dear"]}, {"hand": ["Dear"], "coins": 99}, {"city": ["Sawmill"]}]
    }
    game = Game.from_table(program, table)
    assert [move.action for move in game.moves(1)] == ["discard"]
    assert game.score().rows[0]["science"] == 10 * 10


def test_a_fault_leaves_the_game_as_it_was():
    text = f"{ASKED}\n  n = 5\n  n = 1 / (n - 5)\nphase round\n  decide d(first(players))"
    game = Game(toy(PRELUDE + text))
    with pytest.raises(WondersmithError):
        game.play(game.moves()[0])
    assert (game.ask("n"), game.waiting) == (0, [0])


def test_a_fault_of_our_own_is_not_blamed_on_the_pack(monkeypatch):
    monkeypatch.setattr("wondersmith.dsl.engine.runtime.values.without", lambda a, b: None + 1)
    with pytest.raises(TypeError, match="NoneType"):
        Game(toy(PRELUDE + "phase round\n  ns = ns - 1"))


WORDS = 'effect w0\n  say "x"\n' + "".join(f"effect w{k + 1}\n  w{k}\n  w{k}\n" for k in range(8))
AT_LOAD = {
    "alternatives": f'{FRUIT}check "a"\n  for i in 1..2000\n'
    '    warn "x" if not outcomes(8 * one_of(every(fruit)) + i * f0)  # here',
    "lists": 'check "a"\n  warn "x" if not [i..(i + 19000) for i in 1..20000]  # here',
    "many checks": "".join(
        f'check "a{k}"\n  warn "x" if not [i..(i + 19000) for i in 1..100]  # here\n'
        for k in range(50)
    ),
    "words in words": f'{WORDS}kind k\nk "K"\n' + "  w8  # here\n" * 50,
}


@pytest.mark.parametrize("text", AT_LOAD.values(), ids=AT_LOAD)
def test_loading_stops_at_the_faulty_line(text):
    first, *_ = checked(IDLE + text).errors
    assert (first.code, first.place.source[-6:]) == ("limit", "# here")


def test_a_discount_on_nine_wildcards_leaves_eight():
    head = 'card "{}"\n  age: 1\n  colour: {}\n  {}\n'
    cards = head.format("A", "yellow", "cheaper blue by 1") + head.format(
        "B", "blue", "cost: 9 any"
    )
    eight = ["Sawmill", "Quarry", "Brickyard", "Foundry"]

    def actions(city):
        seats = [{"city": ["A", *city], "hand": ["B"], "coins": 0}, {}, {}]
        return {move.action for move in Game.from_table(toy(cards), {"players": seats}).moves(0)}

    assert "build" in actions(eight) and "build" not in actions(eight[1:])
