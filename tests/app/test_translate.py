"""A designer translates their pack beside its faces, in a browser, and prints it."""

from pathlib import Path

from app.harness import FAST
from playwright.sync_api import expect

PACK = """pack "Wells"
  uses: base

card "Cistern"
  age: 1
  colour: blue
  flavour: "Deep and cold."
  coins 4

card "Conduit"
  age: 2
  colour: blue
  points 5
"""


def test_typed_translations_reach_the_file_the_face_and_the_download(open_editor, tmp_path):
    folder = tmp_path / "wells"
    folder.mkdir()
    (folder / "pack.wonder").write_text(PACK)
    po = folder / "translations" / "pl.po"
    tab = open_editor("wells")
    tab.go("Share")
    tab.click("Translate")
    tab.sees("3 missing")
    expect(tab.box("Take n coins n = 2, 3, 4, 22")).to_have_value("Weź {n} monety.")

    tab.type("Deep and cold", "Głęboka i zimna.", FAST, finish=False)
    tab.type("Cistern", "Cysterna", FAST)
    tab.sees("1 missing")
    po.write_text(po.read_text("utf-8").replace("Cysterna", "Zbiornik"), "utf-8")
    tab.type("Conduit", "Kanał", FAST)
    expect(tab.box("Cistern")).to_have_value("Zbiornik")
    for words in ("Głęboka i zimna.", "Zbiornik", "Kanał"):
        assert f'msgstr "{words}"' in po.read_text("utf-8")

    (folder / "pack.wonder").write_text(PACK.replace("cold.", "cold!"))
    tab.reload()
    tab.click("Translate")
    tab.sees("Translated from: Deep and cold.")
    tab.click("It is still right")
    assert 'msgid "Deep and cold!"\nmsgstr "Głęboka i zimna."' in po.read_text("utf-8")

    tab.click("Download")
    tab.choose("The web page is in", "Polish")
    with tab.page.expect_download() as started:
        tab.click("Web page")
    page = Path(started.value.path()).read_text("utf-8")
    assert "Zbiornik" in page and "Weź 4 monety." in page
