"""Translating a pack, and printing it in another language."""

import ast
import json
import re
from pathlib import Path

import pytest

import wondersmith
from wondersmith.dsl.errors import WondersmithError
from wondersmith.dsl.text.messages import label
from wondersmith.editor.cli import main
from wondersmith.editor.printing import catalogues, reading
from wondersmith.editor.printing.languages import Translations
from wondersmith.editor.translation.updating import Translation

ROOT = Path(__file__).parents[2]
SHIPPED = ("pl", "pt")
CARD = 'card "Cistern"\n  age: 1\n  colour: blue\n'
WORDED = CARD + '  points 1\n  flavour: "Deep and cold."\n'
POLISH = """msgid ""
msgstr ""
"Language: pl\\n"
"Content-Type: text/plain; charset=utf-8\\n"

msgctxt "name"
msgid "Cistern"
msgstr "Cysterna"

#. Cistern
msgid "Deep and cold."
msgstr "Głęboka i zimna."
"""


def words(program, code, name="Cistern"):
    """A face's text in a language, and what was warned of."""
    translations = Translations(program, code)
    with translations.in_use():
        face = reading.read(program, program.piece(name))
        text = " ".join([face.title, face.flavour, *(e.sentence for e in face.effects)])
    return text, [each.message for each in translations.warnings()]


@pytest.fixture
def po(tmp_path):
    path = tmp_path / "trial" / "translations" / "pl.po"
    path.parent.mkdir(parents=True)
    path.write_text(POLISH, "utf-8")
    return path


