"""The verbs that ask about the graph."""

import numpy as np

from graphbandits.common.arrays import Floats, Ints
from graphbandits.compiling.decorators import hot, unchecked
from graphbandits.engine.edges import bit_limit, edge_bits, was_there
from graphbandits.engine.sorting import ascending
from graphbandits.engine.state import Arm, Bandit, VerbError, entry_of, neighbour, position_of, span


@unchecked
def neighbours(bandit: Bandit, arm: Arm) -> Ints:
    """The arms that a pull of this one can observe, in ascending order.

    They include the arm itself if it has a self-loop, as every arm does unless the config says not.
    """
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
    """The arms whose pull can observe this one, in ascending order."""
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
def adjacent(bandit: Bandit, arm: Arm, other: Arm) -> bool:
    """Whether a pull of one arm can observe the other."""
    return entry_of(bandit, position_of(bandit, arm), position_of(bandit, other)) >= 0


@hot
def was_adjacent(bandit: Bandit, arm: Arm, other: Arm) -> bool:
    """Whether a pull of one arm would have observed the other, in the round just played."""
    _require_a_round(bandit)
    start, end = position_of(bandit, arm), position_of(bandit, other)
    entry = entry_of(bandit, start, end)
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
    if bandit.sliced and bandit.changing and bandit.is_dense:
        _sum_in_lanes(bandit, by_position[1:], arms, sums)
        return sums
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


@unchecked
def _sum_in_lanes(bandit: Bandit, chances: Floats, arms: Ints, sums: Floats) -> None:
    """Give what `_sum_over_observers` does for each of the arms, which share vector lanes."""
    ends, were_seen = np.empty(len(arms), np.int64), np.empty(len(arms), np.bool_)
    for place in range(len(arms)):
        ends[place], sums[place] = position_of(bandit, arms[place]), 0.0
        were_seen[place] = bandit.seen_in[ends[place]] == bandit.played
    key, limit, pulled = bandit.round_key, bit_limit(bandit.edge_probability), bandit.last_pulled
    for start in range(len(chances)):
        label, was_seen = np.int64(bandit.arms[start].label), bandit.seen_in[start] == bandit.played
        first, stop, chance = bandit.starts[start], bandit.stops[start], chances[start]
        for place in range(len(arms)):
            end, other = ends[place], arms[place]
            is_there = edge_bits(key, min(label, other), max(label, other)) < limit
            is_there = (
                were_seen[place] if start == pulled else was_seen if end == pulled else is_there
            )
            is_there = (is_there | (start == end)) & (first <= end) & (end < stop)
            sums[place] += chance if is_there else 0.0


@unchecked
def weakly_dominating_set(bandit: Bandit) -> Ints:
    """A smallest set of arms that together observe all the weakly observable ones.

    An arm is weakly observable if it has no self-loop, and some other arm does not observe it. The
    set is empty if there is no such arm.
    """
    return bandit.weak_set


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
        entry = entry_of(bandit, start, end) if len(bandit.edge_chances) else 0
        total += chances[start] if was_there(bandit, start, end, entry) else 0.0
    return total


@hot
def _require_a_round(bandit: Bandit) -> None:
    if bandit.changing and bandit.played == 0:
        raise VerbError("a round's graph can be read only after that round's pull")
