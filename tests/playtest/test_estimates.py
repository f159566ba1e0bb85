import math

import numpy as np
import pytest

from wondersmith.editor.bots.outcomes import leads, wins
from wondersmith.editor.playtest.balance.verdicts import band_of, judge
from wondersmith.editor.playtest.estimates import Estimate, Mean, difference


def sample(value, error=0.0, count=400):
    spread = error * math.sqrt(count - 1)
    return Mean.of([value + spread, value - spread] * (count // 2))


# From a table of Student's t.
@pytest.mark.parametrize(("count", "t"), [(2, 12.706), (10, 2.262), (40, 2.023)])
def test_intervals_follow_students_t(count, t):
    assert sample(3, 1, count).estimate().radius == pytest.approx(t, abs=0.002)


def test_rates_and_their_differences_match_newcombes_worked_example():
    first, second = (Mean.of([1] * k + [0] * (n - k)).rate() for k, n in ((56, 70), (48, 80)))
    change = difference(second, first)
    assert (change.low, change.high) == pytest.approx((0.0524, 0.3339), abs=1e-4)
    assert Mean.of([0] * 20).rate() == Estimate(0, 0, pytest.approx(0.1611, abs=1e-4))


def test_leads_and_wins_go_by_sides():
    alone, pairs = [(0,), (1,), (2,)], [(0, 1), (2, 3)]
    assert leads(np.array([50, 40, 30]), alone).tolist() == [15, 0, -15]
    assert leads(np.array([50, 40, 30, 45]), pairs).tolist() == [15, 15, -15, -15]
    assert wins(np.array(0b101), alone, 3).tolist() == [0.5, 0, 0.5]
    assert wins(np.array(0b1100), pairs, 4).tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [
        (0.5, 5, "fair"),
        (4, 5.1, "undecided"),
        (0.4, 2, "undecided"),
        (5.1, 6, "too strong"),
        (0, 0.4, "too weak"),
    ],
)
def test_the_band_that_is_drawn_decides(low, high, verdict):
    band = band_of([2, 4], official=True)
    assert (band.low, band.high) == (0.5, 5)
    assert judge(Estimate((low + high) / 2, low, high), band) == verdict


@pytest.mark.parametrize(
    ("weakest", "official", "low"), [(0.25, True, -1), (-2, True, -3), (2, False, 1)]
)
def test_the_allowance_is_for_official_peers_that_beat_discarding(weakest, official, low):
    assert band_of([weakest, 4], official=official).low == low


def test_two_unfair_pieces_of_a_new_deck_do_not_excuse_each_other():
    assert judge(Estimate(12, 11, 13), band_of([2, 3, 3, 12], official=False)) == "too strong"