def translate(capsys, folder, code="pl"):
    assert main(["translate", str(folder), "--language", code, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


# What is shipped


def labels_in_the_source():
    for path in [*ROOT.glob("dsl/text/*.py"), *ROOT.glob("editor/printing/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case ast.Call(func=ast.Name(id="say"), args=[template]):
                    yield label(ast.literal_eval(template))


@pytest.mark.parametrize("code", SHIPPED)
def test_the_shipped_labels_are_those_of_the_source(code):
    path = catalogues.files_in(catalogues.LABELS)[code]
    entries = catalogues.Catalogue(path, catalogues.locale_of(code)).entries.values()
    shipped = {entry.message for entry in entries if entry.usable and not entry.message.context}
    assert shipped == set(labels_in_the_source())


@pytest.mark.parametrize("edition", ["base", "base-2e"])
def test_both_editions_are_translated_whole(edition):
    program = wondersmith.load(edition)
    for code in SHIPPED:
        rows = Translation(program, code, everything=True).rows.values()
        assert [row.entry.message.text for row in rows if row.state != "translated"] == []


@pytest.mark.parametrize(
    ("line", "polish", "portuguese"),
    [
        ("coins 1", "Weź 1 monetę.", "Pegue 1 moeda."),
        ("coins 4", "Weź 4 monety.", "Pegue 4 moedas."),
        ("coins 12", "Weź 12 monet.", "Pegue 12 moedas."),
        ("coins 22", "Weź 22 monety.", "Pegue 22 moedas."),
        ("points 5", "5 punktów.", "5 pontos."),
    ],
)
def test_a_new_card_s_sentence_is_translated_already(pack, line, polish, portuguese):
    program = pack(f"{CARD}  {line}\n")
    assert polish in words(program, "pl")[0]
    assert portuguese in words(program, "pt-br")[0]
    assert words(program, "pl")[1] == ["There is no Polish for “Cistern”."]


COMMON_LINES = """produce 2 glass; produce wood or cloth; produce wood + ore; produce any
science gear or tablet; points 2 per red in left; coins 1 per defeat in me + neighbours
shields 1 per stage; points 1 per 3 coins; discount goods from right; rebate 1 from left
lose 2; lose 2 for opponents; gain 2 for neighbours; steal 1 from right; pay 3; debt 2 for left
take 2 defeat; give_back defeat; cheaper green; free red; cheaper_stages; free_stages; diplomacy
copy_science"""
COMMON_EVENTS = ("build(card) if card.colour is blue", "win", "be_defeated", "age_end", "age_start")


@pytest.mark.parametrize("code", SHIPPED)
def test_each_family_of_common_sentences_still_has_its_english_wording(pack, code):
    lines = [*re.split("; |\n", COMMON_LINES), *(f"on {e}\n    coins 2" for e in COMMON_EVENTS)]
    program = pack(CARD + "".join(f"  {line}\n" for line in lines))
    assert [each.partition(" for ")[2] for each in words(program, code)[1]] == ["“Cistern”."]


# A pack's own catalogue


def test_translate_lists_only_what_is_the_pack_s_own(pack, tmp_path, capsys):
    pack(WORDED)
    report = translate(capsys, tmp_path / "trial")
    assert (report["translated"], report["missing"]) == (1, 2)
    written = Path(report["file"]).read_text("utf-8")
    assert re.findall('^msgid "(.+)"', written, re.M) == ["{n} point.", "Deep and cold.", "Cistern"]
    assert 'msgstr[2] "{n} punktów."' in written


def test_a_changed_wording_is_stale_and_is_not_printed(pack, po, capsys):
    assert "Głęboka i zimna." in words(pack(WORDED), "pl")[0]
    changed = pack(WORDED.replace("cold", "warm"))
    assert translate(capsys, po.parents[1])["stale"] == 1
    assert '# Was: Deep and cold.\n#. Cistern\n#, fuzzy\nmsgid "Deep and warm."' in po.read_text()
    text, warnings = words(changed, "pl")
    assert "Deep and warm." in text and "Cysterna" in text
    assert warnings == ["The Polish for “Deep and warm.” is stale, so it is not used."]


def test_a_translation_outlives_its_card_and_returns_with_it(pack, po, capsys):
    pack('card "Altar of Ash"\n  age: 1\n  colour: blue\n')
    translate(capsys, po.parents[1])
    assert '#~ msgstr "Głęboka i zimna."' in po.read_text("utf-8")
    program = pack(WORDED)
    translate(capsys, po.parents[1])
    text, warnings = words(program, "pl")
    assert "Cysterna" in text and "Głęboka i zimna." in text and not warnings


def test_a_wrong_placeholder_is_named_and_never_printed(pack, po):
    po.write_text(POLISH.replace("i zimna", "{x}"), "utf-8")
    text, [warning] = words(pack(WORDED), "pl")
    assert "Deep and cold." in text and "has {x}, which the English does not" in warning


@pytest.mark.parametrize(
    "data",
    [
        POLISH.replace("\n", "\r\n").encode("utf-8-sig"),
        POLISH.encode("utf-16"),
        POLISH.replace("utf-8", "cp1250").encode("cp1250"),
        POLISH.replace("utf-8", "CHARSET").encode(),
        POLISH[POLISH.index("msgctxt") :].encode(),
    ],
    ids=["Notepad", "UTF-16", "cp1250", "template", "no header"],
)
def test_a_catalogue_is_read_however_it_was_saved(pack, po, data):
    po.write_bytes(data)
    assert "Głęboka i zimna." in words(pack(WORDED), "pl")[0]


@pytest.mark.parametrize("typed", ["msgstr Cysterna", "Cysterna", 'msgstr "Cysterna'])
def test_a_broken_catalogue_names_its_line_and_is_left_alone(pack, po, typed):
    broken = POLISH.replace('msgstr "Cysterna"', typed)
    po.write_text(broken, "utf-8")
    with pytest.raises(WondersmithError) as raised:
        Translation(pack(WORDED), "pl").save()
    assert raised.value.diagnostics[0].place.line == 8
    assert po.read_text("utf-8") == broken


def test_print_uses_the_language_and_names_what_is_missing(pack, po, tmp_path, capsys):
    pack(WORDED + CARD.replace("Cistern", "Conduit"))
    page = tmp_path / "box.html"
    assert main(["print", str(po.parents[1]), "--language", "PL", "--output", str(page)]) == 0
    assert re.findall("There is no Polish for (.*) ", capsys.readouterr().err) == ["“Conduit”."]
    html = page.read_text("utf-8")
    assert 'lang="pl"' in html and "Cysterna" in html and "Każdy gracz bierze 3 monety." in html


@pytest.mark.parametrize(
    ("reference", "code", "cause"),
    [("base", "de", "cannot be changed"), ("base", "polish", "not the code of a language")],
)
def test_translate_refuses_with_the_cause(capsys, reference, code, cause):
    assert main(["translate", reference, "--language", code]) != 0
    assert cause in capsys.readouterr().err
