"""Generated sentences are good English. The game is a toy, since the wording knows no game."""

import textwrap

import pytest

from wondersmith.dsl.loader import inspect
from wondersmith.dsl.text import wording

ORCHARD = """
pack "Orchard"
  players: 2..4
  setup: plant
  resume: season

var year = 1
var era = 1
var apples(p: player) = 0
pile plot(p: player): tree
  in_play: yes

kind sort
  word
sort "oak"
  says: "oak tree(s)"
sort "elm"
  says: "elm tree(s)"
sort "ash"

kind crop
  word
crop "hay"
crop "corn"
crop "egg"
  plural: "eggs"
crop "fodder"
  means: hay, corn
  says: "dry crops"

kind tree
  sort: sort = oak
  height: number = 1

rule left(p: player): player = ahead(p, 1)
  says "your left rival"
rule rivals(p: player): list of player = players - p
  says "your rivals"
rule everyone: list of player = players
  says "everyone"
rule ladders(p: player) = 0
  says "your ladders"
rule upkeep(p: player, tree: tree): bag of crop = nothing
  says "your upkeep for {tree}"
rule owns(p: player, crops: bag of crop): truth = yes
  says "{p} have {crops}"

amend tally(p, s: sort) = count(t for t in p.plot if t.sort is s)
amend tally(p, c: crop) = 0
amend game_over = yes

phase plant
  says "an Era begins"
  say "Planted."
phase season
  says "a season ends"
  say "Done."
procedure grow(p: player, tree: tree)
  says "grow {tree} in your plot"
  move tree to p.plot

procedure share(p: player, n: number)
  says "share apples"
  p.apples -= n

effect pick(n: amount of apple)
  says "pick {n} apple(s)"
  me.apples += n
effect drop(n: amount of apple, for who: list of player = rivals)
  says "{who} lose {n} apple(s)"
  for p in who
    p.apples -= p.n
effect reap(crops: bag of crop)
  says "reap {crops}"
  me.apples += 1
effect prune(sorts: list of sort)
  says "pay 1 apple less for {sorts}"
  me.apples += 1
effect do_nothing_much
  me.apples += 0

tree "Old Oak"

tree "Tried"
"""

