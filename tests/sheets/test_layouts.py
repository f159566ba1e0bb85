"""The layouts in which people keep lists of 7 Wonders cards."""

import csv
import io
import json
import zipfile
from collections import Counter
from xml.sax.saxutils import escape

import openpyxl
import pytest

from wondersmith.dsl.documents.pieces import to_document
from wondersmith.dsl.loader import load
from wondersmith.editor import sheets


def kiln(headings, cells):
    return f"name,age,colour,{headings}\nKiln,1,blue,{cells}\n"


def lines(plan, title="Kiln"):
    """What a piece has beside its name, Age and colour."""
    assert plan.errors == []
    document = to_document(plan.program.piece(title))
    return {k: v for k, v in document.items() if k not in ("kind", "name", "age", "colour")}


@pytest.mark.parametrize(
    ("headings", "cells", "expected"),
    [
        ("coins,wood,stone,points", "2,1,,4", {"cost": "2 coins + wood", "effects": ["points 4"]}),
        ("Cost wood,Brick cost,Cost (gold)", "2,x,0", {"cost": "2 wood + clay"}),
        ("cost,coins", "wood,3", {"cost": "wood", "effects": ["coins 3"]}),
        ("cost,wood,ore", "stone,2,", {"cost": "stone", "effects": ["produce 2 wood"]}),
        ("Cost coins,coins", "1,5", {"cost": "1 coin", "effects": ["coins 5"]}),
        ("coins,ore,VP,coins", "1,1,,5", {"cost": "1 coin + ore", "effects": ["coins 5"]}),
        (
            "Produces loom,gear,Military",
            "1,1,2",
            {"effects": ["produce cloth", "science gear", "shields 2"]},
        ),
        ("3 players,4 players,5 players,6 players,7 players", "0,0,1,1,2", {"players": [5, 7]}),
        ("3p,4p,5p,6p,7p", "1,1,3,3,3", {"players": [3, 5, 5]}),
        ("3+,4+,5+,6+,7+", "1,,1,,", {"players": [3, 5]}),
        ("Cost ore,ore,clay", "1,0,2", {"cost": "ore", "effects": ["produce 2 clay"]}),
        ("Cost 1,Cost 2", "wood,2 ore", {"cost": "wood + 2 ore"}),
        ("Chain from 1,Chain from 2", "Altar,Baths", {"free_with": ["Altar", "Baths"]}),
        ("effects", "Science: Tablet", {"effects": ["science tablet"]}),
        ("Count", "3", {"copies": 3}),
        ("Qty,players", "2,3+ 5+", {"players": [3, 5]}),
        ("cost", '"1x Loom, 1x Press, 2 bricks"', {"cost": "2 clay + cloth + papyrus"}),
        ("cost", "1 textile", {"cost": "cloth"}),
        ("provides", "Wood/Brick", {"effects": ["produce wood or clay"]}),
        ("provides", '"2 Wood, 1 Ore"', {"effects": ["produce 2 wood + ore"]}),
        ("effects", "+1 Stone OR Wood", {"effects": ["produce stone or wood"]}),
        ("effects", "2\xa0Victory\xa0points", {"effects": ["points 2"]}),
        ("effects", "+1 Tablet", {"effects": ["science tablet"]}),
        ("effects", "3x Victory points", {"effects": ["points 3"]}),
        ("effects", "Gain 2 shields and 3 gold.", {"effects": ["shields 2", "coins 3"]}),
        ("effects", "gain 1 shield", {"effects": ["shields 1"]}),
        ("effects", "gain 2 coins for left", {"effects": ["gain 2 coins for left"]}),
        ("effects", "+2 Military", {"effects": ["shields 2"]}),
        (
            "effects",
            "1 VP per brown card in neighboring cities",
            {"effects": ["points 1 per brown in neighbours"]},
        ),
    ],
)
def test_columns(on_base, headings, cells, expected):
    assert lines(on_base(kiln(headings, cells))) == expected


