"""Independent and dominating sets: exact where that is quick, otherwise bounded."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.problems.adjacency import Slices, Sparse


def sliced_domination(graph: Slices) -> int:
    """Cover the first uncovered arm by its farthest neighbour. The arms chosen are independent."""
    size = position = 0
    while position < len(graph.order):
        size, position = size + 1, graph.stops[graph.stops[position] - 1]
    return size


def descending_chain(graph: Slices, position: int) -> list[int]:
    """Arms of a greedy independent set, from a position downwards."""
    chain = []
    while position >= 0:
        chain.append(int(graph.order[position]))
        position = graph.starts[position] - 1
    return chain


def sliced_heaviest(graph: Slices, weights: Floats) -> float:
    """The largest weight of an independent set."""
    best = [0.0]
    for weight, start in zip(weights[graph.order].tolist(), graph.starts.tolist(), strict=True):
        best.append(max(best[-1], weight + best[start]))
    return best[-1]


def is_small(graph: Sparse) -> bool:
    """Whether to try an integer programme. It goes by size, so no result depends on the clock."""
    arms = len(graph.offsets) - 1
    edges = (len(graph.edges) - arms) // 2
    return (arms <= 100 and edges <= 400) or edges < arms <= 2000


def exact_heaviest(graph: Sparse, weights: Floats) -> float | None:
    from scipy.sparse import coo_array, triu

    ends = np.c_[triu(graph.matrix(), 1).nonzero()]
    rows = np.repeat(np.arange(len(ends)), 2)
    incidence = coo_array((np.ones(ends.size), (rows, ends.ravel())), (len(ends), len(weights)))
    chosen = _solve(-weights, incidence, 0, 1)
    return None if chosen is None else float(weights[chosen].sum())


def exact_numbers(graph: Sparse) -> tuple[int | None, int | None]:
    """The independence and domination numbers."""
    return _exact_numbers(graph.offsets.tobytes(), graph.edges.tobytes())


@lru_cache(maxsize=8)  # many graphs are the same for every seed
def _exact_numbers(offsets: bytes, edges: bytes) -> tuple[int | None, int | None]:
    graph = Sparse(np.frombuffer(offsets, np.int64).copy(), np.frombuffer(edges, np.int32).copy())
    ones = np.ones(len(graph.offsets) - 1)
    alpha, dominating = exact_heaviest(graph, ones), _solve(ones, graph.matrix(), 1, np.inf)
    gamma = None if dominating is None else int(dominating.sum())
    return None if alpha is None else round(alpha), gamma


def _solve(costs: Floats, matrix: Any, low: float, high: float) -> Any:
    """The cheapest 0/1 vector with low ≤ matrix·x ≤ high, or None if none is proved cheapest."""
    from scipy.optimize import milp

    result = milp(
        costs,
        constraints=(matrix.astype(float), low, high),
        integrality=1,
        bounds=(0, 1),
        options={"node_limit": 500, "mip_rel_gap": 0},
    )
    return result.x > 0.5 if result.success else None


def greedy_independent(graph: Sparse, order: Any) -> int:
    """The size of a maximal independent set: at most α, and at least γ."""
    covered, size = np.zeros(len(order), bool), 0
    for arm in order:
        if not covered[arm]:
            covered[graph.edges[graph.offsets[arm] : graph.offsets[arm + 1]]] = True
            size += 1
    return size


def clique_cover(graph: Sparse, weights: Floats) -> Floats:
    """The largest weight in each clique of a partition. An independent set has one arm of each."""
    covered, heaviest = np.zeros(len(weights), bool), []
    for arm in np.argsort(-weights, kind="stable"):
        if covered[arm]:
            continue
        heaviest.append(weights[arm])
        candidates = graph.edges[graph.offsets[arm] : graph.offsets[arm + 1]]
        while len(candidates := candidates[~covered[candidates]]):
            member = arm if not covered[arm] else candidates[weights[candidates].argmax()]
            covered[member] = True
            near = graph.edges[graph.offsets[member] : graph.offsets[member + 1]]
            candidates = candidates[near[np.searchsorted(near[:-1], candidates)] == candidates]
    return np.array(heaviest)


def first_moment_alpha(arms: int, p: float) -> int:
    """G(K, p) has a larger independent set with probability below one in a million."""
    if p >= 1:
        return 1
    log_sets = 0.0
    for k in range(arms):  # from the expected number of independent k-sets to that of (k+1)-sets
        log_sets += math.log((arms - k) / (k + 1)) + k * math.log1p(-p)
        if log_sets < math.log(1e-6):
            return k
    return arms
