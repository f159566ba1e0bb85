"""Cells, headings and rows as people type them."""

import pytest


def card(heading, cell):
    escaped = cell.replace('"', '""')
    return f'name,age,{heading}\nWell,1,"{escaped}"\n'


@pytest.mark.parametrize("age", ["2", "2.0", '"2,0"', "II", "ii", "Age II", " 2 ", "２", "2e+00"])
def test_a_number(text, age):
    assert text(f"name,age\nWell,{age}\n") == 'card "Well"\n  age: 2\n'


@pytest.mark.parametrize(
    ("heading", "cells", "line"),
    [
        ("Players", ["3+ 5+", "3,5", "3 5", "3; 5", "3/5", "3.0, 5.0", "3 and 5"], "players: 3, 5"),
        ("players", ["3", "3.0", "3,0", "3+", "3+ players"], "players: 3"),
        (
            "COST ",
            [
                "2 Stone, 1 coin",
                "2 stones and coin",
                "stone + stone + coin",
                "2x stone; 1x coin",
                "Stone x2, Coin",
                "2 × stone & 1 coins",
                "2 stone 1 coin",
                "2stone+1coin.",
                "2\u00a0stone\n1 coin",
            ],
            "cost: 2 stone + 1 coin",
        ),
        ("cost", ["Wood/Stone", "wood OR stone"], "cost: wood or stone"),
        ("cost", ["1 coin, wood or stone"], "cost: 1 coin + (wood or stone)"),
        ("cost", ["Free", "none", "-", "0", "", "N/A"], ""),
        ("Color", ["Gray", "GREY ", "grey."], "colour: grey"),
        ("Free with", ["altar", "“Altar”", '"Altar"'], 'free_with: "Altar"'),
        ("freeWith", ["sun, moon and stars"], 'free_with: "Sun, Moon and Stars"'),
        (
            "Free-With (any)",
            ["Altar, well", "Altar or Well", "Altar / Well", "Altar\nWell", "“Altar”; “Well”"],
            'free_with: "Altar", "Well"',
        ),
        ("always in", ["TRUE", "x", "Yes", "1"], "always_in: yes"),
        (
            "Effect",
            ["points 3; shields 1", "POINTS 3\r\nShields  1", "3 points; 1 shield."],
            "points 3\n  shields 1",
        ),
        ("effects", ["if yes\n\tpoints 1", "  if yes\n    points 1\n"], "if yes\n    points 1"),
        (
            "effects",
            ["3 VP, 1 shield", "3 Victory Points; +1 shield", "• points 3\n• 1 shield"],
            "points 3\n  shields 1",
        ),
        ("Points", ["3", "3.0"], "points 3"),
        ("VP", ["3"], "points 3"),
        ("Min. players", ["3+"], "players: 3"),
        ("Chain from", ["Altar"], 'free_with: "Altar"'),
        ("Remarks", ['Say "when"\nor “now”.'], 'note: "Say \\"when\\"\\nor “now”."'),
        ("flavour", ["'=1+1", "=1+1"], 'flavour: "=1+1"'),
    ],
)
def test_ways_to_write_one_value(text, heading, cells, line):
    expected = 'card "Well"\n  age: 1\n' + (f"  {line}\n" if line else "")
    assert {cell: text(card(heading, cell)) for cell in cells} == dict.fromkeys(cells, expected)


@pytest.mark.parametrize(
    "name", ["Pilots’  Café", "Pilots' Cafe\u0301 ", "\x1b[32mPilots'\u00a0Café\x1b[0m\u200b"]
)
def test_a_name_loses_what_cannot_be_seen(text, name):
    assert text(f"name,age\n{name},1\n", encoding="utf-8") == 'card "Pilots\' Café"\n  age: 1\n'


