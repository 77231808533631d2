"""Sets of arms through which algorithms explore. They are found in Python, before a run."""

from typing import Any

import numpy as np

from graphbandits.common.arrays import Floats, Ints
from graphbandits.problems.covers import greedy_cover, smallest_cover

_MOST_ENTRIES = 5000  # of a matrix for which the smallest set is sought


def fractional_dominating_set(adjacency: Any) -> Floats:
    """The z ≥ 0 with the least sum, such that it adds up to at least 1 over each arm's observers.

    Args:
        adjacency: the SciPy matrix that `prepare` is given.

    Returns:
        A weight for each arm.
    """
    from scipy.optimize import linprog

    ones = np.ones(adjacency.shape[0])
    z = linprog(ones, A_ub=-adjacency.T.tocsr().astype(float), b_ub=-ones).x
    return np.floor(z * 1e9 + 1e-3).clip(0) / 1e9  # the solver's noise must not add a pull


def smallest_weakly_dominating_set(adjacency: Any) -> Ints:
    """Find the arms of the verb `weakly_dominating_set`. On a large graph they are a greedy set."""
    arms = adjacency.shape[0]
    is_weak = ~adjacency.diagonal() & (adjacency.sum(axis=0) < arms - 1)
    if not is_weak.any():
        return np.empty(0, np.int64)
    observing = adjacency[:, is_weak]
    smallest = smallest_cover(observing) if observing.nnz <= _MOST_ENTRIES else None
    return np.sort(greedy_cover(observing) if smallest is None else smallest)
