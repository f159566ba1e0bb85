"""The packs' pages: their examples load, and they name every provisional piece."""

import re
from pathlib import Path

import pytest
from toys import toy

from wondersmith import load

PAGES = Path(__file__).parents[2] / "docs" / "packs"


@pytest.mark.parametrize("page", ["leaders", "cities", "edifice"])
def test_the_example_loads_without_a_warning(page):
    [example] = re.findall(r"```\n(pack .*?)```", (PAGES / f"{page}.md").read_text("utf-8"), re.S)
    assert toy(example).diagnostics == []


@pytest.mark.parametrize("pack", ["leaders", "leaders-2e", "cities-2e", "wonder-pack", "edifice"])
def test_provisional_pieces_are_named(pack):
    page = pack.removesuffix("-2e")
    doubts = (PAGES / f"{page}.md").read_text("utf-8").partition("## Sources and doubts")[2]
    names = {piece.name for piece in load(pack).pieces if piece["provisional"]}
    assert names
    assert [name for name in names if name not in doubts] == []
