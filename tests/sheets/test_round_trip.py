"""Export and then import changes nothing."""

import csv
import io
import os
import random
from functools import cache
from pathlib import Path

import openpyxl
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from wondersmith.dsl.documents.pieces import block_text
from wondersmith.dsl.errors import WondersmithError
from wondersmith.dsl.loader import load
from wondersmith.dsl.program.plain import to_json
from wondersmith.dsl.sources import built_in_names
from wondersmith.dsl.syntax.builder import quote
from wondersmith.editor import sheets

SAMPLES = Path(__file__).parent.parent / "samples"
SHEETS = [".csv", ".tsv", ".xlsx"]
# For a longer run: WONDERSMITH_DRAWS=20 WONDERSMITH_SEED=2 pytest tests/sheets -k without_any
DRAWS, SEED = int(os.environ.get("WONDERSMITH_DRAWS", 1)), os.environ.get("WONDERSMITH_SEED", "1")
loaded = cache(load)


def facts(piece):
    """All that play and print can see of a piece."""
    fields = {f.name: to_json(piece[f.name]) for f in piece.kind.fields.values() if not f.nested}
    effects = [block_text(line) for line in piece.effects.lines]
    return piece.kind.name, piece.title, fields, effects, [facts(part) for part in piece.parts]


def by_kind(pieces):
    return [facts(piece) for piece in sorted(pieces, key=lambda piece: piece.kind.name)]


def imported(data, suffix, into):
    plan = sheets.plan(data, f"pack{suffix}", into)
    assert plan.errors == []
    return plan


@pytest.mark.parametrize("name", built_in_names())
def test_a_built_in_pack_survives_every_format(name, tmp_path):
    program = loaded(name)
    pack = program.targets[-1]
    copy = tmp_path / "copy.wonder"
    imported(sheets.export(program, ".json").data, ".json", sheets.Destination.at(copy)).write()
    whole = sheets.Destination.at(copy)
    assert by_kind(whole.program.pieces) == by_kind(program.pieces)
    assert whole.pack.about == pack.about
    assert len(whole.pack.lines) == len(pack.lines)

    # Without its pieces, the pack gets every one of them back from a sheet.
    rules = [line for line in whole.pack.lines if not _is_a_row(line, whole.program)]
    bare = sheets.Destination(copy, texts={copy: "\n".join(map(block_text, rules))})
    for suffix in SHEETS:
        data = sheets.export(program, suffix).data
        assert by_kind(imported(data, suffix, bare).program.pieces) == by_kind(program.pieces)
    assert {change.outcome for change in imported(data, suffix, whole).changes} <= {"unchanged"}


def without_columns(data, dropped):
    rows = list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))
    kept = [at for at, heading in enumerate(rows[0]) if heading not in dropped]
    csv.writer(text := io.StringIO()).writerows([row[at] for at in kept] for row in rows)
    return text.getvalue().encode()


@pytest.mark.parametrize("name", built_in_names())
def test_an_export_without_any_of_its_columns_changes_nothing(name, tmp_path):
    program, chance = loaded(name), random.Random(f"{name} {SEED}")
    data = sheets.export(program, ".csv").data
    headings = data.decode("utf-8-sig").splitlines()[0].split(",")
    files = program.targets[-1].files
    copy = {tmp_path / "copy" / f"{at}.wonder": text for at, text in enumerate(files.values())}
    itself = sheets.Destination(tmp_path / "copy", texts=copy)
    mine = tmp_path / "mine.wonder"
    on_top = sheets.Destination(mine, texts={mine: f'pack "Mine"\n  uses: {name}\n'})
    for into in chance.choices([itself, on_top], k=DRAWS):
        share = chance.choice([0.1, 0.4, 0.8])
        dropped = {each for each in headings if each != "name" and chance.random() < share}
        plan = sheets.plan(
            without_columns(data, dropped), "a.csv", into, sheets.Options(only_changes=True)
        )
        if plan.errors and "kind" in dropped:  # It may ask what a row is, but never guess.
            continue
        assert plan.errors == [], dropped
        assert by_kind(plan.program.pieces) == by_kind(into.program.pieces), dropped
        assert into is on_top or plan.texts == {}, dropped


def _is_a_row(line, program):
    layer = line.text.startswith(("change ", "remove ")) and '"' in line.text
    return layer or any(piece.line is line for piece in program.defined)


def test_a_built_in_pack_s_sheet_on_top_of_it_is_the_same_game_and_sheet(tmp_path):
    program = loaded("base")
    data = sheets.export(program, ".csv").data
    again = imported(data, ".csv", sheets.Destination.at(tmp_path / "new.wonder")).program
    assert by_kind(again.pieces) == by_kind(program.pieces)
    assert sheets.export(again, ".csv").data == data


def test_the_harbour_sheet_gives_the_harbour_cards(tmp_path):
    into = sheets.Destination.at(tmp_path / "harbour.wonder")
    plan = imported((SAMPLES / "harbour.csv").read_bytes(), ".csv", into)
    program = loaded(SAMPLES / "harbour.wonder")
    cards = [p for p in program.pieces if p.pack.name == "Harbour" and p.kind.name == "card"]
    assert len(cards) == 5
    assert by_kind(plan.pieces) == by_kind(cards)


AWKWARD = r"""pack "Mine"
  uses: "Toy"
  author: "Ann"

card "=SUM(A1)"
  age: 1
  free_with: "Sun, Moon and Stars", "Altar"
  text: "+1 for Złoże"
  flavour: "- \"Hush\",\n\tshe said; 'no'"
  note: "'@home _x000D_ _x005F_"
  aliases: "a, b", "none", "3.0"

rule depth = 3

test "deep"
  then depth is 3

remove card if card.age is 3
"""


