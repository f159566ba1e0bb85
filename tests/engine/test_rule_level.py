"""The rule level of the language, tested in the language."""

from textwrap import dedent

import pytest
from toys import HEADER, IDLE, assert_scenarios_pass, toy

from wondersmith import Game
from wondersmith.dsl.engine.scenarios import run_scenario

CHARMS = (
    IDLE
    + """
row "luck"
kind charm
var day = 1
var log: list of number
var purse(p: player) = 0
pile worn(p: player): charm
  in_play: yes
rule luck(p: player) = 1
rule allowed(p: player): truth = no
procedure mark(n: number)
  log += n
procedure knock(p: player, n: number)
  mark(n)
procedure gamble(p: player)
  spend luck(p)
phase dusk
  mark(0)
amend row_of(c: charm) = luck
"""
)


@pytest.mark.parametrize(
    "fact",
    [
        "7 / 2 is 3; -7 / 2 is -4; 2 + 3 * 4 is 14; abs(-2) is 2",
        "[1, 2, 2] - 2 is [1, 2]; 1..3 is [1, 2, 3]; count(3..1) is 0",
        "item([5, 6], 2) is 6; item([5, 6], 3) is 0; position([5, 6], 6) is 2",
        "take([1, 2, 3], 2) is [1, 2]; drop([1, 2, 3], 2) is 3; count(take([1], -1)) is 0",
        "[n * m for n in 1..3 if n is not 2 for m in [1, 10]] is [1, 10, 3, 30]",
        "max(n for n in 1..0) is 0; sum([[1], [2, 3]]) is [1, 2, 3]; distinct([2, 1, 2]) is [2, 1]",
        "ahead(me, -1) is last(players); first(players); not first(drop(players, 9))",
        '"{1} pear(s), {2} box(es)" is "1 pear, 2 boxes"',
        "count(outcomes(a + one_of([a, b]) + one_of([a, b]))) is 3; count(2 a + 3 both) is 5",
        "2 a + b - 1 both is (2 a or a + b); 2 a - 3 b is 2 a; certain(a + 1 both) is 1 a",
    ],
)
def test_expressions(fact):
    words = 'kind fruit\n  word\nfruit "a"\nfruit "b"\nfruit "both"\n  means: a, b\n'
    assert_scenarios_pass(f'{IDLE}{words}test "it"\n  then {fact}')


def test_amendments_apply_by_tier_whatever_their_order():
    assert_scenarios_pass(
        CHARMS
        + """
charm "All"
  amend luck(me) at most 13
  amend luck(me) *= 2
  amend luck(me) += 3
  amend luck(me) = 4
charm "Ban"
  amend allowed(me) = no
charm "Permit"
  amend allowed(me) = yes
test "set, add, multiply, bound"
  given me.worn = "All"
  then me.luck is 13; ahead(me, 1).luck is 1
test "forbidding beats allowing"
  given me.worn = "Permit"
  then me.allowed
  given me.worn += "Ban"
  then not me.allowed
"""
    )


def test_lasting_effects_follow_the_piece_even_through_cached_rules():
    assert_scenarios_pass(
        CHARMS
        + """
rule next_luck(p: player) = sum(luck(ahead(p, n)) for n in [1])
rule worn_count(p: player) = count(c for c in p.worn)
charm "Clover"
  amend luck(me) += 5
  amend worth(me, this) += 2
test "it moves"
  then me.next_luck is 1; me.worn_count is 0
  when move "Clover" to me.worn
  then me.luck is 6; me.next_luck is 1; ahead(me, 1).next_luck is 6; me.worn_count is 1
  when move "Clover" from me.worn to ahead(me, 1).worn
  then me.luck is 1; me.next_luck is 6; me.total is 0; me.worn_count is 0
test "copies"
  given me.worn = "Clover", "Clover"
  then me.luck is 11; me.total is 4
"""
    )


def test_triggers_and_queues_run_in_the_documented_order():
    assert_scenarios_pass(
        CHARMS
        + """
charm "Bell"
  on knock(n) by players
    mark(30 + seat(me))
  before knock(n)
    mark(10)
  instead of knock(n) if n is 2
    mark(20)
on dusk
  mark(9)
procedure plan
  at dusk
    mark(1)
    at dusk
      mark(3)
  at dusk
    mark(2)
test "before, instead, on"
  given ahead(me, 1).worn = "Bell"; me.worn = "Bell"
  when knock(me, 1); knock(me, 2)
  then log is [10, 1, 30, 31, 10, 20, 30, 31]
test "body, queue, on"
  when plan; dusk
  then log is [0, 1, 2, 3, 9]
"""
    )


