"""When a draft is saved, and what the Library does to a pack."""

import io
from pathlib import Path

import pytest
from PIL import Image

from wondersmith.dsl.errors import WondersmithError
from wondersmith.dsl.loader import inspect, load
from wondersmith.editor.workspace import catalogue, decks, packs, pictures, pieces
from wondersmith.editor.workspace.completion import completions
from wondersmith.editor.workspace.project import Project

CARD = '# A note.\ncard "Inn"\n  age: 2\n  colour: yellow\n  coins 2\n'
FILE = "pack.wonder"


def retype(project, old, new):
    seen = project.store.text(FILE)
    project.edit(FILE, seen.replace(old, new), seen=seen, label=new)


def titles(project):
    return [piece.title for piece in inspect([project.reference]).pieces]


def test_a_sound_edit_is_saved_and_a_faulty_one_waits(make_project):
    project = make_project(CARD)
    retype(project, "coins 2", "coins 3")
    retype(project, "yellow", "yelow")
    assert "yellow\n  coins 3" in project.file.read_text()
    assert not project.saved().errors
    (problem,) = Project(project.reference).problems(FILE)
    assert (problem.place.line, "'yellow'" in problem.message) == (7, True)


def test_a_pack_with_errors_is_mended_one_error_at_a_time(make_project):
    project = make_project(CARD.replace("yellow", "yelow").replace("coins", "conis"))
    retype(project, "yelow", "yellow")
    assert "yellow\n  conis" in project.file.read_text()


def test_a_faulty_draft_does_not_hold_back_another_file(make_project):
    project = make_project(CARD)
    retype(project, "yellow", "yelow")
    project.append("tests.wonder", 'test "T"\n  then me.coins is 3\n', label="Saved a test")
    assert list(project.store.drafts()) == [FILE]
    assert [scenario.name for scenario in project.saved().scenarios] == ["T"]


def test_a_file_that_is_not_text_is_reported_and_left_alone(make_project):
    project = make_project()
    project.file.write_bytes(b"PK\3\4\0\0")
    assert [error.code for error in project.drafted().errors] == ["not-text"]


@pytest.mark.parametrize("reference", ["base", str(Path(__file__).parents[2] / "cards/base")])
def test_a_built_in_pack_is_read_only_by_name_and_by_path(reference):
    project = Project(reference)
    assert (project.store.read_only, project.reference) == (True, "base")


@pytest.mark.parametrize("uses", ["base-2e, armada", "dice"])
def test_a_new_piece_of_every_kind_is_sound_and_so_saved(make_project, uses):
    project = make_project(uses=uses)
    for kind in [each.name for each in catalogue.kinds(project.drafted())]:
        piece, outcome = pieces.start(project, kind)
        assert (piece.kind.name, piece.pack.name, outcome.state) == (kind, "Mine", "saved")
    assert len(project.store.history) == len(catalogue.kinds(project.drafted()))
    assert (project.drafted().errors, project.store.drafts()) == ([], {})


def test_a_copy_plays_as_its_original_under_a_name_of_its_own(make_project):
    project = make_project()
    for name in ("Altar copy", "Altar copy 2"):
        copy = pieces.copy(project, project.drafted().piece("Altar")).piece
        assert (copy.name, copy["players"], copy["aliases"]) == (name, (3, 5), ())
    assert project.file.read_text().endswith("  points 2\n")


def test_removing_a_piece_of_ones_own_can_be_undone(make_project):
    project = make_project(CARD)
    before = project.file.read_text()
    removal = pieces.remove(project, project.drafted().piece("Inn"))
    assert "Inn" not in titles(project)
    project.undo(removal.step)
    assert project.file.read_text() == before