@pytest.fixture
def awkward(toy):
    (path := toy.with_name("awkward.wonder")).write_text(AWKWARD, "utf-8")
    return load(toy, path)


@pytest.mark.parametrize("suffix", SHEETS)
def test_awkward_text_survives(awkward, plan, suffix):
    again = plan(sheets.export(awkward, suffix).data, name=f"cards{suffix}").program
    assert by_kind(again.pieces) == by_kind(awkward.pieces)


ODD = [
    "#REF!",
    '""',
    "-",
    "n/a",
    "Total",
    "none",
    "name",
    "'",
    "=",
    "3.0",
    " ",
    "\n",
    ",",
    "\u200b",
]
odd_texts = st.lists(
    st.sampled_from(ODD) | st.text('aé“”’"\\;|\t\xa0+@'), min_size=1, max_size=3
).map("".join)


@settings(
    max_examples=30,
    phases=[Phase.generate],
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(
    odd_texts.filter(lambda name: name.strip(" \n\t\xa0\u200b")), odd_texts, st.sampled_from(SHEETS)
)
def test_export_then_import_changes_nothing_whatever_the_text(toy, plan, name, text, suffix):
    name, text = quote(name), quote(text)
    pack = f"card {name}\n  age: 1\n  text: {text}\n  aliases: {text}, {name}\n"
    pack += f'\ncard "B"\n  age: 2\n  free_with: {name}\n'
    program = plan("name,age\n", pack).program
    again = plan(sheets.export(program, suffix).data, pack, f"cards{suffix}")
    assert (again.errors, again.texts, again.summary) == ([], {}, "2 unchanged")


RENAMED = """card "Kiln"  # Mine.
  age: 1

card "Oven"
  age: 2
  free_with: "Kiln"

wonder "Petra"
  side: A
  stage
    cost: wood

test "a kiln"
  then "Kiln".age is 1
"""


@pytest.fixture
def exported(plan):
    return sheets.export(plan("name,age\n", RENAMED).program, ".csv").data.decode()


@pytest.mark.parametrize("count", [1, 2], ids=["in its row", "everywhere"])
def test_a_card_renamed_in_the_sheet_is_renamed_in_the_pack(plan, text, exported, count):
    sheet = exported.replace("Kiln", "Forge", count).replace("Petra", "Hatra", count)
    assert text(sheet, RENAMED) == RENAMED.replace("Kiln", "Forge").replace("Petra", "Hatra")
    assert str(plan(sheet, RENAMED).changes[0]) == "Changed card 'Forge': name: Kiln → Forge"


def test_a_card_may_be_renamed_and_changed_and_renamed_again(text, exported):
    once = text(exported.replace("Kiln,,,1", "Forge,,,3"), RENAMED)
    assert once == RENAMED.replace("Kiln", "Forge").replace("age: 1", "age: 3")
    again = exported.replace("Kiln,,,1", "Mill,,,3").replace("Kiln", "Mill")
    assert text(again, once) == once.replace("Forge", "Mill")


def test_a_copied_row_is_a_new_card(text, exported):
    headings, kiln, *rest = exported.splitlines()
    sheet = "\n".join([headings, kiln.replace("Kiln", "Forge"), kiln, *rest])
    assert text(sheet, RENAMED) == RENAMED + '\ncard "Forge"\n  age: 1\n'


def test_characters_that_xml_cannot_hold_do_not_spoil_a_workbook(plan):
    program = plan("name,age\nWell,1\n", 'card "Spa"\n  age: 1\n  note: "a\ufffe\x07b"\n').program
    again = plan(sheets.export(program, ".xlsx").data, "", "cards.xlsx")
    assert again.program.piece("Spa")["note"] == "ab"


def test_a_text_that_excel_would_cut_is_refused(plan):
    lines = f'  if yes\n    say "{"a" * 3000}"\n' * 11
    program = plan("name,age\nWell,1\n", f'card "Spa"\n  age: 1\n{lines}').program
    with pytest.raises(WondersmithError, match=r"effects of 'Spa' .* 32,767 characters"):
        sheets.export(program, ".xlsx")


def test_no_tab_has_the_name_that_excel_keeps(plan):
    pack = 'kind history\n  year: number\n\nhistory "Troy"\n  year: 1\n'
    data = sheets.export(plan("name,age\nWell,1\n", pack).program, ".xlsx").data
    assert openpyxl.load_workbook(io.BytesIO(data)).sheetnames == ["card", "history_"]


def test_no_text_becomes_a_formula(awkward):
    [row] = csv.DictReader(io.StringIO(sheets.export(awkward, ".csv").data.decode("utf-8-sig")))
    assert (row["name"], row["text"], row["flavour"][:2]) == ("'=SUM(A1)", "'+1 for Złoże", "'-")
    cell = openpyxl.load_workbook(io.BytesIO(sheets.export(awkward, ".xlsx").data))["card"]["B2"]
    assert (cell.value, cell.data_type) == ("=SUM(A1)", "s")


def test_what_a_sheet_cannot_hold_is_named(awkward):
    [warning] = sheets.export(awkward, ".xlsx").warnings
    assert (
        "1 rule ('depth'); 1 test ('deep'); 1 change ('remove card if card.age is 3');"
        " the pack's author." in warning.message
    )
