"""Files as spreadsheets really save them, damaged files, and files past the limits."""

import datetime
import io
import zipfile

import openpyxl
import pytest

from wondersmith.editor import sheets
from wondersmith.editor.sheets import grid

ROWS = [["name", "age", "players", "flavour"], ["Café", 2, '"3, 5"', '"One.\nTwo."']]
CAFE = 'card "Café"\n  age: 2\n  players: 3, 5\n  flavour: "One.\\nTwo."\n'


def joined(separator=",", end="\n"):
    return "".join(separator.join(map(str, row)) + "\n" for row in ROWS).replace("\n", end)


def workbook(change=None, **tabs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in tabs.items():
        tab = book.create_sheet(name)
        for row in rows:
            tab.append(row)
    if change:
        change(book)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def edited(data, old, new, part="xl/worksheets/sheet1.xml"):
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(output, "w", 8) as target:
        assert old in source.read(part)
        for name in source.namelist():
            content = source.read(name)
            target.writestr(name, content.replace(old, new, 1) if name == part else content)
    return output.getvalue()


WELL = workbook(Cards=[["name", "age", "players"], ["Well", 1, 3]])
SAME_TAB_AGAIN = (
    b'<sheet xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
    b' name="Again" sheetId="2" r:id="rId1"/>'
)


@pytest.mark.parametrize(
    "data",
    [
        joined(";", "\r\n").encode("utf-8-sig"),
        joined("\t", "\r\n").encode("utf-16"),
        joined("\t").encode("utf-16-be"),
        joined(";").encode("cp1252"),
        joined(",", "\r").encode(),
        joined(", ").rstrip().encode(),
        ("sep=;\n" + joined(";")).encode(),
        ("My cards, by name\n;;;\n\n" + joined(";") + ";;;\n  \n").encode(),
    ],
)
def test_a_saved_file_reads_as_a_clean_one(text, data):
    assert text(data) == CAFE


@pytest.mark.parametrize(
    ("name", "page"),
    [
        ("Złoże Świątyni", "cp1250"),
        ("Věž řemesel", "cp1250"),
        ("Fundição", "cp1252"),
        ("Große Bäder", "cp1252"),
        ("Лесопилка", "cp1251"),
        ("Kışla", "cp1254"),
        ("Théâtre élevé", "mac-roman"),
    ],
)
def test_the_code_page_is_found_and_the_guess_is_said(plan, name, page):
    made = plan(f"name;age\n{name};1\n".encode(page))
    assert [change.entry.name for change in made.changes] == [name]
    [warning] = made.diagnostics
    assert f"({page}), which gives '{name.split()[0]}'" in warning.message


def test_a_code_page_can_be_named(plan):
    sheet = "name;age\nKsięga;1\n".encode("cp1250")
    made = plan(sheet, encoding="cp1250")
    assert (made.changes[0].entry.name, made.diagnostics) == ("Księga", [])
    assert "cannot be read as 'klingon'" in plan(sheet, encoding="klingon").errors[0].message


def test_a_workbook_with_a_tab_for_each_kind(plan):
    def dress(book):
        book["Old"].sheet_state = "hidden"
        book["Cards"].merge_cells("C3:C4")

    data = workbook(
        dress,
        Notes=[["Read me first"]],
        Cards=[
            ["My cards"],
            [None, "name", "players", "age"],
            [None, "Well", 4.0, 1],
            [None, 1984, None, 2],
        ],
        Stages=[["parent", "cost"], ["Petra", "wood"]],
        Wonders=[["name"], ["Petra"]],
        Old=[["name", "age"], ["Gone", 1]],
    )
    made = plan(data, name="cards.xlsx")
    assert [each.message[:35] for each in made.diagnostics] == [
        "Sheet 'Old': This sheet is hidden, ",
        "Sheet 'Notes': This sheet is left o",
    ]
    assert [change.entry.document() for change in made.changes] == [
        {"kind": "card", "name": "Well", "age": 1, "players": [4]},
        {"kind": "card", "name": "1984", "age": 2, "players": [4]},
        {"kind": "wonder", "name": "Petra", "stages": [{"kind": "stage", "cost": "wood"}]},
    ]


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (datetime.date(2025, 3, 5), "turned this into a date"),
        (3.5, "more than one way"),
        ("=1+2", "no saved result"),
        ("#DIV/0!", "has failed"),
    ],
)
def test_a_cell_that_the_spreadsheet_has_spoilt(plan, value, cause):
    data = workbook(Cards=[["name", "age", "players"], ["Well", 1, value]])
    [error] = plan(data, name="cards.xlsx").errors
    assert error.message.startswith("Sheet 'Cards', row 2, column C (players): ")
    assert cause in error.message


def test_a_picture_in_a_workbook_is_not_counted_as_xml(plan):
    data = io.BytesIO(WELL)
    with zipfile.ZipFile(data, "a") as book:
        book.writestr("xl/media/image1.png", b"\x89PNG" + b"<=" * 600_000)
    assert plan(data.getvalue(), name="cards.xlsx").errors == []


def test_excel_s_own_escapes_are_read_once(plan):
    data = workbook(Cards=[["name", "age", "note"], ["Well", 1, "a_x000D_b _x005F_x000D_"]])
    assert plan(data, name="cards.xlsx").program.piece("Well")["note"] == "a\nb _x000D_"


def test_a_formula_gives_its_saved_result(text):
    data = edited(WELL, b"<v>3</v>", b"<f>2+2</f><v>4</v>")
    assert text(data, name="cards.xlsx") == 'card "Well"\n  age: 1\n  players: 4\n'


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (WELL[:-200], "damaged"),
        (edited(WELL, b"<sheetData>", b"<sheetData"), "damaged"),
        (edited(WELL, b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet'), "damaged"),
        (edited(WELL, b'<row r="2"', b'<row r="2000000000"'), "damaged"),
        (edited(WELL, b"</sheets>", SAME_TAB_AGAIN + b"</sheets>", "xl/workbook.xml"), "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "old Excel file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "not a text file"),
    ],
    ids=range(7),
)
def test_a_damaged_file(plan, data, cause):
    [error] = plan(data, name="cards.xlsx").errors
    assert (error.place.file, cause in error.message) == ("cards.xlsx", True)


@pytest.mark.parametrize(
    "make",
    [
        lambda: bytes(sheets.MOST_BYTES + 1),
        lambda: "name,age\n" + "a,1\n" * grid.MOST_ROWS,
        lambda: "name,age,cost\n" + "".join(f"a,1,{n} wood\n" for n in range(101)),
        lambda: "name,stage 1 cost\n" + "".join(f"a{n},wood\n" for n in range(5_000)),
        lambda: "name,age\n" + "," * grid.MOST_CELLS,
        lambda: "name,age\n" + "a" * 200_000,
        lambda: edited(WELL, b"<sheetData>", b"<sheetData>" + b" " * grid.MOST_UNPACKED_BYTES),
        lambda: edited(WELL, b"</row>", b"<c/>" * grid.MOST_CELLS + b"</row>"),
        lambda: edited(WELL, b"</sheetData>", b'<row><c r="XFD3"/></row>' * 99 + b"</sheetData>"),
        lambda: edited(WELL, b"</fonts>", b"<font/>" * 50_000 + b"</fonts>", "xl/styles.xml"),
        lambda: edited(
            WELL, b"</sheetData>", b'</sheetData><dataValidation sqref="%s"/>' % (b"A1 " * 700_000)
        ),
    ],
)
def test_a_file_past_a_limit(plan, make):
    assert [error.code for error in plan(make()).errors] == ["limit"]
