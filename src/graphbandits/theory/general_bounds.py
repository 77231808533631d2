"""The bounds that come from no one paper."""

from typing import Any

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.problems.cell import Cell
from graphbandits.problems.instance import Instance
from graphbandits.theory.bounds import bound, has_usual_delta
from graphbandits.theory.facts import Facts, NoValue

MOST_ARMS = 300  # for which the linear programme is solved


@bound("trivial", "Trivial bound", lambda cell: True)
def trivial(facts: Facts, t: Floats, delta: Floats) -> Any:
    return facts.worst


def _suits_all_means(cell: Cell) -> bool:
    """The programme is not about policies that rely on similar means, or on knowing the gaps."""
    return (
        has_usual_delta(cell)
        and not cell.policy.is_built_in("d-ucb", "c-ucb", "greedy-lp", "bl-moss")
        and not cell.problem.ballooning
        and cell.problem.traits.is_classical
        and cell.problem.traits.is_fixed
        and cell.problem.traits.rewards.divergence is not None
    )


@bound(
    "side-observation-lp",
    "Side-observation bound",
    _suits_all_means,
    kind="lower",
    asymptotic=True,
    caveat=lambda facts: "asymptotic; for policies that suit all means on this graph",
)
def side_observation_lp(facts: Facts, t: Floats, delta: Floats) -> Any:
    if facts.problem.arms > MOST_ARMS:
        raise NoValue(f"it is solved for at most {MOST_ARMS} arms")
    return facts.once(log_coefficient) * np.log(t)


def log_coefficient(instance: Instance) -> float:
    """Minimise Σ c·Δ over c ≥ 0, such that each arm that no best arm observes gets 1/KL looks."""
    from scipy.optimize import milp

    means, best = instance.means, instance.means.max()
    adjacency = np.zeros((len(means), len(means)), bool)
    adjacency[*instance.graph.pairs().T] = True
    unseen = ~adjacency[means == best].any(axis=0)
    if not unseen.any():
        return 0.0
    if (best - means[unseen]).min() < 1e-7:
        raise NoValue("an arm is too near a tie with the best to solve it")
    assert instance.rewards.divergence
    looks = 1 / instance.rewards.divergence(means[unseen], best)
    # No variable is whole, but `milp` starts in half the time that `linprog` takes.
    return float(milp(best - means, constraints=(1.0 * adjacency.T[unseen], looks, np.inf)).fun)
