import pytest

from wondersmith.editor import sheets

# A small game loads in a few milliseconds, so a test can afford to import many sheets.
TOY = """
pack "Toy"
  players: 2
  setup: begin
  resume: begin

spelling color for colour

spelling gray for grey

phase begin
  say "Begin."

var tally_marks(p: player) = 0

effect points(n: number)
  says "{n} point(s)"
  tally_marks(me) += n

effect shields(n: number)
  says "{n} shield(s)"
  tally_marks(me) += n

kind resource
  word

resource "coin"
  plural: "coins"

resource "wood"

resource "stone"

kind colour
  word

colour "blue"

colour "grey"

kind card
  known_by age
  age: number from 1 to 3
  colour: colour = blue
  players: list of number from 1 to 12 = nothing
  cost: bag of resource = nothing
  free_with: list of card = nothing
  always_in: truth = no

kind stage
  cost: bag of resource = nothing

kind wonder
  titled_by side
  side: text = ""
  stages: parts of stage

card "Altar"
  age: 1
  cost: wood
  points 2

card "Sun, Moon and Stars"
  age: 1
"""


@pytest.fixture
def toy(tmp_path):
    path = tmp_path / "toy.wonder"
    path.write_text(TOY)
    return path


@pytest.fixture
def plan(toy, tmp_path):
    """`plan(sheet)` imports into a new pack; `plan(sheet, pack)` into one with that text."""

    def make(sheet, pack=None, name="cards.csv", **options):
        path = tmp_path / "mine.wonder"
        if pack is not None:
            path.write_text(f'pack "Mine"\n  uses: "Toy"\n\n{pack}', "utf-8")
        data = sheet.encode() if isinstance(sheet, str) else sheet
        into = sheets.Destination.at(path, [str(toy)])
        return sheets.plan(data, name, into, sheets.Options(**options))

    return make


@pytest.fixture
def text(plan):
    """What an import writes below the pack's header."""

    def make(*arguments, **options):
        made = plan(*arguments, **options)
        assert made.errors == []
        [written] = made.texts.values()
        return written.partition("\n\n")[2]

    return make


def importer(destination):
    def make(sheet, name="cards.csv", **options):
        data = sheet.encode() if isinstance(sheet, str) else sheet
        return sheets.plan(data, name, destination(), sheets.Options(**options))

    return make


@pytest.fixture(scope="session")
def on_base(tmp_path_factory):
    """`on_base(sheet)` imports into a new pack that uses the base game, and is never written."""
    into = sheets.Destination.at(tmp_path_factory.mktemp("shared") / "mine.wonder")
    return importer(lambda: into)


@pytest.fixture
def on_disk(tmp_path):
    """The same, for a test that writes the pack or its map."""
    return importer(lambda: sheets.Destination.at(tmp_path / "mine.wonder"))
