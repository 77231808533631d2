"""Regret from a run's pulls, where the engine's own count at its checkpoints does not serve."""

import numpy as np

from graphbandits.common.arrays import Floats, Ints
from graphbandits.engine.changing_means import against_best_arm, against_each_round
from graphbandits.problems.instance import Instance


def with_changing_means(instance: Instance, pulls: Ints, t: Ints) -> tuple[Floats, Floats]:
    """Return the regret after each of the rounds `t`, and the pulls that went to a best arm."""
    assert instance.means_by_round is not None
    count = against_best_arm if instance.traits.regret_may_be_negative else against_each_round
    regret, best_pulls = np.empty(len(t)), np.empty(len(t))
    count(instance.means_by_round, pulls, t, regret, best_pulls)
    return regret, best_pulls


def in_every_round(instance: Instance, pulls: Ints) -> Floats:
    t, means = np.arange(1, len(pulls) + 1), instance.means
    if instance.against:
        return with_changing_means(instance, pulls, t)[0]
    arrived = instance.setting.arms_by(t)
    best = np.maximum.accumulate(means)[arrived - 1] if instance.ballooning else means.max()
    return np.cumsum(best - means[pulls])