def test_types_and_guilds(on_base):
    sheet = "Name,Age,Type\nA,1,Civilian\nB,I,Raw Material\nC,2,Military\nD,Guild,\nE,,Guild\n"
    pieces = on_base(sheet + "F,3,Manufactured Goods\nG,1,Science\nH,1,Commercial\n").pieces
    assert [f"{p['age']} {p['colour'].name}" for p in pieces] == [
        *("1 blue", "1 brown", "2 red", "3 purple", "3 purple", "3 grey", "1 green", "1 yellow")
    ]


def test_a_type_called_resource_is_asked_about(on_base):
    [question] = on_base("Name,Age,Type\nPit,1,Resource\n").questions
    assert (question.topic, question.text) == ("colour", "Resource")


def test_headings_in_two_tiers(on_base):
    sheet = "Name,Age,Colour,Cost,,Produces,\n,,,Wood,Ore,Wood,Ore\nKiln,1,blue,1,2,,1\n"
    assert lines(on_base(sheet)) == {"cost": "wood + 2 ore", "effects": ["produce ore"]}


def test_a_row_for_each_copy(on_base):
    sheet = "name,min_players,age,colour,VP\nKiln,5,1,blue,3\nOven,3,1,blue,\nKiln,3,1,blue,3\n"
    assert lines(on_base(sheet)) == {"players": [3, 5], "effects": ["points 3"]}
    [error] = on_base(sheet.replace("Kiln,3,1,blue,3", "Kiln,3,1,blue,4")).errors
    assert error.message.startswith("Row 4: 'Kiln' is already defined, at row 2")


def test_chains_to_lead_into_the_sheet_and_out_of_it(on_base):
    made = on_base('name,age,colour,Chains to\nKiln,1,blue,"Oven, Temple"\nOven,2,blue,\n')
    assert lines(made, "Oven") == {"free_with": ["Kiln"]}
    temple = lines(made, "Temple")
    assert (temple["free_with"], temple["effects"]) == (["Altar", "Kiln"], ["points 3"])


def test_a_card_merged_down_several_rows(on_base):
    book = openpyxl.Workbook()
    for row in ["name", "age", "colour", "players", "effects"], ["Kiln", 1, "blue", 3, "points 2"]:
        book.active.append(row)
    book.active.append([None, None, None, 5, "coins 3"])
    for column in "ABC":
        book.active.merge_cells(f"{column}2:{column}3")
    book.save(saved := io.BytesIO())
    expected = {"players": [3, 5], "effects": ["points 2", "coins 3"]}
    assert lines(on_base(saved.getvalue(), name="cards.xlsx")) == expected
    assert lines(on_base(kiln("players,effects", "3,points 2\n,,,5,coins 3"))) == expected


def test_a_list_of_objects(on_base):
    card = {"name": "Kiln", "age": 1, "color": "blue", "cost": {"wood": 2}, "players": [3, 5]}
    text = json.dumps([card | {"effects": ["+1 Ore", "2 VP"]}, {"name": "Baths", "age": 1}])
    made = on_base(text, name="cards.json", only_changes=True)
    assert made.summary == "1 added"
    assert lines(made) == {
        "players": [3, 5],
        "cost": "2 wood",
        "effects": ["produce ore", "points 2"],
    }
    assert "Item 1 of the list is not" in on_base("[3]", name="cards.json").errors[0].message


def ods(rows, more=""):
    """A cell is a text, or a text and its attributes."""
    cells = ([(c, "") if isinstance(c, str) else c for c in row] for row in rows)
    cell = "<table:table-cell {1}><text:p>{0}</text:p></table:table-cell>"
    body = "".join(
        f"<table:table-row>{''.join(cell.format(escape(t), a) for t, a in row)}</table:table-row>"
        for row in cells
    )
    spaces = " ".join(
        f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"'
        for each in ("office", "table", "text")
    )
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Sheet1">{body}{more}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return saved.getvalue()


