"""Named versions: going back restores every file, and loses nothing of the present."""

import json

import pytest

from wondersmith.dsl.errors import WondersmithError
from wondersmith.editor.workspace.project import Project
from wondersmith.editor.workspace.versions import Versions

INN = 'card "Inn"\n  age: 1\n  colour: blue\n  points 2\n'


def on_disk(project):
    return {name: project.store.saved(name) for name in project.store.saved_names()}


def retype(project, old, new, name="pack.wonder"):
    seen = project.store.text(name)
    project.edit(name, seen.replace(old, new), seen=seen, label="Typed")


def names(project):
    return [each.name for each in Versions(project).read()[0].values()]


def test_going_back_and_forth_restores_files_and_drafts(make_project, tmp_path):
    project = make_project(INN)
    (tmp_path / "old.wonder").write_text(INN.replace("Inn", "Świątynia"))
    versions, then = Versions(project), on_disk(project)
    first = versions.save("First")

    retype(project, "points 2", "points 7")
    project.delete("old.wonder")
    project.append("new.wonder", INN.replace("Inn", "Mill"), label="Added")
    retype(project, "points 7", "ponits 8")
    project.append("unsaved.wonder", "crad\n", label="Added")
    now, drafts = on_disk(project), project.store.drafts()
    assert set(drafts) == {"pack.wonder", "unsaved.wonder"}

    kept = versions.go_back(first)
    assert (on_disk(project), project.store.drafts()) == (then, {})
    assert versions.present() == [first]

    assert versions.go_back(kept) == first
    assert (on_disk(project), project.store.drafts()) == (now, drafts)
    assert names(Project(str(tmp_path))) == ["Before going back to First", "First"]


def test_each_present_is_kept_under_a_name_of_its_own(make_project):
    project = make_project(INN)
    first = Versions(project).save("First")
    for points in ("points 3", "points 4"):
        retype(project, "points 2", points)
        assert points in Versions(project).go_back(first).files["pack.wonder"]
    assert names(project)[:2] == ["Before going back to First (2)", "Before going back to First"]


def test_json_that_is_no_part_of_the_pack_is_left_alone(make_project, tmp_path):
    project = make_project(INN)
    first = Versions(project).save()
    table = tmp_path / "table.json"
    table.write_text('{"packs": ["base"], "players": []}')
    Versions(project).go_back(first)
    assert table.exists()


def test_a_single_file_has_versions_apart_from_its_neighbours(tmp_path):
    for name in ("one", "two"):
        (tmp_path / f"{name}.wonder").write_text(INN)
    one, two = (Project(str(tmp_path / f"{name}.wonder")) for name in ("one", "two"))
    first = Versions(one).save()
    retype(one, "points 2", "points 3", "one.wonder")
    Versions(one).go_back(first)
    assert (on_disk(one), on_disk(two)) == ({"one.wonder": INN}, {"two.wonder": INN})
    assert names(two) == []


def test_names_are_any_text_and_never_overwrite(make_project):
    project = make_project()
    for name in ("  ../Übung   1 ", ""):
        Versions(project).save(name)
        project.append("pack.wonder", "# More.\n", label="Typed")
    with pytest.raises(WondersmithError, match="already"):
        Versions(project).save("../übung 1")
    assert names(project) == ["Version 2", "../Übung 1"]


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda text: text[:40], "damaged"),
        (lambda text: json.dumps(json.loads(text) | {"format": 2}), "newer Wondersmith"),
    ],
)
def test_a_version_that_cannot_be_read_is_reported_and_left(make_project, spoil, why):
    project = make_project()
    Versions(project).save("Spoilt")
    (file,) = project.store.private.glob("versions/*")
    file.write_text(spoilt := spoil(file.read_text()))
    Versions(project).save("Sound")
    (fault,) = Versions(project).read()[1]
    assert why in fault.message
    assert (names(project), file.read_text()) == (["Sound"], spoilt)


def test_nothing_is_touched_unless_all_can_be_done(make_project, tmp_path):
    project = make_project(INN)
    first = Versions(project).save()
    retype(project, "points 2", "points 3")
    stray = first.model_copy(update={"files": first.files | {"../outside.wonder": INN}})
    with pytest.raises(WondersmithError, match="cannot be a file of this pack"):
        Versions(project).go_back(stray)
    (tmp_path / "binary.wonder").write_bytes(b"abc\0")
    with pytest.raises(WondersmithError, match="not a text file"):
        Versions(project).go_back(first)
    assert "points 3" in project.file.read_text()


def test_a_built_in_pack_is_never_written_to():
    with pytest.raises(WondersmithError, match="read-only"):
        Versions(Project("base")).save()


@pytest.mark.parametrize("second", ["", "Bold"])
def test_a_double_click_on_save_makes_one_version(make_project, second):
    versions = Versions(make_project())
    assert versions.save("Bold") == versions.save(second)
    assert len(versions.read()[0]) == 1
