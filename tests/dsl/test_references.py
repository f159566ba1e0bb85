"""Names are followed by what the checker resolved, never by their text."""

from pathlib import Path

import pytest
from toys import IDLE, toy

from wondersmith.dsl.loader import inspect
from wondersmith.dsl.references import References, replaced
from wondersmith.dsl.sources import built_in_names
from wondersmith.dsl.syntax.lines import LINE_BREAK

FILE = Path("pack.wonder")


def marked(text, name, new):
    """Rename what `text` marks with «», in the text without its marks."""
    plain = text.replace("‹", "").replace("›", "")
    program = inspect([FILE], {FILE: plain})
    program.require_sound()
    references = References(program)
    own = references.in_file(str(FILE))
    targets = [t for each in own if each.defines and each.written == name for t in each.targets]
    return replaced(plain, {each.span: each.renamed(name, new) for each in references.to(*targets)})


def expected(text, bare, title):
    parts = text.replace("›", "‹").split("‹")
    for at in range(1, len(parts), 2):
        parts[at] = title if parts[at][0].isupper() else bare
    return "".join(parts)


def test_a_word_is_followed_into_fields_counts_texts_and_tests_but_not_into_lookalikes():
    text = (
        'colour "‹B›"\r\n'
        'wonder "Petra"\r\n  side: B\r\n  stage\r\n    points 1 per ‹b›\r\n'
        'card "B side"\r\n\tage: 1\r\n\tcolour: ‹b›  # b\r\n\ttext: "b"\r\n'
        "\ton build(card) if card.colour is ‹b›\r\n"
        '\t\tsay "\\"b\\" is {‹b›}"\r\n'
        "rule twice(b2: number) = 2 * b2\r\n"
        'test "b"\r\n  then score(me, ‹b›) is 0\r\n'
    )
    assert marked(text, "B", "Deep Blue") == expected(text, "deep_blue", "Deep Blue")


def test_a_piece_is_followed_by_its_name_its_title_and_the_titles_of_its_parts():
    text = (
        'wonder "‹Petra›"\n  side: A\n  stage\n    points 1\n'
        "wonder\u200b “‹Petra›”\n  side: B\n  stage\n    points 2\n"
        'card "Petra Gate"\n  age: 1\n  colour: blue\n  note: "Petra"\n'
        '  points 1 if me.wonder is "‹Petra› A"\n'
        'change wonder "‹Petra› B"\n  any_order: yes\n'
        'test "Petra"\n  then "‹Petra› A stage 1".number is 1\n'
    )
    wanted = expected(text, "", "Świątynia").replace("“", '"').replace("”", '"')
    assert marked(text, "Petra", "Świątynia") == wanted


def test_a_value_of_a_word_is_followed_into_its_sentence_and_not_into_other_blocks():
    text = (
        'effect tithe(‹n›: amount)\n  says "take {‹n›}"\n  coins ‹n›\n'
        'card "A"\n  age: 1\n  colour: blue\n  tithe 2\n  tithe(‹n›: 1)\n'
    )
    assert marked(text, "n", "sum") == expected(text, "sum", "")


def test_a_local_that_hides_a_variable_is_another_name():
    program = toy(IDLE + "var x = 0\nrule a = x\nrule b(x: number) = x\n")
    uses = References(program).to(program.variable("x"))
    assert [(each.span.start, each.defines) for each in uses] == [(4, True), (9, False)]


def test_a_name_in_json_is_reported_but_has_no_exact_span():
    file = Path("pack.json")
    piece = '{"kind": "card", "name": "A", "age": 1, "colour": "blue", "free_with": ["Altar"]}'
    program = inspect([file], {file: f'{{"pack": "P", "uses": ["base"], "pieces": [{piece}]}}'})
    uses = References(program).to(program.piece("Altar"))
    assert [each.exact for each in uses if each.span.file == str(file)] == [False]


@pytest.mark.parametrize("pack", built_in_names())
def test_every_span_of_a_built_in_pack_holds_its_name(pack):
    program = inspect([pack], tests=True)
    references = References(program)
    for file, text in program.targets[0].files.items():
        rows = LINE_BREAK.split(text)
        for each in (each for each in references.in_file(file) if each.exact):
            assert (
                rows[each.span.line - 1][each.span.start : each.span.end].strip('"') == each.written
            )
    declared = [*program.rules, *program.variables, *program.words, *program.kinds]
    assert all(references.definition(each) for each in (*declared, *program.defined))
