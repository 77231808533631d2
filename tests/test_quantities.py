"""Graph quantities against enumeration of all subsets."""

import math
from fractions import Fraction
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphbandits.papers.qi2024.arrivals import near_records
from graphbandits.problems import adjacency as graphs
from graphbandits.problems.means import parse_distribution
from graphbandits.theory import independent_sets, quantities

CENTS = st.lists(st.integers(0, 40), min_size=1, max_size=8)


def enumerated(cents, near):
    """α, γ, the smallest independent dominating set's size, W and H."""
    arms = range(len(cents))
    weight = [Fraction(100, max(cents) - c) if c < max(cents) else 0 for c in cents]
    subsets = [set(s) for size in range(len(cents) + 1) for s in combinations(arms, size)]
    independent = [s for s in subsets if not any(near[a][b] for a, b in combinations(s, 2))]
    dominating = [s for s in subsets if all(any(near[a][b] for b in s) for a in arms)]
    best = cents.index(max(cents))
    beside_best = [
        s for s in independent if any(near[best][i] and all(near[i][a] for a in s) for i in arms)
    ]
    w, h = (
        float(max(sum(weight[a] for a in s) for s in sets)) for sets in (independent, beside_best)
    )
    both = [s for s in dominating if s in independent]
    return max(map(len, independent)), min(map(len, dominating)), min(map(len, both)), w, h


@settings(max_examples=400)
@given(CENTS, st.sampled_from([0, 1, 5, 10, 50]))
def test_similarity_graphs(cents, epsilon):
    means = np.array(cents) / 100
    near = [
        [abs(a - b) < epsilon or i == j for j, b in enumerate(cents)] for i, a in enumerate(cents)
    ]
    alpha, gamma, independent_gamma, w, h = enumerated(cents, near)
    found = quantities.of_similarity(means, graphs.similarity(means, epsilon / 100), epsilon / 100)
    assert (
        found.alpha,
        found.gamma,
        found.heaviest_set,
        found.heaviest_set_near_best,
    ) == pytest.approx((alpha, gamma, w, h))
    assert gamma == independent_gamma and gamma <= alpha <= 2 * gamma  # Proposition 4.1
    gaps = [max(cents) - c for c in cents]
    assert found.gap_min == pytest.approx(min(filter(None, gaps), default=math.inf) / 100)
    if epsilon:
        close = [gap for gap in gaps if gap < 2 * epsilon]
        d = min((abs(a - b) for a, b in combinations(close, 2)), default=math.inf)
        assert found.closest_near_best == pytest.approx(d / 100)


@given(CENTS, st.integers(0, 999), st.booleans())
def test_other_graphs_exactly(cents, seed, sliced):
    means, rng = np.array(cents) / 100, np.random.default_rng(seed)
    pairs = np.argwhere(rng.random((len(cents), len(cents))) < 0.25)
    graph = graphs.shuffled(means, 0.1, rng) if sliced else graphs.from_pairs(len(cents), pairs)
    alpha, gamma, _, w, _ = enumerated(cents, graph.matrix().toarray())
    found = quantities.of_graph(means, graph)
    assert (found.alpha, found.gamma, found.heaviest_set) == pytest.approx((alpha, gamma, w))
    assert {found.alpha_is, found.gamma_is, found.heaviest_set_is} == {"exact"}


@given(CENTS, st.integers(0, 999))
def test_directed_graphs_exactly(cents, seed):
    near = np.random.default_rng(seed).random((len(cents), len(cents))) < 0.3
    np.fill_diagonal(near, True)
    graph = graphs.from_pairs(len(cents), np.argwhere(near), directed=True)
    found = quantities.of_graph(np.array(cents) / 100, graph)
    assert found.alpha == enumerated(cents, near | near.T)[0]
    assert found.gamma == found.gamma_at_least == enumerated(cents, near.T)[1]


def measured(graph):
    arms, pairs = graphs.library_pairs(graph)
    sparse = graphs.from_pairs(arms, pairs, graph.is_directed())
    return quantities.of_graph(np.linspace(0, 1, arms), sparse)


@pytest.mark.parametrize(
    ("graph", "alpha", "gamma"),
    [
        (nx.complete_bipartite_graph(21, 21), 21, 2),
        (nx.cycle_graph(61), 30, 21),
        (nx.cycle_graph(61, nx.DiGraph), 30, 31),
        (nx.hypercube_graph(6), 32, 12),
        (nx.paley_graph(61).to_undirected(), 5, 4),
    ],
)
def test_known_graphs_of_some_fifty_arms(graph, alpha, gamma):
    found = measured(graph)
    assert (found.alpha, found.gamma, found.other_extremes()) == (alpha, gamma, [])


@pytest.mark.parametrize("seed", range(3))
def test_a_large_graph_lies_between_its_limits(seed):
    """Each quantity is the sum of those of its parts, which are small enough to be exact."""
    part = nx.gnp_random_graph(30, 0.4, seed=seed)
    found, exact = measured(nx.disjoint_union_all([part] * 8)), measured(part)
    assert found.alpha_at_least <= 8 * exact.alpha < found.alpha
    assert found.gamma_at_least < 8 * exact.gamma <= found.gamma
    assert found.heaviest_set_at_least < found.heaviest_set
    assert {found.alpha_is, found.gamma_is, found.heaviest_set_is} == {"certified upper bound"}


def test_first_moment_bound():
    """The values come from a separate calculation."""
    assert [independent_sets.first_moment_alpha(10**4, p) for p in (0.0975, 0.19, 0.0797)] == [
        110,
        60,
        131,
    ]


@pytest.mark.parametrize(
    ("name", "m", "b"),
    [
        ("normal", 15.347312, 1.293833),
        ("uniform", 2009.564462, 499.945933),
        ("half-triangle", 479.740359, 92.499667),
    ],
)
def test_m_and_b(name, m, b):
    """Against a separate quadrature, and against Monte Carlo."""
    law = parse_distribution({"name": name}, None).law

    def m_and_b(horizon):
        within = [near_records(law, a, np.array([horizon]))[0] for a in (0.2, 0.1, 0.05)]
        return within[0], within[1] - within[2]

    assert m_and_b(1e4) == pytest.approx((m, b), rel=1e-6)
    means = law.rvs((4000, 300), random_state=0)
    gaps = np.maximum.accumulate(means, axis=1) - means
    for value, arrivals in zip(
        m_and_b(300.0), (gaps < 0.2, (gaps > 0.05) & (gaps < 0.1)), strict=True
    ):
        counts = arrivals.sum(axis=1)
        assert value == pytest.approx(counts.mean(), abs=4 * counts.std() / math.sqrt(4000))
