"""Regret where the means change by round. It is counted after the run, from the pulls."""

import numpy as np

from graphbandits.common.arrays import Floats, Ints
from graphbandits.compiling.decorators import unlocked
from graphbandits.problems.traits import TIE


@unlocked
def against_best_arm(means: Floats, pulls: Ints, t: Ints, regret: Floats, best: Floats) -> None:
    """At each of the rounds `t`, compare with the single arm that is best over the rounds so far.

    This fills in the regret, and the number of pulls that went to such an arm.
    """
    totals, counts = np.zeros(means.shape[1]), np.zeros(means.shape[1])
    earned, played = 0.0, 0
    for place in range(len(t)):
        while played < t[place]:
            for arm in range(len(totals)):
                totals[arm] += means[played, arm]
            earned += means[played, pulls[played]]
            counts[pulls[played]] += 1
            played += 1
        top = _largest(totals)
        regret[place], best[place] = top - earned, 0
        for arm in range(len(totals)):
            best[place] += counts[arm] if top - totals[arm] <= TIE * abs(top) else 0


@unlocked
def against_each_round(means: Floats, pulls: Ints, t: Ints, regret: Floats, best: Floats) -> None:
    """Likewise, but compare each pull with the best arm of its own round."""
    lost, best_pulls, played = 0.0, 0, 0
    for place in range(len(t)):
        while played < t[place]:
            gap = _largest(means[played]) - means[played, pulls[played]]
            lost += gap
            best_pulls += gap == 0
            played += 1
        regret[place], best[place] = lost, best_pulls


@unlocked
def _largest(values: Floats) -> float:
    top = -np.inf
    for value in values:
        top = max(top, value)
    return top
