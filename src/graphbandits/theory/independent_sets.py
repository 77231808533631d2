"""Independent sets: exact where that is quick, and otherwise between two limits.

The method goes by the graph's size, so that no result depends on the clock.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np

from graphbandits.common.arrays import Floats, Ints
from graphbandits.problems.adjacency import Slices, Sparse
from graphbandits.problems.covers import cheapest_choice

Value = TypeVar("Value")


class Range(NamedTuple):
    """What is known of a number. It is exact if the two ends are equal."""

    low: float
    high: float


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


def independence_number_and_heaviest(graph: Sparse, weights: Floats) -> tuple[Range, Range]:
    """The most arms in an independent set of an undirected graph, and the most weight."""
    largest = once_if_small(_exact_largest, graph)
    heaviest = _exact_heaviest(graph, weights)
    if largest is not None and heaviest is not None:
        return Range(largest, largest), Range(heaviest, heaviest)
    cover = clique_cover(graph, weights)
    by_degree = greedy_independent(graph, np.argsort(graph.degrees(), kind="stable"))
    by_weight = greedy_independent(graph, np.argsort(-weights, kind="stable"))
    alpha = Range(max(len(by_degree), len(by_weight)), len(cover))
    weight = Range(math.fsum(weights[by_weight]), math.fsum(cover))
    return alpha if largest is None else Range(largest, largest), weight


def once_if_small(function: Callable[[Sparse], Value], graph: Sparse) -> Value:
    """Many graphs are the same for every seed, and only the small ones are slow to solve."""
    if len(graph.offsets) > 2001 or graph.stored_edges > 10_000:
        return function(graph)
    edges = graph.edges.astype(np.int32).tobytes()
    return _remembered(function, graph.offsets.astype(np.int64).tobytes(), edges, graph.self_loops)


@lru_cache(maxsize=16)
def _remembered(function: Any, offsets: bytes, edges: bytes, self_loops: bool) -> Any:
    arrays = np.frombuffer(offsets, np.int64).copy(), np.frombuffer(edges, np.int32).copy()
    return function(Sparse(*arrays, self_loops=self_loops))


def _exact_largest(graph: Sparse) -> float | None:
    return _exact_heaviest(graph, np.ones(len(graph.offsets) - 1))


def suits_a_programme(graph: Sparse) -> bool:
    arms = len(graph.offsets) - 1
    edges = (len(graph.edges) - arms) // 2
    return arms <= 64 or (arms <= 100 and edges <= 400) or edges < arms <= 2000


def _exact_heaviest(graph: Sparse, weights: Floats) -> float | None:
    arms = len(weights)
    neighbours = graph.degrees().mean() - 1
    if arms <= 40 or (arms <= 64 and neighbours > 7) or (arms <= 100 and neighbours > 25):
        return _by_branch_and_bound(graph, weights)
    if not suits_a_programme(graph):
        return None
    from scipy.sparse import coo_array, triu

    ends = np.c_[triu(graph.matrix(), 1).nonzero()]
    rows = np.repeat(np.arange(len(ends)), 2)
    incidence = coo_array((np.ones(ends.size), (rows, ends.ravel())), (len(ends), arms))
    chosen = cheapest_choice(-weights, incidence, 0, 1)
    return None if chosen is None else float(weights[chosen].sum())


def _by_branch_and_bound(graph: Sparse, weights: Floats) -> float:
    """An independent set is a clique of the complement. NetworkX wants whole weights."""
    import networkx as nx

    complement = nx.from_numpy_array(~graph.matrix().toarray())
    scale = 2**52 / (weights.max() or 1)
    nx.set_node_attributes(complement, dict(enumerate(map(int, weights * scale))), "weight")
    return float(weights[nx.max_weight_clique(complement)[0]].sum())


def greedy_independent(graph: Sparse, order: Ints) -> list[int]:
    """Take each arm that no earlier choice observes. The arms chosen also dominate the graph."""
    covered, chosen = np.zeros(len(order), bool), []
    for arm in order.tolist():
        if not covered[arm]:
            covered[graph.edges[graph.offsets[arm] : graph.offsets[arm + 1]]] = True
            chosen.append(arm)
    return chosen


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
