"""What the bounds need to know about one instance."""

import math
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.problems.adjacency import Graph, Slices, Sparse, from_pairs, reach
from graphbandits.theory import independent_sets as sets

EXACT = "exact"
CERTIFIED = "certified upper bound"
PROBABLE = "upper bound but for a chance of 1e-6"
_COLUMNS = {
    "heaviest_set": "w",
    "heaviest_set_is": "w_is",
    "heaviest_set_near_best": "h",
    "closest_near_best": "d",
}


@dataclass(frozen=True)
class Quantities:
    gap_min: float  # the smallest positive gap; infinite if there is none
    gap_max: float
    alpha: int  # the independence number
    alpha_at_least: int
    gamma: int  # the domination number
    heaviest_set: float  # W: the largest Σ1/Δ over independent sets
    alpha_is: str = EXACT
    gamma_is: str = EXACT
    heaviest_set_is: str = EXACT
    # These two exist on a similarity graph only.
    heaviest_set_near_best: float = math.nan  # W within the neighbours of a best arm's neighbour
    closest_near_best: float = math.nan  # the least distance between means within 2ε of the best

    def columns(self) -> dict[str, Any]:
        """Its row of quantities.parquet."""
        return {_COLUMNS.get(name, name): value for name, value in asdict(self).items()}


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
    """`p` is the edge probability, if the graph was drawn as G(K, p)."""
    weights = inverse_gaps(means)
    if isinstance(graph, Slices):
        return _sliced(means, graph, sets.sliced_heaviest(graph, weights))
    found = _bounded(means, graph, p)
    if sets.is_small(graph):
        alpha, gamma = sets.exact_numbers(graph)
        weight = sets.exact_heaviest(graph, weights)
        if alpha is not None:
            found = replace(found, alpha=alpha, alpha_at_least=alpha, alpha_is=EXACT)
        if gamma is not None:
            found = replace(found, gamma=gamma, gamma_is=EXACT)
        if weight is not None:
            found = replace(found, heaviest_set=weight, heaviest_set_is=EXACT)
    return found


def of_directed(means: Floats, graph: Sparse) -> Quantities:
    """An independent set has no edge either way. A dominating set must observe every arm."""
    found = of_graph(means, from_pairs(len(means), graph.pairs()))
    gamma = sets.greedy_independent(graph, np.argsort(-graph.degrees(), kind="stable"))
    return replace(found, gamma=gamma, gamma_is=CERTIFIED)


def _sliced(means: Floats, graph: Slices, heaviest_set: float) -> Quantities:
    alpha = len(sets.descending_chain(graph, len(means) - 1))
    return Quantities(*_gaps(means), alpha, alpha, sets.sliced_domination(graph), heaviest_set)


def _bounded(means: Floats, graph: Sparse, p: float | None) -> Quantities:
    by_degree = np.argsort(graph.degrees(), kind="stable")
    cover = sets.clique_cover(graph, inverse_gaps(means))
    probable = len(means) if p is None else sets.first_moment_alpha(len(means), p)
    return Quantities(
        *_gaps(means),
        alpha=min(len(cover), probable),
        alpha_at_least=sets.greedy_independent(graph, by_degree),
        gamma=sets.greedy_independent(graph, by_degree[::-1]),
        heaviest_set=float(cover.sum()),
        alpha_is=PROBABLE if probable < len(cover) else CERTIFIED,
        gamma_is=CERTIFIED,
        heaviest_set_is=CERTIFIED,
    )


def _gaps(means: Floats) -> tuple[float, float]:
    gaps = means.max() - means
    return float(gaps[gaps > 0].min(initial=np.inf)), float(gaps.max())
