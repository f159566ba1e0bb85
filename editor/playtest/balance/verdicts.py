"""Says whether a worth is out of line with those of its peers."""

from collections.abc import Iterable
from statistics import fmean
from typing import Literal, NamedTuple

from wondersmith.editor.playtest.estimates import Estimate

Verdict = Literal["too strong", "too weak", "fair", "undecided"]

#: How far outside its peers' range a piece may lie, in points, and still be fair.
MARGIN = 1.0
#: How much lower still. Nothing chains from a new card, and the deck holds its like already, so
#: even an exact copy of an official card measures less than it.
NEWCOMERS_ALLOWANCE = 0.5
#: Fewer trials than this decide nothing.
FEWEST = 30


class Band(NamedTuple):
    """The worths that count as fair."""

    low: float
    high: float
    #: The peers' mean, which a suggested value aims at.
    middle: float


def band_of(peers: Iterable[float], *, official: bool) -> Band | None:
    worths = sorted(peers)
    # A pack's own pieces may be out of line themselves, so its extremes set no standard.
    trimmed = 0 if official else (len(worths) + 2) // 5
    worths = worths[trimmed : len(worths) - trimmed]
    if not worths:
        return None
    # A peer that is no better than discarding has no such advantage to allow for.
    allowance = min(max(worths[0], 0), NEWCOMERS_ALLOWANCE) if official else 0
    return Band(worths[0] - MARGIN - allowance, worths[-1] + MARGIN, fmean(worths))


def judge(worth: Estimate, band: Band) -> Verdict:
    """By the very interval and band that a report draws."""
    if worth.low > band.high:
        return "too strong"
    if worth.high < band.low:
        return "too weak"
    return "fair" if band.low <= worth.low and worth.high <= band.high else "undecided"
