"""A designer's own icons, paints, symbols and backs."""

import base64
import io
import itertools
import re

import pytest
from PIL import Image

from wondersmith.editor import printing
from wondersmith.editor.printing import icon_files, palette, reading
from wondersmith.editor.printing.formats.render import to_png

SVG = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" {}</svg>'
DISC = 'viewBox="0 0 10 10"><circle cx="5" cy="5" r="5" fill="#00ff00"/>'
WORD = 'effect toll(n: amount)\n  says "toll {{n}}"\n  shows "{}"\n  coins n\n'
GATE = 'card "Gate"\n  age: 1\n  colour: blue\n  toll 1\n'


def card(name, colour):
    return f'card "{name}"\n  age: 1\n  colour: {colour}\n  points 1\n'


def pixel(drawn, x, y):
    """The colour so many millimetres from the top left."""
    return Image.open(io.BytesIO(to_png(drawn.svg, 50.8))).convert("RGB").getpixel((2 * x, 2 * y))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "trial" / "icons").mkdir(parents=True)
    return tmp_path / "trial"


@pytest.mark.parametrize("name", ["icons/toll.svg", "icons/toll.PNG", "icons/my toll.png"])
def test_an_icon_is_a_file_of_the_pack(pack, folder, name):
    if name.endswith("svg"):
        (folder / name).write_text(SVG.format(DISC))
    else:
        Image.new("RGB", (30, 30), "#00ff00").save(folder / name)
    program = pack(WORD.format(name) + GATE)
    face = printing.draw(program, program.piece("Gate"))
    assert (face.warnings, pixel(face, 32, 10)) == ((), (0, 255, 0))


def test_nothing_of_a_strangers_svg_is_kept_but_its_own_pixels(pack, folder, monkeypatch):
    monkeypatch.chdir(folder)
    Image.new("RGB", (9, 9), "red").save(folder / "private.png")
    links = ("private.png", folder / "private.png", (folder / "private.png").as_uri())
    links += ("#/../private.png", "data:image/png;/../../private.png")
    (folder / "a.svg").write_text(
        SVG.format(
            f'onload="alert(1)" {DISC}<script>alert(2)</script>'
            + "".join(f'<image xlink:href="{link}" width="10" height="10"/>' for link in links)
            + '<style>@import "theme.css";</style>'
        )
    )
    program = pack(WORD.format("a.svg") + GATE)
    page = printing.export(program, "html").download().data.decode()
    assert not re.search("alert|private|theme.css", page)
    [icon] = re.findall(r"data:image/png;base64,([^\"]+)", page)
    image = Image.open(io.BytesIO(base64.b64decode(icon))).convert("RGB")
    assert image.getpixel((image.width // 2, image.height // 2)) == (0, 255, 0)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "not in the pack's folder"),
        ("words", "not a sound SVG"),
        ('<!DOCTYPE svg [<!ENTITY e SYSTEM "pack.wonder">]><svg>&e;</svg>', "not a sound SVG"),
        (SVG.format('viewBox="0 0 9 9">'), "is blank"),
        ("<html/>", "cannot be drawn"),
        (SVG.format(DISC + " " * 1_000_000), "limit of 1 MB"),
    ],
    ids=range(6),
)
def test_a_faulty_icon_is_named_and_the_sentence_stands_in(pack, folder, content, cause):
    if content:
        (folder / "a.svg").write_text(content)
    program = pack(WORD.format("a.svg") + GATE)
    face = printing.draw(program, program.piece("Gate"))
    [warning] = face.warnings
    assert cause in warning.message and "'a.svg'" in warning.message
    assert (warning.severity, warning.place.line, face.text) == ("warning", 4, "Toll 1.")


def test_an_svg_that_takes_too_long_is_given_up(monkeypatch):
    monkeypatch.setattr(icon_files, "MOST_SECONDS", 0)
    with pytest.raises(Exception, match="seconds to draw"):
        icon_files.icon_from("a.svg", SVG.format(DISC).encode())


def test_a_colour_and_a_deck_look_as_their_designer_says(pack, folder):
    Image.new("RGB", (65, 100), "#0000ff").save(folder / "back.png")
    program = pack(
        'colour "sea"\n  paint: "#123456"\n  symbol: "anchor"\n  back: "olive"\n'
        'deck "Gods"\n  draft: 0\n  paint: "Red"\n  symbol: "bolt"\n  back: "back.png"\n'
        'deck_card "Zeus"\n  deck: gods\n  points 1\n' + card("Quay", "sea")
    )
    quay, zeus = program.piece("Quay"), program.piece("Zeus")
    assert printing.colour("sea", program) == "#123456"
    assert printing.colour("gods", program) == printing.colour("red")
    assert 'href="#anchor"' in printing.draw(program, quay).svg
    assert 'href="#mark-bolt"' in printing.draw(program, zeus).svg
    assert pixel(printing.draw_back(program, zeus), 9, 9) == pytest.approx((0, 0, 255), abs=2)
    red, green, blue = pixel(printing.draw_back(program, quay), 9, 30)
    assert abs(red - green) < 12 and blue < green / 2, "olive"


def test_colours_and_decks_that_are_left_to_us_never_look_alike(pack):
    names = ["navy", "darkblue", "mediumblue", "teal", "darkcyan", *(f"c{n}" for n in range(84))]
    decks = "".join(f'deck "d{n}"\n  draft: 0\n' for n in range(4))
    program = pack("".join(f'colour "{name}"\n' for name in names) + decks)
    words = [*program.kind("colour").pieces, *program.kind("deck").pieces]
    hues = [reading.read(program, word).hue for word in words]
    assert len({hue.mark for hue in hues}) == len(words) == 100
    for one, other in itertools.combinations(hues, 2):
        assert palette.distance(one.main, other.main) >= palette.ALIKE


def test_a_look_that_is_not_understood_warns_at_its_line(pack):
    program = pack('colour "sea"\n  paint: "wet"\n  symbol: "ancor"\n' + card("Quay", "sea"))
    paint, symbol = printing.draw(program, program.piece("Quay")).warnings
    assert (paint.place.line, symbol.place.line) == (5, 6)
    assert "Did you mean 'anchor'?" in symbol.message


def test_a_new_paint_changes_the_cards_that_show_it(pack):
    cards = card("Quay", "sea") + card("Well", "blue") + card("Guild", "purple")
    cards += "  points 1 per sea\n"
    old = pack('colour "sea"\n  paint: "navy"\n' + cards, folder="old")
    new = pack('colour "sea"\n  paint: "aqua"\n' + cards)
    changed = printing.changed_since(new, printing.pieces(new), old)
    assert [piece.name for piece in changed] == ["Quay", "Guild"]


def test_a_colour_is_shown_as_a_card_of_that_colour(pack):
    program = pack('colour "Black"\n')
    face = printing.draw(program, program.piece("Black", "colour"))
    assert "Row" not in face.text
    assert max(pixel(face, 5, 5)) < 90
