"""A face never shows code, and two pieces that play differently read differently or warn."""

import dataclasses
import os
import random
import re
import textwrap
from collections import defaultdict
from pathlib import Path

import pytest

import wondersmith
from wondersmith.dsl.engine.scenarios import run_scenario
from wondersmith.dsl.errors import Place
from wondersmith.dsl.loader import inspect
from wondersmith.dsl.program.behaviour import Allowance, Signature
from wondersmith.dsl.program.code import Local
from wondersmith.dsl.program.pieces import Declared, Pack
from wondersmith.dsl.program.types import Type
from wondersmith.dsl.text import review, wording
from wondersmith.editor.printing import reading
from wondersmith.editor.printing.face import FINE_PRINT

ROOT = Path(__file__).parents[2]
CODE = re.compile(r"[_{}\[\]=<>|*]|\w\(|\b(me|amend|p|q|c)\b|\b[a-z]+\.[a-z]")

GRAMMAR = {
    "CARD": [
        *("WORD", "WORD", "WORD if TEST", "LASTING once per PERIOD", "AMEND", "AMEND if TEST"),
        *("on EVENT\n  STEP", "on EVENT once per PERIOD\n  STEP", "before EVENT\n  STEP"),
        *("on EVENT\n  STEP\n  STEP", "on EVENT\n  if TEST\n    STEP\n  STEP"),
        "on EVENT\n  if TEST\n    STEP\n    STEP",
        *("CHOOSE\n  WORD\n  WORD", "CHOOSE\n  STEP; STEP\n  STEP", "CHOOSE\n  STEP\n  STEP; STEP"),
        *("CHOOSE p from MANY by ONE\n  WITH_P", "CHOOSE p from MANY by ONE\n  WITH_P\n  WITH_P"),
        "CHOOSE p from MANY\n  CHOOSE q from MANY by P_OR_ONE\n    pay(P_OR_Q, P_OR_Q, DIGIT)",
        "CHOOSE c from PILE by ONE\n  move c from PILE to PILE",
        "CHOOSE c from [x for x in PILE if x.colour is COLOUR]\n  demolish(ONE, c)",
        *("for p in MANY if p.coins > DIGIT\n  WITH_P", "if TEST\n  WORD\nelse\n  WORD"),
    ],
    "STEP": ["AT_ONCE", "AT_ONCE", "AT_ONCE if TEST", "ONE.favour CHANGE AMOUNT"],
    "WITH_P": [
        *("steal AMOUNT from P_OR_ONE", "take_token(P_OR_ONE, DIGIT)", "gain(P_OR_ONE, DIGIT)"),
        *("return_token(P_OR_ONE, DIGIT)", "pay(P_OR_ONE, P_OR_ONE, DIGIT)"),
    ],
    "AMEND": [
        *("amend strength(ONE) CHANGE AMOUNT", "amend price(ONE, ONE, r) CHANGE DIGIT"),
        *("amend price(p, ONE, r) CHANGE DIGIT", "amend price(ONE, s, RESOURCE) CHANGE DIGIT"),
        *("amend card_cost(ONE, c) += BAG", "amend may_buy(ONE, ONE) = TRUTH"),
    ],
    "EVENT": [
        *("age_end", "turn_end", "build by MANY", "sell by ONE", "win(ONE) by MANY"),
        *("build(c) by MANY if c.colour is COLOUR", "buy(ONE) by ONE", "take_token(DIGIT)"),
    ],
    "TEST": [
        *("COUNT ORDER DIGIT", "COUNT ORDER COUNT", "ONE.has(DIGIT COLOUR)", "not ONE.has(1 red)"),
        *("(TEST JOIN TEST) JOIN TEST", "TEST JOIN (TEST JOIN TEST)", "age is DIGIT"),
    ],
    "AMOUNT": [
        *("DIGIT", "DIGIT", "DIGIT per THING in MANY", "DIGIT per 2 THING", "COUNT - DIGIT"),
        *("DIGIT per red + THING", "DIGIT per set of red + THING", "DIGIT + 1 per THING in ONE"),
    ],
    "COUNT": ["ONE.coins", "ONE.strength", "ONE.favour", "count(PILE)"],
    "PILE": ["ONE.city", "ONE.hand", "discard"],
    "BAG": ["RESOURCE", "2 RESOURCE", "RESOURCE or 2 ore", "RESOURCE + glass", "DIGIT any"],
    "MANY": ["neighbours", "opponents", "everyone", "me + left", "opponents - right"],
    "ONE": ["me", "left", "right"],
    "P_OR_ONE": ["p", "p", "me", "left"],
    "P_OR_Q": ["p", "q", "me"],
    "THING": ["blue", "green", "stage", "victory"],
    "COLOUR": ["red", "blue"],
    "RESOURCE": ["wood", "clay"],
    "CHOOSE": ["choose", "may_choose"],
    "CHANGE": ["=", "+=", "-=", "*="],
    "ORDER": [">", ">=", "<", "is"],
    "JOIN": ["and", "or"],
    "PERIOD": ["age", "turn"],
    "TRUTH": ["yes", "no"],
    "DIGIT": ["1", "2", "3"],
}


