import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wondersmith.editor.workspace.merge import merge, three_way

BASE = 'card "A"\n  age: 1\n  points 2\n\ncard "B"\n  age: 2\n  points 3\n'


def test_edits_of_different_lines_are_both_kept():
    mine, theirs = BASE.replace("points 2", "points 5"), BASE.replace("age: 2", "age: 3")
    assert merge(BASE, mine, theirs) == mine.replace("age: 2", "age: 3")


def test_neighbouring_lines_changed_in_place_are_both_kept():
    mine, theirs = BASE.replace("points 2", "points 5"), BASE.replace("age: 1", "age: 3")
    assert merge(BASE, mine, theirs) == mine.replace("age: 1", "age: 3")


def test_the_same_edit_on_both_sides_is_made_once():
    both = BASE + "  coins 1\n"
    assert merge(BASE, both.replace("age: 1", "age: 3"), both) == both.replace("age: 1", "age: 3")


def test_two_new_pieces_at_the_end_are_both_kept_whole():
    c, d = '\ncard "C"\n  age: 1\n', '\ncard "D"\n  age: 1\n'
    assert merge(BASE, BASE + c, BASE + d) == BASE + d + c


def test_a_new_line_stays_with_its_block_wherever_that_has_gone():
    a, b = BASE.split("\n\n")
    mine, c = BASE + "  coins 1\n", '\ncard "C"\n  age: 1\n'
    assert merge(BASE, mine, BASE + c) == merge(BASE, BASE + c, mine) == mine + c
    assert merge(BASE, mine, f"{b}\n{a}\n") == f"{b}  coins 1\n\n{a}\n"
    assert merge(BASE, mine, BASE.replace('"B"', '"D"')) == mine.replace('"B"', '"D"')


def test_a_comment_stays_above_its_block():
    mine, c = BASE.replace('card "B"', '# Red?\ncard "B"'), 'card "C"\n  age: 3\n\n'
    theirs = BASE.replace('card "B"', c + 'card "B"')
    both = mine.replace("# Red?", c + "# Red?")
    assert merge(BASE, mine, theirs) == merge(BASE, theirs, mine) == both


@pytest.mark.parametrize(
    ("mine", "theirs"),
    [
        (BASE.replace("points 2", "points 5"), BASE.replace("points 2", "points 6")),
        (BASE.replace("points 3", "points 5"), BASE.split('card "B"')[0]),
        (BASE + "  coins 1\n", BASE.split('\ncard "B"')[0]),
        (BASE + "  cost: wood\n", BASE + "  cost: ore\n"),
    ],
)
def test_edits_that_touch_the_same_lines_are_not_joined(mine, theirs):
    assert merge(BASE, mine, theirs) is None
    assert merge(BASE, theirs, mine) is None


def test_each_conflict_is_settled_on_its_own():
    mine = BASE.replace("points 2", "points 5").replace("points 3", "points 6")
    theirs = "# New.\n" + BASE.replace("points 2", "points 7").replace("points 3", "points 8")
    merged = three_way(BASE, mine, theirs)
    first, second = merged.conflicts
    assert first == (('card "A"',), ("  points 5",), ("  points 7",))
    assert merged.text({first: True, second: False}) == theirs.replace("points 7", "points 5")


ROWS = ['card "A"', 'card "B"', "  age: 1", "  age: 2", "  stage", "    x", "# c", "  # d", "", " "]
TEXTS = st.lists(st.sampled_from(ROWS), max_size=12).map(lambda rows: "\n".join(["pack", *rows]))


@given(TEXTS, TEXTS)
@settings(derandomize=True, deadline=None, max_examples=200)
def test_against_no_other_change_any_edit_comes_out_as_it_was_made(base, edited):
    assert three_way(base, edited, base).text({}) == edited
    assert three_way(base, base, edited).text({}) == edited
