"""Confidence intervals for a mean over seeds."""

from typing import Any

import numpy as np
from scipy.special import stdtrit

from graphbandits.common.arrays import Floats

_RESAMPLES = 999
_RESAMPLED = range(8, 2001)  # seeds. Fewer give too few distinct resamples, and more need none


def mean_interval(samples: Floats, level: float = 0.95) -> tuple[Any, Any, Any]:
    """The mean over the first axis, and the two ends of its bootstrap-t interval.

    Regret is often skewed, and then Student's interval covers too seldom. That one is used only
    where resampling cannot work. A single sample has no interval, which is given as NaN.
    """
    mean, low, high = student_interval(samples, level)
    size = len(samples)
    if size not in _RESAMPLED:
        return mean, low, high
    centred = (samples - mean).reshape(size, -1)
    weights = np.random.default_rng(0).multinomial(size, [1 / size] * size, _RESAMPLES) / size
    # Unlike a matrix product, einsum gives the same digits however many threads there are.
    means, squares = (np.einsum("rs,sc->cr", weights, each) for each in (centred, centred**2))
    variances = squares - means**2
    with np.errstate(divide="ignore", invalid="ignore"):
        spread = np.sqrt(np.where(variances > 1e-9 * squares, variances, 0) / (size - 1))
        statistics = np.sort(means / spread)
        tail = round((_RESAMPLES + 1) * (1 - level) / 2)
        ends = statistics[:, [-tail, tail - 1]].T.reshape(2, *np.shape(mean))
        ends = mean - ends * samples.std(axis=0, ddof=1) / np.sqrt(size)
    usable = np.isfinite(ends).all(axis=0)
    return mean, np.where(usable, ends[0], low)[()], np.where(usable, ends[1], high)[()]


def student_interval(samples: Floats, level: float = 0.95) -> tuple[Any, Any, Any]:
    size, mean = len(samples), samples.mean(axis=0)
    if size == 1:
        return mean, mean + np.nan, mean + np.nan
    half = stdtrit(size - 1, (1 + level) / 2) * samples.std(axis=0, ddof=1) / np.sqrt(size)
    return mean, mean - half, mean + half