def values_of(parameter):
    type = parameter.type
    if parameter.amount:
        return ["AMOUNT"]
    if type.element.name == "player":
        return ["ONE", "MANY"] if type.item else ["ONE"]
    if type.name == "number":
        return ["DIGIT"]
    kind = type.element.kind
    names = [p.name for p in kind.pieces if p.name.isalpha()][:3] if kind and kind.word else []
    if len(names) > 1 and type.name == "bag":
        return [*names, f"2 {names[0]}", f"{names[0]} or {names[1]}", f"{names[0]} + {names[1]}"]
    return [*names, " + ".join(names)] if names and type.item else names


def grammar_of(program):
    """`GRAMMAR`, with every ready-made word, so that a new word is tested as well."""
    grammar = {**GRAMMAR, "LASTING": [], "AT_ONCE": [], "WORD": ["LASTING", "AT_ONCE"]}
    for word in program.words:
        if word.private or not all(map(values_of, word.parameters)):
            continue
        line = word.name
        for parameter in word.parameters:
            symbol = f"{word.name}_{parameter.name}_".upper()
            grammar[symbol] = [f"{parameter.preposition} {v}".strip() for v in values_of(parameter)]
            line += f" {symbol}"
        grammar["LASTING" if word.lasting else "AT_ONCE"].append(line)
    return grammar


def family(grammar, chance):
    """A random card's lines, and those of cards that differ from it in one part."""

    def grow(symbol, depth=0):
        template = chance.choice(grammar[symbol][: 3 if depth > 2 else None])
        parts = re.split(r"([A-Z][A-Z_]+)", template)
        return symbol, [grow(part, depth + 1) if part in grammar else part for part in parts]

    def text(node):
        return node if isinstance(node, str) else "".join(map(text, node[1]))

    def variants(node):
        for at, part in enumerate(node[1]):
            if not isinstance(part, str):
                for other in (grow(part[0], 2), *variants(part)):
                    yield node[0], [*node[1][:at], other, *node[1][at + 1 :]]

    card = grow("CARD")
    return {text(card), *map(text, variants(card))}


def shape(value, piece, seen):
    """Checked code without its places and its locals' names. Equal shapes play alike."""
    if value is piece:
        return "this"
    if isinstance(value, Local | Allowance):
        return seen.setdefault(value, len(seen)), shape(getattr(value, "period", 0), piece, seen)
    if isinstance(value, Place | Pack | Type | str | dict | set):
        return None
    if isinstance(value, Declared) and not (
        isinstance(value, Signature) and value.place.file == piece.place.file
    ):
        return value
    if isinstance(value, list | tuple):
        return tuple(shape(each, piece, seen) for each in value)
    if not dataclasses.is_dataclass(value):
        return value
    fields = {name: v for name, v in vars(value).items() if name not in ("order", "says")}
    operation = fields.get("name") if type(value).__name__ == "Op" else fields.get("timing")
    return type(value), operation, *(shape(each, piece, seen) for each in fields.values())


