"""A designer words their booklet and gives a colour its look, in a browser."""

import io
import json
import re
import zipfile
from pathlib import Path

from playwright.sync_api import expect
from pypdf import PdfReader

PACK = """pack "Shrines"
  uses: base

card "Well"
  age: 1
  colour: blue
  points 1

colour "sea"

card "Quay"
  age: 1
  colour: sea
  diplomacy

action pray in play_card
  pick card from p.hand
  says "prays"
  move card from p.hand to discard
"""
WAVE = (
    b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4" cy="4" r="4"/></svg>'
)


def upload(tab, label, name, data):
    chooser = tab.page.get_by_label(label).locator("input[type=file]")
    chooser.set_input_files({"name": name, "mimeType": "image/svg+xml", "buffer": data})
    tab.settle()


def download(tab, label):
    with tab.page.expect_download() as started:
        tab.click(label)
    return io.BytesIO(Path(started.value.path()).read_bytes())


def test_prose_icons_and_a_paint_reach_the_files_and_the_downloads(open_editor, tmp_path):
    folder = tmp_path / "shrines"
    folder.mkdir()
    (folder / "pack.wonder").write_text(PACK)
    tab = open_editor("shrines")
    tab.go("Share")
    tab.sees("Saved Objects")
    tab.click("Booklet and icons")
    tab.sees("This rule has no wording")

    box = tab.page.get_by_role("textbox", name="Your own words")
    prose = "# Each turn\nExplains: pray\nOr <b>pray."
    (folder / "booklet.md").write_text("Written elsewhere.")
    box.press_sequentially(prose, delay=10)
    tab.is_saved()
    expect(
        tab.page.frame_locator("iframe[srcdoc*=Shrines]").get_by_text("Or <b>pray.")
    ).to_be_attached()
    expect(tab.page.get_by_text("This rule has no wording")).to_have_count(0)
    assert (folder / "booklet.md").read_text() == prose
    assert (folder / "booklet (changed elsewhere 1).md").read_text() == "Written elsewhere."

    upload(tab, "Your own icons", "broken.svg", b"<svg")
    tab.sees("is not a sound SVG file")
    upload(tab, "Your own icons", "My Wave.svg", WAVE)
    tab.sees('shows "icons/my-wave.svg"')
    assert [path.name for path in (folder / "icons").iterdir()] == ["my-wave.svg"]
    assert "Or <b>pray." in PdfReader(download(tab, "Download the booklet")).pages[0].extract_text()

    tab.click("Download")
    archive = zipfile.ZipFile(download(tab, "Tabletop Simulator"))
    things = json.loads(archive.read("shrines.json"))["ObjectStates"]
    assert {"Rules", "Diplomacy"} <= {thing["Nickname"] for thing in things}
    assert "READ ME.txt" in archive.namelist()
    assert all(
        thing.startswith("file:///") for thing in re.findall(r'URL": "([^"]+)', json.dumps(things))
    )
    tab.sees("Tabletop Simulator will look for the files in")

    tab.go("Author")
    tab.choose("Piece", "sea")
    tab.page.get_by_role("textbox", name="Paint").press_sequentially("navy", delay=80)
    tab.settle()
    upload(tab, "Upload a symbol", "wave.svg", WAVE)
    expect(tab.page.get_by_role("textbox", name="Symbol")).to_have_value("icons/wave.svg")
    tab.load("author")
    looks = 'colour "sea"\n  paint: "navy"\n  symbol: "icons/wave.svg"\n'
    assert (folder / "pack.wonder").read_text() == PACK.replace('colour "sea"\n', looks)
