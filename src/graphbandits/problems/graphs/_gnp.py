"""G(K, p), in time linear in its edges."""

import math

import numpy as np

from graphbandits.common.arrays import Int32s, Ints
from graphbandits.compiling.decorators import unchecked
from graphbandits.problems.adjacency import Sparse


def random_graph(arms: int, p: float, stream: np.random.Generator) -> Sparse:
    """Join each pair of arms independently with probability p."""
    return Sparse(*_both_ways(*_upper_triangle(arms, float(p), stream)))


@unchecked
def _upper_triangle(arms: int, p: float, stream: np.random.Generator) -> tuple[Ints, Int32s]:
    """Row by row, jump from one edge to the next: the gaps are geometric."""
    spacing = -1 / math.log1p(-p)
    offsets, columns = np.zeros(arms + 1, np.int64), np.empty(int(p * arms * arms * 0.51), np.int32)
    size = 0
    if p == 0:
        return offsets, columns
    for row in range(arms):
        if size + arms > len(columns):
            columns = np.concatenate((columns, np.empty(2 * arms, np.int32)))
        column = row + 1 + int(min(spacing * stream.standard_exponential(), arms))
        while column < arms:
            columns[size] = column
            size += 1
            column += 1 + int(min(spacing * stream.standard_exponential(), arms))
        offsets[row + 1] = size
    return offsets, columns[:size]


@unchecked
def _both_ways(upper_offsets: Ints, columns: Int32s) -> tuple[Ints, Int32s]:
    arms = len(upper_offsets) - 1
    offsets = np.zeros(arms + 1, np.int64)
    for column in columns:
        offsets[column + 1] += 1
    for row in range(arms):
        offsets[row + 1] += offsets[row] + 1 + upper_offsets[row + 1] - upper_offsets[row]
    edges, ends = np.empty(offsets[-1], np.int32), offsets.copy()
    for row in range(arms):  # by now the row holds its lower neighbours
        edges[ends[row]] = row
        for i, column in enumerate(columns[upper_offsets[row] : upper_offsets[row + 1]]):
            edges[ends[row] + 1 + i], edges[ends[column]] = column, row
            ends[column] += 1
    return offsets, edges