def load(tmp_path, cards, head=""):
    path = tmp_path / "pack.wonder"
    blocks = (
        f'card "C{at}"\n  age: 1\n  colour: blue\n{textwrap.indent(lines, "  ")}\n'
        for at, lines in enumerate(cards)
    )
    return inspect([path], {path: head + "".join(blocks)})


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "2"))))
def test_pieces_that_play_differently_read_differently_or_warn(tmp_path, base, seed):
    grammar, chance = grammar_of(base), random.Random(seed)
    cards = sorted({lines for _ in range(70) for lines in family(grammar, chance)})
    program = load(tmp_path, cards, "var favour(p: player) = 0\n")
    faulty = {each.place.line for each in program.errors}
    by_text = defaultdict(dict)
    for at, lines in enumerate(cards):
        piece = program.piece(f"C{at}")
        worded = wording.lines(piece.effects.printed, piece)
        text = " ".join(each.text for each in worded)
        assert not CODE.search(text), lines
        if any(each.fault for each in worded):
            assert "unworded" in [each.code for each in review.warnings(program, piece)]
        elif faulty.isdisjoint(range(piece.place.line, piece.line.last_line + 1)):
            does = [piece.effects.amendments, piece.effects.triggers, piece.effects.one_off]
            by_text[text][shape(does, piece, {})] = lines
    assert len(by_text) > 0.6 * len(cards)
    assert {text: [*alike.values()] for text, alike in by_text.items() if len(alike) > 1} == {}


def shipped():
    built_in = sorted(path.name for path in (ROOT / "rules").iterdir() if path.is_dir())
    return [name for name in built_in if not name.startswith("_")] + sorted(
        str(path) for path in (ROOT / "cards" / "examples").iterdir() if path.is_dir()
    )


@pytest.mark.parametrize("pack", shipped(), ids=lambda pack: Path(pack).name)
def test_every_shipped_piece_is_worded(pack):
    program = wondersmith.load(pack)
    parts = [part for piece in program.pieces if not piece.kind.word for part in piece.walk()]
    assert parts
    assert [str(each) for part in parts for each in review.warnings(program, part)] == []
    said = (text for part in parts if not part["text"] for text in wording.sentences(part))
    assert list(filter(CODE.search, said)) == []


def face_and_warnings(tmp_path, lines, head=""):
    program = load(tmp_path, [lines], head)
    program.require_sound()
    warnings = [each for each in program.diagnostics if each.code != "deck-size"]
    return reading.read(program, program.piece("C0")), warnings


SENTENCES = {
    "choose s from next_stages(me)\n  place_stage(me, s)": (
        "Choose one of your next wonder stages: build that stage for free."
    ),
    "dearer_stages by clay": "You pay 1 clay more for wonder stages.",
    "choose p from neighbours by left\n  steal 2 coins from p": (
        "Your left neighbour chooses one of your neighbours: that player hands you 2 coins."
    ),
    "choose n from neighbours\n  return_token(me, -1)\n  take_token(n, -1)": (
        "Choose one of your neighbours: give back a conflict token worth −1,"
        " then that player takes a conflict token worth −1."
    ),
    "amend price(p, me, r) += 1": "Increase each player's price for any resource from you by 1.",
    "coins -2": "Lose 2 coins.",
    "coins 1 - 2 per brown at least 0": (
        "Take 1 coin, minus 2 per brown card you have, but at least 0 in all."
    ),
    'coins 3\n  says "Loot {n} coin(s)."\npoints 2': "Loot 3 coins. 2 points.",
    'on age_end\n  coins 1\n  decide pick_discarded(me)\n    says "Build a discarded card."': (
        "Whenever an Age ends, take 1 coin, then build a discarded card."
    ),
    'coins 1\nsay "Lucky!" if age is 1': "Take 1 coin.",
}