def test_once_per_comes_back_with_its_variable():
    assert_scenarios_pass(
        CHARMS
        + """
charm "Echo"
  on knock(n) once per day
    may_choose m from [7]
      mark(m)
  amend luck(me) += 1 once per game
test "declining does not use it"
  given me.worn = "Echo"
  when knock(me, 1); me.skip; knock(me, 2); me.choose(7); knock(me, 3)
  then log is [1, 2, 7, 3]
  given day = 2
  when knock(me, 4); me.choose(7)
  then log is [1, 2, 7, 3, 4, 7]
test "an amendment lasts until spent"
  given me.worn = "Echo"
  then me.luck is 2
  when gamble(me); day = 2
  then me.luck is 1
"""
    )


def test_a_choice_inside_loops_resumes_with_its_locals():
    assert_scenarios_pass(
        CHARMS
        + """
procedure quiz(p: player)
  let total = 100
  for n in [1, 2]
    let rounds = 0
    while rounds < n
      rounds += 1
      choose m from [3, 4] by p
        mark(10 * n + m)
      total += 1
  mark(total)
test "it"
  when quiz(me); me.choose(4); me.choose(3); me.choose(4)
  then log is [14, 23, 24, 103]
"""
    )


def test_options_may_last_and_amounts_may_be_capped():
    assert_scenarios_pass(
        CHARMS
        + """
effect lucky(n: amount)
  amend luck(me) += n
amend tally(p, luck) = p.purse
charm "Fork"
  choose
    lucky 2 per luck up to 5
    mark(1)
test "the lasting option"
  given me.worn = "Fork"; me.purse = 2
  then me.luck is 1
  when apply "Fork" for me; me.choose(1)
  then me.luck is 5; not log
  given me.purse = 3
  then me.luck is 6
"""
    )


def test_final_choices_are_made_together():
    assert_scenarios_pass(
        CHARMS
        + """
charm "Flat"
  amend worth(me, this) += 3
charm "Double"
  amend luck(me) *= 2
charm "Plus"
  amend luck(me) += 2
amend row_points(p, luck) += p.luck * p.luck / 4
amend final_choices(p) += [["Flat", "Double"], ["Flat", "Plus"]]
test "each alone is worse than Flat, and together they are better"
  then me.total is 9; me.luck is 1
"""
    )


SHOP = (
    HEADER
    + """
kind good
  word
good "salt"
good "penny"
var purse(p: player) = 5
phase begin
phase round
  decide shop(first(players))
decision shop(p: player)
action cook in shop
  costs 2 salt
action rest in shop
  last_resort
amend budget(p) = p.purse
amend offers(p) += [offer(q, salt, seat(q) * salt) for q in players - p]
amend offers(p) += offer(nothing, endless(penny), penny)
on settle(payment)
  me.purse -= paid(payment)
"""
)


def test_every_unbeaten_payment_within_the_budget_is_a_move():
    assert_scenarios_pass(
        SHOP
        + """
test "salt at 1, 2 and 3"
  players: 4
  then ways(me.cook) is 3; not can(me.rest)
  given me.purse = 2
  then ways(me.cook) is 0; can(me.rest)
"""
    )


def test_another_pack_can_add_a_pick_a_price_and_a_surcharge():
    tax = """
pack "Tax"
  uses: Toy
change action cook
  pick tip from [0, 1]
  costs tip * penny
amend due(p, payment, nothing) += 1 if paid(payment, ahead(p, 1)) > 0
test "the surcharge counts before the budget does"
  players: 4
  then ways(me.cook(0)) is 3; ways(me.cook(1)) is 1
  when me.cook(tip: 1)
  then me.purse is 0
"""
    assert_scenarios_pass(SHOP, tax)


def test_a_failing_scenario_shows_both_values_and_the_story():
    text = 'procedure wake\n  say "Up."\n  day = 2\ntest "it"\n  when wake\n  then day is 3'
    program = toy(CHARMS + text)
    outcome = run_scenario(program, program.scenarios[0])
    assert [failure.message for failure in outcome.failures] == ["Expected 3, but it is 2."]
    assert outcome.story == ["Up."]


def test_a_move_made_at_once_leaves_the_others_waiting():
    text = """
        var log: list of number
        phase begin
        phase later
        phase round
          decide d(players) at later
          later
        amend game_over = count(log) > 0
        decision d(p: player)
        action slow in d
          log += seat(p)
        action quick in d
          at_once
          log += 9
          decide d(p) at later
    """
    game = Game(toy(HEADER + dedent(text)))
    game.play(game.moves(0)[0])
    game.play(game.moves(1)[1])
    assert (game.ask("log"), game.waiting) == ((9,), [1])
    game.play(game.moves(1)[0])
    assert game.ask("log") == (9, 0, 1)


def test_a_condition_may_read_the_payment():
    players = [{"hand": ["Baths"]}, {"city": ["Quarry"]}, {"city": ["Quarry"]}]
    program = toy("change action build\n  needs paid(payment, p.left) is 0")
    moves = Game.from_table(program, {"players": players}).moves(0)
    assert [move.payment.amounts for move in moves if move.action == "build"] == [{2: 2}]
