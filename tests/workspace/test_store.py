"""No work is ever lost. A new Store on the same folder stands for a restart, or another tab."""

import json
import os
from contextlib import suppress

import pytest

from wondersmith.dsl.errors import WondersmithError
from wondersmith.editor.workspace.changes import Edit
from wondersmith.editor.workspace.project import Project
from wondersmith.editor.workspace.store import ClashError, Store

NAME = "cards.wonder"
TEXT = 'card "A"\n  age: 1\n  colour: blue\n  points 2\n\ncard "B"\n  age: 2\n  colour: red\n'
MINE = TEXT.replace("points 2", "points 5")
RIVAL = TEXT.replace("points 2", "points 6")


@pytest.fixture
def file(tmp_path):
    (tmp_path / NAME).write_text(TEXT)
    return tmp_path / NAME


@pytest.fixture
def store(file):
    return Store(file.parent)


def edit(store, text, seen=TEXT, label="Edit", joins=None):
    """The number of the step; None after a clash."""
    with suppress(ClashError):
        return store.edit({NAME: Edit(seen, text)}, label, joins=joins)


def undo(store, number):
    Project(str(store.path)).undo(number)


def clashed_texts(store):
    return [clash[NAME].after for clash in store.clashes().values()]


def test_a_draft_survives_a_restart_and_leaves_the_file_alone(store, file):
    edit(store, MINE)
    assert Store(file.parent).text(NAME) == MINE
    assert file.read_text() == TEXT


def test_saving_moves_the_draft_into_the_file(store, file):
    edit(store, MINE)
    store.save(NAME)
    assert (file.read_text(), store.drafts()) == (MINE, {})


def test_a_save_that_fails_keeps_both_the_file_and_the_draft(store, file, monkeypatch):
    edit(store, MINE)

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(WondersmithError, match="No space left"):
        store.save(NAME)
    assert (file.read_text(), store.text(NAME)) == (TEXT, MINE)


def test_a_file_from_notepad_keeps_its_line_ends(store, file):
    file.write_bytes(TEXT.replace("\n", "\r\n").encode("utf-8-sig"))
    edit(store, MINE)
    store.save(NAME)
    assert file.read_bytes() == MINE.replace("\n", "\r\n").encode()


@pytest.mark.parametrize("draft_first", [True, False])
def test_a_change_on_disk_to_other_lines_is_kept(store, file, draft_first):
    steps = [lambda: edit(store, MINE), lambda: file.write_text("# Mine.\n" + TEXT)]
    for step in steps if draft_first else reversed(steps):
        step()
    store.save(NAME)
    assert file.read_text() == "# Mine.\n" + MINE


@pytest.mark.parametrize("draft_first", [True, False])
def test_a_change_on_disk_to_the_same_line_is_never_overwritten(store, file, draft_first):
    steps = [lambda: edit(store, MINE), lambda: file.write_text(RIVAL)]
    for step in steps if draft_first else reversed(steps):
        step()
    store.save(NAME)
    assert file.read_text() == RIVAL
    assert clashed_texts(Store(file.parent)) == [MINE]


def test_a_draft_from_another_tab_is_never_overwritten(store, file):
    edit(Store(file.parent), RIVAL)
    assert not edit(store, MINE)
    assert store.text(NAME) == RIVAL


def test_typing_on_after_a_clash_makes_no_second_clash(store, file):
    file.write_text(RIVAL)
    edit(store, MINE)
    edit(store, later := MINE.replace("points 5", "points 55"), seen=MINE)
    assert clashed_texts(store) == [later]


@pytest.mark.parametrize(("keep_mine", "kept", "lost"), [(True, MINE, RIVAL), (False, RIVAL, MINE)])
def test_the_loser_of_a_clash_can_be_had_back(store, file, keep_mine, kept, lost):
    file.write_text(RIVAL)
    edit(store, MINE)
    ((number, clash),) = store.clashes().items()
    store.settle(number, dict.fromkeys(store.conflicts(clash), keep_mine))
    assert (store.text(NAME), store.clashes()) == (kept, {})
    undo(store, store.history.newest())
    assert store.text(NAME) == lost


def test_a_deleted_file_comes_back(store, file):
    step = edit(store, None)
    store.save(NAME)
    assert store.names() == []
    undo(store, step)
    assert file.read_text() == TEXT


def test_a_discarded_draft_comes_back(store):
    edit(store, MINE)
    store.discard(NAME)
    assert store.text(NAME) == TEXT
    undo(store, store.history.newest())
    assert store.text(NAME) == MINE


def test_undoing_an_old_change_keeps_later_ones(store):
    edit(store, MINE, label="First")
    edit(store, "# Note.\n" + MINE, seen=MINE, label="Second")
    undo(store, 1)
    assert store.text(NAME) == "# Note.\n" + TEXT


def test_typing_is_one_step_but_wiping_the_text_is_another(store):
    longer, longest = TEXT + "# a\n", TEXT + "# ab\n"
    for seen, text in [(TEXT, longer), (longer, longest), (longest, "")]:
        edit(store, text, seen, joins=store.history.newest())
    steps = [step.files[NAME] for step in store.history.steps().values()]
    assert steps == [(longest, ""), (TEXT, longest)]


@pytest.mark.parametrize("name", ["../x.wonder", ".wondersmith/x.wonder", "x.py", "link/x.wonder"])
def test_nothing_is_written_outside_the_packs_own_files(tmp_path, name):
    (tmp_path / "pack").mkdir()
    (tmp_path / "pack/link").symlink_to(tmp_path)
    with pytest.raises(WondersmithError, match="cannot be a file of this pack"):
        Store(tmp_path / "pack").edit({name: Edit(None, "x")}, "")


@pytest.mark.parametrize("link", [".wondersmith", ".wondersmith/history"])
def test_no_link_leads_the_editors_own_files_out_of_the_pack(tmp_path, link):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (path := tmp_path / "pack" / link).parent.mkdir(parents=True)
    path.symlink_to(elsewhere)
    with pytest.raises(WondersmithError, match="behind a link"):
        edit(Store(tmp_path / "pack"), MINE, seen="")
    assert list(elsewhere.iterdir()) == []


def test_a_read_only_pack_refuses_edits(file):
    with pytest.raises(WondersmithError, match="read-only"):
        edit(Store(file.parent, read_only=True), MINE)
    assert list(file.parent.iterdir()) == [file]


def test_packs_of_one_file_share_no_drafts_with_their_neighbours(file):
    edit(Store(file), MINE)
    assert Store(file).text(NAME) == MINE
    assert Store(file.with_name("other.wonder")).drafts() == {}


def put_draft(file, content):
    path = file.parent / ".wondersmith/drafts/1.draft"
    path.parent.mkdir(parents=True)
    path.write_text(content)
    return path


@pytest.mark.parametrize("version", [{}, {"format": 1}])
def test_a_draft_of_format_1_opens(store, file, version):
    put_draft(file, json.dumps({**version, "file": NAME, "text": MINE, "base": TEXT}))
    assert store.text(NAME) == MINE


@pytest.mark.parametrize(
    ("content", "code"),
    [('{"format": 2}', "format"), ('{"file": ', "damaged"), ("[]", "damaged")],
)
def test_a_draft_that_cannot_be_read_is_reported_and_left_as_it_is(store, file, content, code):
    path = put_draft(file, content)
    edit(store, MINE)
    assert [fault.code for fault in store.faults()] == [code]
    assert path.read_text() == content
