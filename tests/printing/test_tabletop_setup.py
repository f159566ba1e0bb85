"""Following the note inside a Tabletop Simulator export puts every file where it is looked for."""

import io
import json
import re
import zipfile
from pathlib import Path

import pytest

import wondersmith
from wondersmith.editor import printing
from wondersmith.editor.cli import main
from wondersmith.editor.printing import Options

TRUCE = 'card "Truce"\n  age: 1\n  colour: blue\n  diplomacy\n'


def addresses(saved):
    return set(re.findall(r'"\w+(?:URL|Url)": "(.*?)"', json.dumps(saved, ensure_ascii=False)))


def test_a_zip_works_when_it_is_unpacked_where_its_note_says(pack, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "Zoë Smith"))
    pack(TRUCE)
    arguments = [tmp_path / "trial", "--format", "tts", "--low-ink", "-o", tmp_path / "out.zip"]
    assert main(["print", *map(str, arguments)]) == 0
    archive = zipfile.ZipFile(tmp_path / "out.zip")
    folder = Path(re.search(r"^ +(/.*)$", archive.read("READ ME.txt").decode(), re.M)[1])
    assert folder.parent.parts[-3:] == ("Tabletop Simulator", "Saves", "Saved Objects")
    archive.extractall(folder)

    saved = json.loads((folder / "trial.json").read_text())
    found = {Path(address.removeprefix("file://")) for address in addresses(saved)}
    assert found == {*folder.glob("*.png"), *folder.glob("*.pdf")}
    assert all("Zoë Smith" in str(path) for path in found), "the game does not decode percent signs"
    things = {thing["Nickname"]: thing for thing in saved["ObjectStates"]}
    assert things["Rules"]["Name"] == "Custom_PDF"
    [token] = things["Diplomacy"]["ContainedObjects"]
    assert (things["Diplomacy"]["Name"], token["Name"]) == ("Infinite_Bag", "Custom_Tile")


@pytest.mark.parametrize(
    ("given", "start"),
    [
        (" https://example.org/a/ ", "https://example.org/a/"),
        ("C:\\Users\\Jo Ann\\pack\\", "file:///C:\\\\Users\\\\Jo Ann\\\\pack\\\\"),
        ("file:///home/jo%20ann/pack", "file:///home/jo ann/pack/"),
    ],
)
def test_the_pictures_may_be_anywhere(pack, given, start):
    export = printing.export(pack(TRUCE), "tts", Options(low_ink=True, base_url=given))
    files = zipfile.ZipFile(io.BytesIO(export.download().data))
    for address in addresses(json.loads(files.read("trial.json"))):
        assert address.startswith(start) and address.removeprefix(start) in files.namelist()
    assert "Copy trial.json into" in files.read("READ ME.txt").decode()


def test_an_address_that_could_lead_nowhere_is_refused(pack):
    with pytest.raises(wondersmith.WondersmithError, match="neither a web address"):
        printing.export(pack(TRUCE), "tts", Options(base_url="example.org/pack"))
