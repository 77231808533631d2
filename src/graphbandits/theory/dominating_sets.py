"""Dominating sets: exact where that is quick, and otherwise between two limits."""

import math

import numpy as np

from graphbandits.problems.adjacency import Slices, Sparse
from graphbandits.problems.covers import greedy_cover, smallest_cover
from graphbandits.theory.independent_sets import (
    Range,
    greedy_independent,
    suits_a_programme,
)

_MOST_BRANCHES = 200_000  # of the search that proves a dense graph's small γ


def sliced_dominating_set(graph: Slices) -> list[int]:
    """Cover the first uncovered arm by its farthest neighbour, and return those neighbours."""
    chosen, position = [], 0
    while position < len(graph.order):
        farthest = graph.stops[position] - 1
        chosen.append(int(graph.order[farthest]))
        position = graph.stops[farthest]
    return chosen


def domination_number(graph: Sparse) -> Range:
    """The fewest arms whose pulls together observe every arm."""
    degrees = graph.degrees()
    arms = len(degrees)
    low = math.ceil(arms / degrees.max())
    high = arms
    if graph.self_loops:
        high = len(greedy_independent(graph, np.argsort(-degrees, kind="stable")))
    if low < high and (arms <= 1000 or not graph.self_loops):
        high = min(high, len(greedy_cover(graph.matrix())))
    if low < high and arms <= 100:
        low, high = _searched(graph, low, high)
    if low < high and suits_a_programme(graph):
        chosen = smallest_cover(graph.matrix())
        if chosen is not None:
            low = high = len(chosen)
    return Range(low, high)


def _searched(graph: Sparse, low: int, high: int) -> tuple[int, int]:
    """Narrow the range by trying every set of each size, for as long as those are few."""
    matrix = graph.matrix().toarray()
    observers = matrix.sum(axis=0)
    by_observers = np.argsort(observers, kind="stable")
    matrix = matrix[:, by_observers]  # so that the lowest bit of a set is its least observed arm
    observed = [sum(1 << int(bit) for bit in np.flatnonzero(row)) for row in matrix]
    choices = [[observed[arm] for arm in np.flatnonzero(column)] for column in matrix.T]

    def can_cover(unseen: int, size: int) -> bool:
        if not unseen or not size:
            return not unseen
        first = (unseen & -unseen).bit_length() - 1
        return any(can_cover(unseen & ~choice, size - 1) for choice in choices[first])

    while low < high and observers.mean() ** low <= _MOST_BRANCHES and low <= 5:
        if can_cover((1 << len(matrix)) - 1, low):
            return low, low
        low += 1
    return low, high
