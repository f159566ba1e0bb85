"""Forms are read from text and write it back, for every kind and word of the built-in packs."""

import pytest

from wondersmith.dsl.documents.pieces import to_document, to_text
from wondersmith.dsl.loader import inspect, load
from wondersmith.editor.workspace import catalogue
from wondersmith.editor.workspace.editing import Editing
from wondersmith.editor.workspace.forms.controls import Code
from wondersmith.editor.workspace.forms.menus import Menus
from wondersmith.editor.workspace.forms.pieces import PieceForm, blank

GAMES = [
    "base-2e, armada",
    "dice",
    "leaders, cities, edifice, wonder-pack",
    "leaders-2e, cities-2e",
]
#: These have a line that no menu can say, such as a sum, which the form holds as text.
PARTLY_TEXT = {"Agrippina", "Arsinoe", "Carthage", "Esteban", "Louis"}
CARD = 'card "Inn"\n  age: 2\n  colour: yellow\n'


def editing_of(project, title):
    return Editing(project, project.drafted().piece(title))


def body(project):
    """The saved file, after its heading."""
    return project.file.read_text().split("\n\n", 1)[1]


def rows_in(rows):
    for row in rows.rows:
        yield row
        yield from rows_in(row.children) if row.children else ()


@pytest.mark.parametrize("uses", GAMES)
def test_every_built_in_piece_is_all_menus_and_comes_back_unchanged(uses):
    program = load(*uses.split(", "))
    menus = Menus(program)
    for piece in catalogue.listed(program):
        form = PieceForm(menus, piece.kind, to_document(piece))
        assert form.document() == to_document(piece)
        for each in form.forms():
            as_text = [row.write() for row in rows_in(each.effects) if not row.head]
            assert as_text == [] or piece.name in PARTLY_TEXT
            assert not any(isinstance(control, Code) for control in each.fields.values())


def everything_on_offer(menus, kind):
    """Effect lines that use each word, each event, and each comparison of each subject."""
    rows = PieceForm(menus, kind, blank(kind) | {"name": "X"}).effects
    for offer in rows.offers():
        rows.add(offer)
        if inside := rows.rows[-1].children:
            inside.add("coins")
            rows.limit(rows.rows[-1])
    asked = set()
    for row in rows.rows:
        for subject in row.condition.among.keys() - asked:
            asked.add(subject)
            for at in (0, -1):
                row.condition.add()
                (test,) = row.condition.tests
                test.subject.value = subject
                comparison, _ = test.rest()
                comparison.value = [*comparison.options][at]
                yield row.write()
                row.condition.remove(test)
    yield from rows.write()


@pytest.mark.parametrize(
    ("uses", "kind_name"), [(GAMES[0], "card"), (GAMES[1], "bonus"), (GAMES[2], "deck_card")]
)
def test_whatever_the_menus_offer_checks_and_reads_back_as_menus(make_project, uses, kind_name):
    program = make_project(uses=uses).drafted()
    menus, kind = Menus(program), program.kind(kind_name)
    lines = list(everything_on_offer(menus, kind))
    assert len(lines) > len(menus.words) + len(menus.events)
    document = blank(kind) | {"name": "All", "effects": lines}
    assert make_project(to_text(document, kind), uses).drafted().errors == []
    read = PieceForm(menus, kind, document).effects
    assert [row.write() for row in rows_in(read) if not row.head] == []


@pytest.mark.parametrize(
    "line",
    [
        "points 2 + 1 per red + blue in me + left",
        "points -1 per set of blue + red + green up to 6",
        "points 1 per 3 coins",
        "produce 2 wood or clay",
        "lose 2 for opponents if has(2 red + stage) and age is 2",
        "free_build once per age if not leads_in(red)",
        "cheaper green by 2 raw",
        "on build(card) by neighbours if card.colour is red or card.age >= 2\n  coins 2",
        "choose\n  coins 3\n  points 1",
    ],
)
def test_menus_hold_the_whole_of_a_line(line):
    program = load("base")
    (row,) = PieceForm(Menus(program), program.kind("card"), {"effects": [line]}).effects.rows
    row.spelling.clear()
    assert row.head
    assert row.write() == line


