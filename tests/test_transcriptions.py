"""Fed the same rewards, the engine pulls the same arms as the plain transcriptions."""

from fractions import Fraction

import networkx as nx
import numpy as np
import plain
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from support import BERNOULLI

from graphbandits import algorithms
from graphbandits.engine.runner import run
from graphbandits.problems import adjacency as graphs
from graphbandits.problems.graphs._gnp import random_graph
from graphbandits.problems.instance import Instance, Seed
from graphbandits.problems.rewards import reward_model

EXACT = sorted(algorithms.built_in().keys() - {"ts-n", "ts-maxn"})
GROWING = [name for name in EXACT if not algorithms.named(name).stationary_only]
PAPER = ["ucb-n", "d-ucb", "c-ucb"]


def reward_table(means, rewards, horizon, rng):
    shape, means = (len(means), horizon), means[:, None]
    return {
        "bernoulli": lambda: (rng.random(shape) < means).astype(float),
        "gaussian": lambda: rng.normal(means, 0.5, shape),
        "beta": lambda: rng.beta(4 * means, 4 - 4 * means, shape),
        "correlated": lambda: rng.random(horizon),
    }[rewards]()


def assert_same_pulls(name, instance, adjacency, horizon, table=None, seed=0, **parameters):
    algorithm, streams = algorithms.named(name), Seed(0, seed)
    if table is None:
        table = reward_table(
            instance.means, instance.rewards.kind, horizon, np.random.default_rng(seed)
        )
    result = run(algorithm, parameters, instance, horizon, streams, keep_pulls=True, table=table)

    arm = np.argsort(instance.labels(streams))
    means, adjacency = instance.means[arm], adjacency[arm][:, arm]
    near = [np.flatnonzero(row) for row in adjacency]

    def draw(seen, counts, t):
        return table[t] < means[seen] if table.ndim == 1 else table[arm[seen], counts]

    if algorithm.prepare:  # the programme has many solutions; test_baselines.py checks this one
        parameters["z"] = algorithm.prepare(csr_array(adjacency))
    bandit = plain.Bandit(
        len(arm), near.__getitem__, draw, horizon, instance.ballooning, streams.stream("algorithm")
    )
    pulls = plain.play(name, bandit, **parameters)
    np.testing.assert_array_equal(result.pulls, arm[pulls])
    best = np.maximum.accumulate(means) if instance.ballooning else means.max()
    np.testing.assert_allclose(result.regret, np.cumsum(best - means[pulls])[result.t - 1])


def make_graph(kind, means, epsilon, rng):
    """A graph, and its adjacency matrix: from the definition, where chance plays no part."""
    size, own = len(means), np.eye(len(means), dtype=bool)
    if kind == "similarity":
        return graphs.similarity(means, epsilon), (abs(means[:, None] - means) < epsilon) | own
    if kind in ("empty", "complete", "cliques"):
        count = {"empty": size, "complete": 1, "cliques": 4}[kind]
        clique = np.arange(size) * count // size
        return graphs.cliques(size, count), clique[:, None] == clique
    if kind == "star":
        return graphs.from_pairs(*graphs.library_pairs(nx.star_graph(size - 1))), (
            nx.to_numpy_array(nx.star_graph(size - 1)) > 0
        ) | own
    graph = (
        graphs.shuffled(means, epsilon, rng)
        if kind == "shuffled"
        else random_graph(size, 0.15, rng)
    )
    return graph, graph.matrix().toarray()


@pytest.mark.parametrize(
    "kind", ["similarity", "shuffled", "random", "empty", "complete", "star", "cliques"]
)
@pytest.mark.parametrize("name", EXACT)
def test_stationary(name, kind):
    rng = np.random.default_rng(1)
    for rewards, arms in [("bernoulli", 70), ("gaussian", 12), ("correlated", 12), ("beta", 12)]:
        means = rng.normal(size=arms) if rewards == "gaussian" else rng.random(arms)
        graph, adjacency = make_graph(kind, means, 0.15, rng)
        assert_same_pulls(name, Instance(means, graph, reward_model(rewards)), adjacency, 1200)


@pytest.mark.parametrize("kind", ["similarity", "empty", "complete"])
@pytest.mark.parametrize("name", GROWING)
def test_ballooning(name, kind):
    rng, size = np.random.default_rng(2), 150 if name == "ucb-ne" else 1100
    for rewards in ["bernoulli", "gaussian", "correlated"]:
        means = rng.normal(size=size) if rewards == "gaussian" else rng.random(size)
        graph, adjacency = make_graph(kind, means, 0.1, rng)
        assert_same_pulls(
            name, Instance(means, graph, reward_model(rewards), True), adjacency, size
        )


@pytest.mark.parametrize("rewards", ["bernoulli", "gaussian"])
@pytest.mark.parametrize("name", PAPER)
@pytest.mark.parametrize(("arms", "horizon"), [(1500, 6000), (60, 70_000)])
def test_deep_trees_and_countdowns_that_run_out(name, rewards, arms, horizon):
    means = np.random.default_rng(3).random(arms)
    graph, adjacency = make_graph("similarity", means, 0.1, None)
    assert_same_pulls(name, Instance(means, graph, reward_model(rewards)), adjacency, horizon)


@pytest.mark.parametrize("name", [*PAPER, "ucb-n-lykouris", "aae", "aae-least-observed"])
def test_any_rewards_in_the_unit_interval(name):
    """Ceilings must hold for the unluckiest rewards too: here, long streaks of 0 and of 1."""
    rng = np.random.default_rng(4)
    means = rng.random(40)
    table = (np.cumsum(rng.random((40, 4000)) < 0.01, axis=1) % 2).astype(float)
    graph, adjacency = make_graph("similarity", means, 0.2, None)
    assert_same_pulls(name, Instance(means, graph, BERNOULLI), adjacency, 4000, table, delta=0.5)


@settings(max_examples=300)
@given(
    name=st.sampled_from(EXACT),
    cents=st.lists(st.integers(0, 20).map(lambda n: 5 * n), min_size=1, max_size=40),
    epsilon=st.sampled_from([0, 5, 10, 30, 150]),
    horizon=st.integers(1, 150),
    ballooning=st.booleans(),
    seed=st.integers(0, 99),
)
@example("d-ucb", [50], 10, 20, False, 0)  # one arm
@example("d-ucb", [0, 20, 40, 60, 80, 100], 10, 3, False, 0)  # T < K, within the first phase
@example("c-ucb", [10, 20, 30, 40, 50, 60, 70], 10, 150, False, 0)  # exactly ε apart
@example("ucb-n", [50] * 9, 0, 150, False, 0)  # all tied, and no edges
def test_typed_means(name, cents, epsilon, horizon, ballooning, seed):
    means, ballooning = np.array(cents) / 100, ballooning and name in GROWING
    exact = np.array([Fraction(c, 100) for c in cents])
    adjacency = (abs(exact[:, None] - exact) < Fraction(epsilon, 100)) | np.eye(
        len(cents), dtype=bool
    )
    instance = Instance(means, graphs.similarity(means, epsilon / 100), BERNOULLI, ballooning)
    assert_same_pulls(name, instance, adjacency, len(means) if ballooning else horizon, seed=seed)
