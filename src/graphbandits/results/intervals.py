"""Student-t 95% intervals."""

from typing import Any

import numpy as np
from scipy.special import stdtrit

from graphbandits.common.arrays import Floats


def mean_interval(samples: Floats) -> tuple[Any, Any, Any]:
    """The mean over the first axis, and its interval, which is NaN for a single sample."""
    n, mean = len(samples), samples.mean(axis=0)
    half = stdtrit(n - 1, 0.975) * samples.std(axis=0, ddof=1) / np.sqrt(n) if n > 1 else np.nan
    return mean, mean - half, mean + half
