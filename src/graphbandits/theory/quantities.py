"""What the bounds need to know about one instance."""

import math
from dataclasses import dataclass, replace

import numpy as np

from graphbandits.arrays import Floats
from graphbandits.instances.graphs import Graph, Slices, Sparse, reach
from graphbandits.theory import independent_sets as sets

EXACT = "exact"
CERTIFIED = "certified upper bound"
PROBABLE = "upper bound but for a chance of 1e-6"


@dataclass(frozen=True)
class Quantities:
    gap_min: float  # the smallest positive gap; infinite if there is none
    gap_max: float
    alpha: int  # the independence number
    alpha_at_least: int
    gamma: int  # the domination number
    w: float  # the largest Σ1/Δ over independent sets
    alpha_is: str = EXACT
    gamma_is: str = EXACT
    w_is: str = EXACT
    h: float = math.nan  # Theorem 4.3's maximum, on a similarity graph
    d: float = math.nan  # there, the closest pair within 2ε of the best; infinite if there is none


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
    h = (
        0
        if isolated
        else sum(weights[arm] for arm in chain if means[arm] >= ascending[lowest_in_reach])
    )
    near_best = ascending[ascending + reach(means, 2 * epsilon) >= ascending[-1]]
    d = np.diff(near_best).min(initial=np.inf)
    return replace(_sliced(means, graph, float(weights[chain].sum())), h=float(h), d=float(d))


def of_graph(means: Floats, graph: Graph, p: float | None = None) -> Quantities:
    """`p` is the edge probability, if the graph was drawn as G(K, p)."""
    weights = inverse_gaps(means)
    if isinstance(graph, Slices):
        return _sliced(means, graph, sets.sliced_heaviest(graph, weights))
    found = _bounded(means, graph, p)
    if sets.is_small(graph):
        (alpha, gamma), w = sets.exact_numbers(graph), sets.exact_heaviest(graph, weights)
        if alpha is not None:
            found = replace(found, alpha=alpha, alpha_at_least=alpha, alpha_is=EXACT)
        if gamma is not None:
            found = replace(found, gamma=gamma, gamma_is=EXACT)
        if w is not None:
            found = replace(found, w=w, w_is=EXACT)
    return found


def _sliced(means: Floats, graph: Slices, w: float) -> Quantities:
    alpha = len(sets.descending_chain(graph, len(means) - 1))
    return Quantities(*_gaps(means), alpha, alpha, sets.sliced_domination(graph), w)


def _bounded(means: Floats, graph: Sparse, p: float | None) -> Quantities:
    by_degree = np.argsort(graph.degrees(), kind="stable")
    cover = sets.clique_cover(graph, inverse_gaps(means))
    probable = len(means) if p is None else sets.first_moment_alpha(len(means), p)
    return Quantities(
        *_gaps(means),
        alpha=min(len(cover), probable),
        alpha_at_least=sets.greedy_independent(graph, by_degree),
        gamma=sets.greedy_independent(graph, by_degree[::-1]),
        w=float(cover.sum()),
        alpha_is=PROBABLE if probable < len(cover) else CERTIFIED,
        gamma_is=CERTIFIED,
        w_is=CERTIFIED,
    )


def _gaps(means: Floats) -> tuple[float, float]:
    gaps = means.max() - means
    return float(gaps[gaps > 0].min(initial=np.inf)), float(gaps.max())
