"""The Share page, in a browser."""

import io
import zipfile
from pathlib import Path

import pytest
from app.harness import FAST
from playwright.sync_api import expect
from pypdf import PdfReader

SAMPLES = Path(__file__).parent.parent / "samples"
MINE = '# Keep this remark.\npack "Harbour"\n  uses: base\n  version: 1.2\n'


def upload(tab, name, data):
    chooser = tab.page.locator("input[type=file]").first
    chooser.set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})


def download(tab, label):
    with tab.page.expect_download() as started:
        tab.click(label)
    return started.value.suggested_filename, Path(started.value.path()).read_bytes()


def test_import_a_sheet_download_the_pdf_and_open_the_zip(open_editor, tmp_path):
    file = tmp_path / "mine" / "pack.wonder"
    file.parent.mkdir()
    file.write_text(MINE)
    sheet = (SAMPLES / "harbour.csv").read_bytes()
    tab = open_editor("mine")
    tab.go("Share")
    tab.click("Import a spreadsheet")

    upload(tab, "typo.csv", sheet.replace(b"2 stone + clay", b"1.5 stone <clay>"))
    faulty = tab.page.locator(".sheet td.error")
    expect(faulty).to_have_count(1)
    expect(faulty).to_contain_text("1.5 stone <clay>")
    tab.sees("Row 5, column E (cost)")
    expect(tab.page.get_by_role("button", name="Import", exact=True)).to_be_disabled()

    upload(tab, "harbour.csv", sheet)
    tab.sees("5 added")
    expect(tab.page.locator("img.face")).to_have_count(5)
    assert file.read_text() == MINE
    tab.click("Import")
    tab.sees("Imported harbour.csv")
    assert file.read_text().startswith(MINE + '\ncard "Fish Market"\n  age: 1\n')

    tab.click("Download")
    tab.click("Letter")
    name, data = download(tab, "Download the PDF")
    assert name == "harbour-1-2.pdf"
    pages = PdfReader(io.BytesIO(data)).pages
    assert sorted(map(float, pages[0].mediabox[2:])) == pytest.approx([612, 792], abs=0.1)
    text = "".join(page.extract_text() for page in pages).casefold()
    # Toll Gate has two copies, and is named on both copies of Fish Market.
    assert (text.count("toll gate"), text.count("sea wall")) == (2 + 2, 1)

    name, data = download(tab, "Zip")
    assert zipfile.ZipFile(io.BytesIO(data)).namelist() == ["Harbour/pack.wonder"]
    tab.click("Open a friend's pack")
    upload(tab, name, data)
    tab.click("Open Harbour")
    tab.sees("In this pack")
    assert (tmp_path / "Harbour" / "pack.wonder").read_text() == file.read_text()


def choose_by_keys(tab, label, option):
    tab.page.get_by_role("combobox", name=label).click()
    tab.page.keyboard.type(option, delay=FAST)
    expect(tab.page.get_by_role("option").first).to_have_text(option)
    tab.page.keyboard.press("Enter")
    tab.settle()


def test_a_french_sheet_with_letter_costs_is_asked_about_once(open_editor, tmp_path):
    file = tmp_path / "mine" / "pack.wonder"
    file.parent.mkdir()
    file.write_text(before := MINE + '\ncard "Well"\n  age: 1\n  colour: blue\n  points 1\n')
    sheet = "Nom;Âge;Couleur;Coût;Points\nFour;1;bleu;BBP;3\nTour;2;rouge;P;1\nArena;3;bleu;B;5\n"
    tab = open_editor("mine")
    tab.go("Share")
    tab.click("Import a spreadsheet")
    upload(tab, "cartes.csv", sheet.encode())
    tab.sees("3 questions")
    tab.sees("BBP · P · B")
    for heading, meaning in {"Nom": "name", "Couleur": "colour", "Coût": "cost"}.items():
        choose_by_keys(tab, f"Column “{heading}”", meaning)
    tab.sees("4 questions")
    choose_by_keys(tab, "Colour “bleu”", "blue")
    faces = tab.page.locator("img.face")
    expect(faces).to_have_count(2)
    uncosted = faces.first.get_attribute("src")

    # The answers so far outlast a reload, and an edit from elsewhere is kept.
    file.write_text(before := before.replace("points 1", "points 2"))
    tab.reload()
    tab.click("Import a spreadsheet")
    upload(tab, "cartes.csv", sheet.encode())
    tab.sees("3 questions")
    choose_by_keys(tab, "Resource “B”", "wood")
    choose_by_keys(tab, "Resource “P”", "stone")
    expect(faces.first).not_to_have_attribute("src", uncosted)
    choose_by_keys(tab, "Colour “rouge”", "red")
    tab.sees("Replaces the official Arena")
    tab.type("Keep the official Arena and call yours", "Arène", FAST)
    tab.sees("3 added")
    assert file.read_text() == before
    tab.click("Import")
    tab.sees("Imported cartes.csv")
    assert file.read_text("utf-8") == before + (
        '\ncard "Four"\n  age: 1\n  colour: blue\n  cost: 2 wood + stone\n  points 3\n'
        '\ncard "Tour"\n  age: 2\n  colour: red\n  cost: stone\n  points 1\n'
        '\ncard "Arène"\n  age: 3\n  colour: blue\n  cost: wood\n  points 5\n'
    )
    assert 'B = "wood"' in file.with_name("import-map.toml").read_text("utf-8")

    upload(tab, "cartes.csv", sheet.replace("P;1", "PP;1").encode())
    tab.sees("1 changed, 2 unchanged")
    tab.sees("7 answers from earlier imports")


def test_a_built_in_pack_takes_no_import(open_app):
    app = open_app("teams", "share")
    assert "There is no piece to print." in [each.value for each in app.caption]
    app.session_state["share-view"] = "Import a spreadsheet"
    assert "built in" in app.run().info[0].value
