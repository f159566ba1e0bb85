import math

import pytest

from wondersmith.editor.bots.outcomes import leads, wins
from wondersmith.editor.playtest.balance.verdicts import band_of, judge
from wondersmith.editor.playtest.estimates import Estimate, Mean, difference


def sample(value, error=0.0, count=400):
    spread = error * math.sqrt(count - 1)
    return Mean.of([value + spread, value - spread] * (count // 2))


# From a table of Student's t.
@pytest.mark.parametrize(("count", "tests", "t"), [(10, 1, 2.262), (40, 1, 2.023), (40, 5, 2.708)])
def test_intervals_follow_students_t(count, tests, t):
    assert sample(3, 1, count).estimate(tests).radius == pytest.approx(t, abs=0.002)


def test_rates_and_their_differences_match_newcombes_worked_example():
    first, second = (Mean.of([1] * k + [0] * (n - k)).rate() for k, n in ((56, 70), (48, 80)))
    change = difference(second, first)
    assert (change.low, change.high) == pytest.approx((0.0524, 0.3339), abs=1e-4)
    assert Mean.of([0] * 20).rate() == Estimate(0, 0, pytest.approx(0.1611, abs=1e-4))


def test_leads_and_wins_go_by_sides():
    assert leads([50, 40, 30], [(0,), (1,), (2,)]) == {0: 15, 1: 0, 2: -15}
    assert leads([50, 40, 30, 45], [(0, 1), (2, 3)]) == {0: 15, 1: 15, 2: -15, 3: -15}
    assert wins([0, 2], [(0,), (1,), (2,)]) == {0: 0.5, 1: 0, 2: 0.5}
    assert wins([2, 3], [(0, 1), (2, 3)]) == {0: 0, 1: 0, 2: 1, 3: 1}


@pytest.mark.parametrize(
    ("worth", "judged", "verdict"),
    [
        (3, 1, "fair"),
        (4.5, 1, "undecided"),
        (6.1, 1, "too strong"),
        (6.1, 10, "undecided"),
        (6.5, 10, "too strong"),
        (-0.1, 1, "too weak"),
    ],
)
def test_a_verdict_allows_for_the_number_of_pieces(worth, judged, verdict):
    band = band_of([sample(2), sample(4)], official=True)
    assert (band.low, band.high) == (1, 5)
    assert judge(sample(worth, 0.5), band, judged) == verdict


def test_a_range_that_is_only_the_peers_noise_makes_nothing_fair():
    band = band_of([sample(0, 2), sample(4, 3)], official=True)
    assert judge(sample(4, 0.1), band, 1) == "undecided"


def test_two_unfair_pieces_of_a_new_deck_do_not_excuse_each_other():
    band = band_of([sample(n) for n in (2, 3, 3, 12)], official=False)
    assert judge(sample(12, 0.5), band, 5) == "too strong"
