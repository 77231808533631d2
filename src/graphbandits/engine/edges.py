"""Graphs whose edges are each there, in each round, with some probability.

Only the pulled arm's edges are drawn, by jumping from one that is there to the next. Any other
edge of the round is a hash of the round and its ends, so it costs nothing unless it is asked about.
"""

import math

import numpy as np

from graphbandits.compiling.decorators import hot, inlined
from graphbandits.engine import draws
from graphbandits.engine.state import Arm, Bandit, entry_of, neighbour, span


@inlined
def scrambled(number: int | np.integer) -> np.uint64:
    """The output of SplitMix64 at this step: 64 bits that look random."""
    bits = np.uint64(number) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def fraction_bits(number: int | np.integer) -> int:
    """53 of those bits, which is as many as a float holds."""
    return np.int64(scrambled(number) >> np.uint64(11))  # type: ignore[return-value]


@hot
def draw_edges(bandit: Bandit, pulled: int) -> None:
    """Fill `bandit.seen` with the arms that this pull observes."""
    bandit.seen[0] = pulled
    bandit.seen_count = 1 if bandit.self_loops or entry_of(bandit, pulled, pulled) >= 0 else 0
    bandit.round_key = fraction_bits(bandit.edge_key + bandit.played)
    # Where edges have chances of their own, or a test feeds the rewards, each is asked in turn.
    one_by_one = len(bandit.edge_chances) > 0 or len(bandit.fed) > 0
    spacing = 0.0 if one_by_one else -1 / math.log1p(-bandit.edge_probability)
    start, stop = span(bandit, pulled)
    entry = start - 1
    while bandit.edge_probability > 0:
        entry += 1 + int(min(spacing * draws.exponential(bandit.edge_stream), stop))
        if entry >= stop:
            break
        position = neighbour(bandit, entry)
        is_there = not one_by_one or _hashed(bandit, pulled, position, entry)
        if is_there and position != pulled and bandit.arms[position].label < bandit.arrived:
            bandit.seen[bandit.seen_count] = position
            bandit.seen_count += 1
            bandit.seen_in[position] = bandit.played + 1


@inlined
def observed_places(bandit: Bandit) -> range:
    """The places from which `observed_at` gives each position that the last pull reached."""
    if bandit.changing:
        return range(bandit.seen_count)
    start, stop = span(bandit, bandit.last_pulled)
    return range(start, stop)


@inlined
def observed_at(bandit: Bandit, place: int) -> int:
    return bandit.seen[place] if bandit.changing else neighbour(bandit, place)


@inlined
def was_there(bandit: Bandit, start: int, end: int, entry: int) -> bool:
    """Whether an edge of the graph, which is that entry of `start`'s, was there last round."""
    if start == end or not bandit.changing:
        return True
    if start == bandit.last_pulled:
        return bool(bandit.seen_in[end] == bandit.played)
    if end == bandit.last_pulled and not bandit.directed:
        return bool(bandit.seen_in[start] == bandit.played)
    return _hashed(bandit, start, end, entry)


@inlined
def _hashed(bandit: Bandit, start: int, end: int, entry: int) -> bool:
    first, second = np.int64(bandit.arms[start].label), np.int64(bandit.arms[end].label)
    if second < first and not bandit.directed:
        first, second = second, first
    chance = bandit.edge_chances[entry] if len(bandit.edge_chances) else bandit.edge_probability
    return edge_bits(bandit.round_key, first, second) < bit_limit(chance)


@inlined
def edge_bits(round_key: int, first: Arm, second: Arm) -> int:
    """The edge between two labels is there if this is below the `bit_limit` of its chance."""
    return fraction_bits(round_key + (first << 32) + second)


@inlined
def bit_limit(chance: float) -> int:
    return int(chance * 2.0**53)
