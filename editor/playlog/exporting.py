"""The log as a spreadsheet."""

import time
from statistics import fmean

from wondersmith.editor.playlog.entries import Entry
from wondersmith.editor.playlog.summary import Row, Summary
from wondersmith.editor.sheets import delimited, workbooks
from wondersmith.editor.sheets.grid import Table

Cells = dict[str, str | float]

#: Well within what a cell of Excel holds.
_LONGEST_CELL = 15_000
_PIECES = (
    "piece, versions, games, games built, times on offer, times taken, builders, wins,"
    " wins by chance, lead, lead low, lead high, ratings, mean rating, bot's verdict, text, notes"
)
_NOTES = "piece, version, game, who, when, rating, note"
_GAMES = "game, date, version, packs, where, finished, player, person, total, won, built"


def workbook(summary: Summary) -> bytes:
    """With a tab for the pieces, one for all that was said, and one for the games."""
    return workbooks.write([_pieces(summary), _notes(summary), _games(summary)])


def csv(summary: Summary) -> bytes:
    """The pieces alone."""
    return delimited.write(_pieces(summary), ",")


def _table(name: str, headings: str, rows: list[Cells]) -> Table:
    head = headings.split(", ")
    return Table(name, [head, *([row.get(each, "") for each in head] for row in rows)], {})


def _pieces(summary: Summary) -> Table:
    return _table("pieces", _PIECES, [_piece(row) for row in summary.rows])


def _piece(row: Row) -> Cells:
    notes = "\n".join(quote.remark.note for quote in row.quotes if quote.remark.note)
    cells: Cells = {
        "piece": row.piece.title,
        "versions": ", ".join(row.versions),
        "games": row.games,
        "ratings": len(row.ratings),
        "bot's verdict": row.verdict,
        "text": _cut(row.piece.text),
        "notes": _cut(notes),
    }
    if row.games and row.can_be_built:
        cells |= {"games built": row.games_built, "builders": row.builders, "wins": row.wins}
        cells |= {"wins by chance": round(row.chance_wins, 2)}
    if row.offers:
        cells |= {"times on offer": row.offers, "times taken": row.taken}
    if row.leads:
        cells["lead"] = round(fmean(row.leads), 2)
    if interval := row.interval:
        cells |= {"lead low": round(interval.low, 2), "lead high": round(interval.high, 2)}
    if row.ratings:
        cells["mean rating"] = round(fmean(row.ratings), 2)
    return cells


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"


def _notes(summary: Summary) -> Table:
    quotes = [*(quote for row in summary.rows for quote in row.quotes), *summary.general]
    rows: list[Cells] = [
        {
            "piece": remark.piece.title if remark.piece else "",
            "version": version,
            "game": game,
            "who": who,
            "when": remark.moment,
            "rating": remark.rating or "",
            "note": remark.note,
        }
        for game, version, who, remark in quotes
    ]
    return _table("notes", _NOTES, rows)


def _games(summary: Summary) -> Table:
    rows = [
        {"game": number} | _player(entry, seat)
        for number, entry in summary.entries.items()
        for seat in range(len(entry.players))
    ]
    return _table("games", _GAMES, rows)


def _player(entry: Entry, seat: int) -> Cells:
    player = entry.players[seat]
    cells: Cells = {
        "date": time.strftime("%Y-%m-%d", time.localtime(entry.time)),
        "version": entry.version,
        "packs": ", ".join(entry.packs),
        "where": "hosted" if entry.record else "real table",
        "finished": _yes(entry.finished),
        "player": entry.name_of(seat),
        "person": _yes(player.person),
    }
    if entry.finished:
        built = ", ".join(use.piece.title for use in entry.uses if seat in (use.builders or ()))
        cells |= {"total": player.total, "won": _yes(player.won), "built": built}
    return cells


def _yes(truth: bool) -> str:
    return "yes" if truth else "no"
