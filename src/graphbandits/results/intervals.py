"""Confidence intervals for a mean over seeds."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtrit

from graphbandits.common.arrays import Floats
from graphbandits.common.text import with_interval

_RESAMPLES = 999
_RESAMPLED = range(8, 2001)  # seeds. Fewer give too few distinct resamples, and more need none


class Interval(NamedTuple):
    value: float
    low: float  # NaN, like `high`, if one run is all there is
    high: float

    @classmethod
    def of_mean(cls, samples: Floats) -> "Interval":
        return cls(*map(float, mean_interval(samples)))

    def within(self, least: float, most: float) -> "Interval":
        """Cut off the values that are impossible."""
        return Interval(*map(float, clipped(self, least, most)))

    def __str__(self) -> str:
        return "undefined" if math.isnan(self.value) else with_interval(*self)


def clipped(interval: tuple[Any, Any, Any], least: Any, most: Any) -> tuple[Any, Any, Any]:
    """Cut an interval to the possible values. Rounding cannot push an end past the mean."""
    mean, low, high = interval
    return (
        mean,
        np.clip(low, np.minimum(least, mean), None),
        np.clip(high, None, np.maximum(most, mean)),
    )


def mean_interval(samples: Floats, level: float = 0.95) -> tuple[Any, Any, Any]:
    """The mean over the first axis, and the two ends of its bootstrap-t interval.

    Regret is often skewed, and then Student's interval covers too seldom. That one is used only
    where resampling cannot work. A single sample has no interval, which is given as NaN.
    """
    mean, low, high = student_interval(samples, level)
    size = len(samples)
    if size not in _RESAMPLED:
        return mean, low, high
    centred = _seeds_last(samples - mean).reshape(-1, size)
    # Unlike a matrix product, einsum gives the same digits however many threads there are.
    means, squares = (np.einsum("rs,cs->cr", _weights(size), x) for x in (centred, centred**2))
    variances = squares - means**2
    with np.errstate(divide="ignore", invalid="ignore"):
        spread = np.sqrt(np.where(variances > 1e-9 * squares, variances, 0) / (size - 1))
        statistics = np.sort(means / spread)
        tail = round((_RESAMPLES + 1) * (1 - level) / 2)
        ends = statistics[:, [-tail, tail - 1]].T.reshape(2, *np.shape(mean))
        ends = mean - ends * _seeds_last(samples).std(axis=-1, ddof=1) / np.sqrt(size)
    usable = np.isfinite(ends).all(axis=0)
    return mean, np.where(usable, ends[0], low)[()], np.where(usable, ends[1], high)[()]


def student_interval(samples: Floats, level: float = 0.95) -> tuple[Any, Any, Any]:
    size, mean = len(samples), over_seeds(samples)
    if size == 1:
        return mean, mean + np.nan, mean + np.nan
    error = _seeds_last(samples).std(axis=-1, ddof=1) / np.sqrt(size)
    half = stdtrit(size - 1, (1 + level) / 2) * error
    return mean, mean - half, mean + half


def over_seeds(samples: Floats) -> Any:
    """The mean over the first axis."""
    return _seeds_last(samples).mean(axis=-1)


def _seeds_last(samples: Floats) -> Floats:
    """Sums along this axis give each round the same digits, whatever other rounds are there."""
    return np.ascontiguousarray(samples.T)


@lru_cache(maxsize=2)
def _weights(size: int) -> Floats:
    """Each seed's share of each resample."""
    return np.random.default_rng(0).multinomial(size, [1 / size] * size, _RESAMPLES) / size
