"""Graphs, means, and what a pull observes."""

import gc
import weakref

import networkx as nx
import numpy as np
import probes
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.sparse import csr_array
from support import BERNOULLI, cells_of

import graphbandits
from graphbandits import UserError, algorithms
from graphbandits.problems import adjacency as graphs
from graphbandits.problems.graphs._gnp import random_graph
from graphbandits.problems.instance import Instance, Seed
from graphbandits.problems.means import parse_distribution
from graphbandits.problems.settings import BALLOONING, STATIONARY
from graphbandits.simulation.runner import run


@pytest.mark.parametrize("offset", [0, -3, 1000])
@pytest.mark.parametrize("epsilon", [1, 7, 10, 30])
def test_means_typed_epsilon_apart_are_not_neighbours(offset, epsilon):
    cents = np.random.default_rng(0).permutation(101) + 100 * offset
    adjacency = graphbandits.similarity_graph(cents / 100, epsilon / 100).toarray()
    assert (adjacency == (abs(cents[:, None] - cents) < epsilon)).all()


def test_shuffling_keeps_the_graph_but_not_the_similarity():
    means = np.random.default_rng(0).random(30)
    similar, shuffled = (
        graphs.similarity(means, 0.1),
        graphs.shuffled(means, 0.1, np.random.default_rng(1)),
    )
    assert nx.is_isomorphic(*(nx.from_scipy_sparse_array(g.matrix()) for g in (similar, shuffled)))
    assert abs(np.subtract(*means[np.array(shuffled.matrix().nonzero())])).max() > 0.5


@pytest.mark.parametrize("p", [0, 0.03, 0.6, 1])
def test_random_graph(p):
    rng = np.random.default_rng(0)
    drawn = [random_graph(25, p, rng).matrix() for _ in range(1000)]
    assert all(matrix.has_canonical_format for matrix in drawn)
    dense = np.array([matrix.toarray() for matrix in drawn])
    assert (dense == dense.transpose(0, 2, 1)).all() and dense[:, range(25), range(25)].all()
    pairs = dense[:, *np.triu_indices(25, 1)]
    assert abs(pairs.mean(axis=0) - p).max() <= 4.5 * np.sqrt(p * (1 - p) / 1000)
    assert pairs.sum(axis=1).var() == pytest.approx(300 * p * (1 - p), rel=0.2)


@pytest.mark.parametrize(
    ("entry", "p"),
    [
        ({"name": "normal"}, 0.05637198),
        ({"name": "uniform"}, 0.19),
        ({"name": "half-triangle"}, 0.2467),
        ({"scipy": "triang", "c": 0}, 0.2467),
    ],
)
def test_laws_and_the_chance_of_being_close(entry, p):
    distribution = parse_distribution(entry, None)
    means = distribution.draw(50_000, np.random.default_rng(0))
    assert stats.kstest(means, distribution.law.cdf).pvalue > 1e-3
    assert distribution.closeness(0.1, 2) == pytest.approx(p, rel=1e-6)
    listed = parse_distribution({"means": list(means)}, None)
    assert listed.closeness(0.1, len(means)) == pytest.approx(p, rel=0.02)


def test_the_printed_edge_probability_has_an_extra_root_two(tmp_path):
    cells = cells_of(
        tmp_path,
        distributions="normal",
        graphs=["random", {"name": "random", "formula": "printed"}],
    )
    assert [
        c.problem.graph.independent_edge_probability(c.problem) for c in cells
    ] == pytest.approx([0.0564, 0.0797], abs=1e-4)


def test_instances_are_paired_across_algorithms_and_epsilons(tmp_path):
    cells = cells_of(
        tmp_path, algorithms=["ucb-n", "ts-n"], epsilons=[0.1, 0.2], graphs=["similarity", "star"]
    )
    assert len({cell.problem.instance(Seed(0, 5)).means.tobytes() for cell in cells}) == 1
    assert len({cells[0].problem.means(Seed(*s)).tobytes() for s in [(0, 1), (1, 0), (0, 0)]}) == 3