def test_an_open_document_sheet(on_base):
    span, ones = 'table:number-rows-spanned="2"', 'table:number-columns-repeated="2"'
    one = f'office:value-type="float" office:value="1" {ones}'
    rows = [
        ["name", "colour", "age", "Cost ore", "effects"],
        [("Kiln", span), "blue", ("1,00", one), "2 VP"],
    ]
    rest = (
        '<table:table-row table:number-rows-repeated="1048000">'
        '<table:table-cell table:number-columns-repeated="16384">{}'
        "</table:table-cell></table:table-row>"
    )
    data = ods([*rows, ["", "", "", "", "coins 3"]], rest.format(""))
    assert lines(on_base(data, name="a.ods")) == {"cost": "ore", "effects": ["points 2", "coins 3"]}
    flood = ods(rows, rest.format("<text:p>a</text:p>"))
    assert [error.code for error in on_base(flood, name="a.ods").errors] == ["limit"]


def test_a_row_for_each_stage(on_base):
    sheet = "Wonder,Side,Stage,Cost,Effect\nPetra,A,,,+1 Ore\n,,1,2 wood,3 VP\n,,2,ore,7 VP\n"
    petra = lines(on_base(sheet), "Petra A")
    assert petra["effects"] == ["produce ore"]
    assert [(s["cost"], s["effects"]) for s in petra["stages"]] == [
        ("2 wood", ["points 3"]),
        ("ore", ["points 7"]),
    ]


@pytest.mark.parametrize(
    "sheet",
    [
        "name,side,stage 2 cost\nGizah,A,glass\nDraft of May\n",
        "name,side,stage 1 cost,stage 2 cost,stage 3 cost\nGizah,A,2 stone,glass,4 stone\n",
        "Wonder,Stage,Cost\nGizah A,2,glass\n",
        "kind,name,side,Stage 2 cost\nchange wonder,Gizah,A,glass\n",
        "kind,name,side,number,cost\nwonder,Gizah,A\nstage,,,2,glass\n",
    ],
)
def test_a_stage_s_cost_changes_and_nothing_else(on_base, sheet):
    made = on_base(sheet)
    assert [(s["cost"], *s["effects"]) for s in lines(made, "Gizah A")["stages"]] == [
        ("2 stone", "points 3"),
        ("glass", "points 5"),
        ("4 stone", "points 7"),
    ]
    assert [str(each) for each in made.changes] == [
        "Replaced the official Gizah A: stage 2 cost: 3 wood → glass"
    ]


@pytest.mark.parametrize("only_changes", [False, True])
def test_what_has_no_column_stays_on_an_official_card(on_disk, only_changes):
    sheet = "name,victory_points,Cost wood\nBarracks,1,2\nSpies Guild,,\n"
    made = on_disk(sheet, only_changes=only_changes)
    barracks = lines(made, "Barracks")
    assert (barracks["cost"], barracks["effects"]) == ("2 wood + ore", ["shields 1", "points 1"])
    assert lines(made, "Spies Guild")["effects"] == ["points 1 per red in neighbours"]
    made.write()
    assert on_disk(sheet, only_changes=only_changes).texts == {}


def test_what_is_replaced_or_removed_is_said_first(on_base):
    sheet = "kind,name,age,colour,cost,effects,Notes\ncard,Kiln,1,blue\n"
    made = on_base(sheet + "card,Baths,1,blue,,points 4\nremove card,Pawnshop,,,,,too strong\n")
    assert made.summary == (
        "replaces the official Baths; removes the official Pawnshop; takes cost from Baths; 1 added"
    )


def test_a_name_that_several_pieces_bear_is_not_guessed(on_base):
    [error] = on_base("name,points\nLoom,1\n").errors
    assert "There are 2 of the name 'Loom'. Say which this is, in a column 'age'." in error.message


TYPES = {
    "brown": "Raw Material",
    "grey": "Manufactured Good",
    "blue": "Civilian",
    "yellow": "Commercial",
    "red": "Military",
    "green": "Scientific",
    "purple": "Guild",
}
NAMES = {"cloth": "Loom", "papyrus": "Press", "clay": "Brick"}
RESOURCES = ["coin", "wood", "stone", "clay", "ore", "glass", "cloth", "papyrus"]
LETTERS = dict(zip(RESOURCES, "$WSBOGLP", strict=True))


