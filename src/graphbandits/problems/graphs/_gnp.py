"""G(K, p), in time linear in its edges."""

import math

import numpy as np

from graphbandits.common.arrays import Int32s, Ints
from graphbandits.compiling.decorators import unchecked
from graphbandits.problems.adjacency import BitRows, Sparse


def random_graph(arms: int, p: float, stream: np.random.Generator) -> Sparse:
    """Join each pair of arms independently with probability p."""
    spacing = np.inf if p == 0 else 0.0 if p == 1 else -1 / math.log1p(-p)
    if p < 1 / 32:  # then a list of the edges is smaller than a bit for each pair
        columns = np.empty(int(p * arms * arms * 0.51), np.int32)
        return Sparse(*_both_ways(*_upper_triangle(arms, spacing, stream, columns)))
    rows = np.zeros((arms, -(-arms // 32)), np.int32)
    _set_bits(rows, spacing, stream, np.zeros(arms, np.int32), np.empty(arms, np.int32))
    return BitRows(rows)


@unchecked
def _later_neighbours(
    row: int, arms: int, spacing: float, stream: np.random.Generator, found: Int32s
) -> int:
    """Fill `found`, and return how many there are. The gaps between them are geometric."""
    column, size = row, 0
    while True:
        column += 1 + int(min(spacing * stream.standard_exponential(), arms))
        if column >= arms:
            return size
        found[size] = column
        size += 1


@unchecked
def _set_bits(
    rows: Int32s, spacing: float, stream: np.random.Generator, band: Int32s, found: Int32s
) -> None:
    """The edges' other ends gather in `band`, which becomes a column of words every 32 rows."""
    arms = len(rows)
    for row in range(arms):
        words = rows[row]
        band[row] |= 1 << (row & 31)
        for place in range(_later_neighbours(row, arms, spacing, stream, found)):
            words[found[place] >> 5] |= 1 << (found[place] & 31)
            band[found[place]] |= 1 << (row & 31)
        if row & 31 == 31 or row == arms - 1:
            for other in range(row & -32, arms):
                rows[other, row >> 5] |= band[other]
                band[other] = 0


@unchecked
def _upper_triangle(
    arms: int, spacing: float, stream: np.random.Generator, columns: Int32s
) -> tuple[Ints, Int32s]:
    offsets, size = np.zeros(arms + 1, np.int64), 0
    for row in range(arms if spacing < np.inf else 0):
        if size + arms > len(columns):
            columns = np.concatenate((columns, np.empty(2 * arms, np.int32)))
        size += _later_neighbours(row, arms, spacing, stream, columns[size:])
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