@given(
    st.integers(1, 70),
    st.sampled_from(["empty", "complete", "similarity", "random"]),
    st.booleans(),
)
def test_a_pull_observes_its_arrived_neighbours_and_no_others(size, kind, ballooning):
    rng = np.random.default_rng(size)
    means, own = rng.random(size), np.eye(size, dtype=bool)
    edges = np.triu(rng.random((size, size)) < 0.3)
    graph, adjacency = {
        "empty": (graphs.cliques(size, size), own),
        "complete": (graphs.cliques(size, 1), own | True),
        "similarity": (graphs.similarity(means, 0.2), abs(means[:, None] - means) < 0.2),
        "random": (graphs.from_pairs(size, np.argwhere(edges)), edges | edges.T | own),
    }[kind]
    instance = Instance(means, graph, BERNOULLI, BALLOONING if ballooning else STATIONARY)
    ranks, adjacent, counts = probes.watch(probes.counts, instance, size, (3, size, size))

    labels = instance.labels(Seed(0, 0))
    observed = np.tril(adjacency) if ballooning else np.tile(adjacency[labels.argmax()], (size, 1))
    assert (adjacent == observed).all()
    assert (counts == observed.cumsum(axis=0)).all()
    by_label = np.argsort(labels)
    assert (
        ranks[:, by_label] == (observed[:, by_label].cumsum(axis=1) * observed[:, by_label])
    ).all()


def test_a_complete_graph_on_a_million_arms_stores_no_edges():
    assert sum(array.nbytes for array in vars(graphs.cliques(10**6, 1)).values()) <= 24 * 10**6


def test_means_stay_on_their_nodes():
    """Only labels are shuffled, so pulls come back as indices into the means."""
    for seed in range(20):
        played = graphbandits.simulate(
            "ucb-n", [0, 0, 0, 0, 1], graph="star", horizon=300, seed=seed, pulls=True
        )
        assert played.arm.mode()[0] == 4
        assert played.regret.iloc[-1] == (played.arm != 4).sum()


def test_networkx_scipy_and_names_give_the_same_run():
    means, star = np.linspace(0.1, 0.9, 8), nx.star_graph(7)
    out_of_order = nx.Graph((leaf, 0) for leaf in range(7, 0, -1))
    forms = [
        "star",
        star,
        out_of_order,
        nx.relabel_nodes(star, str),
        nx.to_scipy_sparse_array(star),
    ]
    runs = [graphbandits.simulate("d-ucb", means, graph=graph, horizon=500) for graph in forms]
    assert all(run.equals(runs[0]) for run in runs)
    assert not runs[0].equals(graphbandits.simulate("d-ucb", means, graph="empty", horizon=500))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"graph": nx.path_graph(4)}, "4 nodes, but there are 3 means"),
        ({"graph": csr_array(np.ones((3, 2)))}, "must be square"),
        ({"graph": object()}, "SciPy sparse matrix"),
        ({"graph": "karate_club"}, "34 nodes, but there are 3 arms"),
        ({"graph": nx.path_graph(3), "ballooning": True}, "all its arms from the start"),
        ({"epsilon": None}, "needs ε"),
        ({"epsilon": -1}, "epsilon: -1"),
        ({"horizon": 0}, "horizon: 0"),
        ({"horizon": 4, "ballooning": True}, "too long"),
        ({"means": [0.5, np.nan]}, r"means\[1\] is nan"),
        ({"means": [0.5, 2]}, r"\[0, 1\]"),
        ({"means": []}, "one for each arm"),
        ({"means": [[0.5]]}, "flat list"),
        ({"parameters": {"detla": 0.1}}, "Did you mean 'delta'"),
    ],
)
def test_simulate_refuses(options, message):
    usual = {"means": [0.1, 0.5, 0.9], "epsilon": 0.1, "horizon": 3}
    with pytest.raises(UserError, match=message):
        graphbandits.simulate("ucb-n", **usual | options)


def test_a_run_lets_go_of_its_graph():
    """A job plays many seeds in turn, each with a graph that may be 100 MB."""
    instance = Instance(np.full(5, 0.5), graphs.from_pairs(5, np.array([[0, 1]])), BERNOULLI)
    edges = weakref.ref(instance.graph.edges)
    run(algorithms.named("d-ucb"), {}, instance, 10, Seed(0, 0))
    del instance
    gc.collect()
    assert edges() is None


@pytest.mark.parametrize("p", [0.02, 0.04, 0.6])
@pytest.mark.parametrize("arms", [1, 31, 32, 100])
def test_a_seed_gives_one_random_graph_as_bits_or_as_lists(arms, p):
    """Stored results name their graphs by seed, so this stream of draws must never change."""
    rng, expected = np.random.default_rng(0), np.eye(arms, dtype=bool)
    for row in range(arms):
        column = row
        while (column := column + 1 + int(rng.standard_exponential() / -np.log1p(-p))) < arms:
            expected[row, column] = expected[column, row] = True
    graph = random_graph(arms, p, np.random.default_rng(0))
    assert (graph.degrees() == expected.sum(axis=1)).all()
    assert (graph.matrix().toarray() == expected).all()
