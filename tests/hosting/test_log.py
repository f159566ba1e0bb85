"""What the log of playtests adds up to. The expected figures are worked out by hand."""

import csv
import io

import pytest
from openpyxl import load_workbook

from wondersmith import WondersmithError, load
from wondersmith.editor.playlog import exporting
from wondersmith.editor.playlog.entries import Design, Remark
from wondersmith.editor.playlog.log import Log
from wondersmith.editor.playlog.outcomes import Column, Sheet, enter, new_pieces
from wondersmith.editor.playlog.summary import summarise
from wondersmith.editor.playtest.balance import Finding
from wondersmith.editor.playtest.balance.report import fingerprint
from wondersmith.editor.playtest.estimates import Estimate
from wondersmith.editor.workspace.project import Project
from wondersmith.editor.workspace.versions import Versions


def game(pack, program, totals, builders=(0,), note="", rating=None, version=""):
    lens = program.piece("Great Lens")
    columns = [Column("", total, [lens] * (seat in builders)) for seat, total in enumerate(totals)]
    remarks = [Remark(piece=Design.of(lens), note=note, rating=rating)]
    return enter(Log(str(pack)), program, Sheet(columns, remarks=remarks), version)


def lens_rows(pack, findings=()):
    summary = summarise(Log(str(pack)).entries.read()[0], findings)
    return summary, [row for row in summary.rows if row.piece.title == "Great Lens"]


def test_each_version_of_a_piece_has_its_own_figures_and_verdict(pack):
    old, file = load(pack), pack / "pack.wonder"
    game(pack, old, [60, 50, 40], note="Too good", rating=2)
    game(pack, old, [40, 50, 50], builders=(0, 1), rating=5)
    game(pack, old, [40, 50, 60], builders=())
    file.write_text(file.read_text().replace("points 4 +", "points 2 +"))
    new = load(pack)
    game(pack, new, [45, 50, 50])
    finding = Finding(
        key="card|Great Lens|3",
        fingerprint=fingerprint(old.piece("Great Lens")),
        players=3,
        worth=Estimate(5, 4, 6),
        verdict="too strong",
        finished=True,
        trials=100,
        peers=(),
        band=None,
        **dict.fromkeys(["kind", "name", "group", "colour", "peers_are"], ""),
    )
    summary, (now, then) = lens_rows(pack, [finding])
    assert (then.versions, now.versions) == (["Version 1"], ["Version 2"])
    assert then.built == "In 2 of 3 games."
    # Leads of +15, and the mean of -10 and +5. Chance wins 1/3, and twice 2/3.
    assert (
        then.fared == "Won 2 of 3, where chance gives 1.7. Lead +6.2 in 2 games: too few to tell."
    )
    assert then.rated == "3.5 of 5, from 2 ratings."
    assert then.verdict == "Too strong with 3 players: worth +5.0 (+4.0 to +6.0)."
    assert (now.built, now.verdict) == ("In 1 of 1 game.", "Not judged in this version.")
    assert "may be pure luck" in summary.caution
    (fire,) = (row for row in summary.rows if row.piece.title == "Signal Fire")
    assert (fire.versions, fire.built) == (["Version 2", "Version 1"], "In 0 of 4 games.")

    versions = Versions(Project(str(pack)))
    game(pack, versions.program(versions.read()[0][1]), [1, 2, 3], version="Version 1")
    assert [row.games for row in lens_rows(pack)[1]] == [4, 1]


def test_an_interval_comes_with_the_sixth_game(pack):
    program = load(pack)
    for lead in (-4, 8, -4, 8, -4):
        game(pack, program, [50 + lead, 50, 50])
    assert lens_rows(pack)[1][0].fared.endswith("in 5 games: too few to tell.")
    game(pack, program, [58, 50, 50])
    # A standard error of 2.683, and Student's t of 2.571.
    assert lens_rows(pack)[1][0].fared.endswith("Lead +2.0 (-4.9 to +8.9), which may be luck.")


def test_the_spreadsheet_has_numbers_as_numbers_and_notes_as_text(pack):
    game(pack, load(pack), [45, 50, 45], note="=1+1, Zoë", rating=4)
    summary, _ = lens_rows(pack)
    book = load_workbook(io.BytesIO(exporting.workbook(summary)))
    head, *rows = book["pieces"].values
    lens = next(dict(zip(head, row, strict=True)) for row in rows if row[0] == "Great Lens")
    assert (lens["games built"], lens["lead"], lens["mean rating"]) == (1, -2.5, 4)
    assert (book["notes"]["G2"].value, book["notes"]["G2"].data_type) == ("=1+1, Zoë", "s")
    assert [row[8:10] for row in book["games"].values][1:] == [(45, "no"), (50, "yes"), (45, "no")]
    table = csv.DictReader(io.StringIO(exporting.csv(summary).decode("utf-8-sig")))
    lens = next(row for row in table if row["piece"] == "Great Lens")
    assert (lens["lead"], lens["notes"]) == ("-2.5", "'=1+1, Zoë")


def test_a_missing_total_and_a_damaged_or_newer_file_are_named_and_cost_nothing(pack):
    program, log = load(pack), Log(str(pack))
    with pytest.raises(WondersmithError, match="total of player 2 is missing"):
        game(pack, program, [1, None, 3])
    assert game(pack, program, [1, 2, 3]) == 1
    text = (log.folder / "1.playtest").read_text()
    (log.folder / "2.playtest").write_text(
        text.replace('"seat": null', '"seat": 9').replace("    0\n", "    9\n")
    )
    (log.folder / "3.playtest").write_text(text.replace('"format": 1', '"format": 2'))
    assert game(pack, program, [1, 2, 3]) == 4
    entries, faults = log.entries.read()
    assert ([*entries], [each.code for each in faults]) == ([1, 4], ["damaged", "format"])


def test_the_new_pieces_are_the_designers_own_whatever_is_played_with_them(pack):
    titles = {piece.title for piece in new_pieces(load(pack, "armada"))}
    cards = {"Signal Fire", "Keeper's Cottage", "Great Lens", "Lamplighters Guild"}
    assert titles == {*cards, "Brigantium A", "Brigantium B"}
    assert Log(str(pack), "armada").folder == pack / ".wondersmith/playtests"
