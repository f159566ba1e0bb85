"""A change lands whole or not at all, says where it landed, and is undone whole."""

import pytest

from wondersmith.dsl.errors import WondersmithError
from wondersmith.editor.workspace import packs, pieces, store
from wondersmith.editor.workspace.editing import Editing
from wondersmith.editor.workspace.project import own_texts

INN = 'card "Inn"\n  age: 1\n  colour: blue\n  points 2\n'
HOTEL = 'card "Hotel"\n  age: 2\n  colour: blue\n  free_with: "Inn"\n  points 4\n'


@pytest.fixture
def project(make_project, tmp_path):
    (tmp_path / "later.wonder").write_text(HOTEL)
    return make_project(INN)


def on_disk(project):
    return {path.name: path.read_text() for path in project.store.folder.glob("*.wonder")}


def form_of(project, title):
    return Editing(project, project.drafted().piece(title))


def set_amount(editing, amount):
    editing.form.effects.rows[0].slots[0].control.value = amount
    return editing.apply()


def rename(editing, name):
    editing.form.name.value = name
    return editing.apply()


def test_three_steps_are_undone_from_the_oldest_and_each_keeps_the_later(make_project):
    project = make_project(INN)
    head = project.file.read_text() + "\n"
    copied = pieces.copy(project, project.drafted().piece("Altar")).outcome
    changed = set_amount(form_of(project, "Barracks"), 2)
    pieces.remove(project, project.drafted().piece("Stockade"))
    change, removal = 'change card "Barracks"\n  shields 2\n', 'remove card "Stockade"\n'
    assert project.undo(copied.step).state == "saved"
    assert project.file.read_text() == f"{head}{change}\n{removal}"
    assert project.undo(changed.step).state == "saved"
    assert (project.file.read_text(), project.store.clashes()) == (head + removal, {})


def test_a_new_name_in_two_files_is_one_step_and_is_undone_whole(project):
    before = on_disk(project)
    step = rename(form_of(project, "Inn"), "Hostel").step
    assert on_disk(project) == {name: t.replace("Inn", "Hostel") for name, t in before.items()}
    assert [each.label for each in project.store.history.steps().values()] == [
        "Renamed the card Inn to Hostel"
    ]
    project.undo(step)
    assert on_disk(project) == before


def test_a_step_that_a_later_one_needs_names_it(project):
    added = project.append("pack.wonder", INN.replace("Inn", "Well"), label="Added Well")
    project.append(
        "later.wonder", HOTEL.replace("Hotel", "Spa").replace("Inn", "Well"), label="Spa"
    )
    set_amount(form_of(project, "Inn"), 3)
    before = on_disk(project)
    with pytest.raises(WondersmithError, match="the later step “Spa” depends on it"):
        project.undo(added.step)
    assert (on_disk(project), project.store.drafts()) == (before, {})


def test_a_save_that_fails_in_its_second_file_changes_neither(project, monkeypatch):
    before, write, written = on_disk(project), store.write_atomically, []

    def fail_once(path, content):
        written.append(path)
        if len(written) == 2:
            raise OSError(28, "No space left on device")
        write(path, content)

    monkeypatch.setattr(store, "write_atomically", fail_once)
    outcome = rename(form_of(project, "Inn"), "Hostel")
    assert (outcome.state, "No space left" in outcome.reason) == ("draft", True)
    assert on_disk(project) == before
    project.save_sound_drafts()
    assert "Inn" not in "".join(on_disk(project).values())


def test_a_clash_in_one_file_holds_back_the_other_and_costs_no_other_line(project):
    seen = own_texts(project.drafted())
    well = "\n" + INN.replace("Inn", "Well")
    project.file.write_text(project.file.read_text().replace("points 2", "points 7") + well)
    before = on_disk(project)
    texts = {file: text.replace("points ", "points 1") for file, text in seen.items()}
    assert project.apply(texts, seen=seen, label="Imported").state == "clash"
    assert on_disk(project) == before
    ((number, clash),) = project.store.clashes().items()
    project.settle(number, dict.fromkeys(project.store.conflicts(clash), True))
    assert on_disk(project) == {
        "pack.wonder": before["pack.wonder"].replace("points 7", "points 12"),
        "later.wonder": HOTEL.replace("points 4", "points 14"),
    }


def test_what_joins_a_draft_says_so_and_is_saved_with_it(project):
    before = on_disk(project)
    text = before["pack.wonder"]
    project.edit("pack.wonder", text.replace("points", "ponits"), seen=text, label="Typed")
    seen = own_texts(project.drafted())
    texts = {file: text.replace("blue", "red") for file, text in seen.items()}
    said = project.apply(texts, seen=seen, label="Imported").sentence("Imported cards.csv")
    assert said.startswith("Imported cards.csv, but only in a draft: the saved pack is unchanged.")
    assert on_disk(project) == before
    text = project.store.text("pack.wonder")
    project.edit("pack.wonder", text.replace("ponits", "points"), seen=text, label="Typed")
    assert on_disk(project) == {name: t.replace("blue", "red") for name, t in before.items()}


def test_both_sides_of_a_wonder_are_renamed_together(make_project):
    wonder = 'wonder "Ur"\n  side: B\n  produce ore\n  stage\n    points 3\n'
    test = '\ntest "Ur"\n  given me.wonder = "Ur B"\n  then me.coins is 3\n'
    project = make_project(wonder + test)
    pieces.add_other_side(project, project.drafted().piece("Ur B"))
    rename(form_of(project, "Ur A"), "Uruk")
    sides = [wonder.replace("Ur", "Uruk").replace("B", side) for side in "BA"]
    assert project.file.read_text().endswith("\n".join(sides) + test.replace("Ur B", "Uruk B"))


@pytest.mark.parametrize("name", ["B", "or", "Wood"])
def test_a_words_new_name_changes_no_line_that_only_spells_it(make_project, name):
    rest = '\nwonder "Ur"\n  side: B\n  produce wood or stone\n  stage\n    points 3\n'
    project = make_project(f'colour "Teal"\n{rest}')
    editing = Editing(project, project.drafted().piece("Teal", "colour"))
    for each in (name, "Black"):
        rename(editing, each)
    assert project.file.read_text().endswith(f'colour "Black"\n{rest}')


@pytest.mark.parametrize("name", ["Hotel ", "", "altar"])
def test_a_name_that_cannot_be_taken_changes_nothing(make_project, name):
    project = make_project(INN + "\n" + INN.replace("Inn", "Hotel"))
    before, editing = on_disk(project), form_of(project, "Inn")
    assert rename(editing, name).state == "unchanged"
    assert editing.unwritten.startswith("The new name is not taken.")
    assert (on_disk(project), project.store.drafts()) == (before, {})


def test_an_official_card_that_is_set_back_leaves_no_change(make_project):
    project = make_project()
    editing = form_of(project, "Palace")
    for points in (9, 8):
        set_amount(editing, points)
    assert "change" not in project.file.read_text()


def test_a_game_that_does_not_go_with_the_pack_is_refused(project):
    before = on_disk(project)
    with pytest.raises(WondersmithError, match="different games"):
        packs.describe(project, "Mine", ["base", "dice"], {})
    assert (on_disk(project), project.store.drafts()) == (before, {})