@pytest.mark.parametrize(
    ("heading", "cell", "cause"),
    [
        ("players", "3-5", "more than one way"),
        ("players", "3.5", "more than one way"),
        ("players", "05-Mar", "into a date"),
        ("players", "3/5/2025", "into a date"),
        ("players", "3, 40", "40 is outside"),
        ("cost", "3", "3 of what?"),
        ("cost", "1.5 wood", "not whole"),
        ("cost", "2 stoen", "Did you mean 'stone'?"),
        ("colour", "bleu", "Did you mean 'blue'?"),
        ("free_with", "Altra", "Did you mean 'Altar'?"),
        ("always_in", "maybe", "neither yes nor no"),
        ("effects", "points (", "In 'points ('"),
        ("effects", "points 1\npionts 2", "Did you mean 'points'?"),
        ("flavour", "#REF!", "formula here has failed"),
    ],
)
def test_a_fault_names_its_cell_and_writes_nothing(plan, heading, cell, cause):
    made = plan("My cards\n\n" + card(heading, cell))
    [error] = made.errors
    assert error.message.startswith(f"Row 4, column C ({heading}): ")
    assert cause in error.message
    assert (error.place[:3], made.texts) == (("cards.csv", 4, 3), {})


def test_one_run_reports_every_faulty_cell_once(plan):
    errors = plan("name,age,cost\nA,one,wood\nB,,wood\nC,2,1.5 wood\n,1,wood\n").errors
    assert [error.place[1:3] for error in errors] == [(2, 2), (3, 2), (4, 3), (5, 1)]


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("", "No row of headings"),
        ("kind,age,effects\ncard,1,shields\ncard,2,shields\n", "No row of headings"),
        ("name,age,Age\nWell,1,2\n", "Row 1, column C (Age): Columns B and C each give 'age'"),
        ("name,age,players\nWell,1,3,5\n", "Row 2, column D: This row has more cells"),
        ('name,age\nWell,1\n"Baths,1\nSpa,1\n', "Row 3, column A: A quotation mark opens"),
        ("name,cost\nWell,wood\n", "Row 2: 'Well' needs a number in a column 'age'."),
        ("name,effects\nWell,points 1\n", "Row 2: Say in a column 'kind' what this row is"),
        ("kind,name\ncrad,Well\n", "Row 2, column A (kind): There is no kind of piece 'crad'"),
        ("kind,name,cost\nstage,,wood\n", "Row 2: A stage is part of another piece"),
        ("kind,name,parent\nwonder,Petra,\nstage,,Petrra\n", "Row 3, column C (parent): No row"),
    ],
)
def test_a_sheet_that_cannot_be_read(plan, sheet, message):
    [error] = plan(sheet).errors
    assert error.message.startswith(message)


def test_what_is_left_out_is_named(plan):
    made = plan("name,age,Artist,cots\nAge I\nWell,1,Ann,wood\nname,age,Artist,cots\nTotal,1\n")
    assert [str(change) for change in made.changes] == ["Added card 'Well'"]
    assert [each.message.split(",")[:2][-1][:40] for each in made.diagnostics] == [
        " column C: No piece has a field 'Artist'",
        " column D: No piece has a field 'cots'. ",
        " so this row is left out.",
        " so this row is left out.",
    ]
    assert "Did you mean 'cost'?" in made.diagnostics[1].message


def test_numbered_effect_columns_join(text):
    sheet = "name,age,Effect 1,Effect 2,Effect 3\nWell,1,points 1,,shields 2\n"
    assert text(sheet) == 'card "Well"\n  age: 1\n  points 1\n  shields 2\n'


@pytest.mark.parametrize(
    "sheet",
    [
        "kind,name,side,cost,effects\nwonder,Petra,A\nstage,,,wood,points 3\nStage,,,,points 7\n",
        "kind,name,side,parent,number,cost,effects\n"
        "stage,,,petra a,2,,points 7\nstage,,,Petra A,1,wood,points 3\nwonder,Petra,A\n",
        "Wonder,Side,Stage 1 cost,Stage 1 effect,Stage 2 cost,Stage 2,Stage 3\n"
        "Petra,A,wood,points 3,,points 7,\n",
    ],
    ids=["underneath", "sorted", "in one row"],
)
def test_stages(text, sheet):
    stages = "  stage\n    cost: wood\n    points 3\n  stage\n    points 7\n"
    assert text(sheet) == f'wonder "Petra"\n  side: A\n{stages}'


def test_a_fault_in_a_stage_names_the_stage_s_row(plan):
    [error] = plan("kind,name,cost\nwonder,Petra\nstage,,wood\nstage,,wodo\n").errors
    assert error.place[1:3] == (4, 3)
