"""`wondersmith import` and `export`."""

import json
import shutil
from pathlib import Path

import pytest

from wondersmith.editor.cli import main

SAMPLES = Path(__file__).parent.parent / "samples"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WONDERSMITH_DEBUG", "1")
    return lambda line: (main(line.split()), *capsys.readouterr())


def test_export_edit_and_import(run, toy):
    pack, sheet = Path("harbour.wonder"), Path("cards.csv")
    before = 'pack "Harbour"\n  uses: toy\n\n# Mine.\ncard "Well"\n  age: 1\n\n'
    pack.write_text(before := before + 'change card "Altar"\n  points 9\n')
    assert run("export harbour.wonder -o cards.csv")[0] == 0
    sheet.write_text(sheet.read_text().replace("points 9", "points 10"))

    status, _, error = run("export harbour.wonder -o cards.csv")
    assert (status, "--force" in error, "points 10" in sheet.read_text()) == (1, True, True)

    said = "Changed change of card 'Altar': effects: points 9 → points 10\n"
    assert run("import cards.csv -o harbour.wonder --dry-run")[1].startswith(said + "Would write")
    assert pack.read_text() == before
    assert run("import cards.csv -o harbour.wonder")[1] == (
        said + "Wrote harbour.wonder: 1 changed, 1 unchanged\n"
    )
    assert pack.read_text() == before.replace("points 9", "points 10")


@pytest.mark.parametrize("output", ["mine.wonder", "mine", "mine/pack.wonder"])
def test_one_s_own_pack_that_is_used_needs_no_flag(run, toy, output):
    pack = Path("mine/pack.wonder" if output == "mine" else output)
    pack.parent.mkdir(exist_ok=True)
    pack.write_text('pack "Mine"\n  uses: "Toy"\n')
    toy.rename("first game.wonder")
    Path("cards.csv").write_text("name,age,free_with\nWell,1,Altar\n")
    assert run(f"import cards.csv -o {output}")[0] == 0
    assert pack.read_text().endswith('free_with: "Altar"\n')


def test_a_map_is_given_once_and_kept_with_the_pack(run):
    Path("a.csv").write_text("Nom,age,colour,cost,effect\nFour,1,blue,WW,It glows at night.\n")
    Path("map.toml").write_text('[headings]\nNom = "name"\n[resource]\nW = "wood"\n')
    status, output, _ = run("import a.csv -o mine.wonder --json")
    assert (status, [each["text"] for each in json.loads(output)["questions"]]) == (1, ["Nom"])
    assert run("import a.csv -o mine.wonder --map map.toml --as-text")[0] == 0
    assert Path("mine.wonder").read_text().endswith('2 wood\n  text: "It glows at night."\n')
    Path("map.toml").unlink()
    assert run("import a.csv -o mine.wonder")[:2] == (
        0,
        "Nothing changes in mine.wonder: 1 unchanged\n",
    )


def test_force_starts_the_file_afresh(run, toy):
    Path("cards.csv").write_text("name,age\nWell,1\n")
    (pack := Path("mine.wonder")).write_text("# Old work.\n")
    assert run("import cards.csv -o mine.wonder --uses toy.wonder --force")[0] == 0
    assert pack.read_text() == 'pack "Mine"\n  uses: "Toy"\n\ncard "Well"\n  age: 1\n'


def test_a_faulty_sheet_leaves_no_file(run, toy):
    Path("cards.csv").write_text("name,age,colour\nWell,1,bleu\n")
    status, output, _ = run("import cards.csv -o new/mine.wonder --uses toy.wonder --json")
    [found] = json.loads(output)["diagnostics"]
    assert (status, found["file"], found["line"], found["column"]) == (1, "cards.csv", 2, 3)
    assert not Path("new").exists()


@pytest.mark.parametrize("output", ["mine", "mine/cards.wonder"])
def test_a_folder_is_updated_where_each_piece_stands(run, output):
    Path("mine").mkdir()
    Path("mine/pack.wonder").write_text('pack "Mine"\n  uses: armada\n')
    (cards := Path("mine/cards.wonder")).write_text('island "Key"\n  level: 1\n')
    Path("islands.tsv").write_text("name\tlevel\nKey\t2\nReef\t3\n")
    assert run(f"import islands.tsv -o {output}")[0] == 0
    assert cards.read_text() == 'island "Key"\n  level: 2\n\nisland "Reef"\n  level: 3\n'


def test_a_file_of_another_sort_is_not_overwritten(run):
    Path("cards.csv").write_text("name,age,colour\nWell,1,blue\n")
    (notes := Path("notes.wonder")).write_text("Dear diary: (\n")
    assert run("import cards.csv -o notes.wonder")[0] == 1
    assert run("import cards.csv -o cards.csv --force")[0] == 1
    assert notes.read_text() == "Dear diary: (\n"
    assert Path("cards.csv").read_text().startswith("name")


def test_a_zip_is_a_pack(run):
    shutil.copy(SAMPLES / "harbour.wonder", ".")
    assert run("export harbour.wonder -o harbour.zip")[0] == 0
    game = run("play harbour.wonder --seed 3 --json")[1]
    assert run("play harbour.zip --seed 3 --json --record game.json")[:2] == (0, game)
    assert run("replay game.json --json")[:2] == (0, game)