def units(card):
    terms = (term.split() for term in card.get("cost", "").split(" + ") if term)
    return Counter(
        {
            t[-1].removesuffix("s") if "coin" in t[-1] else t[-1]: int(t[0]) if t[1:] else 1
            for t in terms
        }
    )


def spoken(card, counted):
    """Effects as a player writes them, where they are only a count of something."""
    for effect in card["effects"]:
        word, _, rest = effect.partition(" ")
        if rest.isdigit():
            yield counted.format(rest, word.replace("points", "Victory points"))
        elif word in ("produce", "science"):
            count, _, things = rest.partition(" ") if rest[0].isdigit() else (1, "", rest)
            yield counted.format(
                count, "/".join(NAMES.get(t, t.title()) for t in things.split(" or "))
            )
        else:
            yield effect


def in_columns(card, cards):
    chains = [each["name"] for each in cards if card["name"] in each.get("free_with", ())]
    yield {
        "Card": card["name"],
        "Age": "Guild" if card["colour"] == "purple" else "I" * card["age"],
        "Type": TYPES[card["colour"]],
        **{f"{n}p": sum(each <= n for each in card.get("players", ())) for n in range(3, 8)},
        **{NAMES.get(each, each): units(card)[each] or "" for each in RESOURCES},
        "Provides": ", ".join(spoken(card, "+{} {}"))
        if not card["effects"][1:]
        else "; ".join(card["effects"]),
        "Chains to": " / ".join(chains),
    }


def by_copy(card, _):
    for players in card.get("players", [""]):
        yield {
            **{key: card[key] for key in ("name", "age")},
            "min_players": players,
            "color": card["colour"].replace("grey", "gray"),
            "cost": ", ".join(f"{n}x {NAMES.get(each, each)}" for each, n in units(card).items()),
            "chain_from": " or ".join(card.get("free_with", ())),
            "effect": "\n".join(spoken(card, "Gain {} {}")),
        }


def in_french(card, _):
    yield {
        "Nom": card["name"],
        "Âge": card["age"],
        "Couleur": f"teinte {card['colour'][::-1]}",
        "Joueurs": " ".join(f"{each}+" for each in card.get("players", ())),
        "Coût": "".join(LETTERS[each] * n for each, n in units(card).items()),
        "Chaînage": ", ".join(card.get("free_with", ())),
        "Effet": "; ".join(spoken(card, "{}x {}")),
    }


FRENCH = {"Nom": "name", "Couleur": "colour", "Joueurs": "players", "Coût": "cost"}
FRENCH |= {"Chaînage": "free_with", "Effet": "effects"}
ANSWERS = (
    *(sheets.Answer("headings", *each) for each in FRENCH.items()),
    *(sheets.Answer("colour", f"teinte {each[::-1]}", each) for each in TYPES),
    *(sheets.Answer("resource", letter, each) for each, letter in LETTERS.items()),
)


@pytest.mark.parametrize("layout", [in_columns, by_copy, in_french])
def test_the_base_game_in_another_layout_is_the_same_cards(on_base, layout):
    def cards_of(pieces):
        documents = [to_document(piece) for piece in pieces if piece.kind.name == "card"]
        return [{k: v for k, v in each.items() if k != "aliases"} for each in documents]

    def ours(name):
        return f"Our {name}"

    # Under other names, so that nothing can come from the official cards.
    cards = cards_of(load("base").pieces)
    for card in cards:
        card["name"] = ours(card["name"])
        card |= {"free_with": list(map(ours, card["free_with"]))} if "free_with" in card else {}
    rows = [row for card in cards for row in layout(card, cards)]
    writer = csv.DictWriter(text := io.StringIO(), rows[0])
    writer.writeheader()
    writer.writerows(rows)
    made = on_base(text.getvalue(), answers=ANSWERS)
    assert (made.errors, len(cards)) == ([], 78)
    assert cards_of(made.pieces) == cards
