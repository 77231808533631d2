"""Algorithms that write what they see into an array, for tests of the engine."""

from dataclasses import replace
from math import log

import numpy as np

from graphbandits.problems.instance import Seed
from graphbandits.simulation.runner import run
from graphbandits.verbs import (
    adjacent,
    algorithm,
    arms,
    count,
    highest_draw,
    highest_lower,
    highest_shortlisted,
    highest_upper,
    highest_widened,
    horizon,
    mean,
    neighbours,
    pull,
    random_stream,
    shortlist,
    successes,
)


def watch(probe, instance, rounds, shape, table=None, **parameters):
    """What the probe wrote, with its last axis in the order of the instance's means."""
    seen = np.zeros(shape)
    run(
        replace(probe, prepare=lambda graph: seen),
        parameters,
        instance,
        rounds,
        Seed(0, 0),
        fed=table,
    )
    return seen[..., instance.labels(Seed(0, 0))]


@algorithm
def sums(bandit, seen, every=1, trials=0):
    """Pull arm 0, and look at every arm's total, or its successes, once in so many rounds."""
    for t in range(1, horizon(bandit) + 1):
        pull(bandit, 0)
        if t % every == 0:
            for arm in range(arms(bandit)):
                total = mean(bandit, arm) * count(bandit, arm)
                seen[t // every, arm] = successes(bandit, arm) if trials else total


@algorithm
def counts(bandit, seen):
    """Pull the newest arm, and look at the counts, the adjacency and the order of neighbours."""
    for t in range(horizon(bandit)):
        newest = arms(bandit) - 1
        for rank, arm in enumerate(neighbours(bandit, newest)):
            seen[0, t, arm] = rank + 1
        for arm in range(newest + 1):
            seen[1, t, arm] = adjacent(bandit, newest, arm)
        pull(bandit, newest)
        for arm in range(newest + 1):
            seen[2, t, arm] = count(bandit, arm)


@algorithm
def winners(bandit, seen, questions=1):
    """Observe the arms unevenly, asking as it goes; then count who wins many Thompson draws."""
    for t in range(horizon(bandit)):
        pull(bandit, t * t // 7 % arms(bandit) if t >= arms(bandit) else t)
        highest_draw(bandit)
    for _ in range(questions):
        seen[0, highest_draw(bandit)] += 1
    for arm in range(arms(bandit)):
        seen[1, arm], seen[2, arm] = count(bandit, arm), mean(bandit, arm)


@algorithm
def mistakes(bandit, seen, c=0.5):
    """Ask each kind of question in each round, and count the answers that a scan does not give."""
    rng, size = random_stream(bandit), arms(bandit)
    means, counts = np.empty(size), np.empty(size)
    for arm in range(0, size, 2):
        shortlist(bandit, arm)
    for t in range(horizon(bandit)):
        pull(bandit, t if t < size else rng.integers(0, size))
        if t >= size:
            near = rng.integers(0, 3)
            answers = (
                highest_upper(bandit, c),
                highest_lower(bandit, c, near),
                highest_shortlisted(bandit, 8 * c),
                highest_widened(bandit, log(t)),
            )
            for arm in range(size):
                means[arm], counts[arm] = mean(bandit, arm), count(bandit, arm)
            around = neighbours(bandit, near)
            scans = (
                np.argmax(means + np.sqrt(c / counts)),
                around[np.argmax((means - np.sqrt(c / counts))[around])],
                2 * np.argmax((means + np.sqrt(8 * c / counts))[::2]),
                np.argmax(means + np.sqrt(log(t) / counts)),
            )
            for kind in range(4):
                seen[kind, 0] += answers[kind] != scans[kind]
                seen[kind, 1] += 1
