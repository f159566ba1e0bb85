"""What is not understood is asked about once, and the answers are kept with the pack."""

import re

import pytest

from wondersmith.editor.sheets import Answer

FRENCH = "Mes cartes\nNom;Âge;Couleur;Coût;Effet\n" + "".join(
    f"Four {n};1;bleu;2 bois, 1 or;{n} boucliers, 1 bois\n" for n in range(1, 4)
)


def asked(plan):
    return [(each.topic, each.text) for each in plan.questions if not each.answer]


def test_a_letter_is_asked_about_once_however_many_rows_have_it(on_base):
    sheet = "name,age,colour,cost\n" + "".join(f"Kiln {n},1,blue,WWS\n" for n in range(300))
    made = on_base(sheet)
    [error] = made.errors
    assert asked(made) == [("resource", "W"), ("resource", "S")]
    assert re.findall(r'^"(\w)" = ""', error.message, re.MULTILINE) == ["W", "S"]
    assert (made.texts, "--map" in error.message) == ({}, True)


def test_letters_keep_their_case_and_may_be_counted(on_base):
    meanings = {"C": "clay", "c": "coin", "O": "ore", "#": "coin"}
    answers = tuple(Answer("resource", *each) for each in meanings.items())
    sheet = "name,age,colour,cost\nA,1,red,COOC\nB,1,red,2c 1C\nD,1,red,O/C\nE,1,red,3\n"
    costs = [change.entry.values["cost"] for change in on_base(sheet, answers=answers).changes]
    assert costs == ["2 clay + 2 ore", "2 coins + clay", "ore or clay", "3 coins"]


def test_the_lines_of_the_message_are_the_map(on_disk, tmp_path):
    meanings = {"Nom": "name", "Couleur": "colour", "Coût": "cost", "Effet": "effects"}
    meanings |= {"bleu": "blue", "bois": "wood", "or": "coin", "boucliers": "shields"}
    kept, rounds = tmp_path / "mine.import-map.toml", []
    while (made := on_disk(FRENCH)).errors and len(rounds) < 3:
        rounds.append([text for _, text in asked(made)])
        lines = made.errors[0].message.partition("--map:")[2]
        lines = re.sub(r'(?m)^"(.*?)" = ""', lambda x: f'"{x[1]}" = "{meanings[x[1]]}"', lines)
        kept.write_text((kept.read_text("utf-8") if kept.exists() else "") + lines, "utf-8")
    assert rounds == [["Nom", "Couleur", "Coût", "Effet"], ["bleu", "bois", "or", "boucliers"]]
    assert made.changes[2].entry.text() == (
        'card "Four 3"\n  age: 1\n  colour: blue\n  cost: 2 wood + 1 coin\n'
        "  shields 3\n  produce wood\n"
    )


@pytest.mark.parametrize(
    ("headings", "cells", "question"),
    [
        ("coins,points", "2,4", ("headings", "coins")),
        ("cost,wood", "1 coin,1", ("headings", "wood")),
        ("3p,4p,5p", "1,1,0", ("player counts", "numbers")),
        ("Gives wood,Gives ore", "1,1", ("produce", "several")),
    ],
)
def test_what_the_other_columns_do_not_settle_is_asked(on_base, headings, cells, question):
    made = on_base(f"name,age,colour,{headings}\nKiln,1,blue,{cells}\n")
    assert (asked(made), [error.code for error in made.errors]) == ([question], ["question"])


def test_coins_are_what_the_answer_says(on_base):
    sheet = "name,age,colour,coins\nKiln,1,blue,2\n"
    choices = on_base(sheet).questions[0].choices
    plans = (on_base(sheet, answers=(Answer("headings", "coins", each),)) for each in choices)
    endings = [plan.changes[0].entry.text().splitlines()[-1].strip() for plan in plans]
    assert endings == ["cost: 2 coins", "coins 2", "colour: blue"]


def test_prose_is_text_until_the_card_is_given_effects(on_disk, tmp_path):
    sheet = "name,age,colour,effect\nA,1,blue,3 VP\nB,1,red,Take a card from the discard.\n"
    sheet += "C,1,red,Extra turn\nD,1,red,Gain 1 coin when a neighbour builds\n"
    assert asked(on_disk(sheet)) == [("prose", "effect")]
    made = on_disk(sheet, answers=(Answer("prose", "effect", "text"),))
    assert [piece.simulated for piece in made.pieces] == [True, False, False, False]
    assert made.pieces[2]["text"] == "Extra turn"
    made.write()
    pack = tmp_path / "mine.wonder"
    pack.write_text(pack.read_text() + "  coins 1\n")
    again = on_disk(sheet)
    assert (again.errors, again.texts) == ([], {})
    assert "Did you mean 'points'?" in on_disk(sheet + "E,1,red,pionts 3\n").errors[0].message


def test_new_answers_leave_the_file_s_remarks(on_disk, tmp_path):
    (kept := tmp_path / "mine.import-map.toml").write_text('[colour]\nbleu = "red"  # Ask Ann.\n')
    answers = Answer("colour", "Bleu", "blue"), Answer("headings", "Nom #", "name")
    on_disk("Nom #,age,colour\nFour,1,bleu\n", answers=answers).write()
    assert (
        kept.read_text() == '[colour]\nbleu = "blue"  # Ask Ann.\n\n[headings]\n"Nom #" = "name"\n'
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[colour]\nbleu = blue\n", "Each answer is written"),
        ('bleu = "blue"\n', "must stand under a line"),
        ('[colour]\nbleu = "bloo"\n', "calls 'bleu' 'bloo', and there is no such colour"),
        ('[headings]\ncolour = "culler"\n', "which no piece has"),
    ],
)
def test_a_faulty_map(on_disk, tmp_path, text, cause):
    (tmp_path / "mine.import-map.toml").write_text(text)
    assert cause in on_disk("name,age,colour\nFour,1,bleu\n").errors[0].message
