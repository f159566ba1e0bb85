"""`wondersmith print`, as a designer runs it."""

import json
from pathlib import Path

import pytest

from wondersmith.editor.cli import main

PACK = """pack "Wells"
  uses: base
  version: 1

card "Well"
  age: 1
  colour: blue
  points 1

card "Cistern"
  age: 2
  colour: yellow
  coins 2
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("wells.wonder").write_text(PACK)


@pytest.fixture
def run(capsys):
    def run(*arguments):
        status = main(["print", "wells.wonder", *arguments])
        return status, *capsys.readouterr()

    return run


def on_disk():
    return sorted(path.as_posix() for path in Path().rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("arguments", "file", "start"),
    [
        (["-o", "my cards/żółte.pdf"], "my cards/żółte.pdf", b"%PDF"),
        (["-o", "cards", "--format", "pdf", "--paper", "Letter"], "cards", b"%PDF"),
        (["-o", "."], "wells.pdf", b"%PDF"),
        (["-o", "page.HTML"], "page.HTML", b"<!doctype html>"),
        (["-o", "all.zip", "--format", "svg"], "all.zip", b"PK"),
        (["-o", "well.png", "--only", "well", "--dpi", "50"], "well.png", b"\x89PNG"),
        (["-o", "out", "--format", "svg", "--only", "Age II"], "out/card-ii-cistern.svg", b"<svg"),
    ],
)
def test_output_goes_where_it_is_asked(run, arguments, file, start):
    assert run(*arguments)[0] == 0
    assert on_disk() == sorted([file, "wells.wonder"])
    assert Path(file).read_bytes().startswith(start)


def test_tabletop_simulator_is_pointed_at_the_files(run):
    run("-o", "tts", "--format", "tts", "--only", "Well", "--low-ink")
    [card] = json.loads(Path("tts/wells.json").read_text())["ObjectStates"]
    [sheet] = Path("tts").resolve().glob("sheet-*")
    assert card["CustomDeck"]["1"]["FaceURL"] == f"file://{sheet}"


def test_only_what_changed_since_an_earlier_version(run):
    Path("old.wonder").write_text(PACK)
    Path("wells.wonder").write_text(PACK.replace("version: 1", "version: 2"))
    status, out, _ = run("-o", "new.pdf", "--since", "old.wonder")
    assert (status, "No face has changed" in out, Path("new.pdf").exists()) == (0, True, False)

    # The Well's own text is the same, but its face now shows the chain.
    Path("wells.wonder").write_text(
        PACK + 'card "Spa"\n  age: 2\n  colour: blue\n  free_with: "Well"\n'
    )
    _, out, _ = run("-o", "new.pdf", "--since", "old.wonder", "--json")
    assert json.loads(out) == {"pieces": ["Well", "Spa"], "files": ["new.pdf"]}


def test_a_warning_goes_to_standard_error_and_printing_goes_on(run):
    Path("wells.wonder").write_text(PACK + '  flavour: "井"\n', "utf-8")
    status, out, err = run("-o", "cards.pdf")
    assert (status, out) == (0, "Drew 2 pieces in cards.pdf\n")
    assert "wells.wonder:10" in err and "U+4E95" in err


@pytest.mark.parametrize(
    ("extra", "arguments", "status", "message"),
    [
        ("", ["-o", "wells.wonder"], 1, "holds a pack"),
        ("", ["-o", "a.pdf", "--format", "png"], 1, "not a place for PNG"),
        ("", ["-o", "a.svg"], 1, "Name a folder"),
        ("", ["-o", "wells.wonder/a.pdf"], 1, "cannot be written"),
        ("", ["-o", "a.pdf", "--only", "Cistren"], 1, "Did you mean 'Cistern'?"),
        ("", ["-o", "a.pdf", "--board", "20x10"], 1, "180 to 400 mm"),
        ("", ["-o", "a.pdf", "--board", "big"], 2, "250x110"),
        ("", ["-o", "a.pdf", "--format", "doc"], 2, "doc"),
        ('  picture: "../a.png"\n', ["-o", "out", "--format", "svg"], 1, "wells.wonder:14"),
        ("  pionts 2\n", ["-o", "a.pdf"], 1, "Did you mean 'points'?"),
    ],
)
def test_a_fault_is_named_and_nothing_is_written(run, extra, arguments, status, message):
    Path("wells.wonder").write_text(PACK + extra)
    result, out, err = run(*arguments)
    assert (result, out) == (status, "")
    assert message in err
    assert on_disk() == ["wells.wonder"]
    assert Path("wells.wonder").read_text() == PACK + extra


def test_another_sort_of_file_is_not_overwritten(run):
    Path("notes.txt").write_text("mine")
    assert run("-o", "notes.txt")[0] == 1
    assert Path("notes.txt").read_text() == "mine"