SENTENCES = {
    "pick 1": "Pick 1 apple.",
    "pick 2": "Pick 2 apples.",
    "pick 11": "Pick 11 apples.",
    "pick 0": "Pick 0 apples.",
    "pick -1": "Pick −1 apple.",
    "pick year": "Pick apples equal to the year.",
    "pick 1 per oak": "Pick 1 apple per oak tree you have.",
    "pick 2 per oak + elm in left": "Pick 2 apples per oak or elm tree your left rival has.",
    "pick 1 per oak in me + rivals": "Pick 1 apple per oak tree you and your rivals have.",
    "pick 1 per ash in everyone": "Pick 1 apple per ash tree everyone has.",
    "pick 1 per 3 eggs": "Pick 1 apple per 3 eggs you have.",
    "pick 3 per set of oak + elm": "Pick 3 apples per set of oak and elm trees you have.",
    "pick 2 + 1 per oak": "Pick 2 apples, plus 1 per oak tree you have.",
    "pick min(1 per oak, 5)": "Pick 1 apple per oak tree you have, up to 5.",
    "drop 2": "Your rivals lose 2 apples.",
    "drop 1 for left": "Your left rival loses 1 apple.",
    "drop 1 for everyone": "Everyone loses 1 apple.",
    "drop 1 per oak": "Your rivals lose 1 apple per oak tree of their own.",
    "drop 1 per oak for me": "You lose 1 apple per oak tree you have.",
    "reap hay": "Reap hay.",
    "reap 2 hay + 1 egg": "Reap 2 hay and 1 egg.",
    "reap hay or 2 eggs": "Reap hay or 2 eggs.",
    "reap 2 fodder": "Reap 2 dry crops.",
    "prune oak": "Pay 1 apple less for oak trees.",
    "prune oak, elm": "Pay 1 apple less for oak and elm trees.",
    "prune oak once per year": "Once per year, pay 1 apple less for oak trees.",
    "pick 1 if apples >= 5": "Pick 1 apple if you have at least 5 apples.",
    "pick 1 if left.apples > 1": "Pick 1 apple if your left rival has more than 1 apple.",
    "pick 1 if 1 per oak is 0": "Pick 1 apple if you have no oak trees.",
    "pick 1 if ladders > left.ladders": (
        "Pick 1 apple if you have more ladders than your left rival."
    ),
    "pick 1 if left.owns(2 eggs)": "Pick 1 apple if your left rival has 2 eggs.",
    "pick 1 if year is not 2": "Pick 1 apple unless the year is 2.",
    "on season\n  pick 1": "Whenever a season ends, pick 1 apple.",
    "on grow\n  pick 1\n  reap hay": (
        "Whenever you grow a tree in your plot, pick 1 apple, then reap hay."
    ),
    "on grow(t) by rivals if t.sort is elm\n  pick 2": (
        "Whenever one of your rivals grows an elm tree in their plot, pick 2 apples."
    ),
    "on grow(t) by everyone if t.height >= 3\n  pick 2": (
        "Whenever anyone grows a tree whose height is at least 3 in their plot, pick 2 apples."
    ),
    'on grow("Old Oak")\n  pick 1': "Whenever you grow Old Oak in your plot, pick 1 apple.",
    "on season\n  if year is 1\n    pick 1\n  else\n    pick 2": (
        "Whenever a season ends, if the year is 1, pick 1 apple; otherwise, pick 2 apples."
    ),
    "on share(3)\n  pick 1": "Whenever you share apples, if that number is 3, pick 1 apple.",
    "share(2)": "Share apples (2).",
    "drop 1 for rivals - left": "Your rivals other than your left rival lose 1 apple.",
    "pick 1 if year > 1 per oak": (
        "Pick 1 apple if the year is above the number of oak trees you have."
    ),
    "choose\n  pick 1\n  reap hay": "Choose one: pick 1 apple, or reap hay.",
    "may_choose\n  pick 1": "You may pick 1 apple.",
    "amend ladders(me) += 2": "Increase your ladders by 2.",
    "amend ladders += 2": "Increase your ladders by 2.",
    "amend ladders(p) at most 2": "Limit each player's ladders to 2.",
    "amend ladders(p) -= 1 if p.apples > 3": (
        "Reduce each player's ladders by 1 if that player has more than 3 apples."
    ),
    "amend ladders(left) -= 1": "Reduce your left rival's ladders by 1.",
    "amend upkeep(me, tree) += 2 eggs if tree.sort is elm": (
        "Increase your upkeep for any elm tree by 2 eggs."
    ),
    'amend upkeep(me, "Old Oak") = nothing': "Treat your upkeep for Old Oak as nothing.",
    "prune oak once per era": "Once per Era, pay 1 apple less for oak trees.",
    "pick era": "Pick apples equal to the Era.",
    "do_nothing_much": "Special rule.",
    "reap 2 * egg": "Reap 2 eggs.",
    "me.apples = 0": "Set your apples to 0.",
    "left.apples -= 2": "Reduce your left rival's apples by 2.",
    "choose t from left.plot\n  move t from left.plot to me.plot": (
        "Choose a tree from your left rival's plot:"
        " move that tree from your left rival's plot to your plot."
    ),
}


@pytest.mark.parametrize(("lines", "expected"), SENTENCES.items())
def test_sentence(tmp_path, lines, expected):
    path = tmp_path / "orchard.wonder"
    program = inspect([path], {path: ORCHARD + textwrap.indent(lines, "  ") + "\n"})
    program.require_sound()
    assert wording.sentences(program.piece("Tried")) == [expected]
