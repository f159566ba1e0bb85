"""Text wraps, shrinks and only then is cut; a letter that the font lacks is noticed."""

import pytest

from wondersmith.editor.printing.text_layout import Paragraph, fit, missing, width, wrap

SENTENCE = "Whenever a neighbour builds a red card, gain 2 coins."


def words_of(block):
    return " ".join(line.text for line in block.lines)


@pytest.mark.parametrize("room", [18, 30, 55])
def test_wrapping_keeps_every_word_within_the_room(room):
    lines = list(wrap(SENTENCE, "Regular", 3.3, room))
    assert " ".join(lines) == SENTENCE
    assert max(width(line, "Regular", 3.3) for line in lines) <= room


def test_typed_line_breaks_are_kept():
    assert list(wrap("One\nTwo", "Regular", 3, 100)) == ["One", "Two"]


def test_text_that_fits_keeps_its_size():
    assert {line.size for line in fit([Paragraph(SENTENCE)], 56, 25, 3.3, 2).lines} == {3.3}


def test_long_text_shrinks_before_any_is_lost():
    text = " ".join([SENTENCE] * 7)
    block = fit([Paragraph(text)], 56, 25, 3.3, 2)
    assert (words_of(block), block.cut) == (text, False)
    assert 2 <= block.lines[0].size < 3.3
    assert block.height <= 25


def test_text_too_long_for_the_smallest_size_trails_off():
    block = fit([Paragraph(" ".join([SENTENCE] * 40))], 56, 25, 3.3, 2)
    assert block.cut
    assert block.height <= 25
    assert block.lines[-1].text.endswith("…")
    assert width(block.lines[-1].text, "Regular", 2) <= 56


def test_a_long_word_shrinks_rather_than_breaks():
    block = fit([Paragraph("Halikarnassosianism")], 20, 30, 5, 2)
    assert [line.text for line in block.lines] == ["Halikarnassosianism"]


def test_a_word_too_long_for_any_size_is_broken_and_not_lost():
    block = fit([Paragraph("W" * 60)], 20, 100, 5, 2)
    assert "".join(line.text for line in block.lines) == "W" * 60
    assert all(width(line.text, "Regular", line.size) <= 20 for line in block.lines)


@pytest.mark.parametrize("style", ["Regular", "Bold", "It"])
def test_only_letters_outside_the_font_are_missing(style):
    assert missing("Złoże Świątynia Construção Ρόδος Вавилон ×→−…", style) == []
    assert missing("Great 長城 Wall", style) == ["長", "城"]
