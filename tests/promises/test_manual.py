"""What the release's manual shows still works: its commands, its Python and its packs."""

import doctest
import re
import shutil
from pathlib import Path

import pytest
from promises import surface
from promises.commands import output
from promises.release import CHECKOUT, blocks

PAGES = ["README.md", *(f"docs/{each.name}" for each in sorted(CHECKOUT.glob("docs/*.md")))]
COMMANDS = [
    line
    for page in PAGES
    for block in blocks(page, "")
    for line in re.findall(r"^(?:\$ )?wondersmith (?!edit)([^#\n]*)", block, re.MULTILINE)
]
SNIPPETS = {page: code for page in PAGES for code in blocks(page, "python")}
PACKS = [
    str(path.relative_to(CHECKOUT))
    for pattern in ("cards/examples/*", "tests/homebrew/*/*.wonder", "tests/packs/*.wonder")
    for path in sorted(CHECKOUT.glob(pattern))
]
#: Armada's tests use its private names, so no other pack can run them.
TESTED = ["base", "base-2e", "free-city", "teams", "dice"]
#: Never documented: a part of the engine's state, and making a program without `load`.
INTERNAL = {"wondersmith.Move.option", "wondersmith.Program"}


@pytest.fixture
def my_pack():
    """The README's card, under each name that the manual gives a pack."""
    (card,) = (each for each in blocks("README.md", "") if each.startswith("card"))
    for name in ("my-pack", "my-pack-v1", "my-pack-old"):
        Path(name).mkdir()
        text = card if name == "my-pack" else card.replace("coins 2", "coins 1")
        Path(name, "pack.wonder").write_text(f'pack "Mine"\n  uses: base\n\n{text}', "utf-8")


@pytest.mark.parametrize("line", COMMANDS)
def test_a_command(my_pack, line):
    if not line.startswith("export"):
        for file in ("cards.xlsx", "cards.csv", "friend.zip"):
            output(f"export my-pack --output {file}")
    output(f"{line} --precision 5" if line.startswith("balance") else line)


@pytest.mark.parametrize("page", SNIPPETS)
def test_a_python_snippet(my_pack, page):
    if session := doctest.DocTestParser().get_examples(SNIPPETS[page]):
        assert (
            doctest.DocTestRunner().run(doctest.DocTest(session, {}, page, None, 0, None))[0] == 0
        )
    else:
        exec(SNIPPETS[page], {})


def test_every_call_of_the_public_python_can_still_be_made(released):
    now, broken = surface.python(), []
    for name, then in released("surface.python").items():
        if name in INTERNAL:
            continue
        if name not in now:
            broken.append(f"{name} is gone")
            continue
        known = [each for each, _, _ in then]
        in_order = [[each for each, placed, _ in both if placed] for both in (then, now[name])]
        optional = {each for each, _, needed in then if not needed}
        if (
            not set(known) <= {each for each, _, _ in now[name]}
            or in_order[0] != in_order[1][: len(in_order[0])]
            or any(
                needed and (each in optional or each not in known) for each, _, needed in now[name]
            )
        ):
            broken.append(f"{name} took {known}, and takes {[each[0] for each in now[name]]}")
    assert not broken, "\n".join(sorted(broken))


def test_the_guide():
    Path("river").mkdir()
    Path("river/river.wonder").write_text("\n".join(blocks("docs/guide.md", "wonder")), "utf-8")
    for line in "".join(blocks("docs/guide.md", "sh")).splitlines():
        output(line.removeprefix("wondersmith "))


@pytest.mark.parametrize("pack", PACKS)
def test_a_pack_passes_its_tests(pack):
    output(f"test {pack} --games 0")


@pytest.mark.parametrize("name", TESTED)
def test_the_built_in_packs_pass_the_tests_that_they_had(name):
    shutil.copytree(CHECKOUT / "rules" / name / "tests", "kept")
    Path("kept/pack.wonder").write_text(f'pack "Kept"\n  uses: {name}\n', "utf-8")
    output("test kept --games 0")
