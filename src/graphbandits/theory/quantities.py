"""What the bounds need to know about one instance."""

import math
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.problems.adjacency import Graph, Slices, from_pairs, reach
from graphbandits.theory import independent_sets as sets
from graphbandits.theory.dominating_sets import domination_number, sliced_dominating_set

EXACT = "exact"
CERTIFIED = "certified upper bound"
PROBABLE = "upper bound but for a chance of 1e-6"
_COLUMNS = {
    "heaviest_set": "w",
    "heaviest_set_at_least": "w_at_least",
    "heaviest_set_is": "w_is",
    "heaviest_set_near_best": "h",
    "closest_near_best": "d",
}


@dataclass(frozen=True)
class Quantities:
    """Where α, γ or W is not exact, its own field holds an upper bound on it."""

    gap_min: float  # the smallest positive gap; infinite if there is none
    gap_max: float
    alpha: int  # the independence number
    alpha_at_least: int
    gamma: int  # the domination number
    gamma_at_least: int
    heaviest_set: float  # W: the largest Σ1/Δ over independent sets
    heaviest_set_at_least: float
    alpha_is: str = EXACT
    gamma_is: str = EXACT
    heaviest_set_is: str = EXACT
    # These two exist on a similarity graph only.
    heaviest_set_near_best: float = math.nan  # W within the neighbours of a best arm's neighbour
    closest_near_best: float = math.nan  # the least distance between means within 2ε of the best

    def columns(self) -> dict[str, Any]:
        """Its row of quantities.parquet."""
        return {_COLUMNS.get(name, name): value for name, value in asdict(self).items()}

    def other_extremes(self) -> list["Quantities"]:
        """List the other combinations of the ends of their ranges. W goes with α."""
        smaller_sets = replace(
            self, alpha=self.alpha_at_least, heaviest_set=self.heaviest_set_at_least
        )
        ends = [self] if smaller_sets == self else [self, smaller_sets]
        if self.gamma_at_least < self.gamma:
            ends += [replace(each, gamma=self.gamma_at_least) for each in ends]
        return ends[1:]


def inverse_gaps(means: Floats) -> Floats:
    """1/Δ, and 0 for the best arms."""
    gaps = means.max() - means
    return np.divide(1, gaps, out=np.zeros(len(gaps)), where=gaps > 0)


def of_similarity(means: Floats, graph: Slices, epsilon: float) -> Quantities:
    weights, ascending = inverse_gaps(means), means[graph.order]
    # Weights fall with the mean, so the greedy chain from the runner-up is the heaviest set.
    chain = sets.descending_chain(graph, int(np.searchsorted(ascending, ascending[-1])) - 1)
    lowest_in_reach = graph.starts[graph.starts[-1]]  # of the best arm's lowest neighbour
    isolated = ascending[graph.starts[-1]] == ascending[-1]
    in_reach = [] if isolated else [a for a in chain if means[a] >= ascending[lowest_in_reach]]
    near_best = ascending[ascending + reach(means, 2 * epsilon) >= ascending[-1]]
    return replace(
        _sliced(means, graph, float(weights[chain].sum())),
        heaviest_set_near_best=float(weights[in_reach].sum()),
        closest_near_best=float(np.diff(near_best).min(initial=np.inf)),
    )


def of_graph(means: Floats, graph: Graph, p: float | None = None) -> Quantities:
    """`p` is the edge probability, if the graph was drawn as G(K, p).

    An independent set has no edge in either direction. A dominating set observes every arm.
    """
    weights = inverse_gaps(means)
    if isinstance(graph, Slices):
        return _sliced(means, graph, sets.sliced_heaviest(graph, weights))
    is_plain = graph.self_loops and not graph.directed
    undirected = graph if is_plain else from_pairs(len(means), graph.pairs())
    gamma = sets.once_if_small(domination_number, graph)
    alpha, heaviest = sets.independence_number_and_heaviest(undirected, weights)
    probable = len(means) if p is None or graph.directed else sets.first_moment_alpha(len(means), p)
    is_probable = alpha.low < alpha.high and alpha.low <= probable < alpha.high
    return Quantities(
        *_gaps(means),
        alpha=probable if is_probable else round(alpha.high),
        alpha_at_least=round(alpha.low),
        gamma=round(gamma.high),
        gamma_at_least=round(gamma.low),
        heaviest_set=heaviest.high,
        heaviest_set_at_least=heaviest.low,
        alpha_is=PROBABLE if is_probable else _status(alpha),
        gamma_is=_status(gamma),
        heaviest_set_is=_status(heaviest),
    )


def _status(known: sets.Range) -> str:
    return EXACT if known.low == known.high else CERTIFIED


def _sliced(means: Floats, graph: Slices, heaviest_set: float) -> Quantities:
    alpha = len(sets.descending_chain(graph, len(means) - 1))
    gamma = len(sliced_dominating_set(graph))
    return Quantities(
        *_gaps(means),
        alpha=alpha,
        alpha_at_least=alpha,
        gamma=gamma,
        gamma_at_least=gamma,
        heaviest_set=heaviest_set,
        heaviest_set_at_least=heaviest_set,
    )


def _gaps(means: Floats) -> tuple[float, float]:
    gaps = means.max() - means
    return float(gaps[gaps > 0].min(initial=np.inf)), float(gaps.max())
