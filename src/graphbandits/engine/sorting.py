"""Sorts the labels of a neighbourhood."""

import numpy as np

from graphbandits.common.arrays import Ints
from graphbandits.compiling.decorators import unchecked
from graphbandits.engine.lanes import last_lane


@unchecked
def ascending(labels: Ints, limit: int) -> Ints:
    """Distinct labels below a limit, sorted in place by way of a bit for each."""
    if len(labels) <= 16 or 400 * len(labels) < limit:  # too few to be worth the words
        return _shell_sorted(labels)
    words = np.zeros(limit // 32 + 1, np.int64)
    for label in labels:
        words[label >> 5] |= 1 << (label & 31)
    place = len(labels)
    for word in range(len(words) - 1, -1, -1):
        bits = words[word]
        while bits:
            bit, place = last_lane(bits), place - 1
            bits ^= 1 << bit
            labels[place] = 32 * word + bit
    return labels


@unchecked
def _shell_sorted(labels: Ints) -> Ints:
    """It compiles in a fraction of the time that Numba's own sort takes."""
    gap = len(labels)
    while gap > 1:
        gap = gap // 3 + 1
        for end in range(gap, len(labels)):
            label, place = labels[end], end
            while place >= gap and labels[place - gap] > label:
                labels[place], place = labels[place - gap], place - gap
            labels[place] = label
    return labels