@pytest.mark.parametrize(("lines", "expected"), SENTENCES.items())
def test_a_face_tells_who_what_and_from_where(tmp_path, lines, expected):
    face, warnings = face_and_warnings(tmp_path, lines)
    assert (face.text, warnings) == (expected, [])


def test_a_line_without_words_is_a_special_rule_and_asks_for_them(tmp_path):
    face, [warning] = face_and_warnings(tmp_path, "points 2\ndecide pick_discarded(me)")
    assert face.text == "2 points. Special rule."
    assert (warning.code, warning.place.line, face.faults) == ("unworded", 5, (warning,))


def test_an_amount_that_can_be_negative_is_told_and_warned_of(tmp_path):
    face, [warning] = face_and_warnings(tmp_path, "coins 1 - 2 per brown")
    assert face.text.endswith("if that is below 0, lose that many coins.")
    assert warning.code == "below-zero"


@pytest.mark.parametrize(("floor", "coins"), [("", 0), (" at least 0", 3)])
def test_a_floor_is_one_phrase(tmp_path, floor, coins):
    test = f"""test "t"
  given me.city = "Sawmill", "Quarry", "Foundry"; me.hand = "C0"
  when me.build("C0")
  then me.coins is {coins}
"""
    program = load(tmp_path, [f"coins 1 - 2 per brown{floor}"], test)
    [scenario] = program.scenarios
    assert not run_scenario(program, scenario).failures


@pytest.mark.parametrize(
    ("lines", "disagrees"),
    [
        ('text: "3 points."\npoints 9', True),
        ('text: "Three points."\npoints 9', True),
        ('text: "2 points and 9 coins."\npoints 9\ncoins 2', True),
        ('points 9\n  says "Worth 3."', True),
        ('text: "Nine points, and 2 coins."\npoints 9\ncoins 2', False),
        ('text: "A fine house."\npoints 9', False),
    ],
)
def test_numbers_in_a_text_must_be_those_of_the_effects(tmp_path, lines, disagrees):
    _, warnings = face_and_warnings(tmp_path, lines)
    assert [each.code for each in warnings] == ["text-disagrees"] * disagrees


def test_the_same_words_for_other_effects_warn(tmp_path):
    cards = [f'steal 1 coin from {side}\n  says "Rob a neighbour."' for side in ("left", "right")]
    assert "reads-alike" in [each.code for each in load(tmp_path, cards).diagnostics]
    assert "reads-alike" not in [each.code for each in load(tmp_path, cards[:1] * 2).diagnostics]


def test_a_house_rule_about_a_piece_is_on_its_face(tmp_path):
    face, _ = face_and_warnings(tmp_path, "points 3", 'amend card_cost(p, "C0") = age * raw\n')
    assert face.cost == (FINE_PRINT,)
    assert "cost for this card as raw materials equal to the Age" in face.text
    rule = 'amend strength(p) += 9 if "C0" in p.city\n'
    assert face_and_warnings(tmp_path, 'text: "9 more shields."', rule)[0].simulated
    assert not face_and_warnings(tmp_path, 'text: "9 more shields."')[0].simulated


def test_a_cost_that_follows_the_age_is_drawn_with_the_cost():
    def face(pack, name):
        program = wondersmith.load(pack)
        return reading.read(program, program.piece(name))

    watchman = face(ROOT / "cards" / "examples" / "hard-times", "Watchman")
    assert [(sign.icon, sign.text) for sign in watchman.cost] == [
        *(("age", "1"), ("coin", "1"), ("age", "2"), ("coin", "3"), ("age", "3"), ("coin", "5"))
    ]
    nitocris = face("leaders", "Nitocris")
    assert [(sign.icon, sign.text) for sign in nitocris.cost] == [("coin", "A")]
    assert nitocris.notes == ("Costs 1, 2 or 3 coins, by the Age",)
