"""Whatever the editor's menus can write is refused by `check`, or plays to the end.

`make fuzz` tries many more packs.
"""

import os
import random
import textwrap

import pytest
from toys import checked, toy

from wondersmith import Game, WondersmithError
from wondersmith.dsl.engine.scenarios import play_checked
from wondersmith.editor.workspace.forms import controls
from wondersmith.editor.workspace.forms.conditions import subjects
from wondersmith.editor.workspace.forms.effects import Context, Rows
from wondersmith.editor.workspace.forms.menus import Menus

FIRST = int(os.environ.get("FUZZ_FROM", "0"))
ROUNDS = int(os.environ.get("FUZZ_SCALE", "1"))
#: So many packs share out everything that the menus offer.
PACKS = 12
HEAD = """token "favour"
  start_with: 2
deck "Gods"
  draft: 2
deck_card "Hearth"
  deck: gods
  copies: 12
  cost: 1 coin
  points 1
"""
PIECES = [
    'card "P{at}"\n  age: 1\n  colour: {colour}\n  copies: 3\n  draw: trial\n{lines}',
    'card "P{at}"\n  age: 2\n  colour: {colour}\n  copies: 3\n  draw: trial\n{lines}',
    'card "P{at}"\n  age: 3\n  colour: {colour}\n  copies: 3\n  draw: trial\n{lines}',
    'deck_card "P{at}"\n  deck: gods\n  copies: 4\n{lines}',
]
# Most of each deck is the pack's own cards, so that they meet.
DRAW = 'draw "trial"\namend drawn(trial, age) = 5 * seat_count\n'


@pytest.fixture(scope="module")
def menus():
    return Menus(toy(HEAD))


def fill(item, chance):
    """Set a control, and those inside it, as a person might."""
    match item:
        case controls.Amount():
            item.value = chance.choice([1, 1, 2, 3, -1])
            counted = chance.choice([0, 0, 1, 1, 2])
            item.things.value = chance.sample([*item.things.options], counted)
            item.places.value = chance.sample([*item.places.options], chance.choice([0, 0, 1]))
            item.sets.value = chance.random() < 0.3
            return
        case controls.Many():
            item.value = chance.sample([*item.options], chance.choice([1, 1, 1, 2]))
        case controls.One():
            item.value = chance.choice([*item.options])
        case controls.Number():
            item.value = chance.choice([1, 1, 2, 3])
        case controls.Switch():
            item.value = chance.random() < 0.3
    for inner in item.inner().values():
        fill(inner, chance)


def add(rows, offer, chance, subject=None):
    rows.add(offer)
    row = rows.rows[-1]
    for slot in row.slots:
        if slot.shown or chance.random() < 0.2:
            fill(slot.control, chance)
    if subject or chance.random() < 0.2:
        row.condition.add()
        [test] = row.condition.tests
        test.subject.value = subject or chance.choice([*test.subject.options])
        for control in filter(None, test.rest()):
            fill(control, chance)
    if chance.random() < 0.15:
        rows.limit(row)
        fill(row.once, chance)
    for _ in range(chance.choice([1, 2]) if row.children else 0):
        add(row.children, chance.choice([*row.children.offers()]), chance)
    return row


def pieces(menus, seed):
    """This pack's share of the words, triggers, counts and conditions: one on each piece."""
    chance, context = random.Random(seed), Context(menus)
    offers = [*Rows(context, []).offers()]
    counting = [name for name, word in menus.words.items() if word.parameters[:1]]
    counting = [name for name in counting if menus.words[name].parameters[0].amount]
    wanted = [(offer, None, None) for offer in offers]
    wanted += [(chance.choice(offers), each, None) for each in subjects(menus, [])]
    wanted += [(chance.choice(counting), None, thing) for thing in menus.things]
    random.Random(seed // PACKS).shuffle(wanted)
    for at, (offer, subject, thing) in enumerate(wanted[seed % PACKS :: PACKS]):
        rows = Rows(context, [])
        row = add(rows, offer, chance, subject)
        if thing:
            row.slots[0].control.things.value = [thing]
        lines = textwrap.indent("\n".join(rows.write()), "  ")
        colour = chance.choice(["brown", "blue", "yellow", "red", "green"])
        yield chance.choice(PIECES).format(at=at, colour=colour, lines=lines) + "\n"


def without_refused(blocks):
    """The pack, less the pieces in which `check` finds an error."""
    while True:
        text = HEAD + DRAW + "".join(blocks)
        program = checked(text)
        if not program.errors:
            return program, text, blocks
        starts = {block: text[: text.index(block)].count("\n") + 1 for block in blocks}
        lines = [error.place.line for error in program.errors]
        refused = [b for b in blocks if any(0 <= n - starts[b] < b.count("\n") for n in lines)]
        assert refused, program.errors
        blocks = [block for block in blocks if block not in refused]


def test_every_word_has_a_form_of_menus(menus):
    rows = Rows(Context(menus), [])
    for word in menus.program.words:
        if not word.private:
            rows.add(word.name)
    assert len(rows.rows) > 100
    assert [row.write() for row in rows.rows if not row.head] == []


@pytest.mark.parametrize("seed", range(FIRST * PACKS, (FIRST + ROUNDS) * PACKS))
def test_a_pack_that_checks_plays_to_the_end(menus, seed):
    blocks = list(pieces(menus, seed))
    program, text, accepted = without_refused(blocks)
    assert len(accepted) > 0.6 * len(blocks)
    for players in (3, 4 + seed % 4):
        try:
            game = Game(program, players, seed)
            play_checked(game, seed)
        except WondersmithError as error:
            pytest.fail(f"{error}\n\n{text}", pytrace=False)
        assert game.score().winners
