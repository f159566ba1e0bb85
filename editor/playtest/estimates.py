"""Means and rates, with their intervals."""

from __future__ import annotations

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    @property
    def radius(self) -> float:
        return (self.high - self.low) / 2

    def to_json(self, name: str, digits: int = 2) -> dict[str, float]:
        values = {name: self.value, "low": self.low, "high": self.high}
        return {key: round(value, digits) + 0.0 for key, value in values.items()}


_NORMAL = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Mean:
    """The sums that a mean and its interval rest on. Adding two pools their values."""

    count: int = 0
    total: float = 0
    squares: float = 0

    @staticmethod
    def of(values: ArrayLike) -> Mean:
        each = np.asarray(values, np.float64)
        return Mean(each.size, float(each.sum()), float((each**2).sum()))

    def __add__(self, other: Mean) -> Mean:
        return Mean(
            self.count + other.count, self.total + other.total, self.squares + other.squares
        )

    @property
    def value(self) -> float:
        return self.total / max(1, self.count)

    @property
    def error(self) -> float:
        """The standard error. It takes two values at least."""
        variance = max(0, self.squares - self.total * self.value) / (self.count - 1)
        return math.sqrt(variance / self.count)

    def estimate(self) -> Estimate:
        """The 95% interval, by Student's t."""
        radius = float(stdtrit(self.count - 1, 0.975)) * self.error
        return Estimate(self.value, self.value - radius, self.value + radius)

    def interval(self) -> Estimate | None:
        """`estimate`, if there are values enough for one."""
        return self.estimate() if self.count > 1 else None

    def rate(self) -> Estimate:
        """Wilson's 95% interval, for values from 0 to 1."""
        share, spread = self.value, _NORMAL**2 / max(1, self.count)
        middle = (share + spread / 2) / (1 + spread)
        radius = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
        return Estimate(
            share, min(share, max(0, middle - radius)), max(share, min(1, middle + radius))
        )


def difference(before: Estimate, after: Estimate) -> Estimate:
    """The change between two independent estimates, by Newcombe's rule for lopsided intervals."""
    change = after.value - before.value
    below = math.hypot(after.value - after.low, before.high - before.value)
    above = math.hypot(after.high - after.value, before.value - before.low)
    return Estimate(change, change - below, change + above)