def test_a_line_s_own_wording_has_a_box_and_is_saved_under_it(make_project):
    project = make_project(CARD + '  coins 2\n    says "a tip"\n  points 1\n')
    editing = editing_of(project, "Inn")
    tip, points = editing.form.effects.rows
    assert tip.head and tip.says.value == "a tip" and points.says is None
    tip.says.value = ""
    points.word("renown")
    editing.apply()
    assert body(project) == CARD + '  coins 2\n  points 1\n    says "renown"\n'


def test_a_form_edit_keeps_comments_spelling_and_all_other_lines(make_project):
    text = (
        '# My inn.\ncard "Inn"\n  age: 2   # later?\n  color: Yellow\n  cost: 1 coin  # cheap\n'
        "  coins 2 coins\n  # Rule level.\n  amend strength(me) += 1\n  points 1\n"
    )
    project = make_project(text)
    editing = editing_of(project, "Inn")
    editing.form.fields["cost"].value.append("wood")
    editing.form.effects.rows[2].slots[0].control.value = 4
    editing.apply()
    assert body(project) == text.replace("1 coin  #", "1 coin + wood  #").replace("s 1", "s 4")


def test_a_trigger_is_built_from_menus(make_project):
    project = make_project(CARD)
    editing = editing_of(project, "Inn")
    editing.form.effects.add("on build")
    editing.apply()
    assert body(project) == CARD, "A trigger with nothing under it would be an error."
    (trigger,) = editing.form.effects.rows
    assert "shields" not in trigger.children.offers()
    trigger.children.add("coins")
    trigger.slots[0].control.value = ["left"]
    trigger.condition.add()
    trigger.condition.tests[0].rest()[1].value = "red"
    editing.form.effects.limit(trigger)
    editing.apply()
    line = "on build(card) by left once per age if card.colour is red"
    assert body(project) == f"{CARD}  {line}\n    coins 1\n"


def test_stages_are_added_moved_and_removed(make_project):
    project = make_project('wonder "Ur"\n  stage\n    points 3\n  stage\n    points 7\n')
    editing = editing_of(project, "Ur")
    form = editing.form
    new = form.add_part("stages")
    new.fields["cost"].value = ["ore"]
    editing.apply()
    form.move_earlier("stages", new)
    form.remove_part("stages", form.parts["stages"][0])
    editing.apply()
    assert body(project) == 'wonder "Ur"\n  stage\n    cost: ore\n  stage\n    points 7\n'


def test_a_designers_own_kind_has_a_form(make_project):
    kind = "kind relic\n  era: number from 1 to 3\n  cursed: truth = no\n  hue: colour = red\n\n"
    project = make_project(f'{kind}relic "Urn"\n  era: 1\n')
    editing = editing_of(project, "Urn")
    fields = editing.form.fields
    fields["era"].value, fields["cursed"].value, fields["hue"].value = "3", True, "blue"
    editing.apply()
    assert body(project) == f'{kind}relic "Urn"\n  era: 3\n  cursed: yes\n  hue: blue\n'


def test_a_dies_faces_are_counted(make_project):
    project = make_project(uses="dice")
    die = next(d for d in project.drafted().kind("die").pieces if d["faces"][0].name == "axe")
    editing = Editing(project, die)
    faces = editing.form.fields["faces"]
    faces.count("axe").value, faces.count("sword").value = 3, 1
    editing.apply()
    assert body(project).endswith("  faces: axe, axe, axe, sword, shield, shield\n")


def test_a_new_name_is_followed_by_chains_and_tests_but_not_by_prose(make_project):
    rest = (
        '\ncard "Hotel"\n  age: 3\n  colour: blue\n  free_with: "inn"\n  flavour: "Inn"\n'
        '\ntest "Inn"\n  given me.city = "Inn"\n  then me.coins is 3\n'
    )
    project = make_project(CARD + rest)
    editing = editing_of(project, "Inn")
    editing.form.name.value = 'The "Ship"'
    editing.apply()
    new = r'"The \"Ship\""'
    followed = rest.replace('"inn"', new).replace('= "Inn"', f"= {new}")
    assert body(project) == CARD.replace('"Inn"', new) + followed


