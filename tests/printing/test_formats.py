"""Pictures, Tabletop Simulator's files and the web page."""

import io
import json
import re
import xml.etree.ElementTree as ET
import zipfile
from html.parser import HTMLParser

import pytest
from PIL import Image
from pypdf import PdfReader

from wondersmith.editor import printing
from wondersmith.editor.printing import Options

AWKWARD = ["../../up", "<b>&amp;</b>", "[b]#image(x)$", "CON", "???", "Złoże", "x" * 300]


def cards(names, colour="blue"):
    return "".join(f'card "{name}"\n  age: 1\n  colour: {colour}\n  points 1\n' for name in names)


@pytest.fixture
def awkward(pack):
    return pack(cards(AWKWARD), name="</title><script>a/b")


def test_two_cards_of_one_name_get_a_file_each(base):
    looms = printing.named(base, printing.pieces(base), ["loom"])
    files = printing.export(base, "svg", pieces=looms).files
    assert list(files) == ["card-i-loom.svg", "card-ii-loom.svg"]


@pytest.mark.parametrize(("bleed", "size"), [(False, (65, 100)), (True, (71, 106))])
def test_pictures_are_at_true_size(harbour, bleed, size):
    options, pieces = Options(bleed=bleed, dpi=254), [harbour.piece("Sea Wall")]
    [svg] = printing.export(harbour, "svg", options, pieces).files.values()
    assert [ET.fromstring(svg).get(side) for side in ("width", "height")] == [
        f"{n}mm" for n in size
    ]
    [png] = printing.export(harbour, "png", options, pieces).files.values()
    image = Image.open(io.BytesIO(png)).convert("RGB")
    assert (image.size, image.info["dpi"]) == ((size[0] * 10, size[1] * 10), (254, 254))
    red, green, blue = image.getpixel((1, 1))
    assert red > 2 * max(green, blue), "a red card is red to its very corner"


def test_a_name_never_becomes_a_path_or_markup_in_pictures(awkward):
    export = printing.export(awkward, "svg")
    assert all(re.fullmatch(r"[\w-]{1,70}\.svg", name) for name in export.files)
    titles = [ET.fromstring(svg).findtext("{*}title").lower() for svg in export.files.values()]
    assert titles == [name.lower() for name in AWKWARD]
    name, data, _ = export.download()
    assert name == "title-script-a-b-svg.zip"
    assert zipfile.ZipFile(io.BytesIO(data)).namelist() == list(export.files)


def test_a_name_never_becomes_markup_in_the_pdf(awkward):
    [page] = PdfReader(io.BytesIO(printing.export(awkward).download().data)).pages
    assert "<b>&amp;</b>" in page.extract_text()
    assert "#image(x)$" in page.extract_text().lower()


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], []
        self.feed(html.decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text.append(data)


def test_a_name_never_becomes_markup_in_the_gallery(awkward):
    page = Page(printing.export(awkward, "html").download().data)
    assert not {"script", "b"} & set(page.tags)
    assert {"</title><script>a/b", "<b>&amp;</b>"} <= set(page.text)


def test_the_gallery_stands_alone_and_credits_its_author(pack):
    about = '  author: "Ada"\n  licence: "CC BY 4.0"\n  credits: "Art by Bo"\n'
    page = Page(printing.export(pack(about + cards(["Well", "Font"])), "html").download().data)
    assert {"Trial", "1.2", "Ada", "CC BY 4.0", "Art by Bo", "Well", "1 point."} <= set(page.text)
    assert page.tags.count("figure") == 2
    assert ("name", "viewport") in page.attributes
    ids = [value for name, value in page.attributes if name == "id"]
    links = {value for name, value in page.attributes if name in ("href", "src")}
    assert len(ids) == len(set(ids))
    assert links <= {f"#{each}" for each in ids}


def test_the_gallery_names_chains_and_what_to_take_out(harbour):
    page = Page(printing.export(harbour, "html").download().data)
    assert {"Free with Fish Market or Tavern.", "Play without Pawnshop."} <= set(page.text)


def test_tabletop_simulator_finds_each_card_in_its_slot(pack):
    names = [f"Card {number}" for number in range(22)]
    program = pack(cards(names) + cards(["[b]Red"], "red"))
    options = Options(low_ink=True, base_url="https://example.org/my pack/")
    files = printing.export(program, "tts", options).files
    [deck] = json.loads(files["trial.json"])["ObjectStates"]
    assert [card["Nickname"] for card in deck["ContainedObjects"]] == [*names, "(b)Red"]
    assert deck["DeckIDs"] == [card["CardID"] for card in deck["ContainedObjects"]]
    assert deck["DeckIDs"] == [*range(100, 121), 200, 201]

    def picture(address):
        return Image.open(io.BytesIO(files[address.removeprefix("https://example.org/my pack/")]))

    for sheet in deck["CustomDeck"].values():
        assert 2 <= sheet["NumWidth"] <= 10 and 2 <= sheet["NumHeight"] <= 7
        assert sheet["BackIsHidden"]
        assert picture(sheet["BackURL"]).size == (585, 900)
        size = picture(sheet["FaceURL"]).size
        assert size == (sheet["NumWidth"] * 585, sheet["NumHeight"] * 900)
        assert max(size) <= 4096
    second = picture(deck["CustomDeck"]["2"]["FaceURL"]).convert("RGB")
    (red, _, blue), (next_red, _, next_blue) = (second.getpixel((x, 9)) for x in (300, 900))
    assert blue > red and next_red > next_blue


def test_tabletop_simulator_gets_single_cards_boards_and_dice(harbour, dice):
    def things(program, pieces):
        export = printing.export(program, "tts", Options(low_ink=True), pieces)
        assert [warning.code for warning in export.warnings] == ["base-url"]
        return json.loads(next(iter(export.files.values())))["ObjectStates"]

    card, board = things(harbour, [harbour.piece("Sea Wall"), harbour.piece("Petra A")])
    assert (card["Name"], board["Name"]) == ("Card", "Custom_Tile")
    assert [die["Name"] for die in things(dice, [dice.piece("red", "die")])] == ["Custom_Dice"]
