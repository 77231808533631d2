"""Active arm elimination (Lykouris, Tardos and Wali), with the width sqrt(ln(2KT/δ)/(2n))."""

from math import log, sqrt
from typing import Any

import numpy as np

from graphbandits.common.arrays import Ints
from graphbandits.verbs import (
    Bandit,
    adjacent,
    algorithm,
    arms,
    compiled,
    count,
    horizon,
    last_observed,
    mean,
    neighbours,
    observers,
    pull,
    random_stream,
    rounds_left,
)

_OPTIONS: Any = {"stationary_only": True, "limits": {"delta": (0, 1)}}


@algorithm(label="AAE", **_OPTIONS)
def aae(bandit: Bandit, delta: float) -> None:
    """Algorithm 1: pull a greedy maximal independent set of the active arms, then eliminate."""
    active, before = np.arange(arms(bandit)), np.zeros(arms(bandit), np.int64)
    while rounds_left(bandit):
        for arm in active:
            before[arm] = count(bandit, arm)
        for arm in active:
            # An arm that this pass has not yet observed has no neighbour in the set.
            if rounds_left(bandit) and count(bandit, arm) == before[arm]:
                pull(bandit, arm)
        active = survivors(bandit, active, delta)


@algorithm(label="AAE (random order)", **_OPTIONS)
def aae_random(bandit: Bandit, delta: float) -> None:
    """Remark 3.1: each pass pulls random active arms that it has not yet observed."""
    active, is_unseen = np.arange(arms(bandit)), np.zeros(arms(bandit), np.bool_)
    while rounds_left(bandit):
        unseen, size = active.copy(), len(active)
        is_unseen[active] = True
        while size and rounds_left(bandit):
            pull(bandit, unseen[int(random_stream(bandit).random() * size)])
            for arm in last_observed(bandit):
                is_unseen[arm] = False
            waiting, size = unseen[:size], 0
            for arm in waiting:
                unseen[size], size = arm, size + is_unseen[arm]
        active = survivors(bandit, active, delta)


@algorithm(label="AAE (dominating set)", needs=["a fixed graph"], **_OPTIONS)
def aae_dominating(bandit: Bandit, delta: float) -> None:
    """Remark 3.1: each pass pulls a greedy set of arms that together observe all the active ones.

    While several arms are active, that set may hold eliminated arms, such as a star's centre. If
    the best arms tie, such an arm would be pulled for ever, so it is retired once it is too dear.
    """
    active, is_retired = np.arange(arms(bandit)), np.zeros(arms(bandit), np.bool_)
    chosen = dominating_set(bandit, active, is_retired)
    while rounds_left(bandit):
        for arm in chosen[: rounds_left(bandit)]:
            pull(bandit, arm)
        size, active = len(active), survivors(bandit, active, delta)
        too_dear = dearer_than_their_neighbours(bandit, chosen, active, delta)
        is_retired[too_dear] = True
        if len(active) < size or len(too_dear):
            chosen = dominating_set(bandit, active, is_retired)


@algorithm(label="AAE (least observed)", scans_arms=False, **_OPTIONS)
def aae_least_observed(bandit: Bandit, delta: float) -> None:
    """Remark 4.1: pull the least observed active arm, then eliminate."""
    k, c = arms(bandit), width_constant(bandit, delta)
    active, is_active, place, fewest = np.arange(k), np.ones(k, np.bool_), 0, 0
    lowers, uppers = np.full(k, -np.inf), np.full(k, np.inf)
    # No arm can be eliminated until an upper bound has been below a lower bound.
    lowest_upper, highest_lower = np.inf, -np.inf
    while rounds_left(bandit):
        while count(bandit, active[place]) > fewest:  # counts only rise, so go round in order
            place, fewest = (place + 1, fewest) if place + 1 < len(active) else (0, fewest + 1)
        pull(bandit, active[place])
        for arm in last_observed(bandit):
            if is_active[arm]:
                lowers[arm], uppers[arm] = bounds(bandit, arm, c)
                lowest_upper = min(lowest_upper, uppers[arm])
                highest_lower = max(highest_lower, lowers[arm])
        if lowest_upper < highest_lower:
            lowest_upper, highest_lower, size = np.inf, -np.inf, 0
            for arm in active:
                highest_lower = max(highest_lower, lowers[arm])
            for arm in active:
                is_active[arm] = uppers[arm] >= highest_lower
                if is_active[arm]:
                    active[size], size, lowest_upper = arm, size + 1, min(lowest_upper, uppers[arm])
            active, place = active[:size], 0


@compiled
def width_constant(bandit: Bandit, delta: float) -> float:
    return log(2 * arms(bandit) * horizon(bandit) / delta) / 2


@compiled
def bounds(bandit: Bandit, arm: Any, c: float) -> tuple[float, float]:
    n = count(bandit, arm)
    centre, width = mean(bandit, arm), sqrt(c / n) if n else np.inf
    return centre - width, centre + width


@compiled
def survivors(bandit: Bandit, active: Ints, delta: float) -> Ints:
    """The active arms whose upper bound reaches the highest lower bound among them."""
    c, uppers, highest_lower = width_constant(bandit, delta), np.empty(len(active)), -np.inf
    for place, arm in enumerate(active):
        lower, uppers[place] = bounds(bandit, arm, c)
        highest_lower = max(highest_lower, lower)
    return active[uppers >= highest_lower]


@compiled
def dearer_than_their_neighbours(bandit: Bandit, chosen: Ints, active: Ints, delta: float) -> Ints:
    """The eliminated arms whose gap is surely above the sum of their active neighbours' gaps."""
    is_dear, c = np.zeros(len(chosen), np.bool_), width_constant(bandit, delta)
    lowers, highest_upper = np.empty(len(active)), -np.inf
    for place, arm in enumerate(active):
        lowers[place], upper = bounds(bandit, arm, c)
        highest_upper = max(highest_upper, upper)
    highest_lower = lowers.max()
    for place, arm in enumerate(chosen):
        least_gap = highest_lower - bounds(bandit, arm, c)[1]
        if least_gap > 0:  # as it is for no active arm
            most_gaps = 0.0
            for other, lower in zip(active, lowers):  # noqa: B905 (Numba has no `strict`)
                if adjacent(bandit, arm, other):
                    most_gaps += highest_upper - lower
            is_dear[place] = least_gap > most_gaps
    return chosen[is_dear]


@compiled
def dominating_set(bandit: Bandit, active: Ints, is_retired: Any) -> Ints:
    """Take the arm that observes the most active arms not yet observed, until none is left.

    An active arm wins a tie, so a last active arm is pulled itself.
    """
    unseen, gains = np.zeros(arms(bandit), np.bool_), np.where(is_retired, -np.inf, 0.0)
    for arm in active:
        unseen[arm] = True
        gains[arm] += 0.5
        for observer in observers(bandit, arm):
            gains[observer] += 1
    chosen, size = np.empty(len(active), np.int64), 0
    while unseen.any():
        best = gains.argmax()
        chosen[size], size = best, size + 1
        for arm in neighbours(bandit, best):
            if unseen[arm]:
                unseen[arm] = False
                for observer in observers(bandit, arm):
                    gains[observer] -= 1
    return chosen[:size]
