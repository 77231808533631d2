"""The verbs that ask about the graph."""

import numpy as np

from graphbandits.common.arrays import Floats, Ints
from graphbandits.compiling.decorators import hot, unchecked
from graphbandits.engine.edges import was_there
from graphbandits.engine.sorting import ascending
from graphbandits.engine.state import Arm, Bandit, VerbError, neighbour, position_of, span


@unchecked
def neighbours(bandit: Bandit, arm: Arm) -> Ints:
    """The arms that a pull of this one can observe, itself included, in ascending order."""
    start, stop = span(bandit, position_of(bandit, arm))
    found, size = np.empty(stop - start, np.int64), 0
    for entry in range(start, stop):
        label = bandit.arms[neighbour(bandit, entry)].label
        if label < bandit.arrived:
            found[size] = label
            size += 1
    return ascending(found[:size], bandit.arrived)


@unchecked
def observers(bandit: Bandit, arm: Arm) -> Ints:
    """The arms whose pull can observe this one, itself included, in ascending order."""
    if not bandit.directed:
        return neighbours(bandit, arm)
    position = position_of(bandit, arm)
    sources = bandit.in_edges[bandit.in_offsets[position] : bandit.in_offsets[position + 1]]
    found = np.empty(len(sources), np.int64)
    for place, source in enumerate(sources):
        found[place] = bandit.arms[source].label
    return ascending(found, bandit.arrived)


@hot
def degree(bandit: Bandit, arm: Arm) -> int:
    """How many arms `neighbours` gives."""
    start, stop = span(bandit, position_of(bandit, arm))
    if not bandit.ballooning:
        return int(stop - start)
    size = 0
    for entry in range(start, stop):
        if bandit.arms[neighbour(bandit, entry)].label < bandit.arrived:
            size += 1
    return size


@hot
def _entry(bandit: Bandit, position: int, wanted: int) -> int:
    """Where one position is among another's neighbours, or -1."""
    start, stop = span(bandit, position)
    if bandit.sliced:
        return wanted if start <= wanted < stop else -1
    while stop - start > 1:
        middle = (start + stop) // 2
        start, stop = (middle, stop) if bandit.edges[middle] <= wanted else (start, middle)
    return int(start) if bandit.edges[start] == wanted else -1


@hot
def adjacent(bandit: Bandit, arm: Arm, other: Arm) -> bool:
    """Whether a pull of one arm can observe the other. An arm is adjacent to itself."""
    return _entry(bandit, position_of(bandit, arm), position_of(bandit, other)) >= 0


@hot
def was_adjacent(bandit: Bandit, arm: Arm, other: Arm) -> bool:
    """Whether a pull of one arm would have observed the other, in the round just played."""
    _require_a_round(bandit)
    start, end = position_of(bandit, arm), position_of(bandit, other)
    entry = _entry(bandit, start, end)
    return entry >= 0 and was_there(bandit, start, end, entry)


@unchecked
def observation_chances(bandit: Bandit, chances: Floats, arms: Ints) -> Floats:
    """For each of `arms`, the sum of `chances` over the arms that would have observed it.

    That is its chance of being observed in the round just played, if `chances` are those of each
    arm being pulled.
    """
    _require_a_round(bandit)
    if len(chances) < bandit.arrived:
        raise VerbError("observation_chances needs a chance for each arm")
    by_position, sums = np.zeros(len(bandit.arms) + 1), np.empty(len(arms))
    for label in range(bandit.arrived):
        by_position[bandit.positions[label] + 1] = chances[label]
    if bandit.sliced and not bandit.changing:
        for position in range(len(bandit.arms)):
            by_position[position + 1] += by_position[position]
    for place in range(len(arms)):
        position = position_of(bandit, arms[place])
        if bandit.sliced and not bandit.changing:
            inside = by_position[bandit.stops[position]] - by_position[bandit.starts[position]]
            sums[place] = max(inside, chances[arms[place]])  # rounding may have lost a tiny one
        else:
            sums[place] = _sum_over_observers(bandit, by_position[1:], position)
    return sums


@hot
def _sum_over_observers(bandit: Bandit, chances: Floats, end: int) -> float:
    total = 0.0
    if not bandit.directed:
        first, stop = span(bandit, end)
        for entry in range(first, stop):
            start = neighbour(bandit, entry)
            total += chances[start] if was_there(bandit, end, start, entry) else 0.0
        return total
    for start in bandit.in_edges[bandit.in_offsets[end] : bandit.in_offsets[end + 1]]:
        entry = _entry(bandit, start, end) if len(bandit.edge_chances) else 0
        total += chances[start] if was_there(bandit, start, end, entry) else 0.0
    return total


@hot
def _require_a_round(bandit: Bandit) -> None:
    if bandit.changing and bandit.played == 0:
        raise VerbError("a round's graph can be read only after that round's pull")