def test_an_official_card_is_removed_without_its_namesake_and_put_back(make_project):
    project = make_project('change card "Loom"\n  age: 1\n  cost: 1 coin\n')
    pieces.remove(project, catalogue.find(project.drafted(), "card:Loom (age 1)"))
    assert project.file.read_text().endswith('base\n\nremove card "Loom"\n  age: 1\n')
    ((_, removed),) = project.drafted().removals
    pieces.restore(project, removed)
    assert titles(project).count("Loom") == 2


@pytest.mark.parametrize("query", ["Quarry", "kamieniolom", "KAMIENIOŁOM", "pedreira"])
def test_a_base_card_is_found_by_its_polish_and_portuguese_names(query):
    assert [piece.name for piece in catalogue.search(catalogue.listed(load("base")), query)] == [
        "Quarry"
    ]


def test_filters_and_words_narrow_a_search_together():
    found = catalogue.search(catalogue.listed(load("base")), "shield", age=["1"], kind=["card"])
    assert {piece.name for piece in found} == {"Stockade", "Barracks", "Guard Tower"}


def test_the_base_decks_hold_seven_cards_a_player_with_two_guilds_over():
    for deck in decks.decks(load("base")):
        guilds = deck.players + 2 if deck.age == 3 else 0
        assert deck.colours.total() == deck.needed == 7 * deck.players - guilds
        assert list(deck.draws.values()) == ([(guilds, 10)] if guilds else [])


def test_completion_knows_the_packs_own_words(make_project):
    project = make_project(f'{CARD}\neffect feast\n  says "hold a feast"\n  coins 1\n')
    offered = {each.text: each for each in completions(project.drafted())}
    assert offered["feast"] == ("feast", "hold a feast", ("start",))
    assert "free_with:" in offered['"Inn"'].spots
    assert "colour:" in offered["yellow"].spots


def test_a_packs_name_never_becomes_a_path(tmp_path):
    made = [packs.create(tmp_path, '../Ruins: "II"', ["armada"]) for _ in range(2)]
    assert made == [tmp_path / "ruins-ii", tmp_path / "ruins-ii-2"]
    assert load(made[0]).targets[0].name == '../Ruins: "II"'


def test_a_pack_on_two_different_games_is_refused_and_nothing_is_written(tmp_path):
    with pytest.raises(WondersmithError, match="different games"):
        packs.create(tmp_path, "Both", ["base", "dice"])
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["sea-lanes", "sea-lanes.wonder"])
def test_editing_a_pack_that_is_not_there_starts_it(tmp_path, name):
    assert load(packs.prepare(str(tmp_path / name))).targets[0].name == "Sea lanes"


def test_a_packs_details_change_line_by_line(make_project):
    project = make_project(CARD, uses='base  # for now\n  license: "CC0"\n  author: "A"')
    packs.describe(
        project, "Ours", ["base", "armada"], {"licence": "CC0", "author": "", "version": "2"}
    )
    header = 'pack "Ours"\n  uses: base, armada  # for now\n  license: "CC0"\n  version: "2"\n'
    assert project.file.read_text() == f"{header}\n{CARD}"


def test_opening_a_folder_that_holds_no_pack_writes_nothing(tmp_path):
    with pytest.raises(WondersmithError, match="holds no pack"):
        packs.find(str(tmp_path))
    assert list(tmp_path.iterdir()) == []


def png(colour):
    Image.new("RGB", (4, 4), colour).save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def test_a_picture_overwrites_no_other_and_stays_in_the_pack(make_project):
    project = make_project()
    kept = [pictures.keep(project, "../My Ship.PNG", png(c)) for c in ("red", "blue", "red")]
    assert kept == ["pictures/my-ship.png", "pictures/my-ship-2.png", "pictures/my-ship.png"]


@pytest.mark.parametrize("data", [b"Dear Sir,", png("red")[:-30]])
def test_a_file_that_is_no_picture_is_not_kept(make_project, tmp_path, data):
    with pytest.raises(WondersmithError, match=r"'ship\.png' is (not a PNG|damaged)"):
        pictures.keep(make_project(), "ship.png", data)
    assert not (tmp_path / "pictures").exists()
