"""A `prepare` function that several algorithms share."""

from typing import Any

import numpy as np

from graphbandits.common.arrays import Floats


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
