"""Few arms that together observe many. A matrix's row j marks what a pull of j observes."""

import heapq
from typing import Any

import numpy as np

from graphbandits.common.arrays import Floats, Ints

_MOST_ENTRIES = 5000  # of a matrix for which the smallest weakly dominating set is sought


def smallest_weakly_dominating_set(adjacency: Any) -> Ints:
    """Find the fewest arms that observe every weakly observable one, or else a greedy set."""
    arms = adjacency.shape[0]
    is_weak = ~adjacency.diagonal() & (adjacency.sum(axis=0) < arms - 1)
    if not is_weak.any():
        return np.empty(0, np.int64)
    observing = adjacency[:, is_weak]
    smallest = smallest_cover(observing) if observing.nnz <= _MOST_ENTRIES else None
    return np.sort(greedy_cover(observing) if smallest is None else smallest)


def smallest_cover(matrix: Any) -> Ints | None:
    """Find the fewest rows that together mark every column, or None if that is too hard."""
    chosen = cheapest_choice(np.ones(matrix.shape[0]), matrix.T, 1, np.inf)
    return None if chosen is None else np.flatnonzero(chosen)


def greedy_cover(matrix: Any) -> Ints:
    """Take the row that marks the most columns not yet marked, until none is left."""
    unseen, chosen = np.ones(matrix.shape[1], bool), []
    # Gains only fall, so a row's last known gain need be checked only when it comes to the top.
    queue = sorted((-gain, row) for row, gain in enumerate(np.diff(matrix.indptr).tolist()))
    while queue and queue[0][0]:
        known, row = heapq.heappop(queue)
        columns = matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]
        gain = int(unseen[columns].sum())
        if gain == -known:
            unseen[columns] = False
            chosen.append(row)
        else:
            heapq.heappush(queue, (-gain, row))
    return np.array(chosen)


def cheapest_choice(costs: Floats, matrix: Any, low: float, high: float) -> Any:
    """The cheapest 0/1 vector with low ≤ matrix·x ≤ high, or None if none is proved cheapest."""
    from scipy.optimize import milp

    result = milp(
        costs,
        constraints=(matrix.astype(float), low, high),
        integrality=1,
        bounds=(0, 1),
        options={"node_limit": 100_000 if len(costs) <= 64 else 500, "mip_rel_gap": 0},
    )
    return result.x > 0.5 if result.success else None
