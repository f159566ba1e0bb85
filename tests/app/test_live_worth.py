"""The worth beside the face in Author, and the official worths in the Library."""

import re

from app.harness import FAST
from playwright.sync_api import expect

PACK = (
    'pack "Mine"\n  uses: base\n\n'
    'card "Arch"\n  age: 3\n  colour: blue\n  cost: 2 clay + cloth\n  points 6\n\n'
    'card "Wish"\n  age: 1\n  colour: blue\n  text: "Swap two cards."\n'
)
# Every figure that is visible at any time, with the face that stands beside it.
WATCH = """() => {
  window.seen = new Set();
  (function look() {
    const verdict = document.querySelector(".live-worth .verdict");
    const face = document.querySelector("img.face.large");
    if (verdict?.checkVisibility({ visibilityProperty: true }) && face)
      window.seen.add(`${face.alt} / ${verdict.textContent}`);
    requestAnimationFrame(look);
  })();
}"""


def test_the_worth_follows_the_text_and_disturbs_no_typing(open_editor, tmp_path):
    (file := tmp_path / "mine.wonder").write_text(PACK)
    tab = open_editor("mine.wonder")
    tab.go("Author")
    worth = tab.page.locator(".live-worth")
    verdict = worth.locator(".verdict")
    expect(verdict).to_have_text("fair")
    expect(worth).to_contain_text(re.compile(r"between \w[\w ]* and|of its peers"))

    tab.page.evaluate(WATCH)
    tab.type("Points", "25", FAST, finish=False)
    expect(verdict).to_have_text("too strong")
    expect(tab.box("Points")).to_be_focused()
    beside = [each for each in tab.page.evaluate("[...window.seen]") if "25" in each]
    assert beside and not any("fair" in each for each in beside)
    assert "points 25" in file.read_text()

    file.write_text(PACK.replace("points 6", "points 0"))
    expect(verdict).to_have_text("too weak")
    tab.reload()
    expect(verdict).to_have_text("too weak")
    tab.choose("Piece", "Wish")
    expect(worth).to_contain_text("Not simulated")


def test_the_library_ranks_the_official_pieces(open_app):
    app = open_app("base")
    app.button_group("library-view").set_value("Worths").run()
    tables = [each.proto.body for each in app.get("html") if "intervals" in each.proto.body]
    (third,) = (each for each in tables if "Cards of age 3" in each)
    # Of two blue cards, the one with 8 points is worth more than the one with 5.
    assert third.index("Palace") < third.index("Gardens")