def test_a_form_edit_that_is_an_error_stays_a_draft_until_the_form_mends_it(make_project):
    project = make_project(CARD)
    editing = editing_of(project, "Inn")
    editing.form.fields["free_with"].value = ['"Palace"']
    editing.apply()
    assert body(project) == CARD
    assert [error.code for error in project.drafted().errors] == ["chain"]
    editing.form.fields["age"].value = "3"
    editing.apply()
    assert body(project) == CARD.replace("2", "3") + '  free_with: "Palace"\n'


def test_editing_an_official_card_writes_a_change_of_only_what_differs(make_project):
    project = make_project()
    editing = editing_of(project, "Palace")
    editing.form.effects.rows[0].slots[0].control.value = 9
    editing.apply()
    assert body(project) == 'change card "Palace"\n  points 9\n'
    editing.form.fields["cost"].value = []
    editing.apply()
    assert body(project) == 'change card "Palace"\n  cost: nothing\n  points 9\n'


def test_a_change_reaches_only_one_of_two_namesakes(make_project):
    project = make_project()
    program = project.drafted()
    editing = Editing(project, catalogue.find(program, "card:Loom (age 2)"))
    assert editing.fixed >= {"name", "age"}
    for cost in (["coin"], ["wood"]):
        editing.form.fields["cost"].value = cost
        editing.apply()
    assert body(project) == 'change card "Loom"\n  age: 2\n  cost: wood\n'


def test_a_change_of_one_stage_keeps_the_others(make_project):
    project = make_project()
    editing = editing_of(project, "Gizah A")
    for points in (4, 6):
        editing.form.parts["stages"][0].effects.rows[0].slots[0].control.value = points
        editing.apply()
    saved = inspect([project.reference])
    effects = {
        side: [stage["effects"] for stage in to_document(saved.piece(f"Gizah {side}"))["stages"]]
        for side in "AB"
    }
    assert effects["A"] == [["points 6"], ["points 5"], ["points 7"]]
    assert effects["B"][0] == ["points 3"]


def test_a_change_waits_for_an_effect_to_replace_the_last_one(make_project):
    project = make_project()
    editing = editing_of(project, "Palace")
    rows = editing.form.effects
    rows.remove(rows.rows[0])
    editing.apply()
    assert (editing.unwritable(), body(project)) == (["effects"], "")
    rows.add("shields")
    editing.apply()
    assert body(project) == 'change card "Palace"\n  shields 1\n'


def test_a_form_that_is_behind_the_file_keeps_what_was_written_there(make_project):
    project = make_project(CARD)
    editing = editing_of(project, "Inn")
    project.file.write_text(project.file.read_text() + "  points 2\n")
    editing.form.fields["age"].value = "1"
    editing.apply()
    assert body(project) == CARD.replace("2", "1") + "  points 2\n"
    age = editing.form.fields["age"].serial
    assert editing.refresh()
    assert editing.form.effects.write() == ["points 2"]
    assert editing.form.fields["age"].serial == age, "Its widget, and so the focus, stays."


def test_a_new_name_for_a_word_is_followed_where_it_is_written_bare(make_project):
    text = 'deck "Gods"\n  draft: 0\n\ndeck_card "Ra"\n  deck: gods  # gods\n  points 1 per gods\n'
    project = make_project(text)
    editing = Editing(project, project.drafted().piece("Gods", "deck"))
    editing.form.name.value = "Old Gods"
    editing.apply()
    assert project.store.text("pack.wonder").endswith(
        'deck "Old Gods"\n  draft: 0\n\n'
        'deck_card "Ra"\n  deck: old_gods  # gods\n  points 1 per old_gods\n'
    )
