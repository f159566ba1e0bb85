"""The log of playtests that users stored opens in every later release. Never edit its files."""

import shutil
from pathlib import Path

import pytest

from wondersmith.editor.hosting.opening import Order, open_table
from wondersmith.editor.playlog.entries import Design
from wondersmith.editor.playlog.log import Log
from wondersmith.editor.playlog.summary import summarise

FOLDERS = sorted(Path(__file__).resolve().parent.glob("*/playtests"))


@pytest.fixture(params=FOLDERS, ids=lambda path: path.parent.name)
def pack(request, tmp_path):
    """With a hosted game, a score sheet and an unfinished game, and none of its own files left."""
    shutil.copytree(request.param, tmp_path / "keepers/.wondersmith/playtests")
    return str(tmp_path / "keepers")


def test_the_log_opens_whole(pack):
    entries, faults = Log(pack).entries.read()
    assert ([each.finished for each in entries.values()], faults) == ([True, True, False], [])
    summary = summarise(entries)
    lens = next(row for row in summary.rows if row.piece.title == "Great Lens")
    assert (lens.games, lens.ratings) == (2, [3, 5])
    assert [quote.remark.note for quote in summary.general] == ["Zügig gespielt."]


def test_its_games_are_served_again_and_its_pieces_are_still_the_same_versions(pack):
    with open_table(Order(packs=(pack,), game=1)) as (table, *_):
        assert table.position.game.score().totals == [each.total for each in table.entry.players]
        for use in table.entry.uses:
            now = Design.of(table.program.piece(use.piece.title))
            assert (now.key, now.fingerprint) == (use.piece.key, use.piece.fingerprint)
    with open_table(Order(packs=(pack,))) as (table, *_):
        assert (table.number, table.position.decision, table.position.game.waiting) == (3, 1, [1])
