"""The log, piece by piece and version by version, beside what the bot made of each."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

from wondersmith.dsl.text.english import agree
from wondersmith.editor.playlog.entries import BEST_RATING, Design, Entry, Remark, Use
from wondersmith.editor.playtest.balance import Finding, words
from wondersmith.editor.playtest.estimates import Estimate, Mean

#: With fewer games than this, no interval is given.
FEWEST_GAMES = 6


class Quote(NamedTuple):
    game: int
    version: str
    who: str
    remark: Remark


@dataclass
class Row:
    """One piece in one version."""

    piece: Design
    #: The names of the pack's versions in which the piece was like this.
    versions: list[str] = field(default_factory=list)
    #: The finished games that it was in, and those of them in which a person built it.
    games: int = 0
    games_built: int = 0
    can_be_built: bool = True
    #: How often it was on offer to a person at a hosted table, and how often taken.
    offers: int = 0
    taken: int = 0
    #: How many people built it, how many of them won, and how many would by chance.
    builders: int = 0
    wins: int = 0
    chance_wins: float = 0
    #: For each game, the mean lead of its builders. Those of one game are not independent.
    leads: list[float] = field(default_factory=list)
    ratings: list[int] = field(default_factory=list)
    quotes: list[Quote] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    def count(self, entry: Entry, use: Use) -> None:
        seats = use.builders or ()
        self.games += 1
        self.games_built += bool(seats)
        self.can_be_built = use.builders is not None
        self.offers += use.offers
        self.taken += min(len(seats), use.offers)
        self.builders += len(seats)
        self.wins += sum(entry.players[seat].won for seat in seats)
        self.chance_wins += len(seats) * fmean(player.won for player in entry.players)
        self.leads += [fmean(map(entry.lead_of, seats))] if seats else []

    @property
    def interval(self) -> Estimate | None:
        return Mean.of(self.leads).estimate() if len(self.leads) >= FEWEST_GAMES else None

    @property
    def built(self) -> str:
        if not self.games:
            return "No finished game counts it."
        if not self.can_be_built:
            return agree(f"On the table in {self.games} game(s).")
        taken = f" When hosted, taken {self.taken} of {self.offers} time(s) on offer."
        return agree(f"In {self.games_built} of {self.games} game(s).{taken * bool(self.offers)}")

    @property
    def fared(self) -> str:
        if not self.builders:
            return ""
        wins = f"Won {self.wins} of {self.builders}, where chance gives {self.chance_wins:.1f}."
        if interval := self.interval:
            unsure = ", which may be luck" * (interval.low <= 0 <= interval.high)
            return f"{wins} Lead {words.with_interval(interval)}{unsure}."
        games = agree(f"{len(self.leads)} game(s)")
        return f"{wins} Lead {words.points(fmean(self.leads))} in {games}: too few to tell."

    @property
    def rated(self) -> str:
        if not self.ratings:
            return ""
        return agree(
            f"{fmean(self.ratings):.1f} of {BEST_RATING}, from {len(self.ratings)} rating(s)."
        )

    @property
    def verdict(self) -> str:
        said = [
            f"{words.verdict(each).capitalize()} with {each.players} players"
            + (f": worth {words.with_interval(each.worth)}." if each.worth else ".")
            for each in self.findings
        ]
        return " ".join(said) or "Not judged in this version."


@dataclass
class Summary:
    entries: Mapping[int, Entry]
    #: Pieces that were built or remarked on come first, and a piece's newest version.
    rows: list[Row]
    #: What people said of whole games.
    general: list[Quote]

    @property
    def caution(self) -> str:
        """How much the log can bear."""
        done = sum(entry.finished for entry in self.entries.values())
        counted = agree(f"{done} finished game(s)")
        if rest := len(self.entries) - done:
            counted += f", and {rest} unfinished, of which only the notes count"
        if not any(row.interval for row in self.rows):
            return (
                f"{counted}. No piece has been built in {FEWEST_GAMES} games of one version, so"
                " these results may be pure luck. Go by what people said."
            )
        return (
            f"{counted}. A lead shows how a piece's builders did, not what it did for them:"
            " good players, and those already ahead, build other things too."
        )


def summarise(entries: Mapping[int, Entry], findings: Iterable[Finding] = ()) -> Summary:
    rows: dict[tuple[str, str], Row] = {}
    general: list[Quote] = []

    def row_of(piece: Design, version: str) -> Row:
        row = rows.setdefault((piece.key, piece.fingerprint), Row(piece))
        row.versions += [version] * (version not in row.versions)
        return row

    for number, entry in sorted(entries.items(), key=lambda each: (-each[1].time, -each[0])):
        for use in entry.uses:
            row_of(use.piece, entry.version).count(entry, use)
        for remark in entry.remarks:
            who = "" if remark.seat is None else entry.name_of(remark.seat)
            quotes = general
            if remark.piece:
                row = row_of(remark.piece, entry.version)
                row.ratings += [remark.rating] if remark.rating else []
                quotes = row.quotes
            quotes.append(Quote(number, entry.version, who, remark))
    for finding in findings:
        if judged := rows.get((finding.key, finding.fingerprint)):
            judged.findings.append(finding)
    telling = {row.piece.key for row in rows.values() if row.builders or row.quotes}
    ordered = sorted(
        rows.values(), key=lambda row: (row.piece.key not in telling, row.piece.title.casefold())
    )
    return Summary(entries, ordered, general)
